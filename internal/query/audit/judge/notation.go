package judge

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

var one = num.Int(1)

// Notation is how a series of cells writes its figures.
type Notation struct {
	Scale        num.Num // the model's value for a written 1
	Largest      float64 // the largest figure, by its digits
	Unit         string  // the usual one
	Percent      bool    // most figures have a percent sign
	Hundredths   bool    // a figure with no percent sign is read as if it had one
	Durations    bool    // some figures are times in several units
	MostlySingle bool    // most cells hold one bare figure

	habits      numeral.Habits
	places      int      // the most decimals in any figure but those such as "8.82M"
	digits      int      // the most significant digits in any figure
	dropsZeros  bool     // some figures have fewer
	restates    bool     // what stands in brackets is the same share in another notation
	longestTime duration // the one with the most parts
	fractions   bool     // "1/3" is exact, since "2/3" stands beside it

	cells, odds   int            // in the sample, and those that are fractions
	compounds     int            // those that have several parts
	labels, units map[string]int // how many have each
}

// NotationOf learns from a sample of the cells. Its Scale is 1.
func NotationOf(sample []read.Cell) Notation {
	n := Notation{Scale: one, cells: len(sample), labels: map[string]int{}, units: map[string]int{}}
	timeUnits := map[*timeUnit]bool{}
	percents, singles, restated, fewest, most := 0, 0, 0, -1, 0
	for _, cell := range sample {
		figure := cell.Figure()
		n.labels[figure.Label]++
		n.units[figure.Unit]++
		if n.units[figure.Unit] > n.units[n.Unit] {
			n.Unit = figure.Unit
		}
		if isFraction(figure) {
			n.odds++
		}
		if isCompound(cell, figure) {
			n.compounds++
		}
		if d, isTime := parseDuration(cell.Name()); isTime && len(d) > 1 {
			n.Durations, n.longestTime = true, slices.MaxFunc([]duration{n.longestTime, d}, func(a, b duration) int { return len(a) - len(b) })
		} else if unit := timeUnitOf(figure.Unit); unit != nil {
			timeUnits[unit] = true
		}
		if restatesItself(figure) {
			restated++
		}
		if figure.Shape == numeral.Single && figure.Label == "" && figure.Average == nil && figure.Margin == nil {
			singles++
		}
		if len(figure.Numbers) > 0 && figure.Numbers[0].Percent {
			percents++
		}
		for _, number := range numbersOf(figure) {
			n.habits.Learn(number)
			n.Largest = max(n.Largest, math.Abs(number.Digits.Float64()))
			n.fractions = n.fractions || number.Odds && number.Scale.Cmp(one) != 0
			n.digits = max(n.digits, significantDigits(number))
			if _, isMultiple := figure.Multiplier(); (number.Odds || number.Scale.Cmp(one) <= 0) && (!isMultiple || figure.Unit == "m") {
				n.places = max(n.places, number.Places)
			}
			most = max(most, number.Places)
			if fewest < 0 || number.Places < fewest {
				fewest = number.Places
			}
		}
	}
	n.dropsZeros, n.MostlySingle = fewest < most, 2*singles > len(sample)
	n.Durations, n.restates = n.Durations || len(timeUnits) > 1, 2*restated > len(sample)
	n.Percent = 2*percents > len(sample)
	n.Hundredths = n.Percent
	return n
}

func isFraction(figure numeral.Figure) bool { return len(figure.Numbers) > 0 && figure.Numbers[0].Odds }

// isCompound reports whether a figure has several parts, as a fraction, a range, a roll and "1:30" do.
func isCompound(cell read.Cell, figure numeral.Figure) bool {
	time, isTime := parseDuration(cell.Name())
	return isFraction(figure) || len(figure.Numbers) > 1 || isTime && len(time) > 1 || IsDice(cell)
}

// leavesBare reports whether a correction gives a bare number where most figures have several parts, as 0 for "1128" among "1/98" and "1/158".
func (n Notation) leavesBare(cell read.Cell, v Verdict) bool {
	if 2*n.compounds <= n.cells {
		return false
	}
	cell.Text = numeral.Apply(cell.Text, v.Changes)
	figure := cell.Figure()
	return figure.Shape == numeral.Single && figure.Unit == "" && !figure.Numbers[0].Percent && !isCompound(cell, figure)
}

// isScaled reports whether a number counts in thousands or the like, as "1.2k" does.
func isScaled(number numeral.Number) bool { return !number.Odds && number.Scale.Cmp(one) > 0 }

// standsOut reports whether a figure starts with words, or has a slash, where no other does. Its digits may then not be all that is wrong.
func (n Notation) standsOut(figure numeral.Figure) bool {
	return n.cells > 1 && (figure.Label != "" && n.labels[figure.Label] <= 1 || isFraction(figure) && n.odds <= 1)
}

// restatesItself reports whether the two shares in "1/128 (0.78%)" agree.
func restatesItself(figure numeral.Figure) bool {
	if figure.Restated == nil {
		return false
	}
	plain, a, b := Notation{Scale: one}, figure.Numbers[0], *figure.Restated
	return plain.judgeNumber(a, b.Value()).Outcome == Right || plain.judgeNumber(b, a.Value()).Outcome == Right
}

func numbersOf(figure numeral.Figure) []numeral.Number {
	if figure.Average != nil {
		return append(slices.Clip(figure.Numbers), *figure.Average)
	}
	return figure.Numbers
}

// asWritten returns the model's value in the units of a number's digits.
func (n Notation) asWritten(number numeral.Number, x num.Num) num.Num {
	scale := n.Scale
	if !number.Odds {
		scale = scale.Mul(number.Scale)
	}
	// Odds are a share as they stand, but a model that counts in percent may have a fraction such as 80/3.
	isShare := number.Percent || number.Odds && (n.Percent || n.Scale.Cmp(one) == 0)
	if n.Hundredths && !isShare {
		scale = scale.Mul(num.Frac(1, 100)) // its sign was left out
	}
	written, _ := x.Div(scale) // no scale is 0
	return written
}

// write gives a value as the series would, for a cell that has no number to take after.
func (n Notation) write(x num.Num) string {
	x, places := n.asWritten(numeral.Number{Scale: one}, x).Guess(), n.places
	if n.dropsZeros {
		places = placesNeeded(x, places)
	}
	text := numeral.Number{}.Write(x, places, n.habits)
	if n.Percent {
		return text + "%"
	}
	return text
}

// ValueOf returns a cell's one number in the model's units, or else otherwise.
func (n Notation) ValueOf(cell read.Cell, otherwise num.Num) num.Num {
	figure := cell.Figure()
	if figure.Shape != numeral.Single {
		return otherwise
	}
	number := figure.Numbers[0]
	if number.Percent {
		return number.Value().Mul(n.Scale)
	}
	return number.Value().Mul(n.Worth())
}

// Worth returns the model's value for a 1 as most cells write it: bare, or as 100%.
func (n Notation) Worth() num.Num {
	if n.Hundredths && !n.Percent {
		return n.Scale.Mul(num.Frac(1, 100))
	}
	return n.Scale
}

// Precision returns the model's value for the last digit of the series' figures.
func (n Notation) Precision() num.Num {
	step, _ := num.PowerOfTen(-n.places).Div(n.asWritten(numeral.Number{Scale: one}, one))
	return step
}
