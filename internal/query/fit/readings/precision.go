package readings

import (
	"math"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// Column is the figures of one column.
type Column struct {
	Values  []num.Num // as displayed: 12.5 for 12.5%
	Percent bool
	// Step is what the values were rounded to. It is 0 if they are exact fractions, or as good as a float.
	Step num.Num
	// Slack is, for each row, how far the true value may be from a figure that is coarser than the step, such as 1.2k.
	Slack []num.Num
	// Noisy is set if the figures are so long that their last digits are not held to.
	Noisy bool
}

// floatDigits is how many significant digits a figure may have before the last are taken for floating-point noise.
const floatDigits = 13

// Read reads cells that are all numbers.
func Read(cells []read.Cell) (*Column, error) {
	c := &Column{Slack: make([]num.Num, len(cells))}
	numbers := make([]numeral.Number, len(cells))
	places, unrounded := 0, false
	for i, cell := range cells {
		n, _ := cell.Number()
		x := displayed(n)
		c.Percent = c.Percent || n.Percent
		if size := math.Abs(x.Float64()); size > 1e100 || size < 1e-100 && size != 0 {
			return nil, diag.Errorf(cell.Span, "this number is too large or too small to fit")
		}
		numbers[i] = n
		c.Values = append(c.Values, x)
		text, ends := x.Terminating()
		_, decimals, _ := strings.Cut(text, ".")
		places = max(places, n.Places*isPlain(n), len(decimals))
		unrounded = unrounded || !ends
	}
	c.Step = num.PowerOfTen(-places)
	largest := slices.MaxFunc(c.Values, func(a, b num.Num) int { return a.Abs().Cmp(b.Abs()) }).Abs()
	isWhole := places == 0 && largest.Cmp(num.Int(1<<53)) <= 0 // a float holds these with no noise
	if unrounded || places > floatDigits || !isWhole && largest.Cmp(num.PowerOfTen(floatDigits-places)) >= 0 {
		c.Step = num.Num{}
	}
	rough := keepsSignificantDigits(numbers)
	for i, n := range numbers {
		half := num.PowerOfTen(-n.Places).Mul(num.Frac(1, 2))
		switch {
		case isPlain(n) == 0 && !n.Odds:
			c.Slack[i] = half.Mul(n.Scale)
		case rough && n.Places < places:
			c.Slack[i] = half
		case c.Step.IsZero() && !n.Odds:
			c.Slack[i] = c.Values[i].Abs().Mul(num.PowerOfTen(2 - floatDigits)).Max(num.PowerOfTen(-places))
			c.Noisy = c.Noisy || !unrounded
		}
	}
	return c, nil
}

// displayed returns a figure's value, but 12.5 for 12.5%.
func displayed(n numeral.Number) num.Num {
	if n.Percent {
		return n.Digits
	}
	return n.Value()
}

// isPlain is 1 for a figure that is written in the column's own unit, and 0 for one such as 1.2k or 1/3.
func isPlain(n numeral.Number) int {
	if n.Percent || !n.Odds && n.Scale.Cmp(num.Int(1)) == 0 {
		return 1
	}
	return 0
}

// keepsSignificantDigits reports whether the figures have fewer decimals as they grow, as 9.87, 12.3 and 456 do.
func keepsSignificantDigits(numbers []numeral.Number) bool {
	digits, places := map[int]bool{}, map[int]bool{}
	for _, n := range numbers {
		if size := math.Abs(n.Digits.Float64()); size > 0 {
			digits[int(math.Floor(math.Log10(size)+1e-12))+n.Places] = true
			places[n.Places] = true
		}
	}
	return len(digits) == 1 && len(places) > 1 && len(numbers) >= 8
}
