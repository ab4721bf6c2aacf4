package space

// A row that leads back only to itself often has a stencil whose columns never
// lead back to one another, as when a log only fills up. One order of the columns
// then serves all the stencil's rows, whichever of its arms lead back, and they need no graph.

import "github.com/savant/savant/internal/prob/markov/proved"

// columnOrder is what is known of a stencil's columns.
type columnOrder struct {
	rows    int     // that have asked for it
	columns []int32 // each after all that it leads to, or nil if there is no such order
}

// orderOf returns the order of a row's stencil. It is not worth finding for one row alone.
func (v *solver) orderOf(r *row) []int32 {
	if v.orders == nil {
		v.orders = map[int32]*columnOrder{}
	}
	order := v.orders[r.stencil]
	if order == nil {
		order = new(columnOrder)
		v.orders[r.stencil] = order
	}
	order.rows++
	if order.rows == 2 {
		order.columns = v.sortColumns(&v.stencils[r.stencil], r.at.columns)
	}
	return order.columns
}

func (v *solver) sortColumns(t *stencil, of *columns) (sorted []int32) {
	var graph proved.Graph
	graph.Reset()
	for column := range t.held.all {
		list := t.list(column)
		for _, e := range v.entries[list.lo:list.hi] {
			next := v.points[v.armKeys.at(t.arms[e.arm])[0]]
			for to := e.first; next.columns == of && to < e.first+e.count; to++ {
				if to != column && t.held.has(to) {
					graph.AddEdge(to-t.held.lo, 0)
				}
			}
		}
		graph.AddChance(0, 0)
	}
	for scc := range graph.SCCs(v.meter) {
		if scc.IsCyclic {
			return nil
		}
		if column := t.held.lo + scc.Nodes[0]; t.list(column).len() > 0 {
			sorted = append(sorted, column)
		}
	}
	return sorted
}

// solveInOrder solves an SCC of one row, if it is such a row.
func (p *pass) solveInOrder(id int32) (isSolved bool) {
	const mostSkipped = 8 // columns of the order, for each that the row has
	r := &p.rows[id]
	if r.stencil < 0 || r.at.kind == choosing || p.least > 0 {
		return false
	}
	order := p.orderOf(r)
	if order == nil || len(order) > mostSkipped*r.explored.len() {
		return false
	}
	p.meter.Spend(2 * p.prepare(r))
	values := p.allocate(r.wanted.len())
	p.apply(id, values)
	links, err := p.links.to[r.links.lo:r.links.hi], p.errorOf(r)
	for _, column := range order {
		if !r.explored.has(column) {
			continue
		}
		sum, leak := values[column-r.wanted.lo], 0.0
		for _, e := range p.entriesOf(r, column) {
			if links[e.arm] != id {
				leak += e.mass
				continue
			}
			for i, chance := range p.chancesOf(e) {
				if to := e.first + int32(i); to != column {
					sum = sum.Plus(chance, values[to-r.wanted.lo])
					leak += chance
				}
			}
		}
		if leak < proved.LeastLeak {
			p.free(values)
			return false
		}
		values[column-r.wanted.lo] = sum.Repeated(leak, err)
	}
	p.values[id] = values
	return true
}
