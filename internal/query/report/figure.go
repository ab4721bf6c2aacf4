// Package report turns results into what users see: figures, statements of
// accuracy, the rows of a distribution, and JSON. It knows nothing of the
// terminal, so that every front end shows the same thing.
package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/table/write"
)

// How many significant digits a figure gets, unless it is asked for otherwise.
const (
	tableDigits       = 6
	answerDigits      = 10
	spreadsheetDigits = 15
)

// Style is the user's choice of how numbers are written. It overrides a result's own format.
type Style struct {
	Fraction  bool // exact fractions
	HasPlaces bool // a fixed number of decimal places
	Places    int
	Everyday  bool // name accuracies and statistics in everyday words
}

// SetPlaces reads a number of decimal places. Its error says what is wanted.
func (s *Style) SetPlaces(text string) error {
	const most = 10_000
	places, err := strconv.Atoi(text)
	if err != nil || places < 0 || places > most {
		return fmt.Errorf("a whole number from 0 to %d", most)
	}
	s.Places, s.HasPlaces = places, true
	return nil
}

// Name returns the word for an accuracy, to follow "these figures are".
func (s Style) Name(accuracy num.Accuracy) string {
	if s.Everyday && accuracy != num.Exact {
		return map[num.Accuracy]string{num.Bounded: "known only within bounds", num.Float: "approximate", num.Sampled: "estimates"}[accuracy]
	}
	return accuracy.String()
}

// Caveat returns the word that must go wherever figures of some accuracy are copied, or "" if all their digits are right.
func Caveat(accuracy num.Accuracy) string {
	return map[num.Accuracy]string{num.Float: "approximate", num.Sampled: "estimated"}[accuracy]
}

// Figure is a value as it is shown.
type Figure struct {
	Text     string
	Rounded  bool // the text is not the exact value
	IsNumber bool // the text is one number, not words or a range
}

// Marked returns the text, with a sign before it if it is rounded.
func (f Figure) Marked() string {
	if f.Rounded && f.IsNumber {
		return "≈" + f.Text
	}
	return f.Text
}

// notation is all that decides how a number is written.
type notation struct {
	format      num.Format
	significant int
	accuracy    num.Accuracy
	hasBins     bool // a tail is a bin of a histogram
}

// notation settles between the user's choice and a result's format.
func (s Style) notation(format num.Format, accuracy num.Accuracy, significant int) notation {
	switch {
	case s.Fraction:
		format = num.Format{Kind: num.Fraction}
	case s.HasPlaces:
		format = format.WithPlaces(s.Places)
	}
	return notation{format: format, significant: significant, accuracy: accuracy}
}

func (n notation) value(v value.Value) Figure {
	v = v.Label()
	if v.Kind() == value.KindNumber {
		x, _ := v.Num()
		return n.number(x)
	}
	var whole Figure
	whole.Text = v.Format(func(x num.Num) string {
		part := n.number(x)
		whole.Rounded = whole.Rounded || part.Rounded
		return part.Text
	})
	return whole
}

// outcome writes an outcome of a distribution, where there is no room for a remark: exactly, if that is short.
func (n notation) outcome(v value.Value) string {
	const longestExact = 12
	figure := n.value(v)
	if !figure.Rounded || n.format.Kind != num.Plain {
		return figure.Text
	}
	if exact := v.Format(value.Readable); v.IsExact() && len(exact) <= max(longestExact, len(figure.Text)) {
		return exact
	}
	return figure.Marked()
}

func (n notation) number(x num.Num) Figure {
	if x.IsExact() && n.accuracy <= num.Bounded {
		return n.exact(x)
	}
	if x.IsTail() && n.hasBins {
		return Figure{Text: n.bin(x, x)}
	}
	if x.IsTail() {
		return Figure{Text: x.String()}
	}
	if x.IsExact() || n.accuracy == num.Sampled {
		return Figure{n.approximate(x.Guess()), true, true}
	}
	// An interval is shown as one number only if all of it rounds to that number.
	lo, hasLo := x.Lower()
	hi, hasHi := x.Upper()
	if hasLo && hasHi {
		if text := n.approximate(lo); text == n.approximate(hi) {
			return Figure{text, true, true}
		}
		if text := n.between(lo, hi); text != "" {
			return Figure{text, true, false}
		}
	}
	text := x.String()
	return Figure{text, true, !strings.Contains(text, " ")}
}

func (n notation) exact(x num.Num) Figure {
	if n.format.Kind != num.Plain {
		return Figure{n.format.Apply(x), !shownInFull(x, n.format), true}
	}
	if text, ok := shortDecimal(x, max(n.significant, answerDigits)); ok {
		return Figure{text, false, true}
	}
	// A fraction must not look like a whole number, as 0.9999999 would at six digits.
	const mostDigits = 40
	text := n.approximate(x)
	if looksWhole(text) && !looksWhole(x.Significant(mostDigits)) {
		for digits := n.significant + 1; looksWhole(text); digits++ {
			text = x.Significant(digits)
		}
	}
	if strings.Contains(text, "e") { // 1e-30 is long only when it is written out
		shown, err := num.Parse(text)
		return Figure{text, err != nil || shown.Cmp(x) != 0, true}
	}
	return Figure{text, true, true}
}

func looksWhole(text string) bool { return !strings.ContainsAny(text, ".e") }

// approximate writes an exact number that stands for an inexact one, so never as a fraction.
func (n notation) approximate(x num.Num) string {
	if n.format.Kind != num.Plain && n.format.Kind != num.Fraction {
		return n.format.Apply(x)
	}
	size := math.Abs(x.Float64())
	if size >= math.Pow10(n.significant-1) && size < math.Pow10(spreadsheetDigits-1) {
		return x.Significant(int(math.Log10(size)) + 2) // every whole digit, and one more
	}
	return x.Significant(n.significant)
}

// shortDecimal returns all of x, if it is whole or ends within about the given number of digits.
func shortDecimal(x num.Num, digits int) (string, bool) {
	if x.IsWhole() {
		return x.String(), true
	}
	// Only a denominator made of twos and fives ends, and so divides a power of ten.
	if _, d, small := x.Small(); !small || int64(1e18)%d != 0 {
		return "", false
	}
	text, _ := x.Terminating()
	return text, len(strings.TrimLeft(text, "-0.")) <= digits+1
}

// shownInFull reports whether a format loses nothing of the exact number x.
func shownInFull(x num.Num, format num.Format) bool {
	places := format.Places
	switch format.Kind {
	case num.Fraction:
		return true
	case num.Percent:
		places += 2
	case num.Odds:
		x, _ = num.Int(1).Div(x) // no chance at all is shown exactly
	}
	return x.Mul(num.PowerOfTen(places)).IsWhole()
}

// Chance writes a probability as a percentage. Unless the user has chosen the
// places, nothing that may happen is shown as 0% and nothing that may not as 100%.
func (s Style) Chance(p num.Num, accuracy num.Accuracy) Figure {
	s.Fraction = s.Fraction && accuracy <= num.Bounded
	figure := s.notation(num.Format{Kind: num.Percent, Places: 2}, accuracy, tableDigits).number(p)
	if s.HasPlaces || !figure.Rounded || p.Compare(num.Int(1)) == num.Equal {
		return figure
	}
	if figure.Text == "100.00%" {
		return Figure{">99.99%", true, false}
	}
	// A bounded chance gives up digits until those that are left are right.
	percent := p.Mul(num.Int(100))
	texts := []string{percent.Decimal(2), percent.Decimal(1), percent.Decimal(0)}
	if p.Compare(num.Frac(1, 1000)) == num.Less {
		texts = []string{percent.Significant(2), percent.Significant(1)}
	}
	for _, text := range texts {
		if !strings.Contains(text, " ") && text != "100" && text != "100.0" && text != "0" {
			return Figure{text + "%", true, true}
		}
	}
	return figure
}

// Printed returns how many significant digits of a figure an audience is shown, or 0 if it is given exact fractions.
func (s Style) Printed(audience write.Audience) int {
	const wholeDigits = 6 // before the places, in all but a few figures
	switch {
	case s.Fraction || audience == write.Programs:
		return 0
	case s.HasPlaces:
		return s.Places + wholeDigits
	case audience == write.Spreadsheets:
		return spreadsheetDigits
	}
	return answerDigits
}

// Digits returns how many digits of an irrational value the style can show, or 0 for the usual number.
func (s Style) Digits() int {
	const wholeDigits = 20
	if !s.HasPlaces {
		return 0
	}
	return s.Places + wholeDigits
}
