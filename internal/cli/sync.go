package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/publish/marker"
	"github.com/savant/savant/internal/publish/sync"
)

// markerFlags say what the markers of a page may use.
type markerFlags struct {
	names    []string
	settings sync.Settings
}

func (f *markerFlags) register(cmd *cobra.Command) {
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVarP(&f.names, "model", "m", nil, "a `MODEL` that markers may use; the first is for those that name none")
	completeFlag(cmd, "model", completeModel)
}

func (f *markerFlags) registerLimits(cmd *cobra.Command) {
	f.settings = sync.Default
	registerLimits(cmd, &f.settings.Limits, "time for one page; 0 for no limit")
	cmd.Flags().Var(countFlag(&f.settings.MaxCells, f.settings.MaxCells), "max-cells", "cells of one table")
}

func (a *app) loadModels(f *markerFlags) error {
	if len(f.names) == 0 {
		f.names = []string{""}
	}
	for _, name := range f.names {
		model, err := a.loadModel(name)
		if err != nil {
			return err
		}
		f.settings.Models = append(f.settings.Models, sync.Model{Name: name, Model: model})
	}
	return nil
}

type syncFlags struct {
	markerFlags
	markup      marker.Markup
	check, diff bool
	output      outputFlags
}

func (a *app) syncCommand() *cobra.Command {
	var f syncFlags
	cmd := &cobra.Command{
		Use:   "sync [-m MODEL]... FILE...",
		Short: "Refresh the marked tables and figures in pages",
		Long: `Rewrite what stands between each pair of markers in a wikitext, Markdown or HTML file:

  <!-- savant: eval EXPR NAME=VALUE -->12<!-- /savant -->

  <!-- savant: table EXPR --rows level=1..9 -->
  <!-- /savant -->

Every other byte stays as it is, and a file with a mistake in it is not changed at all.
A marker can use only the models given here, and can name no file. FILE - is a filter.

With --check, the exit status is 1 if a marker is stale, or if there is none.`,
		Example: `  savant sync -m crawl/spells-0.16 examples/spell-failure.wiki
  savant sync -m cleric.savant -m rogue.savant --check --diff docs/*.md`,
		RunE: runWith(a.sync, &f),
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.check, "check", false, "report what is stale, and change nothing")
	flags.BoolVar(&f.diff, "diff", false, "show the changes line by line")
	markups := []string{string(marker.Wikitext), string(marker.Markdown), string(marker.HTML)}
	flags.Var(&parsedFlag{"MARKUP", "", func(text string) error {
		f.markup = marker.Markup(strings.ToLower(text))
		if !slices.Contains(markups, string(f.markup)) {
			return errors.New(diag.Join(markups, "or"))
		}
		return nil
	}}, "read-as", "what the files are written in, if it is not clear: "+diag.Join(markups, "or"))
	completeFlag(cmd, "read-as", fixed(markups...))
	f.output.registerFormat(cmd, textFormat, jsonFormat)
	f.registerLimits(cmd)
	return cmd
}

func (a *app) sync(ctx context.Context, f *syncFlags, files []string) error {
	shown := a.stdout
	isFilter := slices.Contains(files, "-")
	switch {
	case len(files) == 0:
		return mistake("there is no file to sync").WithHint("name a wikitext, Markdown or HTML file")
	case isFilter && !f.check:
		shown = a.stderr
	}
	if err := a.loadModels(&f.markerFlags); err != nil {
		return err
	}
	pages := []*sync.Result{}
	var mistakes diag.List
	for _, path := range files {
		synced, err := a.syncFile(ctx, f, path)
		if err != nil {
			mistakes.Add(err)
		} else {
			pages = append(pages, synced)
		}
	}
	err := view{
		json: func() any { return map[string]any{"pages": pages} },
		text: func(p *printer) {
			for _, page := range pages {
				printSynced(p, page, f.diff)
			}
		},
	}.write(shown, shown.palette, &f.output)
	switch {
	case len(mistakes) > 0:
		return mistakes
	case err != nil:
		return err
	case f.check:
		return freshness(pages)
	}
	return nil
}

// freshness is the answer of a check: no if something is left stale, or if nothing was checked.
func freshness(pages []*sync.Result) error {
	answer := errNegative
	for _, page := range pages {
		if len(page.Stale) > 0 && !page.Written {
			return errNegative
		}
		if page.Markers > 0 {
			answer = nil
		}
	}
	return answer
}

func (a *app) syncFile(ctx context.Context, f *syncFlags, path string) (*sync.Result, error) {
	name, data, err := a.readInput(path)
	if err != nil {
		return nil, err
	}
	synced, err := a.refresh(ctx, &f.markerFlags, sync.Page{Name: name, Text: string(data), Encoding: a.dataReading.Encoding, Markup: f.markup})
	switch {
	case err != nil || f.check:
		return synced, err
	case path == "-":
		_, err = io.WriteString(a.stdout, synced.Text)
	case len(synced.Stale) > 0:
		err = a.saveSynced(ctx, path, data, synced)
	}
	synced.Written = len(synced.Stale) > 0
	return synced, err
}

// saveSynced replaces a file that still holds what was read. It keeps a copy if someone's words may go with the old text.
func (a *app) saveSynced(ctx context.Context, path string, read []byte, synced *sync.Result) error {
	backup := ""
	err := replaceFile(ctx, path, func(w io.Writer) error {
		now, _ := os.ReadFile(path)
		if !bytes.Equal(now, read) {
			return mistake("%s was changed while its markers were being worked out", path).WithHint("run sync again")
		}
		_, err := io.WriteString(w, synced.Text)
		if err == nil && synced.DropsWords {
			backup, err = keepCopy(path)
		}
		return err
	})
	return a.settleCopy(path, backup, err)
}

func (a *app) refresh(ctx context.Context, f *markerFlags, page sync.Page) (*sync.Result, error) {
	f.settings.Progress = a.progress.start()
	synced, err := f.settings.Refresh(ctx, page)
	if err != nil {
		return nil, err
	}
	for _, note := range synced.Notes {
		line, _ := note.Span.Position()
		a.note(fmt.Sprintf("%s:%d: %s", page.Name, line, note.Words(a.word)))
	}
	return synced, nil
}

func printSynced(p *printer, s *sync.Result, withDiff bool) {
	name := printable(s.File)
	if withDiff {
		printDiff(p, s.File, s.Before, s.After)
	}
	for i := 0; i < len(s.Stale) && !withDiff; i++ {
		const longestFigure = 60
		stale, change := s.Stale[i], ""
		both := stale.Before + stale.After
		if stale.Before != "" && len(both) <= longestFigure && !strings.Contains(both, "\n") {
			change = fmt.Sprintf(": %s becomes %s", p.bad(printable(stale.Before)), p.good(printable(stale.After)))
		}
		p.line("%s %s%s", p.bold(fmt.Sprintf("%s:%d:", name, stale.Line)), printable(stale.Command), change)
	}
	markers := diag.Count(s.Markers, "marker")
	switch {
	case s.Markers == 0:
		p.line("%s: no markers", name)
	case len(s.Stale) == 0:
		p.line("%s", p.good(fmt.Sprintf("%s: %s, up to date", name, markers)))
	case s.Written:
		p.line("%s: %s, %d refreshed", name, markers, len(s.Stale))
	default:
		p.line("%s", p.bad(fmt.Sprintf("%s: %s, %d stale", name, markers, len(s.Stale))))
	}
}

func printDiff(p *printer, name, before, after string) {
	_, changes, _ := strings.Cut(string(diff.Diff(name, []byte(before), name, []byte(after))), "\n") // after a line that repeats the names
	paints := map[byte]func(string) string{'-': p.bad, '+': p.good, '@': p.accent}
	for line := range strings.Lines(changes) {
		line = printable(strings.TrimRight(line, "\r\n"))
		if paint := paints[line[0]]; paint != nil {
			line = paint(line)
		}
		p.line("%s", line)
	}
}
