package flagnames

import (
	"testing"

	"github.com/yoink-browser/yoink/crawl"
)

func TestTranslate(t *testing.T) {
	for message, want := range map[string]string{
		"Options.MaxDepth -1 is negative":                            "--depth -1 is negative",
		"raise Options.MaxPageSize or Options.MaxPages.":             "raise --max-page-size or --max-pages.",
		"Options.Scroll, Options.Click (Identity.Proxy)":             "--scroll, --click (--proxy)",
		"sign in with browser.Login, then set Identity.StorageState": "sign in with `yoink-browser login`, then set --storage-state",
	} {
		if got := Translate(message); got != want {
			t.Errorf("%q became %q, want %q", message, got, want)
		}
	}
	for _, message := range []string{"https://a.example/Options.Path", "https://a.example/#Options.Rate", "MyOptions.Rate", "Options.Rates", "open Options.Path.html"} {
		if got := Translate(message); got != message {
			t.Errorf("%q became %q", message, got)
		}
	}
}

func TestTranslateRecordLeavesTheOriginalAndThePagesText(t *testing.T) {
	record := &crawl.Record{Text: "Options.Timeout", Error: "raise Options.Timeout"}
	if got := TranslateRecord(record); got.Error != "raise --timeout" || got.Text != record.Text || record.Error != "raise Options.Timeout" {
		t.Errorf("%+v became %+v", record, got)
	}
}
