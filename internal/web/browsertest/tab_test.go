package browsertest

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
)

var patience = flag.Duration("patience", 3*time.Minute, "how long any one condition may take to come true, on a busy machine")

// tab is a browser tab. Its test fails on any console error, and on any request to another host.
type tab struct {
	t         *testing.T
	ctx       context.Context
	base      string
	downloads string
}

// newTab opens a tab in which nothing is left of the work that earlier tests saved.
func newTab(t *testing.T, base string) *tab {
	t.Helper()
	page := anotherTab(t, base)
	_, err := chromedp.Call(page.ctx, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: page.origin(), StorageTypes: "local_storage,indexeddb"})
	must(t, err)
	return page
}

func (p *tab) origin() string {
	address, err := url.Parse(p.base)
	must(p.t, err)
	return "http://" + address.Host
}

func anotherTab(t *testing.T, base string) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(sharedBrowser(t))
	page := &tab{t, ctx, base, t.TempDir()}
	var mu sync.Mutex
	var faults []string
	must(t, chromedp.Listen(ctx, func(event any) {
		if fault := faultIn(event, base); fault != "" {
			mu.Lock()
			defer mu.Unlock()
			faults = append(faults, fault)
		}
	}))
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	_, err := chromedp.CallBrowser(ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: page.downloads})
	must(t, err)
	_, err = chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	must(t, err)
	page.resize(1280)
	page.prefer("light")
	return page
}

// prefer sets the colour scheme. It also stops animations, which a browser without a GPU is slow to draw.
func (p *tab) prefer(scheme string) {
	p.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"}}
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	must(p.t, err)
}

func faultIn(event any, base string) string {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		return "exception: " + (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error()
	case *runtime.EventConsoleAPICalled:
		return "console: " + e.Args[0].Description + string(e.Args[0].Value)
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			return "console: " + e.Entry.Text + " " + e.Entry.URL
		}
	case *network.EventRequestWillBeSent:
		scheme, _, _ := strings.Cut(e.Request.URL, ":")
		if scheme != "data" && scheme != "blob" && !strings.HasPrefix(e.Request.URL, base) {
			return "a request to " + e.Request.URL
		}
	}
	return ""
}

func run[T any](p *tab, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, *patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	must(p.t, err)
	return result
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.Steps(actions...))
}

func (p *tab) resize(width int64) {
	p.t.Helper()
	if phone := width < 600; phone {
		p.do(chromedp.EmulateViewport(width, 844, chromedp.EmulateMobile, chromedp.EmulateTouch))
	} else {
		p.do(chromedp.EmulateViewport(width, 800))
	}
}

// open loads the page afresh, at a link's part after "#".
func (p *tab) open(hash string) {
	p.t.Helper()
	p.load(chromedp.Navigate("about:blank"))
	p.load(chromedp.Navigate(p.base + "#" + hash))
	p.waitFor(`!document.querySelector('.opening')`)
}

// load runs a navigation, and waits for the new document. chromedp's own wait also ends if the old page rewrites its address, as
// ours does soon after any change, and a navigation that is started while another is under way may never finish.
func (p *tab) load(navigation chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.WaitEvent(cdppage.LoadEventFired, nil, navigation))
}

// follow goes to a link without loading the page again, as a click on it would.
func (p *tab) follow(hash string) {
	p.t.Helper()
	if !evaluate[bool](p, js(`location.href.startsWith(%s)`, p.base)) {
		p.open(hash)
		return
	}
	evaluate[chromedp.Void](p, js(`window.left = document.querySelector('main').lastChild; location.hash = %s`, hash))
	p.waitFor(`!left.isConnected`)
}

// js fills each %s of a script with an argument, as a literal.
func js(script string, args ...any) string {
	for i, arg := range args {
		literal, _ := json.Marshal(arg)
		args[i] = literal
	}
	if len(args) == 0 {
		return script
	}
	return fmt.Sprintf(script, args...)
}

func evaluate[T any](p *tab, script string) T {
	p.t.Helper()
	return run(p, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// eventually asks until the answer is yes.
func (p *tab) eventually(what string, holds func() bool) {
	p.t.Helper()
	deadline := time.After(*patience)
	for pause := 15 * time.Millisecond; !holds(); pause = min(pause*5/4, 250*time.Millisecond) {
		select {
		case <-time.After(pause):
		case <-deadline:
			p.t.Fatalf("never came true: %s\nthe page reads:\n%s", what, evaluate[string](p, `document.body.innerText`))
		}
	}
}

func (p *tab) waitFor(condition string) {
	p.t.Helper()
	p.eventually(condition, func() bool { return evaluate[bool](p, "Boolean("+condition+")") })
}

// settle waits until nothing is being worked out.
func (p *tab) settle() {
	p.t.Helper()
	p.waitFor(`!document.querySelector('[aria-busy=true], .waiting')`)
}

// expect waits until an element that is in sight holds the text.
func (p *tab) expect(selector, text string) {
	p.t.Helper()
	p.waitFor(js(`[...document.querySelectorAll(%s)].some(e => e.checkVisibility() && !e.closest('[data-stale]') && e.innerText.includes(%s))`, selector, text))
}

// expectResult waits until a result is up to date, and reads just so.
func (p *tab) expectResult(name, text string) {
	p.t.Helper()
	selector := fmt.Sprintf(`[data-result=%q] .value`, name)
	p.waitFor(js(`[...document.querySelectorAll(%s)].some(e => !e.closest('[data-stale]') && e.innerText === %s)`, selector, text))
}

func (p *tab) expectValue(name, value string) {
	p.t.Helper()
	p.waitFor(js(`document.querySelector(%s)?.value === %s`, named(name), value))
}

func named(name string) string { return fmt.Sprintf(`[name=%q]`, name) }

// press puts the focus on an element, once it is in sight, and sends it keys. Unlike a click, that cannot miss while the page moves.
func (p *tab) press(selector, keys string) {
	p.t.Helper()
	p.waitFor(js(`(e => e?.checkVisibility() && !e.closest('[data-stale]') && (e.focus(), document.activeElement === e))(document.querySelector(%s))`, selector))
	p.do(chromedp.KeyEvent(keys))
}

// push presses a control once it is in sight and up to date, in one step, so that it cannot be redrawn meanwhile.
// A tab that does not fit in its bar is chosen from the list there.
func (p *tab) push(name string) {
	p.t.Helper()
	p.waitFor(js(`document.querySelector(%s)`, named(name)))
	if evaluate[bool](p, js(`document.querySelector(%s)?.matches('[role=tab][hidden]') ?? false`, named(name))) {
		bar, key, _ := strings.Cut(name, ".")
		p.choose(bar+".more", key)
		return
	}
	p.pushWhen(name, `!e.closest('[data-stale]')`)
}

// pushWhen is push with another condition on the control, e.
func (p *tab) pushWhen(name, condition string) {
	p.t.Helper()
	p.waitFor(js(`(e => e?.checkVisibility() && (`+condition+`) && (e.focus(), document.activeElement === e) && (e.click(), true))(document.querySelector(%s))`, named(name)))
}

// click uses the mouse, on a page that has settled.
func (p *tab) click(selector string) {
	p.t.Helper()
	p.waitFor(js(`document.querySelector(%s)`, selector))
	p.settle()
	at := evaluate[[]float64](p, js(`(e => {
		e.scrollIntoView({block: 'center'});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(document.querySelector(%s))`, selector))
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// fill types over what a box holds.
func (p *tab) fill(name, text string) {
	p.t.Helper()
	// In one step, so that nothing can redraw the box between the selecting and the typing.
	p.waitFor(js(`(e => e?.checkVisibility() && !e.readOnly && (e.focus(), document.activeElement === e) &&
		(e.select(), document.execCommand('insertText', false, %s)))(document.querySelector(%s))`, text, named(name)))
}

// choose picks from a drop-down list, whose own menu a script cannot reach.
func (p *tab) choose(name, value string) {
	p.t.Helper()
	p.waitFor(js(`(e => e && !e.closest('[inert]') && (e.value = %s, e.value === %[1]s) && e.dispatchEvent(new Event('change')))(document.querySelector(%[2]s))`, value, named(name)))
}

func (p *tab) unfold(title string) {
	p.t.Helper()
	p.waitFor(js(`(e => e && (e.focus(), e.click(), true))([...document.querySelectorAll('summary')].find(e => e.innerText.includes(%s)))`, title))
}

func (p *tab) upload(name, content string) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), "mine.csv")
	must(p.t, os.WriteFile(path, []byte(content), 0o644))
	p.waitFor(js(`document.querySelector(%s)`, named(name+".file")))
	p.do(chromedp.SetUploadFiles(chromedp.CSS(named(name+".file")), []string{path}))
}

// downloaded waits for a file to arrive.
func (p *tab) downloaded(name string) (content string) {
	p.t.Helper()
	p.eventually("a download of "+name, func() bool {
		data, _ := os.ReadFile(filepath.Join(p.downloads, name))
		content = string(data)
		return content != ""
	})
	return content
}

// copied returns what a button puts on the clipboard.
func (p *tab) copied(button string) string {
	p.t.Helper()
	p.watchClipboard()
	p.push(button)
	return p.clipboard()
}

func (p *tab) watchClipboard() {
	p.t.Helper()
	evaluate[chromedp.Void](p, `window.copied = ''; navigator.clipboard.writeText = async text => { window.copied = text }`)
}

func (p *tab) clipboard() string {
	p.t.Helper()
	p.waitFor(`window.copied`)
	return evaluate[string](p, `window.copied`)
}

// reopenShared follows the link that Share gives.
func (p *tab) reopenShared() {
	p.t.Helper()
	p.openURL(p.copied("Share"))
}

func (p *tab) openURL(link string) {
	p.t.Helper()
	hash, found := strings.CutPrefix(link, p.base+"#")
	if !found {
		p.t.Fatalf("the link %s does not lead to this page", hash)
	}
	p.open(hash)
}

// drop lets go of a file over an element.
func (p *tab) drop(selector, name string, content []byte) {
	p.t.Helper()
	p.waitFor(js(`document.querySelector(%s)`, selector))
	evaluate[bool](p, js(`(files => {
		files.items.add(new File([Uint8Array.from(atob(%s), letter => letter.charCodeAt(0))], %s));
		return document.querySelector(%s).dispatchEvent(new DragEvent('drop', {dataTransfer: files, cancelable: true}));
	})(new DataTransfer())`, content, name, selector))
}

// hold keeps back the requests to the server that contain the text, so that a wait lasts until release is called.
func (p *tab) hold(text string) (release func()) {
	p.t.Helper()
	evaluate[chromedp.Void](p, js(`{
		const send = fetch, released = new Promise(resolve => window.release = resolve);
		window.fetch = async (url, options) => (options?.body?.includes(%s) && await released, send(url, options));
		undefined
	}`, text))
	return func() { evaluate[chromedp.Void](p, `release()`) }
}

// text returns what the first such element reads.
func (p *tab) text(selector string) string {
	p.t.Helper()
	return evaluate[string](p, js(`document.querySelector(%s).innerText`, selector))
}
