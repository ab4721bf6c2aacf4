package analysis

import (
	"errors"
	"slices"
	"sort"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// Evaluator compiles expressions. They read their variables from slots, which keep their place.
type Evaluator interface {
	Slot(*ir.Var) *value.Value
	Value(*ir.Expr) func() value.Value
}

// Tests is the tests of a Demand, compiled. It serves one goroutine.
type Tests struct {
	tests []*ir.Expr
	hole  *value.Value
	code  map[*ir.Expr]func() value.Value
}

// Compile prepares some tests.
func Compile(evaluator Evaluator, tests []*ir.Expr) *Tests {
	t := &Tests{tests: tests, hole: evaluator.Slot(ir.Hole), code: map[*ir.Expr]func() value.Value{}}
	for _, test := range tests {
		ir.Walk(test, func(e *ir.Expr) bool {
			t.code[e] = evaluator.Value(e)
			return e.Free.Has(ir.Hole) && isTransparent(e)
		})
	}
	return t
}

// Ahead does work sooner than the model would, and perhaps where it never would. So a mistake
// in it, or a number that is too long, is left for the model to meet, and Ahead only reports false.
func Ahead(work func()) (ok bool) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *diag.Error:
			if _, isStop := errors.AsType[*budget.Stop](cause); isStop || budget.IsAbort(cause) {
				panic(cause)
			}
		case *budget.Stop:
			if cause.Limit != budget.Digits {
				panic(cause)
			}
		default:
			panic(cause)
		}
	}()
	work()
	return true
}

// At returns the results of the tests for one value, or nil if one of them fails.
func (t *Tests) At(x value.Value) (results []value.Value) {
	*t.hole = x
	for _, test := range t.tests {
		if !Ahead(func() { results = append(results, t.code[test]()) }) {
			return nil
		}
	}
	return results
}

// Partition returns what the tests can tell apart, for the values that their variables now have.
func (t *Tests) Partition() (p Partition) {
	for _, test := range t.tests {
		p = p.join(t.ofHole(test, distinct))
	}
	return p
}

// ofHole turns a partition of e's values into one of the hole's.
func (t *Tests) ofHole(e *ir.Expr, p Partition) Partition {
	if e.Op == ir.OpLocal {
		return p
	}
	if !isTransparent(e) {
		return distinct
	}
	if e.Op == ir.OpIf && e.Args[0].Free.Has(ir.Hole) && e.Args[1].Free.Has(ir.Hole) && !e.Args[2].Free.Has(ir.Hole) {
		guard, arm := t.ofHole(e.Args[0], distinct), t.ofHole(e.Args[1], p)
		return between(t.guarded(e.Args[0], guard.High, arm.High, 1), t.guarded(e.Args[0], guard.Low, arm.Low, -1))
	}
	var varying []*ir.Expr
	for _, arg := range e.Args {
		if arg.Free.Has(ir.Hole) {
			varying = append(varying, arg)
		}
	}
	if len(varying) == 1 && e.Op.IsPrimitive() {
		operands, fails := t.fixedOperands(e)
		if fails { // so does the model, for any value of the hole
			return Partition{}
		}
		if inner, ok := ofOperand(e, slices.Index(e.Args, varying[0]), operands, p); ok {
			return t.ofHole(varying[0], inner)
		}
	}
	var plain Partition
	for _, arg := range varying {
		plain = plain.join(t.ofHole(arg, distinct))
	}
	if !plain.High.Distinct && !plain.Low.Distinct {
		return plain
	}
	return between(t.search(e, p, plain.High, 1), t.search(e, p, plain.Low, -1))
}

// isTransparent reports whether the value of e follows from those of its operands.
func isTransparent(e *ir.Expr) bool {
	return e.Op.IsPrimitive() || e.Is(ir.OpAnd, ir.OpOr, ir.OpIf)
}

// guarded returns one side for an arm that runs only if a condition holds, given that side of each.
func (t *Tests) guarded(condition *ir.Expr, ofCondition, ofArm Side, direction int64) Side {
	*t.hole = value.Number(ofCondition.First().Mul(num.Int(direction)))
	isSkipped := false
	Ahead(func() { isSkipped = ofCondition.IsConstant() && t.code[condition]().IsFalse() })
	if isSkipped {
		return ofCondition
	}
	return ofCondition.Join(ofArm)
}

// fixedOperands works out the operands of e that do not read the hole.
func (t *Tests) fixedOperands(e *ir.Expr) (operands []value.Value, fails bool) {
	operands = make([]value.Value, len(e.Args))
	for i, arg := range e.Args {
		if !arg.Free.Has(ir.Hole) && !Ahead(func() { operands[i] = t.code[arg]().Key() }) {
			return nil, true
		}
	}
	return operands, false
}

// ofOperand turns a partition of e's values into one of its i-th operand's, and reports false if it has no rule for that.
func ofOperand(e *ir.Expr, i int, operands []value.Value, p Partition) (Partition, bool) {
	if e.Op == ir.OpIn && i == 0 {
		p = Partition{}
		for _, item := range operands[1].Items() {
			if x, isNumber := item.Key().Num(); isNumber {
				p = p.join(compared(num.Equal, x))
			}
		}
		return p, operands[1].Kind() == value.KindList
	}
	var x [4]num.Num
	for j, operand := range operands {
		var isNumber bool
		x[j], isNumber = operand.Num()
		if !isNumber || x[j].IsTail() {
			return p, false
		}
	}
	one, other := num.Int(1), x[max(0, 1-i)]
	switch {
	case e.Op == ir.OpNeg:
		return p.negated(), true
	case e.Op == ir.OpAdd:
		return p.through(one, other), true
	case e.Op == ir.OpSub && i == 1:
		return p.through(one, other).negated(), true
	case e.Op == ir.OpMul:
		return p.scaled(other), true
	case e.Op == ir.OpMin:
		return p.capped(other), true
	case e.Op == ir.OpMax:
		return p.floored(other), true
	case e.Op == ir.OpCompare && i == 1:
		return compared(e.Holds, other.Neg()).negated(), true
	case i > 0:
		return p, false
	}
	switch e.Op {
	case ir.OpSub:
		return p.through(one, other.Neg()), true
	case ir.OpDiv:
		inverse, err := one.Div(other)
		return p.scaled(inverse), err == nil
	case ir.OpCompare:
		return compared(e.Holds, other), true
	case ir.OpInRange:
		return between(from(x[1].Max(x[2]), true), from(x[1].Min(x[2]).Neg(), true)), true
	case ir.OpClamp:
		return p.capped(x[2]).floored(x[1]), true
	case ir.OpSign:
		return compared(num.Equal, num.Num{}), true
	case ir.OpAbs:
		half := p.floored(num.Num{})
		return half.join(half.negated()), true
	case ir.OpMod:
		side := Side{Period: other.Abs()}
		return Partition{High: side, Low: side, Dense: true}, other.IsExact()
	case ir.OpRound:
		if len(operands) == 1 {
			other = one
		}
		if other.IsExact() && other.Cmp(num.Num{}) > 0 {
			return p.rounded(other, e.Rounding), true
		}
	}
	return p, false
}

// search returns a side of the hole's partition, upward or downward, on which e stays within one class of p. If it finds none, it returns known.
func (t *Tests) search(e *ir.Expr, p Partition, known Side, direction int64) Side {
	const furthest = 1 << 12
	isSettled := func(distance int) (isSettled bool) {
		start := num.Int(int64(distance) * direction)
		*t.hole = value.Number(num.FromTail(num.Tail{Lo: start, Hi: start, HasLo: direction > 0, HasHi: direction < 0}))
		Ahead(func() {
			result := t.code[e]()
			x, isNumber := result.Num()
			isSettled = result.IsExact() || isNumber && (p.High.IsConstant() && p.High.Holds(x) || p.Low.IsConstant() && p.Low.Holds(x.Neg()))
		})
		return isSettled
	}
	for far := 1; far <= furthest && known.Distinct; far *= 2 {
		if isSettled(far) {
			return from(num.Int(int64(sort.Search(far, isSettled))), false)
		}
	}
	return known
}
