//! Finds passwords among the arguments of commands such as `mysql` and `curl`.

use std::ops::Range;

use super::arguments::password_at;
use super::literal::{after_quote, skip_space};
use super::{Found, Place, literal, value};
use crate::secrets::bytes::{BASE64_URL, SPACE, byte_at, byte_before, listed, mentions, rest, starts_word, words};
use crate::secrets::detectors::generic;

/// Where among its arguments a program takes a password.
enum PasswordPosition {
    /// It follows one of these flags. A flag that is listed without a final space has its value attached.
    Flag(&'static [&'static str]),
    /// It follows one of these flags, a user's name and this separator.
    Login(&'static [&'static str], u8),
    /// It is the last word, if the arguments contain one of these strings.
    Last(&'static [&'static str]),
    /// It is the middle part of `user/password@database`.
    Oracle,
}

/// Each entry has the names of some programs, separated by spaces, and where they take a password.
const PROGRAMS: &[(&str, PasswordPosition)] = &[
    ("curl", PasswordPosition::Login(&["-u ", "--user ", "--user=", "--proxy-user "], b':')),
    ("smbclient", PasswordPosition::Login(&["-U ", "--user="], b'%')),
    ("lftp", PasswordPosition::Login(&["-u "], b',')),
    ("mysql mysqldump mysqladmin mariadb mariadb-dump", PasswordPosition::Flag(&["-p"])),
    ("sshpass", PasswordPosition::Flag(&["-p ", "-p"])),
    ("login mongo mongosh mongodump mongorestore mongoexport mongoimport", PasswordPosition::Flag(&["-p "])),
    ("unlock-keychain create-keychain", PasswordPosition::Flag(&["-p "])),
    ("redis-cli", PasswordPosition::Flag(&["-a "])),
    ("sqlcmd mosquitto_pub mosquitto_sub ipmitool unzip", PasswordPosition::Flag(&["-P "])),
    ("ldapsearch ldapadd ldapmodify", PasswordPosition::Flag(&["-w "])),
    ("openssl", PasswordPosition::Flag(&["-k "])),
    ("htpasswd", PasswordPosition::Last(&[" -b", " -cb", " -nb"])),
    ("rabbitmqctl", PasswordPosition::Last(&["add_user ", "change_password "])),
    ("sqlplus", PasswordPosition::Oracle),
];
const LONGEST_PROGRAM_NAME: usize = 16;
const LONGEST_COMMAND: usize = 200;

/// Returns the password among the arguments of the program whose name starts at `start`.
pub fn command_password(place: &Place, text: &[u8], start: usize) -> Option<Found> {
    let end = BASE64_URL.run_end(text, start, LONGEST_PROGRAM_NAME);
    if byte_at(text, end) != b' ' || !starts_word(text, start) {
        return None;
    }
    let (_, position) = PROGRAMS.iter().find(|(programs, _)| listed(programs, &text[start..end]))?;
    let arguments = end..command_end(text, end);
    let mut word_starts = arguments.clone().filter(|&at| SPACE.has(byte_before(text, at)) && !SPACE.has(text[at]));
    let mut after_flag = |flags: &[&str]| {
        let flag_end = |at: usize| Some(at + flags.iter().find(|flag| text[at..].starts_with(flag.as_bytes()))?.len());
        Some(literal::argument(text, word_starts.find_map(flag_end)?)?.span)
    };
    let span = match *position {
        PasswordPosition::Flag(flags) => after_flag(flags)?,
        PasswordPosition::Login(flags, separator) => {
            return secret_of_login(place, text, after_flag(flags)?, separator);
        }
        PasswordPosition::Last(marks) if mentions(&text[arguments], marks) => {
            literal::argument(text, word_starts.next_back()?)?.span
        }
        PasswordPosition::Last(_) => return None,
        PasswordPosition::Oracle => {
            let login = literal::argument(text, word_starts.find(|&at| text[at] != b'-')?)?.span;
            let start = login.clone().find(|&at| text[at] == b'/')? + 1;
            start..(start..login.end).rfind(|&at| text[at] == b'@').unwrap_or(login.end)
        }
    };
    password_at(place, text, span)
}

/// Returns where the arguments that start at `from` end: with their line, or where the next command or a redirection
/// begins.
fn command_end(text: &[u8], from: usize) -> usize {
    let limit = text.len().min(from + LONGEST_COMMAND);
    let ends = |&at: &usize| match &text[at..] {
        [b'\n', ..] => !text[..at].trim_ascii_end().ends_with(b"\\"),
        [b' ', b'|' | b'>', b' ' | b'|' | b'>', ..] | [b' ', b'&', b'&', ..] | [b' ', b'#', b' ', ..] => true,
        _ => false,
    };
    (from..limit).find(ends).unwrap_or(limit)
}

/// Returns the secret in `text[login]`, which is a user, `separator` and a password.
fn secret_of_login(place: &Place, text: &[u8], login: Range<usize>, separator: u8) -> Option<Found> {
    let user = login.start..login.clone().find(|&at| text[at] == separator)?;
    let mut password = user.end + 1..login.end;
    // The quotes may be around the password alone.
    if password.is_empty()
        && let Some(string) = literal::quoted(text, login.end)
    {
        password = string.span;
    }
    // Some APIs take their key as the user, with no password.
    if password.is_empty() {
        return value::is_key(&text[user.clone()]).then(|| Found::new(generic::SECRET, user));
    }
    password_at(place, text, password)
}

/// Returns the password that the `echo` or `printf` at `start` pipes into a program that reads one.
pub fn piped_password(place: &Place, text: &[u8], start: usize) -> Option<Found> {
    const READERS: &[&str] = &["passwd", "-stdin", "--with-token", "sudo -s", "kinit", "passphrase-fd"];
    let mut at = BASE64_URL.run_end(text, start, LONGEST_PROGRAM_NAME);
    if byte_at(text, at) != b' ' {
        return None;
    }
    at += 1;
    at += ["-n ", "'%s' "]
        .iter()
        .find(|option| rest(text, at).starts_with(option.as_bytes()))
        .map_or(0, |option| option.len());
    let mut span = literal::argument(text, at)?.span;
    let reader = rest(text, skip_space(text, after_quote(text, &span))).strip_prefix(b"|")?;
    let reader = reader[..reader.len().min(LONGEST_COMMAND)].split(|&byte| byte == b'\n').next()?;
    if mentions(reader, &["chpasswd"]) {
        span.start = span.clone().find(|&at| text[at] == b':')? + 1;
    }
    (mentions(reader, READERS) || stores_credential(reader)).then(|| password_at(place, text, span))?
}

/// Whether `command` stores its input as a credential, as `gh secret set API_KEY` does. People keep plain settings in
/// the same stores, so the entry's name decides.
fn stores_credential(command: &[u8]) -> bool {
    let arguments: Vec<_> = command.split(|&byte| byte == b' ').collect();
    arguments.array_windows().any(|[store, verb, name]| {
        let names_credential = words(name).last().is_some_and(|noun| listed("key token secret password", noun));
        listed("secret secrets", store) && listed("set put create", verb) && names_credential
    })
}
