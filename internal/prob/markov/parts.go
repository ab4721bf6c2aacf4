package markov

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/prob/markov/linear"
)

// splitter finds strongly connected parts by Pearce's form of Tarjan's search, without recursion.
type splitter struct {
	m *budget.Meter
	// edges gives the edges to follow, less those that follows rejects. follows may be nil.
	edges   func(v Node) []Edge
	follows func(Edge) bool

	rank    []int32 // 0 until a node is seen, then the earliest open node that it reaches, then done
	waiting []Node  // finished nodes whose part is still open
	path    []frame
}

type frame struct {
	node       Node
	next, rank int32
}

const done = math.MaxInt32

func newSplitter(m *budget.Meter, g *Graph, edges func(Node) []Edge, follows func(Edge) bool) *splitter {
	return &splitter{m: m, edges: edges, follows: follows, rank: make([]int32, g.Len())}
}

// from calls found with each new part that root reaches, later parts first.
// Within a part, too, a node tends to stand after those that it leads to.
func (s *splitter) from(root Node, found func(part []Node)) {
	if s.rank[root] != 0 {
		return
	}
	seen := int32(1)
	s.rank[root], s.path = seen, append(s.path, frame{node: root, rank: seen})
	for len(s.path) > 0 {
		if next, ok := s.advance(&s.path[len(s.path)-1]); ok {
			seen++
			s.rank[next], s.path = seen, append(s.path, frame{node: next, rank: seen})
			continue
		}
		top := s.path[len(s.path)-1]
		s.path, s.waiting = s.path[:len(s.path)-1], append(s.waiting, top.node)
		if s.rank[top.node] < top.rank {
			continue
		}
		first := len(s.waiting)
		for ; first > 0 && s.rank[s.waiting[first-1]] >= top.rank; first-- {
			s.rank[s.waiting[first-1]] = done
		}
		found(s.waiting[first:])
		s.waiting = s.waiting[:first]
	}
}

// advance returns the next node that f leads to and that has not been seen.
func (s *splitter) advance(f *frame) (Node, bool) {
	s.m.Spend(2)
	edges, lowest := s.edges(f.node), s.rank[f.node]
	for i := int(f.next); i < len(edges); i++ {
		if s.follows != nil && !s.follows(edges[i]) {
			continue
		}
		rank := s.rank[edges[i].To]
		if rank == 0 {
			f.next, s.rank[f.node] = int32(i), lowest
			return edges[i].To, true
		}
		lowest = min(lowest, rank)
	}
	s.rank[f.node] = lowest
	return 0, false
}

// schedule lists nodes so that every edge that it follows leads onward or stays within a part.
type schedule struct {
	order    []Node
	first    []int32 // by position: where its part begins
	position []int32 // by node
}

func newSchedule(s *splitter, roots []Node) *schedule {
	plan := &schedule{order: make([]Node, 0, len(s.rank)), first: make([]int32, 0, len(s.rank))}
	for _, root := range roots {
		s.from(root, func(part []Node) {
			plan.order = append(plan.order, part...)
			for range part {
				plan.first = append(plan.first, int32(len(plan.order)))
			}
		})
	}
	slices.Reverse(plan.order)
	slices.Reverse(plan.first)
	plan.position = s.rank
	for at, v := range plan.order {
		plan.position[v], plan.first[at] = int32(at), int32(len(plan.order))-plan.first[at]
	}
	return plan
}

// partAt returns the part that holds a position.
func (s *schedule) partAt(at int32) part {
	first, end := s.first[at], at+1
	for int(end) < len(s.first) && s.first[end] == first {
		end++
	}
	return part{nodes: s.order[first:end], position: s.position, first: first}
}

// backward visits the parts from the last to the first.
func (s *schedule) backward(visit func(part) bool) {
	for at := int32(len(s.order)) - 1; at >= 0; {
		p := s.partAt(at)
		if !visit(p) {
			return
		}
		at = p.first - 1
	}
}

// part is a strongly connected part: the nodes whose positions run from first.
type part struct {
	nodes    []Node
	position []int32 // by node
	first    int32
	moves    []bool // by gain: an edge with it leaves the part wherever it leads; nil for none
}

// inside returns the place in the part that an edge leads to, or -1 if it leaves.
func (p *part) inside(e Edge) int32 {
	at := p.position[e.To] - p.first
	if uint32(at) >= uint32(len(p.nodes)) || p.moves != nil && p.moves[e.Gain] {
		return -1
	}
	return at
}

// isCyclic reports whether any edge stays in the part.
func (g *Graph) isCyclic(p *part) bool {
	return len(p.nodes) > 1 || slices.ContainsFunc(g.edges(p.nodes[0]), func(e Edge) bool { return p.inside(e) >= 0 })
}

// analysis is what is known of the chain as a whole.
type analysis struct {
	whole  *schedule
	fates  []Node // by node: the one end that it leads to, Never or several
	trends map[int]*trend
}

const (
	// Never stands for the end of a chain that has none.
	Never   Node = -1
	several Node = -2
	unset   Node = -3
)

func (g *Graph) analyse(m *budget.Meter) {
	if g.fates != nil {
		return
	}
	linear.Tidy(g.Len())
	whole := newSchedule(newSplitter(m, g, g.edges, nil), []Node{0})
	fates := make([]Node, g.Len())
	for p := range whole.backward {
		fate := g.fateOf(&p, fates)
		for _, v := range p.nodes {
			fates[v] = fate
		}
		m.Spend(len(p.nodes))
	}
	g.analysis = analysis{whole: whole, fates: fates, trends: map[int]*trend{}}
}

func (g *Graph) fateOf(p *part, fates []Node) Node {
	if g.isEnd(p.nodes[0]) {
		return p.nodes[0]
	}
	fate := unset
	for _, v := range p.nodes {
		for _, e := range g.edges(v) {
			switch {
			case p.inside(e) >= 0:
			case fate != unset && fate != fates[e.To] || fates[e.To] == several:
				return several
			default:
				fate = fates[e.To]
			}
		}
	}
	return max(fate, Never)
}

// Reached returns the nodes that the chain can visit, which must not be changed. Choices follow the plan.
func (g *Graph) Reached(m *budget.Meter) []Node {
	g.analyse(m)
	return g.whole.order
}

// ReachedWithOneSlip returns the nodes that the chain can visit if at most one choice departs from the plan.
func (g *Graph) ReachedWithOneSlip(m *budget.Meter) []Node {
	var roots []Node
	for _, v := range g.Reached(m) {
		for _, e := range g.allEdges(v) {
			roots = append(roots, e.To)
		}
	}
	return newSchedule(newSplitter(m, g, g.edges, nil), append(roots, 0)).order
}

// HasTrap reports whether the chain can come to a node from which it reaches no end.
func (g *Graph) HasTrap(m *budget.Meter) bool {
	g.analyse(m)
	return slices.Contains(g.fates, Never)
}
