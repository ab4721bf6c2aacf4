package reward

// The transform of the total, the mean of exp(s × total) over the accepted runs,
// solves the chain's equations with each chance multiplied by exp(s × gain).
// Their elimination is recorded once, as a straight-line program, and run for
// each s. Where s is imaginary no term is larger than it is at s = 0, so one run
// on magnitudes bounds the rounding errors at every frequency.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/prob/markov/proved"
)

// transform is the program. Its first slots hold the factor of each gain, and the next holds 1.
type transform struct {
	steps       []instruction
	slots       int32
	one, result int32
}

// instruction adds scale × a × b to a slot or, with no scale, sets it to 1 / (1 - a).
type instruction struct {
	to, a, b int32
	scale    float64
}

const (
	mostInstructions = 1 << 18
	unset            = -1
)

// add adds a product to a slot, which it makes first if that is unset.
func (t *transform) add(to *int32, scale float64, a, b int32) {
	if *to == unset {
		*to = t.slots
		t.slots++
	}
	t.steps = append(t.steps, instruction{*to, a, b, scale})
}

// newTransform returns nil if the program would be too long.
func (d *Distribution) newTransform() *transform {
	if len(d.Edges) > mostInstructions {
		return nil
	}
	t := &transform{one: int32(len(d.Gains)), slots: int32(len(d.Gains)) + 1}
	values := slices.Repeat([]int32{unset}, int(d.len()))
	for scc := range d.graph(d.meter, everyEdge).SCCs(d.meter) {
		if !t.solve(d, scc.Nodes, values) {
			return nil
		}
	}
	if t.result = values[0]; t.result == unset {
		return nil
	}
	return t
}

// solve records the solution of an SCC, and sets the slots of its nodes' values. One that is 0 stays unset.
func (t *transform) solve(d *Distribution, nodes, values []int32) bool {
	type entry struct{ column, slot int32 }
	n := int32(len(nodes))
	place := make(map[int32]int32, n)
	for i, v := range nodes {
		place[v] = int32(i)
	}
	// The last column is the right-hand side.
	row, uppers, inverses := slices.Repeat([]int32{unset}, int(n)+1), make([][]entry, n), make([]int32, n)
	for i, v := range nodes {
		d.meter.Spend(len(row)/movesPerStep + 4*len(d.edgesOf(v)))
		for _, e := range d.edgesOf(v) {
			column, isInside := place[e.To]
			switch chance := max(e.Chance, faint); {
			case isInside:
				t.add(&row[column], chance, e.Gain, t.one)
			case d.counts(e):
				t.add(&row[n], chance, e.Gain, t.one)
			case e.To >= 0 && values[e.To] != unset:
				t.add(&row[n], chance, e.Gain, values[e.To])
			}
		}
		inverses[i] = t.one
		for k := range row {
			switch {
			case row[k] == unset:
			case k < i:
				share := int32(unset)
				t.add(&share, 1, row[k], inverses[k])
				for _, e := range uppers[k] {
					t.add(&row[e.column], 1, share, e.slot)
				}
			case k == i:
				inverses[i] = unset
				t.add(&inverses[i], 0, row[k], row[k])
			default:
				uppers[i] = append(uppers[i], entry{int32(k), row[k]})
			}
			row[k] = unset
		}
		if len(t.steps) > mostInstructions {
			return false
		}
	}
	for i, v := range slices.Backward(nodes) {
		sum := int32(unset)
		for _, e := range slices.Backward(uppers[i]) {
			if e.column == n {
				sum = e.slot
			} else if value := values[nodes[e.column]]; value != unset {
				t.add(&sum, 1, e.slot, value)
			}
		}
		if sum == unset || inverses[i] == t.one {
			values[v] = sum
		} else {
			t.add(&values[v], 1, sum, inverses[i])
		}
	}
	return true
}

// magnitude bounds the size of a number, both as it is and as it is computed, and the distance between the two.
type magnitude struct{ size, error float64 }

// bound runs the program on magnitudes. The result is infinite if the transform may diverge.
func (t *transform) bound(factor func(gain int) magnitude) magnitude {
	const slack = 16 * roundoff // for one instruction on complex numbers, with a rounded chance
	slots := make([]magnitude, t.slots)
	for i := range int(t.one) {
		slots[i] = factor(i)
	}
	slots[t.one].size = 1
	for _, step := range t.steps {
		to, a, b := &slots[step.to], slots[step.a], slots[step.b]
		if step.scale > 0 {
			to.size += step.scale * a.size * b.size
			to.error += step.scale * (a.size*b.error + b.size*a.error)
		} else if a.size < 1 {
			to.size = 1 / (1 - a.size)
			to.error = a.error * to.size * to.size
		} else {
			return magnitude{math.Inf(1), math.Inf(1)}
		}
		to.size = to.size*(1+slack) + proved.Tiny
		to.error = to.error*(1+slack) + to.size*slack + faint
	}
	return slots[t.result]
}

// The program is run on this many frequencies at once.
const batchSize = 32

type batch [batchSize]complex128

// run returns the result, given slots that begin with the factors.
func (t *transform) run(slots []batch) *batch {
	clear(slots[t.one:])
	for i := range slots[t.one] {
		slots[t.one][i] = 1
	}
	for _, step := range t.steps {
		to, a, b := &slots[step.to], &slots[step.a], &slots[step.b]
		switch {
		case step.scale == 0:
			for i := range to {
				re, im := 1-real(a[i]), imag(a[i])
				to[i] = scaled(complex(re, im), 1/(re*re+im*im))
			}
		case step.b == t.one:
			for i := range to {
				to[i] += scaled(a[i], step.scale)
			}
		default:
			for i := range to {
				to[i] += scaled(a[i]*b[i], step.scale)
			}
		}
	}
	return &slots[t.result]
}

func scaled(z complex128, by float64) complex128 { return complex(real(z)*by, imag(z)*by) }

// turned returns the point on the unit circle after that many full turns.
func turned(turns float64) complex128 {
	sin, cos := math.Sincos(2 * math.Pi * (turns - math.Round(turns)))
	return complex(cos, sin)
}

// turnError bounds the error of a product of two such points, for turns that were rounded a few times.
func turnError(turns float64) float64 { return (32 + 64*math.Abs(turns)) * roundoff }
