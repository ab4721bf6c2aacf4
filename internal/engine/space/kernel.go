package space

// The Bellman operator, on one row at a time. A row whose values are not there
// is skipped, which leaves just what a row of an SCC is worth by leaving it.

import (
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov/proved"
)

type bounds = proved.Bounds

// isTaken reports whether a link leads to a row that has values.
func (p *pass) isTaken(link int32) bool {
	to := p.links.to[link]
	return to >= 0 && p.values[to] != nil
}

// from returns the values of a link's row, from a column on.
func (p *pass) from(link, column int32) []bounds {
	to := p.links.to[link]
	return p.values[to][column-p.rows[to].wanted.lo:]
}

// scratch is the memory that one goroutine's kernels work in.
type scratch struct {
	sum     proved.RowSum
	arms    []target
	listed  []option
	chooser proved.Aim // of the row at hand
}

// prepare counts the work of a row, and makes all that apply will need for it. After that, apply changes only its scratch.
func (p *pass) prepare(r *row) (steps int) {
	const edgesPerStep = 16
	edges := r.links.len()
	if r.stencil >= 0 {
		p.findBands(r.stencil)
		edges = p.stencils[r.stencil].edges / p.stencils[r.stencil].columns
	}
	if p.hasEntryGains(r) {
		p.findColumnGains(r.stencil)
	}
	steps = r.links.len() + r.explored.len()*(4+edges)/edgesPerStep
	p.meter.Spend(steps)
	return steps
}

// apply sets out, which has a value for each wanted column. The explored ones are not widened.
func (p *pass) apply(id int32, out []bounds) {
	r := &p.rows[id]
	if r.wanted != r.explored {
		fill(out, bounds{Hi: p.ceiling})
	}
	out = r.exploredPart(out)
	switch {
	case len(out) == 0:
	case r.at.kind == ending:
		copy(out, p.payoffs[p.firstEnds[id]:])
	case r.at.kind == failed:
		fill(out, proved.Unknown)
	case r.at.kind == undecided:
		fill(out, bounds{Hi: p.ceiling})
	case r.at.kind == choosing:
		p.choose(id, out)
	case r.stencil < 0:
		p.sumOuter(r, out)
	default:
		p.eachPart(r, out, p.sumBand, p.sumEntries)
		p.earnInner(r, out)
	}
}

func (r *row) exploredPart(values []bounds) []bounds {
	if r.explored.len() == 0 {
		return nil
	}
	return values[r.explored.lo-r.wanted.lo:][:r.explored.len()]
}

func fill(values []bounds, with bounds) {
	for i := range values {
		values[i] = with
	}
}

// errorOf returns the relative error of apply on a row, or 0 if it only copies.
func (p *pass) errorOf(r *row) float64 {
	terms := int(r.outcomes)
	if r.stencil >= 0 {
		terms = int(p.stencils[r.stencil].outcomes)
	}
	switch {
	case r.at.kind >= ending:
		return 0
	case r.at.kind == choosing:
		terms = 1
	}
	if p.hasGains(r) && p.least > 0 {
		return 2 * proved.Error(2*terms+p.gainRoundings)
	}
	if p.hasGains(r) {
		return proved.Error(2*terms + p.gainRoundings)
	}
	if terms == 1 {
		return 0
	}
	return proved.Error(terms)
}

func (p *pass) hasGains(r *row) bool { return p.hasLinkGains(r) || p.hasEntryGains(r) }

func (p *pass) hasEntryGains(r *row) bool {
	return r.stencil >= 0 && p.entryGains != nil && p.stencils[r.stencil].hasGains
}

func (p *pass) hasLinkGains(r *row) bool {
	for link := r.links.lo; link < r.links.hi && p.linkGains != nil; link++ {
		if p.linkGains[link] != 0 {
			return true
		}
	}
	return false
}

// addRows adds the rows that an outer step leads to, each times its link's weight.
func (p *pass) addRows(r *row, weights []float64) {
	for link := range r.links.all {
		if weights[link] > 0 && p.isTaken(link) {
			p.sum.Add(weights[link], p.from(link, r.explored.lo))
		}
	}
}

func (p *pass) sumOuter(r *row, out []bounds) {
	p.sum.Reset()
	p.addRows(r, p.links.chances)
	reward := 0.0
	if p.weight != nil && p.linkGains != nil {
		p.weight.addRows(r, p.linkGains)
	} else {
		for link := range r.links.all {
			reward += at(p.linkGains, int(link))
		}
	}
	p.sum.Into(out, bounds{Lo: reward, Hi: reward})
}

// target is the values of the row that an arm leads to.
type target struct {
	values []bounds
	first  int32 // the column of the first
}

// targets returns those of a row's arms. The list is valid until the next call.
func (p *pass) targets(r *row) []target {
	p.arms = p.arms[:0]
	for _, to := range p.links.to[r.links.lo:r.links.hi] {
		if to < 0 {
			p.arms = append(p.arms, target{})
		} else {
			p.arms = append(p.arms, target{p.values[to], p.rows[to].wanted.lo})
		}
	}
	return p.arms
}

// lists returns the entries of each explored column of an inner step.
func (s *space) lists(r *row) []span {
	t := &s.stencils[r.stencil]
	return t.lists[r.explored.lo-t.held.lo:][:r.explored.len()]
}

func (p *pass) sumEntries(lists []span, arms []target, out []bounds) {
	entries, chances := p.entries, p.chances
	for i, list := range lists {
		var sum bounds
		for k := list.lo; k < list.hi; k++ {
			e := &entries[k]
			arm := &arms[e.arm]
			switch {
			case arm.values == nil:
			case e.count == 1:
				sum = sum.Plus(e.mass, arm.values[e.first-arm.first])
			default:
				sum = sum.PlusEach(chances[e.chances:e.chances+e.count], arm.values[e.first-arm.first:])
			}
		}
		out[i] = sum
	}
}

// earnInner adds the rewards of an inner step.
func (p *pass) earnInner(r *row, out []bounds) {
	if !p.hasGains(r) {
		return
	}
	if p.weight == nil && !p.hasLinkGains(r) {
		for i, reward := range p.columnGains[r.stencil][r.explored.lo-p.stencils[r.stencil].held.lo:][:len(out)] {
			out[i] = out[i].Shifted(reward)
		}
		return
	}
	for i, list := range p.lists(r) {
		for k := list.lo; k < list.hi; k++ {
			if p.weight == nil {
				out[i] = out[i].Shifted(p.reward(r, k))
				continue
			}
			e := &p.entries[k]
			link := r.links.lo + e.arm
			for j, worth := range p.weight.from(link, e.first)[:e.count] {
				edge := int(e.chances) + j
				if gain := at(p.edgeGains, edge) + p.chances[edge]*at(p.linkGains, int(link)); gain > 0 {
					out[i] = out[i].Plus(gain, worth)
				}
			}
		}
	}
}

// findColumnGains adds up the gains of all the entries of each column that a stencil holds.
func (p *pass) findColumnGains(stencil int32) {
	if p.columnGains[stencil] == nil {
		sums := make([]float64, len(p.stencils[stencil].lists))
		for i, list := range p.stencils[stencil].lists {
			for _, gain := range p.entryGains[list.lo:list.hi] {
				sums[i] += gain
			}
		}
		p.columnGains[stencil] = sums
	}
}

// reward returns the gains of an entry and of its arm, weighted by its chances.
func (p *pass) reward(r *row, entry int32) float64 {
	e := &p.entries[entry]
	return at(p.entryGains, int(entry)) + e.mass*at(p.linkGains, int(r.links.lo+e.arm))
}

// at returns gains[i], where nil stands for all 0.
func at(gains []float64, i int) float64 {
	if gains == nil {
		return 0
	}
	return gains[i]
}

// option is one option of a choice node.
type option struct {
	index        int // among all those of its row
	link, column int32
	reward       float64
}

// options lists a node's options, but for those that the pass leaves out. The list is valid until the next call.
func (p *pass) options(id, column int32) []option {
	r, list := &p.rows[id], p.listed[:0]
	first, isRuledOut := int(column-r.explored.lo)*p.mostOptions(r), p.ruledOutIn(id)
	add := func(k int32, o option) {
		o.index = first + int(k)
		if isRuledOut == nil || !isRuledOut[o.index] {
			list = append(list, o)
		}
	}
	if r.stencil < 0 {
		for link := range r.links.all {
			add(link-r.links.lo, option{link: link, column: column, reward: at(p.linkGains, int(link))})
		}
	} else {
		entries := p.stencils[r.stencil].list(column)
		for k := range entries.all {
			add(k-entries.lo, option{link: r.links.lo + p.entries[k].arm, column: p.entries[k].first, reward: p.reward(r, k)})
		}
	}
	p.listed = list
	return list
}

// ruledOutIn returns which options of a row the pass leaves out, or nil for none.
func (p *pass) ruledOutIn(id int32) []bool {
	if !p.keepsToPlan {
		return nil
	}
	return p.ruledOut[id]
}

func (s *space) mostOptions(r *row) int {
	if r.stencil < 0 {
		return r.links.len()
	}
	return int(s.stencils[r.stencil].outcomes)
}

func (p *pass) worth(o option) bounds { return p.from(o.link, o.column)[0].Shifted(o.reward) }

// aimAt returns the aim of whoever chooses in a row.
func (p *pass) aimAt(r *row) proved.Aim {
	if r.at.statement.Index == ir.SecondPlayer {
		return p.aim.Opposed()
	}
	return p.aim
}

func (p *pass) choose(id int32, out []bounds) {
	r := &p.rows[id]
	aim := p.aimAt(r)
	switch {
	case p.ruledOutIn(id) != nil || r.stencil >= 0 && p.hasGains(r):
		for i := range out {
			out[i] = aim.None()
			for _, o := range p.options(id, r.explored.lo+int32(i)) {
				if p.isTaken(o.link) {
					out[i] = aim.Best(out[i], p.worth(o))
				}
			}
		}
	case r.stencil < 0:
		p.sum.Reset()
		for link := range r.links.all {
			if p.isTaken(link) {
				p.sum.Add(at(p.linkGains, int(link)), p.from(link, r.explored.lo))
			}
		}
		p.sum.BestInto(out, aim.None(), aim)
	default:
		p.chooser = aim
		p.eachPart(r, out, p.chooseBand, p.chooseEntries)
	}
}

func (p *pass) chooseEntries(lists []span, arms []target, out []bounds) {
	for i, list := range lists {
		best := p.chooser.None()
		for _, e := range p.entries[list.lo:list.hi] {
			if arm := &arms[e.arm]; arm.values != nil {
				best = p.chooser.Best(best, arm.values[e.first-arm.first])
			}
		}
		out[i] = best
	}
}

// ruleOut returns which options of a solved choice are proved not to be best.
func (p *pass) ruleOut(id int32) []bool {
	r := &p.rows[id]
	isRuledOut, err := make([]bool, r.explored.len()*p.mostOptions(r)), p.errorOf(r)
	p.meter.Spend(len(isRuledOut))
	for i, best := range r.exploredPart(p.values[id]) {
		for _, o := range p.options(id, r.explored.lo+int32(i)) {
			isRuledOut[o.index] = !p.aimAt(r).MayBeBest(p.worth(o).Widened(err), best)
		}
	}
	return isRuledOut
}
