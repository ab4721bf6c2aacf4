package eval

import (
	"math/bits"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// dice compiles a roll whose operands are not random.
func (c compiler) dice(e *ir.Expr) rolling {
	m, operands := c.m, c.operands(e)
	return func() *dist.Dist {
		var room [3]value.Value
		r, unknown, ok := readRoll(e, evaluate(room[:0], operands))
		if !ok {
			return dist.Point(unknown)
		}
		m.at = e
		return m.inEngine(m.distribution(&r))
	}
}

// inEngine returns d with the kind of weights that the Machine computes in.
func (m *Machine) inEngine(d *dist.Dist) *dist.Dist {
	if m.options.Float {
		return d.Float()
	}
	return d
}

func (m *Machine) distribution(r *roll) *dist.Dist {
	switch r.Op {
	case ir.OpDice:
		return dist.Repeat(m.meter, m.inEngine(dist.Uniform(m.meter, r.lo, r.hi)), r.count)
	case ir.OpKeepHighest, ir.OpKeepLowest:
		return dist.Keep(m.meter, m.inEngine(dist.Uniform(m.meter, r.lo, r.hi)), r.count, r.kept, r.Op == ir.OpKeepLowest)
	case ir.OpUniform:
		return dist.Uniform(m.meter, r.lo, r.hi)
	case ir.OpChance:
		return m.chance(r.chance)
	case ir.OpBinomial:
		if r.chance.IsExact() {
			return dist.Binomial(m.meter, r.count, r.chance, m.options.Float)
		}
		return m.times(r.Expr, m.chance(r.chance), r.count)
	case ir.OpPick:
		mixer := dist.NewMixer(m.meter)
		for _, item := range r.items {
			mixer.AddValue(dist.W(1), item)
		}
		return mixer.Dist()
	case ir.OpWeightedPick:
		return m.weightedPick(r)
	case ir.OpWeightedHand:
		return m.weightedHands(r)
	case ir.OpTimes:
		if r.count == 0 {
			return dist.Point(value.Int(0))
		}
		if r.Holds != 0 {
			return m.extreme(r)
		}
		return m.times(r.Expr, m.draw(r), r.count)
	case ir.OpPool, ir.OpHand, ir.OpDeal:
		return m.allPools(r)
	case ir.OpExplode:
		return m.explode(r)
	case ir.OpReroll, ir.OpRerollForever:
		return m.reroll(r)
	}
	return m.draw(r)
}

// chance is true with probability p. If p is an interval, the outcome is undecided with the chance of its width.
func (m *Machine) chance(p num.Num) *dist.Dist {
	if p.IsExact() {
		return dist.Chance(p)
	}
	lo, hi := chanceBounds(p)
	outcomes := []value.Value{value.Bool(true), value.Maybe(value.BoundedChance), value.Bool(false)}
	return dist.Weighted(m.meter, outcomes, dist.Weights(lo, hi.Sub(lo), num.Int(1).Sub(hi)))
}

func chanceBounds(p num.Num) (lo, hi num.Num) {
	p = p.Max(num.Int(0)).Min(num.Int(1))
	lo, _ = p.Lower()
	hi, _ = p.Upper()
	return lo, hi
}

// times returns the sum of n copies of d.
func (m *Machine) times(e *ir.Expr, d *dist.Dist, n int64) *dist.Dist {
	d, numeric := m.checkNumbers(e, d)
	m.at = e
	if numeric {
		return dist.Repeat(m.meter, d, n)
	}
	add, sum := e.NewNumber(ir.OpAdd, e, e), dist.Point(value.Int(0))
	pace := m.meter.Pace(n)
	for i := range n {
		pace.Reach(i)
		sum = m.combine(add, sum, d)
	}
	return sum
}

// extreme returns the greatest or the least of some copies of a roll, by doubling.
func (m *Machine) extreme(r *roll) *dist.Dist {
	die, _ := m.checkNumbers(r.Expr, m.draw(r))
	step, best := r.fold(), die
	for bit := bits.Len64(uint64(r.count)) - 2; bit >= 0; bit-- {
		best = m.combine(step, best, best)
		if r.count>>bit&1 == 1 {
			best = m.combine(step, best, die)
		}
	}
	return best
}

// fold returns the operation that keeps the more extreme of two copies.
func (r *roll) fold() *ir.Expr {
	op := ir.OpMax
	if r.Holds == num.Less {
		op = ir.OpMin
	}
	return ir.New(op, r.Span, ir.Number, r.Expr, r.Expr)
}
