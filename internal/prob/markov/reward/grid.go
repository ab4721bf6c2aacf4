package reward

// On a grid every gain is a whole number of cells, and none is negative: the
// least gain of the first move and of the last are taken out, and a total that
// only falls is mirrored. Chance is then pushed forward a cell at a time. Within
// a cell it follows the moves that gain nothing, in topological order, once
// their cycles have been eliminated. The cells ahead are kept in a ring.
//
// Only positive numbers are added and multiplied, so the relative error is at
// most the roundings on the longest path, however small a chance is.

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
)

// grid is a chain on a grid, part of the way through.
type grid struct {
	*Distribution
	step  num.Num
	base  int64 // the cell of the least total
	nodes []int32
	rows  []gridRow // beside nodes
	moves []move

	ring     []float64 // for each cell ahead: the chance at each node, and then that of being accepted there
	at       int       // where the present cell begins in the ring
	cell     int64     // counted from base
	beyond   bounds    // the chance that has leapt past the last cell, and will be accepted
	active   window    // holds every node that has chance in the ring
	reached  window    // by the moves made since the ring last came round
	spent    int64
	perCell  float64 // the roundings that chance may undergo in one cell
	once     float64 // and those that do not grow with the cells
	shortest int64   // of the moves that gain
}

type gridRow struct {
	first, end int32 // in moves
	targets    window
	leaps      bounds // what it adds to beyond
}

type move struct {
	offset int // in the ring, from the present cell
	chance float64
}

// window is the nodes from lo to hi.
type window struct{ lo, hi int32 }

var noNodes = window{math.MaxInt32, -1}

func (w window) hull(other window) window { return window{min(w.lo, other.lo), max(w.hi, other.hi)} }

// hop is an Edge on a grid.
type hop struct {
	to     int32
	cells  int64
	chance float64
}

const (
	mostInRing = 1 << 24
	mostCells  = 1 << 60
	// A chance below faint is dropped, which spares subnormal numbers. All of them together are below dropped.
	faint, dropped = 1e-290, 1e-270
	// cellWork is the work of passing one cell, in moves.
	cellWork = 4
)

// newGrid rounds the gains in a mode, and keeps the totals up to far. It returns nil if that takes too much work or room.
func (d *Distribution) newGrid(step num.Num, mode num.Rounding, far num.Num, work int64) *grid {
	g := &grid{Distribution: d, step: step}
	cells := make([]int64, len(d.Gains))
	for i, gain := range d.Gains {
		end, _ := gain.Lower()
		if mode == num.Ceil {
			end, _ = gain.Upper()
		}
		cells[i] = d.direction * clamped(quotient(end, step).Round(mode))
		if max(cells[i], -cells[i]) == mostCells {
			return nil
		}
	}
	first, last := levels(d, cells)
	g.base = first + last
	reach := d.direction*clamped(quotient(far, step).Round(num.Floor)) + 1 - g.base
	hops := func(v int32) (row []hop) {
		for _, e := range d.edgesOf(v) {
			h := hop{e.To, cells[e.Gain], e.Chance}
			if v == 0 {
				h.cells -= first
			}
			if d.counts(e) {
				h.cells -= last
			}
			row = append(row, h)
		}
		return row
	}
	free := d.graph(d.meter, func(v int32, e Edge) bool { return v == 0 || cells[e.Gain] == 0 })
	rows, groups := make([][]hop, d.len()), [][]int32{}
	roundings := make([]float64, d.len())
	for scc := range free.SCCs(d.meter) {
		for _, v := range scc.Nodes {
			rows[v] = hops(v)
		}
		if scc.IsCyclic && !g.eliminate(scc.Nodes, rows, roundings, work) {
			return nil
		}
		groups = append(groups, scc.Nodes)
	}
	g.countRoundings(groups, rows, roundings)
	for _, group := range slices.Backward(groups) {
		g.nodes = append(g.nodes, group...)
	}
	if !g.lay(rows, reach) {
		return nil
	}
	return g
}

func clamped(whole num.Num) int64 {
	n, _ := whole.Max(num.Int(-mostCells)).Min(num.Int(mostCells)).Int64()
	return n
}

// levels returns the least gain of a first move, and then the least that is left of a move that is accepted.
func levels[T int64 | float64](d *Distribution, gains []T) (first, last T) {
	first = gains[d.Edges[0].Gain]
	for _, e := range d.edgesOf(0) {
		first = min(first, gains[e.Gain])
	}
	isFound := false
	for i, e := range d.Edges {
		gain := gains[e.Gain]
		if i < int(d.First[1]) {
			gain -= first
		}
		if d.counts(e) && (!isFound || gain < last) {
			last, isFound = gain, true
		}
	}
	return first, last
}

// eliminate rewrites the rows of an SCC of moves that gain nothing, so that those lead only to its later nodes.
// It never subtracts, so an error in a row changes where the SCC is left by at most twice that: see package proved.
func (g *grid) eliminate(nodes []int32, rows [][]hop, roundings []float64, work int64) bool {
	const workPerHop = 40
	place := map[int32]int{}
	rank := func(h hop) int {
		if i, isDone := place[h.to]; isDone && h.cells == 0 {
			return i
		}
		return len(nodes)
	}
	for i, v := range nodes {
		row, errors := rows[v], len(rows[v])+chanceRoundings
		for {
			row = merged(row)
			g.meter.Spend(len(row) * workPerHop / movesPerStep)
			if g.spent += int64(len(row)) * workPerHop; g.spent > work {
				return false
			}
			earliest := slices.MinFunc(row, func(a, b hop) int { return rank(a) - rank(b) })
			if rank(earliest) >= i {
				break
			}
			row = slices.DeleteFunc(row, func(h hop) bool { return h == earliest })
			for _, h := range rows[earliest.to] {
				row = append(row, hop{h.to, h.cells, h.chance * earliest.chance})
			}
			errors += 2
		}
		row = slices.DeleteFunc(row, func(h hop) bool { return h.to == v && h.cells == 0 })
		leaves := 0.0
		for _, h := range row {
			leaves += h.chance
		}
		if leaves < math.Sqrt(faint) {
			return false
		}
		for k := range row {
			row[k].chance /= leaves
		}
		rows[v], place[v], roundings[v] = row, i, float64(2*errors+len(row)*len(nodes))
	}
	return true
}

// merged adds up the hops that go to the same place.
func merged(row []hop) []hop {
	slices.SortStableFunc(row, func(a, b hop) int { return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.cells, b.cells)) })
	kept := row[:1]
	for _, h := range row[1:] {
		if last := &kept[len(kept)-1]; last.to == h.to && last.cells == h.cells {
			last.chance += h.chance
		} else {
			kept = append(kept, h)
		}
	}
	return kept
}

// countRoundings finds the longest path through one cell. The groups are the SCCs, downstream first.
func (g *grid) countRoundings(groups [][]int32, rows [][]hop, own []float64) {
	for _, row := range rows {
		for _, h := range row {
			if h.to >= 0 {
				own[h.to]++
			}
			g.once++
		}
	}
	longest := make([]float64, len(rows))
	for _, group := range groups {
		inside, after := 0.0, 0.0
		for _, v := range group {
			inside += own[v] + chanceRoundings
			for _, h := range rows[v] {
				if h.to >= 0 && h.cells == 0 {
					after = max(after, longest[h.to])
				}
			}
		}
		for _, v := range group {
			longest[v] = inside + after
		}
		if group[0] != 0 {
			g.perCell = max(g.perCell, inside+after)
		}
	}
	g.once += longest[0]
}

// lay makes the ring and the moves in it. A move of more than reach cells leaps beyond.
func (g *grid) lay(rows [][]hop, reach int64) bool {
	width, position := len(g.nodes)+1, make([]int32, len(g.nodes))
	for i, v := range g.nodes {
		position[v] = int32(i)
	}
	longest := int64(0)
	g.shortest = mostCells
	for _, v := range g.nodes {
		row := gridRow{first: int32(len(g.moves)), targets: noNodes}
		for _, h := range rows[v] {
			column := int32(width - 1)
			switch {
			case h.to < 0 && !g.accepts[^h.to]:
				continue
			case h.cells > reach:
				row.leaps = row.leaps.Plus(h.chance, g.acceptance(h.to))
				continue
			case h.cells >= int64(mostInRing/width):
				return false
			case h.to >= 0:
				column = position[h.to]
				row.targets = row.targets.hull(window{column, column})
			}
			if h.cells > 0 && h.to >= 0 {
				g.shortest = min(g.shortest, h.cells)
			}
			longest = max(longest, h.cells)
			g.moves = append(g.moves, move{int(h.cells)*width + int(column), h.chance})
		}
		row.end = int32(len(g.moves))
		g.rows = append(g.rows, row)
	}
	size := int(longest+1) * width
	if int64(size)*8 > g.meter.Memory {
		return false
	}
	g.meter.Spend(len(g.moves) + size/movesPerStep)
	g.ring = make([]float64, size)
	g.ring[position[0]] = 1
	g.active, g.reached = window{position[0], position[0]}, noNodes
	return true
}

// advance passes the present cell, and returns the chance that a run is accepted with that total.
func (g *grid) advance() float64 {
	ring, width := g.ring, len(g.rows)+1
	here, work := ring[g.at:][:width], cellWork
	for v := g.active.lo; v <= g.active.hi; v++ {
		chance := here[v]
		here[v] = 0
		if chance < faint {
			continue
		}
		row := &g.rows[v]
		for _, m := range g.moves[row.first:row.end] {
			to := g.at + m.offset
			if to >= len(ring) {
				to -= len(ring)
			}
			ring[to] += chance * m.chance
		}
		if row.leaps.Hi > 0 {
			g.beyond = g.beyond.Plus(chance, row.leaps)
			g.once++
		}
		g.reached = g.reached.hull(row.targets)
		g.active.hi = max(g.active.hi, row.targets.hi)
		work += 2 + int(row.end-row.first)
	}
	work += int(max(g.active.hi-g.active.lo, 0)) / 2
	g.active.lo = min(g.active.lo, g.reached.lo)
	accepted := here[width-1]
	here[width-1] = 0
	if g.at += width; g.at == len(ring) {
		g.at, g.active, g.reached = 0, g.reached, noNodes
	}
	g.cell++
	g.spent += int64(work)
	g.meter.Spend(1 + work/movesPerStep)
	return accepted
}

// relativeError bounds that of a sum of chances from the cells passed so far.
func (g *grid) relativeError() float64 {
	roundings := float64(g.cell/g.shortest+2)*g.perCell + float64(g.cell) + g.once + 4
	return math.Expm1(roundings*roundoff) * (1 + 1e-9)
}

func (g *grid) widened(b bounds) bounds {
	b = b.Widened(g.relativeError())
	return bounds{Lo: b.Lo, Hi: b.Hi + dropped}
}

// pending returns the chance that a run is accepted with a total in a cell still to come.
func (g *grid) pending() bounds {
	width, all := len(g.rows)+1, g.beyond
	g.meter.Spend(len(g.ring) / movesPerStep)
	for i, chance := range g.ring {
		if chance == 0 {
			continue
		}
		worth := bounds{Lo: 1, Hi: 1}
		if i%width < len(g.nodes) {
			worth = g.acceptance(g.nodes[i%width])
		}
		all = all.Plus(chance, worth)
		g.once++
	}
	return g.widened(all)
}

// outruns reports whether reaching a cell would take more than some work, going by the cells passed so far.
func (g *grid) outruns(cell, work int64) bool {
	return g.spent > work/16 && float64(g.spent)*float64(max(cell, g.cell)) > float64(work)*float64(g.cell)
}

// gaps returns the chance of each gap that some cuts leave, or nil if that takes too much work.
func (g *grid) gaps(cuts []Cut, work int64) (gaps []bounds) {
	lasts := make([]int64, len(cuts))
	for i, cut := range cuts {
		lasts[i] = clamped(cut.lastCell(g.step))
		if g.direction < 0 {
			lasts[i] = -lasts[i] - 1
		}
		lasts[i] -= g.base
	}
	slices.Sort(lasts)
	for _, last := range lasts {
		chance := 0.0
		for g.cell <= last {
			if chance += g.advance(); g.outruns(lasts[len(lasts)-1], work) {
				return nil
			}
		}
		gaps = append(gaps, g.widened(bounds{Lo: chance, Hi: chance}))
	}
	gaps = append(gaps, g.pending())
	if g.direction < 0 {
		slices.Reverse(gaps)
	}
	return gaps
}

// bracket returns the least and the greatest total at which the chance of no more may pass each of some targets.
// It returns nil if that takes too much work, or if they lie past far. likely is about where the last is passed.
func (g *grid) bracket(targets []bounds, likely, far num.Num, work int64) (found []span) {
	cellOf := func(x num.Num) int64 { return g.direction*clamped(quotient(x, g.step).Round(num.Floor)) + 1 - g.base }
	expected, last := cellOf(likely), cellOf(far)
	targets = slices.Clone(targets)
	if g.direction < 0 {
		slices.Reverse(targets)
		for i := range targets {
			targets[i] = difference(g.acceptance(0), targets[i])
		}
	}
	// The error grows with the cells, so it is that of a later cell that serves for a stretch of them.
	const stretch = 64
	found = make([]span, len(targets))
	chance, slack, mayPass, hasPassed := 0.0, 0.0, 0, 0
	for hasPassed < len(targets) {
		if g.cell > last || g.outruns(expected, work) {
			return nil
		}
		if g.cell%stretch == 0 {
			slack = g.relativeError() + stretch*(g.perCell+float64(len(g.rows))+1)*roundoff
		}
		total := g.direction * (g.cell + g.base)
		chance += g.advance()
		for ; mayPass < len(targets) && chance*(1+slack)+dropped >= targets[mayPass].Lo; mayPass++ {
			found[mayPass].lo = g.step.Mul(num.Int(total))
		}
		for ; hasPassed < mayPass && chance*(1-slack) > targets[hasPassed].Hi; hasPassed++ {
			one, other := found[hasPassed].lo, g.step.Mul(num.Int(total))
			found[hasPassed] = span{one.Min(other), one.Max(other)}
		}
	}
	if g.direction < 0 {
		slices.Reverse(found)
	}
	return found
}
