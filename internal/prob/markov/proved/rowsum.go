package proved

import "math"

// RowSum is a weighted sum of rows of bounds. They are added several at a time, which saves loading and storing the sum.
type RowSum struct {
	weights []float64
	rows    [][]Bounds
	alike   []alikeRows
	free    [][]Bounds // the options with no reward
}

// alikeRows have the same weight, as the outcomes of an even roll do. So they are added before they are multiplied.
type alikeRows struct {
	weight float64
	rows   [mostAlike][]Bounds // the last may be nil
}

const fewestAlike, mostAlike = 4, 6

// gatherAlike moves the stretches of rows that have one weight to s.alike.
func (s *RowSum) gatherAlike() {
	s.alike = s.alike[:0]
	kept := 0
	for first := 0; first < len(s.rows); {
		end := first + 1
		for end < min(len(s.rows), first+mostAlike) && s.weights[end] == s.weights[first] {
			end++
		}
		if end-first >= fewestAlike {
			s.alike = append(s.alike, alikeRows{weight: s.weights[first]})
			copy(s.alike[len(s.alike)-1].rows[:], s.rows[first:end])
			first = end
			continue
		}
		s.weights[kept], s.rows[kept] = s.weights[first], s.rows[first]
		kept++
		first++
	}
	s.weights, s.rows = s.weights[:kept], s.rows[:kept]
}

// addTo sets out to some share of a row, plus the weighted sum.
func (r *alikeRows) addTo(out []Bounds, share float64, row []Bounds) {
	n, weight := len(out), r.weight
	row = row[:n]
	a, b, c, d := r.rows[0][:n], r.rows[1][:n], r.rows[2][:n], r.rows[3][:n]
	switch {
	case r.rows[4] == nil:
		for i := range out {
			out[i].Lo = share*row[i].Lo + weight*(a[i].Lo+b[i].Lo+c[i].Lo+d[i].Lo)
			out[i].Hi = share*row[i].Hi + weight*(a[i].Hi+b[i].Hi+c[i].Hi+d[i].Hi)
		}
	case r.rows[5] == nil:
		e := r.rows[4][:n]
		for i := range out {
			out[i].Lo = share*row[i].Lo + weight*(a[i].Lo+b[i].Lo+c[i].Lo+d[i].Lo+e[i].Lo)
			out[i].Hi = share*row[i].Hi + weight*(a[i].Hi+b[i].Hi+c[i].Hi+d[i].Hi+e[i].Hi)
		}
	default:
		e, f := r.rows[4][:n], r.rows[5][:n]
		for i := range out {
			out[i].Lo = share*row[i].Lo + weight*(a[i].Lo+b[i].Lo+c[i].Lo+d[i].Lo+e[i].Lo+f[i].Lo)
			out[i].Hi = share*row[i].Hi + weight*(a[i].Hi+b[i].Hi+c[i].Hi+d[i].Hi+e[i].Hi+f[i].Hi)
		}
	}
}

// Reset empties the sum.
func (s *RowSum) Reset() { s.weights, s.rows = s.weights[:0], s.rows[:0] }

// Add adds a row. For a sum, its weight must be above 0.
func (s *RowSum) Add(weight float64, row []Bounds) {
	s.weights, s.rows = append(s.weights, weight), append(s.rows, row)
}

// Into sets each of out to base plus the sum at its place, without widening it.
func (s *RowSum) Into(out []Bounds, base Bounds) {
	s.gatherAlike()
	alike := s.alike
	if len(alike) > 0 && len(s.rows) == 1 && base == (Bounds{}) {
		alike[0].addTo(out, s.weights[0], s.rows[0])
		alike = alike[1:]
	} else {
		s.unlikeInto(out, base)
	}
	for i := range alike {
		alike[i].addTo(out, 1, out)
	}
}

func (s *RowSum) unlikeInto(out []Bounds, base Bounds) {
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
		if weights[0] == 1 && base == (Bounds{}) {
			copy(out, rows[0])
			break
		}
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
	free := s.free[:0]
	for k, row := range s.rows {
		if s.weights[k] == 0 && aim != Either {
			free = append(free, row)
		}
	}
	s.free = free
	for first := 0; first < len(free); first += 3 {
		// An option may be taken twice, to make up the three.
		last := len(free) - 1
		bestOfThree(out, free[first], free[min(first+1, last)], free[min(first+2, last)], aim)
	}
	for k, row := range s.rows {
		for i := 0; i < len(out) && (s.weights[k] != 0 || aim == Either); i++ {
			out[i] = aim.Best(out[i], row[i].Shifted(s.weights[k]))
		}
	}
}

// bestOfThree compares bits, which for numbers that are at least 0 are in the same order. That takes no branch, and fewer steps than max on floats.
func bestOfThree(out, a, b, c []Bounds, aim Aim) {
	a, b, c = a[:len(out)], b[:len(out)], c[:len(out)]
	if aim == Maximize {
		for i := range out {
			out[i].Lo = math.Float64frombits(max(bits(out[i].Lo), bits(a[i].Lo), bits(b[i].Lo), bits(c[i].Lo)))
			out[i].Hi = math.Float64frombits(max(bits(out[i].Hi), bits(a[i].Hi), bits(b[i].Hi), bits(c[i].Hi)))
		}
		return
	}
	for i := range out {
		out[i].Lo = math.Float64frombits(min(bits(out[i].Lo), bits(a[i].Lo), bits(b[i].Lo), bits(c[i].Lo)))
		out[i].Hi = math.Float64frombits(min(bits(out[i].Hi), bits(a[i].Hi), bits(b[i].Hi), bits(c[i].Hi)))
	}
}

func bits(x float64) uint64 { return math.Float64bits(x) }
