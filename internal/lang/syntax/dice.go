package syntax

// Dice are written as tabletop players type them, in either case:
//
//	dice     = [count] "d" (sides | "%" | "f") {modifier}
//	modifier = "!" | ("r" | "ro") face | ("kh" | "kl" | "k" | "dh" | "dl" | "d") [number]
//
// Dice with no count are names in the tree, because a model may define `d1` or
// `dF` for itself. A name cannot hold `!` or `%`, so dice with those are literals.

import (
	"cmp"
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

const diceHint = "write dice as `3d6`, `2d20kh` (keep the highest), `4d6dl1` (drop the lowest), `d6!` (explode) or `2d6r1` (reroll once)"

// DiceName reads a name such as `d20` or `d20kh1` as one die.
func DiceName(name string) (*Dice, bool) {
	// `df` is more likely a name that has been left undefined.
	if name == "" || name[0] != 'd' && name[0] != 'D' || strings.HasPrefix(name[1:], "f") {
		return nil, false
	}
	return readDice("1" + name)
}

// NotDice returns an error if a name starts as dice do, and otherwise nil.
func NotDice(name *Name) *diag.Error {
	rest, found := strings.CutPrefix(strings.ToLower(name.Name), "d")
	if !found || rest == "" || !isDigits(rest[:1]) {
		return nil
	}
	return diag.Errorf(name.Span, "`%s` is not defined", name.Name).WithHint(diceHint)
}

// readDice reads dice that start with their count.
func readDice(text string) (*Dice, bool) {
	rest := strings.ToLower(text)
	take := func(prefix string) (found bool) {
		rest, found = strings.CutPrefix(rest, prefix)
		return found
	}
	number := func() string {
		digits := rest[:len(rest)-len(strings.TrimLeft(rest, "0123456789"))]
		take(digits)
		return digits
	}
	dice := &Dice{Count: number()}
	switch {
	case dice.Count == "" || !take("d"):
		return nil, false
	case take("%"):
		dice.Sides = "100"
	case take("f"):
		dice.Sides, dice.Fate = "3", true
	default:
		dice.Sides = number()
	}
	for rest != "" {
		switch {
		case !dice.Fate && !dice.Explodes && take("!"):
			dice.Explodes = true
		case !dice.Fate && (take("ro") || take("r")):
			face := number()
			if face == "" {
				return nil, false
			}
			dice.Rerolls = append(dice.Rerolls, face)
		case dice.Keep == "" && take("k"):
			dice.KeepLowest = !take("h") && take("l")
			dice.Keep = cmp.Or(number(), "1")
		case dice.Keep == "" && rest != "d" && take("d"):
			dice.Drops = true
			dice.KeepLowest = !take("l") && take("h")
			dice.Keep = cmp.Or(number(), "1")
		default:
			return nil, false
		}
	}
	return dice, dice.Sides != ""
}

// scanDiceMarks reads on through each `%` and `!` that continues the dice which have been read so far, and returns them all.
func (s *scanner) scanDiceMarks(dice string) string {
	for {
		// `d6!=3` compares, and `d%2` is a remainder in another language.
		isMark := s.sees("!") && (!s.sees("!=") || s.sees("!==")) || s.sees("%") && !s.sees("%(") && !s.seesDigit(1)
		if !isMark {
			return dice
		}
		more := s.rest()[:1+nameLength(s.rest()[1:])]
		if _, ok := readDice(dice + more); !ok {
			return dice
		}
		dice += more
		s.pos += len(more)
	}
}

// scanWord reads a name. If that starts dice such as `d6!` or `d%`, it reads and returns those.
func (s *scanner) scanWord() *Dice {
	start := s.pos
	s.pos += nameLength(s.rest())
	if !s.sees("!") && !s.sees("%") {
		return nil
	}
	word := "1" + s.since(start).Source()
	marked := s.scanDiceMarks(word)
	if marked == word {
		return nil
	}
	dice, _ := readDice(marked)
	dice.Span = s.since(start)
	return dice
}
