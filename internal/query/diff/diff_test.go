package diff

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/query/library"
)

// compare takes each version's model and the data file that it may read.
func compare(t *testing.T, texts, data [2]string, axes ...string) *Report {
	t.Helper()
	request := Request{Axes: axes}
	for _, side := range sides {
		source := library.WithFiles(func(name string) ([]byte, error) {
			if name != "rows.csv" {
				return nil, fs.ErrNotExist
			}
			return []byte(data[side]), nil
		})
		var err error
		if request.Models[side], err = source.Parse("m.savant", texts[side]); err != nil {
			t.Fatal(err)
		}
	}
	report, err := Compare(context.Background(), request)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestRulesArePaired(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"a = 1 + 2 * 3", "a = 1 + (2 * 3)", ""},
		{"a = 1 + 2 * 3", "a = (1 + 2) * 3", "a changed"},
		{"a = 1_000", "a = 1e3", ""},
		{"a = 2d6", "a = 2d6kh1", "a changed"},
		{"a = \"x y\"", "a = \"x  y\"", "a changed"},
		{"a = [[1], [2, 3]]", "a = [[1, 2], [3]]", "a changed"},
		{"a = 1 < 2", "a = 1 <= 2", "a changed"},
		{"f(n) = if n > 0 then f(n - 1) else 1", "g(n) = if n > 0 then g(n - 1) else 1", "f→g renamed"},
		{"a = 1\nb = 1\nc = a - b", "x = 1\ny = 1\nc = y - x", "b→x renamed, a→y renamed"},
		{"a = 1\nb = a + 1\nc = b * 2", "x = 1\ny = x + 1\nz = y * 2", "a→x renamed, b→y renamed, c→z renamed"},
		{"hp = 1\nc = {hp: 2}.hp + hp", "life = 1\nc = {hp: 2}.hp + life", "hp→life renamed"},
		{"## Hat\ninput a: bool = false", "## Orb\ninput b: bool = false", "b added, a removed"},
		{"## Hat\ninput a: 0..1 = 0", "## Hat\ninput b: 0..2 = 0", "a→b changed"},
		{"use \"crawl/deep-dwarf\"", "use \"crawl/deep-dwarf\"\nuse \"crawl/deep-dwarf\" as again", ""},
	} {
		var got []string
		for _, change := range compare(t, [2]string{c.before, c.after}, [2]string{}).Rules {
			got = append(got, strings.TrimPrefix(fmt.Sprintf("%s→%s %s", change.OldName, change.Name, change.Status), "→"))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

// Rows come, go, change and move, and a range grows or shrinks. Go works out what each version gives.
func TestChangesMatchThoseThatWereMade(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		var texts, data [2]string
		var rows [2]map[string]int
		var levels, caps [2]int
		for _, side := range sides {
			rows[side], levels[side], caps[side] = map[string]int{}, 2+random.IntN(3), 4+random.IntN(2)
			data[side] = "name,power\n"
			for _, i := range random.Perm(8)[:6] {
				name := string(rune('p' + i))
				rows[side][name] = 1 + random.IntN(2)
				data[side] += fmt.Sprintf("%s,%d\n", name, rows[side][name])
			}
			texts[side] = fmt.Sprintf("data Rows from \"rows.csv\"\ninput row: Rows\ninput level: 1..%d = 1\nshow hit = min(row.power * level, %d)", levels[side], caps[side])
		}

		wantRows, wantCases := map[string]Status{}, map[string]Status{}
		for i := range 8 {
			name := string(rune('p' + i))
			noteChange(wantRows, name, rows[Old][name], rows[New][name])
			for level := 1; level <= 4; level++ {
				var hits [2]int
				for _, side := range sides {
					if level <= levels[side] {
						hits[side] = min(rows[side][name]*level, caps[side])
					}
				}
				noteChange(wantCases, fmt.Sprint(name, level), hits[Old], hits[New])
			}
		}

		report := compare(t, texts, data, "row", "level")
		gotRows, gotCases := map[string]Status{}, map[string]Status{}
		for _, table := range report.Tables {
			for _, change := range table.Rows {
				gotRows[change.Row] = change.Status
			}
		}
		for _, change := range report.Results[0].Changes {
			gotCases[change.Inputs[0].Value.String()+change.Inputs[1].Value.String()] = change.Status
		}
		if !maps.Equal(gotRows, wantRows) || !maps.Equal(gotCases, wantCases) {
			t.Fatalf("%q\n%q\nrows %v, want %v\ncases %v, want %v", texts, data, gotRows, wantRows, gotCases, wantCases)
		}
	}
}

// noteChange takes 0 for what a version does not have.
func noteChange(changes map[string]Status, key string, before, after int) {
	switch {
	case before == after:
	case before == 0:
		changes[key] = Added
	case after == 0:
		changes[key] = Removed
	default:
		changes[key] = Changed
	}
}

// Each pair has bounds that overlap, so only the same code may be called the same.
func TestOverlappingBoundsAreTheSameOnlyByTheSameCode(t *testing.T) {
	const rest = "\nshow r = floor(ln(x) / ln(10)) + y"
	for _, c := range []struct {
		before, after string
		want          []Status
	}{
		{"x = 1000\ny = 0", "x = 1000\ny = 0\nz = 1", nil},
		{"x = 1000\ny = 0", "x = 1000\ny = 1/2", []Status{Undecided}},
		{"x = 1000\ny = 0", "x = 1000\ny = 2", []Status{Changed}},
		{"x = 1000\nf(a, b) = a - b\ny = f(1, 0.75)", "x = 1000\nf(b, a) = a - b\ny = f(1, 0.75)", []Status{Undecided}},
	} {
		var got []Status
		for _, change := range compare(t, [2]string{c.before + rest, c.after + rest}, [2]string{}).Results[0].Changes {
			got = append(got, change.Status)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q to %q: got %v, want %v", c.before, c.after, got, c.want)
		}
	}
}
