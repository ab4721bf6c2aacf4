package chart_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/savant/savant/internal/query"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/query/sweep"
	. "github.com/savant/savant/internal/table/chart"
	"github.com/savant/savant/internal/table/write"
)

const rules = "input a: 1..4 = 1\ninput b: 1..3 = 1\ninput size: [\"small\", \"<large> & \\\"odd\\\"\"] = \"small\"\n"

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func tableOf(t *testing.T, layout sweep.Layout, expressions ...string) *write.Table {
	model := must(library.Builtins().Parse("rules", rules))
	return &must(query.Request{Model: model}.For(expressions...).Table(t.Context(), query.Table{Layout: layout})).Table
}

func answerOf(t *testing.T, expression string) report.Answer {
	model := must(library.Builtins().Parse("", ""))
	return must(query.Request{Model: model}.For(expression).Eval(t.Context()))[0]
}

func barsOf(t *testing.T, expression string) map[report.Cumulation]*Plot {
	return answerOf(t, expression).Bars()
}

func attr(n *Node, name string) string {
	for i := 0; i < len(n.Attrs); i += 2 {
		if n.Attrs[i] == name {
			return n.Attrs[i+1]
		}
	}
	return ""
}

func find(nodes []*Node, class string) (found []*Node) {
	for _, n := range nodes {
		if slices.Contains(strings.Fields(attr(n, "class")), class) {
			found = append(found, n)
		}
		found = append(found, find(n.Children, class)...)
	}
	return found
}

func numbers(nodes []*Node, name string) (values []float64) {
	for _, n := range nodes {
		values = append(values, must(strconv.ParseFloat(attr(n, name), 64)))
	}
	return values
}

func TestBarsAreAsTallAsTheirChances(t *testing.T) {
	for reading, ways := range map[report.Cumulation][]float64{report.Exactly: {1, 2, 3, 2, 1}, report.AtLeast: {9, 8, 6, 3, 1}, report.AtMost: {1, 3, 6, 8, 9}} {
		heights := numbers(find(barsOf(t, "2d3")[reading].Draw(600).Nodes, "bar"), "height")
		if !slices.EqualFunc(heights, ways, func(height, n float64) bool { return math.Abs(height/heights[0]-n/ways[0]) < 0.01 }) {
			t.Errorf("%s: heights %v, want them as %v", reading, heights, ways)
		}
	}
	if plots := barsOf(t, `pick(["a", "b"])`); len(plots) != 1 {
		t.Errorf("outcomes with no order have %d readings", len(plots))
	}
}

func TestCurvesPlaceUnevenKeysToScale(t *testing.T) {
	drawn := must(must(Read(tableOf(t, sweep.Layout{Rows: []string{"a=4,1,2"}}, "a^2"))).Chart())
	dots := find(drawn.Draw(600).Nodes, "dot")
	x, y := numbers(dots, "cx"), numbers(dots, "cy")
	if across, up := (x[2]-x[0])/(x[1]-x[0]), (y[2]-y[0])/(y[1]-y[0]); math.Abs(across-3) > 0.01 || math.Abs(up-5) > 0.01 || y[2] > y[0] {
		t.Errorf("the points are at %v and %v", x, y)
	}
}

func TestAnyTwoAxesMakeAHeatMap(t *testing.T) {
	for _, layout := range []sweep.Layout{
		{Rows: []string{"a"}, Columns: []string{"b"}}, {Rows: []string{"a", "b"}}, {Rows: []string{"a"}, Pages: []string{"b"}},
	} {
		table := tableOf(t, layout, "10 * a + b")
		d := must(must(Read(table)).Chart()).Draw(600)
		cells := find(d.Nodes, "cell")
		if len(cells) != 12 || d.Across != 3 || cells[5].Tip != "10 * a + b: 23\na: 2\nb: 3" {
			t.Fatalf("%v: %d cells, %d across", layout, len(cells), d.Across)
		}
		var text bytes.Buffer
		if err := write.Formats()[0].Write(&text, table, write.Options{}); err != nil || !strings.Contains(text.String(), "43") {
			t.Errorf("%v: the table cannot be written after it is drawn: %v\n%s", layout, err, &text)
		}
	}
}

func TestWhatCannotBeDrawnSaysWhy(t *testing.T) {
	for want, table := range map[string]*write.Table{
		"one axis or two":      tableOf(t, sweep.Layout{Rows: []string{"a", "b", "size"}}, "a"),
		"no number to draw":    tableOf(t, sweep.Layout{Rows: []string{"a"}}, "a + d6"),
		"divi":                 tableOf(t, sweep.Layout{Rows: []string{"a"}}, "1 / (a - 2)"),
		"tell 8 curves apart,": tableOf(t, sweep.Layout{Rows: []string{"a", "b"}}, "a", "b", "a + b"),
	} {
		figures, err := Read(table)
		if err == nil {
			_, err = figures.Chart()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTextStaysTextInAFile(t *testing.T) {
	table := tableOf(t, sweep.Layout{Rows: []string{"size"}}, "len(size)")
	table.Caption = "</title><script>\x01"
	var texts []string
	for decoder := xml.NewDecoder(bytes.NewReader(SVG(must(must(Read(table)).Chart())))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if text, ok := must(token, err).(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	if !slices.Contains(texts, `<large> & "odd"`) || !slices.Contains(texts, "</title><script> ") {
		t.Errorf("the file's texts are %q", texts)
	}
}

func TestAnyFiguresStayInsideTheDrawing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	awkward := []float64{0, 1, -1, 1e-320, 1e-200, 1e15, 1e15 + 1, -1e299, 1e299, math.Inf(1), math.NaN(), 0.1, 0.1 + 1e-15}
	values := func(count int) (list []Value) {
		for range count {
			list = append(list, Value{awkward[random.IntN(len(awkward))], "x"})
		}
		return list
	}
	for range 300 {
		count := 1 + random.IntN(3)
		plot := &Plot{Keys: values(count), Series: []Series{{Values: values(count)}}}
		heat := HeatMap(values(1), plot.Keys, values(count))
		d := plot.Draw(400)
		outside := func(limit float64) func(float64) bool {
			return func(at float64) bool { return !(at >= 0 && at <= limit) }
		}
		if slices.ContainsFunc(numbers(find(d.Nodes, "dot"), "cx"), outside(d.Width)) ||
			slices.ContainsFunc(append(numbers(find(d.Nodes, "dot"), "cy"), numbers(find(d.Nodes, "bar"), "y")...), outside(d.Height)) ||
			len(d.Nodes) > 50 || bytes.Contains(append(SVG(plot), SVG(heat)...), []byte("NaN")) {
			t.Fatalf("%v against %v:\n%s", plot.Series[0].Values, plot.Keys, SVG(plot))
		}
	}
}

func TestValuesThatCannotComeUpLeaveAGap(t *testing.T) {
	plots := barsOf(t, "pick([1, 2, 6, 8])")
	x := numbers(find(plots[report.Exactly].Draw(600).Nodes, "bar"), "x")
	for i, outcome := range []float64{1, 2, 6, 8} {
		if steps := (x[i] - x[0]) / (x[1] - x[0]); math.Abs(steps-(outcome-1)) > 0.01 {
			t.Errorf("the bar of %v is %v steps along", outcome, steps)
		}
	}
	const want = "pick([1, 2, 6, 8]): between 2 and 6\nExactly: 0.00%\nAt least: 50.00%\nAt most: 50.00%"
	if !slices.ContainsFunc(plots[report.AtLeast].Draw(600).Nodes, func(n *Node) bool { return n.Tip == want }) {
		t.Errorf("no mark reads %q in\n%s", want, SVG(plots[report.AtLeast]))
	}
}

func TestAnOutlineShowsGapsAndStaysSmall(t *testing.T) {
	for expression, want := range map[string]string{
		"10 * d3":                  "###",
		"pick([0.1, 0.2, 0.5])":    "##..#",
		"d100":                     "###########",
		"d20 + 60 * chance(1/2)":   "###....###", // in tens, with 40 values missing
		"pick([1, 2, 1e9, 1e400])": "##............#............#",
		`pick(["a", "b"])`:         "",
	} {
		got := ""
		for _, height := range answerOf(t, expression).Distribution(report.Style{}, 28).Outline() {
			got += map[bool]string{true: "#", false: "."}[height > 0]
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", expression, got, want)
		}
	}
}

func TestLabelsOfAScaleStayInside(t *testing.T) {
	for _, n := range find(barsOf(t, "d2")[report.AtLeast].Draw(300).Nodes, "label") {
		const inDejaVuSans = 34.3 // the widest of the usual fonts
		if n.Text == "100%" && numbers([]*Node{n}, "x")[0] < inDejaVuSans {
			t.Errorf("100%% ends at %s, and so is cut off", attr(n, "x"))
		}
	}
}
