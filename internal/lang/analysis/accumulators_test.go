package analysis

import (
	"testing"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

var nowhere diag.Span

func get(v *ir.Var) *ir.Expr                 { return ir.Local(nowhere, v) }
func op(op ir.Op, args ...*ir.Expr) *ir.Expr { return ir.New(op, nowhere, ir.Number, args...) }
func set(v *ir.Var, to *ir.Expr) *ir.Expr    { return ir.Assign(nowhere, v, to) }
func die() *ir.Expr {
	return op(ir.OpDice, ir.Const(nowhere, value.Int(1)), ir.Const(nowhere, value.Int(6)))
}

func TestALoopHasAnIncrementOnlyIfItsPassesAreIndependent(t *testing.T) {
	total, other, list := &ir.Var{Type: ir.Number}, &ir.Var{Type: ir.Number}, &ir.Var{Type: ir.Number}
	adds := func(term *ir.Expr) *ir.Expr { return set(total, op(ir.OpAdd, get(total), term)) }
	for name, c := range map[string]struct {
		body []*ir.Expr
		live ir.VarSet
		want *ir.Var
	}{
		"adds a roll":             {[]*ir.Expr{adds(die())}, ir.VarSet{total}, total},
		"adds a temporary":        {[]*ir.Expr{set(other, die()), adds(get(other))}, ir.VarSet{total}, total},
		"leaves a second value":   {[]*ir.Expr{set(other, die()), adds(get(other))}, ir.VarSet{total, other}, nil},
		"reads the previous pass": {[]*ir.Expr{adds(get(other)), set(other, die())}, ir.VarSet{total}, nil},
		"reads its total":         {[]*ir.Expr{adds(op(ir.OpMul, die(), get(total)))}, ir.VarSet{total}, nil},
		"keeps the greatest":      {[]*ir.Expr{set(total, op(ir.OpMax, get(total), die()))}, ir.VarSet{total}, nil},
	} {
		if got, _ := Increment(ir.Annotated(op(ir.OpFor, get(list), op(ir.OpSeq, c.body...))), c.live); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
