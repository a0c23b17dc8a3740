package firecrawl

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"net/http"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/web/identity"
)

func (f Format) viewport() image.Point {
	return cmp.Or(image.Pt(f.Viewport.Width, f.Viewport.Height), identity.DefaultViewport)
}

// screenshot returns a data: URL.
func (f Format) screenshot(ctx context.Context, page *crawl.Page) (string, error) {
	encoded, err := page.Screenshot(ctx, nothing, "href", nil)
	if err == nil && (!f.FullPage || f.Quality != nil) {
		encoded, err = f.reshape(encoded)
	}
	return "data:" + http.DetectContentType(encoded) + ";base64," + base64.StdEncoding.EncodeToString(encoded), err
}

// reshape takes a PNG of the whole page.
func (f Format) reshape(encoded []byte) ([]byte, error) {
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	if !f.FullPage {
		screen := image.NewRGBA(image.Rectangle{Max: f.viewport()}.Intersect(picture.Bounds()))
		draw.Draw(screen, screen.Rect, picture, image.Point{}, draw.Src)
		picture = screen
	}
	var out bytes.Buffer
	if f.Quality != nil {
		err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: *f.Quality})
	} else {
		err = png.Encode(&out, picture)
	}
	return out.Bytes(), err
}
