-- +goose Up
-- Asked after every job: has this run any job left?
CREATE INDEX river_job_unfinished_by_run ON transferegov.river_job (((args ->> 'run')::bigint))
    WHERE finalized_at IS NULL;
