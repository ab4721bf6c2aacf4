package reward

// What it would take to list the values of the total one by one.

import (
	"math"

	"github.com/savant/savant/internal/base/num"
)

// Strides returns how many of the smallest gains that lie on a cycle take the total as far as x.
func (d *Distribution) Strides(x num.Num) float64 {
	stride, sccs := math.Inf(1), make([]int32, d.len())
	for scc := range d.graph(d.meter, everyEdge).SCCs(d.meter) {
		for _, v := range scc.Nodes {
			sccs[v] = scc.Nodes[0]
		}
	}
	for v := range d.len() {
		for _, e := range d.edgesOf(v) {
			if size := math.Abs(d.floats[e.Gain]); e.To > 0 && sccs[e.To] == sccs[v] && size > 0 {
				stride = min(stride, size)
			}
		}
	}
	return d.distance(x) / stride
}

// IsSparse reports whether the nodes are reached with few enough totals, on the way to x, to follow each in fractions.
func (d *Distribution) IsSparse(x num.Num) bool {
	const mostDense, mostFollowed = 3e8, 300_000
	type state struct {
		node  int32
		total float64 // in units
	}
	if d.unit.IsZero() {
		return false
	}
	unit, far := d.unit.Float64(), x.Float64()
	if d.direction != 0 && (d.distance(x)/unit+1)*float64(len(d.Edges)+1000) <= mostDense {
		return true
	}
	queue, isSeen := []state{{}}, map[state]bool{}
	for i := 0; i < len(queue) && len(queue) <= mostFollowed; i++ {
		d.meter.Spend(10 * len(d.edgesOf(queue[i].node)))
		for _, e := range d.edgesOf(queue[i].node) {
			next := state{e.To, queue[i].total + math.Round(d.floats[e.Gain]/unit)}
			if e.To >= 0 && !isSeen[next] && float64(d.direction)*(next.total*unit-far) <= 0 {
				isSeen[next], queue = true, append(queue, next)
			}
		}
	}
	return len(queue) <= mostFollowed
}
