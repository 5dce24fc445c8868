//go:build integration

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func init() { indexKills = 70 } //nolint:gochecknoinits // Only the build tag can choose the number.

// processorTime runs a command that must succeed. Unlike the time on the clock,
// what it returns hardly depends on what else the machine is doing.
func (r *repo) processorTime(args ...string) time.Duration {
	r.t.Helper()
	command := r.command(args...)
	if out := r.finish(command); out.code != 0 {
		r.t.Fatalf("featlens %v exited with %d:\n%s", args, out.code, out.stderr)
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// A crowd is one language's way to put many functions in one place. In its
// texts, {n} is the function's number, {m} that of the one it calls, and {words}
// what it is about.
type crowd struct {
	language, extension string
	// file is one file of a crowded folder, with a function that fileTarget names.
	file, fileTarget string
	// A crowded class is its head, the methods and its tail.
	head, method, tail string
}

var crowds = []crowd{
	{
		"python", ".py",
		"from app.Part{m} import step{m}\n\ndef step{n}(order):\n    \"\"\"Handle the {words}.\"\"\"\n    return step{m}(order)\n", "step1",
		"class Part1:\n", "    def step{n}(self, order):\n        \"\"\"Handle the {words}.\"\"\"\n        self.last{n} = self.step{m}(order)\n\n", "",
	},
	{
		"go", ".go",
		"package app\n\n// step{n} handles the {words}.\nfunc step{n}(order int) int { return step{m}(order) }\n", "step1",
		"package app\n\ntype Part1 struct{ last int }\n", "\n// step{n} handles the {words}.\nfunc (p *Part1) step{n}(order int) int { return p.last + p.step{m}(order) }\n", "",
	},
	{
		"typescript", ".ts",
		"import { step{m} } from './Part{m}';\n\n/** Handles the {words}. */\nexport function step{n}(order: number) { return step{m}(order); }\n", "step1",
		"export class Part1 {\n  last = 0;\n", "  /** Handles the {words}. */\n  step{n}(order: number) { return this.last + this.step{m}(order); }\n", "}\n",
	},
	{
		"java", ".java",
		"package app;\n\nclass Part{n} {\n  /** Handles the {words}. */\n  static int step{n}(int order) { return Part{m}.step{m}(order); }\n}\n", "Part1.step1",
		"package app;\n\nclass Part1 {\n  int last;\n", "  /** Handles the {words}. */\n  int step{n}(int order) { return last + step{m}(order); }\n", "}\n",
	},
	{
		"rust", ".rs",
		"use crate::Part{m}::step{m};\n\n/// Handles the {words}.\npub fn step{n}(order: u8) -> u8 { step{m}(order) }\n", "step1",
		"struct Part1 { last: u8 }\n\nimpl Part1 {\n", "    /// Handles the {words}.\n    fn step{n}(&self, order: u8) -> u8 { self.last + self.step{m}(order) }\n", "}\n",
	},
}

func crowdText(template string, n, size int) string {
	words := strings.Fields("order refund invoice parcel customer price stock report address coupon basket payment receipt")
	about := words[n%13] + " " + words[n/13%13] + " " + words[n/169%13]
	return strings.NewReplacer("{n}", fmt.Sprint(n), "{m}", fmt.Sprint((7*n+1)%size), "{words}", about).Replace(template)
}

// folder and class fill a repository, and return a function in it.
func (c crowd) folder(r *repo, size int) (target string) {
	for n := range size {
		r.write(fmt.Sprint("app/Part", n, c.extension), crowdText(c.file, n, size))
	}
	return "app/Part1" + c.extension + "::" + c.fileTarget
}

func (c crowd) class(r *repo, size int) (target string) {
	var methods strings.Builder
	for n := range size {
		methods.WriteString(crowdText(c.method, n, size))
	}
	r.write("app/Part1"+c.extension, c.head+methods.String()+c.tail)
	return "app/Part1" + c.extension + "::Part1.step1"
}

// BenchmarkGrowth compares the processor time at 5,000 files or methods with
// that at 1,250. A ratio near 4 is linear, and one near 16 is quadratic.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range crowds {
		b.Run(c.language+"/folder", func(b *testing.B) { measureGrowth(b, c.folder) })
		b.Run(c.language+"/class", func(b *testing.B) { measureGrowth(b, c.class) })
	}
}

func measureGrowth(b *testing.B, fill func(*repo, int) string) {
	small, large := newRepo(b, ""), newRepo(b, "")
	fill(small, 1250)
	target := fill(large, 5000)
	path, _, _ := strings.Cut(target, "::")
	spent := map[*repo]map[string]time.Duration{small: {}, large: {}}
	for b.Loop() {
		for _, r := range []*repo{small, large} {
			must(b, os.RemoveAll(r.cache))
			spent[r]["index"] += r.processorTime("index")
			spent[r]["query"] += r.processorTime("context", target)
			r.write(path, r.read(path)+"\n")
			spent[r]["edit"] += r.processorTime("context", target)
		}
	}
	b.ReportMetric(0, "ns/op")
	for step, total := range spent[large] {
		b.ReportMetric(total.Seconds()*1e3/float64(b.N), step+"-ms")
		b.ReportMetric(total.Seconds()/spent[small][step].Seconds(), step+"-growth")
	}
}

func BenchmarkColdIndex(b *testing.B) {
	r := corpus(b, "deveval/Internet/boto")
	var spent time.Duration
	for b.Loop() {
		r.cache = b.TempDir()
		spent += r.processorTime("index")
	}
	b.ReportMetric(spent.Seconds()*1e3/float64(b.N), "processor-ms/op")
}

func BenchmarkContext(b *testing.B) {
	r := corpus(b, "deveval/Internet/boto")
	r.run("index")
	var spent time.Duration
	for b.Loop() {
		spent += r.processorTime("context", "boto/s3/bucket.py::Bucket.get_key")
	}
	b.ReportMetric(spent.Seconds()*1e3/float64(b.N), "processor-ms/op")
}
