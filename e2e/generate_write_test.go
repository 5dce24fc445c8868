package e2e

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"featlens/internal/llm/llmtest"
)

// fileNames lists all that is in the repository.
func (r *repo) fileNames(t *testing.T) []string { return slices.Sorted(maps.Keys(contents(t, r.dir))) }

func (r *repo) mustHaveOnly(t *testing.T, names []string) {
	t.Helper()
	if now := r.fileNames(t); !slices.Equal(now, names) {
		t.Fatalf("the repository holds %v, and should hold %v", now, names)
	}
}

// awaitFile waits for a test command to say that it has begun.
func awaitFile(t *testing.T, path string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(path); err == nil {
			return
		}
	}
	t.Fatalf("%s never appeared", path)
}

func TestWriteKeepsTheFilesHabits(t *testing.T) {
	t.Parallel()
	const before = "# coding: latin-1\r\nimport functools\r\n\r\n\r\n@functools.cache\r\ndef caf\xe9(\r\n\tsize,  # in cl\r\n):\r\n\t'''Price a caf\xe9.'''\r\n\tpass"
	const after = "# coding: latin-1\r\nimport functools\r\nimport math\r\n\r\n\r\n@functools.cache\r\ndef caf\xe9(\r\n\tsize,  # in cl\r\n):\r\n\t'''Price a caf\xe9.'''\r\n" +
		"\tif size:\r\n\t\treturn '\xa3%d' % math.ceil(size)"
	r := newRepo(t, "")
	r.withModel(llmtest.Step{Text: "<think>Round it up.</think>\n```py\ndef café(size):\n    \"\"\"Other words.\"\"\"\n    if size:\n        return '£%d' % math.ceil(size)\n```"})
	r.write("my menu/bar.py", before)
	must(t, os.Chmod(r.path("my menu/bar.py"), 0o750))
	diff := r.run("generate", "my menu/bar.py::café", "--write")
	r.mustHold("my menu/bar.py", after)
	if info, err := os.Stat(r.path("my menu/bar.py")); err != nil || info.Mode() != 0o750 && !onWindows {
		t.Errorf("the mode is %v (%v)", info.Mode(), err)
	}
	r.write("my menu/bar.py", before)
	r.gitApply(diff)
	r.mustHold("my menu/bar.py", after)
}

func TestWriteCreatesAFile(t *testing.T) {
	t.Parallel()
	const function = "def receipt(order):\n    return format_price(order.total())\n"
	r := newShop(t)
	r.commitAll()
	r.withModel(llmtest.Step{Text: function})
	names, args := r.fileNames(t), []string{"generate", "shop/paper/receipts.py", "-r", "Format an order's total price.", "--write"}
	r.try(append(args, "--test", "exit 1")...).mustFail(t, 1, "wasn't kept")
	r.mustHaveOnly(t, names)

	diff := r.run(args...)
	r.mustHold("shop/paper/receipts.py", "from shop.money import format_price\n\n\n"+function)
	must(t, os.RemoveAll(r.path("shop/paper")))
	r.gitApply(diff)
	r.mustHold("shop/paper/receipts.py", "from shop.money import format_price\n\n\n"+function)
}

func TestWriteReplacesARealBodyOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{"whole": "        log.info('soon')\n", "half-typed": "        self.gateway.reverse(\n"} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			r.withModel(refundReply(refundBody))
			original := r.read(checkoutFile)
			r.write(checkoutFile, strings.Replace(original, refundStub, body, 1))
			r.try("generate", shopTarget, "--write").mustFail(t, 2, "--replace")
			r.run("generate", shopTarget, "--write", "--replace")
			r.mustHold(checkoutFile, strings.Replace(original, refundStub, refundBody, 1))
		})
	}
}

func TestWriteRefusesAFileThatChangedMeanwhile(t *testing.T) {
	t.Parallel()
	for file, target := range map[string]string{checkoutFile: shopTarget, "shop/new.py": "shop/new.py::refund"} {
		r := newShop(t)
		saved := r.read(checkoutFile) + "\n# Saved while the model thought.\n"
		r.withServer(llmtest.Serve(t, func(int, llmtest.Received) llmtest.Step {
			r.write(file, saved)
			return refundReply("        return order\n")
		}))
		out := r.try("generate", target, "-r", "Refund an order.", "--write")
		out.mustFail(t, 1, "changed meanwhile")
		mustContain(t, out.stdout, "return order")
		r.mustHold(file, saved)
	}
}

func TestAFailingTestGetsOneRepair(t *testing.T) {
	t.Parallel()
	const key = "a-key-that-the-test-prints"
	test := act("expect", checkoutFile, "warehouse.restock(order")
	forgetful := refundReply("        self.gateway.reverse(order.charge_id)\n")
	for name, second := range map[string]llmtest.Step{
		"mended": refundReply(refundBody), "fails again": refundReply("        log.info('no')\n"), "the same code": forgetful, "no code": {}, "a server error": {Status: 400},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newShop(t)
			server, want, code := r.withModel(forgetful, second), r.read(checkoutFile), 1
			r.env = append(r.env, "OPENAI_API_KEY="+key)
			if name == "mended" {
				want, code = strings.Replace(want, refundStub, refundBody, 1), 0
			}
			out := r.try("generate", shopTarget, "--write", "--test", test)
			out.mustFail(t, code, "exit status 3")
			r.mustHold(checkoutFile, want)
			mustAsk(t, server, 2)
			mustContain(t, server.Requests()[1].Body, "checkout.py lacks warehouse")
			mustOmit(t, out.stdout+out.stderr+server.Requests()[1].Body, key)
		})
	}
}

func TestATestThatCantJudge(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	server, original := r.withModel(refundReply(refundBody)), r.read(checkoutFile)
	r.try("generate", shopTarget, "--write", "--test", "no-such-test-runner").mustFail(t, 1, "check --test")
	mustAsk(t, server, 1)
	r.try("generate", shopTarget, "--write", "--test", act("hang", filepath.Join(r.home, "testing")), "--test-timeout", "50ms").mustFail(t, 1, "was stopped after 50ms")
	r.mustHold(checkoutFile, original)
}

func TestTheOriginalComesBack(t *testing.T) {
	t.Parallel()
	// onTrial returns once the test is running on the new code.
	onTrial := func(t *testing.T) (r *repo, running *launched, original string) {
		r = newShop(t)
		r.withModel(refundReply(refundBody))
		original = r.read(checkoutFile)
		running = r.launch("generate", shopTarget, "--write", "--test", act("hang", filepath.Join(r.home, "testing")))
		awaitFile(t, filepath.Join(r.home, "testing"))
		mustContain(t, r.read(checkoutFile), refundBody)
		return r, running, original
	}
	t.Run("at an interrupt", func(t *testing.T) {
		needsUnix(t, "SIGINT")
		r, running, original := onTrial(t)
		running.end(os.Interrupt).mustFail(t, 130)
		r.mustHold(checkoutFile, original)
	})
	t.Run("after a kill", func(t *testing.T) {
		r, running, original := onTrial(t)
		running.end(os.Kill)
		must(t, os.RemoveAll(r.cache))
		mustContain(t, r.try("generate", shopTarget).stderr, "restored "+checkoutFile)
		r.mustHold(checkoutFile, original)
	})
	t.Run("but not while its test runs", func(t *testing.T) {
		r, _, _ := onTrial(t)
		r.run("generate", shopTarget)
		mustContain(t, r.read(checkoutFile), refundBody)
	})
	t.Run("and a kill ends its test", func(t *testing.T) {
		r, running, _ := onTrial(t)
		running.end(os.Kill)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		lock := flock.New(filepath.Join(r.home, "testing.lock"))
		_, err := lock.TryLockContext(ctx, 5*time.Millisecond)
		must(t, errors.Join(err, lock.Close()))
	})
	t.Run("by an undo after a kill", func(t *testing.T) {
		r, running, original := onTrial(t)
		running.end(os.Kill)
		r.run("undo")
		r.mustHold(checkoutFile, original)
	})
	t.Run("and an edit during the test is kept aside", func(t *testing.T) {
		needsUnix(t, "SIGINT")
		r, running, original := onTrial(t)
		edited := r.read(checkoutFile) + "# Edited during the test.\n"
		r.write(checkoutFile, edited)
		mustKeep(t, running.end(os.Interrupt).stderr, "that text", edited)
		r.mustHold(checkoutFile, original)
	})
	t.Run("but not over an edit after a kill", func(t *testing.T) {
		r, running, original := onTrial(t)
		running.end(os.Kill)
		edited := r.read(checkoutFile) + "# Edited later.\n"
		r.write(checkoutFile, edited)
		mustKeep(t, r.try("generate", shopTarget).stderr, "the original", original)
		r.mustHold(checkoutFile, edited)
	})
}

// A limit on the size of files fails writes part way, as a full disk does.
func TestWriteOnAFullDisk(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	r.withModel(refundReply(refundBody))
	original, names := r.read(checkoutFile), r.fileNames(t)
	command := underLimits(t, `trap '' XFSZ; ulimit -f 1`, r.command("generate", "--write", shopTarget))
	r.finish(command).mustFail(t, 1, "saving the original")
	r.mustHold(checkoutFile, original)
	r.mustHaveOnly(t, names)
	r.run("generate", shopTarget, "--write")
	mustContain(t, r.read(checkoutFile), refundBody)
}

// modelKills is the number of kills of generate, and of describe. The integration
// tests raise it.
var modelKills = 8

func TestKillsWhileWriting(t *testing.T) {
	r, replied := newShop(t), make(chan struct{}, 1)
	r.withServer(llmtest.Serve(t, func(int, llmtest.Received) llmtest.Step {
		replied <- struct{}{}
		return refundReply(refundBody)
	}))
	original, names := r.read(checkoutFile), r.fileNames(t)
	written := strings.Replace(original, refundStub, refundBody, 1)
	// All that can go wrong comes after the reply, so the kills are timed from it.
	launch := func(test []string) *launched {
		r.write(checkoutFile, original)
		running := r.launch(append([]string{"generate", shopTarget, "--write"}, test...)...)
		<-replied
		return running
	}
	tests := [][]string{nil, {"--test", "exit 0"}, {"--test", "no-such-test-runner"}}
	running, start := launch(tests[1]), time.Now()
	must(t, running.command.Wait())
	rest, random, interrupted := time.Since(start), rand.New(rand.NewPCG(4, 4)), 0
	for kill := range modelKills {
		running := launch(tests[kill%3])
		time.Sleep(time.Duration(random.Float64() * float64(rest)))
		if running.killInTime() {
			interrupted++
		}
		if now := r.read(checkoutFile); now != original && now != written {
			t.Fatalf("kill %d left the file half-written:\n%s", kill, now)
		}
		r.run("generate", shopTarget)
		<-replied
		if kill%3 == 2 {
			r.mustHold(checkoutFile, original)
		}
		r.mustHaveOnly(t, names)
		if r.run("context", shopTarget) != r.fresh().run("context", shopTarget) {
			t.Fatalf("after kill %d the answer differs from a fresh index's", kill)
		}
	}
	if t.Logf("%d of %d kills came in time", interrupted, modelKills); interrupted == 0 {
		t.Fail()
	}
}
