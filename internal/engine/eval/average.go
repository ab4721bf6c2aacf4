package eval

// The mean of a total is the sum of the means of what is added to it, however
// those depend on each other. So if a loop's total is wanted only for its mean,
// no world need remember it: each addition is averaged over the worlds that make it.

import (
	"cmp"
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
	parts := a.newMomentMixer()
	for _, w := range in.all {
		view.load(w.values)
		mass.Add(w.weight)
		parts.add(w.weight, measure())
	}
	x := parts.finish()
	a.mean = a.mean.Add(x.mean.Mul(sign).Mul(dist.Bounds(mass.Weight(), in.scale)))
	a.known = a.known && x.known
	a.m.meter.SpendOnNumber(a.mean.Bits())
}

// averagedTotal finds a variable that a block's result is affine in, and that its statements only add to from a random loop on.
// It returns that loop's position and the result's form, or no variable.
func averagedTotal(block *ir.Expr) (total *ir.Var, from int, result analysis.Affine) {
	last := len(block.Args) - 1
	for from, loop := range block.Args[:last] {
		if block.IsFused() || loop.Op != ir.OpFor || !loop.Random {
			continue
		}
		rest := loop.NewSeq(block.Args[from:last]...)
		for _, v := range ir.Assigned(loop).Within(block.Last().Free) {
			result = analysis.Linearise(block.Last(), ir.VarSet{v})
			if _, isConstant := result.Constant(v); isConstant && result.IsPure() && analysis.AccumulationOf(rest, v) == analysis.Adds {
				return v, from, result
			}
		}
	}
	return nil, 0, result
}

// averagedBlock compiles a block that has an averagedTotal, for its mean.
func (c measurer) averagedBlock(block *ir.Expr) measuring {
	total, from, result := averagedTotal(block)
	factor, _ := result.Constant(total)
	rest := ir.Annotated(ir.Clone(cmp.Or(result.Rest, block.NewInt(0))))
	statements, sum := block.Statements(), &average{measurer: c}
	outer := flow{compiler: c.compiler, own: ir.Assigned(statements...)}
	inner := flow{compiler: c.compiler, own: outer.own, accumulator: total, average: sum}
	live := ir.LiveBefore(rest.Free, statements[from:]...).With(total)
	start, atLoop, atEnd := outer.view(block.Free), outer.view(live), inner.view(rest.Free)
	prepare := outer.statements(block, statements[:from], block.Free, live)
	forget := outer.statements(block, nil, live, live.Without(total))
	run := inner.statements(block, statements[from:], live, rest.Free)
	first, others := c.whole(ir.Annotated(block.NewRead(total))), c.measuring(rest)
	return func() moments {
		defer func(outer moments) { sum.moments = outer }(sum.moments) // the loop may come back here by recursion
		in := prepare(start.onlyWorld())
		sum.moments = moments{known: true}
		sum.add(in, atLoop, first, num.Int(1))
		out := run(forget(in))
		sum.mean = sum.mean.Mul(factor)
		sum.add(out, atEnd, others, num.Int(1))
		return sum.moments
	}
}

// averaged compiles an assignment to the total.
func (f flow) averaged(e *ir.Expr, before, after ir.VarSet) stage {
	from, drop := f.view(before), f.statements(e, nil, before, after)
	steps, _ := analysis.Steps(e)
	terms, signs := make([]measuring, len(steps)), make([]num.Num, len(steps))
	for i, step := range steps {
		terms[i], signs[i] = f.average.operand(step.Node, slices.Index(step.Node.Args, step.With)), num.Int(1)
		if step.Node.Op == ir.OpSub {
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
