//! Sorts the files with uncommitted changes into those that a pause commits and those that it leaves out.

use std::collections::BTreeSet;

use anyhow::Result;
use bstr::ByteSlice;

use super::Pause;
use crate::change::Snapshot;
use crate::git::Delta;
use crate::git::worktree::{Dirty, State};
use crate::handoff::{committing, confine, spelling};
use crate::text::shell_word;
use crate::wal::{Declared, Key};

impl Pause<'_> {
    /// Rewrites the entries of `files:` to the spelling that git uses. On macOS, for example, `readme.md` opens the
    /// file that git knows as `README.md`.
    pub(super) fn respell_files(&mut self, status: &[Dirty], before: &Snapshot) -> Result<()> {
        let root = self.repository.root()?;
        let wal = &mut self.report.file.wal;
        let changed = status.iter().filter(|dirty| dirty.state != State::Ignored);
        let changed: Vec<_> = changed.filter_map(|dirty| dirty.path.to_str().ok()).collect();
        for entry in wal.paths(Key::Files) {
            let is_known_to_git = changed.binary_search(&entry.as_str()).is_ok()
                || before.entry(self.repository.objects(), &entry)?.is_some();
            if !is_known_to_git && let Some(spelled) = spelling::other_spelling(root, &entry, &changed) {
                wal.remove_paths(Key::Files, |path| path == entry);
                wal.add_paths(Key::Files, &[spelled.to_owned()]);
            }
        }
        Ok(())
    }

    /// Adds to `files:` the other path of each staged rename of a declared file.
    pub(super) fn declare_renames(&mut self, status: &[Dirty]) {
        let file = &mut self.report.file;
        let declared = Declared::new(&self.policy.wal, &file.path, &file.wal);
        let halves = committing::other_halves_of_renames(&self.policy.wal, &declared, status);
        file.wal.add_paths(Key::Files, &Vec::from_iter(halves.into_iter().map(str::to_owned)));
    }

    /// Returns the dirty files that the pause commits, and lists the others in the report.
    pub(super) fn select_files<'a>(&mut self, status: &'a [Dirty], before: &Snapshot) -> Result<Vec<&'a Dirty>> {
        let report = &mut self.report;
        let root = self.repository.root()?;
        let declared = Declared::new(&self.policy.wal, &report.file.path, &report.file.wal);
        let mut files = Vec::new();
        for dirty in status {
            let path = dirty.path.to_str_lossy();
            let is_declared =
                if path.ends_with('/') { declared.may_have_path_in(&path) } else { declared.contains(&dirty.path) };
            let is_named = || dirty.path == report.file.path || self.named_files.iter().any(|named| *named == path);
            // A file that `git rm --cached` has untracked is committed only if it is the WAL, or a PATH argument names
            // it.
            let is_tracked_again = dirty.state == State::Untracked && dirty.was_removed_from_index() && is_named();
            if dirty.has_changes_inside {
                report
                    .warnings
                    .push(format!("the submodule {path} has uncommitted changes: commit or pause them there"));
            }
            if committing::is_taken_by_pause(&declared, dirty) || is_tracked_again {
                files.push(dirty);
                report.left_out.extend(dirty.has_changes_inside.then(|| path.into_owned()));
            } else if dirty.state == State::Ignored && is_declared {
                report.ignored.push(path.into_owned());
            } else if dirty.was_removed_from_index() {
                report.warnings.push(format!(
                    "{path} was taken out of the index, so neither its removal nor its content is committed"
                ));
                report.left_out.push(path.into_owned());
            } else if dirty.state != State::Ignored {
                let is_mentioned = dirty.state != State::DirtyInside && declared.mentions(&dirty.path);
                report.mentioned.extend(is_mentioned.then(|| path.to_string()));
                report.left_out.push(path.into_owned());
            }
        }
        for entry in &declared.files {
            let is_file = confine::is_present(root, entry)
                && (!root.join(entry).is_dir() || confine::first_link_or_repository(root, entry).is_some());
            let is_folder_or_glob = root.join(entry).is_dir() || entry.contains(['*', ' ']);
            if !is_file && is_folder_or_glob && before.entry(self.repository.objects(), entry)?.is_none() {
                let advice = "list each file, with commas between them";
                report.warnings.push(format!("`{entry}` in `files:` is no file, so it declares nothing: {advice}"));
            }
        }
        Ok(files)
    }

    /// Warns of edits to declared files that are marked `assume-unchanged` or `skip-worktree`. git neither lists nor
    /// commits those.
    pub(super) fn report_overlooked(&mut self, status: &[Dirty], before: &Snapshot) -> Result<()> {
        let root = self.repository.root()?;
        let listed = self.report.file.wal.paths(Key::Files);
        let seems_clean = |path: &&String| {
            status.binary_search_by(|dirty| dirty.path.as_bytes().cmp(path.as_bytes())).is_err()
                && confine::is_present(root, path)
        };
        let clean: BTreeSet<_> = listed.iter().filter(seems_clean).map(String::as_bytes).collect();
        for Delta { path, .. } in self.repository.preview(before.tree(), &self.repository.overlooked(&clean)?)? {
            let clear = |flag: &str| format!("git update-index --no-{flag} -- {}", shell_word(&path));
            self.report.warnings.push(format!(
                "git has been told to overlook {path}, so its edits are NOT committed: at the root, run `{} && {}`, {}",
                clear("assume-unchanged"),
                clear("skip-worktree"),
                self.then_again()
            ));
            self.report.left_out.push(path.to_string());
        }
        Ok(())
    }
}
