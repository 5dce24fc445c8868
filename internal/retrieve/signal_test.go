package retrieve

import (
	"math"

	"featlens/internal/code"
	"featlens/internal/feature"
	"featlens/internal/index"
)

const cart = `
-- shop.py --
MAX_ITEMS = 10
class Price:
    pass
class Cart:
    """Holds what is to be bought."""
    def __init__(self):
        self.items = []
    def __len__(self): ...
    def _fits(self, count, extra):
        return count + extra + self.items < MAX_ITEMS
    def clear(self):
        raise NotImplementedError
    @staticmethod
    def add_prices(first: Price, second) -> Price: ...
`

const bills = `
-- bill.py --
RATE = 2
FEE = 3
class Base:
    def __init__(self):
        self.count = FEE
class Bill(Base):
    def net_total(self, tax):
        return RATE
    def show(self):
        return self.gross_total(FEE)
    def gross_total(self, tax, currency): ...
-- old/legacy.py --
RATE = 1
def gross_total():
    return RATE
`

var scenes = []scene{{
	name: "task and entity", files: cart, target: "shop.Cart.add_prices",
	requirement: "Add the prices. Round them.\n:param first: A price.",
	want: func(repo) []expected {
		const each = "shop.MAX_ITEMS"
		return []expected{
			{taskForm, each, 3}, {taskSentences, each, 2}, {taskKind, each, float64(code.Method)}, {taskIsStatic, each, 1},
			{taskTerms, each, 6}, // add, price, first, second, round and param
			{taskIsConstructor, each, 0}, {taskIsImplicit, each, 0}, {taskParams, each, 2}, {taskIsTyped, each, 2. / 3},
			{taskClassSize, each, 6}, {taskFileSize, each, 10},

			{kind, "shop.Cart.items", float64(code.Attribute)}, {kind, "shop.Price", float64(code.Class)},
			{isPrivate, "shop.Cart._fits", 1}, {isPrivate, "shop.Cart.clear", 0},
			{isConstructor, "shop.Cart.__init__", 1}, {isConstructor, "shop.Cart.__len__", 0},
			{isConstant, "shop.MAX_ITEMS", 1}, {isConstant, "shop.Cart.items", 0},
			{isStub, "shop.Cart.clear", 1}, {isStub, "shop.Cart._fits", 0},
			{isImplicit, "shop.Cart.__len__", 1}, {isImplicit, "shop.Cart._fits", 0},
			{isTopLevel, "shop.Cart", 1}, {isTopLevel, "shop.Cart.clear", 0},
			{hasDoc, "shop.Cart", 1}, {hasDoc, "shop.Price", 0},
			{params, "shop.Cart._fits", 2}, {references, "shop.Cart._fits", 2},
			{ownerSize, "shop.Cart.clear", 6}, {ownerSize, "shop.Price", 3},
		}
	},
}, {
	name: "a constructor", files: cart, target: "shop.Cart.__init__", requirement: "Start empty.",
	want: func(repo) []expected {
		return []expected{
			{taskIsConstructor, "shop.Price", 1}, {taskIsStatic, "shop.Price", 0},
			{isStatic, "shop.Cart.add_prices", 1}, {isStatic, "shop.Cart.clear", 0},
		}
	},
}, {
	name: "an operator", files: cart, target: "shop.Cart.__len__", requirement: "Count the items.",
	want: func(repo) []expected { return []expected{{taskIsImplicit, "shop.Price", 1}} },
}, {
	name: "no place", files: cart, requirement: "Count the items.",
	want: func(repo) []expected {
		return []expected{{taskForm, "shop.Cart.items", 0}, {taskTerms, "shop.Cart.items", 2}, {inOwnFile, "shop.Cart.items", 0}}
	},
}, {
	name: "usage", target: "main.run", requirement: "Deliver a parcel.", files: `
-- main.py --
def send(): ...
def post():
    """Deliver a parcel."""
    send()
def run(): ...
-- other.py --
def wait(queue):
    queue.send()
-- far/away.py --
def send(): ...
def ship(parcel):
    send()
`,
	want: func(r repo) []expected {
		task := boosts{"run": 2, "deliver": 1.2, "parcel": 1.2}
		ship := r.bm25("far.away.ship", task) / r.bm25("main.post", task)
		return []expected{
			{declarations, "main.send", 2}, {readers, "main.send", 3}, {readers, "main.post", 0}, {readingRegions, "main.send", 2},
			{readersInFile, "main.send", 1}, {readersNear, "main.send", 1 + 1 + 0.5*0.5},
			{readersLikeness, "main.send", (1 + 0 + ship) / 3}, {readersBestLikeness, "main.send", 1},
			{readersVote, "main.send", 1 + ship*ship*ship},
		}
	},
}, {
	name: "reach", target: "app.main.Outer.Own.work", requirement: "Ask the `Oracle` first.", files: `
-- app/main.py --
from kinds import Base, Input, Output, Store
class Outer:
    class Own(Base):
        store: Store
        def close(self): ...
        def before(self):
            self.work()
        def work(self, given: Input) -> Output: ...
        def after(self): ...
-- app/one.py --
from tools import Clock
Clock()
-- app/two.py --
-- kinds.py --
class Base:
    def close(self): ...
    def open(self): ...
class Source:
    size = 1
class Input(Source):
    def read(self): ...
class Output:
    def write(self): ...
class Store:
    def save(self): ...
-- tools.py --
class Clock:
    def tick(self): ...
class Oracle:
    def consult(self): ...
-- twin.py --
class Oracle: ...
`,
	want: func(repo) []expected {
		const own = "app.main.Outer.Own"
		return []expected{
			{isOwnClass, own, 1}, {isOwnClass, "kinds.Base", 0.5}, {isOwnClass, "app.main.Outer", 0.75},
			{inOwnClass, own + ".close", 1}, {inOwnClass, "kinds.Base.open", 0.5}, {inOwnClass, "kinds.Input.read", 0},
			{isOverridden, "kinds.Base.close", 1}, {isOverridden, "kinds.Base.open", 0}, {isOverridden, own + ".close", 0},
			{isParamType, "kinds.Input", 1}, {isParamType, "kinds.Source", 0.5}, {isParamType, "kinds.Output", 0},
			{inParamType, "kinds.Input.read", 1}, {inParamType, "kinds.Source.size", 0.5},
			{isResultType, "kinds.Output", 1}, {isResultType, "kinds.Input", 0}, {inResultType, "kinds.Output.write", 1},
			{isFieldType, "kinds.Store", 1}, {isFieldType, "kinds.Input", 0}, {inFieldType, "kinds.Store.save", 1},
			{isNamed, "tools.Oracle", 0.5}, {isNamed, "tools.Clock", 0}, {inNamed, "tools.Oracle.consult", 0.5},
			{isImported, "kinds.Store", 1}, {isImported, "kinds.Source", 0},
			{inImported, "kinds.Store.save", 1}, {inImported, "kinds.Source.size", 0},
			{inImportedFile, "kinds.Source", 1}, {inImportedFile, "tools.Clock", 0},
			{folderImports, "tools.Clock", 0.5}, {folderImportsOwner, "tools.Clock.tick", 0.5},
			{folderNearness, own, 1}, {folderNearness, "tools.Clock", 1 / 1.5}, {inSamePackage, own, 0},
			{inOwnFile, own, 1}, {inOwnFile, "kinds.Base", 0},
			{distance, own + ".after", 1}, {distance, own + ".close", -0.5}, {distance, "kinds.Base", 0},
			{inSignature, "kinds.Input", 1}, {inSignature, "kinds.Store", 0},
			{callsTarget, own + ".before", 1}, {callsTarget, own + ".after", 0},
		}
	},
}, {
	name: "reach in a package", target: "example.com/m.Work", requirement: "Do it.",
	preferences: map[string]float32{"example.com/m.spare": 0.9}, files: `
-- go.mod --
module example.com/m
-- work.go --
package m
func Work() {}
-- spare.go --
package m
import "example.com/m/parts"
var spare parts.Wheel
-- parts/parts.go --
package parts
type Wheel struct{ Radius int }
`,
	want: func(repo) []expected {
		const spare, radius = "example.com/m.spare", "example.com/m/parts.Wheel.Radius"
		return []expected{
			{inSamePackage, spare, 1}, {inSamePackage, radius, 0},
			{broughtByPick, radius, 1}, {broughtByPick, spare, 0},
		}
	},
}, {
	name: "names", target: "disk.copy_file",
	// The task's terms are copy, file, folder, read, cache, directory, then raise, miss, error and param, limit.
	requirement: "Read the cache directory. Raise MissError if the file is not_there.\n:param limit", files: `
-- disk.py --
class FolderCache:
    def read_cache_size(self): ...
    def file_limit(self): ...
class MissError: ...
def cache_directory(): ...
def directory_cache(): ...
def readdir_xy(): ...
def folder_raise(): ...
limit = 1
def copy_file(folder): ...
-- cache_tools.py --
class directory:
    def wipe(self): ...
`,
	want: func(r repo) []expected {
		const size, limit, wipe = "disk.FolderCache.read_cache_size", "disk.FolderCache.file_limit", "cache_tools.directory.wipe"
		read, cache, directory := r.rarity("read"), r.rarity("cache"), r.rarity("directory")
		matched, best := r.rarity("file")+r.rarity("limit"), r.rarity("miss")+r.rarity("error")
		return []expected{
			{nameTerms, size, 3}, {nameWeight, size, weight("read cache size")}, {nameTermsMissed, size, 1}, {nameTermsMissed, limit, 0},
			{nameCovered, size, part("read cache", "read cache size")}, {nameCovered, limit, 1},
			{nameCoveredByOpening, "disk.cache_directory", 1}, {nameCoveredByOpening, limit, 0},
			{nameCoveredByProse, limit, part("file", "file limit")}, {nameCoveredByProse, "disk.MissError", 1},
			{nameCoveredByTarget, limit, part("file", "file limit")}, {nameCoveredByTarget, "disk.MissError", 0},
			{nameCoveredByParams, "disk.folder_raise", part("folder", "folder raise")}, {nameCoveredByParams, limit, 0},
			{nameCoveredLoosely, "disk.readdir_xy", 7. / 9}, {nameRarityMatched, size, read + cache},
			{nameInOrder, size, 0.5}, {nameInOrder, "disk.cache_directory", 1}, {nameInOrder, "disk.directory_cache", 0},
			{nameRepeats, limit, (2 + 1) / 2.}, {nameRepeats, size, 2. / 3},
			{namePosition, size, 3. / 12}, {namePosition, wipe, 1},
			{spelledOut, "disk.MissError", 3}, {spelledOut, "disk.limit", 2},
			{spelledOut, "disk.cache_directory", 1}, {spelledOut, size, 0},
			{spelledInProse, "cache_tools.directory", 1}, {spelledInProse, "disk.limit", 0},
			{spelledAsFailure, "disk.MissError", 1}, {spelledAsFailure, "cache_tools.directory", 0},
			{ownerCovered, size, 1}, {ownerCovered, limit, 1}, {ownerCovered, "disk.limit", 0},
			{ownerCoveredByParams, size, part("folder", "folder cache")}, {ownerCoveredByParams, limit, part("folder", "folder cache")},
			{ownerSpelledOut, wipe, 2}, {ownerSpelledOut, size, 0},
			{moduleCovered, wipe, part("cache", "cache tools")}, {moduleCovered, size, 0},

			// Five names have cache, with the module cache_tools, and three have directory.
			{nameClaim, "disk.cache_directory", 1./5 + 1./3},
			{nameLead, "disk.MissError", 1}, {nameLead, "disk.cache_directory", (cache + directory) / best},
			{nameLeadInOwner, limit, 1}, {nameLeadInOwner, size, (read + cache) / matched},
		}
	},
}, {
	name: "text", target: "mail.Outbox.send_letter", requirement: "Stamp the envelope.", files: `
-- mail.py --
class Outbox:
    def send_letter(self, address, urgent): ...
def seal_letter(address, wax):
    """Close the envelope."""
    return stamp
def send_letter(): ...
def sendLetter(): ...
def outbox_size(): ...
URGENT = True
`,
	want: func(r repo) []expected {
		const seal, scale = "mail.seal_letter", 4 + 6
		task := boosts{"send": 2, "letter": 2, "address": 1, "urgent": 1, "stamp": 1.2, "envelope": 1.2}
		best := max(r.bm25(seal, task), r.bm25("mail.send_letter", task))
		return []expected{
			{bm25, seal, r.bm25(seal, task) / scale}, {bm25, "mail.outbox_size", 0},
			{bm25OfDoc, seal, r.bm25(seal, task, index.InDoc) / scale}, {bm25OfBody, seal, r.bm25(seal, task, index.InBody) / scale},
			{bm25Lead, "mail.URGENT", r.bm25("mail.URGENT", task) / best},
			{paramsCovered, seal, part("address", "def address wax")}, {docCovered, seal, part("envelope", "close envelope")},

			{targetCovered, seal, part("letter", "seal send letter")},
			{targetOwnerCovered, "mail.outbox_size", part("outbox", "outbox size")},
			{signatureShared, seal, part("def address", "def self address urgent wax")},
			{isNamesake, "mail.send_letter", 2}, {isNamesake, "mail.sendLetter", 1}, {isNamesake, seal, 0},
			{isParamName, "mail.URGENT", 1}, {isParamName, seal, 0}, {paramsShared, seal, 0.5},
		}
	},
}, {
	name: "meaning", target: "album.tidy", requirement: "Delete the picture and close the socket.", files: `
-- album.py --
class Photos:
    def remove_picture(self):
        """Erase an image."""
    def render(self): ...
def close_socket(): ...
def tidy(): ...
`,
	want: func(r repo) []expected {
		const remove, render, closing = "album.Photos.remove_picture", "album.Photos.render", "album.close_socket"
		task := boosts{"tidy": 2, "delete": 1.2, "picture": 1.2, "close": 1.2, "socket": 1.2}.vector()
		const first, second = "delete picture", "close socket"
		withClause := func(name, clause string) float64 { return cosine(feature.Vector(r.entity(name)), vectorOf(clause)) }
		paired := func(name string, keys []code.Term) float64 {
			return cosine(BuiltIn().Pairs.Of(EntityKeys(r.entity(name))...), BuiltIn().Pairs.Of(keys...))
		}
		withTask := func(name string) float64 {
			return paired(name, taskKeys(terms("tidy delete picture close socket"), r.entity("album.tidy")))
		}
		synonym := cosine(vectorOf("remove"), vectorOf("delete"))
		return []expected{
			{meaning, remove, cosine(feature.Vector(r.entity(remove)), task)},
			{meaningOfName, remove, cosine(vectorOf("remove picture"), task)},
			{meaningOfClause, remove, withClause(remove, first)}, {meaningOfClause, closing, withClause(closing, second)},
			{meaningOfDoc, remove, cosine(vectorOf("erase image"), vectorOf(first))}, {meaningOfDoc, render, 0},
			{nameCoveredByMeaning, remove, (synonym*weight("remove") + weight("picture")) / weight("remove picture")},
			{nameWorstByMeaning, remove, synonym}, {nameWorstByMeaning, closing, 1},
			{pairing, remove, withTask(remove)}, {pairingOfClause, closing, paired(closing, taskKeys(terms(second), nil))},
			{clauseLead, remove, 1}, {clauseLead, closing, 1}, {clauseLead, render, withClause(render, first) / withClause(remove, first)},
			{meaningLeadInOwner, render, withClause(render, first) - withClause(remove, first)}, {meaningLeadInOwner, remove, 0},
			{pairingLead, render, withTask(render) - max(withTask(remove), withTask(closing))},
			{pairingLeadInOwner, render, withTask(render) - withTask(remove)}, {pairingLeadInOwner, remove, 0},
		}
	},
}, {
	name: "votes", files: bills, target: "bill.Bill.gross_total", requirement: "Count it.",
	want: func(r repo) []expected {
		// The voters are net, which uses RATE; show and create, which use FEE; and old, which uses its own RATE.
		const net, show, create, old = "bill.Bill.net_total", "bill.Bill.show", "bill.Base.__init__", "old.legacy.gross_total"
		task := boosts{"gross": 2, "total": 2, "tax": 1, "currency": 1, "count": 1.2}
		best := max(r.bm25(net, task), r.bm25(old, task), r.bm25(show, task))
		text, sense, bestCosine := map[string]float64{}, map[string]float64{}, 0.0
		for _, voter := range []string{net, show, create, old} {
			text[voter], sense[voter] = math.Pow(r.bm25(voter, task)/best, 4), r.meaningWeight(voter, task)
			bestCosine = max(bestCosine, cosine(feature.Vector(r.entity(voter)), task.vector()))
		}
		name := part("total", "net gross total")
		signature := func(shared string) float64 { return math.Pow(part(shared, "def self tax currency"), 3) }
		netLikeness := text[net] + sense[net] + name*name + 0.3*signature("def self tax")
		otherLikeness := func(voter string) float64 { return text[voter] + sense[voter] + 0.3*signature("def self") }
		return []expected{
			{voters, "bill.RATE", 1}, {voters, "bill.FEE", 2},
			{byText, "bill.RATE", share(text[net], text[show], text[create], text[old])},
			{byMeaning, "bill.FEE", share(sense[show]+sense[create], sense[net], sense[old])},
			{byName, "bill.RATE", share(name*name, 1)}, {byName, "bill.FEE", 0},
			{bySignature, "bill.RATE", share(signature("def self tax"), 2*signature("def self"), signature("def"))},
			{byNamesakes, "old.legacy.RATE", share(0.5)}, {byNamesakes, "bill.RATE", 0},
			{byNeighbours, "bill.FEE", share(1+1./9, 1./4)}, {byClass, "bill.FEE", share(1+1./4, 1)}, {byFile, "bill.FEE", share(2, 1)},
			{byFileAndLikeness, "bill.RATE", share(1.5*netLikeness, 1.5*otherLikeness(show), 0.75*otherLikeness(create))},
			{byCallers, "bill.FEE", share(1)}, {byCallers, "bill.RATE", 0},
			{bestByText, "bill.FEE", max(text[show], text[create])}, {bestByMeaning, "bill.FEE", max(sense[show], sense[create])},
			{bestByName, "bill.RATE", name * name},
			{nameByText, "bill.RATE", share(text[net]+text[old], text[show], text[create])},
			{nameByName, "bill.RATE", share(name*name + 1)}, {nameByNamesakes, "bill.RATE", share(0.5)},
			{ownerByText, "bill.Base", share(text[net]+text[show]+text[create], text[old])},
			{ownerByName, "bill.FEE", share(name*name, 1)}, {ownerByClass, "bill.Base.__init__", share(1./4, 1, 1)},
			{setByConstructor, "bill.Base.count", 1}, {setByConstructor, "bill.FEE", 0},
			{taskBestName, "bill.FEE", name}, {taskNamesakes, "bill.FEE", 1}, {taskBestMeaning, "bill.FEE", bestCosine},
		}
	},
}, {
	// So few functions make one feature in each folder.
	name: "features", target: "own.work.run", requirement: "Resize the image.", files: `
-- own/work.py --
STEPS = 1
def prepare():
    return STEPS
def run(): ...
-- best/art.py --
WIDTH = 1
def resize_image():
    return WIDTH
-- next/photo.py --
SHADE = 1
def draw_picture():
    return SHADE
`,
	want: func(repo) []expected {
		return []expected{
			{inOwnFeature, "own.work.prepare", 1}, {inOwnFeature, "best.art.resize_image", 0},
			{inNearFeature, "best.art.resize_image", 1}, {inNearFeature, "next.photo.draw_picture", 0.5},
			{inNearFeature, "own.work.prepare", 0},
			{byOwnFeature, "own.work.STEPS", share(1)}, {byOwnFeature, "best.art.WIDTH", 0},
			{byNearFeatures, "best.art.WIDTH", share(1, 0.5)}, {byNearFeatures, "next.photo.SHADE", share(0.5, 1)},
		}
	},
}, {
	name: "standing", target: "shapes.area", requirement: "Multiply the box width.", files: `
-- shapes.py --
class Flat:
    box_height = 1
    box_width = 2
    colour = 3
class Solid:
    boxWidth = 4
def half_area():
    return Flat.box_height
def area(): ...
`,
	preferences: map[string]float32{
		"shapes.Flat.box_height": 0.8, "shapes.Flat.box_width": 0.4, "shapes.Solid.boxWidth": 0.2, "shapes.Flat.colour": 0.1,
	},
	want: func(r repo) []expected {
		const width, alike = "shapes.Flat.box_width", "box width height"
		votes := share(1) + share(math.Pow(part("area", "half area"), 2)) // The only voter's byText and byName.
		return []expected{
			{preference, width, 0.4}, {preferenceRank, width, 1}, {preferenceRank, "shapes.Flat.colour", 3},
			{preferenceGap, width, 0.5}, {preferenceMass, width, 1.5},
			{rankInOwner, "shapes.Flat.colour", 2}, {rankInOwner, "shapes.Solid.boxWidth", 0},
			{siblingPreference, "shapes.Flat.box_height", 0.4}, {siblingPreference, "shapes.Solid.boxWidth", 0},
			{rivalPreference, width, 0.2}, {rivalPreference, "shapes.Flat.box_height", 0},
			{neighbourPreference, "shapes.Flat.colour", 0.4}, {neighbourPreference, "shapes.Solid", 0.2},
			{nameUnexplained, width, r.rarity("box")*(1-0.8) + r.rarity("width")},
			{likePicks, width, 0.8 * part("box", alike)}, {likeVoted, width, votes * part("box", alike)},
		}
	},
}, {
	name: "owners and types", target: "db.fetch", requirement: "Do it.", files: `
-- db.py --
class Link:
    def close(self): ...
class Session(Link):
    def query(self): ...
class Row: ...
class Key: ...
main_session: Session = None
def first_row() -> Row: ...
def new_key() -> Key: ...
def fetch(key: Key) -> Row: ...
`,
	preferences: map[string]float32{"db.main_session": 0.8, "db.Session": 0.5, "db.Link.close": 0.4, "db.Session.query": 0.3},
	want: func(repo) []expected {
		return []expected{
			{ownerPreference, "db.Session.query", 0.5}, {ownerPreference, "db.Link.close", 0},
			{memberPreference, "db.Session", 0.3}, {memberPreference, "db.Link", 0.4},
			{holderPreference, "db.Session.query", 0.8}, {holderPreference, "db.Link.close", 0.8}, {holderPreference, "db.Row", 0},
			{holderNamePreference, "db.Session.query", 0.8 * part("session", "main session")}, {holderNamePreference, "db.Link.close", 0},
			{heldPreference, "db.main_session", 0.4}, {heldPreference, "db.first_row", 0},
			{givesResult, "db.first_row", 1}, {givesResult, "db.new_key", 0},
			{givesParam, "db.new_key", 1}, {givesParam, "db.first_row", 0},
		}
	},
}, {
	name: "used together", target: "job.run", requirement: "Do it.", files: `
-- job.py --
LOCK = 1
KEY = 2
DOOR = 3
def enter():
    return LOCK + KEY + DOOR
def leave():
    return LOCK + KEY
def wait():
    return LOCK
def run(): ...
`,
	preferences: map[string]float32{"job.LOCK": 0.8, "job.KEY": 0.6, "job.enter": 0.5, "job.leave": 0.25, "job.DOOR": 0.1},
	want: func(repo) []expected {
		// LOCK has three voters and readers, KEY two and DOOR one.
		const withLock, withKey = 0.8 * 1 / (1 + 3.), 0.6 * 1 / (1 + 2.)
		return []expected{
			{usedByPicks, "job.KEY", 0.5 + 0.25}, {usedByPicks, "job.DOOR", 0.5}, {usesPicks, "job.leave", (0.8 + 0.6) / 2},
			{usedWithPicks, "job.DOOR", withLock + withKey}, {usedWithBestPick, "job.KEY", 0.8 * 2 / (1 + 3.)},
			{readWithPicks, "job.DOOR", withLock + withKey}, {readWithBestPick, "job.KEY", 0.8 * 2 / (1 + 3.)},
			{readOnlyWithPick, "job.DOOR", 0.8 * 1 / (1 + 1.)},
			{byVotersOfPicks, "job.DOOR", (0.8 + 0.6) / (1 + 3)}, {byVotersOfPicks, "job.KEY", 0.8 / (1 + 2)},
		}
	},
}, {
	name: "a habit", target: "job.run", requirement: "Do it.", isFinal: true, files: `
-- job.py --
LOCK = 1
KEY = 2
DOOR = 3
def enter():
    return LOCK + DOOR
def leave():
    return LOCK + KEY
def run(): ...
`,
	preferences: map[string]float32{"job.LOCK": 0.8, "job.KEY": 0.6},
	want: func(repo) []expected {
		// The scores are a unit vector. Without DOOR, enter has one use.
		enter, leave := 0.5*math.Pow(0.8/math.Sqrt(1+1), 3), 0.5*math.Pow(1.4/math.Sqrt(1+2), 3)
		return []expected{{habit, "job.DOOR", enter / (0.02 + enter + leave)}, {finalOdds, "job.LOCK", math.Log(0.8 / 0.2)}}
	},
}, {
	name: "the requirement", target: "farm.feed", isFinal: true, requirement: "Feed tomatoes grain, 斑马.\n:param goat: Bleats.", files: `
-- farm.py --
def stack_grain(): ...
def feed(): ...
`,
	preferences: map[string]float32{"farm.stack_grain": 0.5},
	want: func(r repo) []expected {
		const first = "farm.stack_grain"
		return []expected{
			{unknownWeight, first, weight("feed tomatoes")}, {topicality, first, (weight("grain") - r.rarity("grain")) / 3},
			{matchWeight, first, weight("grain")}, {matchShare, first, part("grain", "feed tomatoes grain")},
			{namedScore, first, 0.5 * part("grain", "stack grain")},
			{matchMeaning, first, cosine(feature.Vector(r.entity(first)), vectorOf("feed tomatoes grain"))},
		}
	},
}, {
	name: "PageRank", target: "walk.run", requirement: "Do it.", tolerance: 0.02, files: `
-- walk.py --
class Path:
    length = 1
PACE = 2
def stroll():
    return PACE
def run(): ...
`,
	preferences: map[string]float32{"walk.Path.length": 0.6, "walk.Path": 0.2, "walk.PACE": 0.4},
	want: func(r repo) []expected {
		// The voter stroll is the target's neighbour, is in its feature and has its signature.
		stroll := 0.3 * (r.meaningWeight("walk.stroll", boosts{"run": 2, "do": 1.2}) + 0.3 + 1 + 1)
		// The walk goes back and forth within the pairs (length, Path) and (PACE, stroll), with a damping of 0.85.
		inPair := func(own, other float64) float64 { return (own + 0.85*other) / 1.85 / (1.2 + stroll) }
		return []expected{
			{pageRank, "walk.Path", inPair(0.2, 0.6)}, {pageRank, "walk.PACE", inPair(0.4, stroll)},
			{pageRankLift, "walk.Path", inPair(0.2, 0.6) / (0.2 / 1.2)}, {pageRankLift, "walk.stroll", 0},
		}
	},
}}
