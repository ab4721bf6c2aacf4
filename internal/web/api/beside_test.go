package api

import (
	"strings"
	"testing"
)

func TestTwoSetUpsShareTheirBars(t *testing.T) {
	const text = "input n: 1..900 = 2"
	for _, c := range []struct{ roll, other, reading, tip string }{
		{"d(n)", "4", "at-least", "2\nSet-up A: 50.00%\nSet-up B: 75.00%"},
		{"d(n)", "4", "at-most", "3\nSet-up A: 100.00%\nSet-up B: 75.00%"},
		{"10 * n + d2", "3", "exactly", "31\nSet-up A: 0.00%\nSet-up B: 50.00%"},
		{"d(n)", "800", "at-most", "Set-up A: 100.00%\nSet-up B: 100.00%"},
		{"explode(d(n))", "6", "exactly", "3\nSet-up A: 25.00%\nSet-up B: 16.67%"},
		{"explode(d(n))", "6", "at-least", "7\nSet-up A: 12.50%\nSet-up B: 16.67%"},
		{`if d(n) == 1 then "hit" else "miss"`, "4", "exactly", "miss\nSet-up A: 50.00%\nSet-up B: 75.00%"},
	} {
		type shown struct {
			Pictures map[string]struct{ SVG string }
		}
		out := answer[shown](t, text, "distribution", object{"result": c.roll, "other": object{"n": c.other}})
		if svg := strings.ReplaceAll(out.Pictures[c.reading].SVG, "&#xA;", "\n"); !strings.Contains(svg, c.tip) {
			t.Errorf("%+v: no such tip in\n%.1500s", c, svg)
		}
	}
}
