package main

import (
	"errors"
	"slices"
	"syscall"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

const (
	exitMissed       = 1
	exitBadInput     = 2
	exitInconclusive = 3
	exitServer       = 4
	exitInterrupted  = 130
)

// failure is an error with an exit code. Any other error is bad usage or input.
type failure struct {
	code  int
	cause error // nil if all has been said
}

func (f failure) Error() string {
	if f.cause == nil {
		return ""
	}
	return f.cause.Error()
}

func (f failure) Unwrap() error { return f.cause }

func exitCode(err error) int {
	f, coded := errors.AsType[failure](err)
	switch {
	case f.code == exitInterrupted:
		return f.code
	case errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG):
		return exitServer // a full disk is the machine's failure, and no mistake of the user's
	case coded:
		return f.code
	case err != nil:
		return exitBadInput
	}
	return 0
}

// blameServers classifies an error of the harness.
func blameServers(err error) error {
	_, badScenario := errors.AsType[*scenarios.Error](err)
	if err == nil || badScenario || errors.Is(err, record.ErrOccupied) || errors.Is(err, record.ErrUnwritable) {
		return err
	}
	return failure{exitServer, err}
}

// judgement gives the exit code of runs that were completed.
func judgement(summaries ...*record.Summary) (err error) {
	for _, summary := range summaries {
		if !summary.Valid {
			return failure{code: exitInconclusive}
		} else if summary.Missed() {
			err = failure{code: exitMissed}
		}
	}
	return err
}

// searchJudgement gives the exit code of a search. One that has played all of its own shard may lack the others'.
func searchJudgement(summary *record.SearchSummary, shardDone bool) error {
	judged := !slices.ContainsFunc(summary.Points, func(r record.Reading) bool { return !r.Valid })
	if summary.Valid || shardDone && summary.Kind == record.KindSweep && judged {
		return nil
	}
	return failure{code: exitInconclusive}
}
