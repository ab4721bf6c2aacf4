package xlsx

import "testing"

func TestANumberIsWrittenInFullWithThePlacesThatItShows(t *testing.T) {
	for _, c := range [][3]string{ // the format's code, the stored number, and its text
		{"", "0.30000000000000004", "0.3"},
		{"0.00", "5", "5.00"},
		{"0.0", "1.25", "1.25"},
		{"0.0%;[Red]0", "0.28999999999999998", "29.0%"},
		{`#,##0 "dmg"`, "1200", "1200"},
		{"d-mmm", "45294", "2024-01-03"},
		{"", "1E+21", "1.00000000000000e+21"},
	} {
		if got := parseFormat(c[0]).cell(c[1]).Text; got != c[2] {
			t.Errorf("%s as %q: got %s, want %s", c[1], c[0], got, c[2])
		}
	}
}
