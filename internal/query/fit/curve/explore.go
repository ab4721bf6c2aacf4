package curve

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/work"
)

// Explorer is a beam search over the shapes for one set of data, from small to large. A larger
// shape nearly always fits better, so shapes compete only with those of their own size.
type Explorer struct {
	data   *Data
	bySize [][]*Fit // each best first
	known  map[string]*Fit
	tries  map[string]int
}

// sizeStep is the range of lengths, in bits, that count as one size.
const sizeStep = 7

// NewExplorer returns an Explorer whose work counts against an allowance.
func NewExplorer(data *Data, allowance *work.Budget) *Explorer {
	data.work = allowance
	data.prepare()
	return &Explorer{data: data, known: map[string]*Fit{}, tries: map[string]int{}}
}

type attempt struct {
	shape     sum
	weights   []float64
	signature string
}

// Next edits the smallest shapes that are among the best `width` of their size and have not been
// edited, and returns the new fits, best first. It reports false when none is left whose formula
// would be shorter than limit, and whose size is below most.
func (e *Explorer) Next(width int, limit, most float64) ([]*Fit, bool) {
	if len(e.tries) == 0 {
		return e.start(), true
	}
	var parents []*Fit
	smaller := math.Inf(1) // the best of the smaller sizes
	for _, fits := range e.bySize[:min(len(e.bySize), int(most/sizeStep))] {
		for _, f := range fits[:min(width, len(fits))] {
			// Once a smaller shape has explained the data, a larger one is only worth its own length.
			if !f.expanded && f.Size < limit && (f.Bits < smaller+8*float64(width) || f.Size < 30) {
				f.expanded = true
				parents = append(parents, f)
			}
		}
		if len(parents) > 0 {
			break
		}
		if len(fits) > 0 {
			smaller = min(smaller, fits[0].Bits)
		}
	}
	children := make([][]attempt, len(parents))
	e.data.work.Each(len(parents), func(i int) {
		for _, child := range e.data.children(parents[i]) {
			if child.bits(freeBits) < limit+sizeStep {
				children[i] = append(children[i], attempt{child, parents[i].weights, child.signature()})
			}
		}
	})
	return e.try(slices.Concat(children...), 4), len(parents) > 0
}

func (e *Explorer) start() []*Fit {
	var attempts []attempt
	for _, unit := range [][]float64{e.data.magnitudes, e.data.Half} {
		weights := make([]float64, e.data.sampleSize())
		for i := range weights {
			weights[i] = 1 / unit[i]
		}
		for _, seed := range e.data.seeds() {
			attempts = append(attempts, attempt{seed, weights, seed.signature()})
		}
	}
	return e.try(attempts, 8)
}

func (e *Explorer) try(attempts []attempt, rounds int) []*Fit {
	attempts = slices.DeleteFunc(attempts, func(a attempt) bool {
		unknowns := a.shape.unknowns()
		most := 3 // a descent can end in a poor valley, so a shape gets a few starts
		if known := e.known[a.signature]; known != nil && known.Spread < 1 {
			most = 1
		} else if !slices.ContainsFunc(unknowns, func(u unknown) bool { return !u.linear }) {
			most = 2
		}
		e.tries[a.signature]++
		return e.tries[a.signature] > most || len(unknowns) > max(min(3, len(a.weights)-1), 2, 2*len(a.weights)/3)
	})
	fits := make([]*Fit, len(attempts))
	e.data.work.Each(len(attempts), func(i int) { fits[i] = e.data.fit(attempts[i].shape, attempts[i].weights, rounds) })
	var fresh []*Fit
	for i, f := range fits {
		if f != nil {
			f.signature = attempts[i].signature
			if e.keep(f) {
				fresh = append(fresh, f)
			}
		}
	}
	fresh = slices.DeleteFunc(fresh, func(f *Fit) bool { return e.known[f.signature] != f })
	slices.SortStableFunc(fresh, ByBits)
	return fresh
}

// sizeClass counts little for the entries of a table, which are quick to fit and seldom help by chance.
// A table with gaps in its keys counts for more, so that it does not crowd out a formula that fills them.
func (f *Fit) sizeClass() int {
	size := f.Size
	for _, t := range partsOf(&f.shape).terms {
		size -= freeBits * float64(len(t.coefs)-1)
		if t.key != nil && formula.Consecutive(t.key.marks) {
			size -= formula.TableBits(t.key.marks)
		}
	}
	return int(size / sizeStep)
}

// ByBits orders fits from the best.
func ByBits(a, b *Fit) int { return cmp.Compare(a.Bits, b.Bits) }

// keep files a fit, unless its shape is known to do as well.
func (e *Explorer) keep(f *Fit) bool {
	if old := e.known[f.signature]; old != nil {
		if f.Bits > old.Bits-2 {
			return false
		}
		size := old.sizeClass()
		e.bySize[size] = slices.DeleteFunc(e.bySize[size], func(other *Fit) bool { return other == old })
	}
	e.known[f.signature] = f
	size := f.sizeClass()
	for len(e.bySize) <= size {
		e.bySize = append(e.bySize, nil)
	}
	const mostKept = 64
	at, _ := slices.BinarySearchFunc(e.bySize[size], f, ByBits)
	e.bySize[size] = slices.Insert(e.bySize[size], at, f)
	if len(e.bySize[size]) > mostKept {
		e.bySize[size] = e.bySize[size][:mostKept]
	}
	return true
}

// Best returns up to count of the fits that describe the data most briefly, of those that pass a test.
func (e *Explorer) Best(count int, passes func(*Fit) bool) []*Fit {
	all := slices.DeleteFunc(slices.Concat(e.bySize...), func(f *Fit) bool { return !passes(f) })
	slices.SortStableFunc(all, ByBits)
	return all[:min(count, len(all))]
}

// IsSmooth reports whether the fit has no inner rounding.
func (f *Fit) IsSmooth() bool {
	return !slices.ContainsFunc(partsOf(&f.shape).factors, func(f *factor) bool { return f.column != nil && f.column.expr.Rounds() })
}

// Residuals returns those of a fit in the first rows, scaled to lie between -1 and 1, with the rounding noise near 0.
func (e *Explorer) Residuals(f *Fit) []float64 {
	residuals, _ := e.data.unexplained(f.shape, f.weights)
	for i, r := range residuals {
		residuals[i] *= math.Abs(r)
	}
	return residuals
}
