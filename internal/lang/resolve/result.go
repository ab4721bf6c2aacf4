package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/syntax"
)

// formats holds what may follow `as`, each with the places that it has unless told.
var formats = map[string]num.Format{
	"percent":  {Kind: num.Percent, Places: 2},
	"decimal":  {Kind: num.Decimal, Places: 2},
	"grouped":  {Kind: num.Grouped},
	"fraction": {Kind: num.Fraction},
	"odds":     {Kind: num.Odds},
}

const mostPlaces = 100

func (r *resolver) result(model *Model, decl *syntax.Definition) *Result {
	s := r.newScope(model.root)
	var format num.Format
	if decl.Format != nil {
		format = s.format(decl.Format)
	}
	e := s.mustFind(model.root, decl.Name)
	switch {
	case e.def.Kind == ir.DefFunction:
		fail(diag.Errorf(decl.Name.Span, "`%s` is a function, so it has no one value to show", e.def.Name).
			WithHint("show a call of it: `show example = %s(…)`", e.def.Name))
	case model.Result(decl.Name.Name) != nil:
		fail(diag.Errorf(decl.Name.Span, "`%s` is shown twice", e.def.Name).WithHint("remove one `show`"))
	}
	doc := decl.Doc
	if doc == (syntax.Doc{}) {
		doc = e.doc
	}
	return &Result{Name: decl.Name.Name, Label: doc.Label, Help: doc.Help, Aliases: e.aliases, Format: format}
}

// CutFormat splits a question such as `prob(hit) as percent(1)`. One that does not end in a sound format is returned whole.
func (m *Model) CutFormat(question string) (expression string, format num.Format, found bool) {
	at := strings.LastIndex(question, " as ")
	if at < 0 {
		return question, format, false
	}
	r := m.source.newResolver()
	if !r.attempt(func() { format = r.newScope(m.root).format(m.parse("format", question[at+len(" as "):])) }) {
		return question, format, false
	}
	return strings.TrimSpace(question[:at]), format, true
}

func (s *scope) format(node syntax.Node) num.Format {
	var args []*syntax.Arg
	if call, ok := node.(*syntax.Call); ok {
		node, args = call.Callee, call.Args
	}
	name := node.Where().Source()
	format, known := formats[name]
	if !known {
		fail(diag.Errorf(node.Where(), "there is no format `%s`", name).
			WithHint("the formats are percent(places), decimal(places), grouped(places), fraction and odds(places)").
			Suggest(name, slices.Sorted(maps.Keys(formats))))
	}
	for i, arg := range args {
		places, whole := s.constant(s.value(arg.Value)).Int()
		if i > 0 || format.Kind == num.Fraction || !whole || places < 0 || places > mostPlaces {
			fail(diag.Errorf(arg.Value.Where(), "this is not a number of decimal places that `%s` can take", name).
				WithHint("write `percent(1)`, `decimal(2)`, `grouped(0)`, `odds(0)` or `fraction`"))
		}
		format.Places = int(places)
	}
	return format
}
