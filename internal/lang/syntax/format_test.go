package syntax

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

func mustFormat(t *testing.T, text string) string {
	t.Helper()
	tidy, err := Reader{}.Format(source(text))
	if err != nil {
		t.Fatalf("%v\nin %q", err, text)
	}
	return tidy
}

func TestFormat(t *testing.T) {
	for _, c := range readCases(t, "format.txt") {
		want := strings.ReplaceAll(c.want, "␤", "") + "\n"
		if got := mustFormat(t, c.input); got != want {
			t.Errorf("%s: got\n%swant\n%s", c.place, got, want)
		}
	}
}

func TestFormatCleansWhiteSpace(t *testing.T) {
	for text, want := range map[string]string{
		"":       "",
		" \n\n ": "",
		"\ufeffa\u00a0=\t1 \r\n\r\n\r\n# b \r\nc = 2": "a = 1\n\n# b\nc = 2\n",
	} {
		if got := mustFormat(t, text); got != want {
			t.Errorf("Format(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFormatRestoresIndentation(t *testing.T) {
	for _, name := range []string{"bolt.savant", "fight.savant", "tidy.savant"} {
		tidy := readFile(t, "testdata/"+name)
		for _, indent := range []string{"", "\t   "} {
			var messy strings.Builder
			for line := range strings.Lines(tidy) {
				messy.WriteString(indent + strings.TrimLeft(line, " "))
			}
			if got := mustFormat(t, messy.String()); got != tidy {
				t.Errorf("%s became\n%s", name, got)
			}
		}
	}
}

func addSeeds(f *testing.F) {
	for _, name := range []string{"bolt.savant", "fight.savant", "tidy.savant"} {
		f.Add(readFile(f, "testdata/"+name))
	}
	for _, name := range []string{"models.txt", "errors.txt", "format.txt"} {
		for _, c := range readCases(f, name) {
			f.Add(c.input)
		}
	}
	for _, c := range readCases(f, "expressions.txt") {
		f.Add(c.input)
		f.Add("x = " + c.input)
	}
}

// FuzzParse checks that any text gives a tree or an error that points into it.
func FuzzParse(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		_, fileErr := Reader{}.Parse(source(text))
		_, exprErr := Reader{}.ParseExpr(source(text))
		for _, err := range []error{fileErr, exprErr} {
			if err == nil {
				continue
			}
			var mistake *diag.Error
			if !errors.As(err, &mistake) || mistake.Span.File == nil || mistake.Span.End > len(text) {
				t.Fatalf("the error has no place: %#v", err)
			}
			if !strings.Contains(err.Error(), mistake.Message) {
				t.Fatalf("the error lacks its message: %v", err)
			}
		}
	})
}

func FuzzFormat(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) { checkFormat(t, text) })
}

// checkFormat checks that formatting keeps the tree and the comments, and is
// idempotent. It reports whether the text was valid.
func checkFormat(t *testing.T, text string) bool {
	t.Helper()
	tidy, err := Reader{}.Format(source(text))
	if err != nil {
		if _, parseErr := (Reader{}).Parse(source(text)); parseErr == nil {
			t.Fatalf("a valid text was not formatted: %v", err)
		}
		return false
	}
	if before, after := mustDump(t, text), mustDump(t, tidy); before != after {
		t.Fatalf("the tree of %q changed from\n%s\nto\n%s", text, before, after)
	}
	if before, after := commentsOf(text), commentsOf(tidy); !slices.Equal(before, after) {
		t.Fatalf("the comments changed from %q to %q", before, after)
	}
	if again := mustFormat(t, tidy); again != tidy {
		t.Fatalf("a second pass changed\n%sto\n%s", tidy, again)
	}
	return true
}

func commentsOf(text string) []string {
	var texts []string
	for _, t := range scan(source(text), budget.DefaultFileLimits.Nesting, nil) {
		for _, c := range t.comments {
			texts = append(texts, c.text)
		}
	}
	return texts
}

// Edits of whole tokens keep far more texts valid than the fuzzer's edits of bytes.
func TestFormatAfterRandomEdits(t *testing.T) {
	pieces := append(strings.Fields(`if then else for in not and mod step case pick choose chooses players at once check show as turn given
		= - + . .. ^ / , ; : () [x] (x) {} {x:1} 1 .5 5% 2d6 x "{x}" #note`), "\n", "\n\n", "\n## Note\n", " ", " ", "")
	var texts []string
	for _, c := range readCases(t, "expressions.txt") {
		texts = append(texts, "x = "+c.input)
	}
	for _, c := range readCases(t, "models.txt") {
		texts = append(texts, c.input)
	}
	random := rand.New(rand.NewPCG(1, 2))
	valid := 0
	for range 8000 {
		which := random.IntN(len(texts))
		text, tokens := texts[which], scan(source(texts[which]), budget.DefaultFileLimits.Nesting, nil)
		at := tokens[random.IntN(len(tokens))]
		end := []int{at.Start, at.End}[random.IntN(2)]
		text = text[:at.Start] + pieces[random.IntN(len(pieces))] + pieces[random.IntN(len(pieces))] + text[end:]
		if checkFormat(t, text) {
			valid++
			texts[which] = text
		}
	}
	if valid < 400 {
		t.Errorf("only %d edited texts were valid", valid)
	}
}
