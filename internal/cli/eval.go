package cli

import (
	"bufio"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

const (
	mostOutcomeRows  = 100
	barWidth         = 36
	mostDrawnUnasked = 2 // a model with more random results has them summed up, a line each
)

func (a *app) evalCommand() *cobra.Command {
	var f questionFlags
	var plot plotFlags
	cmd := &cobra.Command{
		Use:   "eval [-m MODEL] [EXPR...] [NAME=VALUE...]",
		Short: "Work out a number or a distribution",
		Long: `Work out each expression: a number, or a distribution as bars with its mean and quantiles.
With no expression, give all the results that the model marks with "show".
NAME=VALUE sets an input, or replaces any definition with a value or an expression.`,
		Example: `  savant eval 4d6kh3
  savant eval 'prob(2d20kh1 + 5 >= 18)' --fraction
  savant eval -m crawl/spells-0.16 'spell=Fire Storm' intelligence=32
  savant eval -m crawl/deep-dwarf shave xl=15 --format csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.ask(&f, args)
			if err != nil {
				return err
			}
			answers, notes, err := r.Overview(cmd.Context())
			if err != nil {
				return err
			}
			defer a.noteAll(append(report.Notes(answers), notes...))
			if err := plot.drawAnswers(cmd.Context(), answers, f.output.path); err != nil {
				return err
			}
			// A table of one distribution has no place for its accuracy.
			format, first := f.output.format().Name, answers[0]
			if format != textFormat && format != jsonFormat && len(answers) == 1 && first.Dist != nil && first.Accuracy != num.Exact {
				a.note("this is not exact, but " + first.Remark(f.style))
			}
			return a.present(cmd.Context(), &f.output, answersView(answers, f.style, len(r.Expressions)))
		},
	}
	f.register(cmd)
	plot.register(a, cmd, string(report.Exactly), string(report.AtLeast), string(report.AtMost))
	return cmd
}

// answersView shows the answer to one expression without its name. Any other number of expressions gives a list.
func answersView(answers []report.Answer, style report.Style, expressions int) view {
	alone := expressions == 1
	return view{
		text: func(p *printer) {
			if alone && answers[0].Label == "" {
				printAlone(p, answers[0], style)
			} else {
				printAnswers(p, answers, style, expressions > 0 || countRandom(answers) <= mostDrawnUnasked)
			}
		},
		longJSON: func(w io.Writer) error { return writeAnswersJSON(w, answers, style, alone) },
		table:    func(audience write.Audience) *write.Table { return report.Table(answers, style, audience) },
	}
}

func writeAnswersJSON(out io.Writer, answers []report.Answer, style report.Style, alone bool) error {
	w := bufio.NewWriter(out) // which keeps its first error, and so needs no check after each part
	before, after := `{"results":[`, "]}\n"
	if alone {
		before, after = "", "\n"
	}
	for _, answer := range answers {
		_, _ = w.WriteString(before)
		if err := answer.WriteJSON(w, style); err != nil {
			return err
		}
		before = ","
	}
	_, _ = w.WriteString(after)
	return w.Flush()
}

func printAlone(p *printer, answer report.Answer, style report.Style) {
	if answer.Dist != nil {
		printDistribution(p, answer, style)
		return
	}
	p.line("%s %s", p.bold(printable(answer.Figure(style).Text)), p.dim(bracketed(answer.Remark(style))))
}

func countRandom(answers []report.Answer) int {
	count := 0
	for _, answer := range answers {
		if answer.Dist != nil {
			count++
		}
	}
	return count
}

// printAnswers gives each answer a line, except for the random ones that it draws after them.
func printAnswers(p *printer, answers []report.Answer, style report.Style, draw bool) {
	var rows [][]string
	var drawn []report.Answer
	for _, answer := range answers {
		if draw && answer.Dist != nil {
			drawn = append(drawn, answer)
			continue
		}
		figure := strings.TrimSpace(answer.Summary(style) + " " + bracketed(answer.Remark(style)))
		rows = append(rows, []string{answer.Heading(), figure, answer.Description})
	}
	p.columns("", write.Columns{{}, {Paint: p.bold}, {Paint: p.dim}}, rows)
	for _, answer := range drawn {
		p.gap()
		p.columns("", write.Columns{{Paint: p.bold}, {Paint: p.dim}}, [][]string{{answer.Heading(), answer.Description}})
		printDistribution(p, answer, style)
	}
}

func printDistribution(p *printer, answer report.Answer, style report.Style) {
	d := answer.Distribution(style, mostOutcomeRows)
	shares := make([]float64, len(d.Rows))
	for i, row := range d.Rows {
		shares[i] = row.Exactly.Float64()
	}
	tallest := slices.Max(shares)

	rows := [][]string{{"value", "exactly"}}
	if d.Ordered {
		rows[0] = append(rows[0], "at least", "at most")
	}
	rounded := false
	for i, row := range d.Rows {
		exactly := style.Chance(row.Exactly, answer.Accuracy)
		rounded = rounded || exactly.Rounded
		cells := []string{row.Label, exactly.Text, "", "", bar(shares[i]/tallest, barWidth)}
		if d.Ordered {
			cells[2], cells[3] = style.Chance(row.AtLeast, answer.Accuracy).Text, style.Chance(row.AtMost, answer.Accuracy).Text
		}
		rows = append(rows, cells)
	}
	p.columns("", write.Columns{{Right: d.Ordered}, {Right: true}, {Right: true}, {Right: true}, {Paint: p.accent}}, rows)

	p.gap()
	if len(d.Statistics) > 0 {
		p.line("%s", joinStatistics(p, d.Statistics, " "))
	}
	if len(d.Quantiles) > 0 {
		p.line("quantiles %s", joinStatistics(p, d.Quantiles, ": "))
	}
	p.line("%s", p.dim(distributionFootnote(answer.Remark(style), rounded, d.Merged)))
}

func distributionFootnote(remark string, rounded, merged bool) string {
	parts := []string{"exact"}
	switch {
	case remark != "":
		parts[0] = printable(remark)
	case rounded:
		parts[0] = "exact, with percentages rounded (--fraction gives them in full)"
	}
	if merged {
		parts = append(parts, "rows are merged (--format csv gives every outcome)")
	}
	return strings.Join(parts, "; ")
}

func joinStatistics(p *printer, statistics []report.Statistic, separator string) string {
	parts := make([]string, len(statistics))
	for i, s := range statistics {
		parts[i] = s.Name + separator + p.bold(s.Marked())
	}
	return strings.Join(parts, ", ")
}

func bracketed(remark string) string {
	if remark == "" {
		return ""
	}
	return "(" + printable(remark) + ")"
}
