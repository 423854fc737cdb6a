package docker

import (
	"context"
	"errors"
	"fmt"
	"net/netip"

	"github.com/docker/docker/api/types/network"
)

// Network is a private bridge with 256 addresses, on which containers can be given fixed ones.
type Network struct {
	name   string
	subnet netip.Prefix
}

// CreateNetwork makes one. Fixed addresses need a subnet that is asked for by
// name, and only the engine knows which are free: so it picks one for a trial
// network, which is then made again.
func (e *Engine) CreateNetwork(ctx context.Context, name string, labels map[string]string) (_ Network, err error) {
	ctx, cancel := unhurried(ctx)
	defer cancel()
	// Another run can take the subnet between the two steps.
	for range 10 {
		var subnet netip.Prefix
		if subnet, err = e.freeSubnet(ctx, name, labels); err != nil {
			break
		}
		ipam := &network.IPAM{Config: []network.IPAMConfig{{Subnet: subnet.String()}}}
		if _, err = e.api.NetworkCreate(ctx, name, network.CreateOptions{Labels: labels, IPAM: ipam}); err == nil {
			return Network{name, subnet}, nil
		}
	}
	return Network{}, fmt.Errorf("making a Docker network: %w", err)
}

func (e *Engine) freeSubnet(ctx context.Context, name string, labels map[string]string) (netip.Prefix, error) {
	trial, err := e.api.NetworkCreate(ctx, name, network.CreateOptions{Labels: labels})
	if err != nil {
		return netip.Prefix{}, err
	}
	made, err := e.api.NetworkInspect(ctx, trial.ID, network.InspectOptions{})
	if err = errors.Join(err, e.api.NetworkRemove(ctx, trial.ID)); err != nil {
		return netip.Prefix{}, err
	}
	for _, config := range made.IPAM.Config {
		if pool, err := netip.ParsePrefix(config.Subnet); err == nil && pool.Addr().Is4() && pool.Bits() <= 24 {
			return pool.Addr().Prefix(24)
		}
	}
	return netip.Prefix{}, errors.New("the engine's default-address-pools give no IPv4 subnet of 256 addresses")
}

// Address is the one that ends in the given number. The engine's gateway is 1.
func (n Network) Address(last byte) netip.Addr {
	address := n.subnet.Addr().As4()
	address[3] = last
	return netip.AddrFrom4(address)
}
