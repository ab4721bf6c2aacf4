package fit

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/search"
)

func (d *Data) columns() [][]float64 {
	columns := make([][]float64, len(d.Inputs))
	for i, input := range d.Inputs {
		columns[i] = input.Values
	}
	return columns
}

// table returns the observations as the search takes them.
func (d *Data) table() search.Table {
	t := search.Table{Inputs: d.columns()}
	for _, input := range d.Inputs {
		t.IsChoice = append(t.IsChoice, input.Choices != nil)
	}
	if n, denominator, _ := d.readings.Step.Small(); n != 0 {
		t.Step = coarsestStep(d.Target.Values, formula.Frac(n, denominator))
	}
	largest := max(slices.Max(d.Target.Values), -slices.Min(d.Target.Values))
	for row, y := range d.Target.Values {
		slack := d.readings.Slack[row].Float64()
		if t.Step.N == 0 {
			slack = max(slack, 1e-10*math.Abs(y), 1e-14*largest)
		}
		t.Lo = append(t.Lo, y-slack)
		t.Hi = append(t.Hi, y+slack)
	}
	return t
}

// coarsestStep returns the round step, such as 5 or 0.25, that more of the values are multiples of than chance explains.
func coarsestStep(values []float64, finest formula.Ratio) formula.Ratio {
	values = curve.Distinct(values)
	best, most := finest, 6.0
	for scale := int64(1); scale <= 1e6; scale *= 10 {
		for _, times := range []int64{2 * scale, 5 * scale, 10 * scale, 25 * scale, 125 * scale, 625 * scale} {
			step := formula.Frac(times*finest.N, finest.D)
			evidence, strays := -step.Bits(), 0
			for _, y := range values {
				if count := y / step.Float(); math.Abs(count-math.Round(count)) > 0.5/float64(times) {
					evidence -= 8
					strays++
				} else if y != 0 {
					evidence += math.Log2(float64(times))
				}
			}
			if evidence > most && strays <= search.Typos(len(values))/2 {
				best, most = step, evidence
			}
		}
	}
	return best
}
