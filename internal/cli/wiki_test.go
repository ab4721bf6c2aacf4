package cli

// These tests start a real MediaWiki with Scribunto, from Debian's packages, on loopback.

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/savant/savant/internal/publish/mediawiki"
	"github.com/savant/savant/internal/testenv"
)

const (
	mediaWikiFolder = "/usr/share/mediawiki"
	botPassword     = "0123456789abcdefghijklmnopqrstuv"
)

type testWiki struct {
	*testing.T
	url        string
	editor     *mediawiki.Client // another account than the one that the commands use
	beforeEdit func()            // runs once, as a command's edit is on its way
}

func startWiki(t *testing.T) *testWiki {
	php, folder := testenv.Program(t, "php"), t.TempDir()
	testenv.Program(t, "lua5.1")
	if _, err := os.Stat(mediaWikiFolder + "/api.php"); err != nil {
		testenv.Missing(t, "MediaWiki")
	}
	if exec.Command(php, "--ri", "luasandbox").Run() != nil {
		testenv.Missing(t, "LuaSandbox")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	server := &url.URL{Scheme: "http", Host: listener.Addr().String()}
	settings := filepath.Join(folder, "LocalSettings.php")
	t.Setenv("MW_CONFIG_FILE", settings)
	maintain := func(script string, args ...string) {
		if out, err := exec.Command(php, append([]string{mediaWikiFolder + "/maintenance/" + script}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, out)
		}
	}
	maintain("install.php", "--dbtype", "sqlite", "--dbpath", folder+"/db", "--dbname", "wiki", "--confpath", folder,
		"--server", server.String(), "--scriptpath", "", "--extensions", "AbuseFilter,Scribunto,ParserFunctions",
		"--pass", "test-only-passphrase-1", "TestWiki", "Admin")
	rules, _ := filepath.Abs("testdata/wiki.sql")
	text, err := os.ReadFile(settings)
	must(t, err)
	must(t, os.WriteFile(settings, append(text, `
$wgScribuntoDefaultEngine = $_GET['engine'] ?? 'luasandbox';
$wgExtraNamespaces[NS_CATEGORY] = 'Kategorie';
$wgAbuseFilterEmergencyDisableCount['default'] = PHP_INT_MAX;
$wgJobRunRate = 0;
$wgPingback = false;
$wgCacheDirectory = __DIR__ . '/cache';
`...), 0o600))
	maintain("createAndPromote.php", "Editor", "test-only-passphrase-2")
	for _, user := range []string{"Admin", "Editor"} {
		maintain("createBotPassword.php", "--appid", "tables", "--grants", "basic,editpage,createeditmovepage", user, botPassword)
	}
	maintain("sql.php", rules)

	listener.Close()
	process := exec.Command(php, "-d", "opcache.enable_cli=1", "-S", server.Host, "-t", mediaWikiFolder)
	must(t, process.Start())
	t.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if connection, err := net.Dial("tcp", server.Host); err == nil {
			connection.Close()
			break
		}
	}

	w := &testWiki{T: t}
	w.editor, err = mediawiki.New(mediawiki.Config{URL: server.String(), User: "Editor@tables", Password: botPassword, MaxLag: 5})
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(server)
	front := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		if interfere := w.beforeEdit; interfere != nil && bytes.HasPrefix(body, []byte("action=edit&")) {
			w.beforeEdit = nil
			interfere()
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(response, request)
	}))
	t.Cleanup(front.Close)
	w.url = front.URL + "/api.php"
	t.Setenv("SAVANT_WIKI_USER", "Admin@tables")
	t.Setenv("SAVANT_WIKI_PASSWORD", botPassword)
	return w
}

// savant runs a wiki command, which must end with that status and print that text.
func (w *testWiki) savant(status int, text string, args ...string) {
	w.Helper()
	got, screen := run(w, append(append([]string{"wiki"}, args...), "--url", w.url)...)
	if got != status || !strings.Contains(screen, text) || strings.Contains(screen, os.Getenv("SAVANT_WIKI_PASSWORD")) {
		w.Errorf("%q: expected status %d and %q, but got %d and\n%s", args, status, text, got, screen[max(len(screen)-1500, 0):])
	}
}

func (w *testWiki) read(title string) *mediawiki.Page {
	page, err := w.editor.Read(w.Context(), title)
	must(w, err)
	return page
}

// edit changes a page as another editor, or makes it if old is "".
func (w *testWiki) edit(title, old, text string) {
	page := w.read(title)
	_, err := w.editor.Save(w.Context(), page, strings.Replace(page.Text, old, text, 1), "By hand")
	must(w, err)
}

// render returns the HTML of some wikitext, which both of Scribunto's engines must give alike.
func (w *testWiki) render(text string) string {
	w.Helper()
	rendered := w.renderWith("luasandbox", text)
	if strings.Contains(text, "#invoke") {
		if other := w.renderWith("luastandalone", text); other != rendered {
			w.Errorf("LuaSandbox gives %s, but LuaStandalone %s", rendered, other)
		}
	}
	return rendered
}

func (w *testWiki) renderWith(engine, text string) string {
	response, err := http.PostForm(w.url+"?engine="+engine, url.Values{
		"action": {"parse"}, "format": {"json"}, "formatversion": {"2"}, "contentmodel": {"wikitext"}, "disablelimitreport": {"1"}, "text": {text},
	})
	must(w, err)
	defer response.Body.Close()
	var reply struct{ Parse struct{ Text string } }
	must(w, json.NewDecoder(response.Body).Decode(&reply))
	return reply.Parse.Text
}

// expectText compares what a reader sees, and so would notice any link, list or emphasis that ate a character.
func (w *testWiki) expectText(wikitext, want string) {
	w.Helper()
	rendered := w.render(wikitext)
	seen := strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(rendered, ""))), " ")
	if seen != want || strings.Contains(rendered, "<a ") {
		w.Errorf("%s shows %q, not %q", wikitext, seen, want)
	}
}

func TestOnARealWiki(t *testing.T) {
	w := startWiki(t)
	for _, part := range []func(){
		w.modulesGiveTheEnginesFigures, w.awkwardModelsHold, w.syncedPagesRender, w.textStaysText,
		w.otherEditorsAreRespected, w.onePageDoesNotStopTheRest, w.failuresChangeNothing,
	} {
		part()
	}
}

func (w *testWiki) modulesGiveTheEnginesFigures() {
	w.savant(1, "add --write", "upload", "-m", "crawl/spells-0.16", "Module:Spells")
	if w.read("Module:Spells").Revision != 0 {
		w.Error("a module was saved without --write")
	}
	var calls, figures string
	for _, c := range []struct{ module, model, results, settings string }{
		{"Spells", "crawl/spells-0.16", "shown_percent miscast_chance base_number", "intelligence=36|spell=Alistair's Intoxication|body_armour=plate armour"},
		{"Spells34", "crawl/spells-0.34", "shown_percent miscast_chance", "school_skill=19.7|wizardry=1"},
		{"Angel", "adventurequest/angel", "sp_cost claw_range heal_stat_pct heal_chance", "level=85|health=0.33"},
		{"Skilling", "cryptids/skilling", "percent", "current_level=6|enhancer_level=4"},
	} {
		w.savant(0, "saved as revision", "upload", "-m", c.model, "Module:"+c.module, "--write")
		for result := range strings.FieldsSeq(c.results) {
			calls += fmt.Sprintf("{{#invoke:%s|%s|%s}} ", c.module, result, c.settings)
			figures += strings.Fields(output(w, append([]string{"eval", "-m", c.model, result}, strings.Split(c.settings, "|")...)...))[0] + " "
		}
	}
	w.expectText(calls, strings.TrimSpace(figures))
	w.expectText("{{#invoke:Angel|claw_damage|level=50|statistic=mean|digits=4}}", // which is played, and not looked up
		strings.Fields(output(w, "eval", "-m", "adventurequest/angel", "mean(claw_damage)", "level=50", "--digits", "4"))[0])
	w.savant(0, "up to date", "upload", "-m", "crawl/spells-0.16", "Spells", "--write")

	w.edit("Template:Failure", "", "{{#invoke:Spells|shown_percent|spellcasting={{{casting|}}}}}")
	w.expectText("{{Failure|intelligence=32|note=x}} {{Failure|school_skill=22.3|casting=27}}", "12 10")
	if got := w.render("{{Failure|intelligence=<b>[[x]]}}"); !strings.Contains(got, `class="error"`) ||
		!strings.Contains(got, "intelligence must be a whole number from 1 to 125") || strings.Contains(got, "<b>") {
		w.Errorf("a bad argument shows as %s", got)
	}
}

func (w *testWiki) awkwardModelsHold() {
	const awkward = "../publish/lua/testdata/awkward.savant"
	text, err := os.ReadFile(awkward)
	must(w, err)
	path, _ := filepath.Abs(awkward)
	model := fmt.Sprintf("use %q\n", path)
	var calls, wants string
	for i, check := range regexp.MustCompile(`(?m)^check (.*)`).FindAllStringSubmatch(string(text), -1) {
		model += fmt.Sprintf("show check_%d = %s\n", i, check[1])
		calls += fmt.Sprintf("{{#invoke:Awkward|check_%d}} ", i)
		wants += "true "
	}
	model += "input bonus: 1..100000 = 1\nshow played as fraction = prob(d6 * d6 + d2 + bonus > 37)\n"
	model += "show wide as fraction = prob(uniform(0, 5 * bonus) > uniform(0, 999999))\n"
	file := filepath.Join(w.TempDir(), "checks.savant")
	must(w, os.WriteFile(file, []byte(model), 0o644))
	w.savant(0, "saved", "upload", "-m", file, "Awkward", "--write")
	w.expectText(calls+"{{#invoke:Awkward|played}} {{#invoke:Awkward|wide|bonus=100000}}", wants+"1/36 1/4")
}

func (w *testWiki) onePageDoesNotStopTheRest() {
	// The marks are in the form that a wiki keeps, but more than Go's normaliser leaves alone.
	before := "q" + strings.Repeat("\u0301", 40) + " [[Kategorie:Pots: large]] <!-- savant: eval mean(d3) -->"
	for _, title := range []string{"Main Page", "Filtered", "Open"} {
		w.edit(title, w.read(title).Text, before+"0<!-- /savant -->")
	}
	w.savant(2, "Main Page was not saved", "sync", "Main Page", "Open", "--write", "--pause=0")
	if got := w.read("Open").Text; got != before+"2<!-- /savant -->" {
		w.Errorf("the page after the blocked one is %+q", got)
	}
	w.savant(2, "Changing figures", "sync", "Filtered", "--write")
	w.savant(2, "--confirm 7", "sync", "Filtered", "--write", "--confirm=8")
	w.savant(0, "saved as revision", "sync", "Filtered", "--write", "--confirm=7")
	for _, category := range []string{"Kategorie:Pots: large", "Pots: large"} {
		w.savant(1, "Open: 1 marker, up to date", "sync", "--category", category)
	}
}

func (w *testWiki) syncedPagesRender() {
	w.Chdir(w.TempDir())
	for file, model := range examplePages {
		text, err := os.ReadFile(filepath.Join(examplesFolder, file))
		must(w, err)
		markers := regexp.MustCompile(`(?s)<!-- savant:.*?-->`).FindAllString(string(text), -1)
		title := "Example " + file
		w.edit(title, "", strings.Join(append(markers, "[[Category:"+file+"]]"), "<!-- /savant -->\n"))
		w.savant(1, "add --write", "sync", "-m", model, title)
		w.savant(0, "saved as revision", "sync", "-m", model, "--category", file, "--write")
		revision := w.read(title).Revision
		if w.savant(0, "up to date", "sync", "-m", model, title, "--write"); w.read(title).Revision != revision {
			w.Errorf("%s was edited with nothing to change", title)
		}
		w.savant(0, "none wrong", "check", "-m", model, title)

		// What the wiki renders holds the same cells as the example, and all are right.
		must(w, os.WriteFile("rendered.html", []byte(w.render("{{:"+title+"}}")), 0o644))
		count := regexp.MustCompile(`"checked":\d+`)
		got, want := output(w, "check", "-m", model, "rendered.html", "--format", "json"), output(w, "check", "-m", model, filepath.Join(examplesFolder, file), "--format", "json")
		if count.FindString(got) != count.FindString(want) {
			w.Errorf("%s renders with %s, not %s", title, count.FindString(got), count.FindString(want))
		}
	}
	w.edit("Invoked", "", "{|\n! Level !! SP cost\n|-\n| 5 || {{#invoke:Angel|sp_cost|level=5}}\n|-\n| 10 || {{#invoke:Angel|sp_cost|level=10}}\n|}")
	w.savant(0, "2 cells checked, none wrong", "check", "-m", "adventurequest/angel", "Invoked", "--expand")
}

var examplesFolder, _ = filepath.Abs("../../examples")

func (w *testWiki) textStaysText() {
	const words = `* a|b || c !! [[d]] {{e}} ''f'' <b>g</b> &amp; ~~~~ __NOTOC__ http://h -{i}-`
	must(w, os.WriteFile("words.savant", []byte("input n: -9..9 = -5\nshow loss = n\nshow words = \""+strings.NewReplacer("{", `\{`, "}", `\}`).Replace(words)+`"`), 0o644))
	w.savant(0, "saved", "upload", "-m", "words.savant", "Words", "--write")
	w.edit("Words", "", "<!-- savant: table --rows n=-5 --><!-- /savant -->\n<!-- savant: eval words --><!-- /savant -->\n{|\n|<!-- savant: eval loss --><!-- /savant -->\n|}\n{{#invoke:Words|words}}")
	w.savant(0, "saved", "sync", "-m", "words.savant", "Words", "--write")
	w.expectText("{{:Words}}", fmt.Sprintf("n loss words -5 -5 %s %[1]s -5 %[1]s", words))

	const figure, table = `<!-- savant: eval '"a=b|c"' --><!-- /savant -->`, "<!-- savant: table loss --rows n=-5 --><!-- /savant -->"
	w.edit("Template:Box", "", "{{{1}}}\n{{{2}}}\n{{{more}}}")
	w.edit("Boxed", "", "{{Box|"+figure+"|"+table+"|more="+table+"}}")
	w.savant(0, "saved", "sync", "-m", "words.savant", "Boxed", "--write")
	w.savant(0, "up to date", "sync", "-m", "words.savant", "Boxed")
	w.expectText("{{:Boxed}}", "a=b|c n loss -5 -5 n loss -5 -5")
}

func (w *testWiki) otherEditorsAreRespected() {
	w.edit("Dice", "", "First.\n\nA\n\nB\n\nThe mean is <!-- savant: eval mean(3d6) -->0<!-- /savant -->.")
	w.beforeEdit = func() { w.edit("Dice", "The mean", "The average") }
	w.savant(1, "edit conflict", "sync", "Dice", "--write")
	if text := w.read("Dice").Text; !strings.Contains(text, "The average") || !strings.Contains(text, ">0<") {
		w.Errorf("after a conflict, the page is %q", text)
	}
	w.beforeEdit = func() { w.edit("Dice", "First", "Changed") }
	run(w, "wiki", "sync", "Dice", "--write", "--url", w.url) // a wiki merges this if it has diff3, and otherwise refuses it
	if text := w.read("Dice").Text; !strings.HasPrefix(text, "Changed") {
		w.Errorf("an edit to another line was lost: %q", text)
	}

	w.edit("Module:Skilling", "return 10 *", "return 11 *")
	w.expectText("{{#invoke:Skilling|percent}}", "22")
	replace := fmt.Sprint("--replace ", w.read("Module:Skilling").Revision)
	w.savant(1, replace, "upload", "-m", "cryptids/skilling", "Skilling", "--write")
	w.savant(0, "saved", "upload", "-m", "cryptids/skilling", "Skilling", "--write", strings.Replace(replace, " ", "=", 1))

	// An edit that the wiki merges into an upload is still that editor's work at the next.
	w.beforeEdit = func() { w.edit("Module:Skilling", "\nreturn p", "\n-- by hand\nreturn p") }
	for _, setting := range []string{"current_level=2", "current_level=3"} {
		run(w, "wiki", "upload", "-m", "cryptids/skilling", "Skilling", setting, "--write", "--url", w.url)
	}
	if !strings.Contains(w.read("Module:Skilling").Text, "-- by hand") {
		w.Error("an edit that was merged into one upload was lost by the next")
	}
}

func (w *testWiki) failuresChangeNothing() {
	w.edit("Coin", "", "<!-- savant: eval mean(d2) -->0<!-- /savant -->")
	w.edit("Penny", "", "#REDIRECT [[Coin]]")
	w.savant(1, "Penny redirects to Coin", "sync", "Penny")
	w.savant(2, "no page Absent", "sync", "Absent")
	w.savant(2, "not a page for a Lua module", "upload", "-m", "cryptids/skilling", "Template:Skilling", "--write")
	// A wiki on SQLite reports a lag of -1.
	w.savant(2, "maxlag", "sync", "Coin", "--write", "--maxlag=-2", "--retries", "0")
	w.Setenv("SAVANT_WIKI_PASSWORD", strings.Repeat("w", len(botPassword)))
	w.savant(2, "cannot log in", "sync", "Coin", "--write")
	w.Setenv("SAVANT_WIKI_USER", "")
	w.savant(2, "needs a bot password", "sync", "Coin", "--write")
	if page := w.read("Coin"); page.User != "Editor" {
		w.Errorf("%s edited the page", page.User)
	}
}
