package eval

// Random code has no one run to trace. So its working is a walk over it, which works out each part that is
// the same in every run: a condition that no roll decides, an argument, a line of a block. An arm that cannot
// apply is left out, and a function is opened with those of its arguments that are certain.
//
// A variable is certain if it is set once, to a value that is certain. A part that fails is passed over, since
// the code has run without it.

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
)

// Each opened call has its distribution worked out again, so only so many are.
const mostOpenedRolls = 30

// rollWalk is the walk over one definition, or over the operands of one statistic.
type rollWalk struct {
	compiler
	certain map[*ir.Var]bool
	sets    map[*ir.Var]int  // how many places set each variable
	done    map[*ir.Def]bool // opened, or named in an arm that cannot apply
	calls   map[string]bool
	named   map[*ir.Var]*ir.Expr // the named rolls, which the linker sets ahead of their uses
	// conditional is set inside a statement that is shown whole, as its lines may or may not run.
	conditional bool
}

// explainRandom records the working of some code in the current step. The variables that are given have their values in c's slots.
func explainRandom(c compiler, code []*ir.Expr, given []*ir.Var, mentions []*ir.Def) {
	w := rollWalk{
		compiler: c, certain: map[*ir.Var]bool{}, sets: map[*ir.Var]int{},
		done: map[*ir.Def]bool{}, calls: map[string]bool{}, named: map[*ir.Var]*ir.Expr{},
	}
	for _, e := range code {
		ir.Walk(e, w.countSets)
	}
	for _, v := range given {
		w.certain[v] = w.sets[v] == 0 && !v.Repeatable
	}
	for _, e := range code {
		w.visit(e)
	}
	c.m.explainMentions(mentions, w.done)
}

func (w rollWalk) countSets(e *ir.Expr) bool {
	if e.Var != nil && e.Op != ir.OpLocal {
		w.sets[e.Var]++
	}
	for _, v := range e.Vars {
		w.sets[v]++
	}
	return true
}

func (w rollWalk) isCertain(e *ir.Expr) bool {
	return !e.Random && e.Op != ir.OpRepeat && seqs.All(e.Free, func(v *ir.Var) bool { return w.certain[v] })
}

// attempt runs some certain code, and reports whether it gave a value.
func attempt(code func() value.Value) (v value.Value, ok bool) {
	fitsLimits(func() { ok = try(func() { v = code() }) == nil })
	return v, ok
}

// valueOf traces e if it is certain, and otherwise walks it.
func (w rollWalk) valueOf(e *ir.Expr) (value.Value, bool) {
	if !w.isCertain(e) {
		w.visit(e)
		return value.Value{}, false
	}
	return attempt(w.scalar(e))
}

func (w rollWalk) visit(e *ir.Expr) {
	isTerm := e.Is(ir.OpCall, ir.OpLocal, ir.OpField, ir.OpIndex, ir.OpRound) || e.Op.IsStatistic() || isLibraryCall(e)
	switch {
	case w.m.tracer.count > mostSteps, e.Op == ir.OpProcess:
	case e.IsBareCall(), isTerm && w.isCertain(e):
		w.visitTerm(e)
	case e.Op == ir.OpIf && w.isCertain(e.Args[0]):
		w.visitArm(e)
	case e.Op == ir.OpLocal && w.named[e.Var] != nil:
		w.visit(w.named[e.Var])
	case e.Op == ir.OpSeq, e.Op == ir.OpBlock && len(e.Args) > 1:
		for i, line := range e.Args {
			w.visitLine(line, e.Op == ir.OpSeq || i < len(e.Args)-1)
		}
	case e.Op == ir.OpAssign:
		w.visitAssignment(e)
	case e.Op == ir.OpCall && len(e.Def.Origin.Params) > 0 && e.Def.Span.File != nil:
		w.visitCall(e)
	default:
		for _, arg := range e.Args {
			w.visit(arg)
		}
	}
}

func (w rollWalk) visitTerm(e *ir.Expr) {
	if e.Random {
		_ = try(func() { w.m.explainDefinition(e.Def) })
		return
	}
	attempt(w.scalar(e))
}

// visitLine shows a loop, or an `if` that a roll decides, as it is written.
func (w rollWalk) visitLine(e *ir.Expr, isStatement bool) {
	keyword, _, _ := strings.Cut(e.Span.Source(), " ")
	isDecided := e.Op == ir.OpIf && w.isCertain(e.Args[0])
	if !isStatement || w.conditional || isDecided || !slices.Contains([]string{"if", "case", "pick", "for"}, keyword) {
		w.visit(e)
		return
	}
	w.conditional = true
	w.m.tracer.record(&Step{Kind: StepAssign}, e, func() string {
		w.visit(e)
		return ""
	})
}

func (w rollWalk) visitArm(e *ir.Expr) {
	condition, ok := w.valueOf(e.Args[0])
	if !ok || condition.Kind() != value.KindBool {
		return
	}
	w.m.tracer.current().conditions[e] = condition.IsTrue()
	taken, passed := e.Args[1], e.Args[2]
	if !condition.IsTrue() {
		taken, passed = passed, taken
	}
	for e := range ir.Nodes(passed) {
		if roll := w.named[e.Var]; roll != nil {
			e = roll
		}
		if e.Def != nil {
			w.done[e.Def] = true
		}
	}
	w.visit(taken)
}

func (w rollWalk) visitAssignment(e *ir.Expr) {
	to := e.Args[0]
	if e.Var.Lazy && to.Op == ir.OpCall && to.Random {
		w.named[e.Var] = to
		return
	}
	rest, startsWithName := strings.CutPrefix(e.Span.Source(), e.Var.Name)
	isWritten := e.Var.Name != "" && startsWithName && rest != "" && !w.conditional
	if w.sets[e.Var] == 1 && w.isCertain(to) {
		compute := w.scalar(to)
		if isWritten {
			compute = w.tracedAssignment(e, compute)
		}
		*w.slot(e.Var), w.certain[e.Var] = attempt(compute)
		return
	}
	if !isWritten {
		w.visit(to)
		return
	}
	w.m.tracer.record(&Step{Kind: StepAssign, Name: e.Var.Name}, to, func() string {
		w.visit(to)
		return ""
	})
}

func (w rollWalk) visitCall(e *ir.Expr) {
	m, def := w.m, e.Def
	inner := m.newCompiler(tracing)
	var texts []string
	var given []*ir.Var
	var args []value.Value
	for i, arg := range e.Args {
		text := formulaText(arg.Span, nil)
		if v, ok := w.valueOf(arg); ok {
			*inner.slot(def.Params[i]) = v
			text = written(v)
			given = append(given, def.Params[i])
			args = append(args, v)
		}
		if i < len(def.Origin.Params) {
			texts = append(texts, text)
		}
	}
	name := callText(def.Name, texts)
	if w.calls[name] || m.tracer.opened >= mostOpenedRolls {
		return
	}
	w.calls[name], w.done[def] = true, true
	m.tracer.opened++
	m.tracer.record(&Step{Kind: StepCall, Name: name, Label: def.Label, Process: def.Body.Process}, def.Body, func() string {
		if !def.MayRecurse {
			explainRandom(inner, []*ir.Expr{def.Body}, given, def.Mentions)
		}
		if len(args) < len(e.Args) {
			return ""
		}
		summary := ""
		_ = try(func() {
			summary = m.describeRoll(def, func() *dist.Dist { return m.rollingFunction(def).call(e, args) })
		})
		return summary
	})
}
