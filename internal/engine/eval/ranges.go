package eval

// A sample says nothing of a rare, huge outcome that has not come up. So the
// question is also played once with each roll giving the interval of all its
// outcomes. Interval arithmetic then bounds every outcome of the question.

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

const anyOutcome = "this stands for every outcome of a roll"

// ranged compiles e for the ends that all its outcomes lie between, as far as those can be found.
func (c compiler) ranged(e *ir.Expr) func() num.Tail {
	free := c.layout(e.Free)
	return func() num.Tail {
		m, all := c.m.helper(c.m.meter.Context(), 0), noRange()
		p := m.player(e)
		p.free.load(free.store(nil))
		m.isRanging = true
		defer func() { m.isRanging = false }()
		fitsLimits(func() { _ = try(func() { all = p.play() }) })
		if x, isNumber := all.Num(); isNumber {
			return x.Tail()
		}
		return num.Tail{}
	}
}

// orRange returns play, with other code in its place while ranges are being found.
func (m *Machine) orRange(play, ranging scalar) scalar {
	return func() value.Value {
		if m.isRanging {
			return ranging()
		}
		return play()
	}
}

// asCondition gives a condition its range, false or true, even where its rolls have none.
func (m *Machine) asCondition(play scalar) scalar {
	return func() value.Value {
		holds := play()
		if m.isRanging && holds.Kind() == value.KindUnknown {
			return value.Maybe(anyOutcome)
		}
		return holds
	}
}

func noRange() value.Value { return value.Unknown(anyOutcome) }

// rangeOf returns what holds for every outcome of a roll.
func (m *Machine) rangeOf(r *roll) value.Value {
	times := func(n int64, each value.Value) value.Value {
		x, isNumber := each.Num()
		if !isNumber {
			return noRange()
		}
		return value.Number(x.Mul(num.Int(n)))
	}
	face := value.Either(anyOutcome, value.Int(r.lo), value.Int(r.hi))
	switch r.Op {
	case ir.OpDice:
		return times(r.count, face)
	case ir.OpKeepHighest, ir.OpKeepLowest:
		return times(r.kept, face)
	case ir.OpUniform:
		return face
	case ir.OpChance, ir.OpBinomial:
		success := value.Maybe(anyOutcome)
		if r.chance == num.Int(0) || r.chance == num.Int(1) {
			success = value.Bool(!r.chance.IsZero())
		}
		if r.Op == ir.OpChance {
			return success
		}
		return times(r.count, success)
	case ir.OpPick, ir.OpWeightedPick:
		return value.Either(anyOutcome, r.items...)
	case ir.OpTimes:
		if r.Holds != 0 {
			return times(min(r.count, 1), m.drawOnce(r))
		}
		return times(r.count, m.drawOnce(r))
	case ir.OpDraw, ir.OpReroll, ir.OpRerollForever:
		return m.drawOnce(r)
	case ir.OpPool:
		return m.throwPool(r)
	}
	return noRange()
}
