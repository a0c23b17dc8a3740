//go:build !linux

package main

import "log"

func main() { log.Fatal("serve measures processes through /proc, so it needs Linux") }
