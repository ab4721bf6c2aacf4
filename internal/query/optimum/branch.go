package optimum

// Branch and bound. A box is some of the items of each group. The most promising box is split in two, and the better half again,
// down to one build or to nothing; the other halves wait their turn. A box is split along the total that is most to blame
// for the slack in its bound, in the group whose items differ most in that total.

import (
	"container/heap"
	"slices"

	"github.com/savant/savant/internal/query/optimum/formula"
)

// part is some of a group's items, by their positions, and the range of each total among them. It never changes.
type part struct {
	items  []int32
	ranges []formula.Interval
}

func (g *group) part(items []int32) *part {
	p := &part{items, make([]formula.Interval, len(g.columns))}
	for total, column := range g.columns {
		if column == nil {
			continue
		}
		r := formula.Point(column[items[0]])
		for _, item := range items[1:] {
			r.Include(column[item])
		}
		p.ranges[total] = r
	}
	return p
}

type box struct {
	parts []*part
	bound float64 // no build in it has a better score
	// It is to be split in this group, along this total or, if that is -1, anyhow. A group of -1 marks a single build.
	group, total int
}

func (s *search) wholeBox() *box {
	b := &box{bound: s.tree.ceiling}
	for _, g := range s.groups {
		b.parts = append(b.parts, g.part(upTo(len(g.items))))
	}
	return b
}

// totals returns the range of each, in the room that it is given.
func (b *box) totals(room []formula.Interval) []formula.Interval {
	room = append(room[:0], b.parts[0].ranges...)
	for _, p := range b.parts[1:] {
		for total, r := range p.ranges {
			room[total].Lo += r.Lo
			room[total].Hi += r.Hi
		}
	}
	return room
}

// tree holds the boxes that wait.
type tree struct {
	best byBound
	// latest takes the overflow, so that memory stays bounded: it is emptied first, from its end.
	latest []*box
	// ceiling is a score that no build in a box that waits, or in the one in hand, exceeds.
	ceiling float64
	bounder
}

const mostWaiting = 1 << 16

type byBound []*box

func (h byBound) Len() int           { return len(h) }
func (h byBound) Less(i, j int) bool { return h[i].bound > h[j].bound }
func (h byBound) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *byBound) Push(b any)        { *h = append(*h, b.(*box)) }
func (h *byBound) Pop() any          { return pop((*[]*box)(h)) }

func pop(boxes *[]*box) *box {
	last := len(*boxes) - 1
	b := (*boxes)[last]
	(*boxes)[last], *boxes = nil, (*boxes)[:last]
	return b
}

func (t *tree) push(b *box) {
	if len(t.best) < mostWaiting {
		heap.Push(&t.best, b)
	} else {
		t.latest = append(t.latest, b)
	}
}

// next returns nil when no box waits.
func (t *tree) next() *box {
	if len(t.latest) > 0 {
		return pop(&t.latest)
	}
	if len(t.best) == 0 {
		return nil
	}
	t.ceiling = t.best[0].bound
	return heap.Pop(&t.best).(*box)
}

// branch searches the groups, splitting so many boxes at most. It returns the single builds that were in the running when it met them.
func (s *search) branch(mostSplits int) (leaves []leaf) {
	s.tree.best, s.tree.latest, s.tree.bounder = nil, nil, s.newBounder()
	b := s.wholeBox()
	if !s.tighten(b) {
		return nil
	}
	s.tree.ceiling = b.bound
	for splits := 0; b != nil && splits < mostSplits; {
		var halves []*box
		switch {
		case b.bound < s.ranking.need:
		case b.group < 0:
			l := s.leafOf(func(group int) int32 { return b.parts[group].items[0] })
			if s.admits(l.choices) {
				leaves = append(leaves, l)
			}
		default:
			splits++
			halves = slices.DeleteFunc(s.split(b), func(half *box) bool { return !s.tighten(half) })
			s.meter.Report("searching", int64(splits), 0)
		}
		if len(halves) == 2 && halves[1].bound > halves[0].bound {
			slices.Reverse(halves)
		}
		switch len(halves) {
		case 0:
			b = s.tree.next()
		case 2:
			s.tree.push(halves[1])
			fallthrough
		default:
			b = halves[0]
		}
	}
	slices.Reverse(leaves) // the best came last
	return leaves
}

// leafOf returns the build that has the item at some position in each group.
func (s *search) leafOf(position func(group int) int32) leaf {
	l := leaf{make([]int32, len(s.groups)), make([]int, len(s.Unknowns))}
	for i, g := range s.groups {
		l.candidates[i] = g.items[position(i)]
		g.choose(l.choices, l.candidates[i])
	}
	return l
}

func (s *search) split(b *box) []*box {
	g, p := s.groups[b.group], b.parts[b.group]
	items, cut := slices.Clone(p.items), len(p.items)/2
	if b.total >= 0 {
		column, r := g.columns[b.total], p.ranges[b.total]
		cut = 0
		for i, item := range items {
			if column[item] == r.Hi || column[item] > r.Lo+r.Width()/2 {
				items[i], items[cut] = items[cut], item
				cut++
			}
		}
	}
	halves := []*box{{parts: slices.Clone(b.parts), bound: b.bound}, {parts: slices.Clone(b.parts), bound: b.bound}}
	halves[0].parts[b.group], halves[1].parts[b.group] = g.part(items[:cut]), g.part(items[cut:])
	return halves
}

// planSplit chooses where to split a box, given the blame of each total and their ranges in it.
func (b *box) planSplit(blame []float64, totals []formula.Interval) {
	b.group, b.total = -1, -1
	most := 0.0
	for group, p := range b.parts {
		ofGroup, ofTotal, worst := 0.0, 0.0, -1
		for total, r := range p.ranges {
			if r.Width() == 0 {
				continue
			}
			share := blame[total] * r.Width() / totals[total].Width()
			ofGroup += share
			if share > ofTotal || worst < 0 {
				ofTotal, worst = share, total
			}
		}
		if len(p.items) > 1 && (b.group < 0 || ofGroup > most) {
			b.group, b.total, most = group, worst, ofGroup
		}
	}
}
