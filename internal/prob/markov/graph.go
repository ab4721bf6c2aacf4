// Package markov solves absorbing Markov chains and Markov decision processes (MDPs), exactly or in floating point.
//
// A Graph has a node wherever something is rolled or chosen. A node with no edges is an
// absorbing state, or an end for short. An edge may carry a reward vector, which adds to
// counters such as turns or a cost. Those are no part of the state, and so do not enlarge the
// graph. Plan finds an optimal policy, called a plan as it is for users. Solve then gives the
// chance of each end, and the counters' values or moments there.
//
// Both take the strongly connected components (SCCs) one at a time, in topological order.
// Exact numbers are whole, over one denominator that grows only as needed.
package markov

import (
	"encoding/binary"
	"maps"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
)

type (
	// Node is the index of a node of a Graph. The chain starts at node 0.
	Node = int32
	// Roll is the index of a list of weights, which many nodes may share.
	Roll int32
	// Reward is the index of a reward vector, which has an amount for each counter. Reward 0 adds nothing.
	Reward int32
)

// Edge is one outcome of a roll, or one option of a choice.
type Edge struct {
	To     Node
	Reward Reward
}

// Certain is the roll with one outcome.
const Certain Roll = 0

// Clock is the counter of turns. It never goes down, and every cycle must add to it.
const Clock = 0

// Graph is a Markov chain, or with choices an MDP.
type Graph struct {
	nodes  []node
	blocks [][]Edge // edges lie in blocks, so that growing never copies them
	bytes  int64

	rolls   []*roll
	rollIDs map[string]Roll
	key     []byte

	rewards   [][]num.Num
	rewardIDs *value.Table
	tuple     []value.Value

	choices []choice
	options int32

	analysis // made when first needed, once the graph is complete
}

// node holds no pointer, so that the collector has nothing to scan in a large graph.
type node struct {
	block, first, count int32
	roll                Roll // for a choice, the complement of its index
}

type choice struct {
	firstOption int32 // numbers the options of all choices in one run
	pick        int32
}

// roll holds weights in lowest terms, and their chances.
type roll struct {
	weights []*big.Int
	words   []big.Word // the weights again, if their total fits in a word
	total   *big.Int
	chances []float64

	// The last time that it was composed, as it usually is with the same rolls again.
	followedBy []Roll
	composed   Roll
}

// NewGraph returns a graph with no nodes. The Clock is among its counters.
func NewGraph(counters int) *Graph {
	g := &Graph{rollIDs: map[string]Roll{}, rewardIDs: value.NewTable(counters)}
	g.Roll([]*big.Int{big.NewInt(1)})
	g.Reward(make([]num.Num, counters))
	return g
}

// Clone returns a copy whose nodes can be changed. It shares the rewards, so it may not be given more.
func (g *Graph) Clone() *Graph {
	clone := *g
	clone.nodes, clone.choices = slices.Clone(g.nodes), slices.Clone(g.choices)
	clone.blocks = seqs.Map(g.blocks, slices.Clip[[]Edge])
	clone.rolls, clone.rollIDs = slices.Clip(g.rolls), maps.Clone(g.rollIDs)
	clone.key, clone.analysis = nil, analysis{}
	return &clone
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.nodes) }

// Bytes estimates the memory that the graph takes.
func (g *Graph) Bytes() int64 {
	const perNode, perReward = 16, 56
	return g.bytes + perNode*int64(len(g.nodes)) + perReward*int64(len(g.rewards)*len(g.rewards[0]))
}

// Add returns a new node. It is an end until it is given edges.
func (g *Graph) Add() Node {
	g.nodes = append(WithRoom(g.nodes, 1), node{})
	return Node(len(g.nodes) - 1)
}

// WithRoom returns a list with room for n more items. It grows fourfold while it is small, and then
// doubles until it is large, where append alone would copy it five times over.
func WithRoom[T any](list []T, n int) []T {
	const small, large = 1 << 16, 1 << 20
	if cap(list)-len(list) >= n {
		return list
	}
	return append(make([]T, 0, len(list)+n+max(min(3*len(list), small), min(len(list), large), len(list)/4)), list...)
}

// SetChance makes v follow one of the edges, by the weights of the roll.
func (g *Graph) SetChance(v Node, r Roll, edges []Edge) {
	const smallestBlock, largestBlock, perEdge = 32, 1 << 15, 8
	last := len(g.blocks) - 1
	if last < 0 || len(g.blocks[last])+len(edges) > cap(g.blocks[last]) {
		size := max(len(edges), min(smallestBlock<<min(len(g.blocks), 20), largestBlock))
		g.blocks = append(g.blocks, make([]Edge, 0, size))
		last = last + 1
		g.bytes += perEdge * int64(size)
	}
	g.nodes[v] = node{int32(last), int32(len(g.blocks[last])), int32(len(edges)), r}
	g.blocks[last] = append(g.blocks[last], edges...)
}

// SetChoice makes v follow whichever of the options the plan picks. There must be at least one.
func (g *Graph) SetChoice(v Node, options []Edge) {
	g.SetChance(v, ^Roll(len(g.choices)), options)
	g.choices = append(g.choices, choice{firstOption: g.options})
	g.options += int32(len(options))
}

// Roll returns the number of a list of positive weights, which it does not keep.
func (g *Graph) Roll(weights []*big.Int) Roll {
	g.key = append(g.key[:0], 'w')
	for _, w := range weights {
		g.key = binary.AppendUvarint(g.key, uint64(len(w.Bits())))
		for _, word := range w.Bits() {
			g.key = binary.AppendUvarint(g.key, uint64(word))
		}
	}
	return g.internRoll(func() *roll {
		common := new(big.Int)
		for _, w := range weights {
			if !isOne(common) {
				common.GCD(nil, nil, common, w)
			}
		}
		r := &roll{total: new(big.Int)}
		for _, w := range weights {
			reduced := new(big.Int).Quo(w, common)
			r.weights = append(r.weights, reduced)
			r.total.Add(r.total, reduced)
		}
		for _, w := range r.weights {
			r.chances = append(r.chances, ratio(w, r.total))
			if len(r.total.Bits()) == 1 {
				r.words = append(r.words, w.Bits()[0])
			}
		}
		return r
	})
}

// Compose returns the roll that makes the first roll and then, after its i-th outcome, the i-th of the next.
func (g *Graph) Compose(first Roll, next []Roll) Roll {
	latest := g.rolls[first]
	if !slices.Equal(latest.followedBy, next) {
		latest.followedBy, latest.composed = append(latest.followedBy[:0], next...), g.findComposed(first, next)
	}
	return latest.composed
}

func (g *Graph) findComposed(first Roll, next []Roll) Roll {
	g.key = binary.AppendUvarint(append(g.key[:0], 'c'), uint64(first))
	for _, r := range next {
		g.key = binary.AppendUvarint(g.key, uint64(r))
	}
	if id, ok := g.rollIDs[string(g.key)]; ok {
		return id
	}
	key := string(g.key)
	id := g.compose(g.rolls[first], next)
	g.rollIDs[key] = id
	g.bytes += int64(len(key)) + 40
	return id
}

func (g *Graph) compose(first *roll, next []Roll) Roll {
	total := big.NewInt(1)
	for _, r := range next {
		total = lcm(total, g.rolls[r].total)
	}
	var weights []*big.Int
	for i, r := range next {
		scale := new(big.Int).Quo(total, g.rolls[r].total)
		scale.Mul(scale, first.weights[i])
		for _, w := range g.rolls[r].weights {
			weights = append(weights, new(big.Int).Mul(scale, w))
		}
	}
	return g.Roll(weights)
}

// internRoll returns the roll that g.key names, which create makes if it is new.
func (g *Graph) internRoll(create func() *roll) Roll {
	id, ok := g.rollIDs[string(g.key)]
	if !ok {
		r := create()
		id = Roll(len(g.rolls))
		g.rolls, g.rollIDs[string(g.key)] = append(g.rolls, r), id
		g.bytes += int64(2*len(g.key) + 8*len(r.chances) + 64*len(r.weights) + 180)
	}
	return id
}

// Reward returns the index of a vector of exact amounts, which it does not keep.
func (g *Graph) Reward(amounts []num.Num) Reward {
	g.tuple = g.tuple[:0]
	for _, amount := range amounts {
		g.tuple = append(g.tuple, value.Number(amount))
	}
	id, isNew := g.rewardIDs.Add(g.tuple)
	if isNew {
		g.rewards = append(g.rewards, append([]num.Num(nil), amounts...))
	}
	return Reward(id)
}

// allEdges returns the outcomes of a roll, or every option of a choice.
func (g *Graph) allEdges(v Node) []Edge {
	n := &g.nodes[v]
	if n.count == 0 {
		return nil
	}
	return g.blocks[n.block][n.first : n.first+n.count]
}

// edges returns the edges that v may follow under the plan.
func (g *Graph) edges(v Node) []Edge {
	all := g.allEdges(v)
	if c := g.choiceAt(v); c != nil {
		return all[c.pick : c.pick+1]
	}
	return all
}

// rollAt returns the weights of v's edges.
func (g *Graph) rollAt(v Node) *roll { return g.rolls[max(g.nodes[v].roll, Certain)] }

// choiceAt returns nil unless v is a choice.
func (g *Graph) choiceAt(v Node) *choice {
	if r := g.nodes[v].roll; r < 0 {
		return &g.choices[^r]
	}
	return nil
}

func (g *Graph) isAbsorbing(v Node) bool { return g.nodes[v].count == 0 }

func isOne(x *big.Int) bool { return x.IsInt64() && x.Int64() == 1 }

func lcm(a, b *big.Int) *big.Int {
	z := new(big.Int).GCD(nil, nil, a, b)
	return z.Mul(z.Quo(a, z), b)
}

// ratio returns a/b as a float, however long the two are.
func ratio(a, b *big.Int) float64 {
	if a.IsInt64() && b.IsInt64() {
		return float64(a.Int64()) / float64(b.Int64())
	}
	var x, y big.Float
	quotient, _ := x.Quo(x.SetPrec(64).SetInt(a), y.SetPrec(64).SetInt(b)).Float64()
	return quotient
}
