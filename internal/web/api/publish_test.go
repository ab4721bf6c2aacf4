package api

import (
	"strings"
	"testing"
)

const shop = `group "You"
## Level
input level: 1..20 = 1
input size: ["small", "Trog's --> \"big\" one"] = "small"
input rate: 0%..100% step 5% = 50%
input sides: 1..100000 = 6
## Price <b>
show price = 10 * level * (if size == "small" then 1 else 3) * rate
process siege { state left = sides; until left <= 0; turn { left -= d6 } }
show lasts = mean(siege.turns)
`

func askShop[T any](t *testing.T, op string, args object) T {
	t.Helper()
	result, failed := ask[T](t, shop, op, args)
	if failed != nil {
		t.Fatalf("%s %v: %+v", op, args, failed.Problems)
	}
	return result
}

func TestANewMarkerHoldsWhatARefreshGives(t *testing.T) {
	set := object{"level": "4", "size": `Trog's --> "big" one`, "rate": "25%"}
	for markup, table := range map[string]string{"wikitext": "| 37.5\n", "markdown": "| 5 | 37.5 |", "html": ">37.5</td>"} {
		figure := askShop[markedReply](t, "marker", object{"results": []string{"price"}, "set": set, "places": 1, "markup": markup})
		if figure.Plain != "30.0" || strings.Count(figure.Marked, "-->") != 2 {
			t.Errorf("the figure is %+v", figure)
		}
		ranked := askShop[markedReply](t, "marker", object{
			"results": []string{"price"}, "set": set, "rows": []string{"level"}, "where": []string{"level < 6"}, "sort": []string{"-(price)"},
			"top": 1, "caption": "A <!-- caption", "markup": markup,
		})
		if !strings.Contains(ranked.Plain, table) || strings.Contains(ranked.Plain, "30") {
			t.Errorf("the table is %s", ranked.Marked)
		}
		typeset := askShop[formulaReply](t, "formula", object{"names": []string{"level", "price"}, "colour": true, "markup": markup})
		page := "It costs " + figure.Marked + ".\n\n" + ranked.Marked + "\n\n" + typeset.Marked + "\n"
		refreshed := askShop[syncReply](t, "sync", object{"page": page, "markup": markup})
		if refreshed.Markers != 3 || len(refreshed.Stale) > 0 || refreshed.Text != page {
			t.Errorf("%s\nbecame %+v", page, refreshed)
		}
	}
}

func TestAFormulasNodesKeepALabelAsText(t *testing.T) {
	typeset := askShop[formulaReply](t, "formula", object{"names": []string{"level", "price"}})
	key := typeset.Nodes[len(typeset.Nodes)-1]
	label := key.Children[0].Children[1]
	if typeset.Name != "price" || typeset.Nodes[0].Tag != "math" || label.Text != "Price <b>" || len(label.Children) > 0 {
		t.Errorf("got %+v", typeset)
	}
}

func TestAPastedPageMayNameTheModelsOnOffer(t *testing.T) {
	args := object{"markup": "html", "names": []string{"shop"}, "others": []object{{"name": "crawl/deep-dwarf"}}}
	args["page"] = "<!-- savant: eval -m shop price -->1<!-- /savant --> <!-- savant: eval -m deep-dwarf mean(shave) xl=27 -->1<!-- /savant -->"
	stale := askShop[syncReply](t, "sync", args).Stale
	if len(stale) != 2 || stale[0].After != "5" || stale[1].After != "3.75" {
		t.Errorf("got %+v", stale)
	}
	args["page"] = "\n<!-- savant: eval -m other price -->1<!-- /savant -->"
	_, failed := ask[syncReply](t, shop, "sync", args)
	if failed == nil || failed.Problems[0].Place.Line != 2 || !strings.Contains(failed.Problems[0].Hint, "name above its editor") {
		t.Errorf("got %+v", failed)
	}
}

func TestFixingAnInputBringsAResultIntoAModule(t *testing.T) {
	open := askShop[luaReply](t, "lua", object{"results": []string{"lasts"}})
	if open.Text != "" || len(open.LeftOut) != 1 {
		t.Errorf("with every input open, got %+v", open)
	}
	for _, args := range []object{{"set": object{"sides": "2"}}, {"over": []string{"sides=1..3"}}} {
		module := askShop[luaReply](t, "lua", args)
		if len(module.LeftOut) > 0 || !strings.Contains(module.Text, "show.lasts") {
			t.Errorf("%v left out %+v", args, module.LeftOut)
		}
	}
}

func TestABuiltinModelsMarkerIsNotFilledByAnother(t *testing.T) {
	dwarf := object{"name": "crawl/deep-dwarf"}
	figure := askShop[markedReply](t, "marker", object{"model": dwarf, "results": []string{"mean(shave)"}, "set": object{"xl": "27"}})
	page := strings.Replace(figure.Marked, "3.75", "1", 1)
	other := "input xl: 1..27\nshow shave = d6\n"
	refreshed := answer[syncReply](t, other, "sync", object{"page": page, "markup": "wikitext", "others": []object{dwarf}})
	expect(t, refreshed.Text, "<!-- savant: eval mean(shave) xl=27 -m crawl/deep-dwarf -->3.75<!-- /savant -->")
}

func TestAUsersMarkerIsNotFilledByAnotherModel(t *testing.T) {
	const healing, mana = "show gain = 5\n", "show gain = 9\n"
	figure := answer[markedReply](t, healing, "marker", object{"results": []string{"gain"}, "model_name": "healing"})
	expect(t, figure.Marked, "<!-- savant: eval gain -m healing -->5<!-- /savant -->")
	args := object{"page": figure.Marked, "markup": "wikitext", "names": []string{"healing"}}
	expect(t, answer[syncReply](t, healing, "sync", args).Text, figure.Marked)
	args["names"] = []string{"mana"}
	if _, failed := ask[syncReply](t, mana, "sync", args); failed == nil {
		t.Error("another model filled the marker")
	}

	file := object{"name": "rules/elixir.savant", "files": object{"rules/elixir.savant": []byte(healing)}}
	figure = answer[markedReply](t, "", "marker", object{"model": file, "results": []string{"gain"}, "model_name": "healing"})
	expect(t, figure.Marked, "<!-- savant: eval gain -m elixir -->5<!-- /savant -->")

	module := answer[luaReply](t, healing, "lua", object{"model_name": "healing"})
	if !strings.Contains(module.Text, "from the model healing.") || !strings.Contains(module.Text, "Formulas from healing") {
		t.Errorf("got %.200s", module.Text)
	}
}
