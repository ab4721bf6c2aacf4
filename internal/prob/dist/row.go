package dist

import (
	"math/big"
	"math/bits"
	"sync"

	"github.com/savant/savant/internal/base/budget"
)

// A row is a table of running sums that will come to a known total. The total
// picks the one representation that is used, and no sum can overflow it.
type row struct {
	words  []uint64
	floats []floatSum
	bigs   []big.Int

	total     Weight
	roundings int64 // the most of any float term
	room      *multiplier
	lent      *[lentWords]uint64
}

// Short rows of words are reused, since a sweep makes several for each cell.
const lentWords = 2048

var wordRows = sync.Pool{New: func() any { return new([lentWords]uint64) }}

func newRow(m *budget.Meter, n int, total Weight) row {
	r := row{total: total}
	if total.isWord() && n <= lentWords {
		r.lent = wordRows.Get().(*[lentWords]uint64)
		r.words = r.lent[:n]
		clear(r.words)
		return r
	}
	m.NeedBits(float64(total.Bits()))
	m.NeedBytes(float64(n) * (outcomeSize + float64(total.Bits())/8))
	switch {
	case total.isWord():
		r.words = make([]uint64, n)
	case total.IsFloat():
		r.floats = make([]floatSum, n)
	default:
		size := total.words() + 1 // math/big wants room for a carry
		digits := make([]big.Word, n*size)
		r.bigs, r.room = make([]big.Int, n), new(multiplier)
		for i := range r.bigs {
			r.bigs[i].SetBits(digits[i*size : i*size : (i+1)*size])
		}
	}
	return r
}

// release ends the use of r.
func (r *row) release() {
	if r.lent != nil {
		wordRows.Put(r.lent)
	}
}

// addMul adds a × b to sum i.
func (r *row) addMul(i int, a, b Weight) {
	if r.words != nil {
		r.words[i] += a.word * b.word
		return
	}
	r.addMulWide(i, a, b)
}

func (r *row) addMulWide(i int, a, b Weight) {
	if r.floats != nil {
		r.floats[i].add(product(a, b))
		r.roundings = max(r.roundings, a.Roundings()+b.Roundings()+1)
		return
	}
	r.room.addMul(&r.bigs[i], a, b)
}

// at returns sum i, which is good until that sum next changes.
func (r *row) at(i int) Weight {
	if r.words != nil {
		return Weight{word: r.words[i]}
	}
	return r.wideAt(i)
}

func (r *row) wideAt(i int) Weight {
	if r.floats != nil {
		return FloatWeight(r.floats[i].sum, r.roundings+2)
	}
	return WeightOf(&r.bigs[i])
}

// dist ends the use of r, and returns the distribution that has its sums as the weights of l.
func (r *row) dist(m *budget.Meter, l lattice) *Dist {
	count := r.positive()
	m.NeedOutcomes(float64(count))
	d := &Dist{lattice: l, total: r.total}
	if r.total != W(uint64(count)) {
		d.weights = make([]Weight, count)
	}
	if count == l.n {
		for i := range d.weights {
			d.weights[i] = r.at(i)
		}
	} else {
		indexes := r.positiveIndexes(count)
		for i := range d.weights {
			d.weights[i] = r.at(int(indexes[i]))
		}
		d.lattice = l.pick(indexes)
	}
	r.release()
	return d
}

// positive counts the sums that are not zero.
func (r *row) positive() int {
	count := 0
	for _, word := range r.words {
		count += sign(word)
	}
	for _, f := range r.floats {
		if f.sum != 0 {
			count++
		}
	}
	for i := range r.bigs {
		count += r.bigs[i].Sign()
	}
	return count
}

// positiveIndexes returns where the count sums that are not zero stand.
func (r *row) positiveIndexes(count int) []int64 {
	indexes := make([]int64, count)
	for i, found := 0, 0; found < count; i++ {
		indexes[found] = int64(i)
		if r.words != nil {
			found += sign(r.words[i])
		} else if !r.wideAt(i).IsZero() {
			found++
		}
	}
	return indexes
}

// sign returns 0 or 1 without a branch, since the gaps in a row are hard to predict.
func sign(word uint64) int { return int((word | -word) >> 63) }

// ranges adds weights to whole runs of an empty row. Exact weights go into a difference array. Floats must not
// be subtracted, so for them a run is the union of a few aligned blocks, which are the nodes of a binary
// tree over the row; flush hands each node's sum down.
type ranges struct {
	leaves row // which is the caller's again after flush
	nodes  row // node i covers nodes 2i and 2i+1; leaf j is node n+j
	n      int
}

func newRanges(m *budget.Meter, leaves row, n int) ranges {
	if leaves.floats == nil {
		return ranges{leaves: leaves, n: n}
	}
	return ranges{leaves: leaves, nodes: newRow(m, n, leaves.total), n: n}
}

// add adds w to the sums from index lo up to hi.
func (t *ranges) add(m *budget.Meter, lo, hi int, w Weight) {
	if t.leaves.floats == nil {
		m.Spend(2 + w.words()/2)
		t.leaves.addMul(lo, w, W(1))
		if hi < t.n {
			t.leaves.subtract(hi, w)
		}
		return
	}
	m.Spend(bits.Len(uint(hi - lo)))
	for lo, hi = lo+t.n, hi+t.n; lo < hi; lo, hi = (lo+1)/2, hi/2 {
		if lo%2 == 1 {
			t.addToNode(lo, w)
		}
		if hi%2 == 1 {
			t.addToNode(hi-1, w)
		}
	}
}

func (t *ranges) addToNode(node int, w Weight) {
	if node < t.n {
		t.nodes.addMul(node, w, W(1))
	} else {
		t.leaves.addMul(node-t.n, w, W(1))
	}
}

func (t *ranges) flush(m *budget.Meter) row {
	if t.leaves.floats == nil {
		t.leaves.accumulate(m)
		return t.leaves
	}
	for node := 1; node < t.n; node++ {
		if w := t.nodes.at(node); !w.IsZero() {
			t.addToNode(2*node, w)
			t.addToNode(2*node+1, w)
			m.Spend(1)
		}
	}
	return t.leaves
}

// subtract takes w from an exact sum, which may wrap round or be negative until accumulate.
func (r *row) subtract(i int, w Weight) {
	if r.words != nil {
		r.words[i] -= w.word
		return
	}
	r.bigs[i].Sub(&r.bigs[i], w.In(&r.room.x))
}

// accumulate turns exact differences into their running sums.
func (r *row) accumulate(m *budget.Meter) {
	m.Spend(len(r.words) / 4)
	for i := 1; i < len(r.words); i++ {
		r.words[i] += r.words[i-1]
	}
	for i := 1; i < len(r.bigs); i++ {
		r.bigs[i].Add(&r.bigs[i], &r.bigs[i-1])
		m.Spend(1 + r.total.words()/4)
	}
}
