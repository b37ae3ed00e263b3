//! Builds the lines that make husky or lefthook call dwgit, and adds them to a file or removes them.
//!
//! The lines run the spare script, `.git/dwgit/hook.sh`, which only `install` writes. So they need no PATH, start no
//! Node, and do nothing for a teammate who has not installed dwgit.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::script::{spare_of_repository, with_forward_slashes};
use crate::files::{self, start_of_file};
use crate::hooks::Hook;

const COMMENT: &str = "# Added by `dwgit install`. It does nothing in a clone where that has not been run.";
/// The start of a script that dwgit makes. The comment tells it from a script of the user's that has only a `#!` line.
const NEW_SCRIPT: &str = "#!/usr/bin/env sh\n# `dwgit uninstall` removes this file if nothing else is in it.\n";
const MAX_FILE_SIZE: u64 = 16 << 20;

/// Returns the shell command that runs the spare script, whose path is in `$dwgit`, if that file exists.
fn spare_command(hook: Hook, arguments: &str) -> String {
    format!("[ ! -f \"$dwgit\" ] || sh \"$dwgit\" --managed {hook}{arguments}")
}

/// Returns the lines that make a shell script call dwgit for `hook`.
pub fn shell_lines(hook: Hook) -> String {
    let spare_command = spare_command(hook, " \"$@\"");
    let run = match hook {
        // git lists the pushed refs on standard input. They are saved and put back for the rest of the script.
        Hook::PrePush => format!(
            "refs=$(cat)\necho \"$refs\" | {{ {spare_command}; }} || exit\n[ -z \"$refs\" ] || exec <<REFS\n$refs\nREFS"
        ),
        _ => format!("{spare_command} || exit"),
    };
    format!("{COMMENT}\ndwgit={}\n{run}\n", spare_of_repository())
}

/// Returns whether the `#!` line of `script` names something other than a shell, which could not run [`shell_lines`].
pub fn is_in_other_language(script: &Path) -> bool {
    start_of_file(script).lines().next().is_some_and(|line| line.starts_with("#!") && !line.contains("sh"))
}

/// Returns the YAML that makes lefthook call dwgit. `config` is the path of the file that gets it, relative to the
/// root. lefthook replaces `{N}` with git's Nth argument.
pub fn lefthook_job(hook: Hook, config: &Path) -> String {
    let arguments = match hook {
        Hook::PreCommit | Hook::PostCommit => "",
        Hook::CommitMsg => r#" "{1}""#,
        Hook::PrepareCommitMsg => r#" "{1}" "{2}""#,
        Hook::PrePush => r#" "{1}" "{2}" # {files}"#,
    };
    let run = format!("dwgit={}; {}", spare_of_repository(), spare_command(hook, arguments));
    let mut job = format!("{COMMENT}\n{hook}:\n  jobs:\n    - name: dwgit\n      run: '{run}'\n");
    if hook == Hook::PrePush {
        // Unless the job lists a file, lefthook skips a push with no net change, such as a secret and its deletion.
        job += &format!("      files: echo {}\n      use_stdin: true\n", with_forward_slashes(config));
    }
    job
}

/// Returns whether the job can be appended to the lefthook configuration `config`, which need not exist.
pub fn can_add_job(config: &Path, hook: Hook) -> bool {
    let is_yaml = config.extension().is_some_and(|format| format == "yml" || format == "yaml");
    // Appending would break a file that has the hook's key already, is written as `{...}`, or ends with `...`.
    let prevents_appending =
        |line: &str| line.trim_start_matches(['"', '\'']).starts_with(hook.name()) || line.starts_with(['{', '.']);
    is_yaml && !config.is_symlink() && !start_of_file(config).lines().any(prevents_appending)
}

/// The kind of file that lines are added to, which decides where they go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A shell script. The lines go first, so that no `exit` can come before them.
    Script,
    /// A configuration or ignore file. The lines go at the end.
    Data,
}

impl Kind {
    /// Returns what a file of this kind starts with when dwgit has to make it.
    fn header(self) -> &'static [u8] {
        if self == Self::Script { NEW_SCRIPT.as_bytes() } else { b"" }
    }
}

/// A block of `text` that dwgit adds to, or removes from, another tool's `file`.
#[derive(Debug, Clone)]
pub struct Lines {
    pub file: PathBuf,
    pub text: String,
    pub kind: Kind,
}

impl Lines {
    pub fn are_present(&self) -> bool {
        self.read().is_ok_and(|content| content.is_some_and(|content| self.position_in(&content).is_some()))
    }

    pub fn add(&self) -> Result<()> {
        if self.are_present() {
            return Ok(());
        }
        let old = self.read()?;
        let is_new_script = old.is_none() && self.kind == Kind::Script;
        let old = old.unwrap_or_else(|| self.kind.header().to_vec());
        let offset = if self.kind == Kind::Script { insertion_offset(&old) } else { old.len() };
        let (before, after) = old.split_at(offset);
        let line_end: &[u8] = if before.is_empty() || before.ends_with(b"\n") { b"" } else { b"\n" };
        files::write_atomically(&self.file, &[before, line_end, self.text.as_bytes(), after].concat())?;
        if is_new_script {
            files::make_executable(&self.file)?;
        }
        Ok(())
    }

    /// Takes the lines out, and removes the file if the rest is only what [`Self::add`] puts in a new one.
    pub fn remove(&self) -> Result<()> {
        let mut content = self.read()?.unwrap_or_default();
        let Some(start) = self.position_in(&content) else { return Ok(()) };
        content.drain(start..start + self.text.len());
        if content == self.kind.header() {
            return std::fs::remove_file(&self.file).with_context(|| format!("cannot remove {}", self.file.display()));
        }
        files::write_atomically(&self.file, &content)
    }

    fn read(&self) -> Result<Option<Vec<u8>>> {
        files::read(&self.file, MAX_FILE_SIZE)
    }

    /// Returns the offset of the lines in `content`. Lines that somebody has changed, or continued with indented ones,
    /// are no longer dwgit's, and count as absent.
    fn position_in(&self, content: &[u8]) -> Option<usize> {
        let start = content.find(&self.text)?;
        let is_content = |line: &&[u8]| !matches!(line.trim_start(), [] | [b'#', ..]);
        let next = content[start + self.text.len()..].lines().find(is_content);
        let is_continued = self.kind == Kind::Data && next.is_some_and(|line| line.starts_with(b" "));
        (!is_continued).then_some(start)
    }
}

/// Returns the offset at which to insert into a script: below `#!`, and below the line that loads husky 8. That loader
/// runs the whole file again, so lines above it would run twice.
fn insertion_offset(script: &[u8]) -> usize {
    let lines: Vec<_> = script.lines_with_terminator().collect();
    let loader = lines.iter().position(|line| line.starts_with(b". ") && line.contains_str("husky.sh"));
    let last_header_line = loader.or(script.starts_with(b"#!").then_some(0));
    last_header_line.map_or(0, |last| lines[..=last].iter().map(|line| line.len()).sum())
}
