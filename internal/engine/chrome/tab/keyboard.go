package tab

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
)

// A Key is a key of the keyboard, and the modifiers that are held with it.
type Key struct {
	code      rune
	modifiers int64
}

// The values are the protocol's.
const shift = 8

var modifiers = map[string]int64{"alt": 1, "control": 2, "ctrl": 2, "meta": 4, "shift": shift}

// ParseKey reads a character or a key's name, after any modifiers: a, Enter, Shift+Tab.
func ParseKey(source string) (key Key, err error) {
	name := source
	for {
		before, after, _ := strings.Cut(name, "+")
		held, isModifier := modifiers[strings.ToLower(before)]
		if !isModifier || after == "" {
			break
		}
		key.modifiers, name = key.modifiers|held, after
	}
	if utf8.RuneCountInString(name) == 1 {
		key.code, _ = utf8.DecodeRuneInString(name)
		return key, nil
	}
	for _, code := range slices.Sorted(maps.Keys(kb.Keys)) {
		if known := kb.Keys[code]; strings.EqualFold(known.Key, name) || strings.EqualFold(known.Code, name) && !known.Shift {
			key.code = code
			return key, nil
		}
	}
	return key, fmt.Errorf("%q is not a key: write one such as Enter, Tab, Escape, ArrowDown, Space or Control+a", source)
}

// Press presses a key on whatever has the focus.
func (t *Tab) Press(ctx context.Context, key Key) error {
	t.expectNavigation()
	for _, event := range kb.Encode(key.code) {
		switch event.Modifiers |= key.modifiers; {
		case event.Type == "char":
			continue
		// With its text on the key itself, a page that cancels the key also cancels the character.
		case event.Type == "keyDown" && key.modifiers&^shift == 0:
			if event.Text = string(key.code); kb.Keys[key.code] != nil && !kb.Keys[key.code].Print {
				event.Text = ""
			}
		}
		if err := send(ctx, t.root, input.DispatchKeyEvent, *event); err != nil {
			return staleOr(ctx, err)
		}
	}
	return nil
}

// Type puts text in place of what is selected in the frame's focused field.
func (t *Tab) Type(ctx context.Context, f *Frame, text string) error {
	if text == "" {
		return t.Press(ctx, Key{code: '\b'})
	}
	return staleOr(ctx, send(ctx, t.sessionOf(f), input.InsertText, input.InsertTextParams{Text: text}))
}

func (t *Tab) sessionOf(f *Frame) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return f.session
}

// RunScript runs the body of an async function in the page's own world, and waits for it. It returns its result if that is a string.
func (t *Tab) RunScript(ctx context.Context, body string) (text string, err error) {
	t.expectNavigation()
	result, err := run(ctx, t.root, 0, "(async () => {\n"+body+"\n})().then((result) => typeof result === 'string' ? result : '')")
	if err != nil {
		return "", staleOr(ctx, err)
	}
	err = json.Unmarshal(result.Value, &text)
	return text, err
}
