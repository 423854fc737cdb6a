package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/suggest"
)

func benchCommand() *cobra.Command {
	var out output
	var client string
	cmd := &cobra.Command{
		Use: "bench", Short: "Find the highest valid rate on this machine, beside redis-benchmark's", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if client != "pipelined" && client != "pooled" {
				return suggest.Unknown("client", client, []string{"pipelined", "pooled"})
			}
			notice(message.New("bench.starting").In(out.language))
			r, err := harness.Bench(cmd.Context(), client, func(p harness.BenchProbe) { notice(probeText(p).In(out.language)) })
			if err != nil {
				return blameServers(err)
			}
			holds := message.New("bench.holds", "rate", human.Number(r.Lab), "client", client)
			peers := message.New("bench.peers", "ratio", fmt.Sprintf("%.2f", r.Ratio), "peer", human.Number(r.Peer),
				"pipelined_ratio", fmt.Sprintf("%.2f", r.PipelinedRatio), "pipelined", human.Number(r.PeerPipelined))
			pages := message.New("bench.pages", "pages", human.Number(r.Pages), "keys", r.PageKeys,
				"key_rate", human.Number(r.Pages*float64(r.PageKeys)))
			fmt.Fprintf(out.terminal().Out, "\n%s\n%s\n%s\n", holds.In(out.language), peers.In(out.language), pages.In(out.language))
			if err := printJSON(out.json, r); err != nil || r.Lab > 0 {
				return err
			}
			return failure{code: exitInconclusive}
		},
	}
	cmd.Flags().StringVar(&client, "client", "pipelined", "the app.client to measure: pipelined or pooled")
	cmd.Flags().BoolVar(&out.json, "json", false, "print the figures as JSON, and nothing else, on standard output")
	addLanguageFlag(cmd, &out.language)
	return cmd
}

func probeText(p harness.BenchProbe) message.Message {
	rate := message.New("bench.request_rate", "rate", human.Number(p.Rate))
	if p.Keys > 1 {
		rate = message.New("bench.page_rate", "rate", human.Number(p.Rate))
	}
	if !p.Held {
		return message.New("bench.failed", "rate", rate, "cause", p.Cause)
	}
	return message.New("bench.held", "rate", rate, "lag", human.Number(p.LagP99), "latency", human.Number(p.Latency))
}
