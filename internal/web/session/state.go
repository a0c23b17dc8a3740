package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A State is a login. Its JSON form is Playwright's storage state.
type State struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// A Cookie is one cookie as a browser keeps it.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Domain starts with a dot if the cookie goes to subdomains too.
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since 1970, or -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	// SameSite is "Strict", "Lax", "None", or empty if the cookie did not say.
	SameSite string `json:"sameSite,omitempty"`
	// PartitionKey is the scheme and site of the top-level pages on which a partitioned cookie is sent.
	PartitionKey string `json:"partitionKey,omitempty"`
}

// An Origin is the storage of one scheme://host[:port].
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// SessionStorage is our addition to the format. Playwright passes over it.
	SessionStorage []Item `json:"sessionStorage,omitempty"`
}

// An Item is one entry of storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// WriteFile replaces the file at path in one step with one that only its owner can read.
func (s State) WriteFile(path string) error {
	data, err := json.MarshalIndent(s.forPlaywright(), "", "  ")
	if err == nil {
		err = replaceFile(path, append(data, '\n'))
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// forPlaywright returns a copy as Playwright writes it: no list is null, and Chromium's default SameSite is spelt out.
func (s State) forPlaywright() State {
	out := State{Cookies: append([]Cookie{}, s.Cookies...), Origins: append([]Origin{}, s.Origins...)}
	for i, c := range out.Cookies {
		out.Cookies[i].SameSite = cmp.Or(c.SameSite, "Lax")
	}
	for i, o := range out.Origins {
		out.Origins[i].LocalStorage = append([]Item{}, o.LocalStorage...)
	}
	return out
}

func replaceFile(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// Renaming over a device such as /dev/stdout would replace the device.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, 0o600)
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*") // mode 0600
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
