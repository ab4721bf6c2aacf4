package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/web"
	"github.com/savant/savant/internal/web/api"
)

func (a *app) siteCommand() *cobra.Command {
	var names []string
	var out string
	cmd := &cobra.Command{
		Use:   "site [-m MODEL...] --out DIR|FILE.html",
		Short: "Write the calculator as static files, or as one file",
		Long: `Write the calculator into a folder that any static host can serve, or as one HTML file that also
works offline. It then runs in the reader's browser, with no server. It holds the models' text and
data, for anyone to read.`,
		Example: `  savant site -m mine.savant --out public
  savant site -m mine.savant --out calculator.html
  savant site -m crawl/spells-0.16 -m crawl/spells-0.34 --out public`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return mistake("say where the site goes").WithHint("add --out with a folder or a file, as in `--out public` or `--out calculator.html`")
			}
			return a.site(cmd.Context(), append(names, args...), out)
		},
	}
	registerModels(cmd, &names)
	cmd.Flags().StringVar(&out, "out", "", "the `DIR` to write, which is made if it is missing; or one file, if its name ends in .html")
	return cmd
}

func (a *app) site(ctx context.Context, names []string, out string) error {
	given, fixed := a.readingLimits.OrDefault(), budget.DefaultFileLimits
	if given.Source > fixed.Source || given.Nesting > fixed.Nesting || given.File > fixed.File {
		return mistake("a site runs in its readers' browsers, where the limits cannot be raised").WithHint("`savant serve` takes these flags")
	}
	offer := a.offer(names, api.DefaultLimits)
	if namesOneFile(out) {
		return a.siteAsOneFile(ctx, offer, out)
	}
	return a.siteAsFolder(ctx, offer, out)
}

// namesOneFile leaves a folder a folder, whatever it is called.
func namesOneFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	return (extension == ".html" || extension == ".htm") && !isFolder
}

func (a *app) noteCompiling() { a.note("compiling the calculator's WebAssembly") }

func (a *app) siteAsOneFile(ctx context.Context, offer web.Offer, path string) error {
	if err := refuseForeign(path, web.IsOneFile); err != nil { // before the wait for a build
		return err
	}
	file, err := web.OneFile(ctx, offer, a.noteCompiling)
	if err != nil {
		return err
	}
	if err := a.replaceOutput(ctx, path, writing(file)); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Wrote the calculator to %s\n", printable(path))
	return nil
}

func (a *app) siteAsFolder(ctx context.Context, offer web.Offer, folder string) error {
	err := refuseForeignFiles(folder, map[string][]byte{"index.html": nil}) // before the wait for a build
	if err != nil && !holdsSite(folder) {
		return err
	}
	files, err := web.Site(ctx, offer, a.noteCompiling)
	if err != nil {
		return err
	}
	if err := writeSite(ctx, folder, files); err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "Wrote the calculator to %s\n", printable(folder))
	a.note("put the folder on any static host; for a calculator that opens straight from the disk, use `--out FILE.html`")
	return nil
}
