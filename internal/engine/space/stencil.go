package space

// A stencil is filled in a column at a time, by running its step (steps.go) for each outcome.

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// column returns the column of the values in the slots.
func (s *space) column(c *columns) int32 {
	if c.vars == 0 {
		return 0
	}
	if !c.isWhole {
		s.key = s.encode(s.key[:0], c.vars)
		id, _ := c.tuples.add(s.key)
		return id
	}
	n, ok := s.slots[c.vars.first()].Int()
	if !ok || n < -mostColumn || n > mostColumn {
		s.refuteWhole(c)
	}
	return int32(n)
}

func (s *space) refuteWhole(c *columns) {
	s.notWhole |= c.vars
	panic(refuted{})
}

func (s *space) loadColumn(c *columns, column int32) {
	if c.isWhole {
		s.set(c.vars.first(), value.Int(int64(column)))
	} else if c.vars != 0 {
		s.load(c.vars, c.tuples.at(column))
	}
}

// stencil holds the edges of an inner step, by column.
type stencil struct {
	keyed          varSet    // the outer variables that all its rows agree on
	arms           []int32   // in armKeys
	held           span      // the columns that have room in lists
	lists          []span    // of entries; empty for a column that has not been run
	blocks         [][]reach // beside lists, a block at a time, once they are needed
	latest         span      // the chances that were last added for it
	outcomes       int32     // the most of any column, with more for the rounding of their chances
	hasGains       bool
	columns, edges int // that have been listed
}

// entry is the edges from one column to consecutive columns, along one arm.
type entry struct {
	arm, first, count int32
	chances           int32   // where theirs begin
	mass              float64 // their sum
}

func (t *stencil) list(column int32) span { return t.lists[column-t.held.lo] }

// hold makes room in a stencil for some columns, and for as many again.
func (s *space) hold(t *stencil, of *columns, columns span) {
	const roomPerColumn, leastRoom = 64, 1 << 16
	if t.held.covers(columns) {
		return
	}
	if of.isWhole && t.held.hull(columns).len() > leastRoom+roomPerColumn*(t.columns+columns.len()) {
		s.refuteWhole(of) // its values are far apart
	}
	wider, spare := t.held.hull(columns), int32(t.held.len())
	if wider.lo < t.held.lo {
		wider.lo = max(wider.lo-spare, -2*mostColumn)
	}
	if wider.hi > t.held.hi {
		wider.hi = min(wider.hi+spare, 2*mostColumn-1)
	}
	s.room += wider.len() - t.held.len()
	s.needRoom(0)
	lists := make([]span, wider.len())
	if spare > 0 {
		copy(lists[t.held.lo-wider.lo:], t.lists)
	}
	t.held, t.lists, t.blocks = wider, lists, nil
}

// way is where one outcome of a step leads.
type way struct {
	to, column int32 // an arm or a row, and the column there
	chance     float64
	gains      int32 // where its own begin in wayGains, or -1
}

// walk says how a step goes on from its first point.
type walk struct {
	mayTake func(*point) bool
	arrive  func(*point) (to, column int32)
	isInner bool
}

// findWays runs a step for each of its outcomes, and lists where they lead. Ways to one place are then adjacent.
// It returns how many roundings the sum of their chances has.
func (s *space) findWays(at *point, by walk) (roundings int32) {
	const roundingsPerRoll = 4
	s.ways, s.wayGains = s.ways[:0], s.wayGains[:0]
	rolls := 0
	if !succeeds(func() { rolls = s.addWays(at, 1, by) }) {
		s.ways = s.ways[:0]
		s.addWay(s.failed, 1, by)
	}
	s.meter.Spend(8 * len(s.ways))
	if at.kind != choosing && len(s.ways) > 1 {
		slices.SortFunc(s.ways, func(a, b way) int { return cmp.Or(int(a.to-b.to), int(a.column-b.column)) })
	}
	return int32(len(s.ways) + roundingsPerRoll*max(0, rolls-1))
}

// addWays adds those that go through a point, which is reached with some chance. It returns the most rolls that one of them has.
func (s *space) addWays(at *point, chance float64, by walk) (rolls int) {
	// An inner step lists each outcome for each column, where an outer one would add whole rows.
	const fewOutcomes, leastChance = 8, 1e-100
	s.restart()
	outcomes := s.outcomes(at)
	if len(outcomes) == 0 {
		s.addWay(s.failed, chance, by)
	}
	for _, o := range outcomes {
		next, share := s.follow(at, o), chance*o.chance
		goesOn := next.follows && by.mayTake(next) && share > leastChance
		if goesOn && by.isInner && !next.isInner && next.roll != nil {
			goesOn = len(s.rollAt(next)) <= fewOutcomes
		}
		if goesOn {
			rolls = max(rolls, s.addWays(next, share, by))
		} else {
			s.addWay(s.runWhile(next, by.mayTake), share, by)
		}
	}
	if at.roll != nil {
		rolls++
	}
	return rolls
}

func (s *space) addWay(next *point, chance float64, by walk) {
	if chance < proved.Tiny {
		// It is too small to keep its digits. A greater chance of an undecided end covers it.
		next, chance = s.undecided, proved.Tiny
	}
	w := way{chance: chance, gains: -1}
	w.to, w.column = by.arrive(next)
	if s.additions > 0 {
		w.gains = int32(len(s.wayGains))
		s.wayGains = append(s.wayGains, s.gained...)
	}
	s.ways = append(s.ways, w)
}

func (s *space) gainsOf(w way) []float64 {
	if w.gains < 0 {
		return nil
	}
	return s.wayGains[w.gains:][:s.channels()]
}

// runWhile goes on through the plain points that a step may take in. It begins at most one turn, so that it ends.
func (s *space) runWhile(at *point, mayTake func(*point) bool) *point {
	for hasBegun := false; at.isPlain() && mayTake(at) && (!hasBegun || !at.startsTurn); at = s.pass(at) {
		hasBegun = hasBegun || at.startsTurn
		s.meter.Spend(2)
	}
	return at
}

// tabulate lists a column's edges in a stencil, whose keyed variables are loaded.
func (s *space) tabulate(at *point, id, column int32) {
	keyed := s.stencils[id].keyed
	isKnown := func(next *point) bool { return next.reads&^(s.inner|keyed|s.written) == 0 }
	s.restart()
	s.takeUp(id)
	s.loadColumn(at.columns, column)
	arrive := func(next *point) (int32, int32) { return s.armTo(next), s.column(next.columns) }
	roundings := s.findWays(at, walk{isKnown, arrive, true})
	s.tabulated++
	if s.tabulated%1024 == 0 {
		s.needRoom(0)
	}
	s.meter.NeedStates(s.tabulated / mostStepsPerState)
	t, first := &s.stencils[id], len(s.entries)
	t.columns++
	t.edges += len(s.ways)
	for i, w := range s.ways {
		isJoined := i > 0 && at.kind != choosing && w.to == s.ways[i-1].to && w.column <= s.ways[i-1].column+1
		if !isJoined {
			s.entries = seqs.Push(s.entries, entry{arm: w.to, first: w.column, chances: int32(len(s.chances))})
		}
		e := &s.entries[len(s.entries)-1]
		if w.column == e.first+e.count {
			e.count++
			s.chances = seqs.Push(s.chances, 0)
		}
		e.mass += w.chance
		t.hasGains = t.hasGains || w.gains >= 0
		s.chances[len(s.chances)-1] += w.chance
		s.gains.add(len(s.chances)-1, w.chance, s.gainsOf(w))
	}
	t.lists[column-t.held.lo] = span{int32(first), int32(len(s.entries))}
	t.outcomes = max(t.outcomes, roundings)
	s.shareChances(t, s.entries[first:])
}

// shareChances drops the chances and gains of a column's entries, which are the last, if they repeat those of an earlier column.
func (s *space) shareChances(t *stencil, entries []entry) {
	own := span{entries[0].chances, int32(len(s.chances))}
	if !slices.Equal(s.chances[own.lo:], s.chances[t.latest.lo:t.latest.hi]) || !s.gains.repeats(own, t.latest) {
		t.latest = own
		return
	}
	for i := range entries {
		entries[i].chances += t.latest.lo - own.lo
	}
	s.chances = s.chances[:own.lo]
	s.gains.truncate(int(own.lo))
}

// takeUp makes a stencil the one at hand.
func (s *space) takeUp(id int32) {
	if id == s.atHand {
		return
	}
	for _, arm := range s.stencils[s.atHand].arms {
		s.armPlaces[arm] = 0
	}
	for place, arm := range s.stencils[id].arms {
		s.armPlaces[arm] = int32(place) + 1
	}
	s.meter.Spend(len(s.stencils[id].arms) / 8)
	s.atHand = id
}

// armTo returns which arm of the stencil at hand leads to a point, with the outer variables that have been written.
func (s *space) armTo(next *point) int32 {
	set := s.written & next.live &^ s.inner
	s.key = s.encode(append(s.key[:0], int64(next.index), int64(set)), set)
	arm, isNew := s.armKeys.add(s.key)
	if isNew {
		s.armPlaces = append(s.armPlaces, 0)
	}
	if s.armPlaces[arm] == 0 {
		t := &s.stencils[s.atHand]
		t.arms = seqs.Push(t.arms, arm)
		s.armPlaces[arm] = int32(len(t.arms))
	}
	return s.armPlaces[arm] - 1
}

// takeArm sets the variables that an arm does, and returns its point.
func (s *space) takeArm(arm int32) *point {
	key := s.armKeys.at(arm)
	s.restart()
	s.written = varSet(key[1])
	codes := key[2:]
	for v := range s.written.all {
		*s.slots[v], codes = s.codes.value(codes[0]), codes[1:]
	}
	return s.points[key[0]]
}
