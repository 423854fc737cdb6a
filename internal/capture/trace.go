package capture

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/cachelab/cachelab/workloads"
)

// spoolRequest writes two varints: the microseconds since the last, and 2 × slot + 1 for a write.
func (t *tally) spoolRequest(gap int64, slot uint32, write bool) error {
	packed := 2 * uint64(slot)
	if write {
		packed++
	}
	_, err := t.spool.Write(binary.AppendUvarint(binary.AppendUvarint(t.spool.AvailableBuffer(), uint64(gap)), packed))
	return err
}

// writeTrace spreads the requests that share a time over its tick. With whole
// seconds, they would otherwise arrive in bursts that the cache never saw.
func (t *tally) writeTrace(file io.Writer, period time.Duration, ids []uint32) error {
	if err := t.spool.Flush(); err != nil {
		return err
	}
	// One reader runs ahead of the other, to count those that share a time.
	reader := func() *bufio.Reader { return bufio.NewReaderSize(io.NewSectionReader(t.file, 0, 1<<62), 1<<16) }
	scout, spooled, out := reader(), reader(), bufio.NewWriterSize(file, 1<<16)
	var failure error
	read := func(from *bufio.Reader) (gap int64, packed uint64) {
		micros, gapErr := binary.ReadUvarint(from)
		packed, err := binary.ReadUvarint(from)
		if gapErr != nil || err != nil {
			failure = errors.Join(gapErr, err)
		}
		return int64(micros), packed
	}

	_, _ = out.Write(workloads.AppendTraceHeader(nil, period)) // Flush has any error
	var stamp, written int64
	read(scout)
	for left := t.Reads + t.Writes; left > 0 && failure == nil; {
		sharing := int64(1)
		for ; sharing < left; sharing++ {
			if gap, _ := read(scout); gap > 0 {
				break
			}
		}
		for i := range sharing {
			gap, packed := read(spooled)
			stamp += gap
			at := stamp + i*t.tick/sharing
			_, _ = out.Write(workloads.AppendTraceRequest(out.AvailableBuffer(), time.Duration(at-written)*time.Microsecond, int64(ids[packed/2]), workloads.Op(packed%2)))
			written = at
		}
		left -= sharing
	}
	return errors.Join(failure, out.Flush())
}
