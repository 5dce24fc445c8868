package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"featlens/internal/generate"
	"featlens/internal/llm"
	"featlens/internal/llm/llmtest"
)

const (
	checkoutFile = "shop/checkout.py"
	refundBody   = "        self._require(order, Status.PAID)\n        self.gateway.reverse(order.charge_id)\n        self.warehouse.restock(order.lines)\n"
)

// refundReply is how a model writes the shop's missing function with that body.
func refundReply(body string) llmtest.Step {
	return llmtest.Step{Text: "Here it is:\n\n```python\n    def refund(self, order):\n" + body + "```\n\nIt refunds the order."}
}

// withModel makes the steps the answers of the repository's model.
func (r *repo) withModel(steps ...llmtest.Step) *llmtest.Server {
	return r.withServer(llmtest.Script(r.t, steps...))
}

func (r *repo) withServer(server *llmtest.Server) *llmtest.Server {
	r.env = server.Env()
	return server
}

// generation runs "featlens generate", which must succeed, and decodes its answer.
func (r *repo) generation(args ...string) (g generate.Generation) {
	r.t.Helper()
	must(r.t, json.Unmarshal([]byte(r.run(append([]string{"generate", "--format", "json"}, args...)...)), &g))
	return g
}

func (r *repo) gitApply(diff string) {
	r.t.Helper()
	command := exec.Command("git", "apply")
	command.Dir, command.Env, command.Stdin = r.dir, bareEnvironment(r.home), strings.NewReader(diff)
	if out, err := command.CombinedOutput(); err != nil {
		r.t.Fatalf("git apply: %v\n%s\n%s", err, out, diff)
	}
}

func (r *repo) mustHold(name, want string) {
	r.t.Helper()
	if got := r.read(name); got != want {
		r.t.Fatalf("%s holds:\n%q\nand should hold:\n%q", name, got, want)
	}
}

// mustFail checks the exit code and the message.
func (out outcome) mustFail(t testing.TB, code int, parts ...string) {
	t.Helper()
	if out.code != code {
		t.Errorf("exit code %d, want %d: %s", out.code, code, out.stderr)
	}
	mustContain(t, out.stderr, parts...)
}

func mustAsk(t testing.TB, server *llmtest.Server, want int) {
	t.Helper()
	if got := len(server.Requests()); got != want {
		t.Fatalf("the model got %d requests, want %d", got, want)
	}
}

func TestGeneratePrintsADiffAndAReport(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*repo){"folder": func(*repo) {}, "work tree": (*repo).commitAll} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			prepare(r)
			server, original := r.withModel(refundReply(refundBody)), r.read(checkoutFile)
			out := r.try("generate", shopTarget)
			mustContain(t, out.stderr, "  shop.checkout.Checkout._require\n", "100 in and 10 out, in 1 request.")
			r.mustHold(checkoutFile, original)
			r.gitApply(out.stdout)
			r.mustHold(checkoutFile, strings.Replace(original, refundStub, refundBody, 1))
			mustContain(t, server.Requests()[0].Body, "Give a paid order's money back", "def _require(")
		})
	}
}

func TestGenerateHidesTheBodyFromTheModel(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	server := r.withModel(llmtest.Step{Text: "order.status = Status.SHIPPED"})
	mustContain(t, r.run("generate", "shop/checkout.py::Checkout.ship"), "Track your parcel")
	mustOmit(t, server.Requests()[0].Body, "Track your parcel")
}

func TestGenerateRepairsOnce(t *testing.T) {
	t.Parallel()
	good, invents, broken := refundReply(refundBody), refundReply("        self.undo_payment(order)\n"), refundReply("        return (1,\n")
	for name, c := range map[string]struct {
		first, second llmtest.Step
		complaint     string
		invented      string
	}{
		"an invented name":       {invents, good, "Checkout.undo_payment", ""},
		"broken code":            {broken, good, "doesn't parse", ""},
		"an empty reply":         {llmtest.Step{}, good, "holds no code", ""},
		"a placeholder":          {refundReply("        pass\n"), good, "placeholder", ""},
		"the same name again":    {invents, invents, "Checkout.undo_payment", "Checkout.undo_payment"},
		"a repair that is worse": {invents, broken, "Checkout.undo_payment", "Checkout.undo_payment"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			server := r.withModel(c.first, c.second)
			g := r.generation(shopTarget)
			mustAsk(t, server, 2)
			mustContain(t, server.Requests()[1].Body, c.complaint)
			if strings.Join(g.Invented, " ") != c.invented || g.Spent != (llm.Spent{Requests: 2, Input: 200, Output: 20}) || strings.Contains(g.Diff, "restock") != (c.invented == "") {
				t.Errorf("got %+v", g)
			}
		})
	}
}

func TestGenerateWithAFaultyServer(t *testing.T) {
	t.Parallel()
	type step = llmtest.Step
	const key = "sk-0123456789-must-not-show"
	good := refundReply(refundBody)
	for name, c := range map[string]struct {
		steps    []step
		requests int
		says     string
		isUsable bool
	}{
		"429 and 500, then a reply": {[]step{{Status: 429}, {Status: 500}, good}, 3, "in 1 request.", true},
		"a rejected temperature":    {[]step{{Status: 400, Text: "Unsupported value: 'temperature'"}, good}, 2, "in 1 request.", true},
		"no usage":                  {[]step{{Text: good.Text, NoUsage: true}}, 1, "estimated", true},
		"always 429":                {[]step{{Status: 429}}, 4, "rate limit", false},
		"always 500":                {[]step{{Status: 500, Text: "out of memory"}}, 4, "out of memory", false},
		"a stall":                   {[]step{{Stall: true}}, 1, "--timeout", false},
		"cut off where it parses":   {[]step{{Text: refundBody, Truncated: true}}, 1, "--max-tokens", false},
		"always empty":              {[]step{{}}, 2, "holds no code", false},
		"a refusal in prose":        {[]step{{Text: "I need to know more about refunds."}}, 2, "know more about refunds", false},
		"the key in an error":       {[]step{{Status: 401, Text: "Incorrect key: " + key}}, 1, "_API_KEY", false},
		"the key in a reply":        {[]step{{Text: "Your key is " + key + "."}}, 2, "Your key is", false},
	} {
		for _, provider := range []string{"openai", "anthropic"} {
			t.Run(provider+"/"+name, func(t *testing.T) {
				t.Parallel()
				r := newShop(t)
				server, want := llmtest.Script(t, c.steps...), r.read(checkoutFile)
				r.env = []string{strings.ToUpper(provider) + "_BASE_URL=" + server.URL, strings.ToUpper(provider) + "_API_KEY=" + key}
				args := []string{"generate", shopTarget, "--write", "--model", provider + "/m"}
				if c.steps[0].Stall {
					args = append(args, "--timeout", "1s")
				}
				out, code := r.try(args...), 1
				if c.isUsable {
					code, want = 0, strings.Replace(want, refundStub, refundBody, 1)
				}
				out.mustFail(t, code, c.says)
				mustOmit(t, out.stdout+out.stderr, key)
				mustAsk(t, server, c.requests)
				r.mustHold(checkoutFile, want)
			})
		}
	}
}

func TestNothingConfiguredContactsNothing(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	// As the proxy, the server would see a request for any provider too.
	server := llmtest.Script(t, refundReply(refundBody))
	r.env = []string{"HTTPS_PROXY=" + server.URL, "HTTP_PROXY=" + server.URL}
	r.write(".env", strings.Join(server.Env(), "\n"))
	for _, args := range [][]string{{"generate", shopTarget}, {"generate", shopTarget, "--model", "openai/m"}, {"describe"}, {"describe", "--model", "anthropic/m"}} {
		r.try(args...).mustFail(t, 2, "--model", "OPENAI_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_BASE_URL")
	}
	mustAsk(t, server, 0)
}

func TestGenerateRefusesBeforeItPays(t *testing.T) {
	t.Parallel()
	r := newShop(t)
	server := r.withModel(refundReply(refundBody))
	r.try("generate", shopTarget, "--test", "true").mustFail(t, 2, "needs --write")
	r.try("generate", shopTarget, "--write", "--test", " ").mustFail(t, 2, "needs a command")
	r.try("generate", shopTarget, "--max-tokens", "0").mustFail(t, 2, "--max-tokens")
	r.try("generate", "shop/checkout.py::Checkout.cancel").mustFail(t, 2, "-r")
	r.try("generate", "shop/checkout.py::Checkout.pay", "--write").mustFail(t, 2, "--replace")
	r.try("generate", "../outside.py", "-r", "Escape.", "--write").mustFail(t, 2, "outside the repository")
	must(t, os.Chmod(r.path(checkoutFile), 0o444))
	r.try("generate", shopTarget, "--write").mustFail(t, 1, "read-only")
	mustAsk(t, server, 0)
}

func TestInterruptWhileTheModelThinks(t *testing.T) {
	needsUnix(t, "SIGINT")
	t.Parallel()
	for _, args := range [][]string{{"generate", shopTarget, "--write"}, {"describe"}} {
		r, asked := newShop(t), make(chan struct{}, 100)
		r.withServer(llmtest.Serve(t, func(int, llmtest.Received) llmtest.Step {
			asked <- struct{}{}
			return llmtest.Step{Stall: true}
		}))
		original := r.read(checkoutFile)
		running := r.launch(args...)
		<-asked
		running.end(os.Interrupt).mustFail(t, 130, "interrupted")
		r.mustHold(checkoutFile, original)
	}
}

// launched is a featlens that is still running.
type launched struct {
	command        *exec.Cmd
	stdout, stderr strings.Builder
}

func (r *repo) launch(args ...string) *launched {
	r.t.Helper()
	l := &launched{command: r.command(args...)}
	l.command.Stdout, l.command.Stderr = &l.stdout, &l.stderr
	must(r.t, l.command.Start())
	r.t.Cleanup(func() { _, _ = l.command.Process.Kill(), l.command.Wait() })
	return l
}

// killInTime reports whether the process was still at work. A kill leaves the code 1 on Windows, as a failure does, but not a failure's last word.
func (l *launched) killInTime() bool {
	out := l.end(os.Kill)
	return out.code < 0 || out.code == 1 && !strings.Contains(out.stderr, "check --test")
}

// end sends a signal and waits.
func (l *launched) end(signal os.Signal) outcome {
	_, _ = l.command.Process.Signal(signal), l.command.Wait()
	return outcome{l.stdout.String(), l.stderr.String(), l.command.ProcessState.ExitCode()}
}

func TestCodeKnownToBeWrongIsShownButNotWritten(t *testing.T) {
	t.Parallel()
	const clash = "```python\ndef _require(self, order, status):\n    return order\n\ndef refund(self, order):\n    self._require(order, 1)\n```"
	for name, c := range map[string]struct {
		reply       llmtest.Step
		says, shows string
		// code is the exit code without --write.
		code int
	}{
		"an invented name": {refundReply("        undo_payment(order)\n"), "don't exist: undo_payment", "undo_payment(order)", 0},
		"a hidden secret":  {refundReply("        return \"<hidden>\"\n"), "marks a secret", "<hidden>", 1},
		"an await":         {refundReply("        await order\n"), "isn't async", "await order", 1},
		"a clash":          {llmtest.Step{Text: clash}, "clashes with the _require", "def _require", 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := newShop(t)
			server, original := r.withModel(c.reply), r.read(checkoutFile)
			out := r.try("generate", shopTarget, "--write")
			out.mustFail(t, 1, c.says)
			mustContain(t, out.stdout, c.shows)
			mustAsk(t, server, 2)
			r.mustHold(checkoutFile, original)
			r.try("generate", shopTarget).mustFail(t, c.code)
		})
	}
}

func TestANameThatTheOldBodyUsedIsNotInvented(t *testing.T) {
	t.Parallel()
	const body = "        undo_payment(order)\n"
	r := newShop(t)
	server := r.withModel(refundReply(body))
	r.write(checkoutFile, strings.Replace(r.read(checkoutFile), refundStub, "        undo_payment(order, 1)\n", 1))
	if g := r.generation(shopTarget); len(g.Invented) > 0 || g.Diff == "" {
		t.Errorf("got %+v", g)
	}
	mustAsk(t, server, 1)
}

func TestAStubsCommentsReachTheModelAndStay(t *testing.T) {
	t.Parallel()
	const note = "        # Billing wants the charge reversed first.\n"
	r := newShop(t)
	server, original := r.withModel(refundReply(refundBody)), r.read(checkoutFile)
	r.write(checkoutFile, strings.Replace(original, refundStub, note+refundStub, 1))
	r.run("generate", shopTarget, "--write")
	mustContain(t, server.Requests()[0].Body, "reversed first")
	r.mustHold(checkoutFile, strings.Replace(original, refundStub, note+refundBody, 1))
}

func TestAFunctionWithNoClearEndIsRefusedBeforeItPays(t *testing.T) {
	t.Parallel()
	const text = "def b(x):\n    \"\"\"Double.\n\ndef c(x):\n    \"\"\"Three.\"\"\"\n    return 3\n"
	r := newRepo(t, "-- a.py --\n"+text)
	server := r.withModel(llmtest.Step{Text: "return 2 * x"})
	r.try("generate", "a.py::b", "-r", "Double.", "--write", "--replace").mustFail(t, 1, "a.py:2", "unclear where b ends")
	r.mustHold("a.py", text)
	mustAsk(t, server, 0)
}
