package marker

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// markdownBlockStart matches up to the mark that would make a line a heading, a quotation, a list or a rule.
var markdownBlockStart = pattern(`^(?:[#>=]|[-+]\B|\d+[.)]\B)`)

// PutFigure replaces a marker's text with a few words that are already escaped. It keeps the space around the old ones.
// A figure that is words, and not numbers, may also replace other words.
func (p *Page) PutFigure(m *Marker, figure string, isWords bool) error {
	const plainSpaces = " \t\r\n"
	old := m.content.Source()
	before := old[:len(old)-len(strings.TrimLeft(old, plainSpaces))]
	after := old[max(len(strings.TrimRight(old, plainSpaces)), len(before)):]
	if before == old && m.IsBlock() {
		before, after = m.lineEnd+p.margin(m), m.lineEnd+p.margin(m)
	}
	// A wiki drops comments first, so "|<!-- … -->-5" would start a row of the table that it is in.
	if figure != "" && p.Markup == Wikitext && before == "" && strings.HasSuffix(p.File.Text[:m.opening.Start], "|") {
		figure = strings.NewReplacer("-", "&#45;", "+", "&#43;").Replace(figure[:1]) + figure[1:]
	}
	start := markdownBlockStart().FindString(figure)
	if start != "" && p.Markup == Markdown && strings.ContainsAny(before, "\r\n") {
		figure = start[:len(start)-1] + `\` + figure[len(start)-1:]
	}
	if m.argument != outside {
		figure = strings.ReplaceAll(figure, "=", "&#61;")
	}
	m.fresh = before + p.writable(figure) + after
	return p.checkOverwrite(m, 0, isWords)
}

// PutLines replaces a marker's text with whole lines, such as a table's, ended as the page ends its own.
func (p *Page) PutLines(m *Marker, lines string) error {
	p.setLines(m, lines)
	return p.checkOverwrite(m, 1, false)
}

func (p *Page) setLines(m *Marker, lines string) {
	if p.Markup == Markdown { // some of its readers need a blank line between a table and a comment
		lines = "\n" + lines + "\n"
	}
	lines = m.argument.protect(lines)
	var fresh strings.Builder
	end, margin := m.lineEnd, p.margin(m)
	for line := range strings.Lines(lines) {
		fresh.WriteString(end + strings.TrimRight(margin+p.writable(line), " \t\n"))
	}
	// An editor that changes only how lines end has not made them stale.
	m.fresh = fresh.String() + end + margin
	if slices.Equal(trimmedLines(m.fresh), trimmedLines(m.content.Source())) {
		m.fresh = m.content.Source()
	}
}

// writable turns all but ASCII into character references, which every markup reads, if the page might not keep it as it is.
// A wiki normalises what it saves, and would even join an accent at the start to the ">" that ends the comment before it.
func (p *Page) writable(text string) string {
	if !p.isLegacy && (p.Markup != Wikitext || norm.NFC.IsNormalString(commentEnd+text)) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if r < utf8.RuneSelf {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "&#%d;", r)
		}
	}
	return b.String()
}

func trimmedLines(text string) (lines []string) {
	for text != "" {
		var line string
		line, text = cutLine(text)
		lines = append(lines, strings.TrimRight(line, " \t"))
	}
	return lines
}

var markdownMargin = pattern(`^([ \t>]|[-*+] |\d+[.)] )*`)

// margin returns the indent of the marker's line, which keeps a table inside its list item or quotation.
func (p *Page) margin(m *Marker) string {
	if p.Markup == Wikitext {
		return ""
	}
	line := m.linePrefix
	if p.Markup != Markdown {
		return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	}
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, markdownMargin().FindString(line))
}
