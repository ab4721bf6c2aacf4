package cli

import (
	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/query/solve"
	"github.com/savant/savant/internal/table/write"
)

func (a *app) weightsCommand() *cobra.Command {
	var f searchFlags
	var headings headingFlags
	var by solve.Ranking
	cmd := &cobra.Command{
		Use:   "weights -m MODEL EXPR [--for INPUT...] [--cost EXPR] [NAME=VALUE...]",
		Short: "Rank inputs by what more of each is worth",
		Long: `Raise each input, with the others as they are, until the result changes. List the least rise
that changes it, and what that gains. The input that gains most for each point comes first.`,
		Example: `  savant weights -m crawl/spells-0.16 shown_percent --lower-is-better --for intelligence --for spellcasting`,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.ask(&f.questionFlags, args)
			if err != nil {
				return err
			}
			weights, err := r.Weights(cmd.Context(), f.request, by)
			if err != nil {
				return err
			}
			defer a.noteSearch(&f, weights.Accuracy, weights.CloseCalls)
			return a.present(cmd.Context(), &f.output, view{
				json: func() any { return weights.JSON() },
				table: func(audience write.Audience) *write.Table {
					table := weights.Table(f.style, audience, headings.labels)
					table.Caption = headings.caption
					return table
				},
			})
		},
	}
	cmd.Flags().StringArrayVar(&f.request.For, "for", nil, "an input or a definition to raise, or an `AXIS` of its values; by default every input that is a number")
	cmd.Flags().StringVar(&by.Cost, "cost", "", "rank by the gain for each unit of `EXPR`")
	cmd.Flags().BoolVar(&by.LowerIsBetter, "lower-is-better", false, "put first the input that lowers the result most")
	headings.register(cmd)
	f.questionFlags.register(cmd)
	completeFlag(cmd, "for", completeAxis)
	return cmd
}
