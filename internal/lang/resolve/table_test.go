package resolve_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/savant/savant/internal/lang/resolve"
)

var gear = files{"items.json": `[
	{"name":"Whip","id":4151,"version":"","bonuses":{"str":82},"price":5},
	{"name":"Dagger","id":1215,"version":"Plain","bonuses":{"str":40},"price":null},
	{"name":"Dagger","id":5698,"version":"Poison","bonuses":{"str":41},"price":"ask"},
	{"name":"Ring","id":7,"version":"(8)","bonuses":{"str":1},"price":1},
	{"name":"Arrow","id":8,"version":"","bonuses":{"str":2},"price":1},
	{"name":"Arrow","id":9,"version":"","bonuses":{"str":3},"price":1}]`}

const byID = "data Items from \"items.json\" key id label name, version\ninput item: Items = \"Whip\"\n"

func TestARowIsFoundByItsKeyOrItsLabel(t *testing.T) {
	for _, main := range []string{
		byID + `check item == 4151 and Items[1215].bonuses.str == 40 and Items["Dagger (Poison)"].id == 5698 and "{item}" == "Whip"`,
		byID + `check [row.label for row in Items] == ["Whip", "Dagger (Plain)", "Dagger (Poison)", "Ring (8)", "Arrow #8", "Arrow #9"]`,
		"data Items from \"items.json\" key name, version\n" + `check Items[["Dagger", "Plain"]].id == 1215 and Items["Whip"] == "Whip" and Items[4].key == "Ring (8)"`,
	} {
		if err := gear.with(main).failures(t); err != nil {
			t.Error(err)
		}
	}
	for typed, id := range map[string]string{
		"5698": "5698", "Dagger (Poison)": "5698", "dagger, poison": "5698", "dagger_plain": "1215", "ring": "7", "Arrow #9": "9", "4150+1": "4151",
	} {
		if err := gear.with(byID+"check item.id == "+id).failures(t, resolve.Setting{Name: "item", Value: typed}); err != nil {
			t.Errorf("item=%s: %v", typed, err)
		}
	}
}

func TestMistakesInDataSayWhere(t *testing.T) {
	for _, c := range []struct{ main, item, want string }{
		{byID + "check item.id > 0", "Dagger", `say which: "Dagger (Plain)" or "Dagger (Poison)"`},
		{byID + "check item.id > 0", "Dagger (Poizon)", `did you mean "Dagger (Poison)"?`},
		{byID + "check 2 * item.price > 0", "1215", "column `price` of the row \"Dagger (Plain)\" (items.json, line 3) is blank"},
		{byID + "check item.price > 0", "5698", "column `price` of the row \"Dagger (Poison)\" (items.json, line 4) holds a text"},
		{byID + "check sum([row.price for row in Items]) > 0", "7", "(items.json, line 3) is blank"},
		{byID + "check pick(Items, weights = [row.price for row in Items]) > 0", "7", "(items.json, line 3) is blank"},
		{"data Items from \"items.json\" label namme\ninput item: Items", "Whip", "did you mean `name`?"},
		{"data Items from \"items.json\" key name\ninput item: Items\ncheck item.id > 0", "Arrow", "2 rows have the key"},
	} {
		err := gear.with(c.main).failures(t, resolve.Setting{Name: "item", Value: c.item})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\nitem=%s: got %v, want %s", c.main, c.item, err, c.want)
		}
	}
}

// BenchmarkLoadJSON loads two files of 3 MB each, shaped like a game's dump of its items.
func BenchmarkLoadJSON(b *testing.B) {
	var items []map[string]any
	for i := range 5400 {
		stats := map[string]int{"stab": i % 150, "slash": -2, "crush": 0, "magic": 35, "ranged": 7}
		items = append(items, map[string]any{
			"id": i, "name": fmt.Sprint("Long sword ", i/2), "version": []string{"Normal", "Broken"}[i%2], "weight": float64(i) / 1000,
			"image": fmt.Sprintf("Long sword %d.png", i), "slot": "weapon", "tags": []string{"slash"}, "isTwoHanded": false,
			"bonuses": stats, "offensive": stats, "defensive": stats,
		})
	}
	text, _ := json.MarshalIndent(items, "", "  ")
	source := files{"a.json": string(text), "b.json": string(text)}.with(`
data A from "a.json" key id label name, version
data B from "b.json" key id label name, version
input a: A
input b: B = 7`).source()
	b.SetBytes(int64(2 * len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := source.Load("main"); err != nil {
			b.Fatal(err)
		}
	}
}
