package host

import (
	"errors"
	"math/rand/v2"
	"net"

	"github.com/cachelab/cachelab/internal/servers/link"
)

// port is a TCP port that no other run will take, even while its server is
// down. The claim is the UDP port of the same number, which the kernel frees
// however the lab ends.
type port struct {
	Address
	claim net.PacketConn
}

// Ports come from below the range that kernels give to outgoing connections.
const firstPort, lastPort = 20000, 32000

func claimPort() (port, error) {
	for range 1000 {
		address := Address{link.Loopback, firstPort + rand.IntN(lastPort-firstPort)}
		claim, err := net.ListenPacket("udp", address.String())
		if err != nil {
			continue
		}
		p := port{address, claim}
		listener, err := net.Listen("tcp", address.String())
		if err == nil {
			return p, listener.Close()
		}
		p.release()
	}
	return port{}, errors.New("found no free port on " + link.Loopback)
}

func (p port) release() {
	if p.claim != nil {
		_ = p.claim.Close()
	}
}
