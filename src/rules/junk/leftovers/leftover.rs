//! Defines the description of a leftover, which is a new file that was probably not meant for the commit.

/// The kinds of leftover. Each has a rule of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// What an editor, the system or a merge leaves behind, such as a swap file.
    Temp,
    /// A tool's output, such as a compiled program or a cache.
    Build,
    /// What a program writes as it runs, such as a log.
    Runtime,
    /// A backup or a duplicate of a tracked file.
    Backup,
    /// A file that a mistyped command made, or that served one task.
    Scratch,
    /// A report, a script or a picture that looks left behind in the root.
    Stray,
}

#[derive(Debug, Clone)]
pub struct Leftover {
    /// What the file is, worded to follow "this is", as in "a compiled program".
    pub what: String,
    /// The `.gitignore` line that covers all such files. If there is none, the advice is to ignore just this file,
    /// or its `folder`.
    pub ignore_line: Option<String>,
    /// If a whole folder is the leftover, its path, ending in `/`.
    pub folder: Option<String>,
    /// Whether the file may have been meant for the commit. If so it only gets a warning, except that a `Stray` follows
    /// its rule's level.
    pub is_doubtful: bool,
    /// Whether the commit's message mentions the file. It is set only for a file that `stray::recognise` found, and a
    /// mention excuses one that is reported as `Scratch`.
    pub is_mentioned: Option<bool>,
}

impl Leftover {
    pub fn new(what: impl Into<String>) -> Self {
        Self { what: what.into(), ignore_line: None, folder: None, is_doubtful: false, is_mentioned: None }
    }

    pub fn with_ignore_line(self, line: impl Into<String>) -> Self {
        Self { ignore_line: Some(line.into()), ..self }
    }

    pub fn with_folder(self, folder: impl Into<String>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    pub fn doubtful_if(self, is_doubtful: bool) -> Self {
        Self { is_doubtful, ..self }
    }
}
