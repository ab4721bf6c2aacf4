package dist

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Keys and denominators stay below these, so that sums and differences of keys cannot overflow.
const (
	maxKey         = 1 << 60
	maxDenominator = 1 << 30
)

// A lattice lists exact outcomes as ascending whole keys over one denominator.
// Key i is first + step × offset(i). Moving or scaling one shares its offsets.
type lattice struct {
	n           int
	first, step int64   // step is the greatest that fits, and 0 for a single key
	offsets     []int64 // from 0; nil when they are 0, 1, 2 and so on
	notation
}

// A notation says what keys stand for.
type notation struct {
	den     int64
	boolean bool // the keys 0 and 1 are false and true
}

var (
	wholeNumbers = notation{den: 1}
	booleans     = notation{den: 1, boolean: true}
)

func (t notation) value(key int64) value.Value {
	switch {
	case t.boolean:
		return value.Bool(key != 0)
	case t.den == 1:
		return value.Int(key)
	}
	return value.Number(num.Frac(key, t.den))
}

// join returns a notation that serves for both t and u; the zero notation serves for nothing.
func (t notation) join(u notation) (notation, bool) {
	if t == u || t.den == 0 {
		return u, true
	}
	if t.boolean != u.boolean {
		return t, false
	}
	t.den *= u.den / gcd64(t.den, u.den)
	return t, t.den <= maxDenominator
}

// keyOf returns v as a key in the simplest notation that holds it.
func keyOf(v value.Value) (key int64, t notation, ok bool) {
	key, ok = v.Int()
	if ok {
		return key, wholeNumbers, inRange(key)
	}
	switch v.Kind() {
	case value.KindBool:
		if v.IsTrue() {
			key = 1
		}
		return key, booleans, true
	case value.KindNumber:
		x, _ := v.Num()
		key, t.den, ok = x.Small()
		return key, t, ok && inRange(key) && t.den <= maxDenominator
	}
	return 0, t, false
}

func inRange(key int64) bool { return -maxKey <= key && key <= maxKey }

// scaleKey returns key × factor, for a positive factor, if that is in range.
func scaleKey(key, factor int64) (int64, bool) {
	return key * factor, math.Abs(float64(key))*float64(factor) < maxKey
}

// span returns the lattice of every key from lo to hi in the given step.
func span(lo, hi, step int64, t notation) lattice {
	if lo == hi {
		return lattice{n: 1, first: lo, notation: t}
	}
	// A length beyond an int is refused or handled sparsely all the same.
	return lattice{n: int(min((hi-lo)/step+1, math.MaxInt)), first: lo, step: step, notation: t}
}

// latticeOf returns the lattice of ascending keys, and takes over the slice.
func latticeOf(keys []int64, t notation) lattice {
	return lattice{step: 1, notation: t}.at(keys)
}

// at returns the lattice of the given ascending offsets from l's first key, and takes over the slice.
func (l lattice) at(offsets []int64) lattice {
	base, stride := offsets[0], int64(0)
	for i := 1; i < len(offsets) && stride != 1; i++ {
		stride = gcd64(offsets[i]-offsets[i-1], stride)
	}
	out := lattice{n: len(offsets), first: l.first + l.step*base, step: l.step * stride, notation: l.notation}
	if offsets[out.n-1]-base == stride*int64(out.n-1) {
		return out
	}
	for i := 0; i < out.n && (base != 0 || stride != 1); i++ {
		offsets[i] -= base
		if stride != 1 {
			offsets[i] /= stride
		}
	}
	out.offsets = offsets
	return out
}

// pick returns the keys with the given ascending indexes, and takes over the slice.
func (l *lattice) pick(indexes []int64) lattice {
	if l.offsets != nil {
		for i, index := range indexes {
			indexes[i] = l.offsets[index]
		}
	}
	return l.at(indexes)
}

func (l *lattice) offset(i int) int64 {
	if l.offsets == nil {
		return int64(i)
	}
	return l.offsets[i]
}

func (l *lattice) key(i int) int64 { return l.first + l.step*l.offset(i) }
func (l *lattice) last() int64     { return l.key(l.n - 1) }

// index returns the place of a key that l holds.
func (l *lattice) index(key int64) int {
	offset := key - l.first
	if l.step > 1 {
		offset /= l.step
	}
	if l.offsets == nil {
		return int(offset)
	}
	i, _ := slices.BinarySearch(l.offsets, offset)
	return i
}

// over returns the same outcomes in a notation whose denominator is a multiple of l's.
func (l lattice) over(t notation) (lattice, bool) {
	if l.den == t.den {
		l.notation = t
		return l, true
	}
	factor := t.den / l.den
	first, firstFits := scaleKey(l.first, factor)
	_, lastFits := scaleKey(l.last(), factor)
	l.first, l.step, l.notation = first, l.step*factor, t
	return l, firstFits && lastFits
}

// mirrored returns the lattice of the negated outcomes.
func (l lattice) mirrored() lattice {
	l.first, l.boolean = -l.last(), false
	if l.offsets != nil {
		offsets := make([]int64, l.n)
		for i, offset := range l.offsets {
			offsets[l.n-1-i] = l.offsets[l.n-1] - offset
		}
		l.offsets = offsets
	}
	return l
}

// aligned returns the outcomes of a and b as numbers over one denominator, if both are on lattices.
func aligned(a, b *Dist) (x, y lattice, ok bool) {
	if a.values != nil || b.values != nil {
		return x, y, false
	}
	t, ok := notation{den: a.den}.join(notation{den: b.den})
	if !ok {
		return x, y, false
	}
	x, xFits := a.over(t)
	y, yFits := b.over(t)
	return x, y, xFits && yFits
}
