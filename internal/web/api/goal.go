package api

// A reader states a goal as the page shows the result: in its unit, and to its digits.

import (
	"fmt"
	"math"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query"
)

// goal is a figure that a result is to reach.
type goal struct {
	Result string
	Is     string // "least", "most" or "exactly"
	Target string
}

// unit tells what a percent sign means for a result.
type unit int

const (
	plainNumber unit = iota // 10% is 0.1, and 10 is 10
	share                   // 0.1 is shown as 10%, so both 10% and 10 are 0.1
	percentage              // the result counts percent, so both 10% and 10 are 10
)

func unitOf(result query.Subject) unit {
	switch {
	case result.Format.Kind == num.Percent, result.Random && strings.HasPrefix(result.Measure, "prob("):
		return share
	case strings.Contains(result.Label, "(%)"), strings.HasSuffix(result.Label, " %"), strings.HasSuffix(result.Label, "(percent)"):
		return percentage
	}
	return plainNumber
}

// conditionOf returns what is to be solved, and a one-sided condition that changes where that begins to hold.
func (a *asker) conditionOf(args solveArgs) (condition, crossing string, err error) {
	if args.Goal == nil {
		return args.Condition, args.Condition, nil
	}
	condition, crossing, err = a.readGoal(*args.Goal)
	if args.Condition != "" {
		condition += " and (" + args.Condition + ")"
	}
	if args.Goal.Is != "exactly" {
		crossing = condition
	}
	return condition, crossing, err
}

func (a *asker) readGoal(g goal) (condition, crossing string, err error) {
	described, err := query.Subjects(a.Model, g.Result)
	if err != nil {
		return "", "", err
	}
	target, slack, err := readTarget(g.Target, unitOf(described[0]), described[0].Format)
	if err != nil {
		return "", "", err
	}
	measure := "(" + described[0].Measure + ")"
	crossing = fmt.Sprintf("%s >= %s", measure, target)
	switch {
	case g.Is == "least":
		return crossing, crossing, nil
	case g.Is == "most":
		return fmt.Sprintf("%s <= %s", measure, target), crossing, nil
	case g.Is != "exactly":
		return "", "", mistake("a goal is `least`, `most` or `exactly`, not %q", g.Is)
	case slack.IsZero():
		return fmt.Sprintf("%s == %s", measure, target), crossing, nil
	case target.IsNegative(): // a half is rounded away from zero
		return fmt.Sprintf("%s < %s <= %s", target.Sub(slack), measure, target.Add(slack)), crossing, nil
	}
	return fmt.Sprintf("%s <= %s < %s", target.Sub(slack), measure, target.Add(slack)), crossing, nil
}

// readTarget returns the number meant, and how far from it a result may be and still be shown as it.
func readTarget(text string, in unit, format num.Format) (target, slack num.Num, err error) {
	digits, hasSign := strings.CutSuffix(strings.TrimSpace(text), "%")
	fraction := strings.Replace(digits, " in ", "/", 1)
	if target, err = num.Parse(fraction); err != nil {
		return target, slack, mistake("`%s` is not a number", text)
	}
	if strings.Contains(fraction, "/") && !hasSign {
		return target, num.Int(0), nil
	}
	_, decimals, _ := strings.Cut(digits, ".")
	places := max(len(decimals), placesShown(target, in, format))
	if in == share || in == plainNumber && hasSign {
		target, places = target.Mul(num.Frac(1, 100)), places+2
	}
	return target, num.PowerOfTen(-places).Mul(num.Frac(1, 2)), nil
}

// placesShown returns the fewest decimal places with which the page would show a figure near x.
func placesShown(x num.Num, in unit, format num.Format) int {
	const chancePlaces, significant, zeroPlaces = 2, 6, 100
	size := x.Abs().Float64()
	switch {
	case format.Kind == num.Percent, format.Kind == num.Decimal, format.Kind == num.Grouped:
		return format.Places
	case in == share:
		return chancePlaces
	case size == 0:
		return zeroPlaces
	case size >= 1e5:
		return 1
	}
	return significant - 1 - int(math.Floor(math.Log10(size)))
}
