package resolve

import (
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// dice resolves a dice notation to the functions that it stands for.
func (s *scope) dice(at diag.Span, node *syntax.Dice) *ir.Expr {
	literal := func(digits string) *ir.Expr { return number(at, digits, false) }
	arithmetic := func(op ir.Op, a, b *ir.Expr) *ir.Expr { return s.fold(ir.New(op, at, ir.Number, a, b)) }
	count, kept := literal(node.Count), literal(node.Count)
	switch {
	case node.Drops:
		kept = arithmetic(ir.OpSub, kept, literal(node.Keep))
		if x, _ := kept.Value.Num(); x.IsNegative() {
			fail(diag.Errorf(at, "this drops %s dice, but rolls only %s", node.Keep, node.Count).WithHint("the number rolled comes first, as in `4d6dl1`"))
		}
	case node.Keep != "":
		kept = literal(node.Keep)
	}
	if node.Explodes || node.Rerolls != nil {
		return modifiedDice(at, node, count, kept)
	}
	roll := ir.New(ir.OpDice, at, ir.Number, count, literal(node.Sides))
	if node.Keep != "" {
		roll.Op = ir.OpKeepHighest
		if node.KeepLowest {
			roll.Op = ir.OpKeepLowest
		}
		roll.Args = append(roll.Args, kept)
	}
	if node.Fate { // each die is a d3, less 2
		return arithmetic(ir.OpSub, roll, arithmetic(ir.OpMul, literal("2"), kept))
	}
	return roll
}

// modifiedDice resolves dice that are each rerolled, or exploded, or both in that order, before any are kept.
func modifiedDice(at diag.Span, node *syntax.Dice, count, kept *ir.Expr) *ir.Expr {
	repeatable := func(die *ir.Expr) *ir.Expr { return ir.New(ir.OpRepeat, at, nil, die) }
	sides := number(at, node.Sides, false)
	die := ir.New(ir.OpDice, at, ir.Number, ir.Const(at, value.Int(1)), sides)
	if node.Rerolls != nil {
		var faces []value.Value
		for _, digits := range node.Rerolls {
			face := number(at, digits, false).Value
			if face == value.Int(0) || value.Cmp(face, sides.Value) > 0 {
				fail(diag.Errorf(at, "a d%s never shows %s, so nothing would be rerolled", node.Sides, digits))
			}
			faces = append(faces, face)
		}
		die = ir.New(ir.OpReroll, at, ir.Number, repeatable(die), ir.Const(at, value.List(faces)))
	}
	if node.Explodes {
		die = ir.New(ir.OpExplode, at, ir.Number, repeatable(die))
	}
	if value.Cmp(kept.Value, count.Value) > 0 {
		fail(diag.Errorf(at, "this keeps %s dice, but rolls only %s", node.Keep, node.Count).WithHint("the number rolled comes first, as in `4d6kh3`"))
	}
	if count.Value == value.Int(1) && node.Keep == "" {
		return die
	}
	dice := ir.New(ir.OpPool, at, ir.ListOf(ir.Number), count, repeatable(die))
	if node.Keep != "" {
		dice = ir.New(ir.OpHighest, at, dice.Type, kept, dice)
		if node.KeepLowest {
			dice.Op = ir.OpLowest
		}
	}
	return ir.New(ir.OpSum, at, ir.Number, dice)
}
