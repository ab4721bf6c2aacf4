package batch

// The kernels on whole numbers. None checks a lane for overflow. Each works out a bound on its
// results from those of its operands, and a result whose bound passes largest must not be used.

import (
	"cmp"
	"math"

	"github.com/savant/savant/internal/base/num"
)

// vector is a whole number for each lane.
type vector struct {
	at    []int64 // nil if every lane holds k
	k     int64
	bound float64 // no lane's magnitude is above this
}

// largest leaves a factor of two for the roundings in the bounds themselves.
const largest = 1 << 62

func uniform(k int64) vector { return vector{k: k, bound: math.Abs(float64(k))} }

// measured returns the vector of some numbers, with the least bound.
func measured(ints []int64) vector {
	var lo, hi int64
	for _, x := range ints {
		lo, hi = min(lo, x), max(hi, x)
	}
	return vector{at: ints, bound: max(-float64(lo), float64(hi))}
}

func (v vector) isUniform() bool { return v.at == nil }
func (v vector) is(k int64) bool { return v.at == nil && v.k == k }
func (v vector) fits() bool      { return v.bound <= largest }

func (v vector) get(lane int) int64 {
	if v.at == nil {
		return v.k
	}
	return v.at[lane]
}

// ends returns the least and the greatest of the lanes.
func (v vector) ends() (lo, hi int64) {
	lo, hi = v.get(0), v.get(0)
	for _, x := range v.at {
		lo, hi = min(lo, x), max(hi, x)
	}
	return lo, hi
}

func (v vector) isZero() bool {
	bits := v.k
	for _, x := range v.at {
		bits |= x
	}
	return bits == 0
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// spelled returns the number in each lane.
func (s *scope) spelled(v vector) []int64 {
	if v.at != nil {
		return v.at
	}
	out := s.alloc(s.lanes)
	for i := range out {
		out[i] = v.k
	}
	return out
}

// count returns 0, 1, 2 and so on, which must not be changed.
func (ev *Evaluator) count(n int) []int64 {
	for len(ev.counted) <= n {
		ev.counted = append(ev.counted, int64(len(ev.counted)))
	}
	return ev.counted[:n:n]
}

// isCount reports whether it is plain that some positions come from count.
func (ev *Evaluator) isCount(positions []int64) bool {
	return len(positions) > 0 && len(ev.counted) > 0 && &positions[0] == &ev.counted[0]
}

// take returns the lanes of v at some positions.
func (ev *Evaluator) take(v vector, positions []int64) vector {
	if v.at == nil {
		return v
	}
	from, out := v.at, ev.alloc(len(positions))[:len(positions)]
	for i, position := range positions {
		out[i] = from[position]
	}
	return vector{at: out, bound: v.bound}
}

// plus returns a + sign × b.
func (ev *Evaluator) plus(a vector, sign int64, b vector) vector {
	sum := vector{bound: a.bound + b.bound}
	switch {
	case b.is(0) && b.fits():
		return a
	case a.at == nil && b.at == nil:
		sum.k = a.k + sign*b.k
	case b.at == nil:
		sum.at = ev.affine(a.at, 1, sign*b.k)
	case a.at == nil:
		sum.at = ev.affine(b.at, sign, a.k)
	default:
		out, y := ev.alloc(len(a.at))[:len(a.at)], b.at[:len(a.at)]
		for i, x := range a.at {
			out[i] = x + sign*y[i]
		}
		sum.at = out
	}
	return sum
}

func (ev *Evaluator) affine(xs []int64, factor, offset int64) []int64 {
	out := ev.alloc(len(xs))[:len(xs)]
	for i, x := range xs {
		out[i] = factor*x + offset
	}
	return out
}

func (ev *Evaluator) times(a, b vector) vector {
	if a.at == nil {
		a, b = b, a
	}
	// A bound never falls, so that an overflow on the way to a result shows in the result.
	product := vector{bound: max(a.bound, 1) * max(b.bound, 1)}
	switch {
	case b.is(1) && b.fits():
		return a
	case a.at == nil:
		product.k = a.k * b.k
	case b.at == nil:
		product.at = ev.affine(a.at, b.k, 0)
	default:
		out, y := ev.alloc(len(a.at))[:len(a.at)], b.at[:len(a.at)]
		for i, x := range a.at {
			out[i] = x * y[i]
		}
		product.at = out
	}
	return product
}

// pair returns the lanes of two vectors, and room for a result. If both are uniform, these have one lane.
func (s *scope) pair(a, b vector) (x, y, out []int64) {
	if a.at == nil && b.at == nil {
		room := s.alloc(3)
		room[0], room[1] = a.k, b.k
		return room[:1], room[1:2], room[2:]
	}
	return s.spelled(a), s.spelled(b), s.alloc(s.lanes)
}

// result returns the vector for what a kernel has written.
func result(out []int64, bound float64) vector {
	if len(out) == 1 {
		return vector{k: out[0], bound: bound}
	}
	return vector{at: out, bound: bound}
}

// extreme returns the lesser of a and b in each lane, or the greater.
func (s *scope) extreme(a, b vector, isLesser bool) vector {
	if a.at == nil {
		a, b = b, a
	}
	bound := max(a.bound, b.bound)
	if a.at != nil && b.at == nil {
		lo, hi := b.k, int64(math.MaxInt64)
		if isLesser {
			lo, hi = math.MinInt64, b.k
		}
		out := s.alloc(len(a.at))[:len(a.at)]
		for i, x := range a.at {
			out[i] = min(max(x, lo), hi)
		}
		return vector{at: out, bound: bound}
	}
	x, y, out := s.pair(a, b)
	x, y = x[:len(out)], y[:len(out)]
	if isLesser {
		for i := range out {
			out[i] = min(x[i], y[i])
		}
	} else {
		for i := range out {
			out[i] = max(x[i], y[i])
		}
	}
	return result(out, bound)
}

// compare returns 1 where the order of a and b is one of those that hold, and 0 elsewhere.
func (s *scope) compare(holds num.Order, a, b vector) vector {
	if a.at == nil {
		if b.at == nil {
			return vector{k: bit(holds&num.OrderOf(cmp.Compare(a.k, b.k)) != 0), bound: 1}
		}
		a, b, holds = b, a, holds&num.Equal|holds&num.Less<<2|holds&num.Greater>>2
	}
	// Any comparison is one order, or the opposite of one.
	flip := int64(0)
	if holds&(holds-1) != 0 {
		holds, flip = holds^(num.Less|num.Equal|num.Greater), 1
	}
	xs, out := a.at, s.alloc(len(a.at))[:len(a.at)]
	switch y := b.k; {
	case holds == 0:
		return uniform(flip)
	case b.at == nil && holds == num.Equal:
		for i, x := range xs {
			out[i] = bit(x == y) ^ flip
		}
	case b.at == nil:
		if holds == num.Greater {
			y, flip = y+1, flip^1
		}
		for i, x := range xs {
			out[i] = bit(x < y) ^ flip
		}
	case holds == num.Equal:
		for i, y := range b.at[:len(xs)] {
			out[i] = bit(xs[i] == y) ^ flip
		}
	default:
		ys := b.at[:len(xs)]
		if holds == num.Greater {
			xs, ys = ys, xs
		}
		for i := range out {
			out[i] = bit(xs[i] < ys[i]) ^ flip
		}
	}
	return vector{at: out, bound: 1}
}

// quotient returns n/d rounded, for a positive d.
func (s *scope) quotient(n, d vector, mode num.Rounding) vector {
	if d.is(1) {
		return n
	}
	x, y, out := s.pair(n, d)
	x, y = x[:len(out)], y[:len(out)]
	if max(n.bound, d.bound) < 1<<52 {
		// A quotient that is not whole is at least 1/d from a whole number, which is too far for a float to round it there.
		for i := range out {
			q := int64(float64(x[i]) / float64(y[i]))
			out[i] = q + (x[i]-q*y[i])>>63
		}
	} else {
		for i := range out {
			out[i] = x[i]/y[i] + (x[i]%y[i])>>63
		}
	}
	if mode != num.Floor {
		roundUp(out, x, y, mode)
	}
	if d.at == nil {
		return result(out, n.bound/float64(d.k)+1)
	}
	return result(out, n.bound)
}

// roundUp turns the floors of x/y into another rounding.
func roundUp(floors, x, y []int64, mode num.Rounding) {
	for i, q := range floors {
		below := x[i] - q*y[i]
		above := y[i] - below
		switch mode {
		case num.Ceil:
			q += bit(below > 0)
		case num.Trunc:
			q += bit(below > 0) & bit(x[i] < 0)
		case num.HalfAway:
			q += bit(below+bit(x[i] > 0) > above)
		default:
			q += bit(below+q&1 > above)
		}
		floors[i] = q
	}
}

// partition returns the lanes in which a truth is 1, and those in which it is 0. It must not be uniform.
func (s *scope) partition(truths vector) (yes, no []int64) {
	yes, no = s.alloc(s.lanes), s.alloc(s.lanes)
	held := 0
	for i, holds := range truths.at {
		yes[held], no[i-held] = int64(i), int64(i)
		held += int(holds)
	}
	return yes[:held], no[:s.lanes-held]
}

// lacking returns the lanes in which a truth is 0. It must not be uniform.
func (s *scope) lacking(truths vector) []int64 {
	lanes, found := s.alloc(s.lanes), 0
	for i, holds := range truths.at {
		lanes[found] = int64(i)
		found += int(1 - holds)
	}
	return lanes[:found]
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// lcm returns the least common multiple of two positive numbers, or 0 if that or a is 0 or too large for a common denominator.
func lcm(a, b int64) int64 {
	const mostCommon = 1 << 40
	if a == b || a == 0 || b == 1 {
		return a
	}
	if factor := b / gcd(a, b); a == 1 || float64(a)*float64(factor) <= mostCommon {
		return a * factor
	}
	return 0
}
