package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// judgeRandom takes a range for the least and the most, a single figure for the average, and dice for the whole distribution.
func (n Notation) judgeRandom(cell read.Cell, figure numeral.Figure, answer eval.Result) Verdict {
	numbers, statistics := numbersOf(figure), []Statistic{Average}
	written, isDice := parseDice(cell.Name())
	switch {
	case isDice:
		return judgeDice(cell, written, answer.Dist)
	case figure.Shape == numeral.Range:
		statistics = []Statistic{Least, Most, Average}[:len(numbers)]
	case figure.Shape == numeral.Single && figure.Bound&num.Greater != 0:
		statistics = []Statistic{Least, Average}[:len(numbers)]
	case figure.Shape == numeral.Single && figure.Average == nil && figure.Bound == 0:
	case isOwnWording(cell, answer):
		return Verdict{Outcome: Right}
	case chars.HasDigits(cell.Text):
		return Doubt("the result is random, and this is neither a range nor an average")
	default:
		return judgeWords(cell)
	}
	values := make([]num.Num, len(numbers))
	for i, s := range statistics {
		x, ok := s.Of(answer, nil).Value.Num()
		values[i] = x
		if !ok {
			return Doubt("the model gives no %s for it", s.Describe("…"))
		}
	}
	if figure.Shape == numeral.Single && figure.Bound == 0 {
		numbers = []numeral.Number{n.numberFor(figure, values[0])}
	}
	// The ends of a range are whole more often than its average is.
	n.dropsZeros = n.dropsZeros || len(numbers) > 1
	if figure.Restated != nil && n.restates {
		numbers, values = append(numbers, *figure.Restated), append(values, values[0])
	}
	v := n.judgeAll(numbers, values)
	if v.Outcome == Right && figure.Margin != nil {
		return n.judgeSpread(numbers[0], *figure.Margin, answer.Dist)
	}
	return v
}

// judgeSpread takes the margin of "17 ± 5" for half the range or for the standard deviation, whichever is nearer.
func (n Notation) judgeSpread(centre, margin numeral.Number, d *dist.Dist) Verdict {
	const bits = 64
	var spreads []num.Num
	least, hasLeast := d.Least()
	if most, hasMost := d.Most(); hasLeast && hasMost {
		spreads = append(spreads, most.Sub(least).Mul(num.Frac(1, 2)))
	}
	if variance, ok := d.Variance(); ok {
		deviation, _ := variance.Sqrt(bits) // it is not negative
		spreads = append(spreads, deviation)
	}
	unit, err := n.widthOf(margin, centre).Div(margin.Digits)
	if err != nil || unit.IsZero() || spreads == nil {
		return Doubt("its margin cannot be compared with the model's")
	}
	for i, spread := range spreads {
		spreads[i], _ = n.asWritten(centre, spread).Div(unit)
	}
	distance := func(x num.Num) num.Num { return x.Guess().Sub(margin.Digits).Abs() }
	margin.Scale, margin.Percent = one, false
	return Notation{Scale: one}.judgeNumber(margin, slices.MinFunc(spreads, func(x, y num.Num) int { return distance(x).Cmp(distance(y)) }))
}

// dice is a roll such as "2d6 + 3".
type dice struct{ count, sides, bonus int64 }

func parseDice(text string) (dice, bool) {
	count, rest, found := strings.Cut(strings.ToLower(strings.NewReplacer(" ", "", "−", "-", "–", "-").Replace(text)), "d")
	bonus := strings.TrimLeft(rest, "0123456789")
	var parts [3]int64
	for i, digits := range []string{cmp.Or(count, "1"), rest[:len(rest)-len(bonus)], cmp.Or(bonus, "0")} {
		var err error
		parts[i], err = strconv.ParseInt(digits, 10, 20)
		if err != nil {
			return dice{}, false
		}
	}
	return dice{parts[0], parts[1], parts[2]}, found
}

// IsDice reports whether a cell holds a roll such as "2d6 + 3".
func IsDice(cell read.Cell) bool {
	_, isDice := parseDice(cell.Name())
	return isDice
}

// diceOf returns the roll that has a distribution's range, mean, variance and chance of the least.
func diceOf(d *dist.Dist) (dice, bool) {
	lo, _ := d.Least()
	hi, _ := d.Most()
	least, isWhole := lo.Int64()
	width := int64(d.Len() - 1)
	mean, hasMean := d.Mean()
	variance, hasVariance := d.Variance()
	if !isWhole || !hasMean || !hasVariance || hi.Sub(lo).Cmp(num.Int(width)) != 0 || mean.Add(mean).Compare(lo.Add(hi))&num.Equal == 0 {
		return dice{}, false
	}
	// The variance of the roll is width × (sides + 1) / 12.
	ratio, _ := variance.Guess().Mul(num.Int(12)).Div(num.Int(width))
	sides, isWhole := ratio.Sub(one).Int64()
	if !isWhole || sides < 2 || width%(sides-1) != 0 {
		return dice{}, false
	}
	count := width / (sides - 1)
	chance, err := num.Frac(1, sides).Pow(num.Int(count), 0)
	return dice{count, sides, least - count}, err == nil && chance.Compare(d.Probability(0))&num.Equal != 0
}

func judgeDice(cell read.Cell, written dice, d *dist.Dist) Verdict {
	var right dice
	ok := d.IsNumeric()
	if ok {
		right, ok = diceOf(d)
	}
	switch {
	case !ok:
		return Doubt("the model's result is not a plain roll of dice")
	case right == written:
		return Verdict{Outcome: Right}
	}
	text := fmt.Sprintf("%dd%d", right.count, right.sides)
	if right.count == 1 && !chars.IsDigit(cell.Text[0]) {
		text = text[1:]
	}
	if bonus := fmt.Sprintf("%+d", right.bonus); right.bonus != 0 && strings.Contains(cell.Text, " ") {
		text += " " + bonus[:1] + " " + bonus[1:]
	} else if right.bonus != 0 {
		text += bonus
	}
	return Replaced(cell, text, "")
}
