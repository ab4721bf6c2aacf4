// Package models holds the built-in models and their data.
package models

import "embed"

// FS holds each model as NAME.savant, with the rule files and tables that it reads.
//
//go:embed adventurequest crawl cryptids
var FS embed.FS

// Names lists the built-in models in alphabetical order.
// The files of rules that they use are not listed.
func Names() []string {
	return []string{
		"adventurequest/angel",
		"adventurequest/guest",
		"crawl/deep-dwarf",
		"crawl/portal-projectile",
		"crawl/spells-0.16",
		"crawl/spells-0.34",
		"crawl/spells-wiki",
		"cryptids/skilling",
	}
}
