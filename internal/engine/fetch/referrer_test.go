package fetch

import "testing"

func TestReferer(t *testing.T) {
	const page, whole, origin = "https://ann:pw@shop.example/a?key=1#top", "https://shop.example/a?key=1", "https://shop.example/"
	for policy, want := range map[string][3]string{
		"":            {whole, origin, ""},
		"unsafe-url":  {whole, origin, ""},
		"origin":      {origin, origin, ""},
		"same-origin": {whole, "", ""},
		"no-referrer": {"", "", ""},
	} {
		for i, to := range []string{"https://shop.example/b", "https://cdn.shop.example/", "http://shop.example/"} {
			if got := (Referrer{page, policy}).For(to); got != want[i] {
				t.Errorf("with %q, %s gets %q, want %q", policy, to, got, want[i])
			}
		}
	}
	if got := ReferrerPolicy([]string{"origin, Same-Origin, later-invention", ""}); got != "same-origin" {
		t.Errorf("the last valid policy is %q", got)
	}
}
