package eval

// The mean of a total is the sum of the means of what is added to it, however
// those depend on each other. So if a loop's total is wanted only for its mean,
// no world need remember it: each addition is averaged over the worlds that make it.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// average is the mean of a total so far.
type average struct {
	measurer
	moments
}

// add counts what measure gives in each of the worlds, by that world's chance.
func (a *average) add(in worlds, view view, measure measuring, sign num.Num) {
	var mass dist.Accumulator
	parts := a.newBlend()
	for _, w := range in.all {
		view.load(w.values)
		mass.Add(w.weight)
		parts.add(w.weight, measure())
	}
	x := parts.finish()
	a.mean, a.known = a.mean.Add(x.mean.Mul(sign).Mul(dist.Ratio(mass.Weight(), in.scale))), a.known && x.known
	a.m.meter.SpendOnNumber(a.mean.Bits())
}

// averagedTotal returns the variable that is a block's value, if its last statement is a random loop that only adds to that.
func averagedTotal(block *ir.Expr) *ir.Var {
	result, loop := block.Last(), block.Args[len(block.Args)-2]
	if block.IsFused() || result.Op != ir.OpLocal || loop.Op != ir.OpFor || !loop.Random || !ir.Assigned(loop).Has(result.Var) || analysis.AccumulationOf(loop, result.Var) != analysis.Adds {
		return nil
	}
	return result.Var
}

// averagedBlock compiles a block that has an averagedTotal, for its mean.
func (c measurer) averagedBlock(block *ir.Expr, total *ir.Var) measuring {
	statements := block.Args[:len(block.Args)-1]
	loop, sum := statements[len(statements)-1], &average{measurer: c}
	outer := flow{compiler: c.compiler, own: ir.Assigned(statements...)}
	inner := flow{compiler: c.compiler, own: outer.own, tally: total, average: sum}
	live := loop.Free.With(total)
	start, atLoop := outer.view(block.Free), outer.view(live)
	prepare, first := outer.statements(block, statements[:len(statements)-1], block.Free, live), c.whole(block.Last())
	forget, run := outer.statements(loop, nil, live, live.Without(total)), inner.repeat(loop, live, nil)
	return func() moments {
		defer func(outer moments) { sum.moments = outer }(sum.moments) // the loop may come back here by recursion
		in := prepare(start.onlyWorld())
		sum.moments = moments{known: true}
		sum.add(in, atLoop, first, num.Int(1))
		run(forget(in))
		return sum.moments
	}
}

// averaged compiles an assignment to the total.
func (f flow) averaged(e *ir.Expr, before, after ir.VarSet) stage {
	from, drop := f.view(before), f.statements(e, nil, before, after)
	steps, _ := analysis.Steps(e)
	terms, signs := make([]measuring, len(steps)), make([]num.Num, len(steps))
	for i, step := range steps {
		if terms[i], signs[i] = f.average.operand(step.Node, slices.Index(step.Node.Args, step.With)), num.Int(1); step.Node.Op == ir.OpSub {
			signs[i] = num.Int(-1)
		}
	}
	return func(in worlds) worlds {
		for i, term := range terms {
			f.average.add(in, from, term, signs[i])
		}
		return drop(in)
	}
}
