package resolve

import (
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// A question may use a name that the model does not define, if it also gives that name
// its values: `rate(pull)` for `pull=1..90`, or `prob(a > b)` for `a=d6 b=d8`.

// WithParameters returns the model with an input for each of the names that only a function's parameter has.
func (m *Model) WithParameters(names []string) *Model {
	return m.withInputs(names, m.isParameter)
}

// WithFreeNames returns the model with an input for each of the names that it does not define.
// It leaves out what is more likely a slip: the name of a built-in function, or a misspelling of an input.
func (m *Model) WithFreeNames(names []string) *Model {
	return m.withInputs(names, func(name string) bool {
		isMisspelt := func(input *Input) bool { return diag.IsMisspelling(name, input.Name) }
		return m.isParameter(name) || !slices.Contains(BuiltinNames(), name) && !slices.ContainsFunc(m.Inputs, isMisspelt)
	})
}

func (m *Model) isParameter(name string) bool {
	return slices.ContainsFunc(m.Names(), func(function string) bool {
		return slices.Contains(paramNames(m.root.find(function).def), name)
	})
}

// isFree reports whether a name has no meaning yet. Of the dice, only the plain ones count: `D1` is as likely to be a name.
func (m *Model) isFree(name string) bool {
	die, isDie := syntax.DiceName(name)
	isDie = isDie && name == "d"+die.Sides
	return syntax.IsName(name) && !isDie && name != "true" && name != "false" && m.root.names[name] == nil && m.root.modules[name] == nil
}

// withInputs adds an input, which takes any value and has no default, for each free name that is wanted.
// Only questions see them, as the model's own definitions have been resolved already.
func (m *Model) withInputs(names []string, wanted func(name string) bool) *Model {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !m.isFree(name) || !wanted(name) })
	if len(names) == 0 {
		return m
	}
	extended, root := *m, *m.root
	root.names = maps.Clone(root.names)
	root.order = slices.Clone(root.order)
	extended.root = &root
	extended.Inputs = slices.Clone(m.Inputs)
	extended.inputs = maps.Clone(m.inputs)
	for _, name := range names {
		if root.names[name] != nil {
			continue
		}
		def := &ir.Def{
			Name: name, Kind: ir.DefInput, Domain: &ir.Domain{Kind: ir.DomainAny, Input: name},
			Body: &ir.Expr{Op: ir.OpFail, Value: value.Text("`" + name + "` has been given no value")},
		}
		root.add(name, &entry{def: def, module: &root, started: true})
		extended.addInputs(&Input{Name: name, Domain: def.Domain})
	}
	return &extended
}
