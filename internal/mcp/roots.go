package mcp

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The protocol has deprecated roots, but they are the only way in which a client
// can vouch for a folder, as against a model that merely names one.
//
//nolint:staticcheck // See above.
type (
	rootsQuestion = sdk.ListRootsParams
	rootsAnswer   = sdk.ListRootsResult
)

const rootsKey = "roots"

// errNeedsRoots means that the call must be made again with the client's roots.
// They are asked for each time, so one that the client has withdrawn is never served.
var errNeedsRoots = errors.New("the client's roots are needed")

func askForRoots() *sdk.CallToolResult {
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsKey: &rootsQuestion{}}}
}

func offersRoots(client *sdk.ClientCapabilities) bool {
	return client != nil && client.RootsV2 != nil //nolint:staticcheck // See rootsQuestion.
}

// choose returns the folder that a call is about, free of symbolic links.
func (s *server) choose(request *sdk.CallToolRequest, repo string) (string, error) {
	wanted := s.resolve(repo)
	if wanted != "" && wanted == s.own {
		return s.own, nil
	}
	answer, isAnswered := request.Params.InputResponses[rootsKey].(*rootsAnswer)
	if !isAnswered && offersRoots(request.ClientCapabilities()) {
		return "", errNeedsRoots
	}
	roots := localFolders(answer)
	switch {
	case repo == "" && len(roots) == 1:
		return roots[0], nil
	case repo == "" && len(roots) == 0:
		return "", fmt.Errorf("the client has no roots and the server has no repository; restart it as 'featlens mcp --repo FOLDER' (%w)", s.refusal)
	case repo == "":
		return "", fmt.Errorf("the client has several roots; set repo to one of:\n  %s", strings.Join(roots, "\n  "))
	case wanted != "" && slices.ContainsFunc(roots, func(root string) bool { return contains(root, wanted) }):
		return wanted, nil
	}
	if s.own != "" && !slices.Contains(roots, s.own) {
		roots = append(roots, s.own)
	}
	// A missing folder reads like a forbidden one, so that nothing can be learned of the rest of the disk.
	return "", fmt.Errorf("repo must be the absolute path of the server's repository, or of a folder within the client's roots, and %q is neither; these are served:\n  %s", repo, strings.Join(roots, "\n  "))
}

// resolve returns the real path that a repo argument names, or "".
func (s *server) resolve(repo string) string {
	if !filepath.IsAbs(repo) {
		if s.own == "" {
			return ""
		}
		repo = filepath.Join(s.own, repo)
	}
	resolved, _ := filepath.EvalSymlinks(repo)
	return resolved
}

func contains(root, folder string) bool {
	relative, err := filepath.Rel(root, folder)
	return err == nil && filepath.IsLocal(relative)
}

// localFolders returns the real paths of the roots that are on this machine.
func localFolders(answer *rootsAnswer) []string {
	if answer == nil {
		return nil
	}
	var folders []string
	for _, root := range answer.Roots {
		if root == nil {
			continue
		}
		uri, err := url.Parse(root.URI)
		if err != nil || uri.Scheme != "file" || uri.Host != "" && uri.Host != "localhost" {
			continue
		}
		path := filepath.FromSlash(uri.Path)
		// A URI puts a slash before a drive letter.
		if len(path) > 1 && filepath.VolumeName(path[1:]) != "" {
			path = path[1:]
		}
		if folder, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(folder) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// warmOnlyRoot starts on the index that a server with no repository of its own
// will need. Clients of protocols without a handshake can't be asked this early.
func (s *server) warmOnlyRoot(request *sdk.InitializedRequest) {
	if s.own != "" || !offersRoots(request.ClientCapabilities()) {
		return
	}
	answer, err := request.Session.ListRoots(s.repositories.lifetime, nil) //nolint:staticcheck // See rootsQuestion.
	if roots := localFolders(answer); err == nil && len(roots) == 1 {
		s.repositories.warm(roots[0])
	}
}
