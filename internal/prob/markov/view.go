package markov

// What a solver in another package needs to see of a graph.

import (
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
)

// Lottery is some edges with their chances. It must not be changed.
type Lottery struct {
	Edges   []Edge
	Weights []*big.Int
	Total   *big.Int
	Chances []float64
}

// Edges returns the outcomes of a roll, or every option of a choice. An end has none.
func (g *Graph) Edges(v Node) []Edge { return g.allEdges(v) }

// Lottery returns what may follow a node.
func (g *Graph) Lottery(v Node) Lottery {
	r := g.rollAt(v)
	return Lottery{g.edges(v), r.weights, r.total, r.chances}
}

// Payoffs returns what each Reward adds to an objective.
func (g *Graph) Payoffs(objective Objective) []num.Num {
	payoffs := make([]num.Num, len(g.rewards))
	for gain, amounts := range g.rewards {
		for counter, rate := range objective.Rates {
			payoffs[gain] = payoffs[gain].Add(rate.Mul(amounts[counter]))
		}
	}
	return payoffs
}

// CanEnd reports whether the chain can reach an end from a node that it can visit.
func (g *Graph) CanEnd(m *budget.Meter, v Node) bool {
	g.analyse(m)
	return g.absorbers[v] != Never
}

// SCCs finds the strongly connected components of parts of a graph.
type SCCs struct{ search sccSearch }

// NewSCCs returns a search that follows the given edges of each node.
func NewSCCs(m *budget.Meter, g *Graph, edges func(Node) []Edge) *SCCs {
	return &SCCs{sccSearch{m: m, edges: edges, rank: slices.Repeat([]int32{done}, g.Len())}}
}

// Among calls found with each component of some nodes, later components first. It ignores
// the edges that lead to other nodes. The list that found is given holds only for that call.
func (s *SCCs) Among(nodes []Node, found func(component []Node)) {
	for _, v := range nodes {
		s.search.rank[v] = 0
	}
	for _, root := range nodes {
		s.search.from(root, found)
	}
}
