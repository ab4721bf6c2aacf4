package markov

// Exact numbers without a fraction for each state.
//
// Every number is a whole numerator over one shared denominator. When a
// division does not come out, the denominator takes on the missing factor, and
// a new epoch begins. A number remembers its epoch, and catches up with the
// factors that it has missed when it is next used. So nothing is ever reduced,
// and the denominator stays close to the least that serves.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov/linear"
)

type scaled struct {
	numerator big.Int
	epoch     int32
}

// growth is the factor by which the denominator grew from one epoch until a later one.
type growth struct {
	factor *big.Int
	until  int32
}

type exact struct {
	m           *budget.Meter
	solvers     solvers[linear.Exact]
	denominator big.Int
	growths     []growth       // from each past epoch
	missed      map[uint64]int // how often each small factor was missing

	product, rest, factor big.Int
	term                  scaled
	numerators            []*big.Int
}

func newExact(m *budget.Meter, g *Graph, direction linear.Direction) *exact {
	a := &exact{m: m, missed: map[uint64]int{}}
	a.denominator.SetInt64(1)
	a.solvers = solvers[linear.Exact]{g: g, prepare: func(p *component) linear.Exact {
		totals := make([]*big.Int, len(p.nodes))
		for at, v := range p.nodes {
			totals[at] = g.rollAt(v).total
		}
		return linear.NewExact(m, totals, g.movesWithin(p), direction)
	}}
	return a
}

// movesWithin lists the edges that stay in a component.
func (g *Graph) movesWithin(p *component) linear.Moves[*big.Int] {
	return func(visit func(from, to int32, weight *big.Int)) {
		for from, v := range p.nodes {
			for i, e := range g.edges(v) {
				if to := p.inside(e); to >= 0 {
					visit(int32(from), to, g.rollAt(v).weights[i])
				}
			}
		}
	}
}

func (a *exact) now() int32 { return int32(len(a.growths)) }

// current brings x into the present epoch, and returns its numerator.
func (a *exact) current(x *scaled) *big.Int {
	if int(x.epoch) != len(a.growths) {
		a.catchUp(x)
	}
	return &x.numerator
}

func (a *exact) catchUp(x *scaled) {
	if x.numerator.Sign() != 0 {
		x.numerator.Set(a.product.Mul(&x.numerator, a.growthSince(x.epoch)))
	}
	x.epoch = a.now()
}

// growthSince multiplies up the growths from an epoch, and keeps the product as a short cut.
func (a *exact) growthSince(epoch int32) *big.Int {
	since := &a.growths[epoch]
	for since.until != a.now() {
		next := a.growths[since.until]
		*since = growth{new(big.Int).Mul(since.factor, next.factor), next.until}
		a.m.Spend(4 + len(since.factor.Bits())*len(next.factor.Bits())/16)
	}
	a.m.Spend(len(since.factor.Bits()) * len(a.denominator.Bits()) / 16)
	return since.factor
}

// grow starts an epoch whose denominator has at least the missing factor, and returns what else it took on.
// A small factor that was missing before is taken several times over, as every epoch has a cost.
func (a *exact) grow(missing *big.Int) (extra *big.Int) {
	extra = big.NewInt(1)
	if missing.IsUint64() {
		for range min(a.missed[missing.Uint64()], 64/missing.BitLen()-1) {
			extra.Mul(extra, missing)
		}
		a.missed[missing.Uint64()]++
	}
	a.beginEpoch(new(big.Int).Mul(missing, extra))
	return extra
}

// beginEpoch multiplies the denominator by a factor, which it keeps.
func (a *exact) beginEpoch(factor *big.Int) {
	a.m.NeedBits(float64(a.denominator.BitLen() + factor.BitLen()))
	a.denominator.Set(a.product.Mul(&a.denominator, factor))
	a.growths = append(a.growths, growth{factor, a.now() + 1})
}

// divideAll divides numbers of the present epoch by a positive divisor.
func (a *exact) divideAll(divisor *big.Int, xs ...*scaled) {
	var extras *big.Int // what the denominator has taken on, other than factors of the divisor
	for _, x := range xs {
		n := &x.numerator
		if extras != nil {
			n.Set(a.product.Mul(n, extras))
		}
		a.m.Spend(3 + len(n.Bits())*len(divisor.Bits())/3)
		n.QuoRem(n, divisor, &a.rest)
		if a.rest.Sign() != 0 {
			// x = n + rest/divisor, of which only the second term has a denominator.
			common := new(big.Int).GCD(nil, nil, &a.rest, divisor)
			missing := new(big.Int).Quo(divisor, common)
			extra := a.grow(missing)
			a.product.Mul(n, missing)
			n.Mul(a.product.Add(&a.product, a.rest.Quo(&a.rest, common)), extra)
			divisor = common
			if extras != nil {
				extra.Mul(extra, extras)
			}
			extras = extra
		}
		x.epoch = a.now()
	}
}

func (a *exact) SetOne(x *scaled) {
	x.numerator.Set(&a.denominator)
	x.epoch = a.now()
}

func (*exact) SetZero(x *scaled) { x.numerator.SetUint64(0) }

func (a *exact) Add(to, from *scaled) { to.numerator.Add(a.current(to), a.current(from)) }

func (a *exact) addProduct(to, from *scaled, factor *big.Int) {
	sum, n := a.current(to), a.current(from)
	a.m.Spend(2 + len(n.Bits())/8)
	a.addTimes(sum, n, factor)
}

// addTimes adds n times a factor to sum. A nil factor is 1.
func (a *exact) addTimes(sum, n, factor *big.Int) {
	switch {
	case factor != nil && len(factor.Bits()) == 1 && len(n.Bits()) <= fewWords && min(sum.Sign(), n.Sign(), factor.Sign()) >= 0:
		addShortProduct(sum, n.Bits(), factor.Bits()[0])
	case factor == nil || isOne(factor):
		sum.Add(sum, n)
	case sum.Sign() == 0:
		sum.Mul(n, factor)
	default:
		sum.Add(sum, a.product.Mul(n, factor))
	}
}

// Up to this length, one pass in place is quicker than a product and then a sum.
const fewWords = 24

// addShortProduct adds x × y to a sum that is not negative.
func addShortProduct(sum *big.Int, x []big.Word, y big.Word) {
	z := sum.Bits()
	if len(z) < len(x) {
		const spare = 4
		used := len(z)
		z = slices.Grow(z, len(x)-used+spare)[:len(x)]
		clear(z[used:])
	}
	carry := dist.AddMulWord(z[:len(x)], x, uint(y))
	for i := len(x); carry != 0 && i < len(z); i++ {
		var word uint
		word, carry = bits.Add(uint(z[i]), carry, 0)
		z[i] = big.Word(word)
	}
	if carry != 0 {
		z = append(z, big.Word(carry))
	}
	if len(z) != len(sum.Bits()) {
		sum.SetBits(z)
	}
}

func (a *exact) AddShare(to, from *scaled, r *roll, i int) { a.addProduct(to, from, r.weights[i]) }

func (a *exact) Scatter(targets []*scaled, from *scaled, r *roll) {
	n := a.current(from)
	a.m.Spend(len(targets) * (2 + len(n.Bits())/8))
	digits := n.Bits()
	isShort := r.words != nil && n.Sign() >= 0 && len(digits) <= fewWords
	for i, to := range targets {
		if to == nil {
			continue
		}
		sum := a.current(to)
		if isShort && sum.Sign() >= 0 {
			addShortProduct(sum, digits, r.words[i])
		} else {
			a.addTimes(sum, n, r.weights[i])
		}
	}
}

func (a *exact) Gather(to *scaled, sources []*scaled, r *roll) {
	for i, from := range sources {
		if from != nil {
			a.AddShare(to, from, r, i)
		}
	}
}

func (a *exact) AddMultiple(to, from *scaled, factor num.Num) {
	if whole, ok := factor.Int64(); ok {
		a.addProduct(to, from, a.factor.SetInt64(whole))
		return
	}
	fraction := factor.Rat()
	a.SetZero(&a.term)
	a.addProduct(&a.term, from, fraction.Num())
	a.divideAll(fraction.Denom(), &a.term)
	a.Add(to, &a.term)
}

func (a *exact) Divide(x *scaled, r *roll) {
	if !isOne(r.total) {
		a.current(x)
		a.divideAll(r.total, x)
	}
}

func (a *exact) Solve(p *component, x []*scaled) {
	a.numerators = a.numerators[:0]
	for _, cell := range x {
		a.numerators = append(a.numerators, a.current(cell))
	}
	a.divideAll(a.solvers.of(p).Solve(a.numerators), x...)
}

func (a *exact) Compare(x, y *scaled) int { return a.current(x).Cmp(a.current(y)) }

func (a *exact) Number(x *scaled) num.Num { return a.fraction(a.current(x), &a.denominator) }

func (a *exact) Quotient(x, y *scaled) num.Num { return a.fraction(a.current(x), a.current(y)) }

func (a *exact) fraction(n, d *big.Int) num.Num {
	a.m.Spend(len(d.Bits()) * (10 + len(d.Bits())/4))
	return num.FromBig(n, d)
}

func (a *exact) Weight(x *scaled) dist.Weight { return dist.WeightOf(new(big.Int).Set(a.current(x))) }

func (a *exact) Bytes() int { return 64 + a.denominator.BitLen()/8 }

func (a *exact) Float(x *scaled) float64 { return ratio(a.current(x), &a.denominator) }
