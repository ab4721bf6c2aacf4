package markov

import (
	"container/heap"
	"math/bits"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// stage is the order of work in all the layers that list the same counters.
type stage struct {
	*schedule
	moves []bool // by reward: it changes a listed counter, and so leads to another layer; nil if none is listed
}

// layer holds what has reached each node with the counters at given distances.
type layer[T any] struct {
	*stage
	id      int
	report  int           // -1 until something ends in it
	at      []value.Value // by counter: its distance, or inTail
	pages   []*page[T]    // by position
	stopped bool          // the deadline has come
}

func (l *layer[T]) lists(counter int) bool { return !l.at[counter].Absorbs() }

// inTail stands for every distance from a counter's limit on. It sorts after the numbers.
var inTail = value.Never()

// page holds the numbers of up to pageSize positions. Only pages that something has reached exist.
type page[T any] struct {
	used  uint64
	cells []T
}

const pageSize = 64

// layers is the layers that wait, as a heap with the least distances on top.
type layers[T any] []*layer[T]

func (q layers[T]) Len() int           { return len(q) }
func (q layers[T]) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q layers[T]) Less(i, j int) bool { return slices.CompareFunc(q[i].at, q[j].at, value.Cmp) < 0 }
func (q *layers[T]) Push(l any)        { *q = append(*q, l.(*layer[T])) }

func (q *layers[T]) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// layerID numbers a combination of distances.
func (f *flow[T]) layerID(at []value.Value) int {
	id, isNew := f.distances.Add(at)
	if isNew {
		f.m.NeedOutcomes(float64(id))
		if id > 0 && id == f.query.MostLayers {
			budget.Exceed(budget.Outcomes, "its totals have more than %d combinations", id)
		}
		f.open = append(f.open, nil)
	}
	return id
}

// layerAt returns the layer with those distances, which waits its turn if it is new.
func (f *flow[T]) layerAt(at []value.Value) *layer[T] {
	id := f.layerID(at)
	if f.open[id] == nil {
		l := &layer[T]{stage: f.stageFor(at), id: id, report: -1, at: f.distances.Row(id)}
		l.pages = make([]*page[T], (len(l.order)+pageSize-1)/pageSize)
		f.m.Spend(20 + len(l.pages)/8)
		if f.query.Deadline > 0 {
			turns, _ := at[0].Int()
			l.stopped = turns >= f.query.Deadline
		}
		f.open[id] = l
		heap.Push(&f.waiting, l)
	}
	return f.open[id]
}

func (f *flow[T]) stageFor(at []value.Value) *stage {
	listed := make([]byte, len(at))
	for i := range at {
		if !at[i].Absorbs() {
			listed[i] = 1
		}
	}
	if s := f.stages[string(listed)]; s != nil {
		return s
	}
	s := &stage{schedule: f.g.whole}
	if slices.Contains(listed, 1) {
		s.moves = make([]bool, len(f.g.rewards))
		for gain, amounts := range f.g.rewards {
			for i, c := range f.counters {
				s.moves[gain] = s.moves[gain] || listed[i] == 1 && !amounts[c.Counter].IsZero()
			}
		}
		stays := func(e Edge) bool { return !s.moves[e.Reward] }
		s.schedule = newSchedule(newSCCSearch(f.m, f.g, f.g.edges, stays), f.g.whole.order)
	}
	f.stages[string(listed)] = s
	return s
}

// cells returns the numbers at a position: its weight, then the moments of the counters' tails.
func (f *flow[T]) cells(l *layer[T], position int32) []T {
	p, i := l.pages[position/pageSize], int(position%pageSize)
	if p == nil {
		p = f.newPage()
		l.pages[position/pageSize] = p
	}
	p.used |= 1 << i
	return p.cells[i*len(f.channels) : (i+1)*len(f.channels)]
}

func (f *flow[T]) newPage() *page[T] {
	if last := len(f.spare) - 1; last >= 0 {
		p := f.spare[last]
		f.spare = f.spare[:last]
		return p
	}
	size := min(pageSize, len(f.g.whole.order)) * len(f.channels)
	f.held += size
	return &page[T]{cells: make([]T, size)}
}

// drain visits the components that something has reached, in order, and clears them after.
func (f *flow[T]) drain(l *layer[T], visit func(*component)) {
	const reportEvery = 1 << 10
	for index := range l.pages {
		if l.pages[index] == nil {
			continue
		}
		earliest := index // a component may begin in a page that nothing had reached
		for page := l.pages[index]; page.used != 0; {
			f.component = l.componentAt(int32(index*pageSize + bits.TrailingZeros64(page.used)))
			f.component.moves, earliest = l.moves, min(earliest, int(f.component.first/pageSize))
			visit(&f.component)
			for at := range int32(len(f.component.nodes)) {
				f.clearCells(l, f.component.first+at)
			}
		}
		f.spare = append(f.spare, l.pages[earliest:index+1]...)
		clear(l.pages[earliest : index+1])
		f.m.NeedBytes(float64(f.held) * float64(f.Bytes()))
		if index%reportEvery == reportEvery-1 && l.moves == nil {
			f.m.Report("solving", int64(index*pageSize), int64(len(l.order)))
		}
	}
}

func (f *flow[T]) clearCells(l *layer[T], position int32) {
	cells := f.cells(l, position)
	for i := range cells {
		f.SetZero(&cells[i])
	}
	l.pages[position/pageSize].used &^= 1 << (position % pageSize)
}

// move is what an edge with some gain does in the current layer.
type move[T any] struct {
	from, to *layer[T]
	terms    [][]term // by channel: what it feeds; nil if nothing
}

func (f *flow[T]) moveBy(l *layer[T], gain Reward) *move[T] {
	if mv := &f.moves[gain]; mv.from == l {
		return mv
	}
	f.moves[gain] = f.newMove(l.at, f.g.rewards[gain])
	f.moves[gain].from = l
	return &f.moves[gain]
}

func (f *flow[T]) newMove(from []value.Value, gains []num.Num) move[T] {
	var mv move[T]
	var amounts []num.Num // that it adds to the distances of tails
	if f.feeds != nil {
		amounts = make([]num.Num, len(f.counters))
	}
	f.tuple = append(f.tuple[:0], from...)
	for i := range f.counters {
		c := &f.counters[i]
		distance, listed := from[i].Num()
		distance = distance.Add(gains[c.Counter].Mul(c.sign))
		switch {
		case !listed:
		case c.endless, c.byClock && !f.tuple[0].Absorbs(), !c.byClock && !c.limit.IsZero() && distance.Cmp(c.limit) < 0:
			f.tuple[i] = value.Number(distance)
			continue
		}
		f.tuple[i] = inTail
		if c.Moments > 0 && !distance.IsZero() {
			if amounts == nil {
				amounts = make([]num.Num, len(f.counters))
			}
			amounts[i] = distance
		}
	}
	mv.to = f.layerAt(f.tuple)
	if amounts != nil {
		mv.terms = f.terms(amounts, gains)
	}
	return mv
}
