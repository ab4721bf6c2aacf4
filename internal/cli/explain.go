package cli

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"
	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

func (a *app) explainCommand() *cobra.Command {
	var f questionFlags
	cmd := &cobra.Command{
		Use:   "explain [-m MODEL] EXPR [NAME=VALUE...]",
		Short: "Show the working behind a result",
		Long: `Show the working behind a result: the inputs that it uses, and then each step
with its values put in, before and after rounding.`,
		Example: `  savant explain -m crawl/spells-0.16 shown_percent 'spell=Fire Storm' intelligence=32
  savant explain -m cryptids/skilling percent current_level=4`,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.ask(&f, args)
			if err != nil {
				return err
			}
			question, root, err := r.Explain(cmd.Context())
			if err != nil {
				return err
			}
			return a.present(cmd.Context(), &f.output, view{
				text: func(p *printer) { printWorking(p, root) },
				json: func() any {
					return struct {
						Expression string `json:"expression"`
						report.Step
					}{question.Expression, root}
				},
			})
		},
	}
	takeOperands(cmd)
	registerModel(cmd, &f.model)
	f.output.register(cmd, textFormat, jsonFormat)
	f.engine.register(cmd)
	return cmd
}

// printWorking goes from the inputs to the result, with each definition after those that it uses.
func printWorking(p *printer, root report.Step) {
	var inputs [][]string
	var definitions []report.Step
	var visit func(step report.Step, isRoot bool)
	visit = func(step report.Step, isRoot bool) {
		for _, used := range step.Steps {
			visit(used, false)
		}
		switch {
		case step.Kind == report.StepInput && len(step.Steps) == 0:
			inputs = append(inputs, []string{step.Name + " = " + step.Value, step.Label})
		case standsAlone(step) || isRoot:
			definitions = append(definitions, step)
		}
	}
	visit(root, true)
	p.columns("", write.Columns{{}, {Paint: p.dim}}, inputs)
	for _, step := range definitions {
		p.gap()
		if step.Label != "" {
			p.line("%s", p.dim("# "+printable(step.Label)))
		}
		printStep(p, step, "")
	}
}

func standsAlone(step report.Step) bool {
	return step.Kind == report.StepInput || step.Kind == report.StepDefinition || step.Kind == report.StepRoll
}

// printStep writes a step as a chain of equal things, and then the steps inside it.
func printStep(p *printer, step report.Step, indent string) {
	inner := slices.DeleteFunc(slices.Clone(step.Steps), standsAlone)
	sides := []string{step.Name, step.Formula, step.Working}
	if last := len(inner) - 1; step.Kind == report.StepRounding {
		sides = sides[1:]
	} else if last >= 0 && inner[last].Kind == report.StepRounding && inner[last].Formula == step.Formula {
		sides, inner = append(sides, inner[last].Working), inner[:last] // the whole step is that rounding
	}
	sides = slices.Compact(slices.DeleteFunc(append(sides, step.Value), func(side string) bool { return side == "" }))
	for i, side := range sides {
		sides[i] = printable(side)
	}

	const longLine, longName = 100, 24
	first, separator := 1, " = "
	if displaywidth.String(indent+strings.Join(sides, separator)) > longLine {
		hang := displaywidth.String(sides[0])
		if hang > longName {
			first, hang = 0, 1
		}
		separator = "\n" + indent + strings.Repeat(" ", hang) + separator
	}
	first = min(first, len(sides)-1)
	sides[len(sides)-1] = p.bold(sides[len(sides)-1])
	if step.Decimal != "" {
		sides[len(sides)-1] += " ≈ " + step.Decimal
	}
	p.line("%s%s", indent, strings.Join(append(sides[:first:first], strings.Join(sides[first:], separator)), " = "))
	if step.Because != "" {
		p.line("%s  %s", indent, p.dim("because "+printable(step.Because)))
	}
	if step.IsProcess {
		p.line("%s  %s", indent, p.dim(processAdvice(step)))
	}
	for _, used := range inner {
		printStep(p, used, indent+"    ")
	}
}

// processAdvice names the commands that look inside a process.
func processAdvice(step report.Step) string {
	advice := "`savant sample` plays it turn by turn"
	if step.HasPlan {
		advice += ", and `savant plan` shows its best choices"
	}
	return advice
}
