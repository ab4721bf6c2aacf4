package read

// No library gives the place of each cell in wikitext, which messages and fixes need.

import (
	"strings"

	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/inline"
)

// pipeWord stands for a pipe, so that a table can be written inside a template.
const pipeWord = "{{!}}"

func hasWikiTable(text string) bool {
	return strings.Contains(text, "{|") || strings.Contains(text, "{"+pipeWord)
}

// markLength returns the length of a mark such as "|-" at the start of s, in either spelling of its pipes, or 0.
func markLength(s, mark string) int {
	length := 0
	for _, c := range []byte(mark) {
		switch {
		case c == '|' && strings.HasPrefix(s[length:], pipeWord):
			length += len(pipeWord)
		case length < len(s) && s[length] == c:
			length++
		default:
			return 0
		}
	}
	return length
}

// readWikitext reads {| … |} tables by MediaWiki's rules: what a line does is decided by how it starts.
func (r *pageReader) readWikitext() {
	if !hasWikiTable(r.file.Text) {
		return
	}
	text := string(r.rest)
	var drafts []*draft
	for at := 0; at < len(text); at++ {
		end := lineEnd(text, at)
		rest := strings.TrimLeft(text[at:end], " \t\x00")
		start := end - len(rest)
		switch {
		case markLength(strings.TrimLeft(rest, ": "), "{|") > 0:
			drafts = r.newDraft(start, drafts)
			r.blankOut(start, end)
		case len(drafts) == 0:
		case markLength(rest, "|}") > 0:
			drafts = r.finish(drafts, at)
			r.blankOut(start, start+markLength(rest, "|}"))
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
	case markLength(rest, "|-") > 0:
		r.closeCell(d, start)
		r.blankOut(start, end)
		d.startRow()
		return end
	case markLength(rest, "|+") > 0:
		end = r.readWikiCells(d, text, start, markLength(rest, "|+"), 0)
		d.isCaption = true
		return end
	case markLength(rest, "|") > 0:
		return r.readWikiCells(d, text, start, markLength(rest, "|"), 0)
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

// readWikiCells reads the cells of a line, whose first mark has the given length.
func (r *pageReader) readWikiCells(d *draft, text string, at, firstMark int, kind trait) int {
	kind |= wikiMarkup | htmlMarkup
	var mayHaveAttributes bool
	open := func(mark int) {
		r.closeCell(d, at)
		r.blankOut(at, at+mark)
		at += mark
		d.openCell(at, "", kind)
		mayHaveAttributes = true
	}
	open(firstMark)
	for at < len(text) && text[at] != '\n' {
		switch rest := text[at:]; {
		case markLength(rest, "||") > 0:
			open(markLength(rest, "||"))
		case kind&heading != 0 && strings.HasPrefix(rest, "!!"):
			open(len("!!"))
		case mayHaveAttributes && markLength(rest, "|") > 0:
			at += markLength(rest, "|")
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

// enclosedLength returns the length of the template, tag, reference or formula that starts s, whose pipes are its own.
func enclosedLength(s string) int {
	s = s[:min(len(s), inline.Reach)]
	if s[0] != '<' {
		return inline.NestedEnd(s, "{{", "}}")
	}
	name, closing, size := inline.TagAt(s, '>')
	switch {
	case size == 0 || closing:
		return 0
	case chars.IsOneOf(name, "ref math pre syntaxhighlight") && s[size-2] != '/':
		return max(strings.Index(s, "</"+name+">"), 0)
	case strings.Contains(s[:size], "=") && !strings.Contains(s[:size], "\n"):
		return size
	}
	return 0
}
