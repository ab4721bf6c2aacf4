package dist

// The weights of a sum are the coefficients of a product of polynomials. There
// are four ways to that product here, and an estimate of their times picks one:
//
//   - schoolbook multiplies every pair of weights into a table of cells;
//   - sparse does the same without the table, when most cells would stay empty;
//   - window, when one side is a range, keeps the sum of a sliding run of the other;
//   - kronecker packs each side into one huge number, a slot for each cell, and
//     multiplies those. No slot can overflow, as none exceeds the total.

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/remyoudompheng/bigfft"

	"github.com/savant/savant/internal/base/budget"
)

type method int

const (
	sparse method = iota
	schoolbook
	window
	kronecker
)

// A convolution is the sum of two distributions on lattices. b is a range if either is.
type convolution struct {
	a, b  operand
	cells lattice // every key that a sum could have
}

type operand struct {
	*Dist
	keys   lattice
	stride int // cells for each step of keys
}

// cell returns the place of outcome i, counted from the first.
func (o *operand) cell(i int) int { return o.stride * int(o.keys.offset(i)) }
func (o *operand) width() int     { return o.cell(o.n-1) + 1 }

// newConvolution plans the sum of a and b, which have the keys x and y and more than one outcome each.
func newConvolution(a, b *Dist, x, y lattice) convolution {
	if a.isRange() && (!b.isRange() || a.n > b.n) {
		a, b, x, y = b, a, y, x
	}
	step := gcd64(x.step, y.step)
	return convolution{
		a:     operand{a, x, int(x.step / step)},
		b:     operand{b, y, int(y.step / step)},
		cells: span(x.first+y.first, x.last()+y.last(), step, x.notation),
	}
}

// cheapest returns the method that should be fastest, and its cost.
func (c *convolution) cheapest(m *budget.Meter) (method, float64) {
	pairs, cells := float64(c.a.n)*float64(c.b.n), float64(c.cells.n)
	size, product, addition := 1.0, 1.0, 2.0
	if c.a.isFloat() {
		cells, addition = float64(c.a.coreWidth())+float64(c.b.coreWidth()), floatCellCost
	} else if bitLen := c.a.total.Bits() + c.b.total.Bits(); bitLen > 64 {
		size = math.Ceil(float64(bitLen) / bits.UintSize)
		product = productCost(float64(c.a.total.words()), float64(c.b.total.words()))
		addition = callCost + size
	}
	const sortCost = 60
	best, least := sparse, pairs*(product+sortCost)
	if c.cells.n == math.MaxInt || cells*(outcomeSize+8*size) > float64(m.Memory) || cells > 3*pairs && size > 1 {
		return best, least
	}
	consider := func(other method, cost float64) {
		cost += cells * addition
		if cost < least {
			best, least = other, cost
		}
	}
	if c.a.isFloat() {
		consider(schoolbook, min(stripsCost(&c.a, &c.b), stripsCost(&c.b, &c.a)))
	} else {
		consider(schoolbook, pairs*product)
	}
	if c.b.isRange() {
		consider(window, cells*addition/2)
	}
	if !c.a.isFloat() && pairs > 64 {
		consider(kronecker, setupCost+cells*callCost+hugeProductCost(float64(c.a.width())*size, float64(c.b.width())*size))
	}
	return best, least
}

func (c *convolution) run(m *budget.Meter, how method) *Dist {
	if how == sparse {
		return c.sparse(m)
	}
	if c.a.isFloat() {
		return c.floats(m, how)
	}
	total := c.a.total.Mul(c.b.total)
	if how == kronecker {
		sums := c.kronecker(m, total)
		return sums.dist(m, c.cells)
	}
	sums := newRow(m, c.cells.n, total)
	if how == window {
		c.window(m, &sums)
	} else {
		c.schoolbook(m, &sums)
	}
	return sums.dist(m, c.cells)
}

// sparse mixes shifted copies of the longer side, which share its weights.
func (c *convolution) sparse(m *budget.Meter) *Dist {
	long, short := &c.a, &c.b
	if long.n < short.n {
		long, short = short, long
	}
	mixer := BorrowMixer(m)
	for j := range short.n {
		shifted := long.keys
		shifted.first += short.keys.key(j)
		mixer.Add(short.Weight(j).Mul(long.total), long.on(shifted))
	}
	return mixer.Finish()
}

func (c *convolution) schoolbook(m *budget.Meter, sums *row) {
	a, b := &c.a, &c.b
	if sums.words != nil {
		schoolbookWords(m, a, b, sums.words)
		return
	}
	each := productSteps(a.total, b.total)
	for i := range a.n {
		start, w := a.cell(i), a.Weight(i)
		for j := range b.n {
			sums.addMul(start+b.cell(j), w, b.Weight(j))
			m.Spend(each)
		}
	}
}

func schoolbookWords(m *budget.Meter, a, b *operand, sums []uint64) {
	type term struct {
		cell   int
		weight uint64
	}
	var room [64]term
	terms := room[:0]
	for j := range b.n {
		terms = append(terms, term{b.cell(j), b.Weight(j).word})
	}
	for i := range a.n {
		out, w := sums[a.cell(i):], a.Weight(i).word
		for _, t := range terms {
			out[t.cell] += w * t.weight
		}
		m.Spend(1 + b.n/stepCost)
	}
}

// window lays out a minus a copy of it just past b's far end; running sums in b's stride finish the product.
func (c *convolution) window(m *budget.Meter, sums *row) {
	a, stride, n := &c.a, c.b.stride, c.cells.n
	reach := stride * c.b.n
	if words := sums.words; words != nil {
		for i := range a.n {
			cell, w := a.cell(i), a.Weight(i).word
			words[cell] += w
			if cell+reach < n {
				words[cell+reach] -= w // wraps round, and back again below
			}
		}
		for cell := stride; cell < n; cell++ {
			words[cell] += words[cell-stride]
		}
		m.Spend(1 + n/4)
		return
	}
	var room big.Int
	each, entering, leaving := 3+sums.total.words()/4, 0, 0
	for cell := range n {
		sum := &sums.bigs[cell]
		before := sum
		if cell >= stride {
			before = &sums.bigs[cell-stride]
		}
		if entering < a.n && a.cell(entering) == cell {
			sum.Add(before, a.Weight(entering).In(&room))
			entering++
		} else {
			sum.Set(before)
		}
		if leaving < a.n && a.cell(leaving)+reach == cell {
			sum.Sub(sum, a.Weight(leaving).In(&room))
			leaving++
		}
		m.Spend(each)
	}
}

func (c *convolution) kronecker(m *budget.Meter, total Weight) row {
	size := total.words()
	needTable(m, 0, float64(total.Bits()))
	x := c.a.packed(size)
	y := x
	if c.a.Dist != c.b.Dist {
		y = c.b.packed(size)
	}
	digits := hugeProduct(m, x, y).Bits()
	sums := row{bigs: make([]big.Int, c.cells.n), total: total}
	for cell := range sums.bigs {
		end := min((cell+1)*size, len(digits))
		sums.bigs[cell].SetBits(digits[cell*size : end : end])
	}
	return sums
}

// packed returns the number that has each weight in its own slot of size words.
func (o *operand) packed(size int) *big.Int {
	digits := make([]big.Word, o.width()*size)
	var room big.Int
	for i := range o.n {
		copy(digits[o.cell(i)*size:], o.Weight(i).In(&room).Bits())
	}
	return new(big.Int).SetBits(digits)
}

const (
	fftFrom      = 1800    // words, from which bigfft beats math/big
	longestPiece = 1 << 19 // words; a product cannot be interrupted, so longer factors are split
)

func hugeProductCost(x, y float64) float64 {
	short, long := min(x, y), max(x, y)
	if short < fftFrom {
		return productCost(x, y)
	}
	const fftCost = 14
	pieces := math.Ceil(short/longestPiece) * math.Ceil(long/longestPiece)
	words := min(short, longestPiece) + min(long, longestPiece)
	return pieces * fftCost * words * math.Log2(words)
}

func hugeProduct(m *budget.Meter, x, y *big.Int) *big.Int {
	if len(x.Bits()) < len(y.Bits()) {
		x, y = y, x
	}
	digits := x.Bits()
	if len(digits) <= longestPiece {
		m.Spend(steps(hugeProductCost(float64(len(digits)), float64(len(y.Bits())))))
		return bigfft.Mul(x, y)
	}
	half := len(digits) / 2
	low := hugeProduct(m, new(big.Int).SetBits(digits[:half:half]), y)
	high := hugeProduct(m, new(big.Int).SetBits(digits[half:]), y)
	return high.Add(high.Lsh(high, uint(half)*bits.UintSize), low)
}
