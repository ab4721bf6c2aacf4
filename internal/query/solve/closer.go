package solve

// A process is solved only to the digits that will be printed, which is far quicker than in fractions.
// Where the bounds of two results then overlap, both are asked again exactly. If that is
// out of reach too, they count as equal, and the answer says that they are too close to call.
// Irrational numbers whose bounds overlap are asked again with many more digits.

import (
	"context"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
)

// closer looks again at the cases of a search.
type closer struct {
	exact *eval.Machine // nil until it is needed
	known map[caseKey]eval.Result
	// mayLookCloser says that an exact try could tell more than the search's own.
	mayLookCloser bool
	// allowance is the comparisons that may still be spent on irrational numbers, in a search with no process.
	allowance int
}

const (
	closerDigits       = 200
	mostComparisons    = 1_000_000
	comparisonsPerLook = 2000
)

type caseKey struct {
	values string
	query  int
}

// CloseCalls is part of each answer.
type CloseCalls struct {
	// TooClose says that some results count as equal only because their bounds overlap.
	TooClose bool
}

// Notes returns what a reader should know of them.
func (c CloseCalls) Notes() []diag.Note {
	if !c.TooClose {
		return nil
	}
	return []diag.Note{diag.Notef("some results are too close to call, as their bounds overlap, so they count as equal")}
}

func newCloser(program *ir.Program, options eval.Options) closer {
	hasProcess := slices.ContainsFunc(program.Defs, (*ir.Def).IsProcess)
	c := closer{known: map[caseKey]eval.Result{}, mayLookCloser: hasProcess && options.Printed > 0 && !options.Float}
	var needs ir.Needs
	for _, query := range program.Queries {
		needs |= query.Needs
	}
	if needs&ir.NeedsPrecision != 0 && needs&ir.NeedsDepth == 0 && !hasProcess { // more digits would make the other two far slower
		c.allowance = mostComparisons
	}
	return c
}

// isVague reports whether a result is open between clearly different numbers, as an undecided rounding is.
func isVague(r eval.Result) bool {
	const clearly = 1e-3
	x, _ := r.Value.Num()
	lo, hi := x.FloatEnds()
	return x.Reason() != "" && hi-lo > clearly*min(max(-lo, hi), 1)
}

// isCloseCall reports whether bounds leave it open if two results are equal.
func isCloseCall(a, b eval.Result) bool {
	if a.Dist != nil || max(a.Accuracy, b.Accuracy) != num.Bounded {
		return false
	}
	mayBeEqual, isSure := overlap(a.Value, b.Value)
	return mayBeEqual && !isSure
}

// overlap compares two values, number by number if they are lists or records.
func overlap(a, b value.Value) (mayBeEqual, isSure bool) {
	switch {
	case a.Kind() != b.Kind() || len(a.Items()) != len(b.Items()):
		return false, true
	case a.Kind() == value.KindNumber:
		x, _ := a.Num()
		y, _ := b.Num()
		order := x.Compare(y)
		return order&num.Equal != 0, order == num.Equal
	case len(a.Items()) == 0 || a.IsExact() && b.IsExact():
		return value.Alike(a, b), true
	}
	isSure = true
	for i, item := range a.Items() {
		mayBeEqual, isItemSure := overlap(item, b.Items()[i])
		if !mayBeEqual {
			return false, true
		}
		isSure = isSure && isItemSure
	}
	return true, isSure
}

// isWorthNoting reports a close call, unless the bounds are the very same, as they are when both come of the same steps.
func isWorthNoting(a, b eval.Result) bool { return isCloseCall(a, b) && !sameResult(a, b) }

// lookCloser returns a query's result in a case, exactly if it can. With no values, the unknowns are as the model has them.
func (s *search) lookCloser(ctx context.Context, values []value.Value, query int, rough eval.Result) (eval.Result, error) {
	if rough.Accuracy != num.Bounded {
		return rough, nil
	}
	if s.exact == nil {
		options := s.Options
		options.Printed = 0
		if !s.mayLookCloser {
			options.Digits = max(options.Digits, closerDigits)
		}
		s.exact = eval.New(s.program, options)
	}
	key := caseKey{value.List(values).Literal(), query}
	if known, isKnown := s.known[key]; isKnown {
		return known, nil
	}
	for i := range s.axes {
		if values == nil {
			s.exact.Unset(i)
		} else {
			s.exact.Set(i, values[i])
		}
	}
	s.allowance -= comparisonsPerLook
	result, err := s.exact.Eval(ctx, query)
	if err == nil {
		s.known[key] = result
	}
	return result, err
}

// tellApart looks closer at a query's results in two cases, if their bounds overlap. It reports whether they still do.
func (s *search) tellApart(ctx context.Context, query int, a, b *eval.Result, atA, atB []value.Value) (isClose bool, err error) {
	if !isCloseCall(*a, *b) {
		return false, nil
	}
	if !s.mayLookCloser && s.allowance <= 0 {
		return true, nil
	}
	closeA, err := s.lookCloser(ctx, atA, query, *a)
	if err != nil {
		return false, err
	}
	closeB, err := s.lookCloser(ctx, atB, query, *b)
	if err != nil {
		return false, err
	}
	isClose = isCloseCall(closeA, closeB)
	if s.mayLookCloser || !isClose { // otherwise the first bounds stay, as those of the same steps must be the same
		*a, *b = closeA, closeB
	}
	return isClose, nil
}

// tellFromKept tells a solution's objective and cost from those of the solutions that an answer has kept.
func (s *search) tellFromKept(ctx context.Context, answer *Answer, found *Solution) error {
	for i := 0; i < len(answer.Solutions) && (s.mayLookCloser || s.allowance > 0); i++ {
		s.allowance--
		kept := &answer.Solutions[i]
		if _, err := s.tellApart(ctx, 1, &kept.Objective, &found.Objective, kept.Values, found.Values); err != nil {
			return err
		}
		if _, err := s.tellApart(ctx, 2, &kept.Cost, &found.Cost, kept.Values, found.Values); err != nil {
			return err
		}
	}
	return nil
}

// displaces records that a solution is listed in place of another, which may in truth be better or cheaper.
func (s *Solution) displaces(other Solution) {
	s.hasRival = s.hasRival || isWorthNoting(s.Objective, other.Objective) || isWorthNoting(s.Cost, other.Cost)
}

// findCloseCalls notes whether any solution has its place only by chance.
func (a *Answer) findCloseCalls() {
	for i, s := range a.Solutions {
		isTied := i > 0 && isCloseCall(a.Solutions[i-1].Objective, s.Objective)
		a.TooClose = a.TooClose || isTied || s.hasRival
	}
}
