package resolve

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// scope is the names in force at a point in one definition.
type scope struct {
	*resolver
	module    *module
	locals    []*local          // innermost last
	visible   map[string]*local // the innermost of each name
	shadowing *shadow           // the locals that have a definition's name
	// assigned lists the locals in the order that they came to be set, so that the end of a branch can undo its own.
	assigned []*local
	// declaring is the input whose domain and default are being resolved, if one's are.
	declaring *entry
	// owned is where the locals of the innermost value block start. It cannot assign those before.
	owned int
	// turn is set among the statements of a process's turn, and is nil elsewhere.
	turn *turn
	// secrets holds, by name, the choices in `at once` that what is being resolved may not read.
	secrets map[string]secret
	// originals maps a definition that is being replaced to its old self, which the replacement may use.
	originals map[*ir.Def]*ir.Def
}

type local struct {
	*ir.Var
	index   int    // in the scope's locals
	shadows *local // the outer local of the same name, or nil
	set     bool   // on every path to here
	fixed   string // what it is, if it cannot be assigned
}

// shadow is a list of the locals that hide definitions, innermost first. It never changes, so a deferred check may keep it.
type shadow struct {
	local  *local
	hidden *ir.Def
	outer  *shadow
}

func (s *shadow) without(l *local) *shadow {
	if s == nil {
		return nil
	}
	if s.local == l {
		return s.outer
	}
	return &shadow{s.local, s.hidden, s.outer.without(l)}
}

func (r *resolver) newScope(m *module) *scope {
	return &scope{resolver: r, module: m, visible: map[string]*local{}}
}

// declare adds variables that already have values.
func (s *scope) declare(fixed string, vars ...*ir.Var) {
	first := len(s.locals)
	for _, v := range vars {
		l := &local{Var: v, index: len(s.locals), shadows: s.visible[v.Name], fixed: fixed}
		if l.shadows != nil && l.shadows.index >= first && v.Name != "_" {
			fail(diag.Errorf(v.Span, "`%s` is named twice here", v.Name).WithHint("give each its own name"))
		}
		s.locals = append(s.locals, l)
		s.visible[v.Name] = l
		s.markSet(l)
		if hidden := s.module.names[v.Name]; hidden != nil {
			s.shadowing = &shadow{l, hidden.def, s.shadowing}
			s.isHidden[hidden.def] = true
		}
		s.passCaret(v.Span)
	}
}

// forget takes locals out of sight, the innermost first.
func (s *scope) forget(locals []*local) {
	for _, l := range slices.Backward(locals) {
		if s.visible[l.Name] != l {
			continue
		}
		s.visible[l.Name] = l.shadows
		if s.module.names[l.Name] != nil {
			s.shadowing = s.shadowing.without(l)
		}
	}
}

// forgetFrom ends the locals after the first count.
func (s *scope) forgetFrom(count int) {
	s.forget(s.locals[count:])
	s.locals = s.locals[:count]
}

func (s *scope) markSet(l *local) {
	if !l.set {
		l.set = true
		s.assigned = append(s.assigned, l)
	}
}

// mayNotRun resolves code that is not sure to run. It returns the locals that only that code has set, which count as unset again.
func (s *scope) mayNotRun(resolve func()) []*local {
	before := len(s.assigned)
	resolve()
	set := slices.Clone(s.assigned[before:])
	s.assigned = s.assigned[:before]
	for _, l := range set {
		l.set = false
	}
	return set
}

// nested starts a scope that cannot assign outside itself, and returns the function that ends it.
func (s *scope) nested() (end func()) {
	count, owned, turn := len(s.locals), s.owned, s.turn
	s.owned, s.turn = count, nil
	return func() {
		s.forgetFrom(count)
		s.owned, s.turn = owned, turn
	}
}

// definition returns the entry that a node names, as `bonus` and `rolls.bonus` do, or nil if it names none.
func (s *scope) definition(node syntax.Node) *entry {
	switch node := node.(type) {
	case *syntax.Name:
		if s.visible[node.Name] == nil && s.module.names[node.Name] != nil {
			return s.mustFind(s.module, node)
		}
	case *syntax.Field:
		if m := s.moduleNamed(node.Of); m != nil && m.modules[node.Name.Name] == nil {
			return s.mustFind(m, node.Name)
		}
	}
	return nil
}

func (s *scope) moduleNamed(node syntax.Node) *module {
	switch node := node.(type) {
	case *syntax.Name:
		if s.visible[node.Name] == nil {
			return s.module.modules[node.Name]
		}
	case *syntax.Field:
		if m := s.moduleNamed(node.Of); m != nil {
			return m.modules[node.Name.Name]
		}
	}
	return nil
}

// mustFind returns the resolved entry of a module's name.
func (s *scope) mustFind(m *module, name *syntax.Name) *entry {
	e := m.names[name.Name]
	if e == nil {
		fail(diag.Errorf(name.Span, "`%s` is not defined in %s", name.Name, m.path).Suggest(name.Name, m.qualifiedNames()))
	}
	if other := m.clashes[name.Name]; other != nil {
		fail(diag.Errorf(name.Span, "`%s` comes from both %s and %s", name.Name, e.module.path, other.module.path).
			WithHint("use one of them `as` a name, and write that name in front"))
	}
	s.define(e)
	if e.failed && e.def.Kind != ir.DefFunction && e.def.Type == nil {
		panic(knockOn{})
	}
	return e
}

// mention returns the node that uses a definition, bare or in a call that replaces some others.
func (s *scope) mention(op ir.Op, at diag.Span, e *entry, swapped []*ir.Def) *ir.Expr {
	def := e.def
	if s.upgrade != nil && s.declaring != nil {
		name := at
		if op == ir.OpCall {
			name.End = name.Start + strings.IndexByte(at.Source(), '(')
		}
		s.upgrade.mentions[s.declaring] = append(s.upgrade.mentions[s.declaring], mentioned{name, e})
	}
	if original := s.originals[def]; original != nil {
		def = original
	}
	if s.shadowing != nil {
		s.checkLocals(at, def, swapped)
	}
	if e.module.file != s.module.file {
		for _, hidden := range s.module.hidden {
			hiddenAt := s.module.names[hidden.def.Name].def.Span
			s.deferred = append(s.deferred, func(graph *ir.Graph) *diag.Error {
				return s.checkShadowing(graph, at, def, hidden.def, hiddenAt, swapped)
			})
			s.meter.Spend(stepsPerNode)
		}
	}
	typ := def.Type
	if e.redeclared && e.module.reaches[s.module] {
		typ = typ.Loose() // the user may offer fewer choices than this model tests for
	}
	return &ir.Expr{Op: op, Span: at, Type: typ, Def: def, Swapped: swapped}
}

// checkLocals checks a use of def against the locals that hide definitions here.
func (s *scope) checkLocals(at diag.Span, def *ir.Def, swapped []*ir.Def) {
	innermost := s.shadowing
	s.deferred = append(s.deferred, func(graph *ir.Graph) *diag.Error {
		for l := innermost; l != nil && s.mayUseHidden(graph, def); l = l.outer {
			if err := s.checkShadowing(graph, at, def, l.hidden, l.local.Span, swapped); err != nil {
				return err
			}
		}
		return nil
	})
}

// mayUseHidden is false if def leads to no definition that a local hides anywhere, which spares a search for each local.
func (r *resolver) mayUseHidden(graph *ir.Graph, def *ir.Def) bool {
	if answer, known := r.usesHidden[def]; known {
		return answer
	}
	r.usesHidden[def] = true // for a search that comes back to it
	leads := func(used *ir.Def) bool { return used != nil && (r.isHidden[used] || r.mayUseHidden(graph, used)) }
	body := graph.Body(def)
	answer := leads(def.Shares) || body != nil && ir.Any(body, func(e *ir.Expr) bool { return leads(e.Def) })
	r.usesHidden[def] = answer
	return answer
}

// checkShadowing refuses a use of def where a name that it depends on is shadowed by another meaning, which def would not see.
func (r *resolver) checkShadowing(graph *ir.Graph, at diag.Span, def, hidden *ir.Def, hiddenAt diag.Span, swapped []*ir.Def) *diag.Error {
	r.meter.Spend(stepsPerNode)
	if def == hidden || !graph.DependsOn(def, hidden) || !graph.Reaches(def, hidden, swapped) {
		return nil
	}
	argument := hidden.Name + " = " + hidden.Name
	passing := at.Source() + "(" + argument + ")"
	if start, isCall := strings.CutSuffix(at.Source(), ")"); isCall {
		start = strings.TrimRight(start, ", \n")
		passing = start + ", " + argument + ")"
		if strings.HasSuffix(start, "(") {
			passing = start + argument + ")"
		}
	}
	return diag.Errorf(at, "`%s` depends on `%s`, but would not see the `%[2]s` that hides it here", def.Name, hidden.Name).
		WithNote(hiddenAt, "this hides `%s`", hidden.Name).
		WithHint("to pass it on, write `%s`; otherwise rename it", syntax.OneLine(passing)).WithReplacement(at, passing)
}
