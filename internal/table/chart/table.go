package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/table/write"
)

const mostFigures = 40_000

// Grid holds a table's figures along one axis or two.
type Grid struct {
	Caveat string // a word for the title on how far the figures hold, or ""

	caption string
	results []string
	axes    []gridAxis
	figures map[[3]int]Value // by the place on each axis, and the result
}

type gridAxis struct {
	name   string
	keys   []Value
	places map[string]int
}

// place returns the position of a key, which is added if it is new.
func (a *gridAxis) place(key write.Cell) int {
	i, known := a.places[key.Text]
	if !known {
		i = len(a.keys)
		a.places[key.Text] = i
		a.keys = append(a.keys, valueOf(key))
		if key.Kind == write.Bool {
			a.keys[i].Number = math.NaN()
		}
	}
	return i
}

func valueOf(cell write.Cell) Value {
	switch {
	case cell.Kind == write.Number:
		return Value{cell.Value.Guess().Float64(), cell.Text}
	case cell.Kind == write.Bool && cell.Text == "true":
		return Value{1, cell.Text}
	case cell.Kind == write.Bool:
		return Value{0, cell.Text}
	}
	return Value{math.NaN(), cell.Text}
}

// Read gathers the figures of a table, whose cells must be filled for people.
// The table can then be written, without being worked out again.
func Read(t *write.Table) (*Grid, error) {
	g := &Grid{caption: t.Caption, results: t.Results, figures: map[[3]int]Value{}}
	names := slices.Concat(t.Rows, t.Pages)
	for _, axis := range t.Columns {
		names = append(names, axis.Name)
	}
	if len(names) < 1 || len(names) > 2 {
		return nil, diag.Unplaced("a chart needs one axis or two, and this table has %d", len(names)).
			WithHint("one axis draws a curve, and two draw a heat map")
	}
	for _, name := range names {
		g.axes = append(g.axes, gridAxis{name: name, places: map[string]int{}})
	}
	cells := 0
	err := t.Hold(func(line *write.Line) error {
		cells += len(line.Cells)
		if cells > mostFigures {
			return diag.Unplaced("a chart holds at most %d figures", mostFigures).WithHint("give the axes fewer values")
		}
		g.addLine(t, line)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, figure := range g.figures {
		if figure.drawable() {
			return g, nil
		}
	}
	return nil, diag.Unplaced("there is no number to draw").WithHint("for a random result, draw its mean(…) or a prob(…)")
}

func (g *Grid) addLine(t *write.Table, line *write.Line) {
	for column, cell := range line.Cells {
		keys := slices.Concat(line.Keys, line.Page)
		for level := range t.Columns {
			keys = append(keys, t.ColumnKey(level, column))
		}
		at := [3]int{2: column % len(g.results)}
		for i, key := range keys {
			at[i] = g.axes[i].place(key)
		}
		g.figures[at] = valueOf(cell)
	}
}

func (g *Grid) figure(first, second, result int) Value {
	if v, ok := g.figures[[3]int{first, second, result}]; ok {
		return v
	}
	return Value{Number: math.NaN()}
}

func (g *Grid) title() string {
	axes := make([]string, len(g.axes))
	for i, axis := range g.axes {
		axes[i] = axis.name
	}
	return cmp.Or(g.caption, diag.Join(g.results, "and")+" by "+diag.Join(axes, "and"))
}

// Chart returns a heat map for one result along two axes, and otherwise curves.
func (g *Grid) Chart() (Chart, error) {
	if len(g.axes) == 1 || len(g.results) > 1 {
		return g.Curves()
	}
	rows, columns := g.axes[0], g.axes[1]
	h := &heatMap{title: Titled(g.title(), g.Caveat), result: g.results[0], rowAxis: rows.name, columnAxis: columns.name, rows: rows.keys, columns: columns.keys}
	for r := range rows.keys {
		row := make([]Value, len(columns.keys))
		for c := range row {
			row[c] = g.figure(r, c, 0)
		}
		h.cells = append(h.cells, row)
	}
	return h, nil
}

// Curves returns a curve along the first axis for each result, and each value of the second axis.
func (g *Grid) Curves() (*Plot, error) {
	plot := &Plot{Title: Titled(g.title(), g.Caveat), Axis: g.axes[0].name, Keys: g.axes[0].keys}
	suffixes := []string{""}
	if len(g.axes) == 2 {
		suffixes = nil
		for _, key := range g.axes[1].keys {
			suffixes = append(suffixes, g.axes[1].name+" = "+key.Text)
		}
	}
	if count := len(suffixes) * len(g.results); count > len(seriesColours) {
		return nil, diag.Unplaced("a chart can tell %d curves apart, and this would have %d", len(seriesColours), count).
			WithHint("name the result to draw, or give the second axis fewer values")
	}
	for result, name := range g.results {
		for second, suffix := range suffixes {
			s := Series{Name: cmp.Or(suffix, name)}
			if suffix != "" && len(g.results) > 1 {
				s.Name = name + ", " + suffix
			}
			for first := range plot.Keys {
				s.Values = append(s.Values, g.figure(first, second, result))
			}
			plot.Series = append(plot.Series, s)
		}
	}
	return plot, nil
}

// Titled adds a caveat, if there is one, to a title.
func Titled(title, caveat string) string {
	if caveat == "" {
		return title
	}
	return title + " (" + caveat + ")"
}
