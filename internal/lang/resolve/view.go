package resolve

// An editor asks what names mean at one place in a text. Only the declaration at that place
// is resolved, with what it uses, and the variables in force are noted as the resolver passes by.

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// View is a model, which may have mistakes, as it is seen from one place in its text.
// Its methods resolve more of the model as they need it, so only one goroutine may use it.
type View struct {
	*resolver
	root   *module
	reader syntax.Reader
}

// Meaning is what a name stands for.
type Meaning struct {
	Name string
	Span diag.Span   // where it is given that meaning, if the model's text does so
	Decl syntax.Decl // nil for a variable or a field, and a *syntax.Use for a model
	Doc  syntax.Doc
	Type *ir.Type // of a variable or a field, if it is known
}

// caret is the place that a View is seen from.
type caret struct {
	diag.Span
	node   diag.Span // the innermost so far that holds it
	locals []*local  // those in force there, innermost last
	isTurn bool
	// processes has each process that has been resolved, by the shape of its outcome.
	processes map[*value.Shape]*entry
}

// passCaret notes the variables in force, if a node holds the caret. The innermost such node comes last.
func (s *scope) passCaret(node diag.Span) {
	if s.caret == nil || !node.Touches(s.caret.Span) {
		return
	}
	s.caret.locals = slices.DeleteFunc(slices.Clone(s.locals), func(l *local) bool { return s.visible[l.Name] != l })
	s.caret.node, s.caret.isTurn = node, s.turn != nil
}

// hasStoppedAt reports whether a node holds the caret, and none of its parts that do has been resolved.
func (s *scope) hasStoppedAt(node syntax.Node) bool {
	return s.caret != nil && s.caret.node == node.Where()
}

// seekCaret goes on into an expression that was abandoned for being unfinished, as its parts may declare variables.
func (s *scope) seekCaret(node syntax.Node) {
	if !s.hasStoppedAt(node) {
		return
	}
	switch node := node.(type) {
	case *syntax.Call:
		for _, arg := range node.Args {
			if arg.Value.Where().Touches(s.caret.Span) {
				s.value(arg.Value)
			}
		}
	case *syntax.If:
		s.value(node.Then)
	case *syntax.Assign, *syntax.For:
		s.attemptStatement(node)
	}
}

// lookInto notes the variables in force in text that the parser has skipped, if an editor is asking.
func (s *scope) lookInto(bad *syntax.Bad) {
	if s.caret != nil {
		s.passCaret(bad.Span)
		s.values(bad.Parts)
	}
}

// Look calls use with the view from a byte offset in a model's text. It fails only if the source's context or time ends.
func (s Source) Look(name, text string, offset int, use func(*View)) (err error) {
	defer catchStop(&err)
	l := s.newLoader(nil)
	l.caret = &caret{processes: map[*value.Shape]*entry{}}
	root := l.declared(locationOf(name), text)
	l.caret.Span = diag.Span{File: root.file.Source, Start: offset, End: offset}
	for _, decl := range root.file.Decls {
		if decl.Where().Touches(l.caret.Span) {
			l.enter(&entry{decl: decl, module: root, def: &ir.Def{}})
		}
	}
	use(&View{l.resolver, root, s.reader()})
	return nil
}

// enter resolves a declaration of any kind, apart from the module's own entry for it, which a second of the same name would lack.
func (l *loader) enter(e *entry) {
	s := l.newScope(e.module)
	switch decl := e.decl.(type) {
	case *syntax.Check:
		l.within(e, func() { s.value(decl.Condition) })
	case *syntax.Bad:
		l.within(e, func() {
			for _, param := range decl.Params {
				s.declare("", &ir.Var{Name: param.Name, Span: param.Span})
			}
			s.lookInto(decl)
		})
	case *syntax.Definition:
		declareParams(e.def, decl.IsFunction, decl.Params)
		if decl.Body != nil {
			l.define(e)
		}
	case *syntax.Process:
		declareParams(e.def, decl.IsFunction, decl.Params)
		l.define(e)
	case *syntax.Input:
		l.define(e)
	}
}

// IsInTurn reports whether the place is among the statements of a process's turn.
func (v *View) IsInTurn() bool { return v.caret.isTurn }

// Variables returns those in force, innermost first.
func (v *View) Variables() (variables []Meaning) {
	for _, l := range slices.Backward(v.caret.locals) {
		variables = append(variables, Meaning{Name: l.Name, Span: l.Span, Type: l.Type, Doc: v.root.stateDoc(l.Span.Start, l.Name)})
	}
	return variables
}

// stateDoc returns the comment on a state of the process that holds an offset, if there is such a state.
func (m *module) stateDoc(offset int, name string) syntax.Doc {
	for _, decl := range m.file.Decls {
		process, isProcess := decl.(*syntax.Process)
		if !isProcess || offset < process.Start || offset >= process.End {
			continue
		}
		for _, state := range process.States {
			if state.Name.Name == name {
				return state.Doc
			}
		}
	}
	return syntax.Doc{}
}

// Definitions returns the model's names: its own, those that it brings in, and those of the models that it uses `as` a name.
func (v *View) Definitions() []Meaning { return v.root.meanings() }

func (m *module) meanings() (meanings []Meaning) {
	for _, name := range m.order {
		meanings = append(meanings, m.names[name].meaning())
	}
	for _, use := range m.uses {
		if as := use.decl.As; as != nil {
			meanings = append(meanings, Meaning{Name: as.Name, Span: as.Span, Decl: use.decl, Doc: use.module.file.Doc})
		}
	}
	return meanings
}

func (e *entry) meaning() Meaning {
	return Meaning{Name: e.def.Name, Span: e.def.Span, Decl: e.decl, Doc: e.doc}
}

// ask resolves an expression's text as if it stood at the place. It does nothing if the text cannot be read.
func (v *View) ask(expression string, work func(*scope, syntax.Node)) {
	node, err := v.reader.ParseExpr(&diag.File{Text: expression})
	if err != nil {
		return
	}
	s := v.newScope(v.root)
	v.within(&entry{decl: &syntax.Check{}, module: v.root}, func() {
		for _, l := range v.caret.locals {
			s.declare("", l.Var)
		}
		work(s, node)
	})
}

// TypeOf returns the type of an expression, or nil if it is not known.
func (v *View) TypeOf(expression string) (typ *ir.Type) {
	v.ask(expression, func(s *scope, node syntax.Node) { typ = s.value(node).Type })
	return typ
}

// Members returns what may follow an expression and a dot: the names of a model, or the fields of a record.
// If its type is not known, as a parameter's never is, that is every field that the model has.
func (v *View) Members(expression string) (members []Meaning) {
	v.ask(expression, func(s *scope, node syntax.Node) {
		if m := s.moduleNamed(node); m != nil {
			members = m.meanings()
			return
		}
		e := s.value(node)
		if e.Type != nil || e.Op == ir.OpFail {
			members = v.fields(e.Type)
			return
		}
		seen := map[*value.Shape]bool{}
		for _, name := range v.root.order {
			v.define(v.root.names[name])
			members = v.appendAllFields(members, v.root.names[name].def.Type, seen)
		}
	})
	return members
}

func (v *View) appendAllFields(fields []Meaning, typ *ir.Type, seen map[*value.Shape]bool) []Meaning {
	for typ.Items() != nil {
		typ = typ.Item
	}
	if typ == nil || typ.Shape == nil || seen[typ.Shape] {
		return fields
	}
	seen[typ.Shape] = true
	fields = append(fields, v.fields(typ)...)
	for _, inner := range typ.Fields {
		fields = v.appendAllFields(fields, inner, seen)
	}
	return fields
}

func (v *View) fields(typ *ir.Type) (fields []Meaning) {
	if typ == nil || typ.Shape == nil {
		return nil
	}
	process := v.caret.processes[typ.Shape]
	for i, name := range typ.Shape.Names {
		field := Meaning{Name: name, Type: typ.Fields[i]}
		if process != nil {
			field.Doc = process.module.stateDoc(process.decl.Where().Start, name)
		}
		fields = append(fields, field)
	}
	return fields
}

// Callee returns the definition that an expression names, or nil. It also returns those that a call of it may replace.
func (v *View) Callee(expression string) (callee *Meaning, replaceable []Meaning) {
	e := v.root.find(expression)
	if e == nil {
		return nil, nil
	}
	v.define(e)
	reached := map[*ir.Def]bool{}
	addReached(reached, e.def)
	for _, name := range e.module.order {
		other := e.module.names[name]
		if other != e && reached[other.def] {
			replaceable = append(replaceable, other.meaning())
		}
	}
	return new(e.meaning()), replaceable
}

func addReached(reached map[*ir.Def]bool, def *ir.Def) {
	if def == nil || def.Body == nil || reached[def] {
		return
	}
	reached[def] = true
	for node := range ir.Nodes(def.Body) {
		addReached(reached, node.Def)
	}
}
