package formula

// The slope of a result in each total, as an interval that holds between any two points of the ranges.
// It is worked out from the result back, by the chain rule. A jump is a slope with no bound.

import "math"

// Trend is the set of directions in which more of a total may move a result.
type Trend uint8

// The trends. A total that has both may move it either way, and one with neither does not move it.
const (
	Rises Trend = 1 << iota
	Falls
)

var rising, level = Interval{0, math.Inf(1)}, Point(0)

// AddTrends adds each total's trend in the number at a place, within the ranges that Evaluate was given.
func (t *Tape) AddTrends(p Place, trends []Trend) {
	slopes := t.slopes(p)
	for total, at := range t.ofTotal {
		if slopes[at].Hi > 0 {
			trends[total] |= Rises
		}
		if slopes[at].Lo < 0 {
			trends[total] |= Falls
		}
	}
}

// slopes returns that of the number at a place in each other number.
func (t *Tape) slopes(p Place) []Interval {
	slopes := make([]Interval, len(t.code))
	slopes[p] = Point(1)
	for at := p; at >= 0; at-- {
		if t.ranges[at].Width() == 0 {
			slopes[at] = level
		}
		if slopes[at] == level {
			continue
		}
		in := &t.code[at]
		for i, arg := range in.args {
			slopes[arg] = slopes[arg].plus(slopes[at].times(t.slope(in, i)))
		}
	}
	return slopes
}

// slope returns that of an instruction in one of its operands.
func (t *Tape) slope(in *instruction, operand int) Interval {
	a := t.ranges[in.args[operand]]
	switch in.op {
	case opSum:
		return Point(in.weights[operand])
	case opTable:
		return in.lookup.slope(a)
	case opMul:
		return t.ranges[in.args[1-operand]]
	case opMin, opMax:
		b := t.ranges[in.args[1-operand]]
		if in.op == opMin {
			a, b = a.negated(), b.negated()
		}
		return Interval{indicator(a.Lo > b.Hi), indicator(a.Hi >= b.Lo)}
	case opAtLeast, opAbove, opFloor, opRoll:
		return rising
	case opIf:
		c := t.ranges[in.args[0]]
		taken := Interval{indicator(c.Lo > 0), indicator(c.Hi >= 1)}
		return []Interval{t.ranges[in.args[3]], taken, {1 - taken.Hi, 1 - taken.Lo}, level}[operand]
	case opMean:
		return Point(1)
	case opOpaque, opFails:
		return anything
	}
	c := curves[in.op]
	if !c.isDefined(a) {
		return anything
	}
	return Point(c.slope(a.Lo)).hull(Point(c.slope(a.Hi))).outward()
}

func (l *lookup) slope(totals Interval) Interval {
	slope := Interval{math.Inf(1), math.Inf(-1)}
	for i := int(totals.Lo); i < int(totals.Hi); i++ {
		rise := l.cells[i+1] - l.cells[i]
		switch {
		case math.IsNaN(rise):
			return anything
		case rise > 0:
			slope = slope.hull(Interval{max(rise-2*l.slack, 0), rise + 2*l.slack})
		case rise < 0:
			slope = slope.hull(Interval{rise - 2*l.slack, min(rise+2*l.slack, 0)})
		default:
			slope.Include(0)
		}
	}
	if totals.Width() == 0 {
		return level
	}
	return slope.outward()
}
