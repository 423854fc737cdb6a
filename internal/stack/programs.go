package stack

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"time"
)

// Program is a server that the lab needs, as found on this machine.
type Program struct {
	Name    string // as its makers write it
	Package string // for the system's package manager
	Path    string
	Version string
	Problem string // empty if it can be used

	major int
}

// Programs is all that the local runtime needs.
type Programs struct {
	Redis, Postgres Program
}

// All lists them.
func (p Programs) All() []Program { return []Program{p.Redis, p.Postgres} }

// Where Debian and Homebrew put servers that they leave off the PATH.
var (
	redisHomes    = []string{"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin"}
	postgresHomes = []string{
		"/usr/lib/postgresql/*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
	}
)

// FindPrograms looks on the PATH, then in the usual places.
func FindPrograms() Programs {
	redis := Program{Name: "Redis", Package: "redis-server"}
	postgres := Program{Name: "PostgreSQL", Package: "postgresql"}
	if usesBrew() {
		redis.Package, postgres.Package = "redis", "postgresql@17"
	}
	return Programs{redis.find("redis-server", redisHomes, 7), postgres.find("postgres", postgresHomes, 13)}
}

func (p Program) find(file string, homes []string, oldest int) Program {
	// A path is never resolved: Debian's redis-server is a link to a program that goes by its name.
	if path, err := exec.LookPath(file); err == nil {
		if p = p.probe(path); p.major >= oldest {
			return p
		}
	}
	for _, home := range homes {
		paths, _ := filepath.Glob(filepath.Join(home, file))
		for _, path := range paths {
			if other := p.probe(path); other.major > p.major {
				p = other
			}
		}
	}
	switch {
	case p.Path == "":
		p.Problem = "is not installed"
	case p.major == 0:
		p.Problem = "does not run: " + p.Path + " --version failed"
	case p.major < oldest:
		p.Problem = fmt.Sprintf("is version %s, and the lab needs %d or later", p.Version, oldest)
	}
	return p
}

var versionNumber = regexp.MustCompile(`(\d+)(\.\d+)*`)

func (p Program) probe(path string) Program {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	p.Path, p.Version, p.major = path, "", 0
	out, err := exec.CommandContext(ctx, path, "--version").Output()
	if match := versionNumber.FindStringSubmatch(string(out)); err == nil && match != nil {
		p.Version = match[0]
		p.major, _ = strconv.Atoi(match[1])
	}
	return p
}

func usesBrew() bool {
	_, noApt := exec.LookPath("apt-get")
	_, noBrew := exec.LookPath("brew")
	return runtime.GOOS == "darwin" || noApt != nil && noBrew == nil
}

// InstallCommand is what a person would type to install it.
func (p Program) InstallCommand() string {
	if usesBrew() {
		return "brew install " + p.Package
	}
	return "sudo apt-get install " + p.Package
}

// Err says what is missing and how to get it.
func (p Programs) Err() error {
	var problems []error
	for _, program := range p.All() {
		if program.Problem != "" {
			problems = append(problems, fmt.Errorf("%s %s; run make setup, or %s", program.Name, program.Problem, program.InstallCommand()))
		}
	}
	return errors.Join(problems...)
}
