package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/docker/go-units"
)

// unit reads and writes one kind of quantity. Every range fits a float64
// exactly, except durations beyond 104 days, which lose a few nanoseconds.
type unit struct {
	parse  func(string) (float64, error)
	format func(float64) string
}

var (
	number   = unit{parseNumber, formatNumber}
	share    = unit{parseShare, formatShare}
	fraction = unit{parseFraction, formatFraction}
	size     = unit{parseSize, formatNumber}
	duration = unit{parseDuration, func(v float64) string { return time.Duration(v).String() }}
)

func unitOf(t reflect.Type, tag reflect.StructTag) unit {
	switch {
	case t == reflect.TypeFor[time.Duration]():
		return duration
	case tag.Get("unit") == "share":
		return share
	case tag.Get("unit") == "fraction":
		return fraction
	case tag.Get("unit") == "bytes":
		return size
	}
	return number
}

// within parses a value and holds it to a range such as "1ms..1h".
func (u unit) within(text, bounds string) (float64, error) {
	value, err := u.parse(strings.TrimSpace(text))
	if err != nil {
		return 0, fmt.Errorf("%.60q %w", text, err)
	}
	from, to, _ := strings.Cut(bounds, "..")
	low, lowErr := u.parse(from)
	high, highErr := u.parse(to)
	if err := errors.Join(lowErr, highErr); err != nil {
		return 0, fmt.Errorf("its range %q %w", bounds, err)
	}
	if value < low || value > high {
		return 0, fmt.Errorf("%.60s is outside %s to %s", text, from, to)
	}
	return value, nil
}

var decimal = regexp.MustCompile(`^[-+]?(\d[\d_]*\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

func parseNumber(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || !decimal.MatchString(text) {
		return 0, errors.New("is not a plain number such as 3000 or 0.9")
	}
	return value, nil
}

func formatNumber(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

func parseShare(text string) (float64, error) {
	digits, isPercent := strings.CutSuffix(text, "%")
	value, err := parseNumber(strings.TrimSpace(digits))
	switch {
	case err != nil:
		return 0, errors.New("is not a share such as 25%")
	case isPercent:
		// Rounding makes 99.9% the same number as 0.999.
		return math.Round(value*1e10) / 1e12, nil
	case value >= 1:
		return 0, errors.New("could be a ratio or a percentage; add a % sign")
	}
	return value, nil
}

func formatShare(v float64) string { return formatNumber(math.Round(v*1e12)/1e10) + "%" }

func parseFraction(text string) (float64, error) {
	if strings.HasSuffix(text, "%") {
		return parseShare(text)
	}
	top, bottom, _ := strings.Cut(text, "/")
	part, partErr := parseNumber(strings.TrimSpace(top))
	whole, wholeErr := parseNumber(strings.TrimSpace(cmp.Or(bottom, "1")))
	if partErr != nil || wholeErr != nil || whole <= 0 || strings.HasSuffix(text, "/") {
		return 0, errors.New("is not a fraction such as 1/10, or auto")
	}
	return part / whole, nil
}

func formatFraction(v float64) string {
	if whole := math.Round(1 / v); 1/whole == v {
		return "1/" + formatNumber(whole)
	}
	return formatNumber(v)
}

func parseSize(text string) (float64, error) {
	bytes, err := units.RAMInBytes(strings.ReplaceAll(text, "_", ""))
	if err != nil {
		return 0, errors.New("is not a size such as 200 or 4kb")
	}
	return float64(bytes), nil
}

// spaceAtUnit leaves the space in "1 5s", which could mean anything.
var spaceAtUnit = regexp.MustCompile(` *(\pL+) *`)

var monthsOrMinutes = regexp.MustCompile(`^\d+ *M$`)

func parseDuration(text string) (float64, error) {
	if monthsOrMinutes.MatchString(text) {
		return 0, errors.New("could be minutes or months; write m for minutes, or give hours")
	}
	if days, err := parseNumber(strings.TrimSpace(strings.TrimSuffix(text, "d"))); err == nil && strings.HasSuffix(text, "d") {
		return 0, fmt.Errorf("is in days, and the longest unit is the hour; write %sh", formatNumber(24*days))
	}
	d, err := time.ParseDuration(spaceAtUnit.ReplaceAllString(strings.ToLower(strings.ReplaceAll(text, "_", "")), "$1"))
	if err != nil {
		return 0, errors.New("is not a duration with a unit of ms, s, m or h, such as 250ms or 3h59m")
	}
	return float64(d), nil
}
