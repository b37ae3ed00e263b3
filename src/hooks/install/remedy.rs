//! Explains why a hook does not reach dwgit, and what to do about it.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::folder::{Owner, display_path};
use super::lines::{can_add_job, is_in_other_language, lefthook_job, shell_lines};
use super::route::{Gap, Setup, file_calls_dwgit, is_set_to_zero};
use super::script::Script;
use crate::files::{exists, is_executable, start_of_file};
use crate::git::hook_setup::HooksPath;
use crate::hooks::Hook;
use crate::text::shell_word;

pub const RUN_INSTALL: &str = "run `dwgit install`, which keeps other hooks running";
const RUN_INSTALL_TO_ADD_LINES: &str = "run `dwgit install`, which adds the lines that call dwgit";
pub const JJ_RUNS_NO_HOOK: &str = "jj is used here, and it runs no git hook when it commits or pushes";
pub const JJ_ADVICE: &str = "run `dwgit lint` before `jj git push`, and in CI";
pub const INCOMING_PUSHES_UNCHECKED: &str = "these hooks do not see pushes that come into a bare repository";
pub const PRE_RECEIVE_ADVICE: &str = "to check those, run `dwgit lint \"$old..$new\"` in its pre-receive hook";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Remedy {
    /// What to do to fix the problem.
    pub help: String,
    /// The file that `lines` belong in.
    pub file: Option<String>,
    /// The exact lines to add.
    pub lines: Vec<String>,
}

impl Remedy {
    /// Makes a remedy that is only advice, with no lines to copy.
    pub fn step(help: impl Into<String>) -> Self {
        Self { help: help.into(), file: None, lines: Vec::new() }
    }

    /// Makes a remedy that asks the user to copy `lines` into `file`.
    fn lines(help: String, file: &Path, lines: &str) -> Self {
        Self { help, file: Some(display_path(file)), lines: lines.lines().map(str::to_owned).collect() }
    }
}

impl Setup {
    /// Returns why git does not reach dwgit through `hook`, and what the user can do about it.
    pub fn explain(&self, hook: Hook, gap: &Gap) -> (String, Remedy) {
        let is_husky = self.folder.as_ref().is_some_and(|folder| folder.husky_file(hook).is_some());
        let switched_off = |variable: &str| {
            (format!("{variable}=0 switches this hook off"), Remedy::step(format!("run `unset {variable}`")))
        };
        match gap {
            Gap::MissingLine(_) if is_husky && is_set_to_zero("HUSKY") => switched_off("HUSKY"),
            Gap::MissingJob(_) if is_set_to_zero("LEFTHOOK") => switched_off("LEFTHOOK"),
            Gap::MissingLine(file) if is_husky && file.is_symlink() => {
                ("husky runs this hook".to_owned(), add_by_hand(hook, file))
            }
            Gap::MissingLine(_) if is_husky => {
                ("husky runs this hook".to_owned(), Remedy::step(RUN_INSTALL_TO_ADD_LINES))
            }
            Gap::MissingLine(file) if file_calls_dwgit(file, hook) => {
                let name = display_path(file);
                (format!("{name} is not executable"), Remedy::step(format!("run `chmod +x {}`", shell_word(&name))))
            }
            Gap::MissingLine(file) => {
                let cause = "the hooks folder is in the working tree, where dwgit does not write";
                (cause.to_owned(), add_by_hand(hook, file))
            }
            Gap::Immovable(file) => {
                let cause = format!("{} may need the files beside it, so dwgit does not move it", display_path(file));
                (cause, add_by_hand(hook, file))
            }
            Gap::MissingJob(file) => {
                let remedy = if can_add_job(file, hook) {
                    Remedy::step(RUN_INSTALL_TO_ADD_LINES)
                } else {
                    Remedy::lines(
                        format!("merge these lines into {}", display_path(file)),
                        file,
                        &lefthook_job(hook, self.below_root(file)),
                    )
                };
                ("lefthook runs this hook".to_owned(), remedy)
            }
            Gap::NoSpare => ("dwgit is not installed in this clone".to_owned(), Remedy::step(RUN_INSTALL)),
            Gap::HuskyUnprepared => (
                "core.hooksPath names husky's folder, which this checkout lacks".to_owned(),
                Remedy::step(RUN_INSTALL_TO_ADD_LINES),
            ),
            Gap::SwitchedOff => {
                let setting = self.hooks_path.as_ref();
                let cause = format!("{} switches the hooks off", setting.map(describe_hooks_path).unwrap_or_default());
                (cause, Remedy::step(setting.map(advice_to_unset).unwrap_or_default()))
            }
            Gap::Uninstalled(file) => self.explain_uninstalled(file),
        }
    }

    /// Returns the cause and the remedy for a hook `file` that is not a working script of dwgit's.
    fn explain_uninstalled(&self, file: &Path) -> (String, Remedy) {
        if let Some(folder) = self.folder.as_ref().filter(|folder| folder.owner == Owner::Shared) {
            let redirection = self.hooks_path.as_ref().map_or_else(|| "a link".to_owned(), describe_hooks_path);
            let mut help = "run `dwgit install --shared` to guard every repository that uses it".to_owned();
            help.extend(
                self.hooks_path.as_ref().map(|setting| format!("; or, to stop using it, {}", advice_to_unset(setting))),
            );
            let cause = format!(
                "{redirection} sends git to {}, which other repositories may share",
                display_path(&folder.path)
            );
            return (cause, Remedy::step(help));
        }
        let state = match Script::recognise(&start_of_file(file)) {
            _ if !exists(file) => "is missing",
            Some(_) => "is not executable",
            None => "is not dwgit's script",
        };
        (format!("{} {state}", display_path(file)), Remedy::step(RUN_INSTALL))
    }
}

/// Describes the `core.hooksPath` setting and where it was set, for a message.
pub fn describe_hooks_path(setting: &HooksPath) -> String {
    let source = match setting.scope.as_str() {
        "command" => "from `git -c` or the environment".to_owned(),
        scope => format!("in git's {scope} configuration"),
    };
    format!("core.hooksPath={} ({source})", shell_word(&setting.value))
}

/// Returns the advice on how to get rid of this `core.hooksPath` setting.
fn advice_to_unset(setting: &HooksPath) -> String {
    match setting.scope.as_str() {
        // Gemini CLI sets this on purpose, as a security measure, so the advice is not to unset it.
        "command" if std::env::var_os("GEMINI_CLI").is_some() => {
            "Gemini CLI turns hook scripts off in its shell: run `dwgit doctor` in your own terminal".to_owned()
        }
        "command" => "run `unset GIT_CONFIG_COUNT GIT_CONFIG_PARAMETERS`, or use git 2.54 or later".to_owned(),
        scope => format!("run `git config --{scope} --unset-all core.hooksPath`"),
    }
}

/// Returns the remedy that tells the user which lines to add to the hook `file`, and where.
fn add_by_hand(hook: Hook, file: &Path) -> Remedy {
    let name = display_path(file);
    let chmod = if is_executable(file) { String::new() } else { format!(", and run `chmod +x {}`", shell_word(&name)) };
    let lines = shell_lines(hook);
    if !exists(file) {
        return Remedy::lines(format!("make {name} with this in it{chmod}"), file, &format!("#!/bin/sh\n{lines}"));
    }
    let place = if is_in_other_language(file) {
        "as its first command, in its own language"
    } else if start_of_file(file).contains("husky.sh") {
        "below the line that loads husky.sh"
    } else {
        "above its first command"
    };
    Remedy::lines(format!("add this to {name}, {place}{chmod}"), file, &lines)
}
