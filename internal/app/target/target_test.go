package target

import "testing"

func TestBareHostsAreToldFromFiles(t *testing.T) {
	for written, want := range map[string]string{
		"shop.example": "https://shop.example/", "localhost:8080/a": "http://localhost:8080/a", "[::1]:81": "http://[::1]:81/",
		"127.0.0.2:3000?a": "http://127.0.0.2:3000/?a", "ann:pw@App.localhost": "http://ann:pw@app.localhost/", "0.0.0.0:81": "http://0.0.0.0:81/",
		"localhost:443": "https://localhost/", "localhost.example": "https://localhost.example/", "shop.example/@localhost": "https://shop.example/@localhost",
		"HTTP://Shop.example/a.html": "http://shop.example/a.html", "shop.example/a.html": "https://shop.example/a.html",
		"a.html": "a.html", "./build": "./build", "build": "build",
	} {
		if got := Parse(written).Name; got != want {
			t.Errorf("%s is read as %s, want %s", written, got, want)
		}
	}
}
