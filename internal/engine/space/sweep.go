package space

// A large SCC is swept a row at a time. A row is read stale if a sweep reads it
// before it updates it. Only those rows carry anything from one sweep to the next,
// and every cycle passes one. So only they are widened in each sweep, by their own
// errors and by those of the rows that they are worked out from. Once they are
// proved, the others are solved from them. Until then, the rows that only their
// own block reads share their memory, which keeps it in the cache.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// sweptRow is a row's part in the sweeps.
type sweptRow struct {
	id          int32
	isReadStale bool
	isLocal     bool    // only its own block reads it, and not stale
	err         float64 // since the last rows that were widened
}

// sweepRows solves an SCC by sweeps, and reports whether they proved its bounds.
func (p *pass) sweepRows(rows []int32, nodes, edges int64) (isProved bool) {
	blocks := p.blocksOf(p.inSweepOrder(rows))
	p.allocateSwept(blocks)
	var sweeps *proved.Sweeps
	swept := proved.Nodes{Blocks: len(blocks)}
	swept.Sweep = func(block int) {
		for _, r := range blocks[block] {
			p.sweepRow(r, sweeps)
		}
	}
	swept.Each = func(block int, visit func(*bounds)) {
		for _, r := range blocks[block] {
			for i := 0; r.isReadStale && i < len(p.values[r.id]); i++ {
				visit(&p.values[r.id][i])
			}
		}
	}
	sweeps = proved.NewSweeps(swept, p.floor)
	for range p.mostSweeps(blocks, nodes, edges) {
		if sweeps.Next() == 0 {
			p.hasSwept = true
			p.finishSwept(blocks)
			return true
		}
	}
	for _, r := range slices.Concat(blocks...) {
		if !r.isLocal {
			p.free(p.values[r.id])
		}
		p.values[r.id] = nil
	}
	return false
}

func (p *pass) allocateSwept(blocks [][]sweptRow) {
	var shared [][]bounds // by place in a block
	for _, block := range blocks {
		for i, r := range block {
			width := p.rows[r.id].wanted.len()
			if !r.isLocal {
				p.values[r.id] = p.allocate(width)
				clear(p.values[r.id])
				continue
			}
			for len(shared) <= i {
				shared = append(shared, nil)
			}
			shared[i] = seqs.WithRoom(shared[i][:0], width)[:width]
			p.values[r.id] = shared[i]
		}
	}
}

func (p *pass) sweepRow(r sweptRow, sweeps *proved.Sweeps) {
	values := p.values[r.id]
	p.prepare(&p.rows[r.id])
	if !r.isReadStale {
		p.apply(r.id, values)
		return
	}
	p.x = slices.Grow(p.x[:0], len(values))[:len(values)]
	p.apply(r.id, p.x)
	sweeps.Update(values, p.x, r.err)
}

// finishSwept solves the rows that are not read stale.
func (p *pass) finishSwept(blocks [][]sweptRow) {
	for _, r := range slices.Concat(blocks...) {
		if r.isLocal {
			p.values[r.id] = p.allocate(p.rows[r.id].wanted.len())
		}
		if !r.isReadStale {
			p.solveRow(r.id)
		}
	}
}

// blocksOf groups sorted rows by their states. Each block has a row that counts as read stale, to show whether it moves.
func (p *pass) blocksOf(rows []int32) (blocks [][]sweptRow) {
	swept, places := make([]sweptRow, len(rows)), make(map[int32]int, len(rows))
	for i, id := range rows {
		swept[i].id = id
		places[id] = i
	}
	eachRead := func(i int, visit func(place int)) {
		for link := range p.rows[rows[i]].links.all {
			if p.isInside(link) {
				visit(places[p.links.to[link]])
			}
		}
	}
	for i := range rows {
		eachRead(i, func(place int) { swept[place].isReadStale = swept[place].isReadStale || place >= i })
	}
	for rest := swept; len(rest) > 0; {
		size := slices.IndexFunc(rest, func(r sweptRow) bool { return p.compareStates(rest[0].id, r.id) != 0 })
		if size < 0 {
			size = len(rest)
		}
		if !slices.ContainsFunc(rest[:size], func(r sweptRow) bool { return r.isReadStale }) {
			rest[size-1].isReadStale = true
		}
		blocks, rest = append(blocks, rest[:size]), rest[size:]
	}
	first := 0
	for _, block := range blocks {
		for i := first; i < first+len(block); i++ {
			r := &swept[i]
			eachRead(i, func(place int) {
				read := &swept[place]
				read.isLocal = read.isLocal && place >= first
				if !read.isReadStale {
					r.err = max(r.err, read.err)
				}
			})
			r.err += p.errorOf(&p.rows[r.id])
			r.isLocal = !r.isReadStale
		}
		first += len(block)
	}
	return blocks
}

// mostSweeps returns how many sweeps cost a fair part of what elimination would.
// That grows with the cube of a separator: the states of the blocks that one link can span.
func (v *solver) mostSweeps(blocks [][]sweptRow, nodes, edges int64) int {
	const workPerCube, fewest, mostPerLength = 3, 50, 64
	blockOf, reach, states := map[int32]int{}, 1, 0.0
	for block, rows := range blocks {
		widest := 0
		for _, r := range rows {
			blockOf[r.id] = block
			widest = max(widest, v.rows[r.id].wanted.len())
		}
		states += float64(widest)
	}
	for id, block := range blockOf {
		for link := range v.rows[id].links.all {
			if v.isInside(link) {
				reach = max(reach, block-blockOf[v.links.to[link]], blockOf[v.links.to[link]]-block)
			}
		}
	}
	separator := float64(reach) * min(math.Sqrt(states), states/float64(len(blocks)))
	work := workPerCube * separator * separator * separator
	if v.hasChoices {
		work *= proved.UsualPolicies
	}
	return fewest + int(min(work/float64(edges), mostPerLength*math.Sqrt(float64(nodes))))
}
