package cli

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/publish/mediawiki"
)

// signature ends the summary of the edit that saves a text. While a module still matches
// the signature of its last edit, it holds no other editor's work, not even by a merge.
func signature(text string) string {
	return fmt.Sprintf("(with Savant, %08x)", crc32.ChecksumIEEE([]byte(text)))
}

// wikiFlags say which wiki to use, and whether to write to it.
type wikiFlags struct {
	config  mediawiki.Config
	write   bool
	summary string
}

func (f *wikiFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.config.URL, "url", "", "the `ADDRESS` of the wiki's api.php")
	flags.IntVar(&f.config.MaxLag, "maxlag", 5, "wait while the wiki's database is more than `N` seconds behind")
	flags.IntVar(&f.config.Retries, "retries", 5, "try a request again up to `N` times while the wiki is busy")
	flags.Var(durationFlag(&f.config.Timeout, mediawiki.DefaultTimeout), "timeout", "time for one request; 0 for no limit")
}

func (f *wikiFlags) registerWriting(cmd *cobra.Command, summary string) {
	f.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.write, "write", false, "save the changes, and not only show them")
	flags.StringVar(&f.summary, "summary", summary, "the `TEXT` of the edit summary")
	flags.StringSliceVar(&f.config.Confirmed, "confirm", nil, "save in spite of a warning from the wiki's abuse `FILTER` of this number")
}

func (a *app) connect(f *wikiFlags) (*mediawiki.Client, error) {
	config := f.config
	if config.URL == "" {
		return nil, mistake("there is no wiki to use").WithHint("give the address of its api.php with --url")
	}
	config.User, config.Password = strings.TrimSpace(os.Getenv("SAVANT_WIKI_USER")), strings.TrimSpace(os.Getenv("SAVANT_WIKI_PASSWORD"))
	config.Agent = "Savant/" + strings.Trim(buildVersion(), "v()")
	config.OnWait = func(reason string, wait time.Duration) {
		a.note(fmt.Sprintf("the wiki is busy (%s); trying again in %v", reason, wait.Round(time.Second)))
	}
	return mediawiki.New(config)
}

func (a *app) wikiCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wiki check|sync|upload --url ADDRESS -m MODEL ...",
		Short: "Check, sync or upload to a live wiki",
		Long: `Work on the pages of a MediaWiki site, through its API. Nothing is saved without --write.

To write, make a bot password at the wiki's Special:BotPasswords, and set two environment variables:
SAVANT_WIKI_USER to Account@BotName, and SAVANT_WIKI_PASSWORD to the password.`,
		Example: `  savant wiki check --url https://wiki.example/api.php -m crawl/spells-0.16 'Spell success'
  savant wiki sync --url https://wiki.example/api.php -m crawl/spells-0.16 'Spell success' --write
  savant wiki upload --url https://wiki.example/api.php -m crawl/spells-0.16 Module:Spells --write`,
		Args: refuseUnknownCommand,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(a.wikiCheckCommand(), a.wikiSyncCommand(), a.wikiUploadCommand())
	return cmd
}

func (a *app) readPage(ctx context.Context, client *mediawiki.Client, title string) (*mediawiki.Page, error) {
	page, err := client.Read(ctx, title)
	if err == nil && page.IsRedirected {
		a.note(title + " redirects to " + page.Title)
	}
	return page, err
}

func (a *app) readExisting(ctx context.Context, client *mediawiki.Client, title string) (*mediawiki.Page, error) {
	page, err := a.readPage(ctx, client, title)
	if err == nil && page.Revision == 0 {
		return nil, mistake("the wiki has no page %s", printable(page.Title))
	}
	return page, err
}

func (a *app) show(text func(*printer)) error {
	p := printer{palette: a.stdout.palette}
	text(&p)
	_, err := fmt.Fprint(a.stdout, p.String())
	return err
}

func (a *app) save(ctx context.Context, client *mediawiki.Client, page *mediawiki.Page, text, summary string) error {
	const longestSummary = 400 // a wiki cuts at 500, which would lose the signature
	edit, err := client.Save(ctx, page, text, fmt.Sprintf("%.*s %s", longestSummary, summary, signature(text)))
	if err != nil {
		return err
	}
	outcome := fmt.Sprintf("saved as revision %d", edit.Revision)
	switch {
	case edit.Revision == 0:
		outcome = "the wiki already has this text"
	case edit.Merged:
		outcome += ", together with an edit that someone made meanwhile to another part of it"
	}
	return a.show(func(p *printer) { p.line("%s", p.good(printable(page.Title)+": "+outcome)) })
}
