package dist

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

func chanceOfAtLeast(m *budget.Meter, d *Dist, n int64) num.Num {
	return Compare(m, d, Point(value.Int(n)), num.Greater|num.Equal).Prob()
}

func bigSum(dice, sides, goal int64) func(*budget.Meter) num.Num {
	return func(m *budget.Meter) num.Num { return chanceOfAtLeast(m, Repeat(m, Uniform(m, 1, sides), dice), goal) }
}

func nestedDice(m *budget.Meter) num.Num {
	d, mixer := Uniform(m, 1, 1000), NewMixer(m)
	for range 2 {
		for i := range d.Len() {
			sides, _ := d.Value(i).Int()
			mixer.Add(d.Weight(i), Uniform(m, 1, sides))
		}
		d = mixer.Dist()
	}
	return chanceOfAtLeast(m, d, 100)
}

func damageSweep(m *budget.Meter) (sum num.Num) {
	mixer := NewMixer(m)
	rolled := func(x int64) *Dist {
		return Map(m, Uniform(m, 85, 100), func(v value.Value) value.Value {
			r, _ := v.Int()
			return value.Int(x * r / 100 * 3 / 2)
		})
	}
	for attack := int64(100); attack < 300; attack += 5 {
		for defence := int64(80); defence <= 200; defence += 5 {
			x := 1760*attack/defence/50 + 2
			mixer.Add(W(23), rolled(x))
			mixer.Add(W(1), rolled(x*3/2))
			mixer.Add(W(9), mixer.Dist())
			mixer.AddValue(W(1), value.Int(0))
			hit := mixer.Dist()
			sum = sum.Add(Compare(m, Add(m, hit, hit), Add(m, Point(value.Int(200)), Neg(m, hit)), num.Greater|num.Equal).Prob())
		}
	}
	return sum
}

func explodingPool(m *budget.Meter) num.Num {
	die, _ := Explode(m, Uniform(m, 1, 10), atLeast(10), -1, 141)
	return chanceOfAtLeast(m, Keep(m, die, 20, 10, false), 150)
}

// Each digest is the SHA-256 of the reduced fraction that Icepool gives.
var workloads = []struct {
	name   string
	run    func(*budget.Meter) num.Num
	digest string
}{
	{"100d100", bigSum(100, 100, 5500), "4bd2b498526d3ed76ef0a029c4061f204ce9b286bf0beee92d4086de0bca100a"},
	{"1000d6", bigSum(1000, 6, 3600), "73ee906e1ab059c5ea12805670df9020ba53c16902a807a17d9ad1004f95172b"},
	{"exploding pool", explodingPool, "8936ba9ce9dfbeb67ce00b5bf04172579d15fbca8e3e274570979059b15301b9"},
	{"nested dice", nestedDice, "8840ff022c833f7e811aa0996129607ef9d515bb5d13067529d3d60dcd02e8e6"},
	{"damage sweep", damageSweep, "7af99417b223000824f85807df2cd9edfdd0a024cfffdacd1b1216a08cd13d5a"},
}

func TestWorkloads(t *testing.T) {
	for _, w := range workloads {
		answer := w.run(newMeter())
		if digest := fmt.Sprintf("%x", sha256.Sum256([]byte(answer.String()))); digest != w.digest {
			t.Errorf("%s: got about %v", w.name, answer.Float64())
		}
	}
}

func TestKnownFigures(t *testing.T) {
	m := newMeter()
	d6 := Uniform(m, 1, 6)
	mean := func(d *Dist) num.Num {
		x, _ := d.Mean()
		return x
	}
	for _, c := range []struct {
		got  num.Num
		want string
	}{
		{mean(Keep(m, d6, 4, 3, false)), "15869/1296"},
		{mean(Keep(m, Uniform(m, 1, 20), 2, 1, true)), "287/40"},
		{chanceOfAtLeast(m, Repeat(m, d6, 3), 16), "5/108"},
		{Binomial(m, 4, num.Frac(1, 3), false).Probability(2), "8/27"},
		{mean(Binomial(m, 1000, num.Frac(3, 10), false)), "300"},
		{mean(Binomial(m, 1e15, num.Int(1), false)), "1000000000000000"},
	} {
		if c.got.String() != c.want {
			t.Errorf("got %v, want %s", c.got, c.want)
		}
	}
}

func TestFloatsReachBeyondExactWeights(t *testing.T) {
	m := newMeter()
	const n = 20000
	d := Repeat(m, Uniform(m, 1, 6).Float(), n)
	checkLaws(t, d)
	mean, _ := d.Mean()
	variance, _ := d.Variance()
	least, _ := d.Least()
	most, _ := d.Most()
	if !near(mean, num.Frac(7*n, 2)) || !near(variance, num.Frac(35*n, 12)) || least.Cmp(num.Int(n)) != 0 || most.Cmp(num.Int(6*n)) != 0 {
		t.Errorf("mean %v, variance %v, from %v to %v", mean.Float64(), variance.Float64(), least, most)
	}
	if d.Len() > n {
		t.Errorf("%d outcomes are kept", d.Len())
	}
	if got, want := chanceOfAtLeast(m, Repeat(m, Uniform(m, 1, 6).Float(), 1000), 5000), bigSum(1000, 6, 5000)(m); !near(got, want) {
		t.Errorf("a far tail is %v, not %v", got.Float64(), want.Float64())
	}
	if Filter(m, d, atLeast(5*n)) != nil {
		t.Error("what is left of an underflowed tail is not its distribution")
	}
	wide := Repeat(m, Uniform(m, 1, 150).Float(), 150)
	if got, want := chanceOfAtLeast(m, wide, 20000), bigSum(150, 150, 20000)(m); !near(got, want) {
		t.Errorf("a far tail of wide dice is %v, not %v", got.Float64(), want.Float64())
	}
	none := Binomial(m, 1e12, num.Frac(1, 1e12), true).Probability(0)
	if !near(none, num.FromFloat(1/math.E)) {
		t.Errorf("no success in a trillion trials has the chance %v", none.Float64())
	}
	best := Keep(m, Uniform(m, 1, 6).Float(), 1e6, 3, false)
	if least, _ := best.Least(); least.String() != "3" || !near(chanceOfAtLeast(m, best, 18), num.Int(1)) {
		t.Errorf("the best three of a million are %v", plainOf(best))
	}
}

func stopOf(work func()) (stop *budget.Stop) {
	defer func() { stop, _ = recover().(*budget.Stop) }()
	work()
	return nil
}

func TestAbsurdSizesAreRefused(t *testing.T) {
	m := newMeter()
	d6 := Uniform(m, 1, 6)
	for name, work := range map[string]func(){
		"every int64":     func() { Uniform(m, math.MinInt64, math.MaxInt64) },
		"wide":            func() { Uniform(m, 1, 1e9) },
		"many":            func() { Repeat(m, d6, 1e9) },
		"heavy":           func() { Repeat(m, d6, 100000) },
		"many floats":     func() { Repeat(m, d6.Float(), 1e9) },
		"most floats":     func() { Repeat(m, d6.Float(), math.MaxInt64) },
		"many tails":      func() { Repeat(m, exploding(t, d6, atLeast(6), -1, 20), 1e9) },
		"trials":          func() { Binomial(m, 1e9, num.Frac(1, 3), false) },
		"float trials":    func() { Binomial(m, 1e17, num.Frac(1, 3), true) },
		"kept of many":    func() { Keep(m, d6, 1e9, 3, false) },
		"many kept":       func() { Keep(m, d6.Float(), 1e9, 1e8, false) },
		"explosions":      func() { exploding(t, d6, atLeast(6), math.MaxInt64, 0) },
		"sure explosions": func() { exploding(t, d6, atLeast(1), math.MaxInt64, 0) },
	} {
		if stop := stopOf(work); stop == nil || stop.Limit == "" {
			t.Errorf("%s: stopped by %v", name, stop)
		}
	}
}

func TestLongWorkStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	d20 := Uniform(newMeter(), 1, 20)
	for i, work := range []func(m *budget.Meter){
		func(m *budget.Meter) { Repeat(m, d20, 2000) },
		func(m *budget.Meter) { Repeat(m, d20.Float(), 100000) },
		func(m *budget.Meter) { Keep(m, d20, 500, 250, false) },
		func(m *budget.Meter) { Map(m, Uniform(m, 1, 1e6), onNumbers(num.Num.Square)) },
	} {
		if stop := stopOf(func() { work(budget.NewMeter(ctx, budget.Limits{}, nil)) }); stop == nil || !errors.Is(stop, context.Canceled) {
			t.Errorf("case %d was stopped by %v", i, stop)
		}
	}
}

func BenchmarkWorkloads(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				w.run(newMeter())
			}
		})
	}
}

func BenchmarkKernels(b *testing.B) {
	m := budget.NewMeter(context.Background(), budget.Limits{Time: -1}, nil)
	die := func(sides int64) *Dist { return Uniform(m, 1, sides) }
	for _, k := range []struct {
		name string
		run  func()
	}{
		{"3d6", func() { Repeat(m, die(6), 3) }},
		{"10000d6", func() { Repeat(m, die(6), 10000) }},
		{"300d1000", func() { Repeat(m, die(1000), 300) }},
		{"100d100+100d99", func() { Add(m, Repeat(m, die(100), 100), Repeat(m, die(99), 100)) }},
		{"100000d6 in floats", func() { Repeat(m, die(6).Float(), 100000) }},
		{"300d1000 in floats", func() { Repeat(m, die(1000).Float(), 300) }},
		{"4d6kh3", func() { Keep(m, die(6), 4, 3, false) }},
		{"100d20kh50", func() { Keep(m, die(20), 100, 50, false) }},
		{"1000d100kh1", func() { Keep(m, die(100), 1000, 1, false) }},
		{"1000d6kh999", func() { Keep(m, die(6), 1000, 999, false) }},
		{"100 exploding d6", func() { Repeat(m, exploding(b, die(6), atLeast(6), -1, 1000), 100) }},
	} {
		b.Run(k.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				k.run()
			}
		})
	}
}
