package cli

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/seqs"
	"github.com/savant/savant/internal/query/fit/rate"
)

// fitRates estimates chances from the columns of a file or, with no file, from the numbers in the flags.
func (a *app) fitRates(ctx context.Context, f *fitFlags, paths []string) error {
	successes := cmp.Or(f.successes, f.target)
	if successes == "" || f.trials == "" || len(paths) > 1 {
		return mistake("a rate needs both --successes and --trials, and at most one file").
			WithHint("as in `savant fit --successes 7 --trials 1000`, or `savant fit drops.csv --successes drops --trials kills`")
	}
	counts, err := a.readCounts(f, successes, paths)
	if err != nil {
		return err
	}
	estimates := make([]rate.Estimate, len(counts))
	for i, count := range counts {
		if estimates[i], err = count.Estimate(f.confidence); err != nil {
			return err
		}
	}
	return a.present(ctx, &f.output, view{
		text: func(p *printer) {
			for _, e := range estimates {
				printRate(p, e)
			}
		},
		json: func() any { return map[string]any{"rates": estimates} },
	})
}

func (a *app) readCounts(f *fitFlags, successes string, paths []string) ([]rate.Count, error) {
	if len(paths) == 1 {
		records, err := a.readRecords(paths[0], f.reading)
		if err != nil {
			return nil, err
		}
		counts, notes, err := rate.Read(records, successes, f.trials, f.inputs)
		a.noteAll(notes)
		return counts, err
	}
	hits, errHits := strconv.ParseInt(successes, 10, 64)
	tries, errTries := strconv.ParseInt(f.trials, 10, 64)
	if errHits != nil || errTries != nil {
		return nil, mistake("with no file, --trials and --successes take whole numbers")
	}
	return []rate.Count{{Successes: hits, Trials: tries}}, nil
}

func printRate(p *printer, e rate.Estimate) {
	digits := max(3, 2+int(math.Log10(e.High/(e.High-e.Low)))) // enough to tell the ends apart
	figure := func(x float64) string {
		if x >= math.Pow10(digits) {
			return num.FromFloat(x).Decimal(0)
		}
		return num.FromFloat(x).Significant(digits)
	}
	confidence := num.FromFloat(100 * e.Confidence).Significant(10)
	odds := func(fraction string) string {
		if fraction == "1" {
			fraction = "1/1"
		}
		return strings.Replace(fraction, "/", " in ", 1)
	}
	p.gap()
	if e.Label != "" {
		p.line("%s", p.bold(printable(e.Label)))
	}
	p.line("%d in %s is %s%%.", e.Successes, diag.Count(int(e.Trials), "trial"), figure(100*float64(e.Successes)/float64(e.Trials)))
	if e.Successes == 0 {
		p.line("With %s%% confidence, the chance is at most %s%% (1 in %s).", confidence, figure(100*e.High), figure(1/e.High))
		return
	}
	p.line("With %s%% confidence, the chance is from %s%% to %s%% (1 in %s to 1 in %s).",
		confidence, figure(100*e.Low), figure(100*e.High), figure(1/e.Low), figure(1/e.High))
	others := seqs.Map(e.Others, odds)
	p.line("The simplest odds in that range are %s; next come %s.", p.bold(odds(e.Simplest)), diag.Join(others, "and"))
}
