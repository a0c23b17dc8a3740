package load

import (
	"github.com/yoink-browser/yoink/internal/backstage"
	"github.com/yoink-browser/yoink/internal/web/folder"
	"github.com/yoink-browser/yoink/internal/web/identity"
)

type crawlDoor = backstage.Door[crawlLoader]

// A crawlLoader is a Loader with the methods that only package crawl and the command need.
type crawlLoader struct{ *Loader }

// Identity returns the loader's cookies and headers.
func (l crawlLoader) Identity() *identity.Identity { return l.identity }

// Mount serves a folder in place of its published origin.
func (l crawlLoader) Mount(server *folder.Server) { l.folder = server }
