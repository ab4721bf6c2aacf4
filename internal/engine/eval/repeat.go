package eval

import (
	"cmp"
	"sync/atomic"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// repeatable is a roll held as a value: a function, and the arguments to call it with.
type repeatable struct {
	def  *ir.Def
	args value.Value // a list
	// stamp tells rolls apart. It changes with the inputs that def reads, so
	// that a result remembered for one setting is not found under another.
	stamp int64
}

// stamps is shared by all Machines, since a sampling Machine hands its rolls to its helpers.
var stamps atomic.Int64

func (r *repeatable) Hash() uint64   { return r.args.Hash() + uint64(r.stamp) }
func (r *repeatable) String() string { return r.def.Name }
func (r *repeatable) Cmp(other value.Opaque) int {
	s := other.(*repeatable)
	return cmp.Or(cmp.Compare(r.stamp, s.stamp), value.Cmp(r.args, s.args))
}

func (c compiler) repeatable(e *ir.Expr) scalar {
	m, captured := c.m, c.layout(e.Def.Params)
	stamp := cached(m, e.Needs, func() int64 { return stamps.Add(1) })
	capture := func() value.Value {
		return value.Wrap(&repeatable{def: e.Def, args: value.List(captured.store(nil)), stamp: stamp()})
	}
	if len(captured) == 0 {
		return cached(m, e.Needs, capture)
	}
	return capture
}

// draw returns the distribution of a roll's repeatable operand.
func (m *Machine) draw(r *roll) *dist.Dist { return m.rollingFunction(r.die.def).resultFor(r) }

// resultFor calls f, the function of a roll's repeatable operand.
func (f *function[T]) resultFor(r *roll) T {
	if args := r.die.args.Items(); len(args) > 0 {
		return f.call(r.Expr, args)
	}
	return f.result(r.Expr)
}

// explosion is the die of an `explode`, and the faces on which it is rolled again.
type explosion struct {
	die   *dist.Dist
	faces []value.Value
}

// A die whose faces are not all known at this depth is taken to have no end of them.
const endlessDepth = 512

// explodingDie reads an `explode`. If its faces are not known, it returns what stands for the outcome.
func (m *Machine) explodingDie(r *roll) (x explosion, unknown value.Value, ok bool) {
	die, numeric := m.checkNumbers(r.Args[0], m.draw(r))
	if !numeric || !die.Undecided().IsZero() {
		if die.Undecided().IsZero() || m.depth >= min(endlessDepth, int64(m.meter.Depth)) && r.die.args.IsExact() {
			panic(diag.Errorf(r.Args[0].Span, "a die that explodes must have a known, finite set of faces"))
		}
		return x, value.Unknown(value.Endless), false
	}
	x = explosion{die, r.items}
	if x.faces == nil {
		x.faces = []value.Value{die.Last()}
	}
	return x, unknown, true
}

// explosion is explodingDie for a die of which it must also be decided, for every face, whether that explodes.
func (m *Machine) explosion(r *roll) (x explosion, unknown value.Value, ok bool) {
	x, unknown, ok = m.explodingDie(r)
	m.at = r.Expr
	for i := 0; ok && i < x.die.Len(); i++ {
		m.meter.Spend(len(x.faces))
		if listed := value.Contains(x.faces, x.die.Value(i)); !listed.IsExact() {
			return x, value.Unknown(listed.Reason()), false
		}
	}
	return x, unknown, ok
}

func (x explosion) isOn(face value.Value) bool { return value.Contains(x.faces, face).IsTrue() }

func (m *Machine) explode(r *roll) *dist.Dist {
	x, unknown, ok := m.explosion(r)
	if !ok {
		return dist.Point(unknown)
	}
	exploded, err := dist.Explode(m.meter, x.die, x.isOn, r.count, m.depth)
	if err != nil {
		panic(diag.Errorf(r.Span, "%v", err).WithHint("name the faces that explode, or give a limit: `explode(die, faces, limit)`"))
	}
	return exploded
}

func (m *Machine) reroll(r *roll) *dist.Dist {
	die := m.draw(r)
	m.at = r.Expr
	var again dist.Accumulator
	mixer := dist.NewMixer(m.meter)
	for i := range die.Len() {
		switch face, listed := die.Value(i), value.Contains(r.items, die.Value(i)); {
		case listed.IsTrue():
			again.Add(die.Weight(i))
		case listed.IsFalse():
			mixer.AddValue(die.Weight(i), face)
		default:
			mixer.AddValue(die.Weight(i), value.Unknown(listed.Reason()))
		}
	}
	kept := mixer.Dist()
	switch {
	case kept == nil && r.count < 0:
		panic(diag.Errorf(r.Span, "every face is rolled again, so this would never end").WithHint("leave at least one face out"))
	case kept == nil || r.count == 0:
		return die
	case r.count < 0 || again.Weight().IsZero():
		return kept
	}
	// Only if every reroll is used up can the die show any face.
	usedUp, rest := dist.Streak(m.meter, again.Weight(), die.Total(), r.count)
	mixer.Add(rest, kept)
	mixer.Add(usedUp, die)
	return mixer.Dist()
}
