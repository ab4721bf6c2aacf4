package game

// Matrix games.
//
// A game with a saddle point needs no mixing. Any other is a linear program: with its payoffs
// shifted to be positive, maximise the sum of y subject to A y ≤ 1. Then y is in proportion to
// the column player's mix, and the dual solution to the row player's. The simplex method solves
// it in whole numbers, by Edmonds's pivoting, in which every division comes out. Bland's rule
// takes over after a pivot that gains nothing, so that a degenerate game cannot make it cycle.

import (
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

// Share is one option of a Mix.
type Share struct {
	Option int
	Weight *big.Int // positive
	Chance float64  // roughly
}

// Mix is a mixed strategy: the options that are taken, in order.
type Mix []Share

var one = big.NewInt(1)

func pure(option int) Mix { return Mix{{option, one, 1}} }

// mixOf returns the mix with a weight for each option, which may be nil or 0.
func mixOf(weights []*big.Int) (mix Mix) {
	for option, weight := range weights {
		if weight != nil && weight.Sign() > 0 {
			mix = append(mix, Share{Option: option, Weight: weight})
		}
	}
	if len(mix) == 1 {
		return pure(mix[0].Option)
	}
	total := mix.Total()
	for i, share := range mix {
		mix[i].Chance = fraction{share.Weight, total}.float()
	}
	return mix
}

// Total returns the sum of the weights.
func (mix Mix) Total() *big.Int {
	total := mix[0].Weight
	for _, share := range mix[1:] {
		total = new(big.Int).Add(total, share.Weight)
	}
	return total
}

func (mix Mix) takes(option int) bool {
	return slices.ContainsFunc(mix, func(share Share) bool { return share.Option == option })
}

// shape is how many options each player has. A game's cells are listed row by row, and the first player picks the row.
type shape [2]int

// cell returns where one player's option meets the other's reply.
func (s shape) cell(p Player, option, reply int) int {
	if p == First {
		return option*s[Second] + reply
	}
	return reply*s[Second] + option
}

func (s shape) isSimultaneous() bool { return s[First] > 1 && s[Second] > 1 }

// matrix is a game whose cells are what the first player gets, each over one denominator.
type matrix struct {
	shape
	cells       []*big.Int
	denominator *big.Int
}

// against returns what the first player gets when p plays a mix, and the other replies with one option.
func (a matrix) against(p Player, mix Mix, reply int) fraction {
	if len(mix) == 1 {
		return fraction{a.cells[a.cell(p, mix[0].Option, reply)], a.denominator}
	}
	sum, term := new(big.Int), new(big.Int)
	for _, share := range mix {
		sum.Add(sum, term.Mul(share.Weight, a.cells[a.cell(p, share.Option, reply)]))
	}
	return fraction{sum, term.Mul(a.denominator, mix.Total())}
}

// bestReply returns the first of the best replies to p's mix, and what it comes to.
func (a matrix) bestReply(p Player, mix Mix) (reply int, worth fraction) {
	worth = a.against(p, mix, 0)
	for other := 1; other < a.shape[p.Other()]; other++ {
		if x := a.against(p, mix, other); p.Other().prefers(x.n.Cmp(worth.n)) {
			reply, worth = other, x
		}
	}
	return reply, worth
}

// safest returns the first of p's options whose worst cell is best, and the index of that cell.
func (a matrix) safest(p Player) (option, cell int) {
	for own := range a.shape[p] {
		worst := a.cell(p, own, 0)
		for reply := 1; reply < a.shape[p.Other()]; reply++ {
			if at := a.cell(p, own, reply); p.prefers(a.cells[worst].Cmp(a.cells[at])) {
				worst = at
			}
		}
		if own == 0 || p.prefers(a.cells[worst].Cmp(a.cells[cell])) {
			option, cell = own, worst
		}
	}
	return option, cell
}

// saddle returns the first saddle point, if there is one.
func (a matrix) saddle() (plans [2]Mix, cell int, found bool) {
	row, floor := a.safest(First)
	column, ceiling := a.safest(Second)
	return [2]Mix{pure(row), pure(column)}, a.cell(First, row, column), a.cells[floor].Cmp(a.cells[ceiling]) == 0
}

// solve returns the value of the game, and a best mix for each player.
func (a matrix) solve(m *budget.Meter) (value fraction, plans [2]Mix) {
	m.Spend(4 * len(a.cells))
	if plans, cell, found := a.saddle(); found {
		return fraction{a.cells[cell], a.denominator}, plans
	}
	t := newTableau(a)
	for column := t.entering(false); column >= 0; {
		row := t.leaving(column)
		isDegenerate := t.at(row, t.columns).Sign() == 0
		words := 1 + len(t.at(row, column).Bits())
		m.Spend(len(t.entries) * (8 + words + words*words/8))
		t.pivot(row, column)
		column = t.entering(isDegenerate)
	}
	plans = t.plans()
	return a.against(First, plans[First], plans[Second][0].Option), plans
}

// tableau has a row for each basic variable and then the objective, and a column for each other variable and then the right-hand side.
type tableau struct {
	rows, columns int
	entries       []big.Int // each over determinant
	determinant   big.Int
	// The variables are numbered: first the column player's options, and then the row player's.
	basic, nonbasic []int
	left, right     big.Int
}

func newTableau(a matrix) *tableau {
	t := &tableau{rows: a.shape[First], columns: a.shape[Second]}
	t.entries = make([]big.Int, (t.rows+1)*(t.columns+1))
	t.determinant.SetInt64(1)
	floor := new(big.Int).Sub(slices.MinFunc(a.cells, (*big.Int).Cmp), one)
	for i := range t.rows {
		for j := range t.columns {
			t.at(i, j).Sub(a.cells[a.cell(First, i, j)], floor)
		}
		t.at(i, t.columns).SetInt64(1)
		t.basic = append(t.basic, t.columns+i)
	}
	for j := range t.columns {
		t.at(t.rows, j).SetInt64(-1)
		t.nonbasic = append(t.nonbasic, j)
	}
	return t
}

func (t *tableau) at(row, column int) *big.Int { return &t.entries[row*(t.columns+1)+column] }

// entering returns the column that gains fastest, or by Bland's rule the first variable that gains. It is -1 if none does.
func (t *tableau) entering(byBland bool) int {
	best := -1
	for j := range t.columns {
		cost := t.at(t.rows, j)
		switch {
		case cost.Sign() >= 0:
		case best < 0, byBland && t.nonbasic[j] < t.nonbasic[best], !byBland && cost.Cmp(t.at(t.rows, best)) < 0:
			best = j
		}
	}
	return best
}

// leaving returns the row that limits a column first. There is one, as the payoffs are positive.
func (t *tableau) leaving(column int) int {
	best := -1
	for i := range t.rows {
		if t.at(i, column).Sign() <= 0 {
			continue
		}
		order := -1
		if best >= 0 {
			t.left.Mul(t.at(i, t.columns), t.at(best, column))
			t.right.Mul(t.at(best, t.columns), t.at(i, column))
			order = t.left.Cmp(&t.right)
		}
		if order < 0 || order == 0 && t.basic[i] < t.basic[best] {
			best = i
		}
	}
	return best
}

func (t *tableau) pivot(row, column int) {
	pivot := t.at(row, column)
	for i := range t.rows + 1 {
		if i == row {
			continue
		}
		factor := t.at(i, column)
		for j := range t.columns + 1 {
			if j != column {
				t.left.Mul(t.at(i, j), pivot)
				t.left.Sub(&t.left, t.right.Mul(factor, t.at(row, j)))
				t.at(i, j).QuoRem(&t.left, &t.determinant, &t.right)
			}
		}
		factor.Neg(factor)
	}
	*pivot, t.determinant = t.determinant, *pivot
	t.basic[row], t.nonbasic[column] = t.nonbasic[column], t.basic[row]
}

// plans reads both mixes from a tableau that is solved.
func (t *tableau) plans() [2]Mix {
	weights := make([]*big.Int, t.columns+t.rows)
	for i, variable := range t.basic {
		if variable < t.columns {
			weights[variable] = new(big.Int).Set(t.at(i, t.columns))
		}
	}
	for j, variable := range t.nonbasic {
		if variable >= t.columns {
			weights[variable] = new(big.Int).Set(t.at(t.rows, j))
		}
	}
	return [2]Mix{mixOf(weights[t.columns:]), mixOf(weights[:t.columns])}
}
