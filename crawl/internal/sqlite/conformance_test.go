package sqlite

import (
	"path/filepath"
	"testing"

	"github.com/yoink-browser/yoink/crawl/internal/queuetest"
)

func TestConformance(t *testing.T) {
	queuetest.Run(t, func(t *testing.T) queuetest.Opener {
		path := filepath.Join(t.TempDir(), "crawl.db")
		return func() *queuetest.Driver {
			q, err := Open(t.Context(), path)
			return queuetest.Drive(t, q, err)
		}
	})
}
