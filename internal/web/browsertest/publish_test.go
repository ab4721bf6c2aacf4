package browsertest

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/savant/savant/internal/testenv"
)

// At level 10 and strength 3, a potion heals floor(40 * 2.5) + 3 = 103, and 6 + 10 of 20 faces resist.
const potions = `## Healing potions

group "Drinker"
## Alchemy level
input level: 1..14 = 1

group "Potion"
## Potion strength
input strength: 1..5 = 3

## HP healed
show healed = floor(40 * (1 + 15% * level)) + strength

## Chance to resist
show resists as percent(0) = prob(d20 + level >= 15)
`

// writePotions goes from a blank page to the dialog that publishes that model at level 10.
func writePotions(page *tab) {
	page.open("v=1&view=edit")
	page.choose("starter", "text:")
	page.expectValue("text", "")
	page.fill("text", potions)
	page.fill("level", "10")
	page.expectResult("healed", "103")
	page.push("Publish")
}

// output waits until a text to take away is up to date and holds the part, and returns what Copy gives.
func (p *tab) output(name, part string) string {
	p.t.Helper()
	p.waitFor(js(`(e => e?.value.includes(%s) && !e.closest('[data-stale]'))(document.querySelector(%s))`, part, "textarea"+named(name)))
	return p.copied(name + ".copy")
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFromABlankPageToAWiki(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		writePotions(page)
		page.push("publish.figure")
		figure := page.output("marked", "103")
		expectText(t, figure, "<!-- savant: eval healed level=10 -m healing-potions -->103<!-- /savant -->")
		expectText(t, page.copied("plain.copy"), "103")

		page.push("publish.table")
		page.fill("table.rows.0.values", "2, 10")
		table := page.output("marked", "| 2\n| 55\n|-\n! scope=\"row\" | 10\n| 103\n|}")

		page.push("publish.formula")
		page.expect(".typeset td", "Alchemy level")
		page.waitFor(`new Set([...document.querySelectorAll('.typeset > math mi')].map(e => getComputedStyle(e).color)).size === 3`)
		formula := page.output("marked", `\left\lfloor 40 \cdot`)

		wiki := "== Potions ==\nOne heals " + figure + " HP.\n" + table + "\n" + formula + "\n"
		page.push("publish.refresh")
		page.fill("stale", wiki)
		page.expect("dialog .notice", "up to date. It has 3 markers")
		page.push("Close")
		page.fill("text", strings.Replace(potions, "40", "80", 1))
		page.expectResult("healed", "203")
		page.push("Publish")
		page.expect("dialog .notice", "3 of 3 markers refreshed")
		expectText(t, page.output("refreshed", "203"), strings.NewReplacer("103", "203", "| 55", "| 107", "lfloor 40", "lfloor 80").Replace(wiki))

		// The command line reads the same markers, and finds nothing to change.
		folder := t.TempDir()
		must(t, os.WriteFile(filepath.Join(folder, "m.savant"), []byte(potions), 0o644))
		must(t, os.WriteFile(filepath.Join(folder, "page.wiki"), []byte(wiki), 0o644))
		savant(t, "sync", "--check", "-m", filepath.Join(folder, "m.savant"), filepath.Join(folder, "page.wiki"))
	})
}

func TestEveryTabOfPublishHasLabelsAndContrast(t *testing.T) {
	page := onServer(t)
	page.resize(320)
	page.open("v=1&model=" + crawl)
	page.push("Publish")
	for _, key := range []string{"readers", "table", "figure", "formula", "lua", "refresh"} {
		page.push("publish." + key)
		page.waitFor(js(`document.querySelector('dialog .panel').dataset.tab === %s && document.querySelector('dialog textarea')`, key))
		page.settle()
		evaluate[chromedp.Void](page, `document.querySelectorAll('dialog .fold').forEach(fold => fold.open = true)`)
		faults := append(unnamedControls(page), evaluate[[]string](page, survey)...)
		if evaluate[bool](page, `(e => e.scrollWidth > e.clientWidth)(document.querySelector('dialog'))`) {
			faults = append(faults, "the dialog scrolls sideways")
		}
		if len(faults) > 0 {
			t.Errorf("%s:\n%s", key, strings.Join(faults, "\n"))
		}
	}
}

func TestALinkSaysHowFarItReaches(t *testing.T) {
	page := onServer(t)
	page.open("")
	for link, want := range map[string]string{
		"http://127.0.0.1:8420/": "on this machine", "http://localhost/": "on this machine", "http://[::1]/": "on this machine",
		"file:///savant.html": "on this machine", "http://192.168.1.5/": "on this network", "http://desktop:8420/": "on this network",
		"http://172.20.0.1/": "on this network", "http://172.32.0.1/": "", "https://example.org/": "", "https://10.example.org/": "",
	} {
		expectText(t, evaluate[string](page, js(`import('./js/publish/reach.js').then(({reachOf}) => reachOf(%s))`, link)), want)
	}
}

func TestFromABlankPageToALuaModule(t *testing.T) {
	lua := testenv.Program(t, "lua5.1")
	onBoth(t, func(t *testing.T, page *tab) {
		writePotions(page)
		page.push("publish.lua")
		page.unfold("Fix inputs")
		page.choose("lua.use.strength", "fixed")
		page.fill("lua.fixed.strength", "4")
		page.waitFor(`!document.querySelector('[data-typing]')`)
		examples := page.output("invoke", "healed")
		expectText(t, examples, "{{#invoke:HealingPotions|healed|level=10}}\n{{#invoke:HealingPotions|resists|level=10}}")
		page.push("lua.save")
		page.downloaded("HealingPotions.lua")

		run := exec.Command(lua, "-e", `local p = dofile("HealingPotions.lua")
			print(p.healed{ level = "10" }, p.resists{ level = "10" }, (pcall(p.healed, { strength = "1" })))`)
		run.Dir = page.downloads
		printed, err := run.CombinedOutput()
		must(t, err)
		expectText(t, string(printed), "104\t80%\tfalse\n")
	})
}

// fromDisk opens a tab for a file that a page or a command has written.
func fromDisk(t *testing.T, path string) *tab {
	t.Helper()
	return anotherTab(t, "file://"+filepath.ToSlash(path))
}

func TestFromABlankPageToOneFile(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		// A server compiles the engine when it is first asked, which may outlast a test's patience.
		response, err := http.Head(page.base + "savant-full.wasm.gz")
		must(t, err)
		must(t, response.Body.Close())
		writePotions(page)
		page.fill("address", "example.org/potions.html")
		link := page.output("reader", "https://example.org/potions.html#")
		page.push("onefile")
		page.downloaded("healing-potions.html")

		file := fromDisk(t, filepath.Join(page.downloads, "healing-potions.html"))
		file.open("")
		file.expect("h1", "Healing potions")
		file.expectResult("healed", "103")
		file.fill("level", "2")
		file.expectResult("healed", "55")
		_, hash, _ := strings.Cut(link, "#")
		file.follow(hash + "&set.strength=5")
		file.expectResult("healed", "105")
		file.follow("v=1") // which Share gives once every input is reset
		file.expectResult("healed", "49")
		file.click(".brand")
		file.expectResult("healed", "103")
	})
}

func TestTheWorkbenchInOneFilePublishesAnother(t *testing.T) {
	sharedBrowser(t)
	path, err := workbenchFile()
	must(t, err)
	workbench := fromDisk(t, path)
	workbench.open("v=1&view=manual")
	workbench.expect("main", "Guides")
	workbench.follow("v=1&model=" + crawl + "&set.intelligence=40")
	workbench.expectResult("shown_percent", "8")
	workbench.push("Publish")
	workbench.expect("dialog .notice", "only on this machine")
	workbench.push("onefile")
	const name = "crawl-0-16-spell-failure.html"
	workbench.downloaded(name)

	file := fromDisk(t, filepath.Join(workbench.downloads, name))
	file.open("")
	file.expectResult("shown_percent", "8")
}
