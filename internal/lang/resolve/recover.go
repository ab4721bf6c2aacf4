package resolve

// A mistake unwinds by panic to the nearest expression, statement or declaration, and resolving goes on
// from there. An expression is replaced by one of unknown type, which passes every later check of types.
//
// Only the causes are reported. A mistake is left out if it touches text that the parser skipped or an
// expression that was replaced, or if it concerns a name that a skipped statement may have defined.
// A declaration has failed if it has a mistake, or uses one that has failed. The checks that need
// whole definitions run on the others, and a model with mistakes keeps their results and checks.

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// Resolving usually stops at this many mistakes, as each may search every name for a suggestion.
const mostErrors = 20

// soundness is what is known of the mistakes in a declaration.
type soundness struct {
	failed   bool
	users    []*entry        // the declarations that fail if it does
	replaced []diag.Span     // its expressions that have mistakes
	doubts   map[string]bool // the names that its skipped statements may have defined
	deferred []graphCheck
}

// knockOn abandons an expression because of a mistake that has already been reported.
type knockOn struct{}

func fail(err *diag.Error) { panic(err) }

// failAt abandons the expression with err, which gets a place if it has none.
func failAt(at diag.Span, err error) {
	located := diag.All(err)[0]
	if located.Span.File == nil {
		located.Span = at
	}
	fail(located)
}

// markFailed does nothing for nil.
func (e *entry) markFailed() {
	if e == nil || e.failed {
		return
	}
	e.failed = true
	for _, user := range e.users {
		user.markFailed()
	}
}

func (e *entry) doubt(name string) {
	if e.doubts == nil {
		e.doubts = map[string]bool{}
	}
	e.doubts[name] = true
}

func (r *resolver) hasEnoughErrors() bool { return len(r.errors) >= r.mostErrors }

// attempt runs work, and reports whether it ran to its end. If a mistake abandons it, that is recorded.
func (r *resolver) attempt(work func()) (finished bool) {
	if r.hasEnoughErrors() {
		r.current.markFailed()
		return false
	}
	defer func() {
		if !finished && !r.isStopping {
			r.caught(recover())
		}
	}()
	work()
	return true
}

// within attempts the work of resolving a declaration.
func (r *resolver) within(e *entry, work func()) {
	outer, deferred := r.current, r.deferred
	r.current, r.deferred = e, nil
	for _, bad := range e.module.file.Damage {
		if bad.Touches(e.decl.Where()) {
			e.markFailed()
			for _, name := range bad.Names {
				e.doubt(name.Name)
			}
		}
	}
	r.attempt(work)
	e.deferred = r.deferred
	r.current, r.deferred = outer, deferred
}

// caught deals with what has been recovered from a panic.
func (r *resolver) caught(problem any) {
	switch problem := problem.(type) {
	case knockOn:
	case *diag.Error:
		if r.caret == nil && !r.isKnockOn(problem.Span) {
			r.errors = append(r.errors, problem)
		}
	default:
		r.isStopping = true // to raise it again at every level would take quadratic time
		panic(problem)
	}
	r.current.markFailed()
}

func (r *resolver) isKnockOn(at diag.Span) bool {
	e, word := r.current, at.Source()
	if e == nil {
		return false
	}
	mayBeDefined := e.doubts[word] || r.lacksNames && syntax.IsName(word) && e.module.names[word] == nil
	return mayBeDefined || e.module.file.IsDamaged(at) || slices.ContainsFunc(e.replaced, at.Touches)
}

// replaceOnMistake, when deferred, replaces an expression that a mistake has abandoned.
// It also replaces one that the parser has patched up, whose type may be an accident.
func (s *scope) replaceOnMistake(node syntax.Node, resolved **ir.Expr) {
	switch {
	case s.isStopping:
	case *resolved == nil:
		s.caught(recover())
		*resolved = s.unknownValue(node.Where())
		s.seekCaret(node)
	case s.current.failed && s.caret == nil && s.module.file.IsDamaged(node.Where()):
		*resolved = s.unknownValue(node.Where())
	}
}

// replace reports a mistake in an expression, and returns what stands for that. A question is abandoned instead.
func (s *scope) replace(e *ir.Expr, err *diag.Error) *ir.Expr {
	if s.current == nil {
		fail(err)
	}
	s.caught(err)
	return s.unknownValue(e.Span)
}

// unknownCall reports a callee that is not defined, and then the mistakes in the call's arguments.
// It passes over one that is just a known name, as the function that was meant may take a roll unrolled.
func (s *scope) unknownCall(node *syntax.Call, err *diag.Error) *ir.Expr {
	s.replace(&ir.Expr{Span: node.Callee.Where()}, err)
	for _, arg := range node.Args {
		source := arg.Value.Where().Source()
		if s.visible[source] == nil && s.module.names[source] == nil {
			s.value(arg.Value)
		}
	}
	panic(knockOn{})
}

func (s *scope) unknownValue(at diag.Span) *ir.Expr {
	s.current.replaced = append(s.current.replaced, at)
	return &ir.Expr{Op: ir.OpFail, Span: at, Value: value.Text("this has a mistake")}
}

// attemptStatement goes on after a statement that has a mistake, unless it is in a question.
func (s *scope) attemptStatement(line syntax.Node) (statements []*ir.Expr) {
	if s.current == nil {
		return s.statement(line)
	}
	s.passCaret(line.Where())
	if !s.attempt(func() { statements = s.statement(line) }) {
		for _, name := range syntax.Names(line.Where().Source()) {
			s.current.doubt(name)
		}
		if s.hasStoppedAt(line) && !isStatement(line) {
			s.value(line)
		}
	}
	return statements
}

// declareSkipped gives a module the names that its skipped declarations may have defined, as ones that have failed.
func (m *module) declareSkipped() {
	for _, decl := range m.file.Decls {
		bad, isBad := decl.(*syntax.Bad)
		if !isBad {
			continue
		}
		for _, name := range bad.Names {
			if m.names[name.Name] == nil && m.modules[name.Name] == nil {
				e := &entry{def: &ir.Def{Name: name.Name, Span: name.Span}, decl: bad, module: m, doc: bad.Doc, started: true}
				e.markFailed()
				m.add(name.Name, e)
			}
		}
	}
}

// Salvage checks a model that is given as text, and returns all its mistakes. It also returns the model,
// with only those results and checks that no mistake reaches. The error is for loading that was stopped.
// The settings may replace its data tables.
func (s Source) Salvage(name, text string, tables []Setting) (_ *Model, _ diag.List, err error) {
	defer catchStop(&err)
	replaced := map[string]string{}
	for _, table := range tables {
		replaced[table.Name] = table.Value
	}
	l := s.newLoader(replaced)
	l.mostErrors = syntax.MostMistakes
	model := l.load(name, locationOf(name), text)
	return model, l.sortedErrors(), nil
}
