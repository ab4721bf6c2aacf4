package proved

// SCCs are found by Pearce's variant of Tarjan's algorithm, which leaves the
// nodes of each in postorder. A run of edges skips the nodes whose SCC is
// finished, by a union-find, so that a long run usually costs one step.

import (
	"iter"
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

// search is the state of a depth-first search.
type search struct {
	index   []int32 // 0 before a node is visited, and then the least index that it is known to reach
	open    []int32 // leads to the next node whose SCC is not finished
	waiting []int32 // visited nodes whose SCC is not finished
	frames  []frame
	visited int32
	largest int32
}

type frame struct {
	node, index       int32
	edge, run, offset int32 // the next to follow
}

// SCC is a strongly connected component.
type SCC struct {
	Nodes    []int32
	IsCyclic bool
}

// SCCs returns the graph's components, each after all those that it leads to.
func (g *Graph) SCCs(meter *budget.Meter) iter.Seq[SCC] {
	g.meter = meter
	g.findComponents()
	order, cyclic := g.order, g.components
	return func(yield func(SCC) bool) {
		rest := cyclic
		for from := int32(0); int(from) < len(order); {
			scc := SCC{Nodes: order[from : from+1]}
			if len(rest) > 0 && rest[0].from == from {
				scc = SCC{order[from:rest[0].to], true}
				rest = rest[1:]
			}
			if !yield(scc) {
				return
			}
			from += int32(len(scc.Nodes))
		}
	}
}

// LargestSCC returns the nodes in the largest SCC with a cycle, once the graph has been solved.
func (g *Graph) LargestSCC() int64 { return int64(g.search.largest) }

func (g *Graph) findComponents() {
	s, n := &g.search, g.Len()
	g.meter.Spend(3*n + len(g.to)/2)
	s.index, s.open = resized(s.index, n), resized(s.open, n+1)
	g.place = resized(g.place, n)
	clear(s.index)
	for v := range s.open {
		s.open[v] = int32(v)
	}
	s.visited, s.largest, g.components = 0, 0, g.components[:0]
	for v := range int32(n) {
		if s.index[v] == 0 {
			g.searchFrom(v)
		}
	}
}

func (g *Graph) searchFrom(root int32) {
	s := &g.search
	g.visit(root)
	for len(s.frames) > 0 {
		f := &s.frames[len(s.frames)-1]
		if w := g.nextOpen(f); w < 0 {
			g.leave()
		} else if s.index[w] == 0 {
			g.visit(w)
		} else {
			s.index[f.node] = min(s.index[f.node], s.index[w])
			if g.place[w] == onPath {
				g.nodes[w].isCut = true
			}
		}
	}
}

// Until its SCC is finished, a node has one of these for its place.
const onPath, offPath = -1, -2

func (g *Graph) visit(v int32) {
	s := &g.search
	g.place[v] = onPath
	s.visited++
	s.index[v] = s.visited
	s.frames = append(s.frames, frame{node: v, index: s.visited, edge: g.nodes[v].edges, run: g.nodes[v].runs})
}

// nextOpen returns the next successor whose SCC is not finished, or -1.
func (g *Graph) nextOpen(f *frame) int32 {
	s, end := &g.search, &g.nodes[f.node+1]
	for f.edge < end.edges {
		w := g.to[f.edge]
		f.edge++
		if s.open[w] == w {
			return w
		}
	}
	for ; f.run < end.runs; f.run, f.offset = f.run+1, 0 {
		r := g.runs[f.run]
		w := r.first + f.offset
		for s.open[w] != w {
			s.open[w] = s.open[s.open[w]]
			w = s.open[w]
		}
		if int(w-r.first) < len(r.chances) {
			f.offset = w - r.first + 1
			return w
		}
	}
	return -1
}

// leave ends the visit of the latest node, and its SCC too if it is the root of that.
func (g *Graph) leave() {
	s := &g.search
	f := s.frames[len(s.frames)-1]
	s.frames = s.frames[:len(s.frames)-1]
	s.waiting = append(s.waiting, f.node)
	g.place[f.node] = offPath
	if s.index[f.node] < f.index {
		parent := s.frames[len(s.frames)-1].node
		s.index[parent] = min(s.index[parent], s.index[f.node])
		return
	}
	first := len(s.waiting) - 1
	for first > 0 && s.index[s.waiting[first-1]] >= f.index {
		first--
	}
	c := component{from: int32(len(g.order))}
	for _, v := range s.waiting[first:] {
		g.place[v] = int32(len(g.order))
		g.order = append(g.order, v)
		s.open[v] = v + 1
		if at := &g.nodes[v]; at.isChoice {
			c.hasChoices = true
			c.minimizes = c.minimizes || at.aim == Minimize
		}
	}
	s.waiting = s.waiting[:first]
	c.to = int32(len(g.order))
	if c.to-c.from > 1 || g.hasLoop(f.node) {
		g.components = append(g.components, c)
		s.largest = max(s.largest, c.to-c.from)
	}
}

func (g *Graph) hasLoop(v int32) bool {
	at, next := &g.nodes[v], &g.nodes[v+1]
	reaches := func(r run) bool { return r.first <= v && int(v-r.first) < len(r.chances) }
	return slices.Contains(g.to[at.edges:next.edges], v) || slices.ContainsFunc(g.runs[at.runs:next.runs], reaches)
}
