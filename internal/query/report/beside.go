package report

import (
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/table/chart"
	"github.com/savant/savant/internal/table/write"
)

// BarsBeside is Bars for two random answers to one question, as two series with the given names.
// Their outcomes are grouped alike, into the rows of an even mixture of the two.
func BarsBeside(m *budget.Meter, answers [2]Answer, names [2]string) map[Cumulation]*chart.Plot {
	for _, a := range answers {
		tail := a.Dist.Value(a.Dist.Len() - 1)
		for i := range answers {
			answers[i].Dist = cutAt(m, answers[i].Dist, tail)
		}
	}
	mixer := dist.NewMixer(m)
	mixer.Add(dist.W(1), answers[0].Dist)
	mixer.Add(dist.W(1), answers[1].Dist)
	both := answers[0]
	both.Dist, both.Accuracy = mixer.Dist(), max(answers[0].Accuracy, answers[1].Accuracy)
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
		sums := newRunningSums(a.Dist)
		for i, row := range rows {
			end := sums.passed
			for end < a.Dist.Len() && value.Cmp(a.Dist.Value(end), row.Last) <= 0 {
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
		rows[at].Exactly = rows[at].Exactly.Add(a.Dist.Probability(i))
	}
	return rows
}
