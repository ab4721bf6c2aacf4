package read

// A page may mix kinds of markup, so every reader has its turn. Each works on
// a copy of the text in which what has been read so far is blanked out, byte
// for byte, so that offsets into the copy are offsets into the file. What is
// left at the end is searched for plain-text tables, and for the headings and
// lines that introduce each table.

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/inline"
)

// hidden stands in the copy for bytes that take no room on the page.
const hidden = 0

// includeOnly starts what a wiki shows only where the page is used as a template.
const includeOnly = "<includeonly>"

type pageReader struct {
	file   *diag.File
	rest   []byte // the copy
	room   *cellRoom
	known  func(header string) bool
	tables []*Table
	prose  []Cell
	err    error
}

// readMarkup gives the tables that have markup first, so that their numbers
// are the ones that an editor counts, and then infoboxes and plain text.
func readMarkup(file *diag.File, known func(string) bool, room *cellRoom) *pageReader {
	r := &pageReader{file: file, rest: []byte(file.Text), room: room, known: known}
	r.hideBetween("<!--", "-->", hidden)
	r.hideBetween(includeOnly, "</includeonly>", hidden)
	r.hideBetween("\x1b[", "m", hidden) // a terminal's colour codes
	r.hideBetween("<nowiki>", "</nowiki>", 'x')
	for _, tag := range []string{"nobbc", "noparse"} {
		r.hideBetween("["+tag+"]", "[/"+tag+"]", 'x')
	}
	ruled := r.readRuled()
	r.readWikitext()
	r.readHTML()
	r.readBBCode()
	r.hideTags()
	r.readMarkdown()
	slices.SortStableFunc(r.tables, byPlace)
	marked := len(r.tables)
	r.tables = append(r.tables, ruled...)
	r.readInfoboxes()
	r.readTemplateLists()
	r.readLabelled()
	r.readPlain()
	slices.SortStableFunc(r.tables[marked:], byPlace)
	r.findCaptions()
	return r
}

func byPlace(a, b *Table) int { return cmp.Compare(a.Span.Start, b.Span.Start) }

func (r *pageReader) hideBetween(opener, closer string, filler byte) {
	for at := 0; ; {
		start := bytes.Index(r.rest[at:], []byte(opener))
		if start < 0 {
			return
		}
		length := bytes.Index(r.rest[at+start:], []byte(closer))
		if length < 0 {
			return
		}
		start, at = at+start, at+start+length+len(closer)
		// A whole table there is a template's, and what its source is given for.
		if opener != includeOnly || !hasTableMarkup(r.file.Text[start:at]) {
			r.overwrite(start, at, filler)
		}
	}
}

func (r *pageReader) overwrite(start, end int, filler byte) {
	for i := start; i < end; i++ {
		r.rest[i] = filler
	}
}

// blankOut removes what has been read from the copy, and leaves a line break in its place.
func (r *pageReader) blankOut(start, end int) {
	r.overwrite(start, end, hidden)
	if start < end {
		r.rest[start] = '\n'
	}
}

func (r *pageReader) cell(start, end int, kinds trait) Cell {
	for start < end && (r.rest[start] == hidden || r.rest[start] == ' ') {
		start++
	}
	for start < end && (r.rest[end-1] == hidden || r.rest[end-1] == ' ' || r.rest[end-1] == '\n') {
		end--
	}
	span := trimmed(r.file, start, end)
	text, sureness := inline.Text(span.Source(), kinds.markup())
	kinds |= [...]trait{inline.Presumed: presumed, inline.Unexpanded: unexpanded}[sureness]
	return Cell{Text: text, Span: span, traits: kinds}
}

// hideTags leaves the copy with the lines that a reader sees, and writes headings as Markdown does.
func (r *pageReader) hideTags() {
	text := string(r.rest)
	for at := 0; at < len(text); at++ {
		var name string
		var closing bool
		var size int
		switch text[at] {
		case '<':
			name, closing, size = inline.TagAt(text[at:], '>')
		case '[':
			name, closing, size = inline.TagAt(text[at:], ']')
			if !inline.IsBBCodeTag(name) {
				continue
			}
		case '&':
			if strings.HasPrefix(text[at:], "&nbsp;") {
				r.overwrite(at, at+len("&nbsp;"), hidden)
				r.rest[at] = ' '
			}
		}
		switch {
		case size == 0:
			continue
		case !closing && len(name) == 2 && name[0] == 'h' && chars.IsDigit(name[1]):
			r.blankOut(at, at+size)
			copy(r.rest[at+1:], "###"[:min(max(name[1]-'0', 1), 3)])
		case chars.IsOneOf(name, "br") && text[at] == '<' && strings.HasPrefix(text[at+size:], "\n"):
			r.overwrite(at, at+size, hidden)
		case chars.IsOneOf(name, "br") && isInPipeRow(text, at):
		case name == "dt" && closing:
			r.overwrite(at, at+size, hidden)
			copy(r.rest[at:], ": ")
		case name == "li" && closing:
			r.overwrite(at, at+size, hidden)
		case chars.IsOneOf(name, "br p div li dt dl ul ol pre code quote blockquote spoiler title h1 h2 h3 h4 h5 h6") && (name != "code" || text[at] == '['):
			r.blankOut(at, at+size)
		case !chars.IsOneOf(name, "sup ref s del strike"):
			r.overwrite(at, at+size, hidden)
		}
		at += size - 1
	}
}

func isInPipeRow(text string, at int) bool {
	before := text[max(at-inline.Reach, 0):at]
	return strings.Contains(before[strings.LastIndexByte(before, '\n')+1:], "|")
}
