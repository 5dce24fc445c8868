package retrieve

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"featlens/internal/code"
	"featlens/internal/history"
	"featlens/internal/text"
)

const shelves = `
-- shop/cart.py --
from shop.stock import Shelf, LOW
def total(shelf: Shelf):
    price = 1
    return shelf.take_item() + LOW + price
def restock(shelf: Shelf):
    return shelf.take_item() + shelf.put_item()
-- shop/stock.py --
LOW = 1
HIGH = 2
class Shelf:
    def take_item(self): return HIGH
    def put_item(self): return LOW
    def price(self): ...
`

const senders = `
-- send/base.py --
class Sender:
    def post(self, url): return url
    def send(self): ...
-- send/mail.py --
from send.base import Sender
from tools.log import note
class Mail(Sender):
    def send(self):
        return self.post("mail")
    def close(self):
        note()
-- tools/log.py --
def note(): return 1
`

func hashes(names string) (list history.Hashes) {
	for name := range strings.FieldsSeq(names) {
		list = binary.LittleEndian.AppendUint32(list, uint32(text.Hash(name)))
	}
	return list
}

// changed is a change with one site, in a function or, if that is "", at the top of its file.
func changed(path, function, gained, lost string) history.Change {
	site := history.Site{Outer: text.Hash(function), Gained: hashes(gained), Lost: hashes(lost)}
	return history.Change{Path: path, Former: path, Sites: []history.Site{site}}
}

func made(change history.Change) history.Change {
	change.Former = ""
	return change
}

func commit(message string, changes ...history.Change) history.Commit {
	c := history.Commit{ID: message, Subject: message, SubjectTerms: len(terms(message)), Sources: len(changes), Changes: changes}
	for _, term := range terms(message) {
		c.Terms = binary.LittleEndian.AppendUint32(c.Terms, uint32(term))
	}
	return c
}

var changeScenes = []scene{{
	name: "an edit's body", files: shelves, target: "shop.cart.total", requirement: "Put the price.", change: &Task{IsEdit: true},
	want: func(r repo) []expected {
		const put, high, price = "shop.stock.Shelf.put_item", "shop.stock.HIGH", "shop.stock.Shelf.price"
		// In an edit, a word that only the target has counts a third.
		task := boosts{"total": 2. / 3, "shelf": 1. / 3, "put": 1.2, "price": 1.2}
		restock := r.bm25("shop.cart.restock", task) / r.bm25(put, task)
		return []expected{
			{taskBodyLines, put, 3}, {taskBodyUses, put, 3}, {taskBodyCovers, put, 0.5},
			{ownerUsedByBody, put, 1}, {ownerUsedByBody, high, 2}, {fileUsedByBody, put, 3},
			{isHeld, "shop.stock", 1}, {inHeld, put, 1}, {inHeld, "shop.cart.restock", 0}, {besideUsed, high, 1}, {besideUsed, price, 0.5},
			{likeUsed, put, part("item", "take put item")}, {nameInBody, put, part("item", "put item")}, {ownerInBody, put, 1},
			{spelledInBody, price, 2}, {spelledInBody, put, 0}, {nameNewlyMatched, put, r.rarity("put")}, {nameNewlyMatched, price, 0},
			{nameCoveredAtAll, put, 1}, {textInBody, put, 1}, {refsInBody, put, 1. / 2},
			// Of its three uses restock shares two with the body, and put_item shares its one.
			{byBody, put, share(4./9, 1./3)}, {ownerByBody, price, share(4./9, 1./3)}, {byCallees, high, share(1)},
			{byBodyAndText, put, share(2./3*restock*restock, 1/math.Sqrt(3))},
			{readersKinship, put, 1}, {readersBestKinship, put, 1}, {readersKinshipVote, put, 1}, {readersBoth, put, restock},
			{readersKinship, high, 0},
		}
	},
}, {
	name: "a place", files: shelves + `
-- shop/test_stock.py --
from shop.stock import Shelf, HIGH, LOW
def new_shelf(): return Shelf()
def test_high(): return HIGH + LOW
def test_low(): return LOW
def test_put(): ...
`, target: "shop.test_stock.test_put", requirement: "Check the cart.", change: &Task{},
	want: func(r repo) []expected {
		const low, high, restock = "shop.stock.LOW", "shop.stock.HIGH", "shop.cart.restock"
		task := boosts{"test": 2, "put": 2, "check": 1.2, "cart": 1.2}
		return []expected{
			{taskInTests, low, 1}, {taskIsNewFile, low, 0}, {isInTests, "shop.test_stock.new_shelf", 1}, {isInTests, low, 0},
			{inTestedFile, low, 1}, {inTestedFile, restock, 0},
			{nameLikePlace, "shop.stock", part("stock", "test stock shop")}, {ownerLikePlace, low, part("stock", "test stock shop")},
			{pathLikePlace, low, part("stock shop", "test stock shop")}, {pathCovered, restock, part("cart", "cart shop")},
			{fileMatch, "shop.test_stock.new_shelf", r.bm25("shop.test_stock.test_low", task) / r.bm25("shop.cart", task)},
			{ownerByFile, high, share(3)}, {nameByFile, low, share(2, 1)}, {byLast, low, share(1+1./2, 1./3)}, {fromFileEnd, low, 5. / 7},
			{readersEach, low, 4}, {readersLeadInOwner, high, 2. / 4},
		}
	},
}, {
	name: "a new class", files: senders, target: "send/sms.py::Sms.send", requirement: "Text the user.", change: &Task{},
	want: func(repo) []expected {
		const post, note = "send.base.Sender.post", "tools.log.note"
		// The paths differ in "sms", and in "mail" or "base".
		path := 1 / (1 + 7./24)
		mail := (1.5 + path) / 6.5
		return []expected{
			{taskIsNewFile, post, 1}, {taskIsNewOwner, post, 1}, {taskVoters, post, 2},
			{taskBestKinFile, post, path}, {pathLikeTarget, post, path}, {taskBestSibling, post, mail},
			{isSibling, "send.mail.Mail", mail}, {inSibling, "send.mail.Mail.send", mail}, {isKinBase, "send.base.Sender", 1}, {inKinBase, post, 1},
			{kinImports, note, 1. / 3}, {kinImportsOwner, post, 1. / 3},
			{byKin, post, share(path/2, path/2)}, {ownerByKin, post, share(path/2, path/2)}, {byKinRole, post, share(path / 2)}, {byKinRole, note, 0},
		}
	},
}, {
	name: "passages", target: "farm.feed_goat", requirement: "Grain.", change: &Task{}, files: `
-- farm.py --
PAIL = RAKE = FORK = 1
def chores():
    goat = PAIL
    grain = RAKE
    pass
    pass
    pass
    return FORK + RAKE
def feed_goat(): ...
`,
	want: func(r repo) []expected {
		goat, grain, feed := 2*r.rarity("goat"), 1.2*r.rarity("grain"), 2*r.rarity("feed")
		return []expected{
			{taskPassage, "farm.PAIL", (goat + grain) / (goat + grain + feed)}, {bestPassage, "farm.PAIL", 1}, {bestPassage, "farm.FORK", 0},
			{bestLine, "farm.PAIL", goat / max(goat, grain)}, {bestLine, "farm.RAKE", grain / max(goat, grain)},
			{byPassages, "farm.RAKE", 1}, {linesWithName, "farm.RAKE", 2},
		}
	},
}, {
	name: "history", target: "app.desk.close", requirement: "Throttle.", files: `
-- app/desk.py --
from app.kit import old, audit, limit
def close():
    old()
def merge():
    audit()
    limit()
-- app/kit.py --
def old(): ...
def audit(): ...
def limit(): ...
def fresh(): ...
def close():
    limit()
-- app/draft.py --
from app.kit import fresh
def sketch():
    fresh()
`,
	change: &Task{IsEdit: true, History: &history.Log{
		Commits: []history.Commit{
			commit("Tidy", changed("app/desk.py", "merge", "audit", "old")),
			commit("Throttle", changed("app/desk.py", "close", "limit old", "audit"), changed("app/kit.py", "close", "limit", "")),
			commit("Begin", made(changed("app/kit.py", "", "audit", ""))),
		},
		Uncommitted: commit("", made(changed("app/draft.py", "sketch", "fresh", "")), changed("app/kit.py", "", "fresh", "")),
	}},
	want: func(repo) []expected {
		const audit, limit, fresh = "app.kit.audit", "app.kit.limit", "app.kit.fresh"
		// The second commit has a likeness of 1 and two files. A site is near by 1 in the target's file, and by a half beside it.
		focus, second, third := 1/math.Sqrt(2), 1/(1+1./40), 1/(1+2./40)
		return []expected{
			{taskCommits, audit, 3}, {taskBestCommit, audit, 1}, {taskFileRecency, audit, 1}, {taskFunctionRecency, audit, 1. / 2},
			{taskUncommitted, audit, 2},
			{gainedByLike, limit, share(2 * focus)}, {gainedByLike, audit, 0}, {gainedByLikeNear, limit, share(1 + 0.5)},
			{gainedLately, limit, share(2*focus*math.Exp(-1./6), 1, math.Exp(-2./6))},
			{gainedLatelyNear, limit, share(second*1.25, 1, third/4)}, {gainedInFile, limit, share(second, 1)},
			{gainedWithFile, limit, share(second * focus)}, {gainedInFunction, limit, share(second)}, {gainedInFunction, audit, 0},
			{gainedInNamesakes, limit, share(second * 0.6)}, {gainedWithBody, limit, share(second * 1 / 12 / 12)},
			{gainedInstead, audit, share(1. / 9)}, {gainedInNewFiles, audit, share(third / 4)}, {gainedAnywhere, audit, share(2, 2*focus)},
			{gainedRecency, limit, 1. / 2}, {gainedBestLikeness, limit, 1}, {gainedTrend, audit, (1 + 1./3) / 2}, {lostLately, audit, 0.5 / 2},

			{fileRecency, audit, 1. / 2}, {fileYouth, audit, 1. / 3}, {fileChanges, audit, (focus + 1) / 3}, {fileByLike, audit, share(focus)},
			{fileWithFile, audit, focus / (2 + focus)},
			{changedRecency, audit, 1. / 3}, {changedFirstRecency, audit, 1. / 3}, {changedByLike, limit, share(focus)}, {changedByLike, audit, 0},
			{changedWithFile, limit, focus / (2 + focus)}, {changedWithFunction, limit, focus / (1 + focus)},

			{fileUncommitted, audit, 1}, {changedUncommitted, fresh, 1}, {changedUncommitted, audit, 0}, {gainedUncommitted, fresh, 1},
			{byUncommitted, fresh, share(1)}, {byLikeCommits, limit, share(1)}, {byRecentCommits, audit, share(1, second/4)},
		}
	},
}}

func TestANewClassGetsItsSiblingsAndTheirBase(t *testing.T) {
	baseAlone, _, _ := strings.Cut(senders, "-- send/mail.py")
	for _, c := range []struct{ files, target, want string }{
		{senders, "send/sms.py::Sms.send", "Sender; Mail; Mail.send"},
		{senders, "far/away/sms.py::Sms.send", "Sender; Mail; Mail.send"},
		// With no sibling, the name tells the base.
		{baseAlone, "send/sms.py::SmsSender.send", "Sender; ; "},
		{shelves, "report/chart.py::Chart.draw", "; ; "},
	} {
		result := openRepo(t, c.files).retrieve(scene{target: c.target, requirement: "Text the user.", change: &Task{}}, 15)
		var parts []string
		for _, entities := range [][]*code.Entity{{result.Base}, result.Siblings, firstOf(result.Examples, len(result.Siblings))} {
			var names []string
			for _, e := range slices.DeleteFunc(entities, func(e *code.Entity) bool { return e == nil }) {
				names = append(names, e.LocalName())
			}
			parts = append(parts, strings.Join(names, " "))
		}
		if got := strings.Join(parts, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.target, got, c.want)
		}
	}
}

func TestACounterpartDoesNotVoteForItsOwnClassesMembers(t *testing.T) {
	files := strings.Replace(senders, `self.post("mail")`, `self.post(self.close())`, 1)
	rows := openRepo(t, files).rank(scene{target: "send/sms.py::Sms.send", requirement: "Text the user.", change: &Task{}})
	if inherited, own := rows["send.base.Sender.post"][voters], rows["send.mail.Mail.close"]; inherited != 1 || own != nil && own[voters] != 0 {
		t.Errorf("the base's method has %v voters, and the sibling's has the signals %v", inherited, own)
	}
}
