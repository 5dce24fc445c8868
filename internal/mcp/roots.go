package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"featlens/internal/prompt"
)

// The protocol has deprecated roots, but only they show that the user has opened
// a folder. A call's repo argument comes from a model, which may name any path.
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
	return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{rootsKey: &rootsQuestion{}}, RequestState: rootsKey}
}

// rootsTimeout is how long a client may take to list its roots.
const rootsTimeout = 3 * time.Second

// tolerateMissingRoots is for a client that declares roots, but answers the request
// for them with an error or not at all. It is served as one that has none.
func (s *server) tolerateMissingRoots(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if method != "roots/list" {
			return next(ctx, method, request)
		}
		ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
		defer cancel()
		answer, err := next(ctx, method, request)
		if err != nil {
			s.warn("the client didn't list its roots: " + prompt.Safe(err.Error()))
			return &rootsAnswer{}, nil
		}
		return answer, nil
	}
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
	if wasAsked := request.Params.RequestState == rootsKey; !isAnswered && !wasAsked && offersRoots(request.ClientCapabilities()) {
		return "", errNeedsRoots
	}
	roots := localFolders(answer)
	switch {
	case repo == "" && len(roots) == 1:
		return roots[0], nil
	case s.own == "" && len(roots) == 0:
		return "", fmt.Errorf("the client has no roots and the server has no repository; "+
			"restart it as 'featlens mcp --repo FOLDER' (%w)", s.refusal)
	case repo == "":
		return "", fmt.Errorf("the client has several roots; set repo to one of:\n  %s", strings.Join(roots, "\n  "))
	case wanted != "" && slices.ContainsFunc(roots, func(root string) bool { return contains(root, wanted) }):
		return wanted, nil
	}
	if s.own != "" && !slices.Contains(roots, s.own) {
		roots = append(roots, s.own)
	}
	// A missing folder reads like a forbidden one, so that nothing can be learned of the rest of the disk.
	return "", fmt.Errorf("repo must be the absolute path of the server's repository, or of a folder within the client's roots, "+
		"and %q is neither; these are served:\n  %s", repo, strings.Join(roots, "\n  "))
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

// warmOnlyRoot starts indexing the client's root, if it has just one and the server
// has no repository of its own. From protocol 2026-07-28 on there is no handshake,
// so indexing starts with the first call.
func (s *server) warmOnlyRoot(request *sdk.InitializedRequest) {
	if s.own != "" || !offersRoots(request.ClientCapabilities()) {
		return
	}
	answer, err := request.Session.ListRoots(s.repositories.lifetime, nil) //nolint:staticcheck // See rootsQuestion.
	if roots := localFolders(answer); err == nil && len(roots) == 1 {
		s.repositories.warm(roots[0])
	}
}
