package api

// The values of inputs, as the page writes and reads them.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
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
	inputs := slices.DeleteFunc(slices.Clone(a.model.Inputs), func(in *resolve.Input) bool { return !slices.Contains(names, in.Name) })
	var request resolve.Request
	for _, in := range inputs {
		request.Exprs = append(request.Exprs, in.Name)
	}
	program, err := a.model.Compile(request)
	if err != nil {
		return nil, err
	}
	infos := make([]inputInfo, len(inputs))
	for i, in := range inputs {
		infos[i] = describeInput(in)
		infos[i].Follows = slices.DeleteFunc(append([]string{}, program.Inputs(i)...), func(name string) bool { return name == in.Name })
	}
	return infos, nil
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
		for _, choice := range domain.Choices {
			info.Choices = append(info.Choices, inputText(in, choice))
		}
	case "range":
		info.Min, info.Max, info.Step = numberText(in, domain.Lo), numberText(in, domain.Hi), numberText(in, domain.Step)
		const mostSliderBits = 52 // the page finds a slider's place with floats
		mixed := strings.HasSuffix(info.Min, "%") != strings.HasSuffix(info.Step, "%")
		if isVast(domain) || mixed || max(domain.Lo.Bits(), domain.Hi.Bits(), domain.Step.Bits()) > mostSliderBits {
			info.Control = "number"
		}
	}
	return info
}

// inputText writes a value so that settingsOf reads it back. The input may be nil.
func inputText(in *resolve.Input, v value.Value) string {
	if in == nil {
		return report.Key(v).Text
	}
	return report.InputKey(in.Domain, v, write.People).Text
}

func numberText(in *resolve.Input, x num.Num) string { return inputText(in, value.Number(x)) }

// badInput is a value that an input does not take.
type badInput struct {
	error
	name string
}

func (b badInput) Unwrap() error { return b.error }

// settingsOf takes plain values only. With no expressions among them, the page
// can tell from the model alone which results an input changes.
func settingsOf(model *resolve.Model, values map[string]string) ([]resolve.Setting, error) {
	var settings []resolve.Setting
	for _, name := range slices.Sorted(maps.Keys(values)) {
		input := model.Input(name)
		if input == nil {
			return nil, mistake("the model has no input `%s`", name)
		}
		v, err := input.Domain.Admit(plainValue(input.Domain, values[name]))
		if err != nil {
			if info := describeInput(input); input.Domain.Percent && info.Step != "" {
				err = mistake("`%s` must be from %s to %s, in steps of %s", name, info.Min, info.Max, info.Step)
			}
			return nil, badInput{err, name}
		}
		setting := resolve.Setting{Name: name, Value: v.String()}
		if input.Domain.Kind == ir.DomainText {
			setting.Value = v.Literal()
		}
		settings = append(settings, setting)
	}
	return settings, nil
}

func plainValue(domain *ir.Domain, text string) value.Value {
	if choice, ok := domain.Match(text); ok {
		return choice
	}
	if x, err := num.Parse(strings.TrimSpace(text)); err == nil && domain.Kind != ir.DomainText {
		return value.Number(x)
	}
	return value.Text(text)
}
