//! Reads and sets single entries of the index, and lists the stash.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use bstr::{BStr, BString, ByteSlice};

use crate::error::OrHelp;
use crate::git::{Entry, Git, Id, Mode, Repository};

impl Repository {
    /// Returns the index's entry for `path`, or `None` if it has none or the file has a conflict.
    pub fn staged_entry(&self, path: &BStr) -> Result<Option<Entry>> {
        let pathspec = [b":(top,literal)", path.as_bytes()].concat();
        let listed = Git::new("ls-files")
            .with_default_pathspec_rules()
            .args(["--stage", "-z", "--full-name", "--"])
            .arg(pathspec.to_os_str()?)
            .run()?;
        Ok(listed.split_str("\0").find_map(|record| {
            // A record is `MODE ID STAGE`, a tab and the path. The stage is 0 unless there is a conflict.
            let (fields, name) = record.split_once_str("\t")?;
            let [mode, id, b"0"] = fields.split_str(" ").collect::<Vec<_>>()[..] else { return None };
            Entry::parse(mode, id).filter(|_| name == path)
        }))
    }

    /// Puts exactly `bytes` into the index at `path`, and leaves the file on disk alone.
    pub fn stage_bytes(&self, path: &BStr, bytes: Vec<u8>, mode: Mode) -> Result<()> {
        let id = Git::new("hash-object").args(["-w", "--no-filters", "--stdin"]).input(bytes).run()?;
        let record = [mode.octal().as_bytes(), b" ", id.trim(), b"\t", path, b"\0"].concat();
        Git::new("update-index").args(["-z", "--index-info"]).input(record).run().map(drop)
    }

    /// Writes `entries` to the index in one step, and removes the paths that map to `None`. The files stay as they are.
    pub fn set_index_entries(&self, entries: &BTreeMap<BString, Option<Entry>>) -> Result<()> {
        let update = self.index_update(entries.iter().map(|(path, entry)| (path, *entry)));
        update.run().map(drop).or_help("wait until no other git command is running here, and try again")
    }

    /// Builds the git command that writes `entries` to the index. For git, the mode 0 means that a path is to be
    /// removed.
    pub(super) fn index_update<'a>(&self, entries: impl Iterator<Item = (&'a BString, Option<Entry>)>) -> Git {
        let mut records = Vec::new();
        for (path, entry) in entries {
            let (mode, id) =
                entry.map_or(("0", Id::null(self.objects().hash())), |entry| (entry.mode.octal(), entry.id));
            records.extend([format!("{mode} {id}\t").as_bytes(), path, b"\0"].concat());
        }
        Git::new("update-index").args(["-z", "--index-info"]).input(records)
    }

    /// Lists the tracked files that have been edited or deleted on disk since they were staged.
    pub fn edited_since_staged(&self) -> Result<BTreeSet<BString>> {
        let listed =
            Git::new("diff").args(["--name-only", "-z", "--no-renames", "--no-relative", "--no-ext-diff"]).run()?;
        Ok(listed.split_str("\0").map(BString::from).collect())
    }

    /// Lists the commit of each entry of the stash.
    pub fn stashes(&self) -> Result<Vec<Id>> {
        if self.reference("refs/stash")?.is_none() {
            return Ok(Vec::new());
        }
        let listed = Git::new("rev-list").args(["--walk-reflogs", "refs/stash", "--"]).run()?;
        listed.lines().map(|id| Id::from_hex(id).ok().context("git listed a stash without an id")).collect()
    }
}
