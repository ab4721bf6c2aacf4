// Package space bounds the means of a process that is too large to solve exactly.
//
// The turn becomes a flow graph (flow.go), and a node is a point in it with the
// values of the variables that are live there. The variables are split in two
// (axis.go). The outer ones pick a row, and the inner ones a column in it. Most
// statements touch only one of the two, so no edge is stored for a node:
//
//   - A step that touches no inner variable links whole rows. It is run once for each row.
//   - Any other step has a stencil, which lists the edges of each column. It is
//     run once for each column, and shared by all the rows that agree on what it reads.
//
// A row is explored over an interval of columns that covers those reached
// (explore.go). So it may hold nodes that no run reaches. Whatever goes wrong at
// a node only makes its value unknown, and that spreads to the start only if the
// node can be reached. The same goes for the nodes beyond the frontier, where a
// process has no end of states.
//
// Values are then worked out backward, a row at a time (kernel.go), over the SCCs
// of the rows (solve.go, cycle.go). Each is a pair of proved bounds: see package
// proved. A row's values are freed once nothing reads them.
//
// The rules themselves are always evaluated exactly, by the Host. The package
// reports no mistake: it has no answer then, and the exact engine says why.
package space

import (
	"math/bits"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// Host compiles expressions. They read their variables from slots, which keep their place.
type Host interface {
	Slot(*ir.Var) *value.Value
	Value(*ir.Expr) func() value.Value
	Roll(*ir.Expr) func() *dist.Dist
}

// space is the explored part of a process's state space.
type space struct {
	*runner
	split
	columns map[varSet]*columns

	rowKeys             tuples // a point, and the codes of its outer variables
	rows                []row
	links               links
	starts              span  // the first rows
	start               int32 // the one of them that is asked about
	queue               rowQueue
	blocked             []int32 // the rows that are wanted wider than they may be yet
	widest              int32
	nodes               int64
	nodesAt             []int64 // by point
	likely              []span  // by point: the columns that a row which grows is likely to come to
	visits, forestalled int

	stencilKeys tuples // a point, and the codes of the outer variables that its step reads
	stencils    []stencil
	tabulated   int     // their columns
	room        int     // and those that they have room for
	armKeys     tuples  // a point, the outer variables that have been written, and their codes
	armPlaces   []int32 // beside armKeys: which arm of the stencil at hand that is, plus 1
	atHand      int32   // the stencil that was last tabulated
	entries     []entry
	chances     []float64 // of the entries
	gains       ledger    // beside chances, and weighted by them

	key      []int64
	ways     []way
	wayGains []float64
	reached  []span  // by arm
	taken    []int32 // the arms that have reached any
}

func newSpace(r *runner, by split) *space {
	s := &space{runner: r, split: by, columns: map[varSet]*columns{}}
	s.numberColumns()
	s.nodesAt = make([]int64, len(s.points))
	s.likely = make([]span, len(s.points))
	s.gains = make(ledger, r.channels())
	s.links.gains = make(ledger, r.channels())
	s.widest = by.firstWidth
	s.start = s.rowAt(s.entry, 0)
	s.starts = span{0, 1}
	s.want(s.start, span{0, 1})
	return s
}

const bytesPerRow, bytesPerLink, bytesPerEntry = 160, 28, 24

// needRoom stops unless the space fits the limits.
func (s *space) needRoom(values int64) { s.meter.NeedBytes(float64(s.bytes()) + 16*float64(values)) }

// bytes returns the memory of the space, without any values.
func (s *space) bytes() int64 {
	channels := s.gains.size() + s.links.gains.size()
	keys := len(s.rowKeys.words) + len(s.armKeys.words) + len(s.stencilKeys.words)
	bytes := len(s.rows)*bytesPerRow + len(s.links.to)*bytesPerLink + len(s.entries)*bytesPerEntry + 8*(len(s.chances)+channels+keys+s.room)
	return int64(bytes) + s.codes.bytes
}

// varSet is a set of a flow's variables.
type varSet uint64

const mostVariables = 64

func (s varSet) has(v int) bool { return s>>v&1 != 0 }
func (s varSet) len() int       { return bits.OnesCount64(uint64(s)) }
func (s varSet) first() int     { return bits.TrailingZeros64(uint64(s)) }

func (s varSet) all(yield func(int) bool) {
	for ; s != 0 && yield(s.first()); s &= s - 1 {
	}
}

// span is the columns from lo up to, but not including, hi.
type span struct{ lo, hi int32 }

func (s span) len() int           { return int(s.hi - s.lo) }
func (s span) has(c int32) bool   { return s.lo <= c && c < s.hi }
func (s span) covers(t span) bool { return t.len() == 0 || s.lo <= t.lo && t.hi <= s.hi }
func (s span) all(yield func(int32) bool) {
	for c := s.lo; c < s.hi && yield(c); c++ {
	}
}

// hull returns the least span that covers both.
func (s span) hull(t span) span {
	switch {
	case s.len() == 0:
		return t
	case t.len() == 0:
		return s
	}
	return span{min(s.lo, t.lo), max(s.hi, t.hi)}
}

// without returns the parts of s below and above t, which it covers.
func (s span) without(t span) [2]span {
	if t.len() == 0 {
		return [2]span{s}
	}
	return [2]span{{s.lo, t.lo}, {t.hi, s.hi}}
}

// ledger holds the gains of edges. Each total has two channels, for what it
// gains and what it loses, so that no sum cancels. A channel ends at its last gain.
type ledger [][]float64

func (l ledger) add(edge int, weight float64, gains []float64) {
	for channel, gain := range gains {
		if gain == 0 {
			continue
		}
		for len(l[channel]) <= edge {
			l[channel] = seqs.Push(l[channel], 0)
		}
		l[channel][edge] += weight * gain
	}
}

func (l ledger) at(channel int, edge int32) float64 {
	if int(edge) >= len(l[channel]) {
		return 0
	}
	return l[channel][edge]
}

// repeats reports whether some edges have the same gains as as many others.
func (l ledger) repeats(edges, others span) bool {
	for channel := range l {
		for edge := range edges.all {
			if l.at(channel, edge) != l.at(channel, edge-edges.lo+others.lo) {
				return false
			}
		}
	}
	return true
}

func (l ledger) truncate(edges int) {
	for channel, gains := range l {
		l[channel] = gains[:min(edges, len(gains))]
	}
}

// copy gives the edges from first on the gains of some earlier ones.
func (l ledger) copy(first int, from span) {
	for channel, gains := range l {
		if int(from.lo) >= len(gains) {
			continue
		}
		moved := gains[from.lo:min(int(from.hi), len(gains))]
		l[channel] = append(append(gains, make([]float64, first-len(gains))...), moved...)
	}
}

// weighed returns each of that many edges' gains at the channels' rates, or nil if there are none.
func (l ledger) weighed(rates []float64, edges int, meter *budget.Meter) (sums []float64) {
	for channel, gains := range l {
		if len(gains) == 0 || rates[channel] == 0 {
			continue
		}
		if sums == nil {
			sums = make([]float64, edges)
		}
		meter.Spend(len(gains) / 8)
		for edge, gain := range gains {
			sums[edge] += rates[channel] * gain
		}
	}
	return sums
}

func (l ledger) size() (gains int) {
	for _, channel := range l {
		gains += len(channel)
	}
	return gains
}
