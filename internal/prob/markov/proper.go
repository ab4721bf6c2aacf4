package markov

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

// properSearch finds the nodes from which some plan is proper, which is to say that it ends with certainty.
//
// A node that cannot reach an end is unsafe, and so is a roll that may lead to
// an unsafe node, and a choice with no other options. Setting those aside may
// cut more nodes off from the ends, so the search repeats until none is.
type properSearch struct {
	m       *budget.Meter
	g       *Graph
	start   []int32 // by node: where its sources begin
	sources []Node
	unsafe  []bool
}

// pickProper gives every safe choice an option that leads nearer to an end, which
// makes a plan that ends with certainty. It returns which nodes are unsafe, and
// the first that cannot reach an end at all.
func (g *Graph) pickProper(m *budget.Meter) (unsafe []bool, trap Node) {
	s := &properSearch{m: m, g: g, unsafe: make([]bool, g.Len())}
	s.findSources()
	trap = Never
	for lost := s.cutOff(); len(lost) > 0; lost = s.cutOff() {
		if trap == Never {
			trap = lost[0]
		}
		s.setAside(lost)
	}
	return s.unsafe, trap
}

func (s *properSearch) findSources() {
	n := Node(s.g.Len())
	next := make([]int32, n+2)
	for v := range n {
		for _, e := range s.g.allEdges(v) {
			next[e.To+2]++
		}
	}
	for v := range n {
		next[v+2] += next[v+1]
	}
	s.sources = make([]Node, next[n+1])
	for v := range n {
		s.m.Spend(len(s.g.allEdges(v)))
		for _, e := range s.g.allEdges(v) {
			s.sources[next[e.To+1]] = v
			next[e.To+1]++
		}
	}
	s.start = next
}

func (s *properSearch) sourcesOf(v Node) []Node {
	s.m.Spend(int(1 + s.start[v+1] - s.start[v]))
	return s.sources[s.start[v]:s.start[v+1]]
}

// cutOff searches back from the ends through safe nodes, and returns the safe nodes that it misses.
func (s *properSearch) cutOff() (lost []Node) {
	seen := slices.Clone(s.unsafe)
	queue := make([]Node, 0, len(seen))
	for v := range Node(len(seen)) {
		if s.g.isAbsorbing(v) {
			seen[v], queue = true, append(queue, v)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, v := range s.sourcesOf(queue[i]) {
			if seen[v] {
				continue
			}
			seen[v], queue = true, append(queue, v)
			if c := s.g.choiceAt(v); c != nil {
				c.pick = int32(slices.IndexFunc(s.g.allEdges(v), func(e Edge) bool { return e.To == queue[i] }))
			}
		}
	}
	for v, found := range seen {
		if !found {
			lost = append(lost, Node(v))
		}
	}
	return lost
}

func (s *properSearch) setAside(lost []Node) {
	for _, v := range lost {
		s.unsafe[v] = true
	}
	isSafe := func(e Edge) bool { return !s.unsafe[e.To] }
	for i := 0; i < len(lost); i++ {
		for _, v := range s.sourcesOf(lost[i]) {
			if !s.unsafe[v] && (s.g.choiceAt(v) == nil || !slices.ContainsFunc(s.g.allEdges(v), isSafe)) {
				s.unsafe[v], lost = true, append(lost, v)
			}
		}
	}
}
