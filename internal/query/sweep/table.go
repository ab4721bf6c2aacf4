package sweep

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/chart"
	"github.com/savant/savant/internal/table/write"
)

// Table is a sweep laid out for writing. Its cells are worked out as its lines are read.
type Table struct {
	write.Table
	sweep    *Sweep
	style    report.Style
	quality  quality
	failures failureLog
}

// quality is how far some cells fall short of exact figures in full.
type quality struct {
	accuracy  num.Accuracy
	reason    string
	shortened bool
	notes     []diag.Note // of the first cell that has any
}

func (q *quality) include(other quality) {
	q.shortened = q.shortened || other.shortened
	q.accuracy = max(q.accuracy, other.accuracy)
	q.reason = cmp.Or(q.reason, other.reason)
	if q.notes == nil {
		q.notes = other.notes
	}
}

// Table lays the sweep out, with cells filled for the given audience.
func (s *Sweep) Table(ctx context.Context, style report.Style, audience write.Audience) *Table {
	t := &Table{sweep: s, style: style}
	t.failures.include(s.failures)
	t.Pages, t.Rows = headings(s.pages), headings(s.rows)
	for _, l := range s.columns {
		key := func(i int) write.Cell { return l.appendKeys(nil, i, audience)[0] }
		t.Columns = append(t.Columns, write.Axis{Name: l.headings()[0], Len: l.length(), Key: key})
	}
	for _, question := range s.questions {
		t.Results = append(t.Results, question.Heading())
	}
	t.describe(style)
	t.Lines = t.lines(s.chunks(ctx, style, audience), audience)
	return t
}

func headings(levels []level) []string {
	var all []string
	for _, l := range levels {
		all = append(all, l.headings()...)
	}
	return all
}

// Accuracy returns that of the weakest figure, once the lines have been read.
func (t *Table) Accuracy() num.Accuracy { return t.quality.accuracy }

// Failure sums up the cases that the table went on past, once its lines have been read. It is nil if none failed.
func (t *Table) Failure() error { return t.failures.summary() }

// Notes returns what a reader should know about the table. It is complete once the lines have been read.
func (t *Table) Notes() []diag.Note {
	notes := slices.Concat(t.sweep.notes, t.quality.notes, t.failures.notes())
	switch q := t.quality; {
	case q.accuracy != num.Exact && q.reason != "":
		notes = append(notes, diag.Notef("some figures are %s, not exact: %s", t.style.Name(q.accuracy), q.reason))
	case q.accuracy != num.Exact:
		notes = append(notes, diag.Notef("some figures are %s, not exact", t.style.Name(q.accuracy)))
	case q.shortened:
		notes = append(notes, diag.Notef("some figures are rounded").With(diag.Set("fraction", "get them in full")))
	}
	return notes
}

// Figures reads the table for a chart, which says so if they are estimates.
func (t *Table) Figures() (*chart.Grid, error) {
	figures, err := chart.Read(&t.Table)
	if err == nil {
		figures.Caveat = report.Caveat(t.Accuracy())
	}
	return figures, err
}

// Case is one combination of the axes' values, and the answers there.
type Case struct {
	Axes    []*Axis
	Values  []value.Value
	Answers []Outcome
}

// Outcome is an answer or, in a table that keeps going, the reason that there is none.
type Outcome struct {
	report.Answer
	Err error
}

func (o *Outcome) mayHold() bool { return o.Err == nil && !o.Value.IsFalse() }

// Cases is [Table.Cases] for a sweep that is not laid out.
func (s *Sweep) Cases(ctx context.Context) iter.Seq2[Case, error] {
	return (&Table{sweep: s}).Cases(ctx)
}

// Cases works out a table that has no rows from a file, for a program that wants answers and not cells.
func (t *Table) Cases(ctx context.Context) iter.Seq2[Case, error] {
	return func(yield func(Case, error) bool) {
		position, done := newOdometer(t.sweep.levels()), 0
		for c := range t.sweep.chunks(ctx, t.style, unwritten) {
			if c.err != nil {
				yield(Case{}, c.err)
				return
			}
			t.failures.include(c.failures)
			for answers := range slices.Chunk(c.answers, len(t.sweep.questions)) {
				position.seek(t.sweep.caseAt(done))
				found := Case{Answers: answers}
				for i, l := range position.levels {
					axis := l.(axisLevel).Axis
					found.Axes, found.Values = append(found.Axes, axis), append(found.Values, axis.At(position.digits[i]))
				}
				if !yield(found, nil) {
					return
				}
				done++
			}
		}
	}
}

// lines cuts the stream of cells into lines, and gives each its keys.
func (t *Table) lines(chunks iter.Seq[*chunk], audience write.Audience) iter.Seq2[*write.Line, error] {
	return func(yield func(*write.Line, error) bool) {
		width := t.Width()
		cursor := newLineCursor(t.sweep, audience)
		var partial []write.Cell // a line that began in an earlier chunk
		for c := range chunks {
			t.quality.include(c.quality)
			t.failures.include(c.failures)
			for cells := c.cells; len(cells) > 0; {
				n := min(width-len(partial), len(cells))
				line := cells[:n]
				cells = cells[n:]
				if n < width {
					partial = append(slices.Grow(partial, width-len(partial)), line...)
					if len(partial) < width {
						break
					}
					line, partial = partial, partial[:0]
				}
				if !yield(cursor.next(line), nil) {
					return
				}
			}
			if c.err != nil {
				yield(nil, c.err)
				return
			}
		}
	}
}

// lineCursor keeps the keys of the current line, and rewrites only those that change.
type lineCursor struct {
	odometer
	audience   write.Audience
	pageLevels int
	starts     []int // where each level's keys begin
	spans      []int // the lines under one position of each level
	keys       []write.Cell
	keySpans   []int
	kept       []keptLine // nil if every line is
	done       int
	line       write.Line
}

func newLineCursor(s *Sweep, audience write.Audience) *lineCursor {
	levels := slices.Concat(s.pages, s.rows)
	c := &lineCursor{odometer: newOdometer(levels), audience: audience, pageLevels: len(s.pages), kept: s.kept}
	for i := range levels {
		c.starts = append(c.starts, len(headings(levels[:i])))
		c.spans = append(c.spans, combinations(levels[i+1:]))
	}
	count, pageKeys := len(headings(levels)), len(headings(s.pages))
	c.keys, c.keySpans = make([]write.Cell, count), make([]int, count)
	c.line = write.Line{Page: c.keys[:pageKeys], Keys: c.keys[pageKeys:], Spans: c.keySpans[pageKeys:]}
	return c
}

func (c *lineCursor) next(cells []write.Cell) *write.Line {
	changed := c.move()
	clear(c.keySpans)
	for i := changed; i < len(c.levels); i++ {
		end := len(c.levels[i].appendKeys(c.keys[:c.starts[i]], c.digits[i], c.audience)) // in place, as the room is there
		span := c.span(i)
		for key := c.starts[i]; key < end; key++ {
			c.keySpans[key] = span
		}
	}
	c.line.StartsPage, c.line.Cells = c.done == 0 || changed < c.pageLevels, cells
	c.done++
	return &c.line
}

// move goes to the next line, and returns the outermost level that changed.
func (c *lineCursor) move() int {
	if c.kept != nil {
		c.seek(c.kept[c.done].number)
	}
	switch {
	case c.done == 0:
		return 0
	case c.kept == nil:
		return c.advance()
	}
	return slices.IndexFunc(c.spans, func(span int) bool { return c.kept[c.done].number/span != c.kept[c.done-1].number/span })
}

// span returns how many lines from here on share the position of a level, and of those outside it.
func (c *lineCursor) span(level int) int {
	full := c.spans[level]
	if c.kept == nil {
		return full
	}
	rest, count := c.kept[c.done:], 1
	for count < len(rest) && rest[count].number/full == rest[0].number/full {
		count++
	}
	return count
}

// odometer counts through every combination of some levels, the last fastest.
type odometer struct {
	levels  []level
	lengths []int
	digits  []int
}

func newOdometer(levels []level) odometer {
	o := odometer{levels, make([]int, len(levels)), make([]int, len(levels))}
	for i, l := range levels {
		o.lengths[i] = l.length()
	}
	return o
}

func (o *odometer) seek(position int) {
	for i, length := range slices.Backward(o.lengths) {
		position, o.digits[i] = position/length, position%length
	}
}

// advance moves on by one, and returns the outermost level that changed.
func (o *odometer) advance() int {
	for i := len(o.digits) - 1; i >= 0; i-- {
		o.digits[i]++
		if o.digits[i] < o.lengths[i] {
			return i
		}
		o.digits[i] = 0
	}
	return 0
}
