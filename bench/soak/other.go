//go:build !linux

package main

import "log"

func main() { log.Fatal("soak measures processes through /proc, so it needs Linux") }
