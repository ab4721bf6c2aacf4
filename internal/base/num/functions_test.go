package num

import (
	"errors"
	"strings"
	"testing"
)

// apply calls a function by its name; "^y" raises to the power y.
func apply(t testing.TB, name string, x Num, bits int) (Num, error) {
	if exponent, ok := strings.CutPrefix(name, "^"); ok {
		return x.Pow(parse(t, exponent), bits)
	}
	return map[string]func(int) (Num, error){
		"sqrt": x.Sqrt, "ln": x.Ln, "log2": x.Log2, "log10": x.Log10, "exp": x.Exp,
	}[name](bits)
}

func holds(outer, inner Num) bool {
	outerLo, outerHi := outer.ends()
	innerLo, innerHi := inner.ends()
	return outerLo.Cmp(innerLo) <= 0 && innerHi.Cmp(outerHi) <= 0
}

func isGoodTo(x Num, bits int) bool {
	lo, hi := x.ends()
	return hi.Sub(lo).Mul(wholePower(Int(2), Int(int64(bits)))).Cmp(lo.Abs()) <= 0
}

// Worked out to 70 digits with Python's decimal module.
var knownValues = []struct{ function, x, want string }{
	{"sqrt", "2", "1.414213562373095048801688724209698078569671875376948073176679737990732e+0"},
	{"sqrt", "1/3", "5.773502691896257645091487805019574556476017512701268760186023264839777e-1"},
	{"sqrt", "1e-41", "3.162277660168379331998893544432718533719555139325216826857504852792594e-21"},
	{"sqrt", "9223372036854775807", "3.037000499976049692286752403030628535073079578527125381731478291134244e+9"},
	{"ln", "2", "6.931471805599453094172321214581765680755001343602552541206800094933936e-1"},
	{"ln", "10", "2.302585092994045684017991454684364207601101488628772976033327900967573e+0"},
	{"ln", "0.999999999999", "-1.000000000000500000000000333333333333583333333333533333333333500000000e-12"},
	{"ln", "1e-300", "-6.907755278982137052053974364053092622803304465886318928099983702902718e+2"},
	{"ln", "7/5", "3.364722366212129305045934102169920901114833753133434665467422584634009e-1"},
	{"log2", "10", "3.321928094887362347870319429489390175864831393024580612054756395815935e+0"},
	{"log2", "1/3", "-1.584962500721156181453738943947816508759814407692481060455752654541098e+0"},
	{"log2", "1.000001", "1.442694319541923860864510517158531821692895790594567307437842530532834e-6"},
	{"log10", "2", "3.010299956639811952137388947244930267681898814621085413104274611271082e-1"},
	{"log10", "999", "2.999565488225982308693534399304475375583359282738400141107276831709273e+0"},
	{"log10", "3e400", "4.004771212547196624372950279032551153092001288641906958648298656403052e+2"},
	{"exp", "1", "2.718281828459045235360287471352662497757247093699959574966967627724077e+0"},
	{"exp", "-1", "3.678794411714423215955237701614608674458111310317678345078368016974615e-1"},
	{"exp", "1e-20", "1.000000000000000000010000000000000000000050000000000000000000166666667e+0"},
	{"exp", "700", "1.014232054735004509455329595231267615204679572243073348780536281249352e+304"},
	{"exp", "-22/7", "4.315930926145259798459209453517597115968278907561000290825574622332484e-2"},
	{"^1/3", "2", "1.259921049894873164767210607278228350570251464701507980081975112155300e+0"},
	{"^-2.5", "1.07", "8.443850895673540006137416762209161121937778816720464461800210570241690e-1"},
	{"^12345.678", "0.999", "4.321729203048396457659979332438565030020211897684737797441325135849181e-6"},
	{"^1/7", "1e30", "1.930697728883250167007074799840189035224382796541406646214016034278401e+4"},
	{"^1e-25", "10", "1.000000000000000000000000230258509299404568401799171977926973152100202e+0"},
}

func TestKnownValues(t *testing.T) {
	for _, c := range knownValues {
		for bits := 32; bits <= 160; bits += 8 {
			got := must(apply(t, c.function, parse(t, c.x), bits))
			if got.IsExact() || !holds(got, parse(t, c.want)) || !isGoodTo(got, bits) {
				t.Errorf("%s of %s at %d bits = %v, want %s", c.function, c.x, bits, got, c.want)
			}
		}
		got := must(apply(t, c.function, parse(t, c.x), 2000))
		if got.Significant(70) != parse(t, c.want).Significant(70) || !isGoodTo(got, 2000) {
			t.Errorf("%s of %s at 2000 bits = %v, want %s", c.function, c.x, got, c.want)
		}
	}
}

func TestRationalResultsAreExact(t *testing.T) {
	for _, c := range [][3]string{
		{"sqrt", "9/4", "3/2"}, {"sqrt", "0", "0"}, {"sqrt", "1e400", "1e200"}, {"ln", "1", "0"}, {"exp", "0", "1"},
		{"log2", "1/8", "-3"}, {"log2", "1", "0"}, {"log10", "1e-300", "-300"}, {"log10", "1000", "3"},
		{"^1/3", "8", "2"}, {"^-2/3", "27/8", "4/9"}, {"^0", "0", "1"}, {"^1/2", "0", "0"}, {"^0.01", "1e300", "1000"},
		{"^1e30", "-1", "1"}, {"^-3", "-1", "-1"}, {"^1e30", "0", "0"}, {"^1e-30", "1", "1"},
		{"^63", "-2", "-9223372036854775808"},
	} {
		if got := must(apply(t, c[0], parse(t, c[1]), 96)); got.Cmp(parse(t, c[2])) != 0 {
			t.Errorf("%s of %s = %v, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestRootsOfPowers(t *testing.T) {
	r := newRand()
	for range 500 {
		x, degree := fromRat(edgyRat(r)).Abs(), 2+r.Int64N(40)
		power := wholePower(x, Int(degree))
		if got := must(power.Pow(Frac(1, degree), 64)); got.Cmp(x) != 0 {
			t.Fatalf("root %d of the power of %v = %v", degree, x, got)
		}
	}
}

func TestEnclosuresObeyLaws(t *testing.T) {
	r := newRand()
	for range 1000 {
		x, bits := fromRat(edgyRat(r)).Abs(), 32+r.IntN(150)
		if x.IsZero() {
			continue
		}
		small := Frac(r.Int64N(20_000)-10_000, 1+r.Int64N(500))
		root, ln := must(x.Sqrt(bits)), must(x.Ln(bits))
		for law, got := range map[string]Num{
			"sqrt squared": root.Mul(root),
			"exp of ln":    must(ln.Exp(bits)),
			"2^log2":       must(Int(2).Pow(must(x.Log2(bits)), bits)),
			"10^log10":     must(Int(10).Pow(must(x.Log10(bits)), bits)),
			"x^(3/7)^7/3":  must(must(x.Pow(Frac(3, 7), bits)).Pow(Frac(7, 3), bits)),
		} {
			if !holds(got, x) || !isGoodTo(got, bits-10) {
				t.Fatalf("%s of %v at %d bits = %v", law, x, bits, got)
			}
		}
		// A far finer enclosure pins the true value, so this tests the error bounds.
		for name, at := range map[string]Num{"sqrt": x, "ln": x, "log2": x, "log10": x, "^-5/3": x, "exp": small} {
			coarse, fine := must(apply(t, name, at, bits)), must(apply(t, name, at, bits+200))
			if !holds(coarse, fine) || !isGoodTo(coarse, bits) {
				t.Fatalf("%s of %v at %d bits = %v, but it is %v", name, at, bits, coarse, fine)
			}
		}
	}
}

func TestDomainErrors(t *testing.T) {
	straddling := Between(Int(-1), one)
	for _, c := range []struct {
		function string
		x        Num
		want     error
	}{
		{"sqrt", Int(-1), errNegativeRoot}, {"sqrt", Between(Int(-2), Int(-1)), errNegativeRoot},
		{"ln", Num{}, errLogDomain}, {"log2", Int(-4), errLogDomain}, {"log10", Between(Int(-1), Num{}), errLogDomain},
		{"^1/3", Int(-8), errNegativeBase}, {"^-1", Num{}, errZeroBase}, {"^-1/2", Num{}, errZeroBase},
		{"exp", parse(t, "1e9"), errHugeExp}, {"exp", parse(t, "1e999"), errHugeExp},
		{"^1e18", Int(3), errHugePower}, {"^1e999", half, errHugePower}, {"^1000000000.5", Int(3), errHugePower},
		{"^1e12", Between(Int(2), Int(3)), errHugePower},
		{"sqrt", straddling, ErrUndecided}, {"ln", Between(Num{}, one), ErrUndecided},
		{"^1/2", straddling, ErrUndecided}, {"^-2", straddling, ErrUndecided},
	} {
		if _, err := apply(t, c.function, c.x, 96); !errors.Is(err, c.want) {
			t.Errorf("%s of %v: %v, want %v", c.function, c.x, err, c.want)
		}
	}
	for _, divide := range []func(Num) (Num, error){one.Div, one.Mod, straddling.Div} {
		if _, err := divide(Num{}); !errors.Is(err, errDivideByZero) {
			t.Errorf("dividing by 0: %v", err)
		}
		if _, err := divide(straddling); !errors.Is(err, ErrUndecided) {
			t.Errorf("dividing by %v: %v", straddling, err)
		}
	}
	if _, err := Int(-2).Pow(must(Int(2).Sqrt(96)), 96); !errors.Is(err, errNegativeBase) {
		t.Errorf("(-2)^sqrt(2): %v", err)
	}
}

func TestExtremeExp(t *testing.T) {
	// log10(e) * 100000 = 43429.448190325..., and 10^0.448190325 = 2.80666.
	if got := must(Int(100_000).Exp(96)).Significant(6); got != "2.80666e43429" {
		t.Errorf("exp(100000) = %s", got)
	}
	tiny := must(parse(t, "-1e999").Exp(96))
	if tiny.IsExact() || !holds(Between(Num{}, parse(t, "1e-9999")), tiny) {
		t.Errorf("exp(-1e999) = %v", tiny)
	}
}
