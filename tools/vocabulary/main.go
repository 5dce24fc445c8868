// Command vocabulary counts the words in the projects named on its command
// line. It prints, for each term, its commonest spelling and how many projects
// and paragraphs have it, after a first line with the number of paragraphs.
//
// It counts paragraphs and not entities, so that it needs no parser and the
// vocabulary doesn't change when one does.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/all"
	"featlens/internal/source"
	"featlens/internal/text"
)

// maxProjectBytes keeps a few large projects from deciding what is common.
const maxProjectBytes = 2 << 20

type usage struct {
	spellings                  map[string]int
	projects, paragraphs       int
	lastProject, lastParagraph int
}

type census struct {
	analyzer            *text.Analyzer
	terms               map[code.Term]*usage
	project, paragraphs int
}

func main() {
	c := census{analyzer: text.NewAnalyzer(), terms: map[code.Term]*usage{}}
	for _, dir := range os.Args[1:] {
		if err := c.addProject(dir); err != nil {
			log.Fatal(err)
		}
	}
	out := bufio.NewWriter(os.Stdout)
	_, _ = fmt.Fprintln(out, c.paragraphs)
	for _, term := range slices.Sorted(maps.Keys(c.terms)) {
		u := c.terms[term]
		commonest := slices.MaxFunc(slices.Sorted(maps.Keys(u.spellings)), func(a, b string) int { return u.spellings[a] - u.spellings[b] })
		_, _ = fmt.Fprintf(out, "%d\t%s\t%d\t%d\n", term, commonest, u.projects, u.paragraphs)
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
}

func (c *census) addProject(dir string) error {
	c.project++
	languages := all.Languages()
	listing, err := languages.List(context.Background(), dir)
	if err != nil {
		return err
	}
	// Hash order spreads the sample over the whole project.
	slices.SortStableFunc(listing.Files, func(a, b source.File) int { return int(text.Hash(a.Path)) - int(text.Hash(b.Path)) })
	read := 0
	for _, file := range listing.Files {
		language, role := languages.Of(file.Path)
		if role != lang.Source || read > maxProjectBytes {
			continue
		}
		raw, err := source.Read(dir, file.Path)
		if err != nil {
			return err
		}
		if decoded, err := lang.Decode(language, raw); err == nil {
			read += len(decoded)
			for paragraph := range strings.SplitSeq(string(decoded), "\n\n") {
				c.addParagraph(paragraph)
			}
		}
	}
	return nil
}

func (c *census) addParagraph(paragraph string) {
	c.paragraphs++
	for word := range text.Words(paragraph) {
		term, ok := c.analyzer.Term(word)
		if !ok {
			continue
		}
		u := c.terms[term]
		if u == nil {
			u = &usage{spellings: map[string]int{}}
			c.terms[term] = u
		}
		if u.lastParagraph != c.paragraphs {
			u.lastParagraph = c.paragraphs
			u.paragraphs++
			u.spellings[strings.Clone(strings.ToLower(word))]++
		}
		if u.lastProject != c.project {
			u.lastProject = c.project
			u.projects++
		}
	}
}
