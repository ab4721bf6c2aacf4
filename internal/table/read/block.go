package read

import (
	"slices"

	"github.com/savant/savant/internal/base/seqs"
)

// Block is a stretch of rows under one header. Its rows are all of one length.
type Block struct {
	Titles []Cell   // the title and section rows that it stands under, nearest first
	Header [][]Cell // outermost row first; none if the table has no header
	Rows   [][]Cell
	Totals [][]Cell // rows that sum up the others
}

// unfolded stacks the parts of a list that was folded into side-by-side blocks with the same header.
func (b *Block) unfolded() *Block {
	if len(b.Header) == 0 {
		return b
	}
	width := len(b.Header[0])
	for period := 2; period <= width/2; period++ {
		if width%period != 0 || !b.repeatsEvery(period) {
			continue
		}
		whole := &Block{Titles: b.Titles}
		for _, row := range b.Header {
			whole.Header = append(whole.Header, row[:period])
		}
		for start := 0; start < width; start += period {
			for _, row := range slices.Concat(b.Rows, b.Totals) {
				if part := row[start : start+period : start+period]; isTotal(part) {
					whole.Totals = append(whole.Totals, part)
				} else if filled(part) > 0 {
					whole.Rows = append(whole.Rows, part)
				}
			}
		}
		return whole
	}
	return b
}

func (b *Block) repeatsEvery(period int) bool {
	for _, row := range b.Header {
		if !slices.EqualFunc(row[period:], row[:len(row)-period], sameText) {
			return false
		}
	}
	return true
}

// Paths returns the headers over each column, one for each header row. A blank
// over other headers continues the one on its left, as a merged cell would,
// and a cell that spans several rows stands only in the first.
func (b *Block) Paths() [][]Cell {
	if len(b.Header) == 0 {
		return make([][]Cell, len(b.Rows[0]))
	}
	paths := Transposed(b.Header)
	hasText := func(c Cell) bool { return c.Text != "" }
	for j, path := range paths {
		for i := 0; j > 0 && i < len(path) && slices.ContainsFunc(path[i:], hasText); i++ {
			if path[i].Text == "" {
				path[i] = paths[j-1][i]
			} else if path[i].Span != paths[j-1][i].Span {
				break
			}
		}
	}
	for _, path := range paths {
		for i := len(path) - 1; i > 0; i-- {
			if path[i].Span == path[i-1].Span {
				path[i].Text = ""
			}
		}
	}
	return paths
}

// Excess returns a row's cells beyond the header's end. If it has any, the others may be out of place.
func (b *Block) Excess(row []Cell) []Cell {
	end := len(row)
	for end > 0 && len(b.Header) > 0 && seqs.All(b.Header, func(header []Cell) bool { return header[end-1].is(absent) }) {
		end--
	}
	if filled(row[end:]) == 0 {
		return nil
	}
	return row[end:]
}
