package output

// An EarlyStop is the error of a run that has written every record that it has, so that its output is worth having where there is no earlier one.
type EarlyStop struct{ Err error }

func (e *EarlyStop) Error() string { return e.Err.Error() }
func (e *EarlyStop) Unwrap() error { return e.Err }
