package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/audit"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/read"
)

type checkFlags struct {
	questionFlags
	reading     read.Options
	maps        []string
	strict      bool
	fix, dryRun bool
}

func (a *app) checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check -m MODEL FILE [NAME=VALUE...]",
		Short: "Check a published page or table against a model",
		Long: `Compare every cell of a page's tables with the model, at the precision that the cell shows.
FILE is wikitext, HTML, Markdown, BBCode, plain text, CSV, TSV, JSON or xlsx, or - for standard input.
NAME=VALUE sets an input that the tables do not give.

The exit status is 1 if a cell is wrong or in doubt, or if nothing could be checked.
With --strict, it is also 1 if the page has a column or a table that the model says nothing about.`,
		Example: `  savant check -m crawl/spells-0.16 page.wiki
  savant check -m adventurequest/guest visia.csv --map 'Stat bonus=stat_pct'
  savant check -m cleric.savant guide.md intelligence=32 --fix`,
		RunE: runWith(a.check, &f),
	}
	registerModel(cmd, &f.model)
	flags := cmd.Flags()
	f.registerMatching(cmd)
	flags.BoolVar(&f.fix, "fix", false, "show the changes, then rewrite the wrong cells in FILE, or in --out")
	flags.BoolVar(&f.dryRun, "dry-run", false, "with --fix, only show the changes")
	f.output.register(cmd, textFormat, jsonFormat)
	registerReading(cmd, &f.reading)
	f.engine.register(cmd)
	return cmd
}

func (a *app) check(ctx context.Context, f *checkFlags, args []string) error {
	asked := sweep.ParseQuery(args)
	path := "-"
	switch files := asked.Expressions; {
	case f.model == "":
		return mistake("there is no model to check against").WithHint("name one with -m; `savant list` shows the built-in ones")
	case len(files) > 1:
		return mistake("check takes one file, not %d", len(files)).WithHint("an input is set as NAME=VALUE, with no spaces")
	case f.dryRun && !f.fix:
		return mistake("--dry-run goes with --fix")
	case len(files) == 1:
		path = files[0]
	case isTerminal(a.stdin):
		return mistake("there is no file to check").WithHint("name one, or - to paste a table")
	}
	model, err := a.loadModel(f.model)
	if err != nil {
		return err
	}
	request := audit.Request{Reading: a.limited(f.reading), Maps: f.maps}
	if request.Name, request.Data, err = a.readInput(path); err != nil {
		return err
	}
	question := a.request(&f.engine, model, asked)
	found, err := question.Check(ctx, request)
	if err != nil {
		return err
	}
	if f.fix {
		return a.fix(ctx, f, path, question, request, found)
	}
	if err := a.present(ctx, &f.output, checkView(found, nil, a.word)); err != nil {
		return err
	}
	return a.checkStatus(f, found)
}

// registerMatching adds the flags that `check` and `wiki check` share.
func (f *checkFlags) registerMatching(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.maps, "map", nil, "say what a header means, as `Header=EXPR`; with no EXPR, leave it out")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "fail if anything is skipped, but for what --map leaves out")
}

func (a *app) checkStatus(f *checkFlags, found *audit.Report) error {
	if !found.Passed() {
		return errNegative
	}
	if f.strict && unchecked(found) != "" {
		a.note("--strict allows no skips; leave a column out with --map 'Header=', or pick one table with --table N")
		return errNegative
	}
	return nil
}

// fix shows the report and the changes before it writes. When the page goes to standard output, they go to standard error.
func (a *app) fix(ctx context.Context, f *checkFlags, path string, question query.Request, request audit.Request, found *audit.Report) error {
	fix, err := question.Mend(ctx, request, found)
	target, shown := path, a.stdout
	if f.output.path != "" {
		target, f.output.path = f.output.path, ""
	}
	if target == "-" && !f.dryRun {
		shown = a.stderr
	}
	if failure := checkView(found, fix, a.word).write(shown, shown.palette, &f.output); failure != nil {
		return failure
	}
	switch {
	case err != nil:
		return err
	case f.dryRun:
		return a.checkStatus(f, found)
	case target == "-":
		_, err = a.stdout.Write(fix.Data)
	case fix.Cells > 0 || target != path:
		err = cmp.Or(a.refuseSource(target, question.Model.Files), refuseChanged(path, request.Data), refuseForeign(target, ownCopyOf(request.Data)))
		if err == nil && target == path {
			err = saveFile(ctx, target, fix.Data)
		} else if err == nil {
			err = a.replaceOutput(ctx, target, writing(fix.Data))
		}
		if err == nil {
			a.note(fmt.Sprintf("rewrote %s in %s", diag.Count(fix.Cells, "cell"), target))
		}
	}
	if err != nil {
		return err
	}
	if left := len(fix.After.Wrong); left > 0 {
		a.note(fmt.Sprintf("left %s to mend by hand, as the right text is not certain", diag.Count(left, "wrong cell")))
	}
	return a.checkStatus(f, fix.After)
}
