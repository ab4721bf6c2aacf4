package report

import (
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
)

// ModelJSON describes what a model takes and what it gives.
type ModelJSON struct {
	Name    string       `json:"name"`
	Label   string       `json:"label,omitempty"`
	Help    string       `json:"help,omitempty"`
	Inputs  []InputJSON  `json:"inputs"`
	Results []ResultJSON `json:"results"`
}

// InputJSON describes an input.
type InputJSON struct {
	Name    string   `json:"name"`
	Label   string   `json:"label,omitempty"`
	Help    string   `json:"help,omitempty"`
	Group   string   `json:"group,omitempty"`
	Domain  string   `json:"domain"`
	Choices []string `json:"choices,omitempty"`
	Default string   `json:"default,omitempty"`
}

// ResultJSON describes a result.
type ResultJSON struct {
	Name   string `json:"name"`
	Label  string `json:"label,omitempty"`
	Help   string `json:"help,omitempty"`
	Format string `json:"format,omitempty"`
}

// Model describes a model.
func Model(m *resolve.Model) ModelJSON {
	out := ModelJSON{m.Name, m.Doc.Label, m.Doc.Help, []InputJSON{}, []ResultJSON{}}
	for _, in := range m.Inputs {
		out.Inputs = append(out.Inputs, InputJSON{in.Name, in.Label, in.Help, in.Group, in.Domain.String(), Choices(in.Domain), in.Default})
	}
	for _, result := range m.Results {
		out.Results = append(out.Results, ResultJSON{result.Name, result.Label, result.Help, result.Format.String()})
	}
	return out
}

// Choices returns the values of a domain that is a list or a data table, as they are typed, and nil for any other.
func Choices(domain *ir.Domain) []string {
	if domain.Kind != ir.DomainChoice && domain.Kind != ir.DomainData {
		return nil
	}
	count, _ := domain.Len()
	choices := make([]string, count)
	for i := range choices {
		choices[i] = Key(domain.At(int64(i))).Text
	}
	return choices
}
