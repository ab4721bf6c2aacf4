package plan

// Merging states into ranges.
//
// Each variable's values are ranked, which makes a state a point of a grid. The
// plan reaches only some points, and the others may fall either way. Variables
// that the choice does not depend on are dropped. The grid is then cut along one
// variable at a time into slabs, each as wide as its states allow without two
// that differ only in that variable choosing differently. Boxes with the same
// choice that lie side by side are joined. This is tried for several orders of
// the variables, and the one with the fewest boxes wins.

import (
	"encoding/binary"
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

// cell is a state as ranks, or several that agree in the variables still to be cut.
type cell struct {
	ranks  []int32
	choice int32
}

// box limits each variable to a list of ranks or, if it is ordered, to those from a first to a last. A nil list allows any.
type box struct {
	ranks  [][]int32
	choice int32
}

type grid struct {
	meter   *budget.Meter
	sizes   []int32 // how many values each variable has
	ordered []bool  // whether only neighbouring values may be merged
	apart   []bool  // whether none may be, and it is cut first
	key     []byte
}

// keyOf identifies a cell by some of its variables.
func (g *grid) keyOf(c cell, variables []int) []byte {
	g.meter.Spend(4)
	g.key = g.key[:0]
	for _, v := range variables {
		g.key = binary.AppendUvarint(g.key, uint64(c.ranks[v]))
	}
	return g.key
}

// slab is cells that have been merged along one variable.
type slab struct {
	ranks   []int32
	cells   []cell
	choices map[string]int32 // by the other variables
}

func (g *grid) fits(s *slab, cells []cell, others []int) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool {
		choice, seen := s.choices[string(g.keyOf(c, others))]
		return seen && choice != c.choice
	})
}

// absorb adds cells to a slab, and reports false if two then disagree.
func (g *grid) absorb(s *slab, cells []cell, others []int) bool {
	for _, c := range cells {
		key := g.keyOf(c, others)
		if choice, seen := s.choices[string(key)]; !seen {
			s.choices[string(key)], s.cells = c.choice, append(s.cells, c)
		} else if choice != c.choice {
			return false
		}
	}
	return true
}

// boxes covers the cells with few boxes that do not overlap.
func (g *grid) boxes(cells []cell) (best []box) {
	var first, variables []int
	for v, apart := range g.apart {
		if apart {
			first = append(first, v)
		} else {
			variables = append(variables, v)
		}
	}
	// Of two variables that say the same, the one with more values goes.
	slices.SortStableFunc(variables, func(a, b int) int { return int(g.sizes[a] - g.sizes[b]) })
	for i := len(variables) - 1; i >= 0; i-- {
		others, merged := slices.Delete(slices.Clone(variables), i, i+1), &slab{choices: map[string]int32{}}
		if g.absorb(merged, cells, slices.Concat(first, others)) {
			variables, cells = others, merged.cells
		}
	}
	const mostCellsTried = 200_000
	tried := 0
	for rest := range orders(variables) {
		order := slices.Concat(first, rest)
		if found := g.join(g.cut(cells, order, make([][]int32, len(g.sizes))), order); best == nil || len(found) < len(best) {
			best = found
		}
		tried += len(cells) + 2000
		if tried > mostCellsTried {
			break
		}
	}
	return best
}

// orders yields every order of the items, the given one first.
func orders(items []int) func(yield func([]int) bool) {
	return func(yield func([]int) bool) {
		if len(items) == 0 {
			yield(nil)
		}
		for i, first := range items {
			for rest := range orders(slices.Delete(slices.Clone(items), i, i+1)) {
				if !yield(append([]int{first}, rest...)) {
					return
				}
			}
		}
	}
}

// cut covers cells that lie within the given ranks, cutting along the variables in order.
func (g *grid) cut(cells []cell, order []int, within [][]int32) (boxes []box) {
	if !slices.ContainsFunc(cells, func(c cell) bool { return c.choice != cells[0].choice }) {
		return []box{{slices.Clone(within), cells[0].choice}}
	}
	v := order[0]
	slabs := g.slabs(cells, v, order[1:])
	for _, s := range slabs {
		if len(slabs) > 1 {
			within[v] = s.ranks
		}
		boxes = append(boxes, g.cut(s.cells, order[1:], within)...)
	}
	within[v] = nil
	return boxes
}

func (g *grid) slabs(cells []cell, v int, others []int) (slabs []*slab) {
	const mostSlabsTried = 16
	slices.SortStableFunc(cells, func(a, b cell) int { return int(a.ranks[v] - b.ranks[v]) })
	for len(cells) > 0 {
		rank := cells[0].ranks[v]
		n := 1
		for n < len(cells) && cells[n].ranks[v] == rank {
			n++
		}
		candidates := slabs[:min(len(slabs), mostSlabsTried)]
		if g.ordered[v] {
			candidates = slabs[max(0, len(slabs)-1):]
		}
		if i := slices.IndexFunc(candidates, func(s *slab) bool { return !g.apart[v] && g.fits(s, cells[:n], others) }); i >= 0 {
			candidates = candidates[i:]
		} else {
			slabs = append(slabs, &slab{choices: map[string]int32{}})
			candidates = slabs[len(slabs)-1:]
		}
		candidates[0].ranks = append(candidates[0].ranks, rank)
		g.absorb(candidates[0], cells[:n], others)
		cells = cells[n:]
	}
	if g.ordered[v] {
		g.spread(slabs, v)
	}
	return slabs
}

// spread gives each slab the range of ranks up to the next, as its first and its last, so that none is left out.
func (g *grid) spread(slabs []*slab, v int) {
	last := g.sizes[v] - 1
	for i, s := range slices.Backward(slabs) {
		first := s.ranks[0]
		if i == 0 {
			first = 0
		}
		s.ranks, last = []int32{first, last}, first-1
	}
}

// join merges boxes with the same choice that differ in one variable only, and touch there.
func (g *grid) join(boxes []box, order []int) []box {
	for before := 0; before != len(boxes); {
		before = len(boxes)
		for _, v := range order {
			if !g.apart[v] {
				boxes = g.joinAlong(boxes, v)
			}
		}
	}
	slices.SortFunc(boxes, func(a, b box) int {
		for _, v := range order {
			if byRank := slices.Compare(a.ranks[v], b.ranks[v]); byRank != 0 {
				return byRank
			}
		}
		return 0
	})
	return boxes
}

func (g *grid) joinAlong(boxes []box, v int) (joined []box) {
	slices.SortStableFunc(boxes, func(a, b box) int { return slices.Compare(a.ranks[v], b.ranks[v]) })
	last := map[string]int{}
	for _, b := range boxes {
		g.meter.Spend(10)
		g.key = binary.AppendUvarint(g.key[:0], uint64(b.choice))
		for other, ranks := range b.ranks {
			for i := 0; i < len(ranks) && other != v; i++ {
				g.key = binary.AppendUvarint(g.key, uint64(ranks[i]+1))
			}
			g.key = append(g.key, 0)
		}
		i, seen := last[string(g.key)]
		switch {
		case seen && !g.ordered[v]:
			joined[i].ranks[v] = slices.Concat(joined[i].ranks[v], b.ranks[v])
			slices.Sort(joined[i].ranks[v])
		case seen && joined[i].ranks[v][1]+1 == b.ranks[v][0]:
			joined[i].ranks[v] = []int32{joined[i].ranks[v][0], b.ranks[v][1]}
		default:
			last[string(g.key)], joined = len(joined), append(joined, b)
			continue
		}
		if ranks := joined[i].ranks[v]; g.ordered[v] && ranks[1]-ranks[0] == g.sizes[v]-1 || !g.ordered[v] && len(ranks) == int(g.sizes[v]) {
			joined[i].ranks[v] = nil
		}
	}
	return joined
}

// chop splits the boxes that list too many values for one line.
func (g *grid) chop(boxes []box) []box {
	const mostListed = 8
	for v, ordered := range g.ordered {
		var chopped []box
		for _, b := range boxes {
			if ordered || b.ranks[v] == nil {
				chopped = append(chopped, b)
				continue
			}
			for some := range slices.Chunk(b.ranks[v], mostListed) {
				piece := box{slices.Clone(b.ranks), b.choice}
				piece.ranks[v], chopped = some, append(chopped, piece)
			}
		}
		boxes = chopped
	}
	return boxes
}

func (g *grid) contains(b box, c cell) bool {
	for v, ranks := range b.ranks {
		switch rank := c.ranks[v]; {
		case ranks == nil:
		case g.ordered[v] && (rank < ranks[0] || rank > ranks[1]), !g.ordered[v] && !slices.Contains(ranks, rank):
			return false
		}
	}
	return true
}
