package read

import (
	"slices"
	"strconv"
	"strings"
)

// square pads the rows to one length.
func (t *Table) square(room *cellRoom) error {
	width := 0
	for _, row := range t.Rows {
		width = max(width, len(row))
	}
	for i, row := range t.Rows {
		if err := room.take(width-len(row), t); err != nil {
			return err
		}
		end := t.Span
		if len(row) > 0 {
			end = row[len(row)-1].Span
		}
		for len(row) < width {
			row = append(row, Cell{Span: pointAt(end.File, end.End), traits: absent})
		}
		t.Rows[i] = row
	}
	return nil
}

// spanningCell is a cell as markup gives it, before the grid is built.
type spanningCell struct {
	Cell
	columns, rows int
}

// Browsers go no wider than this either.
const widestSpan = 1000

// spanning reads colspan and rowspan from a cell's attributes, as leniently as a browser.
func spanning(cell Cell, attributes string) spanningCell {
	spanned := spanningCell{cell, 1, 1}
	attributes = strings.ToLower(attributes)
	if strings.Contains(attributes, "sp") {
		spanned.columns = min(max(attributeCount(attributes, "colsp"), 1), widestSpan)
		spanned.rows = attributeCount(attributes, "rowsp")
	}
	return spanned
}

func attributeCount(attributes, name string) int {
	_, rest, _ := strings.Cut(attributes, name)
	rest, found := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(rest, "an"), " "), "=")
	rest = strings.TrimLeft(rest, ` "'`)
	count, err := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))])
	if !found || err != nil {
		return 1
	}
	return count
}

// fill lays out rows of spanning cells. A rowspan of 0 reaches the last row.
func (t *Table) fill(rows [][]spanningCell, room *cellRoom) error {
	var reach []int // for each column, the row before which a cell from above ends
	for _, given := range rows {
		if len(given) == 0 && !slices.ContainsFunc(reach, func(end int) bool { return end > len(t.Rows) }) {
			reach = nil
			continue
		}
		i := len(t.Rows)
		row := make([]Cell, 0, max(len(reach), len(given)))
		for len(given) > 0 || len(row) < len(reach) {
			switch j := len(row); {
			case j < len(reach) && reach[j] > i:
				row = append(row, t.Rows[i-1][j].repeated())
			case len(given) == 0:
				row = append(row, Cell{Span: t.Span, traits: absent})
			default:
				next := given[0]
				given = given[1:]
				if next.rows == 0 {
					next.rows = len(rows)
				}
				for range next.columns {
					row, next.Cell = append(row, next.Cell), next.repeated()
					if len(reach) < len(row) {
						reach = append(reach, 0)
					}
					reach[len(row)-1] = i + min(next.rows, len(rows))
				}
			}
			if len(row) > int(*room) {
				break
			}
		}
		if err := room.take(len(row), t); err != nil {
			return err
		}
		t.Rows = append(t.Rows, row)
	}
	return t.square(room)
}
