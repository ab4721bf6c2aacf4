package proved

import "math"

// RowSum is a weighted sum of rows of bounds. They are added several at a time, which saves loading and storing the sum.
type RowSum struct {
	weights []float64
	rows    [][]Bounds
}

// Reset empties the sum.
func (s *RowSum) Reset() { s.weights, s.rows = s.weights[:0], s.rows[:0] }

// Add adds a row. For a sum, its weight must be above 0.
func (s *RowSum) Add(weight float64, row []Bounds) {
	s.weights, s.rows = append(s.weights, weight), append(s.rows, row)
}

// Into sets each of out to base plus the sum at its place, without widening it.
func (s *RowSum) Into(out []Bounds, base Bounds) {
	weights, rows := s.weights, s.rows
	first := len(rows) % 3
	if first == 0 {
		first = min(len(rows), 3)
	}
	switch first {
	case 0:
		for i := range out {
			out[i] = base
		}
	case 1:
		for i, x := range rows[0][:len(out)] {
			out[i] = base.Plus(weights[0], x)
		}
	case 2:
		a, b, x, y := rows[0][:len(out)], rows[1][:len(out)], weights[0], weights[1]
		for i := range out {
			out[i] = base.Plus(x, a[i]).Plus(y, b[i])
		}
	default:
		a, b, c := rows[0][:len(out)], rows[1][:len(out)], rows[2][:len(out)]
		x, y, z := weights[0], weights[1], weights[2]
		for i := range out {
			out[i] = base.Plus(x, a[i]).Plus(y, b[i]).Plus(z, c[i])
		}
	}
	for ; first < len(rows); first += 3 {
		addThree(out, rows[first:], weights[first:])
	}
}

func addThree(out []Bounds, rows [][]Bounds, weights []float64) {
	a, b, c := rows[0][:len(out)], rows[1][:len(out)], rows[2][:len(out)]
	x, y, z := weights[0], weights[1], weights[2]
	for i := range out {
		out[i].Lo += x*a[i].Lo + y*b[i].Lo + z*c[i].Lo
		out[i].Hi += x*a[i].Hi + y*b[i].Hi + z*c[i].Hi
	}
}

// BestInto takes the rows for options, and their weights for rewards. It sets each of out to the best of base and those at its place.
func (s *RowSum) BestInto(out []Bounds, base Bounds, aim Aim) {
	for i := range out {
		out[i] = base
	}
	for k, row := range s.rows {
		row, reward := row[:len(out)], s.weights[k]
		switch {
		case aim == Maximize && reward == 0:
			for i, x := range row {
				out[i] = Bounds{greater(out[i].Lo, x.Lo), greater(out[i].Hi, x.Hi)}
			}
		case aim == Maximize:
			for i, x := range row {
				out[i] = Bounds{greater(out[i].Lo, x.Lo+reward), greater(out[i].Hi, x.Hi+reward)}
			}
		default:
			for i, x := range row {
				out[i] = aim.Best(out[i], x.Shifted(reward))
			}
		}
	}
}

// greater is max for numbers that are at least 0, whose bits are in the same order. It takes no branch, and fewer steps than max.
func greater(a, b float64) float64 {
	return math.Float64frombits(max(math.Float64bits(a), math.Float64bits(b)))
}
