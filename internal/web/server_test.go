package web

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/savant/savant/internal/web/api"
)

const workerArgument = "-be-a-worker"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == workerArgument {
		Work(os.Stdin, os.Stdout)
		return
	}
	m.Run()
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func start(t *testing.T) (*Server, string) {
	limits := api.DefaultLimits
	limits.Answer.Memory, limits.Upload = 16<<20, 1<<20
	s := must(NewServer(Offer{Limits: limits}, "calculator.test", []string{must(os.Executable()), workerArgument}))
	host := httptest.NewServer(s)
	t.Cleanup(s.Close)
	t.Cleanup(host.Close)
	return s, host.URL
}

func fetch(request *http.Request) (status int, body string) {
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// question asks for the result x of a model.
func question(ctx context.Context, url, text string) *http.Request {
	body := fmt.Sprintf(`{"op":"results","results":["x"],"model":{"name":"m","text":%s}}`, must(json.Marshal(text)))
	return post(ctx, url, []byte(body))
}

func post(ctx context.Context, url string, body []byte) *http.Request {
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, url+"/api", bytes.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	return request
}

func expectReply(t *testing.T, url, text, want string) {
	t.Helper()
	if _, body := fetch(question(t.Context(), url, text)); !strings.Contains(body, want) {
		t.Errorf("got %s, want %s", body, want)
	}
}

const endless = "x = { n = 0; for i in 1..900000 { for j in 1..900000 { n = (n * 7 + i * j) mod 1009 } }; n }"

// Every request here goes to the test's own server; only its headers name others.
func TestForeignHostsAndOriginsAreRefused(t *testing.T) {
	_, url := start(t)
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Host", "localhost:1", 200}, {"Host", "[::1]:1", 200}, {"Host", "Calculator.test", 200}, {"Origin", url, 200},
		{"Host", "other.test", 403}, {"Host", "localhost.other.test", 403}, {"Host", "127.0.0.1.other.test:80", 403}, {"Host", "192.0.2.1", 403},
		{"Origin", "http://other.test", 403}, {"Origin", "null", 403}, {"Origin", "http://127.0.0.1:1", 403},
		{"Content-Type", "text/plain", 415},
	} {
		request := question(t.Context(), url, "x = 1")
		if request.Header.Set(c.header, c.value); c.header == "Host" {
			request.Host = c.value
		}
		if status, _ := fetch(request); status != c.want {
			t.Errorf("%s: %s gave %d, want %d", c.header, c.value, status, c.want)
		}
	}
}

func TestFrozenRoutesAreAllThatIsServed(t *testing.T) {
	_, url := start(t)
	for path, want := range map[string]int{"/": 200, "/catalog.json": 200, "/js/main.js": 200, "/js": 404, "/../server.go": 404, "/api": 405} {
		if status, _ := fetch(must(http.NewRequest(http.MethodGet, url+path, nil))); status != want {
			t.Errorf("%s gave %d, want %d", path, status, want)
		}
	}
	_, listed := fetch(must(http.NewRequest(http.MethodGet, url+"/catalog.json", nil)))
	for _, field := range []string{`"engine":"server"`, `"watch":false`, `"max_upload":1048576`, `"models":[`, `"name":"cryptids/skilling"`, `"label":"`, `"help":"`} {
		if !strings.Contains(listed, field) {
			t.Errorf("the catalog has lost %s", field)
		}
	}
}

func TestASiteHasTheServersPolicy(t *testing.T) {
	if !strings.Contains(string(must(fs.ReadFile(page, "index.html"))), `content="`+policy+`"`) {
		t.Error("index.html does not have the server's policy")
	}
}

func TestTheServerOutlivesAModelThatFillsMemory(t *testing.T) {
	_, url := start(t)
	const hoard = "row = [j for j in 1..100000]\nf(n) = if n == 0 then 0 else { mine = row + [n]; f(n - 1) + mine[n] }\nx = f(900)"
	expectReply(t, url, hoard, "more than 64 MB of memory")
	expectReply(t, url, "x = 6 * 7", `"text":"42"`)
}

func TestWorkThatIgnoresItsLimitIsEnded(t *testing.T) {
	s, url := start(t)
	s.workers.patience = 50 * time.Millisecond
	expectReply(t, url, endless, "this takes too long")
}

// waitUntil has no deadline of its own: a slow machine only takes longer.
func waitUntil(holds func() bool) {
	for ticks := time.Tick(5 * time.Millisecond); !holds(); {
		<-ticks
	}
}

func (a *admission) count() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.requests
}

func TestLongRequestsLeaveRoomForQuickOnesAndNoWorkBehind(t *testing.T) {
	s, url := start(t)
	ctx, leave := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	for range mostWorkers + 1 {
		clients.Go(func() { fetch(question(ctx, url, endless)) })
	}
	waitUntil(func() bool { return s.admitted.count() == mostWorkers+1 && len(s.workers.long) == mostLong })
	expectReply(t, url, "x = 6 * 7", `"text":"42"`)
	leave()
	clients.Wait()
	waitUntil(func() bool { return s.admitted.count() == 0 })
	if busy := len(s.workers.working) + len(s.workers.long); busy > 0 {
		t.Errorf("%d places are still taken", busy)
	}
}

func TestTooMuchAtOnceIsTurnedAway(t *testing.T) {
	s, url := start(t)
	large := "x = 1 # " + strings.Repeat("-", 1<<20)
	for _, length := range []int64{0, -1} { // as it is, and not given in advance
		request := question(t.Context(), url, large)
		request.ContentLength = cmp.Or(length, request.ContentLength)
		recorder := httptest.NewRecorder()
		if s.ServeHTTP(recorder, request); recorder.Code != http.StatusRequestEntityTooLarge || !strings.Contains(recorder.Body.String(), `"limit":"upload"`) {
			t.Errorf("got %d, %s", recorder.Code, recorder.Body)
		}
	}
	s.admitted.enter(s.admitted.mostBytes)
	if status, _ := fetch(question(t.Context(), url, "x = 1")); status != http.StatusServiceUnavailable {
		t.Errorf("a full server gave %d", status)
	}
}

func TestAWorkbookMayNotUnpackHugely(t *testing.T) {
	var workbook bytes.Buffer
	archive := zip.NewWriter(&workbook)
	must(archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: zip.Deflate, UncompressedSize64: 1 << 40}))
	must(0, archive.Close())
	_, url := start(t)
	request := post(t.Context(), url, must(json.Marshal(map[string]any{"op": "decode", "bytes": workbook.Bytes()})))
	if _, body := fetch(request); !strings.Contains(body, `"limit":"unpacked"`) {
		t.Errorf("got %s", body)
	}
}

// A client waits for a cheap answer, waits for a refusal, or walks away from endless work.
func TestTheServerStaysUpUnderAHundredMixedClients(t *testing.T) {
	s, url := start(t)
	var clients sync.WaitGroup
	for i := range 100 {
		clients.Go(func() {
			ctx, text, want := t.Context(), fmt.Sprintf("x = %d * 1001", i), fmt.Sprint(i*1001)
			switch i % 3 {
			case 1:
				text, want = "x = 1000000000d1000000000", "outcomes"
			case 2:
				var leave context.CancelFunc
				ctx, leave = context.WithTimeout(ctx, time.Duration(i)*time.Millisecond)
				defer leave()
				text = endless
			}
			status, body := fetch(question(ctx, url, text))
			if ctx.Err() == nil && !strings.Contains(body, want) {
				t.Errorf("%s: got %d, %s", text, status, body)
			}
		})
	}
	clients.Wait()
	waitUntil(func() bool { return s.admitted.count() == 0 })
	expectReply(t, url, "x = 6 * 7", "42")
}

func TestTheCatalogHoldsAModelsFilesAndNoPath(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{"m.savant": "## Mine\n\ndata D from \"d.csv\"\n", "d.csv": "a,b\n1,2\n", "private.txt": "no"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	c := must(newCatalog(onServer, Offer{Models: []string{filepath.Join(folder, "m"), "cryptids/skilling"}}))
	if mine := c.Models[0]; mine.Name != "m.savant" || mine.Label != "Mine" || len(mine.Files) != 2 || c.Models[1].Files != nil {
		t.Errorf("got %s", c.refresh())
	}
	if strings.Contains(string(c.refresh()), filepath.Base(filepath.Dir(folder))) {
		t.Error("the catalog gives the folder away")
	}
}
