package host

import (
	"net"
	"strconv"
)

// Place is where a server keeps its files and how it is reached.
type Place struct {
	Dir       string  // as the server sees it
	Listen    Address // where it binds
	BusPort   int     // for the Cluster bus
	Announced Address // by which other servers know it
	Direct    Address // by which the lab reaches it
}

// Address is a TCP address. Only that of an external server may have a name for its IP.
type Address struct {
	IP   string
	Port int
}

// ParseAddress reads host:port.
func ParseAddress(text string) (Address, bool) {
	ip, digits, splitErr := net.SplitHostPort(text)
	port, err := strconv.Atoi(digits)
	return Address{ip, port}, splitErr == nil && err == nil
}

func (a Address) String() string { return net.JoinHostPort(a.IP, strconv.Itoa(a.Port)) }
