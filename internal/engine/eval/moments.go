package eval

// A mean or a variance needs no distribution where it follows from those of
// independent parts: through sums, products, branches and calls, down to dice
// whose moments have a formula. Any other part is measured on its own
// distribution. The plain twin is the statistic of the whole distribution.

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// moments is what a random number is measured by. The zero value says that this method cannot tell.
type moments struct {
	mean, variance num.Num
	known          bool
}

type measuring = func() moments

// measurer compiles code for its moments. Variances mean nothing unless it is asked for them.
type measurer struct {
	compiler
	withVariance bool
}

type measureKey struct {
	def          *ir.Def
	withVariance bool
}

// hasParts reports whether the moments of e follow from those of its parts.
func hasParts(e *ir.Expr, withVariance bool) bool {
	if !e.Random {
		return false
	}
	switch e.Op {
	case ir.OpNeg, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDice, ir.OpUniform, ir.OpBinomial, ir.OpDraw:
		return true
	case ir.OpExplode:
		return len(e.Args) < 3 // it has no limit
	case ir.OpDiv:
		return !e.Args[1].Random
	case ir.OpPow:
		return !withVariance && ir.IsSquare(e)
	case ir.OpTimes:
		return e.Holds == 0
	case ir.OpIf:
		return hasParts(e.Args[1], withVariance) || hasParts(e.Args[2], withVariance)
	case ir.OpBlock:
		total, _ := summingLoop(e)
		if total == nil && !withVariance {
			total, _, _ = averagedTotal(e)
		}
		return total != nil || !e.IsFused() && hasParts(e.Last(), withVariance)
	case ir.OpCall:
		return e.Def.Random && (e.Def.MayRecurse || hasParts(e.Def.Body, withVariance))
	}
	return false
}

// operand compiles e's i-th operand, and lifts it out if it changes less often than e.
func (c measurer) operand(e *ir.Expr, i int) measuring {
	measure := c.measuring(e.Args[i])
	if isInvariant(e, i) {
		return cached(c.m, e.Args[i].Needs, measure)
	}
	return measure
}

func (c measurer) measuring(e *ir.Expr) measuring {
	switch {
	case !hasParts(e, c.withVariance):
		return c.whole(e)
	case e.Op == ir.OpIf:
		return c.branch(e)
	case e.Op == ir.OpBlock:
		return remembered(c.compiler, e, c.block(e))
	case ir.RollsItself(e):
		return c.source(e)
	}
	return c.arithmetic(e)
}

// whole measures e on its distribution. Parts that read the same tail are not independent, so none may read one.
func (c measurer) whole(e *ir.Expr) measuring {
	free := c.layout(e.Free)
	if !e.Random {
		compute := c.scalar(e)
		return func() moments {
			v := compute()
			x, isNumber := v.Num()
			return moments{mean: x, known: isNumber && !free.holdsTail()}
		}
	}
	roll := c.rolling(e)
	return func() moments {
		if free.holdsTail() {
			return moments{}
		}
		return c.of(roll())
	}
}

func (c measurer) of(d *dist.Dist) (x moments) {
	if !d.IsNumeric() {
		return x
	}
	x.mean, x.known = d.Mean()
	if x.known && c.withVariance {
		x.variance, x.known = d.Variance()
	}
	return x
}

func (c measurer) arithmetic(e *ir.Expr) measuring {
	if e.Op == ir.OpPow {
		base := measurer{c.compiler, true}.operand(e, 0)
		return func() moments {
			x := base()
			return moments{mean: x.meanSquare(), known: x.known}
		}
	}
	m, left, right := c.m, c.operand(e, 0), func() moments { return moments{mean: num.Int(-1), known: true} }
	if e.Op != ir.OpNeg {
		right = c.operand(e, 1)
	}
	return func() moments {
		x, y := left(), right()
		x.known = x.known && y.known
		if !x.known {
			return x
		}
		switch e.Op {
		case ir.OpAdd:
			x.mean, x.variance = x.mean.Add(y.mean), x.variance.Add(y.variance)
		case ir.OpSub:
			x.mean, x.variance = x.mean.Sub(y.mean), x.variance.Add(y.variance)
		case ir.OpDiv:
			inverse, err := num.Int(1).Div(y.mean)
			x = c.product(x, moments{mean: inverse})
			x.known = err == nil
		default:
			x = c.product(x, y)
		}
		m.at = e
		m.meter.SpendOnNumber(max(x.mean.Bits(), x.variance.Bits()))
		return x
	}
}

func (x moments) meanSquare() num.Num { return x.variance.Add(x.mean.Square()) }

func (c measurer) product(x, y moments) moments {
	product := moments{mean: x.mean.Mul(y.mean), known: true}
	if c.withVariance {
		product.variance = x.variance.Mul(y.meanSquare()).Add(y.variance.Mul(x.mean.Square()))
	}
	return product
}

// times gives the moments of the sum of n copies.
func (x moments) times(n int64) moments {
	return moments{x.mean.Mul(num.Int(n)), x.variance.Mul(num.Int(n)), x.known}
}

// momentMixer gathers the moments of a mixture: its variance is the mean of the parts' variances plus the variance of their means.
type momentMixer struct {
	measurer
	means, variances *dist.Mixer
	failed           bool
}

func (c measurer) newMomentMixer() *momentMixer {
	return &momentMixer{measurer: c, means: dist.BorrowMixer(c.m.meter), variances: dist.BorrowMixer(c.m.meter)}
}

func (b *momentMixer) add(weight dist.Weight, x moments) {
	b.failed = b.failed || !x.known
	b.means.AddValue(weight, value.Number(x.mean))
	if b.withVariance {
		b.variances.AddValue(weight, value.Number(x.variance))
	}
}

// finish is the mixer's last use.
func (b *momentMixer) finish() moments {
	x, variances := b.of(b.means.Finish()), b.variances.Finish()
	if b.withVariance {
		within, _ := variances.Mean()
		x.variance = x.variance.Add(within)
	}
	x.known = x.known && !b.failed
	return x
}

func (c measurer) branch(e *ir.Expr) measuring {
	test, yes, no := c.rolledOperand(e, 0), c.operand(e, 1), c.operand(e, 2)
	arm := func(condition value.Value) moments {
		switch {
		case condition.IsTrue():
			return yes()
		case condition.IsFalse():
			return no()
		}
		return moments{}
	}
	return func() moments {
		conditions := test()
		if conditions.Len() == 1 {
			return arm(conditions.Value(0))
		}
		arms := c.newMomentMixer()
		for i := range conditions.Len() {
			arms.add(conditions.Weight(i), arm(conditions.Value(i)))
		}
		return arms.finish()
	}
}

func (c measurer) block(e *ir.Expr) measuring {
	if total, each := summingLoop(e); total != nil {
		statements := e.Statements()
		loop := statements[len(statements)-1]
		return c.overWorlds(e, statements[:len(statements)-1], e.Last().Free.With(loop.Free...), c.sum(loop, total, each))
	}
	if total, _, _ := averagedTotal(e); total != nil && !c.withVariance {
		return c.averagedBlock(e)
	}
	return afterPlainStart(c.compiler, e, func(block *ir.Expr) measuring {
		return c.overWorlds(block, block.Statements(), block.Last().Free, c.operand(block, len(block.Args)-1))
	})
}

// overWorlds measures a result, which reads the needed variables, after the first statements of a block.
func (c measurer) overWorlds(e *ir.Expr, statements []*ir.Expr, needed ir.VarSet, result measuring) measuring {
	run, end := c.worldsOf(e, statements, needed)
	return func() moments {
		all, results := run().all, c.newMomentMixer()
		for _, w := range all {
			c.m.meter.Spend(4)
			end.load(w.values)
			results.add(w.weight, result())
		}
		return results.finish()
	}
}

// summingLoop is analysis.Increment for a block whose value is what its last statement adds up.
func summingLoop(block *ir.Expr) (total *ir.Var, each *ir.Expr) {
	if result := block.Last(); result.Op == ir.OpLocal && !block.IsFused() {
		total, each = analysis.Increment(block.Args[len(block.Args)-2], result.Free)
		if total == result.Var {
			return total, each
		}
	}
	return nil, nil
}

// sum measures a total after a loop whose every pass adds each to it.
func (c measurer) sum(loop *ir.Expr, total *ir.Var, each *ir.Expr) measuring {
	m, list, bind := c.m, c.sequence(loop), c.binder(loop)
	start, pass := c.slot(total), c.measuring(each)
	return func() (sum moments) {
		sum.mean, sum.known = start.Num()
		items, ok := list()
		sum.known = sum.known && ok && !start.HoldsTail()
		m.at = loop
		pace := m.meter.Pace(items.count)
		for i := int64(0); i < items.count && sum.known; i++ {
			pace.Reach(i)
			bind(items.at(i))
			x := pass()
			sum = moments{sum.mean.Add(x.mean), sum.variance.Add(x.variance), x.known}
			m.at = loop
			m.meter.Spend(20)
			m.meter.SpendOnNumber(max(sum.mean.Bits(), sum.variance.Bits()))
		}
		return sum
	}
}

// source compiles a roll, or a call of a random definition, whose own operands may be random too.
func (c measurer) source(e *ir.Expr) measuring {
	var measure measuring
	h := c.withHoles(e, func() {
		operands := c.operands(e)
		if e.Op == ir.OpCall {
			measure = c.function(e.Def).caller(e, operands)
			return
		}
		measure = func() moments {
			var room [3]value.Value
			r, _, ok := readRoll(e, evaluate(room[:0], operands))
			if !ok {
				return moments{}
			}
			return c.ofRoll(&r)
		}
	})
	if len(h.rolls) == 0 {
		return measure
	}
	return func() moments {
		parts := c.newMomentMixer()
		h.each(func(weight dist.Weight) { parts.add(weight, measure()) })
		return parts.finish()
	}
}

func (c measurer) function(def *ir.Def) *function[moments] {
	m, key := c.m, measureKey{def, c.withVariance}
	if m.measurings[key] == nil {
		m.measurings[key] = newFunction(m, def, exactly, func(body compiler, e *ir.Expr) measuring {
			measure := measurer{body, key.withVariance}.measuring(e)
			if e.Op == ir.OpBlock {
				return measure
			}
			return remembered(body, e, measure)
		})
	}
	return m.measurings[key]
}

func (c measurer) ofRoll(r *roll) moments {
	c.m.at = r.Expr
	switch r.Op {
	case ir.OpDice:
		return momentsOfDie(r.lo, r.hi).times(r.count)
	case ir.OpUniform:
		return momentsOfDie(r.lo, r.hi)
	case ir.OpBinomial:
		return moments{r.chance, r.chance.Mul(num.Int(1).Sub(r.chance)), !r.chance.IsTail()}.times(r.count)
	case ir.OpExplode:
		x, _, ok := c.m.explosion(r)
		if !ok {
			return moments{}
		}
		mean, variance, known := dist.ExplodedMoments(c.m.meter, x.die, x.isOn)
		return moments{mean, variance, known && !r.die.args.HoldsTail()}
	case ir.OpTimes:
		if r.count == 0 {
			return moments{known: true}
		}
		return c.function(r.die.def).resultFor(r).times(r.count)
	}
	return c.function(r.die.def).resultFor(r)
}

// momentsOfDie measures the whole numbers from lo to hi.
func momentsOfDie(lo, hi int64) moments {
	width := num.Int(hi).Sub(num.Int(lo))
	return moments{width.Mul(num.Frac(1, 2)).Add(num.Int(lo)), width.Mul(width.Add(num.Int(2))).Mul(num.Frac(1, 12)), true}
}
