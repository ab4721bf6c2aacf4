package batch

// A loop runs all its lanes in step, and sets each aside as it finishes. What the passes leave
// in the arena is released now and then, so a long loop takes no more memory than a short one.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
)

// The variables that loops keep for themselves. Each loop has a scope apart, so loops inside one another can share them.
var placeVar, countVar, itemsVar, stepVar = new(ir.Var), new(ir.Var), new(ir.Var), new(ir.Var)

// repeat makes passes over s, which must be a scope apart, for as long as each lane goes on.
// It returns the last values of some variables. Both functions are told how many passes have been made.
func (s *scope) repeat(results []*ir.Var, goesOn func(*scope, int64) vector, pass func(*scope, int64)) []*Column {
	lanes := s.lanes
	s.set(placeVar, whole(vector{at: s.count(lanes)}))
	for _, v := range results {
		if s.find(v) == nil {
			s.set(v, nil)
		}
	}
	carried := len(s.bindings) // any other variable lasts for one pass
	for _, b := range s.bindings {
		b.force() // lest a value from outside be worked out in memory that the loop releases
	}
	s.loops++
	defer func() { s.loops-- }()

	finished := make([][]piece, len(results))
	start, kept := s.arena.used, 0
	for passes := int64(0); ; passes++ {
		going := goesOn(s, passes)
		if s.failed != nil {
			going = s.compare(num.Greater, going, s.marked(s.failed))
		}
		rest, done := s.split(going)
		if done != nil {
			places := done.spelled(done.get(placeVar).n)
			for i, v := range results {
				finished[i] = append(finished[i], piece{done.find(v).force(), places})
			}
		}
		if rest == nil {
			break
		}
		if rest != s {
			for _, b := range s.bindings[:carried] {
				rest.get(b.v)
			}
			rest.parent, s = nil, rest
		}
		pass(s, passes)
		s.bindings = s.bindings[:carried]
		if s.arena.used-start > blockWords {
			kept = s.keep(finished, kept)
			s.arena.release(start)
		}
	}
	columns := make([]*Column, len(results))
	for i := range columns {
		columns[i] = s.merge(lanes, finished[i]...)
	}
	return columns
}

// keep moves a loop's variables out of the arena, with its finished pieces from some position on. It returns how many pieces there are.
func (s *scope) keep(finished [][]piece, from int) (count int) {
	for i, b := range s.bindings {
		s.bindings[i] = &binding{v: b.v, column: b.force().kept()}
	}
	for _, pieces := range finished {
		count = len(pieces)
		for i := from; i < count; i++ {
			pieces[i] = piece{pieces[i].kept(), slices.Clone(pieces[i].places)}
		}
	}
	return count
}

// whileCounting goes on until each lane has made as many passes as its countVar says.
func whileCounting(s *scope, passes int64) vector {
	return s.compare(num.Greater, s.get(countVar).n, uniform(passes))
}

// loop runs a `for`.
func (s *scope) loop(e *ir.Expr) {
	assigned := s.assignedIn(e)
	inner := s.apart(e.Args[1].Free.With(assigned...))
	item := s.sequence(e.Args[0], inner)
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

// sequence evaluates the list of a loop, and sets it up in the loop's scope, with its length in countVar. A range is not listed.
// It returns the way to get the item at a position, in that scope or one within it, or nil if there is no list.
func (s *scope) sequence(e *ir.Expr, loop *scope) (item func(s *scope, position vector) *Column) {
	var c *Column
	if e.Op == ir.OpRange {
		args := s.evalAll(e.Args)
		if from, step, count, ok := s.wholeRange(args); ok {
			loop.set(itemsVar, whole(from))
			loop.set(stepVar, whole(step))
			loop.set(countVar, whole(count))
			return func(s *scope, position vector) *Column {
				first := s.get(itemsVar).n
				items := s.plus(first, 1, s.times(s.get(stepVar).n, position))
				items.bound = first.bound
				return whole(items)
			}
		}
		c = s.primitive(e, args)
	} else {
		c = s.eval(e)
	}
	l := s.asList(c)
	if l == nil {
		return nil
	}
	loop.set(itemsVar, listOf(l.n, l.d, l.items))
	loop.set(countVar, whole(l.n))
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
	steps := s.divide(whole(span), whole(step))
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

// comprehension makes a lane of each item of each lane's list. The optimiser has made a loop of any that rolls for its items.
func (s *scope) comprehension(e *ir.Expr) *Column {
	if e.KeepsFaces || e.Args[1].Random || e.Args[2].Random {
		return s.byHost(e)
	}
	outer := s.apart(e.Free)
	item := s.sequence(e.Args[0], outer)
	if item == nil {
		return s.fail()
	}
	counts := outer.get(countVar).n
	if _, most := counts.ends(); !e.Random && most > int64(mostItems/s.lanes) {
		return s.byHost(e)
	}
	owners := s.owners(counts)
	if len(owners) == 0 {
		return emptyList
	}
	each := outer.within(owners)
	each.bindItem(e.Vars, item(each, vector{at: s.positions(counts, uniform(0)), bound: counts.bound}))
	wanted, _ := each.split(each.test(e.Args[1]))
	if wanted == nil {
		return emptyList
	}
	if wanted != each {
		owners = s.take(vector{at: owners}, wanted.places).at
	}
	items, sizes := wanted.eval(e.Args[2]), uniform(1)
	if e.Op == ir.OpEachJoin {
		inner := wanted.asList(items)
		if inner == nil {
			return s.fail()
		}
		items, sizes = wanted.itemsOf(inner), inner.n
	}
	lengths := s.arena.zeros(s.lanes)
	for i, owner := range owners {
		lengths[owner] += sizes.get(i)
	}
	l, _ := s.newList(measured(lengths))
	l.items = items
	return l
}
