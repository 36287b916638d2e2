-- +goose Up
-- One row, which triggers keep true whoever writes.
CREATE TABLE snippet_usage (bytes INTEGER NOT NULL) STRICT;
INSERT INTO snippet_usage SELECT coalesce(sum(length(body)), 0) FROM snippets;

-- +goose StatementBegin
CREATE TRIGGER snippet_added AFTER INSERT ON snippets BEGIN
    UPDATE snippet_usage SET bytes = bytes + length(NEW.body);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER snippet_deleted AFTER DELETE ON snippets BEGIN
    UPDATE snippet_usage SET bytes = bytes - length(OLD.body);
END;
-- +goose StatementEnd
