package retrieve

import (
	"path"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/parallel"
)

// What a change's place says of the candidate. Only the ranker for changes measures these, and the groups body, kin,
// passage and history. The place's terms are those of the names of the target's class, its file and its folder.
var (
	ofChange = signals.Group("change")

	taskInTests        = ofChange("taskInTests", "1 if the target is in test code")
	taskIsNewFile      = ofChange("taskIsNewFile", "1 if the target's file doesn't exist")
	taskIsNewOwner     = ofChange("taskIsNewOwner", "1 if the target's class, object or suite doesn't exist")
	taskVoters         = ofChange("taskVoters", "the number of voters")
	isInTests          = ofChange("isInTests", "1 if it is in test code")
	nameLikePlace      = ofChange("nameLikePlace", "the overlap of its name with the place's terms")
	ownerLikePlace     = ofChange("ownerLikePlace", "the overlap of its owner's name with the place's terms")
	pathLikePlace      = ofChange("pathLikePlace", "the overlap of the names of its file and folder with the place's terms")
	pathCovered        = ofChange("pathCovered", "the share, by weight, of the terms of its file's and folder's names that the requirement has")
	fileMatch          = ofChange("fileMatch", "the highest bm25 of a candidate in its file, over the highest in the pool")
	ownerByFile        = ofChange("ownerByFile", "byFile, counting the voters that use anything in its owner")
	nameByFile         = ofChange("nameByFile", "byFile, counting the voters that use anything of its name")
	ownerByKin         = ofChange("ownerByKin", "byKin, counting the voters that use anything in its owner")
	ownerByBody        = ofChange("ownerByBody", "byBody, counting the voters that use anything in its owner")
	readersLeadInOwner = ofChange("readersLeadInOwner", "its readers over the most of a candidate of its owner")
	readersEach        = ofChange("readersEach", "its readers over its declarations")
	fromFileEnd        = ofChange("fromFileEnd", "the share of its file's entities that follow it")
	byLast             = ofChange("byLast", "its share of the votes, the nth voter from the end of the target's class or file weighing 1/n")
)

// pathTerms returns the terms of a file's name and of its folder's.
func (s *search) pathTerms(file *code.File) []code.Term {
	r := s.file(file)
	if r.terms == nil {
		r.terms = s.question.analyzer.Distinct(file.Module().Name + " " + path.Base(path.Dir(file.Path)))
	}
	return r.terms
}

func (s *search) isTest(e *code.Entity) bool { return s.view.Language(e.File.Path).InTests(e) }

// weighLastVoters favours the functions that were likeliest written last, since people add code at the end.
func (s *search) weighLastVoters() {
	if s.Target == nil {
		return
	}
	entities, passed := s.Target.File.Entities, float32(0)
	for i := len(entities) - 1; i > 0; i-- {
		if v := s.voterOf[entities[i]]; v != nil && v.Entity != s.Target && v.Parent == s.Target.Parent && v.Receiver == s.Target.Receiver {
			passed++
			v.weights[lastChannel] = 1 / passed
		}
	}
}

// measureChange measures the candidates that have no score yet.
func (s *search) measureChange() {
	var place []code.Term
	if s.Target != nil {
		if place = s.pathTerms(s.Target.File); s.class != nil {
			place = s.question.analyzer.Distinct(s.class.Name + " " + s.Target.File.Module().Name + " " + path.Base(path.Dir(s.Target.File.Path)))
		}
	}
	type fileSignals struct{ isTest, likePlace, covered, bestBM25 float32 }
	files, best := map[*code.File]*fileSignals{}, float32(0)
	mostReaders := map[*code.Entity]float32{}
	for _, c := range s.pool {
		mostReaders[c.owner] = max(mostReaders[c.owner], c.signals[readers])
		f := files[c.File]
		if f == nil {
			terms := s.pathTerms(c.File)
			f = &fileSignals{isTest: forest.Flag(s.isTest(c.File.Module())), likePlace: overlap(terms, place), covered: s.question.covered(terms, inProse)}
			files[c.File] = f
		}
		f.bestBM25, best = max(f.bestBM25, c.signals[bm25]), max(best, c.signals[bm25])
	}
	var inTests, isNewFile, isNewOwner float32
	if s.Target != nil {
		inTests, isNewFile = forest.Flag(s.isTest(s.Target)), forest.Flag(!s.view.InScope(s.Target.File.Path))
		isNewOwner = forest.Flag(s.graph.Owner(s.Target).IsPlanned())
	}
	for _, c := range s.pool[s.scored:] {
		v, f := c.signals, files[c.File]
		v[taskInTests], v[taskIsNewFile], v[taskIsNewOwner], v[taskVoters] = inTests, isNewFile, isNewOwner, float32(len(s.voters))
		v[isInTests], v[pathLikePlace], v[pathCovered], v[fileMatch] = max(f.isTest, forest.Flag(c.Is(code.Test))), f.likePlace, f.covered, forest.Ratio(f.bestBM25, best)
		v[nameLikePlace], v[fromFileEnd] = overlap(c.Terms.Name, place), 1-float32(c.Index+1)/float32(len(c.File.Entities))
		if c.owner != nil {
			v[ownerLikePlace] = overlap(c.owner.Terms.Name, place)
		}
		if votes := s.votesForOwner[c.owner]; votes != nil {
			v[ownerByFile], v[ownerByKin], v[ownerByBody] = votes[fileChannel], votes[kinChannel], votes[bodyChannel]
		}
		if votes := s.votesForName[c.Name]; votes != nil {
			v[nameByFile] = votes[fileChannel]
		}
		v[readersLeadInOwner], v[readersEach] = forest.Ratio(v[readers], mostReaders[c.owner]), forest.Ratio(v[readers], v[declarations])
		s.measurePassages(c)
		s.measureKin(c)
	}
	parallel.Runs(s.pool[s.scored:], candidatesPerRun, func(_ int, run []*candidate) {
		for _, c := range run {
			s.measureBody(c)
		}
	})
}
