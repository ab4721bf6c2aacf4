package audit

// A plan gives each axis of a block a meaning, and each other series its best
// reading. The plan with the highest score (score.go) is sought by local search.

import "slices"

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
	readings []*reading           // those that are believed
	doubted  map[*series]*reading // those that are not, but resemble their results
	score    float64

	isSequel bool // it has no reading, and may continue the block before it
}

// bestPlan starts from each axis's likeliest option. While that leaves cells
// unexplained, it changes one axis at a time, and then two at once.
func (s *survey) bestPlan() *plan {
	start := make([]int, len(s.axes))
	for i, a := range s.axes {
		if a.options[0].term != nil && a.options[0].certainty == byFigures {
			start[i] = len(a.options) - 1
		}
	}
	best := s.tryPlan(start)
	triesLeft := min(mostPlans, mostReadings/max(len(s.series), 1))
	try := func(i, first, j, second int) {
		next := slices.Clone(best.choice)
		next[i], next[j] = first, second
		if triesLeft == 0 || slices.Equal(next, best.choice) {
			return
		}
		triesLeft--
		best = best.or(s.tryPlan(next))
	}
	for previous := (*plan)(nil); best != previous && !best.isComplete(); {
		previous = best
		for i, a := range s.axes {
			for option, b := range a.options {
				// There is no need to guess at an axis that already has its part.
				if b.term == nil || b.certainty > byFigures || !best.agrees() || !best.explains(a) {
					try(i, option, i, option)
				}
			}
		}
		for i := 0; i < len(s.axes) && best == previous && !best.agrees() && triesLeft > 0; i++ {
			for j := range i {
				for first := range s.axes[i].options {
					for second := range s.axes[j].options {
						try(i, first, j, second)
					}
				}
			}
		}
	}
	return best
}

// or returns the plan that scores higher, and p in a tie.
func (p *plan) or(other *plan) *plan {
	if other.score > p.score {
		return other
	}
	return p
}

// agrees reports whether the plan has readings, and the figures bear out each.
func (p *plan) agrees() bool {
	return len(p.readings) > 0 && !p.hasReading(func(r *reading) bool { return r.score() <= 0 })
}

// isComplete reports whether every column has its part, and every sampled cell agrees.
func (p *plan) isComplete() bool {
	hasMisses := p.hasReading(func(r *reading) bool { return r.agreed < len(r.sample) })
	return len(p.readings) > 0 && !hasMisses && !slices.ContainsFunc(p.series, p.isLeftOver)
}

func (p *plan) hasReading(test func(*reading) bool) bool {
	return slices.ContainsFunc(p.readings, test)
}

func (p *plan) hasKey(test func(key) bool) bool { return slices.ContainsFunc(p.keys, test) }

func (p *plan) explains(a *axis) bool {
	return p.hasKey(func(k key) bool { return k.axis == a }) || p.hasReading(func(r *reading) bool { return a.isIn(r.series) })
}

func (p *plan) isLeftOver(one *series) bool {
	return !p.hasKey(func(k key) bool { return k.isIn(one) }) && !p.hasReading(func(r *reading) bool { return r.series == one })
}

func (p *plan) isUsed(k key) bool {
	return p.hasReading(func(r *reading) bool { return r.hasKey(k) })
}

// bearsOut reports whether each of the keys that is guessed has a reading whose figures outweigh all its guesses.
func (p *plan) bearsOut(keys []key) bool {
	return !slices.ContainsFunc(keys, func(k key) bool {
		return k.certainty == byFigures && !p.hasReading(func(r *reading) bool { return r.hasKey(k) && r.evidence > r.priors() })
	})
}

func (s *survey) tryPlan(choice []int) *plan {
	p := &plan{survey: s, choice: choice, doubted: map[*series]*reading{}}
	p.chooseKeys()
	for _, one := range s.series {
		if p.isLeftOver(one) && !one.leftOut {
			p.keep(p.bestReading(one))
		}
	}
	// A result that has borne out the guessed keys gives a reason to try the costly ones too.
	for _, one := range s.series {
		if p.isLeftOver(one) && !one.leftOut && p.doubted[one] == nil && costOf(p.keys) > 0 && p.bearsOut(p.keys) {
			p.keep(p.bestReading(one))
		}
	}
	p.doubtUnprovedKeys()
	p.checkPresets()
	p.keys = slices.DeleteFunc(p.keys, func(k key) bool { return !k.namesInput() && !p.isUsed(k) })
	p.score = -costOf(p.keys)
	// Other things being equal, a plan that raises a doubt is better than one that hides it.
	for _, r := range p.doubted {
		if r.usesTable() && (costOf(r.keys) == 0 || r.looksOutdated()) {
			p.score += 1.0 / 1024
		}
	}
	for _, r := range p.readings {
		p.score += r.worth()
	}
	return p
}

func (p *plan) chooseKeys() {
	var all []key
	// A title comes last, so that it gives way to the table's own cells.
	for _, direction := range []direction{down, across, above} {
		for i, a := range p.axes {
			next := key{a, a.options[p.choice[i]]}
			if a.direction == direction && next.term != nil && !slices.ContainsFunc(all, next.clashes) {
				all = append(all, next)
			}
		}
	}
	// A result that follows from the table's other inputs is to be checked, not taken as given.
	p.keys = slices.DeleteFunc(slices.Clone(all), func(k key) bool {
		return k.direction == down && k.term.domain == nil && !k.isOutcome && k.followsFrom(all)
	})
}

// keep files a reading, which may be nil, as believed or doubted.
func (p *plan) keep(r *reading) {
	switch {
	case r == nil:
	case r.isBelieved():
		p.readings = append(p.readings, r)
	case r.resembles():
		p.doubted[r.series] = r
	}
}

// doubtUnprovedKeys withdraws the readings that rest on a key which no name vouches for, unless they outweigh the keys' cost.
func (p *plan) doubtUnprovedKeys() {
	used := slices.DeleteFunc(slices.Clone(p.keys), func(k key) bool { return !p.isUsed(k) })
	for _, k := range used {
		score := -costOf(used)
		for _, r := range p.readings {
			if r.hasKey(k) {
				score += max(r.score(), 0)
			}
		}
		if k.certainty >= byName || score > 0 {
			continue
		}
		p.readings = slices.DeleteFunc(p.readings, func(r *reading) bool {
			if r.hasKey(k) && r.resembles() {
				p.doubted[r.series] = r
			}
			return r.hasKey(k)
		})
	}
}

// checkPresets reads as a result each input that nothing needs, and whose default follows from the other keys.
func (p *plan) checkPresets() {
	for _, one := range p.series {
		i := slices.IndexFunc(p.keys, func(k key) bool { return k.isIn(one) && k.namesInput() })
		if i < 0 || p.isUsed(p.keys[i]) || !p.keys[i].followsFrom(p.keys) {
			continue
		}
		r := p.tryReading(one, candidate{term: p.keys[i].term, certainty: byWords})
		if r != nil && r.isBelieved() {
			r.certainty = p.keys[i].certainty
			p.keys = slices.Delete(p.keys, i, i+1)
			p.keep(r)
		}
	}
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
	if k.direction == down && other.direction == down && k.namesInput() && other.namesInput() {
		return false // each holds for the columns to its right
	}
	return k.term == other.term || k.isOutcome && other.isOutcome
}

func (k key) followsFrom(keys []key) bool {
	return slices.ContainsFunc(keys, func(other key) bool { return other.decides(k.term) })
}

// decides reports whether the table's own cells give, by this key, a value that a term depends on.
func (k key) decides(t *term) bool { return k.direction != above && t.uses[k.term.expression] }
