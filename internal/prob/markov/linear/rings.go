package linear

// A turn in which both sides miss comes back to where it began, through a few
// rows. Any order of those has a step back that much of the flow takes. So rows
// whose likeliest moves form a short ring stay together, and are solved as one.

const longestRing = 8

// likeliest returns where a row most likely leads, and that chance.
func (r *Rows) likeliest(i int32) (to int32, chance float64) {
	columns, chances := r.row(i)
	best := 0
	for k := range columns {
		if chances[k] > chances[best] {
			best = k
		}
	}
	return columns[best], chances[best]
}

// findRings returns, for each row and for the way out, the first row of its ring and the next. A row in no ring is both itself.
func findRings(a *Rows) (first, next []int32) {
	n := a.size()
	first, next = make([]int32, n+1), make([]int32, n+1)
	for i := range n {
		first[i] = i
		next[i], _ = a.likeliest(i)
	}
	first[n], next[n] = n, n
	isInRing := make([]bool, n)
	for i := range n {
		j := next[i]
		for steps := 1; j > i && j < n && steps < longestRing; steps++ {
			j = next[j]
		}
		if j == i {
			isInRing[i] = true
			for member := next[i]; member != i; member = next[member] {
				first[member], isInRing[member] = i, true
			}
		}
	}
	for i := range n {
		if !isInRing[i] {
			next[i] = i
		}
	}
	return first, next
}

// ring is rows that stand together, each of which leads to the next, and the last to the first.
type ring struct {
	first, end int32
	laps       float64 // 1 / (1 - the chance of going round)
}

// ringsIn returns the rings of rows that are in their final order, and each row's chance of going on round its ring.
func ringsIn(a *Rows) (rings []ring, onward []float64) {
	onward = make([]float64, a.size())
	first := int32(0) // of the rows that each lead to the next
	for i := range a.size() {
		var to int32
		to, onward[i] = a.likeliest(i)
		if to == i+1 {
			continue
		}
		if first <= to && to <= i && i-to < longestRing {
			round := 1.0
			for _, chance := range onward[to : i+1] {
				round *= chance
			}
			if round < 1 {
				rings = append(rings, ring{to, i + 1, 1 / (1 - round)})
			}
		}
		first = i + 1
	}
	return rings, onward
}
