package judge

import (
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/table/numeral"
	"github.com/savant/savant/internal/table/read"
)

// mended judges the first cell of a column. It returns the right text, which for a right cell is its own.
func mended(t *testing.T, column string, answer eval.Result) string {
	var cells []read.Cell
	for text := range strings.SplitSeq(column, " | ") {
		cells = append(cells, read.Cell{Text: text})
	}
	notation := NotationOf(cells)
	judged := func(cell read.Cell) Verdict { return notation.Judge(cell, cell.Figure(), []eval.Result{answer}) }
	v := judged(cells[0])
	if v.Outcome != Right && v.Outcome != Wrong {
		return v.Reason
	}
	text := numeral.Apply(cells[0].Text, v.Changes)
	if again := judged(read.Cell{Text: text}); again.Outcome != Right {
		t.Errorf("%s is mended as %s, which is not right either", cells[0].Text, text)
	}
	return text
}

func TestAFigureIsMendedInItsOwnNotation(t *testing.T) {
	for _, c := range [][3]string{ // the column, the model's value, and the right text
		{"14.9%", "0.14910", "14.9%"}, {"14.8%", "0.14910", "14.9%"}, {"-2", "-2.5", "-3"},
		{"4.1e2", "5300", "5.3e3"}, {"4.1e2", "0.053", "5.3e-2"}, {"4.1e2", "996", "1.0e3"}, {"41e1", "530", "53e1"},
		{"1.5E+04", "-270000", "-2.7E+05"}, {"2×10^3", "40", "4×10^1"}, {"2.5×10³", "0.012", "1.2×10⁻²"}, {"10^3", "20000", "2×10^4"},
		{".25", "0.5", ".50"}, {"007", "12", "012"}, {"-3 | +2", "3", "+3"}, {"3 | −2", "-3", "−3"}, {"±0", "0", "±0"},
		{"1,23,456", "7654321", "76,54,321"}, {"999 | 1 000", "1001", "1 001"}, {"$-5", "-6", "$-6"}, {"(1,250)", "-1520", "(1,520)"}, {"(5)", "5", "5"},
		{"1.2k", "3450", "3.5k"}, {"1.5 million", "2500000", "2.5 million"}, {"1.5m", "2500000", "2.5m"}, {"1.5m", "2.5", "2.5m"}, {"0m", "500", "500m"},
		{"~1,200", "1349", "~1,300"}, {"<5 gp", "7", "7 gp"}, {"<5", "4", "<5"}, {"9.4 ± 0.2", "9.55", "9.4 ± 0.2"}, {"200 ± 10%", "230", "230 ± 10%"},
		{"1 in 128", "1/130.2", "1 in 130"}, {"3 in 1,024", "5/1024", "5 in 1,024"}, {"3/8", "2/7", "2/7"}, {"3/104.2", "3/104.24", "3/104.2"},
		{"2½", "11/4", "2¾"}, {"2 1/2", "1/3", "1/3"}, {"½", "2", "2"}, {"1/128 (0.87%) | 1/4 (25%) | 1/2 (50%)", "1/128", "1/128 (0.78%)"},
		{"01:30", "125", "02:05"}, {"1:02:03", "59", "0:00:59"}, {"1h30m", "7260", "2h1m"}, {"2 min 30 sec", "3725", "1 hr 2 min 5 sec"},
		{"1 hour, 5 minutes", "7260", "2 hours, 1 minute"}, {"2h | 1h 15m", "12000", "3h 20m"}, {"1.5 h | 20 min", "9000", "2.5 h"},
		{"1O", "10", "10"}, {"5-6", "5", severalFigures},
	} {
		over, under, isFraction := strings.Cut(c[1], "/")
		x, _ := num.Parse(over)
		if isFraction {
			y, _ := num.Parse(under)
			x, _ = x.Div(y)
		}
		if got := mended(t, c[0], eval.Result{Value: value.Number(x)}); got != c[2] {
			t.Errorf("%s for %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

// 2d6 + 3 runs from 5 to 15. Its mean is 10, and its variance 35/6.
func TestARollIsJudgedByWhatTheCellGives(t *testing.T) {
	model, err := resolve.Source{}.Parse("", "")
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{"2d6 + 3"}})
	if err != nil {
		t.Fatal(err)
	}
	roll, err := eval.New(program, eval.Options{}).Eval(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	for published, want := range map[string]string{
		"5-15": "5-15", "5–16 (avg. 9)": "5–15 (avg. 10)", "11": "10", "4+": "5+",
		"10 ± 5": "10 ± 5", "10 ± 2.4": "10 ± 2.4", "10 ± 6": "10 ± 5",
		"2d6+3": "2d6+3", "1d11 + 4": "2d6 + 3", "2d6": "2d6+3",
	} {
		if got := mended(t, published, roll); got != want {
			t.Errorf("%s: got %s, want %s", published, got, want)
		}
	}
}
