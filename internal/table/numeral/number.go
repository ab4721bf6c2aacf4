package numeral

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/chars"
)

// Number is one number as it is written, which tells both its value and its precision.
type Number struct {
	Digits  num.Num // the figure itself: 12.5 in "12.5%", 128 in "1 in 128"
	Places  int     // how many digits follow its decimal mark
	Scale   num.Num // what 1 is worth: 1/100 in "12.5%", 1000 in "1.2k". In odds, the first figure
	Percent bool
	Odds    bool // a fraction or odds: the value is Scale / Digits
	Mixed   bool // a fraction that is written as "1 1/2" or "½"

	at          stretch // the sign and Digits, or all of a mixed fraction
	numerator   stretch // the first figure of odds
	exponent    stretch // with its sign
	sign        string  // as written
	currency    string  // between the sign and the digits
	signFollows bool    // the currency, as in "$-5"
	run         digitRun
	source      string // the text that the stretches are of
}

// stretch is a part of a text.
type stretch struct{ start, end int }

func (n Number) text(part stretch) string { return n.source[part.start:part.end] }

// HasExponent reports whether the number is written with a power of ten, as "4.1e2" is.
func (n Number) HasExponent() bool { return n.exponent.end > 0 }

func (n Number) isNegative() bool { return n.sign != "" && n.sign != "+" && n.sign != "±" }

// Value returns what the number stands for.
func (n Number) Value() num.Num {
	if n.Odds {
		value, _ := n.Scale.Div(n.Digits) // the scanner refuses a zero
		return value
	}
	return n.Digits.Mul(n.Scale)
}

// Mark returns the decimal mark that the number's form shows, or 0 if it shows none.
// Where the form allows two readings, as "1,234" does, it returns the mark in it, and sure is false.
func (n Number) Mark() (mark byte, sure bool) {
	switch run := n.run; {
	case run.twoReadings && run.separator != "":
		return run.separator[0], false
	case n.Places > 0, run.separator == ".", run.separator == ",":
		return run.point, !run.twoReadings
	}
	return 0, false
}

// scanner reads numbers and the marks between them from a cell's text.
type scanner struct {
	text  string
	at    int
	comma bool // settles "1,234" and "1.234"
}

// Longer runs of digits and larger exponents are identifiers, not figures.
const (
	longestNumber   = 2000
	longestFigure   = 3 * longestNumber
	largestExponent = 999
)

// take passes any space and the first of the marks that comes next, and returns it.
func (s *scanner) take(marks ...string) string {
	at := s.at
	if at < len(s.text) && s.text[at] == ' ' {
		at++
	}
	for _, mark := range marks {
		if chars.HasPrefixFold(s.text[at:], mark) {
			s.at = at + len(mark)
			return mark
		}
	}
	return ""
}

func (s *scanner) digitAt(at int) bool { return at < len(s.text) && chars.IsDigit(s.text[at]) }

func (s *scanner) digitsEnd(at int) int {
	for s.digitAt(at) {
		at++
	}
	return at
}

// number reads a number with its scale, or leaves the scanner where it was.
func (s *scanner) number() (Number, bool) {
	n, ok := s.decimal()
	switch {
	case s.mixedFraction(&n, ok):
	case !ok:
		return n, false
	case s.odds(&n), s.power(&n):
	default:
		n.Scale = s.multiplier()
	}
	if s.take("%") != "" {
		n = n.inPercent()
	}
	return n, true
}

func (n Number) inPercent() Number {
	n.Percent, n.Scale = true, n.Scale.Mul(num.Frac(1, 100))
	return n
}

// decimal reads a sign and digits, with their thousands separators and decimal mark.
func (s *scanner) decimal() (Number, bool) {
	ahead := *s
	ahead.take("")
	n := Number{at: stretch{start: ahead.at}, Scale: num.Int(1), source: s.text}
	if !ahead.digitAt(ahead.at) {
		ahead.prefix(&n)
	}
	n.at.end = ahead.runEnd()
	parts, ok := splitDigits(s.text[ahead.at:n.at.end], s.comma)
	if !ok {
		return n, false
	}
	n.Places, n.run = len(parts.fraction), parts
	digits := parts.whole + parts.fraction
	whole, err := num.Parse(digits)
	if err != nil {
		return n, false
	}
	n.Digits = whole
	if n.Places > 0 {
		n.Digits = n.Digits.Mul(num.PowerOfTen(-n.Places))
	}
	if n.sign == "±" && !n.Digits.IsZero() {
		return Number{sign: n.sign}, false
	}
	if n.isNegative() {
		n.Digits = n.Digits.Neg()
	}
	s.at = n.at.end
	return n, true
}

// prefix reads a sign and a currency, in either order.
func (s *scanner) prefix(n *Number) {
	n.sign = s.take("-", "−", "–", "+", "±")
	rest := strings.TrimPrefix(s.text[s.at:], " ")
	symbol, size := utf8.DecodeRuneInString(rest)
	if !unicode.Is(unicode.Sc, symbol) {
		return
	}
	end := len(s.text) - len(strings.TrimPrefix(rest[size:], " "))
	n.currency, s.at = s.text[s.at:end], end
	if n.sign == "" {
		n.sign = s.take("-", "−")
		n.signFollows = n.sign != ""
	}
}
