// Package e2e tests the yoink-browser command, as a user runs it, on apps made with real frameworks.
//
// The apps are in testdata/apps. The tests install and build them when they have changed, and so need npm and a browser.
package e2e
