package report

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/table/write"
)

// Distribution is a random answer, cut down to what a reader can take in.
type Distribution struct {
	Rows []Row
	// Ordered is set when the outcomes are numbers in rising order, so that AtLeast and AtMost mean something.
	Ordered    bool
	Merged     bool // some rows stand for several outcomes
	Statistics []Statistic
	Quantiles  []Statistic
}

// Row is an outcome, or several.
type Row struct {
	Label       string
	First, Last value.Value // of its outcomes, if they are Ordered
	Chances
}

// Chances are those of a run of outcomes, of it or any after it, and of it or any before it.
type Chances struct{ Exactly, AtLeast, AtMost num.Num }

// Statistic is a named figure.
type Statistic struct {
	Name string
	Figure
}

// Distribution presents a random answer in no more than about mostRows rows.
func (a Answer) Distribution(s Style, mostRows int) Distribution {
	out := Distribution{Ordered: isOrdered(a.Dist)}
	outcomes := a.outcomeNotation(s, write.People)
	if out.Ordered {
		sums := newRunningSums(a)
		for _, end := range rowEnds(a.Dist, mostRows) {
			first, last := a.Dist.Value(sums.passed), a.Dist.Value(end-1)
			out.Rows = append(out.Rows, Row{outcomes.span(first, last), first, last, sums.next(end - sums.passed)})
		}
	} else {
		out.Rows = likeliestRows(a, outcomes, mostRows)
	}
	out.Merged = a.Dist.Len() > min(len(out.Rows), mostRows)
	if a.Dist.Value(0).Kind() == value.KindNumber && a.Dist.IsNumeric() {
		out.Statistics, out.Quantiles = a.statistics(s), a.quantiles(outcomes)
	}
	return out
}

// Mean returns that of a random answer, if it has one.
func (a Answer) Mean() (num.Num, bool) {
	switch {
	case !a.Dist.IsNumeric(), a.Histogram != nil && a.Histogram.Moments == nil:
		return num.Num{}, false
	case a.Histogram != nil:
		return a.Histogram.Moments[0], true
	}
	return a.Dist.Mean()
}

func (a Answer) variance() (num.Num, bool) {
	switch {
	case a.Histogram == nil:
		return a.Dist.Variance()
	case a.Histogram.Moments == nil:
		return num.Num{}, false
	}
	return a.Histogram.Moments[1], true
}

// statistics leaves out those that have no proved bound.
func (a Answer) statistics(s Style) []Statistic {
	const rootBits = 128
	n := s.notation(a.Format, a.Accuracy, tableDigits)
	var out []Statistic
	if mean, ok := a.Mean(); ok {
		out = append(out, Statistic{"mean", n.number(mean)})
	}
	if variance, ok := a.variance(); ok {
		if deviation, err := variance.Max(num.Int(0)).Sqrt(rootBits + 4*s.Places); err == nil {
			out = append(out, Statistic{"standard deviation", n.number(deviation)})
		}
	}
	return out
}

func (a Answer) quantiles(n notation) []Statistic {
	var out []Statistic
	for i, percent := range eval.QuantilePercents {
		x, ok := a.Dist.Quantile(num.Frac(percent, 100))
		if h := a.Histogram; h != nil && h.Quantiles == nil {
			break
		} else if h != nil {
			x, ok = h.Quantiles[i], true
		}
		if ok {
			out = append(out, Statistic{fmt.Sprintf("%d%%", percent), n.number(x)})
		}
	}
	return out
}

// span names the outcomes from first to last.
func (n notation) span(first, last value.Value) string {
	if value.Same(first, last) {
		return n.outcome(first)
	}
	lo, _ := first.Num()
	hi, _ := last.Num()
	_, hasLo := lo.Lower()
	_, hasHi := hi.Upper()
	switch {
	case n.hasBins && (lo.IsTail() || hi.IsTail()):
		return n.bin(lo, hi)
	case hasLo && hasHi:
		return n.outcome(first) + " to " + n.outcome(last)
	case hasLo:
		return "at least " + n.outcome(first)
	case hasHi:
		return "at most " + n.outcome(last)
	}
	return "any number"
}

func isOrdered(d *dist.Dist) bool {
	var previous num.Num
	for i := range d.Len() {
		v := d.Value(i)
		x, _ := v.Num()
		if v.Kind() != value.KindNumber || i > 0 && previous.Compare(x) != num.Less {
			return false
		}
		previous = x
	}
	return true
}

// runningSums walks a distribution's outcomes in order.
type runningSums struct {
	dist   *dist.Dist
	bounds *eval.Histogram
	passed int
	behind dist.Weight
	ahead  []dist.Weight // from each outcome on; kept only for floats, which lose small chances in a subtraction
}

func newRunningSums(a Answer) *runningSums {
	d := a.Dist
	r := &runningSums{dist: d, bounds: a.Histogram}
	if d.Total().IsFloat() {
		r.ahead = make([]dist.Weight, d.Len()+1)
		for i := d.Len() - 1; i >= 0; i-- {
			r.ahead[i] = r.ahead[i+1].Add(d.Weight(i))
		}
	}
	return r
}

// next passes count outcomes.
func (r *runningSums) next(count int) Chances {
	if h, first := r.bounds, r.passed; h != nil {
		r.passed += count
		return Chances{h.Chance(first, r.passed), h.Chance(first, r.dist.Len()), h.Chance(0, r.passed)}
	}
	var sum dist.Accumulator
	for i := range count {
		sum.Add(r.dist.Weight(r.passed + i))
	}
	here, total := sum.Weight(), r.dist.Total()
	chances := Chances{Exactly: dist.Bounds(here, total), AtMost: num.Int(1)}
	if r.ahead != nil {
		chances.AtLeast = dist.Bounds(r.ahead[r.passed], r.ahead[0]).Min(num.Int(1))
	} else {
		chances.AtLeast = dist.Bounds(total.Sub(r.behind), total)
	}
	if r.passed == 0 {
		chances.AtLeast = num.Int(1)
	}
	r.passed, r.behind = r.passed+count, r.behind.Add(here)
	if r.passed < r.dist.Len() {
		chances.AtMost = dist.Bounds(r.behind, total).Min(chances.AtMost)
	}
	return chances
}

// rowEnds splits ordered outcomes into rows, and returns the position after
// each. If there are too many, or no end to them, each thin end becomes one row;
// if there are still too many, those between are binned at a round width.
func rowEnds(d *dist.Dist, mostRows int) []int {
	from, to := 0, d.Len()
	if to > mostRows || !d.Undecided().IsZero() {
		from, to = bulk(d)
	}
	bin := func(i int) float64 { return float64(i) }
	if to-from > mostRows {
		bin = binning(d, from, to, mostRows/2)
	}
	var ends []int
	if from > 0 {
		ends = append(ends, from)
	}
	for from < to {
		start, current := from, bin(from)
		from += max(1, sort.Search(to-start, func(i int) bool { return bin(start+i) > current }))
		ends = append(ends, from)
	}
	if to < d.Len() {
		ends = append(ends, d.Len())
	}
	return ends
}

// bulk returns the range of outcomes that is left when 1 in 10,000 is cut from each end. A cut that saves little is not made.
func bulk(d *dist.Dist) (from, to int) {
	thin := func(outcome func(i int) int) int {
		var sum dist.Weight
		for i := 0; ; i++ {
			sum = sum.Add(d.Weight(outcome(i)))
			if sum.Mul(dist.W(10_000)).Cmp(d.Total()) > 0 {
				if i < d.Len()/20 {
					return 0
				}
				return i
			}
		}
	}
	return thin(func(i int) int { return i }), d.Len() - thin(func(i int) int { return d.Len() - 1 - i })
}

// binning returns the bin of each outcome: at most count bins, as wide as 1, 2 or 5 times a power of ten.
func binning(d *dist.Dist, from, to, count int) func(i int) float64 {
	at := func(i int) float64 {
		x, _ := d.Value(i).Num()
		return x.Guess().Float64()
	}
	least := (at(to-1) - at(from)) / float64(count)
	if !(least > 0 && least < math.MaxFloat64/10) { // floats cannot tell these outcomes apart
		return func(i int) float64 { return float64((i - from) * count / (to - from)) }
	}
	width := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if width*factor >= least {
			width *= factor
			break
		}
	}
	const slack = 1e-9 // so that 0.3 / 0.1 falls in the third bin
	return func(i int) float64 { return math.Floor(at(i)/width + slack) }
}

// likeliest returns the positions of the count likeliest outcomes, in their own order.
func likeliest(d *dist.Dist, count int) []int {
	positions := make([]int, d.Len())
	for i := range positions {
		positions[i] = i
	}
	if len(positions) > count {
		slices.SortStableFunc(positions, func(i, j int) int { return d.Weight(j).Cmp(d.Weight(i)) })
		positions = positions[:count]
		slices.Sort(positions)
	}
	return positions
}

func likeliestRows(a Answer, n notation, mostRows int) []Row {
	var rows []Row
	rest := num.Int(1)
	for _, i := range likeliest(a.Dist, mostRows) {
		chance := a.Chance(i)
		rows = append(rows, Row{Label: n.outcome(a.Dist.Value(i)), Chances: Chances{Exactly: chance}})
		rest = rest.Sub(chance)
	}
	if others := a.Dist.Len() - len(rows); others > 0 {
		rows = append(rows, Row{Label: diag.Count(others, "other"), Chances: Chances{Exactly: rest.Max(num.Int(0))}})
	}
	return rows
}
