package formula

import "slices"

// Point is a corner of a broken line.
type Point struct{ X, Y Ratio }

// BrokenLine joins the points with straight lines, and goes on along the first and the last.
// It is shorter than its pieces, as each starts where the last one ends.
func BrokenLine(subject *Expr, points []Point) *Expr {
	var limits []Ratio
	var pieces []*Expr
	length := StartBits(points[0])
	for i, to := range points[1:] {
		from := points[i]
		slope, _ := Slope(from, to)
		piece := Add(Mul(Constant(slope), Add(subject, Constant(from.X.Neg()))), Constant(from.Y))
		if i == 0 {
			if plain := Add(Mul(Constant(slope), subject), Mul(Constant(slope), Constant(from.X.Neg())), Constant(from.Y)); plain.Bits(1) <= piece.Bits(1) {
				piece = plain
			}
		}
		limits, pieces = append(limits, to.X), append(pieces, piece)
		length += SegmentBits(from, to, i+2 == len(points))
	}
	e := Cases(subject, slices.Clip(limits[:len(limits)-1]), pieces)
	e.lineBits = length
	return e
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
	return Point{x, y}, ok
}

// StartBits is the length of a broken line before its first segment.
func StartBits(p Point) float64 { return CallBits + limitBits(p.X) + p.Y.Bits() }

// SegmentBits is the length of one segment. Designers choose either its slope or the value at its end.
func SegmentBits(from, to Point, isLast bool) float64 {
	slope, _ := Slope(from, to)
	bySlope, byEnd := slope.Bits(), limitBits(to.X)+to.Y.Bits()+1
	if !isLast {
		bySlope += limitBits(to.X)
	}
	return 2*JoinBits + min(bySlope, byEnd)
}
