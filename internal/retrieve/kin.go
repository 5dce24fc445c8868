package retrieve

import (
	"path"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/text"
)

// New code is mostly one more of a kind: another notifier, handler or test. Its kin are the files and the types of that kind.

const (
	kinFilesRead = 5
	siblingsKept = 3
	// kinVoters is for each sibling and each kindred file.
	kinVoters = 5
)

// kin is what the target's place resembles.
type kin struct {
	// files are the kindred files, and siblings the types most like the target's class.
	files, siblings []ranked
	// base is what a new class likely derives from, or nil.
	base *code.Entity
	// tested are the files that a test is likeliest to be about, best first.
	tested []*code.File
}

// testedness is 1/n for the nth tested file, and 0 for any other.
func (k *kin) testedness(file *code.File) float32 {
	return forest.Ratio(1, float32(1+slices.Index(k.tested, file)))
}

// ranked is a type or a module, and its likeness to the target's, from 0 to 1.
type ranked struct {
	*code.Entity
	likeness float32
}

// pathLikeness is from 0 to 1, for the share of their characters that two paths have in common at their starts and ends. So
// providers/sms/send.go is as like providers/mail/send.go as providers/sms_sender.go is like providers/mail_sender.go.
func pathLikeness(a, b string) float32 {
	start := sharedPrefix(a, b)
	end := sharedSuffix(a[start:], b[start:])
	unshared := len(a) + len(b) - 2*(start+end)
	apart := max(strings.Count(a[start:len(a)-end], "/"), strings.Count(b[start:len(b)-end], "/"))
	return 1 / (1 + float32(unshared)/24 + float32(apart))
}

// findKin enlists the functions of the target's kin.
func (s *search) findKin() {
	if s.Target == nil {
		return
	}
	own := s.Target.File
	isTest, named := s.isTest(own.Module()), map[string]bool{}
	for _, m := range s.named {
		named[m.entity.File.Path] = m.certainty == 1
	}
	language := s.view.Language(own.Path)
	paths := slices.DeleteFunc(slices.Clone(s.view.Workspace(language).Paths), func(other string) bool {
		return other == own.Path || !s.view.InScope(other)
	})
	if isTest {
		s.findTested(slices.DeleteFunc(slices.Clone(paths), language.IsTest))
	} else if s.Target.Is(code.Test) {
		s.kin.tested = []*code.File{own}
	}
	worth := func(other string) float32 {
		likeness := pathLikeness(own.Path, other)
		if likeness < 0.2 || language.IsTest(other) != isTest {
			return 0
		}
		return likeness + 0.5*forest.Flag(named[other]) + 0.3*s.past.recency(other)
	}
	for _, other := range sortedBest(paths, kinFilesRead, worth) {
		s.kin.files = append(s.kin.files, ranked{s.view.File(other).Module(), pathLikeness(own.Path, other)})
	}
	s.findSiblings()
	for _, file := range s.kin.files {
		s.enlistKin(file.File.Entities, file.likeness/2)
	}
	for _, sibling := range s.kin.siblings {
		s.enlistKin(s.graph.Members(sibling.Entity), sibling.likeness)
	}
}

// role says how far a function does for its owner what the target will for its own, from 0 to 1.
func (s *search) role(e *code.Entity) float32 {
	if e.Name == s.Target.Name {
		return 1
	}
	// NewMail is to mail.go what NewSms is to sms.go.
	own := func(e *code.Entity) []code.Term {
		return slices.DeleteFunc(slices.Clone(e.Terms.Name), func(term code.Term) bool { return slices.Contains(s.pathTerms(e.File), term) })
	}
	theirs, ours := own(e), own(s.Target)
	if len(theirs)+len(ours) == 0 && s.Target.Name != "" {
		return 1
	}
	return overlap(theirs, ours)
}

func (s *search) enlistKin(entities []*code.Entity, likeness float32) {
	functions := slices.DeleteFunc(slices.Clone(entities), func(e *code.Entity) bool {
		return !e.Kind.Callable() || e.BodyRefs() == 0 || !s.votesApart(e)
	})
	for _, e := range bestOf(firstOf(functions, ownMembersKept), kinVoters, func(e *code.Entity) float32 { return 2*s.role(e) + s.nameCovered(e) }) {
		w, role := &s.enlist(e).weights, s.role(e)
		w[kinChannel], w[kinRoleChannel] = max(w[kinChannel], likeness), max(w[kinRoleChannel], likeness*role*role)
	}
}

// findTested takes the files whose names the test's file or class has in its own, as test_cart.py and CartTest.java have
// cart's. The longest name is the likeliest, and then the nearest path.
func (s *search) findTested(paths []string) {
	const files = 2
	own := s.Target.File.Path
	stem := func(filePath string) string {
		name, _, _ := strings.Cut(path.Base(filePath), ".")
		return text.Fold(strings.ReplaceAll(name, "-", ""))
	}
	name, folders := stem(own), strings.Split(path.Dir(own), "/")
	worth := func(other string) float32 {
		theirs := stem(other)
		if len(theirs) < 2 || !strings.Contains(name, theirs) {
			return 0
		}
		shared := float32(0)
		for folder := range strings.SplitSeq(path.Dir(other), "/") {
			shared += forest.Flag(slices.Contains(folders, folder) || strings.Contains(name, text.Fold(folder))) - 0.3
		}
		return 5 + 4*float32(len(theirs))/float32(len(name)) + shared
	}
	for _, other := range sortedBest(paths, files, worth) {
		s.kin.tested = append(s.kin.tested, s.view.File(other))
	}
}

// expandFromKin adds what the siblings inherit and what the kindred files import, and the code under test.
func (s *search) expandFromKin() {
	for _, file := range s.kin.tested {
		s.admit(file.Module())
		s.admitBest(file.Entities[1:], int(2*closeMembersKept*s.kin.testedness(file)))
	}
	for _, sibling := range s.kin.siblings {
		s.reach(sibling.Entity).sibling = sibling.likeness
		s.admit(sibling.Entity)
		for _, ancestor := range s.graph.Lineage(sibling.Entity)[1:] {
			s.reach(ancestor).inherited += 1 / float32(len(s.kin.siblings))
		}
	}
	if s.kin.base != nil {
		s.open(s.kin.base, closeMembersKept, func(r *reach, closeness float32) { r.inherited = max(r.inherited, closeness) })
	}
	// A file that exists shows what it needs by its own imports.
	if s.Target == nil || s.view.InScope(s.Target.File.Path) {
		return
	}
	for _, file := range s.kin.files {
		for _, e := range s.graph.Imports(file.File) {
			s.reach(e).kinImports += 1 / float32(len(s.kin.files))
			s.admit(e)
		}
	}
}
