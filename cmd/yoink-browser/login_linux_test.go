package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

// startDisplay returns the DISPLAY of a new X server.
func startDisplay(t *testing.T) string {
	server := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	output, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait() // it was told to end
	})
	number, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	return ":" + strings.TrimSpace(number)
}

func TestLoginInARealWindow(t *testing.T) {
	t.Parallel()
	display := startDisplay(t)
	for _, end := range []string{"Enter", "window"} {
		t.Run(end, func(t *testing.T) {
			site := New(t, Pages{
				// The page reports once its storage has been read, since that is lost with the window.
				"/login": Reply(200, App("", `localStorage.token = "t1";
					const entries = Object.entries;
					Object.entries = (object) => { if (object === localStorage) get("/signed-in"); return entries(object) }`),
					"Set-Cookie", "session=s1; HttpOnly"),
				"/": By(func(r *http.Request) any {
					return App("", `link("/`+r.Header.Get("Cookie")+`/" + localStorage.token)`)
				}),
			})
			state := filepath.Join(t.TempDir(), "state.json")
			command := subprocess(t, "login", site.URL+"/login", "-o", state)
			command.Env, command.Stderr = append(command.Env, "DISPLAY="+display), t.Output()
			keyboard, err := command.StdinPipe()
			must(t, err)
			must(t, command.Start())
			await(t, "the login", func() bool { return len(site.Hits("/signed-in")) > 1 })
			if end == "Enter" {
				_, err = io.WriteString(keyboard, "\n")
				must(t, err)
			} else {
				user := exec.Command("xdotool", "search", "--sync", "--onlyvisible", "--name", "^app", "windowfocus", "--sync", "key", "--window", "0", "ctrl+shift+w")
				user.Env = command.Env
				must(t, user.Run())
			}
			must(t, command.Wait())
			if info, err := os.Stat(state); err != nil || info.Mode().Perm() != 0o600 {
				t.Errorf("others can read the state: %v, %v", info, err)
			}
			call(t, "extract", "-f", "urls", "--storage-state", state, site.URL).want(t, 0).wantLines(t, site.URL+"/session=s1/t1")
		})
	}
}
