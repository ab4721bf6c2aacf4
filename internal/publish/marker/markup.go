package marker

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/write"
)

// Markup is what a page is written in. It is also the name of the format that writes its tables.
type Markup string

// The kinds of markup.
const (
	Wikitext Markup = "wikitext"
	Markdown Markup = "markdown"
	HTML     Markup = "html"
)

// markupOf returns "" unless the name or the text is clear.
func markupOf(name, text string) Markup {
	for _, format := range write.Formats() {
		if format.Escape != nil && slices.Contains(format.Extensions, strings.ToLower(filepath.Ext(name))) {
			return Markup(format.Name)
		}
	}
	shows := func(signs string) bool { return regexp.MustCompile(signs).MatchString(text) }
	switch {
	case shows(`(?i)<html|<!doctype html`):
		return HTML
	case shows(`(?m)^\{\||^==.*==\s*$`):
		return Wikitext
	case shows("(?m)^##+ |^```|\\| *:?---"):
		return Markdown
	case shows(`\[\[|'''|\{\{`):
		return Wikitext
	case shows(`(?m)^# `):
		return Markdown
	case shows(`(?i)</(table|p|div)>`):
		return HTML
	}
	return ""
}

// verbatimTags hold text that is shown or run as it stands, so that a marker in one is only an example.
var verbatimTags = map[Markup][]string{
	Wikitext: {"nowiki", "pre", "syntaxhighlight", "source"},
	HTML:     {"script", "style", "textarea"},
	Markdown: {"script", "style", "textarea"},
}

// quoter measures quoted code. It remembers what has no end, so that a page of openings is still read in one pass.
type quoter struct {
	text    string
	markup  Markup
	endless map[string]int // for an opening, how far its end has been sought in vain
}

// lengthAt returns the length of the quoted code that starts at a place, or 0.
func (q *quoter) lengthAt(at int) int {
	c := q.text[at]
	switch {
	case c == '<':
		return q.element(at)
	case q.markup != Markdown:
		return 0
	case c == '\\':
		return 2
	case c == '`' || c == '~':
		return q.code(at)
	}
	return 0
}

func (q *quoter) element(at int) int {
	for _, tag := range verbatimTags[q.markup] {
		rest, found := cutWord(q.text[at+1:], tag)
		if !found || rest == "" || !strings.ContainsAny(rest[:1], "> \t\r\n") || at < q.endless[tag] {
			continue
		}
		attributes, _, _ := strings.Cut(rest, ">")
		if strings.HasSuffix(attributes, "/") {
			return len(q.text) - len(rest) + len(attributes) - at
		}
		for found = true; found; {
			_, rest, found = strings.Cut(rest, "</")
			if after, isEnd := cutWord(rest, tag, ">"); isEnd {
				return len(q.text) - len(after) - at
			}
		}
		q.endless[tag] = len(q.text)
	}
	return 0
}

// code measures Markdown's fenced block, or its code within a paragraph.
func (q *quoter) code(at int) int {
	const longestMargin = 40
	rest := strings.TrimLeft(q.text[at:], q.text[at:at+1])
	marks, before := q.text[at:len(q.text)-len(rest)], q.text[max(at-longestMargin, 0):at]
	startsLine := strings.Trim(before[strings.LastIndexAny(before, "\r\n")+1:], " \t>-*+.0123456789") == ""
	if len(marks) >= 3 && startsLine {
		info, _ := cutLine(rest)
		if marks[0] == '~' || !strings.Contains(info, "`") {
			return len(q.text) - len(afterFence(rest, marks)) - at
		}
	}
	if marks[0] == '~' || at < q.endless[marks] {
		return len(marks)
	}
	for i := 0; i < len(rest); i++ {
		run := len(rest[i:]) - len(strings.TrimLeft(rest[i:], "`"))
		if run == len(marks) {
			return 2*len(marks) + i
		}
		i += max(run-1, 0)
		if rest[i] == '\n' || rest[i] == '\r' {
			_, next := cutLine(rest[i:])
			line, _ := cutLine(next)
			if strings.TrimSpace(line) == "" || strings.HasPrefix(line, commentStart) {
				q.endless[marks] = at + i
				return len(marks)
			}
		}
	}
	q.endless[marks] = len(q.text)
	return len(marks)
}

func afterFence(text, fence string) string {
	for _, text = cutLine(text); text != ""; {
		var line string
		line, text = cutLine(text)
		line = strings.Trim(line, " \t>")
		if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
			break
		}
	}
	return text
}

func cutLine(text string) (line, rest string) {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return text, ""
	}
	if strings.HasPrefix(text[end:], "\r\n") {
		return text[:end], text[end+2:]
	}
	return text[:end], text[end+1:]
}
