package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

const (
	// A sidecar may still be starting when we are, and takes longer to come back from a restart.
	firstConnectPatience = 5 * time.Second
	reconnectPatience    = time.Minute
	connectRetryInterval = 250 * time.Millisecond
)

// join connects to the browser at RemoteURL, and makes a browser context that ends with the connection.
func (c *chromium) join(ctx context.Context, proxy string, again bool) error {
	patience := firstConnectPatience
	if again {
		patience = reconnectPatience
	}
	for deadline := time.Now().Add(patience); ; {
		err := c.dial()
		if err == nil {
			break
		}
		if time.Now().After(deadline) || pause(ctx, connectRetryInterval) != nil {
			shown := withoutSecrets(c.settings.RemoteURL)
			return fmt.Errorf("no browser answers at --browser-url %s: %s", shown, strings.ReplaceAll(err.Error(), c.settings.RemoteURL, shown))
		}
	}
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true), ProxyServer: proxy}
	if proxy != "" {
		params.ProxyBypassList = proxyEverything
	}
	created, err := chromedp.CallBrowser(c.ctx, target.CreateBrowserContext, params)
	c.contextID = created.BrowserContextID
	return err
}

func (c *chromium) dial() (err error) {
	var options []remote.Option
	// A hosted browser's address is complete. Any other is looked up, since Chromium refuses a Host that is a name.
	if address, _ := url.Parse(c.settings.RemoteURL); address.Scheme == "wss" || address.Scheme == "ws" && address.RawQuery != "" {
		options = append(options, remote.NoModifyURL)
	}
	allocator, stop := remote.NewAllocator(c.connection, c.settings.RemoteURL, options...)
	defer func() {
		// chromedp panics if the address serves JSON that is not Chromium's.
		if recover() != nil {
			err = errors.New("the server there is not a Chromium")
		}
		if err != nil {
			stop()
		}
	}()
	if err := c.connect(allocator); err != nil {
		return err
	}
	c.cleanups = append(c.cleanups, stop)
	return nil
}
