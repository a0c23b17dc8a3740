// Package promises tests that Go programs written against the release still compile.
//
// testdata/api has the release's exported declarations, as Go without function bodies. A blank field stands for
// unexported ones: it is an int if values of the type can be compared. These files change only at a new release.
//
// The release's flags, outputs and checkpoints are tested in cmd/yoink-browser/release_test.go.
package promises
