package space

// A log is a list that is only added to, filtered, counted and searched. Its order
// cannot matter, so it becomes a list of how often it holds each thing that it may,
// which is then taken apart like any other (items.go). A variable whose value is
// added or looked for gets a twin, which holds that value's place in the tallies.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// tallied is a log, while it is rewritten.
type tallied struct {
	*program
	host         Host
	log, tallies *ir.Var
	things       []value.Value       // all that it may hold
	places       map[*ir.Var]*ir.Var // the twins
	isMisused    bool
}

// tallyLogs rewrites a program for each of its logs. A plan must show its states as they are written, so it keeps them.
func (p *program) tallyLogs(host Host) {
	for i, start := range p.start.Args {
		if start.Op != ir.OpAssign || !start.Var.Type.Is(value.KindList) || ir.Chooses(p.start) || ir.Chooses(p.turn) {
			continue
		}
		t := &tallied{program: p, host: host, log: start.Var, places: map[*ir.Var]*ir.Var{}}
		t.tallies = &ir.Var{Name: t.log.Name, Span: t.log.Span, Type: ir.ListOf(ir.Number)}
		if lists := t.outcomes(start.Args[0]); len(lists) == 1 && lists[0].Kind() == value.KindList {
			t.rewrite(i, lists[0].Items())
		}
	}
}

// rewrite changes the program, unless the list is no log. It is set by the i-th statement of the start.
func (t *tallied) rewrite(i int, held []value.Value) {
	t.mayHold(held)
	var start, turn, until *ir.Expr
	var measures []*ir.Expr
	for range 2 { // the first time finds all the things
		start = t.statement(t.start.WithArg(i, t.start.NewSeq()))
		turn, until = t.statement(t.turn), t.flatExpression(t.until)
		measures = seqs.Map(t.measures, t.flatExpression)
	}
	if t.isMisused || len(t.places) == 0 || t.items+len(t.things) > mostItems {
		return
	}
	counts := make([]int64, len(t.things))
	for _, thing := range held {
		counts[t.placeOf(thing)-1]++
	}
	start.Args[i] = start.NewAssign(t.tallies, ir.Const(start.Span, value.List(seqs.Map(counts, value.Int))))
	t.start, t.turn, t.until = ir.Annotated(t.withPlaces(start)), ir.Annotated(t.withPlaces(turn)), ir.Annotated(until)
	for k, e := range measures {
		t.measures[k] = ir.Annotated(e)
	}
	t.changing = t.changing.With(t.tallies)
	for _, place := range t.places {
		t.changing = t.changing.With(place)
	}
}

// outcomes returns the values of an expression that reads nothing which changes, or nil.
func (t *tallied) outcomes(e *ir.Expr) (values []value.Value) {
	if t.countReads(e) > 0 {
		return nil
	}
	succeeds(func() {
		d := t.host.Roll(e)()
		for i := range min(d.Len(), mostVariables) {
			values = append(values, d.Value(i))
		}
	})
	return values
}

func (t *tallied) mayHold(things []value.Value) {
	for _, thing := range things {
		isPlain := thing.IsExact() && (thing.Kind() == value.KindNumber || thing.Kind() == value.KindText)
		t.isMisused = t.isMisused || !isPlain || len(t.things) > 0 && thing.Kind() != t.things[0].Kind()
		if t.placeOf(thing) == 0 {
			t.things = append(t.things, thing)
		}
	}
}

// placeOf counts from 1. It is 0 for what the log cannot hold.
func (t *tallied) placeOf(thing value.Value) int64 {
	return int64(1 + slices.IndexFunc(t.things, func(other value.Value) bool { return value.Same(other, thing) }))
}

// place returns the place of an expression's value, or nil if that is not a variable which is rolled from nothing.
func (t *tallied) place(e *ir.Expr) *ir.Expr {
	if e.Op != ir.OpLocal || !t.changing.Has(e.Var) {
		return nil
	}
	if t.places[e.Var] == nil {
		var things []value.Value
		isKnown := true
		for node := range ir.Nodes(e.NewSeq(t.start, t.turn)) {
			if node.Op == ir.OpAssign && node.Var == e.Var {
				outcomes := t.outcomes(node.Args[0])
				isKnown = isKnown && outcomes != nil
				things = append(things, outcomes...)
			}
			isKnown = isKnown && !slices.Contains(node.Vars, e.Var)
		}
		if !isKnown || things == nil {
			return nil
		}
		t.mayHold(things)
		t.places[e.Var] = e.NewVar(ir.Number)
	}
	return e.NewRead(t.places[e.Var])
}

// withPlaces sets each twin just after its variable.
func (t *tallied) withPlaces(e *ir.Expr) *ir.Expr {
	if e.Op != ir.OpAssign || t.places[e.Var] == nil {
		return e.Map(t.withPlaces)
	}
	place := e.NewInt(0)
	for i, thing := range t.things {
		isThis := e.NewCompare(num.Equal, e.NewRead(e.Var), ir.Const(e.Span, thing))
		place = e.NewNumber(ir.OpIf, isThis, e.NewInt(int64(i+1)), place)
	}
	return e.NewSeq(e, e.NewAssign(t.places[e.Var], place))
}

func (t *tallied) statement(e *ir.Expr) *ir.Expr {
	switch {
	case !e.Op.IsStatement():
		return t.flatExpression(e)
	case e.Op == ir.OpAssign && e.Var == t.log:
		return e.NewSeq(t.changes(e.Args[0])...)
	}
	t.isMisused = t.isMisused || slices.Contains(e.Vars, t.log)
	return e.Map(t.statement)
}

// changes returns the statements that give the tallies those of a list which is made from the log.
func (t *tallied) changes(e *ir.Expr) []*ir.Expr {
	switch {
	case isRead(e, t.log):
		return nil
	case e.Is(ir.OpSort, ir.OpReverse):
		return t.changes(e.Args[0])
	case e.Op == ir.OpAdd && slices.ContainsFunc(e.Args, isOneItem):
		added := slices.IndexFunc(e.Args, isOneItem)
		if place := t.place(e.Args[added].Args[0]); place != nil {
			more := e.NewNumber(ir.OpAdd, t.tally(place), e.NewInt(1))
			return append(t.changes(e.Args[1-added]), t.setTally(place, more))
		}
	case e.Op == ir.OpEach && leftOut(e) != nil:
		if place := t.place(leftOut(e)); place != nil {
			return append(t.changes(e.Args[0]), t.setTally(place, e.NewInt(0)))
		}
	}
	t.isMisused = true
	return nil
}

func isOneItem(e *ir.Expr) bool { return e.Op == ir.OpList && len(e.Args) == 1 }

// leftOut returns x, for a comprehension that keeps all the items that differ from x. Otherwise it is nil.
func leftOut(each *ir.Expr) *ir.Expr {
	kept, item := each.Args[1], each.Vars[0]
	if len(each.Vars) > 1 || !isRead(each.Args[2], item) || kept.Op != ir.OpCompare || kept.Holds != num.Less|num.Greater {
		return nil
	}
	for i, side := range kept.Args {
		if isRead(side, item) {
			return kept.Args[1-i]
		}
	}
	return nil
}

func (t *tallied) tally(place *ir.Expr) *ir.Expr {
	return place.NewNumber(ir.OpIndex, place.NewRead(t.tallies), ir.Clone(place))
}

func (t *tallied) setTally(place, to *ir.Expr) *ir.Expr {
	return place.NewAssign(t.tallies, place.NewNode(ir.OpSetItem, t.tallies.Type, place.NewRead(t.tallies), place, to))
}

// flatExpression sees through calls and records to what they do with the log.
func (t *tallied) flatExpression(e *ir.Expr) *ir.Expr {
	return t.expression(analysis.Flatten(e, ir.VarSet{t.log}))
}

func (t *tallied) expression(e *ir.Expr) *ir.Expr {
	holds := func(place *ir.Expr) *ir.Expr { return e.NewCompare(num.Greater, t.tally(place), e.NewInt(0)) }
	switch {
	case e.Op == ir.OpLen && isRead(e.Args[0], t.log):
		return e.NewNumber(ir.OpSum, e.NewRead(t.tallies))
	case e.Op == ir.OpIn && isRead(e.Args[1], t.log):
		if place := t.place(e.Args[0]); place != nil {
			return holds(place)
		}
		held := e.NewEmptyList()
		for i, thing := range t.things {
			once := e.NewNode(ir.OpIf, t.log.Type, holds(e.NewInt(int64(i+1))), ir.Const(e.Span, value.List([]value.Value{thing})), e.NewEmptyList())
			held = e.NewNode(ir.OpAdd, t.log.Type, once, held)
		}
		return e.WithArgs(t.expression(e.Args[0]), held)
	}
	t.isMisused = t.isMisused || e.Var == t.log
	return e.Map(t.expression)
}
