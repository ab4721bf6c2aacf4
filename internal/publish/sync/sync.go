// Package sync brings the markers of a page up to date. It takes text and gives text, and touches no file or network.
//
// Each marker's command becomes a query.Request (command.go), whose answer is written in the page's markup (fill.go).
// Anyone may have written a page, so a marker has less power than its reader: it chooses among the models
// that it is given, names no file, and cannot raise a limit. A page with a mistake in any marker gives no text at all.
package sync

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/publish/marker"
)

// Settings hold for every page.
type Settings struct {
	Models   []Model       // at least one; the first is for markers that name none
	Limits   budget.Limits // the time is for a whole page
	MaxCells int           // of one table
	Progress budget.Progress
}

// Default has no models, and lower limits than a user's own questions get.
var Default = Settings{
	Limits:   budget.Limits{Time: time.Minute, Outcomes: 1_000_000, States: 1_000_000, Digits: 20_000, Memory: 256 << 20},
	MaxCells: 100_000,
}

// Model is one that markers may ask for, by its name or the last part of that.
type Model struct {
	Name string
	*resolve.Model
}

// Page is a text with markers.
type Page struct {
	Name     string
	Text     string        // as it is saved
	Encoding string        // if that is not UTF-8, and has no byte-order mark
	Markup   marker.Markup // or "", if the name or the text shows it
}

// Result is what became of a page. Its JSON is promised.
type Result struct {
	File    string   `json:"file"`
	Markers int      `json:"markers"`
	Stale   []Change `json:"stale"`
	Written bool     `json:"written"` // for the caller to set

	Text          string      `json:"-"` // the fresh page, saved as the old one was
	Before, After string      `json:"-"` // both pages in UTF-8
	Notes         []diag.Note `json:"-"` // each placed at its marker
	DropsWords    bool        `json:"-"` // someone may have written a part of what is replaced, so the old page must be kept
}

// Change is the old text of a marker and the fresh one.
type Change struct {
	Line    int    `json:"line"`
	Command string `json:"command"`
	Before  string `json:"before"`
	After   string `json:"after"`
}

// Refresh works out every marker of a page, or lists the mistakes in them.
func (s Settings) Refresh(ctx context.Context, source Page) (*Result, error) {
	page, err := marker.Read(source.Name, []byte(source.Text), source.Markup, source.Encoding)
	if err != nil {
		return nil, err
	}
	texts := sync.OnceValue(s.texts)
	page.Gives = func(text string) bool { return texts()[text] }
	f := filler{Settings: s, page: page, room: mostPageBytes}
	if err := f.fillAll(ctx); err != nil {
		return nil, err
	}
	saved, err := page.Bytes()
	if err != nil {
		return nil, err
	}
	return &Result{
		File: source.Name, Markers: len(page.Markers), Stale: changes(page),
		Text: string(saved), Before: page.File.Text, After: page.Text(), Notes: f.notes, DropsWords: f.dropsWords,
	}, nil
}

// texts gathers every text that is written in the models or in their data.
func (s Settings) texts() map[string]bool {
	found := map[string]bool{}
	var add func(values ...value.Value)
	add = func(values ...value.Value) {
		for _, v := range values {
			found[v.Text()] = true
			add(v.Items()...)
		}
	}
	for _, model := range s.Models {
		for _, name := range model.Names() {
			def := model.Definition(name).Def
			if def.Domain != nil {
				add(def.Domain.Choices...)
			}
			ir.Walk(def.Body, func(e *ir.Expr) bool {
				add(e.Value)
				return true
			})
		}
	}
	return found
}

func changes(page *marker.Page) []Change {
	all := []Change{}
	line, at := 1, 0
	for _, m := range page.Markers {
		line += strings.Count(page.File.Text[at:m.Command.Start], "\n")
		at = m.Command.Start
		if m.IsStale() {
			before, after := m.Change()
			all = append(all, Change{line, strings.Join(strings.Fields(m.Command.Source()), " "), before, after})
		}
	}
	return all
}
