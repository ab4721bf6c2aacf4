package report

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/prob/dist"
)

func answer(x num.Num, format num.Format, accuracy num.Accuracy) Answer {
	return Answer{Question{Format: format}, eval.Result{Value: value.Number(x), Accuracy: accuracy}}
}

func TestAFigureSaysWhatItIs(t *testing.T) {
	percent := num.Format{Kind: num.Percent, Places: 1}
	huge := new(big.Int).Exp(big.NewInt(3), big.NewInt(100), nil)
	for _, c := range []struct {
		answer       Answer
		style        Style
		text, remark string
	}{
		{answer(num.Frac(21, 2), num.Format{}, num.Exact), Style{}, "10.5", ""},
		{answer(num.Frac(1, 1024), num.Format{}, num.Exact), Style{}, "0.0009765625", ""},
		{answer(num.Frac(-1, 3), num.Format{}, num.Exact), Style{}, "-0.3333333333", "exactly -1/3"},
		{answer(num.Frac(1, 3), num.Format{}, num.Exact), Style{Fraction: true}, "1/3", ""},
		{answer(num.Frac(2, 3), num.Format{}, num.Exact), Style{HasPlaces: true, Places: 2}, "0.67", "exactly 2/3"},
		{answer(num.Frac(1e12-1, 1e12+1), num.Format{}, num.Exact), Style{}, "0.999999999998", "rounded"},
		{answer(num.Frac(1e12+1, 3), num.Format{}, num.Exact), Style{}, "333333333333.7", "exactly 1000000000001/3"},
		{answer(num.FromBig(big.NewInt(1), huge), num.Format{}, num.Exact), Style{}, "1.940325217e-48", "rounded"},
		{answer(num.Frac(1, 8), percent, num.Exact), Style{}, "12.5%", ""},
		{answer(num.Frac(1, 16), percent, num.Exact), Style{}, "6.3%", "exactly 0.0625"},
		{answer(num.Frac(1, 16), percent, num.Exact), Style{HasPlaces: true, Places: 2}, "6.25%", ""},
		{answer(num.Frac(1, 16), percent, num.Exact), Style{Fraction: true}, "1/16", ""},
		{answer(num.Frac(2, 7), num.Format{Kind: num.Odds}, num.Exact), Style{}, "1 in 4", "exactly 2/7"},
		{answer(num.Between(num.Int(2), num.Int(3)).Because("why"), num.Format{}, num.Bounded), Style{}, "2 to 3", "bounded: why"},
		{answer(num.Between(num.Frac(1249, 10000), num.Frac(1251, 10000)), percent, num.Bounded), Style{}, "12.5%", "bounded: rounded from a value known to within 1e-3"},
		{answer(num.FromFloat(0.1), num.Format{}, num.Float), Style{Fraction: true}, "0.1", "float"},
		{answer(num.Estimate(0.5, 0.25, 0.75), percent, num.Sampled), Style{}, "50.0%", "sampled: 95% interval 25.0% to 75.0%"},
	} {
		if text, remark := c.answer.Figure(c.style).Text, c.answer.Remark(c.style); text != c.text || remark != c.remark {
			t.Errorf("%v: got %s (%s), want %s (%s)", c.answer.Value, text, remark, c.text, c.remark)
		}
	}
}

func TestAChanceIsNeverShownAsCertain(t *testing.T) {
	for want, p := range map[string]num.Num{
		"0.00%": num.Int(0), "0.0067%": num.Frac(1, 15000), "12.50%": num.Frac(1, 8), ">99.99%": num.Frac(99999, 100000), "100.00%": num.Int(1),
	} {
		if got := (Style{}).Chance(p, num.Exact).Text; got != want {
			t.Errorf("%v: got %s, want %s", p, got, want)
		}
	}
}

func TestJSONBoundsHoldTheValue(t *testing.T) {
	root, _ := num.Int(2).Sqrt(128)
	got := answer(root, num.Format{}, num.Bounded).JSON(Style{})
	square := func(text string) *big.Rat {
		r, _ := new(big.Rat).SetString(text)
		return r.Mul(r, r)
	}
	if two := big.NewRat(2, 1); square(got.Lower).Cmp(two) >= 0 || square(got.Upper).Cmp(two) <= 0 || *got.Decimal != math.Sqrt2 {
		t.Errorf("got %s", Encode(got))
	}
	tooLarge := num.FromBig(new(big.Int).Lsh(big.NewInt(1), 2000), big.NewInt(1))
	if text := string(Encode(answer(tooLarge, num.Format{}, num.Exact).JSON(Style{}))); strings.Contains(text, "decimal") {
		t.Errorf("got %s", text)
	}
}

func TestMergedRowsLoseNoChance(t *testing.T) {
	m := budget.NewMeter(t.Context(), budget.Limits{}, nil)
	for want, d := range map[string]*dist.Dist{
		"1":          dist.Uniform(m, 1, 100),
		"1 to 19":    dist.Uniform(m, 1, 1000),
		"100 to 286": dist.Repeat(m, dist.Uniform(m, 1, 6), 100),
	} {
		rows := Answer{Result: eval.Result{Dist: d}}.Distribution(Style{}, 100).Rows
		if rows[0].Label != want || len(rows) > 102 {
			t.Errorf("%d rows from %s, want them from %s", len(rows), rows[0].Label, want)
		}
		var sum num.Num
		for _, row := range rows {
			atLeast := num.Int(1).Sub(sum)
			if sum = sum.Add(row.Exactly); row.AtLeast.Cmp(atLeast) != 0 || row.AtMost.Cmp(sum) != 0 {
				t.Fatalf("row %s: %v", row.Label, row.Chances)
			}
		}
		if sum.Cmp(num.Int(1)) != 0 {
			t.Errorf("the rows from %s sum to %v", want, sum)
		}
	}
}
