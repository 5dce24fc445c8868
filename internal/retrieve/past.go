package retrieve

import (
	"cmp"
	"math"
	"slices"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/history"
	"featlens/internal/parallel"
	"featlens/internal/text"
)

// A past channel is one way for a site of a commit to bear on the task. The signal for
// each, in gainSignals, defines a site's weight in it.
const (
	likeChannel = iota
	likeNearChannel
	recentChannel
	recentNearChannel
	ownFileChannel
	withFileChannel
	ownFunctionChannel
	namesakeSiteChannel
	sharesBodyChannel
	replacesChannel
	newFileChannel
	anyChannel
	pastChannels
)

type pastWeights [pastChannels]float32

// past is the history, weighed for one task.
type past struct {
	commits []pastCommit
	// sites are newest first, and totals are the sums of their weights.
	sites  []pastSite
	totals pastWeights
	files  map[string]*pastFile
	// own is the target's file.
	own *pastFile
	// functionRecency is that of the last commit that changed the target.
	bestLikeness, functionRecency float32
	// likeTotal, withFileTotal and withFunctionTotal are the sums of the commits' weights.
	likeTotal, withFileTotal, withFunctionTotal float32
}

type pastCommit struct {
	*history.Commit
	// likeness is the cosine of its message with the requirement, and recency is 1 / (1 + the commits since).
	likeness, recency float32
	// focus discounts a commit that changed many files.
	focus float32
	// withFile and withFunction are its focus if it changed the target's file, or the target.
	withFile, withFunction float32
}

func (c *pastCommit) like() float32 { return c.likeness * c.likeness * c.likeness * c.focus }

type pastSite struct {
	*history.Site
	commit  *pastCommit
	path    string
	weights pastWeights
}

// pastFile sums up the commits that changed a file.
type pastFile struct {
	nearness float32
	// recency is that of its last commit, and youth that of the one that made it, or 0.
	recency, youth          float32
	changes, like, withFile float32
	// sites are the positions of its own in past.sites.
	sites []int32
}

// recency returns that of a file's last change.
func (p *past) recency(path string) float32 {
	if file := p.files[path]; file != nil {
		return file.recency
	}
	return 0
}

// messageLikenesses returns how like the requirement each commit's message is.
func (s *search) messageLikenesses() []float32 {
	var words []history.Word
	for i, term := range s.question.Terms {
		if where := s.question.origins[i]; where&inProse != 0 || where&inTargetName != 0 && !s.IsEdit {
			words = append(words, history.Word{Term: term, IsOpening: where&inOpening != 0})
		}
	}
	return s.History.Likenesses(words)
}

func (s *search) startWeighingPast() { s.finishPast = parallel.Start(s.weighPast) }

// weighPast weighs each commit, each file and each site.
func (s *search) weighPast() {
	if s.History.IsEmpty() {
		return
	}
	// A site has 0 for a name that it lacks, so that mustn't stand for the target's having none.
	ownPath, name := "", code.Term(1)
	if s.Target != nil {
		if ownPath = s.Target.File.Path; s.Target.Name != "" {
			name = text.Hash(cmp.Or(s.Target.Callee(), s.Target.Name))
		}
	}
	s.weighCommits(ownPath, name)
	s.weighSites(ownPath, name)
	s.past.own = cmp.Or(s.past.files[ownPath], &pastFile{})
}

// weighCommits takes the target's path and the hash of its name.
func (s *search) weighCommits(ownPath string, name code.Term) {
	p, isNamesake := &s.past, func(site history.Site) bool { return site.IsIn(name) }
	likenesses, sites := s.messageLikenesses(), 0
	p.commits, p.files = make([]pastCommit, len(likenesses)), make(map[string]*pastFile, len(likenesses))
	for age, likeness := range likenesses {
		c := &p.commits[age]
		*c = pastCommit{Commit: &s.History.Commits[age], likeness: likeness, recency: 1 / float32(1+age)}
		c.focus = c.Focus()
		for _, change := range c.Changes {
			if sites += len(change.Sites); change.Path == ownPath && change.Sites != nil {
				c.withFile, c.withFunction = c.focus, c.focus*forest.Flag(slices.ContainsFunc(change.Sites, isNamesake))
			}
		}
		p.bestLikeness, p.functionRecency = max(p.bestLikeness, likeness), max(p.functionRecency, c.recency*forest.Flag(c.withFunction > 0))
		p.likeTotal, p.withFileTotal, p.withFunctionTotal = p.likeTotal+c.like(), p.withFileTotal+c.withFile, p.withFunctionTotal+c.withFunction
	}
	p.sites = make([]pastSite, 0, sites)
}

func (s *search) weighSites(ownPath string, name code.Term) {
	p := &s.past
	var inBody *code.TermSet
	if s.body != nil {
		inBody = code.NewTermSet(s.body.names)
	}
	for age := range p.commits {
		c := &p.commits[age]
		lately, slowly := float32(math.Exp(-float64(age)/6)), 1/(1+float32(age)/40)
		for _, change := range c.Changes {
			if len(change.Sites) == 0 {
				continue
			}
			file := p.files[change.Path]
			if file == nil {
				// Only code that the target can use, or that is like the target's, has a say.
				if file = (&pastFile{nearness: s.nearness(change.Path), recency: c.recency}); !s.view.InScope(change.Path) {
					file.nearness = -1
				}
				p.files[change.Path] = file
			}
			if file.nearness < 0 {
				continue
			}
			file.changes, file.like, file.withFile = file.changes+c.focus, file.like+c.like(), file.withFile+c.withFile
			file.youth = max(file.youth, c.recency*forest.Flag(change.Former == ""))
			isOwn := forest.Flag(change.Path == ownPath)
			near := (file.nearness*file.nearness + isOwn) / 2
			weights := pastWeights{
				likeChannel: c.like(), likeNearChannel: c.likeness * c.likeness * near, recentChannel: lately * c.focus,
				recentNearChannel: slowly * near * near, ownFileChannel: slowly * isOwn, withFileChannel: slowly * c.withFile * (1 - isOwn),
				newFileChannel: slowly * near * near * forest.Flag(change.Former == ""), anyChannel: c.focus,
			}
			for i := range change.Sites {
				site := pastSite{&change.Sites[i], c, change.Path, weights}
				if site.IsIn(name) {
					site.weights[ownFunctionChannel], site.weights[namesakeSiteChannel] = slowly*isOwn, slowly*(1-isOwn)*(0.1+near)
				}
				if inBody != nil {
					shared, lost := site.Gained.CountIn(inBody), site.Lost.CountIn(inBody)/float32(2+site.Lost.Len())
					site.weights[replacesChannel] = lost * lost / (1 + float32(age)/6)
					cosine := shared * shared / float32((4+site.Gained.Len())*(1+len(s.body.names)))
					site.weights[sharesBodyChannel] = slowly * cosine * cosine
				}
				for channel, weight := range site.weights {
					p.totals[channel] += weight
				}
				file.sites, p.sites = append(file.sites, int32(len(p.sites))), append(p.sites, site)
			}
		}
	}
}
