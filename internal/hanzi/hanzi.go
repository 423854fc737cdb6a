// Package hanzi holds the font with which the charts and the workbench draw Chinese.
package hanzi

import _ "embed" // for the font

// Font is a TrueType file.
//
//go:embed hanzi.ttf
var Font []byte
