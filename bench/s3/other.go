//go:build !linux

package main

import "log"

func main() { log.Fatal("this benchmark reads a process's peak memory as Linux reports it") }
