package analysis

// How demands pass through arithmetic and comparisons.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

func (ds *Demands) visitOperation(e *ir.Expr, d ir.Demand) {
	if isCondition(e) || ds.isSettled && !d.IsRead() {
		d = ir.Demand{Needs: ir.ReadsValues}
	}
	steps, inner := ds.stepsOf(e, d.Needs == 0)
	mergesValues := isCondition(e) && e.Op != ir.OpNot || e.Is(ir.OpMin, ir.OpMax, ir.OpClamp, ir.OpMod, ir.OpSign)
	switch {
	case steps != nil && mergesValues && d.Needs != 0:
		ds.visit(inner, want{"": {IfOpen: closely(d.Needs|d.IfOpen) &^ ir.ReadsValues, Tests: steps}})
	case steps != nil:
		passed := ir.Demand{Needs: neededOf(e, inner, d.Needs), IfOpen: d.IfOpen}
		for _, test := range d.Tests {
			for _, step := range steps {
				passed.Tests = append(passed.Tests, Substitute(test, Values{ir.Hole: step}))
			}
		}
		if slices.ContainsFunc(passed.Tests, isLarge) {
			passed.Needs |= ir.ReadsValues
		}
		ds.visit(inner, want{"": joined(ir.Demand{}, passed)})
	case e.Is(ir.OpMin, ir.OpMax) && d.Needs == 0 && !slices.ContainsFunc(d.Tests, isPeriodic):
		// The classes are intervals, so that of the result follows from those of the operands.
		ds.visitAll(e.Args, want{"": d})
		return
	default:
		for _, operand := range e.Args {
			ds.visit(operand, wanting(neededOf(e, operand, want{"": d}.needs())))
		}
		return
	}
	for _, operand := range e.Args {
		if operand != inner && (ds.fixed(operand) != nil || ds.boundedRoll(operand) != nil) {
			ds.visit(operand, wanting(ir.ReadsValues))
		}
	}
}

// isLarge reports whether a test has so many nodes that it is probably growing round a loop.
func isLarge(test *ir.Expr) bool {
	const mostNodes = 48
	nodes := 0
	return ir.Any(test, func(e *ir.Expr) bool {
		if e.Free.Has(ir.Hole) {
			nodes++
		}
		return nodes > mostNodes
	})
}

func isPeriodic(test *ir.Expr) bool {
	return ir.Any(test, func(e *ir.Expr) bool { return e.Op == ir.OpMod && e.Free.Has(ir.Hole) })
}

// fixed returns e as code that can run ahead of the statistic or the process, or nil.
func (ds *Demands) fixed(e *ir.Expr) *ir.Expr {
	e = ds.values.fixed(e, ds.outer, 0)
	if e == nil || e.Needs&ir.NeedsChance != 0 && !ds.isPointwise { // it might depend on the very process that it is to steer
		return nil
	}
	return e
}

// boundedRoll returns the roll whose outcome e is, if that has an end and is the same throughout a process, or else nil.
func (ds *Demands) boundedRoll(e *ir.Expr) *ir.Expr {
	if e.Op == ir.OpLocal && ds.values[e.Var] != nil {
		e = ds.values[e.Var]
	}
	isBounded := e.Random && e.Type.Is(value.KindNumber) && e.Needs&(ir.NeedsDepth|ir.NeedsPrecision) == 0
	if !ds.isPointwise || !isBounded || len(e.Free.Without(ds.outer...)) > 0 {
		return nil
	}
	return e
}

// stepsOf returns e as a function of the one thing in it that varies, with ir.Hole in the place of that, or nil if there are several.
// If it may be read twice, as in `turns * turns`, that thing can be a variable which several operands read.
// In `turns + d6` there is a function for either extreme of the roll, and their saturation points hold for all its outcomes.
func (ds *Demands) stepsOf(e *ir.Expr, mayBeReadTwice bool) (steps []*ir.Expr, inner *ir.Expr) {
	varying := 0
	step := e.Map(func(operand *ir.Expr) *ir.Expr {
		if fixed := ds.fixed(operand); fixed != nil {
			return fixed
		}
		varying, inner = varying+1, operand
		return local(operand, ir.Hole)
	})
	if varying == 1 {
		return []*ir.Expr{refreshed(step)}, inner
	}
	if varying == 2 && e.Is(ir.OpAdd, ir.OpSub, ir.OpCompare) {
		for i, operand := range e.Args {
			roll := ds.boundedRoll(operand)
			if roll == nil {
				continue
			}
			for _, extreme := range []ir.Op{ir.OpLeast, ir.OpMost} {
				steps = append(steps, refreshed(step.WithArg(i, node(extreme, roll, ir.Number, roll))))
			}
			return steps, e.Args[1-i]
		}
	}
	if own := e.Free.Without(ds.outer...); varying > 1 && mayBeReadTwice && len(own) == 1 && isArithmetic(e, own[0]) {
		return []*ir.Expr{Substitute(e, Values{own[0]: local(e, ir.Hole)})}, local(e, own[0])
	}
	return nil, nil
}

// isArithmetic reports whether e rolls nothing, and reads v only through arithmetic.
func isArithmetic(e *ir.Expr, v *ir.Var) bool {
	return !e.Random && !ir.Any(e, func(e *ir.Expr) bool {
		return e.Free.Has(v) && e.Op != ir.OpLocal && !e.Op.IsArithmetic()
	})
}

// neededOf returns what is needed of an operand. Moments pass through whatever needs no more than the means of products of two values.
func neededOf(e, operand *ir.Expr, needs ir.Reads) ir.Reads {
	varies := func(e *ir.Expr) bool { return (e.Random || len(e.Free) > 0) && !e.Type.Is(value.KindBool) }
	bothVary := len(e.Args) == 2 && varies(e.Args[0]) && varies(e.Args[1])
	multiplies := bothVary && e.Op == ir.OpMul || ir.IsSquare(e)
	isSum := e.Is(ir.OpAdd, ir.OpSub)
	isLinear := isSum || e.Is(ir.OpNeg, ir.OpMul) || e.Op == ir.OpDiv && operand == e.Args[0]
	switch {
	case needs == 0:
		return 0
	case multiplies && needs == ir.ReadsMean, bothVary && isSum && needs&^ir.ReadsProducts == moments:
		return moments | ir.ReadsProducts
	case !isLinear || multiplies || bothVary && needs&ir.ReadsVariance != 0:
		return closely(needs)
	}
	return needs
}

func isCondition(e *ir.Expr) bool { return e.Is(ir.OpCompare, ir.OpIn, ir.OpInRange, ir.OpNot) }
