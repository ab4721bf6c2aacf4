package editor

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/savant/savant/docs"
)

// A section is a heading of the manual's page of words. It says where the words below it may stand.
type section string

const (
	declarations     section = "Declarations"
	declarationParts section = "Parts of a declaration"
	domains          section = "Domains"
	formats          section = "Formats"
	processParts     section = "Parts of a process"
	statements       section = "Statements"
	expressions      section = "Expressions"
	values           section = "Values"
	operators        section = "Operators"
	functions        section = "Functions"
)

var keywordSections = []section{declarations, declarationParts, processParts, statements, expressions, operators}

// words returns the language's own words. They are read from the manual, so that each is described in one place.
var words = sync.OnceValue(func() map[section][]Item {
	row := regexp.MustCompile("^\\| \\[(.+?)\\]\\((\\w+)\\.md(.*?)\\) \\| `(.+?)` \\| (.+) \\|")
	all := map[section][]Item{}
	var current section
	for line := range strings.Lines(docs.Words) {
		if heading, isHeading := strings.CutPrefix(line, "## "); isHeading {
			current = section(strings.TrimSpace(heading))
		}
		if cells := row.FindStringSubmatch(line); cells != nil {
			word := Item{Name: cells[1], Kind: current.kind(), Form: cells[4], Help: cells[5] + ".", Manual: "reference/" + cells[2] + cells[3]}
			all[current] = append(all[current], word)
		}
	}
	return all
})

func (s section) kind() Kind {
	switch s {
	case functions:
		return Function
	case values:
		return Value
	case domains:
		return Domain
	case formats:
		return Format
	}
	return Keyword
}

func wordsOf(sections ...section) []Item {
	var items []Item
	for _, s := range sections {
		items = append(items, words()[s]...)
	}
	return items
}

// Keywords returns the words that a highlighter should colour, in order.
func Keywords() []string {
	var names []string
	for _, word := range wordsOf(keywordSections...) {
		names = append(names, word.Name)
	}
	slices.Sort(names)
	return names
}
