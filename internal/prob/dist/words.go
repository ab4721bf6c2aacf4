package dist

import (
	"math/big"
	"math/bits"
)

// AddMulWord adds x × y to z, which is as long as x, and returns the carry. Four
// words at a time let the compiler keep each chain of carries in the processor's flag.
func AddMulWord(z, x []big.Word, y uint) (carry uint) {
	for len(x) >= 4 && len(z) >= 4 {
		h0, l0 := bits.Mul(uint(x[0]), y)
		h1, l1 := bits.Mul(uint(x[1]), y)
		h2, l2 := bits.Mul(uint(x[2]), y)
		h3, l3 := bits.Mul(uint(x[3]), y)
		l0, c := bits.Add(l0, carry, 0)
		l1, c = bits.Add(l1, h0, c)
		l2, c = bits.Add(l2, h1, c)
		l3, c = bits.Add(l3, h2, c)
		h3, _ = bits.Add(h3, 0, c)
		l0, c = bits.Add(l0, uint(z[0]), 0)
		l1, c = bits.Add(l1, uint(z[1]), c)
		l2, c = bits.Add(l2, uint(z[2]), c)
		l3, c = bits.Add(l3, uint(z[3]), c)
		carry, _ = bits.Add(h3, 0, c)
		z[0], z[1], z[2], z[3] = big.Word(l0), big.Word(l1), big.Word(l2), big.Word(l3)
		x, z = x[4:], z[4:]
	}
	for i, word := range x {
		high, low := bits.Mul(uint(word), y)
		low, c := bits.Add(low, carry, 0)
		high, _ = bits.Add(high, 0, c)
		low, c = bits.Add(low, uint(z[i]), 0)
		carry, _ = bits.Add(high, 0, c)
		z[i] = big.Word(low)
	}
	return carry
}
