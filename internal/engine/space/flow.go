package space

// The flow graph is laid out backward, so that a statement which cannot affect
// what is live after it is never laid at all. A loop is laid again until the
// variables that are live at its head stop growing. Totals are never live: a
// step starts them at 0, and what they then hold is its gain.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// point is one statement of a process.
type point struct {
	kind        kind
	index       int32
	expr, legal *ir.Expr // the value, the condition or the options; and which options are open
	statement   *ir.Expr // of a choice
	target      *ir.Var
	next, other *point // for a branch, on true and on false
	startsTurn  bool
	isFirst     bool // it comes before the first turn
	reads, sets varSet
	live        varSet

	code // set by newRunner
	step // set by arrange
}

type kind uint8

const (
	assigning kind = iota
	branching
	choosing
	passing // does nothing
	// The rest have no successor.
	ending
	failed    // the model has a mistake here
	undecided // a value is not exact, so this may lead anywhere
)

// flow is the points of a process that matter to a question.
type flow struct {
	points            []*point // later statements first, and the start of the turn last
	entry             *point
	failed, undecided *point
	variables         []*ir.Var // that the process sets, but for the totals
	*program
	states     varSet
	hasChoices bool
	isInTurn   bool // of what is being laid
	isTooWide  bool
}

// newFlow returns nil if the program has too many variables.
func newFlow(p *program) *flow {
	f := &flow{program: p}
	f.failed, f.undecided = f.add(&point{kind: failed}), f.add(&point{kind: undecided})
	end := f.add(&point{kind: ending})
	for _, measure := range p.measures {
		end.live |= f.readsOf(measure)
	}
	f.isInTurn = true
	head := f.layLoop(func(head *point) *point {
		return f.layBranch(p.until, end, f.lay(p.turn, head), true)
	})
	head.startsTurn = true
	f.isInTurn = false
	f.entry = f.add(&point{kind: passing, next: f.lay(p.start, head)})
	f.points = append(slices.DeleteFunc(f.points, func(at *point) bool { return at == head }), head)
	for i, at := range f.points {
		at.index = int32(i)
		f.hasChoices = f.hasChoices || at.kind == choosing
	}
	f.states = head.live
	if f.isTooWide {
		return nil
	}
	return f
}

func (f *flow) add(at *point) *point {
	at.isFirst = !f.isInTurn
	f.points = append(f.points, at)
	return at
}

// setOf returns the set of v alone, or no variable if v is a total or never changes.
func (f *flow) setOf(v *ir.Var) varSet {
	if f.totals.Has(v) || !f.changing.Has(v) {
		return 0
	}
	if !slices.Contains(f.variables, v) {
		f.variables = append(f.variables, v)
		f.isTooWide = len(f.variables) > mostVariables
	}
	return 1 << slices.Index(f.variables, v)
}

func (f *flow) readsOf(e *ir.Expr) (reads varSet) {
	for _, v := range e.Free {
		reads |= f.setOf(v)
	}
	return reads
}

// matters reports whether a value that is given to v can affect what is live.
func (f *flow) matters(v *ir.Var, live varSet) bool {
	i := slices.Index(f.variables, v)
	return f.totals.Has(v) || i >= 0 && live.has(i)
}

// lay adds the points of a statement that is followed by next, and returns the first.
func (f *flow) lay(statement *ir.Expr, next *point) *point {
	switch statement.Op {
	case ir.OpSeq:
		for _, inner := range slices.Backward(statement.Args) {
			next = f.lay(inner, next)
		}
		return next
	case ir.OpWhen:
		no := f.lay(statement.Args[2], next)
		return f.layBranch(statement.Args[0], f.lay(statement.Args[1], next), no, false)
	case ir.OpFor:
		return f.layFor(statement, next)
	case ir.OpChoose:
		at := &point{kind: choosing, statement: statement, expr: statement.Args[0], legal: statement.Args[1], reads: f.readsOf(statement)}
		return f.laySetting(at, statement.Var, next)
	case ir.OpAssign:
		if f.matters(statement.Var, next.live) {
			at := &point{kind: assigning, expr: statement.Args[0], reads: f.readsOf(statement)}
			return f.laySetting(at, statement.Var, next)
		}
	}
	return next
}

func (f *flow) laySetting(at *point, target *ir.Var, next *point) *point {
	at.target, at.sets, at.next = target, f.setOf(target), next
	if f.saturations[target] != nil && f.isInTurn {
		at.reads |= at.sets // to see whether it comes back
	}
	at.live = next.live&^at.sets | at.reads
	return f.add(at)
}

// layBranch gives each part of a condition its own point, as it then reads fewer variables.
func (f *flow) layBranch(condition *ir.Expr, yes, no *point, isNeeded bool) *point {
	switch {
	case yes == no && !isNeeded:
		return yes
	case condition.Op == ir.OpNot:
		return f.layBranch(condition.Args[0], no, yes, true)
	case condition.Op == ir.OpAnd:
		return f.layBranch(condition.Args[0], f.layBranch(condition.Args[1], yes, no, true), no, true)
	case condition.Op == ir.OpOr:
		return f.layBranch(condition.Args[0], yes, f.layBranch(condition.Args[1], yes, no, true), true)
	}
	reads := f.readsOf(condition)
	return f.add(&point{kind: branching, expr: condition, next: yes, other: no, reads: reads, live: reads | yes.live | no.live})
}

// layLoop returns the head of a loop. layPass lays what follows the head, and leads back to it.
func (f *flow) layLoop(layPass func(head *point) *point) *point {
	head, before := &point{kind: passing}, len(f.points)
	for {
		f.points = f.points[:before]
		head.next = layPass(head)
		if head.next.live&^head.live == 0 {
			return f.add(head)
		}
		head.live |= head.next.live
	}
}

// layFor relies on the linker, which has given the loop a variable for its list, and a count of the items taken.
func (f *flow) layFor(loop *ir.Expr, next *point) *point {
	mattersLater := func(v *ir.Var) bool { return f.matters(v, next.live) }
	if !slices.ContainsFunc(ir.Assigned(loop), mattersLater) {
		return next
	}
	at, list, taken := loop.Span, loop.Args[0], ir.Local(loop.Span, loop.Var)
	item := ir.New(ir.OpIndex, at, nil, list, increment(loop.Var).Args[0])
	var pass []*ir.Expr
	for i, v := range loop.Vars {
		part := item
		if len(loop.Vars) > 1 {
			part = ir.New(ir.OpIndex, at, nil, item, ir.Const(at, value.Int(int64(i+1))))
		}
		pass = append(pass, ir.Assign(at, v, part))
	}
	body := ir.Annotated(ir.New(ir.OpSeq, at, nil, append(pass, loop.Args[1])...))
	goesOn := ir.Annotated(taken.NewCompare(num.Less, taken, ir.New(ir.OpLen, at, ir.Number, list)))
	unpacks := ir.New(ir.OpCompare, at, ir.Bool, ir.New(ir.OpLen, at, ir.Number, item), loop.NewInt(int64(len(loop.Vars))))
	unpacks.Holds = num.Equal
	return f.layLoop(func(head *point) *point {
		first := f.lay(body, head)
		if len(loop.Vars) > 1 {
			first = f.layBranch(ir.Annotated(unpacks), first, f.failed, true)
		}
		return f.layBranch(goesOn, first, next, true)
	})
}
