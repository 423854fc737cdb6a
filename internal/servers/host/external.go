package host

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/cachelab/cachelab/internal/servers/link"
)

// ErrBadURL marks an address that cannot be used. Its text never quotes one, for the password's sake.
var ErrBadURL = errors.New("cannot be used")

// BadURL says why the URL of a flag cannot be used.
func BadURL(flag, why string) error { return fmt.Errorf("the URL of %s %w: %s", flag, ErrBadURL, why) }

// MisplacesPassword is true if a / ? or # in a password has made the rest of it a host or
// a path, which errors would print.
func MisplacesPassword(u *url.URL) bool {
	return u.Fragment != "" || strings.Contains(u.EscapedPath(), "@") || strings.Contains(u.RawQuery, "@")
}

var errNotOurs = errors.New("the lab did not start this server, and will not control it")

// external is the host of a server that is somebody else's. It refuses everything.
type external struct{ at Address }

func (e external) place() Place                               { return Place{Announced: e.at, Direct: e.at} }
func (external) put(string, string) error                     { return errNotOurs }
func (external) prepare(...string) error                      { return errNotOurs }
func (external) run(context.Context) (<-chan struct{}, error) { return nil, errNotOurs }
func (external) crash(context.Context) error                  { return errNotOurs }
func (external) freeze(context.Context) error                 { return errNotOurs }
func (external) thaw(context.Context) error                   { return errNotOurs }
func (external) cutPeers(bool) error                          { return errNotOurs }
func (external) pingAsPeer(context.Context) error             { return errNotOurs }
func (external) remove()                                      {}
func (external) log() string                                  { return "(it is not the lab's to read)" }

// External puts a link in front of a server that is taken to be running.
func External(name string, at Address) (*Server, error) {
	clientLink, err := link.New(at.String())
	if err != nil {
		return nil, err
	}
	h := external{at}
	s := &Server{Link: clientLink, Place: h.place(), host: h, name: name}
	s.wanted = true
	s.exited = make(chan struct{}) // never closed
	return s, nil
}
