package space

// The distribution of the ends is found forward. Chance is pushed from row to
// row in topological order, and round an SCC until next to none is left in it. If
// the turns are counted, what finishes a turn waits until all the rest has.
//
// Every chance that comes to an end is rounded down, so what is missing from 1
// covers all else: rounding, the frontier, traps, and what was too faint to follow.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// End is the values of a question's measures, and a lower bound on their chance.
type End struct {
	Values []value.Value
	Chance float64
}

// Ends returns the distribution of some measures that roll nothing, or nil if the process has choices.
// The turns may be wanted only for their mean, if the measures are affine in them. No other total may be.
func (s *Study) Ends(wanted ...int) (ends []End, answer Answer) {
	a, host := s.asking, s.host
	if a == nil || s.stop != nil || a.objective != nil || len(a.program.totals) > 1 {
		return nil, Answer{Stop: s.stop}
	}
	var measures []func() value.Value
	for _, k := range wanted {
		measures = append(measures, host.Value(a.program.measures[k]))
	}
	var turns *value.Value
	for _, v := range a.program.totals {
		turns = host.Slot(v)
	}
	a.solveStage = func(v *solver) []num.Num {
		f := &forward{solver: v, measures: measures, turns: turns, kinds: value.NewTable(2 * len(measures))}
		ends = f.run()
		if ends == nil {
			return []num.Num{{}}
		}
		ended := 0.0
		for _, end := range ends {
			ended += end.Chance
		}
		return []num.Num{num.Between(num.FromFloat(ended), num.Int(1))}
	}
	defer func(tolerance float64) { a.tolerance = tolerance }(a.tolerance)
	a.tolerance = mostUnplaced
	answer = a.answerWithin(host, s.meter)
	return ends, answer
}

// The ends are close enough once they leave no more chance than this.
const mostUnplaced = 1e-8

// forward is one push through an explored space.
type forward struct {
	*solver
	measures []func() value.Value
	turns    *value.Value // the slot of their total, if they are counted

	now, later []parcel     // by row: in this turn, and in the next
	kinds      *value.Table // the measures at an end, after no turns and after one
	kindOf     []int32      // by end; -1 if the measures fail there
	arrived    []float64    // by kind
	roundings  int          // the most of any chance that has arrived
	arrivals   int
	armTurns   [][]int // by stencil, once they are needed
	isMixed    bool    // some edge may or may not finish a turn
	spare      [][]float64
	held       int64
}

// parcel is the chance that waits in a row.
type parcel struct {
	chances              []float64 // by wanted column
	active               span
	roundings, additions int
}

const (
	// A chance below faint is not followed, and less than negligible in all ends a round.
	faint, negligible = 1e-19, 1e-12
)

func (f *forward) run() (ends []End) {
	f.now, f.later = make([]parcel, len(f.rows)), make([]parcel, len(f.rows))
	f.armTurns = make([][]int, len(f.stencils))
	f.classify()
	var orders [][]int32
	for _, b := range slices.Backward(f.batches) {
		order := b.rows
		if b.isCyclic {
			order = f.inSweepOrder(order)
			slices.Reverse(order)
		}
		orders = append(orders, order)
	}
	f.open(&f.now[f.start], f.start, span{0, 1}, 0, 1)[0] = 1
	turns := f.newDecay(negligible)
	for turn := int64(0); !f.isMixed && turns.goesOn(f.waiting(f.now, nil)); turn++ {
		f.meter.Report("counting", turn, 0)
		for _, order := range orders {
			sweeps := f.newDecay(negligible / 1000)
			for isLeft := true; isLeft; {
				isLeft = f.sweep(order) && sweeps.goesOn(f.waiting(f.now, order))
			}
		}
		ends = f.collect(ends, turn)
		f.meter.NeedOutcomes(float64(len(ends)))
		for id := range f.now {
			f.release(&f.now[id])
		}
		f.now, f.later = f.later, f.now
	}
	if f.isMixed {
		return nil
	}
	return ends
}

// decay follows the chance that is left after each round, to give up on a trap or on a chain that mixes too slowly.
type decay struct {
	goal, earlier   float64
	rounds, judgeAt int
	most            float64
}

func (f *forward) newDecay(goal float64) decay {
	// Runs may well take as long as the space is wide before any of them ends.
	length := 64 + 2*int(math.Sqrt(float64(f.nodes)))
	return decay{goal: goal, earlier: math.Inf(1), judgeAt: length, most: 64 * float64(length)}
}

func (d *decay) goesOn(left float64) bool {
	d.rounds++
	if d.rounds < d.judgeAt || left <= d.goal {
		return left > d.goal
	}
	rate := math.Log(d.earlier/left) / float64(d.rounds/2)
	d.earlier, d.judgeAt = left, 2*d.rounds
	return rate*d.most > math.Log(left/d.goal)
}

// classify works out the measures at every end.
func (f *forward) classify() {
	f.kindOf = make([]int32, f.ends)
	var tuple []value.Value
	f.eachEnd(func(end int) {
		f.meter.Spend(20)
		tuple, f.kindOf[end] = tuple[:0], -1
		isKnown := succeeds(func() {
			for _, turns := range []int64{1, 0} {
				if f.turns != nil {
					*f.turns = value.Int(turns)
				}
				for _, measure := range f.measures {
					tuple = append(tuple, measure())
				}
			}
		})
		if f.turns != nil {
			*f.turns = value.Int(0)
		}
		if isKnown {
			kind, _ := f.kinds.Add(tuple)
			f.kindOf[end] = int32(kind)
		}
	})
	f.arrived = make([]float64, f.kinds.Len())
}

// collect adds the ends that have been reached after some turns.
func (f *forward) collect(ends []End, turns int64) []End {
	f.meter.Spend(len(f.arrived)/8 + len(f.now)/4)
	for kind, chance := range f.arrived {
		if chance == 0 {
			continue
		}
		row := f.kinds.Row(kind)
		afterOne, values := row[:len(f.measures)], slices.Clone(row[len(f.measures):])
		for i, v := range values {
			if x, _ := v.Num(); !value.Same(v, afterOne[i]) {
				y, _ := afterOne[i].Num()
				values[i] = value.Number(x.Add(y.Sub(x).Mul(num.Int(turns))))
			}
		}
		ends = append(ends, End{values, chance * (1 - 2*proved.Error(f.roundings+f.arrivals))})
	}
	clear(f.arrived)
	f.arrivals = 0
	return ends
}

// waiting adds up the chance in some rows, or in all.
func (f *forward) waiting(parcels []parcel, rows []int32) (chance float64) {
	add := func(id int32) {
		if p := &parcels[id]; p.chances != nil {
			f.meter.Spend(p.active.len() / 16)
			for _, x := range p.chances[p.active.lo-f.rows[id].wanted.lo:][:p.active.len()] {
				chance += x
			}
		}
	}
	for id := 0; rows == nil && id < len(parcels); id++ {
		add(int32(id))
	}
	for _, id := range rows {
		add(id)
	}
	return chance
}

// open returns some columns of a parcel, to which chances with that many roundings are about to be added that often.
func (f *forward) open(p *parcel, id int32, columns span, roundings, additions int) []float64 {
	wanted := f.rows[id].wanted
	if p.chances == nil {
		p.chances = f.take(wanted.len())
	}
	p.active, p.roundings, p.additions = p.active.hull(columns), max(p.roundings, roundings), p.additions+additions
	return p.chances[columns.lo-wanted.lo:][:columns.len()]
}

func (f *forward) take(n int) []float64 {
	const checkEvery = 1 << 18
	before := f.held
	f.held += int64(n)
	if before/checkEvery < f.held/checkEvery {
		f.needRoom(f.held / 2)
	}
	f.meter.Spend(4 + n/32)
	if last := len(f.spare) - 1; last >= 0 {
		room := f.spare[last]
		f.spare = f.spare[:last]
		if cap(room) >= n {
			clear(room[:n])
			return room[:n]
		}
	}
	return make([]float64, n)
}

func (f *forward) release(p *parcel) {
	if p.chances != nil {
		f.held -= int64(len(p.chances))
		f.spare = append(f.spare, p.chances)
		*p = parcel{}
	}
}

// sweep pushes on all that waits in some rows, and reports whether there was any.
func (f *forward) sweep(rows []int32) (hasPushed bool) {
	f.meter.Spend(1 + len(rows)/8)
	for _, id := range rows {
		p, r := f.now[id], &f.rows[id]
		if p.chances == nil {
			continue
		}
		f.now[id], hasPushed = parcel{}, true
		columns := span{max(p.active.lo, r.explored.lo), min(p.active.hi, r.explored.hi)}
		for columns.len() > 0 && p.chances[columns.lo-r.wanted.lo] < faint {
			columns.lo++
		}
		for columns.len() > 0 && p.chances[columns.hi-1-r.wanted.lo] < faint {
			columns.hi--
		}
		if columns.len() > 0 {
			f.push(id, columns, p.chances[columns.lo-r.wanted.lo:][:columns.len()], p.roundings+p.additions)
		}
		f.release(&p)
	}
	return hasPushed
}

func (f *forward) push(id int32, columns span, chances []float64, roundings int) {
	const perStep = 6 // for rounding a chance, and multiplying by it
	r := &f.rows[id]
	switch {
	case r.at.kind == ending:
		f.roundings, f.arrivals = max(f.roundings, roundings), f.arrivals+len(chances)
		for i, kind := range f.kindOf[f.firstEnds[id]+int(columns.lo-r.explored.lo):][:len(chances)] {
			if kind >= 0 {
				f.arrived[kind] += chances[i]
			}
		}
	case r.at.kind > ending:
	case r.stencil < 0:
		f.meter.Spend(r.links.len() * (2 + len(chances)/8))
		for link := range r.links.all {
			weight := f.links.chances[link]
			to := f.target(link, f.turnsIn(f.links.gains, link, weight))
			floats.AddScaled(f.open(to, f.links.to[link], columns, roundings+int(r.outcomes)+perStep, 1), weight, chances)
		}
	default:
		f.pushInner(r, columns, chances, roundings+int(f.stencils[r.stencil].outcomes)+perStep)
	}
}

func (f *forward) pushInner(r *row, columns span, chances []float64, roundings int) {
	done := columns.lo
	f.findBands(r.stencil)
	for _, b := range f.bands[r.stencil] {
		from, to := max(b.columns.lo, columns.lo), min(b.columns.hi, columns.hi)
		if from < to {
			f.pushColumns(r, done, chances[done-columns.lo:from-columns.lo], roundings)
			f.pushBand(r, b, from, chances[from-columns.lo:to-columns.lo], roundings)
			done = to
		}
	}
	f.pushColumns(r, done, chances[done-columns.lo:], roundings)
}

func (f *forward) pushColumns(r *row, first int32, chances []float64, roundings int) {
	for i, chance := range chances {
		if chance < faint {
			continue
		}
		for _, e := range f.entriesOf(r, first+int32(i)) {
			f.meter.Spend(2 + int(e.count)/8)
			floats.AddScaled(f.openArm(r, e.arm, span{e.first, e.first + e.count}, roundings, 1), chance, f.chancesOf(e))
		}
	}
}

func (f *forward) pushBand(r *row, b band, first int32, chances []float64, roundings int) {
	all := 0.0
	for _, chance := range chances {
		all += chance
	}
	for i, e := range f.entriesOf(r, first) {
		weights := f.chancesOf(e)
		if b.shift(i) == 0 {
			floats.AddScaled(f.openArm(r, e.arm, span{e.first, e.first + e.count}, roundings+len(chances), 1), all, weights)
			continue
		}
		f.meter.Spend(2 + len(weights)*len(chances)/16)
		sums := f.openArm(r, e.arm, span{e.first, e.first + e.count + int32(len(chances)) - 1}, roundings, len(weights))
		for j, weight := range weights {
			floats.AddScaled(sums[j:][:len(chances)], weight, chances)
		}
	}
}

func (f *forward) openArm(r *row, arm int32, columns span, roundings, additions int) []float64 {
	link := r.links.lo + arm
	turns := f.turnsIn(f.links.gains, link, 1)
	if f.stencils[r.stencil].hasGains {
		turns += f.armTurnsOf(r.stencil)[arm]
	}
	return f.open(f.target(link, turns), f.links.to[link], columns, roundings, additions)
}

// turnsIn returns how many turns an edge with some chance finishes, which must be 0 or 1.
func (f *forward) turnsIn(gains ledger, edge int32, chance float64) int {
	if len(gains) == 0 || int(edge) >= len(gains[0]) || gains[0][edge] == 0 {
		return 0
	}
	f.isMixed = f.isMixed || gains[0][edge] != chance
	return 1
}

// armTurnsOf returns how many turns each arm of a stencil finishes, which must be the same from every column.
func (f *forward) armTurnsOf(id int32) []int {
	if f.armTurns[id] != nil {
		return f.armTurns[id]
	}
	t := &f.stencils[id]
	byArm := slices.Repeat([]int{-1}, len(t.arms))
	for _, list := range t.lists {
		for _, e := range f.entries[list.lo:list.hi] {
			for edge := e.chances; edge < e.chances+e.count; edge++ {
				turns := f.turnsIn(f.gains, edge, f.chances[edge])
				f.isMixed, byArm[e.arm] = f.isMixed || byArm[e.arm] == 1-turns, turns
			}
		}
	}
	f.armTurns[id] = byArm
	return byArm
}

func (f *forward) target(link int32, turns int) *parcel {
	if turns == 0 {
		return &f.now[f.links.to[link]]
	}
	f.isMixed = f.isMixed || turns > 1
	return &f.later[f.links.to[link]]
}
