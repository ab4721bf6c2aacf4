package sync

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/savant/savant/internal/query/library"
)

func settings(t *testing.T) Settings {
	s := Default
	for i, text := range []string{"input level: 1..9 = 3\nshow hp = 10 * level", "show hp = 1"} {
		name := []string{"hero.savant", `games\imp.savant`}[i]
		model, err := library.Builtins().Parse(name, text)
		if err != nil {
			t.Fatal(err)
		}
		s.Models = append(s.Models, Model{name, model})
	}
	return s
}

// refreshed returns what a marker gives in a Markdown page, on one line, or else its error.
func refreshed(ctx context.Context, s Settings, command string) string {
	result, err := s.Refresh(ctx, Page{Name: "a.md", Text: "<!-- savant: " + command + " --><!-- /savant -->"})
	if err != nil {
		return err.Error()
	}
	return strings.Join(strings.Fields(result.Stale[0].After), " ")
}

// Pages in the wild rely on these, so a case may be added but never changed.
func TestTheCommandsOfMarkersAreFrozen(t *testing.T) {
	s := settings(t)
	for _, c := range [][2]string{
		{"eval", "30"},
		{"eval hp level=4", "40"},
		{"eval -m imp hp", "1"},
		{"eval -m=imp.savant hp", "1"},
		{"eval hp --model hero.savant", "30"},
		{"eval -mean(d6)", "-3.5"},
		{"eval --2", "2"},
		{"eval -- --hp", "30"},
		{"eval --fraction 1/3", "1/3"},
		{"eval 1/3 --fraction=false", "0.3333333333"},
		{"eval 1/3 --digits 2", "0.33"},
		{"eval --digits=0 2/3 --format MD", "1"},
		{"eval hp --sample 1e3 --seed 7", "30"},
		{"eval hp --float", "30"},
		{"table --rows level=1..3 step 2 --caption 'A b'", "**A b** | level | hp | | ---: | ---: | | 1 | 10 | | 3 | 30 |"},
		{"table --rows=level=1..3 step 2 --transpose", "| level | 1 | 3 | | --- | ---: | ---: | | hp | 10 | 30 |"},
	} {
		if got := refreshed(t.Context(), s, c[0]); got != c[1] {
			t.Errorf("%s gives %q, not %q", c[0], got, c[1])
		}
	}
	const coloured = "table --cols level=1,2 --format html --color axes,values --wrap 1_000 --labels"
	if got := refreshed(t.Context(), s, coloured); !strings.HasPrefix(got, "<table") || !strings.Contains(got, "background") {
		t.Errorf("got %q", got)
	}
}

func TestMistakesInCommands(t *testing.T) {
	s := settings(t)
	for command, want := range map[string]string{
		"":                               "not with `nothing`",
		"eval hp --rows level":           "cannot use --rows",
		"table --row level":              "did you mean `rows`",
		"formula hp level=2":             "one definition",
		"formula hp --format wikitext":   "cannot hold wikitext",
		"table --rows":                   "--rows needs a value",
		"eval hp --digits -1":            "--digits cannot be `-1`",
		"eval hp --float --sample 9":     "cannot go with",
		"eval hp --digits 1 --fraction":  "cannot go with",
		"eval hp --format wikitext":      "cannot hold wikitext",
		"eval hp -m cryptids/skilling":   "only a model that it is given",
		"table --rows level --colour on": "--colour cannot be `on`",
	} {
		if got := refreshed(t.Context(), s, command); !strings.Contains(got, want) || !strings.HasPrefix(got, "a.md:1:") {
			t.Errorf("%s gives %q", command, got)
		}
	}
}

func TestAFormulaIsSetInThePagesMarkupAndKeptCurrent(t *testing.T) {
	const marked = "<!-- savant: formula --color hp --depth 1 --><!-- /savant -->"
	for _, c := range [][3]string{
		{"a.md", marked, "$$\n\\begin{aligned}\n& \\text{hp} = 10 \\cdot l"},
		{"a.md", strings.Replace(marked, "--depth 1", "--format mathml", 1), "<mn>10</mn>"},
		{"a.html", marked, "<mn>10</mn>"},
		{"a.wiki", "{{Box|" + marked + "}}", "<math display=\"block\">\\text{hp} = 10 \\cdot l</math>\n{{{!}} class{{=}}"},
	} {
		s := settings(t)
		first, err := s.Refresh(t.Context(), Page{Name: c[0], Text: c[1]})
		if err != nil || !strings.Contains(first.Text, c[2]) {
			t.Fatalf("%s: got %v, %v", c[0], first, err)
		}
		s.Models = s.Models[1:]
		second, err := s.Refresh(t.Context(), Page{Name: c[0], Text: first.Text})
		if err != nil || len(second.Stale) != 1 || strings.Contains(second.Text, "10") {
			t.Errorf("%s: with another model, got %v, %v", c[0], second, err)
		}
	}
}

func TestAMovedMarkerTakesNoWriting(t *testing.T) {
	s := Default
	model, err := library.Builtins().Parse("", `input rank: ["low", "very high", "Sir"]; input n: 1..3; show hp = 10 * n`)
	if err != nil {
		t.Fatal(err)
	}
	s.Models = []Model{{Model: model}}
	refresh := func(name, command, old string) (*Result, error) {
		return s.Refresh(t.Context(), Page{Name: name, Text: "A <!-- savant: " + command + " -->" + old + "<!-- /savant -->"})
	}
	for old, isOwn := range map[string]bool{
		"very high": true, "lowest": true, "Warden of the Marches": true, "12": true,
		"low is the rank": false, "very high for now": false, "Sir Robin": false, "gone, and then some": false,
		"Duke<!-- end --> Earl": false,
	} {
		if _, err := refresh("a.md", "eval rank", old); (err == nil) != isOwn {
			t.Errorf("%q: got %v", old, err)
		}
	}
	for _, name := range []string{"a.md", "a.wiki", "a.html"} {
		for _, c := range [][2]string{
			{"table hp --rows n --pages rank", "table hp --rows n"},
			{"table hp --cols n --wrap 1", "table hp --cols n"},
			{"eval d6", "eval 3"},
			{"eval [n, 2, rank]", "eval [n]"},
		} {
			first, err := refresh(name, c[0], "\n")
			if err == nil {
				_, err = refresh(name, c[1], "\n"+first.Stale[0].After+"\n")
			}
			if err != nil {
				t.Errorf("%s: %q: %v", name, c, err)
			}
		}
		own, _ := refresh(name, "table hp --rows n", "")
		other, _ := refresh(name, "table 'Drops: n' --rows n", "")
		if _, err := refresh(name, "table hp --rows n", "\n"+own.Stale[0].After+"\n\n"+other.Stale[0].After+"\n"); err == nil {
			t.Errorf("%s: another table was overwritten", name)
		}
	}
}

func TestWordsThatMayBeSomeonesAreReported(t *testing.T) {
	s := Default
	model, err := library.Builtins().Parse("", `input rank: ["low", "very high", "Sir"]; input n: 1..3; show hp = 10 * n`)
	if err != nil {
		t.Fatal(err)
	}
	s.Models = []Model{{Model: model}}
	refresh := func(name, command, old string) *Result {
		result, err := s.Refresh(t.Context(), Page{Name: name, Text: "A <!-- savant: " + command + " -->" + old + "<!-- /savant -->"})
		if err != nil {
			t.Fatalf("%s: %q: %v", name, old, err)
		}
		return result
	}
	for old, want := range map[string]bool{
		"very high": false, "Sir, low": false, "12": false, "old": false, "": false,
		"lowest": true, "Warden of the Marches": true, "old king": true, "[ask, Bob]": true,
	} {
		command := "eval rank"
		if strings.HasPrefix(old, "[") {
			command = "eval [rank]"
		}
		if got := refresh("a.wiki", command, old).DropsWords; got != want {
			t.Errorf("%q: got %v", old, got)
		}
	}
	for name, flags := range map[string]string{"a.md": "", "a.wiki": " --colour axes,values", "a.html": " --colour axes,values"} {
		const now = "table hp --rows rank=low --rows n=2"
		table := "\n" + refresh(name, "table hp --rows rank --rows n"+flags, "").Stale[0].After + "\n"
		if result := refresh(name, now, table); result.DropsWords {
			t.Errorf("%s: a marker's own table gave %v", name, result.Notes)
		}
		if !refresh(name, now, strings.Replace(table, "Sir", "Sir (needs the ring)", 1)).DropsWords {
			t.Errorf("%s: a remark in a cell is lost", name)
		}
	}
}

func TestAPageStopsWithItsTimeOrItsContext(t *testing.T) {
	s := settings(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Refresh(ctx, Page{Name: "a.md", Text: "<!-- savant: eval 1 --><!-- /savant -->"}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	s.Limits.Time = 1
	if got := refreshed(t.Context(), s, "eval 1"); !strings.Contains(got, "longer than 1ns") {
		t.Errorf("got %q", got)
	}
}

func ExampleSettings_Refresh() {
	s := Default
	dice, _ := library.Builtins().Parse("", "")
	s.Models = []Model{{Model: dice}}
	result, _ := s.Refresh(context.Background(), Page{Name: "a.md", Text: "On average <!-- savant: eval mean(3d6) -->9<!-- /savant -->."})
	fmt.Println(result.Text)
	// Output: On average <!-- savant: eval mean(3d6) -->10.5<!-- /savant -->.
}

func TestAnEstimateSaysThatItIsOne(t *testing.T) {
	s := settings(t)
	for command, want := range map[string]string{
		"eval 2*3 --sample 100":                                                 "6",
		"eval quantile(min(d100,2),50%) --sample 100":                           "2 (estimated)",
		"table hp 'Low: quantile(min(d100,2),50%)' --rows level=1 --sample 100": "| level | hp | Low (estimated) | | ---: | ---: | ---: | | 1 | 10 | 2 |",
	} {
		if got := refreshed(t.Context(), s, command); got != want {
			t.Errorf("%s gives %q, not %q", command, got, want)
		}
	}
	for _, name := range []string{"a.md", "a.wiki", "a.html"} {
		for _, command := range []string{"eval mean(d6)", "eval d6", "table mean(d(level)) --cols level=2,3"} {
			for _, space := range []string{"", "\n"} {
				first, err := s.Refresh(t.Context(), Page{Name: name, Text: "A <!-- savant: " + command + " --sample 99 -->" + space + "<!-- /savant -->"})
				if err != nil || !strings.Contains(first.Text, "(estimated)") {
					t.Fatalf("%s: %s gives %v, %v", name, command, first, err)
				}
				exact, err := s.Refresh(t.Context(), Page{Name: name, Text: strings.Replace(first.Text, " --sample 99", "", 1)})
				if err != nil || exact.DropsWords || strings.Contains(exact.Text, "estimated") {
					t.Errorf("%s: %s, made exact, gives %v, %v", name, command, exact, err)
				}
			}
		}
	}
}
