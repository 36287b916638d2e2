-- +goose Up
CREATE TABLE snippets (
    id         text COLLATE "C" PRIMARY KEY,
    body       bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- One row, which a trigger keeps true whoever writes.
CREATE TABLE snippet_usage (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    bytes  bigint NOT NULL
);
INSERT INTO snippet_usage (bytes) VALUES (0);

-- +goose StatementBegin
CREATE FUNCTION count_snippet_bytes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE snippet_usage SET bytes = bytes + coalesce(length(NEW.body), 0) - coalesce(length(OLD.body), 0);
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER snippets_changed AFTER INSERT OR DELETE ON snippets FOR EACH ROW EXECUTE FUNCTION count_snippet_bytes();
