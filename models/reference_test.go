package models_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/resolve"
)

// The tables in testdata are described in its README.

func TestSpellFailureMatchesTheGame(t *testing.T) {
	results := []string{"raw_fail", "shown_percent"}
	// The columns that each way of describing a character leaves out.
	unused := map[string][]string{
		"every column": nil,
		"by number":    {"spell", "body_armour", "shield"},
		"by name":      {"spell_level", "school_count", "encumbrance", "shield_penalty", "shield_encumbrance"},
	}
	for _, version := range []string{"0.16", "0.34"} {
		columns, rows := readTable(t, "spell_failure_"+version+".csv")
		for way, skipped := range unused {
			t.Run(version+" "+way, func(t *testing.T) {
				inputs := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
					return slices.Contains(results, column) || slices.Contains(skipped, column)
				})
				comparison{model: "crawl/spells-" + version, inputs: inputs, results: sameNames(results...)}.run(t, rows)
			})
		}
	}
}

func TestMiscastChanceMatchesTheGame(t *testing.T) {
	_, rows := readTable(t, "miscast_chance.csv")
	for _, model := range []string{"crawl/spells-0.16", "crawl/spells-0.34", "crawl/spells-wiki"} {
		comparison{
			model:   model,
			inputs:  []string{"raw_fail"},
			results: map[string]string{"chance": "miscast_chance", "shown_percent": "shown_percent"},
		}.run(t, rows)
	}
}

func TestShavingMatchesTheGame(t *testing.T) {
	_, rows := readTable(t, "shaving.csv")
	results := map[string]string{"max_shave": "most(shave)", "mean": "mean(shave)"}
	for amount := 1; amount <= 11; amount++ {
		results[fmt.Sprint("p_", amount)] = fmt.Sprintf("prob(shave == %d)", amount)
	}
	comparison{model: "crawl/deep-dwarf", inputs: []string{"xl"}, results: results}.run(t, rows)
}

func TestPortalProjectileHitChances(t *testing.T) {
	comparison{
		model:  "crawl/portal-projectile",
		inputs: []string{"evasion"},
		results: map[string]string{
			"no spell": "round(100 * hit_chance_without, 0.0001)",
			"power 21": "round(100 * hit_chance_with, 0.0001)",
			"power 50": "round(100 * hit_chance_with(power = 50), 0.0001)",
		},
	}.run(t, []row{
		{"evasion": "5", "no spell": "83.5788", "power 21": "89.1473", "power 50": "94.0197"},
		{"evasion": "10", "no spell": "69.6576", "power 21": "75.2260", "power 50": "84.7389"},
		{"evasion": "15", "no spell": "55.7363", "power 21": "61.3048", "power 50": "71.0497"},
		{"evasion": "20", "no spell": "41.8151", "power 21": "47.3836", "power 50": "57.1285"},
	})
}

func TestAngelMatchesHerAppendix(t *testing.T) {
	columns, rows := readTable(t, "angel_appendix.csv")
	comparison{model: "adventurequest/angel", inputs: columns[:1], results: sameNames(columns[1:]...)}.run(t, rows)
}

func TestGuestMatchesTheStandardTable(t *testing.T) {
	_, rows := readTable(t, "standard_guest.csv")
	comparison{
		model:   "adventurequest/guest",
		inputs:  []string{"level"},
		results: sameNames("damage_min", "damage_max", "stat_pct", "bth", "sp_cost", "mp_cost"),
	}.run(t, rows)
}

func TestSkillingMatchesThePagesFormula(t *testing.T) {
	_, rows := readTable(t, "skilling_table.csv")
	readings := map[string][]resolve.Setting{
		"percent_if_t_is_target":  nil,
		"percent_if_t_is_current": {{Name: "t_is_target", Value: "false"}},
	}
	for column, fixed := range readings {
		comparison{
			model:   "cryptids/skilling",
			fixed:   fixed,
			inputs:  []string{"enhancee_rarity", "current_level", "enhancer_rarity", "enhancer_level"},
			results: map[string]string{column: "percent"},
		}.run(t, rows)
	}
}

// The five set-ups of CrawlWiki's Fire Storm examples, with the least skill that each needs by the
// page's formulas (whose 19.45 the page writes as 19.4) and in the game.
func TestFireStormSkillNeeded(t *testing.T) {
	const equal = ", spellcasting = skill"
	cases := []struct {
		settings                        []string
		also                            string
		byThePage, shownTen, trulyInTen string
	}{
		{nil, "", "21.1", "22.3", "22.8"},
		{[]string{"wizardry=1"}, equal, "19.5", "20", "20"},
		{[]string{"vehumet=true"}, equal, "18.9", "19.2", "19.6"},
		{[]string{"vehumet=true", "wizardry=1"}, equal, "17.3", "18", "18.4"},
		{[]string{"vehumet=true", "wizardry=1", "spellcasting=15"}, "", "17.9", "18.8", "19.3"},
		{[]string{"brilliance=true", "intelligence=37"}, equal, "16.5", "17.6", "17.6"},
	}
	page, game := load(t, "crawl/spells-wiki"), load(t, "crawl/spells-0.16")
	for _, c := range cases {
		const least = "min([skill for skill in 0..27 step 0.1 if %s(school_skill = skill%s) <= %s])"
		shown, truly := fmt.Sprintf(least, "shown_percent", c.also, "10"), fmt.Sprintf(least, "miscast_chance", c.also, "10%")
		got := append(ask(t, page, c.settings, shown), ask(t, game, c.settings, shown, truly)...)
		want := []value.Value{cellValue(c.byThePage), cellValue(c.shownTen), cellValue(c.trulyInTen)}
		if !slices.EqualFunc(got, want, value.Same) {
			t.Errorf("with %v the skills needed are %v, want %v", c.settings, got, want)
		}
	}
}
