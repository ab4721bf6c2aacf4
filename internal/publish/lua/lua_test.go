package lua

import (
	"encoding/csv"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/library"
	"github.com/savant/savant/internal/query/sweep"
	"github.com/savant/savant/internal/testenv"
)

// refusal matches what a module says when it will not give a figure that the engine can.
var refusal = regexp.MustCompile("^error.*(more digits|too large|too many ways|not in this module)")

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func parse(text string) *resolve.Model { return must(library.WithDisk().Parse("test.savant", text)) }

func export(t *testing.T, model *resolve.Model, request Request, operands ...string) *Module {
	request.Model, request.Query = model, sweep.ParseQuery(operands)
	return must(Export(t.Context(), request))
}

// invoke runs calls such as "result|input=3" under plain Lua. An argument that starts with ^ comes through a template.
func invoke(t *testing.T, module *Module, calls ...string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "module.lua")
	must(0, os.WriteFile(path, []byte(module.Text), 0o644))
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "lua5.1"), "testdata/driver.lua", path)
	cmd.Stdin = strings.NewReader(strings.ReplaceAll(strings.Join(calls, "\n"), "|", "\t") + "\n")
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
}

// expect takes lines of "call -> answer". An error need only start as the answer does.
func expect(t *testing.T, module *Module, cases string) {
	t.Helper()
	var calls, wants []string
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		call, want, _ := strings.Cut(strings.TrimSpace(line), " -> ")
		calls, wants = append(calls, call), append(wants, want)
	}
	for i, got := range invoke(t, module, calls...) {
		if got != wants[i] && (!strings.HasPrefix(wants[i], "error") || !strings.HasPrefix(got, wants[i])) {
			t.Errorf("%s gives %q, not %q", calls[i], got, wants[i])
		}
	}
}

func TestModulesMatchTheReferenceTables(t *testing.T) {
	for name, file := range map[string]string{
		"crawl/spells-0.16": "spell_failure_0.16.csv", "crawl/spells-0.34": "spell_failure_0.34.csv",
		"adventurequest/angel": "angel_appendix.csv", "adventurequest/guest": "standard_guest.csv",
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			model := must(library.Builtins().Load(name))
			rows := must(csv.NewReader(strings.NewReader(string(must(os.ReadFile("../../../models/testdata/" + file))))).ReadAll())
			var cases strings.Builder
			var results []string
			for i, row := range rows[1:] {
				arguments := ""
				for j, column := range rows[0] {
					// Every other row leaves these to follow from the spell and the armour.
					follows := i%2 == 1 && slices.Contains([]string{"spell_level", "school_count", "encumbrance"}, column)
					if model.Input(column) == nil {
						fmt.Fprintf(&cases, "%s%s -> %s\n", column, arguments, row[j])
						results = append(results, column)
					} else if !follows {
						arguments += "|" + column + "=" + row[j]
					}
				}
			}
			expect(t, export(t, model, Request{}, results[:len(results)/(len(rows)-1)]...), cases.String())
		})
	}
}

// Each check of the language's own tests, and of each built-in model, becomes a result that must be true.
func TestTheEnginesChecksHoldInLua(t *testing.T) {
	files := slices.Concat(must(filepath.Glob("testdata/*.savant")), must(filepath.Glob("../../../models/crawl/spells-*.savant")))
	for _, name := range []string{"values", "blocks", "replacement", "chance", "pools", "tables"} {
		files = append(files, "../../engine/eval/testdata/language/"+name+".savant")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			model := must(library.WithDisk().Load(file))
			text, names := model.Text, []string(nil)
			for i, check := range model.Checks {
				names = append(names, fmt.Sprint("check_", i))
				text += fmt.Sprintf("\n%s = (%s)", names[i], check.Span.Source())
			}
			const noTables = -1 // so that all chance is played
			for _, entries := range []int{DefaultMaxEntries, noTables} {
				module := export(t, must(library.WithDisk().Parse(file, text)), Request{MaxEntries: entries}, names...)
				mayRefuse := !strings.HasPrefix(file, "testdata") || entries == noTables
				for i, got := range invoke(t, module, names...) {
					if got != "true" && (!mayRefuse || !refusal.MatchString(got)) {
						t.Errorf("%s gives %s", model.Checks[i].Span.Source(), got)
					}
				}
			}
		})
	}
}

func TestArithmeticIsExactOrAnError(t *testing.T) {
	const undecided = "error: this needs more digits"
	var model, cases string
	for i, c := range [][2]string{
		{"floor(100 * x)", "115"}, {"floor(100 * 1.15)", "115"}, {"floor(0.29 * (x - x + 100))", "29"},
		{"round(-2.5 * one)", "-3"}, {"round_even(2.5 * one)", "2"}, {"round(1.005 * one, 0.01)", "1.01"}, {"-7 * one mod 3", "2"},
		{"0 * -one", "0"}, {"10^15 * one + 1", "1000000000000001"}, {"2^53 * one - 1", undecided}, {"2^52 * one + (2^52 - 1)", "9007199254740991"},
		{"94906267^2 * one mod 2", undecided}, {"one / 3", "0.3333333333"}, {"1 - one / 10^12", "0.999999999999"}, {"one / 3 / 10^9", "3.333333333e-10"},
		{"floor(log10(1000 * one))", "3"}, {"floor(ln(1000 * one) / ln(10))", undecided}, {"floor(50 * log2(1 + 150 * one / 50))", "100"},
		{"sqrt(2 * one)", "1.414213562"}, {"sqrt(2 * one)^2 == 2", undecided}, {"(8 * one)^(2 / 3)", "4"}, {"log2(one / 8)", "-3"},
		{"(127 * one / 128)^100", "0.4564309974"}, {"floor(exp(-50 * one))", "0"}, {"10^400 * one", "error: a number is too large"},
		{"(2^52 - one) / 2^52 < 2^52 / (2^52 + one)", "true"}, {"one / (x - x)", "error: division by zero"},
		{"[1, 2][3 * one]", "error: there is no item 3 in a list of 2"}, {"case { one > 1: 0 }", "error: no arm"},
	} {
		model += fmt.Sprintf("show r%d = %s\n", i, c[0])
		cases += fmt.Sprintf("r%d -> %s\n", i, c[1])
	}
	expect(t, export(t, parse("input x: number = 1.15\ninput one: 1..1\n"+model), Request{}), cases)
}

func TestArgumentsAndFormats(t *testing.T) {
	model := parse(`
input level: -5..20 = 3
input share: 0..1 step 0.125 = 1 / 8
input size: ["small", "Trog's Hand"] = "small"
input lucky: bool = level > 10
input note: text = "hi"
input free: number = 0
input third: [1 / 3, 2] = 1 / 3
input kept: 1..9 = 1
show total = level + lucky + free + kept
show part as percent(0) = share
show odds as odds(1) = share
show exact as fraction = share + third
show fixed as decimal(2) = -share / 100
show cost as grouped = free
show words = "{note} {size}"
`)
	expect(t, export(t, model, Request{}, "kept=5"), `
total -> 8
total|level= 11 |free=-1/2 -> 16.5
total|level=11|lucky=No -> 16
total|level=−5|free=25% -> 0.25
total|level=4|bare -> 9
total|level=|1=  -> 8
total|^level=4|^caption=x -> 9
total|^level=4|Level=6 -> 11
total|free=1e-2|digits=1 -> 8.0
total|level=21 -> error: level must be a whole number from -5 to 20, not "21"
total|level=1.5 -> error: level must be a whole number
total|level=0x10 -> error: level must be a whole number
total|free=nan -> error: free must be a number, not "nan"
total|lucky=maybe -> error: lucky must be true or false
total|lvl=2 -> error: there is no input lvl
total|1=2 -> error: "2" needs the name of an input
total|kept=2 -> error: kept is fixed
part -> 13%
part|digits=2 -> 12.50%
part|share=0.1 -> error: share must be a number from 0 to 1 in steps of 0.125
odds|share=3/8 -> 1 in 2.7
odds|share=0 -> never
exact -> 11/24
exact|third=2.0 -> 17/8
fixed -> 0.00
fixed|share=0.5 -> -0.01
cost|free=-123456 -> -123,456
cost|free=999.5 -> 1,000
cost|free=1234567.891|digits=2 -> 1,234,567.89
words|size=trog&#39;s_hand|note=1/0 -> 1/0 Trog's Hand
words|size=big -> error: size must be one of small, Trog's Hand, not "big"
words|note=*[[a]] {{b}} <i> ''c'' http://d -> &#42;&#91;&#91;a]] &#123;&#123;b}} &#60;i> &#39;&#39;c&#39;&#39; http&#58;//d small`)
}

func TestChanceBecomesLookUpTables(t *testing.T) {
	model := parse(`
input skill: 0..27 step 0.1 = 10
input intelligence: 1..72 = 20
input sides: 0..6 = 6
input speed: number = 2
input target: 1..20 = sides
bonus = case { skill * intelligence >= 500: 5, skill * intelligence >= 200: 2, else: 0 }
needed = 12
beats(n) = prob(d20 >= n)
show hit as percent(0) = prob(d20 + bonus >= needed)
show blessed as percent(0) = hit(bonus = 5)
show easy as percent(0) = hit(needed = 2, skill = 0)
show rate = speed * mean(d(sides))
show both as fraction = sum([beats(n) for n in [target, 20]])
show roll = 2 * d(sides)
process walk { state at = sides; until at <= 0; turn { at -= d2 } }
show walk
hand = pool(1, 1) + pool(1, 2)
show top = (hand + pool(sides, 3))[1]
show huge = prob(explode(d20) > speed)
show following = both(sides = 1) + mean(d(target(sides = 2)))
`)
	module := export(t, model, Request{})
	expect(t, module, `
hit -> 55%
hit|skill=27 -> 70%
hit|intelligence=1 -> 45%
blessed|skill=0 -> 70%
easy -> 95%
rate|speed=1000|sides=4 -> 2500
rate|sides=0 -> error:
both -> 4/5
both|sides=1 -> 21/20
both|sides=0 -> error: the table of [beats(n) for n in [target, 20]] does not cover target = 0
roll -> mean 7 (2 to 12)
roll|sides=2|statistic=most -> 4
roll|statistic=mode -> error: statistic must be
walk|sides=1 -> {at: -1, turns: 1} 50.00%, {at: 0, turns: 1} 50.00%
top -> 3
top|sides=0 -> 2
huge -> error: huge is not in this module: huge involves chance, and a look-up table over speed (too many values)
following -> 2.55`)
	if len(module.LeftOut) != 1 {
		t.Errorf("left out: %v", module.LeftOut)
	}
	expect(t, export(t, model, Request{Over: []string{"speed=1..19"}}, "huge"), `
huge|speed=15 -> 0.25
huge|speed=20 -> error: the table of huge does not cover speed = 20`)
}

func TestFewDiceWithManyInputsArePlayed(t *testing.T) {
	module := export(t, parse(`
input bonus: number = 5
input armour: number = 16
input count: integer = 2
attack = d20
hit = attack + bonus >= armour
show damage = if attack == 20 then dice(2 * count, 6) else if hit then dice(count, 6) else 0
show hits as percent(0) = prob(hit)
show usual = mean(damage given hit)
show all_miss as fraction = prob(damage() + damage() <= 0)
show volley = mean(sum([d20 >= armour for i in 1..count]))
`), Request{})
	expect(t, module, `
hits -> 50%
hits|armour=24.5 -> 5%
damage -> mean 3.85 (0 to 24)
damage|count=1|statistic=most -> 12
usual -> 7.7
usual|armour=99 -> error: the condition can never hold
all_miss -> 1/4
damage|count=100000 -> error: these dice can fall in too many ways
hits|bonus=0 -> 25%
volley -> error: volley is not in this module`)
}

// By the driver's clock, five calls stand for a hundred on a wiki.
func TestAPageOfPlayedDiceEndsInFiguresOrAClearError(t *testing.T) {
	module := export(t, parse("input bonus: 1..100000 = 1\nshow p as fraction = prob(d20 * d20 + d20 + bonus > 100)"), Request{})
	var calls []string
	for bonus := 1; bonus <= 12; bonus++ {
		calls = append(calls, fmt.Sprintf("p|bonus=%d|on a page", bonus))
	}
	answers := invoke(t, module, calls...)
	for i, got := range answers {
		var ways int64
		for roll := range 8000 {
			if (roll%20+1)*(roll/20%20+1)+roll/400+1+i+1 > 100 {
				ways++
			}
		}
		isRefused := i >= 5 && strings.HasPrefix(got, "error: this page has used up its time")
		if want := big.NewRat(ways, 8000).RatString(); got != want && !isRefused {
			t.Fatalf("%s gives %s, not %s", calls[i], got, want)
		}
	}
	if last := answers[len(answers)-1]; !strings.HasPrefix(last, "error") {
		t.Errorf("the last call gives %s", last)
	}
}

func TestUsedModelsKeepTheirDefaultsAndCellsTheirErrors(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"old.savant": "input odds: 1..99 = 24\nx = 1 / odds\ny = prob(d(odds) == 1)",
		"new.savant": "input odds: 1..99 = 16\nx = 1 / odds\ny = prob(d(odds) == 1)",
		"gear.csv":   "name,weight\nrobe,1\nplate,#DIV/0!\n",
		"both.savant": `use "old.savant" as old
use "new.savant" as new
data Gear from "gear.csv"
input gear: Gear
show all as fraction = [old.x, new.x, old.y, new.y]
show is_light = gear.weight == 1
show same = gear == Gear[2]`,
	} {
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	expect(t, export(t, must(library.WithDisk().Load(filepath.Join(folder, "both.savant"))), Request{}), `
all -> [1/24, 1/16, 1/24, 1/16]
all|odds=8 -> [1/8, 1/8, 1/8, 1/8]
is_light -> true
is_light|gear=plate -> error: a cell of the column weight holds #DIV/0!
same|gear=plate -> true`)
}

func TestARowIsFoundByItsKeyOrItsLabel(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"gear.csv": "name,version,id\nWhip,,41\nDagger,Plain,12\nDagger,Poison,56\n",
		"gear.savant": `data Gear from "gear.csv" key id label name, version
data Named from "gear.csv" key name, version
input item: Gear = 56
show about = "{item} is {item.id}"
show found = Gear["Whip"].id + Named[[item.name, item.version]].id`,
	} {
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	expect(t, export(t, must(library.WithDisk().Load(filepath.Join(folder, "gear.savant"))), Request{}), `
about -> Dagger (Poison) is 56
about|item=41 -> Whip is 41
about|item=dagger (plain) -> Dagger (Plain) is 12
found -> 97
found|item=Whip -> 82`)
}

// With rolls from 0 to a and from 0 to d, the first is higher with chance 1 - (d + 2) / (2 * (a + 1)) if a > d, and else a / (2 * (d + 1)).
func TestAChanceWithAClosedFormIsNotLeftOut(t *testing.T) {
	module := export(t, parse(`
input attack: 1..1000000 = 30000
input defence: 1..1000000 = 20000
input strength: 1..100000 = 50000
up_to(n) = uniform(0, n)
swing = up_to(attack)
lands = swing > up_to(defence)
show hit as fraction = prob(lands)
show again as fraction = prob(swing() > swing())
show damage as fraction = mean(if lands then up_to(strength) else 0)
show rare as fraction = prob(uniform(0, 2^32 - 1) / 2^32 < 1 / attack)
show three = prob(d(attack) + d(defence) > d(strength))
show product = prob(d(attack) * d(defence) > strength)
`), Request{})
	expect(t, module, `
hit -> 20000/30001
hit|attack=999999|defence=998 -> 1999/2000
hit|attack=500000|defence=999999 -> 1/4
hit|attack=3|defence=3 -> 3/8
again -> 15000/30001
damage|attack=500000|defence=999999 -> 6250
rare|attack=1024 -> 1/1024
three -> error: three is not in this module
product -> error: product is not in this module`)
}

func TestATableHasABoundedSize(t *testing.T) {
	module := export(t, parse("input n: 1..9000 = 1\nline = join([\"words\" for i in 1..1000], \" \")\nshow long = \"{line}{d1 + n}\""), Request{})
	if len(module.LeftOut) != 1 || !strings.Contains(module.LeftOut[0].Reason, "16 MB") {
		t.Errorf("left out: %v", module.LeftOut)
	}
}

func TestLargeModelsStayWithinLuasLimits(t *testing.T) {
	model, block, terms := "input a0: 0..9 = 1\n", "v0 = a0\n", []string{"v0"}
	for i := 1; i <= 400; i++ {
		model += fmt.Sprintf("show a%d = a%d + 1\n", i, i-1)
		block += fmt.Sprintf("v%d = v%d + 1\n", i, i-1)
		terms = append(terms, fmt.Sprint("v", i))
	}
	model += fmt.Sprintf("show long = {\n%ssum([%s for i in 1..2]) + max(%s)\n}\n", block, strings.Join(terms, " + "), strings.Join(terms, ", "))
	model += "fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\nshow f = fib(70)\n"
	model += "n = 0\nladder = if n <= 0 then 0 else n + ladder(n = n - 1)\nshow top = ladder(n = 1000)\n"
	expect(t, export(t, parse(model), Request{}), "a400|a0=2 -> 402\nlong -> 161603\nf -> 190392490709135\ntop -> 500500")
}

func TestAModuleKeepsTheModelsNamesAndComments(t *testing.T) {
	text := export(t, parse(`## Potions
## Of healing --[[ and more

group "You"
## Character level
input level: 1..9 = 3

# The game's steps.

## HP healed
show healed = {
  # The base comes first.
  amount = 100 * 1.15 + level  # per potion, "#1"
  if level > 5 then amount = floor(amount / 2)
  amount
}
`), Request{Title: "Potion"}).Text
	rest := text
	for _, want := range []string{
		"-- Potions\n-- Of healing --[[ and more\n", "{{#invoke:Potion|healed|level=3}}", `show.healed = "plain" -- HP healed`, "Inputs: You",
		"-- Character level\ninput.level = { from = 1, to = 9, default = 3 }", `-- The game's steps.

-- HP healed
function define.healed(m)
	-- The base comes first.
	-- per potion, "#1"
	local amount = N(100) * 1.15 + m.level
	if m.level > N(5) then amount = floor(amount / 2) end
	return amount
end`,
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%s\nis missing or out of order in\n%.3000s", want, text)
		}
	}
}
