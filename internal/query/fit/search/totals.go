package search

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// totals looks for the steps of a total that was rounded, as where a game keeps the experience
// for each level and a table shows the differences. Adding the readings up gives that total back.
type totals struct{}

func (totals) String() string { return "steps of a total" }

func (totals) propose(s *solver, r round) {
	const fewestRows, offsetBits = 10, 10
	isNearlySmooth := func(f *curve.Fit) bool { return f.Spread < 2.5 }
	if !s.countsUp() || len(s.explorer.Best(1, isNearlySmooth)) == 0 {
		return
	}
	run := s.longestRun()
	windows := [][]int{run}
	if r.level > 0 { // a typo spoils every later total
		windows = append(windows, run[:len(run)/2], run[len(run)/2:])
	}
	for i, rows := range windows {
		if len(rows) < fewestRows {
			continue
		}
		t := s.rows(rows)
		t = t.of(floats.CumSum(t.Lo, t.Lo))
		// Where the total starts is arbitrary, and cancels in its steps.
		for _, total := range leading(s.part(fmt.Sprint("total ", i), t.rows(spreadOrder(t)), -offsetBits).solve(r), 8) {
			bare, _ := total.MultipliedOut().SplitOffset()
			if bare.Unrounded() != bare {
				s.offer(formula.Steps(bare))
			}
		}
	}
}

// longestRun returns the most rows whose inputs count up by 1, in order.
func (t Table) longestRun() (longest []int) {
	var run []int
	x := t.Inputs[0]
	for _, level := range curve.Distinct(x) {
		if len(run) > 0 && level != x[run[len(run)-1]]+1 {
			run = nil
		}
		run = append(run, slices.Index(x, level))
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}
