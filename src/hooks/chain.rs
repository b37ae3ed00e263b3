//! Runs the hook that was installed before dwgit's script, and decides whether it runs before or after dwgit's checks.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::Hook;
use super::install::kept::{KEPT_SUFFIX, kept_folder, link_neighbours};
use crate::files::{is_executable, resolved, start_of_file};
use crate::git::caller;
use crate::git::hook_setup::has_lfs_objects;

/// One step in a run of the hook script.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// dwgit does the whole job of this hook.
    Dwgit,
    /// dwgit judges the files, and leaves the message for after the other hook.
    DwgitOnFiles,
    /// The other hook runs: the one that was there before dwgit, or Git LFS.
    Other,
}

/// The steps that one of dwgit's hook scripts has to run, in order.
pub struct Chain {
    pub stages: &'static [Stage],
    /// The other hook's program, and the arguments that go before git's.
    other: Vec<OsString>,
}

impl Chain {
    /// The chain for a hook that has nothing to run but dwgit.
    pub const ALONE: Self = Self { stages: &[Stage::Dwgit], other: Vec::new() };

    /// Works out the chain for `hook`. `script` is the file that git ran.
    pub fn of(script: &Path, hook: Hook) -> Self {
        let parent = script.parent().filter(|parent| *parent != Path::new(""));
        let folder = resolved(parent.unwrap_or(Path::new(".")));
        let is_link_from_other_hook = script.is_symlink() && !script.ends_with(hook.name());
        if is_link_from_other_hook {
            let other = Vec::from_iter(original_target_of(script, &folder, hook).map(OsString::from));
            return Self { stages: if other.is_empty() { &[] } else { &[Stage::Other] }, other };
        }
        // git for Windows runs NAME.exe only if there is no file NAME, so dwgit's script keeps such a hook from
        // running.
        let shadowed_exe = cfg!(windows).then(|| folder.join(format!("{hook}.exe")));
        let kept = kept_folder(&folder).join(hook.name());
        if let Some(file) = [kept].into_iter().chain(shadowed_exe).find(|file| is_executable(file)) {
            link_neighbours(&folder);
            return Self { stages: order(hook, || reads_its_parent(&start_of_file(&file))), other: vec![file.into()] };
        }
        // Git LFS does not install its hooks over dwgit's, and without them a push would not upload the LFS files.
        if matches!(hook, Hook::PostCommit | Hook::PrePush)
            && has_lfs_objects(&caller::git_dir())
            && which::which("git-lfs").is_ok()
        {
            return Self {
                stages: order(hook, || false),
                other: ["git", "lfs", hook.name()].map(OsString::from).into(),
            };
        }
        Self::ALONE
    }

    /// Runs the other hook and returns its exit status. On Unix, if it is the last stage, it replaces this process, so
    /// that its parent process is git.
    pub fn run_other(&self, arguments: &[OsString], input: Option<&[u8]>) -> Result<i32> {
        // The hook is started through sh, which can run all that git can: a script without `#!`, or any script on
        // Windows.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "$0" "$@""#]).args(&self.other).args(arguments);
        if let Some(input) = input {
            command.stdin(file_holding(input).context("cannot write git's input to a temporary file")?);
        }
        #[cfg(unix)]
        if self.stages.last() == Some(&Stage::Other) {
            return Err(std::os::unix::process::CommandExt::exec(&mut command)).context("cannot run sh");
        }
        Ok(command.status().context("cannot run sh")?.code().unwrap_or(1))
    }
}

/// Returns a temporary file that holds `content`. A pipe would not do, because `exec` may replace this process before
/// it could write into one.
fn file_holding(content: &[u8]) -> std::io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(content)?;
    file.rewind()?;
    Ok(file)
}

/// Decides whether dwgit or the other hook runs first.
fn order(hook: Hook, other_reads_its_parent: impl FnOnce() -> bool) -> &'static [Stage] {
    match hook {
        // dwgit goes first, because the other hook may push, amend or upload.
        Hook::PostCommit | Hook::PrePush => &[Stage::Dwgit, Stage::Other],
        // The other hook sees git as its parent process only if it is the last stage, where it replaces this process.
        _ if other_reads_its_parent() => &[Stage::Dwgit, Stage::Other],
        // dwgit goes last, so that it judges the result of a formatter or of a hook that rewrites the message.
        Hook::PreCommit | Hook::CommitMsg => &[Stage::Other, Stage::Dwgit],
        // git commits the index as it was when this hook started, so the files are judged first. The message is judged
        // last, since under `--no-verify` no other checking hook follows.
        Hook::PrepareCommitMsg => &[Stage::DwgitOnFiles, Stage::Other, Stage::Dwgit],
    }
}

/// Whether a hook's text looks up its parent process, with `$PPID`, `process.ppid` or `os.getppid()`. Hooks do that to
/// see whether git was given `--amend`.
fn reads_its_parent(text: &str) -> bool {
    let mut words = text.split(|character: char| !character.is_ascii_alphabetic());
    words.any(|word| word.eq_ignore_ascii_case("ppid") || word.eq_ignore_ascii_case("getppid"))
}

/// Returns the hook to run when git calls `link`, a symbolic link to dwgit's script for `hook`, such as `post-merge ->
/// post-commit`. The link was made for the hook that was there before, which dwgit has moved to the folder of kept
/// hooks.
fn original_target_of(link: &Path, folder: &Path, hook: Hook) -> Option<PathBuf> {
    // The link lies in the folder of kept hooks, so the original hook is next to it.
    if folder.as_os_str().as_encoded_bytes().ends_with(KEPT_SUFFIX.as_bytes()) {
        return Some(folder.join(hook.name())).filter(|file| is_executable(file));
    }
    link_neighbours(folder);
    let original = Some(kept_folder(folder).join(hook.name())).filter(|file| is_executable(file))?;
    // Run it under the link's name if possible, since a hook may choose what to do by the name that it is called by.
    let alias = original.with_file_name(link.file_name()?);
    Some(if is_executable(&alias) { alias } else { original })
}
