package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/query/report"
	"github.com/savant/savant/internal/table/write"
)

// The two formats that each command writes in a way of its own. The others hold tables.
const (
	textFormat = "text"
	jsonFormat = "json"
)

const (
	sheetHint   = "every spreadsheet opens .xlsx and .csv"
	pictureHint = "for a chart, write `--plot FILE.svg`"
	pageHint    = "write .html, which a browser can print and a word processor opens"
)

// otherFormats holds the fix for files that would not open if they held plain text.
var otherFormats = map[string]string{
	".xls": sheetHint, ".ods": sheetHint, ".svg": pictureHint, ".png": pictureHint, ".jpg": pictureHint, ".pdf": pageHint, ".docx": pageHint,
}

// outputFlags say where a result goes, and in what format.
type outputFlags struct {
	formats []write.Format // those on offer
	name    string
	path    string
	look    write.Look

	isSampled bool // so that a table may hold estimates
}

// register offers the named formats, or all of them if none is named.
func (f *outputFlags) register(cmd *cobra.Command, only ...string) {
	f.registerFormat(cmd, only...)
	cmd.Flags().StringVar(&f.path, "out", "", "write to a `FILE`, by default in the format that its name suggests")
}

func (f *outputFlags) registerFormat(cmd *cobra.Command, only ...string) {
	var names []string
	for _, format := range write.Formats() {
		if len(only) == 0 || slices.Contains(only, format.Name) {
			f.formats, names = append(f.formats, format), append(names, format.Name)
		}
	}
	choices := diag.Join(names, "or")
	cmd.Flags().Var(&parsedFlag{"FORMAT", "", func(text string) error {
		text = strings.ToLower(text)
		for _, format := range f.formats {
			if format.Name == text || slices.Contains(format.Extensions, "."+text) {
				f.name = format.Name
				return nil
			}
		}
		return errors.New(choices)
	}}, "format", choices)
	completeFlag(cmd, "format", fixed(names...))
}

func (f *outputFlags) format() write.Format {
	extension := strings.ToLower(filepath.Ext(f.path))
	for _, format := range f.formats {
		if format.Name == f.name || f.name == "" && slices.Contains(format.Extensions, extension) {
			return f.marking(format)
		}
	}
	return f.formats[0]
}

func (f *outputFlags) marking(format write.Format) write.Format {
	if f.isSampled {
		return format.MarkingEstimates()
	}
	return format
}

// view is a result in each shape that a format may want. Text and JSON fall back on the table.
type view struct {
	text     func(p *printer)
	json     func() any
	longJSON func(w io.Writer) error // in place of json, for what may be too long to hold
	table    func(audience write.Audience) *write.Table
	whole    func(w io.Writer, options write.Options) error // in place of all those, for what writes every format itself
	isOwn    ownForm                                        // for a text that is no report; or nil
	code     *sourceCode                                    // the kind of program that text prints, or nil
}

// present writes a view where the flags say. It will not write over a file that has been read, or other work of the user's.
func (a *app) present(ctx context.Context, f *outputFlags, v view) error {
	if f.path == "" || f.path == "-" {
		if format := f.format(); format.IsBinary && a.stdout.isTerminal {
			return mistake("%s is not text, so a terminal cannot show it", format.Name).WithHint("name a file, as in `--out table.%s`", format.Name)
		}
		return v.write(a.stdout, a.stdout.palette, f)
	}
	if hint := otherFormats[strings.ToLower(filepath.Ext(f.path))]; hint != "" && f.name == "" {
		return mistake("cannot write %s in the format that its name suggests", f.path).WithHint("%s", hint)
	}
	target, _ := os.Stat(f.path) // nil if there is no such file, which is then the same as no other
	for _, file := range []*os.File{os.Stdout, os.Stderr} {
		// A name such as /dev/stdout may lead to a log, which must not be replaced.
		if info, _ := file.Stat(); os.SameFile(info, target) {
			return v.write(namedWriter{file, f.path}, palette{}, f)
		}
	}
	isOwn := v.isOwn
	if v.code != nil {
		isOwn = v.code.isOwn
	} else if isOwn == nil {
		isOwn = ownResult(f.path, f.format())
	}
	if err := cmp.Or(a.refuseSource(f.path, a.filesRead), refuseForeign(f.path, isOwn)); err != nil {
		return err
	}
	if v.code != nil {
		var p printer
		v.text(&p)
		return a.replaceOutput(ctx, f.path, writing([]byte(v.code.sealed(p.String()))))
	}
	return a.replaceOutput(ctx, f.path, func(w io.Writer) error { return v.write(w, palette{}, f) })
}

func (v view) write(w io.Writer, colours palette, f *outputFlags) error {
	format := f.format()
	options := write.Options{Emphasis: colours.bold, Look: f.look}
	switch {
	case v.whole != nil:
		return v.whole(w, options)
	case format.Name == textFormat && v.text != nil:
		p := printer{palette: colours}
		v.text(&p)
		_, err := io.WriteString(w, p.String())
		return err
	case format.Name == jsonFormat && v.longJSON != nil:
		return v.longJSON(w)
	case format.Name == jsonFormat && v.json != nil:
		_, err := w.Write(report.Encode(v.json()))
		return err
	}
	return format.Write(w, v.table(format.Audience), options)
}
