package dist

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"github.com/savant/savant/internal/base/num"
)

// Weight is a natural number, or a float64 in the float engine. It is
// immutable, and the zero value is 0. Arithmetic with a float gives a float.
type Weight struct {
	word uint64   // the number, or the bits of the float
	wide *big.Int // the number if it needs more than 64 bits, or the mark of a float (rounding.go)
}

const (
	// trace is the float weight of what is possible but too unlikely to
	// represent, so that underflow never changes the least or the most.
	trace = math.SmallestNonzeroFloat64
	// negligible is the chance below which the float engine keeps no digits.
	negligible = 1e-300
	// faint is the chance below which the loss of negligible ones shows in a float's digits.
	faint = 1e-280
)

// W returns the weight n.
func W(n uint64) Weight { return Weight{word: n} }

// WeightOf returns the weight n, which must not be negative, nor change afterwards.
func WeightOf(n *big.Int) Weight {
	if n.IsUint64() {
		return Weight{word: n.Uint64()}
	}
	return Weight{wide: n}
}

// IsZero reports whether w is 0.
func (w Weight) IsZero() bool { return w.word == 0 && (w.wide == nil || w.IsFloat()) }

// IsFloat reports whether w belongs to the float engine.
func (w Weight) IsFloat() bool { return w.wide != nil && w.wide.Sign() < 0 }

// Uint64 returns w if it is exact and fits.
func (w Weight) Uint64() (uint64, bool) { return w.word, w.wide == nil }

func (w Weight) isWord() bool { return w.wide == nil }
func (w Weight) isOne() bool  { return w == Weight{word: 1} }

// Bits returns the length of w in bits; a float has 64.
func (w Weight) Bits() int {
	switch {
	case w.wide == nil:
		return bits.Len64(w.word)
	case w.IsFloat():
		return 64
	}
	return w.wide.BitLen()
}

// words returns how many machine words can hold any weight up to w.
func (w Weight) words() int { return (w.Bits() + bits.UintSize - 1) / bits.UintSize }

// log2 returns the logarithm of an exact weight.
func (w Weight) log2() float64 {
	fraction, exponent := w.frexp()
	return math.Log2(fraction) + float64(exponent)
}

// Big returns an exact weight as a number that the caller must not change.
func (w Weight) Big() *big.Int {
	if w.wide == nil {
		return new(big.Int).SetUint64(w.word)
	}
	return w.wide
}

// In is Big, with the caller's room for a small weight.
func (w Weight) In(room *big.Int) *big.Int {
	if w.wide == nil {
		return room.SetUint64(w.word)
	}
	return w.wide
}

// Float64 returns w rounded, or infinity if it is too large.
func (w Weight) Float64() float64 {
	switch {
	case w.wide == nil:
		return float64(w.word)
	case w.IsFloat():
		return math.Float64frombits(w.word)
	}
	return math.Ldexp(w.frexp())
}

// frexp returns w as about f × 2^exponent, however large it is.
func (w Weight) frexp() (f float64, exponent int) {
	if w.wide == nil || w.IsFloat() {
		return w.Float64(), 0
	}
	digits := w.wide.Bits()
	dropped := max(len(digits)-3, 0)
	for i := len(digits) - 1; i >= dropped; i-- {
		f = f*(1<<bits.UintSize) + float64(digits[i])
	}
	return f, dropped * bits.UintSize
}

// Add returns w + v.
func (w Weight) Add(v Weight) Weight {
	if w.wide == nil && v.wide == nil {
		if sum, carry := bits.Add64(w.word, v.word, 0); carry == 0 {
			return Weight{word: sum}
		}
	}
	if w.IsFloat() || v.IsFloat() {
		return FloatWeight(w.Float64()+v.Float64(), max(w.Roundings(), v.Roundings())+1)
	}
	var x, y big.Int
	return Weight{wide: new(big.Int).Add(w.In(&x), v.In(&y))}
}

// Sub returns w - v, for v at most w.
func (w Weight) Sub(v Weight) Weight {
	if w.wide == nil && v.wide == nil {
		return Weight{word: w.word - v.word}
	}
	if w.IsFloat() || v.IsFloat() {
		return FloatWeight(max(w.Float64()-v.Float64(), 0), Unproved)
	}
	var x, y big.Int
	return WeightOf(new(big.Int).Sub(w.In(&x), v.In(&y)))
}

// Mul returns w × v. A product of positive floats stays positive.
func (w Weight) Mul(v Weight) Weight {
	if w.wide == nil && v.wide == nil {
		if high, low := bits.Mul64(w.word, v.word); high == 0 {
			return Weight{word: low}
		}
	}
	switch {
	case w.IsFloat() || v.IsFloat():
		if w.IsZero() || v.IsZero() {
			return FloatWeight(0, 0)
		}
		return FloatWeight(product(w, v), w.Roundings()+v.Roundings()+1)
	case w.isOne():
		return v
	case v.isOne():
		return w
	}
	var x, y big.Int
	return WeightOf(new(big.Int).Mul(w.In(&x), v.In(&y)))
}

// product returns that of two weights as a float, which is positive if both are.
func product(w, v Weight) float64 {
	if w.IsZero() || v.IsZero() {
		return 0
	}
	return max(w.Float64()*v.Float64(), trace)
}

// Quo returns w / v. Unless one is a float, v must divide w. A float v must be the total of which w is a part.
func (w Weight) Quo(v Weight) Weight {
	switch {
	case v.isOne():
		return w
	case w.wide == nil && v.wide == nil:
		return Weight{word: w.word / v.word}
	case w.IsFloat() || v.IsFloat():
		return shareWeight(w, v)
	}
	var x, y big.Int
	return WeightOf(new(big.Int).Quo(w.In(&x), v.In(&y)))
}

// Pow returns an exact weight to the power n.
func (w Weight) Pow(n int64) Weight {
	if w.log2()*float64(n) < 63 && n < 64 {
		power := uint64(1)
		for range n {
			power *= w.word
		}
		return W(power)
	}
	return WeightOf(new(big.Int).Exp(w.Big(), big.NewInt(n), nil))
}

// Cmp returns -1, 0 or 1 as w is less than, equal to or greater than v.
func (w Weight) Cmp(v Weight) int {
	switch {
	case w.IsFloat() || v.IsFloat():
		return cmp.Compare(w.Float64(), v.Float64())
	case w.wide == nil && v.wide == nil:
		return cmp.Compare(w.word, v.word)
	case w.wide == nil:
		return -1
	case v.wide == nil:
		return 1
	}
	return w.wide.Cmp(v.wide)
}

// number returns w as a Num.
func (w Weight) number() num.Num { return Ratio(w, W(1)) }

// LCM returns the least common multiple of two positive weights, or 1 if either is a float.
func LCM(a, b Weight) Weight {
	if a.IsFloat() || b.IsFloat() {
		return FloatWeight(1, 0)
	}
	return a.Mul(b.Quo(GCD(a, b)))
}

// Ratio returns w / total in lowest terms.
func Ratio(w, total Weight) num.Num {
	switch {
	case w.wide == nil && total.wide == nil && w.word|total.word <= math.MaxInt64:
		return num.Frac(int64(w.word), int64(total.word))
	case w.IsFloat() || total.IsFloat():
		if f := share(w, total); f >= negligible {
			return num.FromFloat(f)
		}
		return num.Num{}
	}
	return num.FromBig(w.Big(), total.Big())
}

func shareWeight(w, total Weight) Weight {
	const ofTotal = 4 // its sum, or making it a float
	return FloatWeight(share(w, total), w.Roundings()+ofTotal+1)
}

// share returns w / total as a float, which is positive if w is.
func share(w, total Weight) float64 {
	if w.IsZero() {
		return 0
	}
	top, up := w.frexp()
	bottom, down := total.frexp()
	if up == down {
		return max(top/bottom, trace)
	}
	return max(math.Ldexp(top/bottom, up-down), trace)
}

// GCD returns the greatest common divisor of two exact weights.
func GCD(a, b Weight) Weight {
	if a.Cmp(b) < 0 {
		a, b = b, a
	}
	switch {
	case b.IsZero():
		return a
	case b.isOne():
		return b
	case a.wide == nil:
		return W(gcd64(a.word, b.word))
	case b.wide == nil:
		return W(gcd64(b.word, remainder(a.wide, b.word)))
	}
	return WeightOf(new(big.Int).GCD(nil, nil, a.wide, b.wide))
}

func gcd64[T int64 | uint64](a, b T) T {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// remainder returns n mod divisor without allocating.
func remainder(n *big.Int, divisor uint64) uint64 {
	var rest uint64
	digits := n.Bits()
	for i := len(digits) - 1; i >= 0; i-- {
		high, low := rest>>(64-bits.UintSize), rest<<(bits.UintSize-1)<<1|uint64(digits[i])
		_, rest = bits.Div64(high, low, divisor)
	}
	return rest
}

// Accumulator sums weights in place. The zero value is 0; it must not be copied once in use.
type Accumulator struct {
	word      uint64
	float     floatSum
	roundings int64 // the most of any float term
	isFloat   bool
	wide      *wideSum // what has overflowed the word
}

// floatSum is Kahan's compensated sum, which is within two roundings however many terms it has.
type floatSum struct{ sum, excess float64 }

func (s *floatSum) add(term float64) {
	term -= s.excess
	sum := s.sum + term
	s.sum, s.excess = sum, (sum-s.sum)-term
}

type wideSum struct {
	sum big.Int
	multiplier
}

// multiplier has the room to add products to big sums without allocating.
type multiplier struct{ x, y, product big.Int }

func (r *multiplier) addMul(sum *big.Int, a, b Weight) {
	switch {
	case a.isOne():
		sum.Add(sum, b.In(&r.y))
	case b.isOne():
		sum.Add(sum, a.In(&r.x))
	default:
		sum.Add(sum, r.product.Mul(a.In(&r.x), b.In(&r.y)))
	}
}

// Add adds w.
func (acc *Accumulator) Add(w Weight) {
	if sum := acc.word + w.word; w.wide == nil && sum >= w.word {
		acc.word = sum
		return
	}
	acc.AddMul(w, Weight{word: 1})
}

// AddMul adds a × b.
func (acc *Accumulator) AddMul(a, b Weight) {
	if a.wide == nil && b.wide == nil {
		high, low := bits.Mul64(a.word, b.word)
		if sum, carry := bits.Add64(acc.word, low, 0); high|carry == 0 {
			acc.word = sum
			return
		}
	}
	if a.IsFloat() || b.IsFloat() {
		acc.float.add(product(a, b))
		acc.roundings = max(acc.roundings, a.Roundings()+b.Roundings()+1)
		acc.isFloat = true
		return
	}
	if acc.wide == nil {
		acc.wide = new(wideSum)
	}
	acc.wide.addMul(&acc.wide.sum, a, b)
}

// Weight returns the sum so far.
func (acc *Accumulator) Weight() Weight {
	w := acc.peek()
	if w.wide != nil && !w.IsFloat() {
		w.wide = new(big.Int).Set(w.wide)
	}
	return w
}

// peek is Weight without the copy: the result is good until acc next changes.
func (acc *Accumulator) peek() Weight {
	w := W(acc.word)
	if wide := acc.wide; wide != nil {
		wide.sum.Add(&wide.sum, w.In(&wide.x))
		acc.word = 0
		w = WeightOf(&wide.sum)
	}
	if acc.isFloat {
		return FloatWeight(acc.float.sum+w.Float64(), max(acc.roundings, w.Roundings())+3)
	}
	return w
}

// Weights returns whole weights that are in the ratios of some exact numbers, none of which is negative.
func Weights(numbers ...num.Num) []Weight {
	tops, bottoms := make([]Weight, len(numbers)), make([]Weight, len(numbers))
	scale := W(1)
	for i, x := range numbers {
		if n, d, isSmall := x.Small(); isSmall {
			tops[i], bottoms[i] = W(uint64(n)), W(uint64(d))
		} else {
			tops[i], bottoms[i] = WeightOf(x.Rat().Num()), WeightOf(x.Rat().Denom())
		}
		scale = LCM(scale, bottoms[i])
	}
	for i, top := range tops {
		tops[i] = top.Mul(scale.Quo(bottoms[i]))
	}
	return tops
}
