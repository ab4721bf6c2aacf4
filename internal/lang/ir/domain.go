package ir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// DomainKind tells how an input's values are given.
type DomainKind int

// The kinds of domain.
const (
	DomainRange DomainKind = iota
	DomainBool
	DomainChoice
	DomainData
	DomainNumber
	DomainInteger
	DomainText
	DomainAny // of a name that only a question has
)

// Domain is the set of values that an input may take.
type Domain struct {
	Kind         DomainKind
	Input        string
	Lo, Hi, Step num.Num       // of a range; Step is positive, and Hi is a whole number of steps from Lo
	Choices      []value.Value // false and true, the choices, or the rows of the data table
	Percent      bool          // its values or its default are written as percentages
	Table        string        // the data table's name
	Source       *Def          // and its definition
}

// Write returns one of the domain's numbers as its model writes them. The domain may be nil.
func (d *Domain) Write(x num.Num) string {
	if d != nil && d.Percent && x.IsExact() {
		if text := value.Readable(x.Mul(num.Int(100))); !strings.Contains(text, "/") {
			return text + "%"
		}
	}
	return value.Readable(x)
}

// String writes the domain as a model does.
func (d *Domain) String() string {
	switch d.Kind {
	case DomainRange:
		text := d.Write(d.Lo) + ".." + d.Write(d.Hi)
		if step, _ := d.Step.Int64(); step != 1 || !d.Step.IsWhole() {
			text += " step " + d.Write(d.Step)
		}
		return text
	case DomainChoice:
		return value.List(d.Choices).Literal()
	case DomainData:
		return d.Table
	}
	return map[DomainKind]string{DomainBool: "bool", DomainNumber: "number", DomainInteger: "integer", DomainText: "text", DomainAny: "any"}[d.Kind]
}

// Type returns the type of the domain's values.
func (d *Domain) Type() *Type {
	switch d.Kind {
	case DomainBool, DomainChoice, DomainData:
		return OneOf(d.Choices)
	case DomainText:
		return Text
	case DomainAny:
		return nil
	}
	return Number
}

// Len returns the number of values, if they can be listed.
func (d *Domain) Len() (int64, bool) {
	if d.Kind == DomainRange {
		return d.stepsTo(d.Hi).Add(num.Int(1)).Int64()
	}
	return int64(len(d.Choices)), d.Choices != nil
}

// At returns the i-th value, counting from 0.
func (d *Domain) At(i int64) value.Value {
	if d.Kind == DomainRange {
		return value.Number(d.Lo.Add(d.Step.Mul(num.Int(i))))
	}
	return d.Choices[i]
}

func (d *Domain) stepsTo(x num.Num) num.Num {
	steps, _ := x.Sub(d.Lo).Div(d.Step) // Step is never 0
	return steps
}

// Match returns the one choice or the boolean that text spells, in any case and spacing. A row is spelled by its key or its label.
func (d *Domain) Match(text string) (value.Value, bool) {
	if d.Kind == DomainBool {
		switch loosely(text) {
		case "true", "yes", "y", "on", "1":
			return value.Bool(true), true
		case "false", "no", "n", "off", "0":
			return value.Bool(false), true
		}
		return value.Value{}, false
	}
	if d.Kind == DomainAny {
		word := loosely(text)
		return value.Bool(word == "true"), word == "true" || word == "false"
	}
	// Each way of reading is tried only if the stricter ones find nothing.
	loose, words := loosely(text), wordsOf(text)
	for _, spells := range []func(name string) bool{
		func(name string) bool { return name == text },
		func(name string) bool { return loosely(name) == loose },
		func(name string) bool {
			return d.Kind == DomainData && strings.HasSuffix(name, ")") && wordsOf(name) == words
		},
		func(name string) bool { return d.Kind == DomainData && strings.HasPrefix(loosely(name), loose+" (") },
	} {
		found := d.find(func(choice value.Value) bool {
			return spells(choice.String()) || choice.Label() != choice.Key() && spells(choice.Key().String())
		})
		if found != nil {
			return found[0], len(found) == 1
		}
	}
	return value.Value{}, false
}

// wordsOf leaves out the punctuation between the parts of a row's name.
func wordsOf(text string) string { return loosely(separators.Replace(text)) }

var separators = strings.NewReplacer("(", " ", ")", " ", ",", " ", "#", " ")

// find returns the different choices that match.
func (d *Domain) find(matches func(value.Value) bool) (found []value.Value) {
	for _, choice := range d.Choices {
		if matches(choice) && (found == nil || !value.Same(found[0], choice)) {
			found = append(found, choice)
		}
	}
	return found
}

var spacing = strings.NewReplacer("_", " ", "’", "'")

func loosely(text string) string {
	return strings.Join(strings.Fields(spacing.Replace(strings.ToLower(text))), " ")
}

// Admit checks that v is in the domain, and returns it as the model sees it:
// a key becomes its row, and 0 or 1 a boolean. Its error is a *diag.Error with no place.
func (d *Domain) Admit(v value.Value) (value.Value, error) {
	x, isNumber := v.Num()
	switch d.Kind {
	case DomainAny:
		return v, nil
	case DomainText:
		if v.Key().Kind() == value.KindText {
			return v.Key(), nil
		}
		return v, d.refuse(v, "a text").WithHint("put it in quotes")
	case DomainNumber, DomainInteger, DomainRange:
		if !isNumber {
			return v, d.refuse(v, "a number")
		}
		return value.Number(x), d.admitNumber(x)
	case DomainBool:
		if v.Kind() == value.KindMaybe {
			return v, nil
		}
		if n, whole := x.Int64(); isNumber && whole && (n == 0 || n == 1) {
			return value.Bool(n == 1), nil
		}
	default:
		// A row stays itself, though it has been changed, shares its key, or is of another table with these columns.
		if d.Kind == DomainData && v.Shape().HasColumnsOf(d.Choices[0].Shape()) {
			return v, nil
		}
		found := d.find(func(choice value.Value) bool { return value.Same(choice.Key(), v.Key()) })
		if len(found) > 1 {
			return v, diag.Unplaced("%d rows have the key %s", len(found), v.Brief()).
				WithHint("give each row its own key, or name more fields after `key` in the `data` line")
		} else if found != nil {
			return found[0], nil
		}
	}
	if choice, ok := d.Match(v.String()); ok && (v.Kind() == value.KindText || isNumber && d.Kind == DomainData) {
		return choice, nil
	}
	return v, d.refuseChoice(v)
}

func (d *Domain) admitNumber(x num.Num) error {
	v := value.Number(x)
	switch {
	case d.Kind == DomainInteger && !x.IsWhole():
		return d.refuse(v, "a whole number")
	case d.Kind != DomainRange:
		return nil
	case x.IsBelow(d.Lo) || x.IsAbove(d.Hi):
		err := d.refuse(v, fmt.Sprintf("from %s to %s", d.Write(d.Lo), d.Write(d.Hi)))
		if share := x.Mul(num.PowerOfTen(-2)); !d.Hi.IsAbove(num.Int(1)) && x.IsAbove(num.Int(1)) && !share.IsAbove(d.Hi) {
			err.WithHint("for a percentage, write `%s%%`", value.Readable(x))
		}
		return err
	}
	steps := d.stepsTo(x)
	if steps.IsWhole() {
		return nil
	}
	if d.stepsTo(d.Hi).Compare(num.Int(1)) == num.Equal {
		return d.refuse(v, d.Write(d.Lo)+" or "+d.Write(d.Hi)).
			WithHint("its range holds only its two ends; for the values between them, declare it with a step, as in `0..1 step 0.01`")
	}
	below := d.Lo.Add(d.Step.Mul(steps.Guess().Round(num.Floor)))
	return d.refuse(v, fmt.Sprintf("from %s to %s in steps of %s", d.Write(d.Lo), d.Write(d.Hi), d.Write(d.Step))).
		WithHint("the nearest values are %s and %s", d.Write(below), d.Write(below.Add(d.Step)))
}

func (d *Domain) refuseChoice(v value.Value) error {
	if d.Kind == DomainBool {
		return d.refuse(v, "true or false")
	}
	wanted := "one of its choices"
	if d.Kind == DomainData {
		wanted = "one of the choices in the table " + d.Table
	}
	return SuggestChoice(d.refuse(v, wanted), v, d.Choices)
}

func (d *Domain) refuse(v value.Value, wanted string) *diag.Error {
	return diag.Unplaced("`%s` must be %s, not %s", d.Input, wanted, v.Brief())
}

// SuggestChoice gives err a hint: the choice nearest to v, or else a list of the choices.
func SuggestChoice(err *diag.Error, v value.Value, choices []value.Value) *diag.Error {
	names, literals := make([]string, len(choices)), make([]string, len(choices))
	for i, choice := range choices {
		names[i], literals[i] = choice.String(), choice.Brief()
	}
	stems := slices.Clone(names) // without their versions, unless the text has one
	for i := 0; i < len(stems) && !strings.Contains(v.String(), "("); i++ {
		stems[i], _, _ = strings.Cut(stems[i], " (")
	}
	var variants []string
	for i, name := range names {
		rest, isPrefix := strings.CutPrefix(strings.ToLower(name), strings.ToLower(v.String()))
		if isPrefix && (strings.HasPrefix(rest, " (") || strings.HasPrefix(rest, " #")) {
			variants = append(variants, choices[i].Label().Literal())
		}
	}
	if len(variants) > 1 {
		return err.WithHint("say which: %s", diag.Join(variants, "or"))
	}
	if nearest := diag.Nearest(v.String(), stems); nearest != "" && v.Kind() == value.KindText {
		choice := choices[slices.Index(stems, nearest)]
		if whole := slices.Index(names, nearest); whole >= 0 {
			choice = choices[whole]
		}
		if err.Span.Source() == v.Literal() {
			err.WithReplacement(err.Span, choice.Label().Literal())
		}
		return err.WithHint("did you mean %s?", choice.Brief())
	}
	return err.WithHint("it can be %s", diag.Join(slices.Compact(literals), "or"))
}
