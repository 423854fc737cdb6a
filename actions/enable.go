package actions

import (
	"context"
	"errors"

	"github.com/cachelab/cachelab/strategies"
)

// Enable switches on a layer in every instance at once, as a feature flag would.
type Enable struct {
	Layer strategies.Layer `yaml:"layer"`
}

// Check implements Step.
func (e *Enable) Check() error {
	if e.Layer == nil {
		return errors.New("enable needs a layer, as in layer: bulkhead")
	}
	return strategies.Switchable(e.Layer)
}

// SwitchedLayer implements Switcher.
func (e *Enable) SwitchedLayer() strategies.Layer { return e.Layer }

// Label implements Step.
func (e *Enable) Label() string {
	kind, _ := strategies.KindOf(e.Layer)
	return kind.Name + " on"
}

// Take implements Step.
func (e *Enable) Take(_ context.Context, on Controls) string {
	on.SwitchOn(e.Layer)
	return "requests pass through it from here on"
}
