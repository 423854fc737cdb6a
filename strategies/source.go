package strategies

import "embed"

//go:embed *.go
var sources embed.FS

// Source is the text of the file that holds the layer, to read or to lift into a service.
func (k Kind) Source() string {
	text, _ := sources.ReadFile(k.Name + ".go") // a test holds every layer to that name
	return string(text)
}
