package formula

// A range takes each total at its best, as if one item could have the best of every stat. A linear bound does not:
// it can be maximised unknown by unknown, over the items that there are.
//
// The bound is made from the result back to the totals. It starts as 1 × the result, and each step replaces weight × a
// number by a linear function of that number's operands that is nowhere less within their ranges. How much more it may
// be is that step's gap. The gaps shrink faster than the ranges, and say which total is the most worth narrowing.

import "math"

// Relax finds a linear function of the totals that is nowhere less than the number at a place, within the ranges that Evaluate
// was given. It fills in the slopes, and returns the constant, which is infinite if there is no such function.
// It adds the gaps, times their importance, to what Blame shares out.
func (t *Tape) Relax(p Place, slopes []float64, importance float64) float64 {
	t.weights[p] = 1
	return t.substitute(p, slopes, importance)
}

// roundingOfAll is far more than the relative error of a whole pass.
const roundingOfAll = 0x1p-40

// substitute works the weights back to the totals, from a place that is after all that have one.
func (t *Tape) substitute(p Place, slopes []float64, importance float64) float64 {
	clear(slopes)
	constant, size := 0.0, 0.0
	for at := p; at >= 0; at-- {
		weight := t.weights[at]
		if weight == 0 {
			continue
		}
		t.weights[at] = 0
		in := &t.code[at]
		if in.op == opTotal {
			slopes[in.total] = weight
			size += math.Abs(weight) * t.ranges[at].magnitude()
			continue
		}
		offset := t.linearised(at, weight)
		if weight > 0 {
			constant += weight * offset.Hi
		} else {
			constant += weight * offset.Lo
		}
		if offset.isFinite() {
			size += math.Abs(weight) * offset.magnitude()
		}
		t.blame[at] += importance * min(math.Abs(weight)*offset.Width(), mostBlame)
	}
	if math.IsNaN(constant) {
		return math.Inf(1)
	}
	return constant + size*roundingOfAll
}

// mostBlame stands for the gap of a number that has no bound.
const mostBlame = 1e60

// linearised passes a weight on to the operands of a place, as the slopes of a linear function.
// It returns the range of the number less that function.
func (t *Tape) linearised(at Place, weight float64) Interval {
	in, r := &t.code[at], t.ranges[at]
	if in.op == opConst || r.Lo == r.Hi {
		return r
	}
	pass := func(operand int, slope float64) { t.weights[in.args[operand]] += weight * slope }
	if in.op == opSum {
		for i, slope := range in.weights {
			pass(i, slope)
		}
		return in.within
	}
	a, b := t.ranges[in.args[0]], t.ranges[in.args[min(1, len(in.args)-1)]]
	switch {
	case in.op == opIf:
		return t.linearisedChoice(in, r, weight)
	case !a.isFinite() || !b.isFinite() || !r.isFinite():
		return r
	}
	switch in.op {
	case opTable:
		s := in.lookup.over(a)
		if s.offset.Width() < r.Width() {
			pass(0, s.slope)
			return s.offset
		}
	case opMul:
		pass(0, b.middle())
		pass(1, a.middle())
		corner, spread := a.middle()*b.middle(), a.Width()*b.Width()/4
		if in.args[0] == in.args[1] {
			return Interval{-corner, spread - corner}
		}
		return Interval{-spread - corner, spread - corner}
	case opMin, opMax:
		return linearisedExtreme(in.op, a, b, pass)
	case opAtLeast, opAbove:
		// The line rises from the foot of the range to the step, or from the step to the top.
		if weight > 0 && -a.Lo > a.Hi {
			pass(0, -1/a.Lo)
			return Interval{0, 1}
		}
		if weight < 0 && a.Hi > -a.Lo {
			pass(0, 1/a.Hi)
			return Interval{0, 1}
		}
	case opFloor:
		if r.Width() > 1 {
			pass(0, 1)
			return Interval{t.code[in.args[0]].grain - 1, 0}
		}
	case opMean:
		pass(0, 1)
		return Point(0)
	case opRoll, opOpaque:
		// Only the end that the weight asks for is true, and only that is used.
		if weight > 0 {
			pass(1, 1)
			return Interval{-r.Width(), 0}
		}
		pass(0, 1)
		return Interval{0, r.Width()}
	case opInverse, opSqrt, opLn, opExp:
		if a.Width() > 0 {
			return linearisedCurve(curves[in.op], a, weight, pass)
		}
	}
	return r
}

// linearisedExtreme takes a chord of max(d, 0), where d is the difference of the operands.
func linearisedExtreme(op op, a, b Interval, pass func(operand int, slope float64)) Interval {
	d := a.plus(b.negated())
	share, gap := indicator(d.Lo >= 0), 0.0
	if d.Lo < 0 && d.Hi > 0 {
		share = d.Hi / d.Width()
		gap = -d.Lo * share
	}
	if op == opMax {
		pass(0, share)
		pass(1, 1-share)
		return Interval{0, gap}
	}
	pass(0, 1-share)
	pass(1, share)
	return Interval{-gap, 0}
}

// linearisedCurve takes the chord where that is on the side that the weight asks for, and otherwise the tangent at the middle.
func linearisedCurve(c curve, a Interval, weight float64, pass func(operand int, slope float64)) Interval {
	middle := a.middle()
	slope := c.slope(middle)
	if isConvex := c.at(middle) < c.at(a.Lo)/2+c.at(a.Hi)/2; isConvex == (weight > 0) {
		slope = (c.at(a.Hi) - c.at(a.Lo)) / a.Width()
	}
	pass(0, slope)
	offset := Point(c.at(middle) - slope*middle)
	offset.Include(c.at(a.Lo) - slope*a.Lo)
	offset.Include(c.at(a.Hi) - slope*a.Hi)
	return offset.plus(Interval{-tiny, tiny})
}

// linearisedChoice follows one arm of an "if", as long as the other cannot be much further out.
func (t *Tape) linearisedChoice(in *instruction, r Interval, weight float64) Interval {
	c, arm, other := t.ranges[in.args[0]], in.args[1], in.args[2]
	isDecided := c.Lo > 0 || c.Hi < 1
	isOtherFurther := t.ranges[other].Hi > t.ranges[arm].Hi
	if weight < 0 {
		isOtherFurther = t.ranges[other].Lo < t.ranges[arm].Lo
	}
	if c.Hi < 1 || !isDecided && isOtherFurther {
		arm, other = other, arm
	}
	offset := Point(0)
	if !isDecided {
		offset = offset.hull(t.ranges[other].plus(t.ranges[arm].negated()))
	}
	excess := offset.Hi
	if weight < 0 {
		excess = -offset.Lo
	}
	if !isDecided && !(excess < t.ranges[arm].Width()/2) {
		return r
	}
	t.weights[arm] += weight
	return offset
}

// Accuse adds to what Blame shares out.
func (t *Tape) Accuse(p Place, gap float64) { t.blame[p] += min(gap, mostBlame) }

// Blame shares out the gaps since its last call among the totals, by how much each widens the numbers that have them.
func (t *Tape) Blame(totals []float64) {
	clear(totals)
	var shares []float64
	for at := len(t.code) - 1; at >= 0; at-- {
		in, blame := &t.code[at], t.blame[at]
		if !(blame > 0) {
			t.blame[at] = 0
			continue
		}
		t.blame[at] = 0
		if in.op == opTotal {
			totals[in.total] = blame
			continue
		}
		shares = shares[:0]
		all := 0.0
		for i := range in.args {
			shares = append(shares, min(t.influence(in, i), mostBlame))
			all += shares[i]
		}
		for i, arg := range in.args {
			if shares[i] > 0 {
				t.blame[arg] += blame * shares[i] / all
			}
		}
	}
}

// influence says how much of an instruction's width is due to one operand.
func (t *Tape) influence(in *instruction, operand int) float64 {
	r := t.ranges[in.args[operand]]
	switch {
	case t.code[in.args[operand]].op == opConst || r.Width() <= r.magnitude()*0x1p-40 && r.isFinite():
		return 0
	case in.op == opSum:
		return math.Abs(in.weights[operand]) * r.Width()
	case in.op == opMul:
		return product(r.Width(), t.ranges[in.args[1-operand]].magnitude())
	case in.op == opMin || in.op == opMax:
		return r.Width()
	case in.op == opIf && operand > 0:
		c := t.ranges[in.args[0]]
		return indicator(operand == 1 && c.Lo > 0 || operand == 2 && c.Hi < 1)
	}
	return 1
}
