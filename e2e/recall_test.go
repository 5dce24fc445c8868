//go:build integration

package e2e

import (
	"path/filepath"
	"slices"
	"testing"

	"featlens/internal/eval"
	"featlens/internal/eval/jsonl"
)

func TestFindsWhatAFunctionOfMrjobUses(t *testing.T) {
	found := entityNames(corpus(t, "deveval/System/mrjob").context("mrjob/hadoop.py::HadoopJobRunner._stream_history_log_dirs"))
	missed := slices.DeleteFunc([]string{
		"mrjob.hadoop.HadoopJobRunner._hadoop_log_dirs", "mrjob.hadoop.HadoopJobRunner.fs", "mrjob.hadoop.log",
		"mrjob.logs.mixin.LogInterpretationMixin._read_logs", "mrjob.logs.wrap._logs_exist", "mrjob.util.unique",
	}, func(name string) bool { return slices.Contains(found, name) })
	if len(missed) > 1 {
		t.Errorf("%v are not among %v", missed, found)
	}
}

// scores runs "featlens eval" on tasks mined from the repository.
func (r *repo) scores(args ...string) []eval.Score {
	r.t.Helper()
	path := filepath.Join(r.t.TempDir(), "scores.jsonl")
	r.run(append([]string{"eval", "--repo", ".", "--json", path}, args...)...)
	scores, err := jsonl.Read[eval.Score](path)
	must(r.t, err)
	return scores
}

func TestWithARealEmbedder(t *testing.T) {
	r := newShop(t)
	r.env = []string{"FEATLENS_EMBED_URL=" + serveModel(t, "embed") + "/v1", "FEATLENS_EMBED_MODEL=all-MiniLM-L6-v2"}
	// No word of this is in the function.
	mustOffer(t, r.context("--method", "dense", "-n", "5", "-r", "replenish inventory"), "shop.stock.Warehouse.restock")

	project := corpus(t, "deveval/Communications/IMAPClient")
	builtIn := eval.RecallAt15(project.scores()).Mean
	project.env = r.env
	if outside := eval.RecallAt15(project.scores()).Mean; outside < builtIn-0.02 {
		t.Errorf("DR@15 is %.3f with the outside embedder and %.3f without", outside, builtIn)
	}
}
