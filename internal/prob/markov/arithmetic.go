package markov

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov/linear"
)

// arithmetic is what the solvers need of a kind of number, so that one method
// serves exact and float alike. The zero T is 0. Numbers change in place.
type arithmetic[T any] interface {
	SetOne(x *T)
	SetZero(x *T)
	Add(to, from *T)
	// AddShare adds from times the weight of a roll's i-th outcome.
	AddShare(to, from *T, r *roll, i int)
	// Scatter and Gather are AddShare for each outcome that has a target, or a source, which is not nil.
	Scatter(targets []*T, from *T, r *roll)
	Gather(to *T, sources []*T, r *roll)
	AddMultiple(to, from *T, factor num.Num)
	// Divide divides x by a roll's total weight.
	Divide(x *T, r *roll)
	// Solve does for a cyclic component what Divide does for one node: it solves the component's equations.
	Solve(p *component, x []*T)
	Compare(a, b *T) int
	Number(x *T) num.Num
	Float(x *T) float64
	// Quotient returns a/b.
	Quotient(a, b *T) num.Num
	// Weight returns x on a scale that is the same for all numbers, once they have stopped changing.
	Weight(x *T) dist.Weight
	// Bytes estimates the size of a number.
	Bytes() int
}

// solvers keeps the prepared equations of components. Components of the same form, which are the rule in games, share them.
type solvers[S any] struct {
	g       *Graph
	prepare func(p *component) S
	byForm  map[string]S
	nodes   int // in all of byForm
	form    []byte

	large      S // the last component that was too large to look up by its form
	largeFirst *Node
}

const (
	largestForm     = 1 << 12
	mostNodesInForm = 1 << 17
)

func (s *solvers[S]) of(p *component) S {
	if len(p.nodes) > largestForm {
		if s.largeFirst != &p.nodes[0] {
			var none S
			s.large = none
			linear.Tidy(len(p.nodes))
			s.large, s.largeFirst = s.prepare(p), &p.nodes[0]
		}
		return s.large
	}
	s.form = s.form[:0]
	for _, v := range p.nodes {
		s.form = binary.AppendUvarint(s.form, uint64(max(s.g.nodes[v].roll, Certain)))
		for i, e := range s.g.edges(v) {
			if at := p.inside(e); at >= 0 {
				s.form = binary.AppendUvarint(binary.AppendUvarint(s.form, uint64(i+1)), uint64(at))
			}
		}
		s.form = append(s.form, 0)
	}
	solver, ok := s.byForm[string(s.form)]
	if !ok {
		s.nodes += len(p.nodes)
		if s.byForm == nil || s.nodes > mostNodesInForm {
			s.byForm, s.nodes = map[string]S{}, len(p.nodes)
		}
		solver = s.prepare(p)
		s.byForm[string(s.form)] = solver
	}
	return solver
}

// floats is the arithmetic of floating point. Its weights are chances, so every total is 1.
type floats struct {
	solvers solvers[linear.Float]
	values  []float64
	noise   float64 // differences up to this size count as ties, as do those within tie of the values
}

const tie = 1e-11

func newFloats(m *budget.Meter, g *Graph, direction linear.Direction) *floats {
	chances := make([][]float64, len(g.rolls))
	for i, r := range g.rolls {
		chances[i] = r.chances
	}
	return &floats{solvers: solvers[linear.Float]{g: g, prepare: func(p *component) linear.Float {
		return linear.NewFloat(m, g.rowsOf(p, chances), direction)
	}}}
}

func (g *Graph) rowsOf(p *component, chances [][]float64) *linear.Rows {
	n := len(p.nodes)
	rows := &linear.Rows{Start: make([]int32, n+1), Lists: make([]int32, n), Chances: chances}
	for at, v := range p.nodes {
		rows.Start[at+1], rows.Lists[at] = rows.Start[at]+int32(len(g.edges(v))), int32(max(g.nodes[v].roll, Certain))
	}
	rows.Columns = make([]int32, 0, rows.Start[n])
	for _, v := range p.nodes {
		for _, e := range g.edges(v) {
			rows.Columns = append(rows.Columns, int32(min(uint32(p.inside(e)), uint32(n))))
		}
	}
	return rows
}

func (*floats) SetOne(x *float64)                             { *x = 1 }
func (*floats) SetZero(x *float64)                            { *x = 0 }
func (*floats) Add(to, from *float64)                         { *to += *from }
func (*floats) AddShare(to, from *float64, r *roll, i int)    { *to += *from * r.chances[i] }
func (*floats) AddMultiple(to, from *float64, factor num.Num) { *to += *from * factor.Float64() }
func (*floats) Divide(*float64, *roll)                        {}
func (*floats) Number(x *float64) num.Num                     { return num.FromFloat(*x) }
func (*floats) Quotient(a, b *float64) num.Num                { return num.FromFloat(*a / *b) }
func (*floats) Weight(x *float64) dist.Weight                 { return dist.FloatWeight(max(*x, 0), dist.Unproved) }
func (*floats) Bytes() int                                    { return 8 }
func (*floats) Float(x *float64) float64                      { return *x }

func (*floats) Scatter(targets []*float64, from *float64, r *roll) {
	for i, to := range targets {
		if to != nil {
			*to += *from * r.chances[i]
		}
	}
}

func (*floats) Gather(to *float64, sources []*float64, r *roll) {
	sum := *to
	for i, from := range sources {
		if from != nil {
			sum += *from * r.chances[i]
		}
	}
	*to = sum
}

func (f *floats) Solve(p *component, x []*float64) {
	f.values = slices.Grow(f.values[:0], len(x))
	for _, cell := range x {
		f.values = append(f.values, *cell)
	}
	f.solvers.of(p).Solve(f.values)
	for i, cell := range x {
		*cell = f.values[i]
	}
}

func (f *floats) Compare(a, b *float64) int {
	switch margin := f.noise + tie*max(math.Abs(*a), math.Abs(*b)); {
	case *a > *b+margin:
		return 1
	case *a < *b-margin:
		return -1
	}
	return 0
}
