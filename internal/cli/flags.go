package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
)

// parsedFlag is a flag with a reader of its own, whose error says what the flag takes.
type parsedFlag struct {
	placeholder, text string
	parse             func(text string) error
}

func (f *parsedFlag) Type() string   { return f.placeholder }
func (f *parsedFlag) String() string { return f.text }

func (f *parsedFlag) Set(text string) error {
	f.text = text
	return f.parse(text)
}

// countFlag reads a positive whole number, which may be written 1e9.
func countFlag(target *int, standard int) *parsedFlag {
	return &parsedFlag{"N", strconv.Itoa(standard), func(text string) (err error) {
		*target, err = num.ParseCount[int](text)
		return err
	}}
}

// durationFlag reads seconds, or a time with its unit. No limit, written 0, becomes negative.
func durationFlag(target *time.Duration, standard time.Duration) *parsedFlag {
	return &parsedFlag{"TIME", fmt.Sprintf("%gs", standard.Seconds()), func(text string) error {
		d, err := time.ParseDuration(text)
		if err != nil {
			d, err = time.ParseDuration(text + "s")
		}
		if err != nil || d < 0 {
			return errors.New("a time such as 30s or 5m")
		}
		*target = d
		if d == 0 {
			*target = -1
		}
		return nil
	}}
}

// sizeFlag reads megabytes, or a size with its unit, as bytes.
func sizeFlag(target *int64, standard int64) *parsedFlag {
	return &parsedFlag{"SIZE", fmt.Sprintf("%dMB", standard>>20), func(text string) error {
		digits := strings.TrimRight(strings.ToUpper(text), "KMGTIB ")
		unit := strings.TrimRight(strings.TrimSpace(strings.ToUpper(text)[len(digits):]), "IB")
		scale := map[string]float64{"K": 1 << 10, "M": 1 << 20, "G": 1 << 30, "T": 1 << 40}[unit]
		if digits == text {
			scale = 1 << 20
		}
		n, err := strconv.ParseFloat(digits, 64)
		if bytes := n * scale; err == nil && bytes >= 1 && bytes < 1<<62 {
			*target = int64(bytes)
			return nil
		}
		return errors.New("a size such as 500MB or 4GB")
	}}
}

// engineFlags say how the work is done, and how much of it may be.
type engineFlags struct {
	options query.Request
	samples int
}

func (f *engineFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.options.Float, "float", false, "work out chances in floating point: faster, but not exact")
	flags.BoolVar(&f.options.Exact, "exact", false, "work in fractions wherever they fit the limits, even for a figure that is rounded")
	flags.Var(countFlag(&f.samples, 0), "sample", "estimate chances from this many random plays")
	flags.Uint64Var(&f.options.Seed, "seed", 0, "the `N` that decides the random plays")
	refuseTogether(cmd, "float", "sample")
	refuseTogether(cmd, "exact", "float")
	refuseTogether(cmd, "exact", "sample")
	registerLimits(cmd, &f.options.Limits, "time for one answer; 0 for no limit")
}

// registerLimits takes what limits already holds for their defaults.
func registerLimits(cmd *cobra.Command, limits *budget.Limits, timeUsage string) {
	flags, standard := cmd.Flags(), limits.OrDefault()
	limit := func(name budget.Limit, flag *parsedFlag, usage string) { flags.Var(flag, "max-"+string(name), usage) }
	limit(budget.Time, durationFlag(&limits.Time, standard.Time), timeUsage)
	limit(budget.Outcomes, countFlag(&limits.Outcomes, standard.Outcomes), "outcomes of a distribution, or items of a list")
	limit(budget.States, countFlag(&limits.States, standard.States), "combinations of variables held at once")
	limit(budget.Digits, countFlag(&limits.Digits, standard.Digits), "digits of an exact number")
	limit(budget.Memory, sizeFlag(&limits.Memory, standard.Memory), "memory for one distribution or chain")
	limit(budget.Recursion, countFlag(&limits.Recursion, standard.Recursion), "calls inside one another")
	limit(budget.Depth, countFlag(&limits.Depth, standard.Depth), "how far a distribution with no end is followed")
}

// request returns what the flags say of a question on a model, and starts the progress bar's clock.
func (a *app) request(f *engineFlags, model *resolve.Model, asked sweep.Query) query.Request {
	r := f.options
	r.Model, r.Query, r.Samples, r.Progress = model, asked, int64(f.samples), a.progress.start()
	return r
}

// ask loads a command's model, and makes the request that its flags and operands say.
func (a *app) ask(f *questionFlags, operands []string) (query.Request, error) {
	model, asked, err := a.loadQuery(f.model, operands)
	if err != nil {
		return query.Request{}, err
	}
	f.output.isSampled = f.engine.samples > 0
	return a.request(&f.engine, model, asked).Shown(f.style, f.output.format().Audience), nil
}

func registerStyle(cmd *cobra.Command, style *report.Style) {
	cmd.Flags().BoolVar(&style.Fraction, "fraction", false, "write numbers as exact fractions")
	cmd.Flags().Var(&parsedFlag{"N", "", style.SetPlaces}, "digits", "write numbers with this many decimal places")
	refuseTogether(cmd, "fraction", "digits")
}

// refuseTogether makes it a mistake to give both of two flags.
func refuseTogether(cmd *cobra.Command, first, second string) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case cmd.Flags().Changed(first) && cmd.Flags().Changed(second):
			return mistake("--%s and --%s cannot be used together", first, second).WithHint("leave one out")
		case earlier != nil:
			return earlier(cmd, args)
		}
		return nil
	}
}

// runWith returns the RunE of a command whose flags are gathered in one value.
func runWith[Flags any](run func(context.Context, *Flags, []string) error, f *Flags) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error { return run(cmd.Context(), f, args) }
}
