package report

import (
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

func scaleText(run *record.Run) message.Message {
	if run.Scale == nil {
		return message.Message{}
	}
	if run.Magnification() > 0 {
		return run.ScaleNote()
	}
	return message.New("report.scale.as_measured", "scale", run.Scale.Text)
}

// scaled marks a table whose figures have been multiplied up, if they have.
func scaled(run *record.Run, t table) table {
	t.legend = append(t.legend, run.ScaleNote())
	return t
}

// asRun marks a table whose figures have not, beside others that have.
func asRun(run *record.Run, t table) table {
	t.legend = append(t.legend, asRunNote(run))
	return t
}

func asRunNote(run *record.Run) message.Message {
	if run.Magnification() == 0 {
		return message.Message{}
	}
	return message.New("units.as_run", "scale", run.Scale.Text)
}

// fullScale gives the figures that scale in both units.
func fullScale(run *record.Run, summary *record.Summary) table {
	if run.Scale == nil || run.Magnification() > 0 { // the other tables are then at full size
		return table{}
	}
	t := table{
		title: message.New("report.scale"),
		words: 1, header: titles("full_size", "requests", "unanswered", "db_demand", "peak", "capacity"),
		note: message.Sentences(message.New("report.scale.note", "scale", run.Scale.Text), message.New("report.scale.distortions")),
	}
	both := func(n record.Number) message.Message {
		return message.New("report.aside", "text", number(n/record.Number(run.Scale.Factor)), "aside", number(n))
	}
	for _, s := range summary.Strategies {
		m := s.Metrics
		t.addFor(s.Name, both(m.Requests), both(m.Shed+m.Failed), both(m.DBDemand), both(m.DBSustainedQPS), both(m.DBCapacityQPS))
	}
	return t
}

func scaledSettings(run *record.Run) table {
	if run.Scale == nil {
		return table{}
	}
	t := table{title: message.New("report.scale.settings"), words: 1, header: titles("setting", "as_written", "as_run")}
	if run.Magnification() > 0 {
		t.note = message.New("report.scale.distortions")
	}
	for _, s := range run.Scale.Settings {
		ran := message.Literal(s.Run)
		if s.Rounded {
			ran = message.New("report.scale.rounded", "value", s.Run)
		}
		t.add(message.Literal(s.Path), message.Literal(s.Written), ran)
	}
	return t
}
