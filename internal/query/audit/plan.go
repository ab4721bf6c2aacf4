package audit

// Names often allow several meanings, so the figures have the last word. Each
// way to read a block's axes is tried on a sample of its cells, and the one
// under which most of them agree with the model wins. A match by name stands
// even if its figures disagree, as that is what an error looks like. Any
// weaker match stands only if most of them agree.

import (
	"context"
	"slices"
)

// For one block, at most this many plans are tried, and fewer if they would read more series than this in all.
const (
	mostPlans    = 400
	mostReadings = 8000
)

// plan is one way to read a block.
type plan struct {
	*survey
	choice   []int // of an option, for each axis
	keys     []key
	readings []*reading
	rejected map[*series]*reading // the likeliest match of a series that has none
	score    float64              // each judged cell counts, and more if it agrees
}

// bestPlan starts from each axis's likeliest option. While that leaves cells
// unexplained, it changes one axis at a time, and then two at once.
func (a *auditor) bestPlan(ctx context.Context, s *survey) *plan {
	choice := make([]int, len(s.axes))
	for i, ax := range s.axes {
		if ax.options[0].term != nil && ax.options[0].certainty == byFigures {
			choice[i] = len(ax.options) - 1
		}
	}
	best, triesLeft := a.tryPlan(ctx, s, choice), min(mostPlans, mostReadings/max(len(s.series), 1))
	try := func(changes ...[2]int) {
		if triesLeft--; triesLeft < 0 {
			return
		}
		next := slices.Clone(choice)
		for _, c := range changes {
			next[c[0]] = c[1]
		}
		if slices.Equal(next, choice) {
			return
		}
		if p := a.tryPlan(ctx, s, next); p.score > best.score {
			best, choice = p, next
		}
	}
	for previous := (*plan)(nil); best != previous && !best.isComplete(); {
		previous = best
		for i, ax := range s.axes {
			for option, b := range ax.options {
				// There is no need to guess at an axis that already has its part.
				if b.term == nil || b.certainty > byFigures || !best.agrees() || !best.explains(ax) {
					try([2]int{i, option})
				}
			}
		}
		for i := 0; i < len(s.axes) && best == previous && !best.agrees() && triesLeft > 0; i++ {
			for j := i + 1; j < len(s.axes); j++ {
				for n := range len(s.axes[i].options) * len(s.axes[j].options) {
					try([2]int{i, n / len(s.axes[j].options)}, [2]int{j, n % len(s.axes[j].options)})
				}
			}
		}
	}
	return best
}

// agrees reports whether the plan has readings, and all of them mostly agree.
func (p *plan) agrees() bool {
	return len(p.readings) > 0 && !slices.ContainsFunc(p.readings, func(r *reading) bool { return !r.trial.mostlyAgrees() })
}

// agreed counts the sampled cells that agree.
func (p *plan) agreed() int {
	n := 0
	for _, r := range p.readings {
		n += r.trial.agreed
	}
	return n
}

// isComplete reports whether every column has its part, and every sampled cell agrees.
func (p *plan) isComplete() bool {
	return len(p.readings) > 0 && !slices.ContainsFunc(p.readings, func(r *reading) bool { return r.trial.agreed < r.trial.judged }) &&
		!slices.ContainsFunc(p.series, p.isLeftOver) && !slices.ContainsFunc(p.keys, func(k key) bool { return k.isUnfit })
}

func (p *plan) judgesAll() bool {
	return !slices.ContainsFunc(p.readings, func(r *reading) bool { return r.trial.judged < len(r.sampled) })
}

func (p *plan) explains(a *axis) bool {
	return slices.ContainsFunc(p.keys, func(k key) bool { return k.axis == a }) ||
		a.direction == down && slices.ContainsFunc(p.readings, func(r *reading) bool { return r.columns[0] == a.column })
}

func (p *plan) keyIn(one *series) int {
	return slices.IndexFunc(p.keys, func(k key) bool { return k.direction == down && k.column == one.columns[0] })
}

func (p *plan) isLeftOver(one *series) bool {
	return p.keyIn(one) < 0 && !slices.ContainsFunc(p.readings, func(r *reading) bool { return r.series == one })
}

func (p *plan) isUsed(k key) bool {
	return slices.ContainsFunc(p.readings, func(r *reading) bool { return r.hasKey(k) })
}

func (a *auditor) tryPlan(ctx context.Context, s *survey, choice []int) *plan {
	p := &plan{survey: s, choice: choice, rejected: map[*series]*reading{}}
	// A title comes last, so that it gives way to the table's own cells.
	for _, direction := range []direction{down, across, above} {
		for i, ax := range s.axes {
			next := key{ax, ax.options[choice[i]]}
			if ax.direction == direction && next.term != nil && !slices.ContainsFunc(p.keys, next.clashes) {
				p.keys = append(p.keys, next)
			}
		}
	}
	// A result that follows from the table's other inputs is to be checked, not taken as given.
	all := slices.Clone(p.keys)
	p.keys = slices.DeleteFunc(p.keys, func(k key) bool {
		return k.direction == down && k.term.domain == nil && !k.isOutcome && k.followsFrom(all)
	})
	if a.readLeftOver(ctx, p); p.proveKeys() {
		a.readLeftOver(ctx, p)
	}
	// An input that nothing else needs may itself follow from another, as a preset does.
	for _, one := range s.series {
		if i := p.keyIn(one); i >= 0 && !p.isUsed(p.keys[i]) && isCertain(p.keys[i].binding) && p.keys[i].followsFrom(p.keys) {
			k := p.keys[i]
			p.keys = slices.Delete(p.keys, i, i+1)
			a.readSeries(ctx, p, one, []candidate{{term: k.term, certainty: byWords}}, false)
		}
	}
	p.keys = slices.DeleteFunc(p.keys, func(k key) bool { return (!isCertain(k.binding) || k.term.domain == nil) && !p.isUsed(k) })
	p.score = p.worth()
	return p
}

func (a *auditor) readLeftOver(ctx context.Context, p *plan) {
	for _, one := range p.series {
		if p.isLeftOver(one) && !one.leftOut {
			delete(p.rejected, one)
			a.readSeries(ctx, p, one, one.candidates, true)
		}
	}
}

// proveKeys marks the unsure keys that a series agrees with too well for chance, and reports whether there were any.
func (p *plan) proveKeys() (found bool) {
	for i, k := range p.keys {
		if !k.isSure() && slices.ContainsFunc(p.readings, func(r *reading) bool {
			return r.hasKey(k) && r.trial.mostlyAgrees() && r.trial.distinct >= figuresNeeded(1)
		}) {
			p.keys[i].isProved, found = true, true
		}
	}
	return found
}

func (p *plan) worth() (score float64) {
	for _, r := range p.readings {
		t := r.trial
		score += r.cellsPerSample * (2*float64(t.agreed) + float64(r.certainty+1)/4*(float64(t.judged)+0.01))
	}
	for _, k := range p.keys {
		if isCertain(k.binding) && k.term.domain != nil && k.direction != above && len(p.readings) > 0 && (!k.isUnfit || p.isUsed(k)) {
			score += 3 * float64(len(p.block.Rows)) // more than its cells could earn as results
		}
	}
	return score
}

// clashes reports whether two keys set the same input for some cell.
func (k key) clashes(other key) bool {
	if k.direction == across && other.direction == across && k.term == other.term {
		for j, p := range k.parts {
			if p.text() != "" && other.parts[j].text() != "" {
				return true
			}
		}
		return false
	}
	return k.term == other.term || k.isOutcome && other.isOutcome
}

func (k key) followsFrom(keys []key) bool {
	return slices.ContainsFunc(keys, func(other key) bool { return other.direction != above && k.term.uses[other.term.expression] })
}
