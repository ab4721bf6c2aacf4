package eval

// A plan is first tried exactly, within tight limits, and past those is bounded by package space.
// If the bounds leave a choice too close to call, or the plan too large to list, or if fractions
// are wanted, the exact engine gets a longer try. Every choice here goes by counted work.

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/process"
	"github.com/savant/savant/internal/engine/situation"
	"github.com/savant/savant/internal/engine/space"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

// Plan is a best plan. A mean that could not be bounded has no ends. It is valid until the Machine's next question.
type Plan struct {
	*process.Plan
	Process  *ir.Expr
	Accuracy num.Accuracy
	// Opening is nil for an exact plan. Otherwise it has the cases that no other choice comes before.
	Opening  []*process.Decision
	IsListed bool // the Decisions have all the cases that the plan comes to, and not just the Opening
	Meter    *budget.Meter

	compiler compiler
}

// A bounded plan is listed if it comes to at most this many cases.
const mostCasesListed = 150_000

// Plan finds the best plan of the process that a query calls.
func (m *Machine) Plan(ctx context.Context, query int) (plan *Plan, err error) {
	if err := m.begin(ctx); err != nil {
		return nil, err
	}
	defer m.catch(query, &err)
	c, e := m.plannable(query)
	return c.plan(e, mostCasesListed), nil
}

// Situations is the points at which a process chooses. It is valid until the Machine's next question.
type Situations struct {
	Process  *ir.Expr
	Points   []*situation.Point
	compiler compiler
	query    int
}

// Situations lists the points of the process that a query calls.
func (m *Machine) Situations(ctx context.Context, query int) (s *Situations, err error) {
	if err := m.begin(ctx); err != nil {
		return nil, err
	}
	defer m.catch(query, &err)
	c, e := m.plannable(query)
	return &Situations{e, situation.Points(host{c}, e), c, query}, nil
}

// Plan finds the best plan from a situation on. Its Decisions are those of that point, with one case each.
// It is nil if no run can be in the situation, and the Resumed then says why.
func (s *Situations) Plan(at *situation.Point, values []value.Value) (plan *Plan, r situation.Resumed, err error) {
	defer s.compiler.m.catch(s.query, &err)
	r = at.Resume(values)
	if r.Process == nil {
		return nil, r, nil
	}
	plan = s.compiler.plan(r.Process, 0)
	plan.Decisions = slices.DeleteFunc(plan.Decisions, func(d *process.Decision) bool {
		return plan.Opening == nil && !slices.Contains(r.Chooses, d.Choose)
	})
	return plan, r, nil
}

// plannable returns the process that a query calls, and a compiler whose slots hold its arguments.
func (m *Machine) plannable(query int) (compiler, *ir.Expr) {
	c, e := m.newCompiler(exactly), m.program.Queries[query].Body
	for seen := 0; e.Op != ir.OpProcess; seen++ {
		if e.Op != ir.OpCall || slices.ContainsFunc(e.Args, isRandom) || seen > m.meter.Recursion {
			panic(diag.Errorf(m.program.Queries[query].Span, "only a process has a plan").
				WithHint("name a process, with arguments that are not random if it takes any"))
		}
		args := evaluate(nil, c.operands(e))
		c = m.newCompiler(exactly)
		c.layout(e.Def.Params).load(args)
		e = e.Def.Body
	}
	if name := e.Span.Source(); !ir.Chooses(e) {
		panic(diag.Errorf(e.Span, "`%s` has no `choose`, so there is nothing to plan", name).
			WithRemedy(diag.Ask("eval", "ask how it ends, as in `mean("+name+".turns)`,")))
	}
	return c, e.Process.Shared.Body
}

// The limits of the first exact try, and the work of a second that would only settle a few close calls.
var (
	planTrial     = budget.Limits{States: 4000, Memory: 16 << 20, Work: budget.StepsIn(200 * time.Millisecond)}
	closeCallWork = budget.StepsIn(2 * time.Second)
)

func (c compiler) plan(e *ir.Expr, mostCases int) *Plan {
	m := c.m
	var plan *Plan
	tryExactly := func(limits budget.Limits) {
		_ = m.meter.Try(limits, func() {
			if exact, _ := c.exactPlan(e); exact != nil {
				plan = exact
			}
		})
	}
	tryExactly(planTrial)
	if plan == nil {
		var answer space.Answer
		plan, answer = c.boundedPlan(e, mostCases)
		if plan != nil && !m.outgrowsExact(answer) {
			if limits, isWanted := m.secondTry(plan, mostCases > 0); isWanted {
				tryExactly(limits)
			}
		}
	}
	if plan == nil {
		var doubt string
		if plan, doubt = c.exactPlan(e); plan == nil {
			panic(process.Unplanned(e, doubt))
		}
	}
	if m.options.Float {
		plan.Accuracy = num.Float
	}
	return plan
}

// secondTry returns the limits of an exact try at a plan that is bounded, if its asker is left wanting.
func (m *Machine) secondTry(plan *Plan, wantsList bool) (limits budget.Limits, isWanted bool) {
	hasCloseCall := slices.ContainsFunc(plan.Decisions, func(d *process.Decision) bool {
		return slices.ContainsFunc(d.Cases, func(c process.Case) bool { return c.Objective == markov.TooClose })
	})
	switch {
	case hasCloseCall && len(plan.Objectives) > 1: // only exact numbers can show a tie, for the next objective to break
	case m.options.Float:
		return limits, false
	case m.options.Printed > 0 && hasDigits(value.Number(plan.Objectives[0].Mean), fewestDigits):
		return budget.Limits{Work: closeCallWork}, hasCloseCall || wantsList && !plan.IsListed
	}
	return budget.Limits{Work: m.patience()}, true
}

// exactPlan returns nil and the reason if some rule could not be decided.
func (c compiler) exactPlan(e *ir.Expr) (plan *Plan, doubt string) {
	m, p := c.m, process.Compile(host{c}, c.m.meter, e, process.Scope{})
	var best *process.Plan
	m.deepenPlan(func() bool {
		best, doubt = p.Plan()
		return best != nil
	})
	if best == nil {
		return nil, doubt
	}
	plan = &Plan{Plan: best, Process: e, IsListed: true, Meter: m.meter, compiler: c}
	switch {
	case best.Rounded || m.usesRounded(e):
		plan.Accuracy = num.Float
	case best.IsApproximate:
		plan.Accuracy = num.Bounded
	}
	return plan, ""
}

// boundedPlan returns nil if no bounds can be proved.
func (c compiler) boundedPlan(e *ir.Expr, mostCases int) (*Plan, space.Answer) {
	m, objectives := c.m, process.ObjectivesOf(e)
	var measured []*ir.Expr
	if mostCases > 0 {
		for _, o := range objectives[1:] {
			measured = append(measured, o.Expr)
		}
		measured = append(measured, ir.Annotated(e.NewRead(e.Process.Turns)))
	}
	defer m.setDepth(m.depth)
	m.setDepth(boundingDepth)
	found := space.BestPlan(host{c}, m.meter, questionOf(e, measured, max(m.options.Printed, 10)), mostCases)
	if found.Means == nil {
		return nil, found.Answer
	}
	means := slices.Repeat([]num.Num{num.FromFloat(math.NaN())}, len(objectives)+1)
	copy(means, found.Means)
	if objectives[0].Minimize != e.Process.Minimize[0] {
		means[0] = means[0].Neg()
	}
	for i := range objectives {
		objectives[i].Mean = means[i]
		if objectives[i].Expr.Type.Is(value.KindBool) {
			objectives[i].Mean = means[i].Min(num.Int(1))
		}
	}
	best := &process.Plan{Objectives: objectives, Turns: means[len(objectives)], Decisions: decisionsOf(e, found.Choices)}
	opening := decisionsOf(e, found.Choices[:found.Opening])
	return &Plan{best, e, num.Bounded, opening, found.IsListed, m.meter, c}, found.Answer
}

// questionOf asks for the means of some functions of a process's end.
func questionOf(e *ir.Expr, measured []*ir.Expr, digits int) space.Question {
	q, fields := space.Question{Process: new(*e), Digits: digits}, e.Process.Fields()
	q.Process.Process = new(*e.Process)
	demands := make([]ir.Demand, len(fields))
	for _, measure := range measured {
		q.Measures = append(q.Measures, space.Measure{Expr: measure, IsChance: measure.Type.Is(value.KindBool)})
		others := analysis.Linearise(measure, fields).Others()
		for i, v := range fields {
			if slices.ContainsFunc(others, func(other *ir.Expr) bool { return other.Free.Has(v) }) {
				demands[i].Needs |= ir.ReadsAll
			} else if measure.Free.Has(v) {
				demands[i].Needs |= ir.ReadsMean
			}
		}
	}
	q.Process.Process.Demands = demands
	return q
}

// decisionsOf gathers choices by their `choose`.
func decisionsOf(e *ir.Expr, choices []space.Choice) (decisions []*process.Decision) {
	bySite := map[*space.Site]*process.Decision{}
	for i := range choices {
		choice := &choices[i]
		d := bySite[choice.Site]
		if d == nil {
			d = &process.Decision{Choose: originalOf(e, choice.Statement), Variables: choice.Variables, Names: choice.Names}
			d.Loss = func(c process.Case) num.Num { return ratedOption(&choices[c.Node], c.Option).Loss }
			d.Options = func(c process.Case) []process.Option { return ratedOptions(&choices[c.Node]) }
			bySite[choice.Site], decisions = d, append(decisions, d)
		}
		d.Cases = append(d.Cases, caseOf(choice, i))
	}
	return decisions
}

// originalOf returns the `choose` of a process that another is a copy of.
func originalOf(e, copied *ir.Expr) *ir.Expr {
	for node := range ir.Nodes(e) {
		if node.Op == ir.OpChoose && node.Span == copied.Span && node.Index == copied.Index {
			return node
		}
	}
	return copied
}

func caseOf(choice *space.Choice, node int) process.Case {
	c := process.Case{State: choice.State, Choice: choice.Options[choice.Pick], RunnerUp: markov.RunnerUp{Option: -1}, Node: node}
	for i, option := range choice.Options {
		least, _ := choice.Loss(i)
		if !value.Same(option, c.Choice) && (c.Option < 0 || least < c.Loss) {
			c.Option, c.Loss, c.NextBest = i, least, option
		}
	}
	if c.Option >= 0 && c.Loss <= 0 {
		c.Objective = markov.TooClose
	}
	return c
}

func ratedOptions(choice *space.Choice) (rated []process.Option) {
	for i, option := range choice.Options {
		if !slices.ContainsFunc(choice.Options[:i], func(earlier value.Value) bool { return value.Same(earlier, option) }) {
			rated = append(rated, ratedOption(choice, i))
		}
	}
	return rated
}

func ratedOption(choice *space.Choice, i int) process.Option {
	option := process.Option{Value: choice.Options[i], ShortOn: markov.Tied}
	if i == choice.Pick {
		return option
	}
	least, most := choice.Loss(i)
	option.ShortOn, option.Loss = 0, num.Between(num.FromFloat(least), num.FromFloat(most)).Max(num.FromFloat(least))
	if least <= 0 {
		option.ShortOn = markov.TooClose
	}
	return option
}

// Referee returns the test of whether a decision surely allows an option. A value in the state may be an interval, or unknown.
func (p *Plan) Referee(d *process.Decision) func(state []value.Value, option value.Value) bool {
	c := p.compiler
	slots, chosen := c.layout(d.Variables), c.slot(d.Choose.Var)
	options, isLegal := c.scalar(d.Choose.Args[0]), c.scalar(d.Choose.Args[1])
	return func(state []value.Value, option value.Value) (allows bool) {
		p.Meter.Spend(10)
		slots.load(state)
		analysis.Ahead(func() {
			listed := slices.ContainsFunc(options().Items(), func(v value.Value) bool { return value.Same(v, option) })
			*chosen = option
			allows = listed && isLegal().IsTrue()
		})
		return allows
	}
}
