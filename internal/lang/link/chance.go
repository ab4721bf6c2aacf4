package link

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
)

// checkCycles reports definitions that are made of themselves, and ranks the rest.
func (l *linker) checkCycles() {
	var path []*ir.Def
	var visit func(def *ir.Def)
	visit = func(def *ir.Def) {
		if _, seen := l.rank[def]; seen {
			return
		}
		l.rank[def] = -1
		path = append(path, def)
		for e := range ir.Nodes(def.Body) {
			if e.Op == ir.OpName && l.rank[e.Def] < 0 {
				l.report(cycleError(e, path[slices.Index(path, e.Def):]))
			} else if e.Op == ir.OpName {
				visit(e.Def)
			}
		}
		path = path[:len(path)-1]
		l.rank[def] = len(l.rank) - len(path) // the number of definitions that are finished
	}
	for _, def := range l.defs {
		visit(def)
	}
}

func cycleError(at *ir.Expr, cycle []*ir.Def) *diag.Error {
	err := diag.Errorf(at.Span, "`%s` is defined in terms of itself", at.Def.Name)
	if len(cycle) == 1 {
		return err.WithHint("a definition has one value: change a value step by step in a block `{ … }`, or repeat a rule with `process`")
	}
	var names []string
	for _, def := range cycle {
		names = append(names, def.Name)
	}
	return err.WithHint("break the circle: %s needs %s", strings.Join(names, " needs "), at.Def.Name)
}

// checkChance reports the misuses of the rules of chance.
func (l *linker) checkChance() {
	rolled := l.rolledVariables()
	for _, def := range l.defs {
		l.checkBareRolls(def)
		for e := range ir.Nodes(def.Body) {
			if len(e.Args) > 0 && e.Encloses(0) && !e.Args[0].Random {
				l.checkFixedRoll(e.Args[0], def, rolled[def])
			}
		}
	}
}

// checkBareRolls reports named rolls in a function or a process, where it would be unclear whether each call rolls anew.
func (l *linker) checkBareRolls(def *ir.Def) {
	place := "a function"
	if def.IsProcess() {
		place = "a process"
	} else if def.Kind != ir.DefFunction {
		return
	}
	ir.WalkShared(def.Body, func(e *ir.Expr) {
		if e.Op == ir.OpName && e.Def.Random {
			l.report(diag.Errorf(e.Span, "`%s` is random, so it cannot be mentioned bare inside %s", e.Def.Name, place).
				WithHint("write `%s()` to roll it afresh, or pass it in as a parameter", e.Span.Source()).
				WithReplacement(e.Span, e.Span.Source()+"()"))
		}
	})
}

// checkFixedRoll reports a statistic or a repeatable roll whose only randomness has already been rolled.
func (l *linker) checkFixedRoll(e *ir.Expr, in *ir.Def, rolled *ir.VarSetBuilder) {
	i := slices.IndexFunc(e.Free, rolled.Has)
	if i < 0 {
		return
	}
	v := e.Free[i]
	err := diag.Errorf(e.Span, "there is nothing left to roll here: `%s` already holds one value", v.Name)
	switch {
	case slices.Contains(in.Origin.Params, v):
		err.WithHint("to take a roll that can be repeated, write the parameter as `%[1]s()`, and use it as `%[1]s()`", v.Name)
	case slices.Contains(in.Params, v):
		err.WithNote(v.Span, "it is given one value here").WithHint("to replace a definition by a roll, call the roll, as in `name()`")
	default:
		err.WithHint("write the roll itself here, or make `%s` a definition of its own", v.Name)
	}
	l.report(err)
}

// rolledVariables returns, for each definition, the variables that can hold the result of a roll.
func (l *linker) rolledVariables() map[*ir.Def]*ir.VarSetBuilder {
	rolled := map[*ir.Def]*ir.VarSetBuilder{}
	for _, def := range l.defs {
		rolled[def] = &ir.VarSetBuilder{}
	}
	changed := true
	mark := func(def *ir.Def, vars ...*ir.Var) {
		for _, v := range vars {
			changed = changed || !rolled[def].Has(v)
			rolled[def].Add(v)
		}
	}
	for changed {
		changed = false
		for _, def := range slices.Backward(l.defs) {
			varies := func(e *ir.Expr) bool { return e.Random || slices.ContainsFunc(e.Free, rolled[def].Has) }
			ir.Walk(def.Body, func(e *ir.Expr) bool {
				switch {
				case e.Op == ir.OpProcess:
					mark(def, e.Process.States...)
				case e.Def != nil:
					for i, arg := range e.Args {
						if varies(arg) {
							mark(e.Def, e.Def.Params[i])
						}
					}
				case (e.Op.IsStatement() && e.Op != ir.OpSeq || e.Op.IsComprehension()) && varies(e.Args[0]):
					vars := e.Vars
					if e.Args[0].Op == ir.OpFaces && len(vars) > 0 {
						vars = vars[1:] // every face has its turn, whatever is rolled
					}
					mark(def, ir.Assigned(e).With(vars...)...)
				}
				return true
			})
		}
	}
	return rolled
}
