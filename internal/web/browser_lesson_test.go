package web

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/scenarios"
)

func (b browser) holds(condition string) bool {
	b.t.Helper()
	holds, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("{ const $ = (s) => document.querySelector(s); Boolean("+condition+") }"))
	if err != nil {
		b.t.Fatal(err)
	}
	return holds
}

// visit leaves the page first, so that nothing of the last one is taken for the next.
func (b browser) visit(place, awaited string) {
	b.t.Helper()
	b.until(`$("main h1") && ($("main").replaceChildren(), history.pushState(null, "", "#` + place + `"), dispatchEvent(new Event("hashchange")))`)
	b.until(fmt.Sprintf("$(%q)", awaited))
}

// choose picks the first option of a menu that has the given words.
func (b browser) choose(menu, words string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`[...$(%q)?.options ?? []].find((o) => o.text.includes(%q) && (o.selected = true))?.closest("select").dispatchEvent(new Event("change"))`, menu, words))
}

func TestEveryResultFitsAProjectorAndAPhone(t *testing.T) {
	labtest.In(t, labtest.Browser)
	b := openBrowser(t)
	b.do(chromedp.EmulateViewport(1280, 720))
	for _, lesson := range scenarios.Lessons() {
		s, _ := scenarios.Load(lesson)
		b.visit("run/"+b.shelve(lesson)+"/"+s.Strategies[0].Name, "#verdict h2")
		b.until(`$(".lanes canvas").width != 300`) // a canvas's width until it is drawn
		time.Sleep(100 * time.Millisecond)
		b.shoot("projector-" + lesson)
		if !b.holds(`$(".lanes").getBoundingClientRect().bottom <= 720`) {
			t.Errorf("%s does not fit", lesson)
		}
	}
	b.visit("run/recording-breakdown/naive", "#verdict h2")
	b.press("#tab-requests", enter)
	b.until(`$(".stage")?.getBoundingClientRect().bottom <= 720`)

	b.do(chromedp.EmulateViewport(390, 800))
	isNarrow := func(name string) {
		b.shoot("phone-" + name)
		if !b.holds(`document.documentElement.scrollWidth <= 390 && $("h1").clientWidth > 250`) {
			t.Errorf("%s does not fit a phone", name)
		}
	}
	isNarrow("requests")
	for _, tab := range []string{"charts", "debrief"} {
		b.press("#tab-"+tab, enter)
		isNarrow(tab)
	}
	for _, place := range []string{"lesson/stale-write", "play", "runs", "lessons"} {
		b.visit(place, "h1")
		isNarrow(strings.ReplaceAll(place, "/", "-"))
	}
}

func TestTheCrosshairAndTheTabsWorkFromTheKeyboard(t *testing.T) {
	labtest.In(t, labtest.Browser)
	b := openBrowser(t)
	b.visit("run/recording-avalanche", "#verdict h2")
	b.press(".lanes", kb.Home+strings.Repeat(kb.ArrowRight, 20))
	b.until(`$(".moment").innerText == "At 2.0 s" && !$(".hair[hidden]") && !$(".readout[hidden]")`)
	b.until(`/% failed/.test($(".lanes").innerText) && /% rejected/.test($(".lanes").innerText)`)
	b.shoot("crosshair")
	b.press("#tab-charts", kb.ArrowRight)
	b.until(`document.activeElement.id == "tab-requests" && $(".stage")`)
}

func TestTheReplayShowsEachMechanism(t *testing.T) {
	labtest.In(t, labtest.Browser)
	b := openBrowser(t)
	b.do(chromedp.EmulateViewport(1280, 720))
	open := func(lesson string) {
		b.visit("run/recording-"+lesson, "#verdict h2")
		b.press("#tab-requests", enter)
		b.until(`$(".stage")`)
		b.press("#pause", enter)
	}

	open("breakdown")
	b.until(`($("#moment").value = 1890, $("#moment").oninput(), $(".clock").innerText == "1.890 s")`)
	b.until(`$(".side [data-count=queue]").innerText > 300 && $(".side + .side [data-count=connection]").innerText == 1`)
	b.until(`+$(".side + .side [data-count=app]").innerText + +$(".side + .side [data-count=redis]").innerText > 300`)
	b.until(`/Every request/.test($("#share").innerText)`)
	b.shoot("stampede")

	for _, scene := range []struct{ lesson, kind, told string }{
		{"breakdown", "holds the lock", "takes the lock.*the query returns.*releases the lock"},
		{"avalanche", "after its caller has left", "fails for its caller.*the query"},
		{"stale-write", "old value back", "meanwhile a write commits.*stores version"},
	} {
		open(scene.lesson)
		b.choose("#follow", scene.kind)
		b.until(fmt.Sprintf(`/%s/s.test($(".sides").innerText)`, scene.told))
		for range 12 {
			b.press("#step", enter)
		}
		b.until(`document.querySelectorAll(".story .past").length > 4`)
		b.shoot("followed-" + scene.lesson)
	}
}

func TestReducedMotionStartsNothingMoving(t *testing.T) {
	labtest.In(t, labtest.Browser)
	b := openBrowser(t)
	reduced := []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: reduced}); err != nil {
		t.Fatal(err)
	}
	b.visit("replay/recording-breakdown/naive", "#verdict")
	if !b.holds(`$("#verdict h2")`) {
		t.Error("the charts unfold")
	}
	b.press("#tab-requests", enter)
	b.until(`$(".stage") && $(".clock").innerText`)
	began := b.text(".clock")
	time.Sleep(time.Second)
	if now := b.text(".clock"); now != began || b.text("#pause") != "Play" {
		t.Errorf("the replay went from %s to %s", began, now)
	}
}
