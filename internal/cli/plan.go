package cli

import (
	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/query/plan"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

func (a *app) planCommand() *cobra.Command {
	var f questionFlags
	cmd := &cobra.Command{
		Use:   "plan -m MODEL [PROCESS] [NAME=VALUE...]",
		Short: "Show the best choice in each state of a process",
		Long: `Show the best plan of a process that has a "choose": what it achieves, the choice to make
in each state that it reaches, and what the next best choice loses if it is taken once.
States with the same choice are merged into ranges, and variables that do not matter are left out.`,
		Example: `  savant plan -m examples/threes.savant game
  savant plan -m duel.savant 'fight(40, 70)' --format markdown`,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.ask(&f, args)
			if err != nil {
				return err
			}
			best, err := r.Plan(cmd.Context())
			if err != nil {
				return err
			}
			return a.present(cmd.Context(), &f.output, view{
				text:  func(p *printer) { printPlan(p, best, f.style) },
				json:  func() any { return best.JSON(f.style) },
				table: func(write.Audience) *write.Table { return best.Table(f.style) },
			})
		},
	}
	f.register(cmd)
	return cmd
}

func printPlan(p *printer, best *plan.Plan, style report.Style) {
	p.heading(best.Title())
	printAnswers(p, best.Values(), style, false)
	for _, section := range best.Sections(style) {
		p.heading(section.Heading)
		layout := make(write.Columns, len(section.Header))
		last := len(layout) - 1
		layout[last-2].Paint, layout[last-1].Paint, layout[last].Paint = p.bold, p.dim, p.dim
		p.columns("", layout, append([][]string{section.Header}, section.Rows...))
	}
}
