package report

import (
	"fmt"

	"github.com/cachelab/cachelab/internal/capture"
	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
)

// Import prints what a capture held, what was left out, and what to run next.
func (t Terminal) Import(found *capture.Findings, fitted, replay string) {
	if found.Format == capture.InfoFormat {
		t.importedInfo(found, fitted)
		return
	}
	t.table(importedFigures(found))
	t.importedKeyspaces(found.Keyspaces)
	t.importedSkips(found)
	t.blank()
	for _, caution := range importCautions(found) {
		t.Println("", caution.In(t.Language))
	}

	t.Println("", message.New("import.next").In(t.Language))
	t.Println(Bold, "  cachelab run "+fitted+"   # "+message.New("import.fitted").In(t.Language))
	if found.Scale == "" {
		t.Println(Bold, "  cachelab run "+replay+"   # "+message.New("import.replay").In(t.Language))
		return
	}
	t.Println(Bold, "  cachelab run "+replay+"   # "+message.New("import.replay_scaled", "scale", found.Scale).In(t.Language))
	t.Println("", message.New("import.scaled").In(t.Language))
}

func tally(n int64) message.Message { return message.Literal(human.Number(float64(n))) }

// sizeAndTTL gives the unknown message for either figure if it is zero.
func sizeAndTTL(bytes, seconds int64, unknown message.Message) (size, ttl message.Message) {
	size, ttl = unknown, unknown
	if bytes > 0 {
		size = message.Literal(human.Bytes(float64(bytes)))
	}
	if seconds > 0 {
		ttl = message.Literal(human.Number(float64(seconds)) + " s")
	}
	return size, ttl
}

func importedRate(found *capture.Findings) message.Message {
	rate, seconds := human.Number(found.Rate), human.Number(found.Seconds)
	switch {
	case found.Batches > 0:
		requests := human.Number(float64(found.Requests()) / found.Seconds)
		return message.New("import.rate.batched", "requests", requests, "rate", rate, "seconds", seconds)
	case !found.Timed:
		return message.New("import.rate.untimed", "rate", rate)
	}
	return message.New("import.rate.timed", "rate", rate, "seconds", seconds)
}

func importedFigures(found *capture.Findings) table {
	figures := table{words: 2, header: []message.Message{message.New("import.format"), message.Literal(found.Format)}}
	writes := human.Number(float64(found.Writes)) + " (" + human.Percent(found.WriteShare) + ")"
	figures.add(message.New("import.reads"), tally(found.Reads))
	figures.add(message.New("import.writes"), message.Literal(writes))
	if found.Batches > 0 {
		mean := human.Number(float64(found.BatchedReads) / float64(found.Batches))
		figures.add(message.New("import.batches"), message.New("import.batch_size", "batches", tally(found.Batches), "keys", mean))
	}
	size, ttl := sizeAndTTL(found.ValueSize, found.TTLSeconds, message.New("import.not_in_capture"))
	figures.add(message.New("import.rate"), importedRate(found))
	figures.add(message.New("import.keys"), tally(found.Keys))
	figures.add(message.New("import.skew"), message.Literal(fmt.Sprint(found.Skew)))
	figures.add(message.New("import.value"), size)
	figures.add(message.New("import.commonest_ttl"), ttl)
	figures.add(message.New("import.skipped"), tally(found.Skipped))
	return figures
}

func (t Terminal) importedSkips(found *capture.Findings) {
	if len(found.Skips) == 0 {
		return
	}
	skips := table{words: 1, header: []message.Message{
		message.New("import.skipped_since"), message.New("import.lines"), message.New("import.first_line"),
	}}
	for _, skip := range found.Skips {
		skips.add(message.Literal(skip.Reason), tally(skip.Lines), message.Literal(fmt.Sprint(skip.FirstLine)))
	}
	t.blank()
	t.table(skips)
}

// importCautions are the guesses that could change a result.
func importCautions(found *capture.Findings) (cautions []message.Message) {
	if found.FillsKept {
		cautions = append(cautions, message.New("import.fills", "writes", tally(found.LikelyFills)))
	}
	if found.ReadsAssumed {
		cautions = append(cautions, message.New("import.reads_assumed"))
	}
	if found.FieldCommands > 0 {
		cautions = append(cautions, message.New("import.fields", "commands", tally(found.FieldCommands)))
	}
	if found.Format == "access" {
		cautions = append(cautions, message.New("import.paths"))
	}
	if found.Reordered > 0 {
		cautions = append(cautions, message.New("import.reordered", "requests", tally(found.Reordered)))
	}
	switch requests := found.Reads + found.Writes; {
	case requests == found.Keys:
		cautions = append(cautions, message.New("import.no_repeats"))
	case requests < 1000 || requests < 3*found.Keys:
		cautions = append(cautions, message.New("import.short"))
	}
	if found.Seconds < capture.ShortestRun.Seconds() {
		cautions = append(cautions, message.New("import.looped"))
	}
	return cautions
}

func (t Terminal) importedInfo(found *capture.Findings, fitted string) {
	size, ttl := sizeAndTTL(found.ValueSize, found.TTLSeconds, message.New("import.not_in_info"))
	if found.ValueSize > 0 {
		size = message.New("import.about", "figure", size)
	}
	if found.TTLSeconds > 0 {
		ttl = message.New("import.about", "figure", ttl)
	}
	figures := table{words: 2, header: []message.Message{message.New("import.format"), message.Literal(found.Format)}}
	figures.add(message.New("import.rate"), message.New("import.read_rate", "rate", human.Number(found.Rate)))
	figures.add(message.New("import.hit_ratio"), message.Literal(human.Percent(found.HitRatio)))
	figures.add(message.New("import.keys"), tally(found.Keys))
	figures.add(message.New("import.value"), size)
	figures.add(message.Literal("TTL"), ttl)
	t.table(figures)
	t.blank()
	t.Println("", message.New("import.info").In(t.Language))
	t.Println("", message.New("import.next_info").In(t.Language))
	t.Println(Bold, "  cachelab run "+fitted)
}

// importedKeyspaces is the only place that shows which prefix has which name.
func (t Terminal) importedKeyspaces(keyspaces []capture.Keyspace) {
	if len(keyspaces) < 2 {
		return
	}
	listed := table{words: 2, header: []message.Message{
		message.New("import.keyspace"), message.New("import.prefix"), message.New("import.keys"), message.New("import.reads"),
		message.New("import.writes"), message.New("import.skew"), message.New("import.value"), message.Literal("TTL"),
	}}
	for _, k := range keyspaces {
		prefix := message.New("import.the_rest")
		if k.Prefix != "" {
			prefix = message.Literal(fmt.Sprintf("%.60q", k.Prefix)) // quoted, since a key may hold anything
		}
		size, ttl := sizeAndTTL(k.ValueSize, k.TTLSeconds, message.New("import.not_seen"))
		skew := message.Literal(fmt.Sprint(k.Skew))
		listed.add(message.Literal(k.Name), prefix, tally(k.Keys), tally(k.Reads), tally(k.Writes), skew, size, ttl)
	}
	t.blank()
	t.table(listed)
	if keyspaces[0].Name == "kind1" {
		t.Println("", message.New("import.names").In(t.Language))
	}
}
