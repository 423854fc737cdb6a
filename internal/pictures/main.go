// Command pictures draws the README's animation from the recording of a lesson, and takes the manual's
// screenshot of free play. Run it at the root of the repository.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/web"
)

func main() {
	log.SetFlags(0)
	if err := drawAll(); err != nil {
		log.Fatal(err)
	}
}

func drawAll() error {
	ctx, stop := context.WithTimeout(context.Background(), 5*time.Minute)
	defer stop()
	results, err := os.MkdirTemp("", "pictures-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(results) //nolint:errcheck // it is temporary
	workbench, err := web.New(web.Options{Results: results, Runtime: harness.Local})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	served := make(chan error)
	go func() { served <- workbench.Serve(ctx, listener) }()

	// The sandbox refuses root, and the only page is the workbench's own.
	browser, quit := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox, chromedp.DisableGPU)...)
	defer quit()
	tab, closeTab := chromedp.NewContext(browser)
	defer closeTab()
	address := workbench.Address(listener)
	err = errors.Join(
		animate(tab, address+"&lang=en", "docs/images/stampede.gif"),
		animate(tab, address+"&lang=zh", "docs/images/stampede.zh-CN.gif"),
		shootFreePlay(tab, address, "docs/images/workbench.png"),
	)
	stop()
	return errors.Join(err, <-served)
}

func script(code string) chromedp.Action[chromedp.Void] {
	return chromedp.Evaluate[chromedp.Void](code)
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

const (
	framePeriod = 80 * time.Millisecond
	frames      = 150
)

// handCrank stops the page's clock, so that each frame is as far from the last however long a screenshot takes.
const handCrank = `{
  let waiting = [], now = 0;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.advance = (ms) => { now += ms; waiting.splice(0).forEach((callback) => callback(now)); };
}`

// onlyTheStage hides the controls, which do nothing in a picture, and keeps the clock.
const onlyTheStage = `document.querySelectorAll(".player > .bar > :not(.clock, #speed)").forEach((control) => (control.hidden = true))`

func animate(tab context.Context, address, file string) error {
	err := chromedp.Do(tab, chromedp.EmulateViewport(1140, 720), chromedp.Navigate(address+"#run/recording-breakdown"),
		chromedp.WaitVisible(chromedp.CSS("#tab-requests")), script(handCrank), click("#tab-requests"),
		chromedp.WaitVisible(chromedp.CSS(".stage")), script(onlyTheStage),
		script(`advance(0), document.querySelector("#moment").value = 1620, document.querySelector("#moment").oninput()`))
	if err != nil {
		return err
	}
	var shots [][]byte
	for range frames {
		if err := chromedp.Do(tab, script(fmt.Sprintf("advance(%d)", framePeriod.Milliseconds()))); err != nil {
			return err
		}
		shot, err := chromedp.Run(tab, chromedp.Screenshot(chromedp.CSS(".player")))
		if err != nil {
			return err
		}
		shots = append(shots, shot)
	}
	return saveGIF(file, shots)
}

func shootFreePlay(tab context.Context, address, file string) error {
	err := chromedp.Do(tab, chromedp.EmulateViewport(1366, 900), chromedp.Navigate(address+"#play"), click("#start"),
		chromedp.WaitVisible(chromedp.CSS(".stage")), chromedp.Sleep(2*time.Second),
		click(`[data-action="flush"]`), chromedp.Sleep(5*time.Second))
	if err != nil {
		return err
	}
	shot, err := chromedp.Run(tab, chromedp.FullScreenshot(100))
	if err != nil {
		return err
	}
	return os.WriteFile(file, shot, 0o644)
}
