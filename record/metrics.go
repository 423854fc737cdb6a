package record

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"time"
)

// Number is a figure. One that cannot be known is NaN, a time that never came
// is +Inf, and both are null in JSON.
type Number float64

var unknown, never = Number(math.NaN()), Number(math.Inf(1))

// Known is false for a figure that cannot be known.
func (n Number) Known() bool { return !math.IsNaN(float64(n)) }

// Finite is false for a figure that cannot be known, and for a time that never came.
func (n Number) Finite() bool { return n.Known() && !math.IsInf(float64(n), 0) }

// String gives the figure for a machine to read, and nothing if it is not finite.
func (n Number) String() string {
	if !n.Finite() {
		return ""
	}
	return strconv.FormatFloat(math.Round(float64(n)*1e9)/1e9, 'f', -1, 64)
}

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Finite() {
		return []byte("null"), nil
	}
	return []byte(n.String()), nil
}

// UnmarshalJSON implements json.Unmarshaler. Null becomes NaN.
func (n *Number) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		*n = unknown
		return nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	*n = Number(value)
	return err
}

func milliseconds(d time.Duration) Number { return Number(d) / Number(time.Millisecond) }

func ratio[N int64 | Number](part, whole N) Number {
	if whole == 0 {
		return unknown
	}
	return Number(part) / Number(whole)
}

// Metrics are the figures of a trial, or of a stream or a window of it. Their
// JSON names are those of expect lines; docs/reference/records.md defines each.
type Metrics struct {
	Requests  Number `json:"requests"`
	OK        Number `json:"ok"`
	Stale     Number `json:"stale"`
	Wrong     Number `json:"wrong"`
	Shed      Number `json:"shed"`
	Failed    Number `json:"failed"`
	Dropped   Number `json:"dropped"`
	Unchecked Number `json:"unchecked"` // a part of OK

	StaleEpisodes Number `json:"stale_episodes"`
	WrongEpisodes Number `json:"wrong_episodes"`

	SuccessRatio       Number `json:"success_ratio"`
	WorstSecondSuccess Number `json:"worst_second_success"`
	LastSecondSuccess  Number `json:"last_second_success"`
	LastSecondShed     Number `json:"last_second_shed"`
	HitRatio           Number `json:"hit_ratio"`
	ExpiredHits        Number `json:"expired_hits"`

	DBDemand         Number `json:"db_demand"`
	DBQueries        Number `json:"db_queries"`
	DBQueriesServer  Number `json:"db_queries_server"`
	DBPeakQPS        Number `json:"db_peak_qps"`
	DBQueriesPeakQPS Number `json:"db_queries_peak_qps"`
	DBCapacityQPS    Number `json:"db_capacity_qps"`
	DBPeakLoad       Number `json:"db_peak_load"`
	DBSustainedQPS   Number `json:"db_sustained_qps"`
	DBSustainedLoad  Number `json:"db_sustained_load"`

	P50Millis         Number `json:"p50_ms"`
	P75Millis         Number `json:"p75_ms"`
	P99Millis         Number `json:"p99_ms"`
	P999Millis        Number `json:"p999_ms"`
	AnsweredP99Millis Number `json:"answered_p99_ms"`
	FailedP50Millis   Number `json:"failed_p50_ms"`
	FailedP99Millis   Number `json:"failed_p99_ms"`
	Waited            Number `json:"waited"`

	OutageSeconds         Number   `json:"outage_s"`
	Recovery              Recovery `json:"recovery"`
	RecoverySeconds       Number   `json:"recovery_s"`
	DetectionSeconds      Number   `json:"detection_s"`
	PromotionSeconds      Number   `json:"promotion_s"`
	ClientRecoverySeconds Number   `json:"client_recovery_s"`
	RedisErrors           Number   `json:"redis_errors"`
	RedisPeakBytes        Number   `json:"redis_peak_bytes"`
	RedisPeakKeys         Number   `json:"redis_peak_keys"`
	RedisRedirects        Number   `json:"redis_redirects"`
	RedisPoolWaitMillis   Number   `json:"redis_pool_wait_ms"`

	RedisOps                Number `json:"redis_ops"`
	RedisCPUSeconds         Number `json:"redis_cpu_s"`
	RedisEvictions          Number `json:"redis_evictions"`
	RedisExpiries           Number `json:"redis_expiries"`
	RedisRejected           Number `json:"redis_rejected_connections"`
	RedisSlowCommands       Number `json:"redis_slow_commands"`
	RedisForks              Number `json:"redis_forks"`
	RedisForkPeakMillis     Number `json:"redis_fork_peak_ms"`
	FullResyncs             Number `json:"full_resyncs"`
	PartialResyncs          Number `json:"partial_resyncs"`
	ReplicationBytes        Number `json:"replication_bytes"`
	ReplicationLagPeakBytes Number `json:"replication_lag_peak_bytes"`
	UnlinkedSeconds         Number `json:"replica_unlinked_s"`

	CacheWrites         Number `json:"cache_writes"`
	CacheWriteErrors    Number `json:"cache_write_errors"`
	CacheWriteP99Millis Number `json:"cache_write_p99_ms"`
	LostCacheWrites     Number `json:"lost_cache_writes"`

	MaxStalenessMillis Number `json:"max_staleness_ms"`
	LostWrites         Number `json:"lost_writes"`
	StaleEntries       Number `json:"stale_entries"`
	DivergedEntries    Number `json:"diverged_entries"`
	KeyLoadsPeak       Number `json:"key_loads_peak"`
	DBWrites           Number `json:"db_writes"`
	LagP99Millis       Number `json:"lag_p99_ms"`

	WorkersBusy      Number `json:"workers_busy"`
	WorkersBusyPeak  Number `json:"workers_busy_peak"`
	WorkersAbandoned Number `json:"workers_abandoned"`
	BacklogPeak      Number `json:"backlog_peak"`
	AbandonedQueries Number `json:"abandoned_queries"`
}

const recoveryMetric = "recovery" // the only one that is a word

// numericNames lists the numeric metrics in the order of their fields, and fieldOf finds each one's field.
var numericNames, fieldOf = numericFields()

func numericFields() (names []string, fields map[string]int) {
	fields = map[string]int{}
	for field := range reflect.TypeFor[Metrics]().Fields() {
		if field.Type == reflect.TypeFor[Number]() {
			name := field.Tag.Get("json")
			names, fields[name] = append(names, name), field.Index[0]
		}
	}
	return names, fields
}

// field is nil for a name that is no numeric metric.
func (m *Metrics) field(name string) *Number {
	i, found := fieldOf[name]
	if !found {
		return nil
	}
	number, _ := reflect.TypeAssert[*Number](reflect.ValueOf(m).Elem().Field(i).Addr())
	return number
}

// numbers yields every numeric metric with its name.
func (m *Metrics) numbers(yield func(name string, value *Number) bool) {
	for _, name := range numericNames {
		if !yield(name, m.field(name)) {
			return
		}
	}
}

func (m Metrics) number(name string) Number {
	if number := m.field(name); number != nil {
		return *number
	}
	return unknown
}

// Text gives a metric by name for a machine to read, and nothing if it is not finite.
func (m Metrics) Text(name string) string {
	if name == recoveryMetric {
		return string(m.Recovery)
	}
	return m.number(name).String()
}

func unknownMetrics() (m Metrics) {
	for _, value := range m.numbers {
		*value = unknown
	}
	return m
}

// forget blanks what the lab could not see, so that no zero stands for it.
func (s Strategy) forget(m *Metrics) {
	if len(s.Unknowable) > 0 {
		for name, value := range m.numbers {
			if slices.Contains(s.Unknowable, name) {
				*value = unknown
			}
		}
	}
	if !s.SeesDemand() {
		m.DBSustainedQPS, m.DBSustainedLoad = unknown, unknown
	}
	for _, harm := range []*Number{&m.Stale, &m.Wrong, &m.StaleEpisodes, &m.WrongEpisodes, &m.MaxStalenessMillis} {
		if m.Unchecked > 0 && *harm == 0 {
			*harm = unknown
		}
	}
}

// MetricNames lists the metrics.
func MetricNames() []string {
	names := []string{recoveryMetric}
	for name := range new(Metrics).numbers {
		names = append(names, name)
	}
	return names
}

// Count is the number of requests with an outcome.
func (m Metrics) Count(o Outcome) Number {
	return [...]Number{m.OK, m.Stale, m.Wrong, m.Shed, m.Failed, m.Dropped}[o]
}

// Scopes holds the metrics of the whole, and of each stream, operation, window and keyspace.
type Scopes struct {
	Metrics Metrics            `json:"metrics"`
	Reads   Metrics            `json:"reads"`
	Writes  Metrics            `json:"writes"`
	Traffic map[string]Metrics `json:"traffic"`
	Windows map[string]Metrics `json:"windows"`
	// Keyspaces is nil unless the run is in production's numbers. Their metrics count keys, where the others count requests.
	Keyspaces map[string]Metrics `json:"keyspaces,omitempty"`
}
