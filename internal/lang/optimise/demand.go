package optimise

// What is wanted of each process.
//
// `mean(fight.cost)` needs only a mean, `prob(fight.turns <= 9)` ten values of
// one field, and neither needs the other fields. So demands are passed down
// from each statistic and query, through sums, branches, variables and calls,
// until nothing changes. Each call of a process then gets a copy of its
// definition that says what that call's users read.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// demand is what is wanted of a value: of some fields by name, and under "" of all of it.
type demand map[string]ir.Reading

const (
	moments    = ir.ReadsMean | ir.ReadsVariance
	everything = moments | ir.ReadsValues | ir.ReadsAll
)

func wanting(needs ir.Reads) demand { return demand{"": {Needs: needs}} }

func joinReadings(a, b ir.Reading) ir.Reading {
	a.Needs, a.Share = a.Needs|b.Needs, cmp.Or(a.Share, b.Share)
	for _, threshold := range b.Thresholds {
		if !slices.Contains(a.Thresholds, threshold) {
			a.Thresholds = append(slices.Clip(a.Thresholds), threshold)
		}
	}
	return a
}

func sameReading(a, b ir.Reading) bool {
	return a.Needs == b.Needs && a.Share == b.Share && slices.Equal(a.Thresholds, b.Thresholds)
}

// needs sums up a demand for a value that is changed on the way, so that thresholds no longer apply.
func (d demand) needs() (needs ir.Reads) {
	for _, reading := range d {
		if needs |= reading.Needs; len(reading.Thresholds) > 0 {
			needs |= ir.ReadsValues
		}
	}
	return needs
}

// closely is the demand on something that a value depends on in any way. Its moments then give bounds.
func (d demand) closely() demand {
	if needs := d.needs(); needs&moments != 0 {
		return wanting(needs | moments | ir.ReadsValues)
	}
	return wanting(d.needs() | ir.ReadsValues)
}

type demands struct {
	of      map[any]demand // by *ir.Def, *ir.Var or the *ir.Expr that calls a process
	changed bool
}

func (ds *demands) add(to any, d demand) {
	if ds.of[to] == nil {
		ds.of[to] = demand{}
	}
	for field, reading := range d {
		old := ds.of[to][field]
		if joined := joinReadings(old, reading); !sameReading(old, joined) {
			ds.of[to][field], ds.changed = joined, true
		}
	}
}

func (ds *demands) visitAll(operands []*ir.Expr, d demand) {
	for _, operand := range operands {
		ds.visit(operand, d)
	}
}

func (ds *demands) visit(e *ir.Expr, d demand) {
	values := wanting(ir.ReadsValues)
	if e.Op.IsStatistic() { // it does not range over the variables from outside
		for _, v := range e.Free {
			ds.add(v, d.closely())
		}
	}
	switch e.Op {
	case ir.OpLocal:
		ds.add(e.Var, d)
	case ir.OpAssign:
		ds.visit(e.Args[0], maps.Clone(ds.of[e.Var]))
	case ir.OpCall, ir.OpRepeat:
		ds.visitCall(e, d)
	case ir.OpField:
		reading := d[""]
		if len(d) > 1 || !reading.IsRead() {
			reading = ir.Reading{Needs: d.needs()}
		}
		ds.visit(e.Args[0], demand{e.Value.Text(): reading})
	case ir.OpBlock, ir.OpSeq, ir.OpVariable:
		ds.visitAll(e.Args, d)
	case ir.OpIf, ir.OpWhen:
		ds.visit(e.Args[0], values)
		ds.visitAll(e.Args[1:], d)
	case ir.OpGiven:
		ds.visit(e.Args[0], d)
		ds.visit(e.Args[1], values)
	case ir.OpCompare:
		for i, operand := range e.Args {
			if other := e.Args[1-i]; isFixed(other) {
				ds.visit(operand, demand{"": {Thresholds: []*ir.Expr{other}}})
			} else {
				ds.visit(operand, values)
			}
		}
	case ir.OpNeg, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpPow:
		ds.visitArithmetic(e, d)
	case ir.OpMean:
		ds.visit(e.Args[0], wanting(ir.ReadsMean))
	case ir.OpVariance, ir.OpStdDev:
		ds.visit(e.Args[0], wanting(moments))
	case ir.OpLeast, ir.OpMost:
		ds.visit(e.Args[0], wanting(ir.ReadsValues|ir.ReadsAll))
	case ir.OpProb, ir.OpQuantile:
		ds.visitAll(e.Args, values)
		if field := e.Args[0]; e.Op == ir.OpQuantile && field.Op == ir.OpField && field.Args[0].Op == ir.OpCall && isProcess(field.Args[0].Def) && isFixed(e.Args[1]) {
			ds.visit(field, demand{"": {Needs: ir.ReadsValues, Share: e.Args[1]}})
		}
	case ir.OpProcess:
		ds.add(e, d)
		for _, state := range e.Process.States {
			ds.add(state, wanting(everything))
		}
		ds.visitAll(e.Args, wanting(everything))
	default:
		for _, v := range e.Vars {
			d = wanting(d.needs() | ds.of[v].needs())
		}
		ds.visitAll(e.Args, d.closely())
	}
}

// isFixed reports whether e can be worked out anywhere.
func isFixed(e *ir.Expr) bool { return !e.Random && len(e.Free) == 0 && e.Needs&ir.NeedsChance == 0 }

// visitArithmetic passes moments through whatever needs no more than the means of products of two fields.
func (ds *demands) visitArithmetic(e *ir.Expr, d demand) {
	varies := func(e *ir.Expr) bool { return (e.Random || len(e.Free) > 0) && !e.Type.Is(value.KindBool) }
	needs := d.needs()
	bothVary := len(e.Args) == 2 && varies(e.Args[0]) && varies(e.Args[1])
	multiplies, isSum := bothVary && e.Op == ir.OpMul || ir.IsSquare(e), e.Op == ir.OpAdd || e.Op == ir.OpSub
	for i, operand := range e.Args {
		switch {
		case multiplies && needs == ir.ReadsMean, bothVary && isSum && needs&^ir.ReadsProducts == moments:
			ds.visit(operand, wanting(moments|ir.ReadsProducts))
		case multiplies, bothVary && needs&ir.ReadsVariance != 0, e.Op == ir.OpDiv && i == 1, e.Op == ir.OpPow:
			ds.visit(operand, d.closely())
		default:
			ds.visit(operand, wanting(needs))
		}
	}
}

func (ds *demands) visitCall(e *ir.Expr, d demand) {
	if e.Op == ir.OpRepeat { // it may be rolled anywhere
		d = wanting(everything &^ ir.ReadsAll)
	}
	if e.Def.Body.Op == ir.OpProcess {
		ds.add(e, d)
		ds.visitAll(e.Args, d.closely())
		return
	}
	if !e.Def.Random && len(e.Args) == 0 {
		return
	}
	ds.add(e.Def, d)
	for i, arg := range e.Args {
		ds.visit(arg, maps.Clone(ds.of[e.Def.Params[i]]))
	}
}

// findDemands returns what is wanted of each call of a process. A definition that has been written
// out wherever it was used is still described by `explain`, for the fields that it had in unopened.
func (o *optimiser) findDemands(queries []*ir.Def, unopened map[any]demand) map[any]demand {
	ds := &demands{of: map[any]demand{}}
	for _, query := range queries {
		ds.add(query, wanting(everything))
	}
	ds.settle(o.Defs)
	for _, def := range o.Defs {
		for field := range unopened[def] {
			if !ds.of[def][field].IsRead() {
				ds.add(def, demand{field: {Needs: ir.ReadsMean | ir.ReadsValues}})
			}
		}
	}
	ds.settle(o.Defs)
	return ds.of
}

func (ds *demands) settle(defs []*ir.Def) {
	for ds.changed {
		ds.changed = false
		for _, def := range slices.Backward(defs) {
			if !def.Random && len(def.Params) == 0 {
				ds.add(def, wanting(everything))
			}
			ds.visit(def.Body, maps.Clone(ds.of[def]))
		}
	}
}
