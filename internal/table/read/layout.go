package read

// The layout stage turns a rectangle of cells into blocks: header rows over
// data rows. A table whose headers run down its left side is cut where those
// headers start again, and each piece is turned on its side; from there on
// both kinds are read alike, row by row.

import (
	"slices"
	"strings"
)

// Side is where a table's headers stand.
type Side int

// The sides that headers may stand on.
const (
	Top Side = iota
	Left
)

// Blocks reads the table with its headers on the given side. Repeated headers,
// empty rows and notes are left out, and lists folded side by side are unfolded.
func (t *Table) Blocks(side Side) []*Block {
	blocks := t.blocks(side)
	for _, block := range blocks {
		block.fillDashedLabels()
	}
	return blocks
}

func (t *Table) blocks(side Side) []*Block {
	rows := withoutEmptyColumns(withoutSheetFrame(t.Rows))
	if side == Top {
		return blocksOf(rows)
	}
	var blocks []*Block
	var titles []Cell
	for _, band := range bands(rows) {
		if len(band.titles) > 0 {
			titles = band.titles
		}
		for _, block := range blocksOf(Transposed(band.rows)) {
			block.Titles = slices.Concat(block.Titles, titles)
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// withoutSheetFrame drops the letters and numbers around a spreadsheet that was saved as a web page.
func withoutSheetFrame(rows [][]Cell) [][]Cell {
	if len(rows) < 3 || len(rows[0]) < 3 || !rows[1][0].is(heading) || countFigures(rows[1][1:]) > 0 {
		return rows
	}
	if top := rows[0]; top[0].Text != "" || top[1].Text != "A" || top[2].Text != "B" || rows[1][0].Text != "1" {
		return rows
	}
	inner := make([][]Cell, len(rows)-1)
	for i, row := range rows[1:] {
		inner[i] = row[1:]
	}
	return inner
}

// withoutEmptyColumns also drops a column that only continues the merged cells on its left.
func withoutEmptyColumns(rows [][]Cell) [][]Cell {
	var used []int
	for j := range rows[0] {
		if slices.ContainsFunc(rows, func(row []Cell) bool {
			return row[j].Text != "" && (j == 0 || !row[j].is(merged) || row[j].Span != row[j-1].Span)
		}) {
			used = append(used, j)
		}
	}
	if len(used) == len(rows[0]) {
		return rows
	}
	narrow := make([][]Cell, len(rows))
	for i, row := range rows {
		narrow[i] = make([]Cell, len(used))
		for k, j := range used {
			narrow[i][k] = row[j]
		}
	}
	return narrow
}

// Transposed swaps the rows and the columns of a rectangle that is not empty.
func Transposed(rows [][]Cell) [][]Cell {
	columns := make([][]Cell, len(rows[0]))
	cells := make([]Cell, len(rows)*len(columns))
	for j := range columns {
		columns[j], cells = cells[:len(rows):len(rows)], cells[len(rows):]
		for i, row := range rows {
			columns[j][i] = row[j]
		}
	}
	return columns
}

// band is one of the stacked pieces of a table with headers on the left.
type band struct {
	titles []Cell
	rows   [][]Cell
}

func bands(rows [][]Cell) []band {
	var all []band
	var next band
	for i, row := range rows {
		switch n := filled(row); {
		case n == 0:
		case n == 1 && len(row) > 1 && row[0].Text != "" && !row[0].isFigure():
			next.titles = withNearest(row[0], next.titles)
		case len(all) == 0 || startsAgain(all[len(all)-1].rows, row, rows[i-1]):
			next.rows = [][]Cell{row}
			all = append(all, next)
			next = band{}
		case len(next.titles) > 0:
			// A section under the same first row.
			next.rows = [][]Cell{all[len(all)-1].rows[0], row}
			all = append(all, next)
			next = band{}
		default:
			all[len(all)-1].rows = append(all[len(all)-1].rows, row)
		}
	}
	return all
}

// startsAgain reports whether row has the label that opened the band.
func startsAgain(band [][]Cell, row, above []Cell) bool {
	return len(band) > 1 && sameText(band[0][0], row[0]) && !row[0].is(merged) && !row[0].isFigure() &&
		(row[0].Text != "" || filled(above) == 0 || row[len(row)-1].is(heading))
}

// LikelySide takes a table for transposed when names run down its first column
// and figures along its first row, or when more of the former are known. known may be nil.
func (t *Table) LikelySide(known func(string) bool) Side {
	bands := bands(withoutEmptyColumns(withoutSheetFrame(t.Rows)))
	if len(bands) == 0 || len(bands[0].rows) < 2 {
		return Top
	}
	rows := bands[0].rows
	hasDeepHeader := isHeadingRow(rows[0]) && isHeadingRow(rows[1]) && !rows[len(rows)-1][0].is(heading)
	if hasDeepHeader || slices.ContainsFunc(rows, func(row []Cell) bool { return row[0].Text == "" || row[0].isFigure() }) {
		return Top
	}
	if known != nil {
		count := func(cells []Cell) int {
			return len(slices.DeleteFunc(slices.Clone(cells), func(c Cell) bool { return c.isFigure() || !known(c.Text) }))
		}
		if count(Transposed(rows)[0]) > count(rows[0]) {
			return Left
		}
	}
	onlyLeftMarked := !isHeadingRow(rows[0]) && rows[0][0].is(heading)
	figures := countFigures(rows[0])
	if onlyLeftMarked || figures > 1 && figures == filled(rows[0])-1 && !strings.Contains(rows[0][0].Text, `\`) {
		return Left
	}
	return Top
}
