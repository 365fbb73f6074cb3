package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/minc-etl/minc-etl/internal/runs"
)

func newRetryCommand(a *app) *cobra.Command {
	var wait bool
	cmd := &cobra.Command{
		Use:   "retry",
		Short: "Ask again for what failed",
		Long: `Enqueue a run of only the items that earlier runs failed to load, one run for each
chain that has any. Refused files are not failures: they need a new upload.`,
		Example: `  minc-etl retry --wait`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, pool, err := a.openConfigured(cmd.Context())
			if err != nil {
				return err
			}
			enqueued, err := runs.Retry(cmd.Context(), pool, "retry")
			if err != nil {
				return err
			}
			if len(enqueued) == 0 {
				fmt.Fprintln(a.stdout, "Nothing to retry.")
				return nil
			}
			for _, run := range enqueued {
				a.announce(pool, run)
			}
			return a.afterEnqueue(cmd.Context(), cfg, pool, enqueued, wait)
		},
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "show progress until the runs end, then their summaries")
	return cmd
}
