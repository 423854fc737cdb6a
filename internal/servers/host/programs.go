package host

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"
)

// Program is a server that the lab needs, as found on this machine or in an image.
type Program struct {
	Name    string // as its makers write it
	Package string // for the system's package manager
	Path    string
	Version string
	Problem string // empty if it can be used
	// Modules are the files that a Redis loads as it starts.
	Modules []string

	kind   Kind
	major  int
	oldest string
}

// Programs is all that the local runtime can use.
type Programs struct {
	Redis, Postgres, MySQL Program
}

// All lists them.
func (p Programs) All() []Program { return []Program{p.Redis, p.Postgres, p.MySQL} }

// Where Debian and Homebrew put the server, which they leave off the PATH.
var postgresHomes = []string{
	"/usr/lib/postgresql/*/bin", "/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
	"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin",
}

func wantedPrograms() Programs {
	postgres := Program{Name: "PostgreSQL", Package: "postgresql", kind: Postgres, oldest: "13"}
	if usesBrew() {
		postgres.Package = "postgresql@17"
	}
	return Programs{wantedRedis(redisName), postgres, wantedMySQL()}
}

// FindPrograms looks on the PATH, then in the usual places.
func FindPrograms() Programs {
	return Programs{FindRedis(""), wantedPrograms().Postgres.find("postgres", postgresHomes), findMySQL()}
}

func (p Program) find(file string, homes []string) Program {
	p = p.found("", "")
	// A path is never resolved: Debian's redis-server is a link to a program that goes by its name.
	if path, err := exec.LookPath(file); err == nil {
		p = p.probe(path)
		if p.Problem == "" {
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
	return p
}

func (p Program) probe(path string) Program {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	out, err := exec.CommandContext(ctx, path, "--version").Output()
	if err != nil {
		out = nil
	}
	return p.found(path, string(out))
}

var versionNumber = regexp.MustCompile(`(\d+)(\.\d+)*`)

// found judges a program by what its --version printed.
func (p Program) found(path, printed string) Program {
	p = Program{Name: p.Name, Package: p.Package, Path: path, kind: p.kind, oldest: p.oldest}
	switch p.kind {
	case Redis:
		p.identifyRedis(printed)
	case MySQL:
		printed = p.identifyMySQL(printed)
	}
	if match := versionNumber.FindStringSubmatch(printed); match != nil {
		p.Version = match[0]
		p.major, _ = strconv.Atoi(match[1])
	}
	switch {
	case p.Path == "":
		p.Problem = "is not installed"
	case p.major == 0:
		p.Problem = "does not run: " + p.Path + " --version failed"
	case isOlder(versionNumber.FindString(printed), p.oldest):
		p.Problem = fmt.Sprintf("is version %s, and the lab needs %s or later", p.Version, p.oldest)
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

// Err says how to get it, if it cannot be used.
func (p Program) Err() error {
	if p.Problem == "" {
		return nil
	}
	if p.Name == Valkey {
		return fmt.Errorf("%s %s; run %s, or see docs/reference/servers.md", p.Name, p.Problem, p.InstallCommand())
	}
	setup := "make setup"
	if p.kind == MySQL {
		setup += " ENGINE=mysql"
	}
	return fmt.Errorf("%s %s; run %s, or %s", p.Name, p.Problem, setup, p.InstallCommand())
}

// Lacks says which of the kinds are missing, and how to get them.
func (p Programs) Lacks(kinds ...Kind) error {
	var problems []error
	for kind, program := range p.All() {
		if slices.Contains(kinds, Kind(kind)) {
			problems = append(problems, program.Err())
		}
	}
	return errors.Join(problems...)
}

// Err says what is missing, unless there is Redis and a database of either engine.
func (p Programs) Err() error {
	if p.MySQL.Problem == "" {
		return p.Lacks(Redis)
	}
	return p.Lacks(Redis, Postgres)
}
