package server_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// browser is a Chromium tab on one server. A console error, a breach of the
// Content-Security-Policy or a request to another origin fails the test.
type browser struct {
	t      testing.TB
	ctx    context.Context
	server *program

	mu         sync.Mutex
	complaints []string
	expected   []*regexp.Regexp
}

func findChromium(t testing.TB) string {
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	needs(t, false, "chromium")
	return ""
}

// signedIn opens the server's sign-in link in a new browser.
func signedIn(t testing.TB, server *program) *browser {
	t.Helper()
	b := newBrowser(t, server)
	b.do(chromedp.Navigate(server.SignInLink()))
	return b
}

func newBrowser(t testing.TB, server *program) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // the sandbox does not start as root
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("blink-settings", "primaryHoverType=2,availableHoverTypes=2"), // a mouse, which headless lacks
	)
	allocator, release := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	b := &browser{t: t, ctx: ctx, server: server}
	var watching sync.WaitGroup
	t.Cleanup(func() {
		if t.Failed() {
			b.screenshot("failed-" + strings.ReplaceAll(t.Name(), "/", "-"))
		}
		closeTab()
		release()
		watching.Wait()
		b.reportComplaints()
	})
	must(t, chromedp.Do(ctx)) // the browser lives as long as the context of its first action
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	watching.Go(func() {
		for message, err := range messages {
			if err == nil && (message.Type == chromedp.ConsoleError || message.IsException() || message.Source == "security") {
				b.complain(fmt.Sprintf("%s: %s %s", message.Source, message.Text, message.URL))
			}
		}
	})
	origin := server.site() + "/"
	watching.Go(func() {
		for sent, err := range requests {
			if err == nil && !strings.HasPrefix(sent.Request.URL, origin) && !strings.HasPrefix(sent.Request.URL, "data:") {
				b.complain("request to " + sent.Request.URL)
			}
		}
	})
	protocol(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	b.resize(1360, 860)
	return b
}

func (b *browser) complain(complaint string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.complaints = append(b.complaints, complaint)
}

// expectFailedRequests excuses the lines that Chromium logs about requests which the test makes fail.
func (b *browser) expectFailedRequests(pattern string) {
	b.expected = append(b.expected, regexp.MustCompile(`^network: .*(`+pattern+`)`))
}

func (b *browser) reportComplaints() {
	for _, complaint := range b.complaints {
		if !slices.ContainsFunc(b.expected, func(r *regexp.Regexp) bool { return r.MatchString(complaint) }) {
			b.t.Errorf("the browser complained: %s", complaint)
		}
	}
}

func perform[T any](b *browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	must(b.t, err)
	return result
}

func protocol[P, R any](b *browser, command cdp.Command[P, R], params P) {
	b.t.Helper()
	perform(b, func(ctx context.Context, _ *chromedp.Target) (R, error) { return chromedp.Call(ctx, command, params) })
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	perform(b, chromedp.Steps(steps...))
}

func (b *browser) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.server.site() + path))
}

func (b *browser) resize(width, height int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, height))
}

// Scripts may use $ for the first match, and shown for the texts of the visible matches, as a person would read them.
const scriptPrelude = `const $ = (s) => document.querySelector(s);
const shown = (s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility({visibilityProperty: true}))
	.map((e) => e.innerText.replace(/\s+/g, " ").trim());`

func evaluate[T any](b *browser, script string) T {
	b.t.Helper()
	return perform(b, chromedp.Evaluate[T]("{"+scriptPrelude+script+"}", chromedp.EvalAwaitPromise))
}

// until waits for an expression to be true, also across a navigation.
func (b *browser) until(condition string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	for {
		_, err := chromedp.Run(ctx, chromedp.PollFunction[bool]("() => {"+scriptPrelude+"return Boolean("+condition+")}",
			chromedp.WithPollingInterval(20*time.Millisecond)))
		if err == nil {
			return
		}
		if ctx.Err() != nil {
			b.t.Fatalf("never true: %s\n%v\nthe page says:\n%s", condition, err, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// sees waits until some visible match of selector contains text.
func (b *browser) sees(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("shown(%s).some((t) => t.includes(%s))", jsonText(selector), jsonText(text)))
}

// seesExactly waits until the visible matches of selector are these texts, in order.
func (b *browser) seesExactly(selector string, texts ...string) {
	b.t.Helper()
	b.until(fmt.Sprintf("JSON.stringify(shown(%s)) === JSON.stringify(%s)", jsonText(selector), jsonText(append([]string{}, texts...))))
}

// click moves the mouse first, because some buttons only appear under it. As a person does, it waits for a button to hold still.
func (b *browser) click(selector string) {
	b.t.Helper()
	element := "$(" + jsonText(selector) + ")"
	b.until(element + "?.checkVisibility({visibilityProperty: true}) && !" + element + ".closest('[data-moved], [data-busy]')")
	centre := func(of string) []float64 {
		return evaluate[[]float64](b, of+".scrollIntoView({block: 'nearest'}); const r = "+of+".getBoundingClientRect(); [r.x + r.width/2, r.y + r.height/2]")
	}
	at := centre("(" + element + ".closest('.entry') ?? " + element + ")")
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
	at = centre(element)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// fill replaces the text of a field.
func (b *browser) fill(selector, text string) {
	b.t.Helper()
	evaluate[bool](b, fmt.Sprintf("const field = $(%s); field.focus(); field.select(); true", jsonText(selector)))
	protocol(b, input.InsertText, input.InsertTextParams{Text: text})
}

func (b *browser) say(text string) {
	b.t.Helper()
	b.fill("#text", text)
	b.enter(0)
}

// enter is one event, as from a keyboard. chromedp.KeyEvent would type the line break even if the page prevents it.
func (b *browser) enter(modifiers kb.Modifier) {
	b.t.Helper()
	protocol(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{
		Type: "keyDown", Key: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, Modifiers: int64(modifiers),
	})
}

// answered waits for a reply with text, and for its run to end.
func (b *browser) answered(text string) {
	b.t.Helper()
	b.sees(`.reply[data-state="done"] .prose`, text)
	b.seesExactly("#stop")
}

// unfold opens every line of folded steps.
func (b *browser) unfold() {
	b.t.Helper()
	evaluate[bool](b, `document.querySelectorAll(".fold").forEach((d) => d.open = true); true`)
}

// reload returns once the page shows the stored events.
func (b *browser) reload() {
	b.t.Helper()
	b.do(chromedp.Reload())
	b.until(`$("#conversation").ariaBusy === "false"`)
}

// look saves the present state, wide and as on a phone.
func (b *browser) look(name string) {
	b.t.Helper()
	b.screenshot(name)
	b.fitsAPhone(name)
}

// drop drags files from the disk onto the page.
func (b *browser) drop(paths ...string) {
	b.t.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		protocol(b, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 600, Y: 300, Data: data})
	}
}

// conversation is the id in the address bar.
func (b *browser) conversation() string {
	b.t.Helper()
	b.until(`location.pathname.includes("/c/")`)
	return evaluate[string](b, `location.pathname.split("/").pop()`)
}

// screenshot saves the tab in both themes, if WERKBANK_SCREENSHOTS names a folder. It audits the state too.
func (b *browser) screenshot(name string) {
	b.t.Helper()
	if !strings.HasPrefix(name, "failed-") {
		b.audit(name)
	}
	folder := os.Getenv("WERKBANK_SCREENSHOTS")
	if folder == "" {
		return
	}
	must(b.t, os.MkdirAll(folder, 0o755))
	for _, theme := range []string{"dark", "light"} {
		b.theme(theme)
		must(b.t, os.WriteFile(filepath.Join(folder, name+"-"+theme+".png"), perform(b, chromedp.CaptureScreenshot()), 0o644))
	}
}

// fitsAPhone checks that nothing makes the page scroll sideways at 380 pixels.
func (b *browser) fitsAPhone(name string) {
	b.t.Helper()
	b.resize(380, 760)
	b.until("innerWidth === 380")
	b.screenshot(name + "-phone")
	if evaluate[bool](b, `[...document.querySelectorAll("html, main, #scroller")].some((e) => e.scrollWidth > e.clientWidth)`) {
		b.t.Errorf("%s is wider than a phone", name)
	}
	b.resize(1360, 860)
}

func localFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
