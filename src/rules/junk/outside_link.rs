//! The rule `outside-link`: reports a symlink that works only on this machine.

use anyhow::Result;
use bstr::ByteSlice;

use super::leftovers;
use crate::change::File;
use crate::git::Mode;
use crate::rules::{Context, Fault, Rule, advice, file_kind};

pub static RULE: Rule = Rule {
    id: "outside-link",
    summary: "A symlink that works only on this machine.",
    manual: "It reports a link that is absolute, leaves the repository, or is called `node_modules`, `.venv` or \
             `venv`. A link into the system, such as `/usr/lib`, gets a warning.\n\n\
             The line `node_modules/` in `.gitignore` matches only a folder, so `git add -A` stages a link of that \
             name. Only new and changed links count. Test fixtures pass, and so does a link in a folder that already \
             tracks a link that leads outside.\n\n\
             Keep the link out of the commit, or point it at a relative path inside the repository.",
    check_file: Some(check),
    ..Rule::DEFAULT
};

/// Folders of installed packages. People make them links, in order to share one install between worktrees.
const INSTALL_FOLDERS: &[&str] = &["node_modules", ".venv", "venv"];
/// Links into these folders are often deliberate, as in a system image, so they only get a warning.
const SYSTEM_FOLDERS: &[&str] = &["/bin/", "/dev/", "/etc/", "/lib/", "/proc/", "/run/", "/sbin/", "/sys/", "/usr/"];
/// At most this many of a folder's tracked links are read.
const MAX_LINKS_READ: usize = 8;

fn check(context: &Context<'_>, file: &File<'_>) -> Result<Vec<Fault>> {
    if file.entry.new.is_none_or(|new| new.mode != Mode::Symlink) {
        return Ok(Vec::new());
    }
    let target = file.blob()?.map_or("", |blob| &blob.text);
    let message = if leads_outside(&file.path, target) {
        "this link leads out of the repository, so it may be broken in other clones"
    } else if file.is_added() && INSTALL_FOLDERS.contains(&file.name()) {
        "this links to installed packages, which other clones do not have"
    } else {
        return Ok(Vec::new());
    };
    let is_reported_already = file.is_added() && leftovers::is_leftover(context, file)?;
    if is_reported_already || file_kind::is_fixture(file) || folder_has_outside_link(context, file)? {
        return Ok(Vec::new());
    }
    let advice = advice::leave_out(context, file).or("make it a relative link inside the repository");
    // A link that moved is an old fault only if it led outside from its old place too.
    let moved_from = file.moved_from()?.filter(|from| leads_outside(&from.to_str_lossy(), target));
    let leads_into_system = SYSTEM_FOLDERS.iter().any(|folder| target.starts_with(folder));
    Ok(vec![Fault::in_file(file.entry, message, advice).moved_from(moved_from).warning_if(leads_into_system)])
}

fn is_absolute(target: &str) -> bool {
    let has_drive_letter =
        matches!(target.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    target.starts_with(['/', '\\']) || has_drive_letter
}

/// Whether a link at `path` that points to `target` leads out of the repository.
fn leads_outside(path: &str, target: &str) -> bool {
    if is_absolute(target) {
        return true;
    }
    let mut depth = path.matches('/').count();
    for name in target.split('/') {
        match name {
            ".." if depth == 0 => return true,
            ".." => depth -= 1,
            "" | "." => {}
            _ => depth += 1,
        }
    }
    false
}

/// Whether the parent commit has a link in this file's folder that leads outside. The file's own old version counts
/// too.
fn folder_has_outside_link(context: &Context<'_>, file: &File<'_>) -> Result<bool> {
    let siblings = context.change.tracked_in(context.objects, file.folder())?;
    for link in siblings.iter().filter(|sibling| sibling.mode == Some(Mode::Symlink)).take(MAX_LINKS_READ) {
        // Only the depth of the path matters, and that is the same for every link in the folder.
        if leads_outside(&file.path, &context.objects.blob(link.id)?.text) {
            return Ok(true);
        }
    }
    Ok(false)
}
