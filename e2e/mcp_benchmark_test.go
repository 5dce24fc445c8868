//go:build integration

package e2e

import (
	"slices"
	"testing"
	"time"
)

// BenchmarkMCPBesideCLI asks each question of a warm server and then of a whole
// process with a warm cache, so that both meet the same load on the machine.
func BenchmarkMCPBesideCLI(b *testing.B) {
	questions := []struct{ target, requirement string }{
		{"boto/s3/bucket.py::Bucket.get_key", "Check whether a key exists in the bucket with a HEAD request, and return it."},
		{"boto/s3/connection.py::S3Connection.create_bucket", "Create a bucket in a location, with an optional canned policy."},
		{"boto/ec2/connection.py::EC2Connection.get_all_volumes", "Get the volumes of the account, by ID or by filters."},
		{"boto/dynamodb2/table.py::Table.batch_get", "Fetch many items by their keys, and return a result set."},
		{"boto/sqs/queue.py::Queue.write", "Add one message to the queue, and record its ID and digest."},
		{"boto/utils.py::fetch_file", "Fetch a file from S3 or over HTTP, with optional credentials."},
		{"boto/glacier/vault.py::Vault.copy_archive", "Copy an archive to another vault, in parts."},
		{"", "Retry a failed HTTP request with exponential back-off."},
	}
	r := corpus(b, "deveval/Internet/boto")
	c := connectMCP(r, mcpSetup{})
	var server, process []time.Duration
	askAll := func() {
		for _, q := range questions {
			start := time.Now()
			served := c.call("find_dependencies", toolArgs{"target": q.target, "requirement": q.requirement})
			between := time.Now()
			printed := r.run("context", q.target, "-r", q.requirement)
			server, process = append(server, between.Sub(start)), append(process, time.Since(between))
			if served != printed {
				b.Fatalf("the answers for %q differ", q.target)
			}
		}
	}
	askAll()
	server, process = nil, nil
	for b.Loop() {
		askAll()
	}
	milliseconds := func(times []time.Duration, percentile int) float64 {
		slices.Sort(times)
		return times[(len(times)*percentile+99)/100-1].Seconds() * 1e3
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(milliseconds(server, 50), "mcp-median-ms")
	b.ReportMetric(milliseconds(server, 95), "mcp-p95-ms")
	b.ReportMetric(milliseconds(process, 50), "cli-median-ms")
	b.ReportMetric(milliseconds(process, 95), "cli-p95-ms")
	b.ReportMetric(milliseconds(server, 50)/milliseconds(process, 50), "mcp/cli-median")
}
