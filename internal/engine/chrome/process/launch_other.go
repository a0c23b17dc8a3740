//go:build !unix

package process

import "os/exec"

// ownProcessGroup has nothing to do on Windows, where Chromium keeps its children in a job that ends with it.
func ownProcessGroup(*exec.Cmd) {}
