package audit

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/read"
)

type direction int

const (
	down   direction = iota // a column, with a value for each row
	across                  // in the header, with a value for each column
	above                   // in a title, with one value
)

// axis is a line of cells that may give the values of an input.
type axis struct {
	heading    string
	direction  direction
	column     int    // of one that runs down
	parts      []part // blank where it gives no value
	options    []binding
	hasBlanks  bool
	isCaption  bool  // a title too short to be about anything but the table
	lastFilled []int // for each row, the nearest at or above it that is not blank
}

func columnAxis(heading string, block *read.Block, j int) *axis {
	a := &axis{heading: heading, direction: down, column: j, parts: make([]part, len(block.Rows)), lastFilled: make([]int, len(block.Rows))}
	for i, row := range block.Rows {
		a.parts[i], a.lastFilled[i] = wholeOf(row[j]), i
		if row[j].Text == "" && i > 0 {
			a.hasBlanks, a.lastFilled[i] = true, a.lastFilled[i-1]
		}
	}
	return a
}

// key is an axis, read as one input.
type key struct {
	*axis
	binding
}

// place is a cell's row and column in a block.
type place struct{ row, column int }

// index returns which of the axis's parts stands over or beside a place.
func (k key) index(at place) int {
	switch k.direction {
	case across:
		return at.column
	case above:
		return 0
	}
	if k.fillsDown {
		return k.lastFilled[at.row]
	}
	return at.row
}

// offer adds the ways to read the axis as a term. Unless the name is certain, most of its cells must suit the term.
func (a *axis) offer(c candidate, isOutcome bool) {
	if slices.ContainsFunc(a.options, func(b binding) bool { return b.term == c.term && b.isOutcome == isOutcome }) {
		return
	}
	sample := spread(slices.DeleteFunc(spread(a.parts, 200), func(p part) bool { return p.text() == "" }), sampleSize)
	var best []binding
	bestFit := 0
	for _, b := range a.waysToRead(binding{term: c.term, certainty: c.certainty, isOutcome: isOutcome}, sample) {
		fit := 0
		for _, p := range sample {
			if _, problem := b.read(p); problem == "" {
				fit++
			}
		}
		slack := b.stepEnd / 2 // one end of a step may lie outside the input's range
		if fit > bestFit+slack {
			best, bestFit = nil, fit
		}
		if fit >= bestFit-slack && (c.certainty >= byName || 3*fit >= 2*len(sample) && fit > 0) {
			b.isUnfit = fit == 0
			if a.hasBlanks {
				filling := b
				filling.fillsDown = true
				best = append(best, filling)
			}
			best = append(best, b)
		}
	}
	a.options = append(a.options, best...)
}

// waysToRead gives a binding each scale that it may have, and each end of a step, likeliest first.
func (a *axis) waysToRead(b binding, sample []part) (ways []binding) {
	scales, ends := []num.Num{one}, []int{0}
	hasSign := slices.ContainsFunc(sample, func(p part) bool { return strings.Contains(p.text(), "%") })
	switch {
	case hasSign && b.term.inPercent:
		scales = []num.Num{hundred}
	case hasSign:
		scales = append(scales, hundred)
	case slices.Contains(phrase.Of(a.heading), "percent") && !b.term.inPercent:
		scales = []num.Num{num.Frac(1, 100), one}
	}
	if slices.ContainsFunc(sample, func(p part) bool { return len(stepEnds(p.text())) == 2 }) {
		ends = []int{1, 2}
	}
	for _, b.scale = range scales {
		for _, b.stepEnd = range ends {
			ways = append(ways, b)
		}
	}
	return ways
}

// spread returns a copy of at most n of the items, evenly spaced.
func spread[T any](items []T, n int) []T {
	n = min(n, len(items))
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[i*len(items)/n]
	}
	return picked
}

func (k key) partAt(at place) part { return k.parts[k.index(at)] }

// isIn reports whether the axis is the column of a series.
func (a *axis) isIn(one *series) bool { return a.direction == down && a.column == one.columns[0] }
