package linear

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The linear programs have few unknowns and many rows, which suits the dual
// simplex method: start at the best corner of a box that is surely large enough,
// and trade one of the corner's constraints for the most violated row until none is.

// Minimax returns the coefficients that make the largest of v's residuals least, and that residual.
func (b *Basis) Minimax(v []float64) (coefficients []float64, worst float64) {
	m := len(b.q)
	cost := make([]float64, m+1)
	cost[m] = 1
	point, _ := b.minimise(cost, v, 0)
	return b.coefficients(point[:m]), point[m]
}

// Range returns the least and the greatest that coefficient k can be while no residual of v exceeds width.
func (b *Basis) Range(k int, v []float64, width float64) (lo, hi float64, ok bool) {
	row := b.Sensitivity(k)
	if row == nil {
		return 0, 0, false
	}
	cost, norm := make([]float64, len(row)), floats.Norm(row, 2)
	floats.AddScaled(cost, 1/norm, row)
	least, okLeast := b.minimise(cost, v, width)
	floats.AddScaled(cost, -2/norm, row)
	most, okMost := b.minimise(cost, v, width)
	return floats.Dot(row, least), floats.Dot(row, most), okLeast && okMost
}

// minimise finds the cheapest coordinates that keep every residual within width.
// If cost has one entry more than the basis, that unknown is added to the width.
func (b *Basis) minimise(cost, v []float64, width float64) (point []float64, ok bool) {
	m := len(cost)
	c := newCorner(cost, 2*(floats.Norm(v, 2)+math.Sqrt(float64(len(v)))*(1+width+floats.Norm(v, math.Inf(1)))))
	residuals := make([]float64, len(v))
	normal := make([]float64, m)
	for range 30 * (m + 2) {
		copy(residuals, v)
		for j, q := range b.q {
			if q != nil {
				floats.AddScaled(residuals, -c.point[j], q)
			}
		}
		row := Largest(residuals)
		excess := math.Abs(residuals[row]) - width
		if m > len(b.q) {
			excess -= c.point[m-1]
			normal[m-1] = -1
		}
		if excess < 1e-9 {
			return c.point, true
		}
		for j, q := range b.q {
			if q != nil {
				normal[j] = -math.Copysign(1, residuals[row]) * q[row]
			}
		}
		if !c.enter(normal, excess) {
			break
		}
	}
	return c.point, false
}

// Largest returns the index of the entry that is farthest from 0.
func Largest(v []float64) int {
	at, most := 0, 0.0
	for i, x := range v {
		x = math.Abs(x)
		if x > most {
			at, most = i, x
		}
	}
	return at
}

// corner is where as many constraints meet as there are unknowns.
type corner struct {
	point  []float64
	edges  [][]float64 // edges[j] changes constraint j by 1, and keeps the others
	prices []float64   // the dual values, never negative
	shares []float64
}

func newCorner(cost []float64, size float64) *corner {
	m := len(cost)
	c := &corner{point: make([]float64, m), prices: make([]float64, m), shares: make([]float64, m)}
	c.edges = slices.Collect(slices.Chunk(make([]float64, m*m), m))
	for j, price := range cost {
		side := -math.Copysign(1, price)
		c.point[j], c.edges[j][j] = side*size, side
		c.prices[j] = math.Abs(price) + 1e-11*float64(j+1) // unequal, so that no pivot stalls
	}
	return c
}

// enter brings in a constraint that the point exceeds. It fails if the constraints contradict each other.
func (c *corner) enter(normal []float64, excess float64) bool {
	leaving := -1
	for j, edge := range c.edges {
		c.shares[j] = floats.Dot(normal, edge)
		if c.shares[j] > 1e-10 && (leaving < 0 || c.prices[j]*c.shares[leaving] < c.prices[leaving]*c.shares[j]) {
			leaving = j
		}
	}
	if leaving < 0 {
		return false
	}
	pivot := c.edges[leaving]
	floats.Scale(1/c.shares[leaving], pivot)
	c.prices[leaving] /= c.shares[leaving]
	for j, edge := range c.edges {
		if j != leaving {
			floats.AddScaled(edge, -c.shares[j], pivot)
			c.prices[j] = max(0, c.prices[j]-c.shares[j]*c.prices[leaving])
		}
	}
	floats.AddScaled(c.point, -excess, pivot)
	return true
}
