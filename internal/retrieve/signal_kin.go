package retrieve

// How the candidate is tied to the target's kin, as kin.go found them. A function's role is 1 if it has the target's
// name, and otherwise the overlap of the two names without the terms of their files' and folders' names.
var (
	ofKin = signals.Group("kin")

	taskBestSibling = ofKin("taskBestSibling", "the likeness of the best sibling")
	taskBestKinFile = ofKin("taskBestKinFile", "the likeness of the first kindred file's path")
	isSibling       = ofKin("isSibling", "its likeness, if it is a sibling")
	inSibling       = ofKin("inSibling", "isSibling of its owner")
	isKinBase       = ofKin("isKinBase", "the share of the siblings that inherit from it, or its closeness to a new class's likely base")
	inKinBase       = ofKin("inKinBase", "isKinBase of its owner")
	kinImports      = ofKin("kinImports", "for a new file, the share of the kindred files that import it")
	kinImportsOwner = ofKin("kinImportsOwner", "kinImports of its owner")
	pathLikeTarget  = ofKin("pathLikeTarget", "the likeness of its file's path to the target's")
	inTestedFile    = ofKin("inTestedFile", "1/n if it is in the nth likeliest file that the target tests")
	byKin           = ofKin("byKin", "its share of the votes, a voter weighing the likeness of its sibling, or half that of its kindred file")
	byKinRole       = ofKin("byKinRole", "its share of the votes, a voter weighing its byKin weight * the square of its role")
)

func (s *search) measureKin(c *candidate) {
	v := c.signals
	if s.Target == nil {
		return
	}
	if len(s.kin.siblings) > 0 {
		v[taskBestSibling] = s.kin.siblings[0].likeness
	}
	if len(s.kin.files) > 0 {
		v[taskBestKinFile] = s.kin.files[0].likeness
	}
	if r := s.reachOf[c.Entity]; r != nil {
		v[isSibling], v[isKinBase], v[kinImports] = r.sibling, r.inherited, r.kinImports
	}
	if r := s.reachOf[c.owner]; r != nil {
		v[inSibling], v[inKinBase], v[kinImportsOwner] = r.sibling, r.inherited, r.kinImports
	}
	v[pathLikeTarget], v[inTestedFile] = pathLikeness(s.Target.File.Path, c.File.Path), s.kin.testedness(c.File)
}
