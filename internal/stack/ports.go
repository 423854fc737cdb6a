package stack

import (
	"errors"
	"math/rand/v2"
	"net"
)

const loopback = "127.0.0.1"

// port is a TCP port that no other run will take, even while its server is
// down. The claim is the UDP port of the same number, which the kernel frees
// however the lab ends.
type port struct {
	address
	claim net.PacketConn
}

// Ports come from below the range that kernels give to outgoing connections.
const firstPort, lastPort = 20000, 32000

func claimPort() (port, error) {
	for range 1000 {
		p := port{address: address{loopback, firstPort + rand.IntN(lastPort-firstPort)}}
		var err error
		if p.claim, err = net.ListenPacket("udp", p.String()); err != nil {
			continue
		}
		if listener, err := net.Listen("tcp", p.String()); err == nil {
			return p, listener.Close()
		}
		p.release()
	}
	return port{}, errors.New("found no free port on " + loopback)
}

func (p port) release() {
	if p.claim != nil {
		_ = p.claim.Close()
	}
}
