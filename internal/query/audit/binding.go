package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// binding is one way to read an axis. The zero binding reads it as no input.
type binding struct {
	term      *term
	certainty certainty
	scale     num.Num // the model's value for a written 1
	fillsDown bool    // a blank repeats the cell above, rather than leaving the default
	isUnfit   bool    // none of the cells suits the term
	stepEnd   int     // 1 or 2 to read "4 → 5" as its first or its second value
	isOutcome bool    // the values are outcomes of a random term
}

// namesInput reports whether a name says that the axis gives an input.
func (b binding) namesInput() bool { return b.certainty >= byName && b.term.domain != nil }

// A cell such as "1-500" stands for at most this many values.
const mostValues = 1000

// read returns the values that a cell stands for, none if it is blank, or what is amiss with it.
func (b binding) read(p part) ([]value.Value, string) {
	cell := p.alone()
	domain := b.term.domain
	if ends := stepEnds(cell.Text); len(ends) == 2 && b.stepEnd > 0 {
		cell.Text = strings.TrimSpace(ends[b.stepEnd-1])
	}
	if n, ok := b.spelledNumber(cell.Text); ok {
		cell.Text = n
	}
	if cell.Text == "" {
		return nil, ""
	}
	if domain != nil && domain.Kind == ir.DomainText {
		return []value.Value{value.Text(cell.Text)}, ""
	}
	figure := cell.Figure()
	if choice, ok := b.choice(cell, figure); ok {
		return []value.Value{choice}, ""
	}
	switch {
	case cell.Unexpanded():
		return nil, templateReason
	case figure.Shape < numeral.Single && domain != nil && domain.Choices != nil:
		return nil, fmt.Sprintf("%q is not a choice of `%s`", cell.Text, b.term.expression)
	case figure.Shape < numeral.Single, judge.IsMistyped(cell.Text, figure):
		return nil, fmt.Sprintf("%q is not a value of `%s`", cell.Text, b.term.expression)
	}
	values, ok := b.expand(figure)
	if !ok {
		return nil, fmt.Sprintf("%q stands for too many values of `%s`", cell.Text, b.term.expression)
	}
	for i := 0; domain != nil && i < len(values); i++ {
		admitted, err := domain.Admit(values[i])
		if err != nil {
			return nil, diag.All(err)[0].Message
		}
		values[i] = admitted
	}
	return values, ""
}

// stepEnds splits "4 → 5".
func stepEnds(text string) []string {
	if !strings.ContainsAny(text, "→>") {
		return nil
	}
	return strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "->", "→"), "=>", "→"), "→")
}

// spelledNumber gives the digits of "IV", "Looting II", "DUO (II)", "★★☆", "None" and "Max (Lv. 20)".
func (b binding) spelledNumber(text string) (string, bool) {
	domain := b.term.domain
	if text == "" || domain != nil && domain.Kind != ir.DomainRange {
		return "", false
	}
	if chars.IsDigit(text[0]) {
		return b.withoutCap(text)
	}
	space := strings.LastIndexByte(text, ' ')
	name, inner := cutBracket(text)
	switch roman := numeral.Roman(text[space+1:]); {
	case roman > 0 && (space < 0 || b.term.isCalled(text[:space])):
		return strconv.Itoa(roman), true
	case domain == nil:
	case numeral.Stars(text) > 0:
		return strconv.Itoa(numeral.Stars(text)), true
	case strings.EqualFold(text, "none") && domain.Lo.IsZero():
		return "0", true
	case numeral.Read(inner, false).Shape == numeral.Single && !chars.HasDigits(name):
		return inner, true
	case numeral.Roman(inner) > 0 && !chars.HasDigits(name):
		return strconv.Itoa(numeral.Roman(inner)), true
	}
	return "", false
}

// withoutCap reads "20/40" as 20 of at most 40, and "3/4" as both, where the input is a whole number.
func (b binding) withoutCap(text string) (string, bool) {
	first, second, found := strings.Cut(text, "/")
	if !found || b.term.domain == nil || !b.step().IsWhole() {
		return "", false
	}
	reached, _ := strconv.Atoi(strings.TrimSpace(first))
	limit, err := strconv.Atoi(strings.TrimSpace(second))
	if limit == reached+1 {
		return first + "&" + second, true
	}
	return first, err == nil && reached <= limit
}

// isOrdinal reports whether a heading counts in stars or Roman numerals. An X is more often a name.
func isOrdinal(text string) bool {
	return numeral.Stars(text) > 0 || text != "X" && numeral.Roman(text) > 0
}

func (b binding) choice(cell read.Cell, figure numeral.Figure) (value.Value, bool) {
	domain := b.term.domain
	if truth, ok := judge.TruthOf(cell.Name()); ok && (domain == nil || domain.Kind == ir.DomainBool) {
		return value.Bool(truth), true
	}
	if domain == nil {
		return value.Text(cell.Name()), figure.Shape == numeral.Words && (b.isOutcome || !strings.ContainsAny(cell.Text, "0123456789"))
	}
	if domain.Choices == nil {
		return value.Value{}, false
	}
	if choice, ok := domain.Match(cell.Text); ok {
		return choice, true
	}
	if choice, ok := domain.Match(cell.Name()); ok || figure.Shape == numeral.Single && figure.Label+figure.Unit == "" {
		return choice, ok
	}
	if i := slices.IndexFunc(domain.Choices, func(choice value.Value) bool { return judge.SameWords(choice.String(), cell.Name()) }); i >= 0 {
		return domain.Choices[i], true
	}
	return b.looseChoice(cell.Name())
}

// looseChoice finds the one choice that a text abbreviates, or spells with a plural or the input's name: "Med.", "L", "Large size".
func (b binding) looseChoice(text string) (value.Value, bool) {
	words := phrase.Of(text).Without(phrase.Of(b.term.expression)...)
	isShort := chars.StartsWithLetter(text) && (len(text) <= 3 || strings.HasSuffix(text, ".")) && b.term.domain.Kind != ir.DomainData
	var found []value.Value
	for _, choice := range b.term.domain.Choices {
		name := choice.String()
		isSpelled := !strings.Contains(text+name, "+") && words.Same(phrase.Of(name))
		if choice.Label().Kind() == value.KindText && (isSpelled || isShort && chars.HasPrefixFold(name, strings.TrimSuffix(text, "."))) {
			found = append(found, choice)
		}
	}
	if len(found) != 1 {
		return value.Value{}, false
	}
	return found[0], true
}

// expand lists the values in "1 & 2", "3-5" and "20+".
func (b binding) expand(figure numeral.Figure) ([]value.Value, bool) {
	values := make([]value.Value, len(figure.Numbers))
	for i, n := range figure.Numbers {
		values[i] = value.Number(n.Value().Mul(b.scale))
	}
	if figure.Shape != numeral.Range && figure.Bound == 0 {
		return values, true
	}
	lo, _ := values[0].Num()
	hi, _ := values[len(values)-1].Num()
	step := b.step()
	if figure.Bound != 0 {
		domain := b.term.domain
		if domain == nil || domain.Kind != ir.DomainRange {
			return nil, false
		}
		if figure.Bound&num.Equal == 0 {
			lo, hi = lo.Add(step), hi.Sub(step)
		}
		if figure.Bound&num.Greater != 0 {
			hi = domain.Hi.Max(lo)
		} else {
			lo = domain.Lo.Min(hi)
		}
	}
	values = values[:0]
	for x := lo.Min(hi); x.Cmp(hi.Max(lo)) <= 0 && len(values) <= mostValues; x = x.Add(step) {
		values = append(values, value.Number(x))
	}
	return values, len(values) <= mostValues
}

// step is the distance between neighbouring values of the input.
func (b binding) step() num.Num {
	if domain := b.term.domain; domain != nil && domain.Kind == ir.DomainRange {
		return domain.Step
	}
	return num.Int(1)
}
