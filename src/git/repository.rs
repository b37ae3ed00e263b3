//! Finds the repository, and reads its refs and configuration.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::{BString, ByteSlice};
use git2::ErrorCode;

use super::{Git, Id, Objects, People};
use crate::error::{OrHelp, error_with_help};
use crate::files::{is_same_file, start_of_file};

pub struct Repository {
    inner: git2::Repository,
    objects: Objects,
}

impl Repository {
    /// Opens the repository that git would use in the current folder, with the current environment.
    pub fn open() -> Result<Self> {
        let mut inner = match git2::Repository::open_from_env() {
            Ok(inner) => inner,
            Err(refusal) => open_if_git_accepts(&refusal)?,
        };
        // git2 ignores `GIT_WORK_TREE` in a bare repository, a setup that people use for their dotfiles.
        let named_root = std::env::var_os("GIT_WORK_TREE").filter(|root| !root.is_empty()).map(PathBuf::from);
        if let Some(root) = named_root.or_else(|| root_by_git_file(&inner)) {
            let root = std::path::absolute(root)?;
            inner.set_workdir(&root, false).map_err(|error| {
                let help = "correct GIT_WORK_TREE, or else the `.git` file in that folder";
                error_with_help(format!("cannot use {}: {}", root.display(), error.message()), help)
            })?;
        }
        let hash = match inner.object_format() {
            git2::ObjectFormat::Sha256 => gix_hash::Kind::Sha256,
            _ => gix_hash::Kind::Sha1,
        };
        let objects_folder =
            std::env::var_os("GIT_OBJECT_DIRECTORY").map_or_else(|| inner.commondir().join("objects"), PathBuf::from);
        Ok(Self { objects: Objects::open(objects_folder, alternates_in_environment(), hash)?, inner })
    }

    pub(super) fn git2(&self) -> &git2::Repository {
        &self.inner
    }

    pub fn objects(&self) -> &Objects {
        &self.objects
    }

    /// Returns the root of the working tree, or `None` in a bare repository.
    pub fn workdir(&self) -> Option<&Path> {
        self.inner.workdir()
    }

    /// Returns the root of the working tree, and fails in a bare repository.
    pub fn root(&self) -> Result<&Path> {
        self.workdir().ok_or_else(|| {
            error_with_help(
                "this repository has no working tree",
                "run this in a checkout; in a bare repository use `dwgit lint`",
            )
        })
    }

    /// Converts `real`, an absolute path without links, to git's path from the root. The root gives an empty path,
    /// and a path outside the working tree gives `None`.
    pub fn path_of(&self, real: &Path) -> Option<BString> {
        let relative = real.strip_prefix(self.workdir()?.canonicalize().ok()?).ok()?;
        Some(bstr::join("/", relative.iter().map(|part| part.as_encoded_bytes())).into())
    }

    /// Returns git's directory for this worktree.
    pub fn git_dir(&self) -> &Path {
        self.inner.path()
    }

    /// Returns the git directory that all worktrees share.
    pub fn common_dir(&self) -> &Path {
        self.inner.commondir()
    }

    /// Returns the commit that HEAD points at, or `None` before the first commit.
    pub fn head(&self) -> Result<Option<Id>> {
        self.reference("HEAD")
    }

    /// Returns the id that `name` points at. `name` is a full ref name, or a pseudo-ref such as `CHERRY_PICK_HEAD`.
    pub fn reference(&self, name: &str) -> Result<Option<Id>> {
        match self.inner.refname_to_id(name) {
            Ok(id) => Ok(Some(Id::from_bytes_or_panic(id.as_bytes()))),
            Err(error)
                if matches!(error.code(), ErrorCode::NotFound | ErrorCode::UnbornBranch | ErrorCode::InvalidSpec) =>
            {
                Ok(None)
            }
            Err(error) => Err(error_with_help(
                format!("cannot read {name}: {}", error.message()),
                "run `git fsck` to see the damage",
            )),
        }
    }

    /// Returns the name of the checked-out branch, even before its first commit, or `None` on a detached HEAD.
    pub fn branch(&self) -> Option<String> {
        Some(self.symbolic_target("HEAD")?.strip_prefix("refs/heads/")?.to_owned())
    }

    /// Returns the full name of the ref that the symbolic ref `name` points at.
    pub fn symbolic_target(&self, name: &str) -> Option<String> {
        let reference = self.inner.find_reference(name).ok()?;
        Some(String::from_utf8_lossy(reference.symbolic_target_bytes()?).into_owned())
    }

    /// Returns the author and committer of the next commit. Inside a hook this reflects `--author` too, since git
    /// exports the author to its hooks.
    pub fn people_of_next_commit(&self) -> People {
        let as_text = |signature: Result<git2::Signature<'_>, git2::Error>| {
            signature.map(|signature| signature.to_string()).unwrap_or_default()
        };
        People { author: as_text(self.inner.author_from_env()), committer: as_text(self.inner.committer_from_env()) }
    }

    pub fn has_refs(&self, pattern: &str) -> bool {
        self.inner.references_glob(pattern).is_ok_and(|mut refs| refs.next().is_some())
    }

    /// Returns `core.ignorecase`, which git sets on a file system that ignores letter case.
    pub fn ignores_case(&self) -> bool {
        self.inner.config().and_then(|config| config.get_bool("core.ignorecase")).unwrap_or(false)
    }

    /// Returns the settings from all of git's configuration files. Those given with `git -c` are not included.
    pub(super) fn config_from_files(&self) -> Result<git2::Config> {
        Ok(self.inner.config()?)
    }

    /// Returns the value of `key` in git's configuration, including what `git -c` sets.
    pub fn config(&self, key: &str) -> Result<Option<String>> {
        // git2 sees neither `git -c` nor its equivalents in the environment.
        if ["GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT"].iter().any(|name| std::env::var_os(name).is_some()) {
            return Git::new("config").args(["--get", key]).answer();
        }
        match self.inner.config().and_then(|config| config.get_string(key)) {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            Err(error) => Err(error_with_help(
                format!("cannot read {key} from git's configuration: {}", error.message()),
                "mend it with `git config --edit`",
            )),
        }
    }
}

/// Returns the folder, at or above the current one, whose `.git` file names this repository. git takes that folder as
/// the root, unless the repository is bare or sets `core.worktree`. git2 works the root out from git's directory instead,
/// which goes wrong after `git init --separate-git-dir`, and in a worktree that has been moved or copied.
fn root_by_git_file(repository: &git2::Repository) -> Option<PathBuf> {
    let current = std::env::current_dir().ok()?;
    let root = current.ancestors().find(|folder| folder.join(".git").exists())?;
    let git_dir = root.join(start_of_file(&root.join(".git")).strip_prefix("gitdir: ")?.trim_end());
    let is_root_configured = || repository.config().is_ok_and(|config| config.get_entry("core.worktree").is_ok());
    let is_root = is_same_file(&git_dir, repository.path()) && !repository.is_bare() && !is_root_configured();
    is_root.then(|| root.to_owned())
}

/// Returns the folders in `GIT_ALTERNATE_OBJECT_DIRECTORIES`, which git sets on a server while an incoming push is in
/// quarantine. git quotes a folder whose name contains the separator.
fn alternates_in_environment() -> Vec<PathBuf> {
    const SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
    let list = std::env::var_os("GIT_ALTERNATE_OBJECT_DIRECTORIES").unwrap_or_default();
    let mut rest = list.as_encoded_bytes();
    let mut folders = Vec::new();
    while !rest.is_empty() {
        let (folder, length) = match gix_quote::ansi_c::undo(rest.as_bstr()) {
            Ok((unquoted, length)) if rest.starts_with(b"\"") => (unquoted.to_vec(), length),
            _ => {
                let length = rest.find(SEPARATOR).unwrap_or(rest.len());
                (rest[..length].to_vec(), length)
            }
        };
        folders.push(folder.to_path_lossy().into_owned());
        rest = rest.get(length + SEPARATOR.len()..).unwrap_or_default();
    }
    folders
}

/// Opens a repository that git2 has refused, provided that git accepts it. git2 does not see `git -c safe.directory`,
/// and rejects some extensions that do not affect reading.
#[expect(unsafe_code, reason = "libgit2's options are global; no other thread uses it yet")]
fn open_if_git_accepts(refusal: &git2::Error) -> Result<git2::Repository> {
    let help = "run dwgit inside a git repository that `git status` accepts, or name one with -C DIR";
    if let Err(error) = Git::new("rev-parse").arg("--git-dir").run() {
        let is_outside = refusal.code() == ErrorCode::NotFound;
        return Err(if is_outside { anyhow::anyhow!("this is not a git repository") } else { error }).or_help(help);
    }
    let options_set = unsafe {
        git2::opts::set_verify_owner_validation(false).and_then(|()| {
            git2::opts::set_extensions(&["partialclone", "noop-v1", "compatobjectformat", "submodulepathconfig"])
        })
    };
    options_set.and_then(|()| git2::Repository::open_from_env()).map_err(|error| {
        error_with_help(
            format!("cannot open the repository: {}", error.message()),
            "upgrade dwgit: git accepts a format that this version cannot read",
        )
    })
}
