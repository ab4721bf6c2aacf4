package mediawiki

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/savant/savant/internal/base/diag"
)

// AsSaved returns text with its lines ended as a wiki stores them, so that it can be compared with a page's.
// A wiki also wants Unicode's form NFC. That is left to the caller, since Go's way to it can alter text that has it already.
func AsSaved(text string) string {
	return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), " \t\r\n")
}

// ErrConflict is behind the error for a page that changed after it was read.
var ErrConflict = errors.New("edit conflict")

// Edit is what saving did.
type Edit struct {
	Revision int64 // 0 if nothing changed
	Merged   bool  // someone edited another part of the page meanwhile, and the wiki kept both
}

// Save replaces the text of a page as it was read. If someone has since changed the same lines, it saves nothing.
func (c *Client) Save(ctx context.Context, page *Page, text, summary string) (Edit, error) {
	text = AsSaved(text)
	if text == page.Text && page.Revision != 0 {
		return Edit{}, nil
	}
	if c.hasEdited {
		if err := c.sleep(ctx, c.Pause); err != nil {
			return Edit{}, err
		}
	}
	c.hasEdited = true
	if _, err := c.Login(ctx); err != nil {
		return Edit{}, err
	}
	if page.Revision != 0 && !c.heedsBaseRevision(ctx) {
		// Such a wiki overlooks what the same account has saved meanwhile, so the page is read again.
		now, err := c.Read(ctx, page.Title)
		if err != nil {
			return Edit{}, err
		}
		if now.Revision != page.Revision {
			return Edit{}, c.conflict(ctx, page.Title, text)
		}
	}
	params := c.guards(ctx, page)
	maps.Copy(params, url.Values{
		"action": {"edit"}, "title": {page.Title}, "text": {text}, "summary": {summary},
		"md5": {fmt.Sprintf("%x", md5.Sum([]byte(text)))}, "watchlist": {"nochange"}, "bot": {"1"},
	})
	var reply struct {
		Edit struct {
			Result             string
			OldRevID, NewRevID int64
		}
	}
	err := c.callLoggedIn(ctx, params, &reply)
	// A filter warns once in a session, and takes the same edit again as its confirmation. Another filter may then warn.
	for range c.Confirmed {
		if slices.Contains(c.Confirmed, warningFilter(err)) {
			err = c.callLoggedIn(ctx, params, &reply)
		}
	}
	switch {
	case err != nil:
		return Edit{}, c.explain(ctx, page.Title, text, err)
	case reply.Edit.Result != "Success":
		return Edit{}, mistake("the wiki did not save %s", page.Title).
			WithHint("a captcha or a filter stopped the edit; ask an administrator to give the account the bot right")
	}
	edit := reply.Edit
	return Edit{edit.NewRevID, edit.OldRevID != 0 && edit.OldRevID != page.Revision}, nil
}

// warningFilter returns the ID of the abuse filter that err is a warning from, or "".
func warningFilter(err error) string {
	r := refusalOf(err, "abusefilter-warning")
	if r == nil {
		return ""
	}
	return strings.Trim(string(r.AbuseFilter.ID), `"`)
}

// explain says why an edit failed, and whether another page might fare better.
func (c *Client) explain(ctx context.Context, title, text string, err error) error {
	r := refusalOf(err)
	if r == nil {
		return err
	}
	switch r.Code {
	case "editconflict", "articleexists", "pagedeleted", "missingtitle":
		return c.conflict(ctx, title, text)
	case "readonly", "blocked", "autoblocked", "writeapidenied":
		if !r.BlockInfo.BlockPartial {
			return unavailable(err)
		}
	}
	failure := mistake("%s was not saved, as %v", title, err)
	if filter := warningFilter(err); filter != "" {
		return failure.WithRemedy(diag.Set("confirm", "confirm the edit if it is right", filter))
	}
	return failure
}

// guards returns the parameters that have the wiki refuse an edit unless it is logged in and the page is as it was read.
func (c *Client) guards(ctx context.Context, page *Page) url.Values {
	params := url.Values{"assert": {"user"}}
	if page.readAt != "" {
		params.Set("starttimestamp", page.readAt)
	}
	if page.Revision == 0 {
		params.Set("createonly", "1")
		return params
	}
	params.Set("nocreate", "1")
	params.Set("baserevid", strconv.FormatInt(page.Revision, 10))
	// The time is a weaker guard, with which a wiki overlooks the account's own edits.
	if page.editedAt != "" && !c.heedsBaseRevision(ctx) {
		params.Set("basetimestamp", page.editedAt)
	}
	return params
}

// heedsBaseRevision reports whether the wiki is known to be MediaWiki 1.35 or later. An older one ignores baserevid.
func (c *Client) heedsBaseRevision(ctx context.Context) bool {
	if c.knowsBaseRevision == nil {
		var reply struct {
			Query struct{ General struct{ Generator string } }
		}
		var major, minor int
		if c.call(ctx, url.Values{"action": {"query"}, "meta": {"siteinfo"}}, &reply) == nil {
			_, _ = fmt.Sscanf(reply.Query.General.Generator, "MediaWiki %d.%d", &major, &minor)
		}
		c.knowsBaseRevision = new(major > 1 || minor >= 35)
	}
	return *c.knowsBaseRevision
}

// conflict returns nil if the page has the text already, as when an edit went through but its answer was lost.
func (c *Client) conflict(ctx context.Context, title, text string) error {
	now, err := c.Read(ctx, title)
	if err == nil && now.Revision != 0 && now.Text == text {
		return nil
	}
	conflict := mistake("edit conflict: someone changed %s after it was read, so nothing was saved", title).
		WithHint("run this again, and look at the new diff")
	conflict.Cause = ErrConflict
	return conflict
}
