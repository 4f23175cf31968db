CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- Unsaved text. `base` identifies the bytes on disk that it was typed over.
CREATE TABLE drafts (
    path TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    base TEXT NOT NULL
);

CREATE TABLE runs (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    request_id TEXT NOT NULL COLLATE NOCASE,
    workspace TEXT NOT NULL,
    kind TEXT NOT NULL,
    forked_from TEXT,
    forked_at INTEGER,
    title TEXT NOT NULL,
    mode TEXT NOT NULL,
    profile TEXT NOT NULL,
    model TEXT NOT NULL,
    turns INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    findings INTEGER NOT NULL,
    updated_ms INTEGER NOT NULL
);
CREATE INDEX runs_by_workspace ON runs (workspace, updated_ms);
CREATE INDEX runs_by_request ON runs (request_id);

-- The large parts of a run, kept apart so that listing runs does not read them.
CREATE TABLE run_states (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    chat TEXT NOT NULL,
    database BLOB
);

CREATE TABLE turns (
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    source INTEGER NOT NULL REFERENCES sources,
    -- The message and the reply, in lower case, for searching.
    words TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (run, number)
);
CREATE INDEX turns_by_source ON turns (source);

-- Each version of a workspace's mode files, once.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    files TEXT NOT NULL
);
