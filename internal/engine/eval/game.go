package eval

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
)

// byValueOfGame returns the code of a `prob` or a `mean` that may follow from the value of a game with choices at once. Where that
// value is known only within bounds, nothing else about the game is proved. If the statistic does not follow, the code runs otherwise.
func (c compiler) byValueOfGame(e *ir.Expr, run *onlyRun, otherwise scalar) scalar {
	isAtOnce := func(node *ir.Expr) bool { return node.Op == ir.OpAtOnce }
	if !e.Is(ir.OpProb, ir.OpMean) || !ir.Any(run.process, isAtOnce) || findGiven(run.subject) != nil {
		return otherwise
	}
	subject := run.measuresOf(e)[0].Expr
	if subject.Random {
		return otherwise
	}
	m, inside := c.m, c.m.newCompiler(exactly)
	r, use := m.runnerFor(run.process, process.ScopeOf(run.process)), process.NewUse(host{inside}, run.process)
	load, params, fields := run.loader(c, inside), inside.layout(r.source.Free), inside.layout(run.process.Process.Fields())
	evaluate := inside.scalar(subject)
	measure := func(end []value.Value) value.Value {
		fields.load(end)
		x := evaluate()
		switch {
		case e.Op == ir.OpMean, x.Kind() == value.KindBool:
			return x
		case x.Kind() == value.KindNever:
			return value.Bool(false)
		}
		return value.Unknown("")
	}
	return func() value.Value {
		load()
		args := params.store(nil)
		chain := r.chain(args, process.Endless)
		var mean value.Value
		isKnown := false
		_ = try(func() { mean, isKnown = chain.MeanByValue(use, measure) }) // a mistake at an end that is never reached does not count
		if !isKnown {
			return otherwise()
		}
		m.noteUnending(run.process, args, chain.NeverEnds(), false)
		return mean
	}
}
