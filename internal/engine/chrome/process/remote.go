package process

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/chromedp/chromedp/remote"

	"github.com/yoink-browser/yoink/internal/web/weburl"
)

const (
	// A sidecar may still be starting when we are, and takes longer to come back from a restart.
	firstConnectTimeout  = 5 * time.Second
	reconnectTimeout     = time.Minute
	connectRetryInterval = 250 * time.Millisecond
)

// dialPatiently connects to the browser at address. again is set if one has been there before.
func (p *process) dialPatiently(connection context.Context, address string, again bool) (cleanUp func(), err error) {
	deadline := time.Now().Add(firstConnectTimeout)
	if again {
		deadline = time.Now().Add(reconnectTimeout)
	}
	for {
		if cleanUp, err = p.dial(connection, address); err == nil {
			return cleanUp, nil
		}
		if time.Now().After(deadline) || Pause(connection, connectRetryInterval) != nil {
			shown := withoutSecrets(address)
			return nil, fmt.Errorf("no browser answers at Options.RemoteURL %s: %s", shown, anyURL.ReplaceAllLiteralString(err.Error(), shown))
		}
	}
}

func (p *process) dial(connection context.Context, remoteURL string) (cleanUp func(), err error) {
	var options []remote.Option
	switch address, _ := url.Parse(remoteURL); {
	// chromedp looks a bare address up, and puts the host's IP in it, since Chromium refuses a Host that is a name.
	case address.Scheme != "wss" && address.Scheme != "https" && address.RawQuery == "" && (strings.Trim(address.Path, "/") == "" || strings.HasPrefix(address.Path, "/devtools/browser/")):
	case strings.HasPrefix(address.Scheme, "http"):
		if remoteURL, err = lookUpSocket(connection, *address); err != nil {
			return nil, err
		}
		fallthrough
	default:
		options = append(options, remote.NoModifyURL)
	}
	allocator, stop := remote.NewAllocator(connection, remoteURL, options...)
	defer func() {
		// chromedp panics if the address serves JSON that is not Chromium's.
		if recover() != nil {
			err = errors.New("the server there is not a Chromium")
		}
		if err != nil {
			stop()
		}
	}()
	return stop, p.connect(allocator)
}

// lookUpSocket asks a browser that is behind a gateway for its socket. The browser knows nothing of the gateway's
// host, path and token, so those are kept.
func lookUpSocket(ctx context.Context, gateway url.URL) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, AnswerTimeout)
	defer cancel()
	prefix := strings.TrimSuffix(strings.TrimSuffix(gateway.Path, "/"), "/json/version")
	gateway.Path = prefix + "/json/version"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, gateway.String(), nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version) // any other answer leaves it empty
	socket, err := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || socket.Host == "" {
		return "", fmt.Errorf("the server there is not a Chromium: it answers HTTP %d", response.StatusCode)
	}
	gateway.Scheme, gateway.Path = strings.Replace(gateway.Scheme, "http", "ws", 1), prefix+strings.TrimPrefix(socket.Path, prefix)
	gateway.RawQuery = cmp.Or(gateway.RawQuery, socket.RawQuery)
	return gateway.String(), nil
}

func checkRemote(opts Options) error {
	if opts.RemoteURL == "" {
		return nil
	}
	if opts.Path != "" || len(opts.Args) > 0 || opts.Headful {
		return errors.New("Options.RemoteURL joins a browser that is already running, so Options.Path, Options.Args and Options.Headful can't apply")
	}
	address, err := url.Parse(opts.RemoteURL)
	if err != nil || address.Scheme != "wss" && address.Scheme != "https" && (address.Port() == "" && len(address.Path) <= 1 || address.Scheme != "http" && address.Scheme != "ws") {
		return fmt.Errorf("Options.RemoteURL %q is not a debugging address: write http://host:9222, or a ws:// or wss:// URL", withoutSecrets(opts.RemoteURL))
	}
	return nil
}

var anyURL = regexp.MustCompile(`\w+://[^\s"]+`)

// withoutSecrets hides the password, path and query of a browser's address, where hosted browsers take a token.
func withoutSecrets(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		return parsed.Scheme + "://" + parsed.Host
	}
	return weburl.Mask(address)
}
