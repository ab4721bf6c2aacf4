package proved

// Each SCC gets the method that suits it, by counted work alone. Elimination in
// postorder fills in little where every cycle passes one of a few nodes, as on a
// ladder or in a turn that may be repeated. Sweeps suit an SCC that is left
// after few steps backward, such as a fight with some healing. Elimination in
// the order of a nested dissection serves a walk that wanders for long.

import "math"

const (
	// Up to this many nodes, an SCC is eliminated at once.
	smallComponent = 24
	// The work that elimination in postorder may take, for each edge.
	cheapWork = 6
	// After this many sweeps, an SCC is taken to mix slowly.
	manySweeps = 160
	// Policy iteration is expected to eliminate this often.
	usualPolicies = 6
	// Sweeps get this share of the work of elimination, counting that an edge costs more than a multiplication.
	workPerEdge = 16
)

func (g *Graph) solveComponent(c *component) {
	nodes := g.nodesOf(c)
	if len(nodes) == 1 && !c.hasChoices && g.solveLoop(nodes[0]) {
		return
	}
	for _, v := range nodes {
		g.exits[v], g.x[v] = g.x[v], Bounds{}
	}
	if c.isFactored && c.relative <= goodEnough {
		g.solveDirectly(c)
		return
	}
	if !g.hasFiniteExits(c) || !g.solveCyclic(c) {
		for _, v := range nodes {
			g.x[v] = Unknown
		}
	}
}

// solveLoop divides out the chance that a node leads back to itself. It reports false if that is all but certain.
func (g *Graph) solveLoop(v int32) bool {
	const leastLeak = 1e-20
	at, next := &g.nodes[v], &g.nodes[v+1]
	leak, exit := at.leak, g.x[v]
	for i := at.edges; i < next.edges; i++ {
		if g.to[i] != v {
			leak += g.weights[i]
		}
	}
	if leak < leastLeak || at.runs < next.runs {
		return false
	}
	g.x[v] = Bounds{}
	sum := g.step(v, exit).Widened(float64(at.error))
	g.x[v] = Bounds{sum.Lo / leak, sum.Hi / leak}.Widened(float64(at.error) + 2*roundoff)
	return true
}

// hasFiniteExits reports whether an SCC can be left, and only for a worth that has a bound.
func (g *Graph) hasFiniteExits(c *component) bool {
	canLeave, isFinite := false, true
	for _, v := range g.nodesOf(c) {
		at := &g.nodes[v]
		canLeave = canLeave || at.leak > 0
		if at.leak > 0 || !at.isChoice {
			isFinite = isFinite && !math.IsInf(g.exits[v].Hi, 1)
		}
		g.eachEdge(v, func(to int32, _ float64) {
			if !g.holds(c, to) {
				canLeave = true
				isFinite = isFinite && !math.IsInf(g.x[to].Hi, 1)
			}
		})
	}
	return canLeave && isFinite
}

// solveCyclic reports whether it has proved bounds.
func (g *Graph) solveCyclic(c *component) bool {
	if c.isFactored || len(g.nodesOf(c)) <= smallComponent {
		return g.eliminate(c, math.MaxInt64) == solved
	}
	if g.sweepWhileQuick(c) {
		return true
	}
	if !c.isDense {
		if result := g.eliminate(c, cheapWork*c.edges); result != tooCostly {
			return result == solved
		}
		c.isDense = true
	}
	sweep := g.startSweeps(c)
	if !g.IsSlow && sweepUpTo(sweep, manySweeps) {
		return true
	}
	// Sweep on until that has cost a fair part of what elimination would, so that neither is far too slow.
	work := g.dissect(c)
	if c.hasChoices {
		work *= usualPolicies
	}
	if !g.IsSlow && sweepUpTo(sweep, work/c.edges/workPerEdge) {
		return true
	}
	if g.meter.Outruns(float64(work)) == "" {
		if result := g.eliminate(c, math.MaxInt64); result != tooCostly {
			return result == solved
		}
	}
	return sweepUpTo(sweep, work/c.edges)
}
