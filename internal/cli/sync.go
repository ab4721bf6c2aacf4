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
)

type syncFlags struct {
	refresher
	markup      marker.Markup
	check, diff bool
	output      outputFlags
}

// syncedPage is what became of one page. Its fields are promised, as JSON.
type syncedPage struct {
	File    string        `json:"file"`
	Markers int           `json:"markers"`
	Stale   []staleMarker `json:"stale"`
	Written bool          `json:"written"`
	page    *marker.Page
}

type staleMarker struct {
	Line    int    `json:"line"`
	Command string `json:"command"`
	Before  string `json:"before"`
	After   string `json:"after"`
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
		RunE: func(cmd *cobra.Command, files []string) error { return a.sync(cmd.Context(), &f, files) },
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.check, "check", false, "report what is stale, and change nothing")
	flags.BoolVar(&f.diff, "diff", false, "show the changes line by line")
	markups := []string{string(marker.Wikitext), string(marker.Markdown), string(marker.HTML)}
	flags.Var(&parsedFlag{"MARKUP", "", func(text string) error {
		if f.markup = marker.Markup(strings.ToLower(text)); !slices.Contains(markups, string(f.markup)) {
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
	switch isFilter := slices.Contains(files, "-"); {
	case len(files) == 0:
		return mistake("there is no file to sync").WithHint("name a wikitext, Markdown or HTML file")
	case isFilter && slices.Contains(f.names, "-"):
		return mistake("the model and the page cannot both come from standard input")
	case isFilter && !f.check:
		shown = a.stderr
	}
	if err := f.load(a); err != nil {
		return err
	}
	pages := []*syncedPage{}
	var mistakes diag.List
	for _, path := range files {
		synced, err := a.syncFile(ctx, f, path)
		if err != nil {
			mistakes = append(mistakes, diag.All(err)...)
		} else {
			pages = append(pages, synced)
		}
	}
	err := view{
		json: func() any { return map[string]any{"pages": pages} },
		text: func(p *printer) {
			for _, page := range pages {
				page.print(p, f.diff)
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

func (s *syncedPage) isStale() bool { return len(s.Stale) > 0 && !s.Written }

// freshness is the answer of a check: no if something is stale, or if nothing was checked.
func freshness(pages []*syncedPage) error {
	if slices.ContainsFunc(pages, (*syncedPage).isStale) || !slices.ContainsFunc(pages, func(p *syncedPage) bool { return p.Markers > 0 }) {
		return errNegative
	}
	return nil
}

func (a *app) syncFile(ctx context.Context, f *syncFlags, path string) (*syncedPage, error) {
	name, data, err := a.readInput(path)
	if err != nil {
		return nil, err
	}
	synced, err := f.syncPage(ctx, a, name, data, f.markup)
	if err != nil || f.check {
		return synced, err
	}
	fresh, err := synced.page.Bytes()
	switch {
	case err != nil:
		return nil, err
	case path == "-":
		_, err = a.stdout.Write(fresh)
	case len(synced.Stale) > 0:
		err = replaceFile(ctx, path, func(w io.Writer) error {
			if now, _ := os.ReadFile(path); !bytes.Equal(now, data) {
				return mistake("%s was changed while its markers were being worked out", path).WithHint("run sync again")
			}
			_, err := w.Write(fresh)
			return err
		})
	}
	synced.Written = len(synced.Stale) > 0
	return synced, err
}

func (r *refresher) syncPage(ctx context.Context, a *app, name string, data []byte, markup marker.Markup) (*syncedPage, error) {
	page, err := marker.Read(name, data, markup, a.dataReading.Encoding)
	if err == nil {
		err = r.refresh(ctx, a, page)
	}
	if err != nil {
		return nil, err
	}
	synced := &syncedPage{File: name, Markers: len(page.Markers), Stale: []staleMarker{}, page: page}
	line, at := 1, 0
	for _, m := range page.Markers {
		if m.IsStale() {
			line, at = line+strings.Count(page.File.Text[at:m.Command.Start], "\n"), m.Command.Start
			before, after := m.Change()
			synced.Stale = append(synced.Stale, staleMarker{line, strings.Join(strings.Fields(m.Command.Source()), " "), before, after})
		}
	}
	return synced, nil
}

func (s *syncedPage) print(p *printer, withDiff bool) {
	name := printable(s.File)
	if withDiff {
		printDiff(p, s.File, s.page.File.Text, s.page.Text())
	}
	for i := 0; i < len(s.Stale) && !withDiff; i++ {
		const longestFigure = 60
		stale, change := s.Stale[i], ""
		if both := stale.Before + stale.After; stale.Before != "" && len(both) <= longestFigure && !strings.Contains(both, "\n") {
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
	for line := range strings.Lines(changes) {
		line = printable(strings.TrimRight(line, "\r\n"))
		if paint := map[byte]func(string) string{'-': p.bad, '+': p.good, '@': p.accent}[line[0]]; paint != nil {
			line = paint(line)
		}
		p.line("%s", line)
	}
}
