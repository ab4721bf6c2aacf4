package resolve

import (
	"fmt"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// rounding resolves `round` and its relatives. A number of places becomes a step, which is all that later stages know.
func (s *scope) rounding(node *syntax.Call, name string, mode num.Rounding) *ir.Expr {
	params := []string{"x", "step", "places"}
	usage := fmt.Sprintf("%s(x, step = 5)` or `%[1]s(x, places = 2)", name)
	arranged, others := arrange(node, params, len(params), usage)
	refuseOthers(others, name, usage)
	checkComplete(node, arranged[:1], params, usage)
	x, step, places := arranged[0], arranged[1], arranged[2]

	e := ir.New(ir.OpRound, node.Span, ir.Number, s.number(x))
	e.Rounding = mode
	switch {
	case step != nil && places != nil:
		fail(diag.Errorf(places.Where(), "`%s` takes a step or a number of places, but not both", name).WithHint("write `%s`", usage))
	case places != nil:
		e.Args = append(e.Args, s.stepOfPlaces(places))
	case step != nil:
		// Spreadsheets take a step in FLOOR and CEILING, and a number of places in the others.
		if mode != num.Floor && mode != num.Ceil && node.Args[1].Name == nil {
			s.refuseBareDigit(step, name)
		}
		e.Args = append(e.Args, s.number(step))
	}
	return e
}

// stepOfPlaces returns 10^-places.
func (s *scope) stepOfPlaces(node syntax.Node) *ir.Expr {
	at := node.Where()

	var statements []*ir.Expr
	places := temporary(s.number(node), &statements)
	exponent := s.fold(ir.New(ir.OpNeg, at, ir.Number, places))
	step := s.precompute(ir.New(ir.OpPow, at, ir.Number, ir.Const(at, value.Int(10)), exponent))

	const notWhole = "a number of decimal places must be whole"
	if x, isNumber := places.Value.Num(); places.Op == ir.OpConst && isNumber {
		if !x.IsWhole() {
			fail(diag.Errorf(at, notWhole).WithHint("to round to a multiple of it, write `step = %s`", at.Source()))
		}
		return step
	}
	isWhole := step.NewCompare(num.Equal, step.NewNumber(ir.OpMod, ir.Clone(places), step.NewInt(1)), step.NewInt(0))
	refusal := &ir.Expr{Op: ir.OpFail, Span: at, Value: value.Text(notWhole)}
	return ir.Block(at, statements, ir.New(ir.OpIf, at, ir.Number, isWhole, step, refusal))
}

// refuseBareDigit refuses the 2 of `round(x, 2)`, which a reader would take for two decimal places.
func (s *scope) refuseBareDigit(node syntax.Node, function string) {
	literal, isLiteral := node.(*syntax.Number)
	if !isLiteral || literal.Percent {
		return
	}
	digit, isWhole := s.value(literal).Value.Int()
	if !isWhole || digit < 1 || digit > 9 {
		return
	}
	written := literal.Source()
	s.outdated(diag.Errorf(literal.Span, "this could be a number of decimal places, or a step for `%s` to round to", function).
		WithHint("write `places = %s` to keep %s, or `step = %[1]s` for a multiple of %[1]s", written, diag.Count(int(digit), "decimal")).
		WithFix("Write `places = "+written+"`", literal.Prepend("places = ")),
		"Write `step = "+written+"`", literal.Prepend("step = "))
}
