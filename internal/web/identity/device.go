package identity

import (
	"cmp"
	"fmt"
	"image"
	"strings"

	"golang.org/x/text/language"
)

// mostViewportSide is that of an 8K screen.
const mostViewportSide = 7680

// DefaultViewport is in pixels.
var DefaultViewport = image.Pt(1280, 720)

// A Device is how the visitor's browser is set up.
type Device struct {
	// Languages is the browser's setting, and AcceptLanguage the header that it makes of that.
	Languages, AcceptLanguage string
	Viewport                  image.Point
}

func deviceOf(config Config) (Device, error) {
	languages, size := config.Languages, cmp.Or(config.Viewport, DefaultViewport)
	if len(languages) == 0 {
		languages = []string{"en-US", "en"}
	}
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > mostViewportSide {
		return Device{}, fmt.Errorf("the viewport is %d by %d: each side must be from 1 to %d", size.X, size.Y, mostViewportSide)
	}
	var tags, weighted []string
	for i, written := range languages {
		tag, err := language.Raw.Parse(written)
		if err != nil {
			return Device{}, fmt.Errorf("%.40q is not a language such as de or pt-BR", written)
		}
		tags = append(tags, tag.String())
		weighted = append(weighted, strings.TrimSuffix(fmt.Sprintf("%s;q=%g", tag, float32(max(10-i, 1))/10), ";q=1"))
	}
	return Device{strings.Join(tags, ","), strings.Join(weighted, ","), size}, nil
}
