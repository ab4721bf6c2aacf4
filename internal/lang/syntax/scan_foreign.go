package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
)

const (
	conditionalHint = "write `if condition then a else b`"
	commentHint     = "a comment starts with `#` and runs to the end of its line"
	continueHint    = "a line continues by itself after an operator, and inside brackets"
)

// foreignSymbols are spellings from other languages and from typeset formulas,
// each with its hint. A spelling comes before any that it starts with.
var foreignSymbols = []struct{ spellings, hint string }{
	{"&& & ∧", "write `and`"},
	{"|| ∨", "write `or`"},
	{"|", "write `or`; a condition on a chance is `a given b`, and a magnitude is `abs(x)`"},
	{"!== <> ~= ≠", "write `!=`"},
	{"===", "write `==`"},
	{"=> ≥ ⩾", "write `>=` for \"at least\""},
	{"=< ≤ ⩽", "write `<=` for \"at most\""},
	{"->", "an arm is written `condition: value`, and a function `f(x) = value`"},
	{":=", "write `=`"},
	{"**", "write `^` for a power"},
	{"²", "write `^2`"},
	{"³", "write `^3`"},
	{"*=", "write it out, as in `x = x * 2`"},
	{"/=", "write it out, as in `x = x / 2`"},
	{"^=", "write it out, as in `x = x^2`"},
	{"%=", "write it out, as in `x = x mod 2`"},
	{"++", "to add one, write `x += 1`; lists and texts join with `+`"},
	{"<<", "to shift left, multiply by a power of two: `x * 2^n`"},
	{">>", "to shift right, divide by a power of two: `floor(x / 2^n)`"},
	{"/*", commentHint},
	{"... … ..= ..<", "a range has two dots and includes both ends: `1..5`"},
	{"?", conditionalHint},
	{"× · ⋅ ∗", "write `*`"},
	{"÷ ∕ ⁄", "write `/`"},
	{"− – — ‐ ‑", "write a plain `-`, or `..` for a range"},
	{"¬ ~", "write `not`"},
	{"√", "write `sqrt(x)`"},
	{"⌊", "write `floor(x)`"},
	{"⌈", "write `ceil(x)`"},
	{"∈", "write `in`"},
	{"½", "write `1/2`"},
	{"“ ” „ ‘ ’ « »", "write a text between straight quotes: `\"…\"`"},
	{"\\", continueHint},
}

// foreignSymbol returns an error if the scanner is at a symbol that means
// something elsewhere but not here. t holds the white space before it.
func (s *scanner) foreignSymbol(t *token) *diag.Error {
	if strings.ContainsAny(s.rest()[:1], "()[]{},;") {
		return nil
	}
	first, _ := utf8.DecodeRuneInString(s.rest())
	for _, foreign := range foreignSymbols {
		if !strings.ContainsRune(foreign.spellings, first) {
			continue
		}
		for spelling := range strings.FieldsSeq(foreign.spellings) {
			if s.sees(spelling) {
				return s.notOurs(spelling, foreign.hint)
			}
		}
	}
	// What these were meant for depends on the token that they touch.
	touched := &token{}
	if len(s.tokens) > 0 && !t.spaced {
		touched = &s.tokens[len(s.tokens)-1]
	}
	switch {
	case s.sees("//") && t.startsLine():
		return s.notOurs("//", commentHint)
	case s.sees("//"):
		return s.notOurs("//", "to divide and round down, write `floor(a / b)`; a comment starts with `#`")
	case s.sees("-- ") && t.startsLine():
		return s.notOurs("--", commentHint)
	case s.sees("--") && touched.text != "" && endsStatement(s.rest()[2:]) && !touched.isOpener():
		return s.notOurs("--", "to take one away, write `x -= 1`")
	case s.sees("%") && touched.is("d", "D"):
		return s.notOurs("%", "the percentile die is `d100`")
	case s.sees("%"):
		return remainderError(s.ahead(1))
	case s.sees("!") && !s.sees("!="):
		return s.notOurs("!", exclamationHint(touched))
	}
	return nil
}

func (s *scanner) notOurs(spelling, hint string) *diag.Error {
	return diag.Errorf(s.ahead(len(spelling)), "`%s` is not part of the language", spelling).WithHint("%s", hint)
}

func endsStatement(rest string) bool {
	rest = strings.TrimLeft(rest, " \t")
	return rest == "" || strings.ContainsAny(rest[:1], "\r\n#;})")
}

func remainderError(at diag.Span) *diag.Error {
	return diag.Errorf(at, "`%%` only makes a percentage, directly after a number").
		WithHint("for a remainder, write `a mod b`; for a percentage, `25%%` or `x / 100`")
}

func exclamationHint(touched *token) string {
	if dice, ok := touched.dice(); ok {
		return "an exploding die is `explode(d" + dice.Sides + ")`"
	}
	if touched.isAtom() || touched.is(")") {
		return "a factorial is `product(1..n)`"
	}
	return "write `not`"
}

// dice reads t as dice, with or without a count.
func (t *token) dice() (*Dice, bool) {
	if dice, ok := t.literal.(*Dice); ok {
		return dice, true
	}
	return DiceName(t.text)
}
