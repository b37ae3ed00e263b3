//! Runs the rules on one change, and turns their faults into findings.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bstr::ByteSlice;

use super::waivers::{Waived, Waivers};
use super::{Finding, Severity, Verdict};
use crate::change::{Change, File, FileChange, Memo, Origin};
use crate::config::{Fingerprint, Policy};
use crate::git::{Id, Objects, SharedHistory, caller};
use crate::rules::junk::large_file;
use crate::rules::{Context, Fault, Fix, Place, ReadsMessage, Rule};

/// Reading a file of more bytes than this takes long enough for the user to notice.
const HUGE_FILE_BYTES: u64 = 32 << 20;

/// Which checks to run. git shows a hook the files before it shows the message, so a commit may be judged in two passes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// The checks of both `Files` and `Message`.
    Whole,
    /// The checks that can be decided without the commit's message.
    Files,
    /// The checks that need the message.
    Message,
    /// The rules that judge a pull or merge request as a whole, which no other pass runs.
    Request,
}

/// What the rules may know about the repository, apart from the change. [`Context`] explains each field.
#[derive(Clone)]
pub(super) struct Surroundings {
    pub workdir: Option<PathBuf>,
    pub head: Option<Id>,
    pub branch: Option<String>,
    pub shared: Arc<SharedHistory>,
    pub ignores_case: bool,
}

/// A rule as it applies to one change.
pub(super) struct ActiveRule<'a> {
    pub rule: &'static Rule,
    /// The policy that gives the rule its settings and waivers. For some rules it is that of the parent commit.
    pub policy: &'a Policy,
    pub severity: Severity,
    /// Whether this pass runs the rule's checks of the files. If not, it runs only its check of the message.
    pub checks_files: bool,
    pub pass: Pass,
}

impl ActiveRule<'_> {
    /// Whether `fault` is for the other pass to report. A rule that runs in both passes finds each fault twice.
    fn is_for_other_pass(&self, fault: &Fault) -> bool {
        let other_pass = if fault.awaits_message { Pass::Files } else { Pass::Message };
        self.rule.reads_message == ReadsMessage::ForSomeFaults && self.pass == other_pass
    }
}

/// One change and the rules that apply to it. Threads share this value, and each passes in its own `Objects` reader.
pub(super) struct Run<'a> {
    pub policy: &'a Policy,
    pub surroundings: &'a Surroundings,
    pub memo: &'a Memo,
    pub change: &'a Change,
    pub parent_policy: Option<&'a Policy>,
    pub rules: Vec<ActiveRule<'a>>,
}

impl<'a> Run<'a> {
    fn context(&self, objects: &'a Objects, policy: &'a Policy) -> Context<'a> {
        Context {
            change: self.change,
            policy,
            parent_policy: self.parent_policy,
            objects,
            workdir: self.surroundings.workdir.as_deref(),
            head: self.surroundings.head,
            branch: self.surroundings.branch.as_deref(),
            shared: &self.surroundings.shared,
            ignores_case: self.surroundings.ignores_case,
            memo: self.memo,
        }
    }

    pub fn check_file(&self, objects: &Objects, entry: &FileChange) -> Result<Verdict> {
        let file = File::new(objects, self.change, entry);
        // A huge file that is refused for its size alone is not worth reading. If its size is allowed, every rule runs.
        let checks_size = self.rules.iter().any(|active| active.checks_files && active.rule.id == large_file::RULE.id);
        if checks_size && file.blob()?.is_some_and(|blob| blob.size > HUGE_FILE_BYTES) {
            let verdict = self.check_file_with(objects, &file, |rule| rule.id == large_file::RULE.id)?;
            if verdict.refuses() {
                return Ok(verdict);
            }
        }
        self.check_file_with(objects, &file, |_| true)
    }

    fn check_file_with(
        &self,
        objects: &Objects,
        file: &File<'_>,
        is_wanted: impl Fn(&Rule) -> bool,
    ) -> Result<Verdict> {
        let mut faults = Vec::new();
        for active in self.rules.iter().filter(|active| active.checks_files && is_wanted(active.rule)) {
            if let Some(check) = active.rule.check_file {
                let found = check(&self.context(objects, active.policy), file)?;
                faults.extend(found.into_iter().map(|fault| (active, fault)));
            }
        }
        self.verdict_on(objects, faults, Some(file))
    }

    /// Runs the checks that look at the change as a whole, and at its message.
    pub fn check_commit(&self, objects: &Objects, pass: Pass) -> Result<Verdict> {
        let message = self.change.message.as_ref().filter(|_| pass != Pass::Files);
        let mut faults = Vec::new();
        for active in &self.rules {
            let context = self.context(objects, active.policy);
            if let Some(check) = active.rule.check_change.filter(|_| active.checks_files) {
                faults.extend(check(&context)?.into_iter().map(|fault| (active, fault)));
            }
            if let Some((check, message)) = active.rule.check_message.zip(message) {
                faults.extend(check(&context, message)?.into_iter().map(|fault| (active, fault)));
            }
        }
        self.verdict_on(objects, faults, None)
    }

    /// Applies the waivers to `faults`, and turns the rest into masked findings. No other code does either. `file` is
    /// the file that was checked, if the faults came from one.
    pub fn verdict_on(
        &self,
        objects: &Objects,
        faults: Vec<(&ActiveRule<'_>, Fault)>,
        file: Option<&File<'_>>,
    ) -> Result<Verdict> {
        let mut verdict = Verdict::default();
        let context = self.context(objects, self.policy);
        let mut secrets = None;
        for (active, mut fault) in faults {
            let waivers = Waivers { context: &context, rule: active.rule, allows: &active.policy.allows };
            if active.is_for_other_pass(&fault) || waivers.has_only_moved(&fault)? {
                continue;
            }
            let path = fault.path.as_ref().map(|path| path.as_bytes());
            let fingerprint = Fingerprint::of(active.rule.id, path.unwrap_or_default(), &fault.key);
            let located_in =
                file.filter(|file| fault.place != Place::Whole && fault.path.as_ref() == Some(&file.entry.path));
            if let Some(waived) = waivers.waive(&fault, &fingerprint, located_in)? {
                if let Waived::WithNote(note) = waived {
                    verdict.new_waivers.insert(context.policy.scanner.mask(&note).into_owned());
                }
                *verdict.waived.entry(active.rule.id).or_default() += 1;
                continue;
            }
            let severity = if fault.advisory { Severity::Warning } else { active.severity };
            // `dwgit fix` is not offered for a warning, which may be wrong, nor for a change that it would not see.
            if severity == Severity::Warning || !self.is_visible_to_fix_command() {
                fault.fix = Fix::default();
            }
            let place = fault.place.clone();
            let mut finding = Finding::new(&context, active.rule, severity, fault, fingerprint);
            if let Some(file) = located_in {
                let text = file.blob()?.map_or("", |blob| &blob.text);
                let secrets = secrets.get_or_insert_with(|| context.policy.scanner.secrets_to_hide(&file.path, text));
                finding.locate(file, &place, secrets)?;
            } else if let Place::Line(number) = place {
                finding.line = Some(number);
            }
            verdict.findings.push(finding);
        }
        Ok(verdict)
    }

    /// Whether `dwgit fix` would look at this same change. It compares the index with HEAD, whereas an amended commit
    /// is compared with HEAD's parent, and `commit -a` uses a temporary index.
    fn is_visible_to_fix_command(&self) -> bool {
        self.change.origin == Origin::Staged
            && self.change.parents.first() == self.surroundings.head.as_ref()
            && !caller::has_locked_index()
    }
}
