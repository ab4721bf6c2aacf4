package browsertest

import (
	_ "embed"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

//go:embed testdata/survey.js
var survey string

// Each view, with something in it that shows it is complete.
var views = []struct{ hash, selector string }{
	{"dice=3d6", ".picture"},
	{"model=" + crawl + "&set.strength=500", ".field-problem"},
	{"model=" + crawl + "&tab=results&ask=2d6%0Aoops&open=2d6%0Araw_fail", ".picture"},
	{"model=" + crawl + "&tab=chart&compare=b&b.intelligence=40", ".curve"},
	{"model=" + crawl + "&tab=chart&chart.kind=heat&chart.x=intelligence%3D24,32,40&chart.y=school_skill%3D15..27", ".cell + text"},
	{"model=" + crawl + "&tab=table&table.cols=wizardry%3D0..3&table.rows=intelligence%3D1..40&table.shade=1&table.colour=1", ".sheet"},
	{"model=" + crawl + "&tab=need&need.target=10", ".solution"},
	{"model=" + crawl + "&tab=compare&compare=b&b.intelligence=40", "td.differs"},
	{"model=" + skilling + "&tab=plan&set.goal_level=2", ".sheet"},
	{"model=" + skilling + "&tab=check&page=S83LSMxLTi2Kz0ktS83RKUgtSk7NK-Ey1DEy4DLSMTbkMtYxMeACAA", ".wrong"},
	{"model=" + crawl + "&compact=1", ".tile"},
	{"view=fit&fit.kind=rate&fit.successes=7&fit.trials=1000", ".solution"},
	{"view=fit&fit.kind=constants", ".empty"},
	{"view=edit&model=" + crawl, ".sound"},
	{"view=edit&text=U1ZWSOSqULBVSNNIMdNRUEpS0lTQVjBUUFZI5gIA", ".fault"},
	{"view=manual&topic=reference/language", "pre"},
	{"view=manual&search=pool", "mark"},
}

func TestEveryViewHasLabelsAndContrast(t *testing.T) {
	page := onServer(t)
	for _, view := range views {
		page.follow("v=1&" + view.hash)
		page.waitFor(js(`document.querySelector(%s)`, view.selector))
		evaluate[chromedp.Void](page, `document.querySelectorAll('.fold').forEach(fold => fold.open = true)`)
		faults := unnamedControls(page)
		for width, theme := range map[int64]string{320: "dark", 1280: "light"} {
			page.resize(width)
			page.prefer(theme)
			page.waitFor(`(e => !e?.querySelector('.layout') || !document.querySelector('.beside') === e.clientWidth < 880 || document.querySelector('.compact'))(document.querySelector('.calculator'))`)
			page.settle()
			page.waitFor(js(`document.querySelector(%s)`, view.selector))
			faults = append(faults, evaluate[[]string](page, survey)...)
		}
		if page.resize(1280); len(faults) > 0 {
			t.Errorf("#%s:\n%s", view.hash, strings.Join(faults, "\n"))
		}
	}
}

// unnamedControls asks the browser what a screen reader would be told.
func unnamedControls(page *tab) (faults []string) {
	controls := strings.Fields(`"button" "link" "textbox" "combobox" "slider" "switch" "checkbox" "tab" "application" "DisclosureTriangle"`)
	tree, err := chromedp.Call(page.ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	must(page.t, err)
	for _, node := range tree.Nodes {
		if !node.Ignored && node.Role != nil && slices.Contains(controls, string(node.Role.Value)) && (node.Name == nil || string(node.Name.Value) == `""`) {
			faults = append(faults, "a "+string(node.Role.Value)+" has no label")
		}
	}
	return faults
}

func TestTheKeyboardReachesEveryControl(t *testing.T) {
	page := onServer(t)
	page.open("v=1&model=" + crawl + "&tab=results&open=raw_fail")
	page.expect(".step", "multiplier")
	page.settle()
	count := evaluate[int](page, `
		window.unreached = new Set([...document.querySelectorAll('a, button, input, select, textarea, summary, [tabindex="0"]')]
			.filter(e => e.checkVisibility() && !e.matches('[role=tab][aria-selected=false]')));
		addEventListener('focusin', ({target}) => getComputedStyle(target).outlineStyle !== 'none' && unreached.delete(target));
		unreached.size`)
	page.do(chromedp.KeyEvent(strings.Repeat("\t", count+2)))
	if left := evaluate[[]string](page, `[...unreached].map(e => e.outerHTML)`); len(left) > 0 || count < 40 {
		t.Errorf("of %d controls, Tab does not reach, or shows no focus on: %q", count, left)
	}

	page.press(named("tab.results"), kb.ArrowRight)
	page.waitFor(`document.querySelector('.picture')`)
	page.do(chromedp.KeyEvent(kb.End))
	page.waitFor(`document.querySelector('[role=tab][aria-selected=true] + [hidden]')`)
	page.press(named("tab.more"), kb.End)
	page.expect(".panel", "Paste or drop a table")
}
