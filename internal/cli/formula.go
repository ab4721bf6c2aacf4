package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/publish/formula"
	"github.com/savant/savant/internal/table/write"
)

type formulaFlags struct {
	model   string
	request formula.Request
	output  outputFlags
}

func (a *app) formulaCommand() *cobra.Command {
	var f formulaFlags
	cmd := &cobra.Command{
		Use:   "formula -m MODEL NAME [--format latex|wikitext|mathml]",
		Short: "Typeset a definition as maths",
		Long:  `Write a definition as maths, followed by the definitions that it uses and a key to its symbols.`,
		Example: `  savant formula -m cryptids/skilling percent --format wikitext --colour
  savant formula -m crawl/spells-0.16 shown_percent --depth 2 --out spells.html`,
		ValidArgsFunction: completeOperand,
		RunE:              runWith(a.formula, &f),
	}
	registerModel(cmd, &f.model)
	flags := cmd.Flags()
	flags.Var(&parsedFlag{"FORMAT", "", f.request.Format.Set}, "format", "latex, wikitext or mathml")
	completeFlag(cmd, "format", fixed("latex", "wikitext", "mathml"))
	flags.BoolVar(&f.request.Colour, "colour", false, "give the inputs of each group a colour; also spelled --color")
	flags.SetNormalizeFunc(spellColour)
	flags.Var(countFlag(&f.request.Depth, 0), "depth", "write out only this many levels of definitions")
	flags.StringVar(&f.output.path, "out", "", "write to a `FILE`, by default in the format that its name suggests")
	f.output.formats = write.Formats()[:1] // text
	return cmd
}

func (a *app) formula(ctx context.Context, f *formulaFlags, names []string) error {
	if f.model == "" || len(names) != 1 {
		return mistake("this takes a model, with -m, and the name of one definition").WithHint("`savant list -m MODEL` shows its names")
	}
	model, err := a.loadModel(f.model)
	if err != nil {
		return err
	}
	if f.request.Format == "" {
		_ = f.request.Format.Set(strings.TrimPrefix(filepath.Ext(f.output.path), ".")) // any other file gets LaTeX
	}
	f.request.Name = names[0]
	text, err := formula.Typeset(model, f.request)
	if err != nil {
		return err
	}
	return a.present(ctx, &f.output, view{isOwn: isOwnFormula, text: func(p *printer) { p.WriteString(text) }})
}
