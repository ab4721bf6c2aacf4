package unknown

import (
	"math"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/readings"
)

// isListable reports whether the unknowns have few enough combinations to try each.
func (t *trial) isListable() bool {
	const most = 250_000
	combinations := 1.0
	for _, c := range t.constants {
		size, finite := c.domain.Len()
		if !finite {
			return false
		}
		combinations *= float64(size)
	}
	return combinations <= most
}

// tryAll finds the combinations that miss the fewest rows, and returns the simplest of them.
func (t *trial) tryAll(r *Result) []value.Value {
	fewest, simplest := t.typos(len(t.cells)), math.Inf(1)
	var best []value.Value
	var allowed []map[int64]bool
	t.openMisses = 0
	for position := make([]int64, len(t.constants)); position != nil && !t.work.Exhausted(); position = t.advance(position) {
		values := make([]value.Value, len(position))
		for i, c := range t.constants {
			values[i] = c.domain.At(position[i])
		}
		misses := t.countMisses(values, fewest)
		if misses > fewest {
			continue
		}
		if misses < fewest || best == nil {
			fewest = misses
			simplest = math.Inf(1)
			r.Combinations = 0
			allowed = nil
			for range position {
				allowed = append(allowed, map[int64]bool{})
			}
		}
		r.Combinations++
		for i, at := range position {
			allowed[i][at] = true
		}
		if length := lengthOf(values); length < simplest {
			best, simplest = values, length
		}
	}
	r.Fits, r.Complete = best != nil, !t.work.Exhausted() && t.openMisses == 0
	if !r.Complete {
		r.Combinations = 0
	}
	for i, c := range t.constants {
		r.Unknowns = append(r.Unknowns, Unknown{Name: c.name})
		if r.Fits {
			r.Unknowns[i].Ranges = c.runs(allowed[i])
		} else {
			best = append(best, c.written)
		}
	}
	return best
}

// advance counts up like an odometer, and returns nil after the last combination.
func (t *trial) advance(position []int64) []int64 {
	for i, c := range t.constants {
		if size, _ := c.domain.Len(); position[i]+1 < size {
			position[i]++
			return position
		}
		position[i] = 0
	}
	return nil
}

// countMisses stops counting once it is past most.
func (t *trial) countMisses(values []value.Value, most int) int {
	t.set(values)
	misses := 0
	for row := 0; row < len(t.cells) && misses <= most; row++ {
		if !t.matches(row) {
			misses++
		}
	}
	return misses
}

func lengthOf(values []value.Value) float64 {
	length := 0.0
	for _, v := range values {
		x, _ := v.Num()
		if n, d, ok := x.Small(); ok && d != 0 {
			length += formula.Frac(n, d).Bits()
		} else {
			length += 2 * float64(x.Bits())
		}
	}
	return length
}

// runs joins neighbouring numbers of the domain into ranges.
func (c constant) runs(allowed map[int64]bool) []Range {
	var ranges []Range
	size, _ := c.domain.Len()
	for at := range size {
		switch v := c.domain.At(at); {
		case !allowed[at]:
		case allowed[at-1] && c.domain.Choices == nil:
			ranges[len(ranges)-1].To = readings.Exactly(v)
		default:
			ranges = append(ranges, Range{readings.Exactly(v), readings.Exactly(v)})
		}
	}
	return ranges
}
