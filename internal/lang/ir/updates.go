package ir

// A variable that is only added to influences nothing, so what is added can be worked out on its own.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
)

// Updates reports whether every use of v in the statement is an update that
// folds something else into it, as `v += a - b` and `v = max(v, a)` do. Such a
// variable influences nothing, so it need not be part of the state.
func Updates(statement *Expr, v *Var) bool {
	switch {
	case statement.Op == OpAssign && statement.Var == v:
		_, ok := UpdateSteps(statement)
		return ok
	case !statement.Op.IsStatement():
		return !statement.Free.Has(v)
	}
	return statement.Var != v && !slices.ContainsFunc(statement.Args, func(arg *Expr) bool { return !Updates(arg, v) })
}

// UpdateStep is one operation of an update: the variable is Node's operand on one side, and With on the other.
type UpdateStep struct {
	Node     *Expr // an OpAdd, OpSub, OpMin or OpMax
	With     *Expr
	WithLeft bool
}

// UpdateSteps takes apart an assignment that folds other values into its variable, innermost step first.
func UpdateSteps(assign *Expr) (steps []UpdateStep, ok bool) {
	v, e := assign.Var, assign.Args[0]
	for e.Op == OpAdd || e.Op == OpSub || e.Op == OpMin || e.Op == OpMax {
		left, right := e.Args[0], e.Args[1]
		switch {
		case !right.Free.Has(v):
			steps, e = append(steps, UpdateStep{e, right, false}), left
		case !left.Free.Has(v) && e.Op != OpSub:
			steps, e = append(steps, UpdateStep{e, left, true}), right
		default:
			return nil, false
		}
	}
	slices.Reverse(steps)
	return steps, e.Op == OpLocal && e.Var == v
}

// OnlyAdds reports whether all that a statement does with v is add to it or subtract from it.
func OnlyAdds(statement *Expr, v *Var) bool {
	adds := Updates(statement, v)
	Walk(statement, func(e *Expr) bool {
		if e.Op == OpAssign && e.Var == v {
			steps, _ := UpdateSteps(e)
			adds = adds && !slices.ContainsFunc(steps, func(step UpdateStep) bool { return step.Node.Op == OpMin || step.Node.Op == OpMax })
		}
		return adds && e.Op.IsStatement()
	})
	return adds
}

// Increment returns the one number that a random loop adds to, and what a pass adds, if the passes are
// independent and do nothing else that lasts. live holds the variables that matter after the loop.
func Increment(loop *Expr, live VarSet) (total *Var, each *Expr) {
	if loop.Op != OpFor || !loop.Random || loop.Args[0].Random {
		return nil, nil
	}
	body := loop.Args[1]
	lasting := Assigned(body).Within(live.With(body.Free...))
	if len(lasting) != 1 || !lasting[0].Type.Is(value.KindNumber) || !OnlyAdds(body, lasting[0]) {
		return nil, nil
	}
	total = lasting[0]
	if each = increment(body, total); each == nil {
		// The pass is run from a total of 0.
		pass, copies := Rename(body, VarSet{total}.With(Bound(body)...))
		each = Block(body.Span, append([]*Expr{Assign(body.Span, copies[0], Const(body.Span, value.Int(0)))}, pass.Args...), Local(body.Span, copies[0]))
	}
	each = Clone(each)
	Annotate(each)
	return total, each
}

// increment returns what a statement adds to total, or nil unless it is made of `if`s and additions alone.
func increment(statement *Expr, total *Var) *Expr {
	sum := Const(statement.Span, value.Int(0))
	add := func(op Op, term *Expr) { sum = New(op, statement.Span, Number, sum, term) }
	switch statement.Op {
	case OpSeq:
		for _, inner := range statement.Args {
			term := increment(inner, total)
			if term == nil {
				return nil
			}
			add(OpAdd, term)
		}
		return sum
	case OpWhen:
		condition, yes, no := statement.Args[0], increment(statement.Args[1], total), increment(statement.Args[2], total)
		if yes != nil && no != nil {
			return New(OpIf, statement.Span, Number, condition, yes, no)
		}
	case OpAssign:
		steps, ok := UpdateSteps(statement)
		for _, step := range steps {
			add(step.Node.Op, step.With)
		}
		if ok && statement.Var == total {
			return sum
		}
	}
	return nil
}
