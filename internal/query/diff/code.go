package diff

import (
	"slices"

	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/sweep"
)

// likeness says whether two questions are worked out alike: by the same operations, on the same constants, in every
// definition that they reach. Such a pair has one value, however loose its bounds, wherever its axes agree.
type likeness struct {
	isAlike bool
	fields  map[string]bool // those that the code reads, of any record
}

// holdsAt reports whether the questions have one value at a point of each axis.
func (l likeness) holdsAt(at []point) bool {
	return l.isAlike && seqs.All(at, func(p point) bool { return l.agree(p.values[Old], p.values[New]) })
}

// agree is value.Same, except that two rows may differ in fields that nothing reads.
func (l likeness) agree(a, b value.Value) bool {
	switch {
	case value.Same(a, b):
		return true
	case a.Kind() == value.KindList && b.Kind() == value.KindList:
		return a.IsPool() == b.IsPool() && slices.EqualFunc(a.Items(), b.Items(), l.agree)
	case a.Shape() == nil || b.Shape() == nil || !a.Shape().IsRow || !b.Shape().IsRow:
		return false
	}
	for name := range l.fields {
		x, aHas := a.Field(name)
		y, bHas := b.Field(name)
		if aHas != bHas || !value.Same(x, y) {
			return false
		}
	}
	return value.Same(a.Key(), b.Key()) && value.Same(a.Label(), b.Label())
}

// likenesses compares two lists of questions, pair by pair.
func likenesses(scopes [2]sweep.Scope, expressions [2][]string, axes []axis) ([]likeness, error) {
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
	found := make([]likeness, len(queries[New]))
	for i := range found {
		m := matcher{graphs: graphs, varied: varied, partners: [2]map[any]any{{}, {}}, fields: map[string]bool{}}
		l := likeness{m.expr(queries[Old][i].Body, queries[New][i].Body), m.fields}
		l.isAlike = l.isAlike && slices.EqualFunc(m.constants[Old], m.constants[New], l.agree)
		found[i] = l
	}
	return found, nil
}

// matcher walks two typed forms side by side. Definitions and variables must pair one to one, whatever their names.
type matcher struct {
	graphs   [2]*ir.Graph
	varied   map[*ir.Def]int // the number of its axis, from 1
	partners [2]map[any]any

	constants [2][]value.Value // which must agree, once all the fields that are read are known
	fields    map[string]bool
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
	if a.Is(ir.OpField, ir.OpSetField) {
		m.fields[a.Value.Text()] = true
	}
	m.note(a.Value, b.Value)
	return a.Op == b.Op && a.Index == b.Index && a.Holds == b.Holds && a.Rounding == b.Rounding &&
		sameShape(a.Shape, b.Shape) && m.domain(a.Domain, b.Domain) && m.process(a.Process, b.Process) &&
		m.variable(a.Var, b.Var) && slices.EqualFunc(a.Vars, b.Vars, m.variable) &&
		m.def(a.Def, b.Def) && slices.EqualFunc(a.Swapped, b.Swapped, m.def) && slices.EqualFunc(a.Args, b.Args, m.expr)
}

func (m *matcher) process(a, b *ir.Process) bool {
	if a == nil || b == nil {
		return a == b
	}
	isSameState := func(x, y *ir.Var) bool { return x.Name == y.Name && m.variable(x, y) }
	return slices.EqualFunc(a.States, b.States, isSameState) && m.variable(a.Turns, b.Turns) && slices.Equal(a.Minimize, b.Minimize) &&
		slices.EqualFunc(a.Players, b.Players, value.Same)
}

func sameShape(a, b *value.Shape) bool {
	return a == b || a != nil && b != nil && slices.Equal(a.Names, b.Names)
}

// domain checks that two domains turn a value that both admit into the same one.
func (m *matcher) domain(a, b *ir.Domain) bool {
	if a == nil || b == nil {
		return a == b
	}
	m.note(value.List(a.Choices), value.List(b.Choices))
	return a.Kind == b.Kind
}

func (m *matcher) note(a, b value.Value) {
	m.constants[Old], m.constants[New] = append(m.constants[Old], a), append(m.constants[New], b)
}
