package eval

// A sample says nothing of a rare, huge outcome that has not come up. So the question is also played once
// with each roll giving the interval of all its outcomes. Interval arithmetic then bounds every outcome of the question.
//
// An explosion and a process have no such bounds. If they leave an end open, the question is played once more for its reach:
// an explosion then stops where it has next to no chance left, and the states of a process are searched (see reach.go).

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/prob/dist"
)

const anyOutcome = "this stands for every outcome of a roll"

// ranged compiles e for the ends that all its outcomes lie between, as far as those can be found.
func (c compiler) ranged(e *ir.Expr) func() dist.Range {
	free := c.layout(e.Free)
	find := func(isReach bool) num.Tail {
		m, all := c.m.helper(c.m.meter.Context(), 0), noRange()
		p := m.player(e)
		p.free.load(free.store(nil))
		m.reseed(0)
		m.isRanging, m.isReaching = true, isReach
		defer func() { m.isRanging, m.isReaching = false, false }()
		fitsLimits(func() { _ = try(func() { all = p.play() }) })
		for _, log := range m.unending {
			log.plays = playCounts{} // these are no part of a sample
		}
		if x, isNumber := all.Num(); isNumber {
			return x.Tail()
		}
		return num.Tail{}
	}
	return func() dist.Range {
		r := dist.Range{Ends: find(false)}
		if !r.IsClosed() {
			r.Reach = find(true)
		}
		return r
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
	case ir.OpHand, ir.OpWeightedHand, ir.OpDeal:
		return m.rangeOfHands(r)
	case ir.OpExplode:
		return m.rangeOfExplosion(r)
	}
	return noRange()
}

func (m *Machine) rangeOfHands(r *roll) value.Value {
	cards := slices.Repeat([]value.Value{{}}, m.size(r))
	for i := range cards {
		cards[i] = value.Either(anyOutcome, r.deck.Items()...)
	}
	possible, _ := r.deck.PossibleFaces()
	hand := prim.NewPool(cards, possible)
	if r.Op != ir.OpDeal || hand.Absorbs() {
		return hand
	}
	return value.List(slices.Repeat([]value.Value{hand}, int(r.hands)))
}

func (m *Machine) rangeOfExplosion(r *roll) value.Value {
	face, isNumber := m.drawOnce(r).Num()
	if !isNumber {
		return noRange()
	}
	rolls := num.FromTail(num.Tail{Lo: num.Int(1), HasLo: true})
	if r.count >= 0 {
		rolls = num.Between(num.Int(1), num.Int(r.count).Add(num.Int(1)))
	} else if m.isReaching {
		x, unknown, ok := m.explosion(r)
		if !ok {
			return unknown
		}
		again := 0.0
		for i := range x.die.Len() {
			if x.isOn(x.die.Value(i)) {
				again += x.die.Probability(i).Float64()
			}
		}
		rolls = num.Between(num.Int(1), num.FromFloat(1+math.Ceil(math.Abs(math.Log(negligibleReach)/math.Log(again)))))
	}
	return value.Number(face.Mul(rolls).Because(anyOutcome))
}
