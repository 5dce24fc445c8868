package history

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strings"

	"featlens/internal/parallel"
	"featlens/internal/store"
)

// uncommitted returns how the tree differs from HEAD. It goes by content, so it doesn't matter what is staged,
// and "git status", which may run a file system monitor and filters, isn't needed.
func (r reading) uncommitted(ctx context.Context, tree Tree) (Commit, error) {
	var state store.Writer
	for _, file := range tree.Files {
		state.String(file.Path)
		state.Bytes(file.Hash[:])
	}
	sum := fnv.New64a()
	_, _ = sum.Write(state.Blob)
	version := fmt.Sprint(r.version, r.head.ID, r.head.Prefix, sum.Sum64())
	if blob := r.Store.Get(store.History, uncommittedKey, version); blob != nil {
		return decode(blob)[0], nil
	}
	committed, ok := r.headFiles(ctx)
	if !ok {
		return Commit{}, nil
	}
	type suspect struct {
		Current
		content []byte
	}
	var changes Commit
	var suspects []suspect
	var ids []string
	unknown := slices.DeleteFunc(slices.Clone(tree.Files), func(file Current) bool {
		was, isCommitted := committed.files[file.Path]
		return was.hash == file.Hash || file.Size > maxBlob || !isCommitted && !committed.couldHold(file.Path)
	})
	// At first that is every file, and nearly all are as they were committed.
	areSame := make([]bool, len(unknown))
	parallel.Each(len(unknown), func(i int) {
		if was, isCommitted := committed.files[unknown[i].Path]; isCommitted {
			content, err := tree.Read(unknown[i].Path)
			areSame[i] = err == nil && blobID(content, isSHA256(r.head.ID)) == was.id
		}
	})
	for i, file := range unknown {
		was, isCommitted := committed.files[file.Path]
		if areSame[i] {
			committed.vouch(file)
			continue
		}
		if len(changes.Changes) > maxUncommitted {
			suspects, ids = nil, nil
			break
		}
		content, err := tree.Read(file.Path)
		switch {
		case err != nil:
			return Commit{}, err
		case !isCommitted:
			changes.add(Change{Path: file.Path}, nil, content)
		default:
			suspects, ids = append(suspects, suspect{file, content}), append(ids, was.id)
		}
	}
	if ids != nil {
		git, err := r.git()
		if err != nil || git.Blobs(ctx, ids, func(_ string, before []byte) {
			// Git may have changed only its line ends on checking it out.
			if next := suspects[0]; before == nil || !changes.add(Change{Path: next.Path, Former: next.Path}, before, next.content) {
				committed.vouch(next.Current)
			}
			suspects = suspects[1:]
		}) != nil {
			return Commit{}, nil
		}
	}
	if changes.Sources = len(changes.Changes); changes.Sources > maxUncommitted {
		changes = Commit{}
	}
	items := []store.Item{{Kind: store.History, Key: uncommittedKey, Version: version, Blob: encode(changes)}}
	if committed.isUnsaved {
		items = append(items, store.Item{Kind: store.History, Key: headFilesKey, Version: r.version + r.head.Prefix, Blob: committed.encode()})
	}
	r.Store.Put(items)
	return changes, nil
}

// maxUncommitted is the most changed files that still say what someone is working on.
const maxUncommitted = 200

// add records a change to a file, and reports whether there was one.
func (c *Commit) add(change Change, before, after []byte) bool {
	if change.Sites = compare(asString(before), asString(after)); change.Sites != nil {
		c.Changes = append(c.Changes, change)
	}
	return change.Sites != nil
}

func blobID(content []byte, isSHA256 bool) string { return objectID("blob", content, isSHA256) }

// emptyTree returns the id of the tree with no files, in the repository of another id. Git knows it without storing it.
func emptyTree(other string) string { return objectID("tree", nil, isSHA256(other)) }

func objectID(kind string, content []byte, isSHA256 bool) string {
	sum := sha1.New()
	if isSHA256 {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "%s %d\x00", kind, len(content))
	sum.Write(content)
	return hex.EncodeToString(sum.Sum(nil))
}

// headFiles lists the files that a commit has under the root. A submodule's path ends in a slash.
//
// It is packed by store.Writer as the commit's id, and then each file's path, id and hash.
type headFiles struct {
	commit     string
	files      map[string]headFile
	submodules []string
	isUnsaved  bool
}

type headFile struct {
	id string
	// hash is the Current.Hash of a content that is known not to differ from the blob, or zero.
	hash [16]byte
}

func (h *headFiles) put(path string, file headFile) {
	if h.files[path] = file; strings.HasSuffix(path, "/") {
		h.submodules = append(h.submodules, path)
	}
}

func (h *headFiles) vouch(file Current) {
	h.files[file.Path], h.isUnsaved = headFile{h.files[file.Path].id, file.Hash}, true
}

// couldHold is false for a file that isn't this repository's to commit: one in a submodule, or under a root that git doesn't track.
func (h *headFiles) couldHold(path string) bool {
	return len(h.files) > 0 && !slices.ContainsFunc(h.submodules, func(dir string) bool { return strings.HasPrefix(path, dir) })
}

func (h *headFiles) encode() []byte {
	var w store.Writer
	w.String(h.commit)
	for _, path := range slices.Sorted(maps.Keys(h.files)) {
		file := h.files[path]
		w.String(path)
		w.String(file.id)
		w.Bytes(file.hash[:])
	}
	return w.Blob
}

// headFiles returns HEAD's files. What was known of a blob under another HEAD still holds.
func (r reading) headFiles(ctx context.Context) (_ *headFiles, ok bool) {
	stored := &headFiles{files: map[string]headFile{}}
	if packed := (store.Reader{Blob: r.Store.Get(store.History, headFilesKey, r.version+r.head.Prefix)}); packed.Blob != nil {
		for stored.commit = packed.String(); len(packed.Blob) > 0; {
			stored.put(packed.String(), headFile{packed.String(), [16]byte(packed.Bytes())})
		}
	}
	if stored.commit == r.head.ID {
		return stored, true
	}
	git, err := r.git()
	if err != nil {
		return nil, false
	}
	listed, err := git.output(ctx, nil, "ls-tree", "-r", "-z", r.head.ID)
	current := &headFiles{commit: r.head.ID, files: make(map[string]headFile, len(stored.files)), isUnsaved: true}
	for line := range strings.SplitSeq(listed, "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		path, isUnderRoot := strings.CutPrefix(path, r.head.Prefix)
		file := headFile{id: about[strings.LastIndexByte(about, ' ')+1:]}
		switch {
		case !isUnderRoot:
		case strings.Contains(about, " commit "):
			current.put(path+"/", file)
		case stored.files[path].id == file.id && path != "":
			current.put(path, stored.files[path])
		case r.IsSource(path):
			current.put(path, file)
		}
	}
	return current, err == nil
}
