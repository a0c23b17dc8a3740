package crawl

import (
	"context"
	"io"
	"net/http"

	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/internal/visit"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/identity"
	"github.com/yoink-browser/yoink/load"
)

// A pageLoader is the side of a load.Loader that is behind its backstage door.
type pageLoader interface {
	Visit(ctx context.Context, request *extract.Request, terms visit.Terms, read func(*load.Page) error) error
	Resource(ctx context.Context, url string, guard visit.Guard, read func(status int, header http.Header, body io.Reader) error) error
	Hurry(visit.Urgency)
	Identity() *identity.Identity
	Mount(*folder.Server)
}
