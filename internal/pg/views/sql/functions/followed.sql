-- Every view asks this once a query, and fails rather than show a copy that may have missed a change.
-- Disabling a trigger leaves its mark, since ENABLE TRIGGER does not bring back ALWAYS.
CREATE OR REPLACE FUNCTION {{fn "is_followed"}}(source regclass) RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF NOT {{template "followed" "source"}} THEN
        RAISE 'a trigger or function that follows % has been disabled or dropped, so its view may be out of date; run "minc-etl migrate" to rebuild it', source
            USING ERRCODE = 'object_not_in_prerequisite_state';
    END IF;
    RETURN true;
END
$$;
