//go:build js && wasm && !full

package main

import "github.com/savant/savant/internal/web/api"

var part = api.Calculating
