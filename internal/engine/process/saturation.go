package process

// Rules such as `turns < 3`, `max(0, 5 - turns)` or `maximize cost <= budget` read a total
// that has no end. But they cannot tell its values apart beyond a saturation point, so the
// nodes keep one representative for all of those; `turns mod 3` needs one for each remainder.
// That is what makes such a chain finite.
//
// A representative serves only while the total does not come back. That is watched as the
// chain is built. If it does, the chain is built again, with that side kept whole.

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
)

// saturation is how the nodes of one chain keep a variable.
type saturation struct {
	sides  [2]side // the high one and the low one
	passed bool    // some value has given way to its representative
}

// side is the values beyond one saturation point.
type side struct {
	analysis.Side
	falls bool    // it is the low side, and describes the negatives of its values
	first num.Num // the first whole number in it
	least num.Num // that, or a smaller value that has come up
}

func newSide(s analysis.Side, falls bool) side {
	if !s.Period.IsZero() {
		s = s.Join(analysis.Side{Period: num.Int(1)}) // so that whole numbers have whole representatives
	}
	return side{s, falls, s.First(), s.First()}
}

// saturations works out the saturation points for the values that the host's variables now have.
func (p *Process) saturations(stakeCap int64) []saturation {
	all := make([]saturation, len(p.saturating))
	for i, v := range p.saturating {
		partition := v.compiledTests.Partition()
		high, low := partition.High, partition.Low
		switch {
		case v.tests == nil:
			high, low = analysis.Side{HasFrom: true, From: num.Int(stakeCap)}, analysis.Side{Distinct: true}
		case v.Var == p.source.Process.Turns:
			high, low = high.Join(analysis.Side{HasFrom: high.HasFrom}), analysis.Side{Distinct: true}
		}
		all[i].sides = [2]side{newSide(high, false), newSide(low, true)}
	}
	return all
}

// sideOf returns the side that holds a value, or nil.
func (s *saturation) sideOf(v value.Value) *side {
	x, isNumber := v.Num()
	for i := range s.sides {
		side := &s.sides[i]
		if isNumber && side.Holds(side.outward(x)) {
			return side
		}
	}
	return nil
}

func (s *side) outward(x num.Num) num.Num {
	if s.falls {
		return x.Neg()
	}
	return x
}

// representative returns the value that the nodes keep for v.
func (s *saturation) representative(v value.Value) value.Value {
	side := s.sideOf(v)
	if side == nil {
		return v
	}
	x, _ := v.Num()
	kept := side.first
	if x.IsExact() {
		side.least = side.least.Min(side.outward(x))
	}
	if !side.Period.IsZero() {
		phase, _ := side.outward(x).Sub(kept).Mod(side.Period)
		kept = kept.Add(phase)
	}
	return value.Number(side.outward(kept))
}

// watch notes a total that moves back from beyond a saturation point.
func (b *builder) watch(v *variable, to value.Value) {
	side := b.saturations[v.saturation].sideOf(*v.slot)
	if side == nil || !side.HasFrom {
		return
	}
	old, _ := v.slot.Num()
	x, isNumber := to.Num()
	if isNumber && side.outward(x.Sub(old)).MayBeNegative() {
		side.Distinct, b.isRefuted = true, true
	}
}

// shown returns a variable of the loaded state as users see it. If the state stands for several, a representative shows as a tail.
func (c *Chain) shown(v *variable, isMerged bool) (name string, x value.Value) {
	if v.saturation < 0 || !c.saturations[v.saturation].passed {
		return v.Name, *v.slot
	}
	s := &c.saturations[v.saturation]
	classes := analysis.Partition{High: s.sides[0].Side, Low: s.sides[1].Side}
	if name := classes.NameOfClasses(v.Name); name != v.Name {
		return name, *v.slot
	}
	side := s.sideOf(*v.slot)
	if side == nil || !side.HasFrom || !isMerged {
		return v.Name, *v.slot
	}
	edge := side.outward(side.least)
	return v.Name, value.Number(num.FromTail(num.Tail{Lo: edge, Hi: edge, HasLo: !side.falls, HasHi: side.falls}))
}
