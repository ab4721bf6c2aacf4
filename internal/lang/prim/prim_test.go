package prim

import (
	"errors"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

func applied(t *testing.T, op ir.Op, args ...value.Value) (value.Value, error) {
	e := ir.New(op, diag.Span{}, nil)
	for _, arg := range args {
		e.Args = append(e.Args, ir.Const(diag.Span{}, arg))
	}
	c := Context{Meter: budget.NewMeter(t.Context(), budget.Limits{}, nil), Bits: 64}
	return c.Apply(e, args)
}

func samples() []value.Value {
	one, text := value.Int(1), value.Text("a")
	return []value.Value{
		value.Int(0), one, value.Number(num.Frac(-7, 2)), value.Bool(true), text, value.Text(""),
		value.List(nil), value.List([]value.Value{one, text}), value.Record(value.NewShape("a"), []value.Value{one}),
		value.Number(num.Between(num.Int(0), num.Int(2))), value.Maybe("why"), value.Unknown("why"),
	}
}

func TestAnyOperandsGiveAValueOrAMistake(t *testing.T) {
	unary := []ir.Op{ir.OpNeg, ir.OpNot, ir.OpSqrt, ir.OpLn, ir.OpLen, ir.OpSort, ir.OpSum, ir.OpAll, ir.OpLargest, ir.OpAsPool, ir.OpFaces}
	binary := []ir.Op{ir.OpAdd, ir.OpDiv, ir.OpMod, ir.OpPow, ir.OpRound, ir.OpIn, ir.OpIndex, ir.OpSplit, ir.OpJoin, ir.OpHighest}
	check := func(op ir.Op, args ...value.Value) {
		v, err := applied(t, op, args...)
		if _, isMistake := errors.AsType[*diag.Error](err); err != nil && !isMistake {
			t.Errorf("operation %d on %v: %v is no mistake in a model", op, args, err)
		}
		if args[0].Absorbs() && (err != nil || !v.Absorbs()) {
			t.Errorf("operation %d on %v: got %s (%v), want it unknown", op, args, v, err)
		}
	}
	for _, a := range samples() {
		for _, op := range unary {
			check(op, a)
		}
		for _, b := range samples() {
			for _, op := range binary {
				check(op, a, b)
			}
		}
	}
}

func TestAComparisonAndItsMirrorAgree(t *testing.T) {
	for _, a := range samples() {
		for _, b := range samples() {
			less, lessErr := Compare(num.Less, a, b)
			greater, greaterErr := Compare(num.Greater, b, a)
			if (lessErr == nil) != (greaterErr == nil) || lessErr == nil && (less.IsTrue() != greater.IsTrue() || less.IsFalse() != greater.IsFalse()) {
				t.Errorf("%s < %s is %s (%v), but its mirror is %s (%v)", a, b, less, lessErr, greater, greaterErr)
			}
		}
	}
}

func TestARangeHoldsJustItsItems(t *testing.T) {
	half := func(n int64) value.Value { return value.Number(num.Frac(n, 2)) }
	for _, step := range []int64{-3, 1, 2, 4} {
		for to := int64(-6); to <= 8; to++ {
			list, _ := applied(t, ir.OpRange, half(2), half(to), half(step))
			for x := int64(-8); x <= 10; x++ {
				want := (x-2)%step == 0 && (x-2)/step >= 0 && (to-x)*step >= 0
				inRange, _ := applied(t, ir.OpInRange, half(x), half(2), half(to), half(step))
				if inRange.IsTrue() != want || value.Contains(list.Items(), half(x)).IsTrue() != want {
					t.Errorf("%s in %s: got %s, want %v", half(x), list, inRange, want)
				}
			}
		}
	}
}
