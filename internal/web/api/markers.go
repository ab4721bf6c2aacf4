package api

// Figures, tables and formulas with their markers, and the refreshing of a page that has some.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/publish/marker"
	"github.com/savant/savant/internal/publish/sync"
)

// markedReply is a piece for a page, with its marker and without.
type markedReply struct {
	Marked string   `json:"marked"`
	Plain  string   `json:"plain"`
	Notes  []string `json:"notes"`
}

// pastedPage stands for a page with markers in messages.
const pastedPage = "your page"

func (a *asker) syncSettings() sync.Settings {
	own := sync.Model{Name: cmp.Or(a.modelName, a.mainFile), Model: a.Model}
	return sync.Settings{Models: []sync.Model{own}, Limits: a.limits.Answer, MaxCells: a.limits.Cells}
}

func checkMarkup(markup marker.Markup) error {
	if !slices.Contains([]marker.Markup{"", marker.Wikitext, marker.Markdown, marker.HTML}, markup) {
		return mistake("there is no markup %q", markup).WithHint("it can be wikitext, markdown or html")
	}
	return nil
}

func (a *asker) writeMarker(draft sync.Draft, markup marker.Markup) (out markedReply, err error) {
	if err := checkMarkup(markup); err != nil {
		return out, err
	}
	if a.modelName != "" {
		draft.NameModel(a.modelName)
	}
	result, err := a.syncSettings().Write(a.ctx, draft, cmp.Or(markup, marker.Wikitext))
	if err != nil {
		return out, err
	}
	out.Marked, out.Notes = result.Text, wording.Notes(result.Notes)
	for _, change := range result.Stale {
		out.Plain = change.After
	}
	return out, nil
}

type markerArgs struct {
	tableArgs
	Markup marker.Markup
}

// marker gives a table or, if there is no axis, a figure.
func (a *asker) marker(args markerArgs) (markedReply, error) {
	table, _, err := a.layOut(args.tableArgs)
	if err != nil {
		return markedReply{}, err
	}
	if len(args.Results) == 0 {
		return markedReply{}, mistake("a marker needs a result")
	}
	request := a.For(args.Results...)
	if len(table.Rows)+len(table.Columns)+len(table.Pages) == 0 {
		return a.writeMarker(sync.FigureMarker(request), args.Markup)
	}
	table.Caption, table.Look = args.Caption, args.look()
	return a.writeMarker(sync.TableMarker(request, table), args.Markup)
}

type syncArgs struct {
	Page   string
	Markup marker.Markup
	Names  []string // others that markers may call the model by
	Others []Source // the models that markers may name besides
}

type syncReply struct {
	Text    string        `json:"text"`
	Markers int           `json:"markers"`
	Stale   []sync.Change `json:"stale"`
	Notes   []string      `json:"notes"`
}

func (a *asker) sync(args syncArgs) (*syncReply, error) {
	if err := checkMarkup(args.Markup); err != nil {
		return nil, err
	}
	settings := a.syncSettings()
	for _, name := range append(args.Names, a.mainFile) {
		settings.Models = append(settings.Models, sync.Model{Name: name, Model: a.Model})
	}
	for _, other := range args.Others {
		isNamed := strings.Contains(args.Page, strings.TrimSuffix(path.Base(other.Name), ".savant"))
		if other.path() == a.mainFile || !isNamed {
			continue
		}
		model, err := other.load(a.ctx, nil, a.limits)
		if err != nil {
			return nil, err
		}
		settings.Models = append(settings.Models, sync.Model{Name: other.Name, Model: model})
	}
	result, err := settings.Refresh(a.ctx, sync.Page{Name: pastedPage, Text: args.Page, Markup: args.Markup})
	if err != nil {
		return nil, withModelHint(err)
	}
	return &syncReply{result.Text, result.Markers, result.Stale, placedNotes(result.Notes, pastedPage)}, nil
}

// withModelHint says how to give a marker the model that it names.
func withModelHint(err error) error {
	for _, e := range diag.All(err) {
		if slices.ContainsFunc(e.Remedies, func(r diag.Remedy) bool { return r.Name == "model" }) {
			e.WithHint("a model in the playground goes by the name above its editor")
		}
	}
	return err
}
