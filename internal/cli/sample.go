package cli

import (
	"context"
	"math/rand/v2"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

type sampleFlags struct {
	questionFlags
	count int
}

func (a *app) sampleCommand() *cobra.Command {
	f := sampleFlags{count: 1}
	cmd := &cobra.Command{
		Use:   "sample [-m MODEL] EXPR [NAME=VALUE...] [--count N] [--seed N]",
		Short: "Roll for real, or play a process turn by turn",
		Long: `Roll an expression for real. If it plays a process, tell each turn: its rolls, its choices and the state after it.
With --count, give only each play's outcome. Without --seed, every run rolls anew.`,
		Example: `  savant sample 4d6kh3 --count 6
  savant sample -m crawl/deep-dwarf shave xl=27 --seed 7`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("seed") {
				return a.sample(cmd.Context(), &f, args)
			}
			const mostSeed = 1_000_000_000 // short enough to type again
			f.engine.options.Seed = rand.Uint64N(mostSeed)
			err := a.sample(cmd.Context(), &f, args)
			if err == nil {
				a.note("to roll the same again, add --seed " + strconv.FormatUint(f.engine.options.Seed, 10))
			}
			return err
		},
	}
	takeOperands(cmd)
	registerModel(cmd, &f.model)
	cmd.Flags().VarP(countFlag(&f.count, 1), "count", "n", "how many times to roll")
	f.output.register(cmd)
	f.engine.register(cmd)
	_ = cmd.Flags().MarkHidden("sample") // the flag exists
	return cmd
}

func (a *app) sample(ctx context.Context, f *sampleFlags, args []string) error {
	if f.engine.samples > 0 {
		return mistake("`savant sample` takes --count, not --sample").WithHint("for estimates from many plays, use `savant eval --sample N`")
	}
	r, err := a.ask(&f.questionFlags, args)
	if err != nil {
		return err
	}
	plays, err := r.Play(ctx, f.count)
	if err != nil {
		return err
	}
	return a.present(ctx, &f.output, view{
		text:  func(p *printer) { printPlays(p, plays) },
		json:  func() any { return plays.JSON() },
		table: func(write.Audience) *write.Table { return plays.Table() },
	})
}

func printPlays(p *printer, plays *report.Plays) {
	for _, play := range plays.All {
		for _, story := range play.Stories {
			table := report.StoryTable(story)
			table.Caption = story.Name
			_ = write.Formats()[0].Write(p, table, write.Options{Emphasis: p.bold}) // a printer takes every write
			p.gap()
		}
		events := report.Tell(play.Events)
		if len(play.Events) == 1 && value.Same(play.Events[0].Value, play.Value) {
			events = ""
		}
		p.line("%s %s", p.bold(printable(report.Key(play.Value).Text)), p.dim(bracketed(events)))
	}
}
