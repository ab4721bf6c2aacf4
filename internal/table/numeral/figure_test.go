package numeral

import (
	"fmt"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/chars"
)

func described(f Figure) string {
	parts := []string{[]string{"blank", "words", "single", "range", "list"}[f.Shape]}
	for _, n := range f.Numbers {
		parts = append(parts, n.Value().String())
	}
	if f.Average != nil {
		parts = append(parts, "avg="+f.Average.Value().String())
	}
	if f.Bound != 0 {
		parts = append(parts, map[num.Order]string{num.Less: "<", num.Greater: ">", num.Less | num.Equal: "<=", num.Greater | num.Equal: ">="}[f.Bound])
	}
	if f.Label+f.Unit+f.Remark != "" {
		parts = append(parts, fmt.Sprintf("[%s|%s|%s]", f.Label, f.Unit, f.Remark))
	}
	return strings.Join(parts, " ")
}

var figureCases = map[string]string{
	"12.5%": "single 1/8", "12,5 %": "single 1/8", "−24": "single -24", "+8": "single 8", ".5": "single 1/2",
	"1,234,567": "single 1234567", "1.234.567,5": "single 2469135/2", "1 234": "single 1234", "1'234": "single 1234", "12,34,567": "single 1234567",
	"1.2k": "single 1200", "3M": "single 3000000", "2.5e-1": "single 1/4", "2×10^3": "single 2000", "10^3": "single 1000",
	"1/128": "single 1/128", "1 in 1,024": "single 1/1024", "3/128": "single 3/128", "-21/2": "single -21/2",
	"$5": "single 5", "x1.5": "single 3/2", "1.5x": "single 3/2 [|x|]", "30 gold coins": "single 30 [|gold coins|]", "5kg": "single 5 [|kg|]",
	"15★": "single 15 [|★|]", "5 ☆": "single 5 [|☆|]",
	"200*": "single 200", "7 †": "single 7", "9[a][2]": "single 9", "12²": "single 12", "~3": "single 3", "15 (+12)": "single 15 [||+12]",
	"1-3": "range 1 3", "1 – 3": "range 1 3", "-5 to -2": "range -5 -2", "10-20%": "range 1/10 1/5", "1s-3s": "range 1 3 [|s|]",
	"1-2 (avg. 1.5)": "range 1 2 avg=3/2", "2-12 (7)": "range 2 12 avg=7", "1-4 HP, mean 2": "range 1 4 avg=2 [|HP|]",
	"mean 3.5 (1 to 6)": "range 1 6 avg=7/2",
	"1 & 2":             "list 1 2", "1, 2, and 3": "list 1 2 3", "10/20/30": "list 10 20 30",
	"<0.1%": "single 1/1000 <", "20+": "single 20 >=", "Lv. 5": "single 5 [Lv.||]", "Levels 1-5": "range 1 5 [Levels||]",
	"3 million": "single 3000000", "3 M": "single 3 [|M|]", "2×10³": "single 2000", "1½": "single 3/2", "-1 3/4": "single -7/4", "$-5": "single -5",
	"1 → 2": "list 1 2", "9s / 8s / 7s": "list 9 8 7 [|s|]", "±5": "words",
	"": "blank", "N/A": "blank", "--": "blank", "—": "blank", "?": "blank",
	"Auto": "words", "3d6": "words", "2024-01-05": "words", "1.2.3": "words", "1/0": "list 1 0", "1,23,4": "words", "2O": "single 2 [|O|]", "***": "words",
}

func TestFigures(t *testing.T) {
	for text, want := range figureCases {
		if got := described(Read(text, false)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func FuzzFigure(f *testing.F) {
	for text := range figureCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = chars.Tidy(text)
		for _, n := range Read(text, false).Numbers {
			changes := n.Replace(num.Int(-7654321), 0, Habits{})
			if n.Odds {
				changes = n.ReplaceFraction(num.Frac(-7654321, 2), Habits{})
			}
			if Apply(text, changes) == text && !strings.Contains(text, "7") {
				t.Errorf("%s is not in the text", n.Value())
			}
		}
	})
}
