package sqlite

import (
	"path/filepath"
	"testing"

	"github.com/yoink-browser/yoink/internal/engine/store/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, false, func(t *testing.T) storetest.Opener {
		path := filepath.Join(t.TempDir(), "crawl.db")
		return func() *storetest.Driver {
			q, err := Open(t.Context(), path)
			return storetest.Drive(t, q, err)
		}
	})
}
