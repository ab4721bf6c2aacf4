package judge

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/numeral"
)

// OneDigit is the weakest of the causes: any other that fits is likelier.
const OneDigit = "one digit differs"

// causeOf names the likeliest way in which x became the published number, or gives "".
func causeOf(number numeral.Number, x num.Num, places int) (cause string, isRounding bool) {
	published := number.Digits
	is := func(y num.Num) bool { return y.Cmp(published) == 0 }
	below, above := roundTo(x, number.Places, num.Floor), roundTo(x, number.Places, num.Ceil)
	switch {
	case (is(below) || is(above)) && below.Add(above).Cmp(x.Add(x)) == 0:
		return "another rounding: a half went the other way", true
	case is(below):
		return "another rounding: down, not to the nearest", true
	case is(above):
		return "another rounding: up, not to the nearest", true
	}
	shifted := func(by int) num.Num { return roundTo(x.Mul(num.PowerOfTen(by)), number.Places, num.HalfAway) }
	rounded := shifted(0)
	if rounded.Sub(published).Abs().Cmp(num.PowerOfTen(-number.Places)) == 0 {
		if number.Places > 0 {
			return "off by one in the last digit", false
		}
		return "off by one", false
	}
	if is(rounded.Neg()) {
		return "the wrong sign", false
	}
	written := published.Decimal(max(number.Places, 0))
	if cause := slipOf(written, x.Decimal(places)); cause != "" {
		return cause, false
	}
	for shift := 1; shift <= 3 && !published.IsZero(); shift++ {
		if is(shifted(shift)) || is(shifted(-shift)) {
			return "the decimal point is in the wrong place", false
		}
		if shift > 1 && is(roundTo(x, -shift, num.HalfAway)) {
			return "another rounding: to fewer digits", false
		}
	}
	return slipOf(written, rounded.Decimal(max(number.Places, 0))), false
}

// slipOf names the one slip of the keyboard that turns the right digits into the written ones, or gives "".
func slipOf(written, right string) string {
	start := 0
	for start < min(len(written), len(right)) && written[start] == right[start] {
		start++
	}
	written, right = written[start:], right[start:]
	for written != "" && right != "" && written[len(written)-1] == right[len(right)-1] {
		written, right = written[:len(written)-1], right[:len(right)-1]
	}
	backwards := []byte(written)
	slices.Reverse(backwards)
	switch both := written + right; {
	case both == "." || len(both) == 4 && strings.Count(both, ".") == 2 && string(backwards) == right:
		return "the decimal point is in the wrong place"
	case len(written) > 1 && len(strings.Replace(written, ".", "", 1)) == 2 && string(backwards) == right:
		return "swapped digits"
	case len(both) == 1 && written == "":
		return "a digit is missing"
	case len(both) == 1:
		return "a digit too many"
	case len(written) == 1 && len(right) == 1:
		return OneDigit
	}
	return ""
}
