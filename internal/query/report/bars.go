package report

import (
	"cmp"
	"math"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/chart"
)

// Cumulation says which outcomes the bar of a distribution adds up.
type Cumulation string

// Outcomes that have no order are never added up.
const (
	Exactly Cumulation = "exactly"
	AtLeast Cumulation = "at-least"
	AtMost  Cumulation = "at-most"
)

const mostBars = 120

// Bars returns the charts of a random answer, one for each Cumulation that it has. Their tips give all the chances.
// Values that cannot come up leave a gap between their neighbours.
func (a Answer) Bars() map[Cumulation]*chart.Plot {
	return a.barsOf(a.Distribution(Style{}, mostBars))
}

func (a Answer) barsOf(d Distribution) map[Cumulation]*chart.Plot {
	var style Style // fractions would not fit
	kinds := []Cumulation{Exactly, AtLeast, AtMost}
	series := []chart.Series{{Name: "Exactly"}, {Name: "At least"}, {Name: "At most"}}
	if !d.Ordered {
		kinds, series = kinds[:1], []chart.Series{{Name: "Chance"}}
	}
	var keys []chart.Value
	add := func(key chart.Value, chances ...num.Num) {
		keys = append(keys, key)
		for i, p := range chances[:len(series)] {
			series[i].Values = append(series[i].Values, chart.Value{Number: p.Float64(), Text: style.Chance(p, a.Accuracy).Text})
		}
	}
	gaps := map[int]int{}
	for i, gap := range gapsBefore(d, mostBars) {
		row := d.Rows[i]
		if gap > 0 {
			before := d.Rows[i-1]
			gaps[len(keys)] = gap
			add(chart.Value{Text: "between " + Key(before.Last).Text + " and " + Key(row.First).Text}, num.Int(0), row.AtLeast, before.AtMost)
		}
		key := chart.Value{Number: math.NaN(), Text: row.Label}
		if d.Ordered {
			key = chart.Value{Number: float64(i), Text: compact(row.Label)}
		}
		add(key, row.Exactly, row.AtLeast, row.AtMost)
	}
	name := cmp.Or(a.Label, a.Description, a.Expression)
	plots := map[Cumulation]*chart.Plot{}
	for i, kind := range kinds {
		plot := &chart.Plot{Title: name, Axis: name, Keys: keys, Bars: true, Gaps: gaps}
		if kind != Exactly {
			plot.Title += ": the chance of " + strings.ToLower(series[i].Name) + " each value"
		}
		plot.Title = chart.Titled(plot.Title, Caveat(a.Accuracy))
		for j, s := range series {
			s.Hidden = j != i
			plot.Series = append(plot.Series, s)
		}
		plots[kind] = plot
	}
	return plots
}

// compact shortens the label of an endless row, which would crowd out the others.
func compact(label string) string {
	return strings.NewReplacer("at least ", "≥ ", "at most ", "≤ ").Replace(label)
}
