package readings

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// Respell rewrites a column of inputs as plain numbers, if most of its cells stand for some: "Lv. 3", "IV", "★★", "3-5" or "1 & 2".
// A row is repeated for each of its numbers. Labels that vary, as in "Sword 1" and "Axe 1", are part of a name.
// Ranges that overlap are likelier to be results, so they are only read in a column that is known to be an input.
func Respell(records *read.Records, at int, isKnownInput bool) {
	const mostRows = 20_000
	isPlain := HoldsNumbers(records, at)
	spellings := make([]spelling, len(records.Rows))
	counts, labelled := map[string]int{}, 0
	for i, row := range records.Rows {
		spellings[i] = spell(row[at], isPlain, mostRows/len(records.Rows))
		if label := spellings[i].label; label != "" {
			counts[label]++
			labelled++
		}
	}
	respelled := &read.Records{}
	ranges := map[string]string{} // the text of the range that each number was last seen in
	for i, row := range records.Rows {
		s := spellings[i]
		if s.numbers == nil || s.label != "" && 3*counts[s.label] <= 2*labelled {
			respelled.Rows = append(respelled.Rows, row)
			continue
		}
		for _, x := range s.numbers {
			text := Decimal(x) + s.unit
			if len(s.numbers) > 1 {
				if !isKnownInput && ranges[text] != "" && ranges[text] != row[at].Text {
					return
				}
				ranges[text] = row[at].Text
			}
			row := slices.Clone(row)
			row[at] = read.Cell{Text: text, Span: row[at].Span}
			respelled.Rows = append(respelled.Rows, row)
		}
	}
	if !HoldsNumbers(respelled, at) {
		return
	}
	if len(ranges) > 0 {
		records.Notes = append(records.Notes, diag.Notef("a row with several values of %q counts once for each", records.Header[at].Text))
	}
	records.Rows = respelled.Rows
}

// spelling is what a cell stands for. It has no numbers if the cell is to stay as it is.
type spelling struct {
	label, unit string
	numbers     []num.Num
}

// spell reads a cell. Among plain numbers, an I or an X is no Roman numeral. A range wider than widest stands only for its ends.
func spell(cell read.Cell, amongPlain bool, widest int) spelling {
	text := cell.Name()
	space := strings.LastIndexByte(text, ' ') + 1
	if n := max(numeral.Roman(text[space:]), numeral.Stars(text)); n > 0 && !amongPlain {
		return spelling{label: read.Key(text[:space]), numbers: []num.Num{num.Int(int64(n))}}
	}
	figure := cell.Figure()
	_, isNumber := cell.Number()
	_, isScaled := figure.Multiplier()
	excludesItself := figure.Bound == num.Less || figure.Bound == num.Greater
	if isNumber || isScaled || excludesItself || figure.Numbers == nil || cell.Fault() != nil || judge.IsMistyped(text, figure) ||
		figure.Unit != "" && !numeral.IsCommonUnit(figure.Unit) {
		return spelling{}
	}
	s := spelling{label: read.Key(figure.Label)}
	for _, n := range figure.Numbers {
		s.numbers = append(s.numbers, displayed(n))
		if n.Percent {
			s.unit = "%"
		}
	}
	switch {
	case figure.Shape == numeral.List && strings.ContainsAny(text, "→>"): // a step is known by where it starts
		s.numbers = s.numbers[:1]
	case figure.Shape == numeral.Range:
		lo, hi := s.numbers[0].Min(s.numbers[1]), s.numbers[0].Max(s.numbers[1])
		if lo.IsWhole() && hi.IsWhole() && hi.Sub(lo).Float64() <= float64(widest) {
			s.numbers = nil
			for x := lo; !x.IsAbove(hi); x = x.Add(num.Int(1)) {
				s.numbers = append(s.numbers, x)
			}
		}
	}
	return s
}
