package chars

import "testing"

func TestTextsThatLookAlikeAreEqualOnceTidy(t *testing.T) {
	for _, text := range []string{"é 12%", " é   12% ", "e\u0301\u00a012%", "é\t１２％\u200b", "\x1b[1;32mé\x1b[0m\n12%"} {
		if got := Tidy(text); got != "é 12%" {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
