package process

// Games for two.
//
// A choice is a node with an edge for each pair of moves, one by each player. A move is an option for each
// of the player's lines there, so a player with no line has just one move. Package game then makes the
// choices follow both best plans, after which the graph is solved as any other chain is.

import (
	"errors"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/game"
	"github.com/savant/savant/internal/prob/markov"
)

// contest is the part of a Chain that only a game has.
type contest struct {
	columns  map[markov.Node]int // the second player's moves at each choice
	solution *game.Solution      // nil if the chain is in doubt
	isLoose  bool                // the plans may be far from the best
	sure     *game.SurePlay      // if the plans are only nearly best, once it is needed
}

// move is an option for each of a player's lines at a choice.
type move []value.Value

var players = []game.Player{ir.FirstPlayer: game.First, ir.SecondPlayer: game.Second}

// linesOf returns those of a choice's lines that are one player's.
func (at *point) linesOf(p game.Player) []*point {
	second := slices.IndexFunc(at.lines, func(line *point) bool { return line.statement.Index == ir.SecondPlayer })
	if second < 0 {
		second = len(at.lines)
	}
	if p == game.First {
		return at.lines[:second]
	}
	return at.lines[second:]
}

// moves returns the legal moves on some lines in the loaded state, or else the value that leaves them undecided.
func (c *Chain) moves(lines []*point) (moves []move, undecided value.Value) {
	if len(lines) == 0 {
		return []move{nil}, undecided
	}
	options, undecided := c.options(lines[0])
	slot := lines[0].variable.slot
	defer func(old value.Value) { *slot = old }(*slot)
	for i, option := range options {
		*slot = option
		rests, undecided := c.moves(lines[1:])
		if rests == nil {
			return nil, undecided
		}
		for _, rest := range rests {
			moves = append(moves, append(options[i:i+1:i+1], rest...))
		}
		c.meter.NeedOutcomes(float64(len(moves)))
	}
	return moves, undecided
}

// chooseBoth adds an edge for each pair of moves.
func (b *builder) chooseBoth(node markov.Node, at *point) {
	if b.columns == nil {
		b.columns = map[markov.Node]int{}
	}
	var moves [2][]move
	for _, p := range players {
		var undecided value.Value
		moves[p], undecided = b.moves(at.linesOf(p))
		if moves[p] == nil {
			b.columns[node] = 1
			b.arrive(b.giveUp(undecided), false)
			return
		}
	}
	rows, columns := len(moves[game.First]), len(moves[game.Second])
	b.meter.NeedOutcomes(float64(rows) * float64(columns))
	b.columns[node] = columns
	b.each(at, rows*columns, func(cell int) {
		for i, option := range slices.Concat(moves[game.First][cell/columns], moves[game.Second][cell%columns]) {
			*at.lines[i].variable.slot = option
		}
		b.meter.Spend(4)
		b.run(at.next, mayMerge)
	})
}

// gameChain returns the chain of a game, with both plans settled unless it is in doubt.
func (p *Process) gameChain() *Chain {
	c := p.explore(effort{reach: Endless})
	if c.doubt == "" {
		c.solveGame()
	}
	return c
}

func (c *Chain) solveGame() {
	defer c.blame()
	goal := c.goals[0]
	rules := game.Game{Graph: c.graph, Columns: c.columns, Objective: c.objective(goal), Patient: game.Neither}
	if c.doubt != "" {
		return
	}
	if c.isCondition(goal.expr) {
		rules.Patient = game.Second
		if goal.minimize {
			rules.Patient = game.First
		}
	}
	var err error
	c.solution, err = game.Solve(c.meter, rules)
	if unsolved, ok := errors.AsType[*game.Error](err); ok {
		panic(c.unsolved(unsolved))
	}
	c.isLoose = c.solution.IsLoose()
}

// isCondition reports whether an objective is true or false at every end.
func (c *Chain) isCondition(e *ir.Expr) bool {
	if e.Type != nil || e.Random {
		return e.Type.Is(value.KindBool)
	}
	objective := c.host.Value(e)
	for range c.loadEnds {
		if objective().Kind() != value.KindBool {
			return false
		}
	}
	return true
}

func (c *Chain) unsolved(cause *game.Error) *diag.Error {
	const limit = "add a limit to `until`, as in `or turns >= 100`"
	const orCondition = "; or make the objective a condition, for which a game that never ends counts as false"
	at, place := c.load(cause.Node), c.source.Span
	if at.kind == choosing {
		place = at.statement.Span
	}
	var err *diag.Error
	switch cause.Cause {
	case game.Endless:
		err = diag.Errorf(c.source.Span, "`%s` goes on for ever%s, whatever is chosen", c.name(), c.when(at)).
			WithHint("end the game in that state too, or add an option that leads out of it" + orCondition)
	case game.Stalling:
		err = diag.Errorf(place, "%s can make `%s` go on for ever%s", c.source.Process.Players[cause.Player].Brief(), c.name(), c.when(at)).
			WithHint("close the option that stalls, or " + limit + orCondition)
	case game.Stalemate:
		err = diag.Errorf(place, "`%s` goes on for ever%s, as each player would rather wait for the other", c.name(), c.when(at)).
			WithHint("close the options that wait, or " + limit + orCondition)
	default:
		return diag.Errorf(place, "the value of `%s` cannot be bounded%s: rounding errors are too great on the cycle through that state", c.name(), c.when(at)).
			WithHint(limit)
	}
	return err.WithNote(c.goals[0].expr.Span, "this has no value in a game that never ends")
}

// isApproximate reports whether the chain is that of a game whose plans are only proved to be close to the best.
func (c *Chain) isApproximate() bool { return c.solution != nil && !c.solution.IsExact() }

// needPlans refuses a game whose plans may be far from the best, which leaves all but its value open.
func (c *Chain) needPlans() {
	if !c.isLoose {
		return
	}
	lo, hi := c.valueOfGame().FloatEnds()
	panic(diag.Errorf(c.source.Span, "no best plans for `%s` can be found: a player seems to do ever better by waiting ever longer", c.name()).
		WithNote(c.goals[0].expr.Span, "only the mean of this is known, which is between %.9g and %.9g", lo, hi).
		WithHint("ask only for the `prob` or the `mean` of the objective, or add a limit to `until`, as in `or turns >= 100`"))
}

// drawMoves returns a move by each player, at the loaded node.
func (c *Chain) drawMoves(node markov.Node, at *point, draw func() float64) (options []value.Value) {
	c.needPlans()
	for _, p := range players {
		moves, _ := c.moves(at.linesOf(p))
		options = append(options, moves[drawOption(c.solution.Plan(node, p), draw)]...)
	}
	return options
}

// drawOption returns an option of a mix. It draws only if there are several.
func drawOption(mix game.Mix, draw func() float64) int {
	last := len(mix) - 1
	if last > 0 {
		left := draw()
		for _, share := range mix[:last] {
			if left < share.Chance {
				return share.Option
			}
			left -= share.Chance
		}
	}
	return mix[last].Option
}
