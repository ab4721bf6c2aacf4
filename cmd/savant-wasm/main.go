//go:build js && wasm

// Savant-wasm is the calculator's engine for a web worker. It defines one
// function, savantAnswer(request, reply), which calls reply with the answer.
// It only calculates, unless the build tag `full` gives it every operation and the library for workbooks.
package main

import (
	"context"
	"runtime/debug"
	"syscall/js"

	"github.com/savant/savant/internal/web/api"
)

func main() {
	limits := api.DefaultLimits
	debug.SetMemoryLimit(limits.EngineMemory() / 2) // the page ends a worker that takes all of it, and memory is never given back
	engine := api.NewEngine(limits, part())
	js.Global().Set("savantAnswer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		request, reply := args[0].String(), args[1]
		// The work may wait on a timer, which a call from JavaScript must not.
		go func() { reply.Invoke(string(engine.Handle(context.Background(), []byte(request)))) }()
		return nil
	}))
	select {}
}
