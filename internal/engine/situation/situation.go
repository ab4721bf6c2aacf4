// Package situation lets a process be taken up at one of its choices, in any state.
//
// A walk over the turn finds each choice, with the rest of the turn after it, and with what is
// known on the way there: the conditions of the branches that were taken, and the assignments that
// still hold. So a player gives only the variables that matter and do not follow from others.
//
// The situation then becomes an ordinary process (resume.go), whose first turn starts at the
// choice. Any engine can find its plan. Mistakes are raised by a panic with a *diag.Error.
package situation

import (
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/space"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// Point is a `choose`, or an `at once`.
type Point struct {
	Statement *ir.Expr
	Variables []Variable // that make a situation there, in the order of the text
	places    []*place   // one for each player who may be the one to choose
	*turn
}

// Variable is one part of a situation.
type Variable struct {
	*ir.Var
	Key     string      // its name, or one that is made up if the text gives none
	Example value.Value // from one run that comes to the point
	// Start is what it starts the process with. IsAtStart says that it may be taken to have that value still.
	Start     value.Value
	IsAtStart bool
}

// turn is what the points of a process share.
type turn struct {
	space.Host
	process  *ir.Expr
	changing ir.VarSet
	places   []*place
	starts   map[*ir.Var]value.Value // those that are certain
}

// place is one statement that chooses.
type place struct {
	statement *ir.Expr
	rest      []*ir.Expr // of the turn
	known
	live    ir.VarSet
	example map[*ir.Var]value.Value
}

// known is what holds whenever a run comes to some statement.
type known struct {
	copies  []*ir.Expr // assignments that still hold
	guards  []guard
	changed ir.VarSet // the variables that the turn may have set, other than by adding to them
	loops   []*ir.Expr
}

type guard struct {
	condition *ir.Expr
	holds     bool
	isEnd     bool // it is part of `until`
}

// Points lists those of a process, whose arguments the host's slots hold.
func Points(host space.Host, process *ir.Expr) (points []*Point) {
	t := &turn{Host: host, process: process, changing: ir.Bound(process).With(process.Process.Turns)}
	var atStart known
	for _, end := range analysis.Disjuncts(process.Args[ir.ProcessUntil]) {
		atStart.guards = append(atStart.guards, guard{condition: end, isEnd: true})
	}
	t.walk(process.Args[ir.ProcessTurn], atStart, nil)
	t.findLive()
	t.starts = t.findExamples()
	for _, at := range t.places {
		i := slices.IndexFunc(points, func(p *Point) bool { return p.Statement.Span == at.statement.Span })
		if i < 0 {
			i, points = len(points), append(points, &Point{Statement: at.statement, turn: t})
		}
		points[i].places = append(points[i].places, at)
	}
	for _, p := range points {
		p.findVariables(nil)
	}
	return points
}

// Chooses returns the `choose` statements of a point, which are several in an `at once`.
func (p *Point) Chooses() []*ir.Expr { return choosesOf(p.Statement) }

func choosesOf(statement *ir.Expr) []*ir.Expr {
	if statement.Op == ir.OpAtOnce {
		return statement.Args
	}
	return []*ir.Expr{statement}
}

// Has reports whether the process has a variable of that name.
func (p *Point) Has(name string) bool {
	return slices.ContainsFunc(p.changing, func(v *ir.Var) bool { return v.Name == name })
}

// Given returns the point for a situation that gives some names. A variable that no longer
// matters is among its Variables too, if it is given, and has led the run here or has set another.
func (p *Point) Given(names []string) *Point {
	var read ir.VarSet
	for _, at := range p.places {
		for _, g := range at.guards {
			read = read.With(g.condition.Free...)
		}
		for _, e := range at.copies {
			read = read.With(e.Free...)
		}
	}
	var given ir.VarSet
	for _, v := range read.Within(p.changing) {
		if slices.Contains(names, v.Name) {
			given = given.With(v)
		}
	}
	wider := &Point{Statement: p.Statement, places: p.places, turn: p.turn}
	wider.findVariables(given)
	return wider
}

func (t *turn) walk(statement *ir.Expr, k known, rest []*ir.Expr) {
	switch statement.Op {
	case ir.OpSeq:
		for i, inner := range statement.Args {
			t.walk(inner, k, slices.Concat(statement.Args[i+1:], rest))
			k = k.after(inner)
		}
	case ir.OpWhen:
		for i, arm := range statement.Args[1:] {
			inArm := k
			inArm.guards = append(slices.Clip(k.guards), guard{condition: statement.Args[0], holds: i == 0})
			t.walk(arm, inArm, rest)
		}
	case ir.OpFor:
		// The loop's variables say how far it has come, so after its body it goes on as it is.
		k = k.after(statement)
		k.loops = append(slices.Clip(k.loops), statement)
		t.walk(statement.Args[1], k, slices.Concat([]*ir.Expr{statement}, rest))
	case ir.OpChoose, ir.OpAtOnce:
		for _, loop := range k.loops {
			if len(loop.Vars) == 1 && !ir.Assigned(loop.Args[1]).Has(loop.Vars[0]) {
				item := loop.NewNode(ir.OpIndex, loop.Vars[0].Type, loop.Args[0], loop.NewRead(loop.Var))
				k.copies = append(slices.Clip(k.copies), ir.Annotated(ir.Clone(loop.NewAssign(loop.Vars[0], item))))
			}
		}
		t.places = append(t.places, &place{statement: statement, rest: rest, known: k})
	}
}

// after returns what holds after a statement.
func (k known) after(statement *ir.Expr) known {
	set := ir.Bound(statement)
	k.copies = slices.DeleteFunc(slices.Clone(k.copies), func(e *ir.Expr) bool { return set.Has(e.Var) || e.Free.Meets(set) })
	k.guards = slices.DeleteFunc(slices.Clone(k.guards), func(g guard) bool { return g.condition.Free.Meets(set) })
	if statement.Op == ir.OpAssign && !statement.Random && !statement.Free.Has(statement.Var) {
		k.copies = append(k.copies, statement)
	}
	for e := range ir.Nodes(statement) {
		if e.Op == ir.OpChoose || e.Op == ir.OpAssign && analysis.Addend(e.Var, e.Args[0]) == nil {
			k.changed = k.changed.With(e.Var)
		}
	}
	return k
}

// findLive finds the variables at each place that can affect a choice, the end or an objective.
func (t *turn) findLive() {
	body := t.process.Args[ir.ProcessTurn]
	atEnd := t.process.Args[ir.ProcessUntil].Free
	for _, objective := range t.process.Args[ir.ProcessObjectives:] {
		atEnd = atEnd.With(objective.Free...)
	}
	relevant := atEnd
	for count := -1; count < len(relevant); {
		count = len(relevant)
		ir.Walk(body, func(e *ir.Expr) bool {
			switch {
			case e.Op == ir.OpChoose, e.Op == ir.OpAssign && relevant.Has(e.Var):
				relevant = relevant.With(e.Free...)
			case e.Op == ir.OpWhen:
				relevant = relevant.With(e.Args[0].Free...)
			case e.Op == ir.OpFor:
				relevant = relevant.With(e.Args[0].Free...).With(e.Var)
			}
			return e.Op.IsStatement()
		})
	}
	betweenTurns := atEnd.With(body.Free...)
	for _, at := range t.places {
		live := ir.LiveBefore(betweenTurns, slices.Concat([]*ir.Expr{at.statement}, at.rest)...)
		at.live = live.Within(t.changing).Within(relevant)
	}
}

// derived returns the copies whose values follow from some other variables, in an order in which they can be run.
func (t *turn) derived(at *place, from ir.VarSet) (copies []*ir.Expr) {
	waiting := slices.Clone(at.copies)
	for {
		i := slices.IndexFunc(waiting, func(e *ir.Expr) bool { return t.readsOnly(e, from) })
		if i < 0 {
			return copies
		}
		copies, from = append(copies, waiting[i]), from.With(waiting[i].Var)
		waiting = slices.Delete(waiting, i, i+1)
	}
}

// readsOnly reports whether some variables are all that e reads of those that a run changes.
func (t *turn) readsOnly(e *ir.Expr, vars ir.VarSet) bool {
	return len(e.Free.Within(t.changing).Without(vars...)) == 0
}

// findVariables lists those that matter at the point, and some others, unless they follow from the rest.
func (p *Point) findVariables(wanted ir.VarSet) {
	first := p.places[0]
	for _, at := range p.places {
		wanted = wanted.With(at.live...)
		if len(p.places) > 1 { // the last branch says whose choice it is
			wanted = wanted.With(at.guards[len(at.guards)-1].condition.Free.Within(p.changing)...)
		}
		if first.example == nil {
			first = at
		}
	}
	wanted = wanted.Without(ir.Assigned(p.derived(first, wanted)...)...)
	slices.SortStableFunc(wanted, ir.ByTextOrder)
	for _, v := range wanted {
		variable := Variable{Var: v, Key: p.keyOf(first, v), Example: *p.Slot(v)}
		if first.example != nil {
			variable.Example = first.example[v]
		}
		variable.Start, variable.IsAtStart = p.starts[v]
		variable.IsAtStart = variable.IsAtStart && !first.changed.Has(v)
		p.Variables = append(p.Variables, variable)
	}
}

func (t *turn) keyOf(at *place, v *ir.Var) string {
	if v.Name != "" {
		return v.Name
	}
	for _, loop := range at.loops {
		if loop.Var == v {
			return loop.Vars[0].Name + "_number"
		} else if loop.Args[0].Var == v {
			return loop.Vars[0].Name + "_list"
		}
	}
	for _, choose := range choosesOf(at.statement) {
		if choose.Args[0].Var == v {
			return choose.Var.Name + "_options"
		}
	}
	return fmt.Sprint("value_", slices.Index(t.changing, v)+1)
}
