package proved

// In an end component, a plan can keep a run going for ever at no cost, so that no
// slack fits round its cycles. But a mean lies between the least and the greatest
// of its terms, which needs no rounding. With the Bellman operator clamped so, sweeps
// come to a vector that it does not move outward at all.
//
// The greatest value of any plan is the operator's least fixed point, and so is that of a game
// in which never ending is worth nothing. Sweeps from 0 stay below it, and T(x) <= x is above it.
// T(x) >= x is below the value of any plan that ends.

import "math"

// Stalling says what becomes of a run that never ends.
type Stalling uint8

// What it may say.
const (
	IsAvoided      Stalling = iota // only the plans that are sure to end count
	IsWorthNothing                 // nothing is earned on the way, either
	IsUnknown                      // it gets no bounds
)

// HasStalling reports whether the last solution needed this method.
func (g *Graph) HasStalling() bool { return g.hasStalling }

// solveWithStalling reports whether it has proved an SCC's bounds.
func (g *Graph) solveWithStalling(c *component) (isProved bool) {
	if !c.hasChoices || g.Stalling == IsUnknown || g.Stalling == IsAvoided && c.minimizes {
		return false
	}
	g.clearValues(c)
	isProved = g.sweepUntilStill(c, func(x *Bounds, sure, roomy Bounds) (hasMoved bool) {
		x.Lo = max(x.Lo, sure.Lo)
		if sure.Hi <= x.Hi {
			return false
		}
		x.Hi = roomy.Hi
		return true
	})
	for _, v := range g.nodesOf(c) {
		if isProved && g.nodes[v].aim == Either {
			return g.descendFrom(c, g.valuesOf(c)) == solved
		}
	}
	return isProved
}

func (g *Graph) valuesOf(c *component) (values []Bounds) {
	for _, v := range g.nodesOf(c) {
		values = append(values, g.x[v])
	}
	return values
}

// descendFrom finds the lower bounds of the plans that end, given their upper ones in the SCC's order.
func (g *Graph) descendFrom(c *component, uppers []Bounds) outcome {
	for i, v := range g.nodesOf(c) {
		g.x[v] = Bounds{uppers[i].Hi, uppers[i].Hi}
	}
	isStill := g.sweepUntilStill(c, func(x *Bounds, sure, roomy Bounds) (hasMoved bool) {
		if sure.Lo >= x.Lo {
			return false
		}
		x.Lo = roomy.Lo
		return true
	})
	if !isStill {
		return unproved
	}
	return solved
}

// sweepUntilStill reports whether it came to a sweep in which update moved nothing.
// That gets the clamped operator's bounds, and others with some room, so that they need not move again soon.
func (g *Graph) sweepUntilStill(c *component, update func(x *Bounds, sure, roomy Bounds) (hasMoved bool)) bool {
	const fewestSweeps, mostSweeps, mostWork = 2000, 200_000, 200_000_000
	order, edges := g.inSweepOrder(g.nodesOf(c)), g.edgesOf(c)
	g.hasSwept, g.hasStalling = true, true
	for range min(max(mostWork/edges, fewestSweeps), mostSweeps) {
		g.meter.Spend(len(order) + int(edges/4))
		hasMoved := false
		for _, v := range order {
			sure, roomy := g.clampedStep(v)
			hasMoved = update(&g.x[v], sure, roomy) || hasMoved
		}
		if !hasMoved {
			return true
		}
	}
	return false
}

func (g *Graph) clampedStep(v int32) (sure, roomy Bounds) {
	at := &g.nodes[v]
	err := float64(at.error)
	if at.isChoice {
		sure = g.exits[v].Widened(err)
		g.eachEdge(v, func(to int32, reward float64) {
			option := g.x[to]
			if reward > 0 {
				option = option.Shifted(reward).Widened(err)
			}
			sure = at.aim.Best(sure, option)
		})
		return sure, sure
	}
	sum := g.step(v, g.exits[v])
	sure, roomy = sum.Widened(err), withSlack(sum, 1-slack-err, 1+slack+err, g.floor)
	if at.leak > 0 || g.exits[v].Hi > 0 {
		return sure, roomy
	}
	least, greatest := math.Inf(1), 0.0
	g.eachEdge(v, func(to int32, _ float64) {
		least = min(least, g.x[to].Lo)
		greatest = max(greatest, g.x[to].Hi)
	})
	sure = Bounds{max(sure.Lo, least), min(sure.Hi, greatest)}
	roomy = Bounds{max(roomy.Lo, least), min(roomy.Hi, greatest)}
	return sure, roomy
}
