package resolve_test

import (
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/models"
)

type files map[string]string

func (f files) source() resolve.Source {
	disk := fstest.MapFS{}
	for name, text := range f {
		disk[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return resolve.Source{Files: disk}
}

// failures runs the checks of main.savant, and returns what goes wrong.
func (f files) failures(t *testing.T, set ...resolve.Setting) error {
	t.Helper()
	model, err := f.source().Load("main")
	if err != nil {
		return err
	}
	program, err := model.Compile(resolve.Request{Checks: model.Checks, Set: set})
	if err != nil {
		return err
	}
	var failed diag.List
	machine := eval.New(program, eval.Options{})
	for i, check := range model.Checks {
		verdict, err := machine.Check(t.Context(), i)
		if err != nil {
			return err
		}
		if verdict.Outcome != eval.Passed {
			failed = append(failed, diag.Errorf(check.Span, "this fails: %s", verdict.Detail))
		}
	}
	return failed.Err()
}

var library = files{
	"old.savant":     "input rate: number = 1/24\nx = rate",
	"new.savant":     "input rate: number = 1/16\nx = rate",
	"patched.savant": "use \"old\"\ninput rate: number = 1/8",
	"other.savant":   "use \"old\"\ninput rate: number = 1/2",
	"named.savant":   "data Gear from \"gear.csv\"\nbest(n) = Gear[n]\ninput item: Gear = best(2)\nx = item.power",
	"named2.savant":  "data Gear from \"gear2.csv\"\ninput item: Gear = \"axe\"\nx = item.power",
	"rounds.savant":  "tens(x) = round(x, 5)\ncheck trunc(7, 2) == 6",
	"gear.csv":       "name,power\naxe,1\nbow,2\n",
	"gear2.csv":      "name,power\naxe,10\nbow,20\n",
	"keys.csv":       "Level,XP\n0,0\n1,100\n2,250\n3,600\nMax,900\n",
	"ids.json":       `[{"id":"7","hp":1},{"id":"1","hp":2}]`,
	"items.json": `[
		{"name":"a","rate":"1/10","rarity":"Always","tags":["x","y"],"rare":"true","offensive":{"stab":1,"str":5},"defensive":{"stab":2}},
		{"name":"b","rate":"1/2","rarity":"1/8","tags":["z"],"rare":"false","offensive":{"stab":3,"str":6},"defensive":{"stab":4}}]`,
}

func (f files) with(main string) files {
	all := maps.Clone(f)
	all["main.savant"] = main
	return all
}

// The checks in these models are what the first release passes.
var releasedModels = []string{
	`check round(3.14159, 2) == 4 and round_even(round(13, 2), 4) == 16 and trunc(-7, 5) == -5 and floor(7, 2) == 6 and "{round(8, 3)}" == "9"`,
	"use \"rounds\"\ncheck tens(13) == 15",
	"use \"old\" as old\nuse \"new\" as new # the patch\ncheck old.x == 1/24 and new.x == 1/24",
	"use \"old\" as old; use \"patched\" as new; check old.x == 1/8 and new.x == 1/8",
	"use \"patched\" as a\nuse \"other\" as b\ncheck a.x == 1/8 and b.x == 1/8",
	"use \"named\" as a\nuse \"named2\" as b\ncheck a.x == 2 and b.x == 2",
	"data X from \"keys.csv\"\nat(T, i) = T[i].xp\nY = X\ncheck X[2].xp == 100 and X[\"Max\"].xp == 900 and at(X, 5) == 900 and Y[len(X) - 1].xp == 600",
	"data M from \"ids.json\"\ncheck M[1].hp == 2 and M[7].id + 1 == 8",
	"data I from \"items.json\"\ncheck I[1].str == 5 and I[2].offensive_stab == 3 and I[2].defensive_stab == 4",
	"data I from \"items.json\"\npower(item) = item.str + item.rate\ncheck power(I[2]) == 6.5",
	"data I from \"items.json\"\ncheck I[1].rate + I[2].rate == 0.6 and sum([i.rate for i in I]) == 0.6 and I[1].rarity == \"Always\" and 8 * I[2].rarity == 1",
	"data I from \"items.json\"\ncheck split(I[1].tags, \", \")[2] == \"y\" and I[2].tags == \"z\" and I[1].rare and not I[2].rare",
}

func TestAnUpgradeKeepsWhatAModelMeant(t *testing.T) {
	for _, text := range releasedModels {
		disk := library.with(text)
		if disk.failures(t) == nil {
			t.Errorf("this needs no upgrade:\n%s", text)
		}
		upgrade, err := disk.source().Upgrade("main")
		if err != nil || upgrade.Mistakes != nil {
			t.Fatalf("%s\n%v %v", text, err, upgrade.Mistakes)
		}
		maps.Copy(disk, upgrade.Files)
		if err := disk.failures(t); err != nil {
			t.Errorf("after the upgrade:\n%s\n%v", upgrade.Text, err)
		}
		if again, _ := disk.source().Upgrade("main"); len(again.Files) > 0 {
			t.Errorf("a second upgrade changes\n%s\ninto\n%v", upgrade.Text, again.Files)
		}
	}
}

func TestTheShippedModelsNeedNoUpgrade(t *testing.T) {
	for _, disk := range []fs.FS{models.FS, os.DirFS("../../../examples")} {
		top, _ := fs.Glob(disk, "*.savant")
		inner, _ := fs.Glob(disk, "*/*.savant")
		for _, name := range append(top, inner...) {
			upgrade, err := resolve.Source{Files: disk}.Upgrade(name)
			if err != nil || upgrade.Mistakes != nil || len(upgrade.Files) > 0 {
				t.Errorf("%s: %v %+v", name, err, upgrade)
			}
		}
	}
}

func TestEachUsedModelKeepsItsDefault(t *testing.T) {
	const both = "use \"old\" as old\nuse \"new\" as new\n"
	for _, c := range []struct{ main, set string }{
		{both + "check old.x == 1/24 and new.x == 1/16 and new.rate == 1/16", ""},
		{both + "check old.x == 3 and new.x == 3", "rate=3"},
		{both + "check old.x == 3 and new.x == 3", "new.rate=3"},
		{both + "check old.x == new.x", "rate=d6"},
		{both + "input rate: number = 5\ncheck old.x == 5 and new.x == 5", ""},
		{both + "gap = new.x - old.x\ncheck gap == 1/48 and gap(rate = 2) == 0 and gap(rate = d6) == 0 and new.x(rate = 7) == 7", ""},
		{"use \"old\" as old\nuse \"patched\" as new\ncheck old.x == 1/24 and new.x == 1/8", ""},
		{"use \"old\" as old\nuse \"patched\" as new\ncheck old.x == 3 and new.x == 3", "rate=3"},
		{"use \"patched\" as a\nuse \"other\" as b\nuse \"old\" as c\ncheck [a.x, b.x, c.x] == [1/8, 1/2, 1/24]", ""},
		{"use \"old\"\nuse \"patched\"\ncheck x == 1/8", ""},
		{"use \"named\" as a\nuse \"named2\" as b\ncheck a.x == 2 and b.x == 10", ""},
		{"use \"named\" as a\nuse \"named2\" as b\ncheck a.x == 2 and b.x == 20", "item=bow"},
	} {
		var set []resolve.Setting
		if name, text, isSet := strings.Cut(c.set, "="); isSet {
			set = append(set, resolve.Setting{Name: name, Value: text})
		}
		if err := library.with(c.main).failures(t, set...); err != nil {
			t.Errorf("%s\nwith %q: %v", c.main, c.set, err)
		}
	}
}

func TestDataKeepsItsTypes(t *testing.T) {
	disk := library.with(`
data X from "keys.csv"
data I from "items.json"
data V from "ver.json"
check X[2].xp == 250 and X["Max"].xp == 900 and X[0].xp == 0
check I["a"].offensive.str == 5 and I["b"].defensive == {stab: 4} and I["a"].tags == ["x", "y"] and I["a"].rare == "true"
check V[1].version == "(8)" and V[2].version == "1/10" and to_number(V[2].version) == 0.1 and V[3].version == ""
check V[1].stats.isHeavy and V[2].stats.isHeavy == "" and [drop.n for drop in V[1].drops] == [1, 2] and len(V[2].drops) == 0`)
	disk["ver.json"] = `[{"name":"a","version":"(8)","stats":{"isHeavy":true},"drops":[{"n":1},{"n":2}]},
		{"name":"b","version":"1/10","stats":{},"drops":[]},{"name":"c","version":null}]`
	if err := disk.failures(t); err != nil {
		t.Error(err)
	}
}

func TestAnErrorCellIsAMistakeOnlyWhenUsed(t *testing.T) {
	for use, want := range map[string]string{
		`T["b"].rate == 1 and len(T) == 3 and T["a"] == "a"`: "",
		`T["a"].rate == 1`:              "column `rate` of the row \"a\" (t.csv, line 2)",
		`any([t.cost != 0 for t in T])`: "column `cost` of the row \"c\" (t.csv, line 4)",
	} {
		disk := files{"t.csv": "name,rate,cost\na,#DIV/0!,0\nb,1,0\nc,2,NaN\n"}.with("data T from \"t.csv\"\ncheck " + use)
		if err := disk.failures(t); want == "" && err != nil || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %v, want %q", use, err, want)
		}
	}
}

func TestUpgradeJoinsObjectives(t *testing.T) {
	const start = "process p {\n  state won = false\n  state cost = 0\n  until turns == 1\n  turn { choose cost in [3, 2, 1]; won = cost > 1 }\n"
	const end = "}\ncheck mean(p.cost) == 2\n"
	for old, want := range map[string]string{
		"  maximize won\n  minimize cost\n":                          "  maximize won, -cost\n",
		"  maximize won,  # first\n  minimize cost + 1, turns,\n":    "  maximize won, -(cost + 1), -turns,  # first\n",
		"  minimize not won\n  minimize cost\n  maximize cost > 2\n": "  minimize not won, cost, -(cost > 2)\n",
		"  maximize won; minimize cost\n":                            "  maximize won, -cost; \n",
	} {
		upgraded := resolve.Source{}.UpgradeText("main.savant", start+old+end)
		if upgraded.Text != start+want+end {
			t.Errorf("%q became\n%s", old, upgraded.Text)
		}
		if err := (files{"main.savant": upgraded.Text}).failures(t); err != nil {
			t.Errorf("%q: %v", old, err)
		}
	}
}
