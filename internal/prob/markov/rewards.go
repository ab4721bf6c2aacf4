package markov

import (
	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/markov/reward"
)

// Rewards returns an exact graph, with its plan, as a chain with one total. gain gives that for a reward vector.
// label numbers each absorbing state, and Never, and gives what is gained on coming to it.
func (g *Graph) Rewards(m *budget.Meter, gain func([]num.Num) num.Num, label func(end Node) (int32, num.Num)) *reward.Chain {
	g.analyse(m)
	chain := &reward.Chain{First: []int32{0}}
	places, bonuses := make([]int32, g.Len()), map[Node]num.Num{}
	var nodes []Node
	for _, v := range g.whole.order {
		switch {
		case g.isAbsorbing(v):
			places[v], bonuses[v] = label(v)
			places[v] = ^places[v]
		case g.absorbers[v] == Never && v != 0:
			places[v], _ = label(Never)
			places[v] = ^places[v]
		default:
			places[v], nodes = int32(len(nodes)), append(nodes, v)
		}
	}
	gains := map[Edge]int32{}
	for _, v := range nodes {
		m.Spend(4 * len(g.edges(v)))
		for i, e := range g.edges(v) {
			key, bonus := Edge{Reward: e.Reward}, num.Num{}
			if places[e.To] < 0 && !bonuses[e.To].IsZero() {
				key.To, bonus = e.To, bonuses[e.To]
			}
			index, isKnown := gains[key]
			if !isKnown {
				index = int32(len(chain.Gains))
				gains[key], chain.Gains = index, append(chain.Gains, gain(g.rewards[e.Reward]).Add(bonus))
			}
			chain.Edges = append(chain.Edges, reward.Edge{To: places[e.To], Gain: index, Chance: g.rollAt(v).chances[i]})
		}
		chain.First = append(chain.First, int32(len(chain.Edges)))
	}
	return chain
}
