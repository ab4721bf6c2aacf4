package report

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/table/chart"
	"github.com/savant/savant/internal/table/write"
)

// BarsBeside is Bars for two random answers to one question, as two series with the given names.
// Their outcomes are grouped alike, into the rows of an even mixture of the two.
func BarsBeside(m *budget.Meter, answers [2]Answer, names [2]string) map[Cumulation]*chart.Plot {
	grouped, bins := [2]*dist.Dist{answers[0].Dist, answers[1].Dist}, commonBins(answers)
	for i := 0; bins != nil && i < len(grouped); i++ {
		grouped[i] = dist.Map(m, grouped[i], bins)
	}
	for _, d := range grouped {
		for i := range grouped {
			grouped[i] = cutAt(m, grouped[i], d.Last())
		}
	}
	mixer := dist.NewMixer(m)
	for i, d := range grouped {
		mixer.Add(dist.W(1), d)
		if answers[i].Histogram == nil {
			answers[i].Dist = d
		}
	}
	both := Answer{Question: answers[0].Question}
	both.Dist, both.Accuracy = mixer.Dist(), max(answers[0].Accuracy, answers[1].Accuracy)
	if bins != nil {
		both.Histogram = eval.HistogramOf(both.Dist)
	}
	shared := both.Distribution(Style{}, mostBars/2)

	plots := both.barsOf(shared)
	for _, plot := range plots {
		plot.Series = nil
	}
	for i, a := range answers {
		own := shared
		own.Rows = a.chancesIn(shared)
		for kind, plot := range a.barsOf(own) {
			shown := plot.Series[slices.IndexFunc(plot.Series, func(s chart.Series) bool { return !s.Hidden })]
			shown.Name = names[i]
			plots[kind].Series = append(plots[kind].Series, shown)
		}
	}
	return plots
}

// cutAt gathers the outcomes that lie within tail, if that is all the numbers from some point on.
func cutAt(m *budget.Meter, d *dist.Dist, tail value.Value) *dist.Dist {
	x, _ := tail.Num()
	start, hasStart := x.Lower()
	if _, hasEnd := x.Upper(); tail.Kind() != value.KindNumber || hasEnd || !hasStart {
		return d
	}
	return dist.Map(m, d, func(v value.Value) value.Value {
		y, _ := v.Num()
		if least, ok := y.Lower(); ok && v.Kind() == value.KindNumber && least.Cmp(start) >= 0 {
			return tail
		}
		return v
	})
}

// chancesIn returns the rows of a distribution that holds all of the answer's outcomes, with the answer's own chances.
func (a Answer) chancesIn(shared Distribution) []Row {
	rows := slices.Clone(shared.Rows)
	if shared.Ordered {
		sums := newRunningSums(a)
		for i := range rows {
			end := sums.passed
			for end < a.Dist.Len() && (i == len(rows)-1 || anchor(a.Dist.Value(end)).Cmp(anchor(rows[i+1].First)) < 0) {
				end++
			}
			rows[i].Chances = sums.next(end - sums.passed)
		}
		return rows
	}
	byLabel := map[string]int{}
	for i, row := range rows {
		byLabel[row.Label] = i
		rows[i].Exactly = num.Int(0)
	}
	outcomes := a.outcomeNotation(Style{}, write.People)
	for i := range a.Dist.Len() {
		at, isListed := byLabel[outcomes.outcome(a.Dist.Value(i))]
		if !isListed {
			at = len(rows) - 1 // which stands for all the others
		}
		rows[at].Exactly = rows[at].Exactly.Add(a.Chance(i))
	}
	return rows
}
