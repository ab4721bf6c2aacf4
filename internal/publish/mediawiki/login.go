package mediawiki

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http/cookiejar"
	"net/url"
)

func (c *Client) isPrivateChannel() bool {
	address, _ := url.Parse(c.URL)
	return address.Scheme == "https" || address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
}

// Login logs in, unless that has been done, and returns the account's name.
func (c *Client) Login(ctx context.Context) (string, error) {
	switch {
	case c.token != "":
		return c.userName, nil
	case c.User == "" || c.Password == "":
		return "", unavailable(mistake("this needs a bot password").
			WithHint("make one at Special:BotPasswords, and set SAVANT_WIKI_USER and SAVANT_WIKI_PASSWORD"))
	case !c.isPrivateChannel():
		return "", unavailable(mistake("a password is not sent over plain http").WithHint("give the wiki's https address"))
	}
	if err := c.startSession(ctx); err != nil {
		// To try again for each page would only get the account locked.
		return "", cmp.Or(ctx.Err(), unavailable(err))
	}
	return c.userName, nil
}

func (c *Client) startSession(ctx context.Context) error {
	// A wiki refuses a login from within a bot's session, so any old one is dropped.
	c.http.Jar, _ = cookiejar.New(nil) // which cannot fail without options
	loginToken, err := c.fetchToken(ctx, "login")
	if err != nil {
		return err
	}
	var reply struct {
		Login struct {
			Result, LgUserName string
			Reason             any
		}
	}
	err = c.call(ctx, url.Values{"action": {"login"}, "lgname": {c.User}, "lgpassword": {c.Password}, "lgtoken": {loginToken}}, &reply)
	if err != nil {
		return err
	}
	if reply.Login.Result != "Success" {
		return mistake("cannot log in: %s", c.withoutPassword(fmt.Sprint(cmp.Or(reply.Login.Reason, any(reply.Login.Result))))).
			WithHint("SAVANT_WIKI_USER is Account@BotName, and SAVANT_WIKI_PASSWORD is what Special:BotPasswords gave for it")
	}
	c.userName = reply.Login.LgUserName
	c.token, err = c.fetchToken(ctx, "csrf")
	return err
}

func (c *Client) fetchToken(ctx context.Context, kind string) (string, error) {
	var reply struct {
		Query struct{ Tokens map[string]string }
	}
	err := c.call(ctx, url.Values{"action": {"query"}, "meta": {"tokens"}, "type": {kind}}, &reply)
	token := reply.Query.Tokens[kind+"token"]
	if err == nil && token == "" {
		err = mistake("%s gives no %s token", c.URL, kind).WithHint(addressHint)
	}
	return token, err
}

// callLoggedIn logs in again, once, if the session has ended.
func (c *Client) callLoggedIn(ctx context.Context, params url.Values, reply any) (err error) {
	for range 2 {
		if _, err := c.Login(ctx); err != nil {
			return err
		}
		params.Set("token", c.token)
		err = c.call(ctx, params, reply)
		if refusalOf(err, "assertuserfailed", "badtoken") == nil {
			return err
		}
		c.token = ""
	}
	return unavailable(err)
}
