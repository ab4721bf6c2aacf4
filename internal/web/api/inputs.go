package api

// The control that each input gets.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

type inputInfo struct {
	Name    string   `json:"name"`
	Label   string   `json:"label"`
	Help    string   `json:"help"`
	Group   string   `json:"group"`
	Folded  bool     `json:"folded"`
	Control string   `json:"control"` // range, switch, choice, number or text
	Percent bool     `json:"percent"`
	Whole   bool     `json:"whole"`         // it takes only whole numbers
	Min     string   `json:"min,omitempty"` // of a range, as is Max and Step
	Max     string   `json:"max,omitempty"`
	Step    string   `json:"step,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Follows []string `json:"follows"` // the inputs that its default depends on
}

var controls = map[ir.DomainKind]string{
	ir.DomainRange: "range", ir.DomainBool: "switch", ir.DomainChoice: "choice", ir.DomainData: "choice",
	ir.DomainNumber: "number", ir.DomainInteger: "number", ir.DomainText: "text",
}

// describeInputs lists the inputs that are named, in the model's order.
func (a *asker) describeInputs(names []string) ([]inputInfo, error) {
	inputs := slices.DeleteFunc(slices.Clone(a.Model.Inputs), func(in *resolve.Input) bool { return !slices.Contains(names, in.Name) })
	infos := make([]inputInfo, len(inputs))
	names = make([]string, len(inputs))
	for i, in := range inputs {
		infos[i], names[i] = describeInput(in), in.Name
	}
	subjects, err := query.Subjects(a.Model, names...)
	for i, subject := range subjects {
		infos[i].Follows = slices.DeleteFunc(subject.Inputs, func(name string) bool { return name == subject.Name })
	}
	return infos, err
}

func describeInput(in *resolve.Input) inputInfo {
	domain := in.Domain
	info := inputInfo{
		Name: in.Name, Label: cmp.Or(in.Label, in.Name), Help: in.Help, Group: in.Group, Folded: in.Folded,
		Control: controls[domain.Kind], Percent: domain.Percent,
	}
	info.Whole = !domain.Percent && (domain.Kind == ir.DomainInteger || domain.Kind == ir.DomainRange && domain.Lo.IsWhole() && domain.Step.IsWhole())
	switch info.Control {
	case "choice":
		info.Choices = report.Choices(domain, write.People)
	case "range":
		info.Min, info.Max, info.Step = query.NumberText(in, domain.Lo), query.NumberText(in, domain.Hi), query.NumberText(in, domain.Step)
		const mostSliderBits = 52 // the page finds a slider's place with floats
		mixed := strings.HasSuffix(info.Min, "%") != strings.HasSuffix(info.Step, "%")
		if query.IsVast(domain) || mixed || max(domain.Lo.Bits(), domain.Hi.Bits(), domain.Step.Bits()) > mostSliderBits {
			info.Control = "number"
		}
	}
	return info
}
