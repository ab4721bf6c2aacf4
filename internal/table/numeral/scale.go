package numeral

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/chars"
)

// What follows a number's digits may change its worth: a second figure, an exponent or a word.

// odds reads the rest of "1/128" or "1 in 128". Three parts, as in "10/20/30", are a list.
func (s *scanner) odds(first *Number) bool {
	ahead := *s
	if strings.HasSuffix(strings.TrimRight(s.text[:first.at.start], " "), "/") || ahead.take("/", "⁄", "in ", "out of ") == "" {
		return false
	}
	n, ok := ahead.decimal()
	if probe := ahead; !ok || n.sign != "" || n.Digits.IsZero() || probe.take("/") != "" {
		return false
	}
	n.Odds, n.Scale, n.numerator = true, first.Digits, first.at
	*s, *first = ahead, n
	return true
}

var vulgarFractions = map[string][2]int64{
	"½": {1, 2}, "⅓": {1, 3}, "⅔": {2, 3}, "¼": {1, 4}, "¾": {3, 4}, "⅕": {1, 5}, "⅖": {2, 5}, "⅗": {3, 5}, "⅘": {4, 5},
	"⅙": {1, 6}, "⅚": {5, 6}, "⅛": {1, 8}, "⅜": {3, 8}, "⅝": {5, 8}, "⅞": {7, 8},
}

// mixedFraction reads the rest of "2 1/2" or "2½", or all of "½".
func (s *scanner) mixedFraction(n *Number, hasWhole bool) bool {
	if s.at == len(s.text) || n.Places > 0 || !hasWhole && n.sign != "" {
		return false
	}
	ahead := *s
	ahead.take("")
	_, size := utf8.DecodeRuneInString(s.text[ahead.at:])
	var fraction Number
	parts, isVulgar := vulgarFractions[s.text[ahead.at:ahead.at+size]]
	switch {
	case isVulgar:
		ahead.at += size
		fraction = Number{Scale: num.Int(parts[0]), Digits: num.Int(parts[1])}
	case !hasWhole || !ahead.digitAt(ahead.at):
		return false
	default:
		fraction, _ = ahead.decimal()
		if !ahead.odds(&fraction) || fraction.Value().Cmp(num.Int(1)) >= 0 {
			return false
		}
	}
	if n.isNegative() {
		fraction.Scale = fraction.Scale.Neg()
	}
	n.Scale, n.Digits = n.Digits.Mul(fraction.Digits).Add(fraction.Scale), fraction.Digits
	*s, n.at.end, n.Odds, n.Mixed = ahead, ahead.at, true, true
	return true
}

const superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"

var fromSuperscript = strings.NewReplacer("⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9", "⁻", "-", "−", "-")

// power reads the rest of "2e3", "2×10^3", "2×10³" or "10^3".
func (s *scanner) power(n *Number) bool {
	ahead := *s
	isBare := n.text(n.at) == "10" && ahead.take("^") != ""
	if !isBare && (chars.HasPrefixFold(s.text[s.at:], " e") || ahead.take("e") == "") {
		if ahead.take("×", "x", "*", "·") == "" || ahead.take("10") == "" || ahead.take("^") == "" && ahead.digitAt(ahead.at) {
			return false
		}
	}
	start := ahead.at
	ahead.at = len(s.text) - len(strings.TrimLeft(s.text[start:], superscripts))
	if ahead.at == start {
		ahead.take("-", "−", "+")
		ahead.at = ahead.digitsEnd(ahead.at)
	}
	exponent, err := strconv.Atoi(fromSuperscript.Replace(s.text[start:ahead.at]))
	if err != nil || max(exponent, -exponent) > largestExponent {
		return false
	}
	*s, n.Scale, n.exponent = ahead, num.PowerOfTen(exponent), stretch{start, ahead.at}
	if isBare {
		n.Digits, n.at.end = num.Int(1), n.at.start
	}
	return true
}

// multiplier reads the k of "1.2k", or a word such as "million".
func (s *scanner) multiplier() num.Num {
	ahead := *s
	isSpaced := strings.HasPrefix(s.text[s.at:], " ")
	word := ahead.letters()
	if exponent := exponentOf(word); exponent > 0 && (len(word) > 1 || !isSpaced && strings.Contains("kKMB", word)) {
		*s = ahead
		return num.PowerOfTen(exponent)
	}
	return num.Int(1)
}

func exponentOf(word string) int {
	switch strings.ToLower(word) {
	case "k", "thousand":
		return 3
	case "m", "mil", "mio", "million":
		return 6
	case "b", "bn", "bil", "billion":
		return 9
	case "t", "trillion":
		return 12
	}
	return 0
}
