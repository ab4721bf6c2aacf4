package audit

import (
	"context"
	"slices"

	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// series is the columns that hold one result: a single one, or all of a two-way grid.
type series struct {
	heading        string
	columns        []int
	candidates     []candidate
	cellsPerSample float64 // how many cells each sampled one stands for
	sampled        []place
	leftOut        bool // by --map
}

// sample picks filled cells from all over the series.
func (s *series) sample(block *read.Block) []place {
	const pool = 8 * sampleSize
	if s.sampled != nil {
		return s.sampled
	}
	var filled []place
	total := len(block.Rows) * len(s.columns)
	for i := range min(total, pool) {
		n := i
		if total > pool {
			n = i*total/pool + i%(total/pool)
		}
		if at := (place{n / len(s.columns), s.columns[n%len(s.columns)]}); block.Rows[at.row][at.column].Figure().Shape != numeral.Blank {
			filled = append(filled, at)
		}
	}
	s.sampled = spread(filled, sampleSize)
	s.cellsPerSample = float64(total) / float64(min(total, pool)) * float64(len(filled)) / float64(max(len(s.sampled), 1))
	return s.sampled
}

// countFigures counts the different figures at some places.
func countFigures(block *read.Block, places []place) int {
	figures := map[string]bool{}
	for _, at := range places {
		if cell := block.Rows[at.row][at.column]; cell.Figure().Shape >= numeral.Single {
			figures[cell.Text] = true
		}
	}
	return len(figures)
}

// search is the hunt for the best reading of one series.
type search struct {
	*auditor
	plan *plan
	one  *series
	best *reading
}

// readSeries adds the best reading of a series to the plan, if any stands.
func (a *auditor) readSeries(ctx context.Context, p *plan, one *series, candidates []candidate, mayGuess bool) {
	s := search{auditor: a, plan: p, one: one}
	isNamed := slices.ContainsFunc(candidates, func(c candidate) bool { return c.certainty >= byName && c.term.domain == nil })
	switch i := slices.IndexFunc(p.keys, func(k key) bool { return k.isOutcome }); {
	case i < 0:
	case !p.keys[i].term.isRolled:
		candidates = p.breakpoints(p.keys[i])
	case namesChance(one.heading):
		for stat := judge.ChanceOf; stat <= judge.ChanceBelow; stat++ {
			s.consider(ctx, candidate{term: p.keys[i].term, statistic: stat, certainty: byWords})
		}
	}
	for _, c := range candidates {
		if s.mayImprove(c.certainty) {
			s.consider(ctx, c)
		}
	}
	if mayGuess && s.mayImprove(byFigures) {
		for _, c := range p.derived(one) {
			s.consider(ctx, c)
		}
	}
	// Under a known name, figures that fit some other result are in the wrong column.
	if mayGuess && !isNamed {
		s.guess(ctx)
	}
	if s.best != nil {
		p.readings = append(p.readings, s.best)
	}
}

// mayImprove reports whether a candidate that is so certain could take the place of the best.
func (s *search) mayImprove(c certainty) bool {
	if s.best == nil {
		return true
	}
	t := s.best.trial
	return (t.agreed < t.judged || t.judged == 0) && s.best.certainty < byMap && (c >= s.best.certainty || !t.mostlyAgrees())
}

func (s *search) consider(ctx context.Context, c candidate) {
	r := s.tryReading(ctx, s.plan, s.one, c)
	switch {
	case r == nil:
	case !s.plan.stands(r):
		isLikely := c.certainty >= byName || c.certainty == byWords && r.trial.judged > 0 && !c.isDerived || r.trial.distinct >= figuresNeeded(guesses(c, r.keys))
		if known := s.plan.rejected[s.one]; isLikely && (known == nil || known.certainty < byName && r.trial.distinct > known.trial.distinct) {
			s.plan.rejected[s.one] = r
		}
	case s.best == nil, r.trial.mostlyAgrees() && r.trial.agreed > s.best.trial.agreed && (r.certainty >= s.best.certainty || !s.best.trial.mostlyAgrees()):
		s.best = r
	}
}

// guess tries each result of the model until one fits. The cells of a grid need less proof where only one result has all its inputs.
func (s *search) guess(ctx context.Context) {
	results := slices.DeleteFunc(slices.Clone(s.terms), func(t *term) bool { return t.domain != nil || !t.isShown && len(s.model.Results) > 0 })
	if s.best == nil && s.one.heading == gridCells {
		fitting := slices.DeleteFunc(slices.Clone(results), func(t *term) bool {
			return slices.ContainsFunc(s.plan.keys, func(k key) bool { return k.direction != above && (!isCertain(k.binding) || !t.uses[k.term.expression]) })
		})
		if len(fitting) == 1 {
			s.consider(ctx, candidate{term: fitting[0], certainty: byWords})
		}
	}
	for i := 0; i < len(results) && s.best == nil; i++ {
		s.consider(ctx, candidate{term: results[i]})
		for stat := judge.Least; results[i].isRandom && stat <= judge.Most && s.best == nil; stat++ {
			s.consider(ctx, candidate{term: results[i], statistic: stat})
		}
	}
}
