package audit

import (
	"slices"

	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// splitByResult parts a block in which one column says which result each row
// holds. In each part, that name stands over the columns to its right.
func (v *vocabulary) splitByResult(block *read.Block) []*read.Block {
	j := v.resultColumn(block)
	if j < 0 {
		return []*read.Block{block}
	}
	without := func(row []read.Cell) []read.Cell { return slices.Concat(row[:j], row[j+1:]) }
	var parts []*read.Block
	byName := map[string]*read.Block{}
	above := make([]read.Cell, j)
	for _, row := range block.Rows {
		part := byName[row[j].Text]
		if part == nil {
			part = &read.Block{Titles: block.Titles}
			part.Header = [][]read.Cell{append(make([]read.Cell, j), slices.Repeat(row[j:j+1], len(row)-j-1)...)}
			for _, header := range block.Header {
				part.Header = append(part.Header, without(header))
			}
			parts, byName[row[j].Text] = append(parts, part), part
		}
		// An input is often written only in the first of its rows.
		for k, cell := range row[:j] {
			if cell.Text != "" {
				above[k] = cell
			}
		}
		part.Rows = append(part.Rows, slices.Concat(above, row[j+1:]))
	}
	return parts
}

// resultColumn finds a column in which a few names come again and again, most of them results. It gives -1 if there is none.
func (v *vocabulary) resultColumn(block *read.Block) int {
	const mostNames = 50
	for j := 0; len(block.Header) > 0 && j < min(len(block.Rows[0])-1, 4); j++ {
		names := map[string]bool{}
		results := 0
		for _, row := range block.Rows {
			cell := row[j]
			if names[cell.Text] {
				continue
			}
			names[cell.Text] = true
			named := v.named(cell.Name(), nil)
			if v.choices[read.Key(cell.Text)] != nil {
				named = nil
			}
			// If an input is among the names, the table runs the other way.
			if len(names) > mostNames || cell.Figure().Shape != numeral.Words || named != nil && named.domain != nil {
				results = 0
				break
			}
			if named != nil {
				results++
			}
		}
		if results > 1 && 2*results > len(names) && len(block.Rows) > len(names) {
			return j
		}
	}
	return -1
}
