package space

// Running the points, on the Host's slots.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
)

// code is what a point runs.
type code struct {
	value      func() value.Value
	roll       func() *dist.Dist
	isLegal    func() value.Value
	slot       *value.Value // of its target
	total      int          // which total its target is, or -1
	saturation *saturation
	// The first outcome of the latest large roll that was drawn from, and the sums of its chances.
	drawn      *outcome
	cumulative []float64
}

// runner runs a flow.
type runner struct {
	*flow
	meter *budget.Meter
	codes codes
	slots []*value.Value // by variable
	// A step is run several times from the same values.
	loaded  []value.Value
	written varSet
	// gained has what the totals have gained since the step began, by channel.
	gained                   []float64
	additions, mostAdditions int // how many have been added up in gained, now and at most

	rollKeys tuples // a point, and the codes of what it reads
	rolls    [][]outcome
	rolled   int // outcomes in rolls
	rollKey  []int64
	options  []outcome
}

// outcome is a value that a point may take. The options of a choice all have chance 1.
type outcome struct {
	value  value.Value
	chance float64
}

func newRunner(host Host, meter *budget.Meter, f *flow) *runner {
	r := &runner{flow: f, meter: meter, codes: newCodes(), loaded: make([]value.Value, len(f.variables))}
	r.gained = make([]float64, r.channels())
	for _, v := range f.variables {
		r.slots = append(r.slots, host.Slot(v))
	}
	for _, at := range f.points {
		switch {
		case at.expr == nil:
		case at.expr.Random:
			at.roll = host.Roll(at.expr)
		default:
			at.value = host.Value(at.expr)
		}
		if at.legal != nil {
			at.isLegal = host.Value(at.legal)
		}
		if at.target != nil {
			at.slot, at.total = host.Slot(at.target), slices.Index(f.totals, at.target)
			at.saturation = f.saturations[at.target]
		}
	}
	return r
}

func (r *runner) channels() int { return 2 * len(r.totals) }

// isPlain reports whether a point has just one way on.
func (at *point) isPlain() bool { return at.kind <= passing && at.kind != choosing && at.roll == nil }

// load sets variables to their codes.
func (r *runner) load(vars varSet, codes []int64) {
	for v := range vars.all {
		r.set(v, r.codes.value(codes[0]))
		codes = codes[1:]
	}
}

func (r *runner) set(v int, to value.Value) { r.loaded[v], *r.slots[v] = to, to }

// restart undoes all that has been run since the variables were loaded.
func (r *runner) restart() {
	for v := range r.written.all {
		*r.slots[v] = r.loaded[v]
	}
	if r.additions > 0 {
		clear(r.gained)
	}
	r.written, r.additions = 0, 0
}

// encode appends the codes of variables to key.
func (r *runner) encode(key []int64, vars varSet) []int64 {
	for v := range vars.all {
		key = append(key, r.codes.of(*r.slots[v]))
	}
	return key
}

// pass runs a plain point, and returns the next.
func (r *runner) pass(at *point) *point {
	if at.kind == passing {
		return at.next
	}
	return r.take(at, at.value())
}

// take does what a point does with its value, and returns the next point.
func (r *runner) take(at *point, v value.Value) *point {
	switch {
	case at.kind != branching && at.total >= 0:
		return r.gain(at, v)
	case v.Absorbs():
		return r.lost(v)
	case at.kind == branching && v.IsTrue():
		return at.next
	case at.kind == branching && v.IsFalse():
		return at.other
	case at.kind == branching, !v.IsExact() && v.HoldsTail():
		return r.lost(v)
	}
	if at.saturation != nil && at.isFirst {
		v = at.saturation.representative(nil, v)
	} else if at.saturation != nil {
		v = at.saturation.representative(at.slot, v)
	}
	*at.slot = v
	r.written |= at.sets
	return at.next
}

// lost returns the point for runs that cannot go on from v.
func (r *runner) lost(v value.Value) *point {
	if v.Kind() == value.KindMaybe || v.Kind() == value.KindUnknown || v.HoldsTail() {
		return r.undecided
	}
	return r.failed
}

// gain records what a total is set to. Its slot stays at 0, so that is what it gains.
func (r *runner) gain(at *point, v value.Value) *point {
	x, ok := v.Num()
	amount, isClose := closeFloat(x)
	switch {
	case !ok || !isClose:
		return r.lost(v)
	case amount > 0:
		r.gained[2*at.total] += amount
	case amount < 0:
		r.gained[2*at.total+1] -= amount
	}
	if amount != 0 {
		r.additions++
		r.mostAdditions = max(r.mostAdditions, r.additions)
	}
	return at.next
}

// closeFloat returns a float that is within two rounding errors of x, and far from overflow and underflow.
func closeFloat(x num.Num) (f float64, ok bool) {
	const greatest = 1e90
	if n, isWhole := x.Int64(); isWhole {
		return float64(n), true
	}
	f = x.Float64()
	if !x.IsExact() {
		width, isBounded := x.Width()
		if x.IsTail() || !isBounded || width.Float64() > math.Abs(f)*0x1p-54 {
			return 0, false
		}
	}
	return f, math.Abs(f) < greatest && math.Abs(f) > 1/greatest
}

var certain = []outcome{{chance: 1}}

// outcomes returns what a point may take, which for a plain one is nothing in particular.
// A list of options is valid until the next call, and is empty if the choice is at fault.
func (r *runner) outcomes(at *point) []outcome {
	switch {
	case at.roll != nil:
		return r.rollAt(at)
	case at.kind != choosing:
		return certain
	}
	r.options = r.options[:0]
	list := at.value()
	if list.Kind() != value.KindList {
		return nil
	}
	for _, option := range list.Items() {
		*at.slot = option
		r.written |= at.sets
		legal := at.isLegal()
		if legal.Kind() != value.KindBool {
			return nil
		}
		if legal.IsTrue() {
			r.options = append(r.options, outcome{option, 1})
		}
	}
	return r.options
}

// follow starts a step afresh, with one of its first point's outcomes, and returns the next point.
func (r *runner) follow(at *point, o outcome) *point {
	r.restart()
	if at.isPlain() {
		return r.pass(at)
	}
	return r.take(at, o.value)
}

func (r *runner) rollAt(at *point) []outcome {
	const mostKept = 1 << 20
	if r.rolled > mostKept && len(r.rolls) > len(r.points) { // a few huge rolls must not drive one another out
		r.rollKeys, r.rolls, r.rolled = tuples{}, nil, 0
	}
	r.rollKey = r.encode(append(r.rollKey[:0], int64(at.index)), at.reads)
	id, isNew := r.rollKeys.add(r.rollKey)
	if isNew {
		r.rolls = append(r.rolls, nil)
		r.rolls[id] = r.outcomesOf(at.roll())
		r.rolled += len(r.rolls[id])
	}
	return r.rolls[id]
}

func (r *runner) outcomesOf(d *dist.Dist) []outcome {
	r.meter.Spend(20 * d.Len())
	outcomes := make([]outcome, d.Len())
	total, isSmall := d.Total().Uint64()
	for i := range outcomes {
		outcomes[i].value = d.Value(i)
		if weight, _ := d.Weight(i).Uint64(); isSmall {
			outcomes[i].chance = float64(weight) / float64(total)
		} else {
			outcomes[i].chance = d.Probability(i).Float64()
		}
	}
	return outcomes
}

// succeeds runs work, and reports false if the model has a mistake in it. An exhausted budget still unwinds.
func succeeds(work func()) bool { return diag.Catch(work) == nil }
