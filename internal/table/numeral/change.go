package numeral

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/num"
)

// Change replaces a part of a text.
type Change struct {
	Start, End int
	Text       string
}

// Apply returns the text with the changes made. They are in order, and do not overlap.
func Apply(text string, changes []Change) string {
	var b strings.Builder
	at := 0
	for _, change := range changes {
		b.WriteString(text[at:change.Start])
		b.WriteString(change.Text)
		at = change.End
	}
	b.WriteString(text[at:])
	return b.String()
}

// Habits are the ways in which a column writes numbers, which any one of them may not show.
type Habits struct {
	minus, separator string
	point            byte
	plus, inPairs    bool
}

// Learn notes how a number is written.
func (h *Habits) Learn(n Number) {
	if n.isNegative() {
		h.minus = n.sign
	}
	if n.Places > 0 {
		h.point = n.run.point
	}
	h.separator = cmp.Or(n.run.separator, h.separator)
	h.plus, h.inPairs = h.plus || n.sign == "+", h.inPairs || n.run.inPairs
}

// GroupsWithMarkOf reports whether the number's decimal mark is what the column puts between thousands, as in a mistyped "12,3450".
func (h Habits) GroupsWithMarkOf(n Number) bool {
	return n.Places > 0 && h.separator == string(n.run.point)
}

// Write gives x with that many decimals, in the number's notation. Halves round away from zero.
func (n Number) Write(x num.Num, places int, habits Habits) string {
	habits.Learn(n)
	text, negative := strings.CutPrefix(x.Decimal(places), "-")
	whole, decimals, _ := strings.Cut(text, ".")
	switch old := n.run.whole; {
	case whole == "0" && old == "" && n.Places > 0 && places > 0:
		whole = "" // ".5"
	case len(old) > 1 && old[0] == '0':
		whole = zeroPadded(whole, len(old))
	}
	if old := n.run.whole; n.run.separator == "" && len(old) >= max(len(whole), 4) {
		habits.separator = "" // it does without
	}
	for at := len(whole) - 3; at > 0 && habits.separator != ""; at -= 3 {
		whole = whole[:at] + habits.separator + whole[at:]
		if habits.inPairs {
			at++
		}
	}
	text = n.currency + whole
	if places > 0 {
		text += string(cmp.Or(habits.point, n.run.point, '.')) + decimals
	}
	switch {
	case negative && habits.minus == lossBracket:
		return "(" + text + ")"
	case negative && n.signFollows:
		return n.currency + n.sign + text[len(n.currency):]
	case negative:
		return cmp.Or(habits.minus, "-") + text
	case n.sign != "" && habits.plus:
		return "+" + text
	}
	return text
}

func zeroPadded(digits string, width int) string {
	return strings.Repeat("0", max(width-len(digits), 0)) + digits
}

// Replace returns the changes that put x in place of the number's Digits. A number
// that had one digit before its point and an exponent keeps that form.
func (n Number) Replace(x num.Num, places int, habits Habits) []Change {
	if !n.HasExponent() {
		return []Change{{n.at.start, n.at.end, n.Write(x, places, habits)}}
	}
	shift := 0
	if isScientific := len(n.run.whole) == 1 || n.at.start == n.at.end; isScientific && !x.IsZero() {
		shift = magnitude(x)
		if strings.HasPrefix(x.Abs().Mul(num.PowerOfTen(-shift)).Decimal(places), "10") {
			shift++
		}
	}
	digits := n.Write(x.Mul(num.PowerOfTen(-shift)), places, habits)
	if n.at.start == n.at.end { // "10^3"
		digits = strings.TrimPrefix(digits+"×", "1×")
	}
	changes := []Change{{n.at.start, n.at.end, digits}, {n.exponent.start, n.exponent.end, n.shiftedExponent(shift)}}
	return n.withoutIdle(changes)
}

func (n Number) withoutIdle(changes []Change) []Change {
	return slices.DeleteFunc(changes, func(c Change) bool { return n.source[c.Start:c.End] == c.Text })
}

// magnitude returns the power of ten of x's first digit.
func magnitude(x num.Num) int {
	exact := x.Abs().Rat()
	power := len(exact.Num().String()) - len(exact.Denom().String())
	if x.Abs().Cmp(num.PowerOfTen(power)) < 0 {
		return power - 1
	}
	return power
}

func (n Number) shiftedExponent(shift int) string {
	old := n.text(n.exponent)
	plain := fromSuperscript.Replace(old)
	exponent, _ := strconv.Atoi(plain) // the scanner has read it
	exponent += shift
	text := strconv.Itoa(max(exponent, -exponent))
	if digits := strings.TrimLeft(plain, "+-"); digits[0] == '0' {
		text = zeroPadded(text, len(digits))
	}
	switch {
	case exponent < 0 && strings.HasPrefix(old, "−"):
		text = "−" + text
	case exponent < 0:
		text = "-" + text
	case old[0] == '+':
		text = "+" + text
	}
	if !strings.ContainsAny(old, superscripts) {
		return text
	}
	return strings.Map(func(r rune) rune { return []rune(superscripts)[strings.IndexRune("0123456789-", r)] }, text)
}

// ReplaceFraction returns the changes that make a fraction or odds equal to x, which is exact.
// They keep the denominator, as in a column of "n/128", wherever x allows.
func (n Number) ReplaceFraction(x num.Num, habits Habits) []Change {
	if n.Mixed {
		return []Change{{n.at.start, n.at.end, n.writeMixed(x, habits)}}
	}
	denominator := n.Digits
	if !x.Mul(denominator).IsWhole() {
		denominator = num.FromBig(x.Rat().Denom(), big.NewInt(1))
	}
	changes := []Change{{n.numerator.start, n.numerator.end, Number{}.Write(x.Mul(denominator), 0, habits)}}
	if denominator.Cmp(n.Digits) != 0 {
		changes = append(changes, n.Replace(denominator, 0, habits)...)
	}
	return n.withoutIdle(changes)
}

func (n Number) writeMixed(x num.Num, habits Habits) string {
	whole := x.Abs().Round(num.Floor)
	part := x.Abs().Sub(whole)
	if part.IsZero() {
		return n.Write(x, 0, habits)
	}
	text := " " + part.String()
	for sign, parts := range vulgarFractions {
		if !strings.Contains(n.text(n.at), "/") && part.Cmp(num.Frac(parts[0], parts[1])) == 0 {
			text = sign
		}
	}
	if !whole.IsZero() {
		text = whole.String() + text
	}
	if x.Cmp(num.Num{}) < 0 {
		return cmp.Or(habits.minus, "-") + strings.TrimSpace(text)
	}
	return strings.TrimSpace(text)
}
