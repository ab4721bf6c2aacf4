package audit

import (
	"context"
	"slices"

	"github.com/savant/savant/internal/table/read"
)

// Which way a table runs, and whether it is one table, are settled as its headers are: by what fits the model.

// plansFor reads a table as one, or as several that stand side by side if that fits the model better.
func (a *auditor) plansFor(ctx context.Context, table *read.Table, options read.Options) []*plan {
	whole := a.plansOnBestSide(ctx, table, options)
	if len(whole) > 0 && !slices.ContainsFunc(whole, func(p *plan) bool { return !p.isComplete() }) {
		return whole
	}
	const mostParts = 50
	var apart []*plan
	parts := table.SideBySide()
	for i := 0; i < len(parts) && len(parts) <= mostParts; i++ {
		apart = append(apart, a.plansOnBestSide(ctx, parts[i], options)...)
	}
	if merit(apart) > merit(whole) {
		return apart
	}
	return whole
}

// plansOnBestSide reads the table with its headers on the likelier side, and on the other if that fits the model better.
func (a *auditor) plansOnBestSide(ctx context.Context, table *read.Table, options read.Options) []*plan {
	if side, given := options.Side(); given {
		return a.plansOn(ctx, table, side)
	}
	likely, other := read.Top, read.Left
	if table.LikelySide(a.knows) == read.Left {
		likely, other = other, likely
	}
	first := a.plansOn(ctx, table, likely)
	// No table has this many results, unless it is a list of "Level 5: 120".
	const longestTurned = 500
	isLong := len(table.Rows) > longestTurned && table.Rows[0][0].Figure().Label == ""
	if isLong || len(first) > 0 && !slices.ContainsFunc(first, (*plan).isUnconvincing) {
		return first
	}
	if second := a.plansOn(ctx, table, other); merit(second) > merit(first) {
		return second
	}
	return first
}

func (p *plan) isUnconvincing() bool {
	return !p.agrees() || !p.judgesAll() || p.isLeftOver(p.series[0]) && len(p.keys) == 0 ||
		slices.ContainsFunc(p.keys, func(k key) bool { return k.certainty == byFigures })
}

func (a *auditor) plansOn(ctx context.Context, table *read.Table, side read.Side) []*plan {
	var plans []*plan
	for _, block := range table.Blocks(side) {
		if len(block.Rows) == 0 || ctx.Err() != nil {
			continue
		}
		a.restoreChoices(block)
		for _, part := range a.splitByResult(block) {
			plans = append(plans, a.withStatements(ctx, a.bestPlan(ctx, a.survey(part, table.Captions))))
		}
	}
	return plans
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

// merit is about the number of cells that agree, times their share of those judged.
// To judge any is better than nothing, and a tie goes to the surer matches.
func merit(plans []*plan) float64 {
	var agreed, judged float64
	for _, p := range plans {
		for _, r := range p.readings {
			agreed += r.cellsPerSample * float64(r.trial.agreed) * (1 - 1e-6*float64(guesses(r.candidate, r.keys)))
			judged += r.cellsPerSample * float64(r.trial.judged)
		}
	}
	return (agreed*agreed + min(judged, 0.1)) / max(judged, 1)
}
