-- One run of many cases. `stamp` identifies its plan and the files that it ran on.
CREATE TABLE batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    is_comparison INTEGER NOT NULL,
    stamp BLOB NOT NULL,
    info TEXT NOT NULL
);
CREATE INDEX batches_by_workspace ON batches (workspace);

CREATE TABLE attempts (
    batch INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    place INTEGER NOT NULL,
    repeat INTEGER NOT NULL,
    side INTEGER NOT NULL,
    run TEXT,
    attempt TEXT NOT NULL,
    PRIMARY KEY (batch, place, repeat, side)
);
