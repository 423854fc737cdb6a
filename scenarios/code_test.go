package scenarios

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/cachelab/cachelab/actions"
	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/strategies"
)

// ownCode is a layer, a fault and a step at once.
type ownCode struct {
	Limit int `yaml:"limit" scale:"yes"`
}

func (*ownCode) Install(*strategies.Path)                      {}
func (*ownCode) Check() error                                  { return nil }
func (*ownCode) Label() string                                 { return "mine" }
func (*ownCode) Take(context.Context, actions.Controls) string { return "taken" }

func (*ownCode) Inject(context.Context, faults.Stage) (faults.Effect, error) {
	return faults.Effect{}, nil
}

type describedFault struct {
	ownCode
	kind faults.Kind
}

func (d *describedFault) Kind() faults.Kind { return d.kind }

type misplacedLayer struct{ ownCode }

func (*misplacedLayer) Slot() strategies.Slot { return 99 }

type replicaLayer struct{ ownCode }

func (*replicaLayer) ReadsReplicas() {}

func withOwnCode(t *testing.T) (*Scenario, *ownCode) {
	s, err := Parse("mine", []byte(`{scale: 1/2, traffic: [{rate: 100}], strategies: [{name: naive, use: [jitter]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	code := &ownCode{Limit: 100}
	s.Faults = []faults.Fault{{Name: "trouble", At: time.Second, Action: code}}
	s.Strategies[0].Use = append(s.Strategies[0].Use, code)
	s.Strategies[0].Actions = []actions.Action{{At: time.Second, Step: code}}
	return s, code
}

func TestOwnCodeReachesAVariantUntouched(t *testing.T) {
	s, code := withOwnCode(t)
	s.Strategies[0].Set = []Override{{Path: "faults.trouble.at", Value: "3s"}}
	_, variants, err := s.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	fault, strategy := variants[0].Faults[0], variants[0].Strategies[0]
	if fault.Action != code || strategy.Use[1] != code || strategy.Actions[0].Step != code {
		t.Errorf("the variant has %+v and %+v", fault, strategy)
	}
	if fault.Target != faults.Master {
		t.Errorf("its target defaults to %q", fault.Target)
	}
	if fault.At != 3*time.Second || code.Limit != 100 {
		t.Errorf("the fault is due at %v, and its own field is %d", fault.At, code.Limit)
	}
}

func TestAStoredScenarioIsNotPlayedWithoutItsOwnCode(t *testing.T) {
	s, _ := withOwnCode(t)
	_, err := Parse("stored", s.YAML())
	if err == nil || !strings.Contains(err.Error(), `"own_own_code" is code in a Go program`) {
		t.Errorf("got %v", err)
	}
}

func TestMistakesWithOwnCodeAreRefused(t *testing.T) {
	reader := strategies.Replace(func(*strategies.Path) strategies.Reader { return nil })
	described := func(kind faults.Kind) func(*Scenario) {
		return func(s *Scenario) {
			s.Faults[0].Target, s.Faults[0].Action = faults.Master, &describedFault{kind: kind}
		}
	}
	for wanted, change := range map[string]func(*Scenario){
		"is a built-in fault":  described(faults.Kind{Name: "kill"}),
		"must match":           described(faults.Kind{Name: "@all"}),
		"cannot target master": described(faults.Kind{Targets: []string{faults.Database}}),
		"Options.Own":          func(s *Scenario) { s.Strategies[0].Use[1] = reader },
		"its slot must be":     func(s *Scenario) { s.Strategies[0].Use[1] = &misplacedLayer{} },
		"topology has none":    func(s *Scenario) { s.Strategies[0].Use[1] = &replicaLayer{} },
		"its code is empty":    func(s *Scenario) { s.Strategies[0].Use[1] = strategies.Custom{} },
		"a layer is a name":    func(s *Scenario) { s.Strategies[0].Use[1] = nil },
		"unknown fault":        func(s *Scenario) { s.Faults[0].Action = nil },
		`unknown key "limit"`: func(s *Scenario) {
			s.Strategies[0].Set = []Override{{Path: "faults.trouble.limit", Value: "3"}}
		},
	} {
		s, _ := withOwnCode(t)
		change(s)
		if _, err := s.Supply(); err == nil || !strings.Contains(err.Error(), wanted) {
			t.Errorf("wanted %q, got %v", wanted, err)
		}
	}
}
