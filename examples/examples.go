// Package examples holds the worked problems, for the manual in the calculator's page.
package examples

import "embed"

// FS holds each problem as NAME.savant.
//
//go:embed *.savant
var FS embed.FS
