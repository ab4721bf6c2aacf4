package proved

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

// Graph is a part of a chain or an MDP. What its nodes are worth by leaving
// it is given to Solve, so one Graph serves all the parts that have its shape.
//
// Nodes are numbered as they are added. A node's edges are added before the node itself.
type Graph struct {
	// SweepOrder lists all the nodes, so that likely moves lead to earlier ones. It is called only if sweeps are needed.
	SweepOrder func() []int32
	// IsSlow says that many sweeps have already failed to solve it.
	IsSlow bool
	// Stalling says what becomes of a run that never ends.
	Stalling Stalling
	// HasLosses says that rewards may be below 0. The nodes' Errors must allow for that, and bounds are then proved only by their inequalities.
	HasLosses bool

	nodes   []node // and a last one, at which the lists end
	to      []int32
	weights []float64 // beside to: a chance, or an option's reward
	runs    []run

	order      []int32 // the nodes by SCC, downstream first, and in postorder within one
	place      []int32 // where each node stands in order
	components []component
	sweepOrder []int32
	sweepRank  []int32
	factors    factors
	search     search
	cutset     cutset

	// These are set during Solve.
	meter       *budget.Meter
	floor       float64
	hasStalling bool
	hasSwept    bool
	hasUnknown  bool // some node may have no upper bound
	x           []Bounds
	exits       []Bounds // by node, for the SCC at hand: what Solve was given
	work        [3][]Bounds
}

type node struct {
	edges, runs int32   // where its own begin
	error       float32 // of its sum, or 0 if that is exact
	isChoice    bool
	aim         Aim     // of a choice
	isCut       bool    // an edge leads back to it, in postorder
	leak        float64 // the chance of leaving the graph; for a choice, 1 if an option does
}

// run is edges to consecutive nodes.
type run struct {
	first   int32
	chances []float64
}

// component is an SCC with a cycle.
type component struct {
	from, to   int32 // in order
	hasChoices bool
	minimizes  bool // some of them do
	isFactored bool
	relative   float64 // the error of elimination
	absolute   float64 // and what underflow adds to it, for values up to 1
	edges      int64   // once they have been counted
	sweep      []int32 // its nodes in the order of a sweep, once that is known
	isDense    bool    // elimination in postorder takes too long
}

// Reset empties the graph, and keeps its memory.
func (g *Graph) Reset() {
	g.nodes = append(g.nodes[:0], node{})
	g.to = g.to[:0]
	g.weights = g.weights[:0]
	g.runs = g.runs[:0]
	g.order = g.order[:0]
	g.sweepOrder = nil
	g.factors.truncate(0)
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.nodes) - 1 }

// AddEdge gives the next node an edge with that chance or, for a choice, an option with that reward.
func (g *Graph) AddEdge(to int32, weight float64) {
	g.to = append(g.to, to)
	g.weights = append(g.weights, weight)
}

// AddRun gives the next node edges to consecutive nodes. It keeps chances, and never changes it.
func (g *Graph) AddRun(first int32, chances []float64) {
	const shortestRun = 4
	if len(chances) >= shortestRun {
		g.runs = append(g.runs, run{first, chances})
		return
	}
	for i, chance := range chances {
		g.AddEdge(first+int32(i), chance)
	}
}

// AddChance adds a chance node. leak is its chance of leaving the graph, and err the Error of its whole sum.
func (g *Graph) AddChance(leak, err float64) { g.add(leak, err) }

// AddChoice adds a choice node. mayLeave says that one of its options leaves the graph.
func (g *Graph) AddChoice(aim Aim, mayLeave bool, err float64) {
	last := &g.nodes[len(g.nodes)-1]
	last.isChoice = true
	last.aim = aim
	if mayLeave {
		g.add(1, err)
	} else {
		g.add(0, err)
	}
}

func (g *Graph) add(leak, err float64) {
	last := &g.nodes[len(g.nodes)-1]
	last.leak = leak
	last.error = float32(err)
	g.nodes = append(g.nodes, node{edges: int32(len(g.to)), runs: int32(len(g.runs))})
}

// Solve replaces x by the bounds on each node's value. On entry, x holds what a chance node
// earns by its rewards and by leaving the graph, or a choice node's best option that leaves it.
// Sweeps may stop once they change no bound by more than floor. It reports whether there were any.
func (g *Graph) Solve(meter *budget.Meter, x []Bounds, floor float64) (hasSwept bool) {
	g.hasSwept, g.hasStalling = false, false
	g.meter, g.x, g.floor = meter, x, max(floor, 4*Tiny)
	if len(g.order) == 0 {
		g.findComponents()
		g.exits = resized(g.exits, g.Len())
	}
	meter.Spend(len(g.order)/2 + len(g.to)/8 + 4*len(g.runs))
	g.hasUnknown = false
	for v := 0; len(g.components) > 0 && v < len(x); v++ {
		g.hasUnknown = g.hasUnknown || g.leavesForUnknown(int32(v), x[v])
	}
	done := int32(0)
	for i := range g.components {
		c := &g.components[i]
		g.solveInTurn(g.order[done:c.from], x)
		g.solveComponent(c)
		done = c.to
	}
	g.solveInTurn(g.order[done:], x)
	return g.hasSwept
}

// solveInTurn applies the Bellman operator to some nodes in turn, which solves those that lie on no cycle.
func (g *Graph) solveInTurn(nodes []int32, exits []Bounds) {
	all, to, weights, x := g.nodes, g.to, g.weights, g.x
	for _, v := range nodes {
		at, next, sum := &all[v], &all[v+1], exits[v]
		if at.isChoice || at.runs < next.runs {
			sum = g.step(v, sum)
		} else { // most nodes have so few edges that a call would cost more than they do
			for i := at.edges; i < next.edges; i++ {
				sum = sum.Plus(weights[i], x[to[i]])
			}
		}
		if at.error > 0 {
			sum = sum.Widened(float64(at.error))
		}
		x[v] = sum
	}
}

// step applies the Bellman operator at v, without widening the result.
func (g *Graph) step(v int32, sum Bounds) Bounds {
	at := &g.nodes[v]
	if !at.isChoice {
		return g.sum(v, sum, g.x)
	}
	for i := at.edges; i < g.nodes[v+1].edges; i++ {
		sum = at.aim.Best(sum, g.x[g.to[i]].Shifted(g.weights[i]))
	}
	return sum
}

// sum adds the mean of x over the edges of a chance node.
func (g *Graph) sum(v int32, sum Bounds, x []Bounds) Bounds {
	at, next := &g.nodes[v], &g.nodes[v+1]
	weights := g.weights[at.edges:next.edges]
	for i, w := range g.to[at.edges:next.edges] {
		sum = sum.Plus(weights[i], x[w])
	}
	for i := at.runs; i < next.runs; i++ {
		sum = sum.PlusEach(g.runs[i].chances, x[g.runs[i].first:])
	}
	return sum
}

// eachEdge visits v's edges or options, those in runs too.
func (g *Graph) eachEdge(v int32, visit func(to int32, weight float64)) {
	at, next := &g.nodes[v], &g.nodes[v+1]
	for i := at.edges; i < next.edges; i++ {
		visit(g.to[i], g.weights[i])
	}
	for _, r := range g.runs[at.runs:next.runs] {
		for i, chance := range r.chances {
			visit(r.first+int32(i), chance)
		}
	}
}

func (g *Graph) nodesOf(c *component) []int32 { return g.order[c.from:c.to] }

func (g *Graph) holds(c *component, v int32) bool { return g.place[v] >= c.from }

// edgesOf counts the edges of an SCC's nodes.
func (g *Graph) edgesOf(c *component) (edges int64) {
	for _, v := range g.nodesOf(c) {
		at, next := &g.nodes[v], &g.nodes[v+1]
		edges += int64(next.edges - at.edges)
		for _, r := range g.runs[at.runs:next.runs] {
			edges += int64(len(r.chances))
		}
	}
	return edges
}

// resized returns a list of n items, in the memory of old if it fits. Their values are arbitrary.
func resized[T any](old []T, n int) []T { return slices.Grow(old[:0], n)[:n] }
