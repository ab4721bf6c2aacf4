package reward

import (
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/markov/proved"
)

// Distribution is that of a chain's total, over the runs that come to an accepted end.
// It keeps what it has worked out, but no answer depends on the earlier ones.
type Distribution struct {
	*Chain
	meter   *budget.Meter
	accepts []bool // by end

	floats    []float64 // the gains
	unit      num.Num   // every gain is a multiple of it; 0 if some are irrational
	direction int64     // 1 if only the first and the last move can lose, -1 if only they can gain, and otherwise 0
	least     float64   // the totals lie on that side of it

	whole    *proved.Graph
	accepted []bounds // by node
	moments  []num.Num
	spectral *spectrum
	isTried  bool // of spectral
}

// Work is counted in moves, of which about this many make a step of the meter.
const movesPerStep = 5

// efforts are the work that each method gets: first as much as a reader hardly notices, and then more if the bounds are still of little use.
var efforts = []int64{movesPerStep * budget.StepsIn(600*time.Millisecond), movesPerStep * budget.StepsIn(10*time.Second)}

// New returns nil if the gains are beyond the range of floats.
func New(meter *budget.Meter, chain *Chain, accepts []bool) *Distribution {
	const largest = 1e90
	d := &Distribution{Chain: chain, meter: meter, accepts: accepts, unit: unitOf(chain.Gains)}
	meter.Spend(len(chain.Edges) + 50*len(chain.Gains))
	for _, gain := range chain.Gains {
		size := outward(gain.Abs())
		if !gain.IsZero() && (size.Lo < 1/largest || size.Hi > largest || size.Hi > size.Lo*(1+16*roundoff)) {
			return nil
		}
		d.floats = append(d.floats, gain.Guess().Float64())
	}
	rises, falls := false, false
	for _, e := range chain.Edges[chain.First[1]:] {
		if gain := d.floats[e.Gain]; e.To >= 0 {
			rises, falls = rises || gain > 0, falls || gain < 0
		}
	}
	if rises && falls {
		return d
	}
	d.direction = 1
	directed := slices.Clone(d.floats)
	if falls {
		d.direction = -1
		for i := range directed {
			directed[i] = -directed[i]
		}
	}
	first, last := levels(d, directed)
	d.least = float64(d.direction) * (first + last)
	return d
}

// unitOf returns the greatest common divisor of some numbers.
func unitOf(gains []num.Num) num.Num {
	top, bottom := new(big.Int), big.NewInt(1)
	for _, gain := range gains {
		if !gain.IsExact() || bottom.BitLen() > 200 {
			return num.Num{}
		}
		r := gain.Rat()
		top.GCD(nil, nil, top, r.Num())
		bottom.Mul(bottom, new(big.Int).Quo(r.Denom(), new(big.Int).GCD(nil, nil, bottom, r.Denom())))
	}
	if top.Sign() == 0 {
		return num.Int(1)
	}
	return num.FromBig(top, bottom)
}

// Is reports whether New would return the same for these arguments.
func (d *Distribution) Is(chain *Chain, accepts []bool) bool {
	isSame := func(a, b num.Num) bool { return value.Same(value.Number(a), value.Number(b)) }
	return slices.Equal(d.accepts, accepts) && slices.Equal(d.First, chain.First) && slices.Equal(d.Edges, chain.Edges) &&
		slices.EqualFunc(d.Gains, chain.Gains, isSame)
}

// Unit returns a number of which every total is a multiple, or 0 if there is none.
func (d *Distribution) Unit() num.Num { return d.unit }

// Cut divides the numbers at an exact one, which is itself below the cut if that is closed.
type Cut struct {
	At       num.Num
	IsClosed bool
}

// lastCell returns the greatest multiple of a step that is below the cut, in steps.
func (c Cut) lastCell(step num.Num) num.Num {
	if c.IsClosed {
		return quotient(c.At, step).Round(num.Floor)
	}
	return quotient(c.At, step).Round(num.Ceil).Sub(num.Int(1))
}

// span is the numbers from lo to hi.
type span struct{ lo, hi num.Num }

// farthest returns the end that a grid comes to last.
func (d *Distribution) farthest(s span) num.Num {
	if d.direction < 0 {
		return s.lo
	}
	return s.hi
}

// distance returns how far x is from the least total, in the total's direction.
func (d *Distribution) distance(x num.Num) float64 {
	return max(float64(d.direction)*(x.Float64()-d.least), 0)
}

// lattice returns the grid that rounds nothing, or nil if there is none that reaches likely within some work.
func (d *Distribution) lattice(likely, far num.Num, work int64) *grid {
	if d.direction == 0 || d.unit.IsZero() || d.distance(likely)/d.unit.Float64()*cellWork > float64(work) {
		return nil
	}
	return d.newGrid(d.unit, num.Floor, far, work)
}

// roundedGrids returns the finest pair of grids, with the gains rounded down and up, that reach far within some work.
func (d *Distribution) roundedGrids(far num.Num, work int64) (down, up *grid) {
	distance, longest := d.distance(far), 0.0
	if d.direction == 0 || distance == 0 {
		return nil, nil
	}
	for _, gain := range d.floats {
		if size := math.Abs(gain); size < 2*distance {
			longest = max(longest, size)
		}
	}
	nodes := float64(d.len() + 1)
	cells := float64(work) / (3 * (float64(len(d.Edges)) + 3*nodes + cellWork))
	step := num.FromFloat(max(distance/cells, 4*longest*nodes/mostInRing))
	if down = d.newGrid(step, num.Floor, far, work); down != nil {
		up = d.newGrid(step, num.Ceil, far, work)
	}
	return down, up
}

func (d *Distribution) spectrum() *spectrum {
	if !d.isTried {
		d.spectral, d.isTried = d.newSpectrum(), true
	}
	return d.spectral
}

// Bounds are taken to be of use once they are this close.
const closeEnough = 1e-3

// Split returns the chance that a run is accepted with a total in each gap that some rising cuts leave, and below each cut.
func (d *Distribution) Split(cuts []Cut) (gaps, below []num.Num) {
	mass := d.acceptance(0)
	s := split{mass: mass, gaps: slices.Repeat([]bounds{{Hi: mass.Hi}}, len(cuts)+1)}
	s.below, s.above = slices.Clone(s.gaps[1:]), slices.Clone(s.gaps[1:])
	for _, work := range efforts {
		if len(cuts) == 0 || d.improve(&s, cuts, work) {
			break
		}
	}
	s.reconcile()
	for i, gap := range s.gaps {
		gaps = append(gaps, number(gap))
		if i < len(cuts) {
			below = append(below, number(s.below[i]))
		}
	}
	return gaps, below
}

// improve reports whether more work is not worth while.
func (d *Distribution) improve(s *split, cuts []Cut, work int64) bool {
	far := d.farthest(span{cuts[0].At, cuts[len(cuts)-1].At})
	if g := d.lattice(far, far, work); g != nil {
		if gaps := g.gaps(cuts, work); gaps != nil {
			s.gaps = gaps
			s.takeGaps(gaps, gaps)
			return true
		}
	}
	if spectrum := d.spectrum(); spectrum != nil {
		degree, _ := spectrum.degreeFor(work, len(cuts))
		inversion := spectrum.invert(degree)
		for i, cut := range cuts {
			s.below[i] = intersection(s.below[i], inversion.below(cut))
		}
		s.reconcile()
	}
	// A grid may yet find the digits of a small chance.
	isVague := func(b bounds) bool { return b.Hi-b.Lo > 10*closeEnough*b.Hi }
	if s.widest() > closeEnough || len(cuts) <= 2 && slices.ContainsFunc(s.gaps, isVague) {
		if down, up := d.roundedGrids(far, work); up != nil {
			s.takeGaps(down.gaps(cuts, work), up.gaps(cuts, work))
		}
	}
	return s.widest() <= closeEnough
}

// split is what is known of the chances in each gap, and below and above each cut.
type split struct {
	mass               bounds
	gaps, below, above []bounds
}

// takeGaps uses those of two totals, one of which is never more than the true one, and the other never less.
func (s *split) takeGaps(down, up []bounds) {
	if down == nil || up == nil {
		return
	}
	var below, above bounds
	for i := range s.below {
		j := len(s.below) - i
		below, above = sum(below, bounds{Lo: up[i].Lo, Hi: down[i].Hi}), sum(above, bounds{Lo: down[j].Lo, Hi: up[j].Hi})
		s.below[i], s.above[j-1] = intersection(s.below[i], below), intersection(s.above[j-1], above)
	}
	s.reconcile()
}

// reconcile tightens each chance by the others.
func (s *split) reconcile() {
	below, above := bounds{}, s.mass
	for i := range s.below {
		s.below[i] = intersection(s.below[i], difference(s.mass, s.above[i]))
		s.above[i] = intersection(s.above[i], difference(s.mass, s.below[i]))
		s.gaps[i] = intersection(s.gaps[i], intersection(difference(s.below[i], below), difference(above, s.above[i])))
		below, above = s.below[i], s.above[i]
	}
	last := &s.gaps[len(s.below)]
	*last = intersection(*last, above)
}

// widest returns the greatest doubt about a cut, as a share of the mass.
func (s *split) widest() (width float64) {
	for _, b := range s.below {
		width = max(width, (b.Hi-b.Lo)/s.mass.Hi)
	}
	return width
}

// Quantiles returns, for each of some rising chances, the least total that a run is that likely to be accepted with, or with less.
// It returns nil unless each chance is surely above 0 and below the Mass.
func (d *Distribution) Quantiles(chances []num.Num) (quantiles []num.Num) {
	targets, spans := make([]bounds, len(chances)), make([]span, len(chances))
	for i, chance := range chances {
		var ok bool
		targets[i] = outward(chance)
		if spans[i], ok = d.cantelli(outward(quotient(chance, d.Mass()))); !ok {
			return nil
		}
	}
	for _, work := range efforts {
		if d.narrow(spans, targets, work) {
			break
		}
	}
	for _, s := range spans {
		if !d.unit.IsZero() {
			s = span{quotient(s.lo, d.unit).Round(num.Ceil).Mul(d.unit), quotient(s.hi, d.unit).Round(num.Floor).Mul(d.unit)}
		}
		quantiles = append(quantiles, num.Between(s.lo, s.hi))
	}
	return quantiles
}

// cantelli bounds a quantile by the mean and the variance alone.
func (d *Distribution) cantelli(share bounds) (s span, ok bool) {
	mean, variance := d.Moments()
	lo, hasLo := mean.Lower()
	hi, hasHi := mean.Upper()
	spread := outward(variance).Hi * (1 + 1e-6)
	left, right := math.Sqrt(spread*(1-share.Lo)/share.Lo), math.Sqrt(spread*share.Hi/(1-share.Hi))
	if !hasLo || !hasHi || !(left+right < math.MaxFloat64) {
		return s, false
	}
	return span{lo.Sub(num.FromFloat(left)), hi.Add(num.FromFloat(right))}, true
}

// narrow reports whether more work is not worth while.
func (d *Distribution) narrow(spans []span, targets []bounds, work int64) bool {
	mean, variance := d.Moments()
	deviation := math.Sqrt(variance.Guess().Float64())
	isWithin := func(tolerance float64) bool {
		return !slices.ContainsFunc(spans, func(s span) bool {
			lo, hi := s.lo.Float64(), s.hi.Float64()
			return hi-lo > tolerance*max(math.Abs(lo), math.Abs(hi), deviation/100)
		})
	}
	far := func() num.Num { return d.farthest(span{spans[0].lo, spans[len(spans)-1].hi}) }
	bySpectrum := func(work int64) (canGrow bool) {
		if d.spectrum() == nil {
			return false
		}
		degree, canGrow := d.spectral.degreeFor(work, thresholdsPerQuantile*len(spans))
		inversion := d.spectral.invert(degree)
		for i := range spans {
			spans[i] = inversion.narrow(spans[i], targets[i])
		}
		return canGrow
	}
	// A rough look tells how far the lattice would have to go.
	canGrow := len(d.Edges) > mostInstructions/16 || bySpectrum(work/256)
	likely := far()
	if !isWithin(0.5) {
		likely = mean.Guess()
	}
	if g := d.lattice(likely, far(), work); g != nil {
		if found := g.bracket(targets, likely, far(), work); found != nil {
			copy(spans, found)
			return true
		}
	}
	for share := int64(16); share > 0 && canGrow && !isWithin(closeEnough/4); share /= 4 {
		canGrow = bySpectrum(work / share)
	}
	if isWithin(closeEnough) {
		return true
	}
	if down, up := d.roundedGrids(far(), work); up != nil {
		for i, s := range down.bracket(targets, far(), far(), work) {
			spans[i].lo = spans[i].lo.Max(s.lo)
		}
		for i, s := range up.bracket(targets, far(), far(), work) {
			spans[i].hi = spans[i].hi.Min(s.hi)
		}
	}
	return isWithin(closeEnough)
}

// Extent returns totals below and above which there is little chance.
func (d *Distribution) Extent() (lo, hi num.Num, ok bool) {
	const little = 1e-5
	if s := d.spectrum(); s != nil {
		chance := little * d.acceptance(0).Hi
		return num.FromFloat(-s.chernoff(-1, chance)), num.FromFloat(s.chernoff(1, chance)), true
	}
	chance := d.Mass().Mul(num.FromFloat(little / 10))
	ends := d.Quantiles([]num.Num{chance, d.Mass().Sub(chance)})
	if ends == nil {
		return lo, hi, false
	}
	lo, _ = ends[0].Lower()
	hi, _ = ends[1].Upper()
	return lo, hi, true
}
