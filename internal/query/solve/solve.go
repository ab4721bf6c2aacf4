// Package solve asks questions backward: where a condition holds, where a
// result changes, and which inputs are cheapest. It assumes nothing about the
// shape of a result, so staircases and bumps are found like anything else.
package solve

import (
	"cmp"
	"context"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// Request is a backward question.
type Request struct {
	Query sweep.Query
	For   []string // the unknowns, written as a table's axes are
	// Objective is what the best solution has least of, or with Maximize most of. It may be "".
	Objective string
	Maximize  bool
	Top       int    // if above 0, so many of the best solutions are wanted, and not only the best and its ties
	Frontier  string // a cost, if the best solution at each cost is wanted
	// Monotone promises that a result never comes back to a value that it has left, which allows bisection.
	Monotone bool
	MaxCases int // the most cases to try; 0 for sweep.DefaultMaxCells
	Options  eval.Options

	AllowsIdle bool // an unknown need not matter to the question

	method method
}

// Answer is where a condition holds.
type Answer struct {
	Unknowns  []*sweep.Axis
	Objective *report.Question // nil without one
	Cost      *report.Question // nil but for a frontier
	Maximize  bool
	Solutions []Solution
	Undecided []Solution // where it may hold, and with an objective may be as good
	More      int        // equally good solutions that are not listed
	// MoreIsLeast says that there were too many of those to count, so that More is only as many as were found.
	MoreIsLeast bool
	Unproved    *Unproved // nil if the search was finished
	Accuracy    num.Accuracy
	Reason      string // why some cases are undecided
	Hint        string // what may be amiss with the condition, should nothing solve it
	CloseCalls
}

// Solution is a stretch of one unknown or, with an objective, a value for each unknown.
type Solution struct {
	From, To  value.Value
	Values    []value.Value
	Objective eval.Result
	Cost      eval.Result

	hasRival bool // one that is not listed is too close to call against it
}

// Solve finds where the request's one expression is true.
// If the clock or the context ends a search for the best, the answer so far is returned, and says so in Unproved.
func Solve(ctx context.Context, model *resolve.Model, request Request) (*Answer, error) {
	if len(request.Query.Expressions) == 0 && request.Objective != "" {
		request.Query.Expressions = []string{"true"}
	}
	switch {
	case len(request.Query.Expressions) != 1:
		return nil, mistake("give one condition to solve, not %d", len(request.Query.Expressions)).
			WithHint("write it in quotes, as in 'power >= 30'; join several with `and`, and compare with `==`, not `=`")
	case len(request.For) > 1 && request.Objective == "":
		return nil, mistake("with several unknowns, say which solution is best").
			WithRemedy(diag.Set("minimize", "give their cost", strings.Join(sweep.AxisNames(request.For), " + ")))
	case request.Monotone && request.Objective != "":
		return nil, mistake("a search with an objective cannot rest on a promise of a monotone condition").WithHint("leave out the promise")
	case request.Objective == "" && (request.Top > 0 || request.Frontier != ""):
		return nil, mistake("say what makes one solution better than another").WithRemedy(diag.Set("maximize", "give an objective", "damage"))
	case request.Top > 0 && request.Frontier != "":
		return nil, mistake("a frontier has one solution at each cost, so it cannot list the runners-up too").WithHint("ask for one of the two")
	case request.Top > mostListed:
		return nil, mistake("no more than %d of the best solutions can be listed", mostListed)
	case request.Frontier != "":
		request.Query.Expressions = []string{request.Query.Expressions[0], request.Objective, request.Frontier}
	case request.Objective != "":
		request.Query.Expressions = []string{request.Query.Expressions[0], request.Objective}
	}
	if request.Objective == "" {
		request.Options.Printed = 1 // no figure is shown, and a comparison that bounds leave open is asked again exactly
	}
	if len(request.For) == 0 && request.Objective != "" {
		var err error
		if request.For, err = freeInputs(model, request.Query); err != nil {
			return nil, err
		}
	}
	s, err := newSearch(ctx, model, request)
	if err != nil {
		return nil, err
	}
	if err := checkQuestions(s.program.Queries); err != nil {
		return nil, err
	}
	answer := &Answer{Unknowns: s.axes, Hint: percentHint(s.model, s.questions[0].Expression)}
	if request.Objective != "" {
		answer.Objective, answer.Maximize = &s.questions[1], request.Maximize
		if request.Frontier != "" {
			answer.Cost = &s.questions[2]
		}
		err := s.best(ctx, answer)
		answer.findCloseCalls()
		return answer, err
	}
	stretches, _, err := s.stretches(ctx)
	if err != nil {
		return nil, err
	}
	for _, stretch := range stretches {
		list, err := answer.listFor(s.program.Queries[0], stretch.Results[0])
		if err != nil {
			return nil, err
		}
		if list != nil {
			*list = append(*list, Solution{From: stretch.From, To: stretch.To})
		}
	}
	return answer, nil
}

// percentHint notices a result that is shown as a percentage and compared with a number such as 90, which is 9000%.
func percentHint(model *resolve.Model, condition string) string {
	node, _ := syntax.Reader{}.ParseExpr(&diag.File{Text: condition})
	comparison, ok := node.(*syntax.Comparison)
	if !ok {
		return ""
	}
	result := model.Result(comparison.Operands[0].Where().Source())
	bound, isNumber := comparison.Operands[1].(*syntax.Number)
	if result == nil || result.Format.Kind != num.Percent || !isNumber || bound.Percent {
		return ""
	}
	if x, _ := num.Parse(bound.Digits); x.Compare(num.Int(1)) != num.Greater {
		return ""
	}
	return "`" + result.Name + "` is shown as a percentage; did you mean `" + bound.Source() + "%`?"
}

// listFor returns the list that a case belongs in, given its condition's result, or nil if that is false.
func (a *Answer) listFor(condition *ir.Def, result eval.Result) (*[]Solution, error) {
	a.Accuracy = max(a.Accuracy, result.Accuracy)
	switch v := result.Value; {
	case v.IsTrue():
		return &a.Solutions, nil
	case v.IsFalse():
		return nil, nil
	case v.Kind() == value.KindMaybe || v.Kind() == value.KindUnknown:
		a.Reason = cmp.Or(a.Reason, v.Reason())
		return &a.Undecided, nil
	default:
		return nil, prim.NotACondition(condition.Body, v)
	}
}

func checkQuestions(queries []*ir.Def) error {
	condition := queries[0]
	switch {
	case condition.Random && condition.Type.Is(value.KindBool):
		return diag.Errorf(condition.Span, "this condition is random, so it holds only with some chance").
			WithHint("say which chance you need, as in `prob(%s) >= 90%%`", condition.Name)
	case condition.Random:
		return diag.Errorf(condition.Span, "this is a roll, not a condition").WithHint("ask about a statistic, as in `mean(%s) >= 10`", condition.Name)
	case condition.Type != nil && !condition.Type.Is(value.KindBool):
		return diag.Errorf(condition.Span, "this is %s, not a condition", condition.Type.Kind).
			WithHint("compare it, as in `%s >= 10`", condition.Name).WithRemedy(diag.Ask("breakpoints", "list where it changes"))
	case len(queries) > 1 && queries[1].Random:
		return diag.Errorf(queries[1].Span, "an objective cannot be random").WithHint("write `mean(%s)`", queries[1].Name)
	case len(queries) > 2 && queries[2].Random:
		return diag.Errorf(queries[2].Span, "a cost cannot be random").WithHint("write `mean(%s)`", queries[2].Name)
	}
	return nil
}

// Steps is a result along one input, as the stretches over which it stays the same.
type Steps struct {
	Axis      *sweep.Axis
	Questions []report.Question
	Stretches []Stretch
	CloseCalls

	model *resolve.Model
}

// Stretch is neighbouring values of an input that give the same results.
type Stretch struct {
	From, To value.Value
	Results  []eval.Result
	TooClose bool // they may change within it, by less than their bounds can show
}

// Breakpoints finds each value of the one unknown at which any of the request's expressions changes.
func Breakpoints(ctx context.Context, model *resolve.Model, request Request) (*Steps, error) {
	if len(request.For) > 1 {
		return nil, mistake("breakpoints lie along one input, not %d", len(request.For)).WithHint("vary one, and give each of the others a value")
	}
	s, err := newSearch(ctx, model, request)
	if err != nil {
		return nil, err
	}
	stretches, closeCalls, err := s.stretches(ctx)
	return &Steps{s.axes[0], s.questions, stretches, closeCalls, s.model}, err
}

func mistake(format string, args ...any) *diag.Error {
	return diag.Errorf(diag.Span{}, format, args...)
}
