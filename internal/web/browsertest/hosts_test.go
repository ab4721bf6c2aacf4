package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestServeFollowsASavedModel(t *testing.T) {
	sharedBrowser(t)
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata")))
	address, stop, err := serve("-m", filepath.Join(folder, "shop", "shop.savant"))
	must(t, err)
	t.Cleanup(stop)
	page := newTab(t, address)
	page.open("")
	page.fill("count", "3")
	page.expectResult("total", "33") // 3 * 10, and 10% tax

	save := func(name, text string) { must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644)) }
	save("tax.savant", "rate = ")
	page.expect(".notice", "tax.savant, line 1")
	save("tax.savant", "rate = 50%\n")
	page.expectResult("total", "45")
	save("shop/goods.csv", "name,price\nRope,20\n")
	page.expectResult("total", "90")
}

func TestSiteHoldsAUsersModel(t *testing.T) {
	page := onSite(t)
	page.open("v=1&model=shop.savant&compact=1&set.good=Lamp")
	page.expectResult("total", "27.5")
	page.waitFor(`!document.querySelector('.tabs')`)
}

func TestServeTakesLimitsAndReadingFlags(t *testing.T) {
	sharedBrowser(t)
	folder := t.TempDir()
	model := filepath.Join(folder, "m.savant")
	must(t, os.WriteFile(filepath.Join(folder, "d.csv"), []byte("name;cost\nrope;1,250\n"), 0o644))
	must(t, os.WriteFile(model, []byte("data D from \"d.csv\"\nshow cost = D[\"rope\"].cost\nshow roll = d2000\n"), 0o644))
	address, stop, err := serve("-m", model, "--decimal", "comma", "--max-outcomes", "1000")
	must(t, err)
	t.Cleanup(stop)
	page := newTab(t, address)
	page.open("v=1&tab=results&open=roll")
	page.expectResult("cost", "1.25")
	page.expect(".notice", "savant serve --max-outcomes raises the limit")
}

// hoard keeps a list at each depth, and none of them passes a limit by itself.
const hoard = `row = [j for j in 1..500000]
f(n) = if n == 0 then 0 else { mine = row + [n]; f(n - 1) + mine[n] }
show x = f(900)`

func TestThePageRecoversFromWhatIsTooLarge(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&view=edit&tab=results")
		for _, c := range []struct{ text, message string }{
			{"show x = 1000000000d1000000000", "outcomes"},
			{"show x = 9^(9^(9^9))", "digits"},
			{"show x = " + strings.Repeat("(", 2000) + "1" + strings.Repeat(")", 2000), "nest"},
			{"f(n) = f(n + 1) + 1\nshow x = f(0)", "deep"},
			{hoard, "memory"},
		} {
			page.fill("text", c.text)
			page.expect(".problem, .note", c.message)
		}
		page.fill("text", "show x = 6 * 7")
		page.expectResult("x", "42")
	})
}

// The engine's limits count calls and brackets apart. Together they are more than a browser's stack holds.
func TestASiteOutlivesAFullStack(t *testing.T) {
	page := onSite(t)
	page.open("v=1&view=edit&tab=results")
	page.fill("text", "show x = 6 * 7") // an earlier figure must not hide the failure
	page.expectResult("x", "42")
	page.fill("text", "f(n) = if n == 0 then 0 else "+strings.Repeat("(n + ", 400)+"f(n - 1)"+strings.Repeat(")", 400)+"\nshow x = f(990)\nshow y = 5")
	page.expect(".note", "too deeply for the browser")
	page.expectResult("y", "5")
	page.fill("text", "show x = 6 * 7")
	page.expectResult("x", "42")
}
