package main

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/minc-etl/minc-etl/internal/runs"
)

func newCancelCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "cancel RUN",
		Short:   "Stop a run, keeping what it loaded",
		Example: `  minc-etl cancel 42`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			id, err := parseRunID(args[0])
			if err != nil {
				return err
			}
			_, pool, err := a.openConfigured(cmd.Context())
			if err != nil {
				return err
			}
			if err := runs.Cancel(cmd.Context(), pool, id); errors.Is(err, runs.ErrNoRun) {
				return usageError{err}
			} else if err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "Cancelled run %d. What it loaded stays, and the next run does the rest.\n", id)
			return nil
		},
	}
}

func parseRunID(arg string) (int64, error) {
	id, err := strconv.ParseInt(arg, 10, 64)
	if err != nil {
		return 0, usageErrorf("%q is not a run's id; `minc-etl status` lists the runs", arg)
	}
	return id, nil
}
