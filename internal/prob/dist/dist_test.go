package dist

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

func TestKernelsAgreeWithPlainTwins(t *testing.T) {
	r, m := rand.New(rand.NewPCG(2, 1)), newMeter()
	for range 800 {
		a, b := randomDist(r, 24), randomDist(r, 8)
		if r.IntN(2) == 0 {
			a, b = b, a
		}
		x, y := plainOf(a), plainOf(b)
		a, b = inEitherEngine(r, a), inEitherEngine(r, b)
		checkSame(t, "Float", a, x)
		checkSame(t, "Add", Add(m, a, b), x.with(y, num.Num.Add))
		checkSame(t, "Neg", Add(m, a, Neg(m, b)), x.with(y, num.Num.Sub))
		checkSame(t, "Max", Max(m, a, b), x.with(y, num.Num.Max))
		checkSame(t, "Min", Min(m, a, b), x.with(y, num.Num.Min))
		checkSame(t, "Map", Map(m, a, onNumbers(num.Num.Abs)), x.with(y, func(x, _ num.Num) num.Num { return x.Abs() }))
		holds := num.Order(1 + r.IntN(6))
		checkSame(t, "Compare", Compare(m, a, b, holds), x.with(y, indicator(holds)))
		for range 3 { // the later ones use the running sums
			at := pointAt(x[r.IntN(len(x))].x.Add(num.Frac(r.Int64N(3)-1, 2)))
			checkSame(t, "Compare with a point", Compare(m, at, a, holds), plainOf(at).with(x, indicator(holds)))
		}
	}
}

func TestEveryMethodOfConvolutionAgrees(t *testing.T) {
	r, m := rand.New(rand.NewPCG(3, 1)), newMeter()
	for tried := 0; tried < 300; {
		a, b := randomDist(r, 20), randomDist(r, 20)
		x, y, ok := alignedForSum(a, b)
		if !ok || a.n == 1 || b.n == 1 || newConvolution(a, b, x, y).cells.n > 20000 {
			continue
		}
		tried++
		want := plainOf(a).with(plainOf(b), num.Num.Add)
		for _, c := range []convolution{newConvolution(a, b, x, y), newConvolution(a.Float(), b.Float(), x, y)} {
			checkSame(t, "sparse", c.run(m, sparse), want)
			checkSame(t, "schoolbook", c.run(m, schoolbook), want)
			if c.b.isRange() {
				checkSame(t, "window", c.run(m, window), want)
			}
			if !c.a.isFloat() {
				checkSame(t, "kronecker", c.run(m, kronecker), want)
			}
		}
	}
}

func TestHugeProductsAreSplit(t *testing.T) {
	x, y := new(big.Int).Lsh(big.NewInt(3), 64*longestPiece), W(7).Pow(300).Big()
	x.Sub(x, y)
	if hugeProduct(newMeter(), y, x).Cmp(new(big.Int).Mul(x, y)) != 0 {
		t.Error("the pieces do not add up to the product")
	}
}

func TestRepeatAgreesWithPlainTwin(t *testing.T) {
	r, m := rand.New(rand.NewPCG(4, 1)), newMeter()
	for range 300 {
		d, n := randomDist(r, 4), r.IntN(8)
		checkSame(t, "Repeat", Repeat(m, inEitherEngine(r, d), int64(n)), plainOf(d).repeat(n))
	}
}

func TestLongSumsAgreeWithSchoolbook(t *testing.T) {
	m := newMeter()
	floor := func(lo int64) func(value.Value) value.Value { return onNumbers(num.Int(lo).Max) }
	dice := []*Dist{
		Uniform(m, 1, 6), Uniform(m, -3, 40), Map(m, Uniform(m, 1, 20), floor(4)), Map(m, Uniform(m, 1, 6), onNumbers(num.Num.Square)),
		Repeat(m, Uniform(m, 1, 4), 2), Map(m, Uniform(m, 1, 5), onNumbers(num.Frac(3, 2).Mul)), Binomial(m, 20, num.Frac(1, 3), false),
		Filter(m, Uniform(m, 1, 24), func(v value.Value) bool { return !atLeast(9)(v) || atLeast(13)(v) }),
	}
	const n = 26
	for _, die := range dice {
		want := die
		for range n - 1 {
			c := newConvolution(want, die, want.lattice, die.lattice)
			want = c.run(m, schoolbook)
		}
		twin := plainOf(want)
		cells, _ := die.multiplied(n)
		checkSame(t, "recurrence", newRecurrence(die, n).solve(m, cells, die.total.Pow(n)), twin)
		checkSame(t, "power", power(m, die, n, Add), twin)
		checkSame(t, "Repeat", Repeat(m, die, n), twin)
		checkSame(t, "Repeat in floats", Repeat(m, die.Float(), n), twin)
	}
}

func TestKeepAgreesWithEveryRoll(t *testing.T) {
	r, m := rand.New(rand.NewPCG(5, 1)), newMeter()
	for range 300 {
		d, n, lowest := randomDist(r, 4), 1+r.IntN(5), r.IntN(2) == 0
		keep := r.IntN(n + 2)
		got := Keep(m, inEitherEngine(r, d), int64(n), int64(keep), lowest)
		checkSame(t, "Keep", got, plainOf(d).keep(n, keep, lowest))
	}
	d20 := Uniform(m, 1, 20)
	checkSame(t, "30d20kh12 in floats", Keep(m, d20.Float(), 30, 12, false), plainOf(Keep(m, d20, 30, 12, false)))
}

func TestMixerAgreesWithPlainTwin(t *testing.T) {
	r, m := rand.New(rand.NewPCG(6, 1)), newMeter()
	mixer := NewMixer(m)
	for round := range 400 {
		var want plain
		var sum Weight
		whole, float := r.IntN(2) == 0, r.IntN(4) == 0
		for range 1 + r.IntN(4) + round%20/19*30 {
			d := randomDist(r, 8)
			if round%20 == 19 {
				d = Uniform(m, r.Int64N(5), 20+r.Int64N(30))
			}
			w := randomWeight(r, r.IntN(70))
			if whole {
				w = w.Mul(d.Total())
			}
			sum = sum.Add(w)
			for _, o := range plainOf(d) {
				want = append(want, outcome{o.x, o.p.Mul(w.number())})
			}
			if float {
				d = d.Float()
			}
			mixer.Add(w, d)
		}
		for i := range want {
			want[i].p = want[i].p.Mul(Ratio(W(1), sum))
		}
		got := mixer.Dist()
		checkSame(t, "Mixer", got, want.merged())
		if whole && !float && got.Total().Cmp(sum) != 0 {
			t.Fatalf("the total is %v, not the sum of the weights, %v", got.Total().number(), sum.number())
		}
	}
}

func TestMixerFoldsWhatItHolds(t *testing.T) {
	m := newMeter()
	mixer := NewMixer(m)
	const each = foldAfter / 8
	for i := range int64(3 * each) {
		mixer.AddValue(W(2), value.Int(i%3))
	}
	if len(mixer.points) > 2*each {
		t.Errorf("%d points are held", len(mixer.points))
	}
	d := mixer.Dist()
	checkSame(t, "thirds", d, plainOf(Uniform(m, 0, 2)))
	if d.Total() != W(6*each) {
		t.Errorf("the total is %v", d.Total().number())
	}
}

func TestChainsOfMixersStaySmall(t *testing.T) {
	m := newMeter()
	d := Uniform(m, 1, 6)
	for range 200 { // roll again, or stay, for ever: the distribution never changes
		mixer := NewMixer(m)
		for i := range d.Len() {
			mixer.Add(d.Weight(i), Uniform(m, 1, 6))
			mixer.Add(d.Weight(i), Point(d.Value(i)))
		}
		d = mixer.Dist()
	}
	if d.Total() != W(6) {
		t.Errorf("the total grew to %v", d.Total().number())
	}
}

func TestOutcomesOfAnyKind(t *testing.T) {
	m := newMeter()
	kinds := []value.Value{value.Text("b"), value.Maybe("why"), value.Bool(true), value.Int(1), value.Text("b"), value.List(nil)}
	d := Map(m, Uniform(m, 0, 5), func(v value.Value) value.Value {
		i, _ := v.Int()
		return kinds[i]
	})
	checkLaws(t, d)
	if _, hasMean := d.Mean(); d.Len() != 5 || d.IsNumeric() || hasMean {
		t.Errorf("%d outcomes; numeric: %v; has a mean: %v", d.Len(), d.IsNumeric(), hasMean)
	}
	if p := d.Prob(); p.Cmp(num.Between(num.Frac(1, 6), num.Frac(1, 3)).Because("why")) != 0 || d.Undecided().String() != "1/6" {
		t.Errorf("the chance of true is %v, and %v is undecided", p, d.Undecided())
	}
	texts := Filter(m, d, func(v value.Value) bool { return v.Kind() == value.KindText })
	if texts.Len() != 1 || texts.Value(0).Text() != "b" || Filter(m, d, value.Value.IsFalse) != nil {
		t.Errorf("filtering gives %v", texts.Value(0))
	}
}

func TestArithmeticOnBooleansGivesNumbers(t *testing.T) {
	m := newMeter()
	for _, coin := range []*Dist{Chance(num.Frac(1, 3)), Chance(num.Int(1))} {
		exploded, _ := Explode(m, coin, value.Value.IsFalse, 0, 0)
		for i, d := range []*Dist{
			Add(m, coin, Point(value.Bool(false))), Neg(m, coin), Repeat(m, coin, 1), Repeat(m, coin, 70), Repeat(m, coin.Float(), 3),
			Max(m, coin, coin), Min(m, coin, coin), Keep(m, coin, 3, 1, false), Keep(m, coin, 3, 2, true), exploded,
		} {
			if d.Value(0).Kind() != value.KindNumber {
				t.Errorf("case %d gives %v", i, d.Value(0))
			}
		}
	}
}

func TestStatisticsAgreeWithPlainTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 1))
	for range 500 {
		d := randomDist(r, 12)
		twin := plainOf(d)
		wantMean, wantVariance := twin.moments()
		mean, _ := d.Mean()
		variance, _ := d.Variance()
		if mean.Cmp(wantMean) != 0 || variance.Cmp(wantVariance) != 0 {
			t.Fatalf("%v has mean %v and variance %v", twin, mean, variance)
		}
		if variance, _ := d.Float().Variance(); !near(variance, wantVariance) {
			t.Fatalf("%v has variance %v in floats", twin, variance.Float64())
		}
		for q := range int64(7) {
			want := twin.quantile(num.Frac(q, 6))
			if got, _ := d.Quantile(num.Frac(q, 6)); got.Cmp(want) != 0 {
				t.Fatalf("quantile %d/6 of %v is %v", q, twin, got)
			}
			if got, _ := d.Float().Quantile(num.Frac(q, 6)); got.Compare(want)&num.Equal == 0 {
				t.Fatalf("quantile %d/6 of %v is %v in floats", q, twin, got)
			}
		}
	}
}
