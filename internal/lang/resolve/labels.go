package resolve

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/syntax"
)

// ProcessLabels is how a process's parts are to be shown to a player. A label may be "".
type ProcessLabels struct {
	States     map[string]string // by name
	Objectives []ObjectiveLabel
}

// ObjectiveLabel is the label and the format of one objective.
type ObjectiveLabel struct {
	Label  string
	Format num.Format
}

func (s *scope) processLabels(decl *syntax.Process) ProcessLabels {
	labels := ProcessLabels{States: map[string]string{}}
	for _, state := range decl.States {
		labels.States[state.Name.Name] = state.Doc.Label
	}
	for _, objective := range decl.Objectives {
		label := ObjectiveLabel{Label: objective.Doc.Label}
		if objective.Format != nil {
			label.Format = s.format(objective.Format)
		}
		labels.Objectives = append(labels.Objectives, label)
	}
	return labels
}
