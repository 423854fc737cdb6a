package web

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/scenarios"
)

// browser is headless Chromium on a workbench. With go test -artifacts, its screenshots are kept.
type browser struct {
	bench
	ctx context.Context
}

func openBrowser(t *testing.T) browser {
	b := browser{bench: serve(t)}
	// The sandbox refuses root, and the only page is the workbench's own.
	ctx, quit := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.DisableGPU, chromedp.WindowSize(1366, 860))...)
	t.Cleanup(quit)
	b.ctx, quit = chromedp.NewContext(ctx)
	t.Cleanup(quit)
	b.do(chromedp.Navigate(b.address))
	return b
}

func (b browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func (b browser) text(selector string) string {
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf(`document.querySelector(%q)?.innerText ?? ""`, selector))) // a page may be loading
	return text
}

// until returns how long a condition in JavaScript took to hold.
func (b browser) until(condition string) time.Duration {
	b.t.Helper()
	began := time.Now()
	for holds := false; !holds; time.Sleep(100 * time.Millisecond) {
		holds, _ = chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{ const $ = (s) => document.querySelector(s); Boolean("+condition+") }")) // likewise
		if time.Since(began) > 90*time.Second {
			b.t.Fatalf("%s never held. The page says:\n%s", condition, b.text("body"))
		}
	}
	return time.Since(began)
}

// press works a control from the keyboard, which is how every one must be usable.
func (b browser) press(selector, key string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`$(%q)?.checkVisibility()`, selector))
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(key))
}

func (b browser) shoot(name string) {
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	if err := errors.Join(err, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), picture, 0o644)); err != nil {
		b.t.Fatal(err)
	}
}

// label is that of a strategy of the lesson breakdown.
func label(t *testing.T, strategy string) string {
	s, err := scenarios.Load("breakdown")
	if err != nil {
		t.Fatal(err)
	}
	return s.Strategies[slices.IndexFunc(s.Strategies, func(s scenarios.Strategy) bool { return s.Name == strategy })].Label
}

const enter, space = "\r", " "

func TestALessonIsPredictedRunRejoinedAndJudged(t *testing.T) {
	labtest.In(t, labtest.Browser)
	b := openBrowser(t)
	b.until(`$(".cards")`)
	b.until(`$("main a").hash == "#play" && $(".cards:last-of-type").innerText.startsWith("facebook-2010")`)
	b.shoot("lessons")
	b.press(`a[href="#lesson/breakdown"]`, enter)
	b.until(`/100 queries a second/.test($(".facts")?.innerText) && /take a lock in Redis/.test($(".guesses").innerText)`)
	b.press("#edits summary", enter)
	b.press(`[aria-label="Source of mutex"]`, enter)
	b.until(`$("dialog[open]")?.innerText.includes("func (m Mutex) Install")`)
	b.shoot("source")
	b.press("dialog button", enter)
	for _, row := range []string{"1", "3", "4"} { // which leaves naive and mutex
		b.press(`[data-focus="play-`+row+`"]`, space)
	}
	b.until(`!$('[name="traffic.fans.rate"]').select()`)
	b.press(`[name="traffic.fans.rate"]`, "800")
	b.press(`.guess [value="naive"]`, space)
	b.shoot("lesson")
	b.press("#run", enter)

	b.until(`$("canvas")?.ariaLabel.includes("At worst")`)
	if status, body := b.call("/api/play", "{}"); status != 409 {
		t.Errorf("a second run: %d %s", status, body)
	}
	b.until(`!location.href.includes("token")`)
	b.do(chromedp.Reload())
	b.until(`location.hash == "#watch" && /At worst \d{3}/.test($("canvas")?.ariaLabel)`)
	b.until(`$("#verdict h2")`)
	b.shoot("verdict")
	b.press("#tab-debrief", enter)
	b.until(`$("#as-written:not([open])")`)
	// Were a trial invalid for having been watched, this would say so.
	// Neither of the two meets the lesson's SLO.
	page := b.text("main")
	for _, want := range []string{
		"You predicted " + label(t, "naive") + ", but no strategy", label(t, "mutex") + "” answered 100%", "traffic.fans.rate=800",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in: %s", want, page)
		}
	}

	b.press(`nav a[href="#runs"]`, enter)
	b.press(".run input", space)
	b.press(`.run:has(a[href="#run/recording-breakdown"]) input`, space)
	b.press("#compare", enter)
	b.until(`/traffic.fans.rate\s+800\s+2000/.test($("main").innerText) && $(".recording")`)
	b.shoot("compare")
}

func TestFreePlayDrownsRecoversAndSurvivesAKill(t *testing.T) {
	labtest.In(t, labtest.Browser)
	b := openBrowser(t)
	b.press(`nav a[href="#play"]`, enter)
	b.press("#start", enter)
	b.until(`$("#success")?.innerText == "100%" && $('[data-node="redis-0"]').dataset.state == "master"`)

	b.press(`[data-action="flush"]`, enter)
	t.Log("the queue showed after", b.until(`$("#queue").dataset.waiting > 50`))
	b.until(`parseInt($("#success").innerText) < 70`)
	time.Sleep(3 * time.Second) // it stays down
	b.until(`$("#queue").dataset.waiting > 50`)
	b.until(`parseInt($("[data-count=queue]")?.innerText) > 20 && /request/.test($("#share").innerText)`)
	b.shoot("drowning")
	b.press(`[name="bulkhead"]`, space)
	t.Log("it was gone after", b.until(`$("#queue").dataset.waiting == 0`))
	b.until(`$("#success").innerText == "100%"`)

	b.press(`[data-action="kill redis-0"]`, enter)
	b.until(`$('[data-node="redis-0"]').dataset.state == "kill" && parseInt($("#success").innerText) < 90`)
	b.until(`$('.node[data-state="master"]:not([data-node="redis-0"])') && $("#success").innerText == "100%"`)
	b.shoot("failed-over")
	b.press("#stop", enter)
	b.until(`!$("#start").hidden && !$(".failure").innerText`)
}

func TestARecordingIsLabelledAndTextStaysText(t *testing.T) {
	labtest.In(t, labtest.Browser)
	b := openBrowser(t)
	b.do(chromedp.Navigate(b.address + "&lang=zh#lesson/breakdown"))
	b.press(`.guess [value="logical_expiry"]`, space)
	b.shoot("lesson-zh")
	b.press("#recording", enter)
	b.until(`$(".recording")?.innerText == "录像" && !$("#verdict h2")`)
	b.until(`$("#verdict h2")?.innerText.includes("你预测的是") && $("#verdict li")`)
	b.shoot("recording-zh")
	b.press("#tab-debrief", enter)
	b.until(`$("main dd") && $(".debrief").innerText.includes("逻辑过期的代价") && $("#next").hash == "#lesson/avalanche"`)
	b.shoot("debrief-zh")

	const hostile = `<img src=x onerror=alert(1)><b>bold</b>`
	dir := filepath.Join(b.Results, "mine", "one")
	recorded, _, _ := b.open("recording-breakdown")
	if err := os.CopyFS(dir, recorded.files); err != nil {
		t.Fatal(err)
	}
	described, _ := os.ReadFile(filepath.Join(dir, "run.json"))
	if err := os.WriteFile(filepath.Join(dir, "run.json"), []byte(strings.Replace(string(described), recorded.Title, hostile, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	b.do(chromedp.Navigate(b.address + "#run/" + idOf(dir)))
	b.until(fmt.Sprintf(`$("h1")?.innerText == %q && !$("main img")`, hostile))
}

func TestAPredictionIsJudgedOnlyAsFarAsTheVerdictGoes(t *testing.T) {
	labtest.In(t, labtest.Browser)
	b := openBrowser(t)
	b.until(`import("/result.js").then((page) => { window.judgement = page.judgement }) && window.judgement`)
	for _, tc := range []struct{ winners, certainty, want string }{
		{`["a"]`, "clear", "right,You predicted A, and it wins."},
		{`["a", "b"]`, "level", "right,You predicted A, and it ties for best."},
		{`["a", "b"]`, "too_close", "plain,You predicted A. It may be the best"},
		{`["b", "c"]`, "too_close", "wrong,You predicted A. Ahead of it, and too close to call: B · C"},
		{`[]`, "clear", "plain,You predicted A, but no strategy is good enough"},
	} {
		const lanes = `["a", "b", "c"].map((name) => ({name, label: name.toUpperCase()}))`
		call := fmt.Sprintf(`judgement({valid: true, lanes: %s, winners: %s, certainty: %q}, "a").join()`, lanes, tc.winners, tc.certainty)
		got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](call))
		if err != nil || !strings.HasPrefix(got, tc.want) {
			t.Errorf("%s, %s: %q, %v", tc.winners, tc.certainty, got, err)
		}
	}
}
