package extract

import (
	"encoding/json"
	"net/http"
	"reflect"
	"testing"
)

func TestRequestJSON(t *testing.T) {
	r := Request{
		URL: site + "/?a&b", UniqueKey: "k", Method: "POST", Headers: http.Header{"X-A": {"1"}}, Payload: "<p>", Label: "l",
		UserData: json.RawMessage(`{"z":9007199254740993,"a":"&"}`), Text: "t", Rel: "next", Source: "s",
	}
	const want = `{"url":"https://example.com/?a&b","unique_key":"k","method":"POST","headers":{"X-A":"1"},"payload":"<p>",` +
		`"label":"l","user_data":{"z":9007199254740993,"a":"&"},"text":"t","rel":"next","source":"s"}`
	if got, err := r.MarshalJSON(); string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
	for _, r := range []Request{r, {Headers: http.Header{}}, {Headers: http.Header{}, Payload: "\xff\x00"}} {
		data, err := r.MarshalJSON()
		if err != nil {
			t.Fatal(err)
		}
		var back Request
		if err := json.Unmarshal(data, &back); err != nil || !reflect.DeepEqual(back, r) {
			t.Errorf("%s came back as %+v, %v", data, back, err)
		}
	}
}

func TestNewRequest(t *testing.T) {
	got, err := NewRequest(" HTTPS://Example.com?b&a#c")
	want := &Request{URL: site + "/?b&a#c", UniqueKey: site + "/?a&b", Method: "GET", Headers: http.Header{}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, url := range []string{"", "example.com", "localhost:8080", "file:///a"} {
		if _, err := NewRequest(url); err == nil {
			t.Errorf("%q was accepted", url)
		}
	}
}

func TestCloneSharesNothing(t *testing.T) {
	r := &Request{Headers: http.Header{"A": {"1"}}, UserData: json.RawMessage("1")}
	clone := r.Clone()
	clone.Headers["A"][0], clone.UserData[0] = "2", '2'
	if r.Headers.Get("A") != "1" || string(r.UserData) != "1" {
		t.Errorf("the original is now %+v", r)
	}
}
