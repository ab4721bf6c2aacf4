package space

// Which variables are inner changes only the speed. A few random plays show how
// many values each variable takes. From those sizes comes the cost of making
// each one the axis, and the cheapest is taken.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// split says which variables pick the column.
type split struct {
	axis        varSet // the chosen ones
	inner       varSet // those, and the temporaries that only serve them
	whole       varSet // the variables whose values can be columns as they are
	rising      varSet // the variables that tend to grow in a run
	sortedBy    []int  // the states with many values, the one with most first
	firstWidth  int32
	isCountdown bool // plays are long, and the axis never comes back to a value
}

// sample is what the plays saw of a variable.
type sample struct {
	seen            map[int64]int // by code: the play that last had it
	least, greatest int64
	isWhole         bool
	returns         bool    // a play came back to a value that it had left
	drift           float64 // the sum of its changes
	last            int64
	byTurn          []int64 // its code at the start of each turn, for a state
}

func (s *sample) note(code int64, play int, isFirst bool) {
	if len(s.seen) == 0 {
		s.least, s.greatest, s.isWhole = code, code, true
	}
	s.least, s.greatest, s.isWhole = min(s.least, code), max(s.greatest, code), s.isWhole && code&1 == 0
	if !isFirst && code != s.last {
		change := float64(code) - float64(s.last)
		s.returns = s.returns || s.seen[code] == play || s.isWhole && change*s.drift < 0
		s.drift += change
	}
	s.seen[code], s.last = play, code
}

// isDense reports whether the variable is likely to take most of the whole numbers in its range.
func (s *sample) isDense() bool {
	const mostPerValue = 64
	if !s.isWhole || s.least < -mostColumn || s.greatest > mostColumn {
		return false
	}
	stride := int64(0)
	for code := range s.seen {
		for rest := (code - s.least) / 2; rest != 0; {
			stride, rest = rest, stride%rest
		}
	}
	return stride == 1 && (s.greatest-s.least)/2 <= int64(mostPerValue*len(s.seen))
}

func (s *sample) size() float64 {
	if s.isDense() {
		return float64((s.greatest-s.least)/2 + 1)
	}
	return float64(max(1, len(s.seen)))
}

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// survey plays the process, with choices made at random. It also returns which play each turn was in.
func (r *runner) survey() (samples []sample, plays []int) {
	const mostPlays, mostSteps = 64, 1 << 13
	samples = make([]sample, len(r.variables))
	random := newRandom()
	for v := range samples {
		samples[v].seen = map[int64]int{}
	}
	steps := 0
	for play := 1; play <= mostPlays && steps < mostSteps; play++ {
		var isSet varSet
		succeeds(func() {
			for at := r.entry; at.kind < ending && steps < mostSteps; steps++ {
				if at.startsTurn {
					plays = append(plays, play)
					for v := range r.states.all {
						samples[v].byTurn = append(samples[v].byTurn, samples[v].last)
					}
				}
				outcomes := r.outcomes(at)
				if len(outcomes) == 0 {
					return
				}
				at = r.follow(at, r.draw(random, at, outcomes))
				for v := range r.written.all {
					r.loaded[v] = *r.slots[v]
					samples[v].note(r.codes.of(r.loaded[v]), play, !isSet.has(v))
				}
				isSet |= r.written
			}
		})
	}
	r.meter.Spend(10 * steps)
	return samples, plays
}

// comeBack reports whether a play came back to values of some states, taken together, that it had left.
func comeBack(states varSet, samples []sample, plays []int) bool {
	var seen tuples
	var key []int64
	last := int32(-1)
	for turn, play := range plays {
		key = append(key[:0], int64(play))
		for v := range states.all {
			key = append(key, samples[v].byTurn[turn])
		}
		id, isNew := seen.add(key)
		if !isNew && id != last {
			return true
		}
		last = id
	}
	return false
}

// pick draws one of n things by their chances.
func pick(random *rand.Rand, n int, chance func(int) float64) int {
	rest := random.Float64()
	for i := range n - 1 {
		rest -= chance(i)
		if rest < 0 {
			return i
		}
	}
	return n - 1
}

func (r *runner) chooseSplit() split {
	const narrowest, longPlay = 6, 64
	samples, plays := r.survey()
	sizes := make([]float64, len(samples))
	var best split
	var returning varSet
	for v := range samples {
		sizes[v] = samples[v].size()
		if samples[v].isDense() && !r.notWhole.has(v) {
			best.whole |= 1 << v
		}
		if samples[v].drift > 0 {
			best.rising |= 1 << v
		}
		if samples[v].returns && r.states.has(v) && sizes[v] >= narrowest {
			returning |= 1 << v
		}
		if r.states.has(v) && sizes[v] >= narrowest {
			best.sortedBy = append(best.sortedBy, v)
		}
	}
	slices.SortStableFunc(best.sortedBy, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	least := r.cost(0, sizes)
	try := func(axis varSet) {
		isOneWay := true
		for v := range axis.all {
			isOneWay = isOneWay && !samples[v].returns
		}
		penalty := 1.0
		switch {
		case returning&^axis == 0:
		case isOneWay && comeBack(r.states&^axis, samples, plays):
			penalty = 8 // rows lead back to one another, though their nodes do not
		default:
			penalty = 2 // rows may lead back to one another, and their SCCs are large
		}
		for _, steers := range []bool{false, true} {
			inner := r.withTemporaries(axis, steers)
			cost, size := penalty*r.cost(inner, sizes), product(axis, sizes)
			if size >= narrowest && cost < least {
				least, best.axis, best.inner = cost, axis, inner
				best.isCountdown = isOneWay && len(plays) > longPlay && len(plays) > longPlay*plays[len(plays)-1]
				best.firstWidth = int32(min(2*size, mostColumn))
			}
		}
	}
	for v := range samples {
		try(1 << v)
	}
	for _, it := range r.itemised {
		var axis varSet
		for _, item := range it.items {
			if v := slices.Index(r.variables, item); v >= 0 {
				axis |= 1 << v
				try(axis)
			}
		}
	}
	best.firstWidth += 64
	return best
}

// withTemporaries adds the variables of a turn that are used to set inner variables, and no others.
// With steers, it also adds the rolls that only pick a branch.
func (f *flow) withTemporaries(inner varSet, steers bool) varSet {
	candidates := ^(f.states | inner)
	if steers {
		inner |= f.steeringRolls() & candidates
	}
	for {
		var serving, shared varSet
		for _, at := range f.points {
			if at.sets&inner != 0 {
				serving |= at.reads
			} else if at.sets&^candidates != 0 {
				shared |= at.reads
			}
		}
		if serving&candidates&^shared&^inner == 0 {
			return inner
		}
		inner |= serving & candidates &^ shared
	}
}

// steeringRolls returns the temporaries that come only from rolls, and that go only to branches and to one another.
func (f *flow) steeringRolls() (steering varSet) {
	for _, at := range f.points {
		steering |= at.sets &^ f.states
	}
	for before := varSet(0); before != steering; {
		before = steering
		for _, at := range f.points {
			if at.kind == choosing || at.reads&^steering != 0 {
				steering &^= at.sets
			}
			if at.kind != branching && at.sets&steering == 0 {
				steering &^= at.reads
			}
		}
	}
	return steering
}

// cost estimates the work of exploring, in runs of a point.
func (f *flow) cost(inner varSet, sizes []float64) (cost float64) {
	const perNode = 0.02
	for _, at := range f.points {
		cost += product(at.live&^inner, sizes) + perNode*product(at.live&(f.states|^inner), sizes)
		if (at.reads|at.sets)&inner != 0 {
			cost += product(at.reads|at.live&inner, sizes)
		}
	}
	return cost
}

func product(vars varSet, sizes []float64) float64 {
	size := 1.0
	for v := range vars.all {
		size = math.Min(size*sizes[v], 1e100)
	}
	return size
}
