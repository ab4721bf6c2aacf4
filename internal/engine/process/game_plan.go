package process

// The plans of a game, as Decisions. Each line of an `at once` is one. If a player has several
// lines there, the state of a later one has the earlier options, and its chances are given those.

import (
	"math"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/game"
	"github.com/savant/savant/internal/prob/markov"
)

// plans returns both plans of a game, or nil and the reason if some rule could not be decided.
func (c *Chain) plans() (plan *Plan, doubt string) {
	if c.solution == nil {
		return nil, c.doubt
	}
	c.needPlans()
	plan = &Plan{Objectives: ObjectivesOf(c.source), Turns: c.meanTurns(), Rounded: c.Rounded, IsApproximate: c.isApproximate()}
	plan.Objectives[0].Mean = c.withSlackOfGame(c.valueOfGame())
	decisions, isMerged := map[*point]*Decision{}, c.mergedNodes()
	for _, node := range c.graph.Reached(c.meter) {
		for _, p := range players {
			lines := c.pointOf(node).linesOf(p)
			for i, line := range lines {
				if decisions[line] == nil {
					decisions[line] = c.newGameDecision(p, lines, i)
					plan.Decisions = append(plan.Decisions, decisions[line])
				}
				c.addCases(decisions[line], situation{node, p, lines, nil}, i, isMerged[node])
			}
		}
	}
	return plan, ""
}

// meanTurns returns a number with no ends if the game may never end, or if bounds on it would be costly.
func (c *Chain) meanTurns() (mean num.Num) {
	if c.graph.HasTrap(c.meter) {
		return num.FromFloat(math.NaN())
	}
	if c.isApproximate() {
		return c.sureMeanTurns()
	}
	outcomes := c.graph.Solve(c.meter, markov.Query{
		Asks: []markov.Ask{{Counter: markov.Clock, Moments: 1}}, Joint: true,
		Label: func(markov.Node) int32 { return 0 },
	})
	return outcomes[0].Counters[0]
}

// situation is a player at a choice, who has taken some options on the first lines.
type situation struct {
	node   markov.Node
	player game.Player
	lines  []*point
	taken  move
}

// follows returns the option that a move takes on the next line, if it starts with those that are taken.
func (s situation) follows(m move) (next value.Value, ok bool) {
	return m[len(s.taken)], slices.EqualFunc(m[:len(s.taken)], s.taken, value.Same)
}

func (c *Chain) newGameDecision(p game.Player, lines []*point, i int) *Decision {
	d := &Decision{Choose: lines[i].statement}
	for _, v := range lines[i].key {
		d.Variables, d.Names = append(d.Variables, v.Var), append(d.Names, v.Name)
	}
	for _, earlier := range lines[:i] {
		d.Variables, d.Names = append(d.Variables, earlier.target), append(d.Names, earlier.target.Name)
	}
	d.Options = func(of Case) []Option {
		return c.rate(situation{markov.Node(of.Node), p, lines, of.State[len(of.State)-i:]})
	}
	d.Loss = func(of Case) num.Num { return d.Options(of)[of.Option].Loss }
	return d
}

// addCases adds a case for each way in which the plan goes on from a situation to some line.
func (c *Chain) addCases(d *Decision, s situation, line int, isMerged bool) {
	c.meter.Spend(40)
	shares := c.shares(s)
	if len(s.taken) < line {
		for _, share := range shares {
			c.addCases(d, situation{s.node, s.player, s.lines, append(slices.Clip(s.taken), share.Option)}, line, isMerged)
		}
		return
	}
	likeliest := slices.MaxFunc(shares, func(a, b Share) int { return a.Chance.Cmp(b.Chance) })
	next := Case{Choice: likeliest.Option, RunnerUp: markov.RunnerUp{Option: -1}, Node: int(s.node)}
	if len(shares) > 1 {
		next.Mix = shares
	}
	for i, option := range c.rate(s) {
		isTaken := slices.ContainsFunc(shares, func(share Share) bool { return value.Same(share.Option, option.Value) })
		loss := option.Loss.Float64()
		if !isTaken && (next.Option < 0 || loss < next.Loss) {
			next.RunnerUp, next.NextBest = markov.RunnerUp{Option: i, Objective: option.ShortOn, Loss: loss}, option.Value
		}
	}
	at := c.load(s.node)
	next.State = make([]value.Value, len(at.key))
	for i, v := range at.key {
		d.Names[i], next.State[i] = c.shown(v, isMerged)
	}
	next.State = append(next.State, s.taken...)
	d.Cases = append(d.Cases, next)
}

// shares returns the options that the plan may take next, with their chances.
func (c *Chain) shares(s situation) (shares []Share) {
	c.load(s.node)
	moves, _ := c.moves(s.lines)
	var weights []*big.Int
	total := new(big.Int)
	for _, share := range c.solution.Plan(s.node, s.player) {
		option, ok := s.follows(moves[share.Option])
		if !ok {
			continue
		}
		at := slices.IndexFunc(shares, func(known Share) bool { return value.Same(known.Option, option) })
		if at < 0 {
			at = len(shares)
			shares, weights = append(shares, Share{Option: option}), append(weights, new(big.Int))
		}
		weights[at].Add(weights[at], share.Weight)
		total.Add(total, share.Weight)
	}
	for i, weight := range weights {
		shares[i].Chance = num.FromBig(weight, total)
	}
	if len(shares) > 1 {
		c.widen(shares, s, num.FromBig(total, c.solution.Plan(s.node, s.player).Total()))
	}
	return shares
}

// widen makes the chances of a mix cover those of the best mix, given the chance of the options that are taken before it.
// Where mixes far apart may be as good, the chances stay those of the one that is proved to secure its bound.
func (c *Chain) widen(shares []Share, s situation, given num.Num) {
	const mostLeeway = 1e-5
	leeway, _ := c.solution.Leeway(s.node, s.player).Div(given)
	if leeway.Float64() > mostLeeway {
		return
	}
	for i, share := range shares {
		shares[i].Chance = num.Between(share.Chance.Sub(leeway).Max(num.Int(0)), share.Chance.Add(leeway).Min(num.Int(1)))
	}
}

// rate returns the options on the next line, each with the least that a move with it loses against the other's plan.
func (c *Chain) rate(s situation) (rated []Option) {
	c.load(s.node)
	moves, _ := c.moves(s.lines)
	for i, loss := range c.solution.Losses(s.node, s.player) {
		option, ok := s.follows(moves[i])
		switch last := len(rated) - 1; {
		case !ok:
		case last >= 0 && value.Same(rated[last].Value, option):
			rated[last].Loss = rated[last].Loss.Min(loss)
		default:
			rated = append(rated, Option{Value: option, Loss: loss})
		}
	}
	for i, option := range rated {
		switch {
		case option.Loss.IsZero():
			rated[i].ShortOn = markov.Tied
		case !option.Loss.IsPositive():
			rated[i].ShortOn = markov.TooClose
		}
	}
	return rated
}
