package linear

import (
	"math"
	"math/big"

	"github.com/savant/savant/internal/base/budget"
)

// Exact solves one system in whole numbers, for any number of right-hand sides.
type Exact interface {
	// Solve replaces b by the numerators of the solution, and returns their
	// denominator, which the caller must not change.
	Solve(b []*big.Int) *big.Int
}

// A system of up to this many rows is inverted outright.
const tinySystem = 10

// NewExact prepares the system whose rows have the given total weights.
func NewExact(m *budget.Meter, totals []*big.Int, moves Moves[*big.Int], direction Direction) Exact {
	diagonal := append([]*big.Int(nil), totals...)
	moves(func(from, to int32, weight *big.Int) {
		if from == to {
			diagonal[from] = new(big.Int).Sub(diagonal[from], weight)
		}
	})
	if direction == Forward {
		moves = moves.transposed()
	}
	a := &matrix[*big.Int]{}
	a.gather(len(totals), moves)
	if len(totals) <= tinySystem {
		return invert(a, diagonal)
	}
	return newLifter(m, a, diagonal)
}

// inverse is the inverse of a tiny matrix, over one denominator.
type inverse struct {
	rows        [][]big.Int
	denominator *big.Int
	sums        []big.Int
	product     big.Int
}

// invert uses Gauss-Jordan elimination without fractions: every division is exact (Bareiss).
func invert(a *matrix[*big.Int], diagonal []*big.Int) *inverse {
	n := a.size()
	rows := make([][]big.Int, n)
	for i := range rows {
		rows[i] = make([]big.Int, 2*n)
		rows[i][i].Set(diagonal[i])
		rows[i][n+i].SetInt64(1)
	}
	a.moves(func(i, j int32, weight *big.Int) { rows[i][j].Sub(&rows[i][j], weight) })
	determinant := big.NewInt(1)
	var product big.Int
	for k, pivotRow := range rows {
		for i, row := range rows {
			for j := k + 1; j < 2*n && i != k; j++ {
				row[j].Mul(&row[j], &pivotRow[k])
				row[j].Sub(&row[j], product.Mul(&row[k], &pivotRow[j]))
				row[j].Quo(&row[j], determinant)
			}
		}
		determinant.Set(&pivotRow[k])
	}
	common := new(big.Int).Set(determinant)
	for i := range rows {
		rows[i] = rows[i][n:]
		for j := range rows[i] {
			common.GCD(nil, nil, common, &rows[i][j])
		}
	}
	for _, row := range rows {
		for j := range row {
			row[j].Quo(&row[j], common)
		}
	}
	return &inverse{rows: rows, denominator: determinant.Quo(determinant, common), sums: make([]big.Int, n)}
}

func (v *inverse) Solve(b []*big.Int) *big.Int {
	for i, row := range v.rows {
		sum := v.sums[i].Mul(b[0], &row[0])
		for j := 1; j < len(row); j++ {
			sum.Add(sum, v.product.Mul(b[j], &row[j]))
		}
	}
	for i := range b {
		b[i].Set(&v.sums[i])
	}
	return v.denominator
}

// determinantBits bounds the size of an M-matrix's determinant by the product of its diagonal.
func determinantBits(diagonal []*big.Int) float64 {
	sum := 0.0
	for _, d := range diagonal {
		if d.IsUint64() {
			sum += math.Log2(float64(d.Uint64()))
		} else {
			sum += float64(d.BitLen())
		}
	}
	return sum
}
