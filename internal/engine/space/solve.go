package space

import (
	"math/bits"
	"slices"

	"github.com/savant/savant/internal/prob/markov/proved"
)

// term is the mean of something that is never below 0: a payoff at the end, plus rewards on the way.
type term struct {
	payoffs []bounds  // by end
	rates   []float64 // by channel
	// by, if set, is a term that weighs the rewards: each is multiplied by its mean over the rest of the run.
	by      *term
	ceiling float64    // the most that a node on the frontier can be worth
	aim     proved.Aim // of the first player
	// least is above 0 if some rates are below it. Every node must then be worth that much (losses.go).
	least    float64
	stalling proved.Stalling
	// keepsToPlan leaves out the options that have been proved not to be best for the objective.
	keepsToPlan bool
}

// solver holds what all the passes over an explored space share.
type solver struct {
	*space
	batches   []batch // downstream first
	readers   []int32 // by row: the links that lead to it
	firstEnds map[int32]int
	ends      int
	ruledOut  map[int32][]bool              // by row of a choice, and option
	onChoice  func(solved *pass, row int32) // if set, it sees each row of a choice before the values that it reads are freed
	isShort   bool                          // a term with losses has come to a node that may be worth less than its least
	reachable *nodeSet                      // from any start, once that is needed
	runs
	spare map[int][][]bounds
	held  int64 // values

	cycles
	bands [][]band // by stencil, once they are found
}

func newSolver(s *space, tried runs) *solver {
	v := &solver{space: s, runs: tried, readers: make([]int32, len(s.rows)), firstEnds: map[int32]int{}, spare: map[int][][]bounds{}}
	v.bands = make([][]band, len(s.stencils))
	var rows proved.Graph
	rows.Reset()
	for id := range s.rows {
		r := &s.rows[id]
		for _, to := range s.links.to[r.links.lo:r.links.hi] {
			if to >= 0 {
				rows.AddEdge(to, 0)
				v.readers[to]++
			}
		}
		rows.AddChance(0, 0)
		if r.at.kind == ending {
			v.firstEnds[int32(id)] = v.ends
			v.ends += r.explored.len()
		}
	}
	v.batches = s.inBatches(rows.SCCs(s.meter))
	return v
}

// eachEnd loads the variables of each end in turn.
func (v *solver) eachEnd(visit func(end int)) {
	for id := range int32(len(v.rows)) {
		r := &v.rows[id]
		if r.at.kind != ending {
			continue
		}
		v.loadRow(id)
		for column := range r.explored.all {
			v.loadColumn(r.at.columns, column)
			visit(v.firstEnds[id] + int(column-r.explored.lo))
		}
	}
}

// pass works out one term at every node.
type pass struct {
	*solver
	term
	*scratch
	floor  float64    // sweeps ignore a change that is less
	values [][]bounds // by row
	weight *pass      // works out the term that weighs the rewards

	// The gains at the term's rates, or nil if there are none.
	linkGains, edgeGains, entryGains []float64
	columnGains                      [][]float64 // by stencil, once they are needed
	gainRoundings                    int
}

func (v *solver) newPass(t term, floor float64) *pass {
	p := &pass{solver: v, term: t, scratch: new(scratch), floor: max(floor, 4*proved.Tiny), values: make([][]bounds, len(v.rows))}
	if t.by != nil {
		weight := *t.by
		weight.ceiling = t.ceiling
		p.weight = v.newPass(weight, floor)
		p.scratch = p.weight.scratch
	}
	if t.rates == nil {
		return p
	}
	p.gainRoundings = v.channels() + v.mostAdditions + 6
	p.linkGains = v.links.gains.weighed(t.rates, len(v.links.to), v.meter)
	p.edgeGains = v.gains.weighed(t.rates, len(v.chances), v.meter)
	if p.edgeGains != nil {
		p.entryGains, p.columnGains = make([]float64, len(v.entries)), make([][]float64, len(v.stencils))
		for k, e := range v.entries {
			for _, gain := range p.edgeGains[e.chances:][:e.count] {
				p.entryGains[k] += gain
			}
		}
	}
	return p
}

// solve returns a term's bounds at the starts. If findsPlan, it also rules out the options that are not best for it.
func (v *solver) solve(t term, floor float64, findsPlan bool) (atStarts []bounds) {
	last := v.newPass(t, floor)
	passes := []*pass{last}
	for passes[0].weight != nil {
		passes = slices.Insert(passes, 0, passes[0].weight)
	}
	unread, ruledOut := slices.Clone(v.readers), map[int32][]bool{}
	for done, b := range v.batches {
		for _, p := range passes {
			if b.isCyclic {
				p.solveCycle(b.rows)
			} else {
				p.solveRows(b.rows)
			}
		}
		if t.least > 0 && last.fallsShort(b.rows) {
			v.isShort = true
			return slices.Repeat([]bounds{proved.Unknown}, v.starts.len())
		}
		for _, id := range b.rows {
			if v.onChoice != nil && v.rows[id].at.kind == choosing {
				v.onChoice(last, id)
			}
			if findsPlan && v.rows[id].at.kind == choosing {
				ruledOut[id] = last.ruleOut(id)
			}
		}
		v.release(b.rows, unread, passes)
		if done%256 == 0 {
			v.meter.Report("solving", int64(done), int64(len(v.batches)))
		}
	}
	if findsPlan {
		v.ruledOut = ruledOut
	}
	for id := range v.starts.all {
		atStarts = append(atStarts, last.values[id][0])
	}
	return atStarts
}

// release frees the values that only some rows, now solved, were still to read.
func (v *solver) release(solved, unread []int32, passes []*pass) {
	for _, id := range solved {
		links := v.rows[id].links
		for _, to := range v.links.to[links.lo:links.hi] {
			if to < 0 {
				continue
			}
			unread[to]--
			if unread[to] > 0 {
				continue
			}
			for _, p := range passes {
				v.free(p.values[to])
				p.values[to] = nil
			}
		}
	}
}

// allocate returns room for n values, which are arbitrary.
func (v *solver) allocate(n int) []bounds {
	// Sizes are rounded up to three significant bits, so that room can be used again.
	spareBits := max(0, bits.Len(uint(n))-3)
	size := (n + 1<<spareBits - 1) >> spareBits << spareBits
	v.meter.Spend(4)
	if spare := v.spare[size]; len(spare) > 0 {
		v.spare[size] = spare[:len(spare)-1]
		return spare[len(spare)-1][:n]
	}
	const checkEvery = 1 << 16
	before := v.held
	v.held += int64(size)
	if before/checkEvery != v.held/checkEvery {
		v.needRoom(v.held)
	}
	return make([]bounds, n, size)
}

func (v *solver) free(values []bounds) {
	v.spare[cap(values)] = append(v.spare[cap(values)], values)
}
