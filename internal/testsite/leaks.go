package testsite

import "go.uber.org/goleak"

// Unending are the goroutines that libraries keep for the life of the process.
var Unending = []goleak.Option{goleak.IgnoreAnyFunction("github.com/dlclark/regexp2/v2.runClock")}
