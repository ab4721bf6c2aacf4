package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/table/charset"
)

func (a *app) fmtCommand() *cobra.Command {
	var check, upgrade bool
	cmd := &cobra.Command{
		Use:   "fmt [FILE...]",
		Short: "Tidy the layout of models",
		Long: `Tidy the layout of each file, or of every model in a folder, and name those that change.
With no file, or with -, tidy standard input to standard output.

With --upgrade, carry models of the first release over instead, so that they mean what they did.
The models that they use are upgraded too. With --encoding, every file that they read is saved in UTF-8.`,
		Example: `  savant fmt cleric.savant
  savant fmt --check models/
  savant fmt --upgrade --encoding windows-1252 cleric.savant`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				if isTerminal(a.stdin) {
					return mistake("there is nothing to format").WithHint("name a file or a folder, or pipe a model in")
				}
				args = []string{"-"}
			}
			paths, err := expandFolders(args)
			if err != nil {
				return err
			}
			var mistakes diag.List
			untidy := false
			rewrite := a.format
			if upgrade {
				rewrite = a.upgrade
			}
			for _, path := range paths {
				changed, err := rewrite(cmd.Context(), path, check)
				mistakes.Add(err)
				untidy = untidy || changed
			}
			if len(mistakes) == 0 && check && untidy {
				return errNegative
			}
			return mistakes.Err()
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "change nothing, and exit with status 1 if a file is untidy")
	cmd.Flags().BoolVar(&upgrade, "upgrade", false, "rewrite what has changed its meaning since the first release")
	return cmd
}

func (a *app) format(ctx context.Context, path string, onlyCheck bool) (changed bool, err error) {
	name, data, err := a.readInput(path)
	if err != nil {
		return false, err
	}
	saved, err := charset.Read(name, data, a.dataReading.Encoding)
	if err != nil {
		return false, err
	}
	text := saved.Plain()
	tidy, err := syntax.Reader{Limits: a.readingLimits}.Format(&diag.File{Name: name, Text: text})
	if err != nil {
		return false, err
	}
	changed = tidy != text
	content := func(w io.Writer) error {
		encoded, err := saved.EncodePlain(tidy)
		if err == nil {
			_, err = w.Write(encoded)
		}
		return err
	}
	switch {
	case path == "-" && !onlyCheck:
		return changed, content(a.stdout)
	case !changed:
		return false, nil
	case !onlyCheck:
		if err := replaceFile(ctx, path, content); err != nil {
			return true, err
		}
	}
	_, err = fmt.Fprintln(a.stdout, name)
	return true, err
}
