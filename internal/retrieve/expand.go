package retrieve

import (
	"path"
	"slices"

	"featlens/internal/code"
	"featlens/internal/index"
)

// The sizes of the pool's sources. They keep a query's work bounded however
// large a class, a file or the repository is.
const (
	matchesKept       = 30
	namesLookedUp     = 24
	hitsPerName       = 6
	ownMembersKept    = 120
	closeMembersKept  = 40
	remoteMembersKept = 6
	fieldsFollowed    = 24
	importsFollowed   = 60
	folderFilesRead   = 6
	picksFollowed     = 12
)

// reach says how the target could come by a type, a module or an imported name.
// Each measure is 1 for the thing itself and less for its ancestors.
type reach struct {
	own, imported, param, result, field, named float32
	// folderImports is the share of nearby files that import it.
	folderImports float32
}

// fileReach is what all of a file's entities share.
type fileReach struct {
	isForbidden, isImportedFrom bool
	nearness                    float32
}

func (s *search) reach(e *code.Entity) *reach {
	r := s.reachOf[e]
	if r == nil {
		r = &reach{}
		s.reachOf[e] = r
	}
	return r
}

func (s *search) file(file *code.File) *fileReach {
	r := s.files[file]
	if r == nil {
		r = &fileReach{nearness: s.nearness(file.Path), isForbidden: !s.view.InScope(file.Path)}
		s.files[file] = r
	}
	return r
}

// admitMatches adds what resembles the task, and what it names.
func (s *search) admitMatches(matches index.Matches) {
	for _, hit := range slices.Concat(matches.Names, firstOf(matches.Entities, matchesKept/2)) {
		s.admit(s.view.Entity(hit))
	}
	for _, name := range firstOf(s.question.identifiers, namesLookedUp) {
		hits := s.view.Declared(name)
		for _, hit := range bestOf(hits, hitsPerName, s.hitNearness) {
			e := s.view.Entity(hit)
			if e.Name != name || s.admit(e) == nil {
				continue
			}
			certainty := 1 / float32(len(hits))
			s.reach(e).named = certainty
			if s.Without != Expansion && (e.Kind.IsType() || e.Kind == code.Module) {
				s.open(e, int(closeMembersKept*certainty), func(r *reach, closeness float32) { r.named = max(r.named, certainty*closeness) })
			}
		}
	}
}

func (s *search) hitNearness(hit index.Hit) float32 {
	return s.nearness(hit.Path) + flag(s.target != nil && hit.Path == s.target.File.Path)
}

// open admits a type or a module and its likeliest members, inherited ones too,
// and marks it and each ancestor.
func (s *search) open(container *code.Entity, limit int, mark func(r *reach, closeness float32)) {
	s.admit(container)
	for step, ancestor := range s.graph.Lineage(container) {
		mark(s.reach(ancestor), 1/float32(1+step))
		s.admitBest(s.graph.Members(ancestor), limit*2/(2+step))
	}
}

// admitBest admits the entities, or if they are too many those whose names best
// match the task and, in its own file, those nearest the target.
func (s *search) admitBest(entities []*code.Entity, limit int) {
	for _, e := range bestOf(entities, limit, func(e *code.Entity) float32 {
		matched := float32(0)
		for _, term := range e.Terms.Name {
			if i, known := s.question.position[term]; known {
				matched += 1 + s.question.Rarity[i]
			}
		}
		score := matched / float32(1+len(e.Terms.Name))
		if s.target != nil && e.File == s.target.File {
			score += 2/(1+abs(float32(e.Index-s.target.Index))/4) + 0.3*flag(e.Kind.IsValue())
		}
		return score
	}) {
		s.admit(e)
	}
}

func abs(x float32) float32 { return max(x, -x) }

// expandFromPlace adds what the target can reach from where it stands.
func (s *search) expandFromPlace() {
	if s.target == nil {
		return
	}
	file := s.target.File
	if s.class != nil {
		s.open(s.class, ownMembersKept, func(r *reach, closeness float32) { r.own = closeness })
		if outer := s.graph.Owner(s.class); outer != nil && outer.Kind.IsType() {
			s.open(outer, closeMembersKept, func(r *reach, _ float32) { r.own = max(r.own, 0.75) })
		}
		for _, ancestor := range s.graph.Lineage(s.class) {
			s.admit(ancestor)
		}
		s.openFieldTypes()
	}
	var topLevel, nested []*code.Entity
	for _, e := range file.Entities[1:] {
		if e.Parent == 0 && e.Receiver == "" {
			topLevel = append(topLevel, e)
		} else if s.nodeOf[e] == nil {
			nested = append(nested, e)
		}
	}
	s.admitBest(topLevel, ownMembersKept)
	s.admitBest(nested, closeMembersKept)
	for _, link := range s.graph.Uses(s.target) {
		if n := s.admit(link.To); n != nil {
			n.signals[inSignature] = 1
		}
	}
	for _, class := range s.graph.ParamTypes(s.target) {
		s.open(class, closeMembersKept, func(r *reach, closeness float32) { r.param = max(r.param, closeness) })
	}
	for _, class := range s.graph.Types(s.target) {
		s.open(class, closeMembersKept/2, func(r *reach, closeness float32) { r.result = max(r.result, closeness) })
	}
	s.openImports()
	s.readFolder()
}

func (s *search) openFieldTypes() {
	var fields []*code.Entity
	for _, ancestor := range s.graph.Lineage(s.class) {
		for _, member := range s.graph.Members(ancestor) {
			if member.Type != 0 && (member.Kind == code.Attribute || member.Kind == code.Property) && member != s.target {
				fields = append(fields, member)
			}
		}
	}
	for _, field := range bestOf(fields, fieldsFollowed, s.nameCovered) {
		for _, class := range s.graph.Types(field) {
			s.open(class, remoteMembersKept, func(r *reach, closeness float32) { r.field = max(r.field, closeness) })
		}
	}
}

func (s *search) nameCovered(e *code.Entity) float32 {
	return s.question.covered(e.Terms.Name, anywhere)
}

func (s *search) openImports() {
	imports := s.graph.Imports(s.target.File)
	for _, e := range imports {
		s.admit(e)
		s.reach(e).imported, s.file(e.File).isImportedFrom = 1, true
	}
	for _, e := range bestOf(imports, importsFollowed, s.nameCovered) {
		switch {
		case e.Kind == code.Module:
			// A package's members may stand in other files than its module does.
			for _, member := range s.graph.Members(e) {
				s.file(member.File).isImportedFrom = true
				s.reach(member.File.Module()).imported = 1
			}
			s.admitBest(s.graph.Members(e), 3*remoteMembersKept)
		case e.Kind.IsType():
			s.reach(e).imported = 1
			s.admitBest(s.graph.Members(e), remoteMembersKept)
		}
	}
}

// readFolder looks at the files beside the target's. What they import is what a
// file here tends to need, and in some languages their names need no import.
func (s *search) readFolder() {
	own := s.target.File
	name := path.Base(own.Path)
	likeness := func(other string) float32 {
		base := path.Base(other)
		return float32(sharedPrefix(name, base) + sharedSuffix(name, base))
	}
	var peers []*code.Entity
	for _, peer := range bestOf(s.graph.Linker(own).Peers(own), 4*folderFilesRead, likeness) {
		if file := s.view.File(peer); file != nil {
			peers = append(peers, slices.DeleteFunc(slices.Clone(file.Module().Children()), func(e *code.Entity) bool { return e.Receiver != "" })...)
		}
	}
	s.admitBest(peers, closeMembersKept)
	s.shared[inSamePackage] = flag(len(peers) > 0)

	siblings := bestOf(s.view.Beside(own.Path), folderFilesRead, likeness)
	for _, sibling := range siblings {
		for _, e := range s.graph.Imports(s.view.File(sibling)) {
			r := s.reach(e)
			if r.folderImports += 1 / float32(len(siblings)); r.folderImports > 0.3 || s.nameCovered(e) > 0 {
				s.admit(e)
			}
		}
	}
}

func sharedSuffix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// expandFromPicks adds what the best candidates bring with them: a class its
// members, a value its type's members, a member its class.
func (s *search) expandFromPicks() {
	for rank, pick := range slices.Clone(firstOf(s.nodes, 2*picksFollowed)) {
		known := len(s.nodes)
		s.admit(pick.owner)
		if rank < picksFollowed {
			for _, container := range s.held(pick) {
				s.open(container, closeMembersKept/2, func(*reach, float32) {})
			}
			s.admit(s.constructor(pick.Entity))
			if pick.owner != nil && (s.target == nil || pick.File != s.target.File) {
				s.admitBest(s.graph.Members(pick.owner), remoteMembersKept)
			}
		}
		for _, n := range s.nodes[known:] {
			n.source, n.signals[broughtByPick] = pick.Entity, 1
		}
	}
}

// constructor returns the method that makes a type's instances, or nil.
func (s *search) constructor(e *code.Entity) *code.Entity {
	if !e.Kind.IsType() {
		return nil
	}
	for _, ancestor := range s.graph.Lineage(e) {
		members := s.graph.Members(ancestor)
		if i := slices.IndexFunc(members, func(member *code.Entity) bool { return member.Is(code.Constructor) }); i >= 0 {
			return members[i]
		}
	}
	return nil
}

// held returns the types and modules whose members the node gives access to.
func (s *search) held(n *node) []*code.Entity {
	if n.Kind.IsType() || n.Kind == code.Module {
		return []*code.Entity{n.Entity}
	}
	return s.graph.Types(n.Entity)
}
