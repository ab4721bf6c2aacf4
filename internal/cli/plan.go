package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/query/plan"
	"github.com/savant/savant/internal/table/write"
)

type planFlags struct {
	questionFlags
	at     []string
	choice string
}

func (a *app) planCommand() *cobra.Command {
	var f planFlags
	cmd := &cobra.Command{
		Use:   "plan -m MODEL [PROCESS] [NAME=VALUE...]",
		Short: "Show the best choice in each state of a process",
		Long: `Show the best plan of a process that has a "choose": what it achieves, the choice to make
in each state that it reaches, and what the next best choice loses if it is taken once.
States with the same choice are merged into ranges, and variables that do not matter are left out.
With --at, show the best move in one situation, and what each other move loses.`,
		Example: `  savant plan -m examples/threes.savant game
  savant plan -m duel.savant 'fight(40, 70)' --format markdown
  savant plan -m examples/threes.savant --at 'left=3, roll=6,2,1'`,
		RunE: runWith(a.plan, &f),
	}
	f.register(cmd)
	cmd.Flags().StringArrayVar(&f.at, "at", nil, "a `SITUATION`, such as 'hp=5, foe=9'; a state that is left out has its starting value")
	cmd.Flags().StringVar(&f.choice, "choose", "", "the `NAME` of the choice that the situation is at, if there are several")
	return cmd
}

func (a *app) plan(ctx context.Context, f *planFlags, args []string) error {
	r, err := a.ask(&f.questionFlags, args)
	if err != nil {
		return err
	}
	if f.at == nil && f.choice == "" {
		best, err := r.Plan(ctx)
		if err != nil {
			return err
		}
		defer a.noteAll(best.Notes())
		return a.presentPlan(ctx, f, best)
	}
	values, err := plan.ParseValues(f.at...)
	if err != nil {
		return err
	}
	advice, err := r.Advise(ctx, plan.Situation{Choice: f.choice, Values: values})
	if err != nil {
		return err
	}
	return a.presentPlan(ctx, f, advice)
}

func (a *app) presentPlan(ctx context.Context, f *planFlags, best plan.View) error {
	return a.present(ctx, &f.output, view{
		text: func(p *printer) { printPlan(p, best, plan.Wording{Style: f.style}) },
		json: func() any { return best.JSON(f.style) },
		table: func(audience write.Audience) *write.Table {
			return best.Table(plan.Wording{Style: f.style, Audience: audience})
		},
	})
}

func printPlan(p *printer, best plan.View, in plan.Wording) {
	p.heading(best.Title(in))
	printAnswers(p, best.Values(in), in.Style, false)
	for _, section := range best.Sections(in) {
		p.heading(section.Heading)
		layout := make(write.Columns, len(section.Header))
		layout[section.Variables].Paint = p.bold
		for i := section.Variables + 1; i < len(layout); i++ {
			layout[i].Paint = p.dim
		}
		p.columns("", layout, append([][]string{section.Header}, section.Rows...))
	}
}
