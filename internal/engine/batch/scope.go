package batch

// A branch, a loop or a call runs in a scope of its own, on some of the lanes of the scope around it, packed densely.
// Variables are gathered into a scope, and merged out of it, only when they are read.

import (
	"cmp"

	"github.com/savant/savant/internal/lang/ir"
)

// run is what all the scopes of one batch share.
type run struct {
	*Evaluator
	*sampling   // nil unless it rolls
	size        int
	all         *Column   // the number of each lane
	failed      []bool    // nil until a lane fails
	variables   []*Column // the program's
	definitions map[*ir.Def]definition
	loops       int // that are under way
}

// definition is the value of a definition with no parameters in all the lanes. Its failures count only where it is read.
type definition struct {
	*Column
	failed []bool
}

func (ev *Evaluator) newRun(lanes int, variables []*Column) *run {
	all := ev.whole(vector{at: ev.count(lanes), bound: float64(lanes)})
	return &run{Evaluator: ev, size: lanes, all: all, variables: variables, definitions: map[*ir.Def]definition{}}
}

// top returns a scope of all the lanes.
func (r *run) top() *scope {
	s := r.newScope(r.size)
	s.set(laneVar, r.all)
	return s
}

func (r *run) newScope(lanes int) *scope {
	const usualBindings = 8
	s := r.arena.scopes.next()
	*s = scope{run: r, lanes: lanes, bindings: r.arena.slots.take(usualBindings, blockItems)[:0]}
	return s
}

// plain returns a scope that serves only to run kernels on that many lanes.
func (ev *Evaluator) plain(lanes int) *scope { return ev.idle.newScope(lanes) }

type scope struct {
	*run
	lanes    int
	bindings []*binding
	parent   *scope
	places   []int64 // of the lanes in the parent
}

// laneVar holds the number that each lane has in the whole batch.
var laneVar = new(ir.Var)

// binding is a variable's value in a scope. Until it is read, it may be no more than the way to get it.
type binding struct {
	v      *ir.Var
	column *Column
	// If it is still to be gathered, outer is its binding in the parent of scope.
	// If it is still to be merged, arms has its bindings in the two arms that scope was split into, either of which may be nil.
	scope *scope
	outer *binding
	arms  [2]*binding
}

func (s *scope) newBinding(v *ir.Var) *binding {
	b := s.arena.bindings.next()
	*b = binding{v: v, scope: s}
	return b
}

// force returns the value. It is nil for a nil binding, and for a variable that has not been set.
func (b *binding) force() *Column {
	switch {
	case b == nil:
		return nil
	case b.column != nil:
	case b.outer != nil:
		b.column = b.scope.gather(b.outer.force(), b.scope.places)
	case b.arms != [2]*binding{}:
		b.column = b.merged()
	}
	return b.column
}

// merged puts a variable together after a branch. If one arm has left it alone, the other's lanes are written over a copy.
func (b *binding) merged() *Column {
	s := b.scope
	for i, arm := range b.arms {
		if other := b.arms[1-i]; arm != nil && other != nil && arm.outer != nil {
			before, changed := arm.outer.force(), other.force()
			if before != nil && changed != nil && before.kind <= coded && changed.kind == before.kind {
				return s.merge(s.lanes, piece{before, s.count(s.lanes)}, piece{changed, other.scope.places})
			}
		}
	}
	var pieces [2]piece
	for i, arm := range b.arms {
		if arm != nil {
			pieces[i] = piece{arm.force(), arm.scope.places}
		}
	}
	return s.merge(s.lanes, pieces[:]...)
}

// within returns a scope of some of the lanes. A lane may be repeated.
func (s *scope) within(places []int64) *scope {
	inner := s.newScope(len(places))
	inner.parent, inner.places = s, places
	return inner
}

// apart returns a scope of the same lanes that has only some of the variables.
func (s *scope) apart(vars []*ir.Var) *scope {
	inner := s.newScope(s.lanes)
	inner.bind(s.find(laneVar))
	for _, v := range vars {
		if b := s.find(v); b != nil {
			inner.bind(b)
		}
	}
	return inner
}

func (s *scope) own(v *ir.Var) int {
	for i, b := range s.bindings {
		if b.v == v {
			return i
		}
	}
	return -1
}

// find returns a variable's binding, or nil if it has not been set.
func (s *scope) find(v *ir.Var) *binding {
	if i := s.own(v); i >= 0 {
		return s.bindings[i]
	}
	if s.parent == nil {
		return nil
	}
	outer := s.parent.find(v)
	if outer == nil {
		return nil
	}
	b := s.newBinding(v)
	b.outer = outer
	s.bindings = append(s.bindings, b)
	return b
}

// get returns a variable's value. One that has not been set is read only in lanes where that makes no difference.
func (s *scope) get(v *ir.Var) *Column {
	return cmp.Or(s.find(v).force(), zero)
}

func (s *scope) getAll(vars []*ir.Var) []*Column {
	columns := s.newColumns(len(vars))
	for i, v := range vars {
		columns[i] = s.get(v)
	}
	return columns
}

func (s *scope) set(v *ir.Var, c *Column) {
	b := s.newBinding(v)
	b.column = c
	s.bind(b)
}

func (s *scope) bind(b *binding) {
	if i := s.own(b.v); i >= 0 {
		s.bindings[i] = b
	} else {
		s.bindings = append(s.bindings, b)
	}
}

// numbers returns the number that each lane has in the whole batch.
func (s *scope) numbers() []int64 { return s.spelled(s.get(laneVar).n) }

// fromTop returns a column of the whole batch for this scope's lanes.
func (s *scope) fromTop(c *Column) *Column {
	if c.isUniform() || s.get(laneVar) == s.all {
		return c
	}
	return s.gather(c, s.numbers())
}

// failWhere marks the lanes in which a truth is 1 as failed.
func (s *scope) failWhere(truths vector) {
	if truths.isZero() {
		return
	}
	for i, lane := range s.numbers() {
		if truths.get(i) != 0 {
			s.failLane(lane)
		}
	}
}

// failLane marks a lane by its number in the whole batch.
func (r *run) failLane(lane int64) {
	if r.failed == nil {
		r.failed = make([]bool, r.size)
	}
	r.failed[lane] = true
}

// fail marks every lane as failed, and returns a value for them.
func (s *scope) fail() *Column {
	s.failWhere(uniform(1))
	return zero
}

// marked returns 1 for the lanes that are marked in a list for the whole batch, which may be nil.
func (s *scope) marked(marks []bool) vector {
	if marks == nil {
		return uniform(0)
	}
	truths := s.alloc(s.lanes)
	for i, lane := range s.numbers() {
		truths[i] = bit(marks[lane])
	}
	return vector{at: truths, bound: 1}
}
