// Package prim computes the primitive operations of the language on values.
// It is the plain and complete version: the evaluator has shortcuts for small
// numbers, and comes here for everything else.
package prim

import (
	"errors"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// Context is what primitives need from their caller.
type Context struct {
	Meter *budget.Meter
	Bits  int // the precision of irrational results
}

// Apply computes the primitive e on the values of its operands, and keeps no
// hold on args. Its error is a *diag.Error.
func (c *Context) Apply(e *ir.Expr, args []value.Value) (value.Value, error) {
	if !e.Is(ir.OpList, ir.OpRecord) {
		for _, arg := range args {
			if arg.Absorbs() {
				return c.absorbed(e, args)
			}
		}
	}
	result, err := c.apply(e, args)
	if err != nil {
		return failed(e, args, err)
	}
	if e.Is(ir.OpIndex, ir.OpField) {
		return result, nil
	}
	return c.Charge(result), nil
}

// Charge records the work of making v, and refuses a value that is too large to keep or to walk through.
func (c *Context) Charge(v value.Value) value.Value {
	if v.Size() > 0 && v.Kind() != value.KindNumber {
		c.Meter.NeedItems(float64(v.Size()))
		c.Meter.Spend(1 + len(v.Items()) + len(v.Text())/8)
		if v.Depth() > budget.MostNesting {
			budget.Overrun(budget.Nesting, "has more than %d lists or records inside one another", budget.MostNesting)
		}
	}
	return v
}

// failed gives an error its place. What fails only for want of precision is unknown, not wrong.
func failed(e *ir.Expr, args []value.Value, err error) (value.Value, error) {
	if errors.Is(err, num.ErrUndecided) {
		return Undecided(e, args...), nil
	}
	located := diag.All(err)[0]
	if located.Span.File == nil {
		located.Span = e.Span
	}
	return value.Value{}, located
}

// Undecided returns the result of e when its operands are not known closely enough.
func Undecided(e *ir.Expr, args ...value.Value) value.Value {
	for _, arg := range args {
		if reason := arg.Reason(); reason != "" {
			return value.Unknown(reason)
		}
		if arg.HoldsTail() {
			return value.Unknown(value.Endless)
		}
	}
	return value.Unknown("`" + e.Span.Source() + "` needs an exact value")
}

func (c *Context) apply(e *ir.Expr, args []value.Value) (value.Value, error) {
	switch e.Op {
	case ir.OpNot:
		return not(e, args[0])
	case ir.OpCompare:
		c.Meter.Spend(min(args[0].Size(), args[1].Size()))
		return Compare(e.Holds, args[0], args[1])
	case ir.OpAdd:
		if joined, ok := concatenate(args[0], args[1]); ok {
			return joined, nil
		}
	case ir.OpText:
		return c.join(args, ""), nil
	case ir.OpAdmit:
		admitted, err := e.Domain.Admit(args[0])
		if err != nil {
			return admitted, WithCell(diag.All(err)[0], args[0])
		}
		return admitted, nil
	case ir.OpShares:
		return shares(e, args)
	}
	switch {
	case e.Op.Reduces():
		return c.reduce(e, args[0])
	case e.Op.IsPooled():
		return c.pooled(e, args)
	case e.Op >= ir.OpList:
		return c.collection(e, args)
	}
	return c.arithmetic(e, args)
}

// Compare tells whether the order of a and b is one of those in holds. The answer may be value.Maybe.
func Compare(holds num.Order, a, b value.Value) (value.Value, error) {
	if isNothing(a) || isNothing(b) {
		return value.Bool(holds == value.Unequal), nil
	}
	possible := value.Compare(a, b)
	isOpen := a.Kind() == value.KindList && b.Kind() == value.KindList && (!a.IsExact() || !b.IsExact())
	if possible == value.Unequal && !isOpen && holds != num.Equal && holds != value.Unequal {
		return a, WithCell(diag.Unplaced("%s and %s cannot be put in order", a.Brief(), b.Brief()), a, b)
	}
	return value.Compared(holds, possible, a, b), nil
}

func not(e *ir.Expr, v value.Value) (value.Value, error) {
	switch v.Kind() {
	case value.KindBool:
		return value.Bool(v.IsFalse()), nil
	case value.KindMaybe:
		return v, nil
	}
	return v, NotACondition(e.Args[0], v)
}

// NotACondition is the error for a value of e that should have been true or false.
func NotACondition(e *ir.Expr, v value.Value) *diag.Error {
	err := Mismatch(e, "true or false", v)
	if v.Kind() == value.KindNumber {
		err.Hint = "compare it with something, as in `" + e.Span.Source() + " > 0`"
	}
	return err
}

// Mismatch is the error for a value of e that is of the wrong kind.
func Mismatch(e *ir.Expr, wanted string, got value.Value) *diag.Error {
	return WithCell(diag.Errorf(e.Span, "this must be %s, but it is %s", wanted, got.Brief()), got)
}

// Number returns the value v of e as a number.
func Number(e *ir.Expr, v value.Value) (num.Num, error) {
	x, ok := v.Key().Num()
	if !ok {
		return x, Mismatch(e, "a number", v)
	}
	return x, nil
}

// Whole returns the value v of e as a whole number. For an interval its error is num.ErrUndecided.
func Whole(e *ir.Expr, v value.Value) (int64, error) {
	if n, ok := v.Int(); ok {
		return n, nil
	}
	x, err := Number(e, v)
	n, fits := x.Int64()
	switch {
	case err != nil || fits:
		return n, err
	case !x.IsExact():
		return 0, num.ErrUndecided
	case x.IsWhole():
		return 0, diag.Errorf(e.Span, "%s is too large to use here", v.Brief())
	}
	return 0, Mismatch(e, "a whole number", v).WithHint("round it, as in `floor(%s)`", e.Span.Source())
}

// Items returns the value v of e as a list.
func Items(e *ir.Expr, v value.Value) ([]value.Value, error) {
	if v.Kind() != value.KindList {
		return nil, Mismatch(e, "a list", v)
	}
	return v.Items(), nil
}

// Probability returns the value v of e as a number from 0 to 1.
func Probability(e *ir.Expr, v value.Value) (num.Num, error) {
	p, err := Number(e, v)
	if err != nil || !p.IsNegative() && !p.IsAbove(num.Int(1)) {
		return p, err
	}
	outside := diag.Errorf(e.Span, "a chance must be from 0 to 1, but this is %s", v.Brief())
	switch {
	case e.Op != ir.OpConst:
		outside.Hint = "divide a percentage by 100, or limit it with `clamp(" + e.Span.Source() + ", 0, 1)`"
	case p.IsWhole() && p.IsPositive() && !p.IsAbove(num.Int(100)):
		outside.Hint = "for a percentage, write `" + p.String() + "%`"
		if e.Span.Source() == p.String() {
			outside.WithReplacement(e.Span, p.String()+"%")
		}
	default:
		outside.Hint = "write a chance as `0.3`, `30%` or `3/10`"
	}
	return p, outside
}

// shares turns the chances of a pick's arms into each arm's chance once those before it have been passed over.
func shares(e *ir.Expr, args []value.Value) (value.Value, error) {
	left := num.Int(1)
	conditional := make([]value.Value, len(args))
	for i, arg := range args {
		p, err := Probability(e.Args[i], arg)
		if err != nil {
			return arg, err
		}
		if share, err := p.Div(left); err == nil {
			conditional[i] = value.Number(share.Min(num.Int(1)))
		} else if !left.IsExact() {
			conditional[i] = value.Number(num.Between(num.Int(0), num.Int(1)))
		}
		left = left.Sub(p)
	}
	total := value.Readable(num.Int(1).Sub(left).Mul(num.Int(100)))
	switch order := left.Compare(num.Int(0)); {
	case order == num.Less:
		return value.Value{}, diag.Errorf(e.Span, "these chances add up to %s%%, which is more than 100%%", total).
			WithHint("if they are weights, divide each by their total")
	case order == num.Greater && !e.Value.IsTrue():
		return value.Value{}, diag.Errorf(e.Span, "these chances add up to only %s%%", total).
			WithHint("add an `else:` arm for the rest")
	}
	return value.List(conditional), nil
}

func (c *Context) join(parts []value.Value, separator string) value.Value {
	var b strings.Builder
	for i, part := range parts {
		if part.Absorbs() {
			return part
		}
		if !part.IsExact() {
			return value.Unknown("an inexact number cannot be written into a text; round it first")
		}
		if i > 0 {
			b.WriteString(separator)
		}
		b.WriteString(part.Format(value.Readable))
		c.Meter.NeedItems(float64(b.Len() / 16))
	}
	return value.Text(b.String())
}
