package pool

// Each node has a row of weights, one cell for each total. All cells have the
// width of the grand total, so none can overflow into the next, and a whole row
// can be multiplied and added as if it were one long number. Totals outside a
// node's window are added to the cell at its edge.

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/savant/savant/internal/prob/dist"
)

// arithmetic is how rows of cells are computed with.
type arithmetic[T any] interface {
	Width() int
	// AppendDigits appends a weight as a factor, which may be shorter than a cell.
	AppendDigits(digits []T, w dist.Weight) []T
	Weight(cell []T) dist.Weight
	// AddMul adds x × factor to the start of z.
	AddMul(z, x, factor []T)
	// Scatter is AddMul from one cell along each edge, to rows that are one cell each.
	Scatter(cells, x []T, edges []edge, factors [][]T)
	// EndLayer is told the most additions that any cell of a layer has had.
	EndLayer(additions func() int64)
}

// rows holds the cells of one layer's nodes.
type rows[T any] struct {
	spans  []span
	starts []int // of each node's cells, and then the end of the last
	cells  []T
}

func (r *rows[T]) of(node int) []T { return r.cells[r.starts[node]:r.starts[node+1]] }

type pusher[T any] struct {
	*graph
	arithmetic[T]
	size     int // of a cell
	one      []T
	from, to rows[T]
	factors  [][]T // by way, for the layer at hand
	digits   []T   // of the factors
	// The running sums of the row at hand, from each end.
	below, above []T
}

func push[T any](g *graph, a arithmetic[T]) Verdict {
	p := &pusher[T]{graph: g, arithmetic: a, size: a.Width(), one: a.AppendDigits(nil, dist.W(1))}
	p.factors = make([][]T, g.wayCount)
	p.from = rows[T]{[]span{{}}, []int{0, p.size}, make([]T, p.size)}
	copy(p.from.cells, p.one)
	for i := range g.layers {
		g.meter.Report("weighing faces", int64(i), int64(len(g.layers)))
		if !p.layOut(&g.layers[i]) {
			return Sparse
		}
		p.weigh(&g.layers[i])
		p.spread(&g.layers[i])
		a.EndLayer(func() int64 { return p.additions(&g.layers[i]) })
		p.from, p.to, g.layers[i] = p.to, p.from, layer{}
	}
	for i, node := range g.nodes {
		_, state := unpair(node)
		for row, total := p.from.of(i), p.from.spans[i].lo; len(row) > 0; row, total = row[p.size:], total+1 {
			if w := a.Weight(row[:p.size]); !w.IsZero() {
				g.fold.End(state, total*g.stride, w)
			}
		}
	}
	return Done
}

// layOut makes room for the rows of a layer's targets. It reports false if they would be mostly empty.
func (p *pusher[T]) layOut(l *layer) bool {
	spans := slices.Grow(p.to.spans[:0], l.targets)[:l.targets]
	for i := range spans {
		spans[i] = span{math.MaxInt64, math.MinInt64}
	}
	arriving := 0.0
	for node, edges := range l.edges {
		from := p.from.spans[node]
		for _, e := range edges {
			to := &spans[e.to]
			to.lo, to.hi = min(to.lo, from.lo+int64(e.gain)), max(to.hi, from.hi+int64(e.gain))
		}
		arriving += float64(len(edges)) * float64(from.hi-from.lo+1)
	}
	starts, cells := append(p.to.starts[:0], 0), 0.0
	for i, to := range spans {
		if l.windows != nil {
			window := l.windows[i]
			spans[i] = span{min(max(to.lo, window.lo), window.hi), min(max(to.hi, window.lo), window.hi)}
		}
		length := spans[i].hi - spans[i].lo + 1
		starts = append(starts, starts[i]+int(length)*p.size)
		cells = cells + float64(length)
	}
	const emptiest, harmless = 32, 1 << 14
	if cells > emptiest*arriving+harmless {
		return false
	}
	p.meter.NeedBytes(p.bytes + 2*8*cells*float64(p.size))
	if need := starts[l.targets]; need > cap(p.to.cells) {
		p.to.cells = make([]T, need, 2*need)
	} else {
		p.to.cells = p.to.cells[:need]
		clear(p.to.cells)
	}
	p.to.spans, p.to.starts = spans, starts
	return true
}

// weigh finds the factors of a layer's ways.
func (p *pusher[T]) weigh(l *layer) {
	clear(p.factors)
	p.digits = p.digits[:0]
	for _, edges := range l.edges {
		for _, e := range edges {
			if p.factors[e.way] == nil {
				if cap(p.digits)-len(p.digits) < p.size { // the factors so far keep the old room
					p.digits = make([]T, 0, 2*cap(p.digits)+p.size)
				}
				start := len(p.digits)
				p.digits = p.AppendDigits(p.digits, l.weigh(e.way))
				p.factors[e.way] = p.digits[start:]
			}
		}
	}
}

func (p *pusher[T]) spread(l *layer) {
	size := p.size
	for node, edges := range l.edges {
		row, from := p.from.of(node), p.from.spans[node]
		p.meter.Spend(len(edges) * (1 + len(row)/4))
		if p.stride == 0 { // nothing is gained anywhere
			p.Scatter(p.to.cells, row, edges, p.factors)
			continue
		}
		length := from.hi - from.lo + 1
		p.below, p.above = p.below[:0], p.above[:0]
		for _, e := range edges {
			factor, target, to := p.factors[e.way], p.to.of(int(e.to)), p.to.spans[e.to]
			first := from.lo + int64(e.gain) - to.lo // the cell of the target that the row starts at
			under := int(min(max(-first, 0), length))
			over := int(min(max(from.hi+int64(e.gain)-to.hi, 0), length))
			if inside := row[under*size : max(len(row)-over*size, under*size)]; len(inside) > 0 {
				p.AddMul(target[int(max(first, 0))*size:], inside, factor)
			}
			if under > 0 {
				p.AddMul(target, p.sum(&p.below, row, under, false), factor)
			}
			if over > 0 {
				p.AddMul(target[len(target)-size:], p.sum(&p.above, row, over, true), factor)
			}
		}
	}
}

func (p *pusher[T]) additions(l *layer) (most int64) {
	const perEdge = 2
	arrivals := make([]int64, l.targets+1)
	for _, edges := range l.edges {
		for _, e := range edges {
			arrivals[e.to] += perEdge
		}
	}
	for i := 0; l.windows != nil && i < len(p.from.spans); i++ {
		most = max(most, p.from.spans[i].hi-p.from.spans[i].lo)
	}
	return most + slices.Max(arrivals)
}

// sum returns the sum of the first or last n cells of a row, and keeps the running sums on the way.
func (p *pusher[T]) sum(sums *[]T, row []T, n int, fromEnd bool) []T {
	size := p.size
	if len(row) == size {
		return row
	}
	for at := len(*sums); at < n*size; at += size {
		if fromEnd {
			*sums = append(*sums, row[len(row)-at-size:len(row)-at]...)
		} else {
			*sums = append(*sums, row[at:at+size]...)
		}
		if at > 0 {
			p.AddMul((*sums)[at:], (*sums)[at-size:at], p.one)
		}
	}
	return (*sums)[(n-1)*size : n*size]
}

// leastChance stands for anything that is possible, but too unlikely for a float.
const leastChance = 1e-305

// floats counts the roundings of the layers that have ended, and the most of any factor in the one at hand.
type floats struct{ roundings, inLayer int64 }

func (*floats) Width() int { return 1 }

func (f *floats) Weight(cell []float64) dist.Weight { return dist.FloatWeight(cell[0], f.roundings) }

func (f *floats) AppendDigits(digits []float64, w dist.Weight) []float64 {
	f.inLayer = max(f.inLayer, w.Roundings())
	return append(digits, w.Float64())
}

func (f *floats) EndLayer(additions func() int64) {
	f.roundings, f.inLayer = min(f.roundings+f.inLayer+additions()+1, dist.Unproved), 0
}

// AddMul lets nothing that is possible vanish, so that underflow never changes the least or the most.
func (*floats) AddMul(z, x, factor []float64) {
	for i, chance := range x {
		if chance > 0 {
			z[i] += max(chance*factor[0], leastChance)
		}
	}
}

func (f *floats) Scatter(cells, x []float64, edges []edge, factors [][]float64) {
	for _, e := range edges {
		f.AddMul(cells[e.to:], x, factors[e.way])
	}
}

// words is the arithmetic of natural numbers with that many words.
type words int

func newWords(total dist.Weight) words { return words(len(total.Big().Bits())) }

func (w words) Width() int { return int(w) }

func (words) EndLayer(func() int64) {}

func (words) AppendDigits(digits []big.Word, w dist.Weight) []big.Word {
	if n, ok := w.Uint64(); ok && n <= math.MaxUint {
		return append(digits, big.Word(n))
	}
	return append(digits, w.Big().Bits()...)
}

func (words) Weight(cell []big.Word) dist.Weight {
	for len(cell) > 1 && cell[len(cell)-1] == 0 {
		cell = cell[:len(cell)-1]
	}
	if len(cell) == 1 {
		return dist.W(uint64(cell[0]))
	}
	return dist.WeightOf(new(big.Int).SetBits(slices.Clone(cell)))
}

func (words) AddMul(z, x, factor []big.Word) { addMul(z, significant(x), factor) }

func (w words) Scatter(cells, x []big.Word, edges []edge, factors [][]big.Word) {
	x = significant(x)
	for _, e := range edges {
		addMul(cells[int(e.to)*int(w):], x, factors[e.way])
	}
}

// significant returns a number without its leading zeros.
func significant(x []big.Word) []big.Word {
	for len(x) > 0 && x[len(x)-1] == 0 {
		x = x[:len(x)-1]
	}
	return x
}

// addMul adds x × y to z, which has room for the sum.
func addMul(z, x, y []big.Word) {
	if len(x) < len(y) {
		x, y = y, x
	}
	for i, word := range y {
		carry := dist.AddMulWord(z[i:i+len(x)], x, uint(word))
		for j := i + len(x); carry != 0; j++ {
			var sum uint
			sum, carry = bits.Add(uint(z[j]), carry, 0)
			z[j] = big.Word(sum)
		}
	}
}
