//! A file's content, as bytes and as text.

use std::borrow::Cow;

use crate::text::{ascii_only, decode};

/// A larger blob is never loaded.
pub const MAX_BLOB_SIZE: u64 = 256 << 20;
/// git treats a file as binary if there is a NUL within this many bytes of its start.
const BINARY_PROBE: usize = 8000;

/// A file's content, as text whatever its bytes are.
#[derive(Debug)]
pub struct Blob {
    /// The size in bytes of the content as git stores it.
    pub size: u64,
    /// The decoded content, without a byte order mark. In a binary file, each byte beyond ASCII becomes one control
    /// character, so offsets stay the same. For a file over [`MAX_BLOB_SIZE`] it is empty.
    pub text: String,
    /// The stored bytes, where they differ from `text`.
    stored: Option<Vec<u8>>,
    is_text: bool,
}

impl Blob {
    pub fn new(bytes: &[u8]) -> Self {
        // Decoding a binary file is ten times slower than scanning it, and most bytes beyond ASCII would only
        // become U+FFFD.
        let skips_decoding = starts_binary(bytes) && encoding_rs::Encoding::for_bom(bytes).is_none();
        let text = if skips_decoding { Cow::Owned(ascii_only(bytes)) } else { decode(bytes) };
        let is_verbatim = matches!(text, Cow::Borrowed(text) if text.len() == bytes.len());
        Self {
            size: bytes.len() as u64,
            is_text: !starts_binary(text.as_bytes()),
            text: text.into_owned(),
            stored: (!is_verbatim).then(|| bytes.to_vec()),
        }
    }

    /// Stands for content of `size` bytes, which is over [`MAX_BLOB_SIZE`].
    pub fn too_large(size: u64) -> Self {
        Self { size, text: String::new(), stored: None, is_text: false }
    }

    /// Returns exactly the bytes that git stores, or an empty slice for a file over [`MAX_BLOB_SIZE`].
    pub fn bytes(&self) -> &[u8] {
        self.stored.as_deref().unwrap_or(self.text.as_bytes())
    }

    pub fn is_loaded(&self) -> bool {
        self.size <= MAX_BLOB_SIZE
    }

    /// Whether there is no NUL near the start. This is git's own test, but applied after decoding, so that UTF-16 with
    /// a byte order mark counts as text.
    pub fn is_text(&self) -> bool {
        self.is_text
    }

    /// Returns how many bytes of memory the blob takes.
    pub(super) fn memory(&self) -> usize {
        self.text.len() + self.stored.as_ref().map_or(0, Vec::len)
    }
}

fn starts_binary(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(BINARY_PROBE)]).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_bytes_are_kept_whatever_the_text_is() {
        let cases: [(&[u8], &str, bool); 5] = [
            ("é\n".as_bytes(), "é\n", true),
            (b"\xef\xbb\xbfa", "a", true),
            (b"\xe9a", "\u{fffd}a", true),
            (b"\xff\xfea\0", "a", true),
            (b"\x89PNG\0", "\x1aPNG\0", false),
        ];
        for (bytes, text, is_text) in cases {
            let blob = Blob::new(bytes);
            assert_eq!((blob.bytes(), blob.text.as_str(), blob.is_text()), (bytes, text, is_text));
        }
    }
}
