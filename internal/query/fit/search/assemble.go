package search

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/formula"
)

// Given a pool of formulas, the best way to share the rows among them is a shortest path: each group of
// rows costs its misses, and each change of formula costs that formula and its limit.

// member is a formula of the pool, under one rounding.
type member struct {
	body   *formula.Expr
	bits   float64
	misses []float64 // the bits of its misses in each group
}

// run is a member that serves from one group on.
type run struct {
	*member
	first    int
	previous *run
}

// assemble offers the cheapest way through the pool under each rounding, and returns the stretches that the best still misses.
func (a *axis) assemble() []stretch {
	var best []*run
	least := math.Inf(1)
	values := make([][]float64, len(a.pool))
	for i, body := range a.pool {
		values[i] = body.Values(a.Inputs)
	}
	for _, shell := range a.roundings() {
		members := make([]*member, len(a.pool))
		for i, body := range a.pool {
			members[i] = a.newMember(body, shell.Values(values[i:i+1]))
		}
		runs, bits := a.cheapestRuns(members)
		if bits < least {
			best, least = runs, bits
		}
		if len(runs) > 1 && bits < a.limit()+Margin*float64(len(runs)) {
			a.offerRuns(runs)
			a.offerSwaps(runs, members)
		}
	}
	return a.gaps(best)
}

func (a *axis) newMember(body *formula.Expr, values []float64) *member {
	a.work.Spend(5 * len(values))
	m := &member{body: body, bits: body.Bits(len(a.Inputs)), misses: make([]float64, len(a.groups))}
	for group, rows := range a.groups {
		for _, row := range rows {
			if distance := a.distance(row, values[row]); distance > 0 {
				m.misses[group] += a.missLength(distance) + 7 + 30/float64(1+a.typos) // only a few misses are allowed, however cheap
			}
		}
	}
	return m
}

// cheapestRuns is Viterbi's algorithm, with a member for a state.
func (a *axis) cheapestRuns(members []*member) ([]*run, float64) {
	const switchBits = formula.CaseBits + 6
	costs := slices.Repeat([]float64{math.Inf(1)}, len(members))
	runs := make([]*run, len(members))
	var leader *run
	lead := -float64(switchBits)
	for group := range a.groups {
		for i, m := range members {
			if fresh := lead + switchBits + m.bits; fresh < costs[i] {
				costs[i], runs[i] = fresh, &run{m, group, leader}
			}
			costs[i] += m.misses[group]
		}
		if len(members) > 0 {
			lead = slices.Min(costs)
			leader = runs[slices.Index(costs, lead)]
		}
	}
	var path []*run
	for ; leader != nil; leader = leader.previous {
		path = append(path, leader)
	}
	slices.Reverse(path)
	return path, lead
}

func (a *axis) extent(runs []*run, i int) stretch {
	if i+1 < len(runs) {
		return stretch{runs[i].first, runs[i+1].first}
	}
	return stretch{runs[i].first, len(a.groups)}
}

// gaps returns the stretches in which the runs miss more often than not.
func (a *axis) gaps(runs []*run) []stretch {
	var gaps []stretch
	for i, r := range runs {
		extent := a.extent(runs, i)
		for group := extent.first; group < extent.end; group++ {
			switch last := len(gaps) - 1; {
			case r.misses[group] == 0:
			case last >= 0 && group-gaps[last].end <= 2:
				gaps[last].end = group + 1
			default:
				gaps = append(gaps, stretch{group, group + 1})
			}
		}
	}
	return slices.DeleteFunc(gaps, func(gap stretch) bool { return gap.end-gap.first < 3 })
}

// offerRuns offers the pieces with the tidiest limits between them, with other limits, and as a least or a greatest.
func (a *axis) offerRuns(runs []*run) {
	pieces := make([]*formula.Expr, len(runs))
	for i, r := range runs {
		pieces[i] = r.body
	}
	options := make([][]formula.Ratio, len(runs)-1)
	limits := make([]formula.Ratio, len(runs)-1)
	for i := range options {
		options[i] = a.limitsBetween(runs, i)
		limits[i] = options[i][0]
	}
	for i := range options {
		for _, limit := range options[i] {
			chosen := slices.Clone(limits)
			chosen[i] = limit
			a.offer(formula.Cases(a.subject, chosen, pieces))
		}
	}
	for _, names := range [][2]string{{"min", "min"}, {"max", "max"}, {"min", "max"}, {"max", "min"}} {
		combined := pieces[0]
		for i, piece := range pieces[1:] {
			combined = formula.Call(names[min(i, 1)], combined, piece)
		}
		a.offer(combined)
	}
}

// limitsBetween returns the limits that would part run i from the next, the tidiest first.
func (a *axis) limitsBetween(runs []*run, i int) []formula.Ratio {
	left, right := runs[i], runs[i+1]
	lowest, beyond := right.first-1, right.first
	for lowest > left.first && right.misses[lowest] == 0 {
		lowest--
	}
	for beyond < a.extent(runs, i+1).end-1 && left.misses[beyond] == 0 {
		beyond++
	}
	lo, hi := a.levels[lowest], a.levels[beyond]
	if beyond-lowest > 1 { // both pieces give the rows between, so they most likely meet there
		first, last := a.levels[lowest+1], a.levels[beyond-1]
		return append(formula.Tidiest(first, last, 1), formula.Near(first), formula.Near(last))
	}
	if !AreWhole(a.levels) {
		return append(formula.Tidiest(lo, hi-(hi-lo)/1000, 3), formula.Near(lo))
	}
	limits := slices.DeleteFunc(formula.Tidiest(lo, hi-1, 3), func(r formula.Ratio) bool { return r.D > 1 })
	return append(limits, formula.Near(lo), formula.Near(hi-1))
}

// offerSwaps offers the rivals in which one piece gives way to another member that does as well there.
func (a *axis) offerSwaps(runs []*run, members []*member) {
	for i, r := range runs {
		extent := a.extent(runs, i)
		for _, m := range members {
			if a.work.Exhausted() {
				return
			}
			if m != r.member && m.bits < r.bits+Margin && slices.Equal(m.misses[extent.first:extent.end], r.misses[extent.first:extent.end]) {
				swapped := slices.Clone(runs)
				swapped[i] = &run{member: m, first: r.first}
				a.offerRuns(swapped)
			}
		}
	}
}
