// These tests work the calculator in Chromium, as `savant serve` and `savant site` give it.
// The test binary stands in for savant, so nothing but the WebAssembly has to be built.
package browsertest

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/savant/savant/internal/cli"
	"github.com/savant/savant/internal/testenv"
)

const actAsSavant = "SAVANT_TEST_MAIN"

// cleanups run after all the tests, which share a browser, a server and a site.
var cleanups []func()

func TestMain(m *testing.M) {
	if os.Getenv(actAsSavant) != "" {
		os.Exit(cli.Main())
	}
	m.Run()
	for _, cleanup := range cleanups {
		cleanup()
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func savantCommand(args ...string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), actAsSavant+"=1")
	return cmd
}

// savant returns what the command line prints.
func savant(t *testing.T, args ...string) string {
	t.Helper()
	output, err := savantCommand(args...).Output()
	must(t, err)
	return string(output)
}

// figure returns one result as the command line shows it.
func figure(t *testing.T, model, result string, settings ...string) string {
	t.Helper()
	var answer struct{ Value, Text string }
	must(t, json.Unmarshal([]byte(savant(t, append([]string{"eval", "-m", model, "--format", "json", result}, settings...)...)), &answer))
	if answer.Text != "" {
		return answer.Text
	}
	return answer.Value
}

// serve starts `savant serve`, with no time limit for a slow machine to meet, and returns its address.
func serve(args ...string) (url string, stop func(), err error) {
	cmd := savantCommand(append([]string{"serve", "--addr", "127.0.0.1:0", "--max-time", "0"}, args...)...)
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", nil, err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	return strings.TrimSpace(line[strings.LastIndex(line, " ")+1:]), func() { _, _ = cmd.Process.Kill(), cmd.Wait() }, err
}

var sharedServer = sync.OnceValues(func() (string, error) {
	url, stop, err := serve()
	if err == nil {
		cleanups = append(cleanups, stop)
	}
	return url, err
})

// siteFolder holds the built-in models, and a user's model with files of its own.
var siteFolder = sync.OnceValues(func() (string, error) {
	folder, err := os.MkdirTemp("", "savant-site-")
	if err != nil {
		return "", err
	}
	cleanups = append(cleanups, func() { os.RemoveAll(folder) })
	models := []string{crawl, angel, skilling, filepath.Join("testdata", "shop", "shop.savant")}
	if output, err := savantCommand(append([]string{"site", "--out", folder}, models...)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return folder, nil
})

// workbenchFile is the page with all the built-in models, as one file.
var workbenchFile = sync.OnceValues(func() (string, error) {
	folder, err := os.MkdirTemp("", "savant-file-")
	if err != nil {
		return "", err
	}
	cleanups = append(cleanups, func() { os.RemoveAll(folder) })
	path := filepath.Join(folder, "savant.html")
	output, err := savantCommand("site", "--out", path).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
})

// sharedSite is served from under a path, as a static host often would.
var sharedSite = sync.OnceValues(func() (string, error) {
	folder, err := siteFolder()
	host := httptest.NewServer(http.StripPrefix("/some/folder", http.FileServer(http.Dir(folder))))
	cleanups = append(cleanups, host.Close)
	return host.URL + "/some/folder/", err
})

func chromiumPath(t *testing.T) string {
	t.Helper()
	// The headless shell has no windows of its own to draw, so it takes much less work.
	return findBrowser(t, "CHROMIUM", "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
}

// findBrowser returns the program that an environment variable names, or else the first of the others that is installed.
func findBrowser(t *testing.T, variable string, names ...string) string {
	t.Helper()
	for _, name := range append([]string{os.Getenv(variable)}, names...) {
		path, err := exec.LookPath(name)
		if err == nil {
			return path
		}
	}
	testenv.Missing(t, fmt.Sprintf("%s (put it on the PATH, or name it in %s)", names[0], variable))
	return ""
}

var browser context.Context

func sharedBrowser(t *testing.T) context.Context {
	t.Helper()
	if browser != nil {
		return browser
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromiumPath(t)), chromedp.WSURLReadTimeout(*patience),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // without which Chromium will not run as root
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, quit := chromedp.NewContext(allocator)
	cleanups = append(cleanups, quit, release)
	must(t, chromedp.Do(ctx))
	browser = ctx
	return browser
}

// onServer opens a tab for a test of the page alone.
func onServer(t *testing.T) *tab {
	t.Helper()
	sharedBrowser(t)
	url, err := sharedServer()
	must(t, err)
	return newTab(t, url)
}

func onSite(t *testing.T) *tab {
	t.Helper()
	sharedBrowser(t)
	url, err := sharedSite()
	must(t, err)
	return newTab(t, url)
}

// onBoth runs a test against the server, and against the static site.
func onBoth(t *testing.T, test func(t *testing.T, page *tab)) {
	t.Run("server", func(t *testing.T) { test(t, onServer(t)) })
	t.Run("site", func(t *testing.T) { test(t, onSite(t)) })
}
