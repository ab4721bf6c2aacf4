package report

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/value"
)

// gapsBefore returns how many rows would fit, unfilled, before each row of a distribution.
// If that comes to more than room in all, the widest gaps are narrowed, but none is closed.
func gapsBefore(d Distribution, room int) []int {
	gaps := make([]int, len(d.Rows))
	if !d.Ordered {
		return gaps
	}
	distances := make([]float64, len(d.Rows)) // NaN beside an outcome that is not one number
	unit, span := math.Inf(1), 0.0
	for i := 1; i < len(d.Rows); i++ {
		distances[i] = position(d.Rows[i].First) - position(d.Rows[i-1].Last)
		if distances[i] > 0 {
			unit = min(unit, distances[i])
		}
		// The first and the last row may each hold a long, thin end.
		if own := position(d.Rows[i].Last) - position(d.Rows[i].First); own > span && i < len(d.Rows)-1 {
			span = own
		}
	}
	const slack = 1e-6
	for i, distance := range distances {
		if rows := (distance-unit)/(span+unit) + slack; rows >= 1 {
			gaps[i] = int(min(rows, float64(room)))
		}
	}
	for widest := slices.Max(gaps); widest > 1 && sum(gaps) > room; {
		widest--
		for i := range gaps {
			gaps[i] = min(gaps[i], widest)
		}
	}
	return gaps
}

func position(outcome value.Value) float64 {
	if x, _ := outcome.Num(); !x.IsTail() {
		return x.Guess().Float64()
	}
	return math.NaN()
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// Outline returns the heights of a thumbnail's bars, with a 0 for each step of a gap. It is nil if the outcomes have no order.
func (d Distribution) Outline() (heights []float64) {
	if !d.Ordered {
		return nil
	}
	const room = 24
	for i, gap := range gapsBefore(d, room) {
		heights = append(append(heights, make([]float64, gap)...), d.Rows[i].Exactly.Float64())
	}
	return heights
}
