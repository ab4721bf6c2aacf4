package chart

import (
	"cmp"
	"math"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/report"
)

// Reading is a way to read a distribution.
type Reading string

// The readings. Outcomes that have no order are always read Exactly.
const (
	Exactly Reading = "exactly"
	AtLeast Reading = "at-least"
	AtMost  Reading = "at-most"
)

const mostBars = 120

// Distribution returns the bars of a random answer in each reading that it has. Their tips give all the readings.
// Values that cannot come up leave a gap between their neighbours.
func Distribution(answer report.Answer) map[Reading]*Plot {
	var style report.Style // fractions would not fit
	d := answer.Distribution(style, mostBars)
	readings := []Reading{Exactly, AtLeast, AtMost}
	series := []Series{{Name: "Exactly"}, {Name: "At least"}, {Name: "At most"}}
	if !d.Ordered {
		readings, series = readings[:1], []Series{{Name: "Chance"}}
	}
	var keys []Value
	add := func(key Value, chances ...num.Num) {
		keys = append(keys, key)
		for i, p := range chances[:len(series)] {
			series[i].Values = append(series[i].Values, Value{p.Float64(), style.Chance(p, answer.Accuracy).Text})
		}
	}
	gaps := map[int]int{}
	for i, gap := range gapsBefore(d, mostBars) {
		row := d.Rows[i]
		if gap > 0 {
			before := d.Rows[i-1]
			gaps[len(keys)] = gap
			add(Value{0, "between " + report.Key(before.Last).Text + " and " + report.Key(row.First).Text}, num.Int(0), row.AtLeast, before.AtMost)
		}
		key := Value{math.NaN(), row.Label}
		if d.Ordered {
			key = Value{float64(i), compact(row.Label)}
		}
		add(key, row.Exactly, row.AtLeast, row.AtMost)
	}
	name := cmp.Or(answer.Label, answer.Description, answer.Expression)
	plots := map[Reading]*Plot{}
	for i, reading := range readings {
		plot := &Plot{Title: name, Axis: name, Keys: keys, Bars: true, gaps: gaps}
		if reading != Exactly {
			plot.Title += ": the chance of " + strings.ToLower(series[i].Name) + " each value"
		}
		for j, s := range series {
			s.Hidden = j != i
			plot.Series = append(plot.Series, s)
		}
		plots[reading] = plot
	}
	return plots
}

// compact shortens the label of an endless row, which would crowd out the others.
func compact(label string) string {
	return strings.NewReplacer("at least ", "≥ ", "at most ", "≤ ").Replace(label)
}
