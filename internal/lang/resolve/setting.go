package resolve

import (
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// Setting replaces a definition.
type Setting struct {
	Name  string
	Value string // as typed: a choice, an expression or, for a data table, a file
}

func (m *Model) settable(name string) *ir.Def {
	e := m.root.find(name)
	if e != nil {
		return e.input().def
	}
	err := diag.Unplaced("the model has no input or definition `%s`", name).
		WithRemedy(diag.Ask("list", "see its inputs", m.Name))
	if len(m.root.order) == 0 {
		err = diag.Unplaced("there is no `%s` to set", name).
			WithHint("write `==` to compare").WithRemedy(diag.Set("model", "name a model"))
	}
	panic(err.Suggest(name, m.Names()))
}

// setting resolves a definition's new body. A choice or a text may be typed without quotes.
func (r *resolver) setting(m *Model, target *ir.Def, setting Setting) *ir.Expr {
	file := &diag.File{Name: "value of " + setting.Name, Text: setting.Value}
	whole := diag.Span{File: file, End: len(file.Text)}
	if strings.TrimSpace(setting.Value) == "" && !target.Type.Is(value.KindText) {
		fail(diag.Unplaced("`%s=` has no value", setting.Name).WithHint("write the value straight after `=`, with no space"))
	}
	if target.Domain != nil {
		if choice, ok := target.Domain.Match(setting.Value); ok {
			return ir.Const(whole, choice)
		}
	}
	original := *target
	var body *ir.Expr
	trial := newResolver(r.meter)
	trial.attempt(func() {
		s := trial.newScope(m.root)
		s.originals = map[*ir.Def]*ir.Def{target: &original}
		body = s.replacement(target, m.parse(file.Name, file.Text), true)
	})
	switch {
	case body != nil:
		r.deferred = append(r.deferred, trial.deferred...)
		return body
	case !MayBeWords(target, setting.Value):
		fail(trial.errors[0])
	}
	typed := ir.Const(whole, value.Text(setting.Value))
	if target.Domain == nil {
		return typed
	}
	return r.newScope(m.root).admit(target.Domain, typed, true)
}

// MayBeWords reports whether what was typed for a definition, and is no expression, should be taken as a text without its quotes.
func MayBeWords(target *ir.Def, typed string) bool {
	if target.Domain != nil && target.Domain.Kind == ir.DomainAny {
		return syntax.IsName(strings.ReplaceAll(typed, " ", "_"))
	}
	return (target.Type.Is(value.KindText) || target.Type.IsRow()) && !strings.ContainsAny(strings.ReplaceAll(typed, " (", ""), `"(`)
}
