package page

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestAnInstallForOneUserIsFound(t *testing.T) {
	env := func(name string) string { return map[string]string{"HOME": "/home", "LocalAppData": "/local"}[name] }
	for system, want := range map[string]string{
		"darwin":  "/home/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"windows": "/local/Google/Chrome/Application/chrome.exe",
	} {
		places := usualPlaces(system, env)
		// A variable that is not set must not make the working folder a place to run programs from.
		isRelative := func(place string) bool { return !filepath.IsAbs(place) && filepath.Base(place) != place }
		if !slices.Contains(places, filepath.FromSlash(want)) || slices.ContainsFunc(places, isRelative) {
			t.Errorf("%s: got %q", system, places)
		}
	}
}
