package space

// An SCC of rows is spelled out as a graph of its nodes, most of which usually
// lie on no cycle. The SCCs of one process tend to be alike but for what leaving
// them is worth, so a graph is kept, with its order and its factors, for the
// next SCC of its shape. An SCC with too many edges for that is swept (sweep.go).

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/prob/markov/proved"
)

// cycles is what a solver keeps between SCCs.
type cycles struct {
	firstNodes []int32 // by row: its first node in the graph at hand, plus 1; 0 for a row that is not in it
	kept       []keptGraph
	orders     map[int32]*columnOrder // by stencil
	unkept     proved.Graph
	shape      []uint64
	x          []bounds
	hasSwept   bool // so the floor may have mattered
	mayStall   bool // an option that is as good as the best may keep a run from ending
	largestSCC int64
}

type keptGraph struct {
	shape []uint64
	*proved.Graph
}

const (
	mostGraphsKept = 8
	// A graph is worth keeping between these numbers of nodes.
	fewestNodesKept, mostNodesKept = 32, 1 << 18
	// With more nodes, in rows that are wide enough, sweeping the rows is tried first.
	manyNodes, wideRow = 1 << 15, 32
	// The memory of a graph.
	bytesPerNode, bytesPerEdge = 120, 16
)

func (p *pass) solveCycle(rows []int32) {
	if len(rows) == 1 && p.solveInOrder(rows[0]) {
		return
	}
	if p.firstNodes == nil {
		p.firstNodes = make([]int32, len(p.rows))
	}
	nodes, edges := p.number(rows)
	defer func() {
		for _, id := range rows {
			p.firstNodes[id] = 0
		}
	}()
	bytes := float64(nodes*bytesPerNode + edges*bytesPerEdge)
	isLarge := nodes > manyNodes && nodes > wideRow*int64(len(rows)) && len(rows) > wideRow && !p.isSlow
	isLarge = isLarge && !p.isCountdown // each turn would take a sweep
	isLarge = isLarge || bytes > float64(p.meter.Memory)
	if isLarge && p.sweepRows(rows, nodes, edges) {
		p.largestSCC = max(p.largestSCC, nodes)
		return
	}
	if nodes > mostNodesKept {
		p.meter.NeedBytes(bytes)
	}
	graph := p.graphOf(rows, nodes)
	graph.IsSlow = isLarge || p.isSlow
	graph.Stalling, graph.HasLosses = p.stalling, p.least > 0
	p.x = slices.Grow(p.x[:0], int(nodes))[:nodes]
	for _, id := range rows {
		p.prepare(&p.rows[id])
		p.apply(id, p.nodesOf(id))
	}
	p.hasSwept = graph.Solve(p.meter, p.x, p.floor) || p.hasSwept
	p.mayStall = p.mayStall || graph.HasStalling()
	p.largestSCC = max(p.largestSCC, graph.LargestSCC())
	for _, id := range rows {
		p.values[id] = p.allocate(p.rows[id].wanted.len())
		copy(p.values[id], p.nodesOf(id))
	}
}

func (p *pass) nodesOf(id int32) []bounds {
	return p.x[p.firstNodes[id]-1:][:p.rows[id].wanted.len()]
}

// number numbers the nodes of an SCC, and estimates the edges among them.
func (v *solver) number(rows []int32) (nodes, edges int64) {
	for _, id := range rows {
		v.firstNodes[id] = int32(min(nodes, math.MaxInt32-1)) + 1
		nodes += int64(v.rows[id].wanted.len())
	}
	for _, id := range rows {
		r, each := &v.rows[id], 0
		if r.stencil >= 0 {
			each = len(v.entriesOf(r, r.explored.lo+int32(r.explored.len()/2)))
		} else {
			for link := range r.links.all {
				if v.isInside(link) {
					each++
				}
			}
		}
		edges += int64(each) * int64(r.explored.len())
	}
	return nodes, edges
}

func (v *solver) isInside(link int32) bool {
	to := v.links.to[link]
	return to >= 0 && v.firstNodes[to] > 0
}

// node returns the number of a column in a link's row.
func (v *solver) node(link, column int32) int32 {
	to := v.links.to[link]
	return v.firstNodes[to] - 1 + column - v.rows[to].wanted.lo
}

// graphOf returns the graph of an SCC. The rewards of choices are part of a graph, so one with choices is not kept.
func (p *pass) graphOf(rows []int32, nodes int64) *proved.Graph {
	isChoice := func(id int32) bool { return p.rows[id].at.kind == choosing }
	graph, isBuilt := &p.unkept, false
	if nodes >= max(fewestNodesKept, 4*int64(len(rows))) && nodes <= mostNodesKept && !slices.ContainsFunc(rows, isChoice) {
		graph, isBuilt = p.keptGraph(p.shapeOf(rows))
	}
	graph.SweepOrder = func() []int32 { return p.sweepOrder(rows) }
	if isBuilt {
		return graph
	}
	graph.Reset()
	p.meter.Spend(int(nodes))
	for _, id := range rows {
		p.addNodes(graph, id)
	}
	return graph
}

// keptGraph returns the graph of a shape, or else the one that has waited longest, to be built anew.
func (c *cycles) keptGraph(shape []uint64) (graph *proved.Graph, isBuilt bool) {
	at := slices.IndexFunc(c.kept, func(k keptGraph) bool { return slices.Equal(k.shape, shape) })
	isBuilt = at >= 0
	if !isBuilt {
		if len(c.kept) < mostGraphsKept {
			c.kept = append(c.kept, keptGraph{Graph: new(proved.Graph)})
		}
		at = len(c.kept) - 1
		c.kept[at].shape = append(c.kept[at].shape[:0], shape...)
	}
	found := c.kept[at]
	copy(c.kept[1:], c.kept[:at])
	c.kept[0] = found
	return found.Graph, isBuilt
}

// shapeOf returns all that the graph of an SCC depends on. It is valid until the next call.
func (p *pass) shapeOf(rows []int32) []uint64 {
	pair := func(a, b int32) uint64 { return uint64(uint32(a))<<32 | uint64(uint32(b)) }
	shape := p.shape[:0]
	for _, id := range rows {
		r := &p.rows[id]
		shape = append(shape, pair(r.wanted.lo, r.wanted.hi), pair(r.explored.lo, r.explored.hi), math.Float64bits(p.errorOf(r)))
		if r.stencil < 0 {
			shape = append(shape, math.Float64bits(p.leakOf(r)))
		}
		for link := range r.links.all {
			if p.isInside(link) {
				arm := link - r.links.lo
				if r.stencil < 0 {
					arm = 0
				}
				shape = append(shape, pair(arm, p.firstNodes[p.links.to[link]]), math.Float64bits(p.links.chances[link]))
			}
		}
		shape = append(shape, pair(r.stencil, -1))
	}
	p.shape = shape
	return shape
}

// leakOf returns the chance that an outer step leaves the SCC.
func (v *solver) leakOf(r *row) (leak float64) {
	for link := range r.links.all {
		if !v.isInside(link) {
			leak += v.links.chances[link]
		}
	}
	return leak
}

func (p *pass) addNodes(graph *proved.Graph, id int32) {
	r := &p.rows[id]
	err := p.errorOf(r)
	var inside []int32
	var leak float64
	if r.stencil < 0 {
		inside, leak = slices.Collect(r.links.all), p.leakOf(r)
		inside = slices.DeleteFunc(inside, func(link int32) bool { return !p.isInside(link) })
	}
	for column := range r.wanted.all {
		switch {
		case !r.explored.has(column):
			graph.AddChance(1, 0)
		case r.at.kind == choosing:
			graph.AddChoice(p.aimAt(r), p.addOptions(graph, id, column), err)
		case r.stencil >= 0:
			graph.AddChance(p.addRuns(graph, r, column), err)
		default:
			for _, link := range inside {
				graph.AddEdge(p.node(link, column), p.links.chances[link])
			}
			graph.AddChance(leak, err)
		}
	}
}

func (p *pass) addOptions(graph *proved.Graph, id, column int32) (mayLeave bool) {
	for _, o := range p.options(id, column) {
		if p.isInside(o.link) {
			graph.AddEdge(p.node(o.link, o.column), o.reward)
		} else {
			mayLeave = true
		}
	}
	return mayLeave
}

func (p *pass) addRuns(graph *proved.Graph, r *row, column int32) (leak float64) {
	for _, e := range p.entriesOf(r, column) {
		if link := r.links.lo + e.arm; p.isInside(link) {
			graph.AddRun(p.node(link, e.first), p.chancesOf(e))
		} else {
			leak += e.mass
		}
	}
	return leak
}
