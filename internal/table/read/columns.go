package read

// Once a run of plain lines is known to be a table, its fields are put into columns.

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// markAdrift marks the rows whose length is not the usual one of their block. A block ends at an empty row, or where the first label comes again.
func markAdrift(rows [][]Cell) {
	for len(rows) > 0 {
		end := 1
		for end < len(rows) && len(rows[end]) > 0 && len(rows[0]) > 0 && (rows[0][0].isFigure() || !sameText(rows[0][0], rows[end][0])) {
			end++
		}
		rowsOfLength, usual := map[int]int{}, len(rows[0])
		for _, row := range rows[:end] {
			rowsOfLength[len(row)]++
			if rowsOfLength[len(row)] > rowsOfLength[usual] {
				usual = len(row)
			}
		}
		for _, row := range rows[:end] {
			for j := range row {
				if len(row) != usual {
					row[j].traits |= adrift
				}
			}
		}
		rows = rows[end:]
	}
}

// fieldsOf picks the one way of splitting that suits all the lines of a run.
func (r *pageReader) fieldsOf(run []plainLine) [][]line {
	wide, narrow := make([][]line, len(run)), make([][]line, len(run))
	aligned := true
	for i, l := range run {
		wide[i], narrow[i] = l.fields, l.words
		if narrow[i] == nil || countFigures(r.cells(narrow[i], anyMarkup)) == 0 && len(l.fields) > 1 && run[0].kind == spaced {
			narrow[i] = l.fields
		}
		aligned = aligned && (len(l.fields) > 1 || l.words == nil)
	}
	switch {
	case run[0].kind == tabbed && !isEven(wide):
		return withoutRepeatedTabs(wide)
	case run[0].kind != spaced, aligned && isEven(wide):
		return wide
	case !aligned, isEven(narrow):
		return narrow
	}
	return alignedFields(run)
}

func isEven(rows [][]line) bool {
	return !slices.ContainsFunc(rows, func(row []line) bool { return len(row) > 0 && len(row) != len(rows[0]) })
}

// withoutRepeatedTabs drops tabs that only line the columns up, if that evens the rows out.
func withoutRepeatedTabs(rows [][]line) [][]line {
	closed := make([][]line, len(rows))
	for i, row := range rows {
		closed[i] = withoutBlanks(slices.Clone(row))
	}
	if isEven(closed) {
		return closed
	}
	return rows
}

// alignedFields places the fields of short lines under those of the fullest ones.
func alignedFields(run []plainLine) [][]line {
	type extent struct{ left, right int }
	extentsOf := func(l plainLine) []extent {
		extents := make([]extent, len(l.fields))
		column, at := 0, l.start
		for j, field := range l.fields {
			left := column + shownWidth(l.text[at-l.start:field.start-l.start])
			column, at = left+shownWidth(field.text), field.end()
			extents[j] = extent{left, column}
		}
		return extents
	}
	var columns []extent
	for _, l := range run {
		if len(l.fields) > len(columns) {
			columns = extentsOf(l)
		} else if len(l.fields) == len(columns) {
			for j, e := range extentsOf(l) {
				columns[j] = extent{min(columns[j].left, e.left), max(columns[j].right, e.right)}
			}
		}
	}
	rows := make([][]line, len(run))
	for i, l := range run {
		for k, e := range extentsOf(l) {
			for len(rows[i])+len(l.fields)-k < len(columns) && columns[len(rows[i])].right <= e.left {
				rows[i] = append(rows[i], line{start: l.fields[k].start})
			}
			rows[i] = append(rows[i], l.fields[k])
		}
		for len(rows[i]) > 0 && len(rows[i]) < len(columns) {
			rows[i] = append(rows[i], line{start: l.end()})
		}
	}
	return rows
}

func shownWidth(text string) int { return utf8.RuneCountInString(text) - strings.Count(text, "\x00") }
