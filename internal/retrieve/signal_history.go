package retrieve

import (
	"cmp"
	"slices"

	"featlens/internal/code"
	"featlens/internal/forest"
	"featlens/internal/history"
	"featlens/internal/parallel"
	"featlens/internal/text"
)

// What the commits say of the candidate; docs/history.md explains the words. A site gains it if the site gained its name. Its share
// of the gains is the weight of those sites, over 0.05 plus the weight of all. A commit's pull is its likeness cubed * its focus.
// A site is near by the mean of its file's nearness squared and 1 if that is the target's, and fades as 1 / (1 + its age / 40).
var (
	ofHistory = signals.Group("history")

	taskCommits         = ofHistory("taskCommits", "the number of commits")
	taskBestCommit      = ofHistory("taskBestCommit", "the highest likeness of a commit")
	taskFileRecency     = ofHistory("taskFileRecency", "the recency of the last commit that changed the target's file")
	taskFunctionRecency = ofHistory("taskFunctionRecency", "the recency of the last commit that changed the target")
	taskUncommitted     = ofHistory("taskUncommitted", "the number of files with uncommitted changes, other than the target's")

	gainedByLike       = ofHistory("gainedByLike", "its share of the gains, a site weighing its commit's pull")
	gainedByLikeNear   = ofHistory("gainedByLikeNear", "its share, a site weighing its commit's likeness squared * how near it is")
	gainedLately       = ofHistory("gainedLately", "its share, a site weighing exp(-its age / 6) * its commit's focus")
	gainedLatelyNear   = ofHistory("gainedLatelyNear", "its share, a site weighing the square of how near it is, faded")
	gainedInFile       = ofHistory("gainedInFile", "its share, a site in the target's file weighing 1, faded")
	gainedWithFile     = ofHistory("gainedWithFile", "its share, a site elsewhere weighing the focus of a commit to the target's file, faded")
	gainedInFunction   = ofHistory("gainedInFunction", "its share, a site in the target weighing 1, faded")
	gainedInNamesakes  = ofHistory("gainedInNamesakes", "its share, a site in a namesake of the target weighing 0.1 + how near it is, faded")
	gainedWithBody     = ofHistory("gainedWithBody", "its share, a site weighing about the fourth power of its cosine with the body, faded")
	gainedInstead      = ofHistory("gainedInstead", "its share, a site weighing (the body's names that it lost / (2 + all))² / (1 + its age / 6)")
	lostLately         = ofHistory("lostLately", "the sum of the recencies of the sites that lost it, over 1 + its readers")
	gainedInNewFiles   = ofHistory("gainedInNewFiles", "gainedLatelyNear, for the sites in files that their commits made")
	gainedAnywhere     = ofHistory("gainedAnywhere", "its share, a site weighing its commit's focus")
	gainedRecency      = ofHistory("gainedRecency", "the recency of the last commit that gained it")
	gainedBestLikeness = ofHistory("gainedBestLikeness", "the highest likeness of a commit that gained it")
	gainedTrend        = ofHistory("gainedTrend", "the sum of the recencies of the sites that gained it, over 1 + its readers")

	fileRecency  = ofHistory("fileRecency", "the recency of the last commit that changed its file")
	fileYouth    = ofHistory("fileYouth", "the recency of the commit that made its file")
	fileChanges  = ofHistory("fileChanges", "the sum of the focuses of the commits that changed its file, over taskCommits")
	fileByLike   = ofHistory("fileByLike", "the pull of the commits that changed its file, over 0.05 plus that of all")
	fileWithFile = ofHistory("fileWithFile", "the focus of the commits that changed its file and the target's, over 1 + that of the latter")

	changedRecency      = ofHistory("changedRecency", "the recency of the last commit that changed it, or gained it in its file")
	changedFirstRecency = ofHistory("changedFirstRecency", "the recency of the first such commit")
	changedByLike       = ofHistory("changedByLike", "fileByLike, for such commits")
	changedWithFile     = ofHistory("changedWithFile", "fileWithFile, for such commits")
	changedWithFunction = ofHistory("changedWithFunction", "changedWithFile, with the target in place of its file")

	fileUncommitted    = ofHistory("fileUncommitted", "1 if its file has uncommitted changes, and isn't the target's")
	changedUncommitted = ofHistory("changedUncommitted", "1 if those change it, or gain it in its file")
	gainedUncommitted  = ofHistory("gainedUncommitted", "the number of uncommitted sites that gain it, outside its file and the target's")

	byLikeCommits   = ofHistory("byLikeCommits", "its share of the votes, a voter weighing the likeness of a commit that changed it")
	byRecentCommits = ofHistory("byRecentCommits", "its share of the votes, a voter weighing as a site of it does for gainedLatelyNear")
	byUncommitted   = ofHistory("byUncommitted", "its share of the votes, a voter with uncommitted changes weighing 1")
)

// gainSignals holds the signal for a candidate's share of each channel's gains.
var gainSignals = [pastChannels]forest.Signal{
	likeChannel: gainedByLike, likeNearChannel: gainedByLikeNear, recentChannel: gainedLately, recentNearChannel: gainedLatelyNear,
	ownFileChannel: gainedInFile, withFileChannel: gainedWithFile, ownFunctionChannel: gainedInFunction,
	namesakeSiteChannel: gainedInNamesakes, sharesBodyChannel: gainedWithBody, replacesChannel: gainedInstead,
	newFileChannel: gainedInNewFiles, anyChannel: gainedAnywhere,
}

// gains sums up the sites that gained one name.
type gains struct {
	weights pastWeights
	// recencies is the sum of theirs, and lost that of the sites that lost it.
	recencies, lost float32
	// latest and likest are their commits.
	latest, likest *pastCommit
	// uncommitted are the paths of the uncommitted sites that did.
	uncommitted []string
}

// measurePast measures the candidates that have no score yet.
func (s *search) measurePast() {
	p, unscored := &s.past, s.pool[s.scored:]
	if s.History.IsEmpty() || len(unscored) == 0 {
		return
	}
	names := nameHashes(unscored)
	wanted, found := code.NewTermSet(names), make([]gains, len(names))
	for i := range p.sites {
		site := &p.sites[i]
		for n := range site.Gained.Len() {
			if position, isWanted := wanted.Find(site.Gained.At(n)); isWanted {
				found[position].add(site)
			}
		}
		for n := range site.Lost.Len() {
			if position, isWanted := wanted.Find(site.Lost.At(n)); isWanted {
				found[position].lost += site.commit.recency
			}
		}
	}
	uncommitted := map[string][]history.Site{}
	for _, change := range s.History.Uncommitted.Changes {
		if s.Target != nil && change.Path == s.Target.File.Path {
			continue // Its imports may be a masked body's, and its functions vote anyway.
		}
		uncommitted[change.Path] = change.Sites
		for _, site := range change.Sites {
			for n := range site.Gained.Len() {
				if position, isWanted := wanted.Find(site.Gained.At(n)); isWanted {
					found[position].uncommitted = append(found[position].uncommitted, change.Path)
				}
			}
		}
	}
	for i, c := range unscored {
		position, _ := wanted.Find(names[i])
		v, g := c.signals, &found[position]
		v[taskCommits], v[taskBestCommit], v[taskUncommitted] = float32(len(p.commits)), p.bestLikeness, float32(len(uncommitted))
		v[taskFileRecency], v[taskFunctionRecency] = p.own.recency, p.functionRecency
		for channel, weight := range g.weights {
			v[gainSignals[channel]] = weight / (0.05 + p.totals[channel])
		}
		if c.gains, v[lostLately] = g, g.lost/(1+v[readers]); g.latest != nil {
			v[gainedRecency], v[gainedBestLikeness], v[gainedTrend] = g.latest.recency, g.likest.likeness, g.recencies/(1+v[readers])
		}
		for _, path := range g.uncommitted {
			v[gainedUncommitted] += forest.Flag(path != c.File.Path)
		}
		if sites := uncommitted[c.File.Path]; sites != nil {
			v[fileUncommitted] = 1
			v[changedUncommitted] = forest.Flag(slices.ContainsFunc(sites, func(site history.Site) bool { return site.Touches(names[i]) }))
		}
	}
	parallel.Runs(unscored, candidatesPerRun, func(_ int, run []*candidate) {
		for _, c := range run {
			s.measureChanged(c)
		}
	})
}

func (g *gains) add(site *pastSite) {
	for channel, weight := range site.weights {
		g.weights[channel] += weight
	}
	if g.recencies += site.commit.recency; g.latest == nil {
		g.latest, g.likest = site.commit, site.commit
	} else if site.commit.likeness > g.likest.likeness {
		g.likest = site.commit
	}
}

// measureChanged measures the commits to the candidate's file, and those of them that touched it.
func (s *search) measureChanged(c *candidate) {
	p, v := &s.past, c.signals
	file := p.files[c.File.Path]
	if file == nil {
		return
	}
	v[fileRecency], v[fileYouth], v[fileChanges] = file.recency, file.youth, file.changes/float32(len(p.commits))
	v[fileByLike], v[fileWithFile] = file.like/(0.05+p.likeTotal), file.withFile/(1+p.withFileTotal)
	name := text.Hash(c.Name)
	var last *pastCommit
	for _, position := range file.sites {
		site := &p.sites[position]
		if commit := site.commit; commit != last && site.Touches(name) {
			if c.changedBy = cmp.Or(c.changedBy, commit); commit.withFile > 0 {
				c.changedWith = cmp.Or(c.changedWith, commit)
			}
			last, v[changedRecency], v[changedFirstRecency] = commit, c.changedBy.recency, commit.recency
			v[changedByLike] += commit.like() / (0.05 + p.likeTotal)
			v[changedWithFile] += commit.withFile / (1 + p.withFileTotal)
			v[changedWithFunction] += commit.withFunction / (1 + p.withFunctionTotal)
		}
	}
}
