package api

import (
	"bytes"
	"cmp"
	"maps"
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/table/write"
)

const mostCellsShown = 6000 // a browser slows down with more; a file has them all

// presentation says how a table is wanted.
type presentation struct {
	Format                   string // that of a file; "" for the page itself
	Caption                  string
	Transpose, Shade, Colour bool
	Wrap                     int
}

func (p presentation) look() write.Look {
	return write.Look{Transpose: p.Transpose, Wrap: p.Wrap, ColourAxes: p.Colour, ColourValues: p.Shade}
}

// tableReply has Sheets for the page, or a File.
type tableReply struct {
	Sheets    []write.Sheet     `json:"sheets,omitempty"`
	File      []byte            `json:"file,omitempty"`
	Extension string            `json:"extension,omitempty"`
	Values    map[string]string `json:"values,omitempty"`
	Notes     []string          `json:"notes"`
}

// present lays out the table that build makes for the format's audience.
func (p presentation) present(build func(write.Audience) (*write.Table, error)) (*tableReply, error) {
	format := write.Format{Audience: write.People}
	if p.Format != "" {
		var err error
		if format, err = query.FormatNamed(p.Format); err != nil {
			return nil, err
		}
	}
	table, err := build(format.Audience)
	if err != nil {
		return nil, err
	}
	if p.Caption != "" {
		table.Caption = p.Caption
	}
	out := &tableReply{Notes: []string{}}
	if p.Format == "" {
		return out, out.addSheets(table, p.look())
	}
	var file bytes.Buffer
	err = format.Write(&file, table, write.Options{Look: p.look()})
	out.File, out.Extension = file.Bytes(), format.Extensions[0]
	return out, err
}

// addSheets lays a table out for the page.
func (r *tableReply) addSheets(table *write.Table, look write.Look) error {
	const cut = "only the first rows are shown; a copy or a download has them all"
	cutShort(table, func() {
		if !slices.Contains(r.Notes, cut) {
			r.Notes = append(r.Notes, cut)
		}
	})
	sheets, err := write.Sheets(table, look)
	r.Sheets = append(r.Sheets, sheets...)
	return err
}

// markInexact says in the headings of a file that their figures are not exact. A heading
// goes wherever the table is pasted, in every format, and the page's notes do not.
func (p presentation) markInexact(headings []string, accuracy num.Accuracy) {
	word := report.Caveat(accuracy)
	if word == "" || p.Format == "" || p.Format == "json" { // which gives each figure's accuracy
		return
	}
	if len(headings) > 1 {
		word = "may be " + word
	}
	for i := range headings {
		headings[i] += " (" + word + ")"
	}
}

// workOut reads a table's lines now, and keeps them for writing.
func workOut(table *write.Table) error {
	var lines []*write.Line
	for line, err := range table.Lines {
		if err != nil {
			return err
		}
		lines = append(lines, &write.Line{
			StartsPage: line.StartsPage, Page: slices.Clone(line.Page),
			Keys: slices.Clone(line.Keys), Spans: slices.Clone(line.Spans), Cells: slices.Clone(line.Cells),
		})
	}
	table.Lines = func(yield func(*write.Line, error) bool) {
		for _, line := range lines {
			if !yield(line, nil) {
				return
			}
		}
	}
	return nil
}

// cutShort ends a table's lines after mostCellsShown, and says so if it does.
func cutShort(table *write.Table, onCut func()) {
	lines := table.Lines
	table.Lines = func(yield func(*write.Line, error) bool) {
		shown := 0
		for line, err := range lines {
			if shown >= mostCellsShown {
				onCut()
				return
			}
			if !yield(line, err) || err != nil {
				return
			}
			shown += len(line.Cells) + len(line.Keys)
		}
	}
}

type tableArgs struct {
	presentation
	sweep.Selection
	KeepGoing            bool `json:"keep_going"`
	Results              []string
	Rows, Columns, Pages []string
	Points               int64 // about how many values a bare row axis gets; the others get fewer
	Places               *int  // of decimals; nil leaves each result its own format
	Names                bool  // head it with the model's names, and not its labels
}

// layOut gives each bare axis some round values, which it also returns by name. It takes on the table's decimal places.
func (a *asker) layOut(args tableArgs) (table query.Table, values map[string]string, err error) {
	const usualPoints, mostAcross, mostPlaces = 40, 10, 100
	if args.Places != nil {
		a.Style = report.Style{Everyday: true, HasPlaces: true, Places: min(max(*args.Places, 0), mostPlaces)}
	}
	points := max(cmp.Or(args.Points, usualPoints), 2)
	down, err := a.SpreadOver(a.ctx, args.Rows, points)
	if err != nil {
		return table, nil, err
	}
	across, err := a.SpreadOver(a.ctx, slices.Concat(args.Columns, args.Pages), min(points, mostAcross))
	if err != nil {
		return table, nil, err
	}
	table.Layout = sweep.Layout{Rows: down.Axes, Columns: across.Axes[:len(args.Columns)], Pages: across.Axes[len(args.Columns):]}
	table.Selection, table.KeepGoing, table.Labels = args.Selection, args.KeepGoing, !args.Names
	maps.Copy(down.Values, across.Values)
	return table, down.Values, nil
}

func (a *asker) table(args tableArgs) (*tableReply, error) {
	wanted, values, err := a.layOut(args)
	if err != nil {
		return nil, err
	}
	var table *sweep.Table
	out, err := args.present(func(audience write.Audience) (*write.Table, error) {
		if table, err = a.sweep(args.Results, wanted.Layout, audience, wanted.Labels && audience != write.Programs); err != nil {
			return nil, err
		}
		if args.Format != "" {
			err = workOut(&table.Table)
			args.markInexact(table.Results, table.Accuracy())
		}
		return &table.Table, err
	})
	if err != nil {
		return nil, err
	}
	out.Notes, out.Values = append(out.Notes, wording.Notes(table.Notes())...), values
	return out, nil
}

func (a *asker) sweep(results []string, layout sweep.Layout, audience write.Audience, labels bool) (*sweep.Table, error) {
	layout.MaxCells = a.limits.Cells
	return a.For(results...).Shown(a.Style, audience).Table(a.ctx, query.Table{Layout: layout, Labels: labels})
}
