package sweep

// Cases with no chance in them are worked out many at a time, by package batch. One case at a time can still be
// quicker, since the machine then remembers every costly step, and since a batch is of no use for answers that are not exact.
// Both ways give the same cells, so a worker times them both, and mostly takes the quicker.

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/savant/savant/internal/engine/eval"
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

// race is the timing of the two ways.
type race struct {
	canBatch        bool
	single, batched timing
}

// newRace favours batches until they have had time to warm up.
func newRace(canBatch bool) race {
	r := race{canBatch: canBatch}
	for i := range r.single.latest {
		r.single.latest[i] = math.Inf(1)
	}
	return r
}

// timing goes by the best of a few tries, since any one may have found its caches cold, or have been kept waiting.
type timing struct {
	latest [8]float64 // nanoseconds a case
	idle   float64    // the nanoseconds that the other way has had since
}

func (t *timing) perCase() float64 { return slices.Min(t.latest[:]) }

// prefersBatch gives the slower way a small share of the time, as the cases may change.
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

func (r *race) record(isBatched bool, cases int, began time.Time) {
	way, other := &r.single, &r.batched
	if isBatched {
		way, other = other, way
	}
	perCase := float64(time.Since(began)) / float64(cases)
	copy(way.latest[1:], way.latest[:])
	way.latest[0], way.idle = perCase, 0
	other.idle += way.perCase() * float64(cases)
}
