//! Finds long random strings that have no name such as `key`, going by their prefix or by a provider's name before
//! them.

use std::ops::Range;

use super::role::is_provider;
use super::vocabulary::{is_about_data, is_client_side};
use super::{Found, Place, value};
use crate::secrets::bytes::{
    ALNUM, BASE64_URL, TOKEN, byte_at, byte_before, last_bytes, line_before, listed, mentions, near, rest, words,
};
use crate::secrets::detectors::{self, generic};
use crate::secrets::randomness;

/// In a token's prefix, these words mark it as a key.
const KEY_MARKS: &str = "live prod api apikey key secret sec token tok sk ak pat access";
/// Prefixes of publishable keys, and of the long ids that some APIs give out.
const HARMLESS_PREFIXES: &str = "pk pub phc appl goog amzn rcb strp cs ch pi seti price prod sub acct evt req chatcmpl \
    msg resp call toolu sha client";
const LONGEST_PREFIX: usize = 28;
/// Without such a word, the random part must be this long. An id rarely has over 128 bits, which is 22 characters.
const SHORTEST_UNMARKED_BODY: usize = 32;
const LONGEST_BODY: usize = 128;
/// How much is read before a token for the name that it is given.
const NAME_BYTES: usize = 32;

/// Returns the key whose random part is `text[body]`, a run of base64.
pub fn unnamed_key(place: &Place, text: &[u8], body: Range<usize>) -> Option<Found> {
    let ends_sentence = matches!(rest(text, body.end), [b'.'] | [b'.', b' ' | b'\r' | b'\n', ..]);
    let ends_word = ends_sentence || !TOKEN.has(byte_at(text, body.end)) && byte_at(text, body.end) != b'(';
    if !ends_word || body.len() > LONGEST_BODY || !ALNUM.has_all(&text[body.clone()]) {
        return None;
    }
    let found = match byte_before(text, body.start) {
        b'_' | b'-' => with_unknown_prefix(text, body)?,
        b'"' | b'\'' | b'=' | b' ' => under_providers_name(text, body).filter(|_| !place.is_illustrative())?,
        _ => return None,
    };
    (!place.is_test() && !place.is_from_package_manager()).then_some(found)
}

/// Whether the value at `span` is a token with a prefix that no detector knows.
pub fn has_unknown_prefix(text: &[u8], span: &Range<usize>) -> bool {
    let body = ALNUM.run_start(text, span.end, LONGEST_BODY)..span.end;
    body.start > span.start && matches!(text[body.start - 1], b'_' | b'-') && with_unknown_prefix(text, body).is_some()
}

/// Finds a token with a prefix that no detector knows, such as `acme_live_…`. Services mark their keys in this way.
fn with_unknown_prefix(text: &[u8], body: Range<usize>) -> Option<Found> {
    let token = BASE64_URL.run_start(text, body.start, LONGEST_PREFIX)..body.end;
    let (prefix, random) = (&text[token.start..body.start], &text[body]);
    let first_word = words(prefix).next()?;
    let is_prefix = b" \t\n\"'`=:>,".contains(&byte_before(text, token.start))
        && prefix.starts_with(first_word)
        && first_word.len() >= 2
        && !prefix.iter().any(u8::is_ascii_uppercase)
        && !listed(HARMLESS_PREFIXES, first_word);
    if !is_prefix || !value::is_unmistakable_key(random) || value::is_placeholder(&text[token.clone()]) {
        return None;
    }
    let is_marked = words(prefix).skip(1).any(|word| listed(KEY_MARKS, word));
    // The pixels of an image can read as a long run of letters, but they seldom stray as far as the digits.
    let has_every_class = randomness::is_mixed_case(random) && random.iter().any(u8::is_ascii_digit);
    let is_long = prefix.ends_with(b"_") && random.len() >= SHORTEST_UNMARKED_BODY && has_every_class;
    // The name that the token is assigned to, if any, is better evidence than its prefix.
    let name = last_bytes(line_before(text, token.start), NAME_BYTES);
    let is_informative = |word: &&[u8]| !listed("key token secret value", word);
    let is_harmless = words(prefix).filter(is_informative).any(is_about_data)
        || words(name).filter(is_informative).last().is_some_and(is_about_data)
        || mentions(name, &["public", "publishable", "anon", "site"])
        || is_client_side(name);
    let is_token = !is_harmless && (is_marked || is_long && !is_among_random_strings(text, token.clone()));
    is_token.then(|| Found::guessed(generic::SECRET, token))
}

/// Finds a key in a provider's format after that provider's name, as in `shodan = "…"` or `Shodan("…")`.
fn under_providers_name(text: &[u8], span: Range<usize>) -> Option<Found> {
    let value = &text[span.clone()];
    let before = last_bytes(line_before(text, span.start), NAME_BYTES);
    let is_given = before.iter().rfind(|byte| !b" \"'".contains(byte)).is_some_and(|mark| b"=:(".contains(mark));
    // A value that follows the name of a code host is a commit id.
    let provider = words(before).last().filter(|word| is_given && !listed("github gitea", word))?;
    let kind = detectors::named_by(provider, value)?.kind;
    let is_key = is_provider(provider) && value::is_unmistakable_key(value);
    (is_key && !is_among_random_strings(text, span.clone())).then(|| Found::guessed(kind, span))
}

/// Whether `token` is in a list of ids or checksums, where some will look like keys by chance.
fn is_among_random_strings(text: &[u8], token: Range<usize>) -> bool {
    const LIST_BYTES: usize = 1024;
    const FEWEST_ALIKE: usize = 3;
    let strings = near(text, token.clone(), LIST_BYTES).split(|&byte| !BASE64_URL.has(byte));
    let alike = strings.filter(|string| string.len() == token.len() && randomness::is_random(string));
    alike.take(FEWEST_ALIKE).count() == FEWEST_ALIKE
}
