package page

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// storageState is a signed-in browser, as Playwright saves it.
type storageState struct {
	Cookies []struct {
		Name     string  `json:"name"`
		Value    string  `json:"value"`
		Domain   string  `json:"domain"`
		Path     string  `json:"path"`
		Expires  float64 `json:"expires"`
		HTTPOnly bool    `json:"httpOnly"`
		Secure   bool    `json:"secure"`
		SameSite string  `json:"sameSite"`
	} `json:"cookies"`
	Origins []storedOrigin `json:"origins"`
}

type storedOrigin struct {
	Origin       string       `json:"origin"`
	LocalStorage *value.Value `json:"localStorage"`
	IndexedDB    *value.Value `json:"indexedDB"`
}

// readStorageState repeats no part of the file in an error, since it holds secrets.
func readStorageState(path string) (state storageState, err error) {
	if path == "" {
		return state, nil
	}
	f, err := source.Load(source.Disk{}, path)
	if err != nil {
		return state, err
	}
	if state, err = value.To[storageState](f.Root); err != nil || f.Root.Pick("cookies", "origins").Len() == 0 {
		return state, f.Problem(f.Root.Pos(), `this is no storage state; it needs "cookies" and "origins", as Playwright's storageState writes them`)
	}
	if slices.ContainsFunc(state.Origins, func(o storedOrigin) bool { return o.IndexedDB.Len() > 0 }) {
		return state, f.Problem(f.Root.KeyPos("origins"), "a sign-in that is kept in IndexedDB cannot be restored; sign in with a case's setup, or with headers")
	}
	return state, nil
}

func (s storageState) cookies() (all []*network.CookieParam) {
	for _, c := range s.Cookies {
		cookie := &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: network.CookieSameSite(c.SameSite),
		}
		if c.Expires > 0 {
			cookie.Expires = cdp.TimeSinceEpoch(c.Expires)
		}
		all = append(all, cookie)
	}
	return all
}

// localStorage returns the site's items. Those of the same host will do, so that the site can move to another port.
func (s storageState) localStorage(site *url.URL) *value.Value {
	items := value.EmptyArray
	for _, stored := range s.Origins {
		if stored.Origin == originOf(site) {
			return stored.LocalStorage.Or(items)
		}
		if parsed, err := url.Parse(stored.Origin); err == nil && parsed.Hostname() == site.Hostname() {
			items = stored.LocalStorage.Or(items)
		}
	}
	return items
}

// wipe makes the tab's next load that of a visitor who has never been on the site, and is signed in.
func (t *tab) wipe(ctx context.Context) (err error) {
	seed := t.site.signIn.localStorage(t.site.base)
	if (t.used || seed.Len() > 0) && !t.retire(ctx) {
		err = t.emptyStorage(ctx, seed)
	}
	if t.cachedData.Swap(false) {
		err = errors.Join(err, tell(ctx, t.top.session, network.ClearBrowserCache, cdp.Empty{}))
	}
	if t.used {
		err = errors.Join(err, tell(ctx, t.top.session, network.ClearBrowserCookies, cdp.Empty{}))
	}
	if cookies := t.site.signIn.cookies(); cookies != nil {
		err = errors.Join(err, tell(ctx, t.top.session, network.SetCookies, network.SetCookiesParams{Cookies: cookies}))
	}
	t.used = true
	t.read(func() { t.documentsAtWipe = t.documents })
	return err
}

// retire saves the load of a blank page, where the run has had one document and that has nothing under way.
func (t *tab) retire(ctx context.Context) bool {
	var isSimple bool
	t.read(func() {
		isSimple = t.used && t.documents == t.documentsAtWipe+1 && len(t.traffic.open) == 0 && !t.loading
	})
	if !isSimple {
		return false
	}
	retired, _ := t.top.ask(ctx, "retire", value.Str(blankPath)) // if it cannot, the long way is taken
	return retired.IsTrue()
}

// emptyStorage leaves the tab on a blank page of the site, whose storage holds only the seed.
func (t *tab) emptyStorage(ctx context.Context, seed *value.Value) error {
	origin := originOf(t.site.base)
	if _, err := t.navigate(ctx, origin+blankPath); err != nil {
		return err
	}
	const kinds = "indexeddb,cache_storage,file_systems,service_workers,storage_buckets,shared_storage"
	if err := tell(ctx, t.top.session, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin, StorageTypes: kinds}); err != nil {
		return err
	}
	_, err := t.top.evaluate(ctx, fmt.Sprintf(`((items) => {
		window.name = "";
		sessionStorage.clear();
		localStorage.clear();
		for (const { name, value } of items) localStorage.setItem(name, value);
	})(%s)`, seed))
	return err
}
