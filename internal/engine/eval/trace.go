package eval

import (
	"fmt"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// traced compiles an expression so that it records its working.
func (c compiler) traced(e *ir.Expr) scalar {
	var compute scalar
	switch {
	case e.IsBareCall():
		compute = func() value.Value { return c.m.explainDefinition(e.Def) }
	case e.Op == ir.OpCall:
		compute = c.tracedCall(e)
	case isLibraryCall(e):
		compute = c.tracedLibraryCall(e)
	case e.Op == ir.OpRound:
		compute = c.tracedRounding(e)
	case e.Op.IsStatistic():
		statistic := c.in(c.m.engineMode()).scalar(e)
		compute = func() value.Value {
			v := statistic()
			c.m.tracer.restOn(c.m.statisticAccuracy())
			explainRandom(c, e.Args, e.Free, e.Mentions)
			return v
		}
	case e.Op == ir.OpLocal && e.Var.Name != "", e.Op == ir.OpField, e.Op == ir.OpIndex:
		compute = c.plainScalar(e)
	case e.Op == ir.OpIf:
		return c.tracedIf(e)
	default:
		return c.plainScalar(e)
	}
	return func() value.Value {
		v := compute()
		if e.Op != ir.OpRound {
			c.m.tracer.place(e.Span, v)
		}
		return v
	}
}

// statisticAccuracy returns the best that the chosen method can give.
func (m *Machine) statisticAccuracy() num.Accuracy {
	switch {
	case m.options.Samples > 0:
		return num.Sampled
	case m.options.Float:
		return num.Float
	}
	return num.Exact
}

// explainDefinition records a definition with no parameters, the first time that it is used.
func (m *Machine) explainDefinition(def *ir.Def) (v value.Value) {
	t := m.tracer
	site := &ir.Expr{Span: def.Span}
	step := &Step{Kind: StepDefinition, Name: def.Name, Label: def.Label}
	original := def
	if def.IsProcess() && def.Body.Process.Shared != nil {
		original = def.Body.Process.Shared // each use has its own copy
	}
	earlier := t.visited[original]
	switch {
	case earlier != nil && def.Random:
	case earlier != nil:
		t.restOn(earlier.Accuracy)
		return m.scalarFunction(def, tracing).result(site)
	case def.Random:
		step.Kind, step.Process, t.visited[original] = StepRoll, def.Body.Process, step
		t.record(step, def.Body, func() string {
			explainRandom(m.newCompiler(tracing), []*ir.Expr{def.Body}, nil, def.Mentions)
			return m.describeRoll(def, func() *dist.Dist { return m.rollingFunction(def).result(site) })
		})
	default:
		formula := def.Body
		if def.Kind == ir.DefInput || def.Kind == ir.DefData {
			step.Kind = StepInput
		}
		if step.Kind == StepInput && formula.Is(ir.OpConst, ir.OpVariable) {
			formula = nil
		}
		t.visited[def] = step
		t.record(step, formula, func() string {
			v = m.scalarFunction(def, tracing).result(site)
			if def.Kind == ir.DefData {
				return diag.Count(len(v.Items()), "row")
			}
			return written(v)
		})
	}
	return v
}

// explainMentions records the definitions that random code names. One that
// fails is left out: the code has run without it.
func (m *Machine) explainMentions(defs []*ir.Def, seen map[*ir.Def]bool) {
	for _, def := range defs {
		switch {
		case seen[def]:
		case len(def.Params) == 0:
			_ = try(func() { m.explainDefinition(def) })
		default:
			seen[def] = true
			m.explainMentions(def.Mentions, seen)
		}
	}
}

// describeRoll sums up a random definition in a few words.
func (m *Machine) describeRoll(def *ir.Def, whole rolling) string {
	if def.IsProcess() {
		return "a process"
	}
	if m.options.Samples > 0 {
		return "random"
	}
	var d *dist.Dist
	roll := m.conditioned(def.Body, whole)
	if !fitsLimits(func() { d = roll() }) { // the question may not have needed it whole
		return "random, with too many outcomes to list"
	}
	first, last := d.Value(0), d.Last()
	mean, hasMean := d.Mean()
	switch {
	case d.Len() == 1 && first.IsExact():
		return "always " + written(first)
	case first.Kind() == value.KindBool && last.Kind() != value.KindNumber:
		return "true with chance " + written(value.Number(d.Prob()))
	case !d.IsNumeric() || !hasMean:
		return diag.Count(d.Len(), "outcome")
	}
	least, hasLeast := d.Least()
	if most, hasMost := d.Most(); hasLeast && hasMost {
		return fmt.Sprintf("%s to %s, mean %s", written(value.Number(least)), written(value.Number(most)), written(value.Number(mean)))
	}
	return "no end, mean " + written(value.Number(mean))
}

func (c compiler) tracedCall(e *ir.Expr) scalar {
	f, operands := c.m.scalarFunction(e.Def, tracing), c.operands(e)
	plain := c.m.scalarFunction(e.Def, c.m.engineMode())
	return func() (v value.Value) {
		args := evaluate(nil, operands)
		if c.m.tracer.count > mostSteps {
			c.m.tracer.current().omitted++
			return plain.call(e, args)
		}
		texts := seqs.Map(args, written)
		for i := len(e.Def.Origin.Params); i < len(args); i++ {
			texts[i] = e.Def.Params[i].Name + " = " + texts[i]
		}
		step := &Step{Kind: StepCall, Name: callText(e.Def.Name, texts), Label: e.Def.Label}
		c.m.tracer.record(step, e.Def.Body, func() string {
			v = f.call(e, args)
			return written(v)
		})
		return v
	}
}

// isLibraryCall reports whether e is a library function, which the resolver has written out as a block that sets its parameters.
func isLibraryCall(e *ir.Expr) bool {
	if e.Op != ir.OpBlock || e.Args[0].Op != ir.OpAssign {
		return false
	}
	first := e.Args[0].Var
	return first.Name != "" && first.Span.File != e.Span.File
}

// tracedLibraryCall compiles a library function as one step, as a built-in is.
func (c compiler) tracedLibraryCall(e *ir.Expr) scalar {
	var params layout
	var operands []scalar
	for _, assign := range e.Statements() {
		params, operands = append(params, c.slot(assign.Var)), append(operands, c.operand(assign, 0))
	}
	body := c.in(c.m.engineMode()).scalar(e.Last())
	name, _, _ := strings.Cut(e.Span.Source(), "(")
	return func() value.Value {
		args := evaluate(nil, operands)
		params.load(args)
		v := body()
		c.m.tracer.record(&Step{Kind: StepCall, Name: callText(name, seqs.Map(args, written))}, nil, func() string { return written(v) })
		return v
	}
}

func callText(name string, args []string) string { return name + "(" + strings.Join(args, ", ") + ")" }

func (c compiler) tracedRounding(e *ir.Expr) scalar {
	operands := c.operands(e)
	name, _, _ := strings.Cut(e.Span.Source(), "(")
	return func() (v value.Value) {
		args := evaluate(nil, operands)
		texts := seqs.Map(args, written)
		for i, arg := range args {
			if x, _ := arg.Num(); strings.Contains(texts[i], "/") {
				texts[i] = "≈" + x.Significant(8)
			}
		}
		v = c.m.apply(e, args...)
		if !value.Same(v, args[0]) {
			step := &Step{Kind: StepRounding, Name: name, Working: callText(name, texts)}
			c.m.tracer.record(step, nil, func() string { return written(v) })
			step.Formula = formulaText(e.Span, nil)
		}
		return v
	}
}

func (c compiler) tracedAssignment(e *ir.Expr, to scalar) scalar {
	if e.Var.Name == "" {
		return to
	}
	return func() (v value.Value) {
		c.m.tracer.record(&Step{Kind: StepAssign, Name: e.Var.Name}, e.Args[0], func() string {
			v = to()
			return written(v)
		})
		return v
	}
}

// tracedIf compiles an `if` that notes how its condition came out.
func (c compiler) tracedIf(e *ir.Expr) scalar {
	test := c.operand(e, 0)
	return c.m.choosing(e, func() value.Value {
		condition := test()
		if condition.Kind() == value.KindBool {
			c.m.tracer.current().conditions[e] = condition.IsTrue()
		}
		return condition
	}, c.reader(e, 1), c.reader(e, 2))
}
