package retrieve

import (
	"slices"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/feature"
	"featlens/internal/index"
	"featlens/internal/text"
)

// describeTask fills in the signals that every candidate shares.
func (s *search) describeTask() {
	t := &s.shared
	t[taskTerms], t[taskSentences] = float32(len(s.question.Terms)), float32(s.question.sentences)
	if s.Models.Pairs != nil {
		s.pairVector = s.Models.Pairs.Of(taskKeys(s.question.Terms, s.target)...)
	}
	if s.target == nil {
		return
	}
	t[taskForm] = 1 + flag(s.target.Name != "") + flag(s.target.Signature != "")
	t[taskKind], t[taskParams] = float32(s.target.Kind), float32(len(s.target.Params))
	t[taskIsStatic], t[taskIsConstructor] = flag(s.target.Is(code.Static)), flag(s.target.Is(code.Constructor))
	t[taskIsImplicit], t[taskFileSize] = flag(s.target.Is(code.Implicit)), float32(len(s.target.File.Entities))
	if s.class != nil {
		t[taskClassSize] = float32(len(s.graph.Members(s.class)))
	}
	s.fileReaders = map[string]float32{}
	for _, e := range s.target.File.Entities {
		for _, ref := range e.Refs {
			s.fileReaders[e.File.Exprs[ref.Expr].Name] += flag(ref.Relation != code.Defines)
		}
	}
}

// measure fills in the early signals of nodes that are new to the pool.
func (s *search) measure(nodes []*node) {
	names := make([]code.Term, len(nodes))
	for i, n := range nodes {
		names[i] = text.Hash(n.Name)
	}
	usages := s.view.Usages(names)
	for i, n := range nodes {
		copy(n.signals[:kind], s.shared[:])
		s.measureEntity(n, usages[names[i]])
		s.measureReach(n)
		s.measureName(n)
		s.measureText(n)
		s.measureMeaning(n)
		if votes := s.ballot.byName[n.Name]; votes != nil {
			copy(n.signals[nameByText:], votes[:])
		}
		if votes := s.ballot.byOwner[n.owner]; votes != nil {
			copy(n.signals[ownerByText:], votes[:])
		}
		for _, signal := range s.Without.signals() {
			n.signals[signal] = 0
		}
	}
}

func (s *search) measureEntity(n *node, usage *index.Usage) {
	v := &n.signals
	v[kind], v[hasDoc] = float32(n.Kind), flag(n.Doc != "")
	for i, property := range []code.Flags{code.Private, code.Static, code.Constructor, code.Constant, code.Stub, code.Implicit} {
		v[isPrivate+Signal(i)] = flag(n.Is(property))
	}
	v[params], v[references], v[nameTerms] = float32(len(n.Params)), float32(len(n.Refs)), float32(len(n.Terms.Name))
	if n.owner != nil {
		v[ownerSize] = float32(len(n.owner.Children()))
	}
	v[declarations], v[readers], v[readingRegions] = float32(usage.Declarations), float32(usage.Readers), float32(usage.Regions)
	v[readersInFile] = s.fileReaders[n.Name]
}

func (s *search) measureReach(n *node) {
	v := &n.signals
	v[isTopLevel] = flag(n.owner != nil && n.owner.Kind == code.Module)
	if r := s.reachOf[n.Entity]; r != nil {
		v[isOwnClass], v[isImported], v[isParamType], v[isResultType] = r.own, r.imported, r.param, r.result
		v[isFieldType], v[isNamed], v[folderImports] = r.field, r.named, r.folderImports
	}
	if r := s.reachOf[n.owner]; r != nil {
		v[inOwnClass], v[inImported], v[inParamType], v[inResultType] = r.own, r.imported, r.param, r.result
		v[inFieldType], v[inNamed], v[folderImportsOwner] = r.field, r.named, r.folderImports
	}
	if s.target == nil {
		return
	}
	file := s.file(n.File)
	v[inOwnFile], v[inImportedFile], v[folderNearness] = flag(n.File == s.target.File), flag(file.isImportedFrom), file.nearness
	v[inSamePackage] = s.shared[inSamePackage] * flag(file.nearness == 1)
	if n.File == s.target.File && s.target.Signature != "" {
		v[distance] = 1 / float32(n.Index-s.target.Index)
	}
	if v[inOwnClass] > 0 && n.owner != s.class {
		v[isOverridden] = flag(slices.ContainsFunc(s.graph.Lineage(s.class), func(nearer *code.Entity) bool {
			return s.reach(nearer).own > v[inOwnClass] && nearer.Child(n.Name) != nil
		}))
	}
	if voter := s.voterOf[n.Entity]; voter != nil {
		v[callsTarget] = voter.weight(byCallers)
	}
}

func (s *search) measureName(n *node) {
	v, q, terms := &n.signals, s.question, n.Terms.Name
	v[namePosition] = 1
	for i, term := range terms {
		weight, where := embed.Meaning().Weight(term), q.origin(term)
		v[nameWeight] += weight
		for offset, place := range []origin{anywhere, inOpening, inProse, inTargetName, inParams} {
			v[nameCovered+Signal(offset)] += weight * flag(where&place != 0)
		}
		if where == 0 {
			v[nameTermsMissed]++
			continue
		}
		position := q.position[term]
		v[nameRarityMatched] += q.Rarity[position]
		v[nameRepeats] += q.repeats[position] / float32(len(terms))
		v[namePosition] = min(v[namePosition], float32(position)/float32(len(q.Terms)))
		if i > 0 && q.pairs[[2]code.Term{terms[i-1], term}] {
			v[nameInOrder] += 1 / float32(len(terms)-1)
		}
	}
	for signal := nameCovered; signal <= nameCoveredByParams; signal++ {
		v[signal] = ratio(v[signal], v[nameWeight])
	}
	v[nameCoveredLoosely], v[spelledOut] = q.looselyCovered(n.Name), q.spelling(n.Name)
	if n.owner != nil {
		words, known := s.ownerWords[n.owner]
		if !known {
			words = [4]float32{
				s.nameCovered(n.owner), q.covered(n.owner.Terms.Name, inParams), q.spelling(n.owner.Name), s.nameCovered(n.File.Module()),
			}
			s.ownerWords[n.owner] = words
		}
		copy(v[ownerCovered:], words[:])
	}
	if s.target == nil {
		return
	}
	folded := text.Fold(n.Name)
	v[targetCovered], v[isNamesake] = overlap(terms, s.target.Terms.Name), flag(n.Name == s.target.Name)+flag(folded == text.Fold(s.target.Name))
	for _, own := range s.target.Params {
		v[isParamName] += flag(text.Fold(own.Name) == folded)
		v[paramsShared] += ratio(flag(slices.ContainsFunc(n.Params, func(p code.Param) bool { return p.Name == own.Name })), float32(len(n.Params)))
	}
}

func (s *search) measureText(n *node) {
	v, q := &n.signals, s.question
	scores := q.bm25(n.Entity)
	// Scores grow with the requirement, so they are given for each of its terms.
	scale := ratio(1, float32(len(q.Terms)+4))
	v[bm25], v[bm25OfDoc], v[bm25OfBody] = scale*sum(scores), scale*scores[index.InDoc], scale*scores[index.InBody]
	v[paramsCovered], v[docCovered] = q.covered(firstOf(n.Terms.Signature, 8), anywhere), q.covered(firstOf(n.Terms.Doc, 8), anywhere)
}

func (s *search) measureMeaning(n *node) {
	v, q := &n.signals, s.question
	v[nameWorstByMeaning] = 1
	for _, term := range n.Terms.Name {
		likeness := q.nearest(term)
		v[nameCoveredByMeaning] += ratio(likeness*embed.Meaning().Weight(term), v[nameWeight])
		v[nameWorstByMeaning] = min(v[nameWorstByMeaning], likeness)
	}
	vector := feature.Vector(n.Entity)
	v[meaning], v[meaningOfName] = vector.Dot(q.vector), embed.Meaning().Of(n.Terms.Name...).Dot(q.vector)
	for _, clause := range q.clauses {
		v[meaningOfClause] = max(v[meaningOfClause], vector.Dot(clause))
	}
	if s.pairVector != nil {
		v[pairing] = s.Models.Pairs.Of(EntityKeys(n.Entity)...).Dot(s.pairVector)
	}
}
