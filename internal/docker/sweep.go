package docker

import (
	"cmp"
	"context"
	"errors"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/volume"
)

// Thing is a container, a network or a volume.
type Thing struct {
	Labels    map[string]string
	Container bool
	remove    func(context.Context) error
}

// Labelled lists the things with all the given labels, in an order in which they can be removed.
func (e *Engine) Labelled(ctx context.Context, labels map[string]string) ([]Thing, error) {
	filter := filters.NewArgs()
	for name, value := range labels {
		filter.Add("label", name+"="+value)
	}
	containers, containerErr := e.api.ContainerList(ctx, container.ListOptions{All: true, Filters: filter})
	networks, networkErr := e.api.NetworkList(ctx, network.ListOptions{Filters: filter})
	volumes, volumeErr := e.api.VolumeList(ctx, volume.ListOptions{Filters: filter})

	var things []Thing
	for _, c := range containers {
		things = append(things, Thing{c.Labels, true, (&Container{e, c.ID}).Remove})
	}
	for _, n := range networks {
		things = append(things, Thing{n.Labels, false, func(ctx context.Context) error { return e.api.NetworkRemove(ctx, n.ID) }})
	}
	for _, v := range volumes.Volumes {
		things = append(things, Thing{v.Labels, false, func(ctx context.Context) error { return e.api.VolumeRemove(ctx, v.Name, true) }})
	}
	return things, cmp.Or(containerErr, networkErr, volumeErr)
}

// Sweep removes everything with all the given labels.
func (e *Engine) Sweep(ctx context.Context, labels map[string]string) error {
	ctx, cancel := unhurried(ctx)
	defer cancel()
	things, err := e.Labelled(ctx, labels)
	for _, thing := range things {
		if failure := thing.remove(ctx); !errdefs.IsNotFound(failure) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
