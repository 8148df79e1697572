//! The tables.

/// Kept in SQLite's `user_version`. A change to the keys of games, or to what a summary holds,
/// needs a new one too, whose migration derives the games again.
pub(super) const FORMAT: u32 = 4;

/// What the store was told.
///
/// An entry's `uid` is random, so that it is known in any copy of the casebook. The entries of one
/// change share a `step`. A record is stored once, and `told` has it for each entry that gave it.
/// A game's number is never given to another, since reports and letters cite it.
pub(super) const LOG: &str = "
    CREATE TABLE entry (
        id INTEGER PRIMARY KEY,
        uid INTEGER NOT NULL,
        step INTEGER NOT NULL,
        time INTEGER,
        action TEXT NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0,
        in_force INTEGER NOT NULL DEFAULT 1,
        kind TEXT AS (action ->> 'kind'),
        source INTEGER AS (action ->> 'source')
    );
    CREATE INDEX entry_by_kind ON entry (kind, source);
    CREATE TABLE record (
        id INTEGER PRIMARY KEY,
        pgn TEXT NOT NULL,
        file TEXT,
        line INTEGER,
        elsewhere INTEGER NOT NULL,
        scrubbed INTEGER NOT NULL
    );
    CREATE TABLE told (
        game INTEGER,
        entry INTEGER,
        record INTEGER,
        PRIMARY KEY (game, entry, record)
    ) WITHOUT ROWID;
    CREATE INDEX told_by_entry ON told (entry);
    CREATE TABLE list (entry INTEGER PRIMARY KEY, used TEXT NOT NULL, whole TEXT);
    CREATE TABLE IF NOT EXISTS setting (name TEXT PRIMARY KEY, value BLOB NOT NULL);";

/// What format 4 added. A casebook keeps a record's `moves` compressed, apart from its tags. `frozen`
/// has the case file of each entry that opens a case.
pub(super) const CASES: &str = "
    ALTER TABLE record ADD moves BLOB;
    CREATE TABLE frozen (entry INTEGER PRIMARY KEY, page TEXT NOT NULL);
    CREATE INDEX case_by_name ON entry (action ->> '$.player.name') WHERE kind = 'case';
    CREATE INDEX step_by_case ON entry (action ->> 'case') WHERE kind = 'step';";

/// These are empty unless it is a [site's](crate::site).
///
/// A side's `state` is `new`, `weighed` or `excluded`, and it has a `priority` while it waits for the
/// judge. After a report, the next `reported_for` sides above `reported_at` come first. An account has
/// a `rank` while it is in the queue.
pub(super) const SITE: &str = "
    CREATE TABLE posted (game INTEGER PRIMARY KEY, id BLOB NOT NULL UNIQUE, time INTEGER NOT NULL);
    CREATE TABLE account (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL UNIQUE,
        standing TEXT,
        is_outdated INTEGER NOT NULL DEFAULT 0,
        rank REAL,
        cursor INTEGER NOT NULL DEFAULT 0,
        reported_at INTEGER NOT NULL DEFAULT 0,
        reported_for INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX account_by_rank ON account (rank) WHERE rank NOT NULL;
    CREATE INDEX account_by_cursor ON account (cursor);
    CREATE INDEX outdated_account ON account (id) WHERE is_outdated;
    CREATE TABLE played (
        side INTEGER PRIMARY KEY,
        account INTEGER NOT NULL REFERENCES account ON DELETE CASCADE,
        state TEXT NOT NULL,
        priority REAL,
        quick BLOB,
        judged BLOB,
        answers BLOB
    );
    CREATE INDEX played_by_account ON played (account);
    CREATE INDEX played_by_priority ON played (priority DESC, side) WHERE priority NOT NULL;
    CREATE INDEX new_side ON played (account) WHERE state = 'new';
    CREATE TABLE signal (
        account INTEGER REFERENCES account ON DELETE CASCADE,
        game INTEGER,
        ply INTEGER,
        kind TEXT,
        time INTEGER NOT NULL,
        PRIMARY KEY (account, game, ply, kind)
    ) WITHOUT ROWID;
    CREATE TABLE token (name TEXT NOT NULL, role TEXT NOT NULL, hash TEXT NOT NULL UNIQUE, created TEXT NOT NULL, revoked TEXT);
    CREATE UNIQUE INDEX token_by_name ON token (name) WHERE revoked IS NULL;";

/// What follows from the log, for the games that count. A game's `pgn` is null if it is its record's.
pub(super) const DERIVED: &str = "
    CREATE TABLE game (number INTEGER PRIMARY KEY, record INTEGER NOT NULL, pgn TEXT, event TEXT);
    CREATE TABLE summary (
        game INTEGER PRIMARY KEY,
        event TEXT,
        time BLOB NOT NULL,
        hidden INTEGER NOT NULL,
        summary BLOB NOT NULL
    );
    CREATE INDEX summary_by_event ON summary (event);
    CREATE TABLE game_key (key INTEGER, game INTEGER, PRIMARY KEY (key, game)) WITHOUT ROWID;
    CREATE TABLE dispute (game INTEGER, earlier INTEGER, PRIMARY KEY (game, earlier)) WITHOUT ROWID;
    CREATE TABLE analysis (
        game INTEGER NOT NULL,
        side INTEGER NOT NULL,
        search BLOB NOT NULL,
        analysis BLOB NOT NULL,
        PRIMARY KEY (game, side, search)
    );";
