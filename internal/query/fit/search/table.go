package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/curve"
	"github.com/savant/savant/internal/query/fit/formula"
)

// Table is the readings. A formula matches a row if it gives a value from Lo to Hi.
type Table struct {
	Inputs   [][]float64 // a column for each
	IsChoice []bool      // for each input: its values only name categories
	Lo, Hi   []float64
	Step     formula.Ratio // that the readings were rounded to; the zero Ratio if they were not
}

// over returns the same readings as a function of other numbers.
func (t Table) over(inputs ...[]float64) Table {
	t.Inputs = inputs
	t.IsChoice = make([]bool, len(inputs))
	return t
}

// of returns other readings of the same inputs.
func (t Table) of(readings []float64) Table {
	t.Lo, t.Hi = readings, readings
	return t
}

// spreadOrder shuffles the rows, the same way however they were sorted, and puts each input's extremes first.
func spreadOrder(t Table) []int {
	order := make([]int, len(t.Lo))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(t.row(a), t.row(b)) })
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	front := 0
	for _, input := range t.Inputs {
		for _, extreme := range []float64{slices.Min(input), slices.Max(input)} {
			if i := slices.IndexFunc(order, func(row int) bool { return input[row] == extreme }); i >= front {
				order[front], order[i] = order[i], order[front]
				front++
			}
		}
	}
	return order
}

func (t Table) row(i int) []float64 {
	row := make([]float64, 0, len(t.Inputs)+1)
	for _, input := range t.Inputs {
		row = append(row, input[i])
	}
	return append(row, t.Lo[i])
}

// rows returns the table of the given rows.
func (t Table) rows(rows []int) Table {
	pick := func(column []float64) []float64 {
		picked := make([]float64, len(rows))
		for i, row := range rows {
			picked[i] = column[row]
		}
		return picked
	}
	part := Table{IsChoice: t.IsChoice, Lo: pick(t.Lo), Hi: pick(t.Hi), Step: t.Step}
	for _, input := range t.Inputs {
		part.Inputs = append(part.Inputs, pick(input))
	}
	return part
}

// Where returns the table of the rows that pass a test.
func (t Table) Where(passes func(row int) bool) Table {
	var rows []int
	for row := range t.Lo {
		if passes(row) {
			rows = append(rows, row)
		}
	}
	return t.rows(rows)
}

func (t Table) isRounded() bool { return t.Step.N != 0 }

func (t Table) step() float64 {
	if !t.isRounded() {
		return 0
	}
	return t.Step.Float()
}

// isSharp reports whether each reading is one multiple of the step.
func (t Table) isSharp() bool { return t.isRounded() && slices.Equal(t.Lo, t.Hi) }

// grain is the width of the values that give a row's reading.
func (t Table) grain(row int) float64 { return t.Hi[row] - t.Lo[row] + t.step() }

// listLength is the length of the readings as a list: the yardstick that any formula must beat.
func (t Table) listLength() float64 {
	least, most := slices.Min(t.Lo), slices.Max(t.Hi)
	var evenly, bySize float64
	for i, y := range t.Lo {
		evenly += math.Log2(2 + (most-least)/t.grain(i))
		bySize += math.Log2(2+(y-least)/t.grain(i)) + 1.5
	}
	return min(evenly, bySize) + 8 + formula.Near(least).Bits()
}

// Typos returns how many of so many rows a formula may miss.
func Typos(rows int) int { return min(rows/7, 4+rows/30) }

var commonModes = []num.Rounding{num.Floor, num.HalfAway, num.Ceil}

// band returns the values that give the readings when they are rounded in a mode.
func (t Table) band(mode num.Rounding) curve.Band {
	const sliver = 1e-5 // keeps out the end that rounds the other way
	step := t.step()
	band := curve.Band{Lo: slices.Clone(t.Lo), Hi: slices.Clone(t.Hi)}
	for i, y := range t.Lo {
		var below, above float64
		switch {
		case mode == num.Floor || mode == num.Trunc && y > 0:
			above = 1 - sliver
		case mode == num.Ceil || mode == num.Trunc && y < 0:
			below = 1 - sliver
		case mode == num.Trunc:
			below, above = 1-sliver, 1-sliver
		case y > 0:
			below, above = 0.5, 0.5-sliver
		case y < 0:
			below, above = 0.5-sliver, 0.5
		default:
			below, above = 0.5-sliver, 0.5-sliver
		}
		if y <= t.Hi[i] {
			band.Lo[i] -= below*step + 1e-14*math.Abs(y)
			band.Hi[i] += above*step + 1e-14*math.Abs(y)
		}
	}
	return band
}

// bands returns the band of a value that was not rounded, and then one for each way to round.
func (t Table) bands() []curve.Band {
	all := []curve.Band{t.widened(1e-4)}
	for _, mode := range t.modes() {
		if t.isRounded() {
			all = append(all, t.band(mode))
		}
	}
	return all
}

// widened returns the values within so many steps of the readings.
func (t Table) widened(steps float64) curve.Band {
	band := curve.Band{Lo: slices.Clone(t.Lo), Hi: slices.Clone(t.Hi)}
	for i, y := range t.Lo {
		reach := steps*t.step() + 1e-13*math.Abs(y)
		band.Lo[i], band.Hi[i] = y-reach, t.Hi[i]+reach
	}
	return band
}

// roundings returns what may have been done to a value before it was read, the first of which is nothing.
func (t Table) roundings() []*formula.Expr {
	all := []*formula.Expr{formula.Input(0)}
	if !t.isRounded() {
		return all
	}
	for _, mode := range append(t.modes(), num.HalfEven) {
		all = append(all, formula.Round(all[0], mode, t.Step))
	}
	return all
}

func (t Table) modes() []num.Rounding {
	if slices.Min(t.Lo) < 0 && slices.Max(t.Lo) > 0 {
		return append(slices.Clone(commonModes), num.Trunc)
	}
	return slices.Clone(commonModes)
}

// distance is how far a value is from a row's reading, in grains: 0 for a match, and infinite for no value.
func (t Table) distance(row int, value float64) float64 {
	gap := max(t.Lo[row]-value, value-t.Hi[row])
	switch {
	case gap <= 1e-7*t.grain(row)+1e-14*math.Abs(value) && !math.IsInf(value, 0):
		return 0
	case gap < math.Inf(1):
		return gap / t.grain(row)
	}
	return math.Inf(1)
}
