//! Chooses the changes that `finish` stages or commits: those of the pause commits, plus the edits that one more pause
//! would commit.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use bstr::{BString, ByteSlice};

use super::Finish;
use crate::change::Snapshot;
use crate::git::worktree::{Dirty, State};
use crate::git::{Delta, Entry, Id};
use crate::handoff::{committing, confine};
use crate::wal::{self, Declared};

/// The changes that belong to the task that is being finished.
#[derive(Default)]
pub(super) struct Work {
    /// The files that have been edited since the last pause, each with its new entry, or `None` if it is removed.
    pub edits: BTreeMap<BString, Option<Entry>>,
    /// How the work, without its WAL, differs from the commit below the pauses.
    pub changes: Vec<Delta>,
    /// The changed files that are no part of the work, and stay as they are.
    pub left_out: Vec<String>,
}

impl Finish<'_> {
    /// Chooses the work. `base` is the commit below the pauses, and `status` lists the dirty and the ignored paths. If
    /// `is_own_task` is false, the WAL came in by a merge, and the work is only to remove it.
    pub(super) fn select_work(&self, base: Option<Id>, status: &[Dirty], is_own_task: bool) -> Result<Work> {
        let (objects, wal_path) = (self.repository.objects(), &self.file.path);
        let before = Snapshot::of_commit(objects, base)?;
        let paused = Snapshot::of_commit(objects, self.repository.head()?)?;
        let mut work = if is_own_task { self.since_last_pause(&before, &paused, status)? } else { Work::default() };

        let paused_changes = objects.diff(before.tree(), paused.tree())?;
        let mut entries: BTreeMap<_, _> = paused_changes.into_iter().map(|delta| (delta.path, delta.new)).collect();
        entries.retain(|path, _| !wal::is_wal_path(&self.policy.wal, path));
        entries.extend(work.edits.clone());
        entries.insert(wal_path.as_str().into(), None);
        for (path, new) in entries {
            let old = before.entry(objects, &path)?;
            if old != new {
                work.changes.push(Delta { path, old, new });
            }
        }

        let changed = status.iter().filter(|dirty| dirty.is_uncommitted());
        let is_taken = |dirty: &Dirty| dirty.path == *wal_path || work.edits.contains_key(&dirty.path);
        let left_out = changed.filter(|dirty| !is_taken(dirty) || dirty.has_changes_inside);
        work.left_out.extend(left_out.map(|dirty| dirty.path.to_string()));
        work.left_out.sort();
        work.left_out.dedup();
        Ok(work)
    }

    /// Finds the edits since the last pause. `before` has the files below the pauses, and `paused` those of the last
    /// pause. A declared file that is marked `assume-unchanged` or `skip-worktree` goes into `left_out` if it was
    /// edited.
    fn since_last_pause(&self, before: &Snapshot, paused: &Snapshot, status: &[Dirty]) -> Result<Work> {
        let (repository, objects) = (self.repository, self.repository.objects());
        let declared = Declared::new(&self.policy.wal, &self.file.path, &self.file.wal);
        let non_wal_paths = || status.iter().filter(|dirty| !wal::is_wal_path(&self.policy.wal, &dirty.path));
        let edited = non_wal_paths().filter(|dirty| committing::is_taken_by_pause(&declared, dirty));
        let mut to_commit: BTreeSet<_> = edited.map(|dirty| dirty.path.as_bytes()).collect();

        let renamed = committing::other_halves_of_renames(&self.policy.wal, &declared, status);
        to_commit.extend(renamed.into_iter().map(str::as_bytes));
        let declared_paths = declared.files.iter().map(String::as_bytes).chain(to_commit.iter().copied());
        let mut overlooked = repository.overlooked(&declared_paths.collect())?;
        for path in &overlooked {
            to_commit.remove(path.as_bytes());
        }
        // A file outside a sparse checkout is missing from the disk, and that is no edit.
        let root = repository.root()?;
        overlooked.retain(|path| *path != self.file.path && confine::is_present(root, &path.to_str_lossy()));
        let hidden_edits = repository.preview(paused.tree(), &overlooked)?;
        let left_out = hidden_edits.iter().map(|delta| delta.path.to_string()).collect();

        let to_commit: Vec<_> = to_commit.into_iter().map(BString::from).collect();
        let mut edits = BTreeMap::new();
        // `preview` lists only the files that differ from the last pause, so start each file at its paused version.
        for path in &to_commit {
            edits.insert(path.clone(), paused.entry(objects, path)?);
        }
        edits.extend(repository.preview(paused.tree(), &to_commit)?.into_iter().map(|delta| (delta.path, delta.new)));
        // A file that a pause added by mistake, and that the user has untracked since, must not reach the real commit.
        for dirty in non_wal_paths().filter(|dirty| dirty.was_removed_from_index()) {
            let is_unwanted = dirty.state == State::Ignored || declared.contains(&dirty.path);
            if is_unwanted && before.entry(objects, &dirty.path)?.is_none() {
                edits.insert(dirty.path.clone(), None);
            }
        }
        Ok(Work { edits, changes: Vec::new(), left_out })
    }
}
