package htmlreport

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/llopt/llopt/internal/llvmtest"
	"github.com/llopt/llopt/x86check"
)

// browser is the one Chromium that all tests share. The first that needs it starts it.
var browser struct {
	ctx  context.Context
	stop func()
}

func TestMain(m *testing.M) {
	m.Run()
	if browser.stop != nil {
		browser.stop()
	}
}

func startBrowser(t *testing.T) {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(llvmtest.Tool(t, "chromium")), chromedp.DisableGPU,
		// The browser gets no network, for the page or for itself.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium refuses to start as root without it.
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	browser.ctx, browser.stop = ctx, func() {
		stop()
		stopAllocator()
	}
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
}

// hangLimit ends a test that waits for what never comes, such as an element to click.
const hangLimit = 3 * time.Minute

// tab is a page in a window of 1280 by 720. The page draws within each event, so nothing has to be waited for.
type tab struct {
	*testing.T
	ctx context.Context
}

// open writes the page of a report, and loads it. Any message on its console fails the test.
func open(t *testing.T, report *x86check.Report) tab {
	t.Helper()
	var page bytes.Buffer
	if err := Write(&page, report); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	if browser.ctx == nil {
		startBrowser(t)
	}
	ctx, closeTab := chromedp.NewContext(browser.ctx)
	ctx, cancel := context.WithTimeout(ctx, hangLimit)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			}
			t.Errorf("on the console: %s", message)
		}
	}()
	t.Cleanup(func() {
		closeTab()
		cancel()
		<-done
	})
	p := tab{t, ctx}
	p.do(chromedp.EmulateViewport(1280, 720), chromedp.Navigate((&url.URL{Scheme: "file", Path: path}).String()))
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

// eval returns the value of a script, or that of its promise.
func eval[T bool | int | string | []string](p tab, format string, args ...any) T {
	p.Helper()
	script := fmt.Sprintf(format, args...)
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", script, err)
	}
	return value
}

func (p tab) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p tab) press(keys string) {
	p.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// travel goes Back, or Forward, within the page.
func (p tab) travel(steps int) {
	p.Helper()
	eval[bool](p, `new Promise((done) => { addEventListener("popstate", () => done(true)); history.go(%d) })`, steps)
}

// want checks the texts of all the elements that match.
func (p tab) want(selector string, texts ...string) {
	p.Helper()
	got := eval[[]string](p, `[...document.querySelectorAll(%q)].map((node) => node.textContent.trim())`, selector)
	if !slices.Equal(got, texts) {
		p.Errorf("%s: got %q, want %q", selector, got, texts)
	}
}

func (p tab) wantTrue(script string) {
	p.Helper()
	if !eval[bool](p, "%s", script) {
		p.Errorf("not so: %s", script)
	}
}

// wantInView checks that the first element that matches is in the window, and that nothing covers it.
func (p tab) wantInView(selector string) {
	p.Helper()
	if !eval[bool](p, `(() => {
		const node = document.querySelector(%q), box = node.getBoundingClientRect();
		return node.contains(document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2));
	})()`, selector) {
		p.Errorf("%s is not in view", selector)
	}
}
