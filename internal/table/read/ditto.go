package read

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/table/chars"
)

var dittoMarks = []string{`"`, "〃", "”", "″", "„", "''", `-"-`, "^", "↑", "ditto", "as above", "same as above"}

// fillDittos gives a ditto mark the cell above it, as if the two were merged.
func (b *Block) fillDittos() {
	b.fillDown(func(row []Cell, j int) bool {
		return !row[j].is(quoted) && !chars.HasDigits(row[j].Text) && slices.ContainsFunc(dittoMarks, func(mark string) bool { return strings.EqualFold(mark, row[j].Text) })
	})
}

// fillDashedLabels does the same for a dash among a row's outer labels, when an inner label follows.
// In a list of data a dash is more likely to mean "none", so this is only for tables that are checked.
func (b *Block) fillDashedLabels() {
	isDash := func(c Cell) bool { return c.Text != "" && strings.Trim(c.Text, "-–—") == "" }
	b.fillDown(func(row []Cell, j int) bool {
		if !isDash(row[j]) || j > 0 && !row[j-1].is(merged) || b.Rows[0][j].isFigure() || isDash(b.Rows[0][j]) {
			return false
		}
		inner := j + slices.IndexFunc(row[j:], func(c Cell) bool { return !isDash(c) })
		return inner > j && chars.StartsWithLetter(row[inner].Text)
	})
}

// fillDown copies each row that it changes, as the table may yet be read from another side.
func (b *Block) fillDown(repeats func(row []Cell, j int) bool) {
	for i := 1; i < len(b.Rows); i++ {
		isCopy := false
		for j, above := range b.Rows[i-1] {
			if above.Text == "" || !repeats(b.Rows[i], j) || repeats(b.Rows[i-1], j) {
				continue
			}
			if !isCopy {
				b.Rows[i], isCopy = slices.Clone(b.Rows[i]), true
			}
			b.Rows[i][j] = above.repeated()
		}
	}
}
