package space

// Rows that lie on no cycle, and that do not read one another, are solved side by
// side. A row's values do not depend on who works them out, so the answer is the same on any number of cores.

import (
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/savant/savant/internal/prob/markov/proved"
)

// batch is an SCC with a cycle, or rows that can be solved in any order.
type batch struct {
	rows     []int32
	isCyclic bool
}

func (v *solver) hasCycles() bool {
	return slices.ContainsFunc(v.batches, func(b batch) bool { return b.isCyclic })
}

// inBatches gathers rows by their depth within a stretch of SCCs. The stretch is short, so that values are still freed soon.
func (s *space) inBatches(sccs iter.Seq[proved.SCC]) (batches []batch) {
	const nodesPerStretch, rowsPerStretch = 1 << 22, 1024
	after := make([]int32, len(s.rows)) // by row: the first batch that may read it
	var first, nodes, rows int
	for scc := range sccs {
		if scc.IsCyclic || nodes > nodesPerStretch || rows > rowsPerStretch {
			first, nodes, rows = len(batches), 0, 0
		}
		if scc.IsCyclic {
			batches = append(batches, batch{scc.Nodes, true})
			first++
			continue
		}
		id := scc.Nodes[0]
		r, at := &s.rows[id], first
		for _, to := range s.links.to[r.links.lo:r.links.hi] {
			if to >= 0 {
				at = max(at, int(after[to]))
			}
		}
		if at == len(batches) {
			batches = append(batches, batch{})
		}
		batches[at].rows, after[id] = append(batches[at].rows, id), int32(at+1)
		nodes, rows = nodes+r.wanted.len(), rows+1
	}
	return batches
}

func (p *pass) solveRows(rows []int32) {
	const stepsPerHelper = 20_000
	steps := 0
	for _, id := range rows {
		steps += p.prepare(&p.rows[id])
		p.values[id] = p.allocate(p.rows[id].wanted.len())
	}
	// A worker of a table has the other cores busy already.
	if steps < stepsPerHelper || p.meter.Pass != nil {
		for _, id := range rows {
			p.solveRow(id)
		}
		return
	}
	var taken atomic.Int64
	work := func(p *pass) {
		for i := taken.Add(1); i <= int64(len(rows)); i = taken.Add(1) {
			p.solveRow(rows[i-1])
		}
	}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(rows)-1, steps/stepsPerHelper) {
		helper := p.with(new(scratch))
		group.Go(func() { work(helper) })
	}
	work(p)
	group.Wait()
}

// with returns the same pass, for a goroutine with other scratch.
func (p pass) with(own *scratch) *pass {
	p.scratch = own
	if p.weight != nil {
		p.weight = p.weight.with(own)
	}
	return &p
}

func (p *pass) solveRow(id int32) {
	values := p.values[id]
	p.apply(id, values)
	if err := p.errorOf(&p.rows[id]); err > 0 {
		widen(values, err)
	}
}

func widen(values []bounds, err float64) {
	for i := range values {
		values[i] = values[i].Widened(err)
	}
}
