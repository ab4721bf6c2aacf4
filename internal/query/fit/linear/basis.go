// Package linear solves the small dense problems of curve fitting: least squares,
// and linear programs over a band of allowed residuals. Both work in an orthonormal
// basis, as the columns of a fit are often nearly parallel.
//
// The vector kernels are gonum's, but its solvers do not serve. A search solves some hundred thousand
// of these problems, and lp.Simplex takes about 20 times as long for each (BenchmarkAgainstGonum).
// mat.QR cannot leave out a dependent column, and the shapes that are tried often have one.
package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Basis is a QR factorisation, built a column at a time by Gram-Schmidt.
// A column that depends on earlier ones is left out, and its coefficient is 0.
type Basis struct {
	q       [][]float64 // nil for a column that was left out
	r       [][]float64 // r[j][i], for i <= j, is the part of column j along q[i]
	storage []float64
}

// Reset empties the basis and keeps its memory.
func (b *Basis) Reset() { b.q, b.r, b.storage = b.q[:0], b.r[:0], b.storage[:0] }

// Add appends a column, which the basis takes over.
func (b *Basis) Add(column []float64) {
	start := len(b.storage)
	b.storage = append(b.storage, make([]float64, len(b.q)+1)...)
	parts := b.storage[start:]
	before := floats.Dot(column, column)
	b.Remove(column, parts)
	after := floats.Dot(column, column)
	if after < 1e-8*before { // so much has cancelled that the rest needs a second pass
		b.Remove(column, parts)
		after = floats.Dot(column, column)
	}
	b.r = append(b.r, parts)
	if !(after > 1e-24*before) {
		b.q = append(b.q, nil)
		return
	}
	norm := math.Sqrt(after)
	parts[len(b.q)] = norm
	floats.Scale(1/norm, column)
	b.q = append(b.q, column)
}

// Remove takes from v all that the basis explains, and adds the amounts to parts, which may be nil.
func (b *Basis) Remove(v, parts []float64) {
	for i, q := range b.q {
		if q == nil {
			continue
		}
		part := floats.Dot(q, v)
		floats.AddScaled(v, -part, q)
		if parts != nil {
			parts[i] += part
		}
	}
}

// Solve returns the coefficients of the columns that come nearest to v, and leaves the residual in v.
func (b *Basis) Solve(v []float64) []float64 {
	parts := make([]float64, len(b.q))
	b.Remove(v, parts)
	return b.coefficients(parts)
}

// coefficients turns coordinates in the basis into coefficients of the columns, in place.
func (b *Basis) coefficients(z []float64) []float64 {
	for j := len(z) - 1; j >= 0; j-- {
		if b.q[j] == nil {
			z[j] = 0
			continue
		}
		z[j] /= b.r[j][j]
		floats.AddScaled(z[:j], -z[j], b.r[j][:j])
	}
	return z
}

// Sensitivity returns how coefficient k follows each coordinate, or nil if its column was left out.
// Its length is the standard error of the coefficient, for residuals of size 1.
func (b *Basis) Sensitivity(k int) []float64 {
	if b.q[k] == nil {
		return nil
	}
	row := make([]float64, len(b.q))
	row[k] = 1 / b.r[k][k]
	for j := k + 1; j < len(row); j++ {
		if b.q[j] != nil {
			row[j] = -floats.Dot(row[:j], b.r[j][:j]) / b.r[j][j]
		}
	}
	return row
}
