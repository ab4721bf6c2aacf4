package num

// A tail stands for many outcomes of a distribution at once. Besides its ends it
// carries their mean and a bound on their standard deviation. The rules here
// assume nothing about how two operands depend on each other.

// Tail describes some number from Lo to Hi whose mean lies in Mean, and whose
// standard deviation is at most Spread. Each part counts only if it is marked.
type Tail struct {
	Lo, Hi, Mean, Spread             Num
	HasLo, HasHi, HasMean, HasSpread bool

	// Variance is known exactly in some tails. Only shifting and scaling keep it.
	Variance    Num
	HasVariance bool
}

// moments holds a bounded mean and an exact spread; a missing one is left zero.
type moments struct {
	mean, spread, variance          Num
	hasMean, hasSpread, hasVariance bool
}

// FromTail returns the number that t describes.
func FromTail(t Tail) Num {
	v := interval{lo: minusInf, hi: plusInf, isTail: true}
	if t.HasLo {
		v.lo, _ = t.Lo.ends()
	}
	if t.HasHi {
		_, v.hi = t.Hi.ends()
	}
	if t.HasMean && t.Mean.interval().isBounded() {
		v.moments.mean, v.moments.hasMean = t.Mean.bounds(), true
	}
	if t.HasSpread {
		v.moments.spread, v.moments.hasSpread = t.Spread.Upper()
	}
	if t.HasVariance {
		v.moments.variance, v.moments.hasVariance = t.Variance, true
	}
	return v.num()
}

// Tail describes any number as a tail. The mean of a bounded interval is itself.
func (x Num) Tail() Tail {
	m := x.moments()
	t := Tail{Mean: m.mean, Spread: m.spread, HasMean: m.hasMean, HasSpread: m.hasSpread}
	t.Variance, t.HasVariance = m.variance, m.hasVariance
	t.Lo, t.HasLo = x.Lower()
	t.Hi, t.HasHi = x.Upper()
	return t
}

// IsTail reports whether x was made by FromTail, or derived from such a number.
func (x Num) IsTail() bool { return x.form == formInterval && x.wide.interval.isTail }

// bounds returns x without what it knows as a tail.
func (x Num) bounds() Num {
	if !x.IsTail() {
		return x
	}
	return x.interval().bounds()
}

func (v interval) bounds() Num {
	v.isTail, v.moments = false, moments{}
	return v.num()
}

func (x Num) moments() moments {
	switch v := x.interval(); {
	case v.isTail:
		return v.moments
	case v.isBounded():
		return moments{mean: x, spread: v.radius(), hasMean: true, hasSpread: true, hasVariance: x.IsExact()}
	}
	return moments{}
}

// radius is half the width, which also bounds the standard deviation (Popoviciu).
func (v interval) radius() Num { return v.hi.Sub(v.lo).Mul(half) }

// within tightens m by what the ends of v imply.
func (m moments) within(v interval) moments {
	if v.isBounded() {
		if !m.hasMean {
			m.mean, m.hasMean = v.bounds(), true
		}
		if radius := v.radius(); !m.hasSpread || radius.Cmp(m.spread) < 0 {
			m.spread, m.hasSpread = radius, true
		}
	}
	if !m.mean.IsExact() {
		mean := m.mean.interval()
		mean.symbol = nil
		mean.lo, mean.hi = lesser(greater(mean.lo, v.lo), v.hi), greater(lesser(mean.hi, v.hi), v.lo)
		m.mean = mean.num()
	}
	if m.hasSpread {
		m.spread, m.hasSpread = finite(shorten(m.spread, v.precision, Ceil))
	}
	if !m.mean.interval().isBounded() {
		m.mean, m.hasMean = Num{}, false
	}
	return m
}

// add uses sd(x + y) <= sd(x) + sd(y).
func (m moments) add(other moments) moments {
	var sum moments
	if m.hasMean && other.hasMean {
		sum.mean, sum.hasMean = m.mean.Add(other.mean), true
	}
	if m.hasSpread && other.hasSpread {
		sum.spread, sum.hasSpread = m.spread.Add(other.spread), true
	}
	if m.hasVariance && other.hasVariance && (m.variance.IsZero() || other.variance.IsZero()) {
		sum.variance, sum.hasVariance = m.variance.Add(other.variance), true
	}
	return sum
}

func (m moments) scale(exact Num) moments {
	m.mean, m.spread = m.mean.Mul(exact), m.spread.Mul(exact.Abs())
	m.variance = m.variance.Mul(exact).Mul(exact)
	return m
}

// rootMeanSquare bounds sqrt(mean(x^2)), and so mean(|x|), from above.
func (m moments) rootMeanSquare() (Num, bool) {
	most, bounded := m.mean.Abs().Upper()
	return most.Add(m.spread), bounded && m.hasMean && m.hasSpread
}

// productMoments writes a bounded factor as c + e, with c its middle and
// |e| <= r. Then x*e has a mean within r*mean(|x|) of zero, and a standard
// deviation of at most r*sqrt(mean(x^2)).
func productMoments(x, y Num) moments {
	if x.IsExact() || !y.interval().isBounded() {
		x, y = y, x
	}
	factor, m := y.interval(), x.moments()
	switch {
	case y.IsExact():
		return m.scale(y)
	case !factor.isBounded():
		return m.productMean(y.moments())
	}
	radius := factor.radius()
	var rest moments
	if size := x.Abs().moments(); size.hasMean {
		_, most := size.mean.ends()
		most = most.Mul(radius)
		rest.mean = interval{lo: most.Neg(), hi: most, precision: factor.precision}.num()
		rest.hasMean = true
	}
	if size, ok := m.rootMeanSquare(); ok {
		rest.spread, rest.hasSpread = size.Mul(radius), true
	}
	return m.scale(factor.lo.Add(radius)).add(rest)
}

// productMean bounds the mean of a product: the covariance is at most the product of the spreads.
func (m moments) productMean(other moments) moments {
	if !m.hasMean || !m.hasSpread || !other.hasMean || !other.hasSpread {
		return moments{}
	}
	most := m.spread.Mul(other.spread)
	return moments{mean: m.mean.Mul(other.mean).Add(Between(most.Neg(), most)), hasMean: true}
}

// absMoments describes |x| for a tail that has both signs. Its spread is no
// larger; its mean is at least |mean(x)|; and |x| <= x - 2*lo, |x| <= 2*hi - x.
func absMoments(v interval) moments {
	m := v.moments
	m.variance, m.hasVariance = Num{}, false
	if !m.hasMean {
		return m
	}
	most := plusInf
	if size, ok := m.rootMeanSquare(); ok {
		most = size
	}
	meanLo, meanHi := m.mean.ends()
	most = lesser(most, addEnds(meanHi, mulEnds(v.lo, Int(-2))))
	most = lesser(most, addEnds(meanLo.Neg(), mulEnds(v.hi, Int(2))))
	mean := m.mean.Abs().interval()
	mean.hi, mean.symbol = most, nil
	m.mean = mean.num()
	return m
}
