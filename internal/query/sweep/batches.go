package sweep

// Cases with no chance in them are worked out many at a time, by package batch. One case at a time can still be
// quicker, since the machine then remembers every costly step, and since a batch is of no use for answers that are not exact.
// Both ways give the same cells, so a worker counts the work of both, and mostly takes the cheaper.

import (
	"context"
	"math"
	"slices"

	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
)

// canBatch reports whether some question suits a batch, and every input that varies follows an axis.
func (s *Sweep) canBatch() bool {
	set := 0
	for _, l := range s.levels() {
		axis, isAxis := l.(axisLevel)
		if !isAxis {
			return false
		}
		if axis.slot >= 0 {
			set++
		}
	}
	return set == len(s.program.Variables) && s.options.Limits.Work == 0 && slices.ContainsFunc(s.program.Queries, eval.IsFormula)
}

// runBatch works out what it can of some cases.
func (w *worker) runBatch(ctx context.Context, start, end int) {
	if w.columns == nil {
		w.columns = make([]eval.Column, len(w.sweep.program.Variables))
	}
	for i, l := range w.levels {
		if axis := l.(axisLevel); axis.slot >= 0 {
			w.fillColumn(&w.columns[axis.slot], axis.Axis, combinations(w.levels[i+1:]), start, end)
		}
		w.applied[i] = -1 // a batch may set the machine's variables
	}
	w.batch = w.machine.EvalBatch(ctx, w.columns, end-start)
	w.steps += w.machine.Spent()
	w.written = slices.Grow(w.written[:0], len(w.answers)*eval.Lanes)[:len(w.answers)*eval.Lanes]
	clear(w.written)
}

// noteCell records the latest cell, if it is the batch's answer. Writing a figure takes longer than working it out.
func (w *worker) noteCell(c *chunk, query int) {
	if _, isDone := w.batch.Answer(query, w.lane); isDone {
		w.written[query*eval.Lanes+w.batch.Group(query, w.lane)] = int32(len(c.cells))
	}
}

// repeatCell adds a copy of an earlier cell of the batch, if one has the current case's answer.
func (w *worker) repeatCell(c *chunk, query int) bool {
	group := w.batch.Group(query, w.lane)
	if group < 0 {
		return false
	}
	place := w.written[query*eval.Lanes+group]
	if place > 0 {
		c.cells = append(c.cells, c.cells[place-1])
	}
	return place > 0
}

// fillColumn lists an axis's value in some cases. It moves on once in every span of them.
func (w *worker) fillColumn(column *eval.Column, axis *Axis, span, start, end int) {
	values, positions := column.Values[:0], column.Positions[:0]
	if w.sweep.isSelected {
		for position := start; position < end; position++ {
			positions = append(positions, int64(len(values)))
			values = append(values, axis.At(w.sweep.caseAt(position)/span%axis.Len()))
		}
		*column = eval.Column{Values: values, Positions: positions}
		return
	}
	length, first := axis.Len(), start/span
	for i := range min((end-1)/span-first+1, length) {
		values = append(values, axis.At((first+i)%length))
	}
	at, left := int64(0), span-start%span
	for range end - start {
		positions = append(positions, at)
		if left--; left == 0 {
			at, left = at+1, span
		}
		if at == int64(length) {
			at = 0
		}
	}
	*column = eval.Column{Values: values, Positions: positions}
}

// uncountedSteps estimates the work on one case of a query that the machine's meter does not hear of.
// That is the arithmetic outside loops, which a batch does count, and the plays of a sample.
func uncountedSteps(query *ir.Def, options eval.Options) int64 {
	const stepsToStart, nodesPerStep = 10, 2
	if options.Samples > 0 && !eval.IsFormula(query) {
		return chunkSteps
	}
	nodes := int64(0)
	ir.WalkCalls(query.Body, func(*ir.Expr) { nodes++ })
	return stepsToStart + nodes/nodesPerStep
}

// race compares the work of the two ways.
type race struct {
	canBatch        bool
	single, batched cost
}

// newRace favours batches until they have had some tries in which to warm up.
func newRace(canBatch bool) race {
	r := race{canBatch: canBatch}
	for i := range r.single.latest {
		r.single.latest[i] = math.Inf(1)
	}
	return r
}

// cost goes by the best of a few tries, since any one may have found the caches cold.
type cost struct {
	latest [8]float64 // steps a case
	idle   float64    // the steps that the other way has had since
}

func (c *cost) perCase() float64 { return slices.Min(c.latest[:]) }

// prefersBatch gives the costlier way a small share of the work, as the cases may change.
func (r *race) prefersBatch(cases int) bool {
	const fewestCases, share = 32, 64
	if !r.canBatch || cases < fewestCases {
		return false
	}
	if r.batched.perCase() <= r.single.perCase() {
		return r.single.idle <= share*r.single.perCase()*float64(cases)
	}
	return r.batched.idle > share*r.batched.perCase()*float64(cases)
}

func (r *race) record(isBatched bool, cases int, steps int64) {
	way, other := &r.single, &r.batched
	if isBatched {
		way, other = other, way
	}
	copy(way.latest[1:], way.latest[:])
	way.latest[0], way.idle = float64(steps)/float64(cases), 0
	other.idle += float64(steps)
}
