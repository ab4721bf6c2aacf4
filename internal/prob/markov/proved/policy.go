package proved

// Bounds by elimination. The equations are solved once for the values, and once
// more for what a slack at every step adds up to. With choices, that is the
// evaluation in a policy iteration, which is run for each bound in turn.

import (
	"math"
	"slices"
)

// leaving is the option of a policy that leaves the graph. Any other is the number of an edge.
const leaving = -1

// side is one of the two bounds.
type side bool

const (
	lower side = false
	upper side = true
)

func (b Bounds) at(s side) float64 {
	if s == upper {
		return b.Hi
	}
	return b.Lo
}

// The slack is raised up to this many times the usual, if the solution's own errors are greater.
const mostSlack = 1 << 9

// eliminate solves an SCC by elimination, unless that takes more work than mostWork. The values are a first guess.
func (g *Graph) eliminate(c *component, mostWork int64) outcome {
	if c.hasChoices {
		return g.iteratePolicies(c, mostWork)
	}
	if !c.isFactored {
		if result := g.factor(c, nil, mostWork); result != solved {
			return result
		}
		c.isFactored = true
	}
	for scale := 1.0; (g.HasLosses || c.relative > goodEnough) && scale <= mostSlack; scale *= 8 {
		share := g.evaluate(c, nil, scale)
		if !g.HasLosses && share > c.relative && c.absolute < goodEnough*goodEnough {
			break
		}
		if g.isProved(c, lower) && g.isProved(c, upper) {
			return solved
		}
	}
	if g.HasLosses {
		return unproved
	}
	g.clearValues(c)
	g.solveDirectly(c)
	return solved
}

func (g *Graph) clearValues(c *component) {
	for _, v := range g.nodesOf(c) {
		g.x[v] = Bounds{}
	}
}

// evaluate sets the values of a factored SCC, with that many times the usual slack. It returns the greatest share that the slack has in one.
func (g *Graph) evaluate(c *component, policy []int32, scale float64) (share float64) {
	g.clearValues(c)
	values := g.earnings(c, policy)
	g.substitute(c, values)
	margins := resized(g.work[1], len(values))
	g.work[1] = margins
	nodes := g.nodesOf(c)
	for i, v := range nodes {
		margins[i] = Bounds{4 * Tiny, 4 * Tiny}.Plus(float64(g.nodes[v].error)+scale*slack, values[i])
	}
	g.substitute(c, margins)
	for i, v := range nodes {
		g.x[v] = Bounds{max(0, values[i].Lo-margins[i].Lo), values[i].Hi + margins[i].Hi}
		share = max(share, margins[i].Hi/(values[i].Hi+Tiny/roundoff/roundoff))
	}
	g.meter.Spend(2*len(nodes) + int(g.factors.rows[c.to-1].end-g.factors.rows[c.from].lower)/2)
	return share
}

// isProved checks the inequality that proves one side's bounds.
func (g *Graph) isProved(c *component, s side) bool {
	for _, v := range g.nodesOf(c) {
		next := g.step(v, g.exits[v]).Widened(float64(g.nodes[v].error))
		holds := next.Hi < g.x[v].Hi
		if s == lower {
			holds = next.Lo > g.x[v].Lo || g.x[v].Lo == 0
		}
		if !holds {
			return false
		}
	}
	return true
}

// option returns the worth of one of a choice's options.
func (g *Graph) option(v, option int32) Bounds {
	if option == leaving {
		return g.exits[v]
	}
	return g.x[g.to[option]].Shifted(g.weights[option])
}

// stepBy is step, with the choice that the policy makes for the SCC's i-th node.
func (g *Graph) stepBy(v int32, policy []int32, i int) Bounds {
	if g.nodes[v].isChoice {
		return g.option(v, policy[i])
	}
	return g.step(v, g.exits[v])
}

// eachMove visits the moves that an SCC's i-th node makes within it under a policy, and returns its chance of leaving.
func (g *Graph) eachMove(c *component, i int32, policy []int32, visit func(to int32, chance float64)) (leak float64) {
	move := func(to int32, chance float64) {
		if g.holds(c, to) {
			visit(g.place[to]-c.from, chance)
		} else {
			leak += chance
		}
	}
	switch v := g.order[c.from+i]; {
	case !g.nodes[v].isChoice:
		leak = g.nodes[v].leak
		g.eachEdge(v, move)
	case policy[i] == leaving:
		leak = 1
	default:
		move(g.to[policy[i]], 1)
	}
	return leak
}

// firstPolicy returns the best choices by the SCC's present values.
func (g *Graph) firstPolicy(c *component) []int32 {
	policy := make([]int32, c.to-c.from)
	for i, v := range g.nodesOf(c) {
		policy[i] = g.nodes[v].edges
	}
	g.improveBy(c, policy, upper, -1)
	g.improveBy(c, policy, upper, 1)
	return policy
}

func (g *Graph) iteratePolicies(c *component, mostWork int64) outcome {
	const mostPolicies = 400
	nodes, policy := g.nodesOf(c), g.firstPolicy(c)
	entries := len(g.factors.columns)
	defer g.factors.truncate(entries)

	uppers := resized(g.work[2], len(nodes))
	g.work[2] = uppers
	isFactored, isFirst := false, true
	s, scale := upper, 1.0
	for range mostPolicies {
		if !isFactored {
			g.factors.truncate(entries)
			result := g.factor(c, policy, mostWork)
			if result == unproved && isFirst && (c.minimizes || g.HasLosses) {
				g.makeProper(c, policy)
				result = g.factor(c, policy, mostWork)
			}
			if result == unproved && s == lower && g.Stalling == IsAvoided {
				return g.descendFrom(c, uppers)
			}
			if result != solved {
				return result
			}
			g.evaluate(c, policy, scale)
			isFirst = false
		}
		isFactored = !g.improve(c, policy, s)
		if !isFactored {
			continue
		}
		switch {
		case !g.isProved(c, s) && scale >= mostSlack:
			return unproved
		case !g.isProved(c, s):
			scale *= 8
			g.evaluate(c, policy, scale)
		case s == upper:
			for i, v := range nodes {
				uppers[i] = g.x[v]
			}
			s = lower
		default:
			for i, v := range nodes {
				g.x[v].Hi = uppers[i].Hi
			}
			return solved
		}
	}
	return unproved
}

// improve moves each choice to the option that is best for one side's bounds, if that is clearly better. It reports whether any moved.
//
// In a game, one player finds the best reply before the other moves at all, or they might go round in circles (Hoffman and Karp, 1966).
func (g *Graph) improve(c *component, policy []int32, s side) (moved bool) {
	return g.improveBy(c, policy, s, -1) || g.improveBy(c, policy, s, 1)
}

// signAt returns 1 if an aim makes one side's bounds greatest, and -1 if it makes them least.
func (a Aim) signAt(s side) float64 {
	if a == Minimize || a == Either && s == lower {
		return -1
	}
	return 1
}

// improveBy is improve for the choices with that sign.
func (g *Graph) improveBy(c *component, policy []int32, s side, sign float64) (moved bool) {
	for i, v := range g.nodesOf(c) {
		at := &g.nodes[v]
		if !at.isChoice || at.aim.signAt(s) != sign {
			continue
		}
		best := sign * g.option(v, policy[i]).at(s)
		best += math.Abs(best)*stillness + Tiny
		try := func(option int32) {
			if worth := sign * g.option(v, option).at(s); worth > best {
				policy[i], best, moved = option, worth, true
			}
		}
		if at.leak > 0 {
			try(leaving)
		}
		for option := at.edges; option < g.nodes[v+1].edges; option++ {
			try(option)
		}
	}
	return moved
}

// makeProper changes a policy so that every node can leave the SCC, by a search backward from the exits.
func (g *Graph) makeProper(c *component, policy []int32) {
	nodes := g.nodesOf(c)
	sources := make([][]int32, len(nodes))
	canLeave := make([]bool, len(nodes))
	var found []int32
	reach := func(v, option int32) {
		if i := g.place[v] - c.from; !canLeave[i] {
			canLeave[i], policy[i] = true, option
			found = append(found, v)
		}
	}
	optionTo := func(v, to int32) int32 {
		first := g.nodes[v].edges
		return first + int32(slices.Index(g.to[first:g.nodes[v+1].edges], to))
	}
	for _, v := range nodes {
		if g.nodes[v].leak > 0 {
			reach(v, leaving)
		}
		g.eachEdge(v, func(to int32, _ float64) {
			if g.holds(c, to) {
				sources[g.place[to]-c.from] = append(sources[g.place[to]-c.from], v)
			} else {
				reach(v, optionTo(v, to))
			}
		})
	}
	for next := 0; next < len(found); next++ {
		for _, v := range sources[g.place[found[next]]-c.from] {
			reach(v, optionTo(v, found[next]))
		}
	}
}
