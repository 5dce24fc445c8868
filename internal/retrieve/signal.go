package retrieve

// Signal is one thing that is known of a candidate for a task. The forests find
// theirs by name, so a signal may be added, but not changed, without retraining.
type Signal int

//go:generate go tool stringer -type Signal

// The signals that are known before any candidate is scored.
const (
	// Of the task.
	taskForm Signal = iota // 0 no place, 1 a file, 2 a name, 3 a signature
	taskTerms
	taskSentences
	taskKind
	taskIsStatic
	taskIsConstructor
	taskIsImplicit
	taskParams
	taskIsTyped
	taskClassSize
	taskFileSize
	taskBestName
	taskBestMeaning
	taskNamesakes

	// Of the candidate alone.
	kind
	isPrivate
	isStatic
	isConstructor
	isConstant
	isStub
	isImplicit
	hasDoc
	params
	references
	nameTerms
	nameWeight
	ownerSize
	declarations
	readers
	readingRegions
	readersInFile
	readersNear

	// Of its reach: how the target could come by it.
	inOwnClass // 1, and less for each step up the lineage
	isOwnClass
	inOwnFile
	isTopLevel
	isImported
	inImported
	inImportedFile
	inSignature
	isParamType
	inParamType
	isResultType
	inResultType
	isFieldType
	inFieldType
	isNamed
	inNamed
	inSamePackage
	folderNearness
	folderImports
	folderImportsOwner
	distance
	isOverridden
	callsTarget
	broughtByPick

	// Of its words.
	nameCovered
	nameCoveredByOpening
	nameCoveredByProse
	nameCoveredByTarget
	nameCoveredByParams
	nameCoveredLoosely
	nameCoveredByMeaning
	nameWorstByMeaning
	nameRarityMatched
	nameTermsMissed
	nameInOrder
	nameRepeats
	namePosition
	targetCovered
	targetOwnerCovered
	signatureShared
	isNamesake
	isParamName
	spelledOut
	spelledInProse
	spelledAsFailure
	ownerCovered
	ownerCoveredByParams
	ownerSpelledOut
	moduleCovered
	paramsShared
	paramsCovered
	docCovered
	bm25
	bm25OfDoc
	bm25OfBody
	meaning
	meaningOfName
	meaningOfClause
	meaningOfDoc
	pairing
	pairingOfClause

	// Of its words, against those of the rest of the pool.
	nameClaim // the matched words, each divided among the names that have it
	nameLead
	nameLeadInOwner
	bm25Lead
	meaningLeadInOwner
	clauseLead
	pairingLead
	pairingLeadInOwner

	// Of who uses it: the share of each kind of voter's weight.
	byText
	byMeaning
	byName
	bySignature
	byNamesakes
	byNeighbours
	byClass
	byFile
	byFileAndLikeness
	byCallers
	byOwnFeature
	byNearFeatures
	// The likeness of the most similar voter that uses it.
	bestByText
	bestByMeaning
	bestByName
	voters
	// The same votes, for anything of its name or anything in its owner.
	nameByText
	nameByName
	nameByNamesakes
	ownerByText
	ownerByClass
	ownerByName
	// How like the task all the functions are that read something of its name.
	readersLikeness
	readersBestLikeness
	readersVote
	setByConstructor
	inOwnFeature
	inNearFeature

	// The signals from here on come from the first scores.
	preference
	preferenceRank
	preferenceGap
	preferenceMass
	rankInOwner
	pageRank
	pageRankLift
	ownerPreference
	holderPreference
	holderNamePreference
	heldPreference
	memberPreference
	neighbourPreference
	siblingPreference
	rivalPreference
	usedWithPicks
	usedWithBestPick
	readWithPicks
	readWithBestPick
	readOnlyWithPick
	usedByPicks
	usesPicks
	byVotersOfPicks
	nameUnexplained
	likeVoted
	likePicks
	givesResult
	givesParam

	signalCount
)

// Signals is a named vector, indexed by Signal.
type Signals [signalCount]float32

// SignalNames returns each signal's name, and how many are known before scoring.
func SignalNames() (names []string, early int) {
	for signal := range signalCount {
		names = append(names, signal.String())
	}
	return names, int(preference)
}

// Signals returns the names of the signals that come from the part.
func (p Part) Signals() []string {
	var names []string
	for _, signal := range p.signals() {
		names = append(names, signal.String())
	}
	return names
}

func (p Part) signals() []Signal {
	switch p {
	case Features:
		return []Signal{byOwnFeature, byNearFeatures, inOwnFeature, inNearFeature}
	case Embeddings:
		// Features are made of embeddings, so they go too.
		return append(Features.signals(), taskBestMeaning, nameCoveredByMeaning, nameWorstByMeaning, meaning,
			meaningOfName, meaningOfClause, meaningOfDoc, pairing, pairingOfClause, meaningLeadInOwner, clauseLead,
			pairingLead, pairingLeadInOwner, byMeaning, bestByMeaning)
	case PageRank:
		return []Signal{pageRank, pageRankLift}
	}
	return nil
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

func ratio(part, whole float32) float32 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
