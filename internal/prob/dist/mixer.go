package dist

import (
	"slices"
	"sync"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
)

// Mixer builds a mixture: one of its parts, chosen with odds in proportion to their weights.
//
// It holds the parts until it is asked for the result, so that their common
// denominator is found once. When they take too much room, it folds them into one.
type Mixer struct {
	meter  *budget.Meter
	parts  []part
	points []point
	keys   []int64 // of the points, while they are being placed
	held   int     // roughly the words that the parts and points keep alive
	folded int     // what was held after the last fold
	float  bool    // some part or weight is a float
}

type part struct {
	weight Weight // of the part; later the factor for each of its weights
	dist   *Dist
	keys   lattice // dist's, in the mixture's notation
}

type point struct {
	weight Weight
	value  value.Value
}

// The Mixer folds when it holds this many words more than thrice its last result.
const foldAfter = 1 << 20

// NewMixer returns an empty Mixer.
func NewMixer(m *budget.Meter) *Mixer { return &Mixer{meter: m} }

var spareMixers = sync.Pool{New: func() any { return new(Mixer) }}

// BorrowMixer returns an empty Mixer that has room from earlier use. Its last call is Finish.
func BorrowMixer(m *budget.Meter) *Mixer {
	x := spareMixers.Get().(*Mixer)
	x.meter = m
	return x
}

// Finish is Dist for a borrowed Mixer, which it gives back.
func (x *Mixer) Finish() *Dist {
	d := x.Dist()
	x.meter = nil
	spareMixers.Put(x)
	return d
}

// Add adds the part d with relative weight w.
func (x *Mixer) Add(w Weight, d *Dist) {
	if w.IsZero() {
		return
	}
	x.float = x.float || d.isFloat()
	if d.n == 1 {
		x.AddValue(w, d.Value(0))
		return
	}
	if len(x.parts) == cap(x.parts) {
		x.parts = slices.Grow(x.parts, 2*len(x.parts)) // append would copy a long list many times over
	}
	x.parts = append(x.parts, part{weight: w, dist: d})
	x.hold(w, d.size())
}

// AddValue adds the outcome v with relative weight w.
func (x *Mixer) AddValue(w Weight, v value.Value) {
	if !w.IsZero() {
		x.points = append(x.points, point{w, v})
		x.hold(w, 8)
	}
}

// size estimates the words that d keeps alive.
func (d *Dist) size() int {
	return 32 + len(d.offsets) + 3*len(d.values) + len(d.weights)*(2+d.total.words())
}

func (x *Mixer) hold(w Weight, words int) {
	if !w.isWord() {
		x.float = x.float || w.IsFloat()
		words += w.words()
	}
	x.meter.Spend(1)
	x.held += words
	if x.held > foldAfter+3*x.folded {
		sum := x.weight()
		d := x.Dist()
		x.parts, x.float = append(x.parts, part{weight: sum, dist: d}), d.isFloat()
		x.held, x.folded = d.size(), d.size()
	}
}

// weight returns the sum of the weights added.
func (x *Mixer) weight() Weight {
	var sum Accumulator
	for i := range x.parts {
		sum.Add(x.parts[i].weight)
	}
	for i := range x.points {
		sum.Add(x.points[i].weight)
	}
	return sum.peek()
}

// Dist returns the mixture, or nil if nothing was added, and empties the Mixer.
// If each part's total divides its weight, the result's total is the sum of the weights.
// Tails that are open in the same direction become one.
func (x *Mixer) Dist() *Dist {
	if len(x.parts)+len(x.points) == 0 {
		return nil
	}
	defer x.reset()
	total, grown := x.weight(), false
	if x.float {
		total = x.scaleFloats(total)
	} else if len(x.parts) > 0 {
		scale := x.scaleExactly()
		total, grown = total.Mul(scale), !scale.isOne()
	}
	var d *Dist
	if len(x.points) == 0 && len(x.parts) == 1 && (grown || x.parts[0].dist.total.Cmp(total) == 0) {
		d = x.parts[0].dist
	} else if t, ok := x.findKeys(); !ok {
		d = x.mixValues(total)
	} else if len(x.parts) == 0 && ascends(x.keys) {
		d = x.listKeys(t, total)
	} else {
		d = x.mixKeys(x.cells(t), total)
	}
	if grown {
		return d.reduced(x.meter)
	}
	return d
}

func (x *Mixer) reset() {
	clear(x.parts)
	clear(x.points)
	x.parts, x.points, x.held, x.folded, x.float = x.parts[:0], x.points[:0], 0, 0, false
}

// scaleExactly turns each weight into a whole factor for its part's weights.
// It returns the least number by which the total must grow to allow that.
func (x *Mixer) scaleExactly() Weight {
	var room [8]Weight
	lacking, scale := room[:0], W(1) // what each weight lacks to be a multiple of its part's total
	for i := range x.parts {
		p := &x.parts[i]
		common := GCD(p.weight, p.dist.total)
		p.weight = p.weight.Quo(common)
		lacking = append(lacking, p.dist.total.Quo(common))
		scale = LCM(scale, lacking[i])
		x.meter.NeedBits(float64(scale.Bits()))
		x.meter.Spend(productSteps(p.weight, common) + productSteps(scale, lacking[i]))
	}
	if scale.isOne() {
		return scale
	}
	x.meter.NeedBytes(float64(len(x.parts)+len(x.points)) * float64(scale.Bits()) / 8)
	for i := range x.parts {
		p := &x.parts[i]
		x.meter.Spend(productSteps(p.weight, scale))
		p.weight = p.weight.Mul(scale.Quo(lacking[i]))
	}
	for i := range x.points {
		p := &x.points[i]
		x.meter.Spend(productSteps(p.weight, scale))
		p.weight = p.weight.Mul(scale)
	}
	return scale
}

// scaleFloats turns each weight into a float factor, and returns the mixture's total.
func (x *Mixer) scaleFloats(sum Weight) Weight {
	unit := W(1)
	if !sum.isWord() && !sum.IsFloat() {
		unit = sum // it may be beyond the range of floats
	}
	for i := range x.parts {
		p := &x.parts[i]
		p.dist = p.dist.Float()
		p.weight = shareWeight(p.weight, unit).Quo(p.dist.total)
	}
	for i := range x.points {
		x.points[i].weight = shareWeight(x.points[i].weight, unit)
	}
	return shareWeight(sum, unit)
}

// Weighted returns the distribution that gives each value its weight.
func Weighted(m *budget.Meter, values []value.Value, weights []Weight) *Dist {
	mixer := NewMixer(m)
	for i, weight := range weights {
		mixer.AddValue(weight, values[i])
	}
	return mixer.Dist()
}
