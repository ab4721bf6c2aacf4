package proved

// A cutset is some nodes of which every cycle passes one. Those that a depth-first
// search comes back to are one. Given their values, a pass in postorder works out all
// the rest, and then new values for them. If the pass lowers each of their upper
// bounds and raises each lower one, then some step of every cycle is strict, and that proves them all.
//
// The pass is piecewise linear, so Newton's method finds such bounds in a few steps.
// That is policy iteration, with only the cutset's equations to solve.

import "math"

const mostCuts = 6

// cutset is the memory of that method.
type cutset struct {
	nodes   []int32
	given   [mostCuts]Bounds            // to the pass; they are also the first guess for the next SCC
	slopes  [mostCuts][mostCuts]float64 // of each node's new value, against each one that was given
	chances []Bounds                    // by node: of coming to each of two cuts first
}

// solveByCutset reports whether it has proved an SCC's bounds. If not, they are 0.
func (g *Graph) solveByCutset(c *component) (isProved bool) {
	const mostPasses, firstMargin, widestMargin = 24, 16 * roundoff, 0x1p12 * roundoff
	k, nodes := &g.cutset, g.nodesOf(c)
	k.nodes = k.nodes[:0]
	for _, v := range nodes {
		if g.nodes[v].isCut {
			k.nodes = append(k.nodes, v)
		}
	}
	if len(k.nodes) > mostCuts {
		return false
	}
	c.edges = g.edgesOf(c)
	margin := firstMargin
	for range mostPasses {
		g.pass(c)
		s, miss := upper, g.miss(upper, margin)
		if miss == 0 {
			s, miss = lower, g.miss(lower, margin)
		}
		if miss == 0 {
			return true
		}
		if miss < widestMargin {
			margin = min(2*margin, widestMargin) // what is left is mostly rounding
		}
		g.findSlopes(c, s)
		if !g.correct(margin) {
			break
		}
	}
	clear(k.given[:])
	g.clearValues(c)
	return false
}

// pass applies the Bellman operator to an SCC's nodes in turn, from the bounds that its cutset is given.
func (g *Graph) pass(c *component) {
	g.meter.Spend(int(c.to-c.from)/2 + int(c.edges/8))
	for i, v := range g.cutset.nodes {
		g.x[v] = g.cutset.given[i]
	}
	g.solveInTurn(g.nodesOf(c), g.exits)
}

// miss returns 0 if the pass has moved one side's bounds inward, and only a little. Otherwise it is the greatest relative move.
func (g *Graph) miss(s side, margin float64) float64 {
	const leeway = 4
	isProved, greatest := true, Tiny
	for i, v := range g.cutset.nodes {
		given, found := g.cutset.given[i].at(s), g.x[v].at(s)
		inward := given - found
		if s == lower {
			inward = -inward
		}
		isClose := inward <= leeway*room(found, margin)
		isProved = isProved && isClose && (inward > 0 || s == lower && given == 0)
		greatest = max(greatest, math.Abs(inward)/(found+Tiny))
	}
	if isProved {
		return 0
	}
	return greatest
}

// room returns how far inward a pass should move a bound.
func room(x, margin float64) float64 { return (x + 1024*Tiny/roundoff) * margin }

// findSlopes follows the options that the pass took for one side's bounds.
func (g *Graph) findSlopes(c *component, s side) {
	k := &g.cutset
	if len(k.chances) < g.Len() {
		k.chances = make([]Bounds, 2*g.Len())
	}
	nodes := g.nodesOf(c)
	for first := 0; first < len(k.nodes); first += 2 {
		g.meter.Spend(len(nodes)/2 + int(c.edges/8))
		k.chances[k.nodes[first]].Lo = 1
		if first+1 < len(k.nodes) {
			k.chances[k.nodes[first+1]].Hi = 1
		}
		for _, v := range nodes {
			if !g.nodes[v].isChoice {
				k.chances[v] = g.sum(v, Bounds{}, k.chances)
			} else if option := g.bestOption(v, s); option == leaving {
				k.chances[v] = Bounds{}
			} else {
				k.chances[v] = k.chances[g.to[option]]
			}
		}
		for i, v := range k.nodes {
			k.slopes[i][first] = k.chances[v].Lo
			k.slopes[i][first+1] = k.chances[v].Hi
		}
		for _, v := range nodes {
			k.chances[v] = Bounds{} // as any node outside the SCC must be
		}
	}
}

func (g *Graph) bestOption(v int32, s side) (option int32) {
	at := &g.nodes[v]
	sign := at.aim.signAt(s)
	option, best := leaving, sign*g.exits[v].at(s)
	for edge := at.edges; edge < g.nodes[v+1].edges; edge++ {
		if worth := sign * (g.x[g.to[edge]].at(s) + g.weights[edge]); worth > best {
			option, best = edge, worth
		}
	}
	return option
}

// correct takes Newton's step, to bounds that the next pass should move inward by the margin.
// It reports false if the options taken seldom leave the SCC, or lead to something unknown.
func (g *Graph) correct(margin float64) bool {
	const leastPivot = 1e-7
	k, n := &g.cutset, len(g.cutset.nodes)
	var steps [mostCuts]Bounds
	for i, v := range k.nodes {
		found, given := g.x[v], k.given[i]
		steps[i] = Bounds{found.Lo - given.Lo - room(found.Lo, margin), found.Hi - given.Hi + room(found.Hi, margin)}
	}
	// Gauss-Jordan elimination, on steps = slopes × steps + moves.
	for i := range n {
		pivot := 1 - k.slopes[i][i]
		if pivot < leastPivot {
			return false
		}
		for row := range n {
			share := k.slopes[row][i] / pivot
			if row == i || share == 0 {
				continue
			}
			steps[row] = steps[row].Plus(share, steps[i])
			for column := i + 1; column < n; column++ {
				k.slopes[row][column] += share * k.slopes[i][column]
			}
		}
	}
	for i := range n {
		next := k.given[i].Plus(1/(1-k.slopes[i][i]), steps[i])
		if !(next.Lo+next.Hi < math.Inf(1)) {
			return false
		}
		k.given[i] = Bounds{max(0, next.Lo), max(0, next.Hi)}
	}
	return true
}
