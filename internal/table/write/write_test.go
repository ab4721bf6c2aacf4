package write

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func numbers(ns ...int) []Cell {
	cells := make([]Cell, len(ns))
	for i, n := range ns {
		cells[i] = Cell{Kind: Number, Text: strconv.Itoa(n)}
	}
	return cells
}

func axis(name string, keys ...int) Axis {
	return Axis{name, len(keys), func(i int) Cell { return numbers(keys[i])[0] }}
}

func linesOf(lines ...Line) func(func(*Line, error) bool) {
	return func(yield func(*Line, error) bool) {
		for _, line := range lines {
			if !yield(&line, nil) {
				return
			}
		}
	}
}

func written(t *testing.T, format string, table *Table) string {
	t.Helper()
	var b strings.Builder
	formats := Formats()
	i := slices.IndexFunc(formats, func(f Format) bool { return f.Name == format })
	if err := formats[i].Write(&b, table, Options{}); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func expect(t *testing.T, table *Table, wants map[string]string) {
	t.Helper()
	for format, want := range wants {
		if got := written(t, format, table); got != want[1:] {
			t.Errorf("%s: got\n%s\nwant%s", format, got, want)
		}
	}
}

func TestPagesOfAGrid(t *testing.T) {
	table := &Table{
		Pages: []string{"p"}, Rows: []string{"a", "b"}, Columns: []Axis{axis("col", 1, 10)}, Results: []string{"x"},
		Lines: linesOf(
			Line{true, numbers(7), numbers(1, 1), []int{2, 1}, numbers(-5, 100)},
			Line{false, numbers(7), numbers(1, 2), []int{0, 1}, numbers(6, 7)},
			Line{true, numbers(8), numbers(1, 1), []int{1, 1}, numbers(8, 9)},
		),
	}
	expect(t, table, map[string]string{"text": `
x: p = 7
   col   1   10
a    b
─  ───  ──  ───
1    1  -5  100
1    2   6    7

x: p = 8
   col  1  10
a    b
─  ───  ─  ──
1    1  8   9
`, "csv": `
p,a,b,x (col=1),x (col=10)
7,1,1,-5,100
7,1,2,6,7
8,1,1,8,9
`, "markdown": `
**x: p = 7**

| a | b | col=1 | col=10 |
| ---: | ---: | ---: | ---: |
| 1 | 1 | -5 | 100 |
| 1 | 2 | 6 | 7 |

**x: p = 8**

| a | b | col=1 | col=10 |
| ---: | ---: | ---: | ---: |
| 1 | 1 | 8 | 9 |
`})
}

func TestResultsUnderNestedColumns(t *testing.T) {
	table := &Table{
		Caption: "Both", Columns: []Axis{axis("a", 1), axis("b", 3, 4)}, Results: []string{"x", "a"},
		Lines: linesOf(Line{StartsPage: true, Cells: numbers(5, 6, 7, 8)}),
	}
	expect(t, table, map[string]string{"text": `
Both
a  1
b  3     4
   x  a  x  a
─  ─  ─  ─  ─
   5  6  7  8
`, "tsv": `
x (a=1, b=3)	a (a=1, b=3)	x (a=1, b=4)	a (a=1, b=4)
5	6	7	8
`, "json": `
{"caption":"Both","rows":[
{"a (2)":1,"b":3,"x":5,"a":6},
{"a (2)":1,"b":4,"x":7,"a":8}
]}
`})
}

func TestTextStaysText(t *testing.T) {
	table := Plain([]string{"=head", "n"}, slices.Values([][]Cell{
		{{Text: "竜の鎧"}, {Kind: Number, Text: "-1/3"}},
		{{Text: "-2+3"}, {Kind: Number, Text: "007"}},
		{{Text: " @a;=b"}, {Kind: Bool, Text: "true"}},
		{{Text: "a\n\"b\"\x1b"}, {}},
		{{Text: "<b>|_a_b*"}, {Text: "1"}},
	}))
	expect(t, table, map[string]string{"text": `
=head         n
─────────  ────
竜の鎧     -1/3
-2+3        007
 @a;=b     true
a "b" ` + `
<b>|_a_b*     1
`, "csv": `
'=head,n
竜の鎧,-1/3
'-2+3,007
"' @a;=b",true
"a
""b""` + "\x1b" + `",
<b>|_a_b*,1
`, "markdown": `
| =head | n |
| --- | ---: |
| 竜の鎧 | -1/3 |
| -2+3 | 007 |
|  @a;=b | true |
| a "b"  |  |
| &lt;b>\|\_a_b\* | 1 |
`, "json": `
{"rows":[
{"=head":"竜の鎧","n":"-1/3"},
{"=head":"-2+3","n":"007"},
{"=head":" @a;=b","n":true},
{"=head":"a\n\"b\"\u001b","n":""},
{"=head":"\u003cb\u003e|_a_b*","n":"1"}
]}
`})
}

func TestALongTextPageKeepsEveryLine(t *testing.T) {
	const count = cellsMeasuredAtOnce + 10
	table := Plain([]string{"n"}, func(yield func([]Cell) bool) {
		for i := 0; i < count && yield(numbers(i)); i++ {
		}
	})
	for i, line := range strings.Fields(written(t, "text", table))[2:] {
		if line != strconv.Itoa(i) {
			t.Fatalf("line %d is %q", i, line)
		}
	}
}

func TestAFailedTablePrintsNothing(t *testing.T) {
	failure := errors.New("no answer")
	table := &Table{Results: []string{"x"}, Lines: func(yield func(*Line, error) bool) {
		if yield(&Line{StartsPage: true, Cells: numbers(1)}, nil) {
			yield(nil, failure)
		}
	}}
	for _, format := range Formats() {
		var b strings.Builder
		if err := format.Write(&b, table, Options{}); !errors.Is(err, failure) || b.Len() > 0 {
			t.Errorf("%s: wrote %q with error %v", format.Name, b.String(), err)
		}
	}
}
