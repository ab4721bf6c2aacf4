package cli

// Anyone may have written a page, so a marker is a command line with less
// power: it chooses among the models that the user gave, names no file, and
// cannot raise a limit.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/publish/marker"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

// markerFlags are all that a marker may use. A new flag is refused until it is listed here.
var markerFlags = []string{
	"model", "format", "fraction", "digits", "float", "sample", "seed",
	"rows", "cols", "pages", "caption", "labels", "transpose", "wrap", "colour",
}

// pageLimits are lower than a user's own. The time is for a whole page.
var pageLimits = budget.Limits{Time: time.Minute, Outcomes: 1_000_000, States: 1_000_000, Digits: 20_000, Memory: 256 << 20}

const (
	mostMarkerCells = 100_000
	mostPageBytes   = 16 << 20 // that the markers of one page may give
)

// refresher works out markers.
type refresher struct {
	names    []string
	models   []*resolve.Model
	limits   budget.Limits
	maxCells int
}

func (r *refresher) register(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVarP(&r.names, "model", "m", nil, "a `MODEL` that markers may use; the first is for those that name none")
	completeFlag(cmd, "model", completeModel)
}

func (r *refresher) registerLimits(cmd *cobra.Command) {
	r.limits, r.maxCells = pageLimits, mostMarkerCells
	registerLimits(cmd, &r.limits, "time for one page; 0 for no limit")
	cmd.Flags().Var(countFlag(&r.maxCells, mostMarkerCells), "max-cells", "cells of one table")
}

func (r *refresher) load(a *app) error {
	if len(r.names) == 0 {
		r.names = []string{""}
	}
	for _, name := range r.names {
		model, err := a.loadModel(name)
		if err != nil {
			return err
		}
		r.models = append(r.models, model)
	}
	return nil
}

// choose finds a model by the name that the user gave it, or by the last part of that.
func (r *refresher) choose(name string) (*resolve.Model, error) {
	if i := slices.Index(r.names, name); i >= 0 || name == "" {
		return r.models[max(i, 0)], nil
	}
	var found []*resolve.Model
	for i, given := range r.names {
		if last := path.Base(filepath.ToSlash(given)); name == last || name+".savant" == last {
			found = append(found, r.models[i])
		}
	}
	if len(found) != 1 {
		return nil, mistake("a marker can use only a model that is given on the command line, which `%s` is not", name).
			WithHint("if you trust it, add it with -m")
	}
	return found[0], nil
}

// pageWork is the refreshing of one page.
type pageWork struct {
	*refresher
	app  *app
	page *marker.Page
	room int // the bytes that its markers may still give
}

// refresh puts fresh text in every marker, or lists the mistakes in all of them.
func (r *refresher) refresh(ctx context.Context, a *app, page *marker.Page) error {
	limited := ctx
	if r.limits.Time > 0 {
		var cancel func()
		limited, cancel = context.WithTimeout(ctx, r.limits.Time)
		defer cancel()
	}
	w := pageWork{r, a, page, mostPageBytes}
	var mistakes diag.List
	for _, m := range page.Markers {
		err := w.fill(limited, m)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case limited.Err() != nil:
			return append(mistakes, diag.Errorf(m.Command, "this page takes longer than %v", r.limits.Time).WithHint("ask for less").WithRemedy(diag.Raise(budget.Time)))
		case err != nil:
			mistakes = append(mistakes, atMarker(m, diag.All(err)[0]))
		}
		const mostMistakes = 20
		if len(mistakes) == mostMistakes || w.room < 0 {
			break
		}
	}
	return mistakes.Err()
}

// atMarker places a mistake in the page: at the word that it is about, if that can be found.
func atMarker(m *marker.Marker, err *diag.Error) *diag.Error {
	if err.Span.File == m.Command.File {
		return err
	}
	placed := *err
	placed.Span = m.Command
	if inner := err.Span; inner.File != nil {
		if at := strings.Index(m.Command.Source(), inner.File.Text); at >= 0 {
			placed.Span.Start, placed.Span.End = m.Command.Start+at+inner.Start, m.Command.Start+at+inner.End
		} else {
			placed.Notes = append([]diag.Note{{Span: inner, Message: "it arises here"}}, err.Notes...)
		}
	}
	return &placed
}

// parseMarker reads a marker's words with the flags of the command that it names.
func parseMarker(words []string) (f *tableFlags, operands []string, err error) {
	f = &tableFlags{}
	cmd := &cobra.Command{Hidden: true}
	switch cmd.Use = cmp.Or(append(words, "")[0], "nothing"); cmd.Use {
	case "table":
		f.register(cmd)
	case "eval":
		f.questionFlags.register(cmd)
	default:
		return nil, nil, mistake("a marker starts with `eval` or `table`, not with `%s`", cmd.Use).Suggest(cmd.Use, []string{"eval", "table"})
	}
	root := &cobra.Command{Use: "savant"}
	root.AddCommand(cmd)
	if err := cmd.ParseFlags(separateOperands(root, words)[1:]); err != nil {
		return nil, nil, explainMarkerFlag(cmd, err)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(markerFlags, flag.Name) {
			err = mistake("a marker cannot use --%s", flag.Name).WithHint("a page may name no file and raise no limit, since anyone may have written it")
		}
	})
	return f, cmd.Flags().Args(), cmp.Or(err, cmd.PreRunE(cmd, nil)) // which refuses flags that conflict
}

// explainMarkerFlag offers only the flags that a marker may use, as a marker has no --help.
func explainMarkerFlag(cmd *cobra.Command, err error) error {
	name := "help"
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name = unknown.GetSpecifiedName()
	} else if !errors.Is(err, pflag.ErrHelp) {
		return explainFlagError(cmd, err)
	}
	var allowed []string
	for _, flag := range markerFlags {
		if cmd.Flags().Lookup(flag) != nil {
			allowed = append(allowed, "--"+flag)
		}
	}
	return mistake("`%s` has no flag --%s in a marker", cmd.Use, name).
		WithHint("it may use %s", strings.Join(allowed, ", ")).Suggest("--"+name, allowed)
}

func (w *pageWork) fill(ctx context.Context, m *marker.Marker) error {
	f, operands, err := parseMarker(m.Words)
	if err != nil {
		return err
	}
	model, err := w.choose(f.model)
	if err != nil {
		return err
	}
	query := sweep.ParseQuery(operands)
	for _, setting := range query.Settings {
		if target := model.Definition(setting.Name); target != nil && target.Kind == ir.DefData {
			return mistake("a marker cannot replace the data table `%s`", setting.Name).WithHint("a page may name no file, since anyone may have written it")
		}
	}
	markup := string(w.page.Markup)
	if f.output.name = cmp.Or(f.output.name, markup); f.output.name != markup && (markup != "markdown" || f.output.name != "html") {
		return mistake("this page is %s, so it cannot hold %s", markup, f.output.name).WithHint("leave out --format")
	}
	f.engine.options.Limits, f.layout.MaxCells = w.limits, w.maxCells
	options := w.app.startWork(&f.engine, f.style)
	if m.Words[0] == "eval" {
		return w.fillAnswer(ctx, m, f, model, query, options)
	}
	table, err := w.app.request(&f.engine, model, query).Shown(f.style, write.People).Table(ctx, f.table())
	if err != nil {
		return err
	}
	if err := w.putTable(m, &table.Table, &f.output); err != nil {
		return err
	}
	for _, note := range table.Notes() {
		w.note(m, note.Words(w.app.word))
	}
	return w.page.CheckOverwrite(m, false)
}

// fillAnswer gives one figure. Where the marker has lines of its own, several answers or a distribution give a table.
func (w *pageWork) fillAnswer(ctx context.Context, m *marker.Marker, f *tableFlags, model *resolve.Model, query sweep.Query, options eval.Options) error {
	answers, err := query.Answer(ctx, model, options)
	if err != nil {
		return err
	}
	for _, answer := range answers {
		if answer.Accuracy > num.Bounded || answer.Reason() != "" {
			w.note(m, "this is not exact, but "+answer.Remark(f.style))
		}
	}
	switch {
	case m.IsBlock() && (len(answers) > 1 || answers[0].Dist != nil):
		return cmp.Or(w.putTable(m, report.Table(answers, f.style, write.People), &f.output), w.page.CheckOverwrite(m, false))
	case len(answers) > 1:
		return mistake("a figure in a line is one expression, and this asks for %d", len(answers)).
			WithHint("put an expression that has spaces in quotes")
	}
	figure := f.output.format().Escape(answers[0].Summary(f.style))
	if w.room -= len(figure); w.room < 0 {
		return errPageTooLarge
	}
	w.page.PutFigure(m, figure)
	isNumeric := answers[0].Value.Kind() == value.KindNumber
	if d := answers[0].Dist; d != nil {
		isNumeric = d.IsNumeric()
	}
	return w.page.CheckOverwrite(m, !isNumeric)
}

var errPageTooLarge = errors.New("this would make the page too large")

// putTable counts the text of each line before a writer can hold on to it.
func (w *pageWork) putTable(m *marker.Marker, table *write.Table, output *outputFlags) error {
	counted, room := *table, w.room
	counted.Lines = func(yield func(*write.Line, error) bool) {
		for line, err := range table.Lines {
			for i := 0; err == nil && i < len(line.Cells); i++ {
				if room -= len(line.Cells[i].Text) + 1; room < 0 {
					err = errPageTooLarge
				}
			}
			if !yield(line, err) || err != nil {
				return
			}
		}
	}
	text := boundedText{room: &w.room}
	if err := output.format().Write(&text, &counted, write.Options{Look: output.look}); err != nil {
		return err
	}
	w.page.PutLines(m, text.String())
	return nil
}

type boundedText struct {
	strings.Builder
	room *int
}

func (b *boundedText) Write(data []byte) (int, error) {
	if *b.room -= len(data); *b.room < 0 {
		return 0, errPageTooLarge
	}
	return b.Builder.Write(data)
}

func (w *pageWork) note(m *marker.Marker, text string) {
	line, _ := m.Command.Position()
	w.app.note(fmt.Sprintf("%s:%d: %s", w.page.File.Name, line, text))
}
