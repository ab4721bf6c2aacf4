package read

// A row named "Total" may sum up the others, or be one of them, as an eclipse or a cover may be
// total. Only its figures tell which, so a list drops the row only if they are sums.

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
)

func isTotal(row []Cell) bool {
	return filled(row) > 0 && firstFilled(row).NamesTotal()
}

// NamesTotal reports whether the cell is the label of a row of totals.
func (c Cell) NamesTotal() bool {
	return chars.StartsWithLetter(c.Text) && chars.IsOneOf(Key(c.Text), "total totals sum grandtotal")
}

// columnSum is the sum of a column's numbers, and how many they are.
type columnSum struct {
	sum   num.Num
	count int
}

func sumsOf(rows [][]Cell, width int) []columnSum {
	sums := make([]columnSum, width)
	for _, row := range rows {
		for j := range min(width, len(row)) {
			if x, ok := row[j].Value(); ok {
				sums[j] = columnSum{sums[j].sum.Add(x), sums[j].count + 1}
			}
		}
	}
	return sums
}

// sumsUnderTotals returns the sums of all the blocks' rows, if there is a total that may need them.
func sumsUnderTotals(blocks []*Block) []columnSum {
	var rows [][]Cell
	width := 0
	for _, block := range blocks {
		rows = append(rows, block.Rows...)
		for _, total := range block.Totals {
			width = max(width, len(total))
		}
	}
	return sumsOf(rows, width)
}

// isSum allows for each figure having been rounded, if the total has decimals.
func (s columnSum) isSum(total numeral.Number) bool {
	var slack num.Num
	if total.Places > 0 {
		slack = num.PowerOfTen(-total.Places).Mul(total.Scale).Mul(num.Frac(int64(s.count+1), 2))
	}
	return total.Value().Sub(s.sum).Abs().Cmp(slack) <= 0
}

// weighTotal counts the cells after a row's label that show it to be a sum of any of some stretches of rows, and those that tell against it.
func weighTotal(row []Cell, stretches ...[]columnSum) (agree, differ int) {
	label := firstFilled(row)
	for j, cell := range row {
		if cell.Span == label.Span || cell.Figure().Shape == numeral.Blank {
			continue
		}
		total, isNumber := cell.Number()
		i := slices.IndexFunc(stretches, func(sums []columnSum) bool { return isNumber && sums[j].isSum(total) })
		switch {
		case i < 0:
			differ++
		case stretches[i][j].count > 1 && !total.Value().IsZero():
			agree++
		}
	}
	return agree, differ
}

// settleTotals returns a block's rows with those totals that are none, and notes on the others. whole has the sums of the table.
func (b *Block) settleTotals(whole []columnSum, unnoted bool) (rows [][]Cell, notes []diag.Note, err error) {
	if len(b.Totals) == 0 {
		return b.Rows, nil, nil
	}
	rest, inBlock := b.Rows, sumsOf(b.Rows, len(whole))
	keysAreFigures := len(rest) > 0 && rest[0][0].isFigure()
	for _, row := range b.Totals {
		label := firstFilled(row)
		above := 0
		for above < len(rest) && rest[above][0].Span.Start < label.Span.Start {
			above++
		}
		agree, differ := weighTotal(row, whole, inBlock, sumsOf(rest[:above], len(whole)))
		rows = append(rows, rest[:above]...)
		rest = rest[above:]
		switch {
		case agree == 0 && !keysAreFigures:
			rows = append(rows, row)
		case differ > 0 && unnoted:
			return nil, nil, diag.Errorf(label.Span, "this row looks like one of totals, but not all its cells are the sums of those above").
				WithHint("remove it, or give it another name to keep it")
		default:
			notes = append(notes, diag.Notef("the row %q is left out", label.Text))
		}
	}
	return append(rows, rest...), notes, nil
}
