package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/solve"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// searchFlags are common to the commands that ask a question backward.
type searchFlags struct {
	questionFlags
	request solve.Request
}

func (f *searchFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.request.For, "for", nil, "the input to vary: a name, or an `AXIS` as a table has")
	flags.BoolVar(&f.request.Monotone, "monotone", false, "promise that the result only rises or only falls, and so try few values")
	f.questionFlags.register(cmd)
	flags.Var(countFlag(&f.request.MaxCases, sweep.DefaultMaxCells), "max-cases", "cases to try")
	completeFlag(cmd, "for", completeAxis)
}

func (a *app) noteSearch(f *searchFlags, accuracy num.Accuracy, closeCalls solve.CloseCalls) {
	a.noteAll(closeCalls.Notes())
	if f.request.Monotone {
		a.note("this holds only if the result is monotone, as promised")
	}
	if accuracy > num.Bounded {
		a.note("this is not exact, but rests on " + accuracy.String() + " results")
	}
}

func (a *app) solveCommand() *cobra.Command {
	var f searchFlags
	cmd := &cobra.Command{
		Use:   "solve -m MODEL CONDITION --for INPUT [--for INPUT --minimize EXPR] [NAME=VALUE...]",
		Short: "Find the inputs that meet a condition",
		Long: `Find every value of an input at which a condition holds. With --minimize or --maximize, find
the best values of one or more inputs at which it holds, and prove that they are the best. The
condition may then be left out, and so may --for, to vary every input that you have not set.
The exit status is 1 if there are no solutions.`,
		Example: `  savant solve -m crawl/spells-0.16 'shown_percent <= 10' --for school_skill
  savant solve -m crawl/spells-0.16 'shown_percent <= 10' --for school_skill --for spellcasting \
    --minimize '2 * school_skill + spellcasting'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.request.Maximize = cmd.Flags().Changed("maximize")
			return a.solve(cmd.Context(), &f, args)
		},
	}
	cmd.Flags().StringVar(&f.request.Objective, "minimize", "", "find the solutions with the least `EXPR`")
	cmd.Flags().StringVar(&f.request.Objective, "maximize", "", "find the solutions with the greatest `EXPR`")
	cmd.Flags().Var(countFlag(&f.request.Top, 0), "top", "list the `N` best solutions")
	cmd.Flags().StringVar(&f.request.Frontier, "frontier", "", "list the best solution at each `COST`")
	refuseTogether(cmd, "minimize", "maximize")
	refuseTogether(cmd, "top", "frontier")
	f.register(cmd)
	return cmd
}

func (a *app) solve(ctx context.Context, f *searchFlags, args []string) error {
	r, err := a.ask(&f.questionFlags, args)
	if err != nil {
		return err
	}
	answer, err := r.Solve(ctx, f.request)
	if err != nil {
		return err
	}
	if answer.Abort() != nil {
		ctx = context.WithoutCancel(ctx) // the best so far is still to be shown
	}
	err = a.present(ctx, &f.output, view{
		text:  func(p *printer) { printSolutions(p, answer, f.style) },
		json:  func() any { return answer.JSON(f.style) },
		table: func(audience write.Audience) *write.Table { return answer.Table(f.style, audience) },
	})
	if err != nil {
		return err
	}
	a.noteSearch(f, answer.Accuracy, answer.CloseCalls)
	if answer.Unproved != nil {
		a.note(answer.Shortfall().Words(a.word))
		return answer.Abort()
	}
	if len(answer.Solutions) == 0 {
		if answer.Hint != "" {
			a.note(answer.Hint)
		}
		return errNegative
	}
	return nil
}

func printSolutions(p *printer, answer *solve.Answer, style report.Style) {
	equation := func(result report.Answer) string { return result.Heading() + " = " + result.Figure(style).Marked() }
	describe := func(s solve.Solution) string {
		if answer.Objective == nil {
			return answer.Unknowns[0].Name + " = " + p.bold(printable(solve.Span(answer.Unknowns[0], s.From, s.To)))
		}
		var parts []string
		for i, v := range s.Values {
			parts = append(parts, answer.Unknowns[i].Name+" = "+p.bold(printable(answer.Unknowns[i].Key(v, write.People).Text)))
		}
		results := equation(answer.ObjectiveOf(s))
		if answer.Cost != nil {
			results = equation(answer.CostOf(s)) + ", " + results
		}
		return strings.Join(parts, ", ") + "  " + p.dim(bracketed(results))
	}
	for _, s := range answer.Solutions {
		p.line("%s", describe(s))
	}
	if answer.MoreIsLeast {
		p.line("and at least %s", diag.Count(answer.More, "other equally good solution"))
	} else if answer.More > 0 {
		p.line("and %s", diag.Count(answer.More, "other equally good solution"))
	}
	for _, s := range answer.Undecided {
		p.line("undecided: %s", describe(s))
	}
	switch {
	case len(answer.Undecided) > 0:
		p.line("%s", p.dim(printable(answer.Reason)))
	case len(answer.Solutions) == 0:
		var tried []string
		for _, axis := range answer.Unknowns {
			tried = append(tried, axis.Name+" from "+printable(solve.Span(axis, axis.At(0), axis.At(axis.Len()-1))))
		}
		p.line("no solution, for %s", diag.Join(tried, "and"))
	}
}

func (a *app) breakpointsCommand() *cobra.Command {
	var f searchFlags
	var headings headingFlags
	cmd := &cobra.Command{
		Use:   "breakpoints -m MODEL [EXPR...] --for INPUT [NAME=VALUE...]",
		Short: "List where a result changes",
		Long: `List each value of an input at which a result changes, with how far the new result holds.
With no expression, follow all the results that the model marks with "show".`,
		Example: `  savant breakpoints -m crawl/deep-dwarf 'mean(shave)' --for xl
  savant breakpoints -m crawl/spells-0.16 shown_percent --for 'school_skill=18..27 step 0.1'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.ask(&f.questionFlags, args)
			if err != nil {
				return err
			}
			steps, err := r.Breakpoints(cmd.Context(), f.request)
			if err != nil {
				return err
			}
			defer a.noteSearch(&f, steps.Accuracy(), steps.CloseCalls)
			return a.present(cmd.Context(), &f.output, view{
				json: func() any { return steps.JSON(f.style) },
				table: func(audience write.Audience) *write.Table {
					table := steps.Table(f.style, audience, headings.labels)
					table.Caption = headings.caption
					return table
				},
			})
		},
	}
	headings.register(cmd)
	f.register(cmd)
	return cmd
}
