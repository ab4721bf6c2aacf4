package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/chars"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

type timeUnit struct {
	spellings string
	seconds   num.Num
}

// timeUnits runs from the longest to the shortest. The spellings of each end with its whole word.
var timeUnits = [...]timeUnit{
	{"d days day", num.Int(86400)}, {"h hr hrs hours hour", num.Int(3600)}, {"m min mins minutes minute", num.Int(60)},
	{"s sec secs seconds second", one}, {"ms milliseconds millisecond", num.Frac(1, 1000)},
}

const minutesAndSeconds = 2 // where they start in timeUnits

// timeUnitOf returns the unit of time that a word names, or nil.
func timeUnitOf(word string) *timeUnit {
	for i := 0; word != "" && i < len(timeUnits); i++ {
		if chars.IsOneOf(strings.ToLower(strings.TrimSuffix(word, ".")), timeUnits[i].spellings) {
			return &timeUnits[i]
		}
	}
	return nil
}

// Seconds returns the length of the unit of time that a word names, if it names one.
func Seconds(word string) (num.Num, bool) {
	if unit := timeUnitOf(word); unit != nil {
		return unit.seconds, true
	}
	return one, false
}

// duration is a time as it is written: "1:02:30" or "1h 2m 30s".
type duration []timePart

type timePart struct {
	digits string
	after  string // all up to the next part: "h ", " min, " or ":"
	unit   *timeUnit
}

func parseDuration(text string) (duration, bool) {
	var d duration
	colons := strings.Count(text, ":")
	for text != "" {
		afterDigits := strings.TrimLeft(text, "0123456789")
		rest := strings.TrimLeftFunc(afterDigits, func(r rune) bool { return r < '0' || r > '9' })
		part := timePart{digits: text[:len(text)-len(afterDigits)], after: afterDigits[:len(afterDigits)-len(rest)]}
		switch isField := part.after == ":" && rest != "" || part.after == ""; {
		case colons == 0:
			part.unit = timeUnitOf(strings.Trim(strings.TrimSuffix(part.after, "and "), " ,"))
		case colons <= 2 && isField && (d == nil || len(part.digits) == 2):
			part.unit = &timeUnits[minutesAndSeconds+1-colons+len(d)]
		}
		const longest = 7
		if part.unit == nil || part.digits == "" || len(part.digits) > longest || d != nil && part.unit.seconds.Cmp(d.last()) >= 0 {
			return nil, false
		}
		d, text = append(d, part), rest
	}
	return d, d != nil
}

// last returns the seconds in the smallest unit.
func (d duration) last() num.Num { return d[len(d)-1].unit.seconds }

func (d duration) seconds() num.Num {
	var sum num.Num
	for _, part := range d {
		count, _ := strconv.ParseInt(part.digits, 10, 64) // it is short
		sum = sum.Add(part.unit.seconds.Mul(num.Int(count)))
	}
	return sum
}

// like writes another time in d's manner.
func (d duration) like(seconds num.Num) string {
	count := func(unit *timeUnit) int64 {
		times, _ := seconds.Div(unit.seconds)
		times = times.Round(num.Floor)
		seconds = seconds.Sub(times.Mul(unit.seconds))
		n, _ := times.Int64()
		return n
	}
	var parts []string
	if d[0].after == ":" {
		for _, part := range d {
			parts = append(parts, fmt.Sprintf("%0*d", part.width(len(parts)), count(part.unit)))
		}
		return strings.Join(parts, ":")
	}
	for i := range timeUnits {
		unit := &timeUnits[i]
		isShown := slices.ContainsFunc(d, func(part timePart) bool { return part.unit == unit && strings.Trim(part.digits, "0") == "" })
		if n := count(unit); n > 0 || isShown || parts == nil && unit == d[len(d)-1].unit && seconds.IsZero() {
			parts = append(parts, d.spell(n, unit))
		}
	}
	first := d[0].after
	return strings.Join(parts, cmp.Or(first[len(strings.TrimRight(first, " ,")):], strings.Repeat(" ", 2-min(len(d), 2))))
}

// width is the least number of digits in the nth field between colons.
func (p timePart) width(n int) int {
	if n > 0 || len(p.digits) == 2 && p.digits[0] == '0' {
		return 2
	}
	return 1
}

// spell writes a count of a unit as d does, or as it does its first.
func (d duration) spell(n int64, unit *timeUnit) string {
	like := d[max(slices.IndexFunc(d, func(part timePart) bool { return part.unit == unit }), 0)]
	suffix := strings.TrimRight(strings.TrimSuffix(like.after, "and "), " ,")
	word := strings.TrimSpace(suffix)
	spellings := strings.Fields(unit.spellings)
	switch whole := spellings[len(spellings)-1]; {
	case len(word) > len("mins") || chars.IsOneOf(word, "day days hour"):
		word = whole
		if n != 1 {
			word += "s"
		}
	case like.unit != unit:
		word = spellings[min(len(word)-1, 1)]
	}
	return fmt.Sprint(n, suffix[:len(suffix)-len(strings.TrimSpace(suffix))], word)
}

// judgeDuration compares a time to its smallest unit. A wrong one is rewritten as closely as the others are written.
func (n Notation) judgeDuration(cell read.Cell, d duration, x num.Num) Verdict {
	seconds, _ := x.Guess().Div(n.Scale)
	units, _ := seconds.Div(d.last())
	published, _ := d.seconds().Div(d.last())
	rounded := units.Round(num.HalfAway)
	switch _, fits := rounded.Int64(); {
	case !fits || rounded.Cmp(num.Num{}) < 0:
		return Doubt("the model's value is not a time")
	case rounded.Cmp(published) == 0:
		return Verdict{Outcome: Right}
	case len(d) == 2 && d[0].after == ":" && units.Cmp(num.Num{}) > 0 && units.Cmp(one) < 0:
		return Doubt("it may be a time or odds: write odds as 3/16 or 3 in 16")
	}
	step := d.last()
	if n.longestTime != nil && d[0].after != ":" {
		step = step.Min(n.longestTime.last())
	}
	steps, _ := seconds.Div(step)
	v := Replaced(cell, d.like(steps.Round(num.HalfAway).Mul(step)), "")
	v.Nearness = nearness(units, published)
	v.Reason, v.IsRounding = causeOf(numeral.Number{Digits: published}, units, 0)
	if !v.IsRounding {
		v.Reason = slipOf(cell.Name(), v.Changes[0].Text)
	}
	return v
}

// readyForTime counts in seconds for a time in another unit than the one that the whole sample had.
func (n Notation) readyForTime(cell read.Cell, figure numeral.Figure) Notation {
	usual := timeUnitOf(n.Unit)
	if usual == nil || n.Durations || figure.Unit == n.Unit {
		return n
	}
	if _, isTime := parseDuration(cell.Name()); isTime || timeUnitOf(figure.Unit) != nil {
		n.Scale, _ = n.Scale.Div(usual.seconds)
		n.Durations = true
	}
	return n
}
