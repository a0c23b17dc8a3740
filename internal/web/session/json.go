package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

func parseJSON(text string) (State, error) {
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); errors.As(err, &syntax) {
		// The decoder's own message quotes the file.
		return State{}, fmt.Errorf("line %d: the JSON is broken or cut short", lineAt(text, syntax.Offset-1))
	}
	p := jsonParser{text: text, decoder: json.NewDecoder(strings.NewReader(text))}
	if err := p.file(); err != nil {
		return State{}, fmt.Errorf("line %d: %w", lineAt(text, p.offset), err)
	}
	return p.state, nil
}

func lineAt(text string, offset int64) int {
	return 1 + strings.Count(text[:max(offset, 0)], "\n")
}

// A jsonParser walks valid JSON entry by entry, so that an error can name its line.
type jsonParser struct {
	text    string
	decoder *json.Decoder
	offset  int64 // of the entry being read
	state   State
}

func (p *jsonParser) file() error {
	if strings.HasPrefix(strings.TrimSpace(p.text), "[") {
		return p.list(p.cookie)
	}
	if _, err := p.decoder.Token(); err != nil {
		return err
	}
	lists := map[string]func() error{"cookies": p.cookie, "origins": p.origin}
	found := false
	for p.decoder.More() {
		key, err := p.decoder.Token()
		if err != nil {
			return err
		}
		if entry := lists[strings.ToLower(fmt.Sprint(key))]; entry != nil {
			found, err = true, p.list(entry)
		} else {
			err = p.decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if found {
		return nil
	}
	p.decoder = json.NewDecoder(strings.NewReader(p.text))
	if p.cookie() != nil {
		return errors.New(`want a list of cookies, each with a name, value and domain, or an object with "cookies"`)
	}
	return nil
}

func (p *jsonParser) list(entry func() error) error {
	p.offset = p.decoder.InputOffset()
	open, err := p.decoder.Token()
	if err != nil || open == nil {
		return err
	}
	if open != json.Delim('[') {
		return errors.New("want a list")
	}
	for p.decoder.More() {
		p.offset = int64(len(p.text) - len(strings.TrimLeft(p.text[p.decoder.InputOffset():], ", \t\n")))
		if err := entry(); err != nil {
			return err
		}
	}
	_, err = p.decoder.Token()
	return err
}

func (p *jsonParser) origin() error {
	var o Origin
	if p.decoder.Decode(&o) != nil {
		return errors.New(`want "origin", and "localStorage" as a list of names and values that are strings`)
	}
	if o.Origin = weburl.Origin(o.Origin); o.Origin == "" {
		return errors.New(`"origin" is not a URL such as https://example.com`)
	}
	p.state.Origins = append(p.state.Origins, o)
	return nil
}

func (p *jsonParser) cookie() error {
	var e export
	p.decoder.UseNumber()
	if p.decoder.Decode(&e) != nil {
		return errors.New("want a cookie: an object with a name, value and domain")
	}
	cookie, err := e.cookie()
	if err == nil {
		p.state.Cookies = append(p.state.Cookies, cookie)
	}
	return err
}
