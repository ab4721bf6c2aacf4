package query

// An input with a vast range, or none, is first searched near its present value. If nothing there
// will do, round values are tried further and further out. Where the condition changes between
// two of them, bisection finds the neighbouring values at which it does, and those are solved.

import (
	"context"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
)

// Further returns the axes of a wider search, and for each open-ended input the furthest value that was tried.
// The crossing is a condition that changes where the solutions begin. A value that cannot be worked out ends the search.
func (r Request) Further(ctx context.Context, axes []string, crossing string) (Spread, error) {
	r.Printed = 0 // a comparison may need more digits than are printed
	far := Spread{slices.Clone(axes), map[string]string{}}
	for i, axis := range axes {
		input := r.Model.Input(axis)
		if input == nil || !isOpenEnded(input.Domain) {
			continue
		}
		values := roundLadder(input.Domain)
		var aborted error
		if len(axes) == 1 {
			values = neighboursAtCrossing(input, values, far.Values, func(x num.Num) (bool, error) {
				at := r.For(crossing)
				at.Settings = append(slices.Clip(r.Settings), resolve.Setting{Name: axis, Value: x.String()})
				answers, err := at.Eval(ctx)
				if budget.IsAbort(err) {
					aborted = err
				}
				return err == nil && answers[0].Value.IsTrue(), err
			})
		} else {
			far.Values[axis] = NumberText(input, values[len(values)-1])
		}
		if aborted != nil {
			return far, aborted
		}
		if len(values) > 0 {
			far.Axes[i] = axis + "=" + valuesText(input, values)
		}
	}
	return far, nil
}

func isOpenEnded(domain *ir.Domain) bool {
	return domain.Kind == ir.DomainNumber || domain.Kind == ir.DomainInteger || domain.Kind == ir.DomainRange && IsVast(domain)
}

// roundLadder returns the values of a domain that are nearest to 0, ±1, ±2, ±5, ±10…, in order.
func roundLadder(domain *ir.Domain) []num.Num {
	const decades = 15
	var values []num.Num
	add := func(x num.Num) {
		if domain.Kind == ir.DomainRange {
			x = x.Max(domain.Lo).Min(domain.Hi)
			x = domain.Lo.Add(multiples(x.Sub(domain.Lo), domain.Step, num.Floor))
		}
		values = append(values, x)
	}
	add(num.Int(0))
	for decade := range decades {
		for _, factor := range []int64{1, 2, 5, -1, -2, -5} {
			add(num.PowerOfTen(decade).Mul(num.Int(factor)))
		}
	}
	slices.SortFunc(values, num.Num.Cmp)
	return slices.CompactFunc(values, func(x, y num.Num) bool { return x.Cmp(y) == 0 })
}

// neighboursAtCrossing climbs the ladder from its value nearest to 0, upwards and then downwards.
// It returns the two values between which the condition first changes, or none.
func neighboursAtCrossing(input *resolve.Input, ladder []num.Num, reached map[string]string, holds func(num.Num) (bool, error)) []num.Num {
	start, _ := slices.BinarySearchFunc(ladder, num.Int(0), num.Num.Cmp)
	start = min(start, len(ladder)-1)
	atStart, _ := holds(ladder[start]) // many formulas have no value at 0
	for _, direction := range []int{1, -1} {
		for i := start + direction; 0 <= i && i < len(ladder); i += direction {
			held, err := holds(ladder[i])
			if err != nil {
				break
			}
			if direction > 0 || held != atStart || reached[input.Name] == "" {
				reached[input.Name] = NumberText(input, ladder[i])
			}
			if held != atStart {
				return bisect(ladder[i-direction], ladder[i], finestStep(input.Domain, ladder[i]), func(x num.Num) bool {
					held, err := holds(x)
					return err == nil && held != atStart
				})
			}
		}
	}
	return nil
}

// finestStep returns the least difference that is worth telling between values near x.
func finestStep(domain *ir.Domain, x num.Num) num.Num {
	switch domain.Kind {
	case ir.DomainRange:
		return domain.Step
	case ir.DomainInteger:
		return num.Int(1)
	}
	return roundAtLeast(x.Abs(), num.Int(1)).Mul(num.Frac(1, 1e6))
}

// bisect returns, in order, two values a step apart, of which only the one nearer to far has changed.
func bisect(near, far, step num.Num, changed func(num.Num) bool) []num.Num {
	for far.Sub(near).Abs().IsAbove(step) {
		middle := near.Add(multiples(far.Sub(near).Mul(num.Frac(1, 2)), step, num.HalfAway))
		if changed(middle) {
			far = middle
		} else {
			near = middle
		}
	}
	return []num.Num{near.Min(far), near.Max(far)}
}

func valuesText(input *resolve.Input, values []num.Num) string {
	texts := make([]string, len(values))
	for i, x := range values {
		texts[i] = NumberText(input, x)
	}
	return strings.Join(texts, ", ")
}
