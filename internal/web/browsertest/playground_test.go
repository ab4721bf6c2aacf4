package browsertest

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestPlayground(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&view=edit&model=" + crawl)
		page.expect(".status", "checks passed")
		page.fill("text", "# 🎲 é\ninput level: 1..9 = 3\nshow power = lavel * 2\n")
		page.expect(".problem", "Did you mean level?")
		page.waitFor(`document.querySelector('.line.faulty .fault')?.innerText === 'lavel'`)

		const draft = "input level: 1..9 = 3\nshow power = level * 2\ncheck power == 7\n"
		page.fill("text", draft)
		page.load(chromedp.Reload()) // sooner than the address follows
		page.expectResult("power", "6")
		page.expect(".problem", "This check fails")
		page.write(draft + "\n")
		page.write(draft)
		page.reopenShared()
		page.expectValue("text", draft)
		page.open("v=1&view=edit")
		page.expectValue("text", draft)

		page.choose("starter", "example:pity")
		page.expect(".strip", "Pulls until the prize")
		evaluate[chromedp.Void](page, `history.back()`)
		page.expectValue("text", draft)
	})
}

func TestTextIsNeverMarkup(t *testing.T) {
	const markup = `<img src=x class=injected>`
	page := onServer(t)
	page.open("v=1&view=edit&tab=results&ask=" + url.QueryEscape(markup) + "&table.caption=" + url.QueryEscape(markup))
	page.fill("text", strings.ReplaceAll("## M\n## M\n\ngroup \"M\"\n## M\n## M\ninput x: [\"M\", \"b\"] = \"M\"\n## M\nshow y = pick([x, \"c\"])\n", "M", markup))
	page.expect(".result", markup)
	for _, name := range []string{"open.y", "tab.inputs", "tab.chart", "tab.table"} {
		page.push(name)
		page.settle()
		page.waitFor(js(`document.querySelector('.panel').textContent.includes(%s) && !document.querySelector('.injected')`, markup))
	}
	page.open("v=1&model=" + url.QueryEscape(markup))
	page.expect(".notice", markup)
}

func TestMistakesMetWhileRunningAreMarked(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	page.fill("text", "input n: 1..9 = 6\nshow x = chance(n)\n")
	page.expect(".problem", "Line 2")
	page.waitFor(`document.querySelector('.line.faulty') && !document.querySelector('.sound')`)
	page.fill("n", "1")
	page.expect(".sound", "No mistakes")
}

func TestAMistakeIsMendedInOneClick(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	page.fill("text", "# 🎲 é\ninput level: 1..9 = 3\nshow power = lavel * 2\n")
	page.push("fix.0.0")
	page.expectValue("text", "# 🎲 é\ninput level: 1..9 = 3\nshow power = level * 2\n")
	page.expectResult("power", "6")
}

func TestFromABlankPageToAPublishedCalculator(t *testing.T) {
	items := "name\tcost\n"
	for i := range 4000 {
		items += fmt.Sprintf("Item %d\t%d\n", i, 2*i)
	}
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&view=edit")
		page.choose("starter", "text:")
		page.expectValue("text", "")
		page.push("Data table")
		evaluate[chromedp.Void](page, js(`document.querySelector('[name="table.text"]').value = %s; undefined`, items))
		page.push("table.keep")
		const data = "data Items from \"items.tsv\"\n"
		page.expectValue("text", data)
		page.fill("text", "## The \"best\" shop\n\n"+data+"input item: Items = \"Item 1\"\nshow price = item.cost\n")
		page.expectResult("price", "2")
		page.fill("item", "item3456")
		page.press(named("item"), "\r")
		page.expectResult("price", "6912")

		page.push("Publish")
		page.expect("dialog", "only on this machine")
		reader, embed := page.copied("reader.copy"), page.copied("embed.copy")
		page.openURL(reader)
		page.expect("h1", `The "best" shop`)
		page.expectResult("price", "6912")
		page.waitFor(`!document.querySelector('.editor')`)
		page.unfold("Data tables")
		page.push("data.Items.show")
		page.fill("data.find", "item 3999")
		page.expect("dialog tr", "Item 3999\t7998")

		frame := evaluate[[]string](page, js(`(e => [e.title, e.src])(new DOMParser().parseFromString(%s, 'text/html').body.firstChild)`, embed))
		if frame[0] != `The "best" shop` {
			t.Errorf("the frame's title is %q", frame[0])
		}
		page.openURL(frame[1])
		page.expectResult("price", "6912")
		page.waitFor(`!document.querySelector('.tabs')`)
	})
}

func TestTheHomePageRollsDice(t *testing.T) {
	page := onServer(t)
	page.open("")
	page.push("2d20kh + 5 >= 15")
	page.expectResult("dice", "79.75%") // 1 - (9/20)^2
	page.fill("dice", "4d6dl1")
	page.expectResult("dice", "≈12.2446") // 15869/1296
	page.waitFor(`document.querySelectorAll('.picture .bar').length === 16`)
	page.push("Build on this")
	page.expectResult("roll", "≈12.2446")

	page.follow("v=1&dice=4d")
	page.waitFor(`document.querySelector('.notice.trouble')`)
	page.click(`.card[href*=pity]`)
	page.expect(".strip", "Pulls until the prize")
}

func TestAFileInAnotherEncodingIsAskedAbout(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	page.fill("text", "data Names from \"names.csv\"\nshow first = Names[1].name\n")
	page.drop(".editor", "names.csv", []byte("name,cost\n\xcc\xe5\xf7,3\n"))
	page.choose("encoding", "windows-1251")
	page.push("encoding.accept")
	page.expectResult("first", "Меч")
}
