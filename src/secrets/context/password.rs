//! Decides whether a value looks like a password that is in use, and not like a label or an example.

use super::{Place, value};
use crate::secrets::bytes::{DOTTED, listed, mentions, words};
use crate::secrets::encoding::decode_text;
use crate::secrets::placeholder::{MADE_UP_WORDS, STOCK_WORDS, is_placeholder, is_sequence};
use crate::secrets::randomness::{self, is_mixed_case, looks_generated};

/// This and the next constant bound the length of a password that a person chose.
const SHORTEST_CHOSEN: usize = 7;
const LONGEST_CHOSEN: usize = 64;
const SHORTEST_RANDOM: usize = 8;
/// In tests and manuals, a shorter password is taken to be made up.
const SHORTEST_COMPLEX: usize = 12;
/// In tests and manuals, a random password of this length counts even without mixed case.
const SHORTEST_RANDOM_SAMPLE: usize = 14;
/// More bytes than this beyond ASCII make a value a label in another language.
const MOST_FOREIGN_BYTES: usize = 4;
const FEWEST_PASSPHRASE_WORDS: usize = 4;

/// Words of labels, settings and stock passwords. A value with one must be strong, long or random to count.
const TOPIC_WORDS: &str = "pwd pw token key auth oauth admin user login credential credentials sha base utf aes md rsa \
    bcrypt argon pbkdf int uint varchar tls";
/// These have the same effect as `TOPIC_WORDS`, but count inside a longer word too.
const TOPIC_STEMS: &[&str] = &["pass", "secret", "qwerty", "123456"];
/// These ordinary words hold such a stem by chance.
const WORDS_WITH_TOPIC_STEMS: &[&str] = &["compass", "passion", "passage", "passenger", "surpass", "secretar"];
/// Well-known passwords that examples use.
const STOCK_PASSWORDS: &str = "hunter2 letmein1 p@ssw0rd p@ssword passw0rd pa$$word pa$$w0rd pa55word p4ssw0rd p@55w0rd \
    p@55w0rd! passw0rd! p@ssw0rd! password1! password123! s3cr3t! abc1234 abcd1234 correct-horse-battery-staple";
/// People use these words when they make up a password that has to pass a strength check.
const PADDING_WORDS: &str = "a an the this is new old very really long longer strong secure safe valid complex good \
    another other different correct horse battery staple current updated temp random unique hello world welcome";

pub fn is_password(place: &Place, value: &[u8]) -> bool {
    // Kubernetes and npm keep passwords in base64.
    let plain = decode_text(value);
    let value = plain.as_deref().unwrap_or(value);
    if !place.is_illustrative() {
        return is_random_password(value)
            || is_chosen_password(value)
            || is_app_password(value)
            || is_long_password(value);
    }
    let counts_though_short = value.len() >= SHORTEST_COMPLEX && is_mixed_case(value) && !place.is_test_program();
    if (value.len() >= SHORTEST_RANDOM_SAMPLE || counts_though_short) && is_random_password(value) {
        return true;
    }
    // Tests of a login need passwords that pass its rules, so there only a random one counts.
    let is_complex =
        value.len() >= SHORTEST_COMPLEX && has_symbol(value) && is_mixed_case(value) && !has_credential_word(value);
    if place.is_test_program() {
        return is_complex && is_chosen_password(value) && randomness::is_random(value);
    }
    is_complex && is_chosen_password(value) || is_long_password(value)
}

/// Whether `value` is so plainly a password that it stands out even among the words of a sentence.
pub fn is_unmistakable_password(value: &[u8]) -> bool {
    let is_complex =
        is_mixed_case(value) && is_strong(value) && is_chosen_password(value) && !has_credential_word(value);
    is_complex || is_mixed_case(value) && is_long_password(value)
}

pub fn is_random_password(value: &[u8]) -> bool {
    // WordPress draws its keys of 64 characters from an alphabet that has the space.
    const SHORTEST_WITH_SPACES: usize = 48;
    const MOST_SPACES: usize = 4;
    let spaces = value.iter().filter(|&&byte| byte == b' ').count();
    let may_have_spaces =
        || value.len() >= SHORTEST_WITH_SPACES && spaces <= MOST_SPACES && randomness::is_certainly_random(value);
    // An unusual word such as a project's name looks a little random, and so does `mykvetchpassword`.
    let may_be_words = || {
        let is_short_or_topical = value.len() < SHORTEST_COMPLEX || mentions(value, &["password", "secret"]);
        value.iter().all(u8::is_ascii_lowercase) && is_short_or_topical && !randomness::is_plainly_random(value)
    };
    value.len() >= SHORTEST_RANDOM
        && value.is_ascii()
        && (spaces == 0 || may_have_spaces())
        && looks_generated(value)
        && !may_be_words()
        && !is_placeholder(value)
        && !listed(STOCK_PASSWORDS, value)
}

/// Whether `value` is four groups of four random letters, which is how Google shows an app password.
fn is_app_password(value: &[u8]) -> bool {
    let groups = || value.split(|&byte| byte == b' ');
    groups().count() == 4
        && groups().all(|group| group.len() == 4 && group.iter().all(u8::is_ascii_lowercase))
        && randomness::is_random(value)
        && !is_placeholder(value)
}

/// Whether `value` has a password's length, and is no code, path, email address, placeholder or stock password.
fn has_password_shape(value: &[u8]) -> bool {
    const SIGNS_OF_CODE_OR_A_PATH: &[u8] = b" /\\{}[]<>|,;:\"";
    let is_email = value.rsplit(|&byte| byte == b'@').next().is_some_and(|host| {
        host.len() < value.len() && host.contains(&b'.') && DOTTED.has_all(host) && !host.iter().any(u8::is_ascii_digit)
    });
    (SHORTEST_CHOSEN..=LONGEST_CHOSEN).contains(&value.len())
        && value.iter().filter(|byte| !byte.is_ascii()).count() <= MOST_FOREIGN_BYTES
        && !value.iter().any(|byte| SIGNS_OF_CODE_OR_A_PATH.contains(byte))
        && !is_email
        && !is_placeholder(value)
        && !listed(STOCK_PASSWORDS, value)
}

/// Whether `value` looks like a password that a person chose: words with digits or symbols, or a passphrase.
pub fn is_chosen_password(value: &[u8]) -> bool {
    if !has_password_shape(value) || words(value).any(|word| listed(MADE_UP_WORDS, word)) {
        return false;
    }
    let is_passphrase =
        value.split(|&byte| byte == b'-').filter(|part| part.len() >= 3).count() >= FEWEST_PASSPHRASE_WORDS;
    let has_digits = has(value, u8::is_ascii_alphabetic) && has(value, u8::is_ascii_digit) && !is_identifier(value);
    // A symbol that comes first, or near the end, is as likely the punctuation of a label, as in `Required!?`.
    const SHORTEST_WITHOUT_DIGITS: usize = 10;
    const LONGEST_ENDING: usize = 3;
    let has_inner_symbol = value.len() >= SHORTEST_WITHOUT_DIGITS
        && is_mixed_case(value)
        && has_symbol(&value[1..value.len() - LONGEST_ENDING]);
    is_strong(value) || (has_digits || is_passphrase || has_inner_symbol) && !has_credential_word(value)
}

/// Whether `value` is hard to guess even without stock words such as `test` and `admin`. Examples rarely are.
pub fn is_long_password(value: &[u8]) -> bool {
    const LONG: usize = 16;
    /// A longer run of words is an identifier.
    const LONGEST: usize = 40;
    const BITS_IF_LONG: usize = 36;
    const BITS_IF_SHORTER: usize = 50;
    /// A number must be worth this many bits to count, which takes three digits that are no sequence.
    const FEWEST_NUMBER_BITS: usize = 9;
    if !(SHORTEST_COMPLEX..=LONGEST).contains(&value.len()) || !has_password_shape(value) || is_identifier(value) {
        return false;
    }
    let numbers = || value.split(|byte| !byte.is_ascii_digit()).map(bits_of_number);
    let bits = numbers().sum::<usize>() + words(value).map(bits_of_word).sum::<usize>();
    let has_every_class = has(value, u8::is_ascii_digit) && has_symbol(value) && is_mixed_case(value);
    let is_more_than_words = has_every_class || numbers().any(|bits| bits >= FEWEST_NUMBER_BITS);
    is_more_than_words && bits >= if value.len() >= LONG { BITS_IF_LONG } else { BITS_IF_SHORTER }
}

/// Returns roughly how many bits it takes to guess `word`. A stock word is worth none. Any other is guessed letter by
/// letter, or as a run of dictionary words if that is quicker.
fn bits_of_word(word: &[u8]) -> usize {
    const PER_LETTER: usize = 5;
    const PER_WORD: usize = 13;
    const LETTERS_PER_WORD: usize = 7;
    let lists = [MADE_UP_WORDS, STOCK_WORDS, TOPIC_WORDS, PADDING_WORDS];
    if has_topic_stem(word) || lists.iter().any(|list| listed(list, word)) {
        return 0;
    }
    (PER_LETTER * word.len()).min(PER_WORD * (word.len() / LETTERS_PER_WORD).max(1))
}

/// Returns roughly how many bits it takes to guess `digits`. A year or a sequence such as 123 is worth none.
fn bits_of_number(digits: &[u8]) -> usize {
    const PER_DIGIT: usize = 3;
    let is_year = matches!(digits, [b'1', b'9', _, _] | [b'2', b'0', _, _]);
    if is_year || digits.len() > 2 && is_sequence(digits) { 0 } else { PER_DIGIT * digits.len() }
}

/// Whether `value` has only letters, and no stock word. That counts as a password only beside a real server's address.
pub fn is_plain_word(value: &[u8]) -> bool {
    const SHORTEST: usize = 6;
    value.len() >= SHORTEST
        && value.iter().all(u8::is_ascii_alphabetic)
        && has(value, u8::is_ascii_lowercase)
        && !has_credential_word(value)
        && !mentions(value, &["your", "pwd", "user", "test", "hidden", "masked", "encoded", "escaped"])
        && !words(value).any(|word| listed(MADE_UP_WORDS, word) || listed(STOCK_WORDS, word))
        && !is_placeholder(value)
}

/// Whether `value` has `_` and no lower case, as a constant's name does, or is a path of fields such as `config.db`.
fn is_identifier(value: &[u8]) -> bool {
    let is_constant = !has(value, u8::is_ascii_lowercase) && value.contains(&b'_');
    // People meet a password's rules with a capital first and a number last, as in `Maple.Oak42`.
    let meets_password_rules = matches!(value, [b'A'..=b'Z', b'a'..=b'z', .., b'0'..=b'9', b'0'..=b'9']);
    is_constant || value.contains(&b'.') && DOTTED.has_all(value) && !meets_password_rules
}

/// Whether `word` has one of [`TOPIC_STEMS`] in it, other than by chance.
fn has_topic_stem(word: &[u8]) -> bool {
    mentions(word, TOPIC_STEMS) && !mentions(word, WORDS_WITH_TOPIC_STEMS)
}

/// Whether `value` has a word about credentials, such as "password" or "admin", as labels do.
fn has_credential_word(value: &[u8]) -> bool {
    has_topic_stem(value) || words(value).any(|word| listed(TOPIC_WORDS, word))
}

fn has(value: &[u8], test: fn(&u8) -> bool) -> bool {
    value.iter().any(test)
}

fn has_symbol(value: &[u8]) -> bool {
    has(value, |byte| b"!@#$%^&*+?~".contains(byte))
}

/// Whether `value` would pass a complexity rule: it has lower case, a digit, and a symbol or digits used as letters.
pub fn is_strong(value: &[u8]) -> bool {
    let stands_for_letter = |[before, middle, after]: &&[u8; 3]| {
        before.is_ascii_alphabetic() && middle.is_ascii_digit() && after.is_ascii_lowercase()
    };
    let has_digits_for_letters = value.array_windows().filter(stands_for_letter).count() >= 2;
    has(value, u8::is_ascii_lowercase)
        && has(value, u8::is_ascii_digit)
        && (has_symbol(value) || has_digits_for_letters)
}

/// Whether `value` is `user:password` in base64, and holds a secret.
pub fn is_basic_login(place: &Place, value: &[u8]) -> bool {
    let plain = decode_text(value).unwrap_or_default();
    let colon = plain.iter().position(|&byte| byte == b':');
    colon.is_some_and(|colon| is_password(place, &plain[colon + 1..]) || value::is_key(&plain[..colon]))
}

/// Whether `value` is `user:password` or `user/password`, with a password that is no second name.
pub fn is_plain_login(place: &Place, value: &[u8]) -> bool {
    const LONGEST_USER: usize = 32;
    let user = DOTTED.run_end(value, 0, LONGEST_USER);
    let [b':' | b'/', password @ ..] = &value[user..] else { return false };
    user > 0 && (is_random_password(password) || is_strong(password)) && is_password(place, password)
}
