package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/lang/syntax"
	"github.com/savant/savant/internal/table/charset"
)

func (a *app) fmtCommand() *cobra.Command {
	var check bool
	cmd := &cobra.Command{
		Use:   "fmt [FILE...]",
		Short: "Tidy the layout of models",
		Long: `Tidy the layout of each file, or of every model in a folder, and name those that change.
With no file, or with -, tidy standard input to standard output.`,
		Example: `  savant fmt cleric.savant
  savant fmt --check models/`,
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
			for _, path := range paths {
				changed, err := a.format(cmd.Context(), path, check)
				if err != nil {
					mistakes = append(mistakes, diag.All(err)...)
				}
				untidy = untidy || changed
			}
			if len(mistakes) == 0 && check && untidy {
				return errNegative
			}
			return mistakes.Err()
		},
	}
	cmd.Flags().BoolVar(&check, "check", false, "change nothing, and exit with status 1 if a file is untidy")
	return cmd
}

func (a *app) format(ctx context.Context, path string, onlyCheck bool) (changed bool, err error) {
	name, data, err := a.readInput(path)
	if err != nil {
		return false, err
	}
	text, err := charset.Decode(data)
	if err != nil {
		return false, fileError("read", name, err)
	}
	tidy, err := syntax.Reader{Limits: a.readingLimits}.Format(&diag.File{Name: name, Text: text})
	if err != nil {
		return false, err
	}
	changed = tidy != text
	content := func(w io.Writer) error {
		_, err := io.WriteString(w, savedLike(data, tidy))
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

// savedLike gives text the line ends and the UTF-8 byte-order mark of the original.
func savedLike(original []byte, text string) string {
	const byteOrderMark = "\uFEFF"
	if bytes.Contains(original, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(original, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	return text
}
