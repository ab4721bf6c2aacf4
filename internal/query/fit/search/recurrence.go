package search

import (
	"fmt"
	"slices"

	"github.com/savant/savant/internal/query/fit/formula"
)

// recurrences looks for a value that is worked out from the one before, and rounded again each
// time. Neighbouring rows make a table of that step: first from the last value alone, then with the input too.
type recurrences struct{}

func (recurrences) String() string { return "steps from the last value" }

func (recurrences) propose(s *solver, r round) {
	if !s.countsUp() {
		return
	}
	x := s.Inputs[0]
	var counter, previous, next []float64
	for row, level := range x {
		if before := slices.Index(x, level-1); before >= 0 {
			counter = append(counter, level)
			previous = append(previous, s.Lo[before])
			next = append(next, s.Lo[row])
		}
	}
	const fewestSteps = 8
	if len(next) < fewestSteps {
		return
	}
	lowest := slices.Index(x, slices.Min(x))
	start := formula.Constant(formula.Roughly(s.Lo[lowest], 1e-12))
	r.shapes, r.size = 2, 28 // a step is a short formula
	for _, inputs := range leading([][][]float64{{previous}, {previous, counter}}, 1+r.level) {
		steps := s.of(next).over(inputs...)
		p := s.part(fmt.Sprint("steps ", len(inputs)), steps, 8+start.Bits(1))
		p.typos = min(2*s.typos, len(next)/5) // a typo spoils two steps
		for _, step := range leading(p.solve(r), 8) {
			if step.Uses(0) && step.Rounds() {
				s.offer(formula.Recurrence(start, step, int64(x[lowest])+1, formula.Input(0)))
			}
		}
	}
}
