package retrieve

import (
	"cmp"
	"slices"

	"featlens/internal/code"
	"featlens/internal/embed"
	"featlens/internal/feature"
	"featlens/internal/index"
	"featlens/internal/text"
)

// clause is a part of the requirement, which may call for a dependency of its own.
type clause struct{ meaning, pairing embed.Vector }

// describeTask fills in the signals that every candidate shares.
func (s *search) describeTask() {
	t := &s.shared
	t[taskTerms], t[taskSentences] = float32(len(s.question.Terms)), float32(s.question.sentences)
	if s.Models.Pairs != nil {
		s.pairVector = s.Models.Pairs.Of(taskKeys(s.question.Terms, s.target)...)
	}
	for _, terms := range s.question.clauses {
		c := clause{meaning: embed.Meaning().Of(terms...)}
		if s.Models.Pairs != nil {
			c.pairing = s.Models.Pairs.Of(taskKeys(terms, nil)...)
		}
		s.clauses = append(s.clauses, c)
	}
	if s.target == nil {
		return
	}
	t[taskForm] = 1 + flag(s.target.Name != "") + flag(s.target.Signature != "")
	t[taskKind], t[taskParams] = float32(s.target.Kind), float32(len(s.target.Params))
	t[taskIsStatic], t[taskIsConstructor] = flag(s.target.Is(code.Static)), flag(s.target.Is(code.Constructor))
	t[taskIsImplicit], t[taskFileSize] = flag(s.target.Is(code.Implicit)), float32(len(s.target.File.Entities))
	t[taskIsTyped] = ratio(float32(len(s.graph.ParamTypes(s.target))+len(s.graph.Types(s.target))), float32(1+len(s.target.Params)))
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

func nameHashes(nodes []*node) []code.Term {
	names := make([]code.Term, len(nodes))
	for i, n := range nodes {
		names[i] = text.Hash(n.Name)
	}
	return names
}

// measure fills in the early signals of nodes that are new to the pool.
func (s *search) measure(nodes []*node) {
	usages := s.question.Usages(nameHashes(nodes), func(path string) float32 {
		near := s.nearness(path)
		return near * near
	})
	for i, n := range nodes {
		copy(n.signals[:kind], s.shared[:])
		s.measureEntity(n)
		s.measureUsage(n, usages[i])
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
	}
	s.measureLeads(nodes)
	for _, signal := range s.Without.signals() {
		for _, n := range nodes {
			n.signals[signal] = 0
		}
	}
}

func (s *search) measureEntity(n *node) {
	v := &n.signals
	v[kind], v[hasDoc] = float32(n.Kind), flag(n.Doc != "")
	for i, property := range []code.Flags{code.Private, code.Static, code.Constructor, code.Constant, code.Stub, code.Implicit} {
		v[isPrivate+Signal(i)] = flag(n.Is(property))
	}
	v[params], v[references], v[nameTerms] = float32(len(n.Params)), float32(len(n.Refs)), float32(len(n.Terms.Name))
	if n.owner != nil {
		v[ownerSize] = float32(len(n.owner.Children()))
	}
}

func (s *search) measureUsage(n *node, usage index.Usage) {
	v, best := &n.signals, s.bestText
	v[readersNear], v[readersLikeness] = usage.Near, ratio(usage.Likeness, best*float32(usage.Readers))
	v[readersBestLikeness], v[readersVote] = ratio(usage.BestLikeness, best), ratio(usage.Cubed, best*best*best)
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
	v[spelledInProse], v[spelledAsFailure] = flag(q.spelledIn[n.Name]&inProse != 0), flag(q.spelledIn[n.Name]&inFailure != 0)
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
	v[signatureShared] = overlap(n.Terms.Signature, s.target.Terms.Signature)
	v[targetOwnerCovered] = overlap(terms, cmp.Or(s.class, s.target.File.Module()).Terms.Name)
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
	var vector, paired embed.Vector
	if voter := s.voterOf[n.Entity]; voter != nil && voter.vector != nil {
		vector = voter.vector
	} else {
		vector = feature.Vector(n.Entity)
	}
	v[meaning], v[meaningOfName] = vector.Dot(q.vector), embed.Meaning().Of(n.Terms.Name...).Dot(q.vector)
	if s.pairVector != nil {
		paired = s.Models.Pairs.Of(EntityKeys(n.Entity)...)
		v[pairing] = paired.Dot(s.pairVector)
	}
	doc := embed.Meaning().Of(firstOf(n.Terms.Doc, 8)...)
	for i, clause := range s.clauses {
		n.cosines[i] = vector.Dot(clause.meaning)
		v[meaningOfClause] = max(v[meaningOfClause], n.cosines[i])
		v[meaningOfDoc] = max(v[meaningOfDoc], doc.Dot(clause.meaning))
		v[pairingOfClause] = max(v[pairingOfClause], paired.Dot(clause.pairing))
	}
}

// measureLeads compares the nodes with the best of the pool and of their owners.
// A word or a clause of the requirement mostly stands for one dependency, so
// being its best match says more than matching it well.
func (s *search) measureLeads(nodes []*node) {
	type bests struct{ name, bm25, meaning, pairing float32 }
	var pool bests
	var cosines [maxClauses]float32
	owners := map[*code.Entity]*bests{}
	claims := make([]float32, len(s.question.Terms))
	for _, n := range s.nodes {
		v := &n.signals
		for _, b := range []*bests{&pool, entry(owners, n.owner)} {
			*b = bests{max(b.name, v[nameRarityMatched]), max(b.bm25, v[bm25]), max(b.meaning, v[meaningOfClause]), max(b.pairing, v[pairing])}
		}
		for i := range s.clauses {
			cosines[i] = max(cosines[i], n.cosines[i])
		}
		for _, term := range n.Terms.Name {
			if position, known := s.question.position[term]; known {
				claims[position]++
			}
		}
	}
	for _, n := range nodes {
		v, owner := &n.signals, owners[n.owner]
		v[nameLead], v[nameLeadInOwner] = ratio(v[nameRarityMatched], pool.name), ratio(v[nameRarityMatched], owner.name)
		v[bm25Lead], v[meaningLeadInOwner] = ratio(v[bm25], pool.bm25), v[meaningOfClause]-owner.meaning
		v[pairingLead], v[pairingLeadInOwner] = v[pairing]-pool.pairing, v[pairing]-owner.pairing
		for i := range s.clauses {
			v[clauseLead] = max(v[clauseLead], ratio(n.cosines[i], cosines[i]))
		}
		for _, term := range n.Terms.Name {
			if position, known := s.question.position[term]; known {
				v[nameClaim] += 1 / claims[position]
			}
		}
	}
}
