package harness

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/cachelab/cachelab/scenarios"
)

// supply gives the scenario the strategies that the options bring, and checks that they can play it.
func (o Options) supply(s *scenarios.Scenario) (*scenarios.Scenario, error) {
	own := slices.Sorted(maps.Keys(o.Own))
	if slices.Contains(own, scenarios.Service) {
		return nil, &scenarios.Error{Source: s.Name, Cause: "the name service is kept for an HTTP service; give your code another"}
	} else if o.Service != nil {
		own = append(own, scenarios.Service)
	}
	s, err := s.Supply(own...)
	for i := 0; err == nil && i < len(s.Strategies); i++ {
		if strategy := s.Strategies[i]; strategy.Own {
			err = o.checkOwn(s, i)
		}
	}
	return s, err
}

func (o Options) checkOwn(s *scenarios.Scenario, i int) error {
	variant, err := s.For(i)
	if err != nil {
		return err
	}
	strategy := s.Strategies[i]
	code := o.Own[strategy.Name]
	if strategy.Name == scenarios.Service {
		err = o.Service.check(variant)
	} else if err = code.Beside(strategy.Use); err == nil && code.Replaces() && len(strategy.Actions) > 0 {
		err = errors.New("its code replaces the whole read path, so it takes no action")
	}
	if asked := strategy.Name == scenarios.Service || code.Replaces(); err == nil && asked && variant.Cache.Warm != scenarios.Cold && variant.Workload().Reach() > maxAsked {
		err = fmt.Errorf("it is warmed by a request for each row, so the traffic may ask for %d rows at most; use --scale, or cache.warm: cold", maxAsked)
	}
	if err != nil {
		return &scenarios.Error{Source: s.Name + ", strategy " + strategy.Name, Cause: err.Error()}
	}
	return nil
}
