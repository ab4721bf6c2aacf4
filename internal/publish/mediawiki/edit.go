package mediawiki

import (
	"context"
	"crypto/md5"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// AsSaved returns text as a wiki stores it, so that it can be compared with a page's.
func AsSaved(text string) string {
	return strings.TrimRight(norm.NFC.String(strings.ReplaceAll(text, "\r\n", "\n")), " \t\r\n")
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
	if text = AsSaved(text); text == page.Text && page.Revision != 0 {
		return Edit{}, nil
	}
	if c.hasEdited {
		if err := c.sleep(ctx, c.Pause); err != nil {
			return Edit{}, err
		}
	}
	c.hasEdited = true
	var reply struct {
		Edit struct {
			Result             string
			OldRevID, NewRevID int64
		}
	}
	if _, err := c.Login(ctx); err != nil {
		return Edit{}, err
	}
	params := c.guards(ctx, page)
	maps.Copy(params, url.Values{
		"action": {"edit"}, "title": {page.Title}, "text": {text}, "summary": {summary},
		"md5": {fmt.Sprintf("%x", md5.Sum([]byte(text)))}, "watchlist": {"nochange"}, "bot": {"1"},
	})
	switch err := c.callLoggedIn(ctx, params, &reply); {
	case isRefusal(err, "editconflict", "articleexists", "pagedeleted", "missingtitle"):
		return Edit{}, c.conflict(ctx, page.Title, text)
	case isRefusal(err, "readonly", "blocked", "autoblocked", "writeapidenied"):
		return Edit{}, unavailable(err)
	case isRefusal(err):
		return Edit{}, mistake("%s was not saved, as %v", page.Title, err)
	case err != nil:
		return Edit{}, err
	case reply.Edit.Result != "Success":
		return Edit{}, mistake("the wiki did not save %s", page.Title).WithHint("a captcha or a filter stopped the edit; ask an administrator to give the account the bot right")
	}
	edit := reply.Edit
	return Edit{edit.NewRevID, edit.OldRevID != 0 && edit.OldRevID != page.Revision}, nil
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
	if now, err := c.Read(ctx, title); err == nil && now.Revision != 0 && now.Text == text {
		return nil
	}
	conflict := mistake("edit conflict: someone changed %s after it was read, so nothing was saved", title).WithHint("run this again, and look at the new diff")
	conflict.Cause = ErrConflict
	return conflict
}
