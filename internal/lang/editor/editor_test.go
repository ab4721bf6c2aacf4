package editor

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/models"
)

var places = flag.Int("places", 16, "how many places to try in each built-in model")

const prelude = `# 🎲 é
use "rules.savant" as rules
data Items from "items.json"
## Weapon
input weapon: Items = "whip"
## Your level
## From the character sheet.
input level: 1..9 = 3
input size: ["small", "large"]
unit = {hp: 3, stats: {might: 2}}
## Damage dealt
damage(base, roll()) = base + roll() + level
hit = prob(d20 + level > 10)
process fight {
  ## Hit points
  state health = 9
  until health <= 0
  turn { health -= d6 }
}
`

// document takes a text with "|" for the caret.
func document(text string) (Document, int) {
	files := fstest.MapFS{
		"rules.savant": {Data: []byte("## House rules\n\n## A bonus\nbonus = 2\nscale(x) = x * bonus\n")},
		"items.json":   {Data: []byte(`[{"name": "whip", "cost": 5, "bonuses": {"str": 8}}, {"name": "war axe", "cost": 9, "bonuses": {"str": 3}}]`)},
	}
	d := Document{Source: resolve.Source{Files: files}, Name: "m.savant", Text: strings.Replace(prelude+text, "|", "", 1)}
	d.Models, d.Tables = []Item{{Name: "crawl/spells"}, {Name: "rules.savant"}}, []Item{{Name: "items.json"}}
	return d, len(prelude) + strings.Index(text, "|")
}

func TestComplete(t *testing.T) {
	// A list that ends in "…" gives only the first items.
	for text, want := range map[string]string{
		"x = lev|":                        "level",
		"x = 2 * (1 + lev|":               "level",
		"x = LEV| + 1":                    "level",
		"x = \"at {lev|}\"":               "level",
		"x = round_e|":                    "round_even",
		"x = lowe|":                       "lowest drop_lowest reroll_lowest",
		"x = \"at {unit.|}\"":             "hp stats",
		"x = size == \"|\"":               "small large",
		"x = size == \"small\"|":          "",
		"x = 50%|":                        "",
		"x = level|":                      "",
		"x = d6|":                         "",
		"x = 1 # lev|":                    "",
		"x = \"lev|\"":                    "",
		"x = |":                           "",
		"inp|":                            "input",
		"input le|":                       "",
		"input n: bo|":                    "bool",
		"f(le|":                           "",
		"show hit as |":                   "percent decimal grouped fraction odds",
		"show x as pe| = 1":               "percent",
		"show hi|":                        "hit",
		"data T f|":                       "from",
		"data T from \"|":                 "items.json",
		"group \"G\" f|":                  "folded",
		"use |":                           "crawl/spells rules.savant",
		"use \"spe|":                      "crawl/spells",
		"x = if level > 1 th|":            "then",
		"x = [i f|":                       "for",
		"x = unit.|":                      "hp stats",
		"x = unit.|\ny = 2":               "hp stats",
		"x = unit.stats.m|":               "might",
		"x = max(1, weapon.|":             "name cost bonuses",
		"x = Items[1].bonuses.|":          "str",
		"x = sum([row.| for row in Items": "name cost bonuses",
		"check prob(fight.| > 0)":         "health turns",
		"x = fight(level = 2).h|":         "health",
		"x = rules.|":                     "bonus scale",
		"x = level.|":                     "",
		"f(item) = item.co|":              "cost",
		"f(attack) = if att|":             "attack",
		"x = [zed + z| for zed in 1..3]":  "zed",
		"x = [1 for ze|":                  "",
		"x = [1 for zed in 1..3] + ze|":   "",
		"x = {\n  zed = unit\n  if zed.|": "hp stats",
		"x = {\n  zed = 1\n  ze|\n}":      "zed",
		"x = {\n  a = 1 +* 2\n  zed = nope\n  max(ze|\n}\ny = (":         "zed",
		"x = {\n  for row in Items {\n    t = row.c|":                    "cost",
		"x = round(1.5, pla|":                                            "places",
		"x = hit(le|":                                                    "level level len least…",
		"x = damage(base = 1, ro|":                                       "roll…",
		"x = rules.scale(1, bon|":                                        "bonus",
		"x = size == \"|":                                                "small large",
		"x = weapon != \"ax|\" and true":                                 "war axe",
		"x = Items[\"w|":                                                 "whip war axe",
		"x = size in [\"small\", \"l|\"]":                                "large",
		"input s: [\"up\", \"down\"] = \"|":                              "up down",
		"process p {\n  unt|":                                            "until",
		"process p {\n  state zed = 1\n  until ze|":                      "zed",
		"process p {\n  state zed = 1\n  turn {\n    cho|\n  }\n}":       "choose",
		"process p {\n  state zed = unit\n  turn {\n    zed.| -= 1\n  }": "hp stats",
		"broken(a) = a +* 1\nx = brok|":                                  "broken",
		"größe = 1\nx = grö|":                                            "größe",
	} {
		d, offset := document(text)
		found, err := d.Complete(offset, false)
		var names []string
		for _, item := range found.Items {
			names = append(names, item.Name)
		}
		got := strings.Join(names, " ")
		start, isCut := strings.CutSuffix(want, "…")
		isRight := got == want || isCut && strings.HasPrefix(got, start)
		if err != nil || !isRight {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestACompletionReplacesItsWord(t *testing.T) {
	for text, want := range map[string]string{
		"x = lev|x + 1":        "x = level + 1",
		"x = cla|":             "x = clamp(",
		"x = cla|(1, 2, 3)":    "x = clamp(1, 2, 3)",
		"x = round(1, pla|)":   "x = round(1, places = )",
		"x = unit.|":           "x = unit.hp",
		"x = size == \"l|\"":   `x = size == "large"`,
		"x = f(size == \"l|)":  `x = f(size == "large")`,
		"use |":                `use "crawl/spells"`,
		"sho|":                 "show ",
		"f(zed) = 2 * (1 + |)": "f(zed) = 2 * (1 + zed)",
	} {
		d, offset := document(text)
		found, err := d.Complete(offset, true)
		if err != nil || len(found.Items) == 0 {
			t.Errorf("%q: got nothing, %v", text, err)
			continue
		}
		written := found.Items[0].Insert
		if written == "" {
			written = found.Items[0].Name
		}
		if got := d.Text[len(prelude):found.Start] + written + d.Text[found.End:]; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestHelp(t *testing.T) {
	for text, want := range map[string]string{
		"x = le|vel":                 "level: input; input level: 1..9 = 3; Your level; From the character sheet.",
		"x = damage|(1, d6)":         "damage: function; damage(base, roll()); Damage dealt",
		"x = 1 + damage(1, |":        "damage: function",
		"x = clamp(1, nope|, 3)":     "clamp: function; clamp(x, lo, hi); ; The number x, held between two bounds.; reference/language#values",
		"x = fight.|health":          "health: field; ; Hit points; It is a number.",
		"x = |rules.bonus":           "rules: model; use \"rules.savant\" as rules; House rules",
		"x = rules.bon|us":           "bonus: value; bonus = 2; A bonus",
		"x = hit(le|vel = 2)":        "level: argument",
		"f(le|vel) = 1":              "level: variable",
		"count = 1\nx = cou|nt([])":  "count: function",
		"count = 1\nx = cou|nt + 1":  "count: value",
		"step = 1\nx = 0..9 st|ep 2": "step: keyword",
		"st|ep = 1":                  "step: value",
		"sh|ow x = 1":                "show: keyword",
		"show x as per|cent(1) = 1":  "percent: format",
		"x = 4d6|dl1":                "4d6dl1: value; ; ; Rolls 4 dice with 6 sides, drops the lowest 1 and gives the total.",
		"x = 2d20|kl":                "2d20kl: value; ; ; Rolls 2 dice with 20 sides, keeps the lowest 1 and gives the total.",
		"x = 1 # lev|el":             "",
		"x = 1|2":                    "",
	} {
		d, offset := document(text)
		help, err := d.Help(offset)
		got := ""
		if help != nil {
			item := help.Item
			got = d.Text[help.Start:help.End] + ": " + strings.Join([]string{string(item.Kind), item.Form, item.Label, item.Help, item.Manual}, "; ")
		}
		if err != nil || !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func builtin(name string) Document {
	text, _ := fs.ReadFile(models.FS, name)
	return Document{Source: resolve.Source{Files: models.FS, Builtins: models.FS}, Name: name, Text: string(text)}
}

// exercise makes every request, and checks that what comes back lies in the text.
func exercise(t *testing.T, d Document, offset int) {
	t.Helper()
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("%v\nat %d of:\n%s", diag.Bug(cause), offset, d.Text)
		}
	}()
	found, err := d.Complete(offset, true)
	if err != nil || found.Start < 0 || found.Start > offset || found.End < offset || found.End > len(d.Text) {
		t.Fatalf("the completion is of %d to %d, %v", found.Start, found.End, err)
	}
	help, err := d.Help(offset)
	if err != nil || help != nil && (help.Start > offset || help.Start >= help.End || help.End > len(d.Text)) {
		t.Fatalf("the help is %v, %v", help, err)
	}
	if _, _, err := d.Source.Salvage(d.Name, d.Text, nil); err != nil {
		t.Fatal(err)
	}
}

func TestAnyPlaceInAnyPrefixIsAnswered(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range models.Names() {
		whole := builtin(name + ".savant")
		for range *places / 2 {
			d := whole
			d.Text = d.Text[:random.IntN(len(d.Text)+1)]
			exercise(t, d, len(d.Text))
			exercise(t, d, random.IntN(len(d.Text)+1))
		}
	}
	d, _ := document("|x = {\n  t = [r.cost for r in Items if r != \"whip\"]\n  \"{t[1]} é\" + case { a: 1, else: hit(level = 2) }\n}")
	for end := range len(d.Text) + 1 {
		exercise(t, Document{Source: d.Source, Name: d.Name, Text: d.Text[:end]}, end)
		exercise(t, d, end)
	}
}

// everyConstruct uses each part of the language once.
const everyConstruct = prelude + `alias level: "XL"
group "More" folded
input rate: 0%..50% step 5% = 10%
process game(n) {
  players "a", "b"
  state x = 1
  state mover = "a"
  until x > n
  turn {
    at once { "a" chooses i in 1..2; "b" chooses j in 1..2 }
    mover chooses k in [1, 2] if k <= i
    x += i + j + k
  }
  maximize x > 4 as percent
}
f(a, b()) = {
  r = {hp: [1, 2]}
  for face, n in faces(pool(2, b())) { if n > 1 then r.hp[1] += pick { 50%: face, else: 2 } }
  case { a > 1: { a = round(a, places = 2) }, else: a -= 1 }
  a + r.hp[1] + largest_set([1, 1])
}
show y as decimal(1) = mean(f(1, d4) + rules.scale(weapon.bonuses.str, bonus = 1))
show z = "{size} {count([w.cost > 1 for w in Items if w not in ["whip"]])}"
check prob(fight.turns > 2 given fight.health == 0) > hit(level = 2) * rate and game(3).x > 4d6dl1
`

func TestAnyMangledTextIsAnswered(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	whole, _ := document("|")
	whole.Text = everyConstruct
	if _, err := whole.Source.Parse(whole.Name, whole.Text); err != nil {
		t.Fatal(err)
	}
	tokens := whole.placeAt(0).tokens
	for range 20 * *places {
		var edits []diag.Edit
		for range 1 + random.IntN(3) {
			others := []string{"", "\n", tokens[random.IntN(len(tokens))].Source()}
			edits = append(edits, tokens[random.IntN(len(tokens))].Replace(others[random.IntN(len(others))]))
		}
		d := whole
		d.Text = tokens[0].File.Apply(edits)
		exercise(t, d, min(edits[0].Span.Start+random.IntN(8), len(d.Text)))
	}
}

func FuzzRequests(f *testing.F) {
	f.Add(everyConstruct, uint(200))
	f.Fuzz(func(t *testing.T, text string, offset uint) {
		d, _ := document("|")
		d.Text = text
		exercise(t, d, int(offset%uint(len(text)+1)))
	})
}

// The first letters of any word in a sound model are enough for it to be offered, and every word has its help.
func TestEveryWordOfTheBuiltinModelsIsKnown(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range models.Names() {
		d := builtin(name + ".savant")
		tokens := slices.DeleteFunc(slices.Clone(d.placeAt(0).tokens), func(t syntax.Lexeme) bool { return t.Kind != syntax.Word })
		for range *places {
			word := tokens[random.IntN(len(tokens))]
			p := d.placeAt(word.Start + 1)
			if p.isNaming() || p.word(1) == ":" || p.word(1) == "=" && p.bracket() != "(" || p.word(-1) == "show" || p.outer == nil && p.before == nil {
				continue
			}
			line, _ := word.Position()
			if help, _ := d.Help(word.Start + 1); help == nil || help.Item.Name != word.Source() {
				t.Errorf("%s:%d: the help for %s is %v", name, line, word.Source(), help)
			}
			typing := d
			typing.Text = d.Text[:word.End-1] + d.Text[word.End:]
			found, _ := typing.Complete(word.End-1, true)
			if len(word.Source()) > 3 && find(found.Items, word.Source()) == nil && describeDice(word.Source()) == nil {
				t.Errorf("%s:%d: %s is not offered", name, line, word.Source())
			}
		}
	}
}

func BenchmarkALongModel(b *testing.B) {
	d := builtin("adventurequest/angel.savant")
	for i := strings.Count(d.Text, "\n"); i < 1000; i++ {
		d.Text += fmt.Sprintf("f%d(x) = floor(x * 3 / 2) + max(x, 1) + d6\n", i)
	}
	d.Text += "x = 1 + "
	b.Run("complete", func(b *testing.B) {
		for b.Loop() {
			_, _ = d.Complete(len(d.Text), true)
		}
	})
	b.Run("mistakes", func(b *testing.B) {
		for b.Loop() {
			_, _, _ = d.Source.Salvage(d.Name, d.Text, nil)
		}
	})
}
