package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/query/audit"
	"github.com/savant/savant/internal/query/sweep"
)

type wikiCheckFlags struct {
	checkFlags
	wiki   wikiFlags
	expand bool
}

func (a *app) wikiCheckCommand() *cobra.Command {
	var f wikiCheckFlags
	cmd := &cobra.Command{
		Use:   "check --url ADDRESS -m MODEL TITLE [NAME=VALUE...]",
		Short: "Check the tables of a live page against a model",
		Long:  `Do as "savant check" does, on the page as it is now.`,
		RunE:  runWith(a.wikiCheck, &f),
	}
	registerModel(cmd, &f.model)
	f.wiki.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.expand, "expand", false, "work out the page's templates and modules first")
	f.registerMatching(cmd)
	flags.IntVar(&f.reading.Table, "table", 0, "check the `N`th table of the page")
	flags.StringVar(&f.reading.Decimal, "decimal", "", "the page's decimal `MARK`: point or comma")
	flags.StringVar(&f.reading.Headers, "headers", "", "the `SIDE` that the tables' headers are on: top or left")
	f.output.register(cmd, textFormat, jsonFormat)
	f.engine.register(cmd)
	return cmd
}

func (a *app) wikiCheck(ctx context.Context, f *wikiCheckFlags, args []string) error {
	query := sweep.ParseQuery(args)
	if f.model == "" || len(query.Expressions) != 1 {
		return mistake("this takes a model, with -m, and the title of one page").WithHint("put a title that has spaces in quotes")
	}
	client, err := a.connect(&f.wiki)
	if err != nil {
		return err
	}
	model, err := a.loadModel(f.model)
	if err != nil {
		return err
	}
	page, err := a.readExisting(ctx, client, query.Expressions[0])
	if err == nil && f.expand {
		page.Text, err = client.Expand(ctx, page)
	}
	if err != nil {
		return err
	}
	f.reading.ReadAs = "page"
	found, err := a.request(&f.engine, model, query).Check(ctx, audit.Request{
		Name: page.Title, Data: []byte(page.Text), Reading: a.limited(f.reading), Maps: f.maps,
	})
	if err != nil {
		return err
	}
	if err := a.present(ctx, &f.output, checkView(found, nil, a.word)); err != nil {
		return err
	}
	if !f.expand && !found.Passed() && strings.Contains(page.Text, "{{") {
		a.note("the page uses templates; --expand checks what they give as well")
	}
	return a.checkStatus(&f.checkFlags, found)
}
