package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/publish/marker"
	"github.com/savant/savant/internal/publish/mediawiki"
	"github.com/savant/savant/internal/publish/sync"
)

type wikiSyncFlags struct {
	wikiFlags
	markers    markerFlags
	categories []string
}

func (a *app) wikiSyncCommand() *cobra.Command {
	var f wikiSyncFlags
	cmd := &cobra.Command{
		Use:   "sync --url ADDRESS [-m MODEL]... [TITLE...] [--category NAME] [--write]",
		Short: "Refresh the marked tables and figures of live pages",
		Long: `Do as "savant sync" does, and show the changes. With --write, also save each page that has changed.

The exit status is 1 if a page is left stale, for want of --write or by an edit conflict, or if no page has a marker.`,
		RunE: runWith(a.wikiSync, &f),
	}
	f.markers.register(cmd)
	f.registerWriting(cmd, "Refresh figures from the model")
	cmd.Flags().StringArrayVar(&f.categories, "category", nil, "also sync the pages in the category of this `NAME`")
	f.config.Pause = time.Second
	cmd.Flags().Var(durationFlag(&f.config.Pause, f.config.Pause), "pause", "time between edits")
	f.markers.registerLimits(cmd)
	return cmd
}

func (a *app) wikiSync(ctx context.Context, f *wikiSyncFlags, titles []string) error {
	if len(titles)+len(f.categories) == 0 {
		return mistake("there is no page to sync").WithHint("give its title, or a category with --category")
	}
	client, err := a.connect(&f.wikiFlags)
	if err != nil {
		return err
	}
	if err := a.loadModels(&f.markers); err != nil {
		return err
	}
	for _, category := range f.categories {
		members, err := client.Members(ctx, category)
		if err != nil {
			return err
		}
		titles = append(titles, members...)
		if len(members) == 0 {
			a.note("there is no page in the category " + category)
		}
	}
	var pages []*sync.Result
	var mistakes diag.List
	done := map[string]bool{}
	for _, title := range titles {
		if done[title] {
			continue
		}
		done[title] = true
		synced, err := a.syncLivePage(ctx, f, client, title)
		if synced != nil {
			synced.Text, synced.Before, synced.After, synced.Notes = "", "", "", nil // a category may be large
			pages = append(pages, synced)
		}
		if errors.Is(err, mediawiki.ErrConflict) {
			a.printError(err)
		} else if err != nil {
			mistakes.Add(err)
		}
		if errors.Is(err, mediawiki.ErrUnavailable) || ctx.Err() != nil {
			break
		}
	}
	if !f.write && slices.ContainsFunc(pages, func(page *sync.Result) bool { return len(page.Stale) > 0 }) {
		a.note("nothing was saved; add --write to save this")
	}
	if len(mistakes) > 0 {
		return mistakes
	}
	return freshness(pages)
}

// syncLivePage reads a page just before it saves it, which leaves little time for a conflict.
func (a *app) syncLivePage(ctx context.Context, f *wikiSyncFlags, client *mediawiki.Client, title string) (*sync.Result, error) {
	page, err := a.readExisting(ctx, client, title)
	if err != nil {
		return nil, err
	}
	if page.Model != "" && page.Model != string(marker.Wikitext) {
		a.note(page.Title + " is passed over, as it is not wikitext")
		return nil, nil
	}
	synced, err := a.refresh(ctx, &f.markers, sync.Page{Name: page.Title, Text: page.Text, Markup: marker.Wikitext})
	if err != nil {
		return nil, err
	}
	err = a.show(func(p *printer) { printSynced(p, synced, true) })
	if err != nil || !f.write || len(synced.Stale) == 0 {
		return synced, err
	}
	err = a.save(ctx, client, page, synced.After, f.summary)
	synced.Written = err == nil
	return synced, err
}
