package sync

import (
	"context"
	"strconv"

	"github.com/savant/savant/internal/publish/formula"
	"github.com/savant/savant/internal/publish/marker"
	"github.com/savant/savant/internal/query"
)

// Draft is a new marker, before it is worked out. Unless it names a model, it uses the first.
type Draft struct {
	words   []string
	isBlock bool
}

// FigureMarker asks for the request's one expression, within a line.
func FigureMarker(r query.Request) Draft {
	d := Draft{words: []string{"eval"}}
	d.addRequest(r)
	return d
}

// TableMarker asks for a table of the request's expressions.
func TableMarker(r query.Request, t query.Table) Draft {
	d := Draft{words: []string{"table"}, isBlock: true}
	d.addRequest(r)
	d.addTexts("rows", t.Rows...)
	d.addTexts("cols", t.Columns...)
	d.addTexts("pages", t.Pages...)
	d.addTexts("where", t.Where...)
	d.addTexts("sort", t.Sort...)
	d.addCount("top", int64(t.Top))
	d.addSwitch("keep-going", t.KeepGoing)
	d.addTexts("caption", t.Caption)
	d.addSwitch("labels", t.Labels)
	d.addSwitch("transpose", t.Look.Transpose)
	d.addCount("wrap", int64(t.Look.Wrap))
	switch {
	case t.Look.ColourAxes && t.Look.ColourValues:
		d.addTexts("colour", "axes,values")
	case t.Look.ColourAxes:
		d.addTexts("colour", "axes")
	case t.Look.ColourValues:
		d.addTexts("colour", "values")
	}
	return d
}

// FormulaMarker asks for a formula, in the notation that is usual for its page.
func FormulaMarker(r formula.Request) Draft {
	d := Draft{words: []string{"formula", r.Name}, isBlock: true}
	d.addSwitch("colour", r.Colour)
	d.addCount("depth", int64(r.Depth))
	return d
}

// NameModel ties the marker to a model, so that no other can fill it.
func (d *Draft) NameModel(name string) { d.words = append(d.words, "-m", name) }

func (d *Draft) addRequest(r query.Request) {
	d.words = append(d.words, r.Expressions...)
	for _, setting := range r.Settings {
		d.words = append(d.words, setting.Name+"="+setting.Value)
	}
	if r.Style.HasPlaces {
		d.addTexts("digits", strconv.Itoa(r.Style.Places))
	}
	d.addSwitch("fraction", r.Style.Fraction)
	d.addSwitch("float", r.Float)
	d.addCount("sample", r.Samples)
}

func (d *Draft) addTexts(option string, texts ...string) {
	for _, text := range texts {
		if text != "" {
			d.words = append(d.words, "--"+option, text)
		}
	}
}

func (d *Draft) addCount(option string, count int64) {
	if count > 0 {
		d.addTexts(option, strconv.FormatInt(count, 10))
	}
}

func (d *Draft) addSwitch(option string, isOn bool) {
	if isOn {
		d.words = append(d.words, "--"+option)
	}
}

// Write works out a new marker as a page of its own, so that it is just what a later Refresh would leave.
func (s Settings) Write(ctx context.Context, d Draft, markup marker.Markup) (*Result, error) {
	return s.Refresh(ctx, Page{Text: marker.Empty(d.words, d.isBlock), Markup: markup})
}
