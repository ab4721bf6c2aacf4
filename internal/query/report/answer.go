package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/prob/dist"
)

// Question is an expression, with what is known of how to present it.
type Question struct {
	Expression  string
	Label       string // the user's own heading for it, or ""
	Description string // the label that the model gives the result, or ""
	Format      num.Format
}

// Heading returns what the question is called in a table.
func (q Question) Heading() string { return cmp.Or(q.Label, q.Expression) }

// Answer is a question and its result.
type Answer struct {
	Question
	eval.Result
}

// Notes returns what a reader should know beside the figure.
func (a Answer) Notes() (notes []diag.Note) {
	for _, unending := range a.Unending {
		notes = append(notes, unending.Note())
	}
	if a.IsOpenEnded {
		notes = append(notes, diag.Notef("the outcomes have no known limit, so the true mean may lie outside its interval if very large ones were too rare to come up"))
	}
	return notes
}

// Notes returns those of some answers, each once.
func Notes(answers []Answer) (notes []diag.Note) {
	for _, answer := range answers {
		for _, note := range answer.Notes() {
			if !slices.ContainsFunc(notes, func(known diag.Note) bool { return known.Message == note.Message }) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// Figure writes an answer that is not random.
func (a Answer) Figure(s Style) Figure {
	return s.notation(a.Format, a.Accuracy, answerDigits).value(a.Value)
}

// Summary is the text of the Figure, or a few words on a distribution.
func (a Answer) Summary(s Style) string {
	if a.Dist == nil {
		return a.Figure(s).Text
	}
	return a.sketch(s)
}

// Remark says how the Figure differs from the truth: that it is rounded, and
// from what, or how accurate it is and why. It is "" for an exact figure in full.
func (a Answer) Remark(s Style) string {
	details := a.Details(s)
	if a.Accuracy == num.Exact {
		return details
	}
	return strings.TrimSuffix(a.Accuracy.String()+": "+details, ": ")
}

// Details is the Remark without the name of the accuracy.
func (a Answer) Details(s Style) string {
	if a.Accuracy != num.Exact {
		return a.inexactDetails(s)
	}
	if a.Dist != nil || !a.Figure(s).Rounded {
		return ""
	}
	const shortFraction = 25
	if x, ok := a.Value.Num(); ok && x.Bits() < 256 {
		if text := value.Readable(x); len(text) <= shortFraction {
			return "exactly " + text
		}
	}
	return "rounded"
}

func (a Answer) inexactDetails(s Style) string {
	var details []string
	if lo, hi, ok := a.ends(); ok && a.Accuracy == num.Sampled {
		n := s.notation(a.Format, a.Accuracy, tableDigits)
		details = append(details, fmt.Sprintf("95%% interval %s to %s", n.approximate(lo), n.approximate(hi)))
	} else if a.Accuracy == num.Sampled && a.Dist == nil && a.Value.Kind() == value.KindNumber && !a.Value.IsExact() {
		details = append(details, "the plays are too few to bound it")
	} else if ok && a.Accuracy == num.Bounded && a.Figure(s).IsNumber && isWide(lo, hi) {
		details = append(details, fmt.Sprintf("rounded from a value known to within 1e%d", magnitude(hi.Sub(lo))))
	}
	if a.Samples > 1 && a.Dist != nil {
		details = append(details, a.sampleRemark(s))
	}
	if a.Dist != nil && a.Accuracy == num.Bounded && a.Histogram == nil && !a.Dist.Undecided().IsZero() {
		details = append(details, "a chance of "+Style{}.Chance(a.Dist.Undecided(), a.Accuracy).Text+" is not placed, and may belong to any row")
	}
	if reason := a.Reason(); reason != "" {
		details = append(details, reason)
	}
	return strings.Join(details, "; ")
}

// isWide reports whether bounds settle so few digits that a reader should be told how far apart they are.
func isWide(lo, hi num.Num) bool {
	const enoughDigits = 7
	return hi.Sub(lo).Mul(num.PowerOfTen(enoughDigits)).Cmp(lo.Abs().Max(hi.Abs())) > 0
}

// sampleRemark gives the size of a sampled distribution, and the interval of its mean or else the widest of a chance.
func (a Answer) sampleRemark(s Style) string {
	sample := dist.Sample{Dist: a.Dist, Size: a.Samples, Range: a.Range}
	if a.Dist.IsNumeric() && a.Dist.Value(0).Kind() == value.KindNumber {
		mean := Answer{a.Question, eval.Result{Value: value.Number(sample.EstimateMean())}}
		if lo, hi, ok := mean.ends(); ok {
			n := s.notation(a.Format, a.Accuracy, tableDigits)
			return fmt.Sprintf("%d plays, and the mean's 95%% interval is %s to %s", a.Samples, n.approximate(lo), n.approximate(hi))
		}
	}
	half := num.Frac(1, 2)
	upper, _ := sample.Chance(half).Upper()
	return fmt.Sprintf("%d plays, and each chance's 95%% interval is within ±%s", a.Samples, Style{}.Chance(upper.Sub(half), a.Accuracy).Text)
}

// Reason says what could not be decided on the way to the answer, or is "".
func (a Answer) Reason() string {
	if a.Accuracy == num.Exact {
		return ""
	}
	if a.Dist == nil {
		return a.Value.Reason()
	}
	for i := range a.Dist.Len() {
		if reason := a.Dist.Value(i).Reason(); reason != "" {
			return reason
		}
	}
	return ""
}

// ends returns the ends of an answer that is an interval.
func (a Answer) ends() (lo, hi num.Num, ok bool) {
	// An estimate has its interval even if that is one point, as a quantile's often is.
	if a.Dist != nil || a.Value.Kind() != value.KindNumber || a.Value.IsExact() && a.Accuracy != num.Sampled {
		return lo, hi, false
	}
	x, _ := a.Value.Num()
	lo, hasLo := x.Lower()
	hi, hasHi := x.Upper()
	return lo, hi, hasLo && hasHi
}

// magnitude returns an exponent of ten that is above the exact, positive number x, and not far above.
func magnitude(x num.Num) int {
	r := x.Rat()
	return int(math.Ceil(float64(r.Num().BitLen()-r.Denom().BitLen()+1) * math.Log10(2)))
}

// writeEnds writes the ends of an interval: as they are if they are short, and
// otherwise as decimals, rounded outwards so that they still hold.
func writeEnds(lo, hi num.Num) (lower, upper string) {
	const shortBits = 40
	places := max(0, 2-magnitude(hi.Sub(lo)))
	write := func(end num.Num, outwards num.Rounding) string {
		if end.Bits() <= shortBits {
			return end.String()
		}
		return end.Mul(num.PowerOfTen(places)).Round(outwards).Mul(num.PowerOfTen(-places)).Decimal(places)
	}
	return write(lo, num.Floor), write(hi, num.Ceil)
}
