package eval

import (
	"errors"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
)

// roll is a roll's operands, checked.
type roll struct {
	*ir.Expr
	count  int64 // of dice, trials, copies or rerolls; negative for no limit
	lo, hi int64 // the faces of a die
	kept   int64
	chance num.Num
	items  []value.Value // to pick from, or the faces that are rolled again
	die    *repeatable
	deck   value.Value
	hands  int64
	urn    *urn // the weights of the items
}

// readRoll checks a roll's operands. If one is not known closely enough, it returns what stands for the outcome.
func readRoll(e *ir.Expr, args []value.Value) (r roll, unknown value.Value, ok bool) {
	for _, arg := range args {
		if arg.Absorbs() {
			return r, arg.Absorbed(), false
		}
	}
	if e.Is(ir.OpWeightedPick, ir.OpWeightedHand) {
		return readWeighted(e, args)
	}
	if e.Op.IsPooled() {
		return readPool(e, args)
	}
	r, ok = roll{Expr: e, count: -1}, true
	read := func(as func(*ir.Expr, value.Value) (int64, error), i int) int64 {
		n, err := as(e.Args[i], args[i])
		if errors.Is(err, num.ErrUndecided) {
			ok = false
			return 1
		}
		return must(n, err)
	}
	whole := func(i int) int64 { return read(prim.Whole, i) }
	count := func(i int) int64 { return read(prim.Count, i) }
	switch e.Op {
	case ir.OpDice, ir.OpKeepHighest, ir.OpKeepLowest:
		r.count, r.lo, r.hi = count(0), 1, whole(1)
		if len(args) > 2 {
			r.kept = count(2)
		}
	case ir.OpUniform:
		r.lo, r.hi = whole(0), whole(1)
	case ir.OpChance:
		r.chance = must(prim.Probability(e.Args[0], args[0]))
	case ir.OpBinomial:
		r.count, r.chance = count(0), must(prim.Probability(e.Args[1], args[1]))
	case ir.OpPick:
		r.items = must(prim.Items(e.Args[0], args[0]))
	case ir.OpTimes:
		r.die, r.count = args[0].Opaque().(*repeatable), count(1)
	default:
		r.die = args[0].Opaque().(*repeatable)
		if len(args) > 1 {
			r.items = facesOf(args[1])
		}
		if len(args) > 2 {
			r.count = count(2)
		} else if e.Op == ir.OpReroll {
			r.count = 1
		}
	}
	if !ok {
		return r, prim.Undecided(e, args...), false
	}
	r.check()
	return r, unknown, true
}

// facesOf reads one face, or a list of them. The result is not nil.
func facesOf(v value.Value) []value.Value {
	if v.Kind() == value.KindList {
		return append([]value.Value{}, v.Items()...)
	}
	return []value.Value{v}
}

func (r *roll) check() {
	switch {
	case r.Op == ir.OpUniform && r.lo > r.hi:
		panic(diag.Errorf(r.Span, "there is no whole number from %d up to %d", r.lo, r.hi).WithHint("write the lower end first, or test for this case with `if`"))
	case r.lo > r.hi:
		panic(diag.Errorf(r.Span, "a die needs at least 1 side, but this has %d", r.hi).
			WithHint("if the game gives 0 then, write `if sides > 0 then d(sides) else 0`"))
	case r.kept > r.count && r.count >= 0:
		panic(diag.Errorf(r.Span, "this keeps %d dice, but rolls only %d", r.kept, r.count).WithHint("the number rolled comes first, as in `4d6kh3`"))
	case r.Op == ir.OpPick && len(r.items) == 0:
		panic(diag.Errorf(r.Args[0].Span, "there is nothing to pick: this list is empty").WithHint("test for that with `if len(list) > 0`"))
	}
}
