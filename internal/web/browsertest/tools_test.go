package browsertest

import (
	"archive/zip"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestFollowingInputsCanBeOverriddenAndReset(t *testing.T) {
	page := onServer(t)
	page.resize(390)
	page.open("v=1&model=" + crawl)
	page.unfold("Schools one by one")
	page.fill("school_skill", "18,5")
	page.expectValue("school_skill_1", "18.5")
	page.fill("school_skill_1", "27")
	page.fill("school_skill", "10")
	page.expectValue("school_skill_2", "10")
	page.expectResult("raw_fail", figure(t, crawl, "raw_fail", "school_skill=10", "school_skill_1=27"))
	page.push("school_skill_1.reset")
	page.expectValue("school_skill_1", "10")

	page.fill("strength", "500")
	page.expect(".field-problem", "must be from 1 to 125")
	page.waitFor(`scrollY > 0 && document.querySelector('.strip').getBoundingClientRect().top >= 0`) // the results are still in view
	page.push("Reset it")
	page.expectValue("strength", "12")
}

func TestALinkWithABadValueStillFillsTheForm(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + crawl + "&set.strength=500")
	page.expectValue("intelligence", "32")
	page.expectResult("shown_percent", "No answer")
	page.push("Reset it")
	page.expectResult("shown_percent", "12")
}

func TestPercentagesAndPlansWithParameters(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	page.fill("text", `input aim: 10%..100% step 5% = 25%
process hunt(prey) {
  state left = prey
  until left <= 0
  turn { choose shots in [1, 2]; if chance(aim / shots^2) then left -= shots }
  minimize turns
}
show time = mean(hunt(1).turns)`)
	page.expectResult("time", "4")
	page.fill("aim", "45")
	page.press(named("aim.slider"), kb.ArrowRight)
	page.expectValue("aim", "50%")
	page.push("tab.plan")
	page.expect(".achieves .value", "2")
	page.fill("plan.with.hunt", "3")
	page.expect(".achieves .value", "6")

	// Each of 5 takes 2 turns by single shots. A double shot hits once in 8 turns, and so saves half of its turn.
	page.push("plan.view.situation")
	page.fill("plan.at.hunt.left", "5")
	page.expect(".achieves .value", "10")
	page.reopenShared()
	page.expect(".moves dd", "1")
	page.expect(".sheet tr", "2\t0.5")
	page.fill("plan.at.hunt.left", "0")
	page.expect(".notice", "already over")
}

func TestChartsAreReadByKeyboardAndPointer(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + skilling + "&tab=chart&chart=percent&chart.x=enhancer_level")
	page.press(".picture", kb.ArrowRight)
	page.expect(".tip", "Enhancer skill level: 2\nChance of a skill-up from one card (%): 30")

	page.push("chart.kind.heat")
	page.choose("chart.y", "current_level")
	page.expect("h3", "current skill level")
	page.press(".picture", kb.ArrowDown+kb.ArrowDown)
	page.expect(".tip", ": 10\nEnhancee's current skill level: 3\nEnhancer skill level: 1")

	page.push("tab.results")
	page.fill("ask", "2d6")
	page.press(named("ask"), "\r")
	page.push("open.2d6")
	page.push("reading.at-least")
	page.click(".picture g:nth-of-type(6)")
	page.expect(".tip", "7\nExactly: 16.67%\nAt least: 58.33%\nAt most: 58.33%")
}

func TestTablesLeaveInEveryFormat(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&model=" + skilling + "&tab=table&table=percent&table.names=1")
		page.choose("table.rows.0", "current_level")
		page.push("add.cols")
		page.choose("table.cols.0", "enhancer_level")
		page.fill("table.cols.0.values", "1, 5")
		page.expect(".sheet tr", "9\t4\t12")
		for _, format := range evaluate[[]string](page, `[...document.querySelector('[name=format]').options].map(option => option.value)`) {
			want := savant(t, "table", "-m", skilling, "percent", "--rows", "current_level", "--cols", "enhancer_level=1,5", "--format", format)
			page.choose("format", format)
			if format != "xlsx" {
				if got := page.copied("Copy"); got != want {
					t.Errorf("%s:\n%s\nbut the command line gives\n%s", format, got, want)
				}
				continue
			}
			page.push("Download")
			workbook := page.downloaded("cryptids-skilling.xlsx")
			if _, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook))); err != nil || workbook != want {
				t.Errorf("the workbook is not the command line's: %v", err)
			}
		}
		page.push("tab.check")
		page.drop(".paste", "table.xlsx", []byte(page.downloaded("cryptids-skilling.xlsx")))
		page.expect(".notice", "18 figures checked, and none is wrong")
	})
}

func TestBreakpointsAndComparison(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + crawl + "&tab=breakpoints")
	page.expect(".sheet tr", "22.3\t22.7\t10")

	page.push("tab.compare")
	page.push("comparing")
	page.fill("intelligence", "40")
	page.expect(`tr[data-result=base_number]`, "8\t-8\t−16") // two points for each of Intelligence
	page.push("compare.a")
	page.expectValue("intelligence", "32")
	page.push("tab.chart")
	page.waitFor(`document.querySelectorAll('.picture .curve').length === 2`)
}

func TestTooLargeOffersAnEstimate(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit&tab=results")
	page.fill("text", "show small = mean(d6)\nshow huge as percent(0) = prob(d100000 * d100000 mod 2 == 0)\n")
	page.expectResult("small", "3.5")
	page.expect("[data-result=huge] .remedies", "Estimate")
	page.push("Estimate by playing it out")
	page.expectResult("huge", "75%")
	page.expect(`[data-result=huge]`, "Estimated")
	page.expect(`[data-result=small]`, "Exact")
	page.push("open.huge")
	page.expect(".step .badge", "Estimated")
}

func TestCheckMarksTheWrongCell(t *testing.T) {
	const table = "{| class=wikitable\n! Enhancer skill level !! Percent\n|-\n| 1 || 20\n|-\n| 2 || 30\n|-\n| 3 || 41\n|-\n| 4 || 50\n|}\n"
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&model=" + skilling + "&tab=check")
		page.fill("page", table)
		page.expect(".notice", "1 of 4 figures is wrong")
		page.expect("td.wrong del", "41")
		page.expect("td.wrong ins", "40")
		if got := page.copied("Copy the corrected text"); got != strings.Replace(table, "41", "40", 1) {
			t.Errorf("corrected to\n%s", got)
		}
		page.push("wrong.0")
		page.waitFor(`document.activeElement.matches('td.wrong')`)

		page.drop(".paste", "mine.csv", []byte("Enhancer skill level;Percent\r\n7;80\r\n8;91\r\n9;100\r\n"))
		page.expect("td.wrong del", "91")
		if got := page.copied("Copy the corrected text"); got != "Enhancer skill level;Percent\r\n7;80\r\n8;90\r\n9;100\r\n" {
			t.Errorf("corrected to %q", got)
		}
		page.drop(".paste", "mine.csv", []byte("Enhancer skill level;Percent\n9;100\n10;110\n"))
		page.expect(".notice", "2 figures checked, and none is wrong")
	})
}

func TestResettingCanBeUndone(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + crawl + "&set.intelligence=40")
	page.push("Reset all inputs")
	page.expectValue("intelligence", "32")
	page.push("Undo")
	page.expectValue("intelligence", "40")
}

func TestATargetIsReadAsItIsShown(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + crawl + "&tab=need&need.is=most&need.target=10%25")
	page.expect(".solution", "22.3 or more")

	const fodder = "name,rarity,level,price,stock\nRare,3,1,300,unlimited\n"
	page.follow("v=1&model=" + skilling + "&set.goal_level=2&tab=need&need=budget_chance&need.for=budget&need.target=90&data.Fodder=" + page.packed(fodder))
	page.expect(".solution", "1500") // five cards at 20% each
}

func TestLongListsAreSearched(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + crawl + "&set.spell=Magic+Dart")
	page.expectValue("spell", "Magic Dart")
	page.press(named("spell"), "firestorm\t")
	page.expectValue("spell", "Fire Storm")
	page.press(named("spell"), "magic da\rfireb\r")
	page.expectValue("spell", "Fireball")
}

func TestTwoDistributionsShareAChart(t *testing.T) {
	page := onServer(t)
	page.open("")
	page.follow("v=1&lang=2&tab=chart&compare=b&b.n=6&text=" + page.packed("input n: 1..9 = 4\nshow roll = d(n)"))
	page.press(".picture", kb.End)
	page.expect(".tip", "6\nSet-up A: 0.00%\nSet-up B: 16.67%")
	page.expect(".facts", "A 2.5, B 3.5")
}
