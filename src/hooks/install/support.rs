//! Plans what `install` writes besides the hook scripts: the entries in git's configuration, the spare script that
//! those entries fall back on (see [`SPARE`]), and a copy of the binary if a package manager may delete the original.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::script::{Binary, SPARE, Script};
use super::step::Step;
use crate::files::{exists, is_executable, is_same_file, start_of_file};
use crate::git::Repository;
use crate::git::hook_config::{ConfiguredHook, Scope};
use crate::hooks::Hook;

/// The parts of an installation that lie outside the hooks folder, for one repository or for the user.
pub struct Support {
    pub scope: Scope,
    /// git's common directory or, for `--global`, the template folder that git copies into new repositories.
    pub folder: PathBuf,
    /// The path for the fallback copy of the binary, which is the last place where the scripts look for one.
    binary_copy: PathBuf,
}

impl Support {
    pub fn of_repository(repository: &Repository) -> Self {
        let folder = repository.common_dir();
        Self::new(Scope::Repository, folder, &folder.join("dwgit"))
    }

    /// Describes an installation whose spare script goes below `folder`, and whose copy of the binary goes in
    /// `copy_folder`.
    pub fn new(scope: Scope, folder: &Path, copy_folder: &Path) -> Self {
        let binary_copy = copy_folder.join(format!("dwgit{}", std::env::consts::EXE_SUFFIX));
        Self { scope, folder: folder.to_owned(), binary_copy }
    }

    /// Returns the steps that write whichever parts are missing or out of date.
    pub fn install(&self, binary: &Binary) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        if !binary.is_in_package() {
            if !is_same_file(binary.path(), &self.binary_copy) {
                steps.extend(self.remove_copy());
            }
        } else if !has_same_content(binary.path(), &self.binary_copy) {
            steps.push(Step::CopyBinary { from: binary.path().to_owned(), to: self.binary_copy.clone() });
        }
        let text = binary.script(None);
        if start_of_file(&self.spare()) != text {
            steps.push(Step::Write { file: self.spare(), text, keep_as: None });
        }
        // The entries are written under any version of git. Older ones ignore them, and an editor or an agent may bring
        // a newer git.
        let configured = self.scope.hooks()?;
        for hook in Hook::ALL {
            let command = binary.configured_command(hook, self.scope, &self.folder);
            let wanted = ConfiguredHook { event: Some(hook.name().to_owned()), command: Some(command.clone()) };
            if configured.get(&hook.config_name()) != Some(&wanted) {
                steps.push(Step::Configure { scope: self.scope, hook, command });
            }
        }
        Ok(steps)
    }

    /// Returns the steps that remove whichever parts exist.
    pub fn uninstall(&self) -> Result<Vec<Step>> {
        let configured = self.scope.hooks()?;
        let hooks = Hook::ALL.into_iter().filter(|hook| configured.contains_key(&hook.config_name()));
        let remove_spare = Some(self.spare()).filter(|spare| exists(spare)).map(Step::Remove);
        let unconfigure = hooks.map(|hook| Step::Unconfigure(self.scope, hook));
        Ok(unconfigure.chain(remove_spare).chain(self.remove_copy()).collect())
    }

    /// Returns whether the spare script exists and names a binary that is no longer there.
    pub fn has_lost_its_binary(&self) -> bool {
        let named = Script::recognise(&start_of_file(&self.spare())).and_then(|script| script.binary());
        named.is_some_and(|binary| !is_executable(binary.path()))
    }

    /// Removes the spare script's folder, unless it holds other files, such as the event log.
    pub fn remove_empty_folder(&self) {
        let _ = std::fs::remove_dir(self.spare().with_file_name(""));
    }

    fn spare(&self) -> PathBuf {
        self.folder.join(SPARE)
    }

    fn remove_copy(&self) -> Option<Step> {
        exists(&self.binary_copy).then(|| Step::Remove(self.binary_copy.clone()))
    }
}

fn has_same_content(left: &Path, right: &Path) -> bool {
    let read = |path| std::fs::read(path).ok();
    is_same_file(left, right) || read(right).is_some_and(|content| read(left) == Some(content))
}
