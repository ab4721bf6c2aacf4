package dist

import (
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// blurred returns a distribution in which tails and intervals stand for some outcomes of d.
func blurred(r *rand.Rand, d *Dist) *Dist {
	m := newMeter()
	mixer := NewMixer(m)
	for lo := 0; lo < d.n; {
		hi := min(lo+1+r.IntN(3), d.n)
		group := d.slice(lo, hi)
		t := num.Tail{Lo: d.number(lo), Hi: d.number(hi - 1), HasMean: true, HasSpread: true}
		mean, variance := plainOf(group).moments()
		t.Mean = mean
		t.Spread, _ = variance.Sqrt(40)
		t.HasLo, t.HasHi = lo > 0 || r.IntN(3) > 0, hi < d.n || r.IntN(3) == 0
		switch r.IntN(5) {
		case 0, 1:
			mixer.AddValue(group.total, value.Number(num.FromTail(t)))
		case 2:
			mixer.AddValue(group.total, value.Number(num.Between(t.Lo, t.Hi.Add(num.Frac(r.Int64N(4), 2)))))
		default:
			mixer.Add(group.total, group)
		}
		lo = hi
	}
	return mixer.Dist()
}

// checkEncloses requires every figure that d claims to hold for the truth.
func checkEncloses(t *testing.T, name string, d, truth *Dist) {
	t.Helper()
	checkLaws(t, d)
	m := newMeter()
	check := func(figure string, of func(*Dist) (num.Num, bool)) {
		t.Helper()
		want, _ := of(truth)
		if got, ok := of(d); ok && got.Compare(want)&num.Equal == 0 {
			t.Fatalf("%s: the %s is %v, not %v\n%v", name, figure, want, got, plainOf(d))
		}
	}
	check("mean", (*Dist).Mean)
	check("variance", (*Dist).Variance)
	check("least", (*Dist).Least)
	check("most", (*Dist).Most)
	check("median", func(d *Dist) (num.Num, bool) { return d.Quantile(num.Frac(1, 2)) })
	for i := 0; i < truth.n; i += 1 + truth.n/4 {
		check("chance", func(d *Dist) (num.Num, bool) {
			return Compare(m, d, Point(truth.Value(i)), num.Order(1+i%6)).Prob(), true
		})
	}
}

func TestKernelsAreSoundOnTailsAndIntervals(t *testing.T) {
	r, m := rand.New(rand.NewPCG(8, 1)), newMeter()
	die := func() *Dist {
		mixer := NewMixer(m)
		for range 6 {
			mixer.AddValue(W(1+r.Uint64N(9)), value.Int(r.Int64N(14)-4))
		}
		return mixer.Dist()
	}
	for range 400 {
		a, b := die(), die()
		x, y := blurred(r, a), blurred(r, b)
		n, keep, lowest := 2+r.Int64N(3), 1+r.Int64N(3), r.IntN(2) == 0
		checkEncloses(t, "itself", x, a)
		checkEncloses(t, "Trimmed", x.Trimmed(m), a)
		checkEncloses(t, "Add", Add(m, x, y), Add(m, a, b))
		checkEncloses(t, "Neg", Add(m, x, Neg(m, y)).Trimmed(m), Add(m, a, Neg(m, b)))
		checkEncloses(t, "Max", Max(m, x, y), Max(m, a, b))
		checkEncloses(t, "Min", Min(m, x, y), Min(m, a, b))
		checkEncloses(t, "Compare", Compare(m, x, y, num.Less|num.Equal), Compare(m, a, b, num.Less|num.Equal))
		checkEncloses(t, "Repeat", Repeat(m, x, n), Repeat(m, a, n))
		checkEncloses(t, "Keep", Keep(m, x, n, keep, lowest), Keep(m, a, n, keep, lowest))
		checkLaws(t, Keep(m, x.Float(), n, keep, lowest))
		checkLaws(t, Repeat(m, x.Float(), n))
	}
}

func exploding(t testing.TB, die *Dist, explodes func(value.Value) bool, limit, depth int64) *Dist {
	t.Helper()
	d, err := Explode(newMeter(), die, explodes, limit, depth)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestExplodeAgreesWithRollingAgain(t *testing.T) {
	r, m := rand.New(rand.NewPCG(9, 1)), newMeter()
	for range 150 {
		die, edge, limit := randomDist(r, 5), r.Int64N(10)-5, r.Int64N(4)
		want := plainOf(die)
		for range limit {
			var longer plain
			for _, o := range plainOf(die) {
				if atLeast(edge)(value.Number(o.x)) {
					longer = append(longer, plain{o}.with(want, num.Num.Add)...)
				} else {
					longer = append(longer, o)
				}
			}
			want = longer.merged()
		}
		checkSame(t, "Explode", exploding(t, inEitherEngine(r, die), atLeast(edge), limit, 0), want)
	}
	if _, err := Explode(m, Uniform(m, 1, 6), atLeast(1), -1, 10); err == nil {
		t.Error("a die that always explodes has no distribution")
	}
}

// With p the chance to explode, the mean of an exploding die is its plain mean over 1-p.
func TestExplodingDice(t *testing.T) {
	m := newMeter()
	is := func(faces ...int64) func(value.Value) bool {
		return func(v value.Value) bool {
			face, _ := v.Int()
			return face == faces[0] || face == faces[len(faces)-1]
		}
	}
	d6 := exploding(t, Uniform(m, 1, 6), is(6), -1, 25)
	both := exploding(t, Uniform(m, -1, 3), is(-1, 3), -1, 25)
	for _, c := range []struct {
		name       string
		d          *Dist
		mean, last string
	}{
		{"d6", d6, "21/5", "at least 25"},
		{"d6 + d6", Add(m, d6, d6).Trimmed(m), "42/5", "at least 26"},
		{"20d6", Repeat(m, d6, 20), "84", "at least 44"},
		{"d10 on 9 and 10", exploding(t, Uniform(m, 1, 10), is(9, 10), -1, 28).Trimmed(m), "55/8", "at least 28"},
		{"0 to 5 on 0 and 5", exploding(t, Uniform(m, 0, 5), is(0, 5), -1, 21), "15/4", "at least 21"},
		{"downwards", Neg(m, exploding(t, Uniform(m, -6, -1), is(-6), -1, 25)), "21/5", "at least 25"},
		{"both ways", both, "5/3", ""},
	} {
		checkLaws(t, c.d)
		if mean, _ := c.d.Mean(); mean.String() != c.mean {
			t.Errorf("%s: the mean is %v, not %s", c.name, mean, c.mean)
		}
		if last := c.d.Value(c.d.Len() - 1).String(); c.last != "" && last != c.last {
			t.Errorf("%s: the last outcome is %s, not %s", c.name, last, c.last)
		}
	}
	if p := Compare(m, d6, Point(value.Int(20)), num.Greater).Prob(); p.String() != "1/324" { // three sixes, then 3 or more
		t.Errorf("the chance of more than 20 is %v", p)
	}
	if _, bounded := d6.Most(); bounded || d6.Undecided().String() != "1/1296" {
		t.Errorf("bounded: %v; undecided: %v", bounded, d6.Undecided())
	}
	// 2 from the last roll, and 36 × 6/25 from the geometric number of sixes.
	variance, _ := exploding(t, Uniform(m, 1, 6), is(6), -1, 100).Variance()
	if variance.Compare(num.Frac(266, 25))&num.Equal == 0 || !near(variance.Guess(), num.Frac(266, 25)) {
		t.Errorf("the variance is %v", variance)
	}
	if mean, _ := Repeat(m, exploding(t, Uniform(m, 1, 6).Float(), is(6), -1, 100), 50).Mean(); !near(mean, num.Int(210)) {
		t.Errorf("the mean of 50 in floats is %v", mean.Float64())
	}
}

func TestKeptExplodingDiceConverge(t *testing.T) {
	m := newMeter()
	d6 := Uniform(m, 1, 6)
	for _, lowest := range []bool{false, true} {
		want, _ := Keep(m, exploding(t, d6, atLeast(6), 25, 0), 4, 3, lowest).Mean()
		got, ok := Keep(m, exploding(t, d6, atLeast(6), -1, 120), 4, 3, lowest).Mean()
		lo, _ := got.Lower()
		hi, _ := got.Upper()
		if !ok || !near(lo, want) || !near(hi, want) {
			t.Errorf("the mean is %v to %v, not about %v", lo.Float64(), hi.Float64(), want.Float64())
		}
	}
}
