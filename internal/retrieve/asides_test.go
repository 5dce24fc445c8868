package retrieve

import "testing"

func TestWithoutAsides(t *testing.T) {
	const sketch, unclosed = "Do this:\n```\nsplit(path)\n```\n", "Do this:\n```\nload(path)\n"
	for requirement, want := range map[string]string{
		"Loads it.\n```ts\nload(open(path))\n```\n @see {@link save}\n@throws Missing": "Loads it.\n@throws Missing",
		sketch:   sketch,
		unclosed: unclosed,
	} {
		if got := withoutAsides(requirement, "load"); got != want {
			t.Errorf("%q gives %q, want %q", requirement, got, want)
		}
	}
}
