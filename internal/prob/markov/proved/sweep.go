package proved

// A sweep applies the Bellman operator with slack, node by node and in place.
// Once it raises no upper bound, and lowers no lower one, by more than a part
// of that slack, the operator without slack moves none the wrong way, and they
// are proved. So the bounds may be changed at will between sweeps (guess.go).

import (
	"math"
	"slices"
)

// stillness is the relative move that counts as none. The slack is that much more than the error, and a little.
const (
	stillness = 4 * roundoff
	slack     = stillness + 2*roundoff
	// A lower bound that gains less than this in a sweep is close enough.
	closeEnough = 256 * roundoff
	// So is one that gains less than this many times the floor.
	coarseness = 2048
)

// Nodes are what is swept, in blocks.
type Nodes struct {
	Blocks int
	// Sweep updates a block, by way of Update.
	Sweep func(block int)
	// Each visits a block's values.
	Each func(block int, visit func(*Bounds))
}

// Sweeps leads the sweeps over one SCC. They cover a window of blocks, which moves on
// as those behind it settle, since most steps against the order are short.
type Sweeps struct {
	nodes    Nodes
	floor    float64 // a move of half this is none
	moves    moves
	from, to int // the window
	done     int

	snapshots [][]Bounds
	margin    float64 // the last that was given to the upper bounds
	stillFor  int     // sweeps in which only those have moved
}

// moves is how far the bounds have moved in a sweep, beyond what counts as still.
type moves struct {
	unsettled float64 // the lower ones, by more than is close enough
	unproved  float64 // any, the wrong way
}

// NewSweeps returns the sweeps over some nodes. A move of half the floor counts as none.
func NewSweeps(nodes Nodes, floor float64) *Sweeps { return &Sweeps{nodes: nodes, floor: floor} }

// Next does about the work of one sweep. It returns how far the bounds last moved, which is 0 once they are proved.
func (s *Sweeps) Next() (moved float64) {
	for work := 0; work < s.nodes.Blocks; {
		from := s.from
		moved = s.sweepWindow()
		work += s.to - from
	}
	return moved
}

func (s *Sweeps) sweepWindow() (moved float64) {
	const leastAdvance, windowPerAdvance, lookBack, sweepsPerLook = 1, 100, 8, 24
	blocks, first := s.nodes.Blocks, -1
	s.to = min(blocks, s.to+leastAdvance+(s.to-s.from)/windowPerAdvance)
	if blocks < fewestWindowed {
		s.from, s.to = 0, blocks
	}
	s.moves = moves{}
	for block := s.from; block < s.to; block++ {
		s.nodes.Sweep(block)
		if first < 0 && s.moves.unsettled > 0 {
			first = block
		}
	}
	s.done++
	isWhole := s.from == 0 && s.to == blocks
	switch {
	case first >= 0:
		s.from = max(0, first-lookBack)
	case s.to == blocks:
		s.from = 0
	}
	moved = s.moves.unsettled + s.moves.unproved
	if isWhole && first < 0 && moved > 0 {
		s.addMargin()
	}
	if s.to == blocks && moved > 0 && s.done%sweepsPerLook == 0 {
		s.extrapolate()
	}
	if !isWhole {
		return max(moved, Tiny)
	}
	return moved
}

// With fewer blocks, an SCC is too short for a margin, or for a window.
const fewBlocks, fewestWindowed = 64, 500

// Update replaces some nodes' bounds, given the results of the Bellman operator and their Error.
// Each cycle must pass such a node. The others need no slack, if their errors are counted in its own.
func (s *Sweeps) Update(values, sums []Bounds, err float64) {
	less, more, floor, moved := 1-slack-err, 1+slack+err, s.floor, s.moves
	sums = sums[:len(values)]
	i := 0
	for ; i < len(sums) && moved.unsettled == 0; i++ {
		next := withSlack(sums[i], less, more, floor)
		moved = moved.plus(values[i], next, floor)
		values[i] = next
	}
	s.moves = moved
	for ; i < len(sums); i++ { // another sweep is needed, however far the rest move
		values[i] = withSlack(sums[i], less, more, floor)
	}
}

func (m moves) plus(old, next Bounds, floor float64) moves {
	const marginsFall = 1.0 / 16 // an upper bound counts for less, as a margin makes it fall for long
	m.unsettled += positivePart(math.Abs(next.Lo-old.Lo) + marginsFall*positivePart(old.Hi-next.Hi) - (old.Lo*closeEnough + floor*coarseness))
	m.unproved += positivePart(next.Hi - (old.Hi*(1+stillness) + floor/2))
	if next.Lo < old.Lo*(1-stillness)-floor/2 {
		m.unproved += old.Lo - next.Lo
	}
	return m
}

func withSlack(sum Bounds, less, more, floor float64) Bounds {
	return Bounds{positivePart(sum.Lo*less - floor), sum.Hi*more + floor}
}

// positivePart is max(0, x) without a branch, which near convergence would be taken at random. It is 0 for NaN.
func positivePart(x float64) float64 {
	kept := bits(x)
	if kept > 0x7ff<<52 { // negative, or NaN
		kept = 0
	}
	return math.Float64frombits(kept)
}

const nodesPerBlock, blocksPerSample = 128, 8

// startSweeps returns a function that sweeps an SCC once, and gives how far that has moved the bounds.
func (g *Graph) startSweeps(c *component) (sweep func() float64) {
	if c.sweep == nil {
		c.sweep = g.inSweepOrder(g.nodesOf(c))
		c.edges = g.edgesOf(c)
	}
	var sweeps *Sweeps
	work := nodesPerBlock/2 + int(c.edges/8)*nodesPerBlock/len(c.sweep)
	nodesIn := func(block int) []int32 {
		return c.sweep[block*nodesPerBlock : min((block+1)*nodesPerBlock, len(c.sweep))]
	}
	nodes := Nodes{Blocks: (len(c.sweep) + nodesPerBlock - 1) / nodesPerBlock}
	nodes.Sweep = func(block int) {
		g.meter.Spend(work)
		// Once another sweep is sure to be needed, a sample shows how quickly they settle.
		isMeasured := sweeps.moves.unsettled == 0 || block%blocksPerSample == 0
		for _, v := range nodesIn(block) {
			err := float64(g.nodes[v].error)
			next := withSlack(g.step(v, g.exits[v]), 1-slack-err, 1+slack+err, g.floor)
			if isMeasured {
				sweeps.moves = sweeps.moves.plus(g.x[v], next, g.floor)
			}
			g.x[v] = next
		}
	}
	nodes.Each = func(block int, visit func(*Bounds)) {
		for _, v := range nodesIn(block) {
			visit(&g.x[v])
		}
	}
	sweeps = NewSweeps(nodes, g.floor)
	return func() float64 {
		moved := sweeps.Next()
		g.hasSwept = g.hasSwept || moved == 0
		return moved
	}
}

func sweepUpTo(sweep func() float64, most int64) (isProved bool) {
	for range most {
		if sweep() == 0 {
			return true
		}
	}
	return false
}

// sweepWhileQuick sweeps a few times, and on for as long as each sweep gains half a digit.
func (g *Graph) sweepWhileQuick(c *component) (isProved bool) {
	const trials, quick = 3, 0.35
	sweep, last := g.startSweeps(c), math.Inf(1)
	for done := 1; ; done++ {
		moved := sweep()
		if moved == 0 || done >= trials && !(moved < quick*last) {
			return moved == 0
		}
		last = moved
	}
}

func (g *Graph) inSweepOrder(nodes []int32) []int32 {
	if g.sweepOrder == nil {
		g.sweepOrder = g.SweepOrder()
		g.sweepRank = resized(g.sweepRank, g.Len())
		for rank, v := range g.sweepOrder {
			g.sweepRank[v] = int32(rank)
		}
	}
	sorted := make([]int32, len(nodes))
	for i, v := range nodes {
		sorted[i] = g.sweepRank[v]
	}
	slices.Sort(sorted)
	for i, rank := range sorted {
		sorted[i] = g.sweepOrder[rank]
	}
	return sorted
}
