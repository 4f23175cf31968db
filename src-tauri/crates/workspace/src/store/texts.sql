-- Each long text once, whichever runs hold it. The JSON in other tables, and in this one, refers to it by its id.
-- This comes first, so that a process that has lost the race to upgrade the store fails before it changes anything.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    text TEXT NOT NULL
);

CREATE TABLE run_texts (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    text INTEGER NOT NULL,
    PRIMARY KEY (run, text)
) WITHOUT ROWID;
CREATE INDEX run_texts_by_text ON run_texts (text);

CREATE TRIGGER drop_unused_text AFTER DELETE ON run_texts
WHEN NOT EXISTS (SELECT 1 FROM run_texts WHERE text = OLD.text)
BEGIN
    DELETE FROM texts WHERE id = OLD.text;
END;

-- `released.rs` moves what these hold to the tables below, and drops them.
ALTER TABLE turns RENAME TO released_turns;
ALTER TABLE run_states RENAME TO released_states;
ALTER TABLE sources RENAME TO released_sources;

ALTER TABLE runs ADD COLUMN stopped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN forked_turn INTEGER;
ALTER TABLE runs ADD COLUMN rewrites INTEGER NOT NULL DEFAULT 0;

-- What changes with each turn: the chat without its messages, and the rows that the run wrote.
CREATE TABLE run_states (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    chat TEXT NOT NULL,
    writes TEXT NOT NULL
);

CREATE TABLE messages (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    digest BLOB NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (run, number)
) WITHOUT ROWID;

CREATE TABLE turns (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    -- The clock, the UUID and a digest of the input tell this turn from one that another process played in its place.
    now TEXT NOT NULL,
    uuid TEXT NOT NULL,
    input BLOB NOT NULL,
    -- The name of each mode file, with the id of its text.
    sources TEXT NOT NULL,
    -- The message and the reply, in lower case, for searching.
    words TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (run, number)
);

-- A row here says that deleted text may still be in the file or its log. See `erasing.rs`.
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY,
    rebuild INTEGER NOT NULL
);

CREATE TRIGGER erase_run AFTER DELETE ON runs
BEGIN
    INSERT INTO erasures (rebuild) VALUES (0);
END;

CREATE TRIGGER erase_batch AFTER DELETE ON batches
BEGIN
    INSERT INTO erasures (rebuild) VALUES (0);
END;

-- What a model answered in a test run. `question` is a digest of the connection, the request and the repeat's number.
CREATE TABLE paid_answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    question BLOB NOT NULL,
    -- These tell an estimate what to expect of the next answers. The provider's own counts may be missing.
    workspace TEXT NOT NULL,
    model TEXT NOT NULL,
    asker TEXT NOT NULL,
    estimated_tokens INTEGER NOT NULL,
    prompt_tokens INTEGER,
    completion_tokens INTEGER,
    elapsed_ms REAL NOT NULL,
    reply TEXT NOT NULL
);
CREATE INDEX paid_answers_by_question ON paid_answers (question);

CREATE TABLE batch_answers (
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    answer INTEGER NOT NULL,
    PRIMARY KEY (batch, answer)
) WITHOUT ROWID;
CREATE INDEX batch_answers_by_answer ON batch_answers (answer);

CREATE TRIGGER drop_unused_answer AFTER DELETE ON batch_answers
WHEN NOT EXISTS (SELECT 1 FROM batch_answers WHERE answer = OLD.answer)
BEGIN
    DELETE FROM paid_answers WHERE id = OLD.answer;
END;
