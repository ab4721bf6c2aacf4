package linear

// Exact solving by p-adic lifting (Dixon, 1982).
//
// A is factored once, modulo a prime p of one word. Each step solves for one
// more digit of x in base p, subtracts what that digit explains from the
// residual, and divides the residual by p, so that all numbers stay small.
// From time to time the digits so far are read as fractions. A reading is
// accepted only if it satisfies the equations exactly, so the work follows the
// true size of the answer and not a bound on it.

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

type lifter struct {
	m        *budget.Meter
	a        *matrix[*big.Int]
	short    *shortWeights // nil unless every row's weights are small
	diagonal []*big.Int
	lu       *modularLU
	radix    radix
	maxBits  float64  // of a denominator
	known    *big.Int // a denominator that served before, and is likely to again

	product, quotient, rest big.Int
}

const (
	// marginBits keeps a chance reading of too few digits unlikely.
	marginBits = 40
	// quickDigits are always tried, as even a huge system may have a simple answer.
	quickDigits = 8
	// The symbolic work that is allowed, in steps for each entry and in all.
	workPerEntry, smallWork, mostWork = 20, 1 << 24, 1 << 33
)

func newLifter(m *budget.Meter, a *matrix[*big.Int], diagonal []*big.Int) *lifter {
	l := &lifter{m: m, a: a, diagonal: diagonal, maxBits: determinantBits(diagonal), known: big.NewInt(1)}
	maxWork := int64(mostWork)
	outrun := l.outruns(len(a.column))
	if outrun != "" {
		maxWork = smallWork + workPerEntry*int64(len(a.column))
	}
	shape := findPattern(m, a, maxWork)
	if shape == nil {
		l.refuse(outrun)
	}
	for p := firstPrime; l.lu == nil; p = p.next() {
		l.lu = factorModulo(m, shape, a, diagonal, p)
	}
	l.radix.p = l.lu.p.big()
	l.short = newShortWeights(a, diagonal, l.lu.p)
	return l
}

// outruns returns the limit that an answer of the greatest size would pass many times over, or "".
func (l *lifter) outruns(entries int) budget.Limit {
	n, digits := float64(l.a.size()), 2*l.maxBits/primeBits
	return l.m.Outruns(digits*(30*n+2*float64(entries)) + n*digits*digits/4)
}

// refuse stops at a limit, which may be "". A limit on work comes before that on time, as a trial can go on after it.
func (l *lifter) refuse(limit budget.Limit) {
	if l.m.Work > 0 {
		limit = budget.Work
	}
	budget.Exceed(cmp.Or(limit, budget.Time), "%d states lead back to one another, which is too many to solve exactly", l.a.size())
}

func (l *lifter) Solve(b []*big.Int) *big.Int {
	n := len(b)
	state := l.begin(b)
	digits := digitsFor(state.bits+l.known.BitLen()+2*marginBits) + 1
	for first := digits; ; digits += max(2, (digits-first)/3) {
		if outrun := l.outruns(l.lu.entries); digits > first+quickDigits && outrun != "" {
			l.refuse(outrun)
		}
		l.m.NeedBytes(float64(n) * float64(digits) * 16)
		for state.done < digits {
			l.step(state)
			l.m.Report("solving", int64(state.done), 0)
		}
		if x, denominator := l.read(state); x != nil && l.satisfies(x, denominator, b) {
			for i := range b {
				b[i].Set(x[i])
			}
			l.known = denominator
			return denominator
		}
	}
}

// lifting is the progress on one right-hand side.
type lifting struct {
	b        []*big.Int
	bits     int        // of the longest of b
	unfed    [][]uint64 // the digits of |b|, which join the residual one at a time
	residual []big.Int
	small    []int64    // in its place, for short weights
	digits   [][]uint64 // of each unknown
	latest   []uint64
	done     int
}

func (l *lifter) begin(b []*big.Int) *lifting {
	n := len(b)
	s := &lifting{b: b, unfed: make([][]uint64, n), digits: make([][]uint64, n), latest: make([]uint64, n)}
	if l.short != nil {
		s.small = make([]int64, n)
	} else {
		s.residual = make([]big.Int, n)
	}
	var size big.Int
	for i, x := range b {
		s.bits = max(s.bits, x.BitLen())
		s.unfed[i] = make([]uint64, digitsFor(x.BitLen()))
		l.radix.split(s.unfed[i], size.Abs(x))
		l.m.Spend(len(s.unfed[i]) * 8)
	}
	return s
}

// step finds one more digit of every unknown.
func (l *lifter) step(s *lifting) {
	if l.short != nil {
		l.shortStep(s)
	} else {
		l.longStep(s)
	}
	for i, digit := range s.latest {
		if s.done == cap(s.digits[i]) {
			s.digits[i] = slices.Grow(s.digits[i], max(s.done/2, 2*fewDigits))
		}
		s.digits[i] = append(s.digits[i], digit)
	}
	s.done++
	l.m.Spend(4*len(s.latest) + l.lu.entries/4)
}

// nextDigit returns the digit of b[i] that joins the residual in this step, with the sign of b[i].
func (s *lifting) nextDigit(i int) int64 {
	if s.done >= len(s.unfed[i]) {
		return 0
	}
	return int64(s.unfed[i][s.done]) * int64(s.b[i].Sign())
}

func (l *lifter) longStep(s *lifting) {
	var term, product big.Int
	for i := range s.residual {
		r := &s.residual[i]
		s.latest[i] = l.lu.p.reduce(r.Add(r, term.SetInt64(s.nextDigit(i))))
	}
	l.lu.solve(s.latest)
	for i := range int32(len(s.residual)) {
		r := &s.residual[i]
		columns, weights := l.a.row(i)
		for k, weight := range weights {
			r.Add(r, product.Mul(weight, term.SetUint64(s.latest[columns[k]])))
		}
		r.Sub(r, product.Mul(l.diagonal[i], term.SetUint64(s.latest[i])))
		r.Quo(r, l.radix.p)
		l.m.Spend(10 + 4*len(weights))
	}
}

// shortWeights are weights whose sum in each row is below 2^61. The residual then fits in a word too.
// Since its division by p is exact, all of it can be done modulo 2^64, where that is a multiplication.
type shortWeights struct {
	weights, diagonal []uint64
	inverse           uint64 // of p, modulo 2^64
}

func newShortWeights(a *matrix[*big.Int], diagonal []*big.Int, p prime) *shortWeights {
	const mostBits = 61
	short := &shortWeights{inverse: new(big.Int).ModInverse(p.big(), new(big.Int).Lsh(big.NewInt(1), 64)).Uint64()}
	var sum big.Int
	for i, d := range diagonal {
		sum.Set(d)
		_, weights := a.row(int32(i))
		for _, weight := range weights {
			sum.Add(&sum, weight)
			short.weights = append(short.weights, weight.Uint64())
		}
		short.diagonal = append(short.diagonal, d.Uint64())
		if sum.BitLen() > mostBits {
			return nil
		}
	}
	return short
}

func (l *lifter) shortStep(s *lifting) {
	p := int64(l.lu.p)
	for i := range s.small {
		s.small[i] += s.nextDigit(i)
		s.latest[i] = uint64((s.small[i]%p + p) % p)
	}
	l.lu.solve(s.latest)
	for i, r := range s.small {
		sum := uint64(r) - l.short.diagonal[i]*s.latest[i]
		for k := l.a.start[i]; k < l.a.start[i+1]; k++ {
			sum += l.short.weights[k] * s.latest[l.a.column[k]]
		}
		s.small[i] = int64(sum * l.short.inverse)
	}
}

// read takes the digits so far as fractions over one denominator, or returns nil if they are too few.
func (l *lifter) read(s *lifting) (numerators []*big.Int, denominator *big.Int) {
	modulus := l.radix.power(s.done)
	// What the digits hold beyond the expected size of a numerator is shared by the two parts of a new factor.
	spare := (modulus.BitLen() - s.bits - l.known.BitLen() - marginBits) / 2
	numeratorBits := modulus.BitLen() - spare - marginBits
	denominator = new(big.Int).Set(l.known)
	numerators = make([]*big.Int, len(s.digits))
	// Once the denominator is known, a numerator needs only about half the digits.
	few := min(s.done, digitsFor(numeratorBits+marginBits))
	smaller := l.radix.power(few)
	for i, digits := range s.digits {
		x := l.numerator(digits[:few], denominator, smaller)
		if x.BitLen() > numeratorBits {
			var factor *big.Int
			x, factor = l.fraction(l.numerator(digits, denominator, modulus), modulus, numeratorBits, spare)
			if x == nil {
				return nil, nil
			}
			spare -= factor.BitLen() - 1
			denominator.Mul(denominator, factor)
			for _, earlier := range numerators[:i] {
				earlier.Mul(earlier, factor)
			}
		}
		numerators[i] = x
	}
	return numerators, denominator
}

// numerator returns the number nearest to 0 that equals the digits times the denominator, modulo the modulus.
func (l *lifter) numerator(digits []uint64, denominator, modulus *big.Int) *big.Int {
	l.m.Spend(len(digits) * (4 + len(digits)/8))
	l.product.Mul(l.radix.join(digits), denominator)
	l.quotient.QuoRem(&l.product, modulus, &l.rest)
	below := l.product.Sub(&l.rest, modulus)
	if below.CmpAbs(&l.rest) < 0 {
		return new(big.Int).Set(below)
	}
	return new(big.Int).Set(&l.rest)
}

// fraction finds a fraction within the given sizes that equals x modulo the modulus, by Euclid's algorithm.
func (l *lifter) fraction(x, modulus *big.Int, numeratorBits, denominatorBits int) (numerator, denominator *big.Int) {
	r0, r1 := new(big.Int).Set(modulus), new(big.Int).Mod(x, modulus)
	t0, t1 := new(big.Int), big.NewInt(1)
	var quotient, product big.Int
	for r1.BitLen() > numeratorBits {
		l.m.Spend(10 + r0.BitLen()/256)
		quotient.QuoRem(r0, r1, r0)
		t0.Sub(t0, product.Mul(&quotient, t1))
		r0, r1, t0, t1 = r1, r0, t1, t0
	}
	if t1.BitLen() > denominatorBits {
		return nil, nil
	}
	if t1.Sign() < 0 {
		r1.Neg(r1)
	}
	return r1, t1.Abs(t1)
}

func (l *lifter) satisfies(x []*big.Int, denominator *big.Int, b []*big.Int) bool {
	var sum, product big.Int
	for i := range int32(len(x)) {
		sum.Mul(b[i], denominator)
		columns, weights := l.a.row(i)
		for k, j := range columns {
			sum.Add(&sum, product.Mul(x[j], weights[k]))
		}
		if sum.Cmp(product.Mul(x[i], l.diagonal[i])) != 0 {
			return false
		}
		l.m.Spend(len(columns) * (2 + sum.BitLen()/512))
	}
	return true
}
