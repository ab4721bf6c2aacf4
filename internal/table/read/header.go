package read

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
)

// Where markup does not say which rows are headers, their text and their neighbours do.

func sameHeader(a, b [][]Cell) bool {
	return slices.EqualFunc(a, b, func(x, y []Cell) bool { return slices.EqualFunc(x, y, sameText) })
}

// isHeadingRow reports whether the markup makes headers of all the row's cells.
func isHeadingRow(row []Cell) bool {
	return filled(row) > 0 && !slices.ContainsFunc(row, func(c Cell) bool { return c.Text != "" && !c.is(heading) }) &&
		slices.ContainsFunc(row[min(1, len(row)-1):], func(c Cell) bool { return c.is(heading) })
}

// startsHeader reports whether a row among the data is a header: the same again, or the next block's.
func (r *blockReader) startsHeader(i int) bool {
	row, current := r.rows[i], r.current
	if len(current.Header) == 0 || filled(row) < 2 && len(row) > 1 {
		return false
	}
	if slices.ContainsFunc(current.Header, func(header []Cell) bool { return slices.EqualFunc(header, row, sameText) }) {
		return true
	}
	if len(current.Rows) == 0 || isTotal(row) {
		return false
	}
	if isHeadingRow(row) && !isHeadingRow(current.Rows[0]) {
		return row[0].isFigure() == current.Header[0][0].isFigure()
	}
	corner := current.Header[0][0]
	if sameText(corner, row[0]) {
		// A row may have the name of its column, as an item named "Item" has.
		isRow := i == len(r.rows)-1 || countFigures(row) > 0 && countFigures(current.Header[0]) == 0
		return corner.Text != "" && !corner.isFigure() && !isRow
	}
	// "cost (level=5)" follows "cost (level=1)".
	if name, _, isSetting := strings.Cut(corner.Text, "="); isSetting && len(row) > 1 {
		return strings.HasPrefix(row[0].Text, name+"=") && strings.Contains(row[1].Text, "=")
	}
	// Names in every column, between rows that start with figures.
	isNames := !slices.ContainsFunc(row, func(c Cell) bool { return !chars.StartsWithLetter(c.Text) || chars.HasDigits(c.Text) })
	return isNames && current.Rows[0][0].isFigure() && i+1 < len(r.rows) && r.rows[i+1][0].isFigure() && countFigures(r.rows[i+1]) > 1
}

// repeatsCorner reports whether the rows from i on start as those of a header do, which makes them a header as deep.
func (r *blockReader) repeatsCorner(i int, header [][]Cell) bool {
	return i+len(header) < len(r.rows) && header[0][0].Text+header[len(header)-1][0].Text != "" &&
		slices.EqualFunc(header, r.rows[i:i+len(header)], func(a, b []Cell) bool { return sameText(a[0], b[0]) })
}

// headerEnd returns where the header that starts at row i ends.
func (r *blockReader) headerEnd(i int) int {
	end := i
	limit := min(i+mostHeaderRows, len(r.rows))
	for end < limit && isHeadingRow(r.rows[end]) && (end == i || !r.isSectionHeading(end)) {
		end++
	}
	if end == len(r.rows) || end == i+mostHeaderRows {
		end = i // headers throughout are only a style
	}
	if end == i {
		if first := r.rows[i]; first[0].isFigure() && countFigures(first) == filled(first) && !isHeadingRow(first) {
			return i
		}
		end++
	}
	for end < min(limit, len(r.rows)-1) && r.continuesHeader(end) {
		end++
	}
	return end
}

// isSectionHeading reports whether a row of header cells is one cell that spans the table.
func (r *blockReader) isSectionHeading(i int) bool {
	row := r.rows[i]
	return len(row) > 1 && filled(row) == 1 && row[0].Text != "" && row[1].is(merged|absent)
}

// continuesHeader reports whether an unmarked row belongs to the header above
// it: as the names under a row of groups, or as units.
func (r *blockReader) continuesHeader(i int) bool {
	above, row, below := r.rows[i-1], r.rows[i], r.rows[i+1]
	if filled(row) == 0 || row[0].isFigure() || filled(row) == 1 && row[0].Text != "" {
		return false
	}
	if i > 1 && filled(r.rows[i-2]) > 1 && !slices.ContainsFunc(above, func(c Cell) bool { return c.Text != "" && !isUnit(c.Text) }) {
		return false // units under names are the header's last row
	}
	gaps, wordsOverFigures, units := false, false, true
	for j, cell := range row {
		if cell.Text == "" {
			continue
		}
		gaps = gaps || j > 0 && (above[j].Text == "" || above[j].Span == above[j-1].Span)
		wordsOverFigures = wordsOverFigures || cell.Figure().Shape == numeral.Words && below[j].isFigure()
		units = units && isUnit(cell.Text)
	}
	// Among names, "Gold" is one more, and no unit.
	units = units && (!numeral.IsCommonUnit(row[0].Text) || below[0].isFigure())
	lacksCorner := row[0].Text == "" || above[0].Text == ""
	if countFigures(row) == 0 {
		return units || gaps && countFigures(below) > 0 || (gaps || lacksCorner) && wordsOverFigures
	}
	// The values of an input, under its name or under the values of another.
	if below[0].isFigure() {
		return gaps || above[0].Text == "" && row[0].Text != ""
	}
	underLoneName := above[0].Text == "" && above[len(above)-1].Text == ""
	return gaps && (row[0].is(merged) || row[0].Text == "" && below[0].Text != "" || underLoneName)
}

func isUnit(text string) bool {
	inner := strings.Trim(text, "()[]")
	return len(inner) == len(text)-2 || text == "%" || text == "-" || numeral.IsCommonUnit(text)
}
