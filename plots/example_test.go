package plots_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"

	"github.com/cachelab/cachelab/plots"
	"github.com/cachelab/cachelab/record"
)

// The first chart of a run compares its strategies.
func Example() {
	run, err := record.Open("../results/reference/breakdown")
	if err != nil {
		log.Fatal(err)
	}
	chart := plots.Charts(run, run.Summarize())[0]
	file, err := chart.PNG()
	if err != nil {
		log.Fatal(err)
	}
	image, err := png.DecodeConfig(bytes.NewReader(file))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s.png: %s, %d pixels wide\n", chart.Name, chart.Title, image.Width)
	// Output: comparison.png: Strategies compared, 1600 pixels wide
}
