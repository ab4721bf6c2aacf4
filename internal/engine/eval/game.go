package eval

import (
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
)

// byValueOfGame returns the code of a `prob` or a `mean` that may follow from the value of a game with choices at once. Where that
// value is known only within bounds, it has more digits than any other figure. If the statistic does not follow, the code runs otherwise.
func (c compiler) byValueOfGame(e *ir.Expr, run *onlyRun, otherwise scalar) scalar {
	isAtOnce := func(node *ir.Expr) bool { return node.Op == ir.OpAtOnce }
	if !e.Is(ir.OpProb, ir.OpMean) || !ir.Any(run.process, isAtOnce) {
		return otherwise
	}
	if findGiven(run.subject) != nil {
		return c.orAsRatio(e, otherwise)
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

// orAsRatio returns the code of a statistic with a `given`. If plain finds no bounds on a mean, since the
// condition is undecided for a few runs, it takes the mean of the roll times the condition, over the condition's chance.
func (c compiler) orAsRatio(e *ir.Expr, plain scalar) scalar {
	if e.Op != ir.OpMean || findGiven(e.Args[0]) == nil {
		return plain
	}
	ratio := compiledLate(func() scalar {
		weighed := ir.Clone(e.Args[0])
		given := findGiven(weighed)
		// The `if` has bounds even where the condition reads a text that is unknown.
		holds := ir.New(ir.OpIf, given.Span, ir.Number, given.Args[1], given.NewInt(1), given.NewInt(0))
		*given = *ir.New(ir.OpMul, given.Span, ir.Number, given.Args[0], holds)
		sum := ir.New(ir.OpMean, e.Span, ir.Number, weighed)
		chance := ir.New(ir.OpProb, e.Span, ir.Number, whereGiven(e.Args[0], constantly(true)))
		return c.in(exactly).scalar(ir.Annotated(ir.New(ir.OpDiv, e.Span, ir.Number, sum, chance)))
	})
	return func() (mean value.Value) {
		refusal := try(func() { mean = plain() })
		if refusal != nil && (try(func() { mean = ratio() }) != nil || !isBounded(mean)) {
			panic(refusal)
		}
		return mean
	}
}

func isBounded(v value.Value) bool {
	x, isNumber := v.Num()
	_, hasBounds := x.Width()
	return isNumber && hasBounds
}
