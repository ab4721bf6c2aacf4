package linear

import (
	"math/big"
	"math/bits"
)

// radix converts between whole numbers and their digits in base p, least first.
// It works by halves, so that long numbers gain from fast multiplication.
type radix struct {
	p       *big.Int
	squares []*big.Int // p^(2^k)
}

// Below this many digits, one digit at a time is quicker.
const fewDigits = 16

func (r *radix) power(digits int) *big.Int {
	return new(big.Int).Exp(r.p, big.NewInt(int64(digits)), nil)
}

// half returns the largest power of two below digits, and p to that power.
func (r *radix) half(digits int) (int, *big.Int) {
	k := bits.Len(uint(digits-1)) - 1
	if r.squares == nil {
		r.squares = []*big.Int{r.p}
	}
	for len(r.squares) <= k {
		last := r.squares[len(r.squares)-1]
		r.squares = append(r.squares, new(big.Int).Mul(last, last))
	}
	return 1 << k, r.squares[k]
}

// digitsFor returns enough digits to hold a number of that many bits.
func digitsFor(bitLen int) int { return (bitLen + primeBits - 2) / (primeBits - 1) }

// split writes the digits of x, which it destroys.
func (r *radix) split(digits []uint64, x *big.Int) {
	var rest big.Int
	if len(digits) <= fewDigits {
		for i := range digits {
			x.QuoRem(x, r.p, &rest)
			digits[i] = rest.Uint64()
		}
		return
	}
	low, unit := r.half(len(digits))
	x.QuoRem(x, unit, &rest)
	r.split(digits[:low], &rest)
	r.split(digits[low:], x)
}

// join returns the number with those digits.
func (r *radix) join(digits []uint64) *big.Int {
	if len(digits) <= 4*fewDigits { // as a product by one word is quicker than a quotient
		x := new(big.Int).SetBits(make([]big.Word, 0, len(digits)+2))
		var digit big.Int
		for i := len(digits) - 1; i >= 0; i-- {
			x.Add(x.Mul(x, r.p), digit.SetUint64(digits[i]))
		}
		return x
	}
	low, unit := r.half(len(digits))
	x := new(big.Int).Mul(r.join(digits[low:]), unit)
	return x.Add(x, r.join(digits[:low]))
}
