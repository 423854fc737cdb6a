package report

import (
	"encoding/xml"

	"github.com/cachelab/cachelab/record"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name      string `xml:"name,attr"`
	Timestamp string `xml:"timestamp,attr,omitempty"`
	junitCounts
	Cases  []junitCase `xml:"testcase"`
	Output string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// add takes the status of an expectation. A miss is a failure; what could not be judged is an error.
func (s *junitSuite) add(name, status, detail string) {
	c, message := junitCase{Class: "cachelab." + s.Name, Name: name}, &junitMessage{detail, detail}
	switch s.Tests++; status {
	case record.Missed:
		c.Failure, s.Failures = message, s.Failures+1
	case record.Inconclusive:
		c.Error, s.Errors = message, s.Errors+1
	case record.Skipped:
		c.Skipped, s.Skipped = message, s.Skipped+1
	default:
		c.Output = detail
	}
	s.Cases = append(s.Cases, c)
}

// JUnit has a suite for each run. Stopped, if not empty, is the error that ended them.
func JUnit(summaries []*record.Summary, stopped string) ([]byte, error) {
	var all struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}
	for _, summary := range summaries {
		suite := junitSuite{Name: summary.Scenario, Timestamp: summary.Started.UTC().Format("2006-01-02T15:04:05"), Output: summary.Verdict.Sentence}
		if summary.Valid {
			suite.add("every trial is valid", record.Held, "")
		} else {
			suite.add("every trial is valid", record.Inconclusive, summary.Verdict.Sentence)
		}
		for _, e := range summary.Expect {
			suite.add(e.Line, e.Status, e.Detail)
		}
		all.Suites = append(all.Suites, suite)
	}
	if stopped != "" {
		suite := junitSuite{Name: "lab"}
		suite.add("the lab runs to its end", record.Inconclusive, stopped)
		all.Suites = append(all.Suites, suite)
	}
	for _, s := range all.Suites {
		all.junitCounts = junitCounts{all.Tests + s.Tests, all.Failures + s.Failures, all.Errors + s.Errors, all.Skipped + s.Skipped}
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	return append(append([]byte(xml.Header), text...), '\n'), err
}
