package markov

// The SCC decomposition.
//
// Every solver works through the strongly connected components in topological order, so that
// only the nodes of one component are ever unknown together. The same pass finds, for each node,
// whether it can reach just one absorbing state, several or none. Weight that can reach only one
// is moved there without solving anything, and weight that can reach none never ends.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/prob/markov/linear"
)

// sccSearch finds strongly connected components by Pearce's form of Tarjan's search, without recursion.
type sccSearch struct {
	m *budget.Meter
	// edges gives the edges to follow, less those that follows rejects. follows may be nil.
	edges   func(v Node) []Edge
	follows func(Edge) bool
	// each, if it is set, also hears of each component, while its edges are still in the processor's cache.
	each func(component []Node)

	rank    []int32 // 0 until a node is seen, then the earliest open node that it reaches, then done
	waiting []Node  // finished nodes whose component is still open
	path    []frame
}

type frame struct {
	node       Node
	next, rank int32
}

const done = math.MaxInt32

func newSCCSearch(m *budget.Meter, g *Graph, edges func(Node) []Edge, follows func(Edge) bool) *sccSearch {
	return &sccSearch{m: m, edges: edges, follows: follows, rank: make([]int32, g.Len())}
}

// from calls found with each new component that root reaches, later components first.
// Within a component, too, a node tends to stand after those that it leads to.
func (s *sccSearch) from(root Node, found func(component []Node)) {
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
		s.path = s.path[:len(s.path)-1]
		s.waiting = append(s.waiting, top.node)
		if s.rank[top.node] < top.rank {
			continue
		}
		first := len(s.waiting)
		for ; first > 0 && s.rank[s.waiting[first-1]] >= top.rank; first-- {
			s.rank[s.waiting[first-1]] = done
		}
		if s.each != nil {
			s.each(s.waiting[first:])
		}
		found(s.waiting[first:])
		s.waiting = s.waiting[:first]
	}
}

// advance returns the next node that f leads to and that has not been seen.
func (s *sccSearch) advance(f *frame) (Node, bool) {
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

// schedule lists nodes so that every edge that it follows leads onward or stays within a component.
type schedule struct {
	order    []Node
	first    []int32 // by position: where its component begins
	position []int32 // by node
}

func newSchedule(s *sccSearch, roots []Node) *schedule {
	plan := &schedule{order: make([]Node, 0, len(s.rank)), first: make([]int32, 0, len(s.rank))}
	for _, root := range roots {
		s.from(root, func(component []Node) {
			plan.order = append(plan.order, component...)
			for range component {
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

// componentAt returns the component that holds a position.
func (s *schedule) componentAt(at int32) component {
	first, end := s.first[at], at+1
	for int(end) < len(s.first) && s.first[end] == first {
		end++
	}
	return component{nodes: s.order[first:end], position: s.position, first: first}
}

// backward visits the components from the last to the first.
func (s *schedule) backward(visit func(component) bool) {
	for at := int32(len(s.order)) - 1; at >= 0; {
		p := s.componentAt(at)
		if !visit(p) {
			return
		}
		at = p.first - 1
	}
}

// component is one SCC: the nodes whose positions run from first.
type component struct {
	nodes    []Node
	position []int32 // by node
	first    int32
	moves    []bool // by reward: an edge with it leaves the component wherever it leads; nil for none
}

// inside returns the place in the component that an edge leads to, or -1 if it leaves.
func (p *component) inside(e Edge) int32 {
	at := p.position[e.To] - p.first
	if uint32(at) >= uint32(len(p.nodes)) || p.moves != nil && p.moves[e.Reward] {
		return -1
	}
	return at
}

// isCyclic reports whether any edge stays in the component.
func (g *Graph) isCyclic(p *component) bool {
	return len(p.nodes) > 1 || slices.ContainsFunc(g.edges(p.nodes[0]), func(e Edge) bool { return p.inside(e) >= 0 })
}

// analysis is what is known of the chain as a whole.
type analysis struct {
	whole     *schedule
	absorbers []Node // by node: the one absorbing state that it can reach, Never or several
	trends    map[int]*trend
}

const (
	// Never stands for the end of a chain that has none.
	Never   Node = -1
	several Node = -2
	unset   Node = -3
)

func (g *Graph) analyse(m *budget.Meter) {
	if g.absorbers != nil {
		return
	}
	linear.Tidy(g.Len())
	absorbers := slices.Repeat([]Node{unset}, g.Len())
	search := newSCCSearch(m, g, g.edges, nil)
	search.each = func(component []Node) {
		absorber := g.absorberOf(component, absorbers)
		for _, v := range component {
			absorbers[v] = absorber
		}
		m.Spend(len(component))
	}
	whole := newSchedule(search, []Node{0})
	g.analysis = analysis{whole: whole, absorbers: absorbers, trends: map[int]*trend{}}
}

// absorberOf takes the absorbers of all later components. Those of its own nodes are unset.
func (g *Graph) absorberOf(component, absorbers []Node) Node {
	if g.isAbsorbing(component[0]) {
		return component[0]
	}
	absorber := unset
	for _, v := range component {
		for _, e := range g.edges(v) {
			switch {
			case absorbers[e.To] == unset:
			case absorber != unset && absorber != absorbers[e.To] || absorbers[e.To] == several:
				return several
			default:
				absorber = absorbers[e.To]
			}
		}
	}
	return max(absorber, Never)
}

// Reached returns the nodes that the chain can visit, which must not be changed. Choices follow the plan.
func (g *Graph) Reached(m *budget.Meter) []Node {
	g.analyse(m)
	return g.whole.order
}

// ReachedWithOneDeviation returns the nodes that the chain can visit if at most one choice departs from the plan.
func (g *Graph) ReachedWithOneDeviation(m *budget.Meter) []Node {
	var roots []Node
	for _, v := range g.Reached(m) {
		for _, e := range g.allEdges(v) {
			roots = append(roots, e.To)
		}
	}
	return g.ReachedFrom(m, append(roots, 0))
}

// ReachedFrom returns the nodes that the chain can visit from some others. Choices follow the plan.
func (g *Graph) ReachedFrom(m *budget.Meter, roots []Node) []Node {
	return newSchedule(newSCCSearch(m, g, g.edges, nil), roots).order
}

// HasTrap reports whether the chain can come to a node from which it reaches no end.
func (g *Graph) HasTrap(m *budget.Meter) bool {
	g.analyse(m)
	return slices.Contains(g.absorbers, Never)
}
