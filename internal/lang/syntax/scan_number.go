package syntax

import (
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func (s *scanner) seesDigit(offset int) bool {
	rest := s.rest()
	return offset < len(rest) && '0' <= rest[offset] && rest[offset] <= '9'
}

func (s *scanner) skipDigits() {
	for s.seesDigit(0) || s.sees("_") && s.seesDigit(1) {
		s.pos++
	}
}

// scanNumber reads a *Number or a *Dice.
func (s *scanner) scanNumber() Node {
	start := s.pos
	s.skipDigits()
	if s.sees(".") && s.seesDigit(1) {
		s.pos++
		s.skipDigits()
	}
	s.skipExponent()
	written := s.since(start).Source()
	digits := strings.ReplaceAll(written, "_", "")

	if suffix := s.rest()[:nameLength(s.rest())]; suffix != "" {
		s.pos += len(suffix)
		dice, ok := readDice(s.scanDiceMarks(digits + suffix))
		if !ok {
			panic(s.badSuffix(s.since(start), written, suffix))
		}
		dice.Span = s.since(start)
		return dice
	}
	if s.sees(".") && !s.sees("..") {
		if strings.Contains(digits, ".") {
			panic(diag.Errorf(s.ahead(1), "this number already has a decimal point").WithHint("a range has two dots, as in `1..5`"))
		}
		panic(diag.Errorf(s.ahead(1), "a decimal point needs a digit after it").WithHint("write `%s` or `%[1]s.0`", written).WithRemoval(s.ahead(1)))
	}
	percent := s.sees("%")
	if percent {
		if after := s.rest()[1:]; nameLength(after) > 0 || strings.HasPrefix(after, "(") {
			panic(remainderError(s.ahead(1)))
		}
		s.pos++
	}
	if digits[0] == '.' {
		digits = "0" + digits
	}
	return &Number{Span: s.since(start), Digits: digits, Percent: percent}
}

func (s *scanner) skipExponent() {
	for _, mark := range []string{"e", "e-", "e+", "E", "E-", "E+"} {
		if s.sees(mark) && s.seesDigit(len(mark)) {
			s.pos += len(mark)
			s.skipDigits()
			return
		}
	}
}

// badSuffix explains letters that touch a number and do not make dice.
func (s *scanner) badSuffix(at diag.Span, number, suffix string) *diag.Error {
	lower := strings.ToLower(suffix)
	_, isDice := DiceName(lower)
	notDice := diag.Errorf(at, "cannot read `%s` as dice", at.Source())
	switch {
	case isDice:
		return notDice.WithHint("the number of dice must be whole; to scale a roll, write `%s * %s`", number, suffix)
	case lower == "d":
		return notDice.WithHint("give the sides as in `%sd6`, or compute them with `dice(%[1]s, sides)`", number)
	case NotDice(&Name{Name: suffix}) != nil || strings.HasPrefix(lower, "df"):
		return notDice.WithHint(diceHint)
	}
	notNumber := diag.Errorf(at, "`%s` is neither a number nor a name", at.Source())
	switch {
	case number == "0" && len(lower) > 1 && lower[0] == 'x':
		return notNumber.WithHint("write numbers in decimal")
	case strings.Trim(suffix, "_0123456789") == "":
		return notNumber.WithHint("an underscore goes between two digits, as in `1_000`")
	case lower[0] == 'x' && isDigits(lower[1:]):
		return notNumber.WithHint("to multiply, write `%s * %s`", number, lower[1:]).WithReplacement(at, number+" * "+lower[1:])
	case !IsName(suffix):
		return notNumber.WithHint("write numbers with the digits 0 to 9")
	}
	return notNumber.WithHint("to multiply, write `%s * %s`; a name cannot start with a digit", number, suffix).
		WithReplacement(at, number+" * "+suffix)
}
