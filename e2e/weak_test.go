package e2e

import (
	"slices"
	"testing"
)

const nothingFits = "Nothing in the repository fits this task well"

func TestAnUnrelatedRequirementFitsNothing(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	for _, target := range [][]string{{}, {"shop/new.py"}, {"shop/checkout.py::Checkout"}, {"shop/stock.py::solve"}, {shopTarget}} {
		for _, requirement := range []string{
			"Compute the orbital period of a satellite from its altitude.", "Rotate an image and blur its pixels with a Gaussian kernel.",
		} {
			args := append([]string{"-r", requirement}, target...)
			for _, e := range r.context(args...).Entities {
				if !e.Weak || e.Score > 0.2 {
					t.Errorf("%q offers %s with a score of %v, weak: %t", args, e.Name, e.Score, e.Weak)
				}
			}
			for _, format := range []string{"list", "markdown", "mermaid"} {
				mustContain(t, r.run(slices.Concat([]string{"context", "--format", format}, args)...), nothingFits)
			}
		}
	}
}

func TestTheWeakTailIsMarked(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	entities := r.context(shopTarget, "-n", "40").Entities
	for i, e := range entities {
		if e.Weak != (e.Score < 0.1) && e.Score != 0.1 || i > 0 && e.Score > entities[i-1].Score {
			t.Errorf("%s is number %d with a score of %v, weak: %t", e.Name, i+1, e.Score, e.Weak)
		}
	}
	for format, mark := range map[string]string{"list": "Unlikely to be needed:", "markdown": "Unlikely to be needed:", "mermaid": "(unlikely)"} {
		output := r.run("context", shopTarget, "-n", "40", "--format", format)
		mustContain(t, output, mark)
		mustOmit(t, output, nothingFits)
		mustOmit(t, r.run("context", shopTarget, "-n", "3", "--format", format), mark)
		mustOmit(t, r.run("context", shopTarget, "-n", "40", "--format", format, "--method", "bm25"), mark, nothingFits)
	}
}

func TestTheExampleOffersWhatItsRequirementAsksFor(t *testing.T) {
	t.Parallel()
	var likely []string
	for _, e := range newShop(t).context(shopTarget).Entities {
		if !e.Weak {
			likely = append(likely, e.Name)
		}
	}
	for _, name := range []string{"shop.payments.Gateway.reverse", "shop.stock.Warehouse.restock", "shop.mail.send_mail"} {
		if !slices.Contains(likely, name) {
			t.Errorf("%s isn't among %q", name, likely)
		}
	}
}
