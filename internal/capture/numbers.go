package capture

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// parseNumber takes a decimal comma too. It refuses a spreadsheet's 1.7E+09, which has lost its seconds.
func parseNumber(text string) (float64, bool) {
	if text == "" || text[0] < '0' || text[0] > '9' || strings.ContainsAny(text, "eExXpP_") {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return n, err == nil && n < math.MaxInt64
}

// isZero is true of 0.0 too, which is how pandas writes a column that has a gap.
func isZero(text string) bool {
	n, isNumber := parseNumber(text)
	return isNumber && n == 0
}

// isAmbiguous is true of 1,738, 1.738, 1 738 and 2KB, and not of 1738, 1.5 or n/a.
func isAmbiguous(text string) bool {
	if _, plain := parseNumber(text); !plain {
		first, _ := utf8.DecodeRuneInString(text)
		return unicode.IsDigit(first)
	}
	mark := strings.IndexAny(text, ".,")
	return mark > 0 && mark <= 3 && len(text) == mark+4 && text[0] != '0'
}

var dateLayouts = []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07", "2006/01/02 15:04:05", time.TimeOnly}

// parseTime gives microseconds since any fixed moment. With no unit a number is
// seconds, unless it is too large to be a date in seconds.
func parseTime(text string, unit time.Duration) (micros int64, ok bool) {
	if n, ok := parseNumber(text); ok {
		if unit == 0 {
			for unit = time.Second; n*unit.Seconds() > 1e11; {
				unit /= 1000
			}
		}
		at := math.Round(n * (float64(unit) / float64(time.Microsecond)))
		return int64(at), at < 1e18
	}
	for _, layout := range dateLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return at.UnixMicro(), true
		}
	}
	return 0, false
}
