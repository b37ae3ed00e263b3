//! Judges the settings in a `.env` file. Its name already makes it suspect, so a plain word counts as a password here.

use std::ops::Range;

use super::bytes::{DIGIT, DOTTED, UPPER, entries, listed, mentions, words};
use super::context::{self, Place};
use super::detectors::generic;
use super::encoding::decode_text;
use super::{placeholder, randomness};

/// Bundlers send the settings with these prefixes to every browser.
const BROWSER_PREFIXES: &str =
    "VITE_ NEXT_PUBLIC_ REACT_APP_ VUE_APP_ NUXT_PUBLIC_ EXPO_PUBLIC_ GATSBY_ PUBLIC_ NG_APP_";
/// Lines that start with these belong to Docker Compose or Symfony, which expect `.env` to be committed.
const SHARED_FILE_MARKS: &[&str] = &["COMPOSE_", "###> symfony/"];

/// These mark a credential anywhere in a name, while `CREDENTIAL_WORDS` do so only as whole words.
const CREDENTIAL_STEMS: &[&str] = &["password", "passwd", "passphrase", "secret", "token", "apikey", "credential"];
const CREDENTIAL_WORDS: &str = "pass pwd pw key keys auth pat salt pin psk seed mnemonic";
/// As the last word of a name, these mean that the value only describes a credential.
const ATTRIBUTES: &str = "id name path file dir url uri endpoint host domain prefix header type method mode provider \
    algorithm enabled expiry expires expiration ttl timeout lifetime length in minutes seconds days issuer audience";
/// In a name, these words say that a number is a size, a limit or a port.
const QUANTITIES: &str = "tokens max min limit count size budget bits rounds iterations age ms port";
/// A number that is the start of this one, such as 12345, is made up.
const STOCK_NUMBER: &str = "1234567890";
/// A random value of this length counts as a key under any ordinary name.
const SHORTEST_KEY: usize = 20;

/// A line that is, or may be, a credential.
#[derive(Debug, PartialEq, Eq)]
pub struct Suspect<'t> {
    /// The line's number, counted from 1.
    pub line: usize,
    /// The setting's name, or `None` for a line that is not a setting and so cannot be judged.
    pub name: Option<&'t str>,
    /// The setting's value, or all of a line that is not a setting.
    pub value: &'t str,
    /// Whether the value seems to have been made for tests or development.
    pub is_throwaway: bool,
}

/// Returns the suspects of the file at `path`: its credentials, then the lines that are no settings, then the throwaway
/// values.
pub fn suspects<'t>(path: &str, text: &'t str) -> Vec<Suspect<'t>> {
    let place = Place::new(path);
    let mut suspects = Vec::new();
    // The name and the whole value of the last setting in quotes, which may run over several lines.
    let mut last_quoted: Option<(&str, &str)> = None;
    for (line, content) in (1..).zip(text.lines()) {
        let continued = last_quoted.filter(|(_, value)| span_in(text, content).start <= span_in(text, value).end);
        let content = content.trim();
        // A credential that is commented out is still one.
        if let Some((name, value)) = setting(content.trim_start_matches(['#', ' '])) {
            if continued.is_none() && !content.starts_with('#') {
                last_quoted = quoted_from(text, span_in(text, value).start).map(|whole| (name, whole));
            }
            if is_credential(name, value) {
                let is_throwaway = is_throwaway(&place, text, value);
                suspects.push(Suspect { line, name: Some(name), value, is_throwaway });
            }
        } else if continued
            .map_or_else(|| is_unreadable(content), |(name, whole)| may_hold_credential(name, whole, content))
        {
            suspects.push(Suspect { line, name: None, value: content, is_throwaway: false });
        }
    }
    suspects.sort_by_key(|suspect| (suspect.is_throwaway, suspect.name.is_none()));
    suspects
}

/// Returns where `part`, which is a slice of `text`, lies in it.
fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// Returns the value that starts at `start`, if a quote opens it and the next one ends a line or precedes a comment.
fn quoted_from(text: &str, start: usize) -> Option<&str> {
    let quote = text[..start].chars().next_back().filter(|quote| matches!(quote, '"' | '\''))?;
    let rest = &text[start..];
    let (end, _) = rest.match_indices(quote).find(|&(at, _)| !rest[..at].ends_with('\\'))?;
    let next = rest[end + 1..].trim_start_matches([' ', '\t']).chars().next();
    matches!(next, None | Some('\r' | '\n' | '#')).then(|| &rest[..end])
}

/// Whether `line`, which is no setting, is also no comment and no bare name, whose value comes from the environment.
fn is_unreadable(line: &str) -> bool {
    let is_bare_name = line.contains('_') && line.bytes().all(|byte| UPPER.has(byte) || byte == b'_');
    !line.is_empty() && !line.starts_with('#') && !is_bare_name
}

/// Whether `line`, a later line of the quoted `value` of `name`, is a credential or a field of JSON or YAML with one.
fn may_hold_credential(name: &str, value: &str, line: &str) -> bool {
    const PUNCTUATION: [char; 6] = [' ', '"', '\'', '\\', ',', '{'];
    let is_public = ["-----BEGIN CERTIFICATE", "-----BEGIN PUBLIC"].iter().any(|start| value.trim().starts_with(start));
    let is_credential_field = line.split_once(':').is_some_and(|(field, value)| {
        let field = field.trim_matches(PUNCTUATION);
        DOTTED.has_all(field.as_bytes()) && is_credential(field, value.trim_matches(PUNCTUATION))
    });
    is_credential_field || !is_public && is_credential(name, line.trim_matches(PUNCTUATION))
}

/// Whether `value`, which is a slice of `text`, was made for tests or development.
fn is_throwaway(place: &Place, text: &str, value: &str) -> bool {
    let passes_as = |kind| context::is_throwaway(place, text.as_bytes(), kind, &span_in(text, value));
    match value.contains("://") {
        true => !context::names_real_server(value.as_bytes()) && passes_as(generic::URL_PASSWORD),
        false => passes_as(generic::SECRET) || passes_as(generic::PASSWORD) && !is_key(value.as_bytes()),
    }
}

fn is_key(value: &[u8]) -> bool {
    value.len() >= SHORTEST_KEY && randomness::looks_generated(value)
}

/// Whether the `.env` at `path` is meant to be committed: it is for a tool whose users do so, or is in a folder of
/// Docker files, examples or fixtures.
pub fn is_for_sharing(path: &str, text: &str) -> bool {
    const SHARED_FOLDERS: &str = "docker compose doc docs example examples fixtures testdata";
    path.split('/').any(|folder| listed(SHARED_FOLDERS, folder.as_bytes()))
        || text.lines().any(|line| is_for_browsers(line) || SHARED_FILE_MARKS.iter().any(|mark| line.starts_with(mark)))
}

fn is_for_browsers(name: &str) -> bool {
    entries(BROWSER_PREFIXES).any(|prefix| name.as_bytes().starts_with(prefix))
}

/// Returns the name and the value of `NAME=value`, without quotes or a comment.
fn setting(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once('=')?;
    let (name, value) = (name.trim(), value.trim());
    let value = match value.chars().next() {
        Some(quote @ ('"' | '\'')) => value[1..].split(quote).next()?,
        Some('#') => &value[..0],
        _ => value.split(" #").next()?.trim_end(),
    };
    // A line that is only a key in base64 ends with `=` too, and must not be taken for a name.
    let is_key = randomness::is_mixed_case(name.as_bytes()) && randomness::is_plainly_random(name.as_bytes());
    (!name.is_empty() && !is_key && DOTTED.has_all(name.as_bytes())).then_some((name, value))
}

fn is_credential(name: &str, value: &str) -> bool {
    if let Some((_, address)) = value.split_once("://") {
        return password_of_url(address).is_some_and(|password| !is_stock(password.as_bytes()));
    }
    let is_public = is_for_browsers(name) || words(name.as_bytes()).any(|word| listed("public publishable", word));
    let (name, value) = (name.as_bytes(), value.as_bytes());
    // The user of a login, as in `MAIL_AUTH_USER`, is no credential. `PASSWORD_USER` is that user's password.
    let is_user = name.to_ascii_uppercase().ends_with(b"AUTH_USER") && !is_key(value);
    if is_stock(value) || is_user || describes_credential(name) || is_quantity(name, value) {
        return false;
    }
    if is_public {
        return mentions(name, &["secret", "password"]);
    }
    let has_credential_name =
        mentions(name, CREDENTIAL_STEMS) || words(name).any(|word| listed(CREDENTIAL_WORDS, word));
    has_credential_name || is_key(value)
}

/// Returns the password in `address`, the part of a URL after `://`, unless it only repeats the user's name.
fn password_of_url(address: &str) -> Option<&str> {
    let (user, password) = address.rsplit_once('@')?.0.split_once(':')?;
    // A path may hold an `@` too, as `host/css?family=Inter:wght@400` and `host:4873/@scope` do.
    let is_port = password.split_once('/').is_some_and(|(port, _)| !port.is_empty() && DIGIT.has_all(port.as_bytes()));
    (!user.contains('/') && !is_port && password != user).then_some(password)
}

/// Whether `name` ends with an attribute, as `TOKEN_TTL` does, or has one before a "for", as `AUTH_HEADER_FOR_USER`
/// does.
fn describes_credential(name: &[u8]) -> bool {
    let subject = words(name).take_while(|word| !word.eq_ignore_ascii_case(b"for"));
    subject.last().is_some_and(|last| listed(ATTRIBUTES, last))
}

/// Whether the setting is a number such as `MAX_TOKENS=4096`. `RATE_LIMIT_PASSWORD` still names a password.
fn is_quantity(name: &[u8], value: &[u8]) -> bool {
    const LONGEST: usize = 10;
    value.len() <= LONGEST
        && DIGIT.has_all(value)
        && words(name).any(|word| listed(QUANTITIES, word))
        && !words(name).last().is_some_and(|last| listed("password passwd pass pwd pw pin secret key", last))
}

/// Whether `value` is empty, a placeholder, a small number, or made of stock words and digits such as `123`.
fn is_stock(value: &[u8]) -> bool {
    const LONGEST_SMALL_NUMBER: usize = 3;
    let plain = decode_text(value);
    let value = plain.as_deref().unwrap_or(value);
    let digits: Vec<u8> = value.iter().copied().filter(u8::is_ascii_digit).collect();
    let has_stock_digits = digits.len() <= LONGEST_SMALL_NUMBER || STOCK_NUMBER.as_bytes().starts_with(&digits);
    let has_stock_words = value.is_ascii() && words(value).all(|word| listed(placeholder::STOCK_WORDS, word));
    let says_it_is_made_up =
        words(value).any(|word| listed(placeholder::MADE_UP_WORDS, word)) && !randomness::looks_generated(value);
    has_stock_digits && has_stock_words || says_it_is_made_up || placeholder::is_placeholder(value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::secrets::tests::fill;

    fn suspect(template: &str) -> Option<(usize, Option<String>)> {
        let text = fill(template, &mut fastrand::Rng::with_seed(1)).0;
        suspects(".env", &text).first().map(|suspect| (suspect.line, suspect.name.map(str::to_owned)))
    }

    #[test]
    fn settings_that_open_nothing_pass() {
        let text = "# Local defaults\r\n\r\nVITE_API_URL=http://localhost:8000\r\nexport PORT = 3000\nAPI_KEY=\n\
                    DB_PASSWORD='postgres' # the image's own\nJWT_SECRET=change-me\nTOKEN_TTL=86400\nAUTH=true\n\
                    PUBLIC_URL\nMAIL_AUTH_USER=username\nAUTH_HEADER_FOR_USER=REMOTE_USER\n\
                    DATABASE_URL=postgres://app:password@db/app\nKEY=${OTHER}\nNEXT_PUBLIC_MAP_KEY=«{hex:32}»\n";
        assert_eq!(suspect(text), None);
    }

    #[test]
    fn any_real_value_of_a_credential_counts() {
        for (line, name) in [
            ("DB_PASSWORD=sunflower", "DB_PASSWORD"),
            ("# smtp_pass=\"sun flower\"", "smtp_pass"),
            ("PIN=4821", "PIN"),
            ("DB=mysql://app:sunflower@db/app", "DB"),
            ("WEATHER=«{hex:32}»", "WEATHER"),
            ("VITE_CLIENT_SECRET=sunflower", "VITE_CLIENT_SECRET"),
        ] {
            assert_eq!(suspect(&format!("A=1\n{line}\n")), Some((2, Some(name.to_owned()))));
        }
        assert_eq!(suspect("sunflower\n"), Some((1, None)));
    }
}
