package read

import "slices"

// One sheet or run of lines may hold several tables.

// split parts tables that stand one under another with only empty rows and titles between them.
func (t *Table) split() []*Table {
	var parts []*Table
	var header []Cell
	start, gap, hasFigures := -1, -1, false
	for i, row := range t.Rows {
		n := filled(row)
		if start < 0 && n > 0 {
			start = i
		}
		if n == 0 && gap < 0 {
			gap = i
		}
		if n < 2 {
			continue
		}
		if gap >= 0 && hasFigures && i+1 < len(t.Rows) && startsAnotherTable(header, row, t.Rows[i+1]) {
			parts = append(parts, t.part(start, gap))
			start, header, hasFigures = gap, nil, false
		}
		gap = -1
		if header == nil || !hasFigures && n > filled(header) {
			header = row
		} else {
			hasFigures = hasFigures || countFigures(row) > 0
		}
	}
	if start >= 0 {
		parts = append(parts, t.part(start, len(t.Rows)))
	}
	return parts
}

func startsAnotherTable(header, row, next []Cell) bool {
	if row[0].isFigure() || isTotal(row) || slices.EqualFunc(header, row, sameText) {
		return false
	}
	if countFigures(row) == 0 {
		return countFigures(next) > countFigures(row) && filled(row) >= filled(next)-1
	}
	return countFigures(header) > 0 && !sameText(header[0], row[0]) && filled(row) != filled(header) && filled(row) == filled(next)
}

func (t *Table) part(start, end int) *Table {
	for filled(t.Rows[start]) == 0 {
		start++
	}
	first := firstFilled(t.Rows[start]).Span
	return &Table{Span: pointAt(first.File, first.Start), Rows: t.Rows[start:end], Doubt: t.Doubt}
}

// SideBySide cuts the table at its empty columns, for a sheet that may hold several. It gives nil if there is only one part.
func (t *Table) SideBySide() []*Table {
	var parts []*Table
	start := 0
	for j := 0; j <= len(t.Rows[0]); j++ {
		if j < len(t.Rows[0]) && slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[j].Text != "" && !row[j].is(merged) }) {
			continue
		}
		if j-start == len(t.Rows[0]) {
			return nil
		}
		if start < j {
			part := &Table{Span: t.Span, Captions: t.Captions}
			for _, row := range t.Rows {
				part.Rows = append(part.Rows, row[start:j:j])
			}
			parts = append(parts, part)
		}
		start = j + 1
	}
	if len(parts) < 2 {
		return nil
	}
	return parts
}
