package audit

// A series' scale comes from the units that the page and the model state, and
// never from what would make its figures agree. Only where one of them states
// none can there be a choice, and then the notation nearest to the model's figures wins.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/audit/judge"
	"github.com/savant/savant/internal/query/audit/phrase"
	"github.com/savant/savant/internal/table/chars"
)

var (
	one     = num.Int(1)
	hundred = num.Int(100)
)

const (
	thousands = "k thousand thousands 000s x1000 ×1000"
	millions  = "mil million millions"
)

// notations lists the ways in which the series may write the result.
func (r *reading) notations() (ways []judge.Notation) {
	add := func(isAllowed, inHundredths bool, scale num.Num) {
		if isAllowed {
			n := r.style
			n.Hundredths, n.Scale = inHundredths, scale
			ways = append(ways, n)
		}
	}
	t, largest := r.term, r.style.Largest
	isShare := t.isShare || r.statistic >= judge.ChanceOf
	saysPercent := r.style.Percent || slices.Contains(phrase.Of(r.heading+" "+r.header), "percent")
	switch {
	case isShare:
		// A share is 0.25 to a program, even under a label such as "Dodge (%)" that the model itself gives.
		add(!saysPercent || t.inPercent && !r.style.Percent, false, one)
		add(true, true, one)
	case t.inPercent:
		add(true, true, hundred)
	case saysPercent:
		// The model does not say how it counts. Values up to 1 are shares, and those above 10 are percentages.
		add(largest <= 1000, true, one)
		add(largest > 1, true, hundred)
	default:
		for _, scale := range r.unitScales() {
			add(true, false, scale)
		}
		add(t.isChance && largest <= 100, true, one)
	}
	return ways
}

// unitScales lists what the page's unit may be worth in the model's.
func (r *reading) unitScales() []num.Num {
	header := cmp.Or(unitIn(r.heading), unitIn(r.header))
	if r.statistic == judge.Least && header == "min" {
		header = ""
	}
	pageTime, isTime := judge.Seconds(r.style.Unit)
	if !isTime {
		pageTime, isTime = judge.Seconds(header)
	}
	modelTime, isModelTime := judge.Seconds(r.term.unit)
	switch {
	case r.style.Durations && isModelTime:
		return ratios(one, modelTime)
	case r.style.Durations:
		return ratios(one, one, num.Int(60), num.Int(3600), num.Int(86400), num.Frac(1, 1000))
	case isTime && isModelTime:
		return ratios(pageTime, modelTime)
	case header != "" && header == r.term.unit:
		return []num.Num{one}
	case chars.IsOneOf(header, thousands):
		return []num.Num{num.Int(1000)}
	case chars.IsOneOf(header, millions), strings.HasSuffix(r.heading, "(M)"):
		return []num.Num{num.Int(1_000_000)}
	case isTime:
		return []num.Num{one, pageTime}
	}
	return []num.Num{one}
}

func ratios(x num.Num, units ...num.Num) []num.Num {
	for i, unit := range units {
		units[i], _ = x.Div(unit) // no unit is 0
	}
	return units
}

// unitIn returns the unit in "Time (s)" or "Cost (in thousands)".
func unitIn(heading string) string {
	_, inner := cutBracket(heading)
	return strings.TrimPrefix(strings.ToLower(inner), "in ")
}

// describeScale says how written values become the model's, or "" if they are the same.
func describeScale(scale num.Num) string {
	switch text := scale.String(); {
	case text == "1":
		return ""
	case text == "100":
		return "counted in percent"
	case text == "1/100":
		return "written in percent"
	case strings.HasPrefix(text, "1/"):
		return "times " + text[2:]
	default:
		return "divided by " + text
	}
}
