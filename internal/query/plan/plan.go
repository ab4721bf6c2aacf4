// Package plan turns the best plan of a process into rules that a person can
// follow, and lays them out. It knows nothing of the terminal, so that every
// front end shows the same thing.
package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/prob/markov"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// Plan is a best plan, as rules.
type Plan struct {
	process    string
	accuracy   num.Accuracy
	objectives []process.Objective
	turns      num.Num
	decisions  []decision
}

// Find works out the plan of the query's one expression, which is a process or a call of one.
// It may be left out if the model has only one process.
func Find(ctx context.Context, model *resolve.Model, query sweep.Query, options eval.Options) (*Plan, error) {
	return find(ctx, model, query, options, false)
}

func find(ctx context.Context, model *resolve.Model, query sweep.Query, options eval.Options, explicit bool) (plan *Plan, err error) {
	processes := processesOf(model)
	if len(query.Expressions) == 0 && len(processes) == 1 {
		query.Expressions = processes
	}
	if len(query.Expressions) != 1 {
		hint := "this model has none"
		if len(processes) > 0 {
			hint = "name it: this model has " + diag.Join(processes, "and")
		}
		return nil, diag.Unplaced("a plan is for one process").WithHint("%s", hint)
	}
	if options.Samples > 0 {
		return nil, diag.Unplaced("a plan cannot be sampled, as it needs every state").WithRemedy(diag.Try(diag.Float))
	}
	questions, program, err := query.Compile(model, nil)
	if err != nil {
		return nil, err
	}
	best, err := eval.New(program, options).Plan(ctx, 0)
	if err != nil {
		return nil, err
	}
	defer catch(program.Queries[0], &err)
	meter := budget.NewMeter(ctx, options.Limits, options.Progress)
	plan = &Plan{process: questions[0].Expression, accuracy: best.Accuracy, objectives: best.Objectives, turns: best.Turns}
	slices.SortFunc(best.Decisions, func(a, b *process.Decision) int { return a.Choose.Span.Start - b.Choose.Span.Start })
	for _, d := range best.Decisions {
		meter.Report("merging states", 0, 0)
		plan.decisions = append(plan.decisions, condense(meter, d, explicit))
	}
	return plan, nil
}

func processesOf(model *resolve.Model) []string {
	return slices.DeleteFunc(model.Names(), func(name string) bool {
		definition := model.Definition(name)
		return definition == nil || !definition.IsProcess
	})
}

func catch(query *ir.Def, err *error) {
	switch cause := recover().(type) {
	case nil:
	case *budget.Stop:
		*err = cause.Cause
		if *err == nil {
			*err = diag.Errorf(query.Span, "the plan is too intricate to lay out: %v", cause).WithRemedy(diag.Raise(cause.Limit))
		}
	default:
		panic(cause)
	}
}

// Title says what the plan is for.
func (p *Plan) Title() string { return "Best plan for " + p.process }

// Values returns what the plan achieves: the mean of each objective, and then of the turns unless that is one of them.
func (p *Plan) Values() (answers []report.Answer) {
	hasTurns := false
	for k, objective := range p.objectives {
		answer := p.answer(k, objective.Mean)
		answer.Description = direction(objective) + "d"
		answers = append(answers, answer)
		hasTurns = hasTurns || objective.Expr.Span.Source() == "turns"
	}
	if !hasTurns {
		answers = append(answers, p.answer(len(p.objectives), p.turns))
	}
	return answers
}

func direction(objective process.Objective) string {
	if objective.Minimize {
		return "minimize"
	}
	return "maximize"
}

// text returns the k-th objective as it is written. The one after the last is the turns.
func (p *Plan) text(k int) string {
	if k == len(p.objectives) {
		return "turns"
	}
	return syntax.OneLine(p.objectives[k].Expr.Span.Source())
}

// answer returns an amount of the k-th objective.
func (p *Plan) answer(k int, amount num.Num) report.Answer {
	question := report.Question{Expression: "mean(" + p.text(k) + ")"}
	if k < len(p.objectives) && p.objectives[k].Expr.Type.Is(value.KindBool) {
		question = report.Question{Expression: "prob(" + p.text(k) + ")", Format: num.Format{Kind: num.Percent, Places: 4}}
	}
	return report.Answer{Question: question, Result: eval.Result{Value: value.Number(amount), Accuracy: p.accuracy}}
}

// Section is the rules of one `choose`, in words.
type Section struct {
	Heading string
	Header  []string // the variables, then the choice, the next best and what that loses
	Rows    [][]string
}

// The columns of a Section that follow its variables.
const choiceColumns = 3

// Sections returns the rules for each `choose` that the plan comes to.
func (p *Plan) Sections(style report.Style) (sections []Section) {
	for _, d := range p.decisions {
		s := Section{
			Heading: fmt.Sprintf("choose %s (line %d)", d.name, d.line),
			Header:  append(slices.Clone(d.variables), d.name, "next best", "loses"),
		}
		for _, r := range d.rules {
			var row []string
			for _, when := range r.when {
				row = append(row, when.String())
			}
			if r.otherwise {
				clear(row)
				row[0] = "otherwise"
			}
			s.Rows = append(s.Rows, append(row, written(r.choice), diag.Join(seqs.Map(r.nextBest, written), "or"), p.loss(r, style)))
		}
		sections = append(sections, s)
	}
	return sections
}

func written(v value.Value) string { return report.Key(v).Text }

// ends returns the ends of a range. One that is missing is "".
func (c condition) ends() (from, to string) {
	lo, _ := c.values[0].Num()
	hi, _ := c.values[1].Num()
	if least, ok := lo.Lower(); ok {
		from = value.Readable(least)
	}
	if most, ok := hi.Upper(); ok {
		to = value.Readable(most)
	}
	if !lo.IsExact() && !lo.IsTail() || !hi.IsExact() && !hi.IsTail() {
		return written(c.values[0]), written(c.values[1])
	}
	return from, to
}

func (c condition) String() string {
	if len(c.values) == 0 {
		return "any"
	} else if !c.isRange {
		return strings.Join(seqs.Map(c.values, written), ", ")
	}
	switch from, to := c.ends(); {
	case from == "":
		return "at most " + to
	case to == "":
		return "at least " + from
	default:
		return span(from, to)
	}
}

func span(from, to string) string {
	if from == to {
		return from
	}
	return from + " to " + to
}

// loss says what taking the next best choice once costs.
func (p *Plan) loss(r rule, style report.Style) string {
	switch {
	case len(r.nextBest) == 0:
		return ""
	case r.shortOn == markov.MayNeverEnd:
		return "may never end"
	case r.shortOn == markov.TooClose:
		return "too close to call"
	case r.shortOn == markov.Tied:
		return "nothing"
	}
	text := lossRange(r, p.answer(r.shortOn, r.mostLoss).Format, p.accuracy, style)
	if r.shortOn > 0 {
		text += " in " + p.text(r.shortOn)
	}
	return text
}

func lossRange(r rule, format num.Format, accuracy num.Accuracy, style report.Style) string {
	const digits = 3
	write := func(loss num.Num) string {
		switch {
		case style.Fraction || style.HasPlaces:
			result := eval.Result{Value: value.Number(loss), Accuracy: accuracy}
			return report.Answer{Question: report.Question{Format: format}, Result: result}.Figure(style).Text
		case format.Kind == num.Percent:
			return loss.Mul(num.Int(100)).Significant(digits) + "%"
		}
		return loss.Significant(max(digits, len(loss.Round(num.Floor).String())))
	}
	return span(write(r.leastLoss), write(r.mostLoss))
}

// Table returns all the rules as one table. With several choices, its first column says which.
func (p *Plan) Table(style report.Style) *write.Table {
	sections := p.Sections(style)
	var header []string
	for _, s := range sections {
		for _, name := range s.Header[:len(s.Header)-choiceColumns] {
			seqs.AddNew(&header, name)
		}
	}
	variables := slices.Clone(header)
	header = append(header, "choice", "next best", "loses")
	if len(sections) == 1 {
		header = sections[0].Header
	} else {
		header = slices.Insert(header, 0, "decision")
	}
	var rows [][]string
	for _, s := range sections {
		for _, row := range s.Rows {
			rows = append(rows, s.cells(row, variables, len(sections) > 1))
		}
	}
	table := write.Texts(header, rows)
	first := p.Values()[0]
	table.Caption = fmt.Sprintf("%s: %s = %s", p.Title(), first.Expression, first.Figure(style).Text)
	return table
}

// cells spreads a row over the variables of all the sections.
func (s Section) cells(row, variables []string, headed bool) (cells []string) {
	if headed {
		cells = append(cells, s.Heading)
	}
	own := len(row) - choiceColumns
	for _, name := range variables {
		cells = append(cells, "")
		if i := slices.Index(s.Header[:own], name); i >= 0 {
			cells[len(cells)-1] = row[i]
		}
	}
	return append(cells, row[own:]...)
}
