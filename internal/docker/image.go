package docker

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/pkg/jsonmessage"
)

//go:embed Dockerfile
var dockerfile []byte

// bootstrappedBase is what make images leaves on a machine that reaches no registry.
const bootstrappedBase = "cachelab-base:bookworm"

// LabImage names the lab's own image after its recipe, so a new recipe is built anew.
func LabImage() string { return fmt.Sprintf("cachelab-servers:%.6x", sha256.Sum256(dockerfile)) }

// HasImage says whether the engine holds an image.
func (e *Engine) HasImage(ctx context.Context, name string) (bool, error) {
	_, err := e.api.ImageInspect(ctx, name)
	if errdefs.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// EnsureLabImage builds the lab's image if the engine lacks it, and says so first.
func (e *Engine) EnsureLabImage(ctx context.Context, say func(string)) error {
	if has, err := e.HasImage(ctx, LabImage()); has || err != nil {
		return err
	}
	say("Building the image " + LabImage() + " from Debian's packages. This happens once, and takes a minute or two.")
	options := build.ImageBuildOptions{
		Tags: []string{LabImage()}, Target: "servers", Remove: true, ForceRemove: true,
		NetworkMode: "host", // so that apt gets this machine's name servers and proxies
		BuildArgs:   map[string]*string{},
	}
	if mirror := os.Getenv("CACHELAB_MIRROR"); mirror != "" {
		options.BuildArgs["CACHELAB_MIRROR"] = &mirror
	}
	if has, _ := e.HasImage(ctx, bootstrappedBase); has {
		options.BuildArgs["BASE"] = new(bootstrappedBase)
	}
	var log bytes.Buffer
	response, err := e.api.ImageBuild(ctx, archive(file{tar.Header{Name: "Dockerfile", Mode: 0o644}, dockerfile}), options)
	if err == nil {
		defer response.Body.Close()
		// A failed build is reported inside the stream.
		err = jsonmessage.DisplayJSONMessagesStream(response.Body, &log, 0, false, nil)
	}
	if err != nil {
		return fmt.Errorf("building %s: %w\n%s\nWith no image registry in reach, make images makes the base from Debian's packages",
			LabImage(), err, bytes.TrimSpace(log.Bytes()[max(0, log.Len()-600):]))
	}
	return nil
}

type file struct {
	header  tar.Header
	content []byte
}

func archive(files ...file) io.Reader {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, f := range files {
		f.header.Size = int64(len(f.content))
		headerErr := w.WriteHeader(&f.header)
		if _, err := w.Write(f.content); headerErr != nil || err != nil {
			panic(errors.Join(headerErr, err)) // the headers are the lab's own, and memory takes any write
		}
	}
	_ = w.Close()
	return &out
}
