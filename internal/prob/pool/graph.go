package pool

// A walk and a deal both come to a graph in layers. A node is a position, which
// says what is left to roll or deal, and a state of the caller's fold. One
// number that the fold only adds to stays out of the nodes: edges carry its gain.
//
// The graph is built without weights. That lets a pass from the end find, for
// each node, the window of totals that can still fall on either side of the
// caller's thresholds. Weights are then pushed forward in rows (rows.go).

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/prob/dist"
)

// Fold is a computation that takes in a pool step by step. It numbers its own states, and starts in state 0.
type Fold interface {
	// Step returns the state after some counts of dice or cards, and what it adds to the total.
	Step(state int32, counts []int) (next, gain int32)
	// Window returns totals at or beyond which all are alike, if the fold ends in that state.
	Window(state int32) (lo, hi int64)
	// End hears the weight of one way to end.
	End(state int32, total int64, weight dist.Weight)
}

// Far is beyond any total, for a window that is open on one side.
const Far = 1 << 61

// Verdict says whether a question was answered.
type Verdict int

// The verdicts.
const (
	Done Verdict = iota
	// Sparse means that the totals lie too far apart for rows, so the fold should keep them in its states.
	Sparse
	// Unfit means that the pools must be listed instead.
	Unfit
)

type edge struct{ to, way, gain int32 }

type layer struct {
	edges   [][]edge // by node; layers that are alike share them
	targets int
	weigh   func(way int32) dist.Weight // which is good until the next call
	windows []span                      // of the targets, or nil if they are all open
}

// span is the totals from lo to hi.
type span struct{ lo, hi int64 }

const bytesPerWindow = 16

type graph struct {
	meter    *budget.Meter
	fold     Fold
	layers   []layer
	wayCount int32
	stride   int64 // the greatest common divisor of the gains
	bytes    float64
	memos    []*index // of the fold's steps

	nodes, next []uint64 // pairs of position and state, in the last layer and in the one being built
	ids         index    // of next
	edges       []edge   // of the node being expanded, with room for later ones
	blocks      [][]edge // all the room that edges have been given
}

func newGraph(m *budget.Meter, fold Fold, start int32) *graph {
	return &graph{meter: m, fold: fold, nodes: []uint64{pair(start, 0)}}
}

// link adds an edge from the node being expanded.
func (g *graph) link(position, state, way, gain int32) {
	key := pair(position, state)
	id, isNew := g.ids.find(key)
	if isNew {
		*id, g.next = uint64(len(g.next)), append(g.next, key)
	}
	if len(g.edges) == cap(g.edges) {
		g.makeRoom()
	}
	g.edges = append(g.edges, edge{int32(*id), way, gain})
	g.wayCount = max(g.wayCount, way+1)
}

// makeRoom moves the edges of the node being expanded to a new block.
func (g *graph) makeRoom() {
	const bytesPerEdge, leastRoom = 12, 256
	room := max(2*len(g.edges), leastRoom, int(g.bytes/bytesPerEdge/4))
	g.bytes += float64(room) * bytesPerEdge
	g.needMemory()
	g.meter.NeedStates(len(g.next))
	block := make([]edge, room)
	moved := copy(block, g.edges)
	g.edges, g.blocks = block[:moved], append(g.blocks, block)
}

func (g *graph) needMemory() {
	const bytesPerSlot = 32 // with the smaller tables that it has outgrown, and its key in a list
	slots := len(g.ids.slots)
	for _, memo := range g.memos {
		slots += len(memo.slots)
	}
	g.meter.NeedBytes(g.bytes + bytesPerSlot*float64(slots))
}

// addLayer calls expand on each node, which links it to those of a new layer.
func (g *graph) addLayer(expand func(position, state int32), weigh func(way int32) dist.Weight) {
	const bytesPerNode = 24 + bytesPerWindow
	g.bytes += float64(len(g.nodes)) * bytesPerNode
	edges := make([][]edge, len(g.nodes))
	for i, node := range g.nodes {
		expand(unpair(node))
		edges[i], g.edges = g.edges, g.edges[len(g.edges):]
		g.meter.Spend(1 + len(edges[i]))
		g.needMemory()
	}
	g.layers = append(g.layers, layer{edges: edges, targets: len(g.next), weigh: weigh})
	g.nodes, g.next = g.next, g.nodes[:0]
	g.ids.reset()
}

// A pattern is a layer with the nodes on either side of it.
type pattern struct {
	from, to []uint64
	edges    [][]edge
}

// addLayerLike is addLayer for a step that has the same edges whenever it meets the same nodes.
// Once all its states have been reached, a die's faces differ only in their weights, and share one pattern.
func (g *graph) addLayerLike(last *pattern, expand func(position, state int32), weigh func(way int32) dist.Weight) {
	if !slices.Equal(g.nodes, last.from) {
		last.from = append(last.from[:0], g.nodes...)
		g.addLayer(expand, weigh)
		last.to = append(last.to[:0], g.nodes...)
		last.edges = g.layers[len(g.layers)-1].edges
		return
	}
	g.bytes += float64(len(g.nodes)) * bytesPerWindow
	g.needMemory()
	g.meter.Spend(1 + len(g.nodes))
	g.layers = append(g.layers, layer{edges: last.edges, targets: len(last.to), weigh: weigh})
	g.nodes = append(g.nodes[:0], last.to...)
}

// finish weighs the graph, whose paths have that total weight, and tells the fold how it ends.
func (g *graph) finish(total dist.Weight) Verdict {
	g.divideGains()
	g.findWindows()
	if total.IsFloat() {
		return push(g, &floats{})
	}
	return push(g, newWords(total))
}

func (g *graph) divideGains() {
	for _, block := range g.blocks {
		for i := 0; i < len(block) && g.stride != 1; i++ {
			for gain := int64(block[i].gain); gain != 0; {
				g.stride, gain = max(gain, -gain), g.stride%gain
			}
		}
	}
	for i := 0; g.stride > 1 && i < len(g.blocks); i++ {
		for j := range g.blocks[i] {
			g.blocks[i][j].gain /= int32(g.stride)
		}
	}
	g.blocks = nil
}

func (g *graph) findWindows() {
	if g.stride == 0 {
		return
	}
	windows, isOpen := make([]span, len(g.nodes)), true
	for i, node := range g.nodes {
		_, state := unpair(node)
		lo, hi := g.fold.Window(state)
		windows[i], isOpen = span{floorDiv(lo, g.stride), -floorDiv(-hi, g.stride)}, isOpen && lo == -Far && hi == Far
	}
	for i := len(g.layers) - 1; i >= 0 && !isOpen; i-- {
		l := &g.layers[i]
		l.windows, windows = windows, make([]span, len(l.edges))
		for node, edges := range l.edges {
			hull := span{math.MaxInt64, math.MinInt64}
			for _, e := range edges {
				to := l.windows[e.to]
				hull = span{min(hull.lo, to.lo-int64(e.gain)), max(hull.hi, to.hi-int64(e.gain))}
			}
			windows[node] = hull
			g.meter.Spend(1 + len(edges)/4)
		}
	}
}

func floorDiv(n, d int64) int64 {
	if n%d < 0 {
		return n/d - 1
	}
	return n / d
}
