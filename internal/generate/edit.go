package generate

import (
	"featlens/internal/check"
	"featlens/internal/lang"
	"featlens/internal/prompt"
	"featlens/internal/text"
	"featlens/internal/usage"
)

// present returns the function that is to be edited, as a model may see it.
func (t *Task) present() string {
	whole := t.draft.Target.Whole
	return text.Printable(lang.Indentation(t.draft.Text[lang.LineStart(t.draft.Text, whole.Start):]) + text.SecretCutter(t.draft.Text)(whole.Start, whole.End))
}

// askForEdit shows the function once more if the context's budget cost it a line, which the reply would then lack too.
func (t *Task) askForEdit(what, requirement string) (request string) {
	if !t.ShowsWholeCode {
		request = "This is the whole function as it is now:\n\n" + prompt.Fenced(t.Snapshot.Fence(t.Target.Path), t.present()) + "\n"
	}
	request += "Now change " + what + " in this way:\n\n" + requirement +
		"\nKeep everything else in it as it is, comments included. Change its name, signature, decorators or documentation " +
		"only where that calls for it. Its callers are changed separately."
	if len(t.secrets.list) > 0 {
		request += " Copy each " + text.Hidden + " as it stands, with its line: it marks a secret, which is put back afterwards."
	}
	return request + "\n\nReply with the complete changed function in one code block, with its decorators and documentation, and no line left out.\n"
}

// checkRoom fails if a reply couldn't even repeat the function that is to be edited.
func (t *Task) checkRoom(maxTokens int) error {
	if t.draft.Change == "" {
		return nil
	}
	if tokens := prompt.Tokens(t.present()); tokens > maxTokens {
		return usage.Errorf("%s has about %d tokens, and a reply may have only %d; raise --max-tokens, or choose a function within it",
			t.Target.Name, tokens, maxTokens)
	}
	return nil
}

// reportEdit adds what only an edit can have: harmed secrets, restored decorators and affected callers.
func (a *attempt) reportEdit(g *Generation) {
	whole := a.now.Function.Whole
	g.Flaws = append(g.Flaws, a.secrets.harm(a.now.Text[whole.Start:whole.End], a.now.Text, a.draft.Change)...)
	for _, part := range a.now.Kept {
		g.Notes = append(g.Notes, "The reply left out "+prompt.Safe(part)+", which was kept; to remove it, name it in the requirement.")
	}
	after := a.now.revision
	for _, found := range check.Callers(a.before, after, a.before.File.Entities[a.draft.Target.Index], a.now.written[0]) {
		affected := Affected{after.Graph.Name(found.Entity), found.Entity.File.Path, int(found.Line), prompt.Safe(found.Reason)}
		if found.IsBroken {
			g.Breaks = append(g.Breaks, affected)
		} else {
			g.ToCheck = append(g.ToCheck, affected)
		}
	}
}
