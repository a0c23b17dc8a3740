package usage

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

const (
	burnVariable = "USAGE_TEST_BURN"
	burnTime     = 300 * time.Millisecond
	burnBytes    = 64 << 20
)

// TestMain doubles as the program that is measured.
func TestMain(m *testing.M) {
	if os.Getenv(burnVariable) == "" {
		os.Exit(m.Run())
	}
	held := make([]byte, burnBytes)
	for threadCPU() < burnTime {
		for i := range held {
			held[i]++
		}
	}
}

func burner(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script, os.Args[0])
	cmd.Env = append(os.Environ(), burnVariable+"=1")
	return cmd
}

func TestAnOrphansTimeCounts(t *testing.T) {
	used, err := Run(burner(`"$0" &`))
	if err != nil || used.CPU < burnTime/2 {
		t.Errorf("got %v of CPU time and the error %v", used.CPU, err)
	}
}

func TestGrandchildrensMemoryAddsUp(t *testing.T) {
	used, err := Run(burner(`"$0" & "$0" & wait`))
	if err != nil || used.PeakMemory < burnBytes*3/2 {
		t.Errorf("got a peak of %d bytes and the error %v", used.PeakMemory, err)
	}
}
