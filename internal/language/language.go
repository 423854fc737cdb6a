// Package language puts what the lab says into Simplified Chinese.
//
// A record keeps its evidence, settings and prices as English sentences, and must be
// drawn again in any language. So text is translated as it leaves, by matching it against
// the patterns of a catalog, and what matches none, such as a user's own title, stays as it is.
package language

import (
	"embed"
	"errors"
	"strings"
	"sync"
)

// Language is English unless set otherwise. It is a flag's value.
type Language int

// The languages.
const (
	English Language = iota
	Chinese
)

func (l Language) String() string { return [...]string{"en", "zh"}[l] }

// Tag is for HTML.
func (l Language) Tag() string { return [...]string{"en", "zh-CN"}[l] }

// Type implements pflag.Value.
func (*Language) Type() string { return "en|zh" }

// Set implements pflag.Value.
func (l *Language) Set(name string) error {
	switch strings.ReplaceAll(strings.ToLower(name), "_", "-") {
	case "en":
		*l = English
	case "zh", "zh-cn", "zh-hans":
		*l = Chinese
	default:
		return errors.New("choose en, or zh for Simplified Chinese")
	}
	return nil
}

//go:embed zh/*.txt
var files embed.FS

var chinese = sync.OnceValue(func() *catalog { return load(files) })

// Say translates a text whole, or not at all.
func (l Language) Say(english string) string {
	if l == English {
		return english
	}
	if said, ok := chinese().translate(strings.TrimSpace(english)); ok {
		return said
	}
	return english
}
