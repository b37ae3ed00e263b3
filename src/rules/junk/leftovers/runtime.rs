//! Recognises what programs write while they run: databases, logs, locks, and the state of editors and coding agents.

use anyhow::Result;

use super::leftover::Leftover;
use super::patterns::Table;
use crate::change::File;
use crate::rules::junk::habit;
use crate::rules::{Context, file_kind};

const DATABASE: &str = "a database";
const LOG: &str = "a log";
const AGENT_STATE: &str = "a coding agent's working state";

/// State that makes sense only on the machine that wrote it.
static LOCAL_STATE: Table = Table::new(&[
    (
        "a database's journal",
        "*.db-wal *.db-shm *.db-journal *.sqlite-wal *.sqlite-shm *.sqlite-journal *.sqlite3-wal *.sqlite3-shm \
         *.sqlite3-journal *.duckdb.wal pg_wal/",
    ),
    ("the pid file of a running program", "*.pid"),
    (
        "an editor's state",
        ".vs/ xcuserdata/ /.history/ .idea/workspace.xml .idea/shelf/ .idea/caches/ .idea/dataSources.local.xml *.suo \
         *.sublime-workspace .Rproj.user/ .Rhistory",
    ),
    (
        "a tool's state on this machine",
        ".wrangler/ .expo/ .vercel/ .netlify/ supabase/.temp/ supabase/.branches/ .vagrant/ /local.properties \
         android/local.properties celerybeat-schedule* .bash_history .zsh_history .python_history",
    ),
    (
        AGENT_STATE,
        ".playwright-mcp/ .playwright-cli/ .claude/worktrees/ /.worktrees/ .claude/*.lock .claude/*.local.md \
         CLAUDE.local.md .claude/shell-snapshots/ .claude/statsig/ .claude/todos/ .serena/cache/ .claude-flow/ \
         .swarm/ .hive-mind/",
    ),
]);

static DATABASES: Table = Table::new(&[(DATABASE, "dump.rdb appendonly.aof *.mv.db *.trace.db")]);
const DATABASE_EXTENSIONS: &[&str] = &["db", "sqlite", "sqlite3", "db3", "duckdb"];
/// Formats that are built on SQLite, and hold documents.
const SQLITE_DOCUMENTS: &[&str] = &["gpkg", "mbtiles", "apkg", "dsidx"];
/// A database in one of these folders probably ships with the application.
const SHIPPED_FOLDERS: &[&str] =
    &["assets", "resources", "res", "public", "static", "examples", "samples", "seed", "seeds"];

/// Inside a tool's hidden folder, these hold the state that it keeps between runs, and not its settings.
const STATE_FOLDERS: &[&str] = &[
    "cache",
    "caches",
    "log",
    "logs",
    "state",
    "sessions",
    "tmp",
    "temp",
    "backup",
    "backups",
    "metrics",
    "history",
    "checkpoints",
    "runs",
    "runtime",
    "evidence",
    "notepads",
    "transcripts",
];
/// Hidden folders whose content the project means to commit. The agent frameworks dw-kit and StarWork use the last two.
const PROJECT_FOLDERS: &[&str] =
    &[".github", ".gitlab", ".ci", ".circleci", ".docker", ".devcontainer", ".config", ".dw", ".starwork"];
/// A name with this many digits probably holds a date or a time.
const MIN_DIGITS_OF_A_DATE: usize = 6;
/// A running program's lock has at most this many bytes. A longer `.lock` file belongs to a package manager.
const MAX_LOCK_BYTES: usize = 300;

pub fn recognise(context: &Context<'_>, file: &File<'_>) -> Result<Option<Leftover>> {
    if let Some(leftover) = LOCAL_STATE.find(&file.path) {
        return Ok(Some(leftover));
    }
    if is_process_lock(file)? {
        return Ok(Some(Leftover::new("the lock of a running program")));
    }
    if let Some(leftover) = database(file)?.or_else(|| log(file)) {
        return Ok((!habit::tracks_its_extension(context, file)?).then_some(leftover));
    }
    if let Some(folder) = jetbrains_folder(file) {
        // Some teams share their JetBrains settings, so this is only a warning.
        let leftover = Leftover::new("an editor's settings").with_folder(folder).doubtful_if(true);
        return Ok((!habit::tracks_files_in(context, folder)?).then_some(leftover));
    }
    let Some(folder) = state_folder(file) else { return Ok(None) };
    // Some teams keep their agents' notes, so Markdown only gets a warning.
    let leftover =
        Leftover::new("a tool's working state").with_folder(folder).doubtful_if(file_kind::is_markdown(file));
    Ok((!habit::tracks_files_in(context, folder)?).then_some(leftover))
}

/// Whether the path alone shows a log or a tool's state.
pub fn is_known_by_path(file: &File<'_>) -> bool {
    LOCAL_STATE.find(&file.path).is_some() || log(file).is_some()
}

/// Whether the file is a small lock file that is empty, is just a number, or has the word "pid".
fn is_process_lock(file: &File<'_>) -> Result<bool> {
    // Yarn asks for an empty `yarn.lock` to mark a folder as a project of its own.
    if !file.has_extension(&["lock", "lck"]) || file.name() == "yarn.lock" {
        return Ok(false);
    }
    let Some(text) = file.text()?.filter(|text| text.len() <= MAX_LOCK_BYTES) else { return Ok(false) };
    let mut words = text.split(|letter: char| !letter.is_alphanumeric());
    Ok(text.trim().bytes().all(|digit| digit.is_ascii_digit()) || words.any(|word| word.eq_ignore_ascii_case("pid")))
}

fn database(file: &File<'_>) -> Result<Option<Leftover>> {
    let Some(blob) = file.blob()? else { return Ok(None) };
    let is_sqlite = !blob.is_text() && infer::archive::is_sqlite(blob.bytes()) && !file.has_extension(SQLITE_DOCUMENTS);
    // SQLite creates an empty file as soon as a program connects. A DNS zone, also called `.db`, is text.
    let has_database_name = file.has_extension(DATABASE_EXTENSIONS) && (blob.size == 0 || !blob.is_text());
    if !is_sqlite && !has_database_name {
        return Ok(DATABASES.find(&file.path));
    }
    Ok(Some(Leftover::new(DATABASE).doubtful_if(file_kind::lies_in(file, SHIPPED_FOLDERS))))
}

/// Recognises `app.log`, a rotated `app.log.1`, and records in a folder called `logs`.
fn log(file: &File<'_>) -> Option<Leftover> {
    let name = file.name().to_ascii_lowercase();
    let is_rotated =
        |(_, suffix): (&str, &str)| suffix == "gz" || suffix.starts_with(|first: char| first.is_ascii_digit());
    // Papers and benchmarks keep the logs that their figures come from.
    let may_be_kept = file.folder().split('/').any(|folder| ["docs", "doc", "results", "examples"].contains(&folder));
    if name.ends_with(".log") && !["change.log", "changes.log"].contains(&name.as_str()) {
        return Some(Leftover::new(LOG).with_ignore_line("*.log").doubtful_if(may_be_kept));
    }
    if name.rsplit_once(".log.").is_some_and(is_rotated) {
        return Some(Leftover::new(LOG).doubtful_if(may_be_kept));
    }
    let is_in_logs = file.folder().split(['/', '-', '_', '.']).any(|word| word == "logs");
    let is_numbered = name.bytes().filter(u8::is_ascii_digit).count() >= MIN_DIGITS_OF_A_DATE;
    let is_record =
        file.has_extension(&["jsonl", "ndjson", "out", "err"]) || (is_numbered && file.has_extension(&["json", "txt"]));
    (is_in_logs && is_record).then(|| Leftover::new(LOG).doubtful_if(may_be_kept))
}

/// Returns the `.idea/` above the file, where JetBrains' editors keep their settings.
pub fn jetbrains_folder<'a>(file: &'a File<'_>) -> Option<&'a str> {
    file.folders_from_root().find(|folder| folder.ends_with(".idea/"))
}

/// Returns the folder above the file that holds a tool's state, such as `.tool/sessions/`. It is any of
/// [`STATE_FOLDERS`] directly inside a hidden folder.
pub fn state_folder<'a>(file: &'a File<'_>) -> Option<&'a str> {
    if file_kind::is_source_code(file) || file.name().contains("Dockerfile") {
        return None;
    }
    file.folders_from_root().find(|folder| {
        let mut names = folder.rsplit('/').skip(1);
        let (name, above) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        STATE_FOLDERS.contains(&name) && above.starts_with('.') && !PROJECT_FOLDERS.contains(&above)
    })
}
