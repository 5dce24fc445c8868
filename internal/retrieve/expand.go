package retrieve

import (
	"path"
	"slices"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/index"
	"featlens/internal/parallel"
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
	picksOpened       = 12
)

// reach says how the target could get hold of a type, a module or an imported name.
// Each measure is 1 for the thing itself and less for its ancestors.
type reach struct {
	own, imported, param, result, field, named float32
	// folderImports is the share of nearby files that import it.
	folderImports float32
	// These are measured for changes: see the signals isHeld, isSibling, isKinBase and kinImports.
	held, sibling, inherited, kinImports float32
}

// fileReach is what all of a file's entities share.
type fileReach struct {
	isInScope, isImportedFrom bool
	nearness                  float32
	// terms are those of its path, once they are needed.
	terms []code.Term
}

// mention is an entity that the requirement names. Its certainty is 1 over the entities of that name.
type mention struct {
	entity    *code.Entity
	certainty float32
	// isFollowed is set if its members join the pool with it.
	isFollowed bool
}

func (s *search) reach(e *code.Entity) *reach { return entry(s.reachOf, e) }

func (s *search) file(file *code.File) *fileReach {
	r := s.files[file]
	if r == nil {
		r = &fileReach{nearness: s.nearness(file.Path), isInScope: s.view.InScope(file.Path)}
		s.files[file] = r
	}
	return r
}

// startMatching searches the index, and then loads the files of what it found.
func (s *search) startMatching() {
	s.bestMatches = parallel.Ahead(func() index.Matches {
		matches := s.question.Best(matchesKept, func(path string) float32 { return 1 + s.nearness(path) })
		parallel.Start(func() {
			for _, hit := range slices.Concat(matches.Names, firstOf(matches.Entities, matchesKept/2), matches.Callables) {
				s.view.Snapshot().Preload(hit.Path)
			}
		})
		return matches
	})
}

// admitMatches adds what resembles the task, and looks up what it names.
func (s *search) admitMatches() {
	s.matches = s.bestMatches()
	for _, hit := range slices.Concat(s.matches.Names, firstOf(s.matches.Entities, matchesKept/2)) {
		s.admit(s.view.Entity(hit))
	}
	for _, name := range firstOf(s.question.identifiers, namesLookedUp) {
		hits := s.view.Declared(name)
		for _, hit := range bestOf(hits, hitsPerName, s.hitNearness) {
			if e := s.view.Entity(hit); e.Name == name {
				s.named = append(s.named, mention{entity: e, certainty: 1 / float32(len(hits))})
			}
		}
	}
}

// admitContainers adds the types and modules that match the task, wherever they are. A change's few words often name
// only a subject, such as "clipboard", and its many functions would crowd out the class that holds them.
func (s *search) admitContainers() {
	for rank, hit := range firstOf(s.matches.Containers, matchesKept/3) {
		if e := s.view.Entity(hit); s.admit(e) != nil && rank < matchesKept/6 {
			s.admitBest(s.graph.Members(e), remoteMembersKept)
		}
	}
}

func (s *search) followNamed() {
	for i, m := range s.named {
		s.named[i].isFollowed = hasMembers(m.entity)
	}
}

func (s *search) admitNamed() {
	for _, m := range s.named {
		if s.admit(m.entity) == nil {
			continue
		}
		s.reach(m.entity).named = m.certainty
		if m.isFollowed {
			s.open(m.entity, int(closeMembersKept*m.certainty), func(r *reach, closeness float32) {
				r.named = max(r.named, m.certainty*closeness)
			})
		}
	}
}

func isUnit(e *code.Entity) bool { return e.Is(code.Local) }

func hasMembers(e *code.Entity) bool { return e.Kind.IsType() || e.Kind == code.Module }

func (s *search) hitNearness(hit index.Hit) float32 {
	return s.nearness(hit.Path) + forest.Flag(s.Target != nil && hit.Path == s.Target.File.Path)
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
		if s.Target != nil && e.File == s.Target.File {
			score += 2/(1+abs(float32(e.Index-s.Target.Index))/4) + 0.3*forest.Flag(e.Kind.IsValue())
		}
		return score
	}) {
		s.admit(e)
	}
}

func abs(x float32) float32 { return max(x, -x) }

// expandFromPlace adds what the target can reach from where it stands.
func (s *search) expandFromPlace() {
	if s.Target == nil {
		return
	}
	file := s.Target.File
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
		// What the functions and wrappers around the target declare is as near as the top level is.
		if e.Is(code.Local|code.Anonymous) && !s.canOffer(e) {
			continue
		} else if e.Is(code.Extension) {
			continue
		} else if e.Receiver == "" && (e.Parent == 0 || e.IsInScopeOf(s.Target) || e.Enclosing().IsWrapper()) {
			topLevel = append(topLevel, e)
		} else if s.candidateOf[e] == nil {
			nested = append(nested, e)
		}
	}
	s.admitBest(topLevel, ownMembersKept)
	s.admitBest(nested, closeMembersKept)
	for _, link := range s.graph.Uses(s.Target) {
		if link.Relation == code.Declares && s.view.Language(s.Target.File.Path).TypesRequired {
			continue
		}
		if c := s.admit(link.To); c != nil {
			c.signals[inSignature] = 1
		}
	}
	for _, class := range s.graph.ParamTypes(s.Target) {
		s.open(class, closeMembersKept, func(r *reach, closeness float32) { r.param = max(r.param, closeness) })
	}
	for _, class := range s.graph.Types(s.Target) {
		s.open(class, closeMembersKept/2, func(r *reach, closeness float32) { r.result = max(r.result, closeness) })
	}
	s.openImports()
	s.expandFromFolder()
}

func (s *search) openFieldTypes() {
	var fields []*code.Entity
	for _, ancestor := range s.graph.Lineage(s.class) {
		for _, member := range s.graph.Members(ancestor) {
			if member.Type != 0 && (member.Kind == code.Attribute || member.Kind == code.Property) && member != s.Target {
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
	imports := s.graph.Imports(s.Target.File)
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
		case e.Kind.IsType() || slices.ContainsFunc(e.Children(), isUnit):
			s.admitBest(s.graph.Members(e), remoteMembersKept)
		}
	}
}

// expandFromFolder adds what the files beside the target's import, since files of one
// folder need the same things, and what they define if that needs no import.
func (s *search) expandFromFolder() {
	own := s.Target.File
	name := path.Base(own.Path)
	likeness := func(other string) float32 {
		base := path.Base(other)
		return float32(sharedPrefix(name, base) + sharedSuffix(name, base))
	}
	var peers []*code.Entity
	for _, peer := range bestOf(s.graph.Linker(own).Peers(own), 4*folderFilesRead, likeness) {
		if file := s.view.File(peer); file != nil {
			peers = append(peers, file.Module().Children()...)
		}
	}
	peers = slices.DeleteFunc(peers, func(e *code.Entity) bool { return e.Receiver != "" })
	s.admitBest(peers, closeMembersKept)
	s.hasPeers = len(peers) > 0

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
	for rank, pick := range slices.Clone(firstOf(s.pool, likelyPicks)) {
		known := len(s.pool)
		s.admit(pick.owner)
		if rank < picksOpened {
			containers := []*code.Entity{pick.Entity}
			if !hasMembers(pick.Entity) {
				containers = s.graph.Types(pick.Entity)
			}
			for _, container := range containers {
				s.open(container, closeMembersKept/2, func(*reach, float32) {})
			}
			s.admit(s.constructor(pick.Entity))
			if pick.owner != nil && (s.Target == nil || pick.File != s.Target.File) {
				s.admitBest(s.graph.Members(pick.owner), remoteMembersKept)
			}
		}
		for _, c := range s.pool[known:] {
			c.broughtBy = pick.Entity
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
