// Package numeral reads figures as people write them, and writes other numbers in the same notation.
package numeral

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/chars"
)

// Shape is the kind of thing that a cell holds.
type Shape int

// The shapes of a Figure.
const (
	Blank  Shape = iota // nothing, a dash or N/A
	Words               // anything that is not a figure
	Single              // "12.5%"
	Range               // "1-3"
	List                // "1 & 2"
)

// Figure is a cell's text, read as numbers.
type Figure struct {
	Shape    Shape
	Numbers  []Number
	Average  *Number   // as in "1-2 (avg. 1.5)"
	Margin   *Number   // as in "17 ± 5"
	Restated *Number   // as in "1/128 (0.78%)": a share that may be the same one in another notation
	Bound    num.Order // where the true value lies, as in "<0.1%" or "20+"; 0 if no bound is written
	Rough    bool      // as in "~1,200", where the zeros need not be meant
	Label    string    // the words before the numbers, as in "Level 5"
	Unit     string    // the words after them
	Remark   string    // anything else in brackets at the end
}

// Multiplier returns what the figure's unit is worth if it is meant as one: "2.5m" may be millions, metres or minutes.
func (f Figure) Multiplier() (num.Num, bool) {
	word, _, _ := strings.Cut(strings.Replace(f.Unit, "/", " ", 1), " ")
	exponent := exponentOf(word)
	return num.PowerOfTen(exponent), exponent > 0
}

// Read reads a cell's text. With comma, "1,234" is a little over 1, and "1.234" over 1000.
func Read(text string, comma bool) Figure {
	text = WithoutFootnotes(text)
	if IsBlank(text) {
		return Figure{}
	}
	if len(text) > longestFigure {
		return Figure{Shape: Words}
	}
	s := scanner{text: text, comma: comma}
	if figure, ok := s.figure(); ok {
		return figure
	}
	return Figure{Shape: Words}
}

// lossBracket is the sign of a number in brackets.
const lossBracket = "("

// ReadLoss reads a negative number as a spreadsheet's format for accounts writes it: "(1,250)" or "($5.00)".
func ReadLoss(text string, comma bool) (Figure, bool) {
	s := scanner{text: text, comma: comma}
	if s.take(lossBracket) == "" {
		return Figure{}, false
	}
	n, ok := s.decimal()
	if !ok || n.sign != "" || text[s.at:] != ")" {
		return Figure{}, false
	}
	n.sign, n.Digits, n.at = lossBracket, n.Digits.Neg(), stretch{0, len(text)}
	return Figure{Shape: Single, Numbers: []Number{n}}, true
}

// IsBlank reports whether text stands for no figure, as a dash or N/A does.
func IsBlank(text string) bool {
	if strings.Trim(text, "-–—−?.…_ ") == "" {
		return true
	}
	return len(text) <= 4 && slices.Contains([]string{"n/a", "n.a.", "na", "#n/a", "null", "tbd", "tba"}, strings.ToLower(text))
}

// WithoutFootnotes drops marks such as *, †, ? and [2] from the end.
func WithoutFootnotes(text string) string {
	for text != "" && !chars.IsDigit(text[len(text)-1]) {
		if base := strings.TrimRight(text, superscripts); strings.HasSuffix(base, "×10") || strings.HasSuffix(base, "× 10") {
			break
		}
		rest := strings.TrimRight(text, "*†‡§¶¹²³⁴⁵⁶⁷⁸⁹⁰ ")
		if chars.HasDigits(rest) {
			rest = strings.TrimSuffix(strings.TrimSuffix(rest, "(?)"), "?")
		}
		if strings.HasSuffix(rest, "]") {
			open := strings.LastIndexByte(rest, '[')
			if open > 0 && isFootnote(rest[:open], rest[open:]) {
				rest = rest[:open]
			}
		}
		if rest == text || rest == "" {
			break
		}
		text = rest
	}
	return text
}

// isFootnote tells a mark in square brackets from a second figure, which stands apart and is more than a small count: "9:34 [9:39]".
func isFootnote(before, mark string) bool {
	isApart := strings.HasSuffix(before, " ") && chars.HasDigits(before)
	isFigure := len(mark) > len("[99]") && chars.HasDigits(mark) && !chars.StartsWithLetter(mark[1:])
	if isApart && isFigure {
		return false
	}
	return !strings.HasSuffix(mark, "]]") && len(mark) <= len("[citation needed]")
}

func (s *scanner) figure() (Figure, bool) {
	f := Figure{Shape: Single}
	if !s.digitAt(0) {
		f.Bound = s.bound()
		f.Rough = s.take("~", "≈", "about ", "approx.", "ca.") != ""
		s.take("×")
		f.Label = s.words()
		if strings.EqualFold(f.Label, "x") {
			f.Label = ""
		} else if f.Label != "" {
			s.take(":", "=", "#")
		}
	}
	if !s.numbers(&f) {
		return f, false
	}
	if s.at == len(s.text) {
		return f, true
	}
	s.margin(&f)
	if s.take("+", "or more", "and up", "and above", "or higher") != "" {
		f.Bound = num.Greater | num.Equal
	} else if s.take("or less", "or fewer", "and below", "or lower") != "" {
		f.Bound = num.Less | num.Equal
	}
	s.average(&f)
	if f.Unit == "" {
		f.Unit = s.words()
	}
	s.average(&f)
	s.rangeAfterAverage(&f)
	rest := strings.TrimSpace(s.text[s.at:])
	if strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")") {
		f.Remark, rest = rest[1:len(rest)-1], ""
		s.restated(&f)
	}
	return f, rest == ""
}

func (s *scanner) bound() num.Order {
	switch {
	case s.take("<=", "≤", "at most ", "up to ") != "":
		return num.Less | num.Equal
	case s.take(">=", "≥", "at least ") != "":
		return num.Greater | num.Equal
	case s.take("<", "under ", "below ") != "":
		return num.Less
	case s.take(">", "over ", "above ") != "":
		return num.Greater
	}
	return 0
}

// numbers reads one number, a range or a list.
func (s *scanner) numbers(f *Figure) bool {
	first, ok := s.number()
	if !ok {
		return false
	}
	f.Numbers = []Number{first}
	for s.at < len(s.text) && f.Shape != Range {
		ahead := *s
		shape, unit := ahead.joint(f.Shape == Single)
		next, ok := ahead.number()
		if shape == Blank || !ok || unit != "" && ahead.letters() != unit {
			break
		}
		*s, f.Shape, f.Unit, f.Numbers = ahead, shape, unit, append(f.Numbers, next)
	}
	// One percent sign serves all, as in "10-20%".
	if last := f.Numbers[len(f.Numbers)-1]; last.Percent {
		for i, n := range f.Numbers {
			if !n.Percent {
				f.Numbers[i] = n.inPercent()
			}
		}
	}
	return true
}

// joint reads what stands between two numbers, or gives Blank. A unit may stand there too, as in "1s-3s" and "9s / 8s".
func (s *scanner) joint(mayBeRange bool) (shape Shape, unit string) {
	for range 2 {
		switch {
		case s.take("→", "->", "=>", ", and ", "&", "and ", "or ", ",", "/", ";") != "":
			return List, unit
		case mayBeRange && s.take("-", "–", "—", "−", "‑", "~", "～", "...", "..", "…", "to ") != "":
			return Range, unit
		}
		unit = s.letters()
	}
	return Blank, ""
}

// average reads "(avg. 1.5)", "(1.5 average)" or ", mean 1.5", and "(1.5)" after a range.
func (s *scanner) average(f *Figure) {
	ahead := *s
	word := func() bool {
		return ahead.take("on average", "average", "avg.", "avg", "ave.", "av.", "mean", "ø", "⌀") != ""
	}
	open := ahead.take("(", ",", ";") == "("
	named := word()
	ahead.take(":", "=")
	ahead.take("~", "≈")
	n, ok := ahead.number()
	named = word() || named
	if ok && (named || open && f.Shape == Range) && (!open || ahead.take(")") != "") {
		*s, f.Average = ahead, &n
	}
}

// margin reads "± 5".
func (s *scanner) margin(f *Figure) {
	ahead := *s
	if f.Shape != Single || ahead.take("±", "+/-", "+/−", "+-", "(±") == "" {
		return
	}
	if n, ok := ahead.number(); ok {
		ahead.take(")")
		*s, f.Margin = ahead, &n
	}
}

// restated reads a percentage in brackets after odds, or odds after a percentage.
func (s *scanner) restated(f *Figure) {
	s.take("(")
	s.take("~", "≈")
	n, ok := s.number()
	if first := f.Numbers[0]; ok && f.Shape == Single && s.take(")") != "" && (first.Odds && n.Percent || first.Percent && n.Odds) {
		f.Restated = &n
	}
}

// rangeAfterAverage reads the end of "mean 3.5 (1 to 6)".
func (s *scanner) rangeAfterAverage(f *Figure) {
	ahead, inner := *s, Figure{Shape: Single}
	if f.Shape == Single && f.Average == nil && (f.Label == "" || chars.IsOneOf(strings.ToLower(strings.TrimSuffix(f.Label, ".")), "mean avg average")) &&
		ahead.take("(") != "" && ahead.numbers(&inner) && inner.Shape == Range && ahead.take(")") != "" {
		*s, f.Shape, f.Label, f.Average, f.Numbers = ahead, Range, "", &f.Numbers[0], inner.Numbers
	}
}

// words reads a label or a unit: a few words with no digit in them.
func (s *scanner) words() string {
	rest := s.text[s.at:]
	end := strings.IndexFunc(rest, func(r rune) bool {
		return !unicode.IsLetter(r) && !isPicture(r) && !strings.ContainsRune(" ./_'×", r) && (s.at == 0 || !unicode.Is(unicode.Sc, r))
	})
	if end < 0 {
		end = len(rest)
	}
	if strings.HasSuffix(rest[:end], " .") || rest[:end] == "." {
		end-- // the point of ".5"
	}
	words := strings.TrimSpace(rest[:end])
	if strings.Count(words, " ") > 3 {
		return ""
	}
	s.at += end
	return words
}

// letters reads one word.
func (s *scanner) letters() string {
	s.take("")
	start := s.at
	for chars.StartsWithLetter(s.text[s.at:]) {
		_, size := utf8.DecodeRuneInString(s.text[s.at:])
		s.at += size
	}
	return s.text[start:s.at]
}
