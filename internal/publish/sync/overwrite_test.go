package sync

import (
	"strings"
	"testing"

	"github.com/savant/savant/internal/query/library"
)

const ranks = `## Healing potions!

input rank: ["Squire", "Knight", "Duke"]
input n: 1..3
## Hit points
show hp = 110 * n + case { rank == "Squire": 1, rank == "Knight": 2, else: 3 }
show mp = 7 * n
show mood = if n > 1 then "merry" else "glum"`

func refreshWith(t *testing.T, rules, name, text string) (*Result, error) {
	t.Helper()
	model, err := library.Builtins().Parse("m.savant", rules)
	if err != nil {
		t.Fatal(err)
	}
	s := Default
	s.Models = []Model{{"m.savant", model}}
	return s.Refresh(t.Context(), Page{Name: name, Text: text})
}

// eachTable calls test with a fresh page for each command, in each markup and both ways round.
func eachTable(t *testing.T, commands []string, test func(name, page string)) {
	for _, command := range commands {
		for _, name := range []string{"a.md", "a.wiki", "a.html"} {
			for _, turn := range []string{"", " --transpose"} {
				first, err := refreshWith(t, ranks, name, "<!-- savant: table "+command+turn+" -->\n<!-- /savant -->\n")
				if err != nil {
					t.Fatal(err)
				}
				test(name, first.Text)
			}
		}
	}
}

func TestARemarkAmongFiguresIsNeverReplaced(t *testing.T) {
	commands := []string{"hp --rows n", "hp mp --rows rank --rows n", "hp --rows n --cols rank", "mood hp --rows n --pages rank"}
	eachTable(t, commands, func(name, page string) {
		for _, cell := range []string{
			"221 (needs the ring)", "221 HP", "221 (wrong)", "221 (99)", "221†", "221 hp", "221 (Duke)", "221 [1]", "<s>200</s> 221",
			"varies", "221<!-- 1.2 -->", "{{Tip|221}}", `<abbr title="1.2">221</abbr>`,
		} {
			edited := strings.Replace(page, "221", cell, 1)
			if _, err := refreshWith(t, ranks, name, edited); err == nil {
				t.Errorf("this was overwritten:\n%s", edited)
			}
		}
		for _, cell := range []string{"212", "", "?", "TODO", "-", "1,234.5%", "mean ≈3.5 (1 to 6)", "error"} {
			result, err := refreshWith(t, ranks, name, strings.Replace(page, "221", cell, 1))
			if err != nil || result.Text != page {
				t.Errorf("%q in\n%s: got %v", cell, page, err)
			}
		}
	})
}

func TestARemarkWhereANameMayStandIsKeptInACopy(t *testing.T) {
	eachTable(t, []string{"hp --rows n --wrap 2", "hp mood --rows n --cols rank"}, func(name, page string) {
		for cell, isRemark := range map[string]bool{"221†": true, "221 (99)": true, "221 hp": true, "221 (Duke)": true, "212": false} {
			result, err := refreshWith(t, ranks, name, strings.Replace(page, "221", cell, 1))
			if err == nil && result.DropsWords != isRemark || err != nil && !isRemark {
				t.Errorf("%q in\n%s: got %v, %v", cell, page, result, err)
			}
		}
	})
}

func TestAMarkerReplacesTheBracesAndNumberedTextsThatItWrote(t *testing.T) {
	eachTable(t, []string{"hp --rows n --caption {{Life}}", `'Roll: "{hp}d6!"' --rows n`}, func(name, page string) {
		result, err := refreshWith(t, strings.Replace(ranks, "110", "120", 1), name, page)
		if err != nil || result.DropsWords || !strings.Contains(result.Text, "241") {
			t.Errorf("%s: got %v, %v", page, result, err)
		}
	})
}

func TestAnAddedColumnOrRowOfWordsIsNeverReplaced(t *testing.T) {
	for _, c := range [][2]string{
		{"hp --rows n", "| n | hp | Notes |\n|-|-|-|\n| 1 | 111 | starter |\n| 2 | 221 | best buy |"},
		{"--rows n", "| n | hp | mp | mood | Notes |\n|-|-|-|-|-|\n| 1 | 111 | 7 | glum | |\n| 2 | 221 | 14 | merry | best buy |"},
		{"hp --rows n", "| n | hp |\n|-|-|\n| 1 | 111 |\n| Boss | 999 |"},
	} {
		page := "<!-- savant: table " + c[0] + " -->\n\n" + c[1] + "\n\n<!-- /savant -->"
		if _, err := refreshWith(t, ranks, "a.md", page); err == nil {
			t.Errorf("this was overwritten:\n%s", page)
		}
	}
}

func TestATableFollowsWhateverTheModelRenamesOrDrops(t *testing.T) {
	commands := []string{
		"--rows rank", "--rows n --labels", "--rows n --cols rank --labels", "--cols rank --cols n", "--rows n --pages rank",
		"hp --rows n --cols rank", "hp --rows rank --wrap 1", "hp --rows n --cols rank --wrap 2", "hp --rows rank --rows n --colour axes,values",
	}
	const mood = `show mood = if n > 1 then "merry" else "glum"`
	eachTable(t, commands, func(name, page string) {
		for _, change := range [][]string{
			{"Duke", "Grand Duchess"}, {`, "Duke"`, ""}, {"Squire", "Page"}, {"Hit points", "Life"}, {"merry", "glad"},
			{"show mp", "show mana"}, {"show mp", "mp"}, {mood, ""}, {mood, "", "show mp", "mp"}, {"1..3", "1..2"},
		} {
			if _, err := refreshWith(t, strings.NewReplacer(change...).Replace(ranks), name, page); err != nil {
				t.Errorf("%q: %v\n%s", change, err, page)
			}
		}
	})
}

func TestAMarkerMayNameItsModelByTitle(t *testing.T) {
	for name, isGiven := range map[string]bool{"m": true, "healing-potions": true, "Healing-Potions": true, "healing": false, "mana-potions": false} {
		_, err := refreshWith(t, ranks, "a.md", "A <!-- savant: eval mp -m "+name+" -->1<!-- /savant -->")
		if (err == nil) != isGiven {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
