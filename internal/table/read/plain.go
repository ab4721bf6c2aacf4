package read

// Plain text has no markup to say where a table is. Each line is split in the
// clearest way that it allows: at bars, tabs, wide gaps, a colon, or last at
// single spaces, where numbers stand alone and words run together. A run of
// lines that split alike and hold figures is a table.

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/chars"
)

type lineKind int

const (
	prose lineKind = iota
	barred
	tabbed
	spaced    // by wide gaps, or figures between single spaces
	delimited // by commas or semicolons, from a header on
	paired    // "name: value"
)

type plainLine struct {
	line
	kind   lineKind
	fields []line // by bars, tabs, colon or wide gaps
	words  []line // by single spaces
	ruled  bool   // a rule is drawn under it
}

// A row's label, or the name in "name: value", has at most this many words.
const longestLabel = 6

// A longer line of plain text is no row of a table.
const longestLine = 1 << 20

func (r *pageReader) readPlain() {
	var run []plainLine
	var above []line // the line before the run, which may be its header
	blanks := 0
	end := func() {
		r.readRun(above, run)
		run, above = nil, nil
	}
	lines := r.lines()
	for i, l := range lines {
		text := l.content()
		if isRule(text) {
			if len(run) > 0 {
				run[len(run)-1].ruled = true
			}
			continue
		}
		if text == "" {
			blanks++
			if blanks > 2 {
				end()
			}
			continue
		}
		next := r.classify(l, run)
		if isBanner(lines, i) {
			next = plainLine{line: l}
		} else if next.kind == prose && r.standsAlone(lines[i:], run, blanks > 0) {
			next = plainLine{line: l, kind: spaced, fields: withoutBlanks([]line{l})}
		}
		if len(run) > 0 && (next.kind != run[0].kind || next.kind == paired && blanks > 0 && !countsOn(run[0], next)) {
			end()
		}
		if next.kind == prose {
			above = []line{l}
		} else {
			if len(run) > 0 && blanks > 0 {
				run = append(run, plainLine{kind: next.kind})
			}
			run = append(run, next)
			if next.end() < l.end() {
				end()
			}
		}
		blanks = 0
	}
	end()
}

// countsOn reports whether the names of two pairs differ only in a number, as "Level 1" and "Level 2" do.
func countsOn(first, next plainLine) bool {
	stem := func(l plainLine) string { return strings.Trim(Key(l.fields[0].text), "0123456789") }
	return chars.HasDigits(first.fields[0].text) && chars.HasDigits(next.fields[0].text) && stem(first) == stem(next)
}

// isBanner reports whether a line is a title between two rules, with no rows under it.
func isBanner(lines []line, i int) bool {
	return i > 0 && i+2 < len(lines) && lines[i+2].content() == "" && isRule(lines[i+1].content()) && isRule(lines[i-1].content()) &&
		(i == 1 || lines[i-2].content() == "")
}

// standsAlone reports whether the first line is a row with only one cell, which needs a ruled header to be told from prose.
func (r *pageReader) standsAlone(lines []line, run []plainLine, afterBlank bool) bool {
	isRuled := len(lines) > 2 && isRule(lines[1].content())
	if len(run) == 0 || afterBlank || run[0].kind != spaced {
		return isRuled && r.isValue(lines[2])
	}
	hasRule := slices.ContainsFunc(run[:min(len(run), mostHeaderRows)], func(l plainLine) bool { return l.ruled })
	return isRuled && !hasRule && len(run) < mostHeaderRows || hasRule && r.isValue(lines[0])
}

// readRun makes tables of a run of lines of one kind. Empty rows are among them.
func (r *pageReader) readRun(above []line, run []plainLine) {
	if len(run) == 0 || r.err != nil {
		return
	}
	table := &Table{}
	for _, fields := range r.fieldsOf(run) {
		table.Rows = append(table.Rows, r.cells(fields, anyMarkup))
	}
	if run[0].kind == spaced {
		if lacksCorner(table.Rows, above) {
			table.Rows[0] = slices.Insert(table.Rows[0], 0, Cell{Span: pointAt(r.file, run[0].start)})
		}
		markAdrift(table.Rows)
	}
	markRuledHeader(table.Rows, slices.IndexFunc(run, func(l plainLine) bool { return l.ruled })+1)
	start := run[0].start
	table.Span = pointAt(r.file, start)
	if run[0].kind == spaced && len(above) > 0 && !table.Rows[0][0].is(heading) {
		if header := r.headerFor(table, above[0]); header != nil {
			table.Rows, start = slices.Insert(table.Rows, 0, header), above[0].start
		}
	}
	r.err = table.square(r.room)
	if r.err != nil || countFilledRows(table) < 2 {
		return
	}
	// The vaguer the way that lines are split, the more it takes to tell a table from prose.
	needed := 2
	switch kind := run[0].kind; {
	case kind == barred, kind == tabbed && len(table.Rows) > 2:
		needed = 0
	case kind == tabbed, table.Rows[0][0].is(heading):
		needed = 1
	}
	if countAllFigures(table) < needed {
		return
	}
	r.blankOut(start, run[len(run)-1].end())
	r.tables = append(r.tables, table.split()...)
}
