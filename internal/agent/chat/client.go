// Package chat records runs by driving an OpenAI-compatible chat endpoint.
package chat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"toolpact/internal/data/source"
	"toolpact/internal/data/value"
)

// Endpoint says where and how to ask.
type Endpoint struct {
	BaseURL, Model string
	// Key is sent as a bearer token, and is never written anywhere.
	Key string
	// Headers are sent too, and their values are kept as secret as the key.
	Headers map[string]string
	Timeout time.Duration
	Retries int
}

// Client asks one endpoint.
type Client struct {
	Endpoint
	url         string
	http        *retryablehttp.Client
	secrets     secrets
	hasAnswered atomic.Bool
}

// longestRetryWait bounds what a Retry-After can ask for.
const longestRetryWait = 5 * time.Minute

// NewClient returns a client that retries on rate limits and server errors, as long after as Retry-After says.
func NewClient(e Endpoint) (*Client, error) {
	base, err := url.Parse(e.BaseURL)
	if err != nil || !source.IsURL(e.BaseURL) || base.Host == "" {
		return nil, errors.New("the base URL must start with http:// or https://, as in http://localhost:8080/v1")
	}
	base.Path = strings.TrimSuffix(base.Path, "/")
	if !strings.HasSuffix(base.Path, "/chat/completions") {
		base.Path += "/chat/completions"
	}
	e.Key = strings.TrimSpace(e.Key) // a .env file saved on Windows leaves a CR
	client := retryablehttp.NewClient()
	client.Logger, client.RetryMax, client.RetryWaitMin, client.ErrorHandler = nil, e.Retries, 500*time.Millisecond, retryablehttp.PassthroughErrorHandler
	client.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		return min(retryablehttp.DefaultBackoff(least, most, attempt, response), longestRetryWait)
	}
	client.HTTPClient.Timeout, client.CheckRetry = e.Timeout, mayRetry
	// A redirect would take the key and the prompts to an address that the user did not name.
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{Endpoint: e, url: base.String(), http: client, secrets: newSecrets(e, base)}, nil
}

// mayRetry leaves alone the errors that are the model's own, or that waiting does not mend.
func mayRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if err == nil && response.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(io.LimitReader(response.Body, longestComplaint)) // what came is enough to go by
		_ = response.Body.Close()
		response.Body = io.NopCloser(bytes.NewReader(body))
		if garbledCall().Match(body) || isOutOfCredit(string(body)) {
			return false, nil
		}
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

const longestComplaint = 1 << 20

// complete returns the assistant's next message.
func (c *Client) complete(ctx context.Context, messages, tools []*value.Value) (answer, error) {
	a, err := c.ask(ctx, messages, tools)
	if err == nil {
		c.hasAnswered.Store(true)
	} else if errors.Is(err, errSuspect) && !c.hasAnswered.Load() {
		err = fmt.Errorf("%w; %w, so %w", err, errSuspect, errHopeless)
	}
	return a, err
}

func (c *Client) ask(ctx context.Context, messages, tools []*value.Value) (answer, error) {
	body := value.Obj(value.Field("model", value.Str(c.Model)), value.Field("messages", value.List(messages...)))
	if tools != nil {
		body = body.With("tools", value.List(tools...))
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.url, body.AppendJSON(nil))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	for name, given := range c.Headers {
		request.Header.Set(name, given)
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok && failed.Timeout() {
		return answer{}, fmt.Errorf("the endpoint did not answer in %v; --timeout allows more", c.Timeout)
	} else if ok {
		return answer{}, suspect{errors.New(c.secrets.inErrors.Replace(failed.Err.Error()))} // without the URL, whose query may hold a key
	} else if err != nil {
		return answer{}, err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, source.MaxFileSize))
	if err != nil {
		return answer{}, err
	}
	return c.read(response.StatusCode, string(data))
}
