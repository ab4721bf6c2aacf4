package situation

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// Resumed is a process that starts in a situation.
type Resumed struct {
	Process *ir.Expr // nil if no run can be in that situation
	Chooses []*ir.Expr
	// Derived has the values of the named variables that follow from those that were given.
	Derived map[string]value.Value
	// Failed is the condition that rules the situation out, and IsOver says that it is part of `until`.
	Failed *ir.Expr
	IsOver bool
}

// Resume takes up the process at the point, with a value for each of its Variables.
func (p *Point) Resume(values []value.Value) Resumed {
	var given ir.VarSet
	for i, v := range p.Variables {
		*p.Slot(v.Var), given = values[i], given.With(v.Var)
	}
	if turns := p.process.Process.Turns; given.Has(turns) {
		checkTurns(*p.Slot(turns))
	}
	var r Resumed
	for _, at := range p.places {
		r = Resumed{Derived: map[string]value.Value{}}
		known := given
		p.checkLoops(at, known)
		for _, e := range p.derived(at, given) {
			*p.Slot(e.Var), known = p.Value(e.Args[0])(), known.With(e.Var)
			r.Derived[e.Var.Name] = *p.Slot(e.Var)
			p.checkLoops(at, known)
		}
		if g, fails := p.failedGuard(at, known); fails {
			r.Failed, r.IsOver = g.condition, g.isEnd
			continue
		}
		r.Process, r.Chooses = p.resumedAt(at.statement, at.rest, known)
		break
	}
	return r
}

func checkTurns(turns value.Value) {
	if n, isWhole := turns.Int(); !isWhole || n < 0 {
		panic(diag.Unplaced("`turns` cannot be %s", turns.Brief()).WithHint("it counts the turns that are over, from 0"))
	}
}

// checkLoops refuses a place in a loop that its list does not have, once that list is known.
func (p *Point) checkLoops(at *place, known ir.VarSet) {
	for _, loop := range at.loops {
		if !known.Has(loop.Var) || !p.readsOnly(loop.Args[0], known) {
			continue
		}
		number, items := *p.Slot(loop.Var), p.Value(loop.Args[0])().Items()
		if n, isWhole := number.Int(); !isWhole || n < 1 || n > int64(len(items)) {
			panic(diag.Unplaced("`%s` cannot be %s", p.keyOf(at, loop.Var), number.Brief()).
				WithHint("it counts from 1, and there the loop has %s", diag.Count(len(items), "item")))
		}
	}
}

func (p *Point) failedGuard(at *place, known ir.VarSet) (failed guard, fails bool) {
	for _, g := range at.guards {
		if g.condition.Random || !p.readsOnly(g.condition, known) {
			continue
		}
		if v := p.Value(g.condition)(); v.Kind() == value.KindBool && v.IsTrue() != g.holds {
			return g, true
		}
	}
	return failed, false
}

// resumedAt returns a process with one more state, which is true until its first turn has run a statement and the
// rest after it. The variables start as the slots have them. Its own turns count from there.
func (p *Point) resumedAt(statement *ir.Expr, rest []*ir.Expr, known ir.VarSet) (process *ir.Expr, chooses []*ir.Expr) {
	e := p.process
	fields := e.Process.Fields()
	isFirst := &ir.Var{Span: e.Span, Type: ir.Bool}
	setting := func(v *ir.Var) *ir.Expr { return e.NewAssign(v, ir.Const(v.Span, *p.Slot(v))) }

	start := e.NewSeq(e.NewAssign(isFirst, e.NewBool(true)))
	for _, v := range e.Process.States {
		start.Args = append(start.Args, setting(v))
	}
	first := e.NewSeq(e.NewAssign(isFirst, e.NewBool(false)))
	remaining := slices.Concat([]*ir.Expr{statement}, rest)
	for _, v := range ir.LiveBefore(nil, remaining...).Within(p.changing).Without(fields...) {
		first.Args = append(first.Args, setting(v))
	}
	position := len(first.Args)
	first.Args = append(first.Args, remaining...)

	process = e.WithArgs(slices.Clone(e.Args)...)
	process.Process = new(*e.Process)
	process.Process.States = append(slices.Clip(e.Process.States), isFirst)
	isLater := e.NewNode(ir.OpNot, ir.Bool, e.NewRead(isFirst))
	process.Args[ir.ProcessStart] = start
	process.Args[ir.ProcessUntil] = e.NewNode(ir.OpAnd, ir.Bool, isLater, e.Args[ir.ProcessUntil])
	process.Args[ir.ProcessTurn] = e.NewSeq(e.NewNode(ir.OpWhen, nil, e.NewRead(isFirst), first, e.NewSeq(e.Args[ir.ProcessTurn])))
	process = ir.Annotated(ir.Clone(process))
	if turns := e.Process.Turns; known.Has(turns) && !value.Same(*p.Slot(turns), value.Int(0)) {
		process = withTurnsFrom(process, *p.Slot(turns))
	}
	return process, choosesOf(process.Args[ir.ProcessTurn].Args[0].Args[1].Args[position])
}

// withTurnsFrom has a process read its turns as if some had been taken already.
func withTurnsFrom(process *ir.Expr, taken value.Value) *ir.Expr {
	turns := process.Process.Turns
	shifted := ir.Annotated(process.NewNumber(ir.OpAdd, process.NewRead(turns), ir.Const(process.Span, taken)))
	return ir.Annotated(ir.Clone(analysis.Substitute(process, analysis.Values{turns: shifted})))
}
