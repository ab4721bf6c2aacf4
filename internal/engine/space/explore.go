package space

// Exploring grows each row's interval of columns until it covers all that its
// predecessors reach. The earliest row goes first, so that a row is as wide as
// its own turn can make it before it hands its columns on.

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
)

// row is the nodes of one point that agree on the outer variables.
type row struct {
	at       *point
	wanted   span // the columns that are reached
	explored span // those of them that have edges; the rest are the frontier
	links    span
	stencil  int32 // of an inner step
	outcomes int32 // of an outer one
}

// links lead from rows to rows. An outer step has one for each row that it leads to, or each option.
// An inner step has one for each arm.
type links struct {
	to      []int32 // -1 for an arm that the row does not take
	chances []float64
	gains   ledger // weighted by the chances, which are 1 for an option or an arm
}

func (l *links) add(to int32, chance float64) {
	l.to = seqs.Push(l.to, to)
	l.chances = seqs.Push(l.chances, chance)
}

// rowAt returns the row at a point for the values in the slots. inner is the set that its columns stand for.
func (s *space) rowAt(at *point, inner varSet) int32 {
	s.key = s.encode(append(s.key[:0], int64(at.index)), at.live&^s.inner)
	if at.kind > ending {
		s.key = append(s.key, int64(inner))
	}
	id, isNew := s.rowKeys.add(s.key)
	if isNew {
		s.rows = seqs.Push(s.rows, row{at: at, stencil: -1})
		s.meter.NeedStates(len(s.rows) / mostStepsPerState)
	}
	return id
}

// loadRow sets the outer variables to a row's.
func (s *space) loadRow(id int32) {
	s.restart()
	s.load(s.rows[id].at.live&^s.inner, s.rowKeys.at(id)[1:])
}

// want has a row reach some columns.
func (s *space) want(id int32, columns span) {
	r := &s.rows[id]
	if r.wanted.covers(columns) {
		return
	}
	r.wanted = r.wanted.hull(columns)
	s.queue.add(id)
}

// explore goes on until there are that many nodes, and reports whether no frontier is left.
func (s *space) explore(nodes int64) (isComplete bool) {
	s.widen(2)
	for expanded := 1; s.nodes < nodes; expanded++ {
		if s.isExplored() {
			return true
		}
		if s.queue.len == 0 {
			s.widen(4)
		}
		s.expand(s.queue.takeFirst())
		if expanded%256 == 0 {
			s.needRoom(0)
			s.forestall()
			s.meter.Report("finding states", s.nodes, 0)
		}
	}
	return s.isExplored()
}

func (s *space) isExplored() bool { return s.queue.len == 0 && len(s.blocked) == 0 }

// forestall notices when rows keep growing by a few columns, as each way to them is found. A row that grows again
// then takes at once all the columns that any has had so far, as a column costs far less than another visit.
// Those may lead to yet more, so this is done only a few times.
func (s *space) forestall() {
	const visitsPerRow, mostTimes = 8, 3
	if s.visits < visitsPerRow*(len(s.rows)+s.tabulated) || s.forestalled == mostTimes {
		return
	}
	s.visits = 0
	s.forestalled++
	for id := range s.rows {
		r := &s.rows[id]
		s.likely[r.at.index] = s.likely[r.at.index].hull(r.explored)
	}
}

// widen lets rows be that many times as wide. Without a limit, one row could take all the work.
func (s *space) widen(times int32) {
	s.widest = int32(min(int64(s.widest)*int64(times), 2*mostColumn))
	for _, id := range s.blocked {
		s.queue.add(id)
	}
	s.blocked = s.blocked[:0]
}

func (s *space) expand(id int32) {
	r := &s.rows[id]
	if r.explored.len() > 0 && r.wanted != r.explored {
		r.wanted = r.wanted.hull(s.likely[r.at.index])
	}
	s.visits++
	at, before, after := r.at, r.explored, r.wanted
	if spare := (s.widest - int32(before.len()) + 1) / 2; before.len() > 0 && after.len() > int(s.widest) {
		after = span{max(after.lo, before.lo-max(spare, 0)), min(after.hi, before.hi+max(spare, 0))}
		s.blocked = append(s.blocked, id)
	}
	r.explored = after
	s.count(at, after.len()-before.len())
	switch {
	case at.kind >= ending:
	case at.isInner:
		s.expandInner(id, after.without(before))
	default:
		if before.len() == 0 {
			s.linkOuter(id)
		}
		links := s.rows[id].links
		s.meter.Spend(links.len())
		for _, to := range s.links.to[links.lo:links.hi] {
			s.want(to, after)
		}
	}
}

// The limit on states is for those that are held one by one.
const (
	packedPerState    = 16 // a node that is only a place in a row takes about this much less
	mostStepsPerState = 2  // the columns of stencils that a state may take
)

// count records new nodes. Those that only the process's own states tell apart count against the limit on states.
func (s *space) count(at *point, nodes int) {
	s.meter.Spend(10)
	s.nodes += int64(nodes)
	s.nodesAt[at.index] += int64(nodes)
	if at.live&^s.states == 0 {
		s.meter.NeedStates(int(s.nodesAt[at.index] / packedPerState))
	}
	if nodes > 1<<16 {
		s.needRoom(int64(nodes))
	}
}

func isOuter(at *point) bool { return !at.isInner }

func (s *space) linkOuter(id int32) {
	at := s.rows[id].at
	s.loadRow(id)
	arrive := func(next *point) (int32, int32) { return s.rowAt(next, at.columns.vars), 0 }
	roundings := s.findWays(at, walk{isOuter, arrive, false})
	first := len(s.links.to)
	for i, w := range s.ways {
		if i == 0 || at.kind == choosing || w.to != s.ways[i-1].to {
			s.links.add(w.to, 0)
		}
		last := len(s.links.to) - 1
		s.links.chances[last] += w.chance
		s.links.gains.add(last, w.chance, s.gainsOf(w))
	}
	s.rows[id].links = span{int32(first), int32(len(s.links.to))}
	s.rows[id].outcomes = roundings
}

func (s *space) expandInner(id int32, parts [2]span) {
	r := &s.rows[id]
	at, isLoaded := r.at, false
	load := func() {
		if !isLoaded {
			s.loadRow(id)
			isLoaded = true
		}
	}
	if r.stencil < 0 {
		load()
		r.stencil = s.stencilAt(at)
	}
	stencil := r.stencil
	t := &s.stencils[stencil]
	s.hold(t, at.columns, r.explored)
	s.taken = s.taken[:0]
	for _, part := range parts {
		for column := part.lo; column < part.hi; column++ {
			if block := (span{column, column + blockWidth}); column%blockWidth == 0 && part.covers(block) && s.noteBlock(stencil, block) {
				column += blockWidth - 1
				continue
			}
			if t.list(column).len() == 0 {
				load()
				s.tabulate(at, stencil, column)
			}
			s.noteColumn(t.list(column))
		}
	}
	s.makeLinks(r, len(t.arms))
	first := r.links.lo
	for _, arm := range s.taken {
		if s.links.to[first+arm] < 0 {
			load()
			s.linkArm(first+arm, t.arms[arm])
		}
		s.want(s.links.to[first+arm], s.reached[arm])
		s.reached[arm] = span{}
	}
}

func (s *space) stencilAt(at *point) int32 {
	keyed := at.keyed | s.readsUntilMerged(at)
	s.key = s.encode(append(s.key[:0], int64(at.index), int64(keyed)), keyed)
	for _, part := range at.keyedBy {
		code := int64(failedCode)
		succeeds(func() { code = s.codes.of(part()) })
		s.key = append(s.key, code)
	}
	id, isNew := s.stencilKeys.add(s.key)
	if isNew {
		s.stencils = append(s.stencils, stencil{keyed: keyed})
	}
	return id
}

// note records that an arm reaches some columns.
func (s *space) note(arm int32, columns span) {
	for int(arm) >= len(s.reached) {
		s.reached = append(s.reached, span{})
	}
	if s.reached[arm].len() == 0 {
		s.taken = append(s.taken, arm)
	}
	s.reached[arm] = s.reached[arm].hull(columns)
}

func (s *space) noteColumn(entries span) {
	s.meter.Spend(1 + entries.len()/4)
	for _, e := range s.entries[entries.lo:entries.hi] {
		s.note(e.arm, span{e.first, e.first + e.count})
	}
}

// What a block of this many columns reaches is remembered.
const blockWidth = 64

type reach struct {
	arm     int32
	columns span
}

// noteBlock is noteColumn for a block of a stencil. It reports false if some of those columns have not been run.
func (s *space) noteBlock(stencil int32, block span) bool {
	t := &s.stencils[stencil]
	if t.list(block.lo).len() == 0 {
		return false
	}
	if t.blocks == nil {
		t.blocks = make([][]reach, t.held.len()/blockWidth+1)
	}
	at := (block.lo - t.held.lo) / blockWidth
	reaches := t.blocks[at]
	if reaches == nil {
		byArm := map[int32]span{}
		for column := range block.all {
			entries := t.list(column)
			if entries.len() == 0 {
				return false
			}
			for _, e := range s.entries[entries.lo:entries.hi] {
				byArm[e.arm] = byArm[e.arm].hull(span{e.first, e.first + e.count})
			}
		}
		for _, arm := range slices.Sorted(maps.Keys(byArm)) {
			reaches = append(reaches, reach{arm, byArm[arm]})
		}
		t.blocks[at] = reaches
	}
	s.meter.Spend(3 + len(reaches)/4)
	for _, r := range reaches {
		s.note(r.arm, r.columns)
	}
	return true
}

// makeLinks gives a row a link for each of that many arms. Those that it has move to the end, with room to grow.
func (s *space) makeLinks(r *row, arms int) {
	if r.links.len() >= arms {
		return
	}
	old, first := r.links, len(s.links.to)
	for range max(arms, 2*old.len()) {
		s.links.add(-1, 1)
	}
	r.links = span{int32(first), int32(len(s.links.to))}
	copy(s.links.to[first:], s.links.to[old.lo:old.hi])
	s.links.gains.copy(first, old)
}

func (s *space) linkArm(link, arm int32) {
	next := s.takeArm(arm)
	inner := next.columns.vars
	if !succeeds(func() { next = s.runWhile(next, isOuter) }) {
		next = s.failed
	}
	s.meter.Spend(10)
	s.links.to[link] = s.rowAt(next, inner)
	if s.additions > 0 {
		s.links.gains.add(int(link), 1, s.gained)
	}
}

func (s *space) entriesOf(r *row, column int32) []entry {
	list := s.stencils[r.stencil].list(column)
	return s.entries[list.lo:list.hi]
}

func (s *space) chancesOf(e entry) []float64 { return s.chances[e.chances : e.chances+e.count] }
