package resolve

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

func (s *scope) number(node syntax.Node) *ir.Expr { return s.want(s.value(node), value.KindNumber) }

func (s *scope) condition(node syntax.Node) *ir.Expr { return s.want(s.value(node), value.KindBool) }

// want returns e, unless its type shows that it cannot be of that kind.
func (s *scope) want(e *ir.Expr, kind value.Kind) *ir.Expr {
	if e.Type == nil || e.Type.Kind == kind || kind != value.KindBool && comparedAs(e.Type).Is(kind) || comparedAs(e.Type) == nil {
		return e
	}
	source := e.Span.Source()
	err := diag.Errorf(e.Span, "this must be %s, but it is %s", kind, e.Type.Kind)
	switch {
	case e.Type.Shape != nil:
		err.WithHint("take one of its fields: %s", diag.Join(e.Type.Shape.Names, "or"))
	case kind == value.KindBool && e.Type.Kind == value.KindNumber:
		err.WithHint("compare it, as in `%s > 0`; if it is a chance, write `chance(%[1]s)`", source)
		offerCalls(err, e, "chance")
	case kind == value.KindBool && e.Type.Kind == value.KindList:
		err.WithHint("write `any(%s)` or `all(%[1]s)`", source)
		offerCalls(err, e, "any", "all")
	case kind == value.KindNumber && e.Type.Kind == value.KindList:
		err.WithHint("write `sum(%s)` for its total, or `pick(%[1]s)` for an item at random", source)
		offerCalls(err, e, "sum", "pick")
	case kind == value.KindNumber && e.Type.Kind == value.KindText && e.Op == ir.OpField:
		err.WithHint("if the text spells a number, write `to_number(%s)`", source)
		err.Fixes = append(err.Fixes, toNumberFix(e.Span))
	case kind == value.KindText && e.Type.Kind == value.KindList:
		err.WithHint("write `join(%s, \", \")` for its items as one text", source)
		err.Fixes = append(err.Fixes, joinFix(e.Span))
	case kind == value.KindNumber && e.Type.Kind == value.KindText:
		err.WithHint("a number has no quotes; to put a value in a text, write \"{value}\"")
	case kind == value.KindList && e.Type.Kind == value.KindNumber:
		err.WithHint("write a list such as `[%s]`, or a range such as `1..%[1]s`", source)
	}
	return s.replace(e, err)
}

// offerCalls adds a fix for each function that e could be passed to.
func offerCalls(err *diag.Error, e *ir.Expr, functions ...string) {
	for _, function := range functions {
		err.WithFix("Write `"+function+"(…)`", e.Span.Prepend(function+"("), e.Span.Append(")"))
	}
}

// comparedAs returns the type that a value has in arithmetic and comparisons:
// a boolean is a number, and a data table's row is its key.
func comparedAs(t *ir.Type) *ir.Type {
	if t.IsRow() {
		t = t.Fields[0]
	}
	if t.IsNumeric() {
		return ir.Number
	}
	return t
}

// eitherOf returns the type of a value that is one of the expressions.
func eitherOf(exprs []*ir.Expr) *ir.Type {
	var typ *ir.Type
	for i, e := range exprs {
		if i == 0 {
			typ = e.Type
		} else {
			typ = ir.Either(typ, e.Type)
		}
	}
	return typ
}

// checkComparable refuses a comparison that types alone decide, as it is surely not what was meant.
func checkComparable(at diag.Span, a *ir.Expr, b *ir.Type) {
	x, y := comparedAs(a.Type), comparedAs(b)
	if x != nil && y != nil && x.Kind != y.Kind && a.Type.Kind != b.Kind {
		err := diag.Errorf(at, "%s cannot be compared with %s", a.Type.Kind, b.Kind)
		switch {
		case x.Kind == value.KindList || y.Kind == value.KindList:
			err.Hint = "to test whether a list holds a value, write `value in list`"
		case x.Kind == value.KindRecord || y.Kind == value.KindRecord || a.Type.IsRow() || b.IsRow():
			err.Hint = "compare one of the record's fields"
		default:
			err.Hint = "a text has quotes, and a number has none"
		}
		if a.Op == ir.OpField && a.Type.Is(value.KindText) && y.Is(value.KindNumber) {
			err.WithHint("if the text spells a number, write `to_number(%s)`", a.Span.Source())
			err.Fixes = append(err.Fixes, toNumberFix(a.Span))
		}
		fail(err)
	}
}

// checkChoice refuses a constant that is none of a type's choices.
func checkChoice(constant *ir.Expr, typ *ir.Type, message string) {
	if constant.Op != ir.OpConst || typ == nil || typ.Choices == nil {
		return
	}
	v := constant.Value.Key()
	if !slices.ContainsFunc(typ.Choices, func(choice value.Value) bool { return value.Same(choice, v) }) {
		fail(ir.SuggestChoice(diag.Errorf(constant.Span, message, v.Brief()), v, typ.Choices))
	}
}
