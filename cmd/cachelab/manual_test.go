package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/cachelab/cachelab/internal/plan"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^ *```(sh|yaml)\n(.*?)^ *```")
	wholeFile = regexp.MustCompile(`^# (\S+\.yaml)\n`) // a block of YAML that begins with its file's name
)

// reader follows one page of the manual in a folder of its own. It starts no server and no other program.
type reader struct {
	root string   // of the repository
	made []string // the folders that the page's earlier commands would have written
}

func TestEveryCommandInTheManualIsValid(t *testing.T) {
	root, _ := filepath.Abs("../..")
	var checked int
	for _, page := range manualPages(t) {
		text, _ := os.ReadFile(page)
		t.Run(strings.TrimPrefix(page, "../../"), func(t *testing.T) {
			r := newReader(t, root)
			for _, block := range codeBlock.FindAllStringSubmatch(string(text), -1) {
				if err := r.follow(block[1], block[2]); err != nil {
					t.Errorf("%v, in:\n%s", err, block[2])
				}
				checked++
			}
		})
	}
	if checked < 150 {
		t.Errorf("only %d blocks were found", checked)
	}
}

func TestAMistakeInTheManualWouldBeNoticed(t *testing.T) {
	root, _ := filepath.Abs("../..")
	r := newReader(t, root)
	for _, mistake := range []string{
		"cachelab rnu breakdown", "cachelab serve --port 1", "bin/cachelab run brakedown", "cachelab run breakdown --strategy lock",
		"cachelab run breakdown --set app.instance=2", "cachelab run breakdown --expect 'mutex.queries < 2'",
		"cachelab limit metastable --vary traffic.nobody.rate=1..2", "cachelab audit app.yaml --check herd",
		"cachelab compare before after", "docker compose run --rm lab run brakedown", "make demos", "bash scripts/none.sh", "cachlab list",
	} {
		if r.follow("sh", mistake) == nil {
			t.Errorf("%q passes", mistake)
		}
	}
}

// newReader gives the folder what a clone has, and the app file of docs/audit.md for the user's own.
func newReader(t *testing.T, root string) *reader {
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", "/none") // so that no server can be set up
	t.Setenv("CACHELAB_REDIS_URL", "redis://127.0.0.1:1")
	t.Setenv("CACHELAB_DATABASE_URL", "postgres://lab@127.0.0.1:1/lab")
	guide, err := os.ReadFile(filepath.Join(root, "docs/audit.md"))
	_, app, _ := strings.Cut(string(guide), "```yaml\n")
	app, _, _ = strings.Cut(app, "```")
	const reference = "results/reference/breakdown"
	if err := errors.Join(err, os.WriteFile("app.yaml", []byte(app), 0o600),
		os.Symlink(filepath.Join(root, "examples"), "examples"), os.Symlink(filepath.Join(root, "scoreboard"), "scoreboard"),
		os.CopyFS(reference, os.DirFS(filepath.Join(root, reference)))); err != nil {
		t.Fatal(err)
	}
	return &reader{root: root}
}

func (r *reader) follow(kind, block string) error {
	if kind == "yaml" {
		name := wholeFile.FindStringSubmatch(block)
		if name == nil {
			return nil
		}
		return errors.Join(os.WriteFile(name[1], []byte(block), 0o600), validate(name[1], nil))
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(block), "")
	if err != nil {
		return err
	}
	syntax.Walk(script, func(node syntax.Node) bool {
		if statement, isStatement := node.(*syntax.Stmt); isStatement {
			err = errors.Join(err, r.statement(statement))
		}
		return true
	})
	return err
}

func (r *reader) statement(s *syntax.Stmt) error {
	call, isCall := s.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Args) == 0 || call.Args[0].Lit() == "source" { // the walk goes on into what it holds
		return nil
	}
	words, err := expand.Fields(nil, call.Args...)
	if err != nil {
		return err
	}
	if inCompose := []string{"docker", "compose", "run", "--rm", "lab"}; len(words) > 5 && slices.Equal(words[:5], inCompose) {
		return r.cachelab(words[5:], s.Redirs)
	}
	switch words[0] {
	case "cachelab", "bin/cachelab":
		return r.cachelab(words[1:], s.Redirs)
	case "make":
		makefile, _ := os.ReadFile(filepath.Join(r.root, "Makefile"))
		if !strings.Contains(string(makefile), "\n"+words[1]+":") {
			return fmt.Errorf("make has no target %s", words[1])
		}
		return nil
	case "bash", "docker", "go", "kubectl", "redis-cli", "sleep", "tar", "timeout":
		return r.pathsExist(words)
	}
	return fmt.Errorf("the program %s is unknown", words[0])
}

func (r *reader) pathsExist(words []string) (err error) {
	for _, word := range words {
		if regexp.MustCompile(`^(\./\w|scripts/|examples/)`).MatchString(word) {
			_, missing := os.Stat(filepath.Join(r.root, word))
			err = errors.Join(err, missing)
		}
	}
	return err
}

func (r *reader) cachelab(args []string, redirections []*syntax.Redirect) error {
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	cmd, rest, err := root.Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err == nil {
		err = cmd.ValidateArgs(cmd.Flags().Args())
	}
	if err != nil {
		return err
	}
	defer func() {
		if out := cmd.Flag("out"); out != nil {
			r.made = append(r.made, out.Value.String())
		}
	}()

	operands := cmd.Flags().Args()
	switch cmd.Name() {
	case "run":
		return loadRun(rest)
	case "sweep", "limit", "audit":
		// With its context over, a command checks all its input and gives up when it comes to the servers.
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		defer os.RemoveAll("results/" + operands[0]) //nolint:errcheck // the next search may begin in the same second
		if err := executeTo(ctx, os.DevNull, args); exitCode(err) == exitBadInput && !errors.Is(err, context.Canceled) {
			return err
		}
	case "report", "compare":
		if !slices.ContainsFunc(operands, func(dir string) bool { return !slices.Contains(r.made, dir) }) {
			return nil
		}
		return executeTo(context.Background(), os.DevNull, args)
	case "show", "schema", "list", "validate", "explain":
		output := os.DevNull
		if len(redirections) > 0 {
			output = redirections[0].Word.Lit()
		}
		return executeTo(context.Background(), output, args)
	}
	return nil
}

func loadRun(args []string) error {
	var f runFlags
	cmd := runCommand(&f)
	if err := cmd.ParseFlags(args); err != nil {
		return err
	}
	all, err := f.load(cmd, cmd.Flags().Args())
	for _, s := range all {
		err = errors.Join(err, plan.Validate(s))
	}
	return err
}

func executeTo(ctx context.Context, output string, args []string) error {
	file, err := os.Create(output)
	if err != nil {
		return err
	}
	defer file.Close()
	defer func(stdout, stderr *os.File) { os.Stdout, os.Stderr = stdout, stderr }(os.Stdout, os.Stderr)
	os.Stdout, os.Stderr = file, file
	root := rootCommand()
	root.SetArgs(args)
	return root.ExecuteContext(ctx)
}
