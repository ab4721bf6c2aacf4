package query

// Round values for an input that a reader names as an axis, and gives no values.

import (
	"context"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/sweep"
)

// Spread holds axes that are ready for a table or a search.
type Spread struct {
	Axes []string
	// Values has those chosen for each input that came without any, so that the reader can be shown them.
	Values map[string]string
}

// MostUsefulSteps bounds a range that is worth covering. One with more steps is there to allow any sensible number. Its ends say nothing
// of where the interest lies, so it gets no slider, and is swept around its present value.
const MostUsefulSteps = 5000

// IsVast reports whether a domain has more than MostUsefulSteps.
func IsVast(domain *ir.Domain) bool {
	steps, fits := domain.Len()
	return !fits || steps > MostUsefulSteps+1
}

// SpreadOver completes axes, each a name or `name=values`. A bare name gets about `most` round values.
// The inputs on the axes lose their settings.
func (r *Request) SpreadOver(ctx context.Context, axes []string, most int64) (Spread, error) {
	s := Spread{slices.Clone(axes), map[string]string{}}
	for i, axis := range axes {
		input := r.Model.Input(axis)
		if input == nil {
			continue
		}
		values, err := r.roundValues(ctx, input, most)
		if err != nil {
			return s, err
		}
		if values != "" {
			s.Axes[i], s.Values[axis] = axis+"="+values, values
		}
	}
	r.Settings = slices.DeleteFunc(slices.Clone(r.Settings), func(setting resolve.Setting) bool {
		return slices.ContainsFunc(axes, func(axis string) bool { return sweep.AxisName(axis) == setting.Name })
	})
	return s, nil
}

// roundValues returns "" for an input whose values are not numbers.
func (r Request) roundValues(ctx context.Context, input *resolve.Input, most int64) (string, error) {
	domain := input.Domain
	if !slices.Contains([]ir.DomainKind{ir.DomainRange, ir.DomainNumber, ir.DomainInteger}, domain.Kind) {
		return "", nil
	}
	if steps, fits := domain.Len(); domain.Kind == ir.DomainRange && (!IsVast(domain) || fits && steps <= most) {
		return roundRange(input, domain.Lo, domain.Hi, domain.Step, most), nil
	}
	here, err := r.Current(ctx, input.Name)
	if err != nil {
		return "", err
	}
	twice := func(x num.Num) num.Num { return x.Abs().Mul(num.Int(2)) }
	if domain.Kind == ir.DomainRange {
		origin := domain.Lo.Max(num.Int(0)).Min(domain.Hi)
		reach := roundAtLeast(twice(here.Sub(origin)), domain.Step.Mul(num.Int(10)))
		lo := origin
		if here.IsBelow(origin) {
			lo = origin.Sub(reach).Max(domain.Lo)
		}
		lo = domain.Lo.Add(multiples(lo.Sub(domain.Lo), domain.Step, num.Floor))
		return roundRange(input, lo, lo.Add(multiples(origin.Add(reach).Sub(lo), domain.Step, num.Ceil)).Min(domain.Hi), domain.Step, most), nil
	}
	reach, unit := num.Int(10), num.Int(1)
	if !here.IsZero() {
		reach = roundAtLeast(twice(here), num.Frac(1, 1e9))
	}
	if domain.Kind == ir.DomainNumber {
		unit = reach.Mul(num.Frac(1, 1000))
	}
	if here.IsNegative() {
		return roundRange(input, reach.Neg(), reach, unit, most), nil
	}
	return roundRange(input, num.Int(0), reach, unit, most), nil
}

// multiples rounds x to a multiple of step.
func multiples(x, step num.Num, mode num.Rounding) num.Num {
	count, _ := x.Div(step) // a step is never 0
	return count.Round(mode).Mul(step)
}

// Current returns the number that an input has now, or 0 if it is not one.
func (r Request) Current(ctx context.Context, name string) (num.Num, error) {
	answers, err := r.For(name).Eval(ctx)
	if err != nil {
		return num.Num{}, err
	}
	x, _ := answers[0].Value.Num()
	return x.Guess(), nil
}

// roundAtLeast returns the least of 1, 2, 5, 10, 20… times unit that reaches x.
func roundAtLeast(x, unit num.Num) num.Num {
	for ; ; unit = unit.Mul(num.Int(10)) {
		for _, factor := range []int64{1, 2, 5} {
			if candidate := unit.Mul(num.Int(factor)); !candidate.IsBelow(x) {
				return candidate
			}
		}
	}
}

// roundRange writes about `most` of the numbers from lo to hi that are a unit apart: both ends, and round ones between.
func roundRange(input *resolve.Input, lo, hi, unit num.Num, most int64) string {
	step := roundAtLeast(hi.Sub(lo).Mul(num.Frac(1, most)), unit)
	first := lo
	if multiples(lo, unit, num.Floor).Cmp(lo) == 0 {
		first = multiples(lo, step, num.Ceil)
	}
	last := first.Add(multiples(hi.Sub(first), step, num.Floor))
	parts := []string{NumberText(input, first) + ".." + NumberText(input, last)}
	if step.Cmp(num.Int(1)) != 0 {
		parts[0] += " step " + NumberText(input, step)
	}
	if first.Cmp(lo) != 0 {
		parts = slices.Insert(parts, 0, NumberText(input, lo))
	}
	if last.Cmp(hi) != 0 {
		parts = append(parts, NumberText(input, hi))
	}
	return strings.Join(parts, ", ")
}
