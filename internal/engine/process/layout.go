package process

// The control-flow graph of a process, and its slice.
//
// Each statement becomes a point. Liveness is then spread backward from the fields that are
// read and from the objectives, until nothing changes. A statement that sets nothing live is
// dropped, and reads nothing, so that what only feeds it is dropped too.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// point is one step of a process.
type point struct {
	kind      kind
	index     int32
	statement *ir.Expr // the choice or the loop
	expr      *ir.Expr // the value, the condition, the options or the list
	target    *ir.Var  // what is assigned or chosen, or what counts a loop's items
	next      *point   // after it; for a branch or a loop, the way in
	other     *point   // for a branch or a loop, the other way
	lines     []*point // of a choice: itself, or those that `at once` holds, which are no points of the layout

	after  *point   // the whole statement
	inside []*point // the statement's other points
	needed bool     // it can affect the outcome
	live   ir.VarSet
	fedBy  ir.VarSet  // the totals that it adds to its target
	guards []*ir.Expr // conditions that hold whenever it runs
	ways   int        // how many points lead to it

	// The rest is set when it is compiled.
	key      []*variable // the live variables that are part of the state
	saved    []*variable // those, and the counters
	reads    []*variable // what a roll depends on
	items    []*variable // of a loop
	feeds    []feed
	spread   *spread
	variable *variable
	value    func() value.Value
	isLegal  func() value.Value
	roll     func() *dist.Dist
}

type kind uint8

const (
	entry kind = iota // has a node of its own, so that the counters' first values are gains like any other
	assigning
	branching
	looping
	turnEnd
	// The rest always have nodes.
	choosing
	end
)

// layout is the points of a process that matter, with the variables that matter at each.
type layout struct {
	source    *ir.Expr
	points    []*point
	entry     *point
	turn      *point // tests `until`
	end       *point
	undecided *point // the end of runs that cannot tell which way to go
	never     *point // and of those that wait on a process that never ends
	params    ir.VarSet
	changing  ir.VarSet // the variables that the process sets
	limits    []limit   // that end it after a fixed number of turns, if nothing else reads those
	totals    ir.VarSet
	roles     map[*ir.Var]role // of the variables that are not just kept
	scope     Scope
	hasFeeds  bool
}

func newLayout(e *ir.Expr, scope Scope) *layout {
	l := &layout{source: e, params: e.Free, scope: scope}
	for _, ending := range []**point{&l.end, &l.undecided, &l.never} {
		*ending = l.add(&point{kind: end, needed: true})
	}
	l.turn = l.add(&point{kind: branching, expr: e.Args[ir.ProcessUntil], next: l.end, needed: true})
	turn := analysis.Propagate(e.Args[ir.ProcessTurn], l.allFields(), func(written, full *ir.Expr) bool {
		isUpdate := func(assign *ir.Expr) bool { return analysis.Addend(assign.Var, assign.Args[0]) != nil }
		return isUpdate(full) && (scope.feeds || !isUpdate(written))
	})
	l.turn.other = l.lay(turn, l.add(&point{kind: turnEnd, next: l.turn, needed: true}))
	l.entry = l.add(&point{kind: entry, next: l.lay(e.Args[ir.ProcessStart], l.turn), needed: true})
	l.changing = ir.VarSet{e.Process.Turns}
	for _, at := range l.points {
		if at.target != nil {
			l.changing = l.changing.With(at.target)
		}
		switch at.kind {
		case looping:
			l.changing = l.changing.With(at.statement.Vars...)
		case choosing:
			l.changing = l.changing.With(ir.Assigned(at.statement)...)
		}
	}
	l.end.live = slices.Clone(scope.fields)
	for _, objective := range e.Args[ir.ProcessObjectives:] {
		l.end.live = l.end.live.With(objective.Free.Within(l.changing)...)
	}
	for l.spreadLiveness() {
	}
	l.dropUnneeded()
	l.findLimits()
	l.totals = l.findTotals()
	l.findRoles()
	l.hasFeeds = scope.feeds && l.findFeeds()
	return l
}

// allFields returns the states, and then the turns.
func (l *layout) allFields() ir.VarSet {
	return l.source.Process.Fields()
}

// changesState reports whether a point sets a state in the course of a turn.
func (l *layout) changesState(at *point) bool {
	isStart := slices.Contains(l.source.Args[ir.ProcessStart].Args, at.statement)
	return at.kind == assigning && !isStart && slices.Contains(l.source.Process.States, at.target)
}

func (l *layout) add(at *point) *point {
	l.points = append(l.points, at)
	return at
}

// lay adds the points of a statement that is followed by next, and returns the first.
func (l *layout) lay(statement *ir.Expr, next *point) *point {
	first := len(l.points)
	at := &point{statement: statement, next: next, after: next}
	switch statement.Op {
	case ir.OpSeq:
		for _, inner := range slices.Backward(statement.Args) {
			next = l.lay(inner, next)
		}
		return next
	case ir.OpAssign:
		if steps := l.rollFirst(statement); steps != nil {
			return l.lay(steps, next)
		}
		at.kind, at.target = assigning, statement.Var
	case ir.OpWhen:
		at.kind, at.next, at.other = branching, l.layArm(statement, 1, next), l.layArm(statement, 2, next)
	case ir.OpFor:
		at.kind, at.target, at.next, at.other = looping, statement.Var, l.lay(statement.Args[1], at), next
	case ir.OpChoose:
		at.kind, at.target, at.needed, at.lines = choosing, statement.Var, true, []*point{at}
	case ir.OpAtOnce:
		at.kind, at.needed = choosing, true
		for _, line := range statement.Args {
			at.lines = append(at.lines, &point{kind: choosing, statement: line, expr: line.Args[0], target: line.Var})
		}
		return l.add(at)
	}
	at.expr, at.inside = statement.Args[0], slices.Clone(l.points[first:])
	return l.add(at)
}

func (l *layout) layArm(branch *ir.Expr, i int, next *point) *point {
	first := len(l.points)
	start, guards := l.lay(branch.Args[i], next), analysis.Guards(branch, i)
	for _, at := range l.points[first:] {
		at.guards = append(at.guards, guards...)
	}
	return start
}

// rollFirst rewrites `hp = max(0, hp - 2d6)` as a roll and then a plain assignment,
// so that one distribution serves every state. It returns nil if there is nothing to gain.
func (l *layout) rollFirst(assign *ir.Expr) *ir.Expr {
	v, e := assign.Var, assign.Args[0]
	if !e.Random || !e.Free.Has(v) {
		return nil
	}
	copied := ir.Clone(assign)
	roll := copied.Args[0]
	for roll.Free.Has(v) {
		if !roll.Op.IsPrimitive() || roll.SoleRandom() < 0 {
			// In `v - a - b`, the two rolls can be made as one.
			addend := analysis.Addend(v, roll)
			if addend == nil || !addend.Random || addend.Free.Has(v) || !v.Type.Is(value.KindNumber) {
				return nil
			}
			*roll = *ir.Annotated(roll.NewNumber(ir.OpAdd, read(v), ir.Clone(addend)))
		}
		roll = roll.Args[roll.SoleRandom()]
	}
	// A total in `cost += turns * d6` can feed only if it is outside the roll.
	for l.scope.feeds && roll.Op.IsPrimitive() && roll.Free.Meets(l.allFields()) && roll.SoleRandom() >= 0 {
		roll = roll.Args[roll.SoleRandom()]
	}
	rolled := roll.NewVar(roll.Type)
	steps := assign.NewSeq(roll.NewAssign(rolled, new(*roll)), copied)
	*roll = *roll.NewRead(rolled)
	return ir.Annotated(steps)
}

// spreadLiveness passes once over the points, and reports whether it learnt anything.
// A statement that is not needed reads nothing, so what only feeds it is not needed either.
func (l *layout) spreadLiveness() (changed bool) {
	for _, at := range l.points {
		live, needed := at.live, at.needed || slices.ContainsFunc(at.inside, func(inner *point) bool { return inner.needed })
		switch at.kind {
		case assigning:
			needed = needed || at.next.live.Has(at.target)
			// A counter must know what it loses by being set afresh.
			live = at.next.live
			if !l.scope.stakes.Has(at.target) || !l.changesState(at) {
				live = live.Without(at.target)
			}
		case choosing:
			live = at.next.live.Without(ir.Assigned(at.statement)...).With(at.statement.Free.Within(l.changing)...)
		case branching:
			live = at.next.live.With(at.other.live...)
		case looping:
			live = at.next.live.Without(at.statement.Vars...).With(at.other.live...)
			if needed {
				live = live.With(at.target)
			}
		case turnEnd, entry:
			live = at.next.live
		}
		if needed && at.expr != nil {
			live = live.With(at.expr.Free.Within(l.changing)...)
		}
		live = at.live.With(live...)
		changed = changed || needed != at.needed || len(live) > len(at.live)
		at.needed, at.live = needed, live
	}
	return changed
}

func (l *layout) dropUnneeded() {
	skip := func(at *point) *point {
		for at != nil && !at.needed {
			at = at.after
		}
		if at != nil {
			at.ways++
		}
		return at
	}
	l.points = slices.DeleteFunc(l.points, func(at *point) bool { return !at.needed })
	for i, at := range l.points {
		at.index, at.next, at.other = int32(i), skip(at.next), skip(at.other)
		slices.SortStableFunc(at.live, func(a, b *ir.Var) int { return textOrder(a) - textOrder(b) })
	}
}

// textOrder ranks variables as the text introduces them, with those that it does not name last.
func textOrder(v *ir.Var) int {
	if v.Name == "" {
		return math.MaxInt32
	}
	return v.Span.Start
}

// isFixed reports whether an expression has one value throughout the process.
func (l *layout) isFixed(e *ir.Expr) bool { return !e.Random && !e.Free.Meets(l.changing) }

func (l *layout) isGame() bool { return l.source.Process.Players != nil }

func (l *layout) hasChoices() bool {
	return slices.ContainsFunc(l.points, func(at *point) bool { return at.kind == choosing })
}
