package audit

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// series is the columns that hold one result: a single one, or all of a two-way grid.
type series struct {
	heading    string
	columns    []int
	candidates []candidate
	leftOut    bool // by a mapping

	sample         []place
	cellsPerSample float64        // how many cells each sampled one stands for
	texts          map[string]int // how often the sample has each
	hasFigures     bool
	style          judge.Notation // with a scale of 1

	untried *term // a result that it may hold, but that was too much work to guess at
}

// takeSample picks filled cells from all over the series.
func (s *series) takeSample(block *read.Block) {
	total, width := len(block.Rows)*len(s.columns), len(s.columns)
	pool := min(total, 8*sampleSize)
	var filled []place
	for i := range pool {
		n := i*total/pool + i%(total/pool)
		at := place{n / width, s.columns[n%width]}
		if block.Rows[at.row][at.column].Figure().Shape != numeral.Blank {
			filled = append(filled, at)
		}
	}
	s.sample = spread(filled, sampleSize)
	// With the two ends taking turns, no one row comes first.
	for i, last := 1, len(s.sample)-1; i < last-i; i += 2 {
		s.sample[i], s.sample[last+1-i] = s.sample[last+1-i], s.sample[i]
	}
	s.cellsPerSample = float64(total*len(filled)) / float64(max(pool*len(s.sample), 1))
	var cells []read.Cell
	s.texts = map[string]int{}
	for _, at := range s.sample {
		cell := block.Rows[at.row][at.column]
		cells = append(cells, cell)
		s.texts[cell.Text]++
		s.hasFigures = s.hasFigures || cell.Figure().Shape >= numeral.Single || judge.IsDice(cell)
	}
	s.style = judge.NotationOf(cells)
	s.hasFigures = s.hasFigures || s.style.Durations
}

// bestReading returns the likeliest reading of a series, or nil. No guess may excuse a series that disagrees
// with its header: one that names a result is that result, and one that resembles it is at most derived from it.
func (p *plan) bestReading(one *series) (best *reading) {
	for _, c := range p.candidatesFor(one) {
		if best.holdsItsPlace() && best.certainty >= byName && c.certainty < byName {
			break
		}
		best = best.or(p.tryReading(one, c))
	}
	isTaken := best.holdsItsPlace()
	if isTaken && best.judged > 0 && (best.certainty >= byName || best.agreed == best.judged) {
		return best
	}
	best = p.improve(best, one, p.derived(one))
	if isTaken {
		return best
	}
	return p.improve(best, one, p.guesses(one))
}

// holdsItsPlace reports whether a reading, which may be nil, rules out guesses. It does if some of its cells were judged.
// So does a name over figures that could not be judged, as agreeing with another result would not make them right.
func (r *reading) holdsItsPlace() bool {
	return r != nil && (r.judged > 0 || r.isNamed() && r.hasFigures)
}

// improve tries candidates until one agrees throughout.
func (p *plan) improve(best *reading, one *series, candidates []candidate) *reading {
	for _, c := range candidates {
		if best != nil && best.score() > 0 && best.agreed == best.judged {
			break
		}
		best = best.or(p.tryReading(one, c))
	}
	return best
}

// or returns the likelier of two readings, either of which may be nil. The first stands in a tie.
func (r *reading) or(other *reading) *reading {
	switch {
	case other == nil:
		return r
	case r == nil, other.isBelieved() && other.score() > max(r.score(), 0):
		return other
	case !r.isBelieved() && other.resembles() && (!r.resembles() || other.likeness > max(r.likeness, 0)):
		return other
	}
	return r
}

// candidatesFor lists what a series' header may mean beside the plan's keys.
func (p *plan) candidatesFor(one *series) []candidate {
	i := slices.IndexFunc(p.keys, func(k key) bool { return k.isOutcome })
	if i < 0 {
		return one.candidates
	}
	if !p.keys[i].term.isRolled {
		return p.breakpoints(p.keys[i])
	}
	var chances []candidate
	for stat := judge.ChanceOf; stat <= judge.ChanceBelow && namesChance(one.heading); stat++ {
		chances = append(chances, candidate{term: p.keys[i].term, statistic: stat, certainty: byWords})
	}
	return append(chances, one.candidates...)
}

// guesses lists the model's results. The cells of a grid resemble the only one that has all of its inputs.
func (p *plan) guesses(one *series) (all []candidate) {
	var fitting []candidate
	for _, t := range p.terms {
		if t.domain != nil || !t.isShown && len(p.model.Results) > 0 {
			continue
		}
		all = append(all, candidate{term: t})
		if t.isRandom {
			all = append(all, candidate{term: t, statistic: judge.Least}, candidate{term: t, statistic: judge.Most})
		}
		if !p.hasKey(func(k key) bool { return k.direction != above && (k.certainty < byName || !k.decides(t)) }) {
			fitting = append(fitting, candidate{term: t, certainty: byWords, isAfterthought: true})
		}
	}
	if len(fitting) == 1 && one.heading == gridCells {
		return append(fitting, all...)
	}
	return all
}

// tryReading judges a sample of the series in each of the notations that it may have.
// It returns nil for a candidate that cannot be meant, or that is too much work to guess at.
func (p *plan) tryReading(one *series, c candidate) *reading {
	r := p.newReading(one, c, p.keys)
	isGuess := r.priors() > 0
	if !r.usesTable() && (isGuess || c.term.domain != nil) || isGuess && (!one.hasFigures || len(one.texts) < 2) {
		return nil
	}
	// Work is wasted on a guess that would not be believed even if every figure agreed, or whose keys are of the wrong kind.
	isResembled := c.certainty > byFigures && !c.isAfterthought
	isLongEnough := p.bearsOut(r.keys) || float64(figureBits*len(r.sample)) >= r.priors()
	mayBeBelieved := !isGuess || isResembled || isLongEnough && !slices.ContainsFunc(r.keys, p.takesShareForCount)
	if c.term.isCostly && !mayBeBelieved || !p.connect(r) {
		return nil
	}
	if !isGuess {
		r.tryNotations()
		return r
	}
	allowance := costlyWork
	if mayBeBelieved {
		allowance = guessingWork
	}
	if !r.probe.guess(allowance, r.tryNotations) {
		return r
	}
	if mayBeBelieved {
		one.untried = c.term
	}
	return nil
}

// takesShareForCount reports whether a key reads percentages as something that is no share, with no name or figure to vouch for that.
func (p *plan) takesShareForCount(k key) bool {
	isVouchedFor := k.certainty >= byName || p.isUsed(k)
	return !isVouchedFor && strings.Contains(k.parts[0].text(), "%") && !k.term.mayBeShare()
}

// tryNotations keeps the notation that comes nearest to the model's figures, and reports whether it scores above zero.
func (r *reading) tryNotations() bool {
	var best judge.Notation
	for i, notation := range r.notations() {
		r.notation = notation
		t := r.trySample()
		if i == 0 || t.nearness > r.nearness {
			r.trial, best = t, notation
		}
	}
	r.notation = best
	return r.score() > 0
}
