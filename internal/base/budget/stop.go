package budget

import "github.com/savant/savant/internal/base/diag"

// CatchStop, when deferred, turns the panic by which a Meter ends some work into its error.
func CatchStop(err *error) {
	switch stop := recover().(type) {
	case nil:
	case *Stop:
		*err = stop.Cause
		if stop.Cause == nil {
			*err = (&diag.Error{Message: stop.Message, Cause: stop}).WithRemedy(diag.Raise(stop.Limit))
		}
	default:
		panic(stop)
	}
}
