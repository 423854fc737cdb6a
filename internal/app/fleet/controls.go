package fleet

import (
	"context"
	"fmt"

	"github.com/cachelab/cachelab/actions"
	"github.com/cachelab/cachelab/internal/app"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/strategies"
)

// Controls implements app.App.
func (f *Fleet) Controls() app.Controls {
	return app.Controls{
		Actions: actions.Controls{
			Keys:       f.config.Rows[0],
			Cached:     f.config.Rows,
			Path:       f.somePath,
			SwitchOn:   func(layer strategies.Layer) { f.flip(layer, true) },
			SwitchOff:  f.switchOff,
			ResizePool: f.resizePool,
		},
		Switch: f.flip,
		Pool:   f.database.pools.busy,
	}
}

func (f *Fleet) somePath() *strategies.Path {
	up := f.running()
	if len(up) == 0 {
		return nil
	}
	return up[0].path
}

// flip ends the trial if the layer was not deployed behind a switch, as its result would mislead.
func (f *Fleet) flip(layer strategies.Layer, on bool) {
	flag, deployed := f.switches[nameOf(layer)]
	if !deployed {
		f.abort(fmt.Errorf("an action switched on %s, and did not declare it as an actions.Switcher", nameOf(layer)))
		return
	}
	flag.Store(on)
}

func (f *Fleet) switchOff(layer string) (switchBackOn func()) {
	flag, deployed := f.switches[layer]
	if !deployed {
		f.abort(fmt.Errorf("an action switched off %s, and did not declare it as an actions.Disabler", layer))
		return func() {}
	}
	wasOn := flag.Swap(false)
	return func() { flag.CompareAndSwap(false, wasOn) }
}

func (f *Fleet) resizePool(ctx context.Context, connections int) error {
	if most := f.config.Pool.Most; connections < 1 || connections > most {
		return message.NewError("failure.pool_size", "most", most)
	}
	if err := f.database.pools.resize(ctx, connections); err != nil {
		return err
	}
	resized := f.config.Database
	resized.Connections = connections * f.config.App.Pools()
	f.database.pace(resized)
	f.recorder.Capacity(resized.Capacity())
	return nil
}
