package fit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/query/fit/search"
)

var textEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `{`, `\{`, `}`, `\}`, "\n", `\n`)

// source writes a value as the language reads it.
func source(v value.Value) string {
	if v.Kind() == value.KindText {
		return `"` + textEscaper.Replace(v.Text()) + `"`
	}
	return readings.Exactly(v)
}

func (d *Data) names() []formula.Name {
	names := make([]formula.Name, len(d.Inputs))
	for i, input := range d.Inputs {
		names[i].Text = input.Name
		for _, choice := range input.Choices {
			names[i].Choices = append(names[i].Choices, source(value.Text(choice)))
		}
	}
	return names
}

func (c *Column) label() string {
	label := cmp.Or(strings.Join(strings.Fields(c.Heading), " "), c.Name)
	if c.isPercent && !strings.Contains(label, "%") {
		label += " (%)"
	}
	return label
}

// declarations writes the inputs and the result. An input is not held to its observed
// range, so that the model can predict beyond it, unless a table is looked up by it.
func (d *Data) declarations(e *formula.Expr) string {
	var text strings.Builder
	names := d.names()
	for i, input := range d.Inputs {
		sorted := slices.SortedFunc(slices.Values(input.exact), value.Cmp)
		least := source(sorted[0])
		most := source(sorted[len(sorted)-1])
		domain := "number"
		help := fmt.Sprintf("## Observed from %s to %s.\n", least, most)
		isWhole := search.AreWhole(input.Values)
		switch {
		case input.Choices != nil:
			domain = "[" + strings.Join(names[i].Choices, ", ") + "]"
			help = ""
		case input.isBool():
			domain, help = "bool", ""
		case isWhole && e.LooksUp(i):
			domain, help = least+".."+most, ""
		case isWhole:
			domain = "integer"
		}
		fmt.Fprintf(&text, "## %s\n%sinput %s: %s = %s\n\n", input.label(), help, input.Name, domain, source(input.exact[0]))
	}
	fmt.Fprintf(&text, "## %s\nshow %s = %s\n", d.Target.label(), d.Target.Name, e.Text(names))
	return text.String()
}

// model writes the whole model. A row that the formula misses is a comment, so that the model passes its checks.
func (d *Data) model(r *Result) string {
	var text strings.Builder
	title := "recovered from observations"
	if r.Verdict == Approximate {
		title = "an approximate curve"
	}
	fmt.Fprintf(&text, "## %s: %s\n", d.Target.label(), title)
	for _, sentence := range r.Summary {
		fmt.Fprintf(&text, "## %s\n", sentence)
	}
	text.WriteString("\n" + d.declarations(r.expr) + "\n")
	for _, rival := range r.Rivals {
		fmt.Fprintf(&text, "# Also fits: %s\n", rival.Text)
	}
	if len(r.Rivals) > 0 {
		text.WriteString("\n")
	}
	remarks := map[int]string{}
	for _, row := range r.missed {
		remarks[row] = ""
	}
	for _, typo := range r.Typos {
		remarks[typo.Row] = fmt.Sprintf("  (likely a typo for %s)", typo.Expected)
	}
	for _, tie := range r.Ties {
		remarks[tie.Row] = fmt.Sprintf("  (%s in exact arithmetic)", tie.Expected)
	}
	for row := range d.cells {
		if remark, differs := remarks[row]; differs {
			fmt.Fprintf(&text, "# %s%s\n", d.check(row), remark)
		} else {
			text.WriteString(d.check(row) + "\n")
		}
	}
	return text.String()
}

func (d *Data) check(row int) string {
	call := fmt.Sprintf("%s(%v)", d.Target.Name, d.settings(d.point(row), source))
	reading, slack := d.readings.Values[row], d.readings.Slack[row]
	if slack.IsZero() {
		return fmt.Sprintf("check %s == %s", call, readings.Decimal(reading))
	}
	return fmt.Sprintf("check %s <= %s <= %s", readings.Decimal(reading.Sub(slack)), call, readings.Decimal(reading.Add(slack)))
}
