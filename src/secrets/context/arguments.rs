//! Finds passwords and keys by their position: in the arguments of a call, in SQL and in `.pgpass`.

use std::ops::Range;

use super::hosts::Surroundings;
use super::literal::{self, Extent, after_quote, skip_blanks, skip_space};
use super::{Found, Place, password, value};
use crate::secrets::bytes::{WORD, byte_at, last_bytes, line_before, mentions, rest, starts_with_ignoring_case};
use crate::secrets::detectors::generic;

/// Only this many of a call's arguments are read.
const MOST_ARGUMENTS: usize = 4;
/// The search gives up at an unquoted argument that is longer than this.
const LONGEST_EXPRESSION: usize = 60;
/// The most bytes that the `WITH plugin` of `IDENTIFIED WITH plugin BY` may take.
const LONGEST_PLUGIN_CLAUSE: usize = 40;
/// A shorter string in lower case is the name of a database or a user.
const SHORTEST_LOWER_CASE_PASSWORD: usize = 12;
/// A shorter argument of a client's constructor is taken for an id, not a key.
const SHORTEST_CLIENT_KEY: usize = 32;
/// A line of `.pgpass` has a host, a port, a database, a user and a password.
const PGPASS_FIELDS: usize = 5;

pub fn password_at(place: &Place, text: &[u8], span: Range<usize>) -> Option<Found> {
    password::is_password(place, &text[span.clone()]).then(|| Found::new(generic::PASSWORD, span))
}

/// Returns the last password among the arguments of a call such as `login(user, "…")`, whose bracket ends at `start`.
pub fn call_password(place: &Place, text: &[u8], start: usize) -> Option<Found> {
    let mut at = start;
    let mut last = None;
    // The user comes first, and in `connect` a host before the user.
    let earliest = if text[..start].ends_with(b"connect(") { 2 } else { 1 };
    // What follows the key in `JWT.encode(payload, key, …)` is an algorithm and an id.
    let arguments = if text[..start].ends_with(b"code(") { 2 } else { MOST_ARGUMENTS };
    for position in 0..arguments {
        at = skip_space(text, at);
        let string = literal::quoted(text, at).map(|literal| literal.span);
        at = match &string {
            Some(span) => after_quote(text, span),
            None => at + rest(text, at).iter().take(LONGEST_EXPRESSION).position(|byte| b",()".contains(byte))?,
        };
        last = string.filter(|_| position >= earliest).and_then(|span| password_at(place, text, span)).or(last);
        at = skip_space(text, at);
        if byte_at(text, at) != b',' {
            break;
        }
        at += 1;
    }
    last.filter(|found| {
        let value = &text[found.span.clone()];
        let could_be_name = value.iter().all(|byte| byte.is_ascii_lowercase() || b"0123456789_-.@".contains(byte));
        !could_be_name || value.len() >= SHORTEST_LOWER_CASE_PASSWORD && password::is_random_password(value)
    })
}

/// Returns the password that a browser script types into a form, as in `fill('#password', '…')` or
/// `getByLabel('Password').fill('…')`. The call's bracket ends at `start`.
pub fn typed_password(place: &Place, text: &[u8], start: usize) -> Option<Found> {
    let first = literal::quoted(text, start)?.span;
    let after_first = after_quote(text, &first);
    let (field, typed) = match byte_at(text, after_first) {
        b',' => (&text[first], literal::quoted(text, skip_space(text, after_first + 1))?.span),
        _ => (last_bytes(line_before(text, start), LONGEST_EXPRESSION), first),
    };
    // Scripts that sign in to the project itself type made-up passwords, wherever they are kept.
    let may_be_real =
        || password::is_random_password(&text[typed.clone()]) || Surroundings::of(text, &typed).name_real_server();
    (mentions(field, &["password", "passwd"]) && may_be_real()).then(|| password_at(place, text, typed))?
}

/// Returns the password of `IDENTIFIED [WITH plugin] BY '…'`, whose first word ends at `at`.
pub fn sql_password(place: &Place, text: &[u8], at: usize) -> Option<Found> {
    let by = (at..at + LONGEST_PLUGIN_CLAUSE).find(|&at| starts_with_ignoring_case(rest(text, at), " by "))?;
    let start = skip_blanks(text, by + " by ".len());
    // Oracle needs no quotes. That form counts only after an upper-case `BY`, since in lower case it may be prose.
    let is_upper_case = text[by..].starts_with(b" B");
    let unquoted = || literal::bare(text, start, Extent::Field).filter(|word| WORD.has_all(&text[word.span.clone()]));
    let literal = literal::quoted(text, start).or_else(|| is_upper_case.then(unquoted)?)?;
    password_at(place, text, literal.span)
}

/// Returns the last field of `text[line]`, a line of `.pgpass`.
pub fn pgpass_password(place: &Place, text: &[u8], line: Range<usize>) -> Option<Found> {
    let fields = text[line.clone()].trim_ascii_end();
    if fields.starts_with(b"#") {
        return None;
    }
    let last = fields.splitn(PGPASS_FIELDS, |&byte| byte == b':').nth(PGPASS_FIELDS - 1)?;
    let end = line.start + fields.len();
    password_at(place, text, end - last.len()..end)
}

/// Returns the first argument, at `start`, of a call or command that takes a key, such as `Fernet(b"…")`.
pub fn key_argument(place: &Place, text: &[u8], start: usize) -> Option<Found> {
    let span = literal::wrapped(text, skip_space(text, start))?.span;
    let is_secret = value::is_secret(place, &text[span.clone()]) && !place.is_illustrative();
    is_secret.then(|| Found::new(generic::SECRET, span))
}

/// Returns the password of `btoa("user:password")`, whose bracket ends at `start`.
pub fn login_argument(place: &Place, text: &[u8], start: usize) -> Option<Found> {
    let span = literal::quoted(text, start)?.span;
    password::is_plain_login(place, &text[span.clone()]).then(|| Found::new(generic::PASSWORD, span))
}

/// Returns a key that is the only or the last of two arguments of a constructor such as `WeatherClient("…")`, whose bracket
/// ends at `start`.
pub fn client_key(place: &Place, text: &[u8], start: usize) -> Option<Found> {
    let mark_after = |span: &Range<usize>| skip_space(text, after_quote(text, span));
    let mut span = literal::quoted(text, skip_space(text, start))?.span;
    if byte_at(text, mark_after(&span)) == b',' {
        span = literal::quoted(text, skip_space(text, mark_after(&span) + 1))?.span;
    }
    let is_last = byte_at(text, mark_after(&span)) == b')';
    let is_key = is_last && span.len() >= SHORTEST_CLIENT_KEY && value::is_unmistakable_key(&text[span.clone()]);
    (is_key && !place.is_illustrative()).then(|| Found::new(generic::SECRET, span))
}
