package browsertest

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const (
	crawl    = "crawl/spells-0.16"
	angel    = "adventurequest/angel"
	skilling = "cryptids/skilling"
)

func TestFireStorm(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("")
		page.click(`a[href*="` + crawl + `"]`)
		page.expectResult("shown_percent", "12") // as the game shows it

		page.fill("spell", "magic da")
		page.press(named("spell"), "\r")
		page.expectResult("raw_fail", figure(t, crawl, "raw_fail", "spell=Magic Dart"))
		page.fill("spell", "storm fire")
		page.click(`[role=option]`)
		page.fill("intelligence", "27")
		page.press(named("school_skill.slider"), kb.ArrowRight+kb.ArrowRight)
		page.push("brilliance")
		settings := []string{"spell=Fire Storm", "intelligence=27", "school_skill=21.3", "brilliance=true"}
		chance := figure(t, crawl, "miscast_chance", settings...)
		page.expectResult("miscast_chance", chance)

		page.push("open.raw_fail")
		page.expect(".step", "Percentage of failure left after the aids")
		page.reopenShared()
		page.expectResult("miscast_chance", chance)
		page.expectValue("school_skill", "21.3")
		page.expect(".step", "stepped_down")

		page.push("Reset all inputs")
		page.push("tab.need")
		page.choose("need.is", "most")
		page.fill("need.target", "10")
		page.expect(".solution", "22.3 or more")
		page.push("use.0")
		page.expectResult("shown_percent", "10")
	})
}

func TestAngelFight(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&model=" + angel + "&set.level=2")
		page.fill("monster_hp", "30")
		page.fill("earth_resistance", "150")
		settings := []string{"level=2", "monster_hp=30", "earth_resistance=150"}
		win := figure(t, angel, "win_chance", settings...)
		page.expectResult("win_chance", win)
		page.reopenShared()
		page.expectResult("win_chance", win)
		page.expectValue("monster_hp", "30")
	})
}

func TestCostlyResultsHoldUpNothing(t *testing.T) {
	const rules = `input n: 1..900000 = 900000
show cheap = n + 1
show endless = sum([sum([(i * j + i) mod 7 for j in 1..n]) for i in 1..n])`
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&view=edit")
		page.fill("text", rules)
		page.expectResult("cheap", "900001")
		page.fill("n", "899999")
		page.expectResult("cheap", "900000")

		// Unless that work is cancelled, there is no worker left for this.
		page.expect(".notice", "big job")
		page.fill("n", "2")
		page.expectResult("endless", "15") // 2 + 3 + 4 + 6
	})
}

func TestFodderPlan(t *testing.T) {
	const fodder = "name,rarity,level,price,stock\r\nPixie,3,1,1,unlimited\r\nDragon,5,2,4,2\r\n"
	path := filepath.Join(t.TempDir(), "fodder.csv")
	must(t, os.WriteFile(path, []byte(fodder), 0o644))
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&model=" + skilling)
		page.fill("goal_level", "3")
		page.unfold("Data tables")
		page.upload("data.Fodder", fodder)
		settings := []string{"goal_level=3", "Fodder=" + path}
		page.expectResult("plan_cost", figure(t, skilling, "plan_cost", settings...))

		page.push("tab.plan")
		page.expect(".sheet", "Pixie")
		page.reopenShared()
		rules, err := csv.NewReader(strings.NewReader(savant(t, append([]string{"plan", "-m", skilling, "cheapest", "--format", "csv"}, settings...)...))).ReadAll()
		must(t, err)
		for _, rule := range rules[1:] {
			page.expect(".sheet tr", "\t"+rule[len(rule)-3]+"\t") // the terminal's choice
		}
		page.expect(".sheet th", "Skill level")
		page.expect(".achieves", "Chance to reach the level")
	})
}

func TestAModelsMainResultsArePinned(t *testing.T) {
	page := onServer(t)
	for model, first := range map[string]string{angel: "win_chance", "crawl/deep-dwarf": "survival", crawl: "shown_percent"} {
		page.follow("v=1&model=" + model)
		page.waitFor(js(`document.querySelector('.tile')?.dataset.result === %s`, first))
	}
}
