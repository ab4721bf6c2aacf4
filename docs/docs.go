// Package docs holds the manual, for the calculator's page and for editors.
package docs

import "embed"

// FS holds the manual's pages, in Markdown.
//
//go:embed *.md */*.md
var FS embed.FS

// Words is the page that lists the language's words. It stands apart so that the WebAssembly need not hold the others.
//
//go:embed reference/words.md
var Words string
