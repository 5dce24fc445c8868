package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"featlens/internal/eval"
	"featlens/internal/plan"
	"featlens/internal/prompt"
)

func (r *repo) plan(request string, args ...string) *plan.Plan {
	r.t.Helper()
	var got plan.Plan
	must(r.t, json.Unmarshal([]byte(r.run(append([]string{"plan", "--format", "json", "-r", request}, args...)...)), &got))
	return &got
}

func pathsOf(files []plan.File) (paths []string) {
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// checklist returns a line for each of a plan's files and companions.
func checklist(p *plan.Plan) (lines string) {
	for _, file := range slices.Concat(p.Files, p.Companions) {
		lines += fmt.Sprintf("%s exists=%v: %s\n", file.Path, file.Exists, strings.Join(file.Why, "; "))
	}
	return lines
}

const alerts = `
-- .gitignore --
*.local
-- app/notifiers/slack.py --
class SlackNotifier:
    def send(self, text):
        return post("hooks.example", text)
-- app/notifiers/discord.py --
class DiscordNotifier:
    def send(self, text):
        return text
-- app/notifiers/pager.py --
class PagerNotifier:
    def send(self, text):
        return text[:160]
-- app/registry.py --
from app.notifiers.discord import DiscordNotifier
from app.notifiers.slack import SlackNotifier


def all_senders():
    return [DiscordNotifier(), SlackNotifier()]
-- app/forms.py --
def channel_choices():
    return ["discord", "slack"]
-- app/schedule.py --
def next_run(interval, now):
    if interval <= 0:
        raise ValueError("the period must be positive")
    return now + interval


def is_slacker(user):
    return user.idle
-- app/billing.py --
def total(lines):
    return sum(lines)


def quarry(lines):
    return lines[0]
-- tests/test_slack.py --
from app.notifiers.slack import SlackNotifier
def test_send():
    assert SlackNotifier()
-- tests/test_schedule.py --
from app.schedule import next_run
def test_next_run():
    assert next_run(1, 1) == 2
-- templates/slack.html --
<p>Hook</p>
-- locale/de.json --
{"discord": "Discord", "slackTitle": "Nachricht"}
-- deploy/settings.env --
SLACK_PASSWORD=slack_Zq81xPw3kLm9
-- app/notifiers/broken.py --
` + "\x00" + `
-- notes.local --
slack
`

func TestAPlanFindsThePlaceOfAReport(t *testing.T) {
	r := newRepo(t, alerts)
	for _, request := range []string{
		`Saving a check fails with "the period must be positive"`,
		"It crashes\n\nTraceback (most recent call last):\n  File \"/opt/site/app/schedule.py\", line 3, in next_run\nValueError",
		"`next_run` should skip weekends",
	} {
		got := r.plan(request)
		if got.Files[0].Path != "app/schedule.py" || got.Functions[0].Name != "app.schedule.next_run" || got.IsWeak() {
			t.Errorf("%q leads to %+v and %+v", request, got.Files[0], got.Functions[0])
		}
		mustContain(t, checklist(got), "tests/test_schedule.py exists=true: named after schedule.py; uses next_run")
		if got.Context != r.run("plan", "-r", request) || got.Tokens != prompt.Tokens(got.Context) || len(got.Features) == 0 {
			t.Errorf("the context, its %d tokens or the features %v are wrong:\n%s", got.Tokens, got.Features, got.Context)
		}
	}
	if got := r.plan("the period", "-n", "2"); len(got.Files) != 2 || len(got.Functions) != 2 {
		t.Errorf("-n 2 gave %d files and %d functions", len(got.Files), len(got.Functions))
	}
	raw := r.run("plan", "-r", "the period", "--format", "json")
	mustContain(t, raw, `"commits": []`)
	if strings.Count(raw, "null") != 1 || !strings.Contains(raw, `"sibling": null`) {
		t.Errorf("a list is null:\n%s", raw)
	}
}

func TestAPlanLearnsFromTheHistory(t *testing.T) {
	r := newRepo(t, alerts)
	r.commitAll()
	for i, subject := range []string{"Apply the VAT exemption", "Fix the VAT exemption abroad", "Extend the VAT exemption to charities"} {
		r.write("app/billing.py", strings.Replace(r.read("app/billing.py"), "]\n", "] + 1\n    lines[0]\n", 1))
		r.write("docs/prices.md", subject)
		r.write(fmt.Sprintf("db/%d.sql", i), "--")
		r.commit(subject)
		r.write("app/forms.py", r.read("app/forms.py")+"# A note.\n")
		r.commit("Annotate the forms")
	}
	got := r.plan("The VAT exemption is wrong for schools")
	if got.Files[0].Path != "app/billing.py" || got.Functions[0].Name != "app.billing.quarry" {
		t.Errorf("the plan leads to %+v and %+v", got.Files[0], got.Functions[0])
	}
	mustContain(t, checklist(got), "changed in the similar commit", "docs/prices.md exists=true: changed in 3 of the last 3 commits to billing.py",
		"db/ exists=false: gained a file in 3 of")
	mustOmit(t, checklist(got), ".sql")
	if len(got.Commits) != 3 || !strings.Contains(got.Commits[0].Subject, "VAT") || !slices.Contains(got.Commits[0].Files, "docs/prices.md") {
		t.Errorf("the similar commits are %+v", got.Commits)
	}

	if nonsense := r.plan("xqzzy blorp"); !nonsense.IsWeak() || !strings.Contains(nonsense.Context, "these are guesses") {
		t.Errorf("nonsense gets %+v", nonsense.Files[0])
	}

	// What is deleted or ignored by now is named nowhere.
	must(t, os.RemoveAll(r.path("db")))
	r.write(".featlensignore", "docs/\n")
	mustOmit(t, r.run("plan", "-r", "The VAT exemption is wrong for schools", "--format", "json"), "db/", "prices.md")
}

func TestASiblingGivesTheWholeChecklist(t *testing.T) {
	r := newRepo(t, alerts)
	for _, args := range [][]string{
		{"Add a Matrix notifier like the Slack one"},
		{"Add a matrix notifier, similar to `SlackNotifier`."},
		{"Add a Matrix notifier", "--like", "SlackNotifier"},
		{"I'd like a Matrix notifier, the same way as we did for Slack"},
		{"Add Matrix to the notifiers alongside Slack and Discord"},
		{"Copy the Slack notifier for Matrix"},
		{"Support Matrix", "--like", "app/notifiers/slack.py"},
		{"Support Matrix", "--like", "app/notifiers/slack.py::SlackNotifier", "-n", "1"},
		{"We need to reach Matrix rooms", "--like", "slack"},
	} {
		got := r.plan(args[0], args[1:]...)
		mustContain(t, checklist(got),
			"app/notifiers/matrix.py exists=false", "tests/test_matrix.py exists=false", "templates/matrix.html exists=false",
			"app/notifiers/slack.py exists=true: defines SlackNotifier (line 1)", "app/registry.py exists=true: uses slack, SlackNotifier (lines 2, 6)",
			"app/forms.py exists=true: has a string with slack (line 2)", "tests/test_slack.py exists=true: tests",
			"locale/de.json exists=true: mentions slack (line 1)", "deploy/settings.env exists=true: mentions SLACK, slack (line 1)")
		mustContain(t, got.Context, "`channel_choices` app/forms.py:1: names ")
		mustOmit(t, got.Context, "Zq81", "notes.local", "is_slacker (line")
		if got.Files[0].Path != "app/notifiers/matrix.py" || len(got.Sibling.Places) != 7 || len(got.Sibling.NewFiles) != 3 {
			t.Errorf("%v: the files are %v, and the sibling %+v", args, pathsOf(got.Files), got.Sibling)
		}
	}
	mustContain(t, checklist(r.plan("Add a notifier like the Slack one")), "app/notifiers/<name>.py exists=false", "app/registry.py exists=true: uses")

	// The kind may be the first word, and the rest of the name may be too common to mean the sibling.
	r.write("app/exports.py", "class CsvExport: pass\nclass CsvImport: pass\nclass ExportPdf: pass\nclass ExportXml: pass\n")
	r.write("docs/pdf.md", "How it is printed")
	r.write("docs/csv_export.md", "Commas")
	mustContain(t, checklist(r.plan("Add an Odt export", "--like", "ExportPdf")), "docs/odt.md exists=false")
	mustContain(t, checklist(r.plan("Add CsvBackup", "--like", "CsvExport")), "docs/csv_backup.md exists=false")

	mustContain(t, checklist(r.plan("Add a Matrix notifier", "--like", "app/notifiers")), "app/notifiers/matrix.py exists=false")

	inferred := r.plan("Add a Google Chat notifier")
	mustContain(t, checklist(inferred), "app/notifiers/googlechat.py exists=false", "app/registry.py exists=true: uses", "app/forms.py exists=true: has a string")
	if !inferred.Sibling.IsInferred {
		t.Errorf("the sibling is %+v", inferred.Sibling)
	}
	for _, request := range []string{
		"Add retries to the Slack notifier", "The Discord notifier fails like the Slack one", "Add a button that looks like a link",
		"Add retries to notifiers like Slack and Discord", "Add TLS to the Pager notifier like in Slack", "Add Matrix like in the past",
	} {
		if got := r.plan(request); got.Sibling != nil {
			t.Errorf("%q has the sibling %s", request, got.Sibling.Name)
		}
	}
}

func TestAPlanRefusesBadRequests(t *testing.T) {
	r := newRepo(t, alerts)
	for want, args := range map[string][]string{
		"there is nothing to go on":            {"-r", " "},
		"give the request in quotes after -r":  {"add", "things"},
		"-n must be more than 0":               {"-r", "x", "-n", "0"},
		"must be from 1 to 200":                {"-r", "x", "-n", "201"},
		`no file or definition is named after`: {"-r", "x", "--like", "Telegram"},
	} {
		if out := r.try(append([]string{"plan"}, args...)...); out.code != 2 || !strings.Contains(out.stderr, want) || out.stdout != "" {
			t.Errorf("%v: exit %d, %s", args, out.code, out.stderr)
		}
	}
	command := r.command("plan", "-r", "-")
	command.Stdin = strings.NewReader(strings.Repeat("log line\n", 40_000))
	mustContain(t, r.finish(command).stderr, "longer than 256 KB")
	mustContain(t, newRepo(t, "-- README.md --\nHello").try("plan", "-r", "Say goodbye").stderr, "has no source file")
}

func TestAReportAsWindowsSavesItGivesTheSamePlan(t *testing.T) {
	r := newRepo(t, alerts)
	const report = "Checks crash\n\n```\n  File \"app/schedule.py\", line 3, in next_run\n```\nthe period must be positive\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(report, "\n", "\r\n"), ""), "\x00") + "\x00"
	for _, saved := range []string{"\ufeff" + strings.ReplaceAll(report, "\n", "\r\n"), utf16} {
		command := r.command("plan", "-r", "-")
		command.Stdin = strings.NewReader(saved)
		if got, want := r.finish(command).stdout, r.run("plan", "-r", report); got != want {
			t.Errorf("%q gave:\n%s\nwant:\n%s", saved, got, want)
		}
	}
}

func TestAPlanKeepsTextAsText(t *testing.T) {
	needsUnix(t, "control characters in a file's name")
	r := newRepo(t, alerts)
	r.commitAll()
	r.write("app/billing.py", r.read("app/billing.py")+"# x\n")
	r.write("odd\n# `name`\x1b[2J.md", "x")
	r.commit("Round invoices \x1b[31m with password=Zq81xPw3kLm9")
	for _, format := range []string{"list", "markdown"} {
		got := r.run("plan", "-r", "Round invoices", "--format", format)
		mustContain(t, got, "Round invoices", `odd\n#`)
		mustOmit(t, got, "\x1b", "Zq81", "\n# `name")
	}
}

func TestMCPPlansWhatTheCommandLinePlans(t *testing.T) {
	r := newRepo(t, alerts)
	c := connectMCP(r, mcpSetup{})
	args := toolArgs{"requirement": "Support Matrix", "like": "slack"}
	if got, want := c.call("plan_change", args), r.run("plan", "-r", "Support Matrix", "--like", "slack"); got != want {
		t.Errorf("the tool gave:\n%s\nwant:\n%s", got, want)
	}
	args["budget"] = 250
	if got := c.call("plan_change", args); prompt.Tokens(got) > 250 || !strings.Contains(got, "matrix.py") || !strings.Contains(got, " more\n") {
		t.Errorf("with a budget of 250 tokens:\n%s", got)
	}
	r.write("app/exports.py", "def write_spreadsheet(rows):\n    return rows\n")
	mustContain(t, c.call("plan_change", toolArgs{"requirement": "The spreadsheet lacks a header", "limit": 1}), "app/exports.py:1")
	mustOmit(t, c.refusal("plan_change", toolArgs{"requirement": "x", "like": "Telegram"}), "--like", "featlens features")
}

func TestReplayScoresPlansAndLeaksNothing(t *testing.T) {
	r := newRepo(t, alerts)
	r.commitAll()
	r.write("app/schedule.py", strings.Replace(r.read("app/schedule.py"), "<= 0", "< 0", 1))
	r.write("tests/test_schedule.py", r.read("tests/test_schedule.py")+"# More.\n")
	r.commit("Allow a period that isn't positive")
	r.write("app/billing.py", strings.Replace(r.read("app/billing.py"), "lines[0]", "zygote(lines)", 1))
	r.commit("Zygote, zygote and zygote")

	details := r.home + "/plans.jsonl"
	mustContain(t, r.run("eval", "--commits", "--plan", "--json", details), "files@5", "\nplan ", "\nbm25 ", "\ncontext ")
	lines, err := os.ReadFile(details)
	must(t, err)
	var got []string
	for line := range strings.Lines(string(lines)) {
		var score eval.PlanScore
		must(t, json.Unmarshal([]byte(line), &score))
		got = append(got, fmt.Sprint(score.Method, score.Files, score.Functions, score.Companions))
	}
	// BM25 would find the newer commit's word if the tree had it.
	if len(got) != 6 || got[1] != "bm25[0] [0] []" || got[0] == "plan[1] [1] []" || got[3] != "plan[1] [1] [1]" || got[4] != "bm25[1] [1] []" {
		t.Errorf("the ranks are %q", got)
	}
	mustContain(t, r.run("eval", "--commits"), "files@5")
	mustContain(t, r.try("eval", "--commits", "--plan", "--reports").stderr, "--reports needs a file of reports beside each folder")
}
