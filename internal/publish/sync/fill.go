package sync

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/publish/formula"
	"github.com/savant/savant/internal/publish/marker"
	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

const (
	mostPageBytes = 16 << 20 // that the markers of one page may give
	mostMistakes  = 20
)

var errTooLarge = errors.New("this would make the page too large")

// filler puts fresh text in the markers of one page.
type filler struct {
	Settings
	page  *marker.Page
	room  int // the bytes that its markers may still give
	notes []diag.Note

	dropsWords bool
}

func (f *filler) fillAll(ctx context.Context) error {
	ctx, cancel := query.WithTimeLimit(ctx, f.Limits.Time)
	defer cancel()
	var mistakes diag.List
	for _, m := range f.page.Markers {
		err := f.fill(ctx, m)
		if errors.Is(context.Cause(ctx), context.Canceled) {
			return ctx.Err()
		}
		if ctx.Err() != nil {
			return append(mistakes, atMarker(m, context.Cause(ctx)))
		}
		if err != nil {
			mistakes = append(mistakes, atMarker(m, err))
		}
		if len(m.Dropped) > 0 {
			f.dropsWords = true
			f.note(m, diag.Notef("the old text has words that the model does not give: %s", strings.Join(m.Dropped, ", ")))
		}
		if len(mistakes) == mostMistakes || f.room < 0 {
			break
		}
	}
	return mistakes.Err()
}

// atMarker places a mistake in the page: at the word that it is about, if that can be found.
func atMarker(m *marker.Marker, err error) *diag.Error {
	placed := *diag.All(err)[0]
	inner := placed.Span
	placed.Span, placed.Fixes = m.Command, nil
	if inner.File == nil {
		return &placed
	}
	at := strings.Index(m.Command.Source(), inner.File.Text)
	switch {
	case inner.File == m.Command.File:
		placed.Span = inner
	case at >= 0:
		placed.Span.Start, placed.Span.End = m.Command.Start+at+inner.Start, m.Command.Start+at+inner.End
	default:
		placed.Notes = append([]diag.Note{{Span: inner, Message: "it arises here"}}, placed.Notes...)
	}
	return &placed
}

func (f *filler) fill(ctx context.Context, m *marker.Marker) error {
	c, err := f.parse(m.Words)
	if err != nil {
		return err
	}
	if c.kind == "formula" {
		return f.fillFormula(m, c)
	}
	format, err := f.formatFor(c.format)
	if err != nil {
		return err
	}
	if c.Samples > 0 {
		format = format.MarkingEstimates()
	}
	c.Request = c.Shown(c.Style, write.People)
	if c.kind == "eval" {
		return f.fillAnswer(ctx, m, c, format)
	}
	table, err := c.Table(ctx, c.table)
	if err != nil {
		return err
	}
	err = f.putTable(m, c, &table.Table, format)
	f.note(m, table.Notes()...)
	return err
}

func (f *filler) note(m *marker.Marker, notes ...diag.Note) {
	for _, note := range notes {
		note.Span = m.Command
		f.notes = append(f.notes, note)
	}
}

// formatFor returns the page's own format, or HTML if a Markdown page asks for that.
func (f *filler) formatFor(name string) (write.Format, error) {
	for _, format := range write.Formats() {
		markup := marker.Markup(format.Name)
		isOwn := markup == f.page.Markup
		isNamed := name == format.Name || slices.Contains(format.Extensions, "."+name)
		if isOwn && name == "" || isNamed && (isOwn || markup == marker.HTML && f.page.Markup == marker.Markdown) {
			return format, nil
		}
	}
	return write.Format{}, f.cannotHold(name)
}

// fillAnswer gives one figure. Where the marker has lines of its own, several answers or a distribution give a table.
func (f *filler) fillAnswer(ctx context.Context, m *marker.Marker, c *command, format write.Format) error {
	answers, err := c.Eval(ctx)
	if err != nil {
		return err
	}
	for _, answer := range answers {
		if answer.Accuracy > num.Bounded || answer.Reason() != "" {
			f.note(m, diag.Notef("this is not exact, but %s", answer.Remark(c.Style)))
		}
		f.note(m, answer.Notes()...)
	}
	first := answers[0]
	switch {
	case m.IsBlock() && (len(answers) > 1 || first.Dist != nil):
		return f.putTable(m, c, report.Table(answers, c.Style, write.People), format)
	case len(answers) > 1:
		return mistake("a figure in a line is one expression, and this asks for %d", len(answers)).
			WithHint("put an expression that has spaces in quotes")
	}
	figure := first.Summary(c.Style)
	if first.Accuracy == num.Sampled {
		figure += write.Estimated
	}
	figure = format.Escape(figure)
	if err := f.take(len(figure)); err != nil {
		return err
	}
	isNumeric := first.Dist == nil && first.Value.Kind() == value.KindNumber || first.Dist != nil && first.Dist.IsNumeric()
	return f.page.PutFigure(m, figure, !isNumeric)
}

// formulaFormats lists the notations that each markup can show, its usual one first.
var formulaFormats = map[marker.Markup][]formula.Format{
	marker.Wikitext: {formula.Wikitext},
	marker.Markdown: {formula.LaTeX, formula.MathML},
	marker.HTML:     {formula.MathML},
}

func (f *filler) fillFormula(m *marker.Marker, c *command) error {
	if len(c.Expressions) != 1 || len(c.Settings) > 0 {
		return mistake("a formula takes the name of one definition, and nothing else")
	}
	formats, request := formulaFormats[f.page.Markup], c.formula
	request.Name = c.Expressions[0]
	_ = request.Format.Set(cmp.Or(c.format, string(formats[0]))) // an unknown one is refused below
	if !slices.Contains(formats, request.Format) {
		return f.cannotHold(c.format)
	}
	text, err := formula.Typeset(c.Model, request)
	if err != nil {
		return err
	}
	if request.Format == formula.LaTeX {
		text = "$$\n" + text + "$$\n"
	}
	if err := f.take(len(text)); err != nil {
		return err
	}
	return f.page.PutLines(m, text)
}

func (f *filler) cannotHold(format string) error {
	return mistake("this page is %s, so it cannot hold %s", f.page.Markup, format).WithHint("leave the format out")
}

func (f *filler) take(bytes int) error {
	f.room -= bytes
	if f.room < 0 {
		return errTooLarge
	}
	return nil
}

// putTable counts each line before the writer can hold on to it.
func (f *filler) putTable(m *marker.Marker, c *command, table *write.Table, format write.Format) error {
	look := c.table.Look
	layout := marker.Layout{
		Keys: len(table.Rows), IsGrid: len(table.Columns) > 0, FollowsModel: len(c.Expressions) == 0,
		IsTransposed: look.Transpose, IsWrapped: look.Wrap > 0,
	}
	counted, room := *table, f.room
	counted.Lines = func(yield func(*write.Line, error) bool) {
		for line, err := range table.Lines {
			for i := 0; err == nil && i < len(line.Cells); i++ {
				room -= len(line.Cells[i].Text) + 1
			}
			if room < 0 {
				err = errTooLarge
			}
			layout.Lines++
			if !yield(line, err) || err != nil {
				return
			}
		}
	}
	text := limitedText{filler: f}
	if err := format.Write(&text, &counted, write.Options{Look: look}); err != nil {
		return err
	}
	return f.page.PutTable(m, text.String(), layout)
}

type limitedText struct {
	strings.Builder
	*filler
}

func (t *limitedText) Write(data []byte) (int, error) {
	if err := t.take(len(data)); err != nil {
		return 0, err
	}
	return t.Builder.Write(data)
}
