-- The job gets a new id, so that nothing that its old worker may still say about
-- it, a late completion least of all, can touch the next attempt.
UPDATE {{.RiverJob}} SET
    id = DEFAULT, state = 'available', attempt = attempt - 1, scheduled_at = now(),
    metadata = metadata || jsonb_build_object('rescues', coalesce((metadata->>'rescues')::integer, 0) + 1)
WHERE id IN (
    SELECT id FROM {{.RiverJob}} job
    WHERE state = 'running' AND (
        id = ANY($1::bigint[])
        OR NOT EXISTS (SELECT FROM {{.Trabalhador}} t WHERE t.id = job.attempted_by[cardinality(job.attempted_by)]))
    FOR UPDATE SKIP LOCKED)
