-- Whether the function $2 of schema $1 has the body $3, all the views and copies $4 exist, and the tables $5 have their triggers.
WITH relation AS (SELECT c.oid, nspname || '.' || relname AS name FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace)
SELECT EXISTS (SELECT FROM pg_proc JOIN pg_namespace n ON n.oid = pronamespace WHERE nspname = $1 AND proname = $2 AND prosrc = $3)
    AND cardinality($4::text[]) = (SELECT count(*) FROM relation WHERE name = ANY($4))
    AND cardinality($5::text[]) = (SELECT count(*) FROM relation WHERE name = ANY($5) AND {{template "followed" "relation.oid"}})
