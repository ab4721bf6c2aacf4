package syntax

import (
	"strings"
	"testing"
)

func TestExpressions(t *testing.T) {
	for _, c := range readCases(t, "expressions.txt") {
		node, err := Reader{}.ParseExpr(source(c.input))
		if err != nil {
			t.Errorf("%s: %v", c.place, err)
			continue
		}
		if got := dump(node); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.place, got, c.want)
		}
		if got := node.Where().Source(); got != c.input {
			t.Errorf("%s: the span covers %q", c.place, got)
		}
	}
}

func TestModels(t *testing.T) {
	for _, c := range readCases(t, "models.txt") {
		file, err := Reader{}.Parse(source(c.input))
		if err != nil {
			t.Errorf("%s: %v", c.place, err)
			continue
		}
		var lines []string
		if file.Doc != (Doc{}) {
			lines = append(lines, dump(file.Doc))
		}
		for _, decl := range file.Decls {
			lines = append(lines, dump(decl))
		}
		if got := strings.Join(lines, "\n"); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.place, got, c.want)
		}
	}
}

func TestHoweverItWasSaved(t *testing.T) {
	clean := readFile(t, "testdata/bolt.savant") + readFile(t, "testdata/fight.savant")
	want := mustDump(t, clean)
	for name, text := range map[string]string{
		"byte order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":            strings.ReplaceAll(clean, "  ", "\t"),
		"no-break spaces": strings.ReplaceAll(clean, " = ", "\u00a0=\u202f"),
		"trailing spaces": strings.ReplaceAll(clean, "\n", " \n"),
		"no last newline": strings.TrimSpace(clean),
	} {
		if got := mustDump(t, text); got != want {
			t.Errorf("%s changes the tree:\n got %s\nwant %s", name, got, want)
		}
	}
}

func mustDump(t *testing.T, text string) string {
	t.Helper()
	file, err := Reader{}.Parse(source(text))
	if err != nil {
		t.Fatalf("%v\nin %q", err, text)
	}
	return dump(file)
}
