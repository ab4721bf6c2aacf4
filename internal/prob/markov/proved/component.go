package proved

// Each SCC gets the method that suits it, by counted work alone. Where every cycle
// passes one of a few nodes, as on a ladder or in a turn that may be repeated,
// elimination in postorder fills in little, and Newton's method settles choices. Sweeps suit an SCC that is left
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
	// UsualPolicies is how often policy iteration is expected to eliminate.
	UsualPolicies = 6
	// Sweeps get this share of the work of elimination, counting that an edge costs more than a multiplication.
	workPerEdge = 16
)

func (g *Graph) solveComponent(c *component) {
	nodes := g.nodesOf(c)
	if len(nodes) == 1 && !c.hasChoices && !g.HasLosses && g.solveLoop(nodes[0]) {
		return
	}
	for _, v := range nodes {
		g.exits[v], g.x[v] = g.x[v], Bounds{}
	}
	if c.isFactored && c.relative <= goodEnough && !g.HasLosses {
		g.solveDirectly(c)
		return
	}
	if c.hasChoices && g.solveByCutset(c) {
		return
	}
	switch canLeave := g.canLeave(c); {
	case !canLeave && g.Stalling == IsWorthNothing:
	case canLeave && g.hasFiniteExits(c) && (g.solveCyclic(c) || g.solveWithStalling(c)):
	default:
		for _, v := range nodes {
			g.x[v] = Unknown
		}
		g.hasUnknown = true
	}
}

// solveLoop divides out the chance that a node leads back to itself. It reports false if that is all but certain.
func (g *Graph) solveLoop(v int32) bool {
	at, next := &g.nodes[v], &g.nodes[v+1]
	leak, exit := at.leak, g.x[v]
	for i := at.edges; i < next.edges; i++ {
		if g.to[i] != v {
			leak += g.weights[i]
		}
	}
	if leak < LeastLeak || at.runs < next.runs {
		return false
	}
	g.x[v] = Bounds{}
	g.x[v] = g.step(v, exit).Repeated(leak, float64(at.error))
	return true
}

func (g *Graph) canLeave(c *component) (can bool) {
	for _, v := range g.nodesOf(c) {
		g.eachEdge(v, func(to int32, _ float64) { can = can || !g.holds(c, to) })
		if can || g.nodes[v].leak > 0 {
			return true
		}
	}
	return false
}

// hasFiniteExits reports whether all that an SCC can be left for has a bound.
func (g *Graph) hasFiniteExits(c *component) bool {
	if !g.hasUnknown {
		return true
	}
	for _, v := range g.nodesOf(c) {
		isFinite := !g.leavesForUnknown(v, g.exits[v])
		g.eachEdge(v, func(to int32, _ float64) {
			isFinite = isFinite && (g.holds(c, to) || !math.IsInf(g.x[to].Hi, 1))
		})
		if !isFinite {
			return false
		}
	}
	return true
}

func (g *Graph) leavesForUnknown(v int32, exit Bounds) bool {
	return exit.Hi > math.MaxFloat64 && (g.nodes[v].leak > 0 || !g.nodes[v].isChoice)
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
		work *= UsualPolicies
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
