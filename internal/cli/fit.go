package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit"
	"github.com/savant/savant/internal/query/fit/rate"
	"github.com/savant/savant/internal/query/fit/work"
	"github.com/savant/savant/internal/table/read"
)

type fitFlags struct {
	target  string
	inputs  []string
	options work.Options
	output  outputFlags
	reading read.Options

	model, result string
	unknowns      []string
	rounding      []num.Rounding

	successes, trials string
	confidence        float64
}

func (a *app) fitCommand() *cobra.Command {
	f := fitFlags{confidence: rate.UsualConfidence}
	cmd := &cobra.Command{
		Use:   "fit FILE --target COLUMN [--inputs a,b] [--out new.savant]",
		Short: "Recover a formula, a constant or a drop rate from observations",
		Long: `Search for the plainest formula that gives a column of the file exactly, roundings included.
It names likely typos, says how well the data pin the formula down, and shows rivals that also fit.
When nothing fits, it gives the nearest curve, and exits with status 1.

With -m, find the unknown constants of your own model instead. NAME=VALUE sets its other inputs.
With --successes and --trials, estimate a chance from counts.`,
		Example: `  savant fit readings.csv --target damage --inputs level,strength --out damage.savant
  savant fit readings.csv --target damage -m guess.savant --for base --for rate
  savant fit --successes 7 --trials 1000`,
		// The search counts its own work, and the best that it has found by then is still reported.
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			limits := limitsOf(cmd)
			limits.Time = min(limits.Time, math.MaxInt64/3) * 3
			return a.begin(cmd, limits)
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.fit(cmd, &f, args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.target, "target", "", "the `COLUMN` to explain; by default the last one of numbers")
	flags.StringSliceVar(&f.inputs, "inputs", nil, "the `COLUMNS` that it depends on; by default all the others")
	f.output.register(cmd, textFormat, jsonFormat)
	flags.Lookup("out").Usage = "write the formula to a `FILE`, as a model"
	flags.Var(durationFlag(&f.options.Time, work.DefaultTime), "max-time", "how much to search, as time on one usual core; 0 for no limit")
	registerModel(cmd, &f.model)
	flags.StringSliceVar(&f.unknowns, "for", nil, "with -m, the `NAME` of an unknown; by default every input that is not set")
	flags.StringVar(&f.result, "result", "", "with -m, the `EXPR` that the target shows; by default the result of its name")
	flags.Var(&parsedFlag{"MODE", "", f.setRounding}, "rounding", "with -m, how the readings were rounded: round, floor or ceil")
	flags.StringVar(&f.successes, "successes", "", "the `COLUMN` that counts successes or, with no file, their number")
	flags.StringVar(&f.trials, "trials", "", "the `COLUMN` that counts trials or, with no file, their number")
	flags.Var(&parsedFlag{"CHANCE", "95%", f.setConfidence}, "confidence", "how surely a rate's interval holds the true chance")
	registerReading(cmd, &f.reading)
	return cmd
}

func (f *fitFlags) setRounding(text string) error {
	mode, ok := map[string]num.Rounding{"round": num.HalfAway, "floor": num.Floor, "ceil": num.Ceil}[text]
	f.rounding = []num.Rounding{mode}
	if !ok {
		return errors.New("round, floor or ceil")
	}
	return nil
}

func (f *fitFlags) setConfidence(text string) error {
	x, err := num.Parse(text)
	if err != nil {
		return errors.New("a chance such as 99%")
	}
	f.confidence = x.Float64()
	return nil
}

func (a *app) fit(cmd *cobra.Command, f *fitFlags, args []string) error {
	isRate, hasModel := f.successes != "" || f.trials != "", f.model != ""
	for _, rule := range []struct {
		flag, needs string
		applies     bool
	}{
		{"for", "with -m", hasModel}, {"result", "with -m", hasModel}, {"rounding", "with -m", hasModel},
		{"inputs", "without -m", !hasModel}, {"confidence", "with --trials", isRate}, {"model", "without --trials", !isRate},
	} {
		if cmd.Flags().Changed(rule.flag) && !rule.applies {
			return mistake("--%s only applies %s", rule.flag, rule.needs)
		}
	}
	switch {
	case isRate:
		return a.fitRates(cmd.Context(), f, args)
	case hasModel && len(args) > 0:
		return a.fitUnknowns(cmd.Context(), f, args[0], args[1:])
	case len(args) != 1:
		return mistake("`fit` takes one file of observations").WithHint("as in `savant fit readings.csv --target damage`")
	}
	records, err := a.readRecords(args[0], f.reading)
	if err != nil {
		return err
	}
	return a.fitFormula(cmd.Context(), f, records)
}

func (a *app) readRecords(path string, options read.Options) (*read.Records, error) {
	name, data, err := a.readInput(path)
	if err != nil {
		return nil, err
	}
	return read.ReadRecords(name, data, a.limited(options))
}

func (a *app) fitFormula(ctx context.Context, f *fitFlags, records *read.Records) error {
	data, err := fit.Read(records, f.target, f.inputs)
	if err != nil {
		return err
	}
	a.noteAll(data.Notes)
	f.options.Progress = a.progress.start()
	result, err := fit.Find(ctx, data, f.options)
	if err != nil {
		return err
	}
	// --out takes the model, unless its name asks for the report.
	report, modelPath := f.output, f.output.path
	if extension := strings.ToLower(filepath.Ext(modelPath)); extension == ".json" {
		modelPath = ""
	} else {
		report.path = ""
	}
	if modelPath != "-" {
		err = a.present(ctx, &report, view{
			text: func(p *printer) { printFit(p, result) },
			json: func() any { return result },
		})
	}
	switch {
	case err != nil:
		return err
	case result.Verdict == fit.Approximate:
		if modelPath != "" {
			a.note("no model was written, as nothing fits")
		}
		return errNegative
	case modelPath == "":
		return nil
	}
	model := outputFlags{formats: f.output.formats, name: textFormat, path: modelPath}
	return a.present(ctx, &model, view{code: fittedModel, text: func(p *printer) { p.WriteString(result.Model) }})
}

func printFit(p *printer, r *fit.Result) {
	sign, verdict := "=", string(r.Verdict)
	if r.Verdict == fit.Approximate {
		sign = "≈"
	}
	p.line("%s", p.bold(printable(r.Target+" "+sign+" "+r.Text)))
	for _, spelling := range r.Spellings {
		p.line("%s = %s", strings.Repeat(" ", utf8.RuneCountInString(r.Target)), printable(spelling))
	}
	p.gap()
	fmt.Fprintf(p, "%s %s\n", p.accent(strings.ToUpper(verdict[:1])+verdict[1:]+"."), printable(r.Summary[0]))
	for _, sentence := range r.Summary[1:] {
		p.line("%s", printable(sentence))
	}
	printTypos(p, r.Typos, "formula")
	if len(r.Rivals) > 0 {
		fmt.Fprintf(p, "\n%s\n", p.bold("Rivals that also fit:"))
	}
	for _, rival := range r.Rivals {
		remark := "differs only beyond the observed range"
		if rival.Differs > 0 {
			remark = fmt.Sprintf("differs at %.2g%% of the inputs in range", min(100*rival.Differs, 99))
		}
		if len(rival.Typos) > 0 {
			remark = "misses " + diag.Count(len(rival.Typos), "row") + ", " + remark
		}
		fmt.Fprintf(p, "  %s  %s\n", printable(rival.Text), p.dim("("+remark+")"))
	}
	if next := r.Next; next != nil {
		fmt.Fprintf(p, "\n%s %s\n", p.bold("Observe next:"), printable(next.Inputs.String()))
		fmt.Fprintf(p, "  There the formula gives %s, against %s.\n", next.Expected[0], diag.Join(next.Expected[1:], "and"))
	}
}

func printTypos(p *printer, typos []fit.Typo, source string) {
	if len(typos) > 0 {
		fmt.Fprintf(p, "\n%s\n", p.bold("Likely typos:"))
	}
	for _, typo := range typos {
		fmt.Fprintf(p, "  line %d (%s): reads %s, but the %s gives %s\n", typo.Line, printable(typo.Inputs.String()), typo.Published, source, typo.Expected)
	}
}
