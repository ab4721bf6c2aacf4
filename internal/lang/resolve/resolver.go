package resolve

import (
	"cmp"
	"context"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/link"
	"github.com/savant/savant/internal/lang/syntax"
)

// resolver turns trees into the typed form. It goes on after a mistake, as recover.go describes.
type resolver struct {
	// lenient is set when data has been replaced, so that a key which the model names may be absent.
	lenient    bool
	errors     diag.List
	mostErrors int
	current    *entry // the declaration being resolved, or nil in a question
	lacksNames bool   // a model could not be used, so an unknown name may be one of its own
	isStopping bool   // a panic that is no mistake is on its way out
	caret      *caret // nil unless an editor is asking
	deferred   []graphCheck
	// isHidden marks the definitions that some local hides, and usesHidden keeps the answers of mayUseHidden.
	isHidden, usesHidden map[*ir.Def]bool

	upgrade        *upgrader     // nil unless a model is being upgraded
	meter          *budget.Meter // watches the context and the clock
	constantsMeter *budget.Meter
}

// graphCheck is a check that needs every definition's dependencies.
type graphCheck = func(*ir.Graph) *diag.Error

// newResolver returns a resolver that stops when the source's context ends or its time runs out.
func (s Source) newResolver() *resolver {
	limits := budget.Limits{Time: cmp.Or(s.Time, -1)}
	return newResolver(budget.NewMeter(cmp.Or(s.Context, context.Background()), limits, nil))
}

func newResolver(meter *budget.Meter) *resolver {
	return &resolver{meter: meter, mostErrors: mostErrors, isHidden: map[*ir.Def]bool{}, usesHidden: map[*ir.Def]bool{}}
}

// catchStop, when deferred, turns the end of the context or of the time into an error.
var catchStop = budget.CatchStop

// finish runs a question's deferred checks, and returns every mistake so far.
func (r *resolver) finish(graph *ir.Graph) error {
	if len(r.errors) == 0 {
		r.runChecks(graph, r.deferred)
	}
	return r.sortedErrors().Err()
}

// runChecks reports whether all of them pass.
func (r *resolver) runChecks(graph *ir.Graph, checks []graphCheck) bool {
	before := len(r.errors)
	for _, check := range checks {
		const stepsPerCheck = 1000
		r.meter.Spend(stepsPerCheck)
		if err := check(graph); err != nil {
			r.errors = append(r.errors, err)
		}
	}
	return len(r.errors) == before
}

// sortedErrors returns the mistakes so far, in the order of the text.
func (r *resolver) sortedErrors() diag.List {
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
	return r.errors[:min(len(r.errors), r.mostErrors)]
}

// resolveAll resolves every definition, and gives the model those of its results and checks that no mistake reaches.
func (l *loader) resolveAll(model *Model) {
	var entries []*entry
	for _, m := range l.modules {
		for _, name := range m.order {
			l.define(m.names[name])
			entries = append(entries, m.names[name])
		}
		for _, decl := range m.file.Decls {
			if alias, ok := decl.(*syntax.Alias); ok {
				l.within(&entry{decl: alias, module: m}, func() { l.alias(m, alias) })
			}
		}
	}
	root := model.root
	l.upgradeUsedChecks(root)
	results, checks := map[*Result]*entry{}, map[*Check]*entry{}
	for _, decl := range root.file.Decls {
		e := &entry{decl: decl, module: root}
		switch decl := decl.(type) {
		case *syntax.Definition:
			if decl.Show {
				l.within(e, func() {
					result := l.result(model, decl)
					model.addResult(result)
					results[result] = e
				})
			}
		case *syntax.Check:
			l.within(e, func() { e.def = l.check(root, decl) })
			check := &Check{Span: decl.Condition.Where(), Label: decl.Doc.Label}
			model.Checks = append(model.Checks, check)
			checks[check] = e
			entries = append(entries, e)
		}
	}
	l.checkWhole(entries)
	model.Results = slices.DeleteFunc(model.Results, func(result *Result) bool { return results[result].failed })
	model.Checks = slices.DeleteFunc(model.Checks, func(check *Check) bool { return checks[check].failed })
}

// checkWhole makes the checks that need whole definitions, on those that have not failed.
func (l *loader) checkWhole(entries []*entry) {
	graph := ir.NewGraph(nil)
	hasFailed := func(e *entry) bool { return e.failed }
	entries = slices.DeleteFunc(entries, hasFailed)
	for _, e := range entries {
		if !l.runChecks(graph, e.deferred) {
			e.markFailed()
		}
		e.deferred = nil // it may be listed again, by a module that brings it in
	}
	defs := seqs.Map(slices.DeleteFunc(entries, hasFailed), func(e *entry) *ir.Def { return e.def })
	l.errors.Add(link.Check(graph, defs))
}

// define resolves a definition, on its first mention. While that is under
// way its type is unknown, which is what a recursive mention gets.
func (r *resolver) define(e *entry) {
	if !e.started {
		e.started = true
		r.within(e, func() { r.resolveBody(e) })
		if e.failed && r.caret == nil {
			e.def.Type = nil // it may lack fields that were skipped
		}
	}
	switch {
	case r.current == nil:
	case e.failed:
		r.current.markFailed()
	default:
		e.users = append(e.users, r.current)
	}
}

func (r *resolver) resolveBody(e *entry) {
	def, s := e.def, r.newScope(e.module)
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
