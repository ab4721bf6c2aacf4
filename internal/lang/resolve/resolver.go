package resolve

import (
	"cmp"
	"context"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/link"
	"github.com/savant/savant/internal/lang/syntax"
)

// resolver turns trees into the typed form. A mistake abandons the definition
// that it is in, by a panic that attempt recovers, and the others go on.
type resolver struct {
	// lenient is set when data has been replaced, so that a key which the model names may be absent.
	lenient bool
	errors  diag.List
	// deferred holds the checks that need every definition's dependencies.
	deferred []func(*ir.Graph) *diag.Error
	// isHidden marks the definitions that some local hides, and usesHidden keeps the answers of mayUseHidden.
	isHidden, usesHidden map[*ir.Def]bool

	upgrade        *upgrader     // nil unless a model is being upgraded
	meter          *budget.Meter // watches the context and the clock
	constantsMeter *budget.Meter
}

// Resolving stops at this many mistakes, as each may search every name for a suggestion.
const mostErrors = 20

// newResolver returns a resolver that stops when the source's context ends or its time runs out.
func (s Source) newResolver() *resolver {
	limits := budget.Limits{Time: cmp.Or(s.Time, -1)}
	return newResolver(budget.NewMeter(cmp.Or(s.Context, context.Background()), limits, nil))
}

func newResolver(meter *budget.Meter) *resolver {
	return &resolver{meter: meter, isHidden: map[*ir.Def]bool{}, usesHidden: map[*ir.Def]bool{}}
}

// catchStop, when deferred, turns the end of the context or of the time into an error.
var catchStop = budget.CatchStop

// knockOn abandons a definition that uses one with a mistake, which has already been reported.
type knockOn struct{}

func fail(err *diag.Error) { panic(err) }

// failAt abandons the definition with err, which gets a place if it has none.
func failAt(at diag.Span, err error) {
	located := diag.All(err)[0]
	if located.Span.File == nil {
		located.Span = at
	}
	fail(located)
}

// attempt runs work, and records the mistake that abandons it, if one does.
func (r *resolver) attempt(work func()) {
	if len(r.errors) >= mostErrors {
		return
	}
	defer func() {
		switch problem := recover().(type) {
		case nil, knockOn:
		case *diag.Error:
			r.errors = append(r.errors, problem)
		default:
			panic(problem)
		}
	}()
	work()
}

// finish runs the deferred checks, and returns every mistake so far, in the order of the text.
func (r *resolver) finish(graph *ir.Graph) error {
	if len(r.errors) == 0 {
		for _, check := range r.deferred {
			const stepsPerCheck = 1000
			r.meter.Spend(stepsPerCheck)
			if err := check(graph); err != nil {
				r.errors = append(r.errors, err)
			}
		}
	}
	files := map[*diag.File]int{}
	for i, err := range slices.Backward(r.errors) {
		files[err.Span.File] = i
	}
	slices.SortStableFunc(r.errors, func(a, b *diag.Error) int {
		if a.Span.File != b.Span.File {
			return files[a.Span.File] - files[b.Span.File]
		}
		return a.Span.Start - b.Span.Start
	})
	return r.errors[:min(len(r.errors), mostErrors)].Err()
}

// resolveAll resolves every definition, and gives the model its results and checks.
func (l *loader) resolveAll(model *Model) error {
	var defs []*ir.Def
	for _, m := range l.modules {
		for _, name := range m.order {
			l.define(m.names[name])
			defs = append(defs, m.names[name].def)
		}
		for _, decl := range m.file.Decls {
			if alias, ok := decl.(*syntax.Alias); ok {
				l.attempt(func() { l.alias(m, alias) })
			}
		}
	}
	root := model.root
	l.upgradeUsedChecks(root)
	for _, decl := range root.file.Decls {
		l.attempt(func() {
			switch decl := decl.(type) {
			case *syntax.Definition:
				if decl.Show {
					model.addResult(l.result(model, decl))
				}
			case *syntax.Check:
				defs = append(defs, l.check(root, decl))
				model.Checks = append(model.Checks, &Check{Span: decl.Condition.Where(), Label: decl.Doc.Label})
			}
		})
	}
	graph := ir.NewGraph(nil)
	if err := l.finish(graph); err != nil {
		return err
	}
	return link.Check(graph, defs)
}

// define resolves a definition, on its first mention. While that is under
// way its type is unknown, which is what a recursive mention gets.
func (r *resolver) define(e *entry) {
	if e.started {
		return
	}
	e.started = true
	def, s := e.def, r.newScope(e.module)
	defer func() { e.failed = def.Body == nil }()
	r.attempt(func() {
		switch decl := e.decl.(type) {
		case *syntax.Data:
			def.Body = e.table()
			def.Type = def.Body.Type
		case *syntax.Input:
			s.declaring = e
			s.input(def, decl)
			if e.shares != nil {
				s.follow(def, e.shares)
			}
		case *syntax.Process:
			def.Body = s.process(def, decl)
			def.Type = def.Body.Type
		case *syntax.Definition:
			def.Body = s.body(def.Params, decl.Body)
			def.Type = def.Body.Type
			if def.Type.Items() != nil {
				// A named list is often a setting to be edited, so what it lacks today is no mistake.
				def.Type = def.Type.Loose()
			}
		}
		r.upgrade.note(def.Body)
	})
}

func (r *resolver) check(m *module, decl *syntax.Check) *ir.Def {
	body := r.newScope(m).condition(decl.Condition)
	r.upgrade.note(body)
	return &ir.Def{Name: body.Span.Source(), Span: body.Span, Body: body, Type: body.Type}
}

func (r *resolver) alias(m *module, decl *syntax.Alias) {
	e := r.newScope(m).mustFind(m, decl.Name)
	for _, spelling := range decl.Spellings {
		e.aliases = append(e.aliases, spelling.Value)
	}
}
