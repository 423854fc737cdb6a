package report

import (
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// lengthCell says how long a trial with until: recovered played.
func lengthCell(length record.Length) message.Message {
	switch {
	case length.CapSeconds == 0:
		return notKnown
	case length.Capped():
		return message.New("until.cell.capped", "n", number(length.PlayedSeconds))
	}
	return number(length.PlayedSeconds)
}

// horizonText says what time a table's figures cover, if the trials may differ in length.
func horizonText(run *record.Run) message.Message {
	if run.Until == "" {
		return message.Message{}
	}
	return message.New("until.horizon", "cap", duration(run.Duration), "steady", duration(record.Settling))
}

func trialLength(run *record.Run) message.Message {
	if run.Until == "" {
		return duration(run.Duration)
	}
	return message.New("verdict.up_to", "figure", duration(run.Duration))
}
