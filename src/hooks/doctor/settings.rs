//! Checks for settings that would stop dwgit from doing its job once a hook has started it.

use anyhow::Result;

use super::{Check, gitleaks, probe, waivers};
use crate::change::{Change, Memo, Origin, Snapshot};
use crate::config::{CONFIG_PATH, FindingFacts, Policy};
use crate::engine::{policies, role};
use crate::error::help_of;
use crate::files::start_of_file;
use crate::git::Repository;
use crate::hooks::commit_hooks;
use crate::hooks::install::remedy::{INCOMING_PUSHES_UNCHECKED, PRE_RECEIVE_ADVICE, Remedy};
use crate::rules::contract::schema;
use crate::rules::contract::scope::{Roles, rights};
use crate::rules::leaks;
use crate::text::did_you_mean;

pub fn checks(repository: &Repository) -> Vec<Check> {
    let mut checks = check_environment();
    if repository.workdir().is_none() {
        checks.push(Check::warning("pre-receive", INCOMING_PUSHES_UNCHECKED, PRE_RECEIVE_ADVICE));
    }
    match policies::current(repository) {
        Ok(policy) => {
            let file_exists = |name: &str| repository.workdir().is_some_and(|root| root.join(name).exists());
            let dotted_name = format!(".{CONFIG_PATH}");
            checks.push(match file_exists(CONFIG_PATH) {
                true => Check::ok(CONFIG_PATH, "valid"),
                false if file_exists(&dotted_name) => Check::warning(
                    CONFIG_PATH,
                    format!("{dotted_name} is not read"),
                    format!("rename it to {CONFIG_PATH}"),
                ),
                false => Check::ok(CONFIG_PATH, "not present, so the defaults apply"),
            });
            checks.extend(check_secret_rules(repository).unwrap_or_else(|error| Some(failed("secrets", &error))));
            checks.extend(check_role(repository, &policy).unwrap_or_else(|error| Some(failed("role", &error))));
            checks.extend(check_schemas(repository, &policy).unwrap_or_else(|error| vec![failed("schemas", &error)]));
            checks.extend(waivers::checks(repository, &policy));
            checks.extend(repository.workdir().map(gitleaks::checks).unwrap_or_default());
        }
        Err(error) => checks.push(failed(CONFIG_PATH, &error)),
    }
    checks
}

/// Reports an error if the committed, staged or working `dwgit.toml` lowers a secret rule, or waives `secret` in every
/// file.
fn check_secret_rules(repository: &Repository) -> Result<Option<Check>> {
    let objects = repository.objects();
    let committed = repository.head()?.and_then(|head| policies::in_commit(objects, head).ok().flatten());
    let staged = repository.staged_blob(CONFIG_PATH)?.map(|id| objects.blob(id)).transpose()?;
    let staged = staged.and_then(|blob| policies::parse(&blob.text).ok());
    let working = repository.workdir().and_then(|root| policies::parse(&start_of_file(&root.join(CONFIG_PATH))).ok());
    let in_force = ("committed", "so secrets can be committed");
    let pending = ("uncommitted", "which counts once it is committed");
    let defaults = policies::parse("")?;
    for (policy, (state, effect)) in [(committed, in_force), (staged, pending), (working, pending)] {
        let Some(mut policy) = policy else { continue };
        let lowered = policies::raise_levels(&mut policy, &defaults, leaks::RULES);
        if !lowered.is_empty() {
            let message = format!("the {state} {CONFIG_PATH} lowers `{}`, {effect}", lowered.join("` and `"));
            let help = "remove that from [rules], and waive single findings with `dwgit allow`";
            return Ok(Some(Check::error("secrets", message, Remedy::step(help))));
        }
        // A waiver that covers this made-up path is taken to cover every file.
        let anywhere = FindingFacts { rule: leaks::secret::RULE.id, path: Some("any/file"), ..FindingFacts::default() };
        if policy.allows.iter().any(|allow| allow.covers(anywhere).unwrap_or(false)) {
            let message = format!("an [[allow]] in the {state} {CONFIG_PATH} waives `secret` in every file");
            return Ok(Some(Check::error("secrets", message, Remedy::step("narrow its `paths`"))));
        }
    }
    Ok(None)
}

/// Checks that the role which the user has declared, if any, is one that the policy defines.
fn check_role(repository: &Repository, policy: &Policy) -> Result<Option<Check>> {
    let head = Snapshot::of_commit(repository.objects(), repository.head()?)?;
    let Some(name) = role::declared(repository, policy, &head)? else { return Ok(None) };
    let Roles(roles) = Roles::of(policy, repository.objects(), &head, &Memo::default())?;
    Ok(Some(match roles.get(&name) {
        Some(role) => Check::ok("role", format!("`{name}` {}", rights(role))),
        None if roles.is_empty() => {
            Check::ok("role", format!("`{name}`; no roles are defined, so it may write anywhere"))
        }
        None => Check::warning(
            "role",
            format!("`{name}` is not a role, so every commit is refused"),
            format!(
                "{}correct DWGIT_ROLE or `git config dwgit.role`",
                did_you_mean(&name, roles.keys().map(String::as_str))
            ),
        ),
    }))
}

/// Checks that the policy's schemas compile, reading them as the next commit would.
fn check_schemas(repository: &Repository, policy: &Policy) -> Result<Vec<Check>> {
    if policy.artifacts.iter().all(|artifact| artifact.schemas().next().is_none()) {
        return Ok(Vec::new());
    }
    let (objects, head) = (repository.objects(), repository.head()?);
    // In the middle of a conflict, and in a bare repository, there is no next commit to read.
    let deltas = repository.staged(head).unwrap_or_default();
    let staged = Change::proposed(objects, Origin::Staged, head.into_iter().collect(), deltas)?.after;
    let problems = schema::problems(policy, objects, &staged, repository.workdir());
    if problems.is_empty() {
        return Ok(vec![Check::ok("schemas", "all compile")]);
    }
    Ok(problems.iter().map(|problem| failed("schemas", problem)).collect())
}

/// Turns an error that stopped a check into a failed check.
fn failed(subject: &'static str, error: &anyhow::Error) -> Check {
    Check::error(subject, format!("{error:#}"), Remedy::step(help_of(error).unwrap_or("fix it, and stage it")))
}

/// Reports dwgit's variables that are set. They are meant for one command, and do harm when exported.
fn check_environment() -> Vec<Check> {
    let unset = |name: &str| format!("run `unset {name}`, and take it out of your shell's start-up files");
    let mut checks = Vec::new();
    if commit_hooks::is_skipped() {
        checks.push(Check::error("environment", "DWGIT_SKIP skips every check", Remedy::step(unset("DWGIT_SKIP"))));
    }
    if probe::is_on() {
        checks.push(Check::error("environment", "DWGIT_PROBE fails every hook", Remedy::step(unset("DWGIT_PROBE"))));
    }
    if let Some(rules) = std::env::var("DWGIT_ALLOW").ok().filter(|rules| !rules.trim().is_empty()) {
        let message = format!("DWGIT_ALLOW waives {rules} for every commit");
        checks.push(Check::warning("environment", message, unset("DWGIT_ALLOW")));
    }
    checks
}
