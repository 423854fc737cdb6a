package harness

import (
	"errors"

	"github.com/cachelab/cachelab/internal/appfile"
	"github.com/cachelab/cachelab/internal/userfile"
	"github.com/cachelab/cachelab/scenarios"
)

// App is an application that an app file describes. docs/reference/apps.md says how a scenario is played on it.
type App struct{ file *appfile.App }

// LoadApp reads an app file. A run will execute the commands in it, so load only a file that you trust.
// One that cannot be used gives a *scenarios.Error.
func LoadApp(path string) (*App, error) {
	file, err := appfile.Load(path)
	if refusal, refused := errors.AsType[*userfile.Error](err); refused {
		return nil, (*scenarios.Error)(refusal)
	}
	if err != nil {
		return nil, err
	}
	return &App{file}, nil
}

// Engine is the database that it needs. A scenario that names none is played on that.
func (a *App) Engine() string { return a.file.Database }
