package scenarios

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/go-units"
)

const maxRedisConfSize = 1 << 20

// formerNames are those that Redis still accepts.
var formerNames = map[string]string{
	"min-slaves-to-write": "min-replicas-to-write", "min-slaves-max-lag": "min-replicas-max-lag", "repl-ping-slave-period": "repl-ping-replica-period",
}

var directiveName = regexp.MustCompile(`^[a-z][a-z0-9_.-]{1,63}$`)

// RedisConf reads a redis.conf. It returns the settings that redis.config allows,
// as overrides, and the names of the other directives. It follows no include.
func RedisConf(path string) (taken []Override, ignored []string, err error) {
	text, err := readSmall(path, maxRedisConfSize, "a redis.conf")
	if err == nil {
		text, err = decodeText(path, text)
	}
	if err != nil {
		return nil, nil, err
	}
	settings, others := map[string]Override{}, map[string]bool{}
	var saves []string
	for i, line := range bytes.Split(text, []byte("\n")) {
		words := strings.Fields(strings.ToLower(string(line)))
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		at, name := place{path, i + 1}, cmp.Or(formerNames[words[0]], words[0])
		value := strings.Trim(strings.Join(words[1:], " "), `"'`)
		tag, allowed := redisSettings[name]
		switch {
		case !directiveName.MatchString(name):
			return nil, nil, at.errorf("this is not a directive of a redis.conf, such as maxmemory 2gb")
		case !allowed, name == "slowlog-log-slower-than" && strings.HasPrefix(value, "-"): // the report needs the slow log
			others[name] = true
			continue
		case name == "save": // unlike the others, its lines add up
			if saves = append(saves, value); value == "" {
				saves = nil
			}
			value = strings.Join(saves, " ")
		case tag.Get("unit") == "bytes" && !strings.HasSuffix(value, "b"): // to Redis, 1m is a million
			if size, err := units.FromHumanSize(value); err == nil {
				value = strconv.FormatInt(size, 10)
			}
		}
		settings[name] = Override{"redis.config." + name, quote(value), at}
	}
	if len(settings)+len(others) == 0 {
		return nil, nil, &Error{Source: path, Cause: "it has no directive"}
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		taken = append(taken, settings[name])
	}
	return taken, slices.Sorted(maps.Keys(others)), nil
}
