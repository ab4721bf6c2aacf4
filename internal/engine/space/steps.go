package space

// A step begins at a point, and goes on through plain points for as long as
// that costs no sharing. An inner step leaves by one of its stencil's arms: a
// point, with new values for some outer variables. Each row then follows the arm
// on, through the plain points that touch no inner variable, to another row.

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// step is what a split makes of a point.
type step struct {
	isInner bool
	// follows says that only a branch leads here, and that no variable dies on the way. No paths merge, so a step may roll on through it.
	follows bool
	keyed   varSet // the outer variables that its own statement reads, which pick its stencil
	// keyedBy has the parts of its expression that read several other outer variables, and no inner one. Their values pick the stencil too.
	keyedBy []func() value.Value
	columns *columns
}

// columns numbers the values of a set of inner variables.
type columns struct {
	vars    varSet
	isWhole bool // there is one variable, and its value is the column
	tuples  tuples
}

const mostColumn = 1 << 29

// arrange works out each point's step.
func (f *flow) arrange(host Host, by split) {
	f.findFollowers()
	leadsInward := func(next *point) bool {
		return next.isInner && (next.follows || next.isPlain() && next.reads&^by.inner == 0)
	}
	for _, at := range slices.Clone(f.points) {
		at.isInner = at.kind < ending && (at.reads|at.sets)&by.inner != 0
		if at.kind == branching && at.roll != nil && at.reads == 0 {
			at.isInner = leadsInward(at.next) || leadsInward(at.other)
		}
		if !at.isInner && at.kind < ending {
			at.next, at.other = f.dropping(at, at.next, by.inner), f.dropping(at, at.other, by.inner)
		}
	}
	for _, at := range f.points {
		reads := at.reads
		if at.isInner && at.kind <= branching && at.saturation == nil {
			reads = f.findKeys(host, at, at.expr, by.inner)
		}
		at.keyed = reads &^ by.inner
	}
}

// findKeys adds to a point's keyedBy, and returns the variables that the rest of e reads.
func (f *flow) findKeys(host Host, at *point, e *ir.Expr, inner varSet) (rest varSet) {
	reads := f.readsOf(e)
	switch {
	case reads&inner == 0 && reads.len() > 1 && !e.Random:
		at.keyedBy = append(at.keyedBy, host.Value(e))
		return 0
	case !e.Op.IsPrimitive():
		return reads
	}
	for _, arg := range e.Args {
		rest |= f.findKeys(host, at, arg, inner)
	}
	return rest
}

func (s *space) numberColumns() {
	for _, at := range s.points {
		inner := at.live & s.inner
		if s.columns[inner] == nil {
			s.columns[inner] = &columns{vars: inner, isWhole: inner.len() == 1 && inner&s.whole != 0}
		}
		at.columns = s.columns[inner]
	}
}

func (f *flow) findFollowers() {
	sources := map[*point][]*point{}
	for _, at := range f.points {
		sources[at.next] = append(sources[at.next], at)
		sources[at.other] = append(sources[at.other], at)
	}
	for _, at := range f.points {
		from := sources[at]
		isAlone := len(from) == 1 && from[0].kind == branching && from[0].live == at.live
		at.follows = isAlone && (at.kind == branching || at.kind == assigning && at.roll != nil)
	}
}

// dropping returns next, or an inner step that leads to it if an inner variable dies on the way.
func (f *flow) dropping(from, next *point, inner varSet) *point {
	if next == nil || from.live&inner == next.live&inner {
		return next
	}
	drop := &point{kind: passing, index: int32(len(f.points)), next: next, live: next.live | from.live&inner}
	drop.isInner = true
	return f.add(drop)
}

// readsUntilMerged returns what the plain points after first read while an inner temporary that it sets is live, if they use it up.
// A step that stopped among them would have a column for each of that temporary's values.
// Where the loaded row settles a branch, only that way counts. The answer changes only the speed.
func (s *space) readsUntilMerged(first *point) (reads varSet) {
	const mostRead = 3
	temporaries, loaded := s.inner&^s.axis&^first.live, first.live&^s.inner
	found := []*point{first.next, first.other}
	for i := 0; i < len(found); i++ {
		at := found[i]
		if at == nil || at.live&temporaries == 0 || slices.Contains(found[:i], at) {
			continue
		}
		if !at.isPlain() {
			return 0
		}
		if (at.reads &^ s.inner).len() > mostRead {
			continue // next to no rows would share the stencil
		}
		reads |= at.reads
		ways := [2]*point{at.next, at.other}
		if at.kind == branching && at.reads&^loaded == 0 {
			succeeds(func() { ways = [2]*point{s.pass(at)} })
		}
		found = append(found, ways[:]...)
	}
	return reads & loaded
}
