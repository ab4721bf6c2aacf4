package optimise

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

func isProcess(def *ir.Def) bool { return def.Body.Op == ir.OpProcess }

// prepareProcesses makes all of a turn's state plain variables, and gives each call of a process its own definition.
func (o *optimiser) prepareProcesses() {
	queries := o.Queries
	if !slices.ContainsFunc(o.Defs, isProcess) {
		return
	}
	for _, def := range o.Defs {
		if isProcess(def) {
			def.Body = def.Body.Map(o.spellOut)
			def.Body.Process = new(*def.Body.Process)
		}
	}
	ir.AnnotateAll(o.Defs)
	unopened := analysis.InProgram(o.meter, o.Defs, queries, nil, nil)
	o.rewrite(o.openStatistics)
	demands, cutoffs := analysis.InProgram(o.meter, o.Defs, queries, nil, unopened), analysis.Cutoffs(o.Defs, queries)
	uses := map[*ir.Def][]*ir.Def{}
	for _, def := range o.Defs {
		ir.Walk(def.Body, func(e *ir.Expr) bool {
			if e.Def != nil && isProcess(e.Def) && e.Def.Body.Process.Shared == nil {
				e.Def = useOf(e, demands, cutoffs[e], uses)
				for _, v := range e.Def.Params[len(e.Args):] {
					e.Args = append(slices.Clip(e.Args), ir.Local(e.Span, v))
				}
			}
			return true
		})
	}
	var defs []*ir.Def
	for _, def := range o.Defs {
		defs = append(append(defs, def), uses[def]...)
	}
	o.Defs = defs
}

// openStatistics writes out, in each statistic, the calls that lead to a process. So what one
// statistic wants of a definition such as `length = fight.turns` is not joined with what another does.
func (o *optimiser) openStatistics(e *ir.Expr) *ir.Expr {
	const mostOpened = 64
	e = e.Map(o.openStatistics)
	if !e.Op.IsStatistic() {
		return e
	}
	opened := 0
	var open func(e *ir.Expr) *ir.Expr
	open = func(e *ir.Expr) *ir.Expr {
		if e.Op == ir.OpCall && opened < mostOpened && !isProcess(e.Def) && !e.Def.MayRecurse && rollsProcess(e.Def, map[*ir.Def]bool{}) {
			opened++
			return open(ir.Inline(e.Def.Params, e.Def.Body, e.Args))
		}
		return e.Map(open)
	}
	e.Args[0] = open(e.Args[0])
	return e
}

// rollsProcess reports whether a definition is a process, or takes its chance from one.
func rollsProcess(def *ir.Def, seen map[*ir.Def]bool) (rolls bool) {
	if seen[def] || !def.Random || isProcess(def) {
		return isProcess(def)
	}
	seen[def] = true
	ir.WalkShared(def.Body, func(e *ir.Expr) { rolls = rolls || e.Op == ir.OpCall && rollsProcess(e.Def, seen) })
	return rolls
}

// useOf returns the copy of a process's definition for what a call wants of it.
// The variables that its tests read are further parameters.
func useOf(call *ir.Expr, demands *analysis.Demands, cutoffs []*ir.Expr, uses map[*ir.Def][]*ir.Def) *ir.Def {
	def := call.Def
	shared, process := def.Body.Process, *def.Body.Process
	process.Shared, process.Cutoffs = def, cutoffs
	for _, v := range ir.VarSet(shared.States).With(shared.Turns) {
		demand := demands.OfField(call, v.Name)
		process.Demands = append(process.Demands, demand)
		if demand.IsRead() {
			shared.EverRead = shared.EverRead.With(v)
		}
	}
	for _, use := range uses[def] {
		other := use.Body.Process
		if slices.EqualFunc(other.Demands, process.Demands, ir.Demand.Equal) && slices.EqualFunc(other.Cutoffs, cutoffs, ir.SameCode) {
			return use
		}
	}
	use, body := *def, *def.Body
	use.Body, body.Process = &body, &process
	for _, steering := range process.Steering() {
		use.Params = ir.VarSet(use.Params).With(steering.Free.Without(ir.Hole)...)
	}
	uses[def] = append(uses[def], &use)
	return &use
}

// spellOut gives a loop variables for its list and its place in it, and a choice one for options
// that are rolled. The variables then say all there is to say of a turn that is under way.
func (o *optimiser) spellOut(e *ir.Expr) *ir.Expr {
	if !e.Op.IsStatement() {
		return e
	}
	e = e.Map(o.spellOut)
	var before []*ir.Expr
	named := func(list *ir.Expr) *ir.Expr {
		v := &ir.Var{Span: list.Span, Type: list.Type}
		before = append(before, ir.Assign(list.Span, v, list))
		return ir.Local(list.Span, v)
	}
	switch e.Op {
	case ir.OpFor:
		e.Args[0], e.Var = named(e.Args[0]), &ir.Var{Span: e.Span, Type: ir.Number}
		before = append(before, ir.Assign(e.Span, e.Var, ir.Const(e.Span, value.Int(0))))
		oneMore := ir.New(ir.OpAdd, e.Span, ir.Number, ir.Local(e.Span, e.Var), ir.Const(e.Span, value.Int(1)))
		e.Args[1] = ir.New(ir.OpSeq, e.Args[1].Span, nil, ir.Assign(e.Span, e.Var, oneMore), e.Args[1])
	case ir.OpChoose:
		if e.Args[0].Random {
			e.Args[0] = named(e.Args[0])
		}
		if e.Args[1].Random {
			o.errors = append(o.errors, diag.Errorf(e.Args[1].Span, "whether an option is open cannot be rolled in the choice itself").
				WithHint("roll on a line above, and give the roll a name"))
		}
	}
	if before == nil {
		return e
	}
	return ir.New(ir.OpSeq, e.Span, nil, append(before, e)...)
}
