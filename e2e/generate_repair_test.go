package e2e

import (
	"testing"

	"featlens/internal/llm/llmtest"
)

func TestARepairRequestShowsTheRealMembers(t *testing.T) {
	t.Parallel()
	r := newRepo(t, `-- go.mod --
module example.com/m
-- acct/acct.go --
package acct

type Account struct {
	Hostname string
	hidden   bool
}

func (a *Account) Close() error { return nil }

func Open() *Account { return nil }
-- other/other.go --
package other

type Account struct{ Namesake int }
-- main.go --
package main

import "example.com/m/acct"

func move(a *acct.Account) {}
-- bank.py --
class Base:
    def audit(self): pass

class Bank(Base):
    def charge(self, cents): pass

def pay(bank: Bank):
    pass
-- Bank.java --
class Bank {
    record Card(String number) {}

    void pay(Card card) {}
}
-- bank.ts --
interface Card { expiry: Date }

export function pay(card: Card) {}
`)
	for target, c := range map[string]struct {
		reply string
		shows []string
	}{
		"main.go::move":  {"func move(a *acct.Account) { a.Host = acct.Dial() }", []string{"Hostname string", "Close()", "func Open()"}},
		"bank.py::pay":   {"def pay(bank: Bank):\n    Bank.bill(bank, 1)", []string{"def charge(self, cents)", "def audit(self)"}},
		"Bank.java::pay": {"void pay(Card card) { card.digits(); }", []string{"String number"}},
		"bank.ts::pay":   {"export function pay(card: Card) { return card.expires }", []string{"expiry: Date"}},
	} {
		server := r.withModel(llmtest.Step{Text: "```\n" + c.reply + "\n```"})
		r.try("generate", target, "-r", "Do it.", "--method", "none")
		requests := server.Requests()
		if len(requests) != 2 {
			t.Fatalf("%s took %d requests", target, len(requests))
		}
		mustOmit(t, requests[0].Body, c.shows...)
		mustContain(t, requests[1].Body, c.shows...)
		mustOmit(t, requests[1].Body, "Namesake", "hidden")
	}
}
