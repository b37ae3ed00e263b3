//! Reads and writes files on disk.

use std::io::{ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bytesize::ByteSize;

use crate::error::{OrHelp, error_with_help};

/// Returns the file's bytes, or `None` if there is no such file. A file over `limit` bytes is an error.
pub fn read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(limit.saturating_add(1)).read_to_end(&mut bytes)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(error) => {
            Err(error_with_help(format!("cannot read {}: {error}", path.display()), "make it a readable file"))
        }
        Ok(size) if size as u64 > limit => Err(error_with_help(
            format!("{} is over the limit of {}", path.display(), ByteSize(limit)),
            "make it smaller",
        )),
        Ok(_) => Ok(Some(bytes)),
    }
}

/// Like [`read`], but decodes the bytes as text.
pub fn read_text(path: &Path, limit: u64) -> Result<Option<String>> {
    Ok(read(path, limit)?.map(|bytes| crate::text::decode(&bytes).into_owned()))
}

/// Replaces `path` in one step, so that a crash leaves the old content or the new. It keeps the file's permissions and
/// makes missing folders. A symbolic link at `path` is replaced, not followed.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // The temporary file is created like any new file, so that the umask applies. If a crash leaves it behind, the
        // rule `temp-file` keeps it out of commits.
        let mut draft = tempfile::Builder::new()
            .prefix(".dwgit-")
            .suffix(".tmp")
            .make_in(folder, |draft| std::fs::File::create_new(draft))?;
        if let Ok(existing) = std::fs::metadata(path) {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.write_all(content)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    write()
        .with_context(|| format!("cannot write {}", path.display()))
        .or_help("check the folder's permissions and the disk's free space; the file is as it was")
}

/// Opens or creates a file for reading and writing, without emptying it. Unlike a file that is opened to append, it can
/// be locked on Windows.
pub fn open_to_update(path: &Path) -> std::io::Result<std::fs::File> {
    std::fs::File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Replaces the content of a file that need not survive a crash. It writes first and truncates afterwards, because ext4
/// flushes a file to disk once it has been emptied.
pub fn overwrite(mut file: &std::fs::File, content: &[u8]) -> std::io::Result<()> {
    file.rewind()?;
    file.write_all(content)?;
    file.set_len(content.len() as u64)
}

/// Returns the start of a file as text, which is enough to tell what script or program it is. The text is empty if the
/// file is unreadable.
pub fn start_of_file(file: &Path) -> String {
    const READ_AT_MOST: u64 = 256 << 10;
    let mut bytes = Vec::new();
    if file.is_file() {
        let _ = std::fs::File::open(file).and_then(|file| file.take(READ_AT_MOST).read_to_end(&mut bytes));
    }
    crate::text::decode(&bytes).into_owned()
}

/// Whether anything is at `path`, even a symbolic link whose target is missing.
pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether both paths exist and lead to the same file or folder.
pub fn is_same_file(left: &Path, right: &Path) -> bool {
    same_file::is_same_file(left, right).unwrap_or(false)
}

pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |file: &std::fs::Metadata| std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_: &std::fs::Metadata| true;
    std::fs::metadata(path).is_ok_and(|file| file.is_file() && may_run(&file))
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix marks files as executable"))]
pub fn make_executable(path: &Path) -> std::io::Result<()> {
    #[cfg(unix)]
    std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}

/// Returns `path` with symbolic links resolved in the part of it that exists. On Windows the result has no `\\?\` in
/// front, which sh cannot read.
pub fn resolved(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolved(parent).join(name),
        None => path.to_owned(),
    })
}

/// Makes the regular file at `path` executable for everyone who may read it, or for nobody. Anything else at `path`,
/// such as a symbolic link, is left alone.
#[cfg(unix)]
pub fn set_executable(path: &Path, executable: bool) -> std::io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    const READ: u32 = 0o444;
    const EXECUTE: u32 = 0o111;
    let Some(file) = path.symlink_metadata().ok().filter(std::fs::Metadata::is_file) else { return Ok(()) };
    let mode = file.permissions().mode();
    // Each execute bit stands two places below its read bit.
    let mode = if executable { mode | (mode & READ) >> 2 } else { mode & !EXECUTE };
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode))
}

/// Does nothing, because only Unix has an executable bit.
#[cfg(not(unix))]
pub fn set_executable(_: &Path, _: bool) -> std::io::Result<()> {
    Ok(())
}
