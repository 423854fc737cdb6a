package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/scenarios"
)

// progress tells standard error how far the runs have got: on one line that is
// redrawn in a terminal, and in plain lines anywhere else.
type progress struct {
	redraw bool
	began  time.Time

	playTime, played time.Duration // of all trials, and of those that have ended
	trials, ended    int
	overhead         time.Duration // what a trial takes beyond its duration
	mayEndEarly      bool          // so the time that is left is only a bound

	// With --repeats auto, the trials above are only those of the round that is being played.
	budget   time.Duration         // of each scenario
	deadline time.Time             // of the one that is being played
	waiting  []*scenarios.Scenario // those after it
}

func newProgress(all []*scenarios.Scenario, budget time.Duration) *progress {
	p := &progress{redraw: interactive(os.Stderr), began: time.Now(), overhead: time.Second}
	p.budget, p.waiting = budget, all
	for _, s := range all {
		trials := s.Repeats * len(s.Strategies)
		p.trials += trials
		p.mayEndEarly = p.mayEndEarly || s.Until == scenarios.Recovered
		p.playTime += time.Duration(trials) * s.Duration
	}
	return p
}

// expect replaces the estimate of what is left.
func (p *progress) expect(trials int, playTime time.Duration) {
	p.trials, p.playTime = p.ended+trials, p.played+playTime
}

// followRun returns the receiver of the next scenario's progress.
func (p *progress) followRun(s *scenarios.Scenario) func(harness.Progress) {
	if p.budget == 0 {
		return p.follow(s.Name, s.Duration)
	}
	p.deadline, p.waiting = time.Time{}, p.waiting[1:]
	strategies := len(s.Strategies)
	return func(now harness.Progress) {
		if p.deadline.IsZero() {
			p.deadline = time.Now().Add(p.budget)
		}
		now.Trial, now.Trials = now.Trial-now.Repeat*strategies, strategies
		if starting(now) && now.Trial == 1 && now.Attempt == 0 {
			p.expect(strategies, time.Duration(strategies)*s.Duration)
		}
		p.follow(fmt.Sprintf("%s round %d,", s.Name, now.Repeat+1), s.Duration)(now)
	}
}

func starting(now harness.Progress) bool { return now.Bucket == nil && now.Ended == nil }

// follow returns the receiver of the progress of trials whose number is known.
func (p *progress) follow(name string, duration time.Duration) func(harness.Progress) {
	return func(now harness.Progress) {
		trial := fmt.Sprintf("%s %d/%d %s", name, now.Trial, now.Trials, now.Strategy)
		if starting(now) && now.Attempt > 0 {
			trial += ", again"
			p.trials, p.playTime = p.trials+1, p.playTime+duration
		}
		switch {
		case now.Ended != nil:
			played := cmp.Or(now.Ended.Stopped, duration)
			p.playTime -= duration - played
			p.end(played)
			if flaws := now.Ended.Flaws(); len(flaws) > 0 {
				p.clear()
				fmt.Fprintf(os.Stderr, "%s is invalid: %s\n", trial, flaws[0].Cause)
			}
		case p.redraw:
			p.draw(trial, float64(now.Played)/float64(duration), p.left(now.Played))
		case starting(now) || now.Played%(15*time.Second) == 0 && now.Played < duration:
			fmt.Fprintf(os.Stderr, "%s, %s\n", trial, p.left(now.Played))
		}
	}
}

func (p *progress) end(duration time.Duration) {
	p.ended, p.played = p.ended+1, p.played+duration
	// Two imagined trials keep the first, which also starts PostgreSQL, from setting the estimate.
	p.overhead = (time.Since(p.began) - p.played + time.Second) / time.Duration(p.ended+2)
}

// left gives only a bound for rounds that may not be needed.
func (p *progress) left(ofThisTrial time.Duration) string {
	known := p.playTime - p.played - ofThisTrial + time.Duration(p.trials-p.ended)*p.overhead
	about := "about"
	if p.mayEndEarly {
		about = "up to"
	}
	if p.budget == 0 {
		return fmt.Sprintf("%s %v left", about, known.Round(time.Second))
	}
	most := max(known, time.Until(p.deadline))
	for _, s := range p.waiting {
		firstRound := time.Duration(len(s.Strategies)) * (s.Duration + p.overhead)
		most += max(firstRound, p.budget)
	}
	return fmt.Sprintf("%s %v left in the round, up to %v in all", about, known.Round(time.Second), most.Round(time.Second))
}

func (p *progress) draw(trial string, share float64, left string) {
	const barWidth = 20
	line := fmt.Sprintf("[%-*s] %s, %s", barWidth, strings.Repeat("=", int(share*barWidth)), trial, left)
	// A line that wraps could not be redrawn.
	if columns, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && columns > 1 {
		line = fmt.Sprintf("%.*s", columns-1, line)
	}
	p.clear()
	fmt.Fprint(os.Stderr, line)
}

func (p *progress) clear() {
	if p.redraw {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
