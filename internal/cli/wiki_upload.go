package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/publish/mediawiki"
)

type uploadFlags struct {
	wikiFlags
	module  moduleFlags
	replace int
}

func (a *app) wikiUploadCommand() *cobra.Command {
	var f uploadFlags
	cmd := &cobra.Command{
		Use:   "upload --url ADDRESS -m MODEL Module:NAME [RESULT...] [NAME=VALUE...] [--write]",
		Short: "Put a model's Lua module on a wiki",
		Long: `Do as "savant lua" does, and show how the module differs from the wiki's. With --write, also save it.
A module that anyone has edited since your last upload is kept, unless --replace names that revision.

The exit status is 1 if the wiki's module is left out of date.`,
		RunE: runWith(a.upload, &f),
	}
	f.module.register(cmd)
	f.registerWriting(cmd, "Update from the model")
	cmd.Flags().Var(countFlag(&f.replace, 0), "replace", "the revision by another editor that you have seen, and mean to replace")
	return cmd
}

func (a *app) upload(ctx context.Context, f *uploadFlags, args []string) error {
	if len(args) == 0 {
		return mistake("there is no page to upload to").WithHint("give its title, as in Module:Spells")
	}
	client, err := a.connect(&f.wikiFlags)
	if err != nil {
		return err
	}
	title := args[0]
	if !strings.Contains(title, ":") {
		title = "Module:" + title
	}
	page, err := a.readPage(ctx, client, title)
	if err != nil {
		return err
	}
	name := printable(page.Title)
	if page.Model != "" && page.Model != "Scribunto" {
		return mistake("%s is not a page for a Lua module", name).WithHint("its title must start with Module:, on a wiki that has the Scribunto extension")
	}
	_, f.module.request.Title, _ = strings.Cut(page.Title, ":")
	module, err := a.export(ctx, &f.module, args[1:])
	if err != nil {
		return err
	}
	text := mediawiki.AsSaved(module.Text)
	if text == page.Text {
		return a.show(func(p *printer) { p.line("%s", p.good(name+": up to date")) })
	}
	if err := a.show(func(p *printer) { printDiff(p, page.Title, strings.TrimPrefix(page.Text+"\n", "\n"), text+"\n") }); err != nil {
		return err
	}
	isOurs := strings.HasSuffix(page.Summary, signature(page.Text))
	if f.write {
		user, err := client.Login(ctx)
		if err != nil {
			return err
		}
		isOurs = isOurs && page.User == user
	}
	switch {
	case page.Revision != 0 && !isOurs && int64(f.replace) != page.Revision:
		a.printError(mistake("%s, last saved by %s, is not as an upload of yours left it, so it is kept", name, printable(page.User)).
			WithHint("carry that edit into the model; then add --replace %d --write", page.Revision))
		return errNegative
	case !f.write:
		a.note("nothing was saved; add --write to save this")
		return errNegative
	}
	err = a.save(ctx, client, page, text, f.summary)
	if errors.Is(err, mediawiki.ErrConflict) {
		a.printError(err)
		return errNegative
	}
	return err
}
