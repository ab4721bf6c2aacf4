// Package resolve reads a model and the files that it uses, finds what each
// name means, checks types, and produces the typed form.
//
// Loading has three passes. The first parses each file into a module (load.go).
// The second declares every module's names, and settles which inputs are one
// (module.go, shared_inputs.go). The third resolves each definition on its first
// mention, so that definitions may stand in any order (resolver.go). Types are
// inferred bottom-up, and the nil type leaves a check to run time. Checks that
// need the whole dependency graph are deferred until every definition has a body.
package resolve

import (
	"cmp"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// Model is a checked model. It is read-only, so goroutines may share it.
type Model struct {
	Name    string
	Doc     syntax.Doc
	Text    string   // the source of its main file
	Inputs  []*Input // its own and those of the models that it uses, by group
	Results []*Result
	Checks  []*Check
	Files   []string // every file of the user's that it was read from

	source   Source
	root     *module
	inputs   map[string]*Input
	results  map[string]*Result
	replaced map[string]string // the files that stand in for data tables, by name
}

// Input is a value that the user may set.
type Input struct {
	Name, Label, Help string
	Group             string
	Folded            bool // its group is rarely needed
	Aliases           []string
	Domain            *ir.Domain
	Default           string // as written
}

// Result is a definition marked with `show`.
type Result struct {
	Name, Label, Help string
	Aliases           []string
	Format            num.Format
}

// Check is a `check` line.
type Check struct {
	Span  diag.Span // of its condition
	Label string
}

// Definition describes any name that a question may use.
type Definition struct {
	Name, Label, Help string
	Aliases           []string
	Kind              ir.DefKind
	Params            []string
	IsProcess         bool
	Labels            ProcessLabels
	Def               *ir.Def // its typed form, before linking
}

// Input returns the input with that name, or nil.
func (m *Model) Input(name string) *Input { return m.inputs[name] }

// Result returns the result with that name, or nil.
func (m *Model) Result(name string) *Result { return m.results[name] }

func (m *Model) addInputs(inputs ...*Input) {
	m.Inputs = append(m.Inputs, inputs...)
	for _, input := range inputs {
		m.inputs[input.Name] = input
	}
}

func (m *Model) addResult(result *Result) {
	m.Results = append(m.Results, result)
	m.results[result.Name] = result
}

// Names returns every name that a question may use, with those of a model used `as` a name qualified.
func (m *Model) Names() []string { return m.root.qualifiedNames() }

// Definition returns the definition with that name, which may be qualified, or nil.
func (m *Model) Definition(name string) *Definition {
	e := m.root.find(name)
	if e == nil {
		return nil
	}
	return &Definition{
		Name: name, Label: e.doc.Label, Help: e.doc.Help, Aliases: e.aliases, Labels: e.labels,
		Kind: e.def.Kind, Params: paramNames(e.def), IsProcess: e.def.IsProcess(), Def: e.def,
	}
}

// listInputs describes the inputs that the module can name. Those of one group stand together, folded groups last.
func listInputs(root *module) []*Input {
	var inputs []*Input
	firstOfGroup := map[string]int{}
	for _, name := range root.order {
		e := root.names[name]
		decl, isInput := e.decl.(*syntax.Input)
		if !isInput || e.failed {
			continue
		}
		input := &Input{Name: name, Label: e.doc.Label, Help: e.doc.Help, Aliases: e.aliases, Domain: e.def.Domain}
		if decl.Default != nil {
			input.Default = decl.Default.Where().Source()
		} else {
			input.Default = e.def.Body.Value.Label().Literal()
		}
		if e.group != nil {
			input.Group, input.Folded = e.group.Title.Value, e.group.Folded
		}
		if first, seen := firstOfGroup[input.Group]; seen {
			input.Folded = inputs[first].Folded
		} else {
			firstOfGroup[input.Group] = len(inputs)
		}
		inputs = append(inputs, input)
	}
	place := func(input *Input) int {
		if input.Folded {
			return len(inputs) + firstOfGroup[input.Group]
		}
		return firstOfGroup[input.Group]
	}
	slices.SortStableFunc(inputs, func(a, b *Input) int { return cmp.Compare(place(a), place(b)) })
	return inputs
}
