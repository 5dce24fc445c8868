package source

import (
	"bytes"
	"context"
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Head is the commit that a work tree has checked out, and where its objects are.
type Head struct {
	ID string
	// Objects is the folder of the repository's objects.
	Objects string
	// Shallow lists the commits whose parents a shallow clone lacks, as git's file of that name does.
	Shallow []byte
	// Prefix is the root's path in the work tree, with a final slash, or "" if it is the top.
	Prefix string
}

// FindHead returns the head of the work tree that root is in. Its ID is empty if there is no work tree or no commit.
func FindHead(ctx context.Context, root string) Head {
	top, at := locateRoot(root)
	if top == "" {
		return Head{}
	}
	gitDir, commonDir := gitFolders(top)
	head := Head{ID: resolveHead(gitDir, commonDir), Objects: filepath.Join(commonDir, "objects"), Prefix: at.rootInTree}
	head.Shallow, _ = readGitFile(filepath.Join(commonDir, "shallow"))
	// Only git reads a reftable. The command runs no configured program, and looks at no object.
	if _, err := os.Stat(filepath.Join(commonDir, "reftable")); err == nil {
		command := exec.CommandContext(ctx, "git", "--git-dir", gitDir, "rev-parse", "--verify", "--quiet", "HEAD")
		command.Env = WithoutGitVariables(os.Environ())
		id, _ := command.Output()
		head.ID = strings.TrimSpace(string(id))
	}
	if id, err := hex.DecodeString(head.ID); err != nil || len(id) != 20 && len(id) != 32 {
		return Head{}
	}
	return head
}

// WithoutGitVariables removes from an environment all that would steer git, as a hook's GIT_DIR does.
func WithoutGitVariables(environment []string) []string {
	return slices.DeleteFunc(environment, func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
}

// resolveHead follows HEAD as gitrepository-layout(5) describes. Every query needs it, and starting git would
// add a tenth to a small one's time.
func resolveHead(gitDir, commonDir string) string {
	const maxDepth = 5 // As in git.
	content, _ := readGitFile(filepath.Join(gitDir, "HEAD"))
	for range maxDepth {
		name, isSymbolic := strings.CutPrefix(strings.TrimSpace(string(content)), "ref: ")
		if !isSymbolic || !filepath.IsLocal(name) {
			return name
		}
		var err error
		if content, err = readGitFile(filepath.Join(commonDir, name)); err != nil {
			packed, _ := readGitFile(filepath.Join(commonDir, "packed-refs"))
			before, _, found := bytes.Cut(packed, []byte(" "+name+"\n"))
			if !found {
				return ""
			}
			content = before[bytes.LastIndexByte(before, '\n')+1:]
		}
	}
	return ""
}
