package audit

// Which way a table runs, and whether it is one table, are settled as its headers are: by the score.

import (
	"slices"

	"github.com/savant/savant/internal/table/read"
)

// layout is a plan for each block of a table.
type layout []*plan

// or returns the layout that scores higher, and l in a tie. But one that goes by names stands above one
// that guesses its inputs, as a table must not be excused by leaving its headers unread.
func (l layout) or(other layout) layout {
	isNamed := other.namesInput()
	if isNamed && !l.namesInput() || isNamed == l.namesInput() && other.score() > l.score() {
		return other
	}
	return l
}

func (l layout) score() (score float64) {
	for _, p := range l {
		score += p.score
	}
	return score
}

// namesInput reports whether a result is read beside the cells of an input that the table names.
func (l layout) namesInput() bool {
	return slices.ContainsFunc(l, func(p *plan) bool {
		return p.hasKey(func(k key) bool { return k.namesInput() && k.direction != above && !k.isUnfit && p.isUsed(k) })
	})
}

func (l layout) isComplete() bool {
	return len(l) > 0 && !slices.ContainsFunc(l, func(p *plan) bool { return !p.isComplete() })
}

// layoutOf reads a table as one, or as several that stand side by side.
func (a *auditor) layoutOf(table *read.Table, options read.Options) layout {
	const mostParts = 50
	whole := a.onBestSide(table, options)
	if whole.isComplete() {
		return whole
	}
	var apart layout
	parts := table.SideBySide()
	for i := 0; i < len(parts) && len(parts) <= mostParts; i++ {
		apart = append(apart, a.onBestSide(parts[i], options)...)
	}
	return whole.or(apart)
}

// onBestSide reads the table with its headers on the likelier side, and then on the other.
func (a *auditor) onBestSide(table *read.Table, options read.Options) layout {
	if side, given := options.Side(); given {
		return a.onSide(table, side)
	}
	likely := table.LikelySide(a.knows)
	first := a.onSide(table, likely)
	// No table has this many results, unless it is a list of "Level 5: 120".
	isLong := len(table.Rows) > mostSeries && table.Rows[0][0].Figure().Label == ""
	if isLong || first.isComplete() {
		return first
	}
	return first.or(a.onSide(table, read.Left-likely))
}

func (a *auditor) onSide(table *read.Table, side read.Side) (l layout) {
	for _, block := range table.Blocks(side) {
		if len(block.Rows) == 0 {
			continue
		}
		a.restoreChoices(block)
		for _, part := range a.splitByResult(block) {
			l = append(l, a.survey(part, table.Captions).bestPlan().withStatements())
		}
	}
	return l
}

// restoreChoices takes back a row that looks like a total, but is for a choice of that name.
func (v *vocabulary) restoreChoices(block *read.Block) {
	block.Totals = slices.DeleteFunc(block.Totals, func(row []read.Cell) bool {
		isChoice := v.choices[read.Key(row[0].Text)] != nil
		if isChoice {
			block.Rows = append(block.Rows, row)
		}
		return isChoice
	})
}
