package solve

// Stat weights. Each input is raised from its present value, with the others as they are, until the result changes.
// So a rise that is rounded away does not make an input look worthless.

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// Weights ranks inputs by what more of each is worth.
type Weights struct {
	Result   report.Answer    // as things stand
	Cost     *report.Question // nil if a rise costs its own size
	Weights  []Weight         // the best first
	Accuracy num.Accuracy
	CloseCalls

	model *resolve.Model
}

// Weight is what the next breakpoint of one input brings.
type Weight struct {
	Axis *sweep.Axis
	// The result is the same from From until To, where it changes if Changes says so. Otherwise To is the last value that was tried.
	From, To value.Value
	Changes  bool
	Step     num.Num
	Gain     num.Num
	Cost     num.Num
	TooClose bool // a smaller rise may change the result, or bounds leave its place in the ranking open
}

// Worth returns the gain for each unit of cost, and false if the rise costs nothing.
func (w Weight) Worth() (num.Num, bool) {
	if !w.Changes {
		return num.Int(0), true
	}
	worth, err := w.Gain.Div(w.Cost)
	return worth, err == nil && w.Cost.Compare(num.Int(0)) == num.Greater
}

// rank returns the gain for each unit of cost or, if the rise is free, the gain and its sign, which counts first.
func (w Weight) rank() (amount num.Num, free int) {
	if worth, hasCost := w.Worth(); hasCost {
		return worth, 0
	}
	return w.Gain, w.Gain.Guess().Cmp(num.Int(0))
}

// sort puts the best first, and marks the neighbours whose order is open.
func (all *Weights) sort(by Ranking) {
	slices.SortStableFunc(all.Weights, func(a, b Weight) int {
		if by.LowerIsBetter {
			a, b = b, a
		}
		x, xFree := a.rank()
		y, yFree := b.rank()
		return cmp.Or(yFree-xFree, y.Guess().Cmp(x.Guess()))
	})
	for i := 1; i < len(all.Weights); i++ {
		a, b := &all.Weights[i-1], &all.Weights[i]
		x, xFree := a.rank()
		y, yFree := b.rank()
		if xFree == yFree && isWorthNoting(all.Amount(report.Question{}, x).Result, all.Amount(report.Question{}, y).Result) {
			a.TooClose, b.TooClose, all.TooClose = true, true, true
		}
	}
}

// Ranking says how weights are put in order.
type Ranking struct {
	Cost          string // "" to go by the gain for each point
	LowerIsBetter bool
}

// Weigh finds the weights of the request's unknowns in its one expression. Without unknowns, it takes every input that can rise.
func Weigh(ctx context.Context, model *resolve.Model, request Request, by Ranking) (*Weights, error) {
	questions := request.Query.Questions(model)
	if len(questions) != 1 {
		return nil, mistake("give one result to weigh the inputs by").WithRemedy(diag.Ask("list", "see the model's results", "MODEL"))
	}
	if len(request.Query.Expressions) == 0 {
		request.Query.Expressions = []string{questions[0].Expression}
	}
	scope, err := sweep.NewScope(model, request.Query, request.For, request.Options)
	if err != nil {
		return nil, err
	}
	model = scope.Model
	unknowns := request.For
	if len(unknowns) == 0 {
		inputs, err := inputsBehind(model, request.Query)
		if err != nil {
			return nil, err
		}
		unknowns = namesOf(slices.DeleteFunc(inputs, func(input *resolve.Input) bool { return !input.Domain.Type().IsNumeric() }))
	}
	if len(unknowns) == 0 {
		return nil, mistake("`%s` depends on no input that is a number", questions[0].Expression).
			WithRemedy(diag.Set("for", "name a definition to raise, such as a total", "strength"))
	}
	if by.Cost != "" {
		request.Query.Expressions = []string{request.Query.Expressions[0], by.Cost}
	}
	weights := &Weights{model: model}
	for _, unknown := range unknowns {
		if err := weights.add(ctx, model, request, unknown); err != nil {
			return nil, err
		}
	}
	weights.sort(by)
	return weights, nil
}

// scale weighs one input.
type scale struct {
	cutter
	machine *eval.Machine
	now     []num.Num   // the result, and any cost, as things stand
	result  eval.Result // as things stand
	from    num.Num
	work    int64
	last    int // the latest position that is known to leave the result as it is
}

// The search along one input ends after this much work.
var workOnWeight = budget.StepsIn(3 * time.Second)

func (all *Weights) add(ctx context.Context, model *resolve.Model, request Request, unknown string) error {
	from, axis, err := upward(ctx, model, request, unknown)
	if err != nil {
		return err
	}
	request.For, request.AllowsIdle = []string{axis}, true
	s, err := newSearch(ctx, model, request)
	if err != nil {
		return err
	}
	for _, query := range s.program.Queries {
		if query.Random {
			return diag.Errorf(query.Span, "this is random, so it has no one value to raise").WithHint("write `mean(%s)`, or ask for a `prob(…)`", query.Name)
		}
	}
	sc := &scale{cutter: s.newCutter(), machine: s.workers[0].Machine, last: -1}
	sc.from, _ = from.Num()
	s.workers[0].pass.Begin(0)
	defer s.workers[0].pass.End()
	results, err := sc.results(ctx, sc.machine)
	if err == nil {
		sc.now, err = sc.numbers(results)
	}
	if err != nil {
		return err
	}
	sc.result = results[0]
	all.Result = report.Answer{Question: s.questions[0], Result: results[0]}
	if len(s.questions) > 1 {
		all.Cost = &s.questions[1]
	}
	for _, result := range results {
		all.Accuracy = max(all.Accuracy, result.Accuracy)
	}
	weight, err := sc.weigh(ctx, from)
	weight.TooClose = sc.TooClose
	all.Weights, all.TooClose = append(all.Weights, weight), all.TooClose || sc.TooClose
	return err
}

// upward returns the present value of an unknown, and an axis that has the values above that.
func upward(ctx context.Context, model *resolve.Model, request Request, unknown string) (from value.Value, axis string, err error) {
	name := sweep.AxisName(unknown)
	_, program, err := sweep.Query{Expressions: []string{name}, Settings: request.Query.Settings}.Compile(model, nil)
	if err != nil {
		return from, "", err
	}
	now, err := eval.New(program, request.Options).Eval(ctx, 0)
	if err != nil {
		return from, "", err
	}
	x, isNumber := now.Value.Num()
	if !isNumber || now.Dist != nil || !x.IsExact() {
		return from, "", mistake("`%s` is not one exact number, so it cannot be raised", name).
			WithRemedy(diag.Ask("solve", "find the best of some choices"))
	}
	input := model.Input(name)
	switch {
	case strings.Contains(unknown, "="), input != nil && input.Domain.Choices != nil:
		return now.Value, unknown, nil
	case input != nil && input.Domain.Kind == ir.DomainRange:
		const mostSteps = 1 << 40
		end := input.Domain.Hi.Min(x.Add(input.Domain.Step.Mul(num.Int(mostSteps))))
		return now.Value, fmt.Sprintf("%s=%s..%s", name, x, end), nil
	}
	// A number with no range rises by its last decimal place.
	const stepsTried = 1_000_000
	unit := num.Int(1)
	if digits, isDecimal := x.Terminating(); isDecimal {
		_, decimals, _ := strings.Cut(digits, ".")
		unit = num.PowerOfTen(-len(decimals))
	}
	if input != nil && input.Domain.Percent {
		unit = unit.Min(num.Frac(1, 100))
	}
	return now.Value, fmt.Sprintf("%s=%s..%s step %s", name, x, x.Add(unit.Mul(num.Int(stepsTried))), unit), nil
}

func (s *scale) numbers(results []eval.Result) ([]num.Num, error) {
	numbers := make([]num.Num, len(results))
	for i, result := range results {
		var err error
		if numbers[i], err = prim.Number(s.program.Queries[i].Body, result.Value); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}

func (s *scale) weigh(ctx context.Context, from value.Value) (Weight, error) {
	axis := s.axes[0]
	weight := Weight{Axis: axis, From: from, To: from}
	order := []int(nil)
	if first, _ := axis.At(0).Num(); !axis.IsEven() || s.valueAt(axis.Len()-1).Cmp(first) < 0 {
		if axis.Len() > s.MaxCases {
			return weight, s.tooMany()
		}
		for i := range axis.Len() {
			order = append(order, i)
		}
		slices.SortFunc(order, func(i, j int) int { return s.valueAt(i).Cmp(s.valueAt(j)) })
	}
	var changed []num.Num
	var err error
	if order == nil {
		changed, err = s.firstChange(ctx, 0, axis.Len())
	}
	for i := 0; i < len(order) && changed == nil && err == nil; i++ {
		changed, err = s.try(ctx, order[i])
	}
	if s.last >= 0 {
		weight.To = axis.At(s.last)
	}
	if changed == nil {
		return weight, err
	}
	weight.Changes, weight.Step, weight.Gain = true, s.valueAt(s.last).Sub(s.from), changed[0].Sub(s.now[0])
	weight.Cost = weight.Step
	if len(changed) > 1 {
		weight.Cost = changed[1].Sub(s.now[1])
	}
	return weight, nil
}

func (s *scale) valueAt(position int) num.Num {
	x, _ := s.axes[0].At(position).Num()
	return x
}

// firstChange passes over a long stretch at once if the result, worked out over all of it as an interval, is still the same.
func (s *scale) firstChange(ctx context.Context, first, end int) ([]num.Num, error) {
	const fewValues = 16
	if s.credit <= 0 || end-first <= fewValues {
		for position := first; position < end && s.work < workOnWeight; position++ {
			if changed, err := s.try(ctx, position); changed != nil || err != nil {
				return changed, err
			}
		}
		return nil, nil
	}
	if s.work >= workOnWeight {
		return nil, nil
	}
	isSame := func(v value.Value) bool { return value.Compare(v, s.result.Value) == num.Equal }
	if _, settled := s.probe(ctx, first, end-1, 1, isSame); settled {
		s.last = end - 1
		return nil, nil
	}
	middle := first + (end-first)/2
	changed, err := s.firstChange(ctx, first, middle)
	if changed != nil || err != nil {
		return changed, err
	}
	return s.firstChange(ctx, middle, end)
}

// try returns the result and the cost at a position, if that is a rise that surely changes the result.
func (s *scale) try(ctx context.Context, position int) ([]num.Num, error) {
	const stepsAround = 100
	if s.valueAt(position).Compare(s.from) != num.Greater {
		return nil, nil
	}
	s.machine.Set(0, s.axes[0].At(position))
	results, err := s.results(ctx, s.machine)
	s.work += stepsAround + s.machine.Spent()
	var numbers []num.Num
	if err == nil {
		err = s.tellFromNow(ctx, position, &results[0])
	}
	if err == nil {
		numbers, err = s.numbers(results)
	}
	if err != nil {
		return nil, s.locate(err, position)
	}
	s.last = position
	if numbers[0].Compare(s.now[0])&num.Equal != 0 {
		return nil, nil
	}
	return numbers, nil
}

// tellFromNow looks closer at a result whose bounds overlap those of the present one.
func (s *scale) tellFromNow(ctx context.Context, position int, result *eval.Result) error {
	if !isCloseCall(s.result, *result) {
		return nil
	}
	_, err := s.tellApart(ctx, 0, &s.result, result, nil, []value.Value{s.axes[0].At(position)})
	s.now[0], _ = s.result.Value.Key().Num()
	s.TooClose = s.TooClose || isWorthNoting(s.result, *result)
	if s.exact != nil {
		s.work += s.exact.Spent()
	}
	return err
}
