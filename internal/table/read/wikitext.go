package read

import (
	"strings"

	"github.com/savant/savant/internal/table/inline"
)

// readWikitext reads {| … |} tables by MediaWiki's rules: what a line does is decided by how it starts.
func (r *pageReader) readWikitext() {
	if !strings.Contains(r.file.Text, "{|") {
		return
	}
	text := string(r.rest)
	var drafts []*draft
	for at := 0; at < len(text); at++ {
		end := lineEnd(text, at)
		rest := strings.TrimLeft(text[at:end], " \t\x00")
		start := end - len(rest)
		switch {
		case strings.HasPrefix(strings.TrimLeft(rest, ": "), "{|"):
			drafts = r.newDraft(start, drafts)
			r.blankOut(start, end)
		case len(drafts) == 0:
		case strings.HasPrefix(rest, "|}"):
			drafts = r.finish(drafts, at)
			r.blankOut(start, start+len("|}"))
		default:
			end = r.readWikiLine(drafts[len(drafts)-1], text, start)
		}
		at = end
	}
	for len(drafts) > 0 {
		drafts = r.finish(drafts, len(text))
	}
}

// readWikiLine reads a line inside a table, and returns where it ends: a template may carry it past a line break.
func (r *pageReader) readWikiLine(d *draft, text string, start int) int {
	end := lineEnd(text, start)
	switch rest := text[start:end]; {
	case strings.HasPrefix(rest, "|-"):
		r.closeCell(d, start)
		r.blankOut(start, end)
		d.startRow()
		return end
	case strings.HasPrefix(rest, "|+"):
		r.closeCell(d, start)
		end = r.readWikiCells(d, text, start, len("|+"), 0)
		d.isCaption = true
		return end
	case strings.HasPrefix(rest, "|"):
		return r.readWikiCells(d, text, start, 1, 0)
	case strings.HasPrefix(rest, "!"):
		return r.readWikiCells(d, text, start, 1, heading)
	case strings.HasPrefix(rest, "{{") && (!d.isOpen || strings.Count(text[start:min(end, start+inline.Reach)], "|") > 1):
		if r.readRowTemplate(d, line{start, rest}) {
			return end
		}
	}
	for start < len(text) && text[start] != '\n' {
		start += max(enclosedLength(text[start:]), 1)
	}
	return start
}

func (r *pageReader) readWikiCells(d *draft, text string, at, markLength int, kind trait) int {
	kind |= wikiMarkup | htmlMarkup
	var mayHaveAttributes bool
	open := func() {
		r.closeCell(d, at)
		r.blankOut(at, at+markLength)
		at += markLength
		d.openCell(at, "", kind)
		markLength, mayHaveAttributes = 2, true
	}
	for open(); at < len(text) && text[at] != '\n'; {
		switch rest := text[at:]; {
		case strings.HasPrefix(rest, "||"), kind&heading != 0 && strings.HasPrefix(rest, "!!"):
			open()
		case rest[0] == '|' && mayHaveAttributes:
			at++
			r.blankOut(d.start, at)
			d.openCell(at, text[d.start:at], kind)
			mayHaveAttributes = false
		default:
			mayHaveAttributes = mayHaveAttributes && !strings.HasPrefix(rest, "[[")
			at += max(enclosedLength(rest), 1)
		}
	}
	return at
}

// enclosedLength returns the length of the template or reference that starts s, whose pipes are its own.
func enclosedLength(s string) int {
	s = s[:min(len(s), inline.Reach)]
	switch {
	case strings.HasPrefix(s, "{{"):
		return inline.NestedEnd(s, "{{", "}}")
	case strings.HasPrefix(s, "<ref"):
		if tagEnd := strings.IndexByte(s, '>'); tagEnd > 0 && s[tagEnd-1] != '/' {
			return max(strings.Index(s, "</ref>"), 0)
		}
	}
	return 0
}
