package judge

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

const severalFigures = "it gives several figures where the model has one"

// Judge compares a cell with the answers for each of the inputs that it stands for.
func (n Notation) Judge(cell read.Cell, figure numeral.Figure, answers []eval.Result) Verdict {
	v := n.judgeEach(cell, figure, answers)
	if v.Outcome != Wrong {
		return v
	}
	v.NoFix = v.NoFix || n.leavesBare(cell, v)
	if IsMistyped(cell.Text, figure) {
		v.NoFix = v.NoFix || !isReplaced(cell, v)
		return v
	}
	if n.hasOddUnit(figure) {
		return Doubt("its unit is not that of the figures around it")
	}
	if !n.endsInStrayLetter(cell.Text, figure, v) {
		isUncertain := n.hasUnexplainedLetters(cell, figure, v) || n.standsOut(figure) && !isReplaced(cell, v)
		v.NoFix = v.NoFix || isUncertain || n.isRightWithOtherMark(cell, answers)
		return v
	}
	bare := cell
	bare.Text = cell.Text[:len(cell.Text)-1]
	v = n.judgeEach(bare, bare.Figure(), answers)
	mended := Replaced(cell, numeral.Apply(bare.Text, v.Changes), mistyped)
	mended.NoFix = v.NoFix || v.Outcome > Wrong
	return mended
}

// hasUnexplainedLetters reports whether a wrong figure ends in letters that the others lack, and that may change what it means.
func (n Notation) hasUnexplainedLetters(cell read.Cell, figure numeral.Figure, v Verdict) bool {
	if n.Durations {
		_, isTime := parseDuration(cell.Name())
		return figure.Unit != "" && !isTime
	}
	_, isMultiplier := figure.Multiplier()
	if isMultiplier && figure.Shape != numeral.Single {
		return figure.Unit != n.Unit
	}
	if isMultiplier || figure.Shape == numeral.Single && isScaled(figure.Numbers[0]) {
		return v.Nearness < leastNearness
	}
	return figure.Unit != "" && n.Unit == ""
}

// isRightWithOtherMark reports whether "1,483" is right either as a thousand or as a little over one.
// A slip in another cell may have made the page seem to use the wrong decimal mark.
func (n Notation) isRightWithOtherMark(cell read.Cell, answers []eval.Result) bool {
	return slices.ContainsFunc([]bool{false, true}, func(comma bool) bool {
		return strings.ContainsAny(cell.Text, ".,") && n.judgeEach(cell, numeral.Read(cell.Text, comma), answers).Outcome == Right
	})
}

// isReplaced reports whether a verdict keeps nothing of the cell's text.
func isReplaced(cell read.Cell, v Verdict) bool {
	return len(v.Changes) == 1 && v.Changes[0].Start == 0 && v.Changes[0].End == len(cell.Text)
}

// A multiplier that leaves a figure further off than this was not meant as one.
const leastNearness = 0.01

const mistyped = "a slip of the keyboard"

// endsInStrayLetter reports whether a wrong cell ends in a letter that was typed for a digit, as "5B" does for 58.
// A unit is stray if the other figures have none, and a multiplier if it makes the figure far too large.
func (n Notation) endsInStrayLetter(text string, figure numeral.Figure, v Verdict) bool {
	last := len(text) - 1
	if last < 1 || !chars.IsDigit(text[last-1]) || !chars.StartsWithLetter(text[last:]) || n.Durations {
		return false
	}
	_, isMultiplier := figure.Multiplier()
	if figure.Unit != "" && !isMultiplier {
		return n.Unit == "" && n.units[figure.Unit] <= 1
	}
	return figure.Shape >= numeral.Single && v.Nearness < leastNearness && (figure.Unit == "" || figure.Unit != n.Unit)
}

// judgeSpan judges a range against the least and the most of some values, in either order.
func (n Notation) judgeSpan(ends []numeral.Number, values []num.Num) Verdict {
	least, most := slices.MinFunc(values, num.Num.Cmp), slices.MaxFunc(values, num.Num.Cmp)
	rising, falling := n.judgeAll(ends, []num.Num{least, most}), n.judgeAll(ends, []num.Num{most, least})
	isFalling := len(falling.Changes) < len(rising.Changes) || len(falling.Changes) == len(rising.Changes) && falling.Nearness > rising.Nearness
	if falling.Outcome == Right || rising.Outcome == Wrong && isFalling {
		return falling
	}
	return rising
}

func (n Notation) judgeEach(cell read.Cell, figure numeral.Figure, answers []eval.Result) Verdict {
	if numbers, ok := NumbersIn(answers); ok && len(answers) > 1 {
		// "Level 1-5: 10-50" gives the least and the most, and "1 & 2: 10/20" gives each.
		if figure.Shape == numeral.Range {
			return n.allowFor(figure, n.judgeSpan(figure.Numbers, numbers))
		}
		if listed := listedNumbers(cell, figure, len(numbers)); listed != nil {
			if v := n.judgeAll(listed, numbers); v.Outcome == Right || !n.isOddsFor(figure, numbers) {
				return n.allowFor(figure, v)
			}
		}
	}
	var worst Verdict
	for i, answer := range answers {
		v := n.judgeOne(cell, figure, answer)
		differs := i > 0 && !slices.Equal(v.Changes, worst.Changes)
		worst.IsPartial = worst.IsPartial || v.IsPartial
		if v.Outcome > worst.Outcome {
			v.NoFix = v.NoFix || worst.NoFix
			worst = v
		}
		if differs {
			worst.NoFix, worst.IsRounding, worst.Reason = true, false, "the result is not the same for all of these inputs"
		}
	}
	return worst
}

// allowFor marks a verdict on a figure's main numbers as partial, if the figure has an average or a remark with a number too.
func (n Notation) allowFor(figure numeral.Figure, v Verdict) Verdict {
	v.IsPartial = figure.Average != nil || n.hasUnreadRemark(figure)
	return v
}

// hasUnreadRemark reports whether a number stands in brackets after a figure, and is not known to restate it.
func (n Notation) hasUnreadRemark(figure numeral.Figure) bool {
	return strings.ContainsFunc(figure.Remark, unicode.IsNumber) && (figure.Restated == nil || !n.restates)
}

// listedNumbers returns the cell's numbers if it has that many. Where two are due, "10/20" is not a fraction.
func listedNumbers(cell read.Cell, figure numeral.Figure, count int) []numeral.Number {
	if count == 2 && len(figure.Numbers) == 1 {
		cell.Text = strings.Replace(cell.Text, "/", "&", 1)
		figure = cell.Figure()
	}
	if len(figure.Numbers) != count {
		return nil
	}
	return figure.Numbers
}

// isOddsFor reports whether "1/80" is one fraction after all, as the values are too small to be its 1 and its 80.
func (n Notation) isOddsFor(figure numeral.Figure, values []num.Num) bool {
	if len(figure.Numbers) != 1 || !figure.Numbers[0].Odds || figure.Numbers[0].Places > 0 {
		return false
	}
	return !slices.ContainsFunc(values, func(x num.Num) bool { return n.asWritten(numeral.Number{Scale: one}, x).Abs().Cmp(one) >= 0 })
}

// NumbersIn returns the answers as numbers, if all are plain ones.
func NumbersIn(answers []eval.Result) ([]num.Num, bool) {
	numbers := make([]num.Num, len(answers))
	for i, answer := range answers {
		x, ok := answer.Value.Num()
		numbers[i] = x
		if !ok || answer.Dist != nil {
			return nil, false
		}
	}
	return numbers, true
}

func (n Notation) judgeOne(cell read.Cell, figure numeral.Figure, answer eval.Result) Verdict {
	v := answer.Value.Key()
	switch {
	case answer.Dist != nil:
		judged := n.judgeRandom(cell, figure, answer)
		judged.IsPartial = n.hasUnreadRemark(figure) && !isOwnWording(cell, answer)
		return judged
	case v.Kind() == value.KindUnknown, v.Kind() == value.KindMaybe:
		return Doubt("the model cannot decide it: %s", v.Reason())
	case v.Kind() == value.KindBool && figure.Shape == numeral.Words:
		return judgeTruth(cell, v.IsTrue())
	case v.Kind() == value.KindBool:
		n.Scale = one // or else true would round to a written 0
	}
	if x, isNumber := v.Num(); isNumber {
		return n.allowFor(figure, n.judgeAgainstNumber(cell, figure, x))
	}
	return n.judgeAgainstText(cell, figure, v)
}

func (n Notation) judgeAgainstNumber(cell read.Cell, figure numeral.Figure, x num.Num) Verdict {
	if strings.HasPrefix(cell.Text, "1:") && x.Cmp(num.Num{}) > 0 && x.Cmp(one) < 0 && n.Scale.Cmp(one) == 0 {
		cell.Text = "1/" + cell.Text[len("1:"):]
		if odds := cell.Figure(); odds.Shape == numeral.Single && odds.Numbers[0].Odds {
			return n.judgeRatio(odds.Numbers[0], x)
		}
	}
	n = n.readyForTime(cell, figure)
	if n.Durations {
		// Where no time has several parts, a lone one is a figure with a unit, and may take decimals.
		if d, ok := parseDuration(cell.Name()); ok && (len(d) > 1 || n.longestTime != nil) {
			return n.judgeDuration(cell, d, x)
		}
	}
	switch {
	case IsMistyped(cell.Text, figure):
		return Replaced(cell, n.write(x), mistyped)
	case figure.Shape == numeral.Words:
		return n.judgeWordsForNumber(cell, x)
	case figure.Shape != numeral.Single:
		return Doubt(severalFigures)
	case figure.Bound != 0:
		return n.judgeBound(cell, figure, x)
	}
	return n.judgeSingle(figure, x)
}

// judgeAgainstText takes any value but a number. A text or a list may hold figures too, as "1-3" does.
func (n Notation) judgeAgainstText(cell read.Cell, figure numeral.Figure, v value.Value) Verdict {
	text := v.String()
	expected := numeral.Read(strings.Trim(text, "[]"), false)
	values := make([]num.Num, len(expected.Numbers))
	for i, number := range expected.Numbers {
		values[i] = number.Value()
	}
	if items, ok := NumbersIn(resultsOf(v)); ok && v.Kind() == value.KindList {
		values = items
	}
	switch listed := listedNumbers(cell, figure, len(values)); {
	case chars.Tidy(text) == cell.Text, SameWords(text, cell.Name()) && len(values) == 0:
		return Verdict{Outcome: Right}
	case listed != nil && SameWords(expected.Label, cmp.Or(figure.Label, expected.Label)):
		return n.allowFor(figure, n.judgeAll(listed, values))
	case len(values) == 2 && values[0].Cmp(values[1]) == 0 && figure.Shape == numeral.Single:
		return n.allowFor(figure, n.judgeNumber(figure.Numbers[0], values[0]))
	case v.Kind() == value.KindText:
		return Replaced(cell, text, "")
	case len(values) == 2 && chars.HasDigits(cell.Text):
		return Replaced(cell, n.write(values[0])+"-"+n.write(values[1]), "")
	}
	judged := Replaced(cell, text, "")
	judged.NoFix = true
	return judged
}

// hasOddUnit reports whether a figure's unit differs from the usual one, in a way that is not allowed for.
func (n Notation) hasOddUnit(figure numeral.Figure) bool {
	_, isMultiplier := figure.Multiplier()
	return figure.Unit != "" && n.Unit != "" && figure.Unit != n.Unit && !phrase.Of(figure.Unit).Same(phrase.Of(n.Unit)) &&
		!isMultiplier && (!n.Durations || timeUnitOf(figure.Unit) == nil)
}

func resultsOf(list value.Value) []eval.Result {
	if list.Kind() != value.KindList {
		return nil
	}
	results := make([]eval.Result, len(list.Items()))
	for i, item := range list.Items() {
		results[i].Value = item
	}
	return results
}

// judgeAll judges a cell's numbers one by one.
func (n Notation) judgeAll(numbers []numeral.Number, values []num.Num) Verdict {
	all := Verdict{Outcome: Right, IsRounding: true, Nearness: 1}
	for i, number := range numbers {
		switch v := n.judgeNumber(number, values[i]); {
		case v.Outcome == Wrong:
			all.Outcome, all.Reason, all.IsRounding = Wrong, cmp.Or(all.Reason, v.Reason), all.IsRounding && v.IsRounding
			all.Changes = append(all.Changes, v.Changes...)
			all.Nearness = min(all.Nearness, v.Nearness)
			all.NoFix = all.NoFix || v.NoFix
		case v.Outcome != Right:
			return v
		}
	}
	all.IsRounding = all.IsRounding && all.Outcome == Wrong
	slices.SortFunc(all.Changes, func(a, b numeral.Change) int { return a.Start - b.Start })
	return all
}
