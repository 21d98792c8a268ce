// Package chat records runs by driving an OpenAI-compatible chat endpoint.
package chat

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"toolpact/internal/data/source"
	"toolpact/internal/data/text"
	"toolpact/internal/data/value"
)

// Endpoint says where and how to ask.
type Endpoint struct {
	BaseURL, Model string
	// Key is sent as a bearer token, and is never written anywhere.
	Key     string
	Timeout time.Duration
	Retries int
}

// Client asks one endpoint.
type Client struct {
	Endpoint
	url     string
	http    *retryablehttp.Client
	secrets secrets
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
	client.HTTPClient.Timeout = e.Timeout
	// A redirect would take the key and the prompts to an address that the user did not name.
	client.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{e, base.String(), client, newSecrets(e.Key, base)}, nil
}

// errHopeless marks an answer that every other request would get too.
var errHopeless = errors.New("check the base URL, the model and the key")

// complete returns the assistant's next message.
func (c *Client) complete(ctx context.Context, messages, tools []*value.Value) (*value.Value, error) {
	body := value.Obj(value.Field("model", value.Str(c.Model)), value.Field("messages", value.List(messages...)))
	if tools != nil {
		body = body.With("tools", value.List(tools...))
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.url, body.AppendJSON(nil))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok && failed.Timeout() {
		return nil, fmt.Errorf("the endpoint did not answer in %v; --timeout allows more", c.Timeout)
	} else if ok {
		return nil, errors.New(c.secrets.inErrors.Replace(failed.Err.Error())) // without the URL, whose query may hold a key
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, source.MaxFileSize))
	if err != nil {
		return nil, err
	}
	return c.read(response.StatusCode, string(data))
}

func (c *Client) read(status int, body string) (*value.Value, error) {
	answer, _ := value.ParseJSON(body)
	complaint := answer.At("error", "message").Or(answer).Or(value.Str(strings.TrimSpace(body)))
	said := text.Clip(c.secrets.inErrors.Replace(complaint.Text()), 300)
	choice := answer.At("choices", "0")
	switch finish := choice.Get("finish_reason").Str(); {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound || status/100 == 3:
		return nil, fmt.Errorf("the endpoint answered %d: %s; %w", status, said, errHopeless)
	case status != http.StatusOK:
		return nil, fmt.Errorf("the endpoint answered %d: %s", status, said)
	case choice.Get("message").Kind() != value.Object:
		return nil, fmt.Errorf("the endpoint's answer is no chat completion: %s", said)
	case finish == "length" || finish == "content_filter" || finish == "error":
		return nil, fmt.Errorf("the endpoint cut the answer short: %s", finish)
	case choice.At("message", "tool_calls").Len() == 0 && (finish == "tool_calls" || choice.At("message", "function_call").IsSet()):
		return nil, errors.New(`the model called a tool, and the endpoint did not pass that on under "tool_calls"`)
	}
	return c.secrets.fromAnswer(choice.Get("message")), nil
}
