//! The steps that `pause` and `finish` share when they make a commit.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::{checkpoint, some_of};
use crate::change::{Change, Message};
use crate::config::WalSettings;
use crate::error::error_with_help;
use crate::git::worktree::{Dirty, State};
use crate::git::{Mode, Repository, turn};
use crate::text::{pathspec, shell_word};
use crate::wal::{Declared, is_wal_path};

/// How long to wait for git's lock files. An editor's `git status` locks the index for a moment, and so may a git
/// process that outlived a killed dwgit.
const LOCK_WAIT: Duration = Duration::from_secs(1);

/// Waits a moment for git's lock files to go away, and returns whether they did.
pub fn wait_for_locks(repository: &Repository) -> bool {
    turn::wait_until(LOCK_WAIT, || repository.lock_files().is_empty())
}

/// Fails if git's lock files do not go away. `then_again` ends the error's advice, as in "then run `dwgit pause`
/// again".
pub fn refuse_locks(repository: &Repository, then_again: &str) -> Result<()> {
    if wait_for_locks(repository) {
        return Ok(());
    }
    let locks = repository.lock_files();
    let words: Vec<_> = locks.iter().map(|lock| shell_word(lock.as_os_str().as_encoded_bytes())).collect();
    let help = format!("if no git is running, remove the lock with `rm {}`, {then_again}", words.join(" "));
    Err(error_with_help("another git process holds a lock, or left one when it died", help))
}

/// Returns `message` with trailers added for the role and the waived rules of `change`.
pub fn with_trailers(message: &Message, change: &Change) -> String {
    let trailers = change.missing_trailers(message).into_iter().map(|(key, value)| format!("\n{key}: {value}"));
    let text = message.text().trim_end();
    // git reads trailers only in the last paragraph, so a new one would hide a `Co-authored-by:` above it.
    let is_trailer = |line: &str| line.split_once(": ").is_some_and(|(key, _)| !key.contains(' '));
    let ends_in_trailers = text.rsplit_once("\n\n").is_some_and(|(_, last)| last.lines().all(is_trailer));
    format!("{text}{}{}", if ends_in_trailers { "" } else { "\n" }, trailers.collect::<String>())
}

/// Whether a pause commits `dirty` because the WAL declares it. A file that was just untracked with `git rm --cached`
/// is not committed, since that would undo the user's decision.
pub fn is_taken_by_pause(declared: &Declared<'_>, dirty: &Dirty) -> bool {
    !matches!(dirty.state, State::Ignored | State::DirtyInside)
        && !dirty.was_removed_from_index()
        && declared.contains(&dirty.path)
}

/// Returns the undeclared path of each staged rename (`git mv`) whose other path is declared. Committing only one of
/// the two would drop the file, or leave it under both names.
pub fn other_halves_of_renames<'a>(
    settings: &WalSettings,
    declared: &Declared<'_>,
    status: &'a [Dirty],
) -> BTreeSet<&'a str> {
    // A staged rename is one deletion and one addition of the same blob.
    let mut by_content: HashMap<_, Vec<&Dirty>> = HashMap::new();
    for dirty in status.iter().filter(|dirty| dirty.state == State::Changed && !is_wal_path(settings, &dirty.path)) {
        if let (Some(id), None) | (None, Some(id)) = (dirty.committed, dirty.staged)
            && !id.is_empty_blob()
        {
            by_content.entry(id).or_default().push(dirty);
        }
    }
    let other_half = |halves: Vec<&'a Dirty>| {
        let [one, other] = halves[..] else { return None };
        match (declared.contains(&one.path), declared.contains(&other.path)) {
            _ if one.staged == other.staged => None,
            (true, false) => other.path.to_str().ok(),
            (false, true) => one.path.to_str().ok(),
            _ => None,
        }
    };
    by_content.into_values().filter_map(other_half).collect()
}

/// Saves a checkpoint if one of `files` has a version that only the index holds, since committing the file from disk
/// overwrites that version. Returns a note for the user if it did. `status` lists all dirty paths, and `reason` labels
/// the checkpoint.
pub fn save_staged_versions(
    repository: &Repository,
    files: &[&Dirty],
    status: &[Dirty],
    reason: &str,
) -> Result<Option<String>> {
    let at_risk = files.iter().filter(|file| file.only_staged.is_some_and(|entry| entry.mode != Mode::Gitlink));
    let paths: Vec<_> = at_risk.map(|file| file.path.to_string()).collect();
    if paths.is_empty() {
        return Ok(None);
    }
    let saved = checkpoint::save(repository, status, reason)?;
    if let Some(unsaved) = saved.left_out.iter().find(|file| paths.contains(&file.path.to_string())) {
        return Err(error_with_help(
            format!("the staged version of {} would be lost, and cannot be saved: {}", unsaved.path, unsaved.reason),
            format!("commit that version, or give it up with `git add -- {}`", pathspec(&unsaved.path)),
        ));
    }
    let id = saved.checkpoint.context("the staged files changed while they were being saved")?.id;
    Ok(Some(format!("what was staged for {} differs from the disk, and is saved in checkpoint {id}", some_of(&paths))))
}
