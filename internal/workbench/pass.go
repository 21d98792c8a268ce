package workbench

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"toolpact/internal/data/atomicfile"
	"toolpact/internal/data/value"
)

// pass is how the person is known. The token travels in the fragment of the URL
// that the terminal shows, and in no response and no file.
type pass struct {
	token string
	memory
}

// memory is what lets an open page carry on after a restart: the port, and the digests of recent tokens.
type memory struct {
	Port   uint16   `json:"port"`
	Tokens []issued `json:"tokens"`
}

type issued struct {
	Digest string    `json:"digest"`
	At     time.Time `json:"at"`
}

const tokenLife = 12 * time.Hour

func (p *pass) admits(token string) bool {
	digest := value.Str(token).Digest()
	return slices.ContainsFunc(p.Tokens, func(t issued) bool { return t.Digest == digest })
}

// memoryPath is "" where the user has no cache.
func memoryPath(contract string) string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	absolute, _ := filepath.Abs(contract)
	return filepath.Join(cache, "toolpact", "workbench-"+value.Str(absolute).Digest()[:16]+".json")
}

// Listen opens a port on loopback. For 0, that is the one of the last time if it is free.
func (w *Workbench) Listen(port uint16) (net.Listener, error) {
	path := memoryPath(w.opts.Spec.Contract)
	// Without a memory, the person only has to open the new address.
	written, _ := os.ReadFile(path)
	parsed, _ := value.ParseJSON(string(written))
	last, _ := value.To[memory](parsed)

	listen := func(port uint16) (net.Listener, error) { return net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port)) }
	listener, err := listen(cmp.Or(port, last.Port))
	if err != nil && port == 0 {
		listener, err = listen(0)
	}
	if err != nil {
		return nil, err
	}
	p := &w.pass
	p.token, p.Port = rand.Text(), listener.Addr().(*net.TCPAddr).AddrPort().Port()
	if p.Port == last.Port {
		p.Tokens = slices.DeleteFunc(last.Tokens, func(t issued) bool { return time.Since(t.At) > tokenLife })
	}
	p.Tokens = append(p.Tokens, issued{value.Str(p.token).Digest(), time.Now()})
	if path != "" {
		_ = atomicfile.WriteString(path, value.From(p.memory).String())
	}
	return listener, nil
}

// URL is the address for the person, with their token.
func (w *Workbench) URL() string {
	return fmt.Sprintf("http://127.0.0.1:%d/#%s", w.pass.Port, w.pass.token)
}
