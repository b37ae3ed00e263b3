//! The quick check of an edit to Python: `OLD \0 NEW`. It never passes an edit that breaks a file.
#![no_main]

use dwgit::syntax::{self, Language, Reading};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((old, new)) = input.split_once('\0') else { return };
    if syntax::is_harmless_edit(Language::Python, old, new)
        && let Reading::Parses(_) = syntax::read(Language::Python, old)
    {
        let reading = syntax::read(Language::Python, new);
        assert!(!matches!(reading, Reading::Fails(_)), "{reading:?}");
    }
});
