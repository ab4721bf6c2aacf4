package eval

// The distribution of a total with very many values is a histogram, whose chances are known within bounds.

import (
	"math"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov/reward"
)

// Histogram holds what is proved of a distribution whose own weights are only the middles of their bounds.
type Histogram struct {
	chances [][2]float64 // the bounds on each outcome
	before  []num.Num    // the chance of all that come before it
	// Moments has the mean and the variance, unless they have no bounds.
	Moments []num.Num
	// Quantiles has one for each of QuantilePercents, or none.
	Quantiles []num.Num
}

// QuantilePercents are the quantiles that are shown with a distribution.
var QuantilePercents = []int64{5, 25, 50, 75, 95}

// HistogramOf takes the weights of a distribution of bins for exact.
func HistogramOf(d *dist.Dist) *Histogram {
	h := &Histogram{before: []num.Num{{}}}
	for i := range d.Len() {
		h.add(d.Probability(i), h.before[i].Add(d.Probability(i)))
	}
	return h
}

func (h *Histogram) add(chance, upTo num.Num) {
	least, most := chance.FloatEnds()
	h.chances, h.before = append(h.chances, [2]float64{least, most}), append(h.before, upTo)
}

// Chance returns that of the outcomes from index lo up to hi.
func (h *Histogram) Chance(lo, hi int) num.Num {
	var least, most float64
	for _, chance := range h.chances[lo:hi] {
		least, most = least+chance[0], most+chance[1]
	}
	rounding := float64(hi-lo) * 0x1p-52
	from, to := h.before[hi].Sub(h.before[lo]).FloatEnds()
	return num.Between(num.FromFloat(max(least*(1-rounding), from)), num.FromFloat(min(most*(1+rounding), to, 1)))
}

// binEdges returns where each bin starts, and where the last one ends. Bins hold one value each if
// those are few, and are otherwise as wide as a power of ten.
func binEdges(lo, hi, unit num.Num) (edges []num.Num) {
	const mostSingle, mostBins = 2000, 600
	span := hi.Sub(lo).Float64()
	width := unit
	if unit.IsZero() || span > mostSingle*unit.Float64() {
		width = num.PowerOfTen(int(math.Ceil(math.Log10(span / mostBins))))
	}
	first, _ := lo.Div(width)
	edge := first.Round(num.Floor).Mul(width)
	for edges = append(edges, edge); edge.Cmp(hi) <= 0; edges = append(edges, edge) {
		edge = edge.Add(width)
	}
	return edges
}

// binValue returns the outcome that stands for the values in a gap between edges.
func binValue(edges []num.Num, gap int, unit num.Num) value.Value {
	if unit.IsZero() { // a bin must end before the next one starts, and no reader will see so small a gap
		unit = edges[1].Sub(edges[0]).Mul(num.PowerOfTen(-12))
	}
	firstFrom := func(edge num.Num) num.Num {
		units, _ := edge.Div(unit)
		return units.Round(num.Ceil).Mul(unit)
	}
	bin := num.Tail{HasLo: gap > 0, HasHi: gap < len(edges)}
	if bin.HasLo {
		bin.Lo = firstFrom(edges[gap-1])
	}
	if bin.HasHi {
		bin.Hi = firstFrom(edges[gap]).Sub(unit)
	}
	if bin.HasLo && bin.HasHi && bin.Lo.Cmp(bin.Hi) == 0 {
		return value.Number(bin.Lo)
	}
	return value.Number(num.FromTail(bin))
}

// histogram answers for the whole distribution of the sum.
func (s *sumSolver) histogram() (Result, bool) {
	if !s.sumQuestion.rest.Type.Is(value.KindNumber) && s.terms == nil {
		return s.listing()
	}
	p := s.population()
	if p == nil {
		return Result{}, false
	}
	lo, hi, ok := p.Extent()
	if span := hi.Sub(lo).Float64(); !ok || !(span > 0 && span < 1e100) {
		return Result{}, false
	}
	edges := binEdges(lo, hi, p.Unit())
	cuts := make([]reward.Cut, len(edges))
	for i, edge := range edges {
		cuts[i].At = edge
	}
	gaps, below := p.Split(cuts)
	below = append(below, p.Mass())

	h, mixer := &Histogram{before: []num.Num{{}}}, dist.NewMixer(s.m.meter)
	add := func(outcome value.Value, chance, upTo num.Num) {
		const scale = 1 << 60
		chance, _ = chance.Add(p.undecided).Div(p.mass)
		upTo, _ = upTo.Add(p.undecided).Div(p.mass)
		h.add(chance, upTo)
		mixer.AddValue(dist.W(1+uint64(min(chance.Guess().Float64(), 1)*scale)), outcome)
	}
	// An outcome is left out if nothing shows that it can come up, and it hardly can. Its chance goes with a neighbour's.
	var kept []int
	for i, chance := range gaps {
		if least, most := chance.FloatEnds(); least > 0 || most > 1e-7 {
			kept = append(kept, i)
		}
	}
	next := 0
	for k, i := range kept {
		end, chance := i+1, num.Num{}
		if k == len(kept)-1 {
			end = len(gaps)
		}
		for ; next < end; next++ {
			chance = chance.Add(gaps[next])
		}
		add(binValue(edges, i, p.Unit()), chance, below[end-1])
	}
	if !p.endless.IsZero() {
		add(p.endlessSum, p.endless, p.mass)
	}
	if kept == nil {
		return Result{}, false
	}
	h.before[len(h.chances)] = num.Int(1)
	h.Moments = s.moments(p)
	h.findQuantiles(p)
	s.isOutOfReach = s.isLarge || !p.isListable(h, hi, s.m.options.Printed == 0)
	return Result{Dist: mixer.Dist(), Histogram: h, Accuracy: num.Bounded}, true
}

func (h *Histogram) findQuantiles(p *population) {
	var shares []num.Num
	for _, percent := range QuantilePercents {
		shares = append(shares, num.Frac(percent, 100))
	}
	if p.endless.IsZero() {
		h.Quantiles = p.quantiles(shares...)
	}
}

// isListable forecasts whether the exact engine can list nearly all of the distribution or, where fractions are wanted, half of it.
func (p *population) isListable(h *Histogram, far num.Num, wantsFractions bool) bool {
	if wantsFractions && h.Quantiles != nil {
		return p.Strides(h.Quantiles[len(h.Quantiles)/2].Guess()) <= mostListedDepth && p.IsSparse(far)
	}
	return p.Strides(far) <= 2*mostListedDepth && p.IsSparse(far)
}
