package browsertest

import (
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
)

const (
	mine   = "## Mine\nshow x = 1\n"
	theirs = "## Theirs\nshow x =   2\n"
)

// write types a model, and waits until it is saved.
func (p *tab) write(text string) {
	p.t.Helper()
	p.fill("text", text)
	p.waitFor(`document.querySelector('.saved-status').textContent === 'Saved'`)
}

// openSaved opens the saved work of that name, from the list.
func (p *tab) openSaved(name string) {
	p.t.Helper()
	p.push("Open")
	p.waitFor(js(`(e => e && (e.click(), true))([...document.querySelectorAll('.saved a strong')].find(e => e.textContent === %s))`, name))
	p.waitFor(`!document.querySelector('dialog')`)
}

func (p *tab) expectSaved(names ...string) {
	p.t.Helper()
	p.push("Open")
	p.waitFor(js(`[...document.querySelectorAll('.saved a strong')].map(e => e.textContent).join('|') === %s`, strings.Join(names, "|")))
	p.push("Close")
	p.waitFor(`!document.querySelector('dialog')`)
}

// packed writes a document as a link holds it.
func (p *tab) packed(text string) string {
	p.t.Helper()
	hash := evaluate[string](p, js(`import('./js/link.js').then(async link => (await link.writeLink([['page', %s]])).hash)`, text))
	return strings.TrimPrefix(hash, "#v=1&page=")
}

func TestNothingOverwritesAModel(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	page.write(mine)

	page.follow("v=1&lang=2&view=edit&text=" + page.packed(theirs))
	page.push("Tidy")
	page.expectValue("text", "## Theirs\nshow x = 2\n")
	page.choose("starter", "example:drops")
	page.expect(".strip", "at least one drop")
	page.write("## An example\n")
	page.follow("v=1&model=" + skilling)
	page.click(".intro .button")
	page.write("## Skilling\nshow x = 3\n")
	page.drop(".editor", "opened.savant", []byte("## A file\r\nshow x = 4\r\n"))
	page.expectResult("x", "4")
	page.push("Save")

	page.expectSaved("A file", "Skilling (my version)", "An example", "Theirs", "Mine")
	page.openSaved("Mine")
	page.expectValue("text", mine)
}

func TestTwoTabsAndOldPagesKeepBothVersions(t *testing.T) {
	first := onServer(t)
	first.open("v=1&view=edit")
	first.write(mine)
	first.waitFor(`location.hash.includes('mine=')`)
	address := evaluate[string](first, `location.href`)

	second := anotherTab(t, first.base)
	second.open("v=1&view=edit")
	second.expectValue("text", mine)
	second.write("## Second\n")
	first.write("## First\n")
	first.expectSaved("First", "Second")

	first.openURL(address)
	first.expect(".notice", "“Second” is saved with other changes")
	first.write("## Third\n")
	first.expectSaved("Third", "First", "Second")
}

func TestModelsAreRenamedRestoredAndDeleted(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	page.write(mine)
	page.drop(".editor", "my items.csv", []byte("name,cost\nRope,7\n"))
	page.expectValue("text", mine+"data MyItems from \"my items.csv\"\n")
	const priced = "data MyItems from \"my items.csv\"\nshow x = MyItems[\"Rope\"].cost\n"
	page.write(priced)
	page.expectResult("x", "7")
	page.push("Save")
	page.write(priced + "show y = 1\n")
	page.drop(".editor", "my items.csv", []byte("name,cost\nRope,8\n"))
	page.expectResult("x", "8")

	page.fill("name", "Rope & co")
	page.press(named("text"), "")
	page.expectSaved("Rope & co")
	page.push("Publish")
	if link := page.copied("reader.copy"); !strings.Contains(link, "title=Rope+%26+co") {
		t.Errorf("the reader's link lacks the name: %s", link)
	}
	page.push("Close")
	page.push("download")
	if got := page.downloaded("rope-co.savant"); got != priced+"show y = 1\n" {
		t.Errorf("downloaded %q", got)
	}

	page.open("v=1&view=edit")
	page.expectResult("x", "8")
	page.push("Earlier versions")
	page.push("version.1")
	page.expectValue("text", priced)
	page.expectResult("x", "7")

	page.push("Open")
	page.push("Delete Rope & co")
	page.expect("dialog .empty", "Nothing is saved")
	page.push("Undo")
	page.expect(".saved a", "Rope & co")
}

// The released program read `round(x, 2)` as a step of 2.
func TestOldDraftsAndLinksMeanWhatTheyDid(t *testing.T) {
	const old = "show x = round(7.3, 2)\n"
	page := onServer(t)
	page.open("")
	evaluate[chromedp.Void](page, js(`localStorage.setItem('savant.draft', JSON.stringify({text: %s}))`, old))
	page.open("v=1&view=edit")
	page.expectResult("x", "8")
	page.push("Earlier versions")
	page.waitFor(js(`document.querySelector('.saved pre')?.textContent === %s`, old))
	page.open("v=1&view=edit")
	page.expectSaved("Untitled model")

	page.follow("v=1&view=edit&tab=results&text=" + page.packed(old) + "&ask=" + url.QueryEscape("round(9.3, 5)"))
	page.expectResult("x", "8")
	page.expectResult("round(9.3, step = 5)", "10")
	page.follow("v=1&model=" + crawl + "&tab=results&ask=" + url.QueryEscape("round(9.3, 5)"))
	page.expectResult("round(9.3, step = 5)", "10")

	page.follow("v=1&lang=2&view=edit&text=" + page.packed(old))
	page.expect(".problem", "places")
}

func TestAllTheCodeInAnOldLinkIsUpgraded(t *testing.T) {
	page := onServer(t)
	old, fresh := url.Values{}, map[string]string{}
	for key, value := range map[string]string{
		"page.map":       "Fail (%)=round(9.3, ‹›5)\nNotes=\nPull=pull\nHalf typed=round(\nRate=round(pull, ‹›2)",
		"plan.with.hunt": "round(9.3, ‹›5), gain = round(7.3, ‹›2)",
		"plan":           "hunt(round(9.3, ‹›5), 1)",
		"table.rows":     "skill\nintelligence=[round(i, ‹›2) for i in 1..9]",
	} {
		old.Set(key, strings.ReplaceAll(value, "‹›", ""))
		fresh[key] = strings.ReplaceAll(value, "‹›", "step = ")
	}
	const rules = "input skill: 1..9\nprocess hunt(goal, gain) { state gold = 0; until gold >= goal; turn { gold += gain } }\n"
	page.open("")
	page.follow("v=1&text=" + page.packed(rules) + "&" + old.Encode())
	page.waitFor(`location.hash.includes('lang=2')`)
	for key, want := range fresh {
		if got := evaluate[string](page, js(`new URLSearchParams(location.hash).get(%s)`, key)); got != want {
			t.Errorf("%s is %q, not %q", key, got, want)
		}
	}
}

func TestSaveKeepsWhatAnotherTabHasDeleted(t *testing.T) {
	first := onServer(t)
	first.open("v=1&view=edit")
	first.write(mine)
	second := anotherTab(t, first.base)
	second.open("v=1&view=edit")
	second.push("Open")
	second.push("Delete Mine")
	second.expect("dialog .empty", "Nothing is saved")
	first.push("Save")
	first.expectSaved("Mine")
}

func TestChangesThatCannotBeSavedAreNotLost(t *testing.T) {
	const unsaved = "## Mine\nshow x = 3\n"
	page := onServer(t)
	page.open("v=1&view=edit")
	page.write(mine)
	page.push("Save")
	page.write("## Mine\nshow x = 2\n")
	// There is room for a new name, but not for a new text.
	evaluate[chromedp.Void](page, `(put => { IDBObjectStore.prototype.put = function (work) {
		if (work.content.text.includes('3')) throw new DOMException('', 'QuotaExceededError');
		return put.call(this, work);
	} })(IDBObjectStore.prototype.put)`)
	page.fill("text", unsaved)
	page.expect(".notice", "storage is full")
	page.fill("name", "Renamed")
	page.press(named("text"), "")
	page.push("Earlier versions")
	page.push("version.0")
	page.waitFor(`document.body.textContent.includes('Nothing was restored')`)
	page.expectValue("text", unsaved)
	page.expect(".saved-status", "Not saved")
}

func TestTheWorkingShowsNoRoundedFractionAsExact(t *testing.T) {
	page := onServer(t)
	page.open("")
	zeros := strings.Repeat("0", 400)
	for fraction, want := range map[string]string{
		"1831/17": "≈107.706", "-1/8": "-0.125", "1/3": "≈0.333333", "2000000/3": "≈666666.67", "1/40000000": "2.5e-8", "1/0": "1/0",
		"99999999999999999999/100000000000000000000": "≈1", "1" + zeros + "/3" + zeros: "≈0.333333",
	} {
		const shown = `import('./js/calculator/working.js').then(w => w.workingView({kind: 'input', name: 'x', value: %s}, null, false).lastChild.textContent)`
		if got := evaluate[string](page, js(shown, fraction)); got != want {
			t.Errorf("%.30s is shown as %s, not %s", fraction, got, want)
		}
	}
}

func TestACutOffLinkShowsNothingElse(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	page.write(mine)
	link := page.copied("Share")
	for _, end := range []int{len(link) - 9, strings.Index(link, "&text") + 3} {
		page.openURL(link[:end])
		page.expect(".notice", "cut off")
		page.waitFor(`!document.querySelector('.editor, .tile')`)
	}
}

func TestFullOrRefusedStorageIsTold(t *testing.T) {
	page := onServer(t)
	page.open("v=1&view=edit")
	evaluate[chromedp.Void](page, `IDBFactory.prototype.open = IDBDatabase.prototype.transaction = () => { throw new DOMException('', 'SecurityError') }; undefined`)
	page.fill("text", mine)
	page.expect(".notice", "does not let the page save")
	page.expectResult("x", "1")
	page.push("rescue")
	if got := page.downloaded("mine.savant"); got != mine {
		t.Errorf("downloaded %q", got)
	}

	// A quota stays with its origin, so this has a server of its own.
	address, stop, err := serve()
	must(t, err)
	t.Cleanup(stop)
	page = anotherTab(t, address)
	_, err = chromedp.Call(page.ctx, storage.OverrideQuotaForOrigin, storage.OverrideQuotaForOriginParams{Origin: page.origin(), QuotaSize: new(1.0)})
	must(t, err)
	page.open("v=1&view=edit")
	page.fill("text", mine)
	page.expect(".notice", "storage is full")
}

func TestReadingsOutliveAnExampleAndAVisitElsewhere(t *testing.T) {
	const readings = "level,hp\n1,5\n"
	page := onServer(t)
	page.open("v=1&view=fit&fit.kind=constants")
	page.fill("readings", readings)
	page.push("Try an example")
	page.expectValue("fit.for", "limit, half")
	page.click(".brand")
	page.waitFor(`document.querySelector('.gallery')`)
	page.click(`nav a[href*=fit]`)
	page.expectValue("readings", readings)
}

func TestReadingsTypedJustBeforeBackAreSaved(t *testing.T) {
	const readings = "level,hp\n1,5\n"
	page := onServer(t)
	page.open("v=1")
	page.follow("v=1&view=fit")
	page.waitFor(`document.querySelector('[name=readings]')`)
	// The pause in the typing never comes.
	evaluate[chromedp.Void](page, js(`{
		const wait = setTimeout;
		window.setTimeout = () => 0;
		document.querySelector('[name=readings]').focus();
		document.execCommand('insertText', false, %s);
		window.setTimeout = wait;
		history.back();
	}`, readings))
	page.waitFor(`document.querySelector('.gallery')`)
	page.click(`nav a[href*=fit]`)
	page.expectValue("readings", readings)
}
