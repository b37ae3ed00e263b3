//! The last stage of `pause`: applies the rules to the WAL and the files that it declares, and commits them.

use anyhow::Result;

use super::{Ending, Pause};
use crate::change::{Change, Message, Origin, Snapshot};
use crate::config::CONFIG_PATH;
use crate::engine::{Judge, Pass, Proposal};
use crate::error::error_with_help;
use crate::git::worktree::{CommitOptions, Dirty, State};
use crate::git::{Delta, Entry, Id, Mode, short};
use crate::handoff::interrupt::DeferredSignals;
use crate::handoff::{committing, output, some_of};
use crate::text::shell_word;
use crate::wal::Key;

impl Pause<'_> {
    pub(super) fn commit(&mut self) -> Result<Ending> {
        let Self { repository, request, .. } = *self;
        let turn = if request.dry_run { None } else { Some(repository.take_turn()?) };
        if turn.is_some() {
            self.report.file.remove_temporary_files();
            // If an earlier pause was killed, the git process that it started may still be running.
            committing::wait_for_locks(repository);
        }
        self.record_checks()?;
        self.reset_gone_list()?;
        let head = repository.head()?;
        let status = repository.status_with_ignored()?;
        let before = Snapshot::of_commit(repository.objects(), head)?;
        self.respell_files(&status, &before)?;
        self.declare_renames(&status);
        let mut files = self.select_files(&status, &before)?;
        self.report_overlooked(&status, &before)?;

        let file = &self.report.file;
        let is_committed = before.entry(repository.objects(), &file.path)?.is_some();
        let is_on_new_branch = repository.branch().is_some_and(|branch| file.wal.get(Key::Branch) != Some(&branch));
        let state = if is_committed { State::Changed } else { State::Untracked };
        let wal = Dirty::new(file.path.as_bytes(), state);
        // `git status` misses edits to a WAL that is marked `assume-unchanged`, so its content is compared as well.
        if files.is_empty() && !is_on_new_branch && self.preview(&before, &[&wal])?.is_empty() {
            return Ok(Ending::NothingNew);
        }
        if !files.iter().any(|dirty| dirty.path == wal.path) {
            files.push(&wal);
        }
        self.stamp_and_save()?;
        self.ensure_can_commit(&status)?;

        self.report.changes = self.preview(&before, &files)?;
        let (message, judge) = self.judge(head)?;
        if self.report.verdict.refuses() {
            return Ok(Ending::Refused);
        }
        if repository.is_run_by_jj() {
            return Err(self.advice_for_jj(&message));
        }
        if request.dry_run {
            return Ok(Ending::Planned);
        }
        self.report.warnings.extend(committing::save_staged_versions(repository, &files, &status, "before a pause")?);
        self.run_git(&files, &status, &message)?;
        self.check_new_commit(head, judge.as_ref())
    }

    /// Builds the error that tells the user how to make the commit with Jujutsu (jj). jj keeps HEAD detached and runs
    /// no hooks, so dwgit only applies the rules.
    fn advice_for_jj(&self, message: &str) -> anyhow::Error {
        let fileset =
            |delta: &Delta| shell_word(format!("root-file:{}", serde_json::Value::from(delta.path.to_string())));
        let filesets: Vec<_> = self.report.changes.iter().map(fileset).collect();
        error_with_help(
            "jj makes the commits in this repository",
            format!("no rule objects, so run `jj commit -m {} {}`", shell_word(message.trim_end()), filesets.join(" ")),
        )
    }

    /// Fails if a commit now would be impossible or easily lost. During a rebase, for example, git would make the
    /// commit, but `git rebase --abort` would then throw the paused work away.
    fn ensure_can_commit(&self, status: &[Dirty]) -> Result<()> {
        let repository = self.repository;
        let path = &self.report.file.path;
        let again = self.then_again();
        if let Some(operation) = repository.operation()? {
            let help = format!(
                "finish it with `{}`, {again}; aborting it would undo edits to tracked files, the WAL's too",
                operation.finish_command
            );
            return Err(error_with_help(format!("{} is under way", operation.name), help));
        }
        if let Some(conflict) = status.iter().find(|dirty| dirty.state == State::Unmerged) {
            let help = format!("resolve it, run `git add -- {}`, {again}", crate::text::pathspec(&conflict.path));
            return Err(error_with_help(format!("{} has an unresolved conflict", conflict.path), help));
        }
        if repository.branch().is_none() && !repository.is_run_by_jj() {
            let help = format!("make a branch with `git switch -c NAME`, {again}");
            return Err(error_with_help("HEAD is detached, so no branch would keep the commit", help));
        }
        let hides_wal = |ignored: &String| ignored == path || (ignored.ends_with('/') && path.starts_with(ignored));
        if self.report.ignored.iter().any(hides_wal) {
            let help = format!(
                "narrow the pattern that `git check-ignore -v {}` shows at the root, {again}",
                shell_word(path)
            );
            return Err(error_with_help(format!("git ignores {path}, and dwgit never adds a file by force"), help));
        }
        committing::refuse_locks(repository, &again)
    }

    /// Returns the changes that committing `files` would make to `before`. In a dry run, the WAL's unsaved edits count.
    fn preview(&self, before: &Snapshot, files: &[&Dirty]) -> Result<Vec<Delta>> {
        let objects = self.repository.objects();
        let wal = &self.report.file;
        let is_unsaved = |path: &[u8]| wal.is_edited() && path == wal.path.as_bytes();
        let paths: Vec<_> = files.iter().map(|file| file.path.clone()).filter(|path| !is_unsaved(path)).collect();
        let mut deltas = self.repository.preview(before.tree(), &paths)?;
        if wal.is_edited() {
            let new = Some(Entry { mode: Mode::File, id: objects.hold(&wal.bytes_to_save())? });
            deltas.push(Delta { path: wal.path.as_str().into(), old: before.entry(objects, &wal.path)?, new });
        }
        deltas.sort_by(|left, right| left.path.cmp(&right.path));
        Ok(deltas)
    }

    /// Applies the rules, whether or not the hooks are installed, and puts the verdict in the report. Returns the
    /// commit message with its trailers, and the judge unless the rules were skipped.
    fn judge(&mut self, head: Option<Id>) -> Result<(String, Option<Judge>)> {
        let subject = Message::new(self.policy.wal.subject.clone());
        if self.request.skips_rules {
            self.report.warnings.push("DWGIT_SKIP is set, so no rule was applied".into());
            return Ok((subject.text().to_owned(), None));
        }
        let mut proposal =
            Proposal::new(self.repository, Origin::Pause, Vec::from_iter(head), self.report.changes.clone())?;
        proposal.change.set_message(subject.clone());
        self.report.verdict = proposal.judge(self.repository, Pass::Whole)?;
        self.report.warnings.extend(proposal.notes);
        if self.report.verdict.refuses() && self.report.left_out.iter().any(|path| path == CONFIG_PATH) {
            self.report.warnings.push(format!(
                "changes to {CONFIG_PATH} count once they are committed, or paused along: name it as a PATH"
            ));
        }
        Ok((committing::with_trailers(&subject, &proposal.change), Some(proposal.judge)))
    }

    /// Runs `git commit`, and turns a failure into an error with advice.
    fn run_git(&mut self, files: &[&Dirty], status: &[Dirty], message: &str) -> Result<()> {
        // Ctrl-C still stops git, but dwgit must live long enough to put the index back.
        let interrupt = DeferredSignals::start();
        let options = CommitOptions { message, no_verify: self.request.no_verify, environment: &[] };
        let Some(git_output) = self.repository.commit_only(files, status, &options)? else {
            return Ok(());
        };
        self.report.git_said = output::masked_lines(&git_output, &self.policy.scanner);
        let again = self.then_again();
        committing::refuse_locks(self.repository, &again)?;
        Err(if interrupt.has_arrived() {
            error_with_help("interrupted", format!("run `{}` again", self.report.file.command("pause")))
        } else if tempfile::tempfile_in(self.repository.git_dir()).is_err() {
            let help = format!("make it writable, or leave the sandbox that protects it, {again}");
            error_with_help("git's directory cannot be written", help)
        } else {
            let help = format!("mend what git says, {again}; `--no-verify` skips other tools' hooks");
            error_with_help("git did not make the commit", help)
        })
    }

    /// Compares the new commit with the planned one, and judges it again if they differ. Another tool's hook, or a
    /// write in the last moment, can cause that.
    fn check_new_commit(&mut self, old_head: Option<Id>, judge: Option<&Judge>) -> Result<Ending> {
        let objects = self.repository.objects();
        let report = &mut self.report;
        let wal_not_committed = || {
            error_with_help(
                "git reported a commit, but the branch does not hold the WAL",
                "look at `git reflog` and at the hooks",
            )
        };
        let id = self.repository.head()?.filter(|id| Some(*id) != old_head).ok_or_else(wal_not_committed)?;
        let before = Snapshot::of_commit(objects, old_head)?;
        let committed = objects.diff(before.tree(), Some(objects.commit(id)?.tree))?;
        if !committed.iter().any(|delta| delta.path == report.file.path && delta.new.is_some()) {
            return Err(wal_not_committed());
        }
        if committed != report.changes {
            let has_path =
                |deltas: &[Delta], delta: &Delta| deltas.binary_search_by(|other| other.path.cmp(&delta.path)).is_ok();
            // git made the commit from a temporary index. The real one lacks whatever a hook staged, and the next
            // commit would undo that.
            let is_left_out = |delta: &&Delta| report.left_out.iter().any(|path| *path == delta.path);
            let touched = committed.iter().chain(&report.changes).filter(|delta| !is_left_out(delta));
            self.repository.reset_index(touched.map(|delta| &delta.path))?;
            let missed = report.changes.iter().filter(|delta| !has_path(&committed, delta));
            report.left_out.extend(missed.map(|delta| delta.path.to_string()));
            let added_by_hook: Vec<_> = committed
                .iter()
                .filter(|delta| !has_path(&report.changes, delta))
                .map(|delta| delta.path.to_string())
                .collect();
            if !added_by_hook.is_empty() {
                report.warnings.push(format!("a hook added {} to the commit", some_of(&added_by_hook)));
                report.left_out.retain(|path| !added_by_hook.contains(path));
            }
            if let Some(judge) = judge {
                report.verdict = judge.judge(objects, &Change::committed(objects, id)?, Pass::Whole)?;
            }
            if report.verdict.refuses() {
                report.warnings.push(format!(
                    "{} changed after it was judged and holds a fault: `dwgit fold` takes it back",
                    short(id)
                ));
            }
            report.changes = committed;
        }
        Ok(Ending::Committed(id))
    }
}
