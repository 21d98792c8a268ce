package source

import "testing"

func TestRedacted(t *testing.T) {
	for given, want := range map[string]string{
		"contracts/a@b?.yaml":                    "contracts/a@b?.yaml",
		"http://localhost:3000/@ann#/cart":       "http://localhost:3000/@ann#/cart",
		"https://ann:p@ss@shop.test/?t=s&n=2":    "https://shop.test/?t=...&n=...",
		"https://token@shop.test?token&dG9rZQ==": "https://shop.test",
		"https://ann:pa/s#s@shop.test/":          "https://shop.test/",
		"https://shop.test/#access_token=s":      "https://shop.test/",
		"https://shop.test/#/cart?token=s":       "https://shop.test/#/cart",
	} {
		if got := Redacted(given); got != want || Redacted(got) != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func TestRedactedIn(t *testing.T) {
	for given, want := range map[string]string{
		`http://a:b@x.test/?t=s: Get "HTTP://a:b@x.test/#t=s".`: `http://x.test/?t=...: Get "HTTP://x.test/".`,
		"http://x.test/?t=...: it failed":                       "http://x.test/?t=...: it failed",
		"start it with http:// or https://, as here":            "start it with http:// or https://, as here",
	} {
		if got := RedactedIn(given); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestASchemeMayBeInCapitals(t *testing.T) {
	if got := Redacted("HTTP://ann:hush@example.com/"); got != "HTTP://example.com/" {
		t.Errorf("got %s", got)
	}
}
