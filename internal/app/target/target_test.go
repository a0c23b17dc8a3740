package target

import "testing"

func TestBareHostsAreToldFromFiles(t *testing.T) {
	for written, want := range map[string]string{
		"shop.example": "https://shop.example/", "localhost:8080/a": "https://localhost:8080/a", "[::1]:81": "https://[::1]:81/",
		"HTTP://Shop.example/a.html": "http://shop.example/a.html", "shop.example/a.html": "https://shop.example/a.html",
		"a.html": "a.html", "./build": "./build", "build": "build",
	} {
		if got := Parse(written).Name; got != want {
			t.Errorf("%s is read as %s, want %s", written, got, want)
		}
	}
}
