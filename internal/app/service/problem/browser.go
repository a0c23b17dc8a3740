package problem

import (
	"errors"

	"github.com/yoink-browser/yoink/internal/engine/chrome/process"
)

// AsLostBrowser has the work tried again if the browser died as it started. Other errors stay as they are.
func AsLostBrowser(err error) error {
	if failed, is := errors.AsType[*process.StartError](err); is && failed.Passing {
		return process.ErrLost
	}
	return err
}
