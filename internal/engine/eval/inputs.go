package eval

// In `count_of(min(p), p)` one fold needs the result of another, which the walk has only at its end.
// There are two ways to give it that result in time.
//
// A fold that finds one die is foreseen. Until the walk comes to the die, it lies somewhere beyond the
// face at hand, and the other folds are given that interval. That often decides all that they ask of it.
// Afterwards they are given the die or, so that more states merge, only the interval behind the face.
// If an interval leaves something undecided, the next strategy is tried.
//
// Any other result is guessed. The walk is made once for each value that it can have,
// and keeps only the rolls that bear the guess out.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/pool"
)

// strategy is one way to make a walk.
type strategy struct {
	direction ir.Direction
	foresees  bool // the inputs that settle in that direction
	forgets   bool // a die that has been found
}

// unforeseen ends a run in which an interval has not been enough.
type unforeseen struct{}

// strategies returns the ways to make the walk, the cheapest first.
func (w *walk) strategies() (strategies []strategy) {
	if w.directions == ir.Downward|ir.Upward {
		return nil
	}
	directions := []ir.Direction{w.directions}
	if w.directions == 0 {
		directions = []ir.Direction{ir.Downward, ir.Upward}
		if w.suits(ir.Upward) > w.suits(ir.Downward) {
			slices.Reverse(directions)
		}
	}
	for _, direction := range directions {
		if slices.ContainsFunc(w.inputs, func(in *input) bool { return in.loop.Settles&direction != 0 }) {
			strategies = append(strategies, strategy{direction, true, true}, strategy{direction, true, false})
		}
	}
	return append(strategies, strategy{direction: directions[0]})
}

// suits scores a direction. It should settle the inputs, and start at the dice that the views keep,
// as the rest of a pool is then one step. But dice of different sizes merge only on the way down.
func (w *walk) suits(direction ir.Direction) (score int) {
	for _, in := range w.inputs {
		if in.loop.Settles&direction != 0 {
			score += len(w.taps) + 1
		}
	}
	for _, t := range w.taps {
		v := t.view
		keepsLowest := v.Skip > v.Size()-v.Skip-v.Keep && len(v.Sources) == 1 && len(v.Parts) == 0
		if v.Keep < v.Size() && keepsLowest == (direction == ir.Upward) {
			score++
		}
	}
	return score
}

// input is the result of a fold, as the folds after it see it.
type input struct {
	*fold
	unit       *unit   // which gives it to them, once the fold has seen the face
	isBehind   *ir.Var // the die was found at an earlier face
	isForeseen bool
	forgets    bool
	guess      value.Value
	// What is known of a die beyond the face at hand, at it, and behind it.
	beyond, at, behind value.Value
}

func (w *walk) newInput(f *fold, result *ir.Var) *input {
	at := f.loop.Span
	in := &input{fold: f, isBehind: &ir.Var{Span: at}}
	reads := ir.New(ir.OpList, at, nil)
	give := func() { *f.slot = in.guess }
	if f.loop.Settles != 0 {
		for _, v := range f.outputs.With(f.loop.Var, in.isBehind) {
			reads.Args = append(reads.Args, ir.Local(at, v))
		}
		die, isFound, isBehind := w.slot(f.outputs[0]), w.slot(f.loop.Var), w.slot(in.isBehind)
		give = func() { *f.slot = in.known(die, isFound, isBehind) }
	}
	in.unit = &unit{Expr: ir.Annotated(ir.Assign(at, result, reads)), fold: &fold{isActive: true}, run: give}
	w.inputs = append(w.inputs, in)
	return in
}

func (in *input) begin(p strategy, guess value.Value) {
	in.isForeseen, in.forgets = p.foresees && in.loop.Settles&p.direction != 0, p.forgets && !in.isShown
	in.guess, *in.slot = guess, guess
}

// known returns what can be told of the result at the face at hand.
func (in *input) known(die, isFound, isBehind *value.Value) value.Value {
	switch {
	case !in.isForeseen:
		return in.guess
	case !isFound.IsTrue():
		return in.beyond
	case !in.forgets:
		return in.result()
	}
	known := in.at
	if isBehind.IsTrue() {
		known = in.behind
	}
	*die, *isBehind = value.Value{}, value.Bool(true)
	return known
}

// enter works out the intervals for a face, given the one before it and those from it on.
func (in *input) enter(direction ir.Direction, before, faces []value.Value) {
	if !in.isForeseen {
		return
	}
	if faces[0].Kind() != value.KindNumber {
		panic(unforeseen{})
	}
	found := func(die value.Value) value.Value {
		if len(in.outputs) == 1 {
			return die
		}
		return value.List([]value.Value{die, value.Bool(true)})
	}
	in.at = found(faces[0])
	in.beyond = found(onwardFrom(faces[min(1, len(faces)-1)], direction == ir.Upward))
	if len(before) > 0 {
		in.behind = found(onwardFrom(before[0], direction != ir.Upward))
	}
}

// onwardFrom returns some number from a face up, or from it down.
func onwardFrom(face value.Value, isUp bool) value.Value {
	x, _ := face.Num()
	ends := x.Tail()
	return value.Number(num.FromTail(num.Tail{Lo: ends.Lo, Hi: ends.Hi, HasLo: isUp && ends.HasLo, HasHi: !isUp && ends.HasHi}).Because(foreseen))
}

const foreseen = "the walk has not kept this die"

// guesses holds the values of the inputs that are still to be tried, and what the walks have come to so far.
type guesses struct {
	*walk
	queue [][]value.Value // the first is being tried
	seen  *value.Table
	mixer *dist.Mixer
	since int64 // the work done before the first
}

// newGuesses starts with every input unknown. That shows what the first of them can be.
func (w *walk) newGuesses() *guesses {
	first := slices.Repeat([]value.Value{value.Unknown(foreseen)}, len(w.inputs))
	g := &guesses{walk: w, queue: [][]value.Value{first}, seen: value.NewTable(len(first)), mixer: dist.NewMixer(w.m.meter), since: w.m.meter.Spent()}
	g.seen.Add(first)
	return g
}

// confirm reports whether the state at hand bears out the guess. If not, what it has in the place of the first wrong value is the next to try.
func (g *guesses) confirm() bool {
	for i, in := range g.inputs {
		if in.isForeseen {
			if !g.slot(in.loop.Var).IsTrue() {
				panic(unforeseen{})
			}
		} else if actual := in.result(); !value.Same(actual, in.guess) {
			next := slices.Concat(g.queue[0][:i], []value.Value{actual}, g.seen.Row(0)[i+1:])
			if _, isNew := g.seen.Add(next); isNew {
				g.queue = append(g.queue, next)
			}
			return false
		}
	}
	return true
}

// next moves on to another guess, if there is one. It gives up once listing every roll is plainly less work than the guesses.
func (g *guesses) next() bool {
	const stepsPerRoll = 200
	g.queue = g.queue[1:]
	if len(g.queue) == 0 {
		return false
	}
	rolls := 1.0
	for _, s := range g.sources {
		if s.roll != nil {
			rolls *= math.Pow(pool.CountRolls(s.stock, int(s.roll.count)), float64(s.roll.hands))
		}
	}
	if rolls <= float64(g.m.meter.Outcomes) && float64(g.m.meter.Spent()-g.since) > stepsPerRoll*rolls {
		panic(unfit{})
	}
	return true
}
