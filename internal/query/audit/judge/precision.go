package judge

// A figure claims only as much as it shows: "14.9%" is right for any value
// that rounds to it, with halves away from zero.

import (
	"math"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

func roundTo(x num.Num, places int, mode num.Rounding) num.Num {
	if x.IsExact() && x.IsWhole() && places >= 0 {
		return x
	}
	return x.Mul(num.PowerOfTen(places)).Round(mode).Mul(num.PowerOfTen(-places))
}

// nearness is 1 for equal numbers, and falls to 0 as their ratio grows or their signs differ.
func nearness(x, y num.Num) float64 {
	ratio, err := x.Guess().Div(y)
	if err != nil {
		return 0
	}
	return max(0, min(ratio.Float64(), 1/ratio.Float64()))
}

// numberFor returns the figure's one number, with the worth of a unit that changes from cell to cell.
// After a "~", zeros at its end only fill places.
func (n Notation) numberFor(figure numeral.Figure, x num.Num) numeral.Number {
	number := figure.Numbers[0]
	if digits := number.Digits.String(); figure.Rough && number.Places == 0 && digits != "0" {
		number.Places = len(strings.TrimRight(digits, "0")) - len(digits)
	}
	if unit := timeUnitOf(figure.Unit); n.Durations && unit != nil {
		number.Scale = number.Scale.Mul(unit.seconds)
	} else if factor, ok := figure.Multiplier(); ok && !number.Digits.IsZero() {
		// The "m" of "2.5m" is millions if that brings it nearer to the model's value.
		if ratio := n.asWritten(number, x).Float64() / number.Digits.Float64(); ratio*ratio > factor.Float64() {
			number.Scale = number.Scale.Mul(factor)
		}
	}
	return number
}

func (n Notation) judgeNumber(number numeral.Number, x num.Num) Verdict {
	// Among percentages, a bare figure has lost its sign, or is the share itself.
	mayBeShare := n.Percent && !number.Percent && number.Places > 1
	if mayBeShare && (Notation{Scale: n.Scale}).judgeNumber(number, x).Outcome == Right {
		return Verdict{Outcome: Right}
	}
	x = n.asWritten(number, x)
	if number.Odds {
		if number.Value().Cmp(x) == 0 {
			return Verdict{Outcome: Right}
		}
		// "1 in 128" is as precise as its 128, and so is "3/104.2"; "3/8" is exact.
		denominator, err := number.Scale.Div(x)
		if isExact := n.fractions || number.Scale.Cmp(one) != 0; isExact && number.Places == 0 || number.Mixed || err != nil {
			return n.judgeFraction(number, x)
		}
		x = denominator
	}
	rounded := roundTo(x, number.Places, num.HalfAway)
	switch order := rounded.Compare(number.Digits); {
	case order == num.Equal, isFloatNoise(number, x):
		return Verdict{Outcome: Right}
	case order&num.Equal != 0:
		return Doubt("%s", strings.TrimSuffix("the model's value is not known that closely: "+x.Reason(), ": "))
	}
	x = x.Guess()
	places := number.Places
	if n.dropsZeros && !number.Odds && !number.HasExponent() && places >= 0 {
		if number.Scale.Cmp(one) <= 0 {
			places = max(places, n.placesFor(x))
		}
		places = placesNeeded(x, places)
	}
	isMisgrouped := n.habits.GroupsWithMarkOf(number) && !isScaled(number)
	if isMisgrouped {
		places = 0
	}
	v := Verdict{Outcome: Wrong, Nearness: nearness(x, number.Digits), Changes: number.Replace(x, max(places, 0), n.habits)}
	if places < 0 {
		v.Changes = number.Replace(rounded.Guess(), 0, n.habits)
	}
	vanishes := isScaled(number) && !x.IsZero() && roundTo(x, places, num.HalfAway).IsZero() // as 407 does in "0k"
	v.NoFix = vanishes || isMisgrouped && !x.IsWhole()
	v.Reason, v.IsRounding = causeOf(number, x, max(places, 0))
	return v
}

// placesFor returns the decimals that the series would give to x. One that rounds to
// significant digits, as "1.43", "12.5" and "477" do, gives fewer to a larger figure.
func (n Notation) placesFor(x num.Num) int {
	if roundTo(x, n.places, num.HalfAway).Cmp(x) == 0 {
		return n.places
	}
	size := math.Floor(math.Log10(math.Abs(x.Float64()))) + 1
	return int(max(0, min(float64(n.places), float64(n.digits)-size)))
}

func significantDigits(number numeral.Number) int {
	return len(strings.TrimLeft(strings.Replace(number.Digits.Abs().Decimal(max(number.Places, 0)), ".", "", 1), "0"))
}

// placesNeeded returns how many of the given decimals x has, once zeros at the end are dropped.
func placesNeeded(x num.Num, places int) int {
	_, decimals, _ := strings.Cut(x.Decimal(places), ".")
	return len(strings.TrimRight(decimals, "0"))
}

// isFloatNoise forgives the last digits of a figure that a spreadsheet or a script printed in full.
func isFloatNoise(number numeral.Number, x num.Num) bool {
	if number.Places < 6 {
		return false
	}
	digits := significantDigits(number)
	return digits >= 15 && digits <= 17 && x.Sub(number.Digits).Abs().Compare(number.Digits.Abs().Mul(num.PowerOfTen(-13))) == num.Less
}

// judgeFraction judges one that is not exactly x.
func (n Notation) judgeFraction(number numeral.Number, x num.Num) Verdict {
	if x.IsWhole() && number.Scale.Cmp(one) != 0 && !number.Mixed {
		return Doubt(severalFigures)
	}
	numerator := x.Mul(number.Digits)
	if !x.IsExact() {
		if roundTo(numerator, 0, num.HalfAway).Compare(number.Scale)&num.Equal != 0 {
			return Verdict{Outcome: Right}
		}
		numerator = roundTo(numerator.Guess(), 0, num.HalfAway)
		x, _ = numerator.Div(number.Digits) // no denominator is 0
	}
	v := Verdict{Outcome: Wrong, Nearness: nearness(x, number.Value()), Changes: number.ReplaceFraction(x, n.habits)}
	if numerator.IsWhole() && !number.Mixed {
		v.Reason = slipOf(number.Scale.String(), numerator.String())
	}
	return v
}

// judgeRatio takes "1:20" for 1 in 20. Some writers mean 1 to 20 against, which is 1 in 21.
func (n Notation) judgeRatio(odds numeral.Number, x num.Num) Verdict {
	v := n.judgeNumber(odds, x)
	if against, _ := x.Div(one.Sub(x)); v.Outcome == Wrong && n.judgeNumber(odds, against).Outcome == Right {
		return Doubt("it is right as odds against, but not as one in so many")
	}
	return v
}

// judgeSingle judges a cell that gives one figure, perhaps with a margin or a restatement.
func (n Notation) judgeSingle(figure numeral.Figure, x num.Num) Verdict {
	number := n.numberFor(figure, x)
	switch {
	case figure.Margin != nil && n.isWithinMargin(number, *figure.Margin, x):
		return Verdict{Outcome: Right}
	case figure.Restated != nil && n.restates:
		return n.judgeAll([]numeral.Number{number, *figure.Restated}, []num.Num{x, x})
	}
	v := n.judgeNumber(number, x)
	if _, mayMultiply := figure.Multiplier(); mayMultiply && !isScaled(number) && figure.Unit != n.Unit && !n.Durations {
		v.NoFix = v.Outcome == Wrong // the "T" of "40T" is then neither a multiplier nor the series' unit
	}
	return v
}

func (n Notation) isWithinMargin(centre, margin numeral.Number, x num.Num) bool {
	distance := n.asWritten(centre, x).Guess().Sub(centre.Digits).Abs()
	return distance.Cmp(n.widthOf(margin, centre)) <= 0
}

// widthOf returns a margin in the units of its centre's digits. That of "200 ± 10%" is 20, but that of "50% ± 10%" is 10.
func (n Notation) widthOf(margin, centre numeral.Number) num.Num {
	switch {
	case margin.Percent && !centre.Percent && !n.Hundredths:
		return margin.Value().Mul(centre.Digits.Abs())
	case margin.Percent || centre.Percent:
		return margin.Digits
	}
	width, _ := margin.Value().Div(centre.Scale)
	return width
}

func (n Notation) judgeBound(cell read.Cell, figure numeral.Figure, x num.Num) Verdict {
	number := figure.Numbers[0]
	limit := number.Digits
	if number.Odds {
		limit = number.Value()
	}
	switch order := n.asWritten(number, x).Compare(limit); {
	case order&^figure.Bound == 0:
		return Verdict{Outcome: Right}
	case order&figure.Bound != 0:
		return Doubt("the model's value is not known that closely")
	}
	return Replaced(cell, n.write(x)+afterFigure(cell.Name(), figure.Unit), "")
}

// Restated is the verdict on an input's cell that should have another value.
func Restated(cell read.Cell, meant value.Value, scale num.Num, cause string) Verdict {
	x, isNumber := meant.Num()
	figure := cell.Figure()
	if !isNumber {
		return Replaced(cell, meant.String(), cause)
	}
	written := Notation{Scale: scale, dropsZeros: true, places: 9}
	if figure.Shape != numeral.Single || IsMistyped(cell.Text, figure) {
		return Replaced(cell, written.write(x), cause)
	}
	number := figure.Numbers[0]
	digits := written.asWritten(number, x)
	changes := number.Replace(digits, max(number.Places, placesNeeded(digits, written.places)), numeral.Habits{})
	return Verdict{Outcome: Wrong, Reason: cause, Changes: changes}
}

// afterFigure returns the unit at the end of a text, with the space before it.
func afterFigure(text, unit string) string {
	if unit != "" && strings.HasSuffix(text, " "+unit) {
		return " " + unit
	}
	return unit
}
