package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/internal/docker"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/servers"
	"github.com/cachelab/cachelab/internal/servers/host"
)

type doctor struct {
	engine   string
	language language.Language
}

func doctorCommand() *cobra.Command {
	var d doctor
	var onlyMissing, workshop bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Say what this machine lacks, and how to install it",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if d.engine != servers.Postgres && d.engine != servers.MySQL {
				return fmt.Errorf("--engine is postgres or mysql, not %q", d.engine)
			}
			if onlyMissing {
				d.printMissingPackages()
				return nil
			}
			hasLocal := d.examineLocal(cmd.Context())
			hasDocker := d.examineDocker(cmd.Context())
			for _, leftover := range servers.Leftovers(cmd.Context()) {
				d.say("stale", message.New("doctor.stale", "folder", leftover.Dir))
			}
			if !hasLocal && !hasDocker {
				return failure{code: exitServer}
			} else if workshop {
				return checkForWorkshop(cmd.Context(), d.language)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&workshop, "workshop", false, "also run a short trial, and print ready or the --scale to use")
	cmd.Flags().StringVar(&d.engine, "engine", servers.Postgres, "the database that you need: postgres or mysql")
	cmd.Flags().BoolVar(&onlyMissing, "packages", false, "print only the names of the packages to install")
	addLanguageFlag(cmd, &d.language)
	return cmd
}

// say leaves the status in English, since scripts read it.
func (d *doctor) say(status string, finding message.Message) {
	fmt.Printf("%-8s %s\n", status, finding.In(d.language))
}

func (d *doctor) printMissingPackages() {
	for _, p := range []host.Program{servers.FindPrograms().Redis, servers.LocalDatabase(d.engine)} {
		if p.Problem != "" {
			fmt.Println(p.Package)
		}
	}
}

// examineLocal prints the lines about this machine's programs, and says whether they can play a run.
func (d *doctor) examineLocal(ctx context.Context) bool {
	programs := servers.FindPrograms()
	listed := programs.All()
	if valkey := host.FindRedis(host.Valkey); valkey.Problem == "" && programs.Redis.Name != host.Valkey {
		listed = append(listed, valkey)
	}
	database := servers.LocalDatabase(d.engine)
	for _, p := range listed {
		switch {
		case p.Problem == "":
			d.say("ok", message.New("doctor.found", "program", p.Name, "version", p.Version, "path", p.Path))
		case p.Name == programs.Redis.Name || p.Name == database.Name:
			d.say("missing", message.New("doctor.missing", "program", p.Name, "problem", p.Problem, "command", p.InstallCommand()))
		default:
			d.say("optional", message.New("doctor.optional", "program", p.Name, "problem", p.Problem, "command", p.InstallCommand()))
		}
	}
	if servers.CheckLocal(d.engine) != nil {
		return false
	}
	if err := servers.TryLocalDatabase(ctx, d.engine); err != nil {
		d.say("broken", message.New("doctor.broken", "program", database.Name, "error", err))
		return false
	}
	return true
}

// examineDocker prints the line about Docker, and says whether an engine answers.
func (d *doctor) examineDocker(ctx context.Context) bool {
	engine, err := docker.Connect(ctx)
	if err != nil {
		d.say("absent", message.New("doctor.no_docker", "error", err))
		return false
	}
	defer engine.Close()
	if has, _ := engine.HasImage(ctx, docker.LabImage()); has {
		d.say("ok", message.New("doctor.docker", "version", engine.Version, "image", docker.LabImage()))
	} else {
		d.say("ok", message.New("doctor.no_image", "version", engine.Version))
	}
	return true
}
