package console

import (
	"fmt"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// HasBar reports whether progress is shown as a bar.
func (c *Console) HasBar() bool { return IsTerminal(c.w) && !c.options.Quiet && !c.options.JSON }

// DrawBar shows or updates the bar.
func (c *Console) DrawBar(done, total int, description string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The total grows as links are found, so the bar counts thousandths, and stops short of the last, at which it would end.
	const whole = 1000
	if c.bar == nil {
		c.bar = progressbar.NewOptions(whole, progressbar.OptionSetWriter(c.w), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	_ = c.bar.Set(min(whole*done/max(total, 1), whole-1)) // it is within range
	// A line that wraps can't be drawn over.
	const besideDescription = 32
	if file, is := c.w.(*os.File); is {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > besideDescription {
			description = fmt.Sprintf("%.*s", width-besideDescription, description)
		}
	}
	c.bar.Describe(description)
}

// RemoveBar clears the bar's line.
func (c *Console) RemoveBar() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear() // there is nowhere to report it
		c.bar = nil
	}
}
