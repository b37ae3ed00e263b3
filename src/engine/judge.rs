//! Chooses the rules for a change, and spreads its files over the cores.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::run::{ActiveRule, Pass, Run, Surroundings};
use super::{Finding, Severity, Verdict, policies, threads};
use crate::change::{Change, FileChange, Memo};
use crate::config::{CONFIG_PATH, Level, Policy};
use crate::error::error_with_help;
use crate::git::{Id, Objects, Repository, SharedHistory};
use crate::rules::{self, Fault, ReadsMessage, Rule};
use crate::wal;

/// When each file takes little work, starting a thread is worth its cost only for this many files.
pub(super) const FILES_PER_THREAD: usize = 16;
/// With fewer bytes than this to check, a second thread costs more time than it saves.
const BYTES_WORTH_A_THREAD: u64 = 64 << 10;

/// Applies one policy to changes. It caches what the rules work out, so use the same judge for a whole range of commits.
pub struct Judge {
    policy: Arc<Policy>,
    rules: Vec<&'static Rule>,
    surroundings: Surroundings,
    memo: Memo,
}

/// The policy in a parent commit's `dwgit.toml`, if that parses. It is wrapped because [`Memo`] looks values up by type.
struct ParentPolicy(Option<Arc<Policy>>);

impl Judge {
    pub fn new(repository: &Repository, policy: Policy) -> Self {
        let needs_default_branch = policy.artifacts.iter().any(|artifact| artifact.frozen);
        let default_tips = if needs_default_branch { repository.default_branch_tips() } else { Vec::new() };
        let surroundings = Surroundings {
            workdir: repository.workdir().map(PathBuf::from),
            head: repository.head().ok().flatten(),
            branch: None,
            shared: Arc::new(SharedHistory::new(default_tips)),
            ignores_case: repository.ignores_case(),
        };
        Self { policy: Arc::new(policy), rules: rules::all(), surroundings, memo: Memo::default() }
    }

    /// Tells the rules that the commit is being made on `branch` right now.
    pub fn on_branch(mut self, branch: Option<String>) -> Self {
        self.surroundings.branch = branch;
        self
    }

    /// Tells the rules where the default branch stood. A CI service knows that better than the clone's refs do.
    pub fn with_default_branch_at(mut self, tip: Option<Id>) -> Self {
        if let Some(tip) = tip {
            self.surroundings.shared = Arc::new(SharedHistory::new(vec![tip]));
        }
        self
    }

    /// Drops the rules that are not `wanted`.
    pub fn only(mut self, wanted: impl Fn(&Rule) -> bool) -> Self {
        self.rules.retain(|rule| wanted(rule));
        self
    }

    /// If `change` weakens the rules on secrets, returns a judge that still has the earlier ones. Such a change applies
    /// only from the next commit on.
    pub(super) fn stricter_for(&self, objects: &Objects, change: &Change) -> Result<Option<Self>> {
        if !policies::weakens_secret_rules(objects, change)? {
            return Ok(None);
        }
        let mut policy = Policy::clone(&self.policy);
        policies::keep_secret_rules_of(objects, &change.before, &mut policy)?;
        Ok(Some(Self {
            policy: Arc::new(policy),
            rules: self.rules.clone(),
            surroundings: self.surroundings.clone(),
            memo: Memo::default(),
        }))
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    pub fn judge(&self, objects: &Objects, change: &Change, pass: Pass) -> Result<Verdict> {
        // The message pass does little for a file, whatever its size.
        let has_thread_per_file = pass != Pass::Message && is_much_to_read(objects, &change.files);
        let threads = change.files.len() / if has_thread_per_file { 1 } else { FILES_PER_THREAD };
        let verdict = self.judge_files(objects, change, pass, &change.files, threads)?;
        match verdict.findings.iter().find(|finding| finding.is_unchecked) {
            Some(Finding { path: Some(path), line: Some(line), message, help, .. }) => {
                Err(error_with_help(format!("cannot check {path}:{line}: {message}"), help))
            }
            _ => Ok(verdict),
        }
    }

    /// Applies the level and the waivers of `rule` to a fault that no change can show, such as a force-push.
    pub fn judge_fault(&self, objects: &Objects, change: &Change, rule: &Rule, fault: Fault) -> Result<Verdict> {
        let run = self.prepare_run(objects, change, None, Pass::Whole)?;
        let active = run.rules.iter().find(|active| active.rule.id == rule.id);
        run.verdict_on(objects, Vec::from_iter(active.map(|active| (active, fault))), None)
    }

    /// Runs the file checks on `files`, with at most `threads` threads, and then the checks of the whole change.
    pub(super) fn judge_files(
        &self,
        objects: &Objects,
        change: &Change,
        pass: Pass,
        files: &[FileChange],
        threads: usize,
    ) -> Result<Verdict> {
        let parent_policy = self.parent_policy(objects, change)?;
        let run = self.prepare_run(objects, change, parent_policy.as_deref(), pass)?;
        let mut verdict = Verdict { files: files.len(), ..Verdict::default() };
        for part in threads::map(objects, files, 1, threads, |objects, file| run.check_file(objects, file))? {
            verdict.absorb(part);
        }
        verdict.absorb(run.check_commit(objects, pass)?);
        Ok(verdict)
    }

    /// The policy of the commit that `change` builds on. It is `None` if that commit's `dwgit.toml` is missing or broken,
    /// since a broken file must not stop the commit that mends it.
    fn parent_policy(&self, objects: &Objects, change: &Change) -> Result<Option<Arc<Policy>>> {
        let Some(entry) = change.before.entry(objects, CONFIG_PATH)?.filter(|entry| entry.mode.is_regular()) else {
            return Ok(None);
        };
        let parsed = self.memo.get(entry.id.as_slice(), || {
            let text = &objects.blob(entry.id)?.text;
            let same = (Policy::digest_of(text) == self.policy.digest).then(|| Arc::clone(&self.policy));
            Ok(ParentPolicy(same.or_else(|| policies::parse(text).ok().map(Arc::new))))
        })?;
        Ok(parsed.0.clone())
    }

    /// Picks the rules that `pass` runs on `change`, and gives each its severity.
    fn prepare_run<'a>(
        &'a self,
        objects: &Objects,
        change: &'a Change,
        parent_policy: Option<&'a Policy>,
        pass: Pass,
    ) -> Result<Run<'a>> {
        let settings = &self.policy.wal;
        let is_wal_commit = pass != Pass::Files && wal::is_wal_commit(settings, objects, change)?;
        // With a WAL staged, this may turn out to be a `wal:` commit, which only the message can tell.
        let may_be_wal_commit =
            pass != Pass::Whole && change.files.iter().any(|file| wal::is_wal_path(settings, &file.path));
        let active = self.rules.iter().filter(|rule| rule.only_in_requests == (pass == Pass::Request));
        let active = active.filter_map(|&rule| {
            let policy = if rule.set_by_parent { parent_policy? } else { &self.policy };
            let severity = match policy.levels.get(rule.id).copied().unwrap_or(rule.level) {
                Level::Off => return None,
                Level::Error if !(rule.lenient_in_wal_commit && is_wal_commit) => Severity::Error,
                Level::Error | Level::Warn => Severity::Warning,
            };
            let waits_for_message =
                rule.reads_message == ReadsMessage::ForAllFaults || (rule.lenient_in_wal_commit && may_be_wal_commit);
            let checks_files = match pass {
                Pass::Whole | Pass::Request => true,
                Pass::Files => !waits_for_message,
                Pass::Message => waits_for_message || rule.reads_message == ReadsMessage::ForSomeFaults,
            };
            Some(ActiveRule { rule, policy, severity, checks_files, pass })
        });
        let Self { policy, surroundings, memo, .. } = self;
        Ok(Run { policy, surroundings, memo, change, parent_policy, rules: active.collect() })
    }
}

/// Whether `files` are so many or so large that several threads check them sooner than one.
fn is_much_to_read(objects: &Objects, files: &[FileChange]) -> bool {
    let bytes = || files.iter().filter_map(|file| objects.size(file.new?.id)).sum::<u64>();
    files.len() >= FILES_PER_THREAD || files.len() > 1 && bytes() > BYTES_WORTH_A_THREAD
}
