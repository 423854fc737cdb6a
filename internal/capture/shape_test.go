package capture

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/internal/steady"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/workloads"
)

// monitored writes commands as MONITOR would, so far apart.
func monitored(gap time.Duration, commands ...string) string {
	var text strings.Builder
	for i, command := range commands {
		at := 1.000001 + float64(i)*gap.Seconds()
		fmt.Fprintf(&text, "%.6f [0 lua] \"%s\"\n", at, strings.ReplaceAll(command, " ", `" "`))
	}
	return text.String()
}

func loaded(t *testing.T, dir, name string, sets ...scenarios.Override) *scenarios.Scenario {
	t.Helper()
	s, err := scenarios.Load(filepath.Join(dir, name), sets...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// stored is all that an import leaves behind, with what --json prints.
func stored(t *testing.T, found *Findings, dir string) string {
	t.Helper()
	all, _ := json.Marshal(found)
	for _, name := range []string{ScenarioFile, ReplayFile, traceFile} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, text...)
	}
	return string(all)
}

func namesOf(found *Findings) string {
	var names []string
	for _, k := range found.Keyspaces {
		names = append(names, k.Name)
	}
	return strings.Join(names, " ")
}

var shop = monitored(100*time.Millisecond,
	"mget price:7 product:7 product:8 product:9", "get product:8", "setex price:9 60 12", "set product:5 0123456789 ex 7200",
	"mget product:8 product:7", "setex login:9 1800 abcd", "mget product:8")

func TestBatchesAndPrefixesAreReplayed(t *testing.T) {
	_, dir := imported(t, shop, Options{PrefixNames: true})
	want := []string{
		"0s r:product:2+:product:1+:product:3+:price:1", "100ms r:product:1", "200ms w:price:2", "300ms w:product:4",
		"400ms r:product:1+:product:2", "500ms w:login:1", "600ms r:product:1",
	}
	if diff := cmp.Diff(want, replayed(t, dir)); diff != "" {
		t.Error(diff)
	}
	for _, file := range []string{ScenarioFile, ReplayFile} {
		s := loaded(t, dir, file)
		want := []scenarios.Keyspace{
			{Name: "product", Rows: 4, TTL: 2 * time.Hour, ValueSize: 10},
			{Name: "price", Rows: 2, TTL: time.Minute, ValueSize: 2},
			{Name: "login", Rows: 1, TTL: 30 * time.Minute, ValueSize: 4},
		}
		if diff := cmp.Diff(want, s.Keyspaces); diff != "" {
			t.Error(file, diff)
		}
		if k := s.Env().Keyspaces; !k[0].Batched || !k[1].Batched || k[2].Batched {
			t.Errorf("%s tells the layers %+v", file, k)
		}
	}
}

func TestATraceHasItsArithmeticForEachKeyspace(t *testing.T) {
	_, dir := imported(t, shop, Options{})
	s := loaded(t, dir, ReplayFile, scenarios.Override{Path: "traffic.users.keys.speed", Value: "7"}) // ten laps a second
	traffic := s.Workload()
	system := steady.Of(traffic, s.Env(), 0, false)
	reads, writes, state := traffic.OpeningRates(), system.WriteRates(), system.State()
	for what, pair := range map[string][2]float64{
		"reach of products": {4, float64(traffic.ReachOf(0))}, "reach of prices": {2, float64(traffic.ReachOf(1))},
		"reads of the hottest product": {40, reads(1)}, "reads of a price": {10, reads(rowid.Of(1, 1))}, "reads of a login": {0, reads(rowid.Of(2, 1))},
		"writes of the price that is read": {0, writes(rowid.Of(1, 1))}, "writes of the other": {10, writes(rowid.Of(1, 2))},
		"all writes":          {30, state.Writes},
		"with an empty cache": {30 + 20 + 30, state.Demand(1).Queries}, // the writes, the single reads and the batches
		"batches of products in which half the keys miss": {10*0.875 + 10*0.75, state.Flows[1].Queries(0.5)},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-6 {
			t.Errorf("%s: %v, want %v", what, pair[1], pair[0])
		}
	}
}

func TestAScenarioMustHaveTheKeyspacesOfItsTrace(t *testing.T) {
	_, dir := imported(t, shop, Options{})
	for want, set := range map[string]scenarios.Override{
		`a keyspace named "kind2"`:          {Path: "keyspaces.kind2.name", Value: "price"},
		"2 keys of kind2, which has only 1": {Path: "keyspaces.kind2.rows", Value: "1"},
		"names its own keyspaces":           {Path: "traffic.users.keyspace", Value: "kind1"},
		"decides the hit ratio by itself":   {Path: "traffic.users.hit_ratio", Value: "90%"},
		"batch":                             {Path: "strategies.naive.use", Value: "[admission]"},
	} {
		if _, err := scenarios.Load(filepath.Join(dir, ReplayFile), set); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v, want %q", set, err, want)
		}
	}
}

func TestPagesAreFoundAgain(t *testing.T) {
	var commands []string
	for i := range 3000 {
		page := "mget"
		for j := range 20 {
			page += fmt.Sprint(" shop:product:", (i*7+j)%500)
		}
		commands = append(commands, page+fmt.Sprint(" shop:price:", i%50), fmt.Sprint("get shop:session:", i%100))
	}
	_, dir := imported(t, monitored(250*time.Microsecond, commands...), Options{PrefixNames: true})
	s := loaded(t, dir, ScenarioFile)
	var got []string
	for _, stream := range s.Traffic {
		for _, part := range stream.Parts() {
			got = append(got, fmt.Sprintf("%s %.0f/s: %d of %d %s, %s", stream.Name, stream.PeakRate(), part.Count, part.Keys.Count, part.Keyspace, part.Load))
		}
	}
	want := []string{
		"shop_session 2000/s: 1 of 100 shop_session, each", "pages1 2000/s: 20 of 500 shop_product, batch", "pages1 2000/s: 1 of 50 shop_price, batch",
	}
	if diff := cmp.Diff(want, got); diff != "" || !s.ScaleIsAuto() {
		t.Errorf("scale %v\n%s", s.Scale, diff)
	}
}

func TestPrefixesAreStoredOnlyByConsent(t *testing.T) {
	commands := []string{"get mailbox:ann@example.com:unread", "get 10.1.2.3:hits", "get tenant4711:plan", "get acme.example:plan", "get u42:cart"}
	for i := range 200 {
		commands = append(commands, fmt.Sprintf("get basket:zed%c%c:items", 'a'+i/26, 'a'+i%26), fmt.Sprintf("get member:%d:profile", 90210+i))
	}
	for consent, want := range map[bool]string{false: "kind1 kind2 kind3 kind4 kind5 kind6", true: "basket member kind3 mailbox kind5 kind6"} {
		found, dir := imported(t, monitored(time.Millisecond, commands...), Options{PrefixNames: consent})
		if namesOf(found) != want {
			t.Errorf("%+v, want %s", found.Keyspaces, want)
		}
		secrets := []string{"ann@", "example", "10.1.2", "tenant", "acme", "u42", "zed", "90210", "profile"}
		if !consent {
			secrets = append(secrets, "basket", "member", "mailbox")
		}
		for _, secret := range secrets {
			if strings.Contains(stored(t, found, dir), secret) {
				t.Errorf("with consent %v, %q is stored", consent, secret)
			}
		}
	}
}

func TestTooManyPrefixesAndShapesStillFit(t *testing.T) {
	var commands []string
	for i := range 40 {
		commands = append(commands, fmt.Sprintf("get p%d:1", i), fmt.Sprintf("mget p%d:1 p%d:2", i, i/2))
	}
	commands = append(commands, "mget"+strings.Repeat(" p0:3", workloads.MaxPageKeys+500))
	found, dir := imported(t, monitored(time.Millisecond, commands...), Options{})
	var keys, reads int64
	for _, k := range found.Keyspaces {
		keys, reads = keys+k.Keys, reads+k.Reads
	}
	if !strings.HasSuffix(namesOf(found), "kind9 other") || keys != found.Keys || reads != found.Reads {
		t.Errorf("%+v", found)
	}
	s := loaded(t, dir, ScenarioFile)
	rate := float64(found.Requests()) / found.Seconds
	if len(s.Traffic) != maxStreams || math.Abs(s.Workload().PeakRate()/rate-1) > 0.001 {
		t.Errorf("%d streams of %v requests a second, want %v", len(s.Traffic), s.Workload().PeakRate(), rate)
	}
	if requests := replayed(t, dir); len(requests) != 82 {
		t.Errorf("%d requests are replayed", len(requests))
	}
}

func TestSingleKeysOfOneKindKeepThePlainFormat(t *testing.T) {
	_, dir := imported(t, monitored(100*time.Millisecond, "get a:1", "del a:2", "get a:2"), Options{})
	trace, _ := os.ReadFile(filepath.Join(dir, traceFile))
	if want := "cachelab trace 1\n\xe0\xa7\x12\x00\x04\xa0\x8d\x06\x03\xa0\x8d\x06\x02"; string(trace) != want {
		t.Errorf("%q, want %q", trace, want)
	}
	if loaded(t, dir, ScenarioFile).InProductionNumbers() || loaded(t, dir, ReplayFile).InProductionNumbers() {
		t.Error("it has keyspaces or pages")
	}
}
