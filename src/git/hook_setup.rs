//! Answers what `install` and `doctor` ask of git: where it looks for hooks, which ones it will run, and which other
//! working trees need them. It can also make git run the hooks as a test.

use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::Result;
use bstr::ByteSlice;

use super::{Git, Repository};
use crate::files::{is_same_file, start_of_file};

/// The value of `core.hooksPath` that applies, and where it is set.
#[derive(Debug, Clone)]
pub struct HooksPath {
    pub value: String,
    /// Where the value is set: `system`, `global`, `local`, `worktree`, or `command` for `git -c` and the environment.
    pub scope: String,
}

impl HooksPath {
    /// Returns the setting that git would use in `folder`, whether or not that is in a repository.
    pub fn seen_from(folder: &Path) -> Result<Option<Self>> {
        let setting =
            Git::within(folder, "config").args(["--show-scope", "--type=path", "--get", "core.hooksPath"]).answer()?;
        let scope_and_value = setting.as_deref().and_then(|setting| setting.split_once('\t'));
        Ok(scope_and_value.map(|(scope, value)| Self { value: value.to_owned(), scope: scope.to_owned() }))
    }

    /// Returns the hooks folder for the working tree at `root`, or `None` if the value switches hook files off, as
    /// `/dev/null` does.
    pub fn folder(&self, root: &Path) -> Option<PathBuf> {
        let folder = root.join(&self.value);
        // In a linked worktree `.git` is a file, so a value such as `.git/hooks` names no folder there.
        let is_off = matches!(self.value.to_lowercase().as_str(), "" | "/dev/null" | "nul")
            || folder.ancestors().any(Path::is_file);
        (!is_off).then_some(folder)
    }
}

/// Whether this git runs the hooks in its configuration, as 2.54 and later do. It needs no repository.
pub fn runs_configured_hooks() -> Result<bool> {
    let keys = Git::new("help").arg("--config").answer()?.unwrap_or_default();
    Ok(keys.lines().any(|key| key.starts_with("hook.") && key.ends_with(".event")))
}

/// Whether git would run a hook called `name` for `event`, if that hook were added to the configuration.
pub fn will_run_configured(name: &str, event: &str) -> Result<bool> {
    let settings = [format!("hook.{name}.command=true"), format!("hook.{name}.event={event}")];
    Ok(enabled_hooks(&settings, event)?.iter().any(|enabled| enabled == name))
}

/// Whether Git LFS has stored any object. It keeps them in git's common directory, in folders named after the first two
/// digits of their ids.
pub fn has_lfs_objects(git_dir: &Path) -> bool {
    let common_dir = git_dir.join(start_of_file(&git_dir.join("commondir")).trim_end());
    let folders = common_dir.join("lfs/objects").read_dir();
    folders.is_ok_and(|folders| folders.flatten().any(|folder| folder.file_name().len() == 2))
}

/// Returns the path at which git looks for the file of `hook` in the repository at `root`.
pub fn hook_file_in(root: &Path, hook: &str) -> Result<Option<PathBuf>> {
    let file = Git::within(root, "rev-parse").args(["--git-path", &format!("hooks/{hook}")]).answer()?;
    Ok(file.map(|file| root.join(file)))
}

impl Repository {
    /// Returns the names of the enabled hooks that git's configuration defines for `event`. Before git 2.54 there are
    /// none.
    pub fn configured_hooks(&self, event: &str) -> Result<Vec<String>> {
        enabled_hooks(&[], event)
    }

    /// Whether git's configuration gives `event` a hook besides `name`, even a disabled one. It starts no process.
    pub fn configures_other_hook(&self, name: &str, event: &str) -> Result<bool> {
        let mut found = false;
        self.config_from_files()?.entries(None)?.for_each(|entry| {
            let hook = entry.name_bytes().strip_prefix(b"hook.").and_then(|key| key.strip_suffix(b".event"));
            let is_other = hook.is_some_and(|hook| hook != name.as_bytes());
            found |= is_other && entry.has_value() && entry.value_bytes() == event.as_bytes();
        })?;
        Ok(found)
    }

    /// Makes git run its hooks for `event` with the environment variable `variable` set, and returns their output. The
    /// configured hooks named in `except` are skipped. The file in the hooks folder runs only if `with_file` is true.
    pub fn fire_hook(&self, event: &str, variable: &str, except: &[String], with_file: bool) -> Result<Output> {
        let disabled = except.iter().map(|name| format!("hook.{name}.enabled=false"));
        let settings = disabled.chain((!with_file).then(|| "core.hooksPath=/dev/null".to_owned()));
        let git = git_hook(&settings.collect::<Vec<_>>()).args(["run", "--ignore-missing", event]);
        git.env(variable, "1").output()
    }

    /// Returns the roots of the checked-out submodules, including nested ones.
    pub fn submodule_roots(&self) -> Result<Vec<PathBuf>> {
        self.workdir().map_or(Ok(Vec::new()), submodules_in)
    }

    /// Returns the roots of the repository's working trees, other than this one.
    pub fn other_worktrees(&self) -> Result<Vec<PathBuf>> {
        if !self.common_dir().join("worktrees").is_dir() {
            return Ok(Vec::new());
        }
        let listed = Git::new("worktree").args(["list", "--porcelain"]).run()?;
        let roots = listed.lines().filter_map(|line| line.strip_prefix(b"worktree "));
        let is_this_worktree = |root: &Path| self.workdir().is_some_and(|workdir| is_same_file(workdir, root));
        let roots = roots.map(|root| root.to_path_lossy().into_owned());
        Ok(roots.filter(|root| root.join(".git").exists() && !is_this_worktree(root)).collect())
    }
}

/// Finds the submodules of the working tree at `root` in its index. `git submodule foreach` would stop at the first one
/// that `.gitmodules` does not list.
fn submodules_in(root: &Path) -> Result<Vec<PathBuf>> {
    const SUBMODULE_MODE: &[u8] = b"160000 ";
    let mut found = Vec::new();
    if !root.join(".gitmodules").exists() {
        return Ok(found);
    }
    // Each entry is `MODE ID STAGE`, a tab, and the path.
    let listed = Git::within(root, "ls-files").args(["--stage", "-z"]).run()?;
    let entries = listed.split_str("\0").filter(|entry| entry.starts_with(SUBMODULE_MODE));
    for (_, path) in entries.filter_map(|entry| entry.split_once_str("\t")) {
        let folder = root.join(path.to_path_lossy());
        let is_checked_out = !folder.is_symlink() && folder.join(".git").exists();
        // A submodule with a conflict has several entries.
        if is_checked_out && !found.contains(&folder) {
            found.push(folder.clone());
            found.extend(submodules_in(&folder)?);
        }
    }
    Ok(found)
}

/// Prepares a call of `git hook`, with each of `settings` passed by `-c`.
fn git_hook(settings: &[String]) -> Git {
    // `-c` must come before the subcommand, so a harmless option stands where `Git::new` expects that.
    Git::new("--no-pager").args(settings.iter().flat_map(|setting| ["-c", setting])).arg("hook")
}

fn enabled_hooks(settings: &[String], event: &str) -> Result<Vec<String>> {
    // Without a hooks folder, git lists only configured hooks. A disabled one is listed as `disabled<TAB>NAME`.
    let settings = [settings, &["core.hooksPath=/dev/null".to_owned()]].concat();
    let list = git_hook(&settings).args(["list", "-z", event]).answer()?.unwrap_or_default();
    let is_on = |name: &&str| !name.contains('\t');
    Ok(list.split_terminator('\0').filter(is_on).map(str::to_owned).collect())
}
