package read

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/inline"
)

// headingLevel returns 2 for "== Title ==" and "## Title", and 0 for an ordinary line.
func headingLevel(text string) int {
	if text == "" || text[0] != '#' && (text[0] != '=' || !strings.HasSuffix(text, "=")) || strings.Trim(text, "#= ") == "" {
		return 0
	}
	return len(text) - len(strings.TrimLeft(text, text[:1]))
}

const mostProse = 200

// findCaptions gives each table the two lines before it and the headings that it stands under. It keeps the prose too.
func (r *pageReader) findCaptions() {
	tables := slices.SortedStableFunc(slices.Values(r.tables), byPlace)
	var headings [7]line
	var leads [2]line
	for _, l := range append(r.lines(), line{start: len(r.rest)}) {
		text := l.content()
		for ; len(tables) > 0 && tables[0].Span.Start <= l.end() && (text == "" || tables[0].Span.Start <= l.start); tables = tables[1:] {
			kinds := anyMarkup
			if first := tables[0].Rows[0]; len(first) > 0 && first[0].traits&anyMarkup == markdownMarkup {
				kinds = markdownMarkup
			}
			for _, above := range slices.Concat(leads[:], headings[:]) {
				if caption := r.caption(above, kinds); caption.Text != "" {
					tables[0].Captions = append(tables[0].Captions, caption)
				}
			}
			leads = [2]line{}
		}
		if level := headingLevel(text); level > 0 {
			inner := max(len(headings)-level, 0)
			clear(headings[:inner])
			headings[inner], leads = l, [2]line{}
		} else if !isRule(text) && !strings.HasPrefix(text, "```") && text != "" {
			leads = [2]line{l, leads[0]}
			if len(r.prose) < mostProse {
				r.prose = append(r.prose, r.caption(l, anyMarkup))
			}
		}
	}
}

// caption reads a line without the marks of a heading. One that is too long is blank.
func (r *pageReader) caption(l line, kinds trait) Cell {
	text, source := strings.Trim(l.text, "#= \t\x00"), r.file.Text[l.start:l.end()]
	switch {
	case text == "" || len(text) >= inline.Reach:
		return Cell{}
	case strings.HasPrefix(source, "[b]") && strings.HasSuffix(source, "[/b]"):
		text, _ = inline.Text(source, inline.BBCode)
		return Cell{Text: text, Span: trimmed(r.file, l.start, l.end()), traits: bbcodeMarkup}
	}
	start := l.start + strings.Index(l.text, text)
	return r.cell(start, start+len(text), kinds)
}
