package harness

import (
	"context"

	labservers "github.com/cachelab/cachelab/internal/servers"
	labdb "github.com/cachelab/cachelab/internal/servers/db"
	labredis "github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// Lab keeps its PostgreSQL from one run to the next. Redis is new for each
// trial all the same. It plays one run at a time.
type Lab struct {
	runtime   Runtime
	servers   *labservers.Lab
	databases map[string]keptDatabase // by image
	redis     *labredis.Topology      // for every trial, under Bench
}

type keptDatabase struct {
	labdb.Server
	connections int // that it accepts
}

// OpenLab opens the options' Runtime, which ChooseRuntime has chosen. It also uses their URLs and Notice.
func OpenLab(ctx context.Context, options Options) (*Lab, error) {
	if options.Notice == nil {
		options.Notice = func(string) {}
	}
	servers, err := options.open(ctx)
	if err != nil {
		return nil, err
	}
	return &Lab{runtime: options.Runtime, servers: servers, databases: map[string]keptDatabase{}}, nil
}

// Run is the package's Run on this lab. It ignores the options that OpenLab uses.
func (l *Lab) Run(ctx context.Context, s *scenarios.Scenario, options Options) (*record.Run, error) {
	s, err := options.supply(s)
	if err != nil {
		return nil, err
	}
	if _, _, err := ChooseRuntime(ctx, s, l.runtime); err != nil {
		return nil, err
	}
	release, err := record.Claim(options.Dir)
	if err != nil {
		return nil, err
	}
	return l.runClaimed(ctx, s, options, release)
}

// database starts PostgreSQL, unless one is running that accepts so many connections.
func (l *Lab) database(ctx context.Context, image string, connections int) (labdb.Server, error) {
	if kept, ok := l.databases[image]; ok && kept.connections >= connections {
		return kept.Server, nil
	} else if ok {
		kept.Close()
		delete(l.databases, image)
	}
	postgres, err := l.servers.StartDatabase(ctx, image, connections)
	if err == nil {
		l.databases[image] = keptDatabase{postgres, connections}
	}
	return postgres, err
}

// Close removes the servers.
func (l *Lab) Close() error {
	if l.redis != nil {
		l.redis.Close()
	}
	for _, kept := range l.databases {
		kept.Close()
	}
	return l.servers.Close()
}
