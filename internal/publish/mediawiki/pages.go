package mediawiki

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/url"
	"strings"
)

// Page is the latest revision of a page.
type Page struct {
	Title         string // as the wiki spells it
	Revision      int64  // 0 if there is no such page
	Text          string
	Model         string // of its content, such as "wikitext" or "Scribunto"
	User, Summary string // of the latest edit
	IsRedirected  bool   // the title that was asked for redirects to this one

	readAt, editedAt string // by the wiki's clock
}

// read logs in only if the wiki is private.
func (c *Client) read(ctx context.Context, params url.Values, reply any) error {
	err := c.call(ctx, params, reply)
	if refusalOf(err, "readapidenied") == nil {
		return err
	}
	c.token = ""
	if _, err := c.Login(ctx); err != nil {
		return err
	}
	err = c.call(ctx, params, reply)
	if refusalOf(err, "readapidenied") != nil {
		return unavailable(err)
	}
	return err
}

type queryReply struct {
	CurTimestamp string
	Continue     map[string]json.RawMessage
	Query        struct {
		CategoryMembers []struct{ Title string }
		Redirects       []struct{}
		Pages           []struct {
			Title, InvalidReason, ContentModel string
			Missing, Invalid, Special          bool
			Revisions                          []struct {
				RevID                    int64
				User, Comment, Timestamp string
				Content                  *string // before MediaWiki 1.32, which brought slots
				Slots                    struct{ Main struct{ Content *string } }
			}
		}
	}
}

// query passes on each part of a long answer.
func (c *Client) query(ctx context.Context, params url.Values, take func(*queryReply) error) error {
	const mostParts = 1000
	params.Set("action", "query")
	next, seen, start := params, map[string]bool{}, c.received
	for !seen[next.Encode()] && len(seen) < mostParts && c.received-start < largestReply {
		seen[next.Encode()] = true
		var reply queryReply
		if err := c.read(ctx, next, &reply); err != nil {
			return err
		}
		err := take(&reply)
		if err != nil || len(reply.Continue) == 0 {
			return err
		}
		next = maps.Clone(params)
		for key, raw := range reply.Continue {
			text := string(raw)
			_ = json.Unmarshal(raw, &text) // a number stays as it is written
			// A reply may say where to go on from, but not change the question.
			if !params.Has(key) {
				next.Set(key, text)
			}
		}
	}
	return c.tooLong()
}

// Read returns a page, or the one that it redirects to.
func (c *Client) Read(ctx context.Context, title string) (*Page, error) {
	if strings.ContainsAny(title, "|\x1f") || strings.TrimSpace(title) == "" {
		return nil, mistake("%q is not the title of a page", title)
	}
	var page *Page
	err := c.query(ctx, url.Values{
		"titles": {title}, "redirects": {"1"}, "curtimestamp": {"1"},
		"prop": {"info|revisions"}, "rvslots": {"main"}, "rvprop": {"ids|timestamp|user|comment|content"},
	}, func(reply *queryReply) error {
		for _, found := range reply.Query.Pages {
			read := Page{Title: found.Title, Model: found.ContentModel, IsRedirected: len(reply.Query.Redirects) > 0, readAt: reply.CurTimestamp}
			switch {
			case found.Invalid || found.Special:
				return mistake("%q is not the title of a page", title).WithHint("%s", c.withoutPassword(found.InvalidReason))
			case found.Missing:
				page = &read
			case len(found.Revisions) > 0:
				latest := found.Revisions[0]
				if text := cmp.Or(latest.Slots.Main.Content, latest.Content); text != nil {
					read.Revision, read.Text, read.User, read.Summary, read.editedAt = latest.RevID, *text, latest.User, latest.Comment, latest.Timestamp
					page = &read
				}
			}
		}
		return nil
	})
	if err == nil && page == nil {
		err = mistake("the wiki does not give the text of %s", title)
	}
	return page, err
}

// Members returns the titles of the pages in a category, which may be named with its namespace or without.
func (c *Client) Members(ctx context.Context, category string) ([]string, error) {
	// Only the wiki knows what it calls the namespace, and every wiki also takes the English name.
	if strings.Contains(category, ":") {
		titles, err := c.members(ctx, category)
		if refusalOf(err, "invalidcategory", "invalidtitle") == nil {
			return titles, err
		}
	}
	return c.members(ctx, "Category:"+category)
}

func (c *Client) members(ctx context.Context, category string) (titles []string, err error) {
	params := url.Values{"list": {"categorymembers"}, "cmtitle": {category}, "cmtype": {"page"}, "cmlimit": {"max"}}
	err = c.query(ctx, params, func(reply *queryReply) error {
		for _, member := range reply.Query.CategoryMembers {
			titles = append(titles, member.Title)
		}
		return nil
	})
	return titles, err
}

// Expand returns the page's text with its templates and modules worked out.
func (c *Client) Expand(ctx context.Context, page *Page) (string, error) {
	var reply struct {
		ExpandTemplates struct{ Wikitext string }
	}
	err := c.read(ctx, url.Values{"action": {"expandtemplates"}, "prop": {"wikitext"}, "title": {page.Title}, "text": {page.Text}}, &reply)
	return reply.ExpandTemplates.Wikitext, err
}
