package formula

// How long a process takes has no formula here, but it often has a direction. Suppose that it has one state, that it ends
// sooner when that is further along, and that a turn which starts further along never ends less far along, for the same
// luck. Then whatever pushes each turn further along shortens every run, as more damage shortens a fight.

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
)

// process returns nil unless it can show that direction.
func (t *tracer) process(e *ir.Expr, s scope) *node {
	p, first := e.Process, t.count
	s = maps.Clone(s)
	if len(p.States) != 1 || !t.run(e.Args[ir.ProcessStart].Args, s) || !s[p.States[0]].isNumber {
		return nil
	}
	start, unbounded := s[p.States[0]], t.constant(failed)
	turnFrom := func(lo, hi *node) (state, next, ends *node) {
		inner := maps.Clone(s)
		state = t.between(lo, hi)
		inner[p.States[0]], inner[p.Turns] = state, t.between(t.number(zero), unbounded)
		ends = t.condition(e.Args[ir.ProcessUntil], inner)
		if !t.run(e.Args[ir.ProcessTurn].Args, inner) || !inner[p.States[0]].isNumber {
			return nil, nil, nil
		}
		return state, inner[p.States[0]], ends
	}
	reachFrom := func(lo *node) Interval {
		_, next, _ := turnFrom(lo, unbounded)
		if next == nil {
			return anything
		}
		tape, places := t.overAll(start, next)
		return tape.Range(places[0]).hull(tape.Range(places[1]))
	}

	// The state stays where a turn from anywhere can take it, and stays at 0 or more if no turn takes it from there to less.
	reach := reachFrom(unbounded)
	if reachFrom(t.number(zero)).Lo >= 0 {
		reach.Lo = max(reach.Lo, 0)
	}
	state, next, ends := turnFrom(t.fromFloat(reach.Lo), t.fromFloat(reach.Hi))
	if next == nil {
		return nil
	}
	tape, places := t.overAll(state, next, ends)
	ofNext, ofEnds := tape.slopes(places[1])[places[0]], tape.slopes(places[2])[places[0]]
	if ofNext.Lo < 0 || ofEnds.Lo < 0 && ofEnds.Hi > 0 {
		return nil
	}
	if ofEnds.Hi > 0 {
		start, next = t.neg(start), t.neg(next)
	}
	turns := t.newRoll(odds{}, 0, t.number(zero), unbounded, start, next, t.not(ends))
	markCopied(turns, first)
	last := t.between(unbounded, unbounded, slices.Concat([]*node{turns}, turns.args)...)
	return t.list(e.Type.Shape, []*node{last, turns}, nil)
}

// overAll returns a tape of some numbers, which has been run on every value of the unknowns.
func (g *graph) overAll(nodes ...*node) (*Tape, []Place) {
	w := &writer{graph: g, Tape: &Tape{}, places: map[*node]Place{}}
	var places []Place
	for _, n := range nodes {
		places = append(places, w.place(n))
	}
	tape := w.finished()
	totals := make([]Interval, len(tape.Totals))
	for i, total := range tape.Totals {
		for _, column := range total.Columns {
			if column != nil {
				totals[i] = Interval{totals[i].Lo + slices.Min(column), totals[i].Hi + slices.Max(column)}
			}
		}
	}
	tape.Evaluate(totals)
	return tape, places
}

// fromFloat returns a constant that says nothing for an infinite float.
func (g *graph) fromFloat(x float64) *node {
	if !Point(x).isFinite() {
		return g.constant(failed)
	}
	return g.number(num.FromFloat(x))
}
