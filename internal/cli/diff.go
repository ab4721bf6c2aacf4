package cli

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/diff"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

type diffFlags struct {
	questionFlags
	patch query.Patch
	look  diff.Look
}

func (a *app) diffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW [EXPR...] [NAME=VALUE...] [--rows AXIS]",
		Short: "Say what a patch changed",
		Long: `Compare two versions, and say which rules, data rows and results changed, and by how much.
OLD and NEW are two models, or two data files. With -m, the files are two versions of one of that model's tables.
With no expression, compare the results that the models mark with "show". The status is 1 if anything changed.`,
		Example: `  savant diff crawl/spells-0.16 crawl/spells-0.34 shown_percent --rows spell --top 10
  savant diff -m combat.savant items-1.0.json items-1.1.json dps --rows weapon --format wikitext`,
		RunE: runWith(a.diff, &f),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.patch.Rows, "rows", nil, "an `AXIS` to compare the results along, as in a table")
	flags.Var(countFlag(&f.look.Top, 0), "top", "list only this many cases of each result: those that changed most")
	flags.BoolVar(&f.look.Labels, "labels", false, "use the models' labels, in place of their names")
	flags.BoolVar(&f.patch.KeepGoing, "keep-going", false, "mark a case that fails, and go on")
	for _, side := range []diff.Side{diff.Old, diff.New} {
		flags.Var(settingFlag(&f.patch.Own[side]), side.String(), "set an input or a data table in the "+side.String()+" version alone")
	}
	f.register(cmd)
	flags.Var(countFlag(&f.patch.MaxCases, sweep.MostHeld), "max-cells", "cases to compare")
	cmd.ValidArgsFunction = completeModel
	return cmd
}

// settingFlag reads a `NAME=VALUE` each time that it is given.
func settingFlag(target *[]resolve.Setting) *parsedFlag {
	return &parsedFlag{"NAME=VALUE", "", func(text string) error {
		settings := sweep.ParseQuery([]string{text}).Settings
		if settings == nil {
			return errors.New("a setting such as level=3")
		}
		*target = append(*target, settings...)
		return nil
	}}
}

func (a *app) diff(ctx context.Context, f *diffFlags, args []string) error {
	if len(args) < 2 {
		return mistake("give the two versions to compare").WithHint("write `savant diff OLD NEW`, with two models or two data files")
	}
	asked := sweep.ParseQuery(args[2:])
	if err := refuseMisplaced(asked.Expressions, args[0]); err != nil {
		return err
	}
	models, err := a.loadVersions(f.model, args[:2])
	if err != nil {
		return err
	}
	for _, setting := range slices.Concat(asked.Settings, f.patch.Own[diff.Old], f.patch.Own[diff.New]) {
		a.filesRead = append(a.filesRead, setting.Value) // in case it names a data file
	}
	f.patch.Old, f.look.Style = models[diff.Old], f.style
	f.output.isSampled = f.engine.samples > 0
	format := f.output.format()
	changes, err := a.request(&f.engine, models[diff.New], asked).Shown(f.style, format.Audience).Diff(ctx, f.patch)
	if err != nil {
		return err
	}
	err = a.present(ctx, &f.output, view{whole: func(w io.Writer, options write.Options) error { return changes.Write(w, format, f.look, options) }})
	if err != nil {
		return err
	}
	a.noteAll(changes.Notes)
	if !changes.IsEmpty() {
		return errNegative
	}
	return nil
}

// loadVersions loads two models, or one model with each of two data files. With no model, the files are compared by themselves.
func (a *app) loadVersions(name string, versions []string) (models [2]*resolve.Model, err error) {
	var base *resolve.Model
	switch {
	case name != "":
		base, err = a.loadModel(name)
	case isDataFile(versions[0]) && isDataFile(versions[1]):
		base, err = a.source().Parse("", "data Data from "+value.Text(filepath.ToSlash(versions[0])).Literal())
	case isDataFile(versions[0]) || isDataFile(versions[1]):
		err = mistake("a model cannot be compared with a data file").WithHint("write `savant diff -m MODEL OLD NEW`, where OLD and NEW are data files")
	default:
		for i := 0; i < len(models) && err == nil; i++ {
			models[i], err = a.loadModel(versions[i])
		}
		return models, err
	}
	table := ""
	for _, setting := range sweep.ParseQuery(versions).Settings {
		table = setting.Name
	}
	for i := 0; i < len(models) && err == nil; i++ {
		file := strings.TrimPrefix(versions[i], table+"=")
		if strings.HasSuffix(file, modelExtension) {
			return models, mistake("with -m, the two versions are data files").WithHint("to compare two models, leave out -m")
		}
		if table == "" {
			table, err = query.TableFor(base, file)
		}
		if err == nil {
			models[i], err = a.loaded(base.WithData([]resolve.Setting{{Name: table, Value: file}}))
		}
	}
	return models, err
}

func isDataFile(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".json", ".jsonl", ".xlsx"}, strings.ToLower(filepath.Ext(path)))
}
