// Package promises tests that Go programs written from a release's docs still compile.
//
// testdata/api has the latest release's exported declarations, as Go without function bodies. A blank field stands for
// unexported ones: it is an int if values of the type can be compared. testdata/shown.txt has the names that
// the release's docs and examples showed, and only those are guarded. These files change only at a new release,
// by `go test ./internal/promises -release`. A new package first needs a file with its package clause.
//
// Released flags, outputs, checkpoints and jobs are tested in the files named release_test.go.
package promises
