package diag

// Catch runs work in which mistakes unwind by panic, and returns the one that ends it, if one does. Any other panic goes on.
func Catch(work func()) (mistake *Error) {
	defer func() {
		problem := recover()
		mistake, _ = problem.(*Error)
		if problem != nil && mistake == nil {
			panic(problem)
		}
	}()
	work()
	return nil
}
