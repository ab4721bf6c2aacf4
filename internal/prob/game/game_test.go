package game_test

import (
	"errors"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/game"
	"github.com/savant/savant/internal/prob/markov"
)

var rounds = flag.Int("rounds", 60, "how many random games of each kind to solve")

// table is a game as plain data. In each state both players pick an option, and the cell that they
// meet at gains something and leads to one of some states, evenly. The states past the last are ends.
type table struct {
	states  [][][]cell // by state, row and column
	worths  []int      // of the ends
	patient game.Player
}

type cell struct {
	gain int
	next []int
}

// strategy gives the chance of each option in each state.
type strategy [][]*big.Rat

func (t table) options(state int, p game.Player) int {
	return []int{len(t.states[state]), len(t.states[state][0])}[p]
}

// solve returns the solution of the game, whose node 1 + s is the state s.
func (t table) solve(test *testing.T) (*game.Solution, error) {
	g, columns := markov.NewGraph(2), map[markov.Node]int{}
	for range 1 + len(t.states) + len(t.worths) {
		g.Add()
	}
	g.SetChance(0, markov.Certain, []markov.Edge{{To: 1}})
	for state, rows := range t.states {
		var options []markov.Edge
		for _, c := range slices.Concat(rows...) {
			var outcomes []markov.Edge
			for _, next := range c.next {
				outcomes = append(outcomes, markov.Edge{To: markov.Node(1 + next), Reward: g.Reward([]num.Num{num.Int(1), {}})})
			}
			roll := g.Add()
			g.SetChance(roll, g.Roll(slices.Repeat([]*big.Int{big.NewInt(1)}, len(outcomes))), outcomes)
			options = append(options, markov.Edge{To: roll, Reward: g.Reward([]num.Num{{}, num.Int(int64(c.gain))})})
		}
		g.SetChoice(markov.Node(1+state), options)
		columns[markov.Node(1+state)] = len(rows[0])
	}
	worth := func(end markov.Node) num.Num { return num.Int(int64(t.worths[int(end)-1-len(t.states)])) }
	objective := markov.Objective{Worth: worth, Rates: []num.Num{{}, num.Int(1)}}
	return game.Solve(budget.NewMeter(test.Context(), budget.Limits{}, nil), game.Game{Graph: g, Columns: columns, Objective: objective, Patient: t.patient})
}

func (t table) planOf(s *game.Solution, p game.Player) (plan strategy) {
	for state := range t.states {
		mix, chances := s.Plan(markov.Node(1+state), p), make([]*big.Rat, t.options(state, p))
		for _, share := range mix {
			chances[share.Option] = new(big.Rat).SetFrac(share.Weight, mix.Total())
		}
		plan = append(plan, chances)
	}
	return plan
}

// pureStrategies lists every way for a player to pick one option in each state.
func (t table) pureStrategies(p game.Player) []strategy {
	all := []strategy{nil}
	for state := range t.states {
		var longer []strategy
		for _, start := range all {
			for option := range t.options(state, p) {
				chances := make([]*big.Rat, t.options(state, p))
				chances[option] = big.NewRat(1, 1)
				longer = append(longer, append(slices.Clip(start), chances))
			}
		}
		all = longer
	}
	return all
}

// outcome returns the mean under two strategies, by Gauss-Jordan elimination. A run that never ends is worth 0 if it
// gains nothing. For such runs each step is also discounted by a hair, so that a gain or a toll that goes on for ever is vast.
func (t table) outcome(plans [2]strategy, toll *big.Rat) (mean *big.Rat, isSureToEnd bool) {
	n := len(t.states)
	rows, ends := make([][]*big.Rat, n), make([]bool, n)
	for state := range rows {
		for range n + 1 {
			rows[state] = append(rows[state], new(big.Rat))
		}
		for i, row := range t.states[state] {
			for j, c := range row {
				if plans[0][state][i] == nil || plans[1][state][j] == nil {
					continue
				}
				for _, next := range c.next {
					chance := new(big.Rat).Mul(plans[0][state][i], plans[1][state][j])
					chance.Mul(chance, big.NewRat(1, int64(len(c.next))))
					worth := c.gain
					if next < n {
						rows[state][next].Sub(rows[state][next], chance)
					} else {
						worth, ends[state] = worth+t.worths[next-n], true
					}
					rows[state][n].Add(rows[state][n], new(big.Rat).Mul(chance, big.NewRat(int64(worth), 1)))
				}
			}
		}
	}
	reached := make([]bool, n)
	reached[0] = true
	for range n {
		for from := range n {
			for to := range n {
				if rows[from][to].Sign() != 0 {
					ends[from], reached[to] = ends[from] || ends[to], reached[to] || reached[from]
				}
			}
		}
	}
	isSureToEnd = true
	for state, row := range rows {
		row[state].Add(row[state], big.NewRat(1, 1))
		if !ends[state] {
			isSureToEnd = isSureToEnd && !reached[state]
			row[state].Add(row[state], new(big.Rat).SetFloat64(0x1p-400))
			row[n].Add(row[n], toll)
		}
	}
	for k, pivot := range rows {
		for _, row := range slices.Concat(rows[:k], rows[k+1:]) {
			factor := new(big.Rat).Quo(row[k], pivot[k])
			for j := range row {
				row[j].Sub(row[j], new(big.Rat).Mul(factor, pivot[j]))
			}
		}
	}
	return new(big.Rat).Quo(rows[0][n], rows[0][0]), isSureToEnd
}

func sign(p game.Player) int { return 1 - 2*int(p) }

// secured returns the worst that any reply makes of a player's strategy. Unless a player is patient, never ending with no gain is worst of all.
func (t table) secured(p game.Player, plan strategy) (worst *big.Rat) {
	toll := new(big.Rat)
	if t.patient == game.Neither {
		toll.SetFloat64(-float64(sign(p)) * 0x1p-200)
	}
	for _, reply := range t.pureStrategies(p.Other()) {
		var plans [2]strategy
		plans[p], plans[p.Other()] = plan, reply
		if mean, _ := t.outcome(plans, toll); worst == nil || mean.Cmp(worst)*sign(p) < 0 {
			worst = mean
		}
	}
	return worst
}

// minimax returns the most that a player can secure with a pure strategy.
func (t table) minimax(p game.Player) (best *big.Rat) {
	for _, plan := range t.pureStrategies(p) {
		if x := t.secured(p, plan); best == nil || x.Cmp(best)*sign(p) > 0 {
			best = x
		}
	}
	return best
}

// from returns the same game with another first state.
func (t table) from(first int) table {
	swap := func(state int) int {
		if state == 0 || state == first {
			return first - state
		}
		return state
	}
	moved := t
	moved.states = nil
	for state := range t.states {
		var rows [][]cell
		for _, row := range t.states[swap(state)] {
			row = slices.Clone(row)
			for j, c := range row {
				row[j].next = nil
				for _, next := range c.next {
					row[j].next = append(row[j].next, swap(next))
				}
			}
			rows = append(rows, row)
		}
		moved.states = append(moved.states, rows)
	}
	return moved
}

// canStall reports whether a player has a strategy under which the game may never end, from some state, whatever the other does.
func (t table) canStall(p game.Player) bool {
	var even strategy
	for state := range t.states {
		options := t.options(state, p.Other())
		even = append(even, slices.Repeat([]*big.Rat{big.NewRat(1, int64(options))}, options))
	}
	for first := range t.states {
		moved := t.from(first)
		var plans [2]strategy
		plans[p.Other()] = slices.Clone(even)
		plans[p.Other()][0], plans[p.Other()][first] = even[first], even[0]
		for _, plans[p] = range moved.pureStrategies(p) {
			if _, isSureToEnd := moved.outcome(plans, new(big.Rat)); !isSureToEnd {
				return true
			}
		}
	}
	return false
}

type kind struct {
	isAtOnce, isCyclic bool
	patient            game.Player
}

func (k kind) random(r *rand.Rand) table {
	n := 1 + r.IntN(4)
	t := table{patient: k.patient, worths: []int{r.IntN(5) - 2, r.IntN(5) - 2, r.IntN(3)}}
	if k.patient != game.Neither {
		t.worths = []int{0, -sign(k.patient), -sign(k.patient) * r.IntN(2)}
	}
	hasGains, mostOutcomes := k.patient == game.Neither && r.IntN(2) == 0, 1+r.IntN(3)
	for state := range n {
		shape := [2]int{1 + r.IntN(3), 1 + r.IntN(3)}
		if !k.isAtOnce || r.IntN(5) == 0 {
			shape[r.IntN(2)] = 1
		}
		rows, first := make([][]cell, shape[0]), state+1
		if k.isCyclic {
			first = 0
		}
		for i := range rows {
			for range shape[1] {
				var c cell
				if hasGains {
					c.gain = r.IntN(4) - 1 - r.IntN(2)
				}
				for range 1 + r.IntN(mostOutcomes) {
					c.next = append(c.next, first+r.IntN(n+len(t.worths)-first))
				}
				rows[i] = append(rows[i], c)
			}
		}
		t.states = append(t.states, rows)
	}
	return t
}

// Each plan must secure its end of the value against every reply, which also proves the value. In turns, that is the minimax of pure strategies.
func TestRandomGamesAgainstBruteForce(t *testing.T) {
	for i := range 12 {
		k := kind{i&1 != 0, i&2 != 0, game.Player(i / 4)}
		t.Run(fmt.Sprintf("%+v", k), func(t *testing.T) {
			seen := map[string]int{}
			for seed := range uint64(*rounds) {
				g := k.random(rand.New(rand.NewPCG(seed, uint64(i))))
				verdict, problem := g.check(t, k)
				if seen[verdict]++; problem != "" {
					t.Errorf("seed %d: %s\n%+v", seed, problem, g)
				}
			}
			if seen["exact"] < *rounds/3 {
				t.Errorf("too few are solved exactly: %v", seen)
			}
			t.Log(seen)
		})
	}
}

func (t table) check(test *testing.T, k kind) (verdict, problem string) {
	s, err := t.solve(test)
	if unsolved, ok := errors.AsType[*game.Error](err); ok {
		return t.checkRefusal(unsolved, k)
	}
	if t.patient == game.Neither && (t.canStall(game.First) || t.canStall(game.Second)) {
		return "exact", "a player can stall"
	}
	lo, _ := s.Value().Lower()
	hi, _ := s.Value().Upper()
	for p, bound := range []*big.Rat{lo.Rat(), hi.Rat()} {
		p := game.Player(p)
		if secured := t.secured(p, t.planOf(s, p)); secured.Cmp(bound)*sign(p) < 0 {
			return "", fmt.Sprintf("player %d secures %s, not %s", p, secured.FloatString(20), bound.FloatString(20))
		}
	}
	switch {
	case !s.IsExact() && (!k.isAtOnce || !k.isCyclic):
		return "bounded", "this should be exact"
	case hi.Sub(lo).Float64() > 1e-4:
		return "loose", fmt.Sprintf("the bounds are as wide as %g to %g", lo.Float64(), hi.Float64())
	case s.IsLoose():
		return "loose", ""
	case !s.IsExact():
		return "bounded", ""
	case !k.isAtOnce && t.minimax(game.First).Cmp(lo.Rat()) != 0:
		return "exact", fmt.Sprintf("the value is %v, not %v", t.minimax(game.First), lo)
	}
	return "exact", ""
}

func (t table) checkRefusal(err *game.Error, k kind) (verdict, problem string) {
	switch {
	case t.patient != game.Neither || err.Cause == game.Unproved:
	case err.Cause == game.Stalemate:
		if k.isAtOnce || t.minimax(game.First).Cmp(t.minimax(game.Second)) != 0 {
			return "stalemate", ""
		}
	case t.canStall(err.Player):
		return "stalls", ""
	}
	return "refused", fmt.Sprintf("refused: %+v", *err)
}

// oneShot returns the game with a single matrix.
func oneShot(payoffs [][]int) table {
	t := table{states: make([][][]cell, 1), worths: []int{0}, patient: game.Neither}
	for _, row := range payoffs {
		var cells []cell
		for _, gain := range row {
			cells = append(cells, cell{gain, []int{1}})
		}
		t.states[0] = append(t.states[0], cells)
	}
	return t
}

// With so few different payoffs, most of these are degenerate.
func TestLargeAndDegenerateMatrices(t *testing.T) {
	for seed := range uint64(*rounds / 2) {
		r := rand.New(rand.NewPCG(seed, 0))
		payoffs, columns, values := make([][]int, 2+r.IntN(24)), 2+r.IntN(24), 2+r.IntN(3)*r.IntN(20)
		for i := range payoffs {
			for range columns {
				payoffs[i] = append(payoffs[i], r.IntN(values))
			}
		}
		if verdict, problem := oneShot(payoffs).check(t, kind{isAtOnce: true}); verdict != "exact" || problem != "" {
			t.Errorf("seed %d: %s %s", seed, verdict, problem)
		}
	}
}
