package batch

// A loop runs all its lanes in step, and sets each aside as it finishes. What the passes leave
// in the arena is released now and then, so a long loop takes no more memory than a short one.

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
)

// The variables that loops keep for themselves. Each loop has a scope apart, so loops inside one another can share them.
var placeVar, countVar, itemsVar, stepVar = new(ir.Var), new(ir.Var), new(ir.Var), new(ir.Var)

// repeat makes passes over s, which must be a scope apart, for as long as each lane goes on.
// It returns the last values of some variables. Both functions are told how many passes have been made.
func (s *scope) repeat(results []*ir.Var, goesOn func(*scope, int64) vector, pass func(*scope, int64)) []*Column {
	s.set(placeVar, s.whole(vector{at: s.count(s.lanes)}))
	for _, v := range results {
		if s.find(v) == nil {
			s.set(v, nil)
		}
	}
	l := &looping{scope: s, results: results, finished: make([][]piece, len(results))}
	for _, b := range s.bindings {
		l.vars, l.values = append(l.vars, b.v), append(l.values, b.force())
	}
	lanes := s.lanes
	s.loops++
	l.start = s.arena.mark()
	for passes := int64(0); ; passes++ {
		l.load()
		going := goesOn(s, passes)
		if s.failed != nil {
			going = s.compare(num.Greater, going, s.marked(s.failed))
		}
		if !l.retire(going) {
			break
		}
		pass(s, passes)
		l.store()
		if s.arena.hasGrown(l.start) {
			l.release()
		}
	}
	s.loops--
	columns := s.newColumns(len(results))
	for i := range columns {
		columns[i] = s.merge(lanes, l.finished[i]...)
	}
	s.lanes = lanes
	return columns
}

// looping is a loop under way. Its scope has only the lanes that are still going, in any order.
type looping struct {
	*scope
	vars   []*ir.Var // that last from one pass to the next
	values []*Column
	start  mark

	results  []*ir.Var
	finished [][]piece // for each of the results
	settled  int       // how many pieces of each lie before the start
}

func (l *looping) load() {
	l.bindings = l.bindings[:0]
	for i, v := range l.vars {
		b := l.newBinding(v)
		b.column = l.values[i]
		l.bindings = append(l.bindings, b)
	}
}

func (l *looping) store() {
	for i := range l.vars {
		l.values[i] = l.bindings[i].force()
	}
}

// retire sets aside the lanes that do not go on, and fills their places with the last lanes. It reports whether any are left.
func (l *looping) retire(going vector) bool {
	if going.is(1) {
		return true
	}
	done := l.count(l.lanes)
	if !going.isUniform() {
		done = l.lacking(going)
	}
	if len(done) == 0 {
		return true
	}
	places := l.take(l.get(placeVar).n, done).at
	for i, v := range l.results {
		l.finished[i] = append(l.finished[i], piece{l.gather(l.find(v).force(), done), places})
	}
	left := l.lanes - len(done)
	if left == 0 {
		return false
	}
	fillers := l.alloc(len(done))[:0]
	for i, goesOn := range going.at[left:] {
		if goesOn != 0 {
			fillers = append(fillers, int64(left+i))
		}
	}
	fill := func(v vector) vector {
		filled := l.arena.copyOfWords(v.at[:left])
		for i, filler := range fillers {
			filled[done[i]] = v.at[filler]
		}
		return vector{at: filled, bound: v.bound}
	}
	l.store()
	for i, c := range l.values {
		l.values[i] = l.rearranged(c, fill)
	}
	l.lanes = left
	l.load()
	return true
}

// release frees all that the passes have made, but for the values that go on and the pieces that have finished.
func (l *looping) release() {
	since := l.start
	movePieces := func(to *arena) {
		for _, pieces := range l.finished {
			for i, p := range pieces[l.settled:] {
				pieces[l.settled+i] = piece{to.copyOf(p.Column, since), to.copyOfWords(p.places)}
			}
		}
	}
	moveValues := func(to *arena) {
		for i, c := range l.values {
			l.values[i] = to.copyOf(c, since)
		}
	}
	l.spare.release(mark{})
	movePieces(&l.spare)
	moveValues(&l.spare)
	l.arena.release(l.start)
	movePieces(&l.arena)
	l.start = l.arena.mark()
	moveValues(&l.arena)
	if len(l.finished) > 0 {
		l.settled = len(l.finished[0])
	}
}

// whileCounting goes on until each lane has made as many passes as its countVar says.
func whileCounting(s *scope, passes int64) vector {
	return s.compare(num.Greater, s.get(countVar).n, uniform(passes))
}

// loop runs a `for`.
func (s *scope) loop(e *ir.Expr) {
	assigned := s.assignedIn(e)
	inner := s.apart(e.Args[1].Free.With(assigned...))
	item := s.sequence(e.Args[0], s.listed(e.Args[0]), inner)
	if item == nil {
		s.fail()
		return
	}
	pass := func(s *scope, passes int64) {
		s.bindItem(e.Vars, item(s, uniform(passes)))
		s.exec(e.Args[1])
	}
	for i, c := range inner.repeat(assigned, whileCounting, pass) {
		s.set(assigned[i], c)
	}
}

// listed evaluates the list of a loop, unless that is a range.
func (s *scope) listed(e *ir.Expr) *Column {
	if e.Op == ir.OpRange {
		return nil
	}
	return s.eval(e)
}

// sequence sets up what listed has made of e in the loop's scope, with its length in countVar.
// It returns the way to get the item at a position, in that scope or one within it, or nil if there is no list.
func (s *scope) sequence(e *ir.Expr, c *Column, loop *scope) (item func(s *scope, position vector) *Column) {
	if c == nil {
		args := s.evalAll(e.Args)
		if from, step, count, ok := s.wholeRange(args); ok {
			loop.set(itemsVar, s.whole(from))
			loop.set(stepVar, s.whole(step))
			loop.set(countVar, s.whole(count))
			return func(s *scope, position vector) *Column {
				first := s.get(itemsVar).n
				items := s.plus(first, 1, s.times(s.get(stepVar).n, position))
				items.bound = first.bound
				return s.whole(items)
			}
		}
		c = s.primitive(e, args)
	}
	l := s.asList(c)
	if l == nil {
		return nil
	}
	loop.set(itemsVar, s.listOf(l.n, l.d, l.items))
	loop.set(countVar, s.whole(l.n))
	return func(s *scope, position vector) *Column { return s.item(s.get(itemsVar), position) }
}

// wholeRange measures a range of whole numbers. The bound of from holds for all of them.
func (s *scope) wholeRange(args []*Column) (from, step, count vector, ok bool) {
	from, hasFrom := s.wholes(args[0])
	to, hasTo := s.wholes(args[1])
	step, hasStep := s.wholes(args[2])
	if !hasFrom || !hasTo || !hasStep {
		return from, step, count, false
	}
	span := s.plus(to, -1, from)
	if span.bound > largest/2 {
		return from, step, count, false
	}
	steps := s.divide(s.whole(span), s.whole(step))
	if steps == nil {
		return from, step, count, false
	}
	count = s.plus(s.quotient(steps.n, steps.d, num.Floor), 1, uniform(1))
	from.bound = max(from.bound, to.bound)
	return from, step, s.extreme(count, uniform(0), false), true
}

// bindItem gives a loop's variables an item, or its parts.
func (s *scope) bindItem(vars []*ir.Var, item *Column) {
	if len(vars) == 1 {
		s.set(vars[0], item)
		return
	}
	if item.kind == tuple && len(item.fields) == len(vars) {
		for i, v := range vars {
			s.set(v, item.fields[i])
		}
		return
	}
	l := s.asList(item)
	if l == nil || !s.hasLength(l, len(vars)) {
		s.fail()
		return
	}
	for i, v := range vars {
		s.set(v, s.item(l, uniform(int64(i))))
	}
}

func (s *scope) hasLength(l *Column, length int) bool {
	lo, hi := l.n.ends()
	return lo == int64(length) && hi == lo
}
