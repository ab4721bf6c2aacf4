package formula

// The logarithm of a product is a sum, and has far closer linear bounds than the product has.

import "math"

// factor is a number that a product is multiplied by, or with a power of -1 divided by.
type factor struct {
	at    Place
	power float64
}

// A product is taken apart into no more factors than this.
const mostFactors = 200

// Scale says how a linear bound measures a number: as it is, or by the logarithm of its size, turned so as to rise with it.
type Scale float64

// Plain is the scale of the number as it is. The others are the sign of the number.
const Plain Scale = 0

// Measure returns what a linear bound must reach for the number to reach x.
func (s Scale) Measure(x float64) float64 {
	sign := float64(s)
	switch {
	case s == Plain:
		return x
	case sign*x <= 0:
		return math.Inf(-int(s))
	}
	return sign*math.Log(sign*x) - roundingOfAll
}

// Number returns the most that the number can be where a linear bound is y.
func (s Scale) Number(y float64) float64 {
	if s == Plain {
		return y
	}
	return float64(s) * math.Exp(float64(s)*(y+roundingOfAll))
}

// Favour takes the build that Evaluate has just been given as typical of good ones. Bounds are then closest around it.
func (t *Tape) Favour() {
	t.favoured = t.favoured[:0]
	for _, r := range t.ranges {
		t.favoured = append(t.favoured, r.middle())
	}
}

// typical returns a value in the range of a place, near which its bounds should be close.
func (t *Tape) typical(at Place) float64 {
	r := t.ranges[at]
	if t.favoured == nil || math.IsNaN(t.favoured[at]) {
		return r.middle()
	}
	return min(max(t.favoured[at], r.Lo+r.Width()/8), r.Hi-r.Width()/8)
}

// RelaxGoal is Relax on the scale that suits the number best.
func (t *Tape) RelaxGoal(p Place, slopes []float64) (constant float64, scale Scale) {
	multiple, isProduct := t.asProduct(1, p)
	if !isProduct {
		return t.Relax(p, slopes, 1), Plain
	}
	return t.relaxProduct(multiple, p, slopes, 1), Scale(math.Copysign(1, multiple))
}

// RelaxConstraint finds a linear function that is 0 or more wherever the number at a place is.
func (t *Tape) RelaxConstraint(p Place, slopes []float64) (constant float64) {
	if in := &t.code[p]; in.op == opSum && len(in.args) == 1 {
		multiple, isProduct := t.asProduct(in.weights[0], in.args[0])
		least := Scale(math.Copysign(1, multiple)).Measure(-in.within.Hi)
		if isProduct && !math.IsInf(least, 0) {
			return t.relaxProduct(multiple, p, slopes, 0) - least
		}
	}
	return t.Relax(p, slopes, 0)
}

// asProduct lists the factors of a multiple of the number at a place. It reports whether they are several, and have logarithms.
func (t *Tape) asProduct(weight float64, p Place) (multiple float64, isProduct bool) {
	t.factors = t.factors[:0]
	multiple = weight * t.factorise(p, 1)
	for _, f := range t.factors {
		r := t.ranges[f.at]
		if !r.isFinite() || r.Lo < 0 || r.Hi == 0 || r.Lo == 0 && multiple*f.power < 0 {
			return multiple, false
		}
	}
	return multiple, len(t.factors) > 1 && multiple != 0 && Point(multiple).isFinite()
}

// relaxProduct bounds the product that asProduct has listed, on the scale of its sign.
func (t *Tape) relaxProduct(multiple float64, p Place, slopes []float64, importance float64) float64 {
	sign := math.Copysign(1, multiple)
	constant := sign * math.Log(sign*multiple)
	for _, f := range t.factors {
		// A tangent lies above the logarithm, and a chord below it.
		r, weight, touch := t.ranges[f.at], sign*f.power, t.typical(f.at)
		slope := 1 / touch
		if weight < 0 && r.Width() > 0 {
			slope, touch = math.Log1p(r.Width()/r.Lo)/r.Width(), r.Lo
		}
		constant += weight*(math.Log(touch)-slope*touch) + roundingOfAll
		t.weights[f.at] += weight * slope
		spread := r.Width() / r.middle()
		t.blame[f.at] += importance * spread * spread / 8
	}
	return constant + t.substitute(p, slopes, importance)
}

// factorise lists the factors of the number at a place, to some power, and returns the constant that they are multiplied by.
func (t *Tape) factorise(at Place, power float64) float64 {
	in := &t.code[at]
	switch {
	case len(t.factors) > mostFactors:
	case in.op == opMul:
		return t.factorise(in.args[0], power) * t.factorise(in.args[1], power)
	case in.op == opInverse:
		return 1 / t.factorise(in.args[0], -power)
	case in.op == opSum && len(in.args) == 1 && in.within == Point(0):
		return in.weights[0] * t.factorise(in.args[0], power)
	case in.op == opIf && t.ranges[in.args[0]].Lo > 0:
		return t.factorise(in.args[1], power)
	case in.op == opIf && t.ranges[in.args[0]].Hi < 1:
		return t.factorise(in.args[2], power)
	}
	t.factors = append(t.factors, factor{at, power})
	return 1
}
