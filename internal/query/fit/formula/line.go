package formula

import (
	"math"
	"slices"
)

// Point is a corner of a line that is made of segments.
type Point struct {
	X, Y Ratio
	// Bend is the exponent of the segment that ends here. It is 0 if that is straight,
	// and negative if the power is counted back from this end, so that the curve levels off.
	Bend Ratio
}

// BrokenLine joins the points, and goes on along the first segment and the last.
// It is shorter than its pieces, as each starts where the last one ends.
func BrokenLine(subject *Expr, points []Point) *Expr {
	var limits []Ratio
	var pieces []*Expr
	length := subject.Bits(1) + StartBits(points[0])
	for i, to := range points[1:] {
		piece := segment(subject, points[i], to)
		if i == 0 && to.Bend.N == 0 {
			piece = piece.Normal(1)
		}
		limits = append(limits, to.X)
		pieces = append(pieces, piece)
		length += SegmentBits(points[i], to, i+2 == len(points))
	}
	e := Cases(subject, slices.Clip(limits[:len(limits)-1]), pieces)
	e.price = length
	return e
}

// segment returns a + b * ((x - x0) / (x1 - x0))^p, or the straight line.
func segment(x *Expr, from, to Point) *Expr {
	exponent := to.Bend
	if exponent.N < 0 {
		from, to, exponent = to, from, exponent.Neg()
	}
	run := x.Minus(Constant(from.X))
	if exponent.N == 0 {
		slope, _ := Slope(from, to)
		return Add(Mul(Constant(slope), run), Constant(from.Y))
	}
	share := run.Over(Constant(to.X).Minus(Constant(from.X)))
	rise := Constant(to.Y).Minus(Constant(from.Y))
	return Add(Mul(rise, &Expr{op: opPow, args: []*Expr{share, Constant(exponent)}}), Constant(from.Y))
}

// Slope returns that of the line through two points, unless it is too long for a Ratio.
func Slope(from, to Point) (Ratio, bool) {
	slope, err := to.Y.Num().Sub(from.Y.Num()).Div(to.X.Num().Sub(from.X.Num()))
	r, ok := small(slope)
	return r, ok && err == nil
}

// Along returns the point at x on the line through p with that slope, unless it is too long for a Ratio.
func (p Point) Along(slope, x Ratio) (Point, bool) {
	y, ok := small(p.Y.Num().Add(slope.Num().Mul(x.Num().Sub(p.X.Num()))))
	return Point{X: x, Y: y}, ok
}

// StartBits is the length of a broken line before its first segment.
func StartBits(p Point) float64 { return CallBits + limitBits(p.X) + p.Y.Bits() }

// SegmentBits is the length of one segment. Designers choose its slope, or the value at its end with any bend.
func SegmentBits(from, to Point, isLast bool) float64 {
	slope, _ := Slope(from, to)
	byShape, byEnd := slope.Bits(), limitBits(to.X)+to.Y.Bits()+1
	if bend := to.Bend; bend.N != 0 {
		byShape = to.Y.Bits() + ExponentBits(Ratio{max(bend.N, -bend.N), bend.D})
		byEnd = math.Inf(1)
	}
	if !isLast {
		byShape += limitBits(to.X)
	}
	return 2*JoinBits + min(byShape, byEnd)
}
