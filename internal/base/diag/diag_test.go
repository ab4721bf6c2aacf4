package diag

import (
	"context"
	"errors"
	"strings"
	"testing"
)

func TestRenderPointsAtTheColumn(t *testing.T) {
	file := &File{Name: "m.savant", Text: "a = 1\r\né = skil + 2\r\n"}
	start := strings.Index(file.Text, "skil")
	got := Errorf(Span{file, start, start + 4}, "unknown name").Suggest("skil", []string{"level", "skill"}).Error()
	want := "m.savant:2:5: error: unknown name\n  2 | é = skil + 2\n    |     ^^^^\nhint: did you mean `skill`?"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRenderCutsLongLinesAndControlCharacters(t *testing.T) {
	file := &File{Name: "m", Text: strings.Repeat("(", 5000) + "\x1b" + strings.Repeat(")", 5000)}
	got := Errorf(Span{file, 5000, 5001}, "bad").Error()
	if len(got) > 400 || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}

func TestCauseIsVisibleThroughAList(t *testing.T) {
	if err := All(context.Canceled).Err(); !errors.Is(err, context.Canceled) {
		t.Errorf("cause lost in %v", err)
	}
}

func TestNearest(t *testing.T) {
	names := []string{"intelligence", "floor", "hp", "spell_level"}
	for word, want := range map[string]string{
		"intellgnce": "intelligence", "int": "intelligence", "flor": "floor", "folor": "floor",
		"HP": "hp", "level": "spell_level", "x": "", "armour": "",
	} {
		if got := Nearest(word, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestQuoteMarksACut(t *testing.T) {
	fits := strings.Repeat("é", 40)
	for text, want := range map[string]string{fits: `"` + fits + `"`, fits + "s": `"` + fits + `…"`} {
		if got := Quote(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
