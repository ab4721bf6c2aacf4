package eval

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/pool"
)

// run is one attempt at a walk. It is the pool.FaceFold, whose states are the values of the carried variables.
type run struct {
	*walk
	strategy
	guesses *guesses
	states  *value.Table
	tuple   []value.Value
	bytes   float64 // of the states

	// One sum is the engine's total. States hold only what of it is no small whole number.
	usesRow bool
	row     *carried
	// spoiled is set when a sum has fallen that was taken to rise, so that the walk must be made again.
	spoiled bool

	stage    *foldStage
	inTail   bool                  // the face at hand stands for many
	changed  bool                  // the folds that are active, or inTail, since the face before
	lastFace []value.Value         // empty at the first
	ranges   map[*fold]value.Value // of the results that a tail has left unknown
	deck     pool.Stock
}

// Gains below this keep a total far from overflowing.
const largestGain = 1 << 30

func (r *run) begin() {
	r.states, r.stage = value.NewTable(len(r.carried)), r.stages[0]
	for _, c := range r.carried {
		*c.slot = value.Value{}
	}
	for _, f := range r.folds {
		f.start()
		f.isActive = true
	}
	r.ranges = map[*fold]value.Value{}
	for i, in := range r.inputs {
		in.begin(r.strategy, r.guesses.queue[0][i])
	}
	for _, c := range r.carried {
		// A sum with no thresholds has the most values, so it gains the most from being a row.
		if r.usesRow && c.isSum && c.fold.input == nil && c.slot.Kind() == value.KindNumber && (r.row == nil || r.row.cuts != nil && c.cuts == nil) {
			r.row = c
		}
		r.tuple = append(r.tuple, *c.slot)
	}
	r.states.Add(r.tuple)
}

// Enter implements pool.FaceFold.
func (r *run) Enter(faces []value.Value, stage int, isPossible func(*pool.View) bool) bool {
	r.stage = r.stages[stage]
	if stage == 0 {
		face := faces[0]
		for _, in := range r.inputs {
			in.enter(r.direction, r.lastFace, faces)
		}
		r.lastFace = faces[:1]
		r.changed, r.inTail = r.inTail, !face.IsExact()
		for _, f := range r.folds {
			isActive := slices.ContainsFunc(f.taps, func(t *tap) bool { return isPossible(t.view) })
			*f.face, f.isActive, r.changed = face, isActive, r.changed || isActive != f.isActive
		}
	}
	return r.changed || r.stage.readsFace
}

func (r *run) restore(state int32) []value.Value {
	before := r.states.Row(int(state))
	for i, c := range r.carried {
		*c.slot = before[i]
	}
	return before
}

// Step implements pool.Fold.
func (r *run) Step(state int32, counts []int) (next, gain int32) {
	r.m.meter.Spend(20)
	before := r.restore(state)
	// Arithmetic on a tail is slow, and a whole gain would only be split off it again.
	isSetAside := r.row != nil && state != 0 && r.row.slot.Kind() == value.KindNumber && !r.row.slot.IsExact()
	if isSetAside {
		*r.row.slot = value.Int(0)
	}
	if r.folds[0].hands != nil {
		hand := value.Pool(r.deck.Items(counts), value.List(r.deck.Faces))
		r.m.meter.Spend(4 * len(hand.Items()))
		for _, f := range r.folds {
			*f.face = hand
		}
	}
	for i, t := range r.stage.taps {
		*t.slot = value.Int(int64(counts[i]))
	}
	for _, u := range r.stage.units {
		if u.fold.isActive {
			u.run()
		}
	}
	for i, t := range r.stage.taps {
		if r.inTail && counts[i] > 0 && !t.fold.isPerDie {
			t.fold.assigned.fill(value.Unknown(value.Endless))
		}
	}
	for i, c := range r.carried {
		r.tuple[i] = *c.slot
		switch {
		case c.fold.isActive && !r.stage.keeps[i]:
			r.tuple[i] = value.Value{}
		case c == r.row && isSetAside:
			r.tuple[i], gain = r.splitGainOn(before[i], *c.slot)
		case c == r.row:
			r.tuple[i], gain = r.splitGain(*c.slot)
		case c.cuts.merges():
			r.tuple[i] = r.simplified(c, before[i])
		}
	}
	if r.foresees && !r.inTail && r.isInDoubt(r.tuple) && !r.isInDoubt(before) {
		panic(unforeseen{})
	}
	i, isNew := r.states.Add(r.tuple)
	if isNew {
		r.weighState()
	}
	if isNew && i >= r.m.meter.States {
		var vars []*ir.Var
		for _, c := range r.carried {
			vars = append(vars, c.Var)
		}
		r.m.at = r.block
		tooManyStates(r.m.meter, vars, r.states)
	}
	return int32(i), gain
}

// isInDoubt reports whether a state holds anything inexact, apart from the inputs.
func (r *run) isInDoubt(state []value.Value) bool {
	for i, c := range r.carried {
		if !state[i].IsExact() && c.fold.loop != nil {
			return true
		}
	}
	return false
}

// weighState counts the memory of a new state, in its table and in the engine's, with the room that those grow into.
func (r *run) weighState() {
	const bytesPerState, bytesPerObject = 200, 400
	r.bytes += float64(bytesPerState + bytesPerCell*len(r.tuple))
	for _, v := range r.tuple {
		if _, _, isSmall := v.Small(); !isSmall && v.Kind() != value.KindBool {
			r.bytes += float64(bytesPerObject + bytesPerValue*v.Size())
		}
	}
	r.m.meter.NeedBytes(r.bytes)
}

// simplified returns the value that stands for a variable's, as far as its cuts allow.
func (r *run) simplified(c *carried, before value.Value) value.Value {
	v := *c.slot
	n, isWhole := v.Int()
	if c.cuts.growth == ir.MayFall {
		if !c.isSum {
			return v
		}
		if old, wasWhole := before.Int(); !isWhole || !wasWhole || n < old {
			if x, _ := v.Num(); !wasWhole || x.Compare(num.Int(old))&num.Less != 0 || v.Kind() != value.KindNumber {
				c.cuts.forget()
				r.spoiled = true
			}
			return v
		}
	}
	if !isWhole {
		return v
	}
	return value.Int(c.cuts.representative(n))
}

// splitGain divides the row's variable into a whole number, which goes to the engine, and the rest.
func (r *run) splitGain(v value.Value) (rest value.Value, gain int32) {
	if n, ok := v.Int(); ok && -largestGain < n && n < largestGain {
		return value.Value{}, int32(n)
	}
	x, isNumber := v.Num()
	lo, hasLo := x.Lower()
	n, fits := lo.Round(num.Floor).Int64()
	if !isNumber || !hasLo || !fits || n <= -largestGain || largestGain <= n {
		return v, 0
	}
	x = x.Sub(num.Int(n))
	if x.IsTail() && r.row.cuts.merges() && r.row.cuts.top != pool.Far {
		// Comparisons need only its bounds, and without the rest more states merge.
		ends := x.Tail()
		x = num.FromTail(num.Tail{Lo: ends.Lo, Hi: ends.Hi, HasLo: true, HasHi: ends.HasHi})
	}
	return value.Number(x), int32(n)
}

// splitGainOn is splitGain for the sum of a number that has been split already, and what a step has added to it.
func (r *run) splitGainOn(old, added value.Value) (rest value.Value, gain int32) {
	if n, ok := added.Int(); ok && -largestGain < n && n < largestGain {
		return old, int32(n)
	}
	x, _ := old.Num()
	y, isNumber := added.Num()
	if !isNumber {
		return added, 0
	}
	return r.splitGain(value.Number(x.Add(y)))
}

// Window implements pool.Fold.
func (r *run) Window(state int32) (lo, hi int64) {
	if r.row == nil || !r.row.cuts.merges() {
		return -pool.Far, pool.Far
	}
	r.restore(state)
	c := r.row.cuts
	rest, isNumber := r.row.slot.Num()
	switch {
	case !isNumber:
		return 0, 0
	case rest.MayBeNegative():
		return -pool.Far, pool.Far
	case rest.IsZero():
		return c.bottom, c.top
	case rest.IsBelow(num.Int(1)):
		return max(c.bottom-1, -pool.Far), c.top
	}
	return -pool.Far, c.top
}

// End implements pool.Fold.
func (r *run) End(state int32, total int64, weight dist.Weight) {
	r.restore(state)
	if r.row != nil {
		if rest, isNumber := r.row.slot.Num(); isNumber {
			*r.row.slot = value.Number(rest.Add(num.Int(total)))
		}
	}
	if r.guesses.confirm() {
		for _, f := range r.folds {
			if f.isShown {
				*f.slot = r.bounded(f)
			}
		}
		r.guesses.mixer.AddValue(weight, r.result())
	}
}

// bounded returns a fold's result. If dice in a tail have left that unknown, it returns the range of all its results where it can,
// so that a mean has bounds. A loop that ignores zeros makes at most one pass for each die, with any face and any counts.
func (r *run) bounded(f *fold) value.Value {
	result := f.result()
	if result.Kind() != value.KindUnknown || !f.loop.Args[0].IgnoresZeros || f.isPerDie || r.inputs != nil {
		return result
	}
	if all, isKnown := r.ranges[f]; isKnown {
		return all
	}
	_ = try(func() {
		f.start()
		dice := 0
		for _, t := range f.taps {
			dice += t.view.Keep
			*t.slot = value.Either(value.Endless, value.Int(0), value.Int(int64(t.view.Keep)))
		}
		*f.face = value.Number(num.FromTail(num.Tail{}))
		for range dice {
			r.m.meter.Spend(100)
			f.pass()
		}
		result = f.result()
	})
	r.ranges[f] = result
	return result
}
