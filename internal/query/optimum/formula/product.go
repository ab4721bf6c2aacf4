package formula

// The logarithm of a product is a sum, and has far closer linear bounds than the product has.

import "math"

// factor is a number that a product is multiplied by, or with a power of -1 divided by.
type factor struct {
	at    Place
	power float64
}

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
	t.factors = t.factors[:0]
	multiple := t.factorise(p, 1)
	if len(t.factors) < 2 || multiple == 0 || math.IsNaN(multiple) || math.IsInf(multiple, 0) {
		return t.Relax(p, slopes, 1), Plain
	}
	sign := math.Copysign(1, multiple)
	for _, f := range t.factors {
		r := t.ranges[f.at]
		if !r.isFinite() || r.Lo < 0 || r.Hi == 0 || r.Lo == 0 && sign*f.power < 0 {
			return t.Relax(p, slopes, 1), Plain
		}
	}
	constant = sign * math.Log(sign*multiple)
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
		t.blame[f.at] += spread * spread / 8
	}
	return constant + t.substitute(p, slopes, 1), Scale(sign)
}

// factorise lists the factors of the number at a place, to some power, and returns the constant that they are multiplied by.
func (t *Tape) factorise(at Place, power float64) float64 {
	const mostFactors = 200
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
