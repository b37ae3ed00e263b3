//! Prepares a commit that is about to be made for judging, with the policy, the role and the waivers that apply to it.

use anyhow::Result;

use super::{Judge, Pass, Verdict, policies, role};
use crate::change::{Change, Message, Origin, rule_list};
use crate::error::error_with_help;
use crate::git::{Delta, Id, Repository};
use crate::rules::{self, Waiver};
use crate::text::did_you_mean;

/// A commit that is about to be made, and the judge that holds its policy.
pub struct Proposal {
    pub change: Change,
    pub judge: Judge,
    /// Notes to show to the user, of one line each.
    pub notes: Vec<String>,
}

impl Proposal {
    /// Proposes `deltas` on top of the first of `parents`, and looks up the policy, the role and `DWGIT_ALLOW`.
    pub fn new(repository: &Repository, origin: Origin, parents: Vec<Id>, deltas: Vec<Delta>) -> Result<Self> {
        let mut change = Change::proposed(repository.objects(), origin, parents, deltas)?;
        let (policy, note) = policies::for_snapshot(repository, &change.after)?;
        // The note advises staging `dwgit.toml`. That would not help a pause, which commits only the files it is given.
        let mut notes = Vec::from_iter(note.filter(|_| origin != Origin::Pause));
        change.people = repository.people_of_next_commit();
        change.role = role::declared(repository, &policy, &change.before)?;
        for id in rule_list(&std::env::var("DWGIT_ALLOW").unwrap_or_default()) {
            let Some(rule) = rules::find(&id) else {
                return Err(error_with_help(
                    format!("DWGIT_ALLOW names `{id}`, which is not a rule"),
                    format!("{}`dwgit explain` lists the rules", did_you_mean(&id, rules::ids())),
                ));
            };
            match rule.waiver {
                Waiver::OneCommit => change.allow([id]),
                Waiver::Lasting | Waiver::NotOffered => notes.push(format!("DWGIT_ALLOW cannot waive `{id}`")),
            }
        }
        Ok(Self { change, judge: Judge::new(repository, policy).on_branch(repository.branch()), notes })
    }

    /// Proposes what `git commit` would commit now.
    pub fn staged(repository: &Repository) -> Result<Self> {
        let parents = repository.next_parents()?;
        let deltas = repository.staged(parents.first().copied())?;
        let mut proposal = Self::new(repository, Origin::Staged, parents, deltas)?;
        proposal.expect_prepared_message(repository)?;
        Ok(proposal)
    }

    /// Proposes every file in the index, as if it were new.
    pub fn tracked(repository: &Repository) -> Result<Self> {
        Self::new(repository, Origin::Tracked, Vec::new(), repository.staged(None)?)
    }

    /// Applies the message that git has prepared for a squash, or for a cherry-pick or revert that has stopped. If the
    /// user replaces that message, the next hook judges again.
    pub fn expect_prepared_message(&mut self, repository: &Repository) -> Result<()> {
        self.change.set_draft_message(&Message::new(repository.prepared_message()?));
        Ok(())
    }

    pub fn judge(&self, repository: &Repository, pass: Pass) -> Result<Verdict> {
        self.judge.judge(repository.objects(), &self.change, pass)
    }
}
