package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// These tables let a reader check the run: what happened, and with what settings.

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }

func timeline(summary *record.Summary) table {
	t := table{
		Title: "Faults, actions and failover", Words: 4, Header: []string{"strategy", "time", "what", "evidence"},
		Note: "As they really happened in the trials that are drawn. Of a fault that repeats, this is the first strike and any with no proof; summary.json has all.",
	}
	for _, s := range summary.Strategies {
		trial, _ := s.Typical()
		for _, f := range trial.Faults {
			if f.Strike > 0 && f.Proof != "" {
				continue
			}
			when := seconds(f.At)
			if f.Undone > 0 {
				when += " to " + seconds(f.Undone)
			}
			t.add(s.Name, when, f.Label(), cmp.Or(f.Proof, "NO PROOF: "+f.Failure))
		}
		for _, a := range trial.Actions {
			t.add(s.Name, seconds(a.At), a.Label, a.Evidence)
		}
		for _, e := range trial.Events {
			t.add(s.Name, seconds(e.At), e.Label(), map[string]string{
				record.Detected:        e.Server + " holds a master to be down",
				record.Promoted:        e.Server + " reports the role of master",
				record.ClientRecovered: "no call to Redis fails from here on",
			}[e.Kind])
		}
	}
	return t
}

func checks(summary *record.Summary) table {
	t := table{
		Title: "The lab's checks on itself", Words: 2,
		Header: []string{"trial", "result", "start lag p99 ms", "queries, lab", "queries, PostgreSQL"},
		Note:   "A trial is invalid if the lab was the bottleneck, if its count of queries is not PostgreSQL's, or if a fault has no proof.",
	}
	for _, s := range summary.Strategies {
		for _, trial := range s.Trials {
			result := "valid"
			if !trial.Valid {
				result = "INVALID: " + flawText(trial.Flaws)
			} else if len(trial.Discarded) > 0 {
				result = "valid at the second attempt; in the first, " + trial.Discarded[0].Cause
			}
			m := trial.Metrics
			t.add(fmt.Sprintf("%s, seed %d", s.Name, trial.Seed), result, human.Number(m.LagP99Millis), human.Number(m.DBQueries), human.Number(m.DBQueriesServer))
		}
	}
	return t
}

func flawText(flaws []record.Flaw) string {
	var texts []string
	for _, flaw := range flaws {
		texts = append(texts, flaw.String())
	}
	return strings.Join(texts, ". Also, ")
}

func contenders(run *record.Run) table {
	t := table{Title: "Strategies", Words: 3, Header: []string{"strategy", "layers, outermost first", "changes and actions"}}
	for _, s := range run.Strategies {
		var layers []string
		if s.Own {
			layers = []string{"your own"}
		}
		for _, layer := range s.Layers {
			layers = append(layers, layer.Text)
		}
		t.add(s.Name, cmp.Or(strings.Join(layers, ", "), "none: plain cache-aside"), strings.Join(slices.Concat(s.Changes, s.Actions), ", "))
	}
	return t
}

// settings gives each value once, with the strategies that had it.
func settings(run *record.Run) table {
	t := table{
		Title: "Settings", Words: 3, Header: []string{"of", "for", "value"},
		Note: "Ratios transfer to other machines, and rates do not: a query's cost here is time holding a connection, not CPU. " +
			"To repeat the run: cachelab run scenario.yaml, with any flags that named your own service or servers",
	}
	var distinct []record.Setting
	users := map[record.Setting][]string{}
	for _, s := range run.Strategies {
		for _, setting := range s.Settings {
			if users[setting] = append(users[setting], s.Name); len(users[setting]) == 1 {
				distinct = append(distinct, setting)
			}
		}
	}
	slices.SortStableFunc(distinct, func(a, b record.Setting) int { return cmp.Compare(a.Name, b.Name) })
	for _, setting := range distinct {
		who := strings.Join(users[setting], ", ")
		if len(users[setting]) == len(run.Strategies) {
			who = "all"
		}
		t.add(setting.Name, who, setting.Value)
	}
	t.add("Versions", "all", versions(run.Environment))
	t.add("Hardware", "all", Hardware(run.Environment))
	return t
}

func versions(env record.Environment) string {
	return fmt.Sprintf("cachelab %s, %s, Redis %s, PostgreSQL %s, %s runtime", env.Cachelab, env.Go, env.Redis, env.PostgreSQL, strings.TrimSpace(env.Runtime+" "+env.Docker))
}

// Hardware describes a run's machine in a line.
func Hardware(env record.Environment) string {
	return fmt.Sprintf("%s, %d cores, %s, %s", env.CPU, env.Cores, human.Bytes(float64(env.Memory)), env.OS)
}
