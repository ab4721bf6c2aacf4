package eval

// A distribution with no end is computed to some depth, and the rest is one
// outcome, a tail. Whatever the tail leaves undecided shows in the answer as
// an interval, and the question is then asked again at a greater depth.

import (
	"math"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// shortfall is how far tails fell short of the numbers that they were compared with.
type shortfall struct {
	gap       float64 // the most that one would have to rise
	threshold float64 // the size of the number that it would have to pass
}

func (m *Machine) setDepth(depth int64) {
	if depth != m.depth {
		m.depth = depth
		m.forget(ir.NeedsDepth)
	}
}

// deepen calls attempt at growing depths. attempt returns how much its answer
// is in doubt: 0 if it is exact. The last answer stands once that is within
// tolerance, or has stopped falling, unless a threshold is about to decide it.
// Only a threshold takes the depth past mostDepth.
func (m *Machine) deepen(tolerance float64, mostDepth int64, attempt func() float64) {
	const (
		firstDepth    = 16
		hopelessDepth = 512
	)
	outer, outerAim := m.shortfall, m.aim
	m.aim = 0
	defer func(depth int64) {
		m.shortfall, m.aim = outer, outerAim
		m.setDepth(depth)
	}(m.depth)

	lastDoubt, lastGap := math.Inf(1), math.Inf(1)
	for depth := int64(0); ; {
		m.setDepth(depth)
		m.shortfall = shortfall{}
		var doubt float64
		if lastDoubt >= 1 {
			doubt = attempt()
		} else if !fitsLimits(func() { doubt = attempt() }) {
			return // the last answer stands
		}
		if doubt == 0 || depth >= int64(m.meter.Depth) {
			return
		}
		next := max(2*depth, firstDepth)
		m.aim = 0
		switch gap := m.shortfall.gap; {
		case gap > 0 && gap < lastGap:
			// The compared value may be a multiple of the roll, so a far threshold is approached in steps.
			wanted := max(float64(depth)+gap, m.shortfall.threshold) + 1
			next, lastGap = max(next, int64(min(wanted, float64(16*depth+2048)))), gap
			m.aim = int64(min(wanted, math.MaxInt32))
		case doubt <= tolerance, depth >= mostDepth, depth >= hopelessDepth && doubt >= lastDoubt:
			return
		}
		depth, lastDoubt = min(next, int64(m.meter.Depth)), doubt
	}
}

// fitsLimits runs work, and reports false if that passes a limit on size.
func fitsLimits(work action) bool { return budget.Catch(work) == nil }

// noteUndecided records the shortfall, if it is a tail that leaves a comparison undecided.
func (m *Machine) noteUndecided(e *ir.Expr, args []value.Value, result value.Value) {
	if e.Op == ir.OpCompare && isUndecided(result) {
		m.noteShortfall(args[0], args[1])
		m.noteShortfall(args[1], args[0])
	}
}

// noteOverlap records the shortfall of a comparison of two distributions.
func (m *Machine) noteOverlap(a, b *dist.Dist) {
	for _, pair := range [][2]*dist.Dist{{a, b}, {b, a}} {
		tails, others := pair[0], pair[1]
		for i := range tails.Len() {
			if v := tails.Value(i); !v.IsExact() {
				m.noteShortfall(v, others.Value(0))
				m.noteShortfall(v, others.Last())
			}
		}
	}
}

func (m *Machine) noteShortfall(tail, other value.Value) {
	x, _ := tail.Num()
	y, isNumber := other.Num()
	if !x.IsTail() || !isNumber || y.IsTail() {
		return
	}
	var gap num.Num
	switch ends := x.Tail(); {
	case ends.HasLo:
		gap = y.Sub(ends.Lo)
	case ends.HasHi:
		gap = ends.Hi.Sub(y)
	default:
		return
	}
	if rise := gap.Float64() + 1; rise >= 1 && rise > m.shortfall.gap {
		m.shortfall = shortfall{rise, math.Abs(y.Float64())}
	}
}
