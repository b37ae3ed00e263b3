//! Finds where a text repeats a secret. A copy may have no name that gives it away, so a scan alone would miss it.

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::secrets::Secret;

/// Returns `secrets` and their copies in `text`, in order and without overlaps.
pub fn with_copies<'a>(mut secrets: Vec<Secret<'a>>, text: &str) -> Vec<Secret<'a>> {
    let Some(first) = secrets.first() else { return secrets };
    let values = secrets.iter().map(|secret| &text[secret.span.clone()]);
    // The default kind would build a large table for each byte of a long secret, such as a private key.
    let kind = Some(AhoCorasickKind::ContiguousNFA);
    let Ok(search) = AhoCorasick::builder().kind(kind).match_kind(MatchKind::LeftmostLongest).build(values) else {
        // There are too many secrets to search for, so all of the text is hidden.
        return vec![Secret { span: 0..text.len(), ..first.clone() }];
    };
    let overlaps_a_secret = |copy: &Secret<'_>| {
        let next = secrets.partition_point(|secret| secret.span.end <= copy.span.start);
        secrets.get(next).is_some_and(|secret| secret.span.start < copy.span.end)
    };
    let copies = search
        .find_iter(text)
        .map(|found| Secret { span: found.range(), ..secrets[found.pattern().as_usize()].clone() });
    let copies: Vec<_> = copies.filter(|copy| !overlaps_a_secret(copy)).collect();
    secrets.extend(copies);
    secrets.sort_by_key(|secret| secret.span.start);
    secrets
}
