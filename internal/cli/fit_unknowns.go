package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/fit/readings"
	"github.com/savant/savant/internal/query/fit/unknown"
)

// fitUnknowns finds constants of the user's own model. The operands after the file set its inputs.
func (a *app) fitUnknowns(ctx context.Context, f *fitFlags, path string, operands []string) error {
	model, asked, err := a.loadQuery(f.model, operands)
	if err != nil {
		return err
	}
	if len(asked.Settings) < len(operands) {
		return mistake("`fit` takes one file, and then only NAME=VALUE").WithHint("give an expression with --result")
	}
	request := unknown.Request{Target: f.target, Result: f.result, Unknowns: f.unknowns, Rounding: f.rounding, Options: f.options}
	if request.Records, err = a.readRecords(path, f.reading); err != nil {
		return err
	}
	result, err := a.request(&engineFlags{}, model, asked).Constants(ctx, request)
	if err != nil {
		return err
	}
	a.noteAll(result.Notes)
	err = a.present(ctx, &f.output, view{
		text: func(p *printer) { printUnknowns(p, result) },
		json: func() any { return result },
	})
	if err == nil && !result.Fits {
		return errNegative
	}
	return err
}

func printUnknowns(p *printer, r *unknown.Result) {
	var simplest []string
	for _, u := range r.Unknowns {
		simplest = append(simplest, printable(u.Name+"="+u.Simplest))
		if r.Fits {
			p.line("%s %s", p.bold(u.Name+":"), printable(rangesText(u.Ranges)))
		}
	}
	values := strings.Join(simplest, " ")
	p.gap()
	switch {
	case !r.Fits:
		p.line("No values of the unknowns were found that give these readings.")
		p.line("With %s the model gives %d of the %s.", values, r.Matched, diag.Count(r.Rows, "row"))
	case r.Combinations == 1:
		p.line("Only %s fits, and gives %d of the %s.", p.bold(values), r.Matched, diag.Count(r.Rows, "row"))
	default:
		p.line("The simplest that fits is %s, which gives %d of the %s.", p.bold(values), r.Matched, diag.Count(r.Rows, "row"))
		if len(r.Unknowns) > 1 {
			p.line("Each range holds for some values of the other unknowns, not for all.")
		}
	}
	if r.Fits && r.Ties > 0 {
		p.line("That takes the game to compute in floating point, which can tip the rounding in %s.", diag.Count(r.Ties, "row"))
	}
	if r.Skipped != nil {
		p.line("%s", printable(readings.Describe(r.Skipped)))
	}
	if r.Fits && r.RoundingMatters {
		p.line("The readings are taken to be rounded with %s.", r.Rounding)
	}
	p.line("%s", r.Assurance())
	printTypos(p, r.Typos, "model")
}

func rangesText(ranges []unknown.Range) string {
	texts := make([]string, len(ranges))
	for i, r := range ranges {
		switch {
		case r.From == "" && r.To == "":
			texts[i] = "anything"
		case r.From == r.To:
			texts[i] = r.From
		case r.From == "":
			texts[i] = "at most " + r.To
		case r.To == "":
			texts[i] = "at least " + r.From
		default:
			texts[i] = fmt.Sprintf("%s to %s", r.From, r.To)
		}
	}
	return diag.Join(texts, "or")
}
