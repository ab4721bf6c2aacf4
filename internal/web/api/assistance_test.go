package api

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// cut returns part of a text, as JavaScript's slice does.
func cut(text string, start, end int) string {
	return string(utf16.Decode(utf16.Encode([]rune(text))[start:end]))
}

func TestMistakesOfEveryKindAreListedTogether(t *testing.T) {
	const text = "# 🎲 é\ninput n: 0..9 = 3\nshow a = (n +\nshow b = \"🎲\" + nn\nshow c = 1 / n\nshow d = a + c\ncheck n == 3\ncheck a == 1\n"
	got, failed := ask[mistakesReply](t, text, "mistakes", object{"set": object{"n": "0", "gone": "1"}})
	var places []string
	for _, p := range got.Problems {
		places = append(places, cut(text, p.Place.Start, p.Place.End))
	}
	if want := []string{"(", "nn", "1 / n", "n == 3"}; failed != nil || !slices.Equal(places, want) {
		t.Errorf("got %q, %v; want %q", places, failed, want)
	}
}

func TestCompletionAndHelpCountAsJavaScriptDoes(t *testing.T) {
	const text = "## 🎲 Größe\ngröße = 2\nx = \"🎲🎲\" + \"{grö}\""
	caret := len(utf16.Encode([]rune(strings.TrimSuffix(text, `}"`))))
	offer, failed := ask[completeReply](t, text, "complete", object{"offset": caret})
	if failed != nil || len(offer.Items) != 1 || offer.Items[0].Label != "🎲 Größe" || cut(text, offer.Start, offer.End) != "grö" {
		t.Errorf("got %+v, %v", offer, failed)
	}
	help, failed := ask[helpReply](t, text, "help", object{"offset": 13})
	if failed != nil || help.Item == nil || cut(text, help.Start, help.End) != "größe" {
		t.Errorf("got %+v, %v", help, failed)
	}
	for _, offset := range []int{-5, 4, 1 << 30} {
		if _, failed := ask[completeReply](t, text, "complete", object{"offset": offset, "asked": true}); failed != nil {
			t.Errorf("at %d: %v", offset, failed)
		}
	}
}

func TestTheBuiltinModelsAreOfferedAfterUse(t *testing.T) {
	offer, _ := ask[completeReply](t, `use "skil`, "complete", object{"offset": 9})
	if len(offer.Items) != 1 || offer.Items[0].Insert != `"cryptids/skilling"` || offer.Items[0].Label == "" {
		t.Errorf("got %+v", offer)
	}
}

func TestFixesFitTheTextAsAnEditorHoldsIt(t *testing.T) {
	const held = "\ufeff## 🎲\ninput level: 1..9\n\nshow a = chance(6)\nshow b = levl\n"
	sent := strings.ReplaceAll(held, "\n", "\r\n")
	_, failed := ask[object](t, sent, "describe", nil)
	all, _ := ask[mistakesReply](t, sent, "mistakes", nil)
	var changes []string
	for _, p := range append(failed.Problems, all.Problems...) {
		for _, fix := range p.Fixes {
			change := fix.Edits[0]
			changes = append(changes, cut(held, change.Start, change.End)+" to "+change.Text)
		}
	}
	if want := []string{"levl to level", "levl to level", "6 to 6%"}; !slices.Equal(changes, want) {
		t.Errorf("got %q, want %q", changes, want)
	}
}
