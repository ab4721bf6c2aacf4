package reward

// Chernoff's bound gives a range outside which the total has next to no chance.
// The range is wrapped round a circle, on which the indicator of an arc is a
// constant plus two sawtooth functions. Vaaler (1985) approximates the sawtooth
// by a trigonometric polynomial of any degree M, with an error that is nowhere
// above Fejér's kernel over 2M + 2. The mean of either polynomial needs only the
// characteristic function at M frequencies. So the bounds on a chance are about as far apart
// as the chance of an M-th of the range, beside the threshold.

import (
	"math"

	"github.com/savant/savant/internal/base/num"
)

// spectrum is the characteristic function of a total, at as many frequencies as have been needed.
type spectrum struct {
	*Distribution
	*transform
	span
	outside      float64 // bounds the chance of each side of the span
	period       num.Num
	coefficients []complex128 // from frequency 0
	latest       *inversion
}

const mostDegree = 1 << 20

// newSpectrum returns nil if the chain is too large for one.
func (d *Distribution) newSpectrum() *spectrum {
	const outside, margin = 1e-11, 0.05
	s := &spectrum{Distribution: d, transform: d.newTransform()}
	if s.transform == nil {
		return nil
	}
	s.outside = outside * d.acceptance(0).Hi
	lo, hi := -s.chernoff(-1, s.outside), s.chernoff(1, s.outside)
	if !(hi-lo < math.MaxFloat64 && hi > lo) {
		return nil
	}
	// The margins keep all the chance away from where the circle is cut.
	s.span = span{num.FromFloat(lo - margin*(hi-lo)), num.FromFloat(hi + margin*(hi-lo))}
	if !d.unit.IsZero() {
		s.span = span{s.between(Cut{s.lo.Sub(d.unit), true}), s.between(Cut{s.hi, true})}
	}
	s.period = s.hi.Sub(s.lo)
	return s
}

// chernoff returns a number that sign × the total exceeds with no more than some chance.
func (s *spectrum) chernoff(sign, chance float64) float64 {
	largest := faint
	for _, gain := range s.floats {
		largest = max(largest, math.Abs(gain))
	}
	best, bestRate := math.Inf(1), 0.0
	try := func(rate float64) {
		s.meter.Spend(len(s.steps) + 4*len(s.floats))
		size := s.bound(func(i int) magnitude {
			power := sign * rate * s.floats[i]
			return magnitude{size: math.Exp(power)*(1+turnError(power)) + faint}
		}).size
		x := (math.Log(size) - math.Log(chance) + 1e-9) / rate
		if x < best {
			best, bestRate = x, rate
		}
	}
	for power := -60; power <= 10; power += 2 {
		try(math.Ldexp(1/largest, power))
	}
	for eighths, around := -15.0, bestRate; eighths <= 15 && around > 0; eighths++ {
		try(around * math.Exp2(eighths/8))
	}
	return best
}

// between moves a cut to halfway between two totals, if they lie on a lattice.
func (s *spectrum) between(c Cut) num.Num {
	if s.unit.IsZero() {
		return c.At
	}
	return c.lastCell(s.unit).Add(num.Frac(1, 2)).Mul(s.unit)
}

// degreeFor returns the degree that some work buys, for that many thresholds, and whether a greater one would be any better.
func (s *spectrum) degreeFor(work int64, thresholds int) (degree int, canGrow bool) {
	const perThreshold, perFrequency = 2, 40
	degree = int(min(work/int64(len(s.steps)+len(s.floats)+perThreshold*thresholds+perFrequency), mostDegree))
	// At this degree Fejér's kernel is 0 at every point of the lattice.
	if enough := 2*math.Round(quotient(s.period, s.unit).Float64()) - 1; !s.unit.IsZero() && enough <= float64(degree) {
		return int(enough), false
	}
	return degree, degree < mostDegree
}

// extend works out the coefficients up to a degree.
func (s *spectrum) extend(degree int) (turns []float64) {
	for _, gain := range s.Gains {
		turns = append(turns, quotient(gain, s.period).Guess().Float64())
	}
	if len(s.coefficients) > degree {
		return turns
	}
	slots, offsets := make([]batch, s.slots), make([]batch, len(turns))
	for gain := range offsets {
		for i := range batchSize {
			offsets[gain][i] = turned(float64(i) * turns[gain])
		}
	}
	for len(s.coefficients) <= degree {
		s.meter.Spend(batchSize * (len(s.steps) + len(turns)) / movesPerStep)
		for gain := range offsets {
			first := turned(float64(len(s.coefficients)) * turns[gain])
			for i, offset := range &offsets[gain] {
				slots[gain][i] = first * offset
			}
		}
		s.coefficients = append(s.coefficients, s.run(slots)[:]...)
	}
	return turns
}

// inversion is a spectrum's polynomials of one degree.
type inversion struct {
	*spectrum
	weights   [][2]float64 // by frequency: in Vaaler's polynomial, and in the bound on its error
	error     float64      // of rounding, in one threshold
	atLo, dLo float64      // the sawtooth at the start of the span, and its error
}

func (s *spectrum) invert(degree int) *inversion {
	if s.latest != nil && len(s.latest.weights) == degree+1 {
		return s.latest
	}
	turns := s.extend(degree)
	v := &inversion{spectrum: s, weights: make([][2]float64, degree+1)}
	s.meter.Spend(3 * degree)
	n := float64(degree + 1)
	v.weights[0][1] = 1 / (2 * n)
	for k := 1; k <= degree; k++ {
		t, rest := float64(k)/n, (n-float64(k))/n
		cotangent := math.Copysign(1/math.Tan(math.Pi*min(t, rest)), rest-t)
		v.weights[k] = [2]float64{(math.Pi*t*rest*cotangent + t) / (math.Pi * float64(k)), rest / n}
	}
	each := s.bound(func(i int) magnitude {
		err := turnError(turns[i] * (n + batchSize))
		return magnitude{1 + err, err}
	})
	// The weights add up to less than this. Those of a sum's own roundings, and of its angles, grow with the degree.
	weight := 2 + math.Log(n)
	v.error = weight*each.error + each.size*(turnError(n)+weight*(n+64)*roundoff)
	v.atLo, v.dLo = v.sawtooth(s.lo)
	s.latest = v
	return v
}

// sawtooth returns the mean of the sawtooth that falls at x, and how far off that may be.
func (v *inversion) sawtooth(x num.Num) (mean, err float64) {
	const blockSize = 256
	v.meter.Spend(2*len(v.weights)/movesPerStep + 4*blockSize)
	place := quotient(x, v.period)
	turns := -place.Sub(place.Round(num.HalfEven)).Float64()
	var offsets [blockSize]complex128
	for i := range offsets {
		offsets[i] = turned(float64(i) * turns)
	}
	for first := 0; first < len(v.weights); first += blockSize {
		var wave, kernel complex128
		weights := v.weights[first:min(first+blockSize, len(v.weights))]
		for i, c := range v.coefficients[first:][:len(weights)] {
			z := c * offsets[i%blockSize]
			wave += scaled(z, weights[i][0])
			kernel += scaled(z, weights[i][1])
		}
		angle := turned(float64(first) * turns)
		mean -= imag(wave * angle)
		err += real(kernel * angle)
	}
	return mean, err + v.error
}

// below returns the chance that a run is accepted with a total below a cut.
func (v *inversion) below(c Cut) bounds {
	x, mass := v.between(c), v.acceptance(0)
	switch {
	case x.Cmp(v.lo) <= 0:
		return bounds{Hi: v.outside}
	case x.Cmp(v.hi) >= 0:
		return difference(mass, bounds{Hi: v.outside})
	}
	share := quotient(x.Sub(v.lo), v.period).Float64()
	mean, err := v.sawtooth(x)
	mean, err = mean-v.atLo, err+v.dLo+2*v.outside
	if !(err < 1) {
		return bounds{Hi: mass.Hi}
	}
	return bounds{Lo: max(share*mass.Lo+mean-err, 0), Hi: min(share*mass.Hi+mean+err, mass.Hi)}
}

// A quantile takes about this many thresholds.
const thresholdsPerQuantile = 40

// narrow closes in, by bisection, on where the chance of no more passes a target.
func (v *inversion) narrow(s span, target bounds) span {
	finest := quotient(v.period, num.Int(16*int64(len(v.weights))))
	bisect := func(isPast func(bounds) bool) (before, past num.Num) {
		before, past = s.lo, s.hi
		for past.Sub(before).Cmp(finest) > 0 {
			middle := num.FromFloat((before.Float64() + past.Float64()) / 2)
			if middle.Cmp(before) <= 0 || middle.Cmp(past) >= 0 {
				break
			}
			if isPast(v.below(Cut{middle, true})) {
				past = middle
			} else {
				before = middle
			}
		}
		return before, past
	}
	before, _ := bisect(func(b bounds) bool { return b.Hi >= target.Lo })
	if before.Cmp(s.lo) > 0 && !v.unit.IsZero() {
		before = v.between(Cut{before, true})
	}
	s.lo = before
	_, s.hi = bisect(func(b bounds) bool { return b.Lo > target.Hi })
	return s
}
