package journey

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const format = 1

// Sample is the followed requests of a trial, or of a moment of free play.
type Sample struct {
	Format int `json:"format"`
	// Every is how many requests each one here stands for.
	Every int `json:"every"`
	// The fleet's size is filled in by whoever knows it. Workers is for each instance, and zero for no limit.
	Instances   int `json:"instances"`
	Workers     int `json:"workers"`
	Connections int `json:"connections"`
	// Finishes says that a request keeps its worker after its caller has left.
	Finishes bool `json:"finishes"`

	Requests []Request `json:"requests"` // in order of arrival
}

// Packed is the sample as gzipped JSON, which is how it is stored and sent to a browser.
func (s Sample) Packed() ([]byte, error) {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	err := json.NewEncoder(zipper).Encode(s)
	err = errors.Join(err, zipper.Close())
	return packed.Bytes(), err
}

// File is where in a run's folder the sample of a strategy's first trial lies, if it has one.
func File(strategy string, attempt int) string {
	return fmt.Sprintf("requests/%s.%d.json.gz", strategy, attempt)
}

// Save writes the sample into a run's folder, or leaves no file.
func (s Sample) Save(dir, strategy string, attempt int) error {
	packed, err := s.Packed()
	if err != nil {
		return err
	}
	path := filepath.Join(dir, File(strategy, attempt))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path, packed, 0o644); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
