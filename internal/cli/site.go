package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/web"
	"github.com/savant/savant/internal/web/api"
)

func (a *app) siteCommand() *cobra.Command {
	var names []string
	var folder string
	cmd := &cobra.Command{
		Use:   "site [-m MODEL...] --out DIR",
		Short: "Write the calculator as static files",
		Long: `Write the calculator into a folder that any static host can serve. It then runs in the reader's
browser, with no server. The folder holds the models' text and data, for anyone to read.`,
		Example: `  savant site -m mine.savant --out public
  savant site -m crawl/spells-0.16 -m crawl/spells-0.34 --out public`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if folder == "" {
				return mistake("say where the site goes").WithHint("add --out with a folder, as in `--out public`")
			}
			return a.site(cmd.Context(), append(names, args...), folder)
		},
	}
	registerModels(cmd, &names)
	cmd.Flags().StringVar(&folder, "out", "", "the `DIR` to write; it is made if it is missing")
	return cmd
}

func (a *app) site(ctx context.Context, names []string, folder string) error {
	if given, fixed := a.readingLimits.OrDefault(), budget.DefaultFileLimits; given.Source > fixed.Source || given.Nesting > fixed.Nesting || given.File > fixed.File {
		return mistake("a site runs in its readers' browsers, where the limits cannot be raised").WithHint("`savant serve` takes these flags")
	}
	if err := refuseForeignFiles(folder, map[string][]byte{"index.html": nil}); err != nil && !holdsSite(folder) { // before the wait for a build
		return err
	}
	files, err := web.Site(ctx, a.offer(names, api.DefaultLimits), func() { a.note("compiling the calculator's WebAssembly") })
	if err != nil {
		return err
	}
	if err := writeSite(ctx, folder, files); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Wrote the calculator to %s\n", printable(folder))
	a.note("put the folder on any static host; a browser will not run it straight from the disk")
	return nil
}
