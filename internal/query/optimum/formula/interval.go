package formula

// Interval arithmetic in floats. Each result is moved outward by more than its rounding error, and then inward as far
// as its grain allows, so that whole numbers stay exact and a comparison at its very threshold is still decided.

import (
	"math"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Interval holds the numbers from Lo to Hi.
type Interval struct{ Lo, Hi float64 }

var anything = Interval{math.Inf(-1), math.Inf(1)}

// rounding is a few times the relative error of one operation.
const rounding = 0x1p-50

// tiny is the least size of an end that is not 0, so that no product of two ends underflows to 0.
const tiny = 0x1p-400

// Point returns the interval of one number.
func Point(x float64) Interval { return Interval{x, x} }

// Enclosing returns an interval that holds a number.
func Enclosing(x num.Num) Interval {
	const exactInFloat = 1 << 53
	if n, d, isSmall := x.Small(); isSmall && d&(d-1) == 0 && max(n, -n) < exactInFloat {
		return Point(float64(n) / float64(d))
	}
	around := anything
	if lo, hasLower := x.Lower(); hasLower {
		around.Lo = math.Nextafter(lo.Float64(), around.Lo)
	}
	if hi, hasUpper := x.Upper(); hasUpper {
		around.Hi = math.Nextafter(hi.Float64(), around.Hi)
	}
	return around
}

// Width is 0 for one number.
func (a Interval) Width() float64 { return a.Hi - a.Lo }

func (a Interval) middle() float64    { return a.Lo/2 + a.Hi/2 }
func (a Interval) magnitude() float64 { return max(-a.Lo, a.Hi) }
func (a Interval) isFinite() bool     { return a.Width() < math.MaxFloat64 }
func (a Interval) negated() Interval  { return Interval{-a.Hi, -a.Lo} }

func (a Interval) hull(b Interval) Interval { return Interval{min(a.Lo, b.Lo), max(a.Hi, b.Hi)} }

// outward also mends an end that has overflowed or has no value.
func (a Interval) outward() Interval {
	a = Interval{a.Lo - math.Abs(a.Lo)*rounding, a.Hi + math.Abs(a.Hi)*rounding}
	if math.IsNaN(a.Lo) {
		a.Lo = anything.Lo
	}
	if math.IsNaN(a.Hi) {
		a.Hi = anything.Hi
	}
	return a.coarse()
}

// coarse moves an end that is smaller than tiny outward, to that or to 0.
func (a Interval) coarse() Interval {
	if math.Abs(a.Lo) < tiny {
		a.Lo = 0 - tiny*indicator(a.Lo < 0)
	}
	if math.Abs(a.Hi) < tiny {
		a.Hi = tiny * indicator(a.Hi > 0)
	}
	return a
}

// aboveZero keeps a positive number from underflowing.
func aboveZero(x float64) float64 { return max(x, tiny*tiny) }

func (a Interval) plus(b Interval) Interval { return Interval{a.Lo + b.Lo, a.Hi + b.Hi}.outward() }

func (a Interval) times(b Interval) Interval {
	if a.Lo > 0 && b.Lo > 0 {
		return Interval{a.Lo * b.Lo, a.Hi * b.Hi}.outward()
	}
	p, q, r, s := product(a.Lo, b.Lo), product(a.Lo, b.Hi), product(a.Hi, b.Lo), product(a.Hi, b.Hi)
	return Interval{min(p, q, r, s), max(p, q, r, s)}.outward()
}

// product takes an infinite end for a large number, so that 0 times it is 0.
func product(x, y float64) float64 {
	if x == 0 || y == 0 {
		return 0
	}
	return x * y
}

// Evaluate works out a range for every number on the tape, given one for each total.
func (t *Tape) Evaluate(totals []Interval) { t.EvaluateOnly(t.all, totals) }

// EvaluateOnly is Evaluate for the places that Behind has given.
func (t *Tape) EvaluateOnly(places []Place, totals []Interval) {
	for _, i := range places {
		in := &t.code[i]
		var r Interval
		switch in.op {
		case opTotal:
			r = totals[in.total]
		case opConst:
			r = in.within
		case opSum:
			r = t.sum(in)
		default:
			r = t.operation(in)
		}
		switch {
		case in.grain == 1:
			r = Interval{math.Ceil(r.Lo), math.Floor(r.Hi)}
		case r.Lo < 0 && r.Lo > -in.grain/2:
			r = Interval{0, max(r.Hi, 0)}
		}
		if r.Hi > 0 && r.Hi < in.grain/2 {
			r = Interval{min(r.Lo, 0), 0}
		}
		t.ranges[i] = r
	}
}

// Range returns what Evaluate has found for a place.
func (t *Tape) Range(p Place) Interval { return t.ranges[p] }

func (t *Tape) sum(in *instruction) Interval {
	sum := in.within
	sizeOfLo, sizeOfHi := math.Abs(sum.Lo), math.Abs(sum.Hi)
	for i, arg := range in.args {
		weight, r := in.weights[i], t.ranges[arg]
		lo, hi := weight*r.Lo, weight*r.Hi
		if weight < 0 {
			lo, hi = hi, lo
		}
		sum.Lo, sum.Hi = sum.Lo+lo, sum.Hi+hi
		sizeOfLo, sizeOfHi = sizeOfLo+math.Abs(lo), sizeOfHi+math.Abs(hi)
	}
	slack := float64(len(in.args)) * rounding
	return Interval{sum.Lo - sizeOfLo*slack, sum.Hi + sizeOfHi*slack}.outward()
}

func (t *Tape) operation(in *instruction) Interval {
	a, b := t.ranges[in.args[0]], t.ranges[in.args[min(1, len(in.args)-1)]]
	switch in.op {
	case opTable:
		if a.Width() == 0 {
			return in.lookup.around(Point(in.lookup.cells[int(a.Lo)]))
		}
		return in.lookup.over(a).values
	case opMul:
		square := a.times(b)
		if in.args[0] == in.args[1] {
			square.Lo = max(square.Lo, 0)
		}
		return square
	case opMin:
		return Interval{min(a.Lo, b.Lo), min(a.Hi, b.Hi)}
	case opMax:
		return Interval{max(a.Lo, b.Lo), max(a.Hi, b.Hi)}
	case opAtLeast:
		return Interval{indicator(a.Lo >= 0), indicator(a.Hi >= 0)}
	case opAbove:
		return Interval{indicator(a.Lo > 0), indicator(a.Hi > 0)}
	case opFloor:
		return Interval{math.Floor(a.Lo + t.code[in.args[0]].grain/2), math.Floor(a.Hi)}
	case opIf:
		switch otherwise := t.ranges[in.args[2]]; {
		case a.Lo > 0:
			return b
		case a.Hi < 1:
			return otherwise
		default:
			return b.hull(otherwise)
		}
	case opMean:
		return a
	case opRoll, opOpaque:
		return Interval{min(a.Lo, b.Hi), max(a.Lo, b.Hi)} // the ends are out of order only where the model fails
	case opFails:
		if a.Hi > 0 {
			return anything
		}
		return Point(0)
	}
	c := curves[in.op]
	if !c.isDefined(a) {
		return anything
	}
	return Point(c.at(a.Lo)).hull(Point(c.at(a.Hi))).outward()
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// curve is a function that is monotone, and convex or concave, on any interval where it is defined.
type curve struct {
	at, slope func(x float64) float64
	isDefined func(Interval) bool
}

var curves = [...]curve{
	opInverse: {func(x float64) float64 { return 1 / x }, func(x float64) float64 { return -aboveZero(1 / (x * x)) }, func(a Interval) bool { return a.Lo > 0 || a.Hi < 0 }},
	opSqrt:    {math.Sqrt, func(x float64) float64 { return 0.5 / math.Sqrt(math.Abs(x)) }, func(a Interval) bool { return a.Lo >= 0 }},
	opLn:      {math.Log, func(x float64) float64 { return 1 / math.Abs(x) }, func(a Interval) bool { return a.Lo >= 0 }},
	opExp:     {exp, exp, func(Interval) bool { return true }},
}

func exp(x float64) float64 { return aboveZero(math.Exp(x)) }

// lookup is a table over a total.
type lookup struct {
	cells  []float64 // in the order of what they stand for; NaN where that is no number
	slack  float64
	latest stretch
}

// stretch describes the cells over some values of the total. They lie around a line: cell = slope × total + offset.
type stretch struct {
	totals, values, offset Interval
	slope                  float64
}

func newLookup(cells []value.Value) *lookup {
	numbers := make([]num.Num, len(cells))
	for i, cell := range cells {
		numbers[i], _ = numberIn(cell)
	}
	l := &lookup{latest: stretch{totals: Point(-1)}}
	l.cells, l.slack = faithfulFloats(numbers)
	for i, cell := range cells {
		if _, isNumber := numberIn(cell); !isNumber {
			l.cells[i] = math.NaN()
		}
	}
	return l
}

func (l *lookup) over(totals Interval) *stretch {
	s := &l.latest
	if s.totals == totals {
		return s
	}
	cells := l.cells[int(totals.Lo) : int(totals.Hi)+1]
	slope := (cells[len(cells)-1] - cells[0]) / max(totals.Width(), 1)
	values, offset := Point(cells[0]), Point(cells[0])
	for i, x := range cells {
		if math.IsNaN(x) {
			*s = stretch{totals, anything, anything, 0}
			return s
		}
		values.Include(x)
		offset.Include(x - slope*float64(i))
	}
	offset = offset.plus(Interval{-l.slack, l.slack}).plus(Point(-slope * totals.Lo))
	*s = stretch{totals, l.around(values), offset, slope}
	return s
}

// around returns the range of what some cells stand for.
func (l *lookup) around(cells Interval) Interval {
	if l.slack == 0 && !math.IsNaN(cells.Lo) {
		return cells
	}
	r := cells.plus(Interval{-l.slack, l.slack})
	if cells.Lo >= 0 {
		r.Lo = max(r.Lo, 0)
	}
	return r
}

// Include widens the interval to hold x. It is quicker than min and max, which must look out for NaN.
func (a *Interval) Include(x float64) {
	if x < a.Lo {
		a.Lo = x
	}
	if x > a.Hi {
		a.Hi = x
	}
}
