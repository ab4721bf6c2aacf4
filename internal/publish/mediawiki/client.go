// Package mediawiki reads and edits pages through a wiki's Action API.
//
// A Client talks to one address, and follows no redirect, so a password goes
// only where the user sent it. Every edit asserts that it is logged in, and
// names the revision that it was made from.
package mediawiki

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/savant/savant/internal/base/diag"
)

// Config says which wiki to use, and how.
type Config struct {
	URL            string        // of api.php, or of the folder that holds it
	User, Password string        // a bot password, which only an edit or a private wiki needs
	Agent          string        // the program's name and version
	MaxLag         int           // the seconds that the wiki's database may be behind
	Retries        int           // of one request
	Pause          time.Duration // between edits
	Timeout        time.Duration // of one request; 0 for DefaultTimeout, and negative for none
	Confirmed      []string      // the IDs of the abuse filters whose warnings the user has accepted

	// OnWait hears of each wait before a retry. It may be nil.
	OnWait func(reason string, wait time.Duration)
}

// Client is a session with one wiki. It serves one goroutine.
type Client struct {
	Config
	http      *http.Client
	sleep     func(context.Context, time.Duration) error
	userName  string // as the wiki spells it, once logged in
	token     string
	hasEdited bool
	received  int // the bytes of all replies so far

	knowsBaseRevision *bool // nil until the wiki has been asked its version
}

// DefaultTimeout leaves a wiki time to parse a long page as it saves it.
const DefaultTimeout = 30 * time.Second

const (
	firstWait    = 5 * time.Second
	longestWait  = 2 * time.Minute
	largestReply = 16 << 20 // with all its parts; a page is 2 MB at most, unless the wiki is set up otherwise
)

func mistake(format string, args ...any) *diag.Error {
	return diag.Unplaced(format, args...)
}

// New checks the address, and makes no request.
func New(config Config) (*Client, error) {
	address, err := url.Parse(config.URL)
	switch {
	case err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "":
		return nil, mistake("the wiki's address must start with https://").WithHint(addressHint)
	case address.User != nil:
		return nil, mistake("the wiki's address must not hold a name or a password")
	case address.RawQuery != "" || address.Fragment != "":
		return nil, mistake("the wiki's address must end at api.php").WithHint(addressHint)
	case !strings.HasSuffix(address.Path, ".php"):
		address = address.JoinPath("api.php")
	}
	config.URL = address.String()
	return &Client{Config: config, sleep: sleep, http: &http.Client{
		Timeout:       max(cmp.Or(config.Timeout, DefaultTimeout), 0),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

const addressHint = "give the address of api.php, which the wiki's page Special:Version lists under \"Entry point URLs\""

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

// refusal is the wiki's answer that it will not do something.
type refusal struct {
	Code, Info  string
	BlockInfo   struct{ BlockPartial bool }
	AbuseFilter struct{ ID json.RawMessage } // a number, or text for a filter that several wikis share
	wait        time.Duration                // that it asks for
}

func (r *refusal) Error() string { return fmt.Sprintf("the wiki refused: %s (%s)", r.Info, r.Code) }

// refusalOf returns nil unless err is a refusal with one of the codes, or with any if none is given.
func refusalOf(err error, codes ...string) *refusal {
	r, ok := errors.AsType[*refusal](err)
	if ok && (len(codes) == 0 || slices.Contains(codes, r.Code)) {
		return r
	}
	return nil
}

// busy is the code given to an HTTP status that is worth trying again.
const busy = "busy"

// call makes a request, and repeats it with growing waits while the wiki is busy.
func (c *Client) call(ctx context.Context, params url.Values, reply any) error {
	for attempt, wait := 0, firstWait; ; attempt, wait = attempt+1, min(2*wait, longestWait) {
		err := c.send(ctx, params, reply)
		r := refusalOf(err, "maxlag", "ratelimited", busy)
		if r == nil {
			return err
		}
		if attempt >= c.Retries || r.wait > longestWait {
			return unavailable(mistake("the wiki is too busy: %s (%s)", r.Info, r.Code).WithHint("try again later"))
		}
		if c.OnWait != nil {
			c.OnWait(r.Info, max(wait, r.wait))
		}
		if err := c.sleep(ctx, max(wait, r.wait)); err != nil {
			return err
		}
	}
}

// ErrUnavailable is behind an error after which no other page would fare better.
var ErrUnavailable = errors.New("the wiki cannot be used")

func unavailable(err error) error {
	final := *diag.All(err)[0]
	final.Cause = ErrUnavailable
	return &final
}

// send posts every request, so that nothing stands in an address that a log would keep.
func (c *Client) send(ctx context.Context, params url.Values, reply any) error {
	form := url.Values{"format": {"json"}, "formatversion": {"2"}, "maxlag": {strconv.Itoa(c.MaxLag)}}
	maps.Copy(form, params)
	// The token goes last, so that a request which is cut short is refused.
	token := form.Get("token")
	form.Del("token")
	body := form.Encode()
	if token != "" {
		body += "&token=" + url.QueryEscape(token)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.URL, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("User-Agent", c.userAgent())
	response, err := c.http.Do(request)
	if err != nil {
		return cmp.Or(ctx.Err(), c.unreachable(errors.Unwrap(err)))
	}
	defer response.Body.Close()
	return c.receive(ctx, response, reply)
}

func (c *Client) unreachable(err error) error {
	failure, ok := errors.AsType[net.Error](err)
	if ok && failure.Timeout() && c.http.Timeout > 0 {
		return unavailable(mistake("%s does not answer within %v", c.URL, c.http.Timeout).
			WithHint("try again later").WithRemedy(diag.Set("timeout", "wait longer")))
	}
	return unavailable(mistake("cannot reach %s: %s", c.URL, c.withoutPassword(err.Error())))
}

func (c *Client) tooLong() error {
	return unavailable(mistake("the answer from %s does not end, or is over %d MB", c.URL, largestReply>>20))
}

func (c *Client) receive(ctx context.Context, response *http.Response, reply any) error {
	status := response.StatusCode
	switch {
	case status == http.StatusTooManyRequests || http.StatusBadGateway <= status && status <= http.StatusGatewayTimeout:
		return &refusal{Code: busy, Info: http.StatusText(status), wait: retryAfter(response)}
	case status/100 == 3:
		return unavailable(mistake("%s redirects to %q, which is not followed", c.URL, c.withoutPassword(response.Header.Get("Location"))).
			WithRemedy(diag.Set("url", "if that is the wiki's api.php, give it")))
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, largestReply))
	if err != nil {
		return cmp.Or(ctx.Err(), c.unreachable(err))
	}
	c.received += len(data)
	if len(data) == largestReply {
		return c.tooLong()
	}
	var outcome struct{ Error *refusal }
	_ = json.Unmarshal(data, &outcome) // what is not JSON is dealt with below
	r := outcome.Error
	switch {
	case r != nil && r.Code != "":
		r.Code, r.Info, r.wait = c.withoutPassword(r.Code), c.withoutPassword(r.Info), retryAfter(response)
		return r
	case response.StatusCode >= http.StatusBadRequest && response.StatusCode != http.StatusNotFound:
		return unavailable(mistake("%s refuses the request (HTTP %d): %s", c.URL, response.StatusCode, c.reason(response, data)))
	case response.StatusCode != http.StatusOK || json.Unmarshal(data, reply) != nil:
		return unavailable(mistake("%s does not answer as a wiki's API does (HTTP %d)", c.URL, response.StatusCode).WithHint(addressHint))
	}
	return nil
}

// reason returns the start of the text that a server's error page shows.
func (c *Client) reason(response *http.Response, page []byte) string {
	const longest = 400
	unseen := regexp.MustCompile(`(?is)<(script|style)\b.*?</(script|style)>|<[^>]*>`)
	text := c.withoutPassword(html.UnescapeString(unseen.ReplaceAllString(string(page), " ")))
	return fmt.Sprintf("%.*s", longest, cmp.Or(text, http.StatusText(response.StatusCode)))
}

// userAgent tells a wiki's operators what this is, and whom to write to.
func (c *Client) userAgent() string {
	contact := "https://github.com/savant/savant"
	if name, _, _ := strings.Cut(c.User, "@"); name != "" {
		contact += "; User:" + url.PathEscape(strings.ReplaceAll(name, " ", "_"))
	}
	return c.Agent + " (" + contact + ")"
}

func retryAfter(response *http.Response) time.Duration {
	header := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if when, err := http.ParseTime(header); err == nil {
		return time.Until(when)
	}
	return 0
}

// withoutPassword makes a server's words fit to print, even if it repeats what it was sent.
func (c *Client) withoutPassword(text string) string {
	if c.Password != "" {
		text = strings.NewReplacer(c.Password, "***", url.QueryEscape(c.Password), "***").Replace(text)
	}
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || 0x7f <= r && r <= 0x9f }), " ")
}
