package optimise

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// prepareProcesses makes all of a turn's state plain variables, and gives each call of a process its own definition.
func (o *optimiser) prepareProcesses() {
	queries := o.Queries
	if !slices.ContainsFunc(o.Defs, (*ir.Def).IsProcess) {
		return
	}
	for _, def := range o.Defs {
		if def.IsProcess() {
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
		for e := range ir.Nodes(def.Body) {
			if e.Def != nil && e.Def.IsProcess() && e.Def.Body.Process.Shared == nil {
				e.Def = useOf(e, demands, cutoffs[e], uses)
				for _, v := range e.Def.Params[len(e.Args):] {
					e.Args = append(slices.Clip(e.Args), e.NewRead(v))
				}
			}
		}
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
		if e.Op == ir.OpCall && opened < mostOpened && !e.Def.IsProcess() && !e.Def.MayRecurse && rollsProcess(e.Def, map[*ir.Def]bool{}) {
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
	if seen[def] || !def.Random || def.IsProcess() {
		return def.IsProcess()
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
	for _, v := range shared.Fields() {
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
	if e.Op == ir.OpAtOnce {
		return o.spellOutAtOnce(e)
	}
	e = e.Map(o.spellOut)
	var before []*ir.Expr
	named := func(list *ir.Expr) *ir.Expr {
		v := list.NewVar(list.Type)
		before = append(before, list.NewAssign(v, list))
		return list.NewRead(v)
	}
	switch e.Op {
	case ir.OpFor:
		e.Args[0], e.Var = named(e.Args[0]), e.NewVar(ir.Number)
		before = append(before, e.NewAssign(e.Var, e.NewInt(0)))
		e.Args[1] = e.Args[1].NewSeq(e.NewUpdate(e.Var, ir.OpAdd, e.NewInt(1)), e.Args[1])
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
	return e.NewSeq(append(before, e)...)
}

// spellOutAtOnce rolls the options of choices that are made at once ahead of them all.
func (o *optimiser) spellOutAtOnce(e *ir.Expr) *ir.Expr {
	var before []*ir.Expr
	e = e.Map(func(choice *ir.Expr) *ir.Expr {
		spelled := o.spellOut(choice)
		if spelled.Op == ir.OpChoose {
			return spelled
		}
		if options := choice.Args[0]; options.Free.Without(choice.Var).Meets(ir.Assigned(e)) {
			o.errors = append(o.errors, diag.Errorf(options.Span, "options that depend on another choice in `at once` cannot be rolled").
				WithHint("roll on a line above `at once`, and give the roll a name"))
		}
		before = append(before, spelled.Statements()...)
		return spelled.Last()
	})
	return e.NewSeq(append(before, e)...)
}
