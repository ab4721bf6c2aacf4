package diff

import (
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/sweep"
)

// sameCode tells for each of two lists of questions whether the pair is worked out alike: by the same operations, on the
// same constants, in every definition that it reaches. Such a pair has one value, however loose its bounds, wherever its axes agree.
func sameCode(scopes [2]sweep.Scope, expressions [2][]string, axes []axis) ([]bool, error) {
	var graphs [2]*ir.Graph
	var queries [2][]*ir.Def
	varied := map[*ir.Def]int{}
	for _, side := range sides {
		scope := scopes[side]
		graph, resolved, variables, err := scope.Model.Resolve(resolve.Request{Exprs: expressions[side], Set: scope.Settings, Vary: scope.Varied})
		if err != nil {
			return nil, within(side, err)
		}
		graphs[side], queries[side] = graph, resolved
		for i, def := range variables {
			varied[def] = 1 + slices.IndexFunc(axes, func(a axis) bool { return a.names[side] == scope.Varied[i] })
		}
	}
	same := make([]bool, len(queries[New]))
	for i := range same {
		m := matcher{graphs: graphs, varied: varied, partners: [2]map[any]any{{}, {}}}
		same[i] = m.expr(queries[Old][i].Body, queries[New][i].Body)
	}
	return same, nil
}

// matcher walks two typed forms side by side. Definitions and variables must pair one to one, whatever their names.
type matcher struct {
	graphs   [2]*ir.Graph
	varied   map[*ir.Def]int // the number of its axis, from 1
	partners [2]map[any]any
}

// pair records that a stands for b, and reports whether that is new, and whether it fits what is known.
func (m *matcher) pair(a, b any) (isNew, fits bool) {
	if m.partners[Old][a] == nil && m.partners[New][b] == nil {
		m.partners[Old][a], m.partners[New][b] = b, a
		return true, true
	}
	return false, m.partners[Old][a] == b
}

func (m *matcher) variable(a, b *ir.Var) bool {
	if a == nil || b == nil {
		return a == b
	}
	_, fits := m.pair(a, b)
	return fits && a.Repeatable == b.Repeatable
}

func (m *matcher) def(a, b *ir.Def) bool {
	if a == nil || b == nil {
		return a == b
	}
	isNew, fits := m.pair(a, b)
	switch {
	case !isNew:
		return fits
	case m.varied[a] != 0 || m.varied[b] != 0:
		return m.varied[a] == m.varied[b]
	}
	return slices.EqualFunc(a.Params, b.Params, m.variable) && m.def(a.Shares, b.Shares) && m.expr(m.graphs[Old].Body(a), m.graphs[New].Body(b))
}

func (m *matcher) expr(a, b *ir.Expr) bool {
	return a.Op == b.Op && a.Index == b.Index && a.Holds == b.Holds && a.Rounding == b.Rounding && value.Same(a.Value, b.Value) &&
		sameShape(a.Shape, b.Shape) && sameDomain(a.Domain, b.Domain) && m.process(a.Process, b.Process) &&
		m.variable(a.Var, b.Var) && slices.EqualFunc(a.Vars, b.Vars, m.variable) &&
		m.def(a.Def, b.Def) && slices.EqualFunc(a.Swapped, b.Swapped, m.def) && slices.EqualFunc(a.Args, b.Args, m.expr)
}

func (m *matcher) process(a, b *ir.Process) bool {
	if a == nil || b == nil {
		return a == b
	}
	isSameState := func(x, y *ir.Var) bool { return x.Name == y.Name && m.variable(x, y) }
	return slices.EqualFunc(a.States, b.States, isSameState) && m.variable(a.Turns, b.Turns) && slices.Equal(a.Minimize, b.Minimize)
}

func sameShape(a, b *value.Shape) bool {
	return a == b || a != nil && b != nil && slices.Equal(a.Names, b.Names)
}

// sameDomain reports whether two domains turn a value that both admit into the same one.
func sameDomain(a, b *ir.Domain) bool {
	return a == b || a != nil && b != nil && a.Kind == b.Kind && slices.EqualFunc(a.Choices, b.Choices, value.Same)
}
