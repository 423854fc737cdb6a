package stack

import (
	"context"
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
)

// local runs servers as child processes on loopback, with their files in the lab's folder.
type local struct {
	programs  Programs
	dir       string
	peerLinks sync.Map // by announced port
}

// OpenLocal opens a lab whose servers are child processes.
func OpenLocal() (*Lab, error) {
	programs := FindPrograms()
	if err := programs.Err(); err != nil {
		return nil, err
	}
	return open("", func(dir string) (runtime, error) { return &local{programs: programs, dir: dir}, nil })
}

func (l *local) find(_ context.Context, kind serverKind, _ string) (_ Program, err error) {
	program := l.programs.All()[kind]
	if kind == postgresServer {
		program.Path, err = filepath.EvalSymlinks(program.Path) // initdb lies beside the real one
	}
	return program, err
}

func (l *local) newHost(_ context.Context, spec hostSpec) (_ host, err error) {
	dir, err := os.MkdirTemp(l.dir, spec.name+"-")
	if err != nil {
		return nil, err
	}
	p := &process{spec: spec, at: place{dir: dir}}
	defer func() {
		if err != nil {
			p.remove()
		}
	}()
	for range 2 {
		claimed, err := claimPort()
		if err != nil {
			return nil, err
		}
		p.ports = append(p.ports, claimed)
	}
	p.at.listen, p.at.direct, p.at.bus = p.ports[0].address, p.ports[0].address, p.ports[1].port

	if spec.kind == postgresServer {
		if p.user, err = unprivileged(); err != nil {
			return nil, err
		}
		return p, p.own(dir)
	}
	if p.peerLink, err = newPeerLink(p.at.direct, &l.peerLinks); err != nil {
		return nil, err
	}
	p.at.announced = p.address
	return p, nil
}

func (*local) close() error { return nil }

// unprivileged returns the user to run PostgreSQL as, since it refuses root.
func unprivileged() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		if account, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.Atoi(account.Uid)
			gid, gidErr := strconv.Atoi(account.Gid)
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
		}
	}
	return nil, errors.New("PostgreSQL will not run as root, and there is no user postgres or nobody to run it as")
}
