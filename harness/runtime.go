package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/docker"
	labservers "github.com/cachelab/cachelab/internal/servers"
	"github.com/cachelab/cachelab/internal/suggest"
	"github.com/cachelab/cachelab/scenarios"
)

// Runtime is where a run's servers come from.
type Runtime string

// The runtimes.
const (
	Auto     Runtime = "auto"     // local if it can do the job, else Docker
	Local    Runtime = "local"    // child processes
	Docker   Runtime = "docker"   // containers
	External Runtime = "external" // servers that already run
)

// Runtimes lists them.
func Runtimes() []Runtime { return []Runtime{Auto, Local, Docker, External} }

// ChooseRuntime settles where a scenario will run, and starts nothing. Why is a
// phrase that explains a choice made for Auto. A runtime that cannot do what the
// scenario asks gives a *scenarios.Error; any other error is one that is missing.
func ChooseRuntime(ctx context.Context, s *scenarios.Scenario, wanted Runtime) (chosen Runtime, why string, err error) {
	if wanted = cmp.Or(wanted, Auto); !slices.Contains(Runtimes(), wanted) {
		return "", "", &scenarios.Error{Source: s.Name, Cause: suggest.Unknown("runtime", string(wanted), []string{string(Auto), string(Local), string(Docker), string(External)}).Error()}
	}
	variants, err := variantsOf(s)
	if err != nil {
		return "", "", err
	}
	if wanted == External {
		return External, "", refuseOnExternal(variants)
	}
	onlyDocker := needsDocker(variants)
	if wanted == Local && onlyDocker != "" {
		return "", "", &scenarios.Error{Source: s.Name, Cause: "the local runtime cannot " + onlyDocker + "; use --runtime docker"}
	}

	var noLocal error
	switch {
	case wanted == Docker:
	case onlyDocker != "":
		why = "the local runtime cannot " + onlyDocker
		noLocal = errors.New(why)
	default:
		if noLocal = labservers.FindPrograms().Err(); noLocal == nil || wanted == Local {
			return Local, "Redis and PostgreSQL are installed", noLocal
		}
		why = "Redis or PostgreSQL is not installed"
	}
	for i, variant := range variants {
		if variant.Strategies[i].Name == scenarios.Service && variant.Redis.Topology != scenarios.Standalone {
			return "", "", &scenarios.Error{Source: s.Name, Cause: strings.TrimSuffix(
				"a service on Sentinel or Cluster needs the local runtime, as in Docker it would go around the links; "+why, "; ")}
		}
	}
	engine, err := docker.Connect(ctx)
	if err != nil {
		return "", "", errors.Join(noLocal, err)
	}
	return Docker, why, engine.Close()
}

// needsDocker names the first thing that local processes cannot do.
func needsDocker(variants []*scenarios.Scenario) string {
	for _, s := range variants {
		if image := cmp.Or(s.Redis.Image, s.Database.Image); image != "" {
			return "run the image " + image
		}
		for _, fault := range s.Faults {
			layout := s.Layout(fault)
			switch needs, _ := fault.Plan(layout); {
			case needs.CPULimit:
				return fmt.Sprintf("limit a server's CPU, as the %s fault at %v does", fault.Kind().Name, fault.At)
			case needs.PeerCut && layout.Cluster:
				return fmt.Sprintf("cut a Cluster node from its peers, as the %s fault at %v does", fault.Kind().Name, fault.At)
			}
		}
	}
	return ""
}

func (o Options) open(ctx context.Context) (*labservers.Lab, error) {
	switch o.Runtime {
	case Docker:
		return labservers.OpenDocker(ctx, o.Notice)
	case External:
		return o.openExternal(ctx)
	}
	return labservers.OpenLocal()
}
