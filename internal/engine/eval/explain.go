package eval

// The working is recorded by the evaluator itself, compiled in tracing mode,
// so it cannot drift from the result.

import (
	"context"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// StepKind tells what a Step shows.
type StepKind int

// The kinds of step.
const (
	StepInput      StepKind = iota // an input or a data table
	StepDefinition                 // a definition, or the query itself
	StepCall                       // a function with its arguments
	StepAssign                     // a line of a block
	StepRounding                   // a rounding, whose Working has the value before it
	StepRoll                       // a random definition, whose Value sums up its distribution
)

// Step is one step of the working.
type Step struct {
	Kind        StepKind
	Name, Label string
	Formula     string       // as written; for a block its last line, and for an `if` or a `case` the arm that applied
	Because     string       // why that arm applied
	Working     string       // the formula with values in place of names; "" if that says nothing new
	Value       string       // "" for a line or a call whose value depends on a roll
	Accuracy    num.Accuracy // Float or Sampled if the Value rests on a statistic that was worked out so
	Decimal     string       // a Value that is a fraction, rounded; only the query itself has it
	Process     *ir.Process  // if the step is one, whose turns the working does not show
	Steps       []*Step      // what it used, in order. A definition is explained only where it is first used.
}

// A loop or a recursion can take any number of steps, and nobody reads more than these.
const (
	mostSteps     = 2000
	mostStepsEach = 60
)

// tracer holds the steps under way.
type tracer struct {
	open    []*openStep
	count   int
	opened  int // calls in random code
	visited map[*ir.Def]*Step
}

type openStep struct {
	*Step
	values     []placedValue
	omitted    int
	conditions map[*ir.Expr]bool // how the condition of each `if` came out
}

func newOpenStep(step *Step) *openStep { return &openStep{Step: step, conditions: map[*ir.Expr]bool{}} }

func (t *tracer) current() *openStep { return t.open[len(t.open)-1] }

// restOn notes that every step under way uses a figure of the given accuracy.
func (t *tracer) restOn(accuracy num.Accuracy) {
	for _, step := range t.open {
		step.Accuracy = max(step.Accuracy, accuracy)
	}
}

// placedValue is the value that a piece of the formula had.
type placedValue struct {
	at   diag.Span
	text string
}

// Explain returns the working of a query.
func (m *Machine) Explain(ctx context.Context, query int) (step *Step, err error) {
	// Whatever this Machine remembers would leave gaps in the working.
	fresh := New(m.program, m.options)
	copy(fresh.variables, m.variables)
	if err := fresh.begin(ctx); err != nil {
		return nil, err
	}
	defer fresh.catch(query, &err)
	root := newOpenStep(&Step{})
	fresh.tracer = &tracer{open: []*openStep{root}, visited: map[*ir.Def]*Step{}}
	def := m.program.Queries[query]
	if body := def.Body; body.IsBareCall() {
		def = body.Def
	}
	v := fresh.explainDefinition(def)
	step = root.Steps[0]
	if x, _ := v.Num(); step.Kind != StepRoll && v.Kind() == value.KindNumber && strings.Contains(step.Value, "/") {
		step.Decimal = x.Significant(8)
	}
	return step, nil
}

// record runs compute as a step, whose formula is the given expression.
func (t *tracer) record(step *Step, formula *ir.Expr, compute func() string) {
	parent, current := t.current(), newOpenStep(step)
	t.open = append(t.open, current)
	defer func() { t.open = t.open[:len(t.open)-1] }()
	t.count++
	shown := t.count <= mostSteps && len(parent.Steps) < mostStepsEach
	step.Value = compute()
	if !shown {
		parent.omitted++
		return
	}
	if current.omitted > 0 {
		step.Steps = append(step.Steps, &Step{Kind: StepAssign, Name: "…", Value: diag.Count(current.omitted, "more step")})
	}
	if formula != nil {
		current.describe(formula)
	}
	if _, err := num.Parse(step.Value); err == nil && step.Accuracy != num.Exact {
		step.Value = "≈" + step.Value
	}
	parent.Steps = append(parent.Steps, step)
}

// describe fills in the part of a formula that gave the step's value: the last
// line of a block, or the arm of an `if` or a `case` that applied, and why it did.
func (s *openStep) describe(formula *ir.Expr) {
	var reasons []string
	for {
		held, tested := s.conditions[formula]
		if formula.Op == ir.OpBlock && strings.HasPrefix(formula.Span.Source(), "{") {
			formula = formula.Last()
			if formula.Op == ir.OpLocal {
				return
			}
			continue
		}
		if !tested {
			break
		}
		condition, otherwise := formula.Args[0], formula.Args[2]
		switch isCase := strings.HasPrefix(formula.Span.Source(), "case"); {
		case held:
			reasons = append(reasons, s.withValues(condition)+" holds")
			formula = formula.Args[1]
		case !isCase:
			reasons = append(reasons, s.withValues(condition)+" fails")
			formula = otherwise
		case otherwise.Span != formula.Span:
			reasons = append(reasons, "no other case holds")
			formula = otherwise
		default:
			formula = otherwise
		}
	}
	s.Formula, s.Because = s.spellOut(formula, nil), strings.Join(reasons, ", and ")
	if working := s.spellOut(formula, s.values); working != s.Formula && working != s.Value {
		s.Working = working
	}
}

// spellOut is formulaText, but writes the new value of `m -= a + b` as `m - (a + b)`.
func (s *openStep) spellOut(formula *ir.Expr, values []placedValue) string {
	text := formulaText(formula.Span, values)
	for _, sign := range []string{"+", "-"} {
		target, change, _ := strings.Cut(formula.Span.Source(), sign+"=")
		if s.Kind != StepAssign || strings.TrimSpace(target) != s.Name || len(formula.Args) != 2 {
			continue
		}
		left, right, _ := strings.Cut(text, sign+"=")
		right = strings.TrimSpace(right)
		operand := formula.Args[1]
		isLoose := operand.Is(ir.OpAdd, ir.OpSub, ir.OpIf, ir.OpCompare, ir.OpIn, ir.OpInRange, ir.OpAnd, ir.OpOr, ir.OpNot)
		if isLoose && strings.TrimSpace(change) == operand.Span.Source() {
			right = "(" + right + ")"
		}
		return strings.TrimSpace(left) + " " + sign + " " + right
	}
	return text
}

// withValues writes a condition, and beside it the same with its values.
func (s *openStep) withValues(e *ir.Expr) string {
	text, working := formulaText(e.Span, nil), formulaText(e.Span, s.values)
	if working == text {
		return text
	}
	return text + " (" + working + ")"
}

// place notes the value of a piece of the current step's formula.
func (t *tracer) place(at diag.Span, v value.Value) {
	if v.Size() > 8 || v.Kind() == value.KindRecord || v.Kind() == value.KindOpaque {
		return
	}
	current, text := t.current(), written(v)
	if x, _ := v.Num(); strings.HasPrefix(text, "-") || strings.Contains(text, "/") && !x.IsZero() {
		text = "(" + text + ")"
	}
	switch i := slices.IndexFunc(current.values, func(known placedValue) bool { return known.at == at }); {
	case i < 0:
		current.values = append(current.values, placedValue{at, text})
	case current.values[i].text != text:
		current.values[i].text = at.Source() // it changes in a loop
	}
}

// formulaText returns a formula on one line, with the outermost of the placed values put in.
func formulaText(formula diag.Span, values []placedValue) string {
	values = slices.Clone(values)
	slices.SortFunc(values, func(a, b placedValue) int {
		if a.at.Start != b.at.Start {
			return a.at.Start - b.at.Start
		}
		return b.at.End - a.at.End
	})
	if formula.File == nil {
		return ""
	}
	var b strings.Builder
	next := formula.Start
	for _, v := range values {
		if v.at.File == formula.File && v.at.Start >= next && v.at.End <= formula.End && v.at != formula {
			b.WriteString(formula.File.Text[next:v.at.Start] + v.text)
			next = v.at.End
		}
	}
	b.WriteString(formula.File.Text[next:formula.End])
	return syntax.OneLine(b.String())
}

// written shows a value in the working. A long fraction or an irrational number is cut short, and marked so.
func written(v value.Value) string {
	x, _ := v.Num()
	if text := v.Brief(); v.Kind() != value.KindNumber || x.IsWhole() || x.IsExact() && len(text) <= 12 {
		return text
	}
	if relativeWidth(x) > 1e-9 {
		return x.Significant(8)
	}
	return "≈" + x.Guess().Significant(8)
}
