package page

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// usualPlaces lists where a browser is looked for: on PATH, and then where its installers put it.
func usualPlaces(system string, env func(string) string) []string {
	places := []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"}
	below := func(folders []string, programs ...string) {
		for _, program := range programs {
			for _, folder := range folders {
				if folder != "" {
					places = append(places, filepath.Join(folder, program))
				}
			}
		}
	}
	switch system {
	case "darwin":
		below([]string{"/", env("HOME")},
			"Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
			"Applications/Chromium.app/Contents/MacOS/Chromium",
			"Applications/Google Chrome Canary.app/Contents/MacOS/Google Chrome Canary")
	case "windows":
		below([]string{env("ProgramFiles"), env("ProgramFiles(x86)"), env("LocalAppData")},
			"Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe", "Google/Chrome SxS/Application/chrome.exe")
	default:
		places = append(places, "/opt/google/chrome/chrome")
	}
	return places
}

func find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("there is no browser at %s; give --browser the path of Chromium or Chrome", path)
		}
		return found, nil
	}
	for _, name := range usualPlaces(runtime.GOOS, os.Getenv) {
		if found, err := exec.LookPath(name); err == nil {
			return found, nil
		}
	}
	return "", errors.New("a URL needs Chromium or Chrome, and none is on PATH or in the usual places; " +
		"install one (on Debian: apt install chromium), or pass --browser PATH")
}
