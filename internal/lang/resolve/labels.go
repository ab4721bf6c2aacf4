package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/syntax"
)

// ProcessLabels is how a process's parts are to be shown to a player.
type ProcessLabels struct {
	// Variables has those that have a label or a format, by name. A part of a state is named as in `stock[2]` or `gear.ring`.
	Variables  map[string]PartLabel
	Objectives []PartLabel
}

// PartLabel is the label and the format of one variable or objective. Each may be missing.
type PartLabel struct {
	Label   string
	Format  num.Format
	Options map[string]string // of a choice: the labels of its options, by how a plan writes them
}

// HasAny reports whether the process has any label or format.
func (l ProcessLabels) HasAny() bool {
	return len(l.Variables) > 0 || slices.ContainsFunc(l.Objectives, PartLabel.isSet)
}

func (l PartLabel) isSet() bool {
	return l.Label != "" || l.Format.Kind != num.Plain || len(l.Options) > 0
}

// labeller gathers the labels of a process.
type labeller struct {
	ProcessLabels
	docs    map[int]syntax.Doc
	isState map[string]bool
}

func (s *scope) processLabels(decl *syntax.Process) ProcessLabels {
	l := labeller{ProcessLabels{Variables: map[string]PartLabel{}}, decl.Docs, map[string]bool{}}
	for _, state := range decl.States {
		l.add(state.Name.Name, s.partLabel(state.Doc, state.Format))
		l.addParts(state.Name.Name, state.Start)
		l.isState[state.Name.Name] = true
	}
	l.addStatements(decl.Turn)
	for _, objective := range decl.Objectives {
		l.Objectives = append(l.Objectives, s.partLabel(objective.Doc, objective.Format))
	}
	return l.ProcessLabels
}

func (s *scope) partLabel(doc syntax.Doc, format syntax.Node) PartLabel {
	if format == nil {
		return PartLabel{Label: doc.Label}
	}
	return PartLabel{Label: doc.Label, Format: s.format(format)}
}

func (l labeller) above(node syntax.Node) string { return l.docs[node.Where().Start].Label }

// add keeps what a variable has been given already.
func (l labeller) add(name string, label PartLabel) {
	known := l.Variables[name]
	known.Label, known.Format = cmp.Or(known.Label, label.Label), cmp.Or(known.Format, label.Format)
	if known.Options == nil {
		known.Options = label.Options
	}
	if known.isSet() {
		l.Variables[name] = known
	}
}

// addParts labels the items of a list, or the fields of a record, that is written out.
func (l labeller) addParts(name string, node syntax.Node) {
	switch node := node.(type) {
	case *syntax.List:
		for i, item := range node.Items {
			part := fmt.Sprintf("%s[%d]", name, i+1)
			l.add(part, PartLabel{Label: l.above(item)})
			l.addParts(part, item)
		}
	case *syntax.Record:
		for i, field := range node.Names {
			part := name + "." + field.Name
			l.add(part, PartLabel{Label: l.above(field)})
			l.addParts(part, node.Values[i])
		}
	}
}

// addStatements labels the choices of a turn, and the variables that it sets.
func (l labeller) addStatements(nodes ...syntax.Node) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *syntax.Block:
			l.addStatements(node.Lines...)
		case *syntax.AtOnce:
			l.addStatements(node.Body)
		case *syntax.For:
			l.add(node.Names[0].Name, PartLabel{Label: l.above(node)})
			l.addStatements(node.Body)
		case *syntax.If:
			l.addStatements(node.Then, node.Else)
		case *syntax.Case:
			for _, arm := range node.Arms {
				l.addStatements(arm.Then)
			}
			l.addStatements(node.Else)
		case *syntax.Assign:
			if name, isWhole := node.Target.(*syntax.Name); isWhole && !l.isState[name.Name] {
				l.add(name.Name, PartLabel{Label: l.above(node)})
			}
		case *syntax.Choose:
			l.add(node.Name.Name, PartLabel{Label: l.above(node), Options: l.optionLabels(node.In)})
		}
	}
}

func (l labeller) optionLabels(options syntax.Node) (labels map[string]string) {
	list, isList := options.(*syntax.List)
	if !isList {
		return nil
	}
	labels = map[string]string{}
	for _, item := range list.Items {
		written := item.Where().Source()
		if text, isText := item.(*syntax.Text); isText {
			written = text.Value
		}
		if label := l.above(item); label != "" {
			labels[written] = label
		}
	}
	return labels
}
