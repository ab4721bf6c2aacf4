package eval

import (
	"cmp"
	"sync/atomic"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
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

// explodingDie returns the die of an `explode`, and the test for the faces on which it is rolled again.
func (m *Machine) explodingDie(r *roll) (die *dist.Dist, explodes func(value.Value) bool) {
	die, numeric := m.checkNumbers(r.Args[0], m.draw(r))
	if !numeric || !die.Undecided().IsZero() {
		panic(diag.Errorf(r.Args[0].Span, "a die that explodes must have a known, finite set of faces"))
	}
	faces := r.explodingFaces(die)
	m.at = r.Expr
	return die, func(v value.Value) bool {
		m.meter.Spend(len(faces))
		return prim.Contains(faces, v).IsTrue()
	}
}

func (m *Machine) explode(r *roll) *dist.Dist {
	die, explodes := m.explodingDie(r)
	exploded, err := dist.Explode(m.meter, die, explodes, r.count, m.depth)
	if err != nil {
		panic(diag.Errorf(r.Span, "%v", err).WithHint("name the faces that explode, or give a limit: `explode(die, faces, limit)`"))
	}
	return exploded
}

// explodingFaces returns the faces that were given, or else the die's highest.
func (r *roll) explodingFaces(die *dist.Dist) []value.Value {
	if r.items != nil {
		return r.items
	}
	highest, _ := die.Most()
	return []value.Value{value.Number(highest)}
}

func (m *Machine) reroll(r *roll) *dist.Dist {
	die := m.draw(r)
	m.at = r.Expr
	var again dist.Accumulator
	mixer := dist.NewMixer(m.meter)
	for i := range die.Len() {
		switch face, listed := die.Value(i), prim.Contains(r.items, die.Value(i)); {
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
	case kept == nil || again.Weight().IsZero():
		return die
	case r.count < 0:
		return kept
	}
	// Only if every reroll is used up can the die show any face.
	usedUp, rest := dist.Streak(m.meter, again.Weight(), die.Total(), r.count)
	mixer.Add(rest, kept)
	mixer.Add(usedUp, die)
	return mixer.Dist()
}
