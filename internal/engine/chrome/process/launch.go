package process

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/yoink-browser/yoink/internal/scratch"
	"github.com/yoink-browser/yoink/internal/web/egress"
	"github.com/yoink-browser/yoink/internal/web/proxy"
)

// quietSwitches keep Chromium from talking to anyone but the page's servers, and from asking questions.
var quietSwitches = []string{
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	"--no-first-run", "--no-default-browser-check", "--disable-default-apps", "--disable-extensions",
	"--disable-component-extensions-with-background-pages", "--disable-client-side-phishing-detection",
	"--disable-domain-reliability", "--no-pings", "--disable-breakpad", "--disable-crash-reporter", "--metrics-recording-only",
	"--password-store=basic", "--use-mock-keychain", "--mute-audio", "--disable-prompt-on-repost",
	"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,HttpsUpgrades,NetworkTimeServiceQuerying",
	// WebRTC's UDP would go around any proxy, and so around the gateway.
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--disable-features=WebRtcHideLocalIpsWithMdns",
	// A container's /dev/shm is often 64 MB.
	"--disable-dev-shm-usage",
}

// workSwitches suit a browser that nobody watches.
var workSwitches = []string{
	// Every tab must run at full speed, though none has the focus.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-ipc-flooding-protection", "--disable-hang-monitor",
	// A tab that keeps its frame and process from page to page is faster and smaller.
	"--disable-features=RenderDocument,BackForwardCache,ProactivelySwapBrowsingInstance,SpareRendererForSitePerProcess,PaintHolding,Prerender2",
	// The headless shell leaves this off, and another site's frame could then hang or read the page.
	"--site-per-process",
	// Tabs of one site must not share a process, or one that spins would stop the others.
	"--disable-features=ProcessPerSiteUpToMainFrameThreshold",
	// A page that eats memory crashes its own tab before it starves the machine. A small young
	// generation costs no time here, and saves tens of megabytes in each tab.
	"--js-flags=--max-old-space-size=1024 --max-semi-space-size=4 --single-threaded-gc",
	// Optimised code goes with its document, so only a function that runs thirty times as long as usual earns it.
	"--js-flags=--invocation-count-for-maglev=15000 --invocation-count-for-maglev-osr=3000",
	"--js-flags=--invocation-count-for-turbofan=90000 --invocation-count-for-osr=15000",
	// This saves a process, and a hop for each request.
	"--enable-features=NetworkServiceInProcess2",
	"--disk-cache-size=268435456",
}

var headlessSwitches = []string{"--headless", "--block-new-web-contents", "--hide-scrollbars", "--disable-gpu", "--enable-unsafe-swiftshader"}

// listSwitches take a list. Chromium would keep only the last one given.
var listSwitches = map[string]string{"disable-features": ",", "enable-features": ",", "blink-settings": ",", "js-flags": " "}

func switches(s Options, needs Needs, userAgent, gateway string) []string {
	switches := append([]string{}, quietSwitches...)
	switches = append(switches, workSwitches...)
	if !s.Headful {
		switches = append(switches, headlessSwitches...)
	}
	if !needs.Images {
		switches = append(switches, "--blink-settings=imagesEnabled=false", "--disable-remote-fonts")
	}
	// The gateway does this job. Chromium takes a document that we hand it for a public one, and would cut a private one off from its own server.
	if !needs.Attended {
		switches = append(switches, "--disable-features=LocalNetworkAccessChecks,BlockInsecurePrivateNetworkRequests")
	}
	if needs.Intercepted {
		switches = append(switches, "--ignore-certificate-errors-spki-list="+egress.KeyFingerprint())
	}
	if needs.Insecure {
		switches = append(switches, "--ignore-certificate-errors")
	}
	if gateway == "" {
		switches = append(switches, "--no-proxy-server")
	} else {
		switches = append(switches, "--proxy-server="+gateway, "--proxy-bypass-list="+proxy.NoBypass)
	}
	return append(append(switches, "--user-agent="+userAgent), s.Args...)
}

func switchOptions(switches []string) []chromedp.ExecAllocatorOption {
	var options []chromedp.ExecAllocatorOption
	values := map[string]string{}
	for _, written := range switches {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(written, "--"), "=")
		if !hasValue {
			options = append(options, chromedp.Flag(name, true))
			continue
		}
		if separator, isList := listSwitches[name]; isList && values[name] != "" {
			value = values[name] + separator + value
		}
		values[name] = value
		options = append(options, chromedp.Flag(name, value))
	}
	return options
}

// launch starts Chromium. chromedp adds --no-sandbox, for root alone.
func (p *process) launch(parent context.Context, s Options, switches []string) (cleanUp func(), err error) {
	program, err := findProgram(s.Path, s.Headful)
	if err != nil {
		return nil, err
	}
	if s.Headful && runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		return nil, errors.New("a visible browser needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set")
	}
	dir, err := scratch.NewForSockets()
	if err != nil {
		return nil, err
	}
	options := append([]chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program),
		chromedp.UserDataDir(filepath.Join(dir.Path, "profile")),
		// Whatever Chromium leaves in its temporary folder goes with ours.
		chromedp.Env("TMPDIR=" + dir.Path),
		chromedp.ModifyCmdFunc(ownProcessGroup),
	}, switchOptions(switches)...)
	ctx, stop := chromedp.NewExecAllocator(parent, options...)
	cleanUp = func() {
		stop()
		dir.Remove()
	}
	if err := p.connect(ctx); err != nil {
		cleanUp()
		return nil, explainStart(err)
	}
	return cleanUp, nil
}

// explainStart turns Chromium's output into advice, where it can.
func explainStart(err error) error {
	output := strings.TrimSpace(err.Error())
	if strings.Contains(output, "No usable sandbox") || strings.Contains(output, "Failed to move to new namespace") {
		return errors.New("the system does not let Chromium start its sandbox. In Docker, give the container the seccomp profile " +
			"that docker-compose.yml names under security_opt; elsewhere, allow unprivileged user namespaces. " +
			"For pages that you trust, the switch --no-sandbox in Options.Args runs without it")
	}
	const most = 1500
	return fmt.Errorf("the browser did not start: %s", output[:min(len(output), most)])
}

func checkArgs(args []string) error {
	for _, arg := range args {
		if !strings.HasPrefix(arg, "--") {
			return fmt.Errorf("the browser switch %q in Options.Args must start with --, as --lang=de does", arg)
		}
		if strings.HasPrefix(arg, "--remote-debugging") {
			return fmt.Errorf("the browser switch %s would take the browser from us: start one with it yourself, and give Options.RemoteURL", arg)
		}
	}
	return nil
}
