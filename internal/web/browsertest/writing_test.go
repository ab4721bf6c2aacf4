package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func (p *tab) undo() { evaluate[bool](p, `document.execCommand('undo')`) }

func TestWritingWithCompletionsAndFixes(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		const head = "# 🎲 é\n## Your level\ninput level: 0..9 = 0\nunit = {hp: 3, might: 2}\n"
		page.open("v=1&view=edit")
		page.fill("text", head+"show power = (")
		page.press(named("text"), "lev")
		page.expect(".completions", "Your level")
		page.do(chromedp.KeyEvent("\t"))
		page.expectValue("text", head+"show power = (level")
		page.undo()
		page.expectValue("text", head+"show power = (lev")

		page.fill("text", head+"show power = level + unit")
		page.press(named("text"), ".")
		page.expect(".completions", "might")
		page.do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowDown))
		page.waitFor(`document.getElementById(document.activeElement.getAttribute('aria-activedescendant')).innerText.startsWith('might')`)
		page.do(chromedp.KeyEvent("\r"))
		page.expectResult("power", "2")

		const broken = head + "show a = lavel * 2\nshow b = level > 1 && true\nshow c = 1 / level\ncheck unit.hp == 4\n"
		page.fill("text", broken)
		page.expect(".tally", "4 mistakes")
		page.waitFor(`document.querySelectorAll('.line.faulty').length === 4`)
		page.push("fix.1.0")
		page.expect(".tally", "3 mistakes")
		page.undo()
		page.expectValue("text", broken)
	})
}

func TestTheEditorSaysWhatAWordIs(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	page.fill("text", "show a = 4d6dl1\nshow b = cla")
	page.expect(".completions", "held between two bounds")
	page.do(chromedp.KeyEvent("\r")) // which was not meant for the list
	page.expectValue("text", "show a = 4d6dl1\nshow b = cla\n")
	page.do(chromedp.KeyEvent("\b"))
	page.push("Suggest")
	page.click(".completions li")
	page.expectValue("text", "show a = 4d6dl1\nshow b = clamp(")
	page.expect(".about-word", "clamp(x, lo, hi)")

	at := evaluate[[]float64](page, `(box => [box.x + 5, box.y + 5])(document.querySelector('.coloured .dice').getBoundingClientRect())`)
	page.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
	page.expect(".word-tip", "drops the lowest")
	page.openURL(evaluate[string](page, `document.querySelector('.word-tip a').href`))
	page.waitFor(`document.activeElement.matches('h2#chance')`)
}

func TestTheManual(t *testing.T) {
	onBoth(t, func(t *testing.T, page *tab) {
		page.open("v=1&view=manual")
		page.click(`article a[href$="topic=guides/fight"]`)
		page.expect("h1", "A fight")
		page.fill("search", "json keys labels")
		page.click(".found a")
		page.expect("h1", "Language")
		page.click(`#json-keys-and-labels ~ .caption a`)
		page.expect(".sound", "2 checks passed") // so its data file has come too
	})
}

func TestAModelIsDroppedWithItsFiles(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	page.waitFor(`document.querySelector('.editor')`)
	files := [][2]string{
		{"items.csv", "name,cost\naxe,7\n"},
		{"base.savant", "rate = 3\n"},
		{"shop.savant", "use \"base.savant\" as base\ndata Items from \"items.csv\"\nshow price = Items[\"axe\"].cost * base.rate\n"},
	}
	evaluate[bool](page, js(`(dataTransfer => {
		for (const [name, text] of %s) dataTransfer.items.add(new File([text], name));
		return document.querySelector('.editor').dispatchEvent(new DragEvent('drop', {dataTransfer, cancelable: true}));
	})(new DataTransfer())`, files))
	page.expectResult("price", "21")
}

func TestAWorkerThatDiesWhileIdleIsReplaced(t *testing.T) {
	page := onServer(t)
	page.open("")
	got := evaluate[string](page, `import('./js/engine/workers.js').then(async ({Workers}) => {
		const started = [];
		window.Worker = class {
			number = started.push(this);
			terminate() {}
			postMessage(body) { if (body) this.onmessage({data: {reply: body + this.number, memory: 0}}) }
		};
		const workers = Object.assign(new Workers(''), {load: async () => null});
		const ask = body => workers.ask(body, new AbortController().signal);
		const before = await ask('a') + await ask('b');
		started[0].onmessage({data: {died: 'memory'}});
		return before + await ask('c');
	})`)
	expectText(t, got, "a1b1c2")
}
