package resolve

import (
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/optimise"
	"github.com/savant/savant/internal/lang/syntax"
)

// Request is the questions to ask of a model.
type Request struct {
	Exprs  []string
	Checks []*Check
	Set    []Setting
	Vary   []string // the inputs, or other definitions, that will be set at run time
}

// Compile links the model for a request. The program's queries are the request's expressions, then its checks.
func (m *Model) Compile(request Request) (*ir.Program, error) {
	graph, queries, variables, err := m.Resolve(request)
	if err != nil {
		return nil, err
	}
	return optimise.Link(m.source.newResolver().meter, graph, queries, variables)
}

// Resolve is Compile up to the typed form, before it is linked.
func (m *Model) Resolve(request Request) (graph *ir.Graph, queries, variables []*ir.Def, err error) {
	m, err = m.WithData(request.Set)
	if err != nil {
		return nil, nil, nil, err
	}
	defer catchStop(&err)
	r := m.source.newResolver()
	bodies := map[*ir.Def]*ir.Expr{}
	for _, setting := range request.Set {
		if !m.replacesFile(setting) {
			r.attempt(func() {
				target := m.settable(setting.Name)
				bodies[target] = r.setting(m, target, setting)
			})
		}
	}
	for _, name := range request.Vary {
		r.attempt(func() { variables = append(variables, m.variable(name, variables)) })
	}
	for _, text := range request.Exprs {
		r.attempt(func() {
			body := r.newScope(m.root).question(m.parse("expression", text))
			queries = append(queries, &ir.Def{Name: text, Span: body.Span, Body: body, Type: body.Type})
		})
	}
	for _, decl := range m.checksAt(request.Checks) {
		r.attempt(func() { queries = append(queries, r.check(m.root, decl)) })
	}
	r.deferred = append(r.deferred, func(graph *ir.Graph) *diag.Error { return m.checkRowInputs(graph, queries) })
	graph = ir.NewGraph(bodies)
	return graph, queries, variables, r.finish(graph)
}

// checksAt finds checks by their place, which is the same when the model has been read again with other data.
func (m *Model) checksAt(checks []*Check) []*syntax.Check {
	byPlace := map[int]*syntax.Check{}
	for _, decl := range m.root.file.Decls {
		if check, ok := decl.(*syntax.Check); ok {
			byPlace[check.Condition.Where().Start] = check
		}
	}
	decls := make([]*syntax.Check, len(checks))
	for i, check := range checks {
		decls[i] = byPlace[check.Span.Start]
	}
	return decls
}

func (m *Model) parse(name, text string) syntax.Node {
	node, err := m.source.reader().ParseExpr(&diag.File{Name: name, Text: text})
	if err != nil {
		failAt(diag.Span{}, err)
	}
	return node
}

func (m *Model) variable(name string, earlier []*ir.Def) *ir.Def {
	def := m.settable(name)
	switch {
	case slices.Contains(earlier, def):
		fail(diag.Unplaced("`%s` is varied twice", name))
	case def.Kind == ir.DefFunction || def.Kind == ir.DefData:
		fail(diag.Unplaced("`%s` is not one value, so it cannot be varied", name))
	}
	return def
}
