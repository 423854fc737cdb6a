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
	"slices"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/build"
	"github.com/docker/docker/pkg/jsonmessage"
)

//go:embed Dockerfile
var dockerfile []byte

//go:embed mysql.Dockerfile
var mysqlDockerfile []byte

// bootstrappedBase is what make images leaves on a machine that reaches no registry.
const bootstrappedBase = "cachelab-base:bookworm"

// LabImage names the lab's own image after its recipe, so a new recipe is built anew.
func LabImage() string { return fmt.Sprintf("cachelab-servers:%.6x", sha256.Sum256(dockerfile)) }

// MySQLImage is the lab's own image with MariaDB added, which only those who ask for MySQL need.
func MySQLImage() string {
	return fmt.Sprintf("cachelab-mysql:%.6x", sha256.Sum256(slices.Concat(dockerfile, mysqlDockerfile)))
}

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
	args := map[string]*string{}
	if mirror := os.Getenv("CACHELAB_MIRROR"); mirror != "" {
		args["CACHELAB_MIRROR"] = &mirror
	}
	if has, _ := e.HasImage(ctx, bootstrappedBase); has {
		args["BASE"] = new(bootstrappedBase)
	}
	return e.ensureImage(ctx, LabImage(), dockerfile, args, say)
}

// EnsureMySQLImage does the same for the image with MariaDB.
func (e *Engine) EnsureMySQLImage(ctx context.Context, say func(string)) error {
	if err := e.EnsureLabImage(ctx, say); err != nil {
		return err
	}
	return e.ensureImage(ctx, MySQLImage(), mysqlDockerfile, map[string]*string{"BASE": new(LabImage())}, say)
}

// ensureImage builds the stage of a recipe that is called servers.
func (e *Engine) ensureImage(
	ctx context.Context, name string, recipe []byte, args map[string]*string, say func(string),
) error {
	if has, err := e.HasImage(ctx, name); has || err != nil {
		return err
	}
	say("Building the image " + name + " from Debian's packages. This happens once, and takes a minute or two.")
	options := build.ImageBuildOptions{
		Tags: []string{name}, Target: "servers", Remove: true, ForceRemove: true, BuildArgs: args,
		NetworkMode: "host", // so that apt gets this machine's name servers and proxies
	}
	var log bytes.Buffer
	response, err := e.api.ImageBuild(ctx, archive(file{tar.Header{Name: "Dockerfile", Mode: 0o644}, recipe}), options)
	if err == nil {
		defer response.Body.Close()
		// A failed build is reported inside the stream.
		err = jsonmessage.DisplayJSONMessagesStream(response.Body, &log, 0, false, nil)
	}
	if err != nil {
		return fmt.Errorf("building %s: %w\n%s\nWith no image registry in reach, make images makes the base from Debian's packages",
			name, err, bytes.TrimSpace(log.Bytes()[max(0, log.Len()-600):]))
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
