package syntax

import (
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

// DiceName reads a name such as `d20` or `d20kh1` as one die. Such dice are
// names in the tree, because a model may define `d1` for itself.
func DiceName(name string) (*Dice, bool) {
	if !strings.HasPrefix(name, "d") {
		return nil, false
	}
	return readDice("1" + name)
}

// readDice reads `3d6`, `4d6kh3` or `2d20kl1`.
func readDice(text string) (*Dice, bool) {
	count, rest, _ := strings.Cut(text, "d")
	sides, keep, highest := strings.Cut(rest, "kh")
	lowest := false
	if !highest {
		sides, keep, lowest = strings.Cut(rest, "kl")
	}
	if !isDigits(count) || !isDigits(sides) || (highest || lowest) && !isDigits(keep) {
		return nil, false
	}
	return &Dice{Count: count, Sides: sides, Keep: keep, KeepLowest: lowest}, true
}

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
		dice, ok := readDice(digits + suffix)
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

// diceShape splits what follows the count in the dice notations of other tools, such as "d6dl1".
// It uses no regular expression, to keep the WebAssembly build small.
func diceShape(suffix string) (sides, modifier, count string, ok bool) {
	take := func(set string) string {
		taken := suffix[:len(suffix)-len(strings.TrimLeft(suffix, set))]
		suffix = suffix[len(taken):]
		return taken
	}
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	d, sides, modifier, count := take("d"), take(digits), take(letters), take(digits)
	return sides, modifier, count, d == "d" && sides != "" && modifier != "" && suffix == ""
}

// badSuffix explains letters that touch a number and do not make dice.
func (s *scanner) badSuffix(at diag.Span, number, suffix string) *diag.Error {
	lower := strings.ToLower(suffix)
	_, isDice := DiceName(lower)
	notDice := diag.Errorf(at, "cannot read `%s` as dice", at.Source())
	switch {
	case isDice && lower != suffix:
		return notDice.WithHint("dice are written in lower case: `%s%s`", number, lower)
	case isDice:
		return notDice.WithHint("the number of dice must be whole; to scale a roll, write `%s * %s`", number, suffix)
	case lower == "d" && s.sees("%"):
		return notDice.WithHint("percentile dice are `%sd100`", number)
	case lower == "d":
		return notDice.WithHint("give the sides as in `%sd6`, or compute them with `dice(%[1]s, sides)`", number)
	case lower == "df":
		return notDice.WithHint("Fate dice are `%sd3 - 2 * %[1]s`", number)
	}
	if sides, modifier, count, ok := diceShape(lower); ok {
		return notDice.WithHint("%s", diceModifierHint(number, sides, modifier, count))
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

// diceModifierHint translates a modifier such as the `dl1` of `4d6dl1`.
func diceModifierHint(count, sides, modifier, amount string) string {
	dice := count + "d" + sides
	if amount == "" {
		amount = "1"
	}
	switch modifier {
	case "k", "kh", "h", "b":
		return "to keep the highest, write `" + dice + "kh" + amount + "`"
	case "kl", "l", "w":
		return "to keep the lowest, write `" + dice + "kl" + amount + "`"
	case "d", "dl":
		return "say how many to keep, not to drop: `" + dice + "kh" + difference(count, amount) + "`"
	case "dh":
		return "say how many to keep, not to drop: `" + dice + "kl" + difference(count, amount) + "`"
	case "r", "ro", "rr":
		return "to reroll a die, write `reroll(d" + sides + ", [" + amount + "])`"
	case "e", "x":
		return "an exploding die is `explode(d" + sides + ")`"
	}
	return "dice are written `3d6`, `4d6kh3` (keep the highest) or `2d20kl1` (keep the lowest)"
}

// difference returns count - dropped for a hint, or "N" if that is no sensible number.
func difference(count, dropped string) string {
	all, errAll := strconv.Atoi(count)
	some, errSome := strconv.Atoi(dropped)
	if errAll != nil || errSome != nil || some >= all {
		return "N"
	}
	return strconv.Itoa(all - some)
}
