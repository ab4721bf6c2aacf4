package read

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"
)

const strokeGap = "─  ─"

func isStrokedRule(text string) bool {
	return strings.Trim(text, "─ ") == "" && strings.Contains(text, strokeGap)
}

// isLoneCell reports whether the ith line is the rule of a table with one cell, under a title such as "level = 3".
func isLoneCell(lines []line, i int) bool {
	return i > 1 && i+2 < len(lines) && lines[i].text != "" && strings.Trim(lines[i].text, "─") == "" &&
		strings.Contains(lines[i-2].text, " = ") && lines[i+2].content() == "" && !strings.Contains(lines[i+1].content(), "  ")
}

// readRuled reads the plain tables whose rule, as in "───  ─────", shows where
// each column is. Their cells may hold any text, or none, and nothing in them is markup.
func (r *pageReader) readRuled() (tables []*Table) {
	if !strings.Contains(r.file.Text, "─") {
		return nil
	}
	lines := r.lines()
	for i := 1; i < len(lines) && r.err == nil; i++ {
		if !isStrokedRule(lines[i].text) && !isLoneCell(lines, i) {
			continue
		}
		rule := []rune(lines[i].text)
		var rows [][]Cell
		first, last := i, i
		for ; first > 0 && i-first < mostHeaderRows; first-- {
			fields := cutByRule(lines[first-1], rule)
			if fields == nil || first < i && len(withoutBlanks(slices.Clone(fields[1:]))) == 0 { // a title stays in the first column
				break
			}
			rows = slices.Insert(rows, 0, r.cells(fields, heading))
		}
		for ; last+1 < len(lines); last++ {
			fields := cutByRule(lines[last+1], rule)
			r.err = r.room.take(len(fields), &Table{Span: pointAt(r.file, lines[first].start)})
			if fields == nil || r.err != nil {
				break
			}
			rows = append(rows, r.cells(fields, 0))
		}
		// A row that does not fit leaves the table to the other reader.
		if r.err != nil || first == i || last == i || last+1 < len(lines) && strings.Contains(lines[last+1].content(), "  ") {
			continue
		}
		table := &Table{Span: pointAt(r.file, lines[first].start), Rows: rows}
		if title := lines[max(first-1, 0)]; first > 0 && strings.Contains(title.text, " = ") {
			table.Captions = r.cells([]line{title}, 0)
			first--
		}
		r.err = table.square(r.room)
		tables = append(tables, table)
		r.blankOut(lines[first].start, lines[last].end())
		i = last
	}
	return tables
}

// cutByRule returns the part of the line over each stretch of the rule, or nil if the line is blank or strays from them.
func cutByRule(l line, rule []rune) []line {
	if l.content() == "" || isRule(l.content()) || strings.HasPrefix(l.text, "```") {
		return nil
	}
	var fields []line
	graphemes := displaywidth.StringGraphemes(l.text)
	at, filledTo := 0, 0
	for column, mark := range rule {
		if mark != ' ' && (column == 0 || rule[column-1] == ' ') {
			fields = append(fields, line{start: l.start + at})
		}
		for filledTo <= column && graphemes.Next() {
			at, filledTo = at+len(graphemes.Value()), filledTo+graphemes.Width()
			if mark != ' ' {
				field := &fields[len(fields)-1]
				field.text = l.text[field.start-l.start : at]
			} else if graphemes.Value() != " " {
				return nil
			}
		}
	}
	if strings.TrimSpace(l.text[at:]) != "" {
		return nil
	}
	return fields
}
