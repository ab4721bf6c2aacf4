package ir

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// The passes write code with the methods below. Each makes a node that stands for the same place in the text as e.

// NewNode returns a node of any type.
func (e *Expr) NewNode(op Op, typ *Type, args ...*Expr) *Expr { return New(op, e.Span, typ, args...) }

// NewNumber returns an operation that gives a number.
func (e *Expr) NewNumber(op Op, args ...*Expr) *Expr { return e.NewNode(op, Number, args...) }

// NewCompare returns the condition that a is in one of some orders to b.
func (e *Expr) NewCompare(holds num.Order, a, b *Expr) *Expr {
	comparison := e.NewNode(OpCompare, Bool, a, b)
	comparison.Holds = holds
	return comparison
}

// NewInt returns a whole constant.
func (e *Expr) NewInt(n int64) *Expr { return Const(e.Span, value.Int(n)) }

// NewBool returns true or false.
func (e *Expr) NewBool(b bool) *Expr { return Const(e.Span, value.Bool(b)) }

// NewEmptyList returns the list with no items.
func (e *Expr) NewEmptyList() *Expr { return Const(e.Span, value.List(nil)) }

// NewVar returns a variable with no name.
func (e *Expr) NewVar(typ *Type) *Var { return &Var{Span: e.Span, Type: typ} }

// NewRead returns a read of a variable.
func (e *Expr) NewRead(v *Var) *Expr { return Local(e.Span, v) }

// NewAssign returns the statement that sets a variable.
func (e *Expr) NewAssign(v *Var, to *Expr) *Expr { return Assign(e.Span, v, to) }

// NewUpdate returns the statement `v = v op with`, for a number v.
func (e *Expr) NewUpdate(v *Var, op Op, with *Expr) *Expr {
	return e.NewAssign(v, e.NewNumber(op, e.NewRead(v), with))
}

// NewSeq returns some statements as one.
func (e *Expr) NewSeq(statements ...*Expr) *Expr { return e.NewNode(OpSeq, nil, statements...) }

// NewWhen returns an `if` statement with no `else`.
func (e *Expr) NewWhen(condition *Expr, statements ...*Expr) *Expr {
	return e.NewNode(OpWhen, nil, condition, e.NewSeq(statements...), e.NewSeq())
}

// NewFor returns a loop.
func (e *Expr) NewFor(vars []*Var, list, body *Expr) *Expr {
	loop := e.NewNode(OpFor, nil, list, body)
	loop.Vars = vars
	return loop
}

// NewLet returns the block that sets one variable, and then has a result.
func (e *Expr) NewLet(v *Var, to, result *Expr) *Expr {
	return Block(e.Span, []*Expr{e.NewAssign(v, to)}, result)
}

// WithArgs returns a copy of e with other operands.
func (e *Expr) WithArgs(args ...*Expr) *Expr {
	changed := *e
	changed.Args = args
	return &changed
}

// WithArg returns a copy of e with another i-th operand.
func (e *Expr) WithArg(i int, arg *Expr) *Expr {
	changed := e.WithArgs(slices.Clone(e.Args)...)
	changed.Args[i] = arg
	return changed
}
