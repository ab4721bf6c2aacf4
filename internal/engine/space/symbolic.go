package space

// One turn is run symbolically, from all states at once. A number is an affine form in the
// states that the turn began with, plus an interval. A roll forks by chance. A condition that
// the form leaves open forks into cases, each of which remembers the range that it assumed. What
// cannot be followed becomes any value at all, so the forks cover all that a real turn can do.

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// path is what is known some of the way through a turn. It is never changed in place.
type path struct {
	values map[*ir.Var]form
	facts  facts
	gains  []form // of the totals
}

func (p path) with(v *ir.Var, f form) path {
	p.values = maps.Clone(p.values)
	p.values[v] = f
	return p
}

// fork is a tree of paths. A nil one has none that matter.
type fork struct {
	ways    []*fork
	chances []float64 // of the ways, or nil if the state decides between them
	// orChances, if set, are the chances of two ways at the other end of their range. A mean is worst at one of the ends.
	orChances []float64
	leaf      int // if it has no ways
}

// worst returns the most that the mean of a worth of each leaf can be, in any state.
func (f *fork) worst(worths []float64) (most float64) {
	if f == nil {
		return 0
	}
	if f.ways == nil {
		return worths[f.leaf]
	}
	other := 0.0
	for i, way := range f.ways {
		worth := way.worst(worths)
		if f.chances == nil {
			most = max(most, worth)
			continue
		}
		most += max(f.chances[i], proved.Tiny) * worth
		if f.orChances != nil {
			other += max(f.orChances[i], proved.Tiny) * worth
		}
	}
	return max(most, other)
}

// symbolic runs a program on forms. Each of its methods hands every path on to the rest of the turn.
type symbolic struct {
	*runner
	host       Host
	rollings   map[*ir.Expr]func() *dist.Dist
	scalars    map[*ir.Expr]func() value.Value
	whole      varSet    // the states that are taken to be whole
	thresholds []num.Num // that states have been compared with
	compared   []factors
	isAssuming bool // rolls have been made already, so their chances say nothing
	stepsLeft  int  // if they run out, the forks are incomplete
}

type goOn func(form, path) *fork

func (s *symbolic) statement(e *ir.Expr, p path, next func(path) *fork) *fork {
	assigned := ir.Assigned(e)
	if !assigned.Meets(s.variables) && !assigned.Meets(s.totals) {
		return next(p)
	}
	switch e.Op {
	case ir.OpSeq:
		return s.statements(e.Args, p, next)
	case ir.OpAssign:
		return s.value(e.Args[0], p, func(f form, p path) *fork { return next(s.assign(e.Var, f, p)) })
	case ir.OpWhen:
		return s.condition(e.Args[0], p, func(holds bool, p path) *fork {
			if holds {
				return s.statement(e.Args[1], p, next)
			}
			return s.statement(e.Args[2], p, next)
		})
	}
	if e.Op == ir.OpFor && len(e.Vars) == 1 {
		if list := p.values[e.Args[0].Var]; e.Args[0].Op == ir.OpLocal && list.known != nil {
			return s.loop(e, list.known.Items(), p, next)
		}
	}
	for _, v := range assigned {
		p = s.assign(v, anyOf(v.Type), p)
	}
	return next(p)
}

func (s *symbolic) statements(list []*ir.Expr, p path, next func(path) *fork) *fork {
	if len(list) == 0 {
		return next(p)
	}
	return s.statement(list[0], p, func(p path) *fork { return s.statements(list[1:], p, next) })
}

func (s *symbolic) loop(e *ir.Expr, items []value.Value, p path, next func(path) *fork) *fork {
	if len(items) == 0 {
		return next(p)
	}
	return s.statement(e.Args[1], p.with(e.Vars[0], knownForm(items[0])), func(p path) *fork { return s.loop(e, items[1:], p, next) })
}

// assign sets a variable. A total is read as 0, so it is set to what it gains.
func (s *symbolic) assign(v *ir.Var, f form, p path) path {
	if !s.totals.Has(v) {
		return p.with(v, f)
	}
	p.gains = append(slices.Clip(p.gains), f)
	return p
}

func (s *symbolic) condition(e *ir.Expr, p path, next func(bool, path) *fork) *fork {
	return s.value(e, p, func(f form, p path) *fork {
		if f.known != nil {
			return next(f.known.IsTrue(), p)
		}
		return &fork{ways: []*fork{next(true, p), next(false, p)}}
	})
}

func (s *symbolic) value(e *ir.Expr, p path, next goOn) *fork {
	s.meter.Spend(20)
	s.stepsLeft--
	if s.stepsLeft < 0 {
		return nil
	}
	truth := func(holds bool, p path) *fork { return next(knownForm(value.Bool(holds)), p) }
	switch {
	case s.loadKnown(e.Free, p):
		return s.evaluate(e, p, next)
	case e.Op == ir.OpLocal:
		return next(p.values[e.Var], p)
	case e.Op == ir.OpNot:
		return s.condition(e.Args[0], p, func(holds bool, p path) *fork { return truth(!holds, p) })
	case e.Is(ir.OpAnd, ir.OpOr):
		return s.condition(e.Args[0], p, func(holds bool, p path) *fork {
			if holds == (e.Op == ir.OpOr) {
				return truth(holds, p)
			}
			return s.condition(e.Args[1], p, truth)
		})
	case e.Op == ir.OpIf:
		return s.condition(e.Args[0], p, func(holds bool, p path) *fork {
			if holds {
				return s.value(e.Args[1], p, next)
			}
			return s.value(e.Args[2], p, next)
		})
	case e.Op == ir.OpBlock && !e.IsFused():
		return s.block(e.Args, e, p, next)
	case e.Op.IsPrimitive(), e.Op == ir.OpChance, e.Op == ir.OpCall && !e.Def.MayRecurse && !e.Def.IsProcess():
		return s.operands(e, nil, p, next)
	}
	return next(anyOf(e.Type), p)
}

// loadKnown sets the slots of some variables, and reports whether all their values are known.
func (s *symbolic) loadKnown(vars ir.VarSet, p path) bool {
	for _, v := range vars {
		if f, isSet := p.values[v]; isSet && f.known == nil {
			return false
		} else if isSet {
			*s.host.Slot(v) = *f.known
		}
	}
	return true
}

// evaluate leaves an expression whose variables are loaded to the host.
func (s *symbolic) evaluate(e *ir.Expr, p path, next goOn) *fork {
	var outcomes []outcome
	isDone := succeeds(func() {
		if e.Random {
			outcomes = s.outcomesOf(compiledOnce(s.rollings, e, s.host.Roll)())
		} else {
			outcomes = []outcome{{compiledOnce(s.scalars, e, s.host.Value)(), 1}}
		}
	})
	if !isDone {
		return next(anyOf(e.Type), p)
	}
	if len(outcomes) == 1 {
		return next(knownForm(outcomes[0].value), p)
	}
	f, isAssuming := &fork{}, s.isAssuming
	for _, o := range outcomes {
		s.stepsLeft--
		if s.stepsLeft < 0 {
			return nil
		}
		if !isAssuming {
			f.chances = append(f.chances, o.chance)
		}
		f.ways = append(f.ways, next(knownForm(o.value), p))
	}
	return f
}

func compiledOnce[T any](known map[*ir.Expr]func() T, e *ir.Expr, compile func(*ir.Expr) func() T) func() T {
	if known[e] == nil {
		known[e] = compile(e)
	}
	return known[e]
}

func (s *symbolic) block(lines []*ir.Expr, e *ir.Expr, p path, next goOn) *fork {
	switch line := lines[0]; {
	case len(lines) == 1:
		return s.value(line, p, next)
	case line.Op == ir.OpAssign:
		return s.value(line.Args[0], p, func(f form, p path) *fork { return s.block(lines[1:], e, p.with(line.Var, f), next) })
	}
	return next(anyOf(e.Type), p)
}

// operands works out those of e that are not done, and then e itself.
func (s *symbolic) operands(e *ir.Expr, done []form, p path, next goOn) *fork {
	if len(done) == len(e.Args) {
		return s.apply(e, done, p, next)
	}
	return s.value(e.Args[len(done)], p, func(f form, p path) *fork { return s.operands(e, append(slices.Clip(done), f), p, next) })
}

func (s *symbolic) apply(e *ir.Expr, args []form, p path, next goOn) *fork {
	switch e.Op {
	case ir.OpCall:
		for i, v := range e.Def.Params {
			p = p.with(v, args[i])
		}
		return s.value(e.Def.Body, p, next)
	case ir.OpChance:
		return s.chance(args[0], p, next)
	case ir.OpCompare:
		return s.compare(args[0].minus(args[1]), e.Holds, p, func(holds bool, p path) *fork { return next(knownForm(value.Bool(holds)), p) })
	case ir.OpMin:
		return s.extreme(num.Less, args[0], args[1], p, next)
	case ir.OpMax:
		return s.extreme(num.Greater, args[0], args[1], p, next)
	case ir.OpAbs:
		return s.extreme(num.Greater, args[0], args[0].times(num.Int(-1)), p, next)
	case ir.OpClamp:
		return s.extreme(num.Greater, args[0], args[1], p, func(f form, p path) *fork { return s.extreme(num.Less, f, args[2], p, next) })
	}
	f := s.arithmetic(e, args, p.facts)
	if f.isConstant() && e.Type != nil && e.Type.Is(value.KindNumber) {
		f = knownForm(value.Number(f.rest))
	}
	return next(f, p)
}

func (s *symbolic) arithmetic(e *ir.Expr, args []form, known facts) form {
	switch {
	case e.Type == nil || !e.Type.IsNumeric():
	case e.Op == ir.OpAdd:
		return args[0].plus(args[1])
	case e.Op == ir.OpSub:
		return args[0].minus(args[1])
	case e.Op == ir.OpNeg:
		return args[0].times(num.Int(-1))
	case e.Op == ir.OpMul && args[0].isConstant():
		return args[1].times(args[0].rest)
	case e.Op == ir.OpMul && args[1].isConstant():
		return args[0].times(args[1].rest)
	case e.Op == ir.OpMul:
		return form{rest: known.rangeOf(args[0]).Mul(known.rangeOf(args[1])), isWhole: args[0].isWhole && args[1].isWhole}
	case e.Op == ir.OpDiv:
		inverse, err := num.Int(1).Div(known.rangeOf(args[1]))
		if err == nil && inverse.IsExact() {
			return args[0].times(inverse)
		} else if err == nil {
			return form{rest: known.rangeOf(args[0]).Mul(inverse)}
		}
	case e.Op == ir.OpMod:
		return form{rest: known.rangeOf(args[1]).Hull(num.Int(0)), isWhole: args[0].isWhole && args[1].isWhole}
	case e.Op == ir.OpRound && len(args) == 1 && args[0].factors == nil:
		return form{rest: args[0].rest.Round(e.Rounding), isWhole: true}
	case e.Op == ir.OpRound && len(args) == 1:
		return form{factors: args[0].factors, rest: args[0].rest.Add(num.Between(num.Int(-1), num.Int(1))), isWhole: true}
	case e.Op == ir.OpSign:
		return form{rest: num.Between(num.Int(-1), num.Int(1)), isWhole: true}
	}
	return anyOf(e.Type)
}

// chance forks by a chance that is only known to lie in a range.
func (s *symbolic) chance(chance form, p path, next goOn) *fork {
	isAssuming := s.isAssuming
	ways := []*fork{next(knownForm(value.Bool(true)), p), next(knownForm(value.Bool(false)), p)}
	likely := p.facts.rangeOf(chance)
	least, most := likely.FloatEnds()
	leastNot, mostNot := num.Int(1).Sub(likely).FloatEnds()
	if isAssuming || least <= 0 && most >= 1 {
		return &fork{ways: ways}
	}
	return &fork{ways: ways, chances: []float64{least, min(mostNot, 1)}, orChances: []float64{min(most, 1), leastNot}}
}

// extreme takes the lesser or the greater of two numbers.
func (s *symbolic) extreme(order num.Order, a, b form, p path, next goOn) *fork {
	return s.compare(a.minus(b), order, p, func(holds bool, p path) *fork {
		if holds {
			return next(a, p)
		}
		return next(b, p)
	})
}

// compare forks on whether a number is in one of some orders to 0.
func (s *symbolic) compare(x form, holds num.Order, p path, next func(bool, path) *fork) *fork {
	cases := []num.Order{num.Less, num.Equal, num.Greater}
	switch holds {
	case num.Less, num.Equal | num.Greater:
		cases = []num.Order{num.Less, num.Equal | num.Greater}
	case num.Greater, num.Less | num.Equal:
		cases = []num.Order{num.Less | num.Equal, num.Greater}
	}
	f, possible := &fork{ways: []*fork{}}, p.facts.rangeOf(x).Compare(num.Int(0))
	for _, order := range cases {
		if order&possible == 0 {
			continue
		}
		assumed := p
		if x.factors != nil && x.rest.IsExact() {
			assumed.facts = append(slices.Clip(p.facts), s.factOf(x, order, p.facts))
		}
		f.ways = append(f.ways, next(order&holds != 0, assumed))
	}
	return f
}

// factOf returns what it says of the states that a number is in one of some orders to 0.
func (s *symbolic) factOf(x form, order num.Order, known facts) fact {
	sum, scale := x.factors.normalised()
	threshold, _ := x.rest.Neg().Div(scale)
	mayBeLess, mayBeGreater := order&num.Less != 0, order&num.Greater != 0
	if scale.IsNegative() {
		mayBeLess, mayBeGreater = mayBeGreater, mayBeLess
	}
	lo, hi := threshold, threshold
	if sum.isWholeIn(s.whole) && order&num.Equal != 0 {
		lo, hi = threshold.Round(num.Ceil), threshold.Round(num.Floor)
	} else if sum.isWholeIn(s.whole) {
		lo, hi = threshold.Round(num.Floor).Add(num.Int(1)), threshold.Round(num.Ceil).Sub(num.Int(1))
	}
	if mayBeLess {
		lo = anyNumber
	}
	if mayBeGreater {
		hi = anyNumber
	}
	if !slices.ContainsFunc(s.compared, sum.equal) {
		s.compared = append(s.compared, sum)
	}
	if !slices.ContainsFunc(s.thresholds, func(t num.Num) bool { return isSame(t, threshold) }) {
		s.thresholds = append(s.thresholds, threshold)
	}
	return fact{sum, intersection(within(lo, hi), known.rangeOf(form{factors: sum}))}
}
