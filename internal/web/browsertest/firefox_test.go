package browsertest

// Firefox is driven through WebDriver BiDi, which it speaks by itself over a WebSocket on this machine.

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"
)

// quietFirefox turns off all that Firefox would ask the network for by itself. The tests' addresses need no DNS.
var quietFirefox = object{
	"app.normandy.enabled":                       false,
	"app.update.disabledForTesting":              true,
	"browser.newtabpage.enabled":                 false,
	"browser.region.network.url":                 "",
	"browser.safebrowsing.downloads.enabled":     false,
	"browser.safebrowsing.malware.enabled":       false,
	"browser.safebrowsing.phishing.enabled":      false,
	"browser.safebrowsing.update.enabled":        false,
	"browser.search.update":                      false,
	"browser.startup.page":                       0,
	"browser.topsites.contile.enabled":           false,
	"datareporting.healthreport.uploadEnabled":   false,
	"datareporting.policy.dataSubmissionEnabled": false,
	"datareporting.usage.uploadEnabled":          false,
	"dom.push.connection.enabled":                false,
	"extensions.getAddons.cache.enabled":         false,
	"extensions.systemAddon.update.enabled":      false,
	"extensions.update.enabled":                  false,
	"media.gmp-manager.updateEnabled":            false,
	"network.captive-portal-service.enabled":     false,
	"network.connectivity-service.enabled":       false,
	"network.dns.disabled":                       true,
	"network.proxy.type":                         0,
	"network.trr.mode":                           5,
	"services.settings.server":                   "data:,#remote-settings-dummy/v1",
	"toolkit.telemetry.enabled":                  false,
}

type object = map[string]any

// firefox is a browser with one tab.
type firefox struct {
	t       *testing.T
	socket  *websocket.Conn
	lastID  int
	context string
}

func startFirefox(t *testing.T) *firefox {
	t.Helper()
	const origin = "http://127.0.0.1"
	program := findBrowser(t, "FIREFOX", "firefox-esr", "firefox")
	profile, err := os.MkdirTemp("", "savant-firefox-") // its helpers may still write there as the test ends
	must(t, err)
	cleanups = append(cleanups, func() { os.RemoveAll(profile) })
	var preferences []byte
	for name, value := range quietFirefox {
		preferences = append(preferences, js("user_pref(%s, %s);\n", name, value)...)
	}
	must(t, os.WriteFile(filepath.Join(profile, "user.js"), preferences, 0o644))
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "--remote-allow-origins", origin)
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1", "MOZ_CRASHREPORTER_DISABLE=1")
	messages, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })

	f := &firefox{t: t}
	f.socket, err = websocket.Dial(socketAddress(t, messages)+"/session", "", origin)
	must(t, err)
	f.call("session.new", object{"capabilities": object{}}, nil)
	f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
	var tree struct{ Contexts []struct{ Context string } }
	f.call("browsingContext.getTree", object{}, &tree)
	f.context = tree.Contexts[0].Context
	return f
}

func socketAddress(t *testing.T, messages io.Reader) string {
	t.Helper()
	var said []string
	lines := bufio.NewScanner(messages)
	for lines.Scan() {
		address, found := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on ")
		if found {
			go func() { _, _ = io.Copy(io.Discard, messages) }()
			return address
		}
		said = append(said, lines.Text())
	}
	t.Fatalf("Firefox did not start:\n%s", strings.Join(said, "\n"))
	return ""
}

// call runs a command. Any error that the page logs meanwhile fails the test.
func (f *firefox) call(method string, params object, result any) {
	f.t.Helper()
	f.lastID++
	must(f.t, f.socket.SetDeadline(time.Now().Add(*patience)))
	must(f.t, websocket.JSON.Send(f.socket, object{"id": f.lastID, "method": method, "params": params}))
	for {
		var reply struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Level, Text string }
		}
		must(f.t, websocket.JSON.Receive(f.socket, &reply))
		switch {
		case reply.Params.Level == "error":
			f.t.Errorf("console: %s", reply.Params.Text)
		case reply.Error != "":
			f.t.Fatalf("%s: %s: %s", method, reply.Error, reply.Message)
		case reply.ID == f.lastID && result != nil:
			must(f.t, json.Unmarshal(reply.Result, result))
			return
		case reply.ID == f.lastID:
			return
		}
	}
}

func (f *firefox) open(address string) {
	f.t.Helper()
	f.call("browsingContext.navigate", object{"context": f.context, "url": address, "wait": "complete"}, nil)
}

// text returns the value of a script.
func (f *firefox) text(script string) string {
	f.t.Helper()
	var reply struct{ Result struct{ Value string } }
	f.call("script.evaluate", object{"expression": "String(" + script + ")", "target": object{"context": f.context}, "awaitPromise": false}, &reply)
	return reply.Result.Value
}

// on waits until there is an element e for which the script is true.
func (f *firefox) on(selector, script string) {
	f.t.Helper()
	condition := js(`[...document.querySelectorAll(%s)]`, selector) + `.some(e => !e.closest('[data-stale]') && (` + script + `))`
	deadline := time.Now().Add(*patience)
	for f.text(condition) != "true" {
		if time.Now().After(deadline) {
			f.t.Fatalf("never came true: %s\nthe page reads:\n%s", condition, f.text(`document.body.innerText`))
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (f *firefox) fill(name, text string) {
	f.t.Helper()
	f.on(named(name), js(`!e.readOnly && (e.value = %s, e.dispatchEvent(new Event('input')))`, text))
}

func (f *firefox) push(name string) {
	f.t.Helper()
	f.on(named(name), `(e.click(), true)`)
}

func (f *firefox) expect(selector, text string) {
	f.t.Helper()
	f.on(selector, js(`(e.value ?? e.textContent).includes(%s)`, text))
}

func TestTheWorkbenchWorksInFirefox(t *testing.T) {
	page := startFirefox(t)
	server, err := sharedServer()
	must(t, err)
	site, err := sharedSite()
	must(t, err)
	file, err := workbenchFile()
	must(t, err)
	for _, address := range []string{server, site, fmt.Sprint(&url.URL{Scheme: "file", Path: filepath.ToSlash(file)})} {
		t.Log(address)
		page.open(address + "#v=1&view=edit")
		page.fill("text", potions)
		page.expect(`[data-result=healed] .value`, "49")
		page.fill("level", "10")
		page.expect(`[data-result=healed] .value`, "103")
		page.expect(".saved-status", "Saved")
		page.push("tab.chart")
		page.on(".picture .curve", `e.getBBox().width > 100`)
		page.push("Publish")
		page.expect(named("reader"), "set.level=10")
		link := page.text(js(`document.querySelector(%s).value`, named("reader")))
		page.push("publish.formula")
		page.on(".typeset math", `e.getBoundingClientRect().width > 100`)

		page.open(link)
		page.expect("h1", "Healing potions")
		page.expect(`[data-result=healed] .value`, "103")
	}
}
