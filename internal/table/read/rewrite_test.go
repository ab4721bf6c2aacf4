package read

import (
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/table/numeral"
)

func TestRewriteKeepsEveryOtherByte(t *testing.T) {
	for _, c := range []struct {
		before, after string
		digits        num.Num
	}{
		{"{|\r\n!a!!b\r\n|-\r\n|1\r\n|5\r\n|}", "{|\r\n!a!!b\r\n|-\r\n|1\r\n| -7\r\n|}", num.Int(-7)},
		{"{|\n|5||style=\"w:5\"|[[Level 5|'''5''']]%\n|}", "{|\n|5||style=\"w:5\"|[[Level 5|'''6''']]%\n|}", num.Int(6)},
		{"<table><td>1<td>&minus;1&nbsp;200,5</table>", "<table><td>1<td>&minus;12&nbsp;000,0</table>", num.Int(-12000)},
		{"\xe9,b\n\"1,000\",999\n", "\xe9,b\n\"1,000\",\"1,001\"\n", num.Int(1001)},
		{utf16Bytes("\ufeffa\tb\r\n1\t2.50\r\n", false), utf16Bytes("\ufeffa\tb\r\n1\t0.33\r\n", false), num.Frac(1, 3)},
		{"a,b\n1,$201\n", "a,b\n1,$200\n", num.Int(200)},
		{"a,b\n1,€ 5\n", "a,b\n1,-€ 7\n", num.Int(-7)},
		{`[{"a": 1, "b": "1 in 12"}]`, `[{"a": 1, "b": "1 in 128"}]`, num.Int(128)},
	} {
		page, err := Read("page", []byte(c.before), Options{Encoding: "windows-1252"})
		if err != nil {
			t.Fatal(err)
		}
		row := page.Tables[0].Rows[len(page.Tables[0].Rows)-1]
		var habits numeral.Habits
		habits.Learn(row[0].Figure().Numbers[0])
		n := row[1].Figure().Numbers[0]
		got, _, err := page.Rewrite([]Edit{{row[1], n.Replace(c.digits, n.Places, habits)}})
		if string(got) != c.after {
			t.Errorf("got %q (%v), want %q", got, err, c.after)
		}
	}
}

func TestRewrittenTextStaysText(t *testing.T) {
	const csv, wiki = "a,b\n1,old\n", "{|\n!a!!b\n|-\n|1||old\n|}"
	for _, c := range []struct{ page, text, want string }{
		{csv, "=A1", "a,b\n1,'=A1\n"},
		{csv, "-SUM(A1,B1)", "a,b\n1,\"'-SUM(A1,B1)\"\n"},
		{csv, "-5", "a,b\n1,-5\n"},
		{wiki, "~~~~", ""},
		{wiki, "{{new}}", ""},
		{wiki, "a|b", ""},
	} {
		page, err := Read("page", []byte(c.page), Options{})
		if err != nil {
			t.Fatal(err)
		}
		got, _, err := page.Rewrite([]Edit{{page.Tables[0].Rows[1][1], []numeral.Change{{End: len("old"), Text: c.text}}}})
		if string(got) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %q (%v), want %q", c.text, got, err, c.want)
		}
	}
}
