package lua

import (
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
)

func (w *writer) inputs() {
	group := "none yet"
	written := map[*ir.Def]bool{}
	for _, input := range w.model.Inputs {
		if input.Group != group {
			group = input.Group
			w.heading(strings.TrimSuffix("Inputs: "+group, ": "))
		}
		def := w.model.Definition(input.Name).Def
		comment := commentAbove(def)
		if comment == "" && input.Label != "" {
			comment = asComment(input.Label)
		}
		w.paragraph(comment, w.input(def))
		written[def] = true
	}
	for _, def := range w.needed.defs {
		if def.Kind == ir.DefInput && !written[def] {
			w.paragraph(commentAbove(def), w.input(def))
		}
	}
}

func (w *writer) input(def *ir.Def) string {
	fields := w.domain(def.Domain)
	if !w.isOpen(def) {
		fields = append(fields, "is_fixed = true")
	}
	if w.isFollower(def) {
		fields = append(fields, "follows = "+quoted(w.names[def.Shares]))
	}
	body := w.graph.Body(def)
	if body.Op == ir.OpAdmit && w.tables[body] == nil {
		body = body.Args[0]
	}
	constant, _ := literal(body.Value.Label(), w.tableOf)
	switch {
	case w.hardDefault[def]:
	case body.Op == ir.OpConst && (constant.isPlain || constant.binds == bindsLiteral):
		fields = append(fields, "default = "+constant.text)
	default:
		_, lines := w.body(def, body)
		fields = append(fields, "default = "+asClosure([]string{"m"}, lines))
	}
	return strings.TrimSpace(member("input", w.names[def]) + " = " + braced(fields) + "\n" + w.markIfRandom(def))
}

// domain describes an input with plain data, since the runtime is not there yet when it is read.
func (w *writer) domain(d *ir.Domain) []string {
	switch d.Kind {
	case ir.DomainRange:
		end := func(x num.Num) string {
			if c, _ := numberLiteral(x); c.isPlain {
				return c.text
			}
			return quoted(x.String())
		}
		fields := []string{"from = " + end(d.Lo), "to = " + end(d.Hi)}
		if end(d.Step) != "1" {
			fields = append(fields, "step = "+end(d.Step))
		}
		return fields
	case ir.DomainData:
		return []string{"rows = " + quoted(w.tableOf[d.Choices[0].Shape()])}
	case ir.DomainChoice:
		choices, _ := literals(d.Choices, w.tableOf)
		if slices.ContainsFunc(choices, func(choice string) bool { return choice[0] != '"' && strings.ContainsAny(choice, "({") }) {
			return []string{"choices = " + asClosure(nil, "return "+braced(choices))}
		}
		return []string{"choices = " + braced(choices)}
	}
	return []string{"kind = " + quoted(d.String())}
}
