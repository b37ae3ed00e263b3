//! Works out how the hook file that git runs leads to dwgit, or why it does not.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::{Folder, Occupant, Owner};
use super::script::{SPARE, Script};
use super::words::{calls_dwgit, calls_spare, has_words};
use crate::files::{is_executable, resolved, start_of_file};
use crate::git::Repository;
use crate::git::hook_setup::HooksPath;
use crate::hooks::Hook;

/// Where git looks for hook files now, in one working tree.
pub struct Setup {
    pub hooks_path: Option<HooksPath>,
    /// The hooks folder that git uses. It is `None` if `core.hooksPath` switches hook files off.
    pub folder: Option<Folder>,
    /// The folder in which git runs hooks: the root of the working tree, or git's directory in a bare repository.
    pub root: PathBuf,
    pub(super) common_dir: PathBuf,
}

/// How one hook leads from git to dwgit.
#[derive(Debug, Clone)]
pub enum Route {
    /// git runs dwgit's script.
    Script(PathBuf, Script),
    /// git runs the script of pre-commit or prek, which runs dwgit's.
    Framework(PathBuf, Script),
    /// This file, which is not dwgit's, has a `dwgit hook` line or runs the spare script (see [`SPARE`]).
    CallingFile(PathBuf),
    /// This configuration file makes pre-commit or prek build and run their own copy of dwgit.
    Manifest(PathBuf),
    /// The hook file does not lead to dwgit.
    Broken(Gap),
}

/// The reason why a hook file does not lead to dwgit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Gap {
    /// This file is not a working script of dwgit's, although one could be installed there.
    Uninstalled(PathBuf),
    /// This script, which is husky's or lies in the working tree, lacks a line that calls dwgit or does not run.
    MissingLine(PathBuf),
    /// This hook lacks a line that calls dwgit, and cannot be moved aside, as it might not work from another folder.
    Immovable(PathBuf),
    /// This lefthook configuration lacks a job that calls dwgit.
    MissingJob(PathBuf),
    /// `core.hooksPath` names husky's folder, but husky has not generated its scripts, as in a new worktree.
    HuskyUnprepared,
    /// The lines that call the spare script are there, as when a teammate committed them, but this clone lacks the
    /// script.
    NoSpare,
    /// `core.hooksPath` is set to a value that switches hook files off.
    SwitchedOff,
}

impl Setup {
    pub fn of(repository: &Repository) -> Result<Self> {
        Ok(Self::at(repository, repository.workdir(), HooksPath::seen_from(Path::new("."))?))
    }

    /// Returns the set-up of each other working tree. `core.hooksPath` and a hook manager's files may differ in each.
    pub fn of_other_worktrees(repository: &Repository) -> Result<Vec<Self>> {
        let roots = repository.other_worktrees()?;
        roots.iter().map(|root| Ok(Self::at(repository, Some(root), HooksPath::seen_from(root)?))).collect()
    }

    fn at(repository: &Repository, workdir: Option<&Path>, hooks_path: Option<HooksPath>) -> Self {
        let root = resolved(workdir.unwrap_or(repository.git_dir()));
        let folder = match &hooks_path {
            Some(setting) => setting.folder(&root).map(|folder| Folder::at(repository, workdir, &folder)),
            None => Some(Folder::default_of(repository)),
        };
        Self { hooks_path, folder, root, common_dir: resolved(repository.common_dir()) }
    }

    pub fn route(&self, hook: Hook) -> Route {
        let spare = self.common_dir.join(SPARE);
        match self.route_by_files(hook) {
            Route::CallingFile(file) if !spare.is_file() && !calls_dwgit(&start_of_file(&file), hook) => {
                Route::Broken(Gap::NoSpare)
            }
            route => route,
        }
    }

    pub fn reaches_dwgit(&self, hook: Hook) -> bool {
        !matches!(self.route(hook), Route::Broken(_))
    }

    /// Follows the hook files, without checking that the spare script exists.
    fn route_by_files(&self, hook: Hook) -> Route {
        let Some(folder) = &self.folder else { return Route::Broken(Gap::SwitchedOff) };
        let file = folder.file(hook);
        if let Some(script) = folder.husky_file(hook) {
            return if !is_executable(&file) {
                Route::Broken(Gap::HuskyUnprepared)
            } else if file_calls_dwgit(&file, hook) {
                Route::CallingFile(file)
            } else if file_calls_dwgit(&script, hook) && !is_set_to_zero("HUSKY") {
                Route::CallingFile(script)
            } else {
                Route::Broken(Gap::MissingLine(script))
            };
        }
        // pre-commit and prek move an existing hook to `NAME.legacy`, so dwgit's script would be there.
        let (file, occupant, is_legacy) = match Occupant::of(&file, hook) {
            Occupant::Framework => (folder.legacy_file(hook), Occupant::of(&folder.legacy_file(hook), hook), true),
            occupant => (file, occupant, false),
        };
        match occupant {
            Occupant::Dwgit(script) if is_executable(&file) && is_legacy => Route::Framework(file, script),
            Occupant::Dwgit(script) if is_executable(&file) => Route::Script(file, script),
            Occupant::Caller => Route::CallingFile(file),
            _ if is_legacy && let Some(config) = self.framework_config_with(hook) => Route::Manifest(config),
            Occupant::Immovable => Route::Broken(Gap::Immovable(file)),
            Occupant::Lefthook if !is_legacy => self.route_through_lefthook(hook),
            _ if folder.owner == Owner::WorkingTree => Route::Broken(Gap::MissingLine(file)),
            _ => Route::Broken(Gap::Uninstalled(file)),
        }
    }

    /// Returns the pre-commit or prek configuration file that lists dwgit for `hook`, by its id in
    /// `.pre-commit-hooks.yaml`.
    pub fn framework_config_with(&self, hook: Hook) -> Option<PathBuf> {
        let id = if hook == Hook::PreCommit { "dwgit".to_owned() } else { format!("dwgit-{hook}") };
        let names = [".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml"];
        names.into_iter().map(|name| self.root.join(name)).find(|file| has_words(&start_of_file(file), &["id", &id]))
    }

    pub(super) fn below_root<'a>(&self, file: &'a Path) -> &'a Path {
        file.strip_prefix(&self.root).unwrap_or(file)
    }

    /// Returns whether the version control tool jj (Jujutsu), which runs no git hooks, also uses this working tree.
    pub fn is_shared_with_jj(&self) -> bool {
        self.root.join(".jj").is_dir()
    }

    fn route_through_lefthook(&self, hook: Hook) -> Route {
        match self.lefthook_config_with(hook) {
            Some(file) if !is_set_to_zero("LEFTHOOK") => Route::CallingFile(file),
            _ => Route::Broken(Gap::MissingJob(self.local_lefthook_config())),
        }
    }

    /// Returns the lefthook configuration file, main or local, that calls dwgit for `hook`.
    pub(super) fn lefthook_config_with(&self, hook: Hook) -> Option<PathBuf> {
        ["", "-local"]
            .into_iter()
            .filter_map(|suffix| self.lefthook_config(suffix))
            .find(|file| file_calls_dwgit(file, hook))
    }

    /// Returns the first lefthook configuration file that exists. `suffix` is empty, or `-local` for the local one.
    fn lefthook_config(&self, suffix: &str) -> Option<PathBuf> {
        let in_each_format =
            |stem| ["yml", "yaml", "toml", "json", "jsonc"].map(|format| format!("{stem}{suffix}.{format}"));
        let names = ["lefthook", ".lefthook", ".config/lefthook"].into_iter().flat_map(in_each_format);
        names.map(|name| self.root.join(name)).find(|file| file.is_file())
    }

    /// Returns the path of lefthook's local configuration, which need not exist. It is each person's own, and lefthook
    /// merges it into the project's.
    pub(super) fn local_lefthook_config(&self) -> PathBuf {
        self.lefthook_config("-local").unwrap_or_else(|| {
            let main = self.lefthook_config("").unwrap_or_else(|| self.root.join("lefthook.yml"));
            main.with_file_name(format!("{}-local.yml", main.file_stem().unwrap_or_default().display()))
        })
    }
}

/// Returns whether `file` calls dwgit for `hook`, directly or through the spare script.
pub fn file_calls_dwgit(file: &Path, hook: Hook) -> bool {
    let text = start_of_file(file);
    calls_dwgit(&text, hook) || calls_spare(&text, hook)
}

/// Returns whether an environment variable is `0`. `HUSKY=0` and `LEFTHOOK=0` switch those tools off.
pub fn is_set_to_zero(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| value == "0")
}

/// Returns whether another tool's hook may edit the commit message, or amend the commit before dwgit's post-commit hook
/// runs. The answer is `true` when in doubt.
pub fn other_hooks_may_edit_message(repository: &Repository) -> bool {
    let Ok(setup) = Setup::of(repository) else { return true };
    [Hook::PrepareCommitMsg, Hook::CommitMsg, Hook::PostCommit].into_iter().any(|hook| {
        let has_other_file = setup.folder.as_ref().is_some_and(|folder| match setup.route(hook) {
            Route::Script(..) => hook.gets_message() && is_executable(&folder.kept_file(hook)),
            _ => is_executable(&folder.file(hook)),
        });
        has_other_file || repository.configures_other_hook(&hook.config_name(), hook.name()).unwrap_or(true)
    })
}
