package batch

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// Player is the ordinary evaluator as it plays a sample. Where a method reports false, it has met a mistake.
type Player interface {
	// Draw plays an expression once, given the values of e.Free.
	Draw(e *ir.Expr, free []value.Value, stream *Stream) (value.Value, bool)
	// Roller returns the way to make a roll with some operands.
	Roller(e *ir.Expr, operands []value.Value) func(*Stream) (value.Value, bool)
	// Die returns the function that a repeatable roll calls, and its arguments.
	Die(repeatable value.Value) (*ir.Def, []value.Value)
	// Faces returns the list of the faces on which a die explodes, or of those that a pool of it can show.
	// If those are not simply known, it returns something that is no list.
	Faces(e *ir.Expr, repeatable value.Value) value.Value
	// Rejected returns the outcome of a play that a `given` rules out.
	Rejected() value.Value
	// Cutoff returns the turns after which a play of a process counts as endless, given the values of e.Free.
	Cutoff(e *ir.Expr, free []value.Value) (value.Value, bool)
	// ChoiceKey returns the variables that a process's best plan goes by, at a `choose` or an `at once`, given the values of e.Free.
	ChoiceKey(e, choice *ir.Expr, free []value.Value) (ir.VarSet, bool)
	// Choose returns what the plan takes there, or a list for an `at once`, given the values of some variables.
	// Only a game draws from the stream.
	Choose(e, choice *ir.Expr, vars ir.VarSet, values []value.Value, stream *Stream) (value.Value, bool)
	// IsTrapped reports whether a play of a process is known never to end.
	IsTrapped(e *ir.Expr, read func(*ir.Var) value.Value, turns int64) bool
}

// sampling is the state of a batch that rolls.
type sampling struct {
	player  Player
	streams []Stream // by lane
	plays   map[*ir.Expr]*playCounts
	playing *ir.Expr // the innermost process under way
	depth   int      // of the calls under way
}

// playCounts counts the plays of a process, by lane.
type playCounts struct{ all, cutOff []int64 }

// Roll lets the batch evaluate random expressions. Its lanes are the plays of a sample from some number on.
func (b *Batch) Roll(player Player, seed uint64, first int64) {
	streams := make([]Stream, b.top.lanes)
	for i := range streams {
		streams[i] = NewStream(seed, first+int64(i))
	}
	b.top.sampling = &sampling{player: player, streams: streams, plays: map[*ir.Expr]*playCounts{}}
}

// CountPlays tells how often each process was played in the lanes that have not failed, and how many of those plays were cut off.
func (b *Batch) CountPlays(add func(process *ir.Expr, all, cutOff int64)) {
	for e, counts := range b.top.plays {
		var all, cutOff int64
		for lane := range counts.all {
			if b.top.failed == nil || !b.top.failed[lane] {
				all, cutOff = all+counts.all[lane], cutOff+counts.cutOff[lane]
			}
		}
		add(e, all, cutOff)
	}
}

// inEachLane has the ordinary evaluator make a draw in each lane.
func (s *scope) inEachLane(draw func(i int, stream *Stream) (value.Value, bool)) *Column {
	outcomes := make([]outcome, s.lanes)
	for i, lane := range s.numbers() {
		if s.failed == nil || !s.failed[lane] {
			outcomes[i].Value, outcomes[i].ok = draw(i, &s.streams[lane])
		}
	}
	return s.spread(outcomes, s.count(s.lanes))
}

func (s *scope) drawnByHost(e *ir.Expr) *Column {
	free := s.getAll(e.Free)
	var tuple []value.Value
	return s.inEachLane(func(i int, stream *Stream) (value.Value, bool) {
		tuple = s.row(tuple[:0], free, i)
		return s.player.Draw(e, tuple, stream)
	})
}

func (s *scope) given(e *ir.Expr) *Column {
	rejected := func(s *scope) *Column { return s.constant(s.player.Rejected()) }
	return s.choose(s.test(e.Args[1]), evaluating(e.Args[0]), rejected)
}

// draw calls a function that rolls, or that stands for a roll.
func (s *scope) draw(def *ir.Def, args []*Column) *Column {
	const mostDepth = 2000
	if s.depth >= min(mostDepth, s.prims.Meter.Recursion) {
		abandon()
	}
	s.depth++
	c := s.enter(def, args)
	s.depth--
	return c
}

// process plays a process. The lanes that may never end fail, since the ordinary evaluator has the means to judge them.
func (s *scope) process(e *ir.Expr) *Column {
	const firstSearch = 64
	mostTurns := int64(s.prims.Meter.Depth)
	cutoff, _ := s.wholes(s.remembered(e.Process, s.getAll(e.Free), func(free []value.Value) (value.Value, bool) {
		turns, ok := s.player.Cutoff(e, free)
		n, _ := turns.Int()
		return value.Int(min(n, mostTurns, largest/2)), ok
	}))
	inner := s.apart(e.Free)
	inner.set(countVar, s.whole(cutoff))
	inner.exec(e.Args[ir.ProcessStart])

	isOver := func(*scope) *Column { return s.condition(uniform(1)) }
	until := func(s *scope) *Column { return s.condition(s.test(e.Args[ir.ProcessUntil])) }
	goesOn := func(s *scope, turns int64) vector {
		s.set(e.Process.Turns, s.whole(uniform(turns)))
		isCutOff := s.compare(num.Less, s.get(countVar).n, uniform(turns))
		return s.plus(uniform(1), -1, s.choose(isCutOff, isOver, until).n)
	}
	turn := func(s *scope, turns int64) {
		read := func(v *ir.Var) value.Value { return s.at(s.get(v), 0) }
		isDue := turns >= firstSearch && turns&(turns-1) == 0
		last, _ := read(countVar).Int()
		isDue = isDue || turns == last // a play that is cut off would leave open how many never end
		if turns >= mostTurns || isDue && s.player.IsTrapped(e, read, max(turns, firstSearch)) {
			s.fail()
			return
		}
		s.exec(e.Args[ir.ProcessTurn])
	}
	outer := s.playing
	s.playing = e
	fields := inner.repeat(e.Process.Fields(), goesOn, turn)
	s.playing = outer
	isCutOff := s.compare(num.Greater, fields[len(fields)-1].n, cutoff)
	s.countPlays(e, isCutOff)
	return s.choose(isCutOff, func(s *scope) *Column { return s.endless(e) }, func(ended *scope) *Column {
		if ended == s {
			return s.recordOf(e.Type.Shape, fields)
		}
		return s.recordOf(e.Type.Shape, s.gatherAll(fields, ended.places))
	})
}

// choice takes what the best plan does at a `choose` or an `at once`.
func (s *scope) choice(statement *ir.Expr) {
	if s.sampling == nil {
		s.fail()
		return
	}
	e := s.playing
	key, hasKey := s.player.ChoiceKey(e, statement, s.row(nil, s.getAll(e.Free), 0))
	vars := e.Free.With(key...)
	// The scope of a loop lacks the variables that its body does not name, though the plan may go by them.
	isMissing := func(v *ir.Var) bool { return s.find(v) == nil }
	if !hasKey || slices.ContainsFunc(vars, isMissing) {
		s.fail()
		return
	}
	columns := s.getAll(vars)
	var options *Column
	if e.Process.Players == nil {
		options = s.remembered(statement, columns, func(values []value.Value) (value.Value, bool) {
			return s.player.Choose(e, statement, vars, values, nil)
		})
	} else {
		var tuple []value.Value
		options = s.inEachLane(func(i int, stream *Stream) (value.Value, bool) {
			tuple = s.row(tuple[:0], columns, i)
			return s.player.Choose(e, statement, vars, tuple, stream)
		})
	}
	s.bindItem(s.assignedIn(statement), options)
}

// endless stands for a run that is cut off. Only its fields are read, and they are those of a run that never ends.
func (s *scope) endless(e *ir.Expr) *Column {
	var fields []*Column
	for range e.Process.States {
		fields = append(fields, s.constant(value.Never()))
	}
	return s.recordOf(e.Type.Shape, append(fields, s.constant(value.Infinity(1))))
}

func (s *scope) countPlays(e *ir.Expr, isCutOff vector) {
	if s.plays[e] == nil {
		s.plays[e] = &playCounts{make([]int64, s.size), make([]int64, s.size)}
	}
	counts := s.plays[e]
	for i, lane := range s.numbers() {
		counts.all[lane]++
		counts.cutOff[lane] += isCutOff.get(i)
	}
}
