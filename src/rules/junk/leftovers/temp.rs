//! Recognises files whose path alone shows that they are temporary.

use super::leftover::Leftover;
use super::patterns::Table;
use crate::change::File;
use crate::rules::Context;

const MERGE: &str = "a leftover of a merge or a patch";
const SCRATCH: &str = "a scratch file";

/// The first pattern that matches wins. Folders come first, so that the advice is to ignore a whole folder.
static NAMES: Table = Table::new(&[
    (
        "a build tool's output",
        "node_modules/ __pycache__/ .pytest_cache/ .mypy_cache/ .ruff_cache/ .tox/ .venv/ /venv/ /target/debug/ \
         /target/release/",
    ),
    ("an editor's leftover", ".ipynb_checkpoints/"),
    ("an operating system's leftover", "__MACOSX/ $RECYCLE.BIN/ .Trash-*/"),
    ("a coding agent's leftover", ".aider.tags.cache*/"),
    (SCRATCH, "/tmp/ /.tmp/ /.temp/ /scripts/temp_* /scripts/tmp_* *.tmp nohup.out"),
    ("an editor's leftover", "*.swp *.swo *.swn *.kate-swp *.crswap *~ *.bak .#* #*# ~$* .~lock.*#"),
    (MERGE, "*.orig *.rej /.git-rewrite/"),
    (
        "an operating system's leftover",
        ".DS_Store ._* Thumbs.db desktop.ini *:Zone.Identifier *\u{f03a}Zone.Identifier *.stackdump .nfs0* \
         .fuse_hidden* *.crdownload",
    ),
    ("a build tool's output", "*.pyc *.pyo .coverage .eslintcache npm-debug.log* yarn-error.log hs_err_pid*.log"),
    (
        "a coding agent's leftover",
        "tmpclaude-* nul .aider.chat.history.md .aider.input.history _codeql_detected_source_root",
    ),
]);

/// `git mergetool` names the versions of a file with one of these words and its process id.
const MERGE_SIDES: &[&str] = &["BACKUP", "BASE", "LOCAL", "REMOTE"];
/// A number with fewer digits than this is a version, and not the id of a process.
const MIN_PROCESS_ID_DIGITS: usize = 3;

pub fn recognise(context: &Context<'_>, file: &File<'_>) -> Option<Leftover> {
    let configured = || {
        let glob = context.policy.temp_extra.matching(&file.path)?;
        Some(Leftover::new("a scratch file by `[temp] extra`").with_ignore_line(glob.as_str()))
    };
    let name = file.name();
    NAMES.find(&file.path).or_else(|| numbered_file(name)).or_else(|| unfinished_write(name)).or_else(configured)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|digit| digit.is_ascii_digit())
}

/// Recognises names such as `main_BACKUP_4121.c`, which `git mergetool` leaves, and `temp_input_3.txt`.
fn numbered_file(name: &str) -> Option<Leftover> {
    let (stem, extension) = name.rsplit_once('.')?;
    let words: Vec<_> = stem.split('_').collect();
    match words[..] {
        [_, .., side, id] if MERGE_SIDES.contains(&side) && is_number(id) && id.len() >= MIN_PROCESS_ID_DIGITS => {
            Some(Leftover::new(MERGE).with_ignore_line(format!("*_{side}_[0-9]*")))
        }
        [prefix @ ("temp" | "tmp"), .., last] => {
            let is_input_or_output = words.iter().any(|word| ["input", "output", "prompt", "response"].contains(word));
            let is_text = ["txt", "md", "json", "log", "out", "diff", "patch"].contains(&extension);
            ((is_number(last) || is_input_or_output) && is_text)
                .then(|| Leftover::new(SCRATCH).with_ignore_line(format!("{prefix}_*.{extension}")))
        }
        _ => None,
    }
}

/// Recognises names such as `app.ts.tmp.4121.1718000000`. A program writes such a file in order to rename it to
/// `app.ts`, and leaves it behind if it is stopped in between.
fn unfinished_write(name: &str) -> Option<Leftover> {
    let unique_part = name.rsplit_once(".tmp")?.1.strip_prefix(['.', '-'])?;
    let is_random = unique_part.contains(|letter: char| letter.is_ascii_digit())
        && unique_part.chars().all(|letter| letter.is_ascii_hexdigit() || ".-".contains(letter));
    is_random.then(|| Leftover::new("a leftover of an unfinished write").with_ignore_line("*.tmp[.-]*"))
}
