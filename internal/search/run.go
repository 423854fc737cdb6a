package search

import (
	"context"
	"errors"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/record"
)

// Options are the choices that a plan does not hold.
type Options struct {
	// Options are for every point. Their Dir is the search's, which the plan has claimed.
	harness.Options
	// Follow gives the receiver of a step's progress.
	Follow func(Step) func(harness.Progress)
	// Played is told of each point as it is saved.
	Played func(Step, []record.Reading)
}

// ChooseRuntime settles one runtime for all the points, so that they can be compared.
func (p *Plan) ChooseRuntime(ctx context.Context, wanted harness.Runtime) (chosen harness.Runtime, why string, err error) {
	for _, values := range p.Grid() {
		s, err := p.at(values)
		if err != nil {
			return "", "", err
		}
		if chosen, why, err = harness.ChooseRuntime(ctx, s, wanted); err != nil || chosen == harness.Docker {
			return chosen, why, err
		}
	}
	return chosen, why, nil
}

// Done says whether this process has nothing left to play.
func (p *Plan) Done() bool {
	step, err := p.next()
	return step == nil && err == nil
}

// Run plays the points that the folder lacks, and saves each as it ends.
func (p *Plan) Run(ctx context.Context, options Options) (err error) {
	if p.Done() {
		return nil
	}
	lab, err := harness.OpenLab(ctx, options.Options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lab.Close()) }()
	return p.playAll(options, func(step Step, dir string) error {
		point := options.Options
		point.Dir, point.Progress = dir, options.Follow(step)
		_, err := lab.Run(ctx, step.Scenario, point)
		return err
	})
}

func (p *Plan) playAll(options Options, play func(step Step, dir string) error) error {
	for {
		step, err := p.next()
		if step == nil || err != nil {
			return err
		}
		draft, discard, err := draftProbe(options.Dir)
		if err != nil {
			return err
		}
		if err = play(*step, draft); err == nil {
			err = p.keep(options.Dir, draft, step.name, step.values)
		}
		if discard(); err != nil {
			return err
		}
		options.Played(*step, p.find(step.name).Readings())
	}
}
