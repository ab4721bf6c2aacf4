package num

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"12": "12", "-0.5": "-1/2", "+.25": "1/4", "3.": "3", "1/3": "1/3", "-2 / 4": "-1/2", "25%": "1/4", " 12.5 % ": "1/8",
		"1e-6": "1/1000000", "1.5E+3": "1500", "010": "10", "-0": "0", "9223372036854775808": "9223372036854775808",
	} {
		if got := parse(t, text).String(); got != want {
			t.Errorf("%q = %s, want %s", text, got, want)
		}
	}
	for cause, texts := range map[string][]string{
		"is not a number": {"", ".", "-", "%", "e5", "1e", "1e1.5", "--1", "1.2.3", "0x10", "1_000", "1/", "1/2/3", "NaN", "1 2"},
		"divides by zero": {"1/0", "0/0.0"},
		"exponent":        {"1e999999999", "1e-10001", "1e99999999999999999999999"},
	} {
		for _, text := range texts {
			if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: %v, want %q", text, err, cause)
			}
		}
	}
}

func TestTextMatchesTheStandardLibrary(t *testing.T) {
	r := newRand()
	for range 5000 {
		a, places := edgyRat(r), r.IntN(25)
		x, want := fromRat(a), a.FloatString(places)
		if strings.Trim(want, "-0.") == "" {
			want = strings.TrimPrefix(want, "-")
		}
		if got := x.Decimal(places); got != want {
			t.Fatalf("%v to %d places = %s, want %s", a, places, got, want)
		}
		length, ends := a.FloatPrec()
		if got, ok := x.Terminating(); ok != ends || ok && got != a.FloatString(length) {
			t.Fatalf("%v terminates as %q, %v", a, got, ok)
		}
		expectRat(t, "parse", parse(t, x.String()), a)

		// A full mantissa is never a tie at 12 digits, where the two would differ.
		f := math.Ldexp(r.Float64()-0.5, r.IntN(400)-200)
		rounded, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', places%12, 64))
		expectRat(t, "significant", parse(t, FromFloat(f).Significant(places%12+1)), rounded, f)
	}
}

func TestWriting(t *testing.T) {
	root := must(Int(2).Sqrt(32))
	three := must(must(Int(1000).Ln(64)).Div(must(Int(10).Ln(64))))
	for _, c := range [][2]string{
		{must(Int(2).Sqrt(64)).String(), "1.414213562373095049"},
		{three.String(), "3.000000000000000000"},
		{three.Mul(half).Decimal(0), "1 to 2"},
		{three.Significant(10), "3"},
		{Between(root, Int(2)).String(), "1.41421 to 2"},
		{Between(one, root).String(), "1 to 1.41422"},
		{Between(Int(1e9), Int(1e9+1)).String(), "1000000000 to 1000000001"},
		{atLeast(25).Decimal(1), "at least 25.0"},
		{Estimate(0.5, 0.25, 1).Decimal(2), "0.50"},
		{Frac(-1, 1000).Decimal(2), "0.00"},
		{parse(t, "9.996").Significant(3), "10"},
		{parse(t, "123456").Significant(2), "120000"},
		{parse(t, "-0.000125").Significant(2), "-0.00013"},
		{parse(t, "1.5e-12").Significant(6), "1.5e-12"},
		{parse(t, "1e30").Significant(6), "1e30"},
		{Num{}.Significant(3), "0"},
		{Sampled.String(), "sampled"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		format     Format
		x          Num
		name, want string
	}{
		{Format{}, Frac(21, 2), "", "10.5"},
		{Format{}, Frac(1, 3), "", "1/3"},
		{Format{Percent, 1}, Frac(1235, 10000), "percent(1)", "12.4%"},
		{Format{Percent, 0}, Between(Frac(1, 4), half), "percent(0)", "25% to 50%"},
		{Format{Decimal, 2}, Int(3), "decimal(2)", "3.00"},
		{Format{Fraction, 0}, Frac(21, 2), "fraction", "21/2"},
		{Format{Odds, 0}, Frac(1, 128), "odds(0)", "1 in 128"},
		{Format{Odds, 1}, Frac(2, 3), "odds(1)", "1 in 1.5"},
		{Format{Odds, 0}, Num{}, "odds(0)", "never"},
		{Format{Grouped, 0}, Int(1234567), "grouped(0)", "1,234,567"},
		{Format{Grouped, 0}, Int(-123456), "grouped(0)", "-123,456"},
		{Format{Grouped, 4}, Frac(1999, 2), "grouped(4)", "999.5000"},
		{Format{Grouped, 0}, Between(Frac(1999, 2), Int(2000)), "grouped(0)", "1,000 to 2,000"},
	} {
		if got := c.format.Apply(c.x); got != c.want || c.format.String() != c.name {
			t.Errorf("%v as %v = %q, want %q as %s", c.x, c.format, got, c.want, c.name)
		}
	}
}
