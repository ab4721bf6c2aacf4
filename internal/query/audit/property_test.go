package audit

import (
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var randomPages = flag.Int("pages", 150, "how many random pages to check")

const propertyModel = `
input level: 1..99 = 1
input luck: 0..50 = 10
show max_hp = 20 + floor(13 * level / 2)
show dodge as percent(1) = (level + luck) / (level + luck + 40)
## Cast time (s)
show cast_time = 61 + 17 * level
show gold_cost = 350 * level ^ 2 + 7
show damage = d(level + 3) + level
show regeneration = 3 + 7 * level / 9
`

// A result of propertyModel, worked out without Savant. The first headers name it, the next resembles it, and the last says nothing.
type knownResult struct {
	headers   []string
	value     func(level int64) *big.Rat
	notations []func(x *big.Rat) string
}

func decimals(places int, factor int64, suffix string) func(*big.Rat) string {
	return func(x *big.Rat) string {
		return new(big.Rat).Mul(x, big.NewRat(factor, 1)).FloatString(places) + suffix
	}
}

func withCommas(x *big.Rat) string {
	text := x.FloatString(0)
	for i := len(text) - 3; i > strings.IndexAny(text, "0123456789"); i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func asClock(x *big.Rat) string {
	seconds, _ := x.Float64()
	return fmt.Sprintf("%d:%02d", int(seconds)/60, int(seconds)%60)
}

var knownResults = []knownResult{
	{
		[]string{"Max HP", "max_hp", "HP", "Leben"},
		func(level int64) *big.Rat { return big.NewRat(20+13*level/2, 1) },
		[]func(*big.Rat) string{decimals(0, 1, ""), decimals(0, 1, " HP"), decimals(1, 1, "")},
	},
	{
		[]string{"Dodge", "Dódge", "Dodge chance", "Esquive"},
		func(level int64) *big.Rat { return big.NewRat(level+10, level+50) },
		[]func(*big.Rat) string{decimals(1, 100, "%"), decimals(2, 100, " %"), decimals(4, 1, "")},
	},
	{
		[]string{"Cast time", "Cast Time (s)", "Cast", "Dauer"},
		func(level int64) *big.Rat { return big.NewRat(61+17*level, 1) },
		[]func(*big.Rat) string{decimals(0, 1, ""), decimals(0, 1, " s"), decimals(1, 1, "s"), asClock},
	},
	{
		[]string{"Gold cost", "Cost in gold", "Price", "Kosten"},
		func(level int64) *big.Rat { return big.NewRat(350*level*level+7, 1) },
		[]func(*big.Rat) string{decimals(0, 1, ""), withCommas, decimals(0, 1, " gp")},
	},
	{
		[]string{"Damage", "Dmg", "Damage dealt", "Schaden"},
		func(level int64) *big.Rat { return big.NewRat(2*level+3, 1) },
		[]func(*big.Rat) string{func(most *big.Rat) string {
			least := new(big.Rat).Sub(most, big.NewRat(1, 1))
			return decimals(0, 1, "–")(least.Quo(least, big.NewRat(2, 1))) + most.FloatString(0)
		}},
	},
	{
		[]string{"Regeneration", "Régénération", "Regen", "Heilung"},
		func(level int64) *big.Rat { return big.NewRat(27+7*level, 9) },
		[]func(*big.Rat) string{decimals(1, 1, ""), decimals(3, 1, "")},
	},
}

// markup is a format: its extension, and what goes before a table, before a row, between cells, after a row and after the table.
var markups = [][6]string{
	{"csv", "", `"`, `","`, "\"\n", ""},
	{"tsv", "", "", "\t", "\r\n", ""},
	{"md", "Some words.\n\n", "| ", " | ", " |\n", ""},
	{"wiki", "== Growth ==\n{|\n", "| ", " || ", "\n|-\n", "|}\n"},
	{"html", "<table>", "<tr><td>", "</td><td>", "</td></tr>\n", "</table>"},
	{"bbcode", "[table]", "[tr][td]", "[/td][td]", "[/td][/tr]\n", "[/table]"},
}

// randomTable is a right table, by columns. Each starts with its header, and the first holds the levels.
type randomTable struct {
	*rand.Rand
	columns   [][]string
	levels    []int64
	results   []knownResult
	notations []func(*big.Rat) string
	markup    [6]string
	isTurned  bool
	isEven    bool
}

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

func newRandomTable(seed uint64) *randomTable {
	random := rand.New(rand.NewPCG(seed, 0))
	t := &randomTable{Rand: random, markup: pick(random, markups...), isTurned: random.IntN(4) == 0, isEven: random.IntN(3) > 0}
	step, first := pick[int64](random, 1, 1, 2, 4), 1+random.Int64N(9)
	levels := []string{pick(random, "Level", "Lv.", "LEVEL", "Lével")}
	for i, level := range random.Perm(99)[:6+random.IntN(15)] {
		if t.isEven {
			level = int(first+int64(i)*step) - 1
		}
		t.levels = append(t.levels, int64(level+1))
		levels = append(levels, fmt.Sprint(level+1))
	}
	t.columns = [][]string{levels}
	for _, i := range random.Perm(len(knownResults))[:1+random.IntN(4)] {
		result := knownResults[i]
		t.results = append(t.results, result)
		t.notations = append(t.notations, pick(random, result.notations...))
		t.columns = append(t.columns, t.column(len(t.results), pick(random, result.headers...), result.value))
	}
	if random.IntN(3) == 0 {
		unrelated := []string{"Players"}
		for range t.levels {
			unrelated = append(unrelated, fmt.Sprint(1+random.IntN(1<<random.IntN(20))))
		}
		t.columns = append(t.columns, unrelated)
	}
	return t
}

func (t *randomTable) column(j int, header string, value func(int64) *big.Rat) []string {
	cells := []string{header}
	for _, level := range t.levels {
		cells = append(cells, t.notations[j-1](value(level)))
	}
	return cells
}

func (t *randomTable) page(columns [][]string) Request {
	rows := columns
	if !t.isTurned {
		rows = make([][]string, len(columns[0]))
		for _, column := range columns {
			for i, cell := range column {
				rows[i] = append(rows[i], cell)
			}
		}
	}
	text := t.markup[1]
	for i, row := range rows {
		text += t.markup[2] + strings.Join(row, t.markup[3]) + t.markup[4]
		if i == 0 && t.markup[0] == "md" {
			text += strings.Repeat("|---", len(row)) + "|\n"
		}
	}
	request := Request{Name: "page." + t.markup[0], Data: []byte(text + t.markup[5])}
	request.Reading.Decimal = "point"
	return request
}

// spoiled returns a copy of the table with a wrong cell or a wrong column.
func (t *randomTable) spoiled() [][]string {
	columns := slices.Clone(t.columns)
	j := 1 + t.IntN(len(t.results))
	result, header := t.results[j-1], columns[j][0]
	times := func(over, under int64) func(int64) *big.Rat {
		return func(level int64) *big.Rat { return new(big.Rat).Mul(result.value(level), big.NewRat(over, under)) }
	}
	switch kind := t.IntN(4); {
	case kind == 0 && header != result.headers[3]:
		complement := func(level int64) *big.Rat { return new(big.Rat).Sub(big.NewRat(1, 1), result.value(level)) }
		shifted := func(level int64) *big.Rat { return result.value(level + 1) }
		columns[j] = t.column(j, header, pick(t.Rand, times(1, 100), times(60, 1), times(1000, 1), times(-1, 1), times(2, 1), complement, shifted))
		return columns
	case kind == 0:
		columns[j] = t.column(j, header, times(106, 100))
		return columns
	case kind == 1 && (t.isEven || len(t.results) > 1):
		// A lone result beside levels in no order cannot show that a level is wrong.
		j = 0
	}
	columns[j] = slices.Clone(columns[j])
	cell := &columns[j][1+t.IntN(len(t.levels))]
	at := strings.IndexAny(*cell, "123456789")
	*cell = (*cell)[:at] + string(rune('1'+(int((*cell)[at]-'1')+1+t.IntN(8))%9)) + (*cell)[at+1:]
	return columns
}

func TestARightTablePassesAndAWrongOneNeverDoes(t *testing.T) {
	model := parse(t, propertyModel)
	for seed := range uint64(*randomPages) {
		table := newRandomTable(seed)
		right := table.page(table.columns)
		report := mustCheck(t, model, right)
		if !report.Passed() || report.Checked != len(table.results)*len(table.levels) {
			t.Errorf("seed %d: the page is right:\n%s\n%s", seed, right.Data, summary(report))
			continue
		}
		wrong := table.page(table.spoiled())
		report = mustCheck(t, model, wrong)
		fix, err := Mend(t.Context(), model, wrong, report)
		switch {
		case report.Passed():
			t.Errorf("seed %d: the page is wrong:\n%s\n%s", seed, wrong.Data, summary(report))
		case err != nil:
			t.Errorf("seed %d: %v\n%s", seed, err, wrong.Data)
		case !table.isBetween(fix.Data, wrong.Data, right.Data):
			t.Errorf("seed %d: this page\n%s\nwas mended as\n%s\n%s", seed, wrong.Data, fix.Data, summary(report))
		}
	}
}

// isBetween reports whether mending changed only cells that were wrong. It may write them in a notation of its own.
func (t *randomTable) isBetween(mended, wrong, right []byte) bool {
	cellsOf := func(page []byte) []string {
		return strings.Split(strings.ReplaceAll(string(page), "\n", t.markup[3]), t.markup[3])
	}
	before, after, meant := cellsOf(wrong), cellsOf(mended), cellsOf(right)
	for i := range before {
		if len(after) != len(before) || before[i] == meant[i] && after[i] != before[i] {
			return false
		}
	}
	return true
}
