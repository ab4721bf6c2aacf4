package report

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/table/write"
)

// Key returns the cell for an input's value, which is never rounded.
func Key(v value.Value) write.Cell {
	v = v.Label()
	return cellOf(v, Figure{Text: v.Format(value.Readable), IsNumber: true})
}

// InputKey is Key in the input's own notation, if it is for people to read. The domain may be nil.
func InputKey(domain *ir.Domain, v value.Value, audience write.Audience) write.Cell {
	cell := Key(v)
	if cell.Kind == write.Number && audience == write.People {
		cell.Text = domain.Write(cell.Value)
	}
	return cell
}

// FailedCell marks a cell that could not be worked out. Programs are given the cause.
func FailedCell(err error) write.Cell {
	cause := map[string]string{"error": diag.All(err)[0].Message}
	return write.Cell{Text: "error", JSON: string(bytes.TrimSpace(Encode(cause)))}
}

// Choices returns the values of a domain that is a list or a data table, as they are typed, and nil for any other.
func Choices(domain *ir.Domain, audience write.Audience) []string {
	if domain.Kind != ir.DomainChoice && domain.Kind != ir.DomainData {
		return nil
	}
	count, _ := domain.Len()
	choices := make([]string, count)
	for i := range choices {
		choices[i] = InputKey(domain, domain.At(int64(i)), audience).Text
	}
	return choices
}

func cellOf(v value.Value, figure Figure) write.Cell {
	switch v.Kind() {
	case value.KindBool:
		return write.Cell{Kind: write.Bool, Text: figure.Text}
	case value.KindNumber:
		if x, _ := v.Num(); figure.IsNumber {
			return write.Cell{Kind: write.Number, Text: figure.Text, Value: x}
		}
	}
	return write.Cell{Text: figure.Text}
}

// notationFor leaves a result's format out of data, as a format is there to drop digits.
func (a *Answer) notationFor(s Style, audience write.Audience) notation {
	if audience == write.Spreadsheets {
		return s.notation(num.Format{}, a.Accuracy, spreadsheetDigits)
	}
	return s.notation(a.Format, a.Accuracy, tableDigits)
}

// outcomeNotation leaves the user's places to the chances, lest two outcomes round
// alike. An inexact engine makes only the chances inexact, and not the outcomes.
func (a *Answer) outcomeNotation(s Style, audience write.Audience) notation {
	n := a.notationFor(Style{Fraction: s.Fraction}, audience)
	n.accuracy = min(n.accuracy, num.Bounded)
	n.hasBins = a.Histogram != nil
	return n
}

// Cell returns the answer as one cell of a table, and whether it lost digits that nobody asked to lose.
func (a *Answer) Cell(s Style, audience write.Audience) (cell write.Cell, shortened bool) {
	if audience == write.Programs {
		whole := Answer{Question{Format: a.Format}, a.Result}.JSON(s)
		return write.Cell{JSON: string(bytes.TrimSpace(Encode(whole)))}, false
	}
	isEstimate := a.Accuracy == num.Sampled
	if whole, ok := a.Value.Int(); ok && a.Dist == nil && a.Format.Kind == num.Plain && !s.HasPlaces { // most cells are like this
		return write.Cell{Kind: write.Number, IsEstimate: isEstimate, Text: strconv.FormatInt(whole, 10), Value: num.Int(whole)}, false
	}
	n := a.notationFor(s, audience)
	v := a.Value
	if a.Dist != nil {
		if a.Dist.Len() > 1 {
			return write.Cell{IsEstimate: isEstimate, Text: a.sketch(s)}, false
		}
		v = a.Dist.Value(0)
	}
	figure := n.value(v)
	cell = cellOf(v, figure)
	cell.IsEstimate = isEstimate
	return cell, figure.Rounded && n.format.Kind == num.Plain && audience == write.People
}

// sketch sums up a distribution in a few words.
func (a *Answer) sketch(s Style) string {
	const mostListed = 4
	n := a.outcomeNotation(s, write.People)
	count := a.Dist.Len()
	first, last := a.Dist.Value(0), a.Dist.Value(count-1)
	if count == 1 {
		return n.outcome(first)
	}
	if count == 2 && first.IsFalse() && last.IsTrue() {
		return "true " + s.Chance(a.Chance(1), a.Accuracy).Marked()
	}
	if mean, ok := a.Mean(); ok {
		return fmt.Sprintf("mean %s (%s)", a.notationFor(s, write.People).number(mean).Marked(), a.Span(s))
	}
	var parts []string
	for _, i := range likeliest(a.Dist, mostListed) {
		parts = append(parts, n.outcome(a.Dist.Value(i))+" "+s.Chance(a.Chance(i), a.Accuracy).Marked())
	}
	if count > mostListed {
		parts = append(parts, fmt.Sprintf("%d more", count-mostListed))
	}
	return strings.Join(parts, ", ")
}

// Span names the outcomes of a random answer, from its first to its last.
func (a *Answer) Span(s Style) string {
	return a.outcomeNotation(s, write.People).span(a.Dist.Value(0), a.Dist.Last())
}

// Table lays answers out for the formats that hold only tables. One distribution
// has a line for each outcome; otherwise each line starts with its expression.
func Table(answers []Answer, s Style, audience write.Audience) *write.Table {
	if len(answers) == 1 && answers[0].Dist != nil {
		return answers[0].outcomeTable(s, audience)
	}
	random := slices.ContainsFunc(answers, func(a Answer) bool { return a.Dist != nil })
	header := []string{"expression", "accuracy", "value"}
	if random {
		header = append(header, "probability")
	}
	return write.Plain(header, func(yield func([]write.Cell) bool) {
		for _, a := range answers {
			line := []write.Cell{{Text: a.Heading()}, {Text: a.Accuracy.String()}, {}, {}}[:len(header)]
			if a.Dist == nil {
				line[2], _ = a.Cell(s, audience)
				if !yield(line) {
					return
				}
				continue
			}
			for i := range a.Dist.Len() {
				line[2], line[3] = a.outcomeCell(i, s, audience), a.chanceCell(a.Chance(i), s, audience)
				if !yield(line) {
					return
				}
			}
		}
	})
}

func (a *Answer) outcomeTable(s Style, audience write.Audience) *write.Table {
	header := []string{"value", "probability", "at least", "at most"}
	if !isOrdered(a.Dist) {
		header = header[:2]
	}
	return write.Plain(header, func(yield func([]write.Cell) bool) {
		sums := newRunningSums(*a)
		for i := range a.Dist.Len() {
			chances := sums.next(1)
			line := []write.Cell{a.outcomeCell(i, s, audience)}
			for _, p := range []num.Num{chances.Exactly, chances.AtLeast, chances.AtMost}[:len(header)-1] {
				line = append(line, a.chanceCell(p, s, audience))
			}
			if !yield(line) {
				return
			}
		}
	})
}

func (a *Answer) outcomeCell(i int, s Style, audience write.Audience) write.Cell {
	v := a.Dist.Value(i)
	return cellOf(v, a.outcomeNotation(s, audience).value(v))
}

func (a *Answer) chanceCell(p num.Num, s Style, audience write.Audience) write.Cell {
	var figure Figure
	if audience == write.People {
		figure = s.Chance(p, a.Accuracy)
	} else {
		figure = a.notationFor(s, audience).number(p)
	}
	cell := cellOf(value.Number(p), figure)
	cell.IsEstimate = a.Accuracy == num.Sampled
	return cell
}
