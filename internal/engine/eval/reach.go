package eval

// The states of a process have no known range, so a search looks for their reach: how far they may well go in plays that are too rare
// to come up. It is importance splitting. The search starts from the states of one real play, and keeps each state in which some
// variable has a value for the first time, or sooner than before. From there it plays the turn again and again, first with fair rolls,
// and then with one roll at a time forced to its lowest or its highest outcome. Each variable has its own stack of such states, and the
// stacks take turns, so a total that is always new cannot crowd out a streak. A path is dropped once its estimated chance is negligible.
//
// Every state that is kept can really be reached. Its turn is also run once with each roll giving its whole range, and the reach is the
// hull of all those results. That finds a rare prize in a rare state, though it proves nothing.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

const (
	negligibleReach = 1e-12 // the chance of a path that is not followed
	turnsOfSearch   = 2000
	fairTries       = 16 // from one state, before any roll is forced
)

// reachSearch is the search for the reach of one process.
type reachSearch struct {
	m *Machine
	*turnRules
	hull   []value.Value // of each variable
	tracks []track       // one for each variable
}

// track is what the search knows of one variable.
type track struct {
	seen    *value.Table
	soonest []num.Num // the turn in which each value was seen
	leads   []*lead   // a stack
}

// lead is a state from which the search goes on.
type lead struct {
	state  []value.Value // nil before the start, which may be random too
	chance float64
	tries  int
	isDone bool
}

// reach compiles a process for its reach, given the code that plays it.
func (c compiler) reach(e *ir.Expr, rules *turnRules, play scalar) scalar {
	m := c.m
	return func() value.Value {
		if !m.isReaching {
			return noRange()
		}
		s := &reachSearch{m: m, turnRules: rules}
		for range rules.variables {
			s.tracks = append(s.tracks, track{seen: value.NewTable(1)})
		}
		outer := m.search
		defer func() { m.isRanging, m.search = true, outer }()
		m.isRanging, m.search = false, s
		play()
		m.search = nil
		fitsLimits(s.run)
		return value.Record(e.Type.Shape, s.hull)
	}
}

// visit notes the state that the variables hold.
func (s *reachSearch) visit(chance float64) {
	here := &lead{state: s.variables.store(nil), chance: chance}
	s.widen()
	if chance < negligibleReach {
		return
	}
	turns, _ := s.turns().Num()
	for i := range s.tracks {
		t := &s.tracks[i]
		at, isNew := t.seen.Add(here.state[i : i+1])
		if isNew {
			t.soonest = append(t.soonest, turns)
		}
		if isNew || turns.IsBelow(t.soonest[at]) {
			t.soonest[at] = turns
			t.leads = append(t.leads, here)
		}
	}
}

// widen takes what the variables hold into the hull.
func (s *reachSearch) widen() {
	if s.hull == nil {
		s.hull = s.variables.store(nil)
	}
	for i, slot := range s.variables {
		if !slot.Absorbs() {
			s.hull[i] = value.Either(anyOutcome, s.hull[i], *slot)
		}
	}
}

// run serves the stacks in turn, until they are empty or the search has had its turns.
func (s *reachSearch) run() {
	start := &lead{chance: 1}
	for i := range s.tracks {
		t := &s.tracks[i]
		slices.Reverse(t.leads) // an early state has the most turns before it
		t.leads = append(t.leads, start)
	}
	left := turnsOfSearch
	for isBusy := true; isBusy && left > 0; {
		isBusy = false
		for i := range s.tracks {
			next := s.tracks[i].top()
			if next != nil {
				s.follow(next)
				isBusy = true
				left--
			}
		}
	}
}

// top returns the latest lead that is not done, or nil.
func (t *track) top() *lead {
	for at, next := range slices.Backward(t.leads) {
		if !next.isDone {
			return next
		}
		t.leads = t.leads[:at]
	}
	return nil
}

// follow makes the next try from a state. A mistake in the rules is for the play that comes to it.
func (s *reachSearch) follow(from *lead) {
	m := s.m
	if from.tries == 0 && s.endsAt(from) {
		from.isDone = true
		return
	}
	if from.tries == 0 {
		m.isRanging = true
		s.takeTurn(from, s.widen)
		m.isRanging = false
	}
	from.tries++
	if from.tries <= fairTries {
		s.takeTurn(from, func() { s.visit(from.chance / float64(from.tries)) })
		return
	}
	nth := from.tries - fairTries - 1
	forced := &forcedSource{randomSource: m.rng, skip: nth / 2, isHigh: nth%2 == 1}
	defer func() { m.rng = forced.randomSource }()
	m.rng = forced
	s.takeTurn(from, func() { s.visit(from.chance / float64(max(forced.outcomes, fairTries))) })
	from.isDone = forced.outcomes == 0
}

func (s *reachSearch) endsAt(here *lead) bool {
	if here.state == nil {
		return false
	}
	s.variables.load(here.state)
	ends := true
	_ = try(func() { ends = !s.until().IsFalse() })
	return ends
}

// takeTurn plays on from a state, and calls then unless that has failed.
func (s *reachSearch) takeTurn(from *lead, then action) {
	step, turns := s.start, num.Int(0)
	if from.state != nil {
		s.variables.load(from.state)
		played, _ := s.turns().Num()
		step, turns = s.turn, played.Add(num.Int(1))
	}
	if try(step) == nil {
		*s.turns() = value.Number(turns)
		then()
	}
}

// forcedSource gives one draw its lowest or its highest outcome.
type forcedSource struct {
	randomSource
	skip     int // the draws that come before it
	isHigh   bool
	outcomes uint64 // of that draw, once it is made
}

func (f *forcedSource) Uint64N(n uint64) uint64 {
	f.skip--
	if f.skip != -1 {
		return f.randomSource.Uint64N(n)
	}
	f.outcomes = n
	if f.isHigh {
		return n - 1
	}
	return 0
}
