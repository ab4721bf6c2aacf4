package analysis

// An accumulator is a variable whose only use is to have other values folded into it, as in `v += a - b`
// and `v = max(v, a)`. It influences nothing, so what is folded in can be worked out on its own, and
// the variable can be carried beside the state as a distribution or as moments.

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// Accumulation says what some statements do with a variable. Each kind includes those before it.
type Accumulation int

// The kinds.
const (
	Adds  Accumulation = iota // they only add to it or subtract from it, if they touch it at all
	Folds                     // they also take the least or the greatest of it and something else
	Uses                      // they read it or set it in some other way
)

// AccumulationOf returns what a statement does with v.
func AccumulationOf(statement *ir.Expr, v *ir.Var) (kind Accumulation) {
	switch {
	case statement.Op == ir.OpAssign && statement.Var == v:
		_, kind = Steps(statement)
		return kind
	case statement.Op.IsStatement() && statement.Var != v:
		for _, arg := range statement.Args {
			kind = max(kind, AccumulationOf(arg, v))
		}
		return kind
	case statement.Op.IsStatement() || statement.Free.Has(v):
		return Uses
	}
	return Adds
}

// Step is one operation that folds something into a variable, which is Node's other operand.
type Step struct {
	Node     *ir.Expr // an OpAdd, OpSub, OpMin or OpMax
	With     *ir.Expr
	WithLeft bool
}

// Steps takes apart an assignment, innermost step first. They mean nothing if its kind is Uses.
func Steps(assign *ir.Expr) (steps []Step, kind Accumulation) {
	v, e := assign.Var, assign.Args[0]
	for e.Is(ir.OpAdd, ir.OpSub, ir.OpMin, ir.OpMax) {
		left, right := e.Args[0], e.Args[1]
		withLeft := right.Free.Has(v)
		if withLeft && (left.Free.Has(v) || e.Op == ir.OpSub) {
			break
		}
		if e.Is(ir.OpMin, ir.OpMax) {
			kind = Folds
		}
		if withLeft {
			steps = append(steps, Step{e, left, true})
			e = right
		} else {
			steps = append(steps, Step{e, right, false})
			e = left
		}
	}
	if !e.IsRead(v) {
		addend := Addend(v, e)
		if addend == nil || addend.Free.Has(v) || !v.Type.Is(value.KindNumber) {
			return nil, Uses
		}
		steps = append(steps, Step{node(ir.OpAdd, e, ir.Number, local(e, v), addend), addend, false})
	}
	slices.Reverse(steps)
	return steps, kind
}

// Addend returns what e adds to v, or nil if e is not v plus something. The addend may itself read v, as a discount does.
func Addend(v *ir.Var, e *ir.Expr) *ir.Expr {
	form := Linearise(e, ir.VarSet{v})
	if !isWhole(form.Factor(v), 1) {
		return nil
	}
	return cmp.Or(form.Rest, e.NewInt(0))
}

// Addends takes apart the branches of a value that v is given. It returns what they add to v, and all else that e reads.
func Addends(v *ir.Var, e *ir.Expr) (addends, others []*ir.Expr) {
	if e.Op == ir.OpIf {
		yes, yesOthers := Addends(v, e.Args[1])
		no, noOthers := Addends(v, e.Args[2])
		return slices.Concat(yes, no), slices.Concat(e.Args[:1], yesOthers, noOthers)
	}
	if addend := Addend(v, e); addend != nil {
		return []*ir.Expr{addend}, nil
	}
	return nil, []*ir.Expr{e}
}

// Increment returns the one number that a random loop adds to, and what a pass adds, if the passes are
// independent and do nothing else that lasts. live holds the variables that matter after the loop.
func Increment(loop *ir.Expr, live ir.VarSet) (total *ir.Var, each *ir.Expr) {
	if loop.Op != ir.OpFor || !loop.Random || loop.Args[0].Random {
		return nil, nil
	}
	body := loop.Args[1]
	lasting := ir.Assigned(body).Within(live.With(body.Free...))
	if len(lasting) != 1 || !lasting[0].Type.Is(value.KindNumber) || AccumulationOf(body, lasting[0]) != Adds {
		return nil, nil
	}
	total = lasting[0]
	each = increment(body, total)
	if each == nil { // the pass is run from a total of 0
		pass, copies := ir.Rename(body, ir.VarSet{total}.With(ir.Bound(body)...))
		start := body.NewAssign(copies[0], body.NewInt(0))
		each = ir.Block(body.Span, slices.Insert(pass.Args, 0, start), body.NewRead(copies[0]))
	}
	return total, ir.Annotated(ir.Clone(each))
}

// increment returns what a statement adds to total, or nil unless it is made of `if`s and additions alone.
func increment(statement *ir.Expr, total *ir.Var) *ir.Expr {
	switch {
	case statement.Op == ir.OpSeq:
		sum := statement.NewInt(0)
		for _, inner := range statement.Args {
			term := increment(inner, total)
			if term == nil {
				return nil
			}
			sum = plus(sum, term)
		}
		return sum
	case statement.Op == ir.OpWhen:
		yes, no := increment(statement.Args[1], total), increment(statement.Args[2], total)
		if yes != nil && no != nil {
			return node(ir.OpIf, statement, ir.Number, statement.Args[0], yes, no)
		}
	case statement.Op == ir.OpAssign && statement.Var == total:
		return Addend(total, statement.Args[0])
	}
	return nil
}

// Inductions returns the induction variables of a process: the states that gain the same fixed amount in each turn.
// It gives the value that each has between two turns, in terms of turns, which stands for their number.
func Inductions(process, turns *ir.Expr) Values {
	assignments, values := map[*ir.Var]int{}, Values{}
	for e := range ir.Nodes(process.Args[ir.ProcessTurn]) {
		if e.Is(ir.OpAssign, ir.OpChoose) {
			assignments[e.Var]++
		}
	}
	isFixed := func(e *ir.Expr) bool {
		return e != nil && len(e.Free.Without(process.Free...)) == 0 && e.Needs&(ir.NeedsChance|ir.NeedsPrecision) == 0
	}
	starts := Values{}.record(process.Args[ir.ProcessStart])
	ir.Walk(process.Args[ir.ProcessTurn], func(e *ir.Expr) bool {
		if e.Op == ir.OpAssign && assignments[e.Var] == 1 && isFixed(starts[e.Var]) && slices.Contains(process.Process.States, e.Var) {
			if step := Addend(e.Var, e.Args[0]); isFixed(step) {
				values[e.Var] = plus(starts[e.Var], scaled(ir.OpMul, turns, step))
			}
		}
		return e.Op == ir.OpSeq
	})
	return values
}
