//! The secret scanner takes text and returns the secrets in it. It knows nothing of git, files or output.

mod anchors;
mod archives;
mod bytes;
mod claims;
mod context;
mod custom;
mod detectors;
mod encoding;
pub mod env_file;
mod file_names;
mod firebase;
mod jwt;
mod mask;
mod placeholder;
mod prefixed;
mod private_key;
pub mod randomness;
mod search;
mod shape;
#[cfg(test)]
mod tests;
mod utf16;
mod waiver;
mod wrapped;

use std::borrow::Cow;
use std::ops::Range;

pub use archives::{Limit, PackedSecret, Unpacked, is_archive};
pub use context::has_deployment_heading;
pub use custom::{CustomDetector, Narrowing};
pub use file_names::{SecretFile, is_secret_file};
use mask::Writing;
pub use mask::{Hidden, MASK};

/// A kind of credential, with the texts that describe it to the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Kind<'a> {
    /// The stable name, such as `github-token`.
    pub id: &'a str,
    /// A noun phrase without an article, such as `GitHub access token`.
    pub title: &'a str,
    /// Where to revoke it, worded to follow "revoke it ".
    pub revoke: &'a str,
}

/// One credential in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret<'a> {
    pub kind: Kind<'a>,
    /// Where the secret is in the text, on character boundaries.
    pub span: Range<usize>,
    /// Whether its line carries an inline waiver, such as a `dwgit:allow` comment.
    pub waived: bool,
    /// Why it deserves only a warning, if it does.
    pub low_risk: Option<LowRisk>,
}

/// A reason why committing a secret probably does no harm.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LowRisk {
    /// It is the key of Firebase's client configuration, which ships in every copy of an app by design.
    FirebaseClientKey,
    /// It seems to have been made for a test, for development or for an example.
    Throwaway,
}

impl Secret<'_> {
    /// Returns the secret without white space and decoded from UTF-16, so that it stays the same when `text` is
    /// reformatted.
    pub fn identity(&self, text: &str) -> String {
        let secret = &text[self.span.clone()];
        if utf16::is_run(secret.as_bytes()) {
            return utf16::characters(secret.as_bytes()).split_whitespace().collect();
        }
        secret.split_whitespace().collect()
    }
}

/// Finds and masks credentials. Creating a scanner is free, because its tables are built at compile time.
#[derive(Debug, Clone, Default)]
pub struct Scanner {
    custom: Vec<CustomDetector>,
}

impl Scanner {
    pub fn new(custom: Vec<CustomDetector>) -> Self {
        Self { custom }
    }

    /// Returns the kinds of secret that it can find: those of the built-in detectors, then the user's.
    pub fn kinds(&self) -> Vec<Kind<'_>> {
        let built_in = detectors::all().map(|detector| detector.kind).chain(detectors::generic::ALL.iter().copied());
        built_in.chain(self.custom.iter().map(CustomDetector::kind)).collect()
    }

    /// Returns every secret in `text`, in order and without overlaps. `path` is empty for text that is no file.
    pub fn scan(&self, path: &str, text: &str) -> Vec<Secret<'_>> {
        self.scan_regions(path, text, std::slice::from_ref(&(0..text.len())))
    }

    /// Returns the secrets of [`Self::scan`] that touch `regions` (whole lines, ascending), at a cost that follows the
    /// regions' size.
    pub fn scan_regions(&self, path: &str, text: &str, regions: &[Range<usize>]) -> Vec<Secret<'_>> {
        search::secrets(&self.custom, path, text, regions)
    }

    /// Returns the secrets of [`Self::scan`], and every other place where `text` repeats one of them.
    pub fn secrets_to_hide(&self, path: &str, text: &str) -> Vec<Secret<'_>> {
        mask::with_copies(self.scan(path, text), text)
    }

    /// Puts [`MASK`] in a message for every secret, waived or not, and for the values beside one. Plain words stay.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.mask_until_clean("", text, |text, secrets| {
            Hidden::in_text(text, secrets, Writing::Sentences).show(text, 0..text.len())
        })
    }

    /// Works like [`Self::mask`], for a document of notes whose lines must keep their numbers.
    pub fn mask_keeping_lines(&self, path: &str, text: &str) -> String {
        self.mask_lines(path, text, Writing::Sentences)
    }

    /// Masks a file's content or, with an empty `path`, a program's output. Every line keeps its number.
    ///
    /// A line that holds a secret shows only names and punctuation, and a file meant for credentials shows nothing.
    pub fn mask_content(&self, path: &str, text: &str) -> String {
        if is_secret_file(path) {
            return Hidden::whole(0..text.len()).show_each_line(text);
        }
        self.mask_lines(path, text, Writing::Data)
    }

    fn mask_lines(&self, path: &str, text: &str, writing: Writing) -> String {
        let mask = |text: &str, secrets: &[Secret<'_>]| Hidden::in_text(text, secrets, writing).show_each_line(text);
        self.mask_until_clean(path, text, mask).into_owned()
    }

    /// Applies `mask` until a scan finds nothing, because masking one secret can reveal another that it touched.
    fn mask_until_clean<'t>(
        &self,
        path: &str,
        text: &'t str,
        mask: impl Fn(&str, &[Secret<'_>]) -> String,
    ) -> Cow<'t, str> {
        /// Only a chain of tokens with nothing between them needs more rounds. Such a text is masked whole.
        const MOST_ROUNDS: usize = 16;
        let mut text = Cow::Borrowed(text);
        for _ in 0..MOST_ROUNDS {
            let secrets = self.secrets_to_hide(path, &text);
            if secrets.is_empty() {
                return text;
            }
            text = Cow::Owned(mask(&text, &secrets));
        }
        Cow::Owned(Hidden::whole(0..text.len()).show_each_line(&text))
    }
}
