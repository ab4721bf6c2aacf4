package dist

// The plain twin: a distribution as a list of outcomes with reduced fractions,
// and every operation by its definition.

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

type plain []outcome

type outcome struct{ x, p num.Num }

func newMeter() *budget.Meter { return budget.NewMeter(context.Background(), budget.Limits{}, nil) }

func plainOf(d *Dist) plain {
	var out plain
	for i := range d.Len() {
		out = append(out, outcome{d.number(i), d.Probability(i)})
	}
	return out.merged()
}

func (a plain) merged() plain {
	slices.SortFunc(a, func(p, q outcome) int { return p.x.Cmp(q.x) })
	var out plain
	for _, o := range a {
		if last := len(out) - 1; last >= 0 && out[last].x.Cmp(o.x) == 0 {
			out[last].p = out[last].p.Add(o.p)
		} else {
			out = append(out, o)
		}
	}
	return out
}

func (a plain) with(b plain, f func(x, y num.Num) num.Num) plain {
	var out plain
	for _, p := range a {
		for _, q := range b {
			out = append(out, outcome{f(p.x, q.x), p.p.Mul(q.p)})
		}
	}
	return out.merged()
}

func (a plain) repeat(n int) plain {
	sum := plain{{num.Int(0), num.Int(1)}}
	for range n {
		sum = sum.with(a, num.Num.Add)
	}
	return sum
}

func (a plain) keep(n, keep int, lowest bool) plain {
	var out plain
	var roll func(dice []num.Num, p num.Num)
	roll = func(dice []num.Num, p num.Num) {
		if len(dice) < n {
			for _, o := range a {
				roll(append(slices.Clone(dice), o.x), p.Mul(o.p))
			}
			return
		}
		slices.SortFunc(dice, num.Num.Cmp)
		if !lowest {
			slices.Reverse(dice)
		}
		var sum num.Num
		for _, x := range dice[:min(keep, n)] {
			sum = sum.Add(x)
		}
		out = append(out, outcome{sum, p})
	}
	roll(nil, num.Int(1))
	return out.merged()
}

func (a plain) moments() (mean, variance num.Num) {
	for _, o := range a {
		mean = mean.Add(o.x.Mul(o.p))
	}
	for _, o := range a {
		variance = variance.Add(o.x.Sub(mean).Square().Mul(o.p))
	}
	return mean, variance
}

func (a plain) quantile(q num.Num) num.Num {
	var sum num.Num
	for _, o := range a {
		sum = sum.Add(o.p)
		if sum.Cmp(q) >= 0 {
			return o.x
		}
	}
	panic("the chances do not sum to 1")
}

func indicator(holds num.Order) func(x, y num.Num) num.Num {
	return func(x, y num.Num) num.Num {
		if x.Compare(y)&holds != 0 {
			return num.Int(1)
		}
		return num.Int(0)
	}
}

func near(got, want num.Num) bool {
	return math.Abs(got.Float64()-want.Float64()) <= 1e-9*math.Abs(want.Float64())
}

// checkLaws holds d to what every distribution promises.
func checkLaws(t *testing.T, d *Dist) {
	t.Helper()
	var sum Weight
	for i := range d.Len() {
		w := d.Weight(i)
		if w.IsZero() || w.IsFloat() != d.Total().IsFloat() {
			t.Fatalf("outcome %v has the weight %v of %v", d.Value(i), w.number(), d.Total().number())
		}
		if i > 0 && value.Cmp(d.Value(i-1), d.Value(i)) >= 0 {
			t.Fatalf("%v stands before %v", d.Value(i-1), d.Value(i))
		}
		sum = sum.Add(w)
	}
	if sum.Cmp(d.Total()) != 0 && (!d.isFloat() || !near(sum.number(), d.Total().number())) {
		t.Fatalf("the weights sum to %v, not %v", sum.number(), d.Total().number())
	}
}

// checkSame holds d to the laws and to its plain twin: exactly, or closely in floats.
func checkSame(t *testing.T, name string, d *Dist, want plain) {
	t.Helper()
	checkLaws(t, d)
	got := plainOf(d)
	if !slices.EqualFunc(got, want, func(a, b outcome) bool {
		return a.x.Cmp(b.x) == 0 && (a.p.Cmp(b.p) == 0 || d.isFloat() && near(a.p, b.p))
	}) {
		t.Fatalf("%s:\n got %v\nwant %v", name, got, want)
	}
}

func (o outcome) String() string { return o.x.String() + ": " + o.p.String() }

// randomDist returns an exact numeric distribution in any of its representations.
func randomDist(r *rand.Rand, most int) *Dist {
	m := newMeter()
	n, lo := 1+r.IntN(most), r.Int64N(20)-10
	var outcome func() value.Value
	switch r.IntN(9) {
	case 0:
		return Uniform(m, lo, lo+int64(n-1))
	case 1:
		step := num.Frac(1+r.Int64N(6), 1+r.Int64N(2))
		return Map(m, Uniform(m, lo, lo+int64(n-1)), onNumbers(step.Mul))
	case 2:
		return Chance(num.Frac(r.Int64N(8), 7))
	case 3:
		outcome = func() value.Value { return value.Int(1000 * r.Int64N(9)) }
	case 4:
		outcome = func() value.Value { return value.Int(r.Int64N(1e12) - 1e6) }
	case 5:
		outcome = func() value.Value { return value.Number(num.Frac(r.Int64N(12)-4, 1+r.Int64N(3))) }
	case 6:
		odd := []value.Value{
			value.Bool(true), value.Bool(false), value.Int(1), value.Int(math.MaxInt64), value.Int(-maxKey), value.Int(maxKey),
			value.Number(num.Frac(1, 1<<40)), value.Number(num.Frac(5, 1<<29-3)), value.Number(num.Frac(1, 3)),
		}
		outcome = func() value.Value { return odd[r.IntN(len(odd))] }
	default:
		outcome = func() value.Value { return value.Int(lo + r.Int64N(int64(n)+1)) }
	}
	mixer, bitLen := NewMixer(m), []int{1, 3, 3, 30, 63, 100}[r.IntN(6)]
	for range n {
		mixer.AddValue(randomWeight(r, bitLen), outcome())
	}
	return mixer.Dist()
}

func randomWeight(r *rand.Rand, bitLen int) Weight {
	w := new(big.Int)
	for i := range bitLen {
		w.SetBit(w, i, r.UintN(2))
	}
	return WeightOf(w).Add(W(1))
}

func onNumbers(f func(num.Num) num.Num) func(value.Value) value.Value {
	return func(v value.Value) value.Value {
		x, _ := v.Num()
		return value.Number(f(x))
	}
}

func atLeast(n int64) func(value.Value) bool {
	return func(v value.Value) bool {
		x, _ := v.Num()
		return x.Compare(num.Int(n))&num.Less == 0
	}
}

// inEitherEngine returns d, in floats one time in four.
func inEitherEngine(r *rand.Rand, d *Dist) *Dist {
	if r.IntN(4) == 0 {
		return d.Float()
	}
	return d
}
