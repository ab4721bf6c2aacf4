package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/sweep"
)

const modelExtension = ".savant"

// testRun is the outcome of `savant test`.
type testRun struct {
	Checked  int           `json:"checked"`
	Passed   int           `json:"passed"`
	Failures []testFailure `json:"failures"`
	Models   []testedModel `json:"models"`
}

type testedModel struct {
	Name    string `json:"name"`
	Checked int    `json:"checked"`
	Passed  int    `json:"passed"`
	Error   string `json:"error,omitempty"` // why the model could not be tested
}

type testFailure struct {
	File    string        `json:"file"`
	Line    int           `json:"line"`
	Label   string        `json:"label,omitempty"`
	Check   string        `json:"check"`
	Outcome query.Outcome `json:"outcome"`
	Detail  string        `json:"detail,omitempty"`
}

func (a *app) testCommand() *cobra.Command {
	var f questionFlags
	cmd := &cobra.Command{
		Use:   "test MODEL... [NAME=VALUE...]",
		Short: "Run the check lines of models",
		Long: `Run the "check" lines of each model: a file, a built-in name, or every model in a folder.
The exit status is 1 if a check fails or is undecided, or if there is nothing to check.`,
		Example: `  savant test cleric.savant
  savant test models/ crawl/spells-0.16`,
		ValidArgsFunction: completeModel,
		RunE: func(cmd *cobra.Command, args []string) error {
			asked := sweep.ParseQuery(args)
			if f.model != "" {
				asked.Expressions = append(asked.Expressions, f.model)
			}
			if len(asked.Expressions) == 0 {
				return mistake("there is no model to test").WithHint("name a file, a folder or a built-in model")
			}
			names, err := expandFolders(asked.Expressions)
			if err != nil {
				return err
			}
			return a.test(cmd.Context(), &f, names, asked.Settings)
		},
	}
	registerModel(cmd, &f.model)
	f.output.register(cmd, textFormat, jsonFormat)
	f.engine.register(cmd)
	return cmd
}

// test goes on past a model or a check that cannot be run, and reports those mistakes at the end.
func (a *app) test(ctx context.Context, f *questionFlags, names []string, settings []resolve.Setting) error {
	run := testRun{Failures: []testFailure{}, Models: []testedModel{}}
	var mistakes diag.List
	for _, name := range names {
		tested := testedModel{Name: name}
		model, err := a.loadModel(name)
		if err == nil {
			err = run.check(ctx, &tested, a.request(&f.engine, model, sweep.Query{Settings: settings}))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			mistakes.Add(err)
			tested.Error = diag.All(err)[0].Message
		}
		run.Checked, run.Passed = run.Checked+tested.Checked, run.Passed+tested.Passed
		run.Models = append(run.Models, tested)
	}
	a.filesRead = append(a.filesRead, names...) // those that did not load too
	if err := a.present(ctx, &f.output, view{text: run.print, json: func() any { return run }}); err != nil {
		return err
	}
	switch {
	case len(mistakes) > 0:
		return mistakes
	case run.Checked == 0:
		a.note("nothing was checked; a model's tests are lines such as `check damage(level = 1) == 6`")
		return errNegative
	case run.Passed < run.Checked:
		return errNegative
	}
	return nil
}

func (r *testRun) check(ctx context.Context, tested *testedModel, request query.Request) error {
	verdicts, err := request.Test(ctx)
	if err != nil {
		return err
	}
	tested.Checked = len(verdicts)
	var mistakes diag.List
	for _, v := range verdicts {
		if v.Outcome == query.Passed {
			tested.Passed++
			continue
		}
		mistakes.Add(v.Err)
		line, _ := v.Span.Position()
		r.Failures = append(r.Failures, testFailure{v.Span.File.Name, line, v.Label, v.Span.Source(), v.Outcome, v.Detail})
	}
	return mistakes.Err()
}

func (r *testRun) print(p *printer) {
	for _, f := range r.Failures {
		heading := strings.TrimSuffix(p.bad(string(f.Outcome))+": "+printable(f.Label), ": ")
		p.line("%s %s", p.bold(fmt.Sprintf("%s:%d:", printable(f.File), f.Line)), heading)
		for line := range strings.Lines(printable(strings.TrimSpace(f.Check + "\n" + f.Detail))) {
			p.line("  %s", strings.TrimSuffix(line, "\n"))
		}
		p.gap()
	}
	for _, m := range r.Models {
		status, summary := p.good("ok  "), diag.Count(m.Checked, "check")+" passed"
		switch {
		case m.Passed < m.Checked:
			status, summary = p.bad("FAIL"), fmt.Sprintf("%d of %s", m.Passed, summary)
		case m.Error != "":
			status, summary = p.bad("FAIL"), "cannot be run"
		case m.Checked == 0:
			status, summary = p.dim("none"), "no checks"
		}
		p.line("%s  %s: %s", status, printable(m.Name), summary)
	}
}

// expandFolders replaces each folder with the models in it, at any depth but not in hidden folders.
func expandFolders(paths []string) ([]string, error) {
	var names []string
	for _, root := range paths {
		if info, err := os.Stat(root); err != nil || !info.IsDir() {
			names = append(names, root)
			continue
		}
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			hidden := path != "." && entry != nil && strings.HasPrefix(entry.Name(), ".")
			switch {
			case err != nil:
				return fileError("read", filepath.Join(root, path), err)
			case hidden && entry.IsDir():
				return fs.SkipDir
			case !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), modelExtension):
				names = append(names, filepath.Join(root, path))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.Compact(names), nil
}
