package diff

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// Result is one question, and the cases in which its answer is not known to be the same.
type Result struct {
	report.Question     // in the new names
	Cases           int // that both versions have, and that were compared
	Changes         []Change
	Broken          []error // why each of the other cases fails in both versions

	places   [2]int // among each side's questions, or -1
	likeness likeness
}

// Change is one case of one result.
type Change struct {
	Inputs  []Input // one for each axis
	Status  Status
	Answers [2]*sweep.Outcome // nil for a version that has no such case
}

// Input is the value of an axis.
type Input struct {
	Value  value.Value
	Domain *ir.Domain // nil if the axis is no input
}

func (c *comparison) compareResults(ctx context.Context, queries [2]sweep.Query) error {
	c.MaxCases = cmp.Or(c.MaxCases, sweep.MostHeld)
	c.chooseQuestions(&queries)
	if len(c.report.Results) == 0 {
		if len(c.Axes) > 0 {
			return diag.Unplaced("the versions share no result to compare").WithHint("give an expression, or mark a definition with `show`")
		}
		return nil
	}
	var scopes [2]sweep.Scope
	for _, side := range sides {
		var own []string
		for _, text := range c.Axes {
			if !c.isOnlyOn(side.other(), sweep.AxisName(text)) {
				own = append(own, c.axisOn(side, text))
			}
		}
		var err error
		if scopes[side], err = sweep.NewScope(c.Models[side], queries[side], own, c.Options); err != nil {
			return within(side, err)
		}
	}
	axes, err := c.readAxes(ctx, scopes)
	if err != nil {
		return err
	}
	if err := c.findLikenesses(scopes, queries, axes); err != nil {
		return err
	}
	run := runner{comparison: c, axes: axes, scopes: scopes}
	for _, side := range sides {
		cases, err := casesOf(ctx, side, scopes[side], queries[side], axes)
		if err != nil {
			return within(side, err)
		}
		next, stop := iter.Pull2(cases)
		defer stop()
		run.next[side] = next
	}
	if err := run.walk(nil); err != nil {
		return err
	}
	c.noteResults(run.accuracy)
	return c.refuseBroken()
}

// chooseQuestions takes the expressions, or else the results that either version shows and both define.
func (c *comparison) chooseQuestions(queries *[2]sweep.Query) {
	texts := c.Expressions
	if len(texts) == 0 {
		texts = c.sharedResults()
	}
	for _, text := range texts {
		var result Result
		asked := sweep.Query{Expressions: []string{text}}.Questions(c.Models[New])[0]
		for _, side := range sides {
			result.places[side] = -1
			if c.isOnlyOn(side.other(), asked.Expression) {
				continue
			}
			own := sweep.Query{Expressions: []string{c.translate(side, asked.Expression)}}.Questions(c.Models[side])[0]
			own.Label, own.Format = asked.Label, cmp.Or(own.Format, result.Format)
			result.Question, result.places[side] = own, len(queries[side].Expressions)
			queries[side].Expressions = append(queries[side].Expressions, own.Expression)
		}
		c.report.Results = append(c.report.Results, result)
	}
}

func (c *comparison) sharedResults() (names []string) {
	for _, side := range []Side{New, Old} {
		for _, result := range c.Models[side].Results {
			name := c.names.on(New, result.Name)
			twin := c.Models[side.other()].Definition(c.names.on(side.other(), name))
			if twin != nil && len(twin.Params) == 0 && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (c *comparison) readAxes(ctx context.Context, scopes [2]sweep.Scope) (axes []axis, err error) {
	cases := len(c.report.Results)
	for _, text := range c.Axes {
		a, err := c.readAxis(ctx, scopes, text)
		if err != nil {
			return nil, err
		}
		if cases > c.MaxCases/len(a.points) {
			return nil, tooMany(c.MaxCases)
		}
		cases *= len(a.points)
		axes = append(axes, a)
		c.report.Axes = append(c.report.Axes, cmp.Or(a.names[New], a.names[Old]))
	}
	return axes, nil
}

func (c *comparison) findLikenesses(scopes [2]sweep.Scope, queries [2]sweep.Query, axes []axis) error {
	var shared []*Result
	var expressions [2][]string
	for i := range c.report.Results {
		if result := &c.report.Results[i]; min(result.places[Old], result.places[New]) >= 0 {
			shared = append(shared, result)
			for _, side := range sides {
				expressions[side] = append(expressions[side], queries[side].Expressions[result.places[side]])
			}
		}
	}
	found, err := likenesses(scopes, expressions, axes)
	for i := range found {
		shared[i].likeness = found[i]
	}
	return err
}

// casesOf works out one side, at the points that it has.
func casesOf(ctx context.Context, side Side, scope sweep.Scope, query sweep.Query, axes []axis) (iter.Seq2[sweep.Case, error], error) {
	if len(query.Expressions) == 0 {
		return func(func(sweep.Case, error) bool) {}, nil
	}
	own := make([]*sweep.Axis, len(axes))
	for i, a := range axes {
		own[i] = sweep.AxisOf(a.names[side], a.values(side))
	}
	s, err := scope.Along(query, own)
	if err != nil {
		return nil, err
	}
	return s.Cases(ctx), nil
}

// runner goes through every combination of the axes' points, and takes each side's next case wherever it has one.
type runner struct {
	*comparison
	axes     []axis
	scopes   [2]sweep.Scope
	next     [2]func() (sweep.Case, error, bool)
	accuracy num.Accuracy // the weakest of any answer that was listed
}

func (r *runner) walk(at []point) error {
	if len(at) == len(r.axes) {
		return r.compareCase(at)
	}
	for _, p := range r.axes[len(at)].points {
		if err := r.walk(append(at, p)); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) compareCase(at []point) error {
	var cases [2]sweep.Case
	for _, side := range sides {
		if slices.ContainsFunc(at, func(p point) bool { return !p.has[side] }) {
			continue
		}
		var err error
		if cases[side], err, _ = r.next[side](); err != nil {
			return within(side, err)
		}
	}
	for i := range r.report.Results {
		result := &r.report.Results[i]
		var answers [2]*sweep.Outcome
		for _, side := range sides {
			if place := result.places[side]; place >= 0 && cases[side].Answers != nil {
				answers[side] = &cases[side].Answers[place]
			}
		}
		if err := r.record(result, at, answers); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) record(result *Result, at []point, answers [2]*sweep.Outcome) error {
	isInBoth := answers[Old] != nil && answers[New] != nil
	if isInBoth && answers[Old].Err != nil && answers[New].Err != nil && (isMistake(answers) || result.likeness.holdsAt(at)) {
		result.Broken = append(result.Broken, answers[New].Err)
		return nil
	}
	if isInBoth {
		result.Cases++
	}
	change := Change{Status: statusOf(answers)}
	if change.Status == "" || change.Status == Undecided && result.likeness.holdsAt(at) {
		return nil
	}
	for _, side := range sides {
		if answers[side] == nil {
			continue
		}
		answer := *answers[side]
		if answer.Err != nil && !r.KeepGoing {
			return sweep.OfferToGoOn(within(side, answer.Err))
		}
		answer.Question = result.Question
		change.Answers[side], r.accuracy = &answer, max(r.accuracy, answer.Accuracy)
	}
	for i, p := range at {
		input := Input{Value: p.values[p.shown()]}
		if declared := r.scopes[p.shown()].Model.Input(r.axes[i].names[p.shown()]); declared != nil {
			input.Domain = declared.Domain
		}
		change.Inputs = append(change.Inputs, input)
	}
	result.Changes = append(result.Changes, change)
	return nil
}

// isMistake reports whether neither of two errors is a limit, behind which there may be an answer.
func isMistake(answers [2]*sweep.Outcome) bool {
	var stop *budget.Stop
	return !errors.As(answers[Old].Err, &stop) && !errors.As(answers[New].Err, &stop)
}

// refuseBroken returns the error of a result that neither version can work out anywhere, if it was asked for or may have changed.
func (c *comparison) refuseBroken() error {
	for _, result := range c.report.Results {
		if len(result.Broken) > 0 && result.Cases == 0 && !c.KeepGoing && (len(c.Expressions) > 0 || !result.likeness.isAlike) {
			return sweep.OfferToGoOn(result.Broken[0])
		}
	}
	return nil
}

func (c *comparison) noteResults(accuracy num.Accuracy) {
	var failures []error
	for _, result := range c.report.Results {
		if len(result.Broken) > 0 {
			c.note("`%s` fails in both versions in %s, so it was not compared there", result.Heading(), diag.Count(len(result.Broken), "case"))
			failures = append(failures, result.Broken...)
		}
		for _, change := range result.Changes {
			for side, answer := range change.Answers {
				if answer != nil && answer.Err != nil {
					failures = append(failures, within(Side(side), answer.Err))
				}
			}
		}
	}
	c.report.Notes = append(c.report.Notes, sweep.FailureNotes(failures)...)
	if word := report.Caveat(accuracy); word != "" {
		c.note("some figures are %s, not exact", word)
	}
	if len(c.Axes) == 0 && len(c.Models[New].Inputs) > 0 && !c.report.IsEmpty() {
		note := diag.Notef("the results were compared at one value of each input").With(diag.Set("rows", "sweep an input", c.Models[New].Inputs[0].Name))
		c.report.Notes = append(c.report.Notes, note)
	}
}
