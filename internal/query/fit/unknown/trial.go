package unknown

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/fit"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/query/fit/search"
	"github.com/savant/savant/internal/query/fit/work"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/read"
)

// constant is one of the unknowns.
type constant struct {
	name    string
	domain  *ir.Domain
	written value.Value // in the model
}

// trial runs the model on the rows, with trial values for the unknowns.
type trial struct {
	ctx     context.Context
	work    *work.Budget
	skipped []readings.Skipped
	notes   []diag.Note

	program   *ir.Program
	machine   *eval.Machine
	rows      *sweep.Rows // nil if no column sets an input
	given     []string
	constants []constant

	cells    []read.Cell
	readings *readings.Column
	units    []num.Num
	reading

	values      []value.Value // of the unknowns, as last set
	everWorked  bool
	everRounded bool  // a result lay between the steps of the readings
	failure     error // the first of the model's
	openMisses  int   // rows that were taken for missed, as a limit or the bounds of a result left them open
}

// reading is one way in which the model's results may have become the readings.
type reading struct {
	mode       num.Rounding
	unit       num.Num // what the model's result is multiplied by
	allowsTies bool
}

// typos returns how many of so many rows the model may miss.
func (t *trial) typos(rows int) int { return search.Typos(rows - len(t.constants) + 1) }

func (t *trial) set(values []value.Value) {
	t.values = values
	for i, v := range values {
		t.machine.Set(len(t.given)+i, v)
	}
}

// mostWork is the work of the search, and as much again for trying the best values on every row when it is over.
func (t *trial) mostWork() int64 {
	if t.work.Limit == 0 {
		return math.MaxInt64
	}
	return 2*t.work.Limit + budget.StepsIn(100*time.Millisecond)
}

// runSteps is the work around one run of the model.
const runSteps = 100

// result returns what the model gives for a row, as one exact number, and whether it gives a number.
func (t *trial) result(row int) (num.Num, bool) {
	x, ok := t.bounds(row)
	return x.Guess(), ok
}

// bounds is result, with an interval if the model gives one.
func (t *trial) bounds(row int) (num.Num, bool) {
	if t.work.Spent() > t.mostWork() {
		budget.Exceed(budget.Time, "the model takes too long to work out %s", diag.Count(len(t.cells), "row"))
	}
	if _, tooLarge := errors.AsType[*budget.Stop](t.failure); tooLarge && !t.everWorked {
		return num.Num{}, false // every other try would take as long to fail
	}
	if t.rows != nil {
		t.rows.Apply(t.machine, row)
	}
	answer, err := t.machine.Eval(t.ctx, 0)
	t.work.Spend(runSteps + int(t.machine.Spent()))
	stop, _ := errors.AsType[*budget.Stop](err)
	if stop != nil && budget.IsAbort(err) {
		panic(stop)
	}
	if stop != nil || answer.Value.Kind() == value.KindUnknown {
		t.openMisses++
	}
	if err != nil {
		t.failure = cmp.Or(t.failure, err)
		return num.Num{}, false
	}
	t.everWorked = true
	x, ok := answer.Value.Num()
	return x.Mul(t.unit), ok
}

// displayed returns a result as it would be read.
func (t *trial) displayed(x num.Num) num.Num {
	steps, err := x.Div(t.readings.Step)
	if err != nil {
		return x // the readings are not rounded
	}
	return steps.Round(t.mode).Mul(t.readings.Step)
}

// side says whether the model gives less than a row's reading (-1), the reading (0) or more (1).
func (t *trial) side(row int) (side int, ok bool) {
	x, ok := t.bounds(row)
	side = t.compare(x.Guess(), row)
	if side != 0 && t.allowsTies && slices.Contains(t.sidesNearby(row), 0) {
		return 0, ok
	}
	if side != 0 && !x.IsExact() && !t.isMiss(t.gapOf(x, row), row) {
		t.openMisses++
	}
	return side, ok
}

// gapOf returns how far a result, as it would be read, is above a row's reading.
func (t *trial) gapOf(x num.Num, row int) num.Num { return t.displayed(x).Sub(t.readings.Values[row]) }

// isMiss reports whether a gap is surely too wide for a row.
func (t *trial) isMiss(gap num.Num, row int) bool { return gap.Abs().IsAbove(t.readings.Slack[row]) }

func (t *trial) compare(x num.Num, row int) int {
	gap := t.gapOf(x, row)
	t.everRounded = t.everRounded || x.Sub(t.readings.Values[row]).Cmp(gap) != 0
	if !t.isMiss(gap, row) {
		return 0
	}
	return gap.Cmp(num.Num{})
}

// sidesNearby is side with the unknowns a hair smaller, and a hair larger. They differ where
// the model rounds a value that lies on the edge, which floating point may tip either way.
func (t *trial) sidesNearby(row int) (sides []int) {
	const hairs = 1e10
	exact := t.values
	defer t.set(exact)
	for _, way := range []int64{-1, 1} {
		nudged := slices.Clone(exact)
		for i, v := range exact {
			if x, _ := v.Num(); v.Kind() == value.KindNumber {
				nudged[i] = value.Number(x.Mul(num.Frac(hairs+way<<i, hairs))) // unequally, or a ratio of two would not move
			}
		}
		t.set(nudged)
		x, _ := t.result(row)
		sides = append(sides, t.compare(x, row))
	}
	return sides
}

// countTies records the rows that only floating point explains. They are no accident if most rows lie on an edge.
func (t *trial) countTies(r *Result) {
	edges := 0
	for row := range t.cells {
		if sides := t.sidesNearby(row); sides[0] != sides[1] {
			edges++
			x, _ := t.result(row)
			if t.compare(x, row) != 0 && slices.Contains(sides, 0) {
				r.Ties++
			}
		}
	}
	r.Fits = r.Fits && 3*edges <= 2*len(t.cells)
}

func (t *trial) matches(row int) bool {
	side, ok := t.side(row)
	return ok && side == 0
}

// report records how the model does with the chosen values.
func (t *trial) report(r *Result, values []value.Value) {
	r.Rounding, r.reading, r.simplest = t.mode.Function(), t.reading, values
	t.set(values)
	if t.allowsTies {
		t.countTies(r)
	}
	for row, cell := range t.cells {
		if t.matches(row) {
			r.Matched++
			continue
		}
		if len(r.Typos) > t.typos(len(t.cells)) {
			continue
		}
		typo := fit.Typo{Line: readings.Line(cell), Published: readings.Show(value.Number(t.readings.Values[row])), Expected: "no value"}
		if x, ok := t.result(row); ok {
			x = t.displayed(x)
			typo.Expected = readings.Show(value.Number(x))
			gap := x.Sub(t.readings.Values[row]).Abs()
			r.hasNearMiss = r.hasNearMiss || !gap.IsAbove(t.readings.Step.Add(t.readings.Slack[row]))
		}
		if t.rows != nil {
			typo.Inputs = t.rows.Settings(row)
		}
		r.Typos = append(r.Typos, typo)
	}
	r.Fits = r.Fits && len(r.Typos) <= t.typos(len(t.cells))
	if !r.Fits {
		r.Typos, r.Combinations = r.Typos[:0], 0
	}
	for i := range r.Unknowns {
		r.Unknowns[i].Simplest = readings.Exactly(values[i])
		if !r.Fits {
			r.Unknowns[i].Ranges = []Range{}
		}
	}
}
