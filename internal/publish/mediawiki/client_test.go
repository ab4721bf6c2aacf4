package mediawiki

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
)

const password = "not&a real/one"

// mock is a wiki that gives its replies in turn, and then the last for ever. It answers for tokens and logins itself.
// A reply is a body, or "STATUS RETRY-AFTER BODY".
type mock struct {
	replies  []string
	requests []url.Values
	logins   int
	waits    []time.Duration
	agent    string
	version  string
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm()
	switch m.agent = r.UserAgent(); {
	case r.PostForm.Get("meta") == "tokens":
		fmt.Fprintf(w, `{"query":{"tokens":{"%stoken":"t%d+\\"}}}`, r.PostForm.Get("type"), m.logins)
	case r.PostForm.Get("meta") == "siteinfo":
		fmt.Fprintf(w, `{"query":{"general":{"generator":%q}}}`, m.version)
	case r.PostForm.Get("lgpassword") == password && r.Header.Get("Cookie") != "":
		fmt.Fprint(w, `{"login":{"result":"Aborted","reason":"Cannot log in within a session"}}`)
	case r.PostForm.Get("lgpassword") == password:
		w.Header().Set("Set-Cookie", "session=1")
		m.logins++
		fmt.Fprint(w, `{"login":{"result":"Success","lgusername":"Ed"}}`)
	default:
		reply := m.replies[min(len(m.requests), len(m.replies)-1)]
		m.requests = append(m.requests, r.PostForm)
		var status int
		var header string
		if _, err := fmt.Sscan(reply, &status, &header); err == nil {
			w.Header().Set("Retry-After", header)
			w.Header().Set("Location", header)
			w.WriteHeader(status)
			reply = strings.TrimPrefix(reply, fmt.Sprint(status, " ", header))
		}
		fmt.Fprint(w, reply)
	}
}

func connect(t *testing.T, replies ...string) (*Client, *mock) {
	m := &mock{replies: replies, version: "MediaWiki 1.39.0"}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	c, err := New(Config{URL: server.URL, User: "Ed Bot@tables", Password: password, Agent: "Savant/1", MaxLag: 5, Retries: 4, Pause: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	c.sleep = func(_ context.Context, wait time.Duration) error {
		m.waits = append(m.waits, wait/time.Second)
		return nil
	}
	return c, m
}

const saved = `{"edit":{"result":"Success","oldrevid":7,"newrevid":8}}`

func refused(code string) string { return `{"error":{"code":"` + code + `","info":"no"}}` }

func save(t *testing.T, c *Client, text string) (Edit, error) {
	return c.Save(t.Context(), &Page{Title: "A&B", Revision: 7, Text: "old"}, text, "why")
}

func TestAnEditIsGuarded(t *testing.T) {
	c, m := connect(t, saved)
	if edit, err := save(t, c, "old\r\n"); edit.Revision != 0 || err != nil || m.logins+len(m.requests) > 0 {
		t.Fatalf("unchanged text gave %v, %v, after %d requests", edit, err, len(m.requests))
	}
	if edit, err := save(t, c, "a+b &token=x"); edit != (Edit{Revision: 8}) || err != nil {
		t.Fatal(edit, err)
	}
	for name, want := range map[string]string{
		"title": "A&B", "text": "a+b &token=x", "token": `t1+\`, "assert": "user", "baserevid": "7", "nocreate": "1", "createonly": "", "maxlag": "5",
	} {
		if got := m.requests[0].Get(name); got != want {
			t.Errorf("%s is %q, not %q", name, got, want)
		}
	}
	if _, err := c.Save(t.Context(), &Page{Title: "New"}, "text", ""); err != nil || m.requests[1].Get("createonly") != "1" || !slices.Equal(m.waits, []time.Duration{1}) {
		t.Errorf("a second edit: %v, with %v after waits of %v", err, m.requests[1], m.waits)
	}
	if m.agent != "Savant/1 (https://github.com/savant/savant; User:Ed_Bot)" {
		t.Errorf("the agent is %q", m.agent)
	}
}

func TestRetriesAreBounded(t *testing.T) {
	for _, c := range []struct {
		replies []string
		waits   []time.Duration
		logins  int
		failure string
	}{
		{[]string{"200 30 " + refused("maxlag"), refused("ratelimited"), "429 1", "503 x", saved}, []time.Duration{30, 10, 20, 40}, 1, ""},
		{[]string{refused("maxlag")}, []time.Duration{5, 10, 20, 40}, 1, "too busy"},
		{[]string{"429 3600"}, nil, 1, "too busy"},
		{[]string{refused("assertuserfailed"), saved}, nil, 2, ""},
		{[]string{refused("badtoken")}, nil, 2, "badtoken"},
		{[]string{refused("editconflict"), saved}, nil, 1, "edit conflict"},
		{[]string{refused("protectedpage"), saved}, nil, 1, "A&B was not saved, as the wiki refused: no (protectedpage)"},
		{[]string{"504 1", refused("editconflict"), `{"query":{"pages":[{"revisions":[{"revid":8,"content":"new"}]}]}}`}, []time.Duration{5}, 1, ""},
		{[]string{`{"edit":{"result":"Failure","captcha":{}}}`}, nil, 1, "captcha"},
		{[]string{"403 x <style>p {}</style><p>Your network\nis <b>blocked</b> &amp; logged"}, nil, 1, "(HTTP 403): Your network is blocked & logged"},
		{[]string{"404 x gone"}, nil, 1, "give the address of api.php"},
		{[]string{"<html>"}, nil, 1, "does not answer as a wiki's API does"},
	} {
		client, m := connect(t, c.replies...)
		_, err := save(t, client, "new")
		if !strings.Contains(fmt.Sprint(err), cmp.Or(c.failure, "<nil>")) || !slices.Equal(m.waits, c.waits) || m.logins != c.logins {
			t.Errorf("%v: got %v, after waits of %v and %d logins", c.replies, err, m.waits, m.logins)
		}
	}
}

func TestAnOldWikiIsGuardedByTime(t *testing.T) {
	for version, want := range map[string]string{"MediaWiki 1.31.16": "then", "": "then", "MediaWiki 1.35.0": "", "MediaWiki 1.45.0-wmf.1": ""} {
		c, m := connect(t, revision(7), saved)
		if want != "" {
			m.replies = []string{revision(7), revision(7), saved}
		}
		m.version = version
		page, err := c.Read(t.Context(), "A")
		if err != nil {
			t.Fatal(err)
		}
		_, err = c.Save(t.Context(), page, "new", "")
		edit := m.requests[len(m.requests)-1]
		if err != nil || edit.Get("basetimestamp") != want || edit.Get("baserevid") != "7" {
			t.Errorf("%s: %v, with %v", version, err, edit)
		}
	}
}

func revision(id int) string {
	return fmt.Sprintf(`{"query":{"pages":[{"title":"A","revisions":[{"revid":%d,"timestamp":"then","content":"old"}]}]}}`, id)
}

func TestAnOldWikiLosesNoEditOfTheSameAccount(t *testing.T) {
	c, m := connect(t, revision(8))
	m.version = "MediaWiki 1.31.16"
	_, err := save(t, c, "new")
	if !errors.Is(err, ErrConflict) || slices.ContainsFunc(m.requests, func(r url.Values) bool { return r.Get("action") == "edit" }) {
		t.Errorf("got %v, after %v", err, m.requests)
	}
}

func TestWhatBarsEveryPageEndsTheWork(t *testing.T) {
	for code, want := range map[string]bool{"blocked": true, "readonly": true, "assertuserfailed": true, "protectedpage": false} {
		c, _ := connect(t, refused(code))
		if _, err := save(t, c, "new"); errors.Is(err, ErrUnavailable) != want {
			t.Errorf("%s gave %v", code, err)
		}
	}
	c, _ := connect(t, refused("throttled"))
	c.Password = "another"
	if _, err := c.Login(t.Context()); !errors.Is(err, ErrUnavailable) {
		t.Errorf("a refused login gave %v", err)
	}
}

func TestAnAnswerMustEnd(t *testing.T) {
	filler, parts := strings.Repeat(" ", 1<<20), 0
	for name, c := range map[string]struct {
		answer  http.HandlerFunc
		timeout time.Duration
		failure string
	}{
		"silent": {func(_ http.ResponseWriter, r *http.Request) {
			_ = r.ParseForm()
			<-r.Context().Done()
		}, 20 * time.Millisecond, "does not answer within 20ms"},
		"one endless reply": {func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = fmt.Fprint(w, filler)
			}
		}, -1, "does not end"},
		"endless parts": {func(w http.ResponseWriter, _ *http.Request) {
			parts++
			fmt.Fprintf(w, `{"continue":{"cmcontinue":%d}}%s`, parts, filler)
		}, -1, "does not end"},
	} {
		server := httptest.NewServer(c.answer)
		client, _ := New(Config{URL: server.URL, Timeout: c.timeout})
		_, err := client.Members(t.Context(), "A")
		if server.Close(); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), c.failure) || parts > largestReply/len(filler) {
			t.Errorf("%s: got %v, after %d parts", name, err, parts)
		}
	}
}

func TestContinuation(t *testing.T) {
	c, m := connect(t,
		refused("readapidenied"),
		`{"continue":{"cmcontinue":"page|B","offset":2,"action":"edit"},"query":{"categorymembers":[{"title":"A"}]}}`,
		`{"query":{"categorymembers":[{"title":"B"}]}}`)
	titles, err := c.Members(t.Context(), "Spells")
	last := m.requests[len(m.requests)-1]
	if !slices.Equal(titles, []string{"A", "B"}) || err != nil || last.Get("cmcontinue") != "page|B" || last.Get("offset") != "2" || last.Get("action") != "query" {
		t.Errorf("got %v, %v, with %v", titles, err, last)
	}
	c, m = connect(t, `{"continue":{"rvcontinue":"1"},"query":{"pages":[{"title":"A"}]}}`)
	if _, err := c.Read(t.Context(), "A"); err == nil || len(m.requests) != 2 || m.logins > 0 {
		t.Errorf("an endless answer gave %v after %d requests", err, len(m.requests))
	}
}

func TestThePasswordGoesNowhereElse(t *testing.T) {
	elsewhere, other := connect(t, saved)
	c, _ := connect(t, "307 "+elsewhere.URL)
	c.Password = "another"
	if _, err := save(t, c, "new"); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "not followed") || other.agent != "" {
		t.Errorf("a redirect gave %v, and the other server heard from %q", err, other.agent)
	}
	for _, reply := range []string{`{"login":{"result":"Failed","reason":"not a+b"}}`, `{"error":{"code":"x","info":"lgpassword=a%2Bb"}}`} {
		c, m := connect(t, reply)
		c.Password = "a+b"
		if _, err := save(t, c, "new"); !strings.Contains(fmt.Sprint(err), "***") || len(m.requests) != 1 {
			t.Errorf("got %v, after %d requests", err, len(m.requests))
		}
	}
}

// None of these makes a request.
func TestAddresses(t *testing.T) {
	for _, address := range []string{"", "wiki.example", "ftp://wiki.example", "https://a:secret@wiki.example", "https://wiki.example/index.php?title=A"} {
		if _, err := New(Config{URL: address}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gave %v", address, err)
		}
	}
	for address, want := range map[string]bool{"http://wiki.example/w": false, "https://wiki.example/w/": true, "http://127.0.0.1/w/api.php": true} {
		if c, _ := New(Config{URL: address}); c.isPrivateChannel() != want || !strings.HasSuffix(c.URL, "/w/api.php") {
			t.Errorf("%s became %s, and may get a password: %v", address, c.URL, !want)
		}
	}
}
