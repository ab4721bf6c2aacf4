package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/diag"
)

const (
	conditionalHint = "write `if condition then a else b`"
	commentHint     = "a comment starts with `#` and runs to the end of its line"
	rangeHint       = "a range has two dots and includes both ends: `1..5`"
	continueHint    = "a line continues by itself after an operator, and inside brackets"
)

// foreignSymbols are spellings from other languages and from typeset formulas, each with
// ours if that can take its place, and a hint if that is not enough. A spelling comes before any that it starts with.
var foreignSymbols = []struct{ spellings, ours, hint string }{
	{"&& & ∧", "and", ""},
	{"|| ∨", "or", ""},
	{"|", "or", "write `or`; a condition on a chance is `a given b`, and a magnitude is `abs(x)`"},
	{"!== <> ~= ≠", "!=", ""},
	{"===", "==", ""},
	{"=> ≥ ⩾", ">=", "write `>=` for \"at least\""},
	{"=< ≤ ⩽", "<=", "write `<=` for \"at most\""},
	{"->", "", "an arm is written `condition: value`, and a function `f(x) = value`"},
	{":=", "=", ""},
	{"**", "^", "write `^` for a power"},
	{"²", "^2", ""},
	{"³", "^3", ""},
	{"*=", "", "write it out, as in `x = x * 2`"},
	{"/=", "", "write it out, as in `x = x / 2`"},
	{"^=", "", "write it out, as in `x = x^2`"},
	{"%=", "", "write it out, as in `x = x mod 2`"},
	{"++", "", "to add one, write `x += 1`; lists and texts join with `+`"},
	{"<<", "", "to shift left, multiply by a power of two: `x * 2^n`"},
	{">>", "", "to shift right, divide by a power of two: `floor(x / 2^n)`"},
	{"/*", "", commentHint},
	{"... … ..=", "..", rangeHint},
	{"..<", "", rangeHint},
	{"?", "", conditionalHint},
	{"× · ⋅ ∗", "*", ""},
	{"÷ ∕ ⁄", "/", ""},
	{"− – — ‐ ‑", "-", "write a plain `-`, or `..` for a range"},
	{"¬ ~", "not", ""},
	{"√", "", "write `sqrt(x)`"},
	{"⌊", "", "write `floor(x)`"},
	{"⌈", "", "write `ceil(x)`"},
	{"∈", "in", ""},
	{"½", "", "write `1/2`"},
	{"\\", "", continueHint},
}

const curlyQuotes = "“”„‘’«»"

// foreignSymbol returns an error if the scanner is at a symbol that means
// something elsewhere but not here. t holds the white space before it.
func (s *scanner) foreignSymbol(t *token) *diag.Error {
	if strings.ContainsAny(s.rest()[:1], "()[]{},;") {
		return nil
	}
	first, _ := utf8.DecodeRuneInString(s.rest())
	if strings.ContainsRune(curlyQuotes, first) {
		return s.curlyQuote(first)
	}
	for _, foreign := range foreignSymbols {
		if !strings.ContainsRune(foreign.spellings, first) {
			continue
		}
		for spelling := range strings.FieldsSeq(foreign.spellings) {
			if s.sees(spelling) {
				return s.notOurs(spelling, foreign.ours, foreign.hint)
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
		return s.notOurs("//", "#", commentHint)
	case s.sees("//"):
		return s.notOurs("//", "", "to divide and round down, write `floor(a / b)`; a comment starts with `#`")
	case s.sees("-- ") && t.startsLine():
		return s.notOurs("--", "#", commentHint)
	case s.sees("--") && touched.text != "" && endsStatement(s.rest()[2:]) && !touched.isOpener():
		return s.notOurs("--", " -= 1", "to take one away, write `x -= 1`")
	case s.sees("%"):
		return remainderError(s.ahead(1))
	case s.sees("!") && !s.sees("!=") && !touched.isAtom() && !touched.is(")"):
		return s.notOurs("!", "not", "")
	case s.sees("!") && !s.sees("!="):
		return s.notOurs("!", "", exclamationHint(touched))
	}
	return nil
}

// notOurs reports the spelling that comes next. ours is what can take its place, or "".
func (s *scanner) notOurs(spelling, ours, hint string) *diag.Error {
	at := s.ahead(len(spelling))
	err := diag.Errorf(at, "`%s` is not part of the language", spelling).WithHint("%s", hint)
	if ours != "" {
		err.WithReplacement(at, setApart(at, ours))
	}
	return err
}

// setApart gives a word the spaces that it needs in order to stand in the place of a symbol.
func setApart(at diag.Span, word string) string {
	if !IsName(word) {
		return word
	}
	before, _ := utf8.DecodeLastRuneInString(at.File.Text[:at.Start])
	after, _ := utf8.DecodeRuneInString(at.File.Text[at.End:])
	if at.Start > 0 && !isBlank(before) && before != '(' && before != '[' {
		word = " " + word
	}
	if !isBlank(after) {
		word += " "
	}
	return word
}

// curlyQuote reports the quotation mark that comes next, and offers to straighten it and its partner.
func (s *scanner) curlyQuote(opener rune) *diag.Error {
	err := s.notOurs(string(opener), "", "write a text between straight quotes: `\"…\"`")
	line, _, _ := strings.Cut(s.file.Text[err.Span.End:], "\n")
	partners := `“”»"`
	if opener == '‘' || opener == '’' {
		partners = "’'"
	}
	if i := strings.IndexAny(line, partners); i >= 0 {
		_, size := utf8.DecodeRuneInString(line[i:])
		closer := diag.Span{File: s.file, Start: err.Span.End + i, End: err.Span.End + i + size}
		err.WithFix("Write straight quotes", err.Span.Replace(`"`), closer.Replace(`"`))
	}
	return err
}

func endsStatement(rest string) bool {
	rest = strings.TrimLeft(rest, " \t")
	return rest == "" || strings.ContainsAny(rest[:1], "\r\n#;})")
}

func remainderError(at diag.Span) *diag.Error {
	return diag.Errorf(at, "`%%` only makes a percentage, directly after a number").
		WithHint("for a remainder, write `a mod b`; for a percentage, `25%%` or `x / 100`").
		WithReplacement(at, setApart(at, "mod"))
}

func exclamationHint(touched *token) string {
	_, isDie := DiceName(touched.text)
	if _, isDice := touched.literal.(*Dice); isDice || isDie {
		return diceHint
	}
	return "a factorial is `product(1..n)`"
}
