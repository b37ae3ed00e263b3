//! Installs and uninstalls the hooks in one repository.

use anyhow::Result;

use super::folder::{Folder, Owner, display_path};
use super::global::UserSetup;
use super::records::{self, InstallLock};
use super::report::{Action, Report, Unguarded};
use super::route::{Gap, Route, Setup};
use super::script::Binary;
use super::step::Step;
use super::support::Support;
use super::words::calls_dwgit;
use super::{Options, managers, plan, remedy};
use crate::files::start_of_file;
use crate::git::Repository;
use crate::git::hook_config::Scope;
use crate::git::hook_setup::{has_lfs_objects, will_run_configured};
use crate::hooks::Hook;

pub fn install(repository: &Repository, options: Options) -> Result<Report> {
    let _lock = InstallLock::take(repository, options);
    let setup = Setup::of(repository)?;
    let binary = Binary::running()?;
    let folders = writable_folders(repository, &setup, options);
    let mut steps: Vec<_> = folders.iter().flat_map(|folder| plan::install(folder, &binary)).collect();
    steps.extend(Support::of_repository(repository).install(&binary)?);
    let other_worktrees = Setup::of_other_worktrees(repository)?;
    let mut hooks_given_lines = Vec::new();
    for hook in Hook::ALL {
        let steps_here = managers::install(&setup, hook, options.may_edit_project);
        // The `false` leaves alone the files that the project may track in other worktrees.
        let steps_elsewhere: Vec<_> =
            other_worktrees.iter().flat_map(|other| managers::install(other, hook, false)).collect();
        if (!steps_here.is_empty() || !steps_elsewhere.is_empty()) && !is_run_from_configuration(hook)? {
            hooks_given_lines.extend((!steps_here.is_empty()).then_some(hook));
            steps.extend(steps_here.into_iter().chain(steps_elsewhere));
        }
    }
    let mut report = Report::carry_out(&steps, options.dry_run)?;

    let may_edit_folder = setup.folder.as_ref().is_some_and(|folder| folders.contains(folder));
    if !may_edit_folder {
        let kept = report.changes.iter_mut().filter(|change| change.action == Action::Keep);
        kept.for_each(|change| change.action = Action::KeepUnused);
    }
    for hook in Hook::ALL {
        let Route::Broken(gap) = setup.route(hook) else { continue };
        // A dry run has changed nothing, so it must not report the gaps that a real run would have closed.
        let would_be_fixed = gap == Gap::NoSpare
            || hooks_given_lines.contains(&hook)
            || (may_edit_folder && matches!(gap, Gap::Uninstalled(_)));
        if options.dry_run && would_be_fixed {
            continue;
        }
        if is_run_from_configuration(hook)? {
            report.configured_only.push(hook.name());
        } else {
            let (cause, remedy) = setup.explain(hook, &gap);
            report.unguarded.push(Unguarded { hook: hook.name(), cause, remedy });
        }
    }
    if repository.workdir().is_none() {
        report.notes.push(format!("{}; {}", remedy::INCOMING_PUSHES_UNCHECKED, remedy::PRE_RECEIVE_ADVICE));
    }
    if setup.is_shared_with_jj() {
        report.notes.push(format!("{}; {}", remedy::JJ_RUNS_NO_HOOK, remedy::JJ_ADVICE));
    }
    Ok(report)
}

/// Returns whether this git will run `hook` from its configuration once dwgit is installed, and so needs no hook file.
fn is_run_from_configuration(hook: Hook) -> Result<bool> {
    will_run_configured(&hook.config_name(), hook.name())
}

/// Installs the hooks unless they all reach dwgit already, and returns the reasons why commits are still unguarded, if
/// any. It changes nothing that git would commit.
pub fn ensure_installed(repository: &Repository) -> Result<Vec<String>> {
    let setup = Setup::of(repository)?;
    let is_guarded = |hook| setup.reaches_dwgit(hook) || is_configured(repository, hook).unwrap_or(false);
    if Hook::ALL.into_iter().all(is_guarded) {
        return Ok(Vec::new());
    }
    let report = install(repository, Options::default())?;
    let mut causes: Vec<_> = report.unguarded.into_iter().map(|unguarded| unguarded.cause).collect();
    causes.dedup();
    Ok(causes)
}

/// Returns whether git calls dwgit for `hook`: through a script, a hook manager or its configuration.
pub fn reaches_dwgit(repository: &Repository, hook: Hook) -> Result<bool> {
    Ok(Setup::of(repository)?.reaches_dwgit(hook) || is_configured(repository, hook)?)
}

/// Returns whether git runs dwgit for `hook` from its configuration, as 2.54 and later do whatever `core.hooksPath`
/// says.
pub fn is_configured(repository: &Repository, hook: Hook) -> Result<bool> {
    Ok(repository.configured_hooks(hook.name())?.contains(&hook.config_name()))
}

/// Returns whether `install` has been run here, or another tool calls dwgit. `doctor` tells whether that works.
pub fn is_installed(repository: &Repository) -> Result<bool> {
    let hook = Hook::PreCommit;
    Ok(reaches_dwgit(repository, hook)? || Scope::Repository.hooks()?.contains_key(&hook.config_name()))
}

/// Rewrites the hooks to name the running binary, if an upgrade has moved the binary that they name. Until then, the
/// hooks fall back on a package's launcher, which starts Node on every run.
pub fn follow_moved_binary(repository: &Repository) -> Result<()> {
    let binary = Binary::running()?;
    if !binary.is_in_package() {
        return Ok(());
    }
    let _lock = InstallLock::take(repository, Options::default());
    let folders = writable_folders(repository, &Setup::of(repository)?, Options::default());
    let mut installations = vec![(folders, Support::of_repository(repository))];
    installations.extend(UserSetup::current().ok().map(|user| (vec![user.template_hooks()], user.support)));
    for (folders, support) in installations {
        if support.has_lost_its_binary() {
            let scripts = folders.iter().flat_map(|folder| plan::rewrite_scripts(folder, &binary));
            scripts.chain(support.install(&binary)?).try_for_each(|step| step.apply())?;
        }
    }
    Ok(())
}

pub fn uninstall(repository: &Repository, options: Options) -> Result<Report> {
    let lock = InstallLock::take(repository, options);
    let setup = Setup::of(repository)?;
    let support = Support::of_repository(repository);
    let folders = writable_folders(repository, &setup, options);
    let mut steps = support.uninstall()?;
    steps.extend(folders.iter().flat_map(plan::uninstall));
    for worktree in Setup::of_other_worktrees(repository)?.iter().chain([&setup]) {
        steps.extend(managers::uninstall(repository, worktree)?);
    }
    let mut report = Report::carry_out(&steps, options.dry_run)?;
    if !options.dry_run {
        managers::clear_exclusion(&setup)?;
        support.remove_empty_folder();
        records::remove_all(repository, lock);
    }

    let may_edit_folder = setup.folder.as_ref().is_some_and(|folder| folders.contains(folder));
    report.notes.extend(Hook::ALL.into_iter().filter_map(|hook| what_still_runs(&setup, hook, may_edit_folder)));
    report.notes.dedup();
    if Scope::User.hooks()?.contains_key(&Hook::PreCommit.config_name()) {
        report.notes.push("git 2.54 and later still run dwgit here, until `dwgit uninstall --global`".to_owned());
    }
    let pre_push = setup.folder.as_ref().map(|folder| folder.file(Hook::PrePush));
    let leaves_no_pre_push =
        steps.iter().any(|step| matches!(step, Step::Remove(file) if Some(file) == pre_push.as_ref()));
    if leaves_no_pre_push && has_lfs_objects(repository.git_dir()) {
        report.notes.push("dwgit's pre-push hook ran Git LFS: run `git lfs update` before you push".to_owned());
    }
    Ok(report)
}

/// Returns a note if `hook` still calls dwgit after `uninstall`. `may_edit_folder` says whether `uninstall` was allowed
/// to change the hooks folder that git uses.
fn what_still_runs(setup: &Setup, hook: Hook, may_edit_folder: bool) -> Option<String> {
    match setup.route(hook) {
        // Lines that only run `.git/dwgit/hook.sh` do nothing once `uninstall` has removed that script.
        Route::CallingFile(file) if !calls_dwgit(&start_of_file(&file), hook) => None,
        Route::CallingFile(file) | Route::Manifest(file) => {
            Some(format!("{} still runs `dwgit hook {hook}`: remove that from it", display_path(&file)))
        }
        Route::Script(file, _) | Route::Framework(file, _) if !may_edit_folder => Some(format!(
            "the hooks in {} still run dwgit, for other repositories too: `dwgit uninstall --shared` removes them",
            display_path(file.parent().unwrap_or(&file))
        )),
        _ => None,
    }
}

/// Returns the hooks folders that dwgit may change. The default folder counts even while `core.hooksPath` names
/// another, because that setting may be temporary, and shared hooks often call those in the default folder.
fn writable_folders(repository: &Repository, setup: &Setup, options: Options) -> Vec<Folder> {
    let mut folders: Vec<_> = [Folder::default_of(repository)].into_iter().chain(setup.folder.clone()).collect();
    folders.dedup();
    folders.retain(|folder| folder.owner == Owner::Repository || (folder.owner == Owner::Shared && options.shared));
    folders
}
