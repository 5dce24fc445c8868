package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// eachProtocol runs a test where the server asks for roots with a request of its
// own, and where it asks in its reply to the call.
func eachProtocol(t *testing.T, test func(t *testing.T, protocol string)) {
	for _, protocol := range []string{"2025-06-18", "2026-07-28"} {
		t.Run(protocol, func(t *testing.T) { test(t, protocol) })
	}
}

const neighbours = `
-- own/a.py --
def marker(): return "in own"
-- own/inner/a.py --
def inner(): return 1
-- my root/a.py --
def marker(): return "in root"
-- my root/service/a.py --
def marker(): return "in service"
-- my root2/a.py --
def marker(): return "in private"
`

func TestMCPServesOnlyItsRepositoryAndItsClientsRoots(t *testing.T) {
	needsUnix(t, "symbolic links")
	eachProtocol(t, func(t *testing.T, protocol string) {
		r := newRepo(t, neighbours)
		for link, to := range map[string]string{"my root/out": "my root2", "own/out": "my root2", "alias": "my root"} {
			if err := os.Symlink(r.path(to), r.path(link)); err != nil {
				t.Fatal(err)
			}
		}
		c := connectMCP(r, mcpSetup{protocol: protocol, flags: []string{"--repo", "own"}, roots: []string{r.path("alias")}})
		for repo, want := range map[string]string{
			"": "in own", ".": "in own", r.path("own"): "in own", r.path("my root"): "in root", r.path("alias/service"): "in service",
		} {
			mustContain(t, c.call("show_entity", toolArgs{"name": "a.py", "repo": repo}), want)
		}
		for _, repo := range []string{
			r.dir, r.path("my root2"), r.path("my root/out"), r.path("my root") + "/../my root2", "out", "..", "inner", r.path("missing"),
		} {
			mustContain(t, c.refusal("show_entity", toolArgs{"name": "a.py", "repo": repo}), "is neither")
		}
		mustOmit(t, c.refusal("show_entity", toolArgs{"name": "out/a.py"}), "in private")

		c.client.RemoveRoots(fileURI(r.path("alias"))) //nolint:staticcheck // Deprecated, but clients still send roots.
		mustContain(t, c.refusal("show_entity", toolArgs{"name": "a.py", "repo": r.path("my root")}), "is neither")
	})
}

func TestMCPStartedInTheHomeFolderServesItsClientsRoots(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		r := newRepo(t, neighbours)
		r.home = r.dir
		marker := toolArgs{"name": "a.py"}
		one := connectMCP(r, mcpSetup{protocol: protocol, roots: []string{r.path("my root")}})
		mustContain(t, one.call("show_entity", marker), "in root")

		several := connectMCP(r, mcpSetup{protocol: protocol, roots: []string{r.path("my root"), r.path("own")}})
		mustContain(t, several.refusal("show_entity", marker), "set repo", "my root")
		mustContain(t, several.call("show_entity", toolArgs{"name": "a.py", "repo": r.path("own")}), "in own")

		mustContain(t, connectMCP(r, mcpSetup{protocol: protocol, roots: []string{r.home}}).refusal("show_entity", marker), "home folder")

		rootless := connectMCP(r, mcpSetup{protocol: protocol, options: &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}})
		mustContain(t, rootless.refusal("show_entity", marker), "home folder", "featlens mcp --repo")
		mustContain(t, rootless.refusal("show_entity", toolArgs{"name": "a.py", "repo": r.path("own")}), "featlens mcp --repo")
	})
}

func TestMCPServesMoreRepositoriesThanItKeepsWarm(t *testing.T) {
	r := newWarehouses(t, 1)
	folders := []string{"a", "b", "c", "d", "e", "f"}
	for _, folder := range folders {
		r.write(filepath.Join(folder, "x.py"), "def marker(): return 'in "+folder+"'\n")
	}
	c := connectMCP(r, mcpSetup{roots: []string{r.dir}})
	for _, folder := range append(folders, folders...) {
		mustContain(t, c.call("show_entity", toolArgs{"name": "marker", "repo": r.path(folder)}), "'in "+folder+"'")
	}
}

func TestMCPRefusesAMissingRepositoryAtOnce(t *testing.T) {
	if out := newShop(t).try("mcp", "--repo", "missing"); out.code != 1 || out.stdout != "" {
		t.Errorf("got %+v, want exit code 1 and no output", out)
	}
}

func TestMCPServesAClientThatDeclaresRootsButListsNone(t *testing.T) {
	t.Parallel()
	for name, answer := range map[string]string{
		"an error": `"error":{"code":-32601,"message":"Method not found"}`,
		"null":     `"result":null`, "nonsense": `"result":7`, "silence": "",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newShop(t)
			w := dialMCPWith(t, r, `{"roots":{}}`)
			call := func(id int, repo string) string {
				w.send(fmt.Sprintf(`"id":%d,"method":"tools/call","params":{"name":"list_features","arguments":{"repo":%q}}`, id, repo))
				for {
					switch message := w.receive(); {
					case message.Method == "roots/list" && answer != "":
						w.send(fmt.Sprintf(`"id":%d,%s`, message.ID, answer))
					case message.Method == "":
						return fmt.Sprint(message.Result.Content)
					}
				}
			}
			mustContain(t, call(2, t.TempDir()), "is neither", "these are served")
			mustContain(t, call(3, ""), "send_mail")
			mustContain(t, call(4, r.dir), "send_mail")
		})
	}
}
