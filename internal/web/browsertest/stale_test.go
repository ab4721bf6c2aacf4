package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

func TestCopyWaitsForTheNewTable(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + skilling + "&tab=table&table=percent&table.rows=enhancer_level%3D1..2&table.names=1&format=csv")
	page.expect(".sheet tr", "2\t30")
	release := page.hold(`"op":"table"`)
	page.fill("table.rows.0.values", "4")
	page.watchClipboard()
	page.pushWhen("Copy", `e.closest('[data-stale]')`)
	release()
	if got := page.clipboard(); got != "enhancer_level,percent\n4,50\n" {
		t.Errorf("copied %q", got)
	}
}

func TestAnOldFigureLosesItsCaption(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + skilling + "&pin=percent")
	page.expect(".tile", "Exact")
	release := page.hold(`"op":"results"`)
	page.fill("enhancer_level", "4")
	page.waitFor(`!document.querySelector('.tile').innerText.includes('Exact')`)
	release()
	page.expectResult("percent", "50")

	page.unfold("Data tables")
	page.upload("data.Fodder", "name,colour\nImp,red\n")
	page.waitFor(`document.querySelector('.tile[data-stale]')?.innerText.includes('Out of date')`)
	page.waitFor(`scrollY > 0 && document.querySelector('.notice.trouble').getBoundingClientRect().top >= 0`)
	page.push("Use the original data")
	page.expect(".tile", "Exact")
}

func TestCompareShowsNoStaleChangeAndNoNoise(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + skilling + "&tab=compare&compare=a&pin=percent&b.enhancer_level=4")
	page.expect("tr[data-result=percent]", "20\t50\t+30")
	release := page.hold(`"enhancer_level":"5"`)
	page.push("compare.b")
	page.fill("enhancer_level", "5")
	page.waitFor(`document.querySelector('tr[data-result=percent] [data-stale]')`)
	page.push("compare.a")
	if row, tile := page.text("tr[data-result=percent]"), page.text(".tile"); strings.Contains(row, "+30") || strings.Contains(tile, "50") {
		t.Errorf("while set-up B is worked out, the page reads %q and %q", row, tile)
	}
	release()
	page.expect("tr[data-result=percent]", "20\t60\t+40")

	page.push("compare.b")
	page.fill("enhancer_level", "99")
	page.push("compare.a")
	page.expect(".notice", "in set-up B")
	page.expect(".tile", "Set-up B: no answer")
	page.waitFor(`!document.querySelector('tr[data-result=percent]').innerText.includes('+')`)

	const rules = "input n: 0..9 = 0\nprocess p {\nstate x = 0\nuntil turns == 1\nturn { x = d1000 }\n}\nshow near = mean(p.x) + n / 1000\nshow far = mean(p.x) + 100 * n"
	page.follow("v=1&lang=2&method=sample&tab=compare&compare=b&b.n=1&text=" + page.packed(rules))
	page.expect("tr[data-result=near]", "Too close to tell")
	page.expect("tr[data-result=far]", "Estimated")
	page.expect("tr[data-result=far]", "≈ +100")
}

func TestALostConnectionComesBack(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + crawl)
	page.expectResult("shown_percent", "12")
	evaluate[chromedp.Void](page, `window.send = fetch; window.fetch = () => Promise.reject(new TypeError()); undefined`)
	page.fill("intelligence", "40")
	page.expect(".notice", "lost touch")
	evaluate[chromedp.Void](page, `window.fetch = send; undefined`)
	page.expectResult("shown_percent", figure(t, crawl, "shown_percent", "intelligence=40"))
	page.waitFor(`!document.querySelector('.notice')`)
}

// swipe moves a finger from a quarter of the way along an element.
func (p *tab) swipe(selector string, across, down float64) {
	p.t.Helper()
	const moves = 6
	p.settle()
	at := evaluate[[]float64](p, js(`(e => {
		e.scrollIntoView({block: 'center'});
		const box = e.getBoundingClientRect();
		return new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(() => drawn([box.x + box.width / 4, box.y + box.height / 2]))));
	})(document.querySelector(%s))`, selector))
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		_, err := chromedp.Call(p.ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
		must(p.t, err)
	}
	evaluate[chromedp.Void](p, `window.lifted = false; addEventListener('touchend', () => lifted = true)`)
	touch("touchStart", &input.TouchPoint{X: at[0], Y: at[1]})
	for i := 1.0; i <= moves; i++ {
		touch("touchMove", &input.TouchPoint{X: at[0] + across*i/moves, Y: at[1] + down*i/moves})
	}
	touch("touchEnd")
	p.waitFor(`lifted`)
}

func TestScrollingWithAFingerChangesNoInput(t *testing.T) {
	page := onServer(t)
	page.resize(390)
	page.open("v=1&model=" + crawl)
	page.expectValue("spellcasting", "27")
	page.fill("spellcasting", "20")
	page.expectResult("raw_fail", figure(t, crawl, "raw_fail", "spellcasting=20"))
	page.swipe(named("spellcasting.slider"), 400, 0) // past its end
	page.expectValue("spellcasting", "27")

	page.swipe(named("spellcasting.slider"), 12, -200)
	if link := page.copied("Share"); !strings.HasSuffix(link, "&set.spellcasting=27") {
		t.Errorf("after a swipe upwards, the link is %s", link)
	}
}
