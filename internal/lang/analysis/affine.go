package analysis

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// Affine is an expression as a sum of multiples of some variables, and a rest.
//
// The factors read none of those variables, and are constants wherever they can be folded to one.
// What is not such a multiple goes to the rest, which may therefore read them.
// A roll that is a factor, or that decides between two sums, is in the form several times over.
// The form then has the expression's mean, but can be run in its place only if every factor is a constant.
type Affine struct {
	Terms []Term
	Rest  *ir.Expr // nil for 0

	of ir.VarSet
}

// Term is a multiple of a variable.
type Term struct {
	Var    *ir.Var
	Factor *ir.Expr
}

// Linearise returns the affine form of e in some variables. It sees through blocks, calls and branches.
func Linearise(e *ir.Expr, of ir.VarSet) Affine {
	const mostUnfolded = 64
	l := &lineariser{of: of, unfoldings: mostUnfolded}
	form := l.form(e)
	form.of = of
	return form
}

// Difference returns the affine form of one side of a comparison less the other.
func Difference(comparison *ir.Expr, of ir.VarSet) Affine {
	return Linearise(node(ir.OpSub, comparison, ir.Number, comparison.Args...), of)
}

// IsPure reports whether the variables are read only by the terms.
func (a Affine) IsPure() bool { return !reads(a.Rest, a.of) }

// Factor returns the factor of a variable, or nil for 0.
func (a Affine) Factor(v *ir.Var) *ir.Expr {
	for _, term := range a.Terms {
		if term.Var == v {
			return term.Factor
		}
	}
	return nil
}

// Constant returns the factor of a variable, if it is a constant.
func (a Affine) Constant(v *ir.Var) (num.Num, bool) { return constant(a.Factor(v)) }

// Others returns the factors and the rest.
func (a Affine) Others() (others []*ir.Expr) {
	for _, term := range a.Terms {
		others = append(others, term.Factor)
	}
	if a.Rest != nil {
		others = append(others, a.Rest)
	}
	return others
}

// Expr returns the form as one expression, or nil for 0.
func (a Affine) Expr() (sum *ir.Expr) {
	for _, term := range a.Terms {
		sum = plus(sum, scaled(ir.OpMul, local(term.Factor, term.Var), term.Factor))
	}
	return plus(sum, a.Rest)
}

type lineariser struct {
	of         ir.VarSet
	unfoldings int // that are still allowed
}

func (l *lineariser) form(e *ir.Expr) Affine {
	if !reads(e, l.of) || !mayBeNumber(e) {
		return Affine{Rest: e}
	}
	if form := l.takeApart(e); form.Terms != nil {
		return form
	}
	return Affine{Rest: e}
}

func (l *lineariser) takeApart(e *ir.Expr) Affine {
	isFactor := func(i int) bool { return !reads(e.Args[i], l.of) }
	times := func(op ir.Op, form Affine, by *ir.Expr) Affine {
		return combine(form, Affine{}, func(x, _ *ir.Expr) *ir.Expr { return scaled(op, x, by) })
	}
	switch {
	case e.Op == ir.OpLocal:
		return Affine{Terms: []Term{{e.Var, e.NewInt(1)}}}
	case e.Op == ir.OpAdd && mayBeNumber(e.Args[0]) && mayBeNumber(e.Args[1]):
		return combine(l.form(e.Args[0]), l.form(e.Args[1]), plus)
	case e.Op == ir.OpSub:
		return combine(l.form(e.Args[0]), l.form(e.Args[1]), minus)
	case e.Op == ir.OpNeg:
		return combine(Affine{}, l.form(e.Args[0]), minus)
	case e.Is(ir.OpMul, ir.OpDiv) && isFactor(1):
		return times(e.Op, l.form(e.Args[0]), e.Args[1])
	case e.Op == ir.OpMul && isFactor(0):
		return times(e.Op, l.form(e.Args[1]), e.Args[0])
	case e.Op == ir.OpIf:
		form := combine(l.form(e.Args[1]), l.form(e.Args[2]), func(yes, no *ir.Expr) *ir.Expr { return either(e.Args[0], yes, no) })
		if slices.ContainsFunc(form.Terms, func(term Term) bool { return reads(term.Factor, l.of) }) {
			return Affine{}
		}
		return form
	}
	if inner := unfolded(e); inner != nil && l.unfoldings > 0 {
		l.unfoldings--
		return l.form(inner)
	}
	return Affine{}
}

// combine applies an operation to the factors of each variable in two forms, and to their rests.
func combine(a, b Affine, operation func(x, y *ir.Expr) *ir.Expr) Affine {
	form := Affine{Rest: operation(a.Rest, b.Rest)}
	for _, term := range slices.Concat(a.Terms, b.Terms) {
		if form.Factor(term.Var) == nil {
			form.Terms = append(form.Terms, Term{term.Var, operation(a.Factor(term.Var), b.Factor(term.Var))})
		}
	}
	return form
}

func mayBeNumber(e *ir.Expr) bool { return e.Type == nil || e.Type.IsNumeric() }

// The functions below build arithmetic, in which nil is 0, and fold its constants.

func constant(e *ir.Expr) (num.Num, bool) {
	if e == nil {
		return num.Num{}, true
	}
	x, isNumber := e.Value.Num()
	return x, e.Op == ir.OpConst && isNumber && x.IsExact()
}

func isWhole(e *ir.Expr, n int64) bool {
	x, isConstant := constant(e)
	return isConstant && x.Cmp(num.Int(n)) == 0
}

func plus(a, b *ir.Expr) *ir.Expr {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return folded(ir.OpAdd, a, b, num.Num.Add)
}

func minus(a, b *ir.Expr) *ir.Expr {
	if b == nil {
		return a
	}
	return folded(ir.OpSub, cmp.Or(a, b.NewInt(0)), b, num.Num.Sub)
}

// scaled multiplies or divides.
func scaled(op ir.Op, e, by *ir.Expr) *ir.Expr {
	switch {
	case e == nil || isWhole(by, 1):
		return e
	case op == ir.OpMul:
		return folded(op, e, by, num.Num.Mul)
	case isWhole(by, 0):
		return node(op, e, ir.Number, e, by)
	}
	return folded(op, e, by, quotient)
}

// quotient divides by a number that is not 0.
func quotient(x, y num.Num) num.Num {
	q, _ := x.Div(y)
	return q
}

func folded(op ir.Op, a, b *ir.Expr, compute func(x, y num.Num) num.Num) *ir.Expr {
	x, aIsConstant := constant(a)
	y, bIsConstant := constant(b)
	if aIsConstant && bIsConstant {
		return ir.Const(a.Span, value.Number(compute(x, y)))
	}
	return node(op, a, ir.Number, a, b)
}

func either(condition, yes, no *ir.Expr) *ir.Expr {
	x, yesIsConstant := constant(yes)
	y, noIsConstant := constant(no)
	if yesIsConstant && noIsConstant && x.Cmp(y) == 0 {
		return cmp.Or(yes, no)
	}
	zero := condition.NewInt(0)
	return node(ir.OpIf, condition, ir.Number, condition, cmp.Or(yes, zero), cmp.Or(no, zero))
}
