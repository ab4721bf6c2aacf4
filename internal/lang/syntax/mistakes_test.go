package syntax

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
)

// A case expects "LINE:COLUMN part of the message", and then part of the hint.
// One that starts with "> " is an expression from the command line.
func TestMistakes(t *testing.T) {
	for _, c := range readCases(t, "errors.txt") {
		_, err := Reader{}.Parse(source(c.input))
		if text, ok := strings.CutPrefix(c.input, "> "); ok {
			_, err = Reader{}.ParseExpr(source(text))
		}
		var got *diag.Error
		if !errors.As(err, &got) {
			t.Errorf("%s: got %v, want a mistake", c.place, err)
			continue
		}
		want, hint, _ := strings.Cut(c.want, "\n")
		place, message, _ := strings.Cut(want, " ")
		line, column := got.Span.Position()
		if fmt.Sprintf("%d:%d", line, column) != place || !strings.Contains(got.Message, message) || !strings.Contains(got.Hint, hint) {
			t.Errorf("%s: got\n%v\nwant\n%s", c.place, got, c.want)
		}
		for _, fix := range got.Fixes {
			if mended := got.Span.File.Apply(fix.Edits); mended == got.Span.File.Text {
				t.Errorf("%s: the fix %q changes nothing", c.place, fix.Title)
			}
		}
	}
}

func TestDepthIsCapped(t *testing.T) {
	for _, shape := range []struct{ before, middle, after string }{
		{"(", "1", ")"},
		{"[", "1", "]"},
		{"{", "1", "}"},
		{"{a: ", "1", "}"},
		{"f(", "1", ")"},
		{`"{`, "1", `}"`},
		{"- ", "1", ""},
		{"not ", "a", ""},
		{"2^", "1", ""},
		{"if a then b else ", "c", ""},
		{"if a then ", "c", ""},
		{"case { else: ", "c", "}"},
		{"if a then for i in b {", "", "}"},
		{"", "1", " + 1"},
		{"", "a", ".b"},
		{"", "a", "[1]"},
		{"", "f", "()"},
	} {
		nest := func(n int) string {
			return strings.Repeat(shape.before, n) + shape.middle + strings.Repeat(shape.after, n)
		}
		if _, err := (Reader{}).ParseExpr(source(nest(budget.DefaultFileLimits.Nesting / 4))); err != nil {
			t.Errorf("%s is refused too early: %v", nest(2), err)
		}
		if _, err := (Reader{}).ParseExpr(source(nest(budget.DefaultFileLimits.Nesting + 1))); !isTooDeep(err) {
			t.Errorf("%s is not capped: %v", nest(2), err)
		}
	}
}

func TestDepthCountsChainsWithinChains(t *testing.T) {
	// No chain is long and the brackets are few, but the leftmost leaf is 2,500 deep.
	text := strings.Repeat("(", 50) + "1" + strings.Repeat(strings.Repeat(" + 1", 50)+")", 50)
	if _, err := (Reader{}).ParseExpr(source(text)); !isTooDeep(err) {
		t.Errorf("got %v, want the cap", err)
	}
	wide := "[" + strings.Repeat("(1 + 1) * 2, ", 5*budget.DefaultFileLimits.Nesting) + "]"
	if _, err := (Reader{}).ParseExpr(source(wide)); err != nil {
		t.Errorf("a long list is not deep: %v", err)
	}
}

func isTooDeep(err error) bool { return err != nil && strings.Contains(err.Error(), "levels deep") }
