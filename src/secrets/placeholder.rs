//! Recognises values that are written in place of a secret: samples, references, ciphertext, hashes and public keys.

use percent_encoding::percent_decode;

use super::bytes::{ByteSet, DOTTED, HEX, entries, holds, listed, mentions, words};
use super::encoding::{decode_base64, decode_hex, is_text};
use super::randomness;

/// Words that mark a token as a sample. Each is long enough that no random token holds it by chance.
const SAMPLE_WORDS: &[&str] = &[
    "example",
    "placeholder",
    "redacted",
    "changeme",
    "replace",
    "xxxxxx",
    "your_",
    "your-",
    "yourkey",
    "yourtoken",
    "yourapi",
    "yoursecret",
    "_here",
    "-here",
    "dummy",
    "sample",
    "deadbeef",
    "notreal",
    "notareal",
    "faketoken",
    "fakekey",
    "...",
];

/// Words that mark a password as made up.
pub const MADE_UP_WORDS: &str = "test testing fake mock foo bar foobar your change changeit todo fixme tbd insert enter \
    invalid wrong bad demo none null default some xxx";

/// People type these words where any value will do, or to turn a setting on or off.
pub const STOCK_WORDS: &str = "true false yes no on off nil undefined empty dev development local root admin guest user \
    postgres postgresql mysql mariadb mongo redis rabbitmq minio minioadmin sail app db password pass secret key token \
    api jwt my super me not";

/// Ciphertext, hashes, references, images and public keys start with these prefixes.
const HARMLESS_STARTS: &str = "ENC[ ENC( EJ[1: enc: encrypted: {cipher} {AES {SHA {SSHA {MD5 {CRYPT {bcrypt {noop} {AQAA AQICAH AQIAAA5m \
    U2FsdGVk $ANSIBLE_VAULT $1$ $2a$ $2b$ $2y$ $5$ $6$ $y$ $P$ $S$ $apr1$ $argon2 $pbkdf2 $scrypt pbkdf2 scrypt: \
    SCRAM-SHA sha1$ sha1: sha1- sha256 sha384 sha512 SHA256: md5 vault: ref+ arn: urn: env: file: secret: projects/ \
    @Microsoft. pk_ pk. pk- phc_ appl_ goog_ pub_ pub- public- sb_publishable_ age1 ssh- AAAAB3Nza AAAAC3Nza MIIBIjAN MIGfMA0 \
    MFkwEw MCowBQ LS0tLS1CRUdJTi iVBORw0KGgo R0lGOD /9j/4 UklGR";

/// These are the starts of vendors' documented samples that look random. They are cut short so that this file holds no
/// secret.
const DOCUMENTED_STARTS: &[&str] = &[
    "4eC39HqLyjWDarjt", // Stripe
    "BQokikJOvBiI2HlW", // Stripe
    "Eby8vdM02xNOcqFl", // the Azure Storage emulator
    "C2y6yDjf5/R+ob0N", // the Cosmos DB emulator
    "16C7e42F292c6912", // GitHub
    "2YotnFZFEjr1zCsi", // RFC 6749
    "tGzv3JOkF0XG5Qx2", // RFC 6749
    "7Fjfp0ZBr1KtDRbn", // RFC 6749
    "A3ddj3w",          // RFC 6749
    "gX1fBat3bV",       // RFC 6749
    "mF_9.B5f-4",       // RFC 6750
    "kd94hf93k423",     // RFC 5849
    "pfkkdhi9sl3r",     // RFC 5849
    "31d4d96e407a",     // RFC 6265
    "JBSWY3DPEHPK",     // the otpauth URI format
    "0xac0974bec39a17", // the first account of Hardhat and Anvil
    "0x59c6995e998f97", // their second
    "0x5de4111afa1a4b", // their third
    "ABC-DEF1234ghIkl", // Telegram
    "AAHdqTcvCH1vGWJx", // Telegram
    "dqTcvCH1vGWJxfSe", // Telegram
    "192b9bdd22ab",     // Flask
    "5f352379324c",     // Flask
    "6LeIxAcTAAAAA",    // reCAPTCHA
    "bAqhcVzrhy5cRHkO", // Doppler
    "ST2EY72KQINMH574", // Dynatrace
    "AALJCYR7SRzPkj9_", // Heroku
    "ULUhR6rJLxYbyzyr", // CircleCI
    "q6TGTJyvoIz7LDtX", // Paddle
    "MfKQ9r8GKYqrTwjU", // Svix, and the services that send webhooks through it
    "C2FVsBQIhrscChlQ", // Svix
    "AgQdq7mVBoFD37zQ", // ntfy
    "48E92789-",        // DeepL, in the settings that i18n-tasks generates
];

/// A shorter value is not decoded, because a short random string may decode to text by chance.
const SHORTEST_ENCODED: usize = 12;

static PATH: ByteSet = ByteSet::new("azAZ09", "_-./\\:~#@");

/// Whether a token in a provider's format is a sample. `body` is the part that a real one draws at random.
pub fn is_sample_token(token: &[u8], body: &[u8]) -> bool {
    is_filler(body)
        || is_gradient(body)
        || mentions(token, SAMPLE_WORDS)
        || holds(token, DOCUMENTED_STARTS)
        || encodes_placeholder(body)
}

/// Whether `value` is a placeholder in base64, hex, percent signs or XML's entities.
fn encodes_placeholder(value: &[u8]) -> bool {
    let reads_as_placeholder = |plain: Vec<u8>| {
        let plain = plain.trim_ascii();
        let is_made_up = words(plain).any(|word| listed(MADE_UP_WORDS, word)) && !randomness::is_random(plain);
        let is_stock = words(plain).next().is_some() && words(plain).all(|word| listed(STOCK_WORDS, word));
        is_text(plain) && (mentions(plain, SAMPLE_WORDS) || is_reference(plain) || is_made_up || is_stock)
    };
    let from_percent_signs = value.starts_with(b"%").then(|| percent_decode(value).collect());
    value.starts_with(b"&lt;")
        || from_percent_signs.is_some_and(reads_as_placeholder)
        || value.len() >= SHORTEST_ENCODED
            && decode_hex(value).or_else(|| decode_base64(value)).is_some_and(reads_as_placeholder)
}

/// Whether `value` is made of a few characters, or mostly of runs of one character.
pub fn is_filler(value: &[u8]) -> bool {
    const MOST_CHARACTERS: u32 = 3;
    let one_bit_each = value.iter().fold(0u128, |seen, &byte| seen | 1 << (byte % 128));
    let repeats = value.array_windows().filter(|[earlier, later]| earlier == later).count();
    one_bit_each.count_ones() <= MOST_CHARACTERS || repeats * 2 > value.len()
}

/// Whether `value` is part of an image's palette, where each three bytes are a colour close to the one before.
fn is_gradient(value: &[u8]) -> bool {
    const SHORTEST: usize = 48;
    const SMALL_STEP: u8 = 3;
    const LEAST_PERCENT: usize = 75;
    let small_steps = || value.array_windows().filter(|[earlier, _, _, later]| earlier.abs_diff(*later) <= SMALL_STEP);
    value.len() >= SHORTEST && !HEX.has_all(value) && small_steps().count() * 100 >= value.len() * LEAST_PERCENT
}

/// Whether `value` is a reference, a sample, ciphertext or a path, and so no secret. It is called for values that have
/// no known prefix.
pub fn is_placeholder(value: &[u8]) -> bool {
    is_reference(value)
        || is_sequence(value)
        || is_sample_token(value, value)
        || entries(HARMLESS_STARTS).any(|start| value.first() == start.first() && value.starts_with(start))
        // Compose files write each `$` of a hash twice.
        || ["$$2a$$", "$$2b$$", "$$2y$$", "$$apr1$$", "$$argon2"].iter().any(|start| value.starts_with(start.as_bytes()))
        || is_sealed(value)
        || is_for_one_payment(value)
        || is_salted_hash(value)
        || is_minisign_public_key(value)
        // Someone has crossed out a part of it.
        || holds(value, &["XXXX", "xxxx"])
        // Datadog's token for browsers is public.
        || value.strip_prefix(b"pub").is_some_and(|hex| HEX.has_all(hex))
        // Several Unicode escapes make it translated text.
        || value.windows(2).filter(|pair| pair == b"\\u").count() >= 2
        // A character class makes it a regular expression for secrets.
        || holds(value, &["[A-Z", "[a-z", "[0-9", "[a-f"])
        || is_location(value)
        // A URL carries a path with its slashes escaped.
        || value.starts_with(b"%") && is_location(&percent_decode(value).collect::<Vec<u8>>())
        || says_it_is_made_up(value)
        // A JSON Web Token is left to its own finder, which judges it by its claims.
        || value.starts_with(b"eyJ") && value.contains(&b'.')
}

/// Whether `value` is a variable, a template or a format string.
fn is_reference(value: &[u8]) -> bool {
    const TEMPLATE_MARKS: &[&str] =
        &["${", "{{", "$(", "#{", "%(", "%{", "<%", "{%", "{}", "$env:", ":$2", ":$apr1$", "«"];
    /// A random password this long may hold a template's mark by chance.
    const LONG: usize = 48;
    const MYSQL_HASH_DIGITS: usize = 40;
    let has_mark_by_chance = || value.len() >= LONG && randomness::is_certainly_random(value);
    if holds(value, &["***", "://"]) || holds(value, TEMPLATE_MARKS) && !has_mark_by_chance() {
        return true;
    }
    match value {
        // It starts with a placeholder such as `<your key>`.
        [b'<', name @ ..] if name.contains(&b'>') && name.iter().take(4).all(u8::is_ascii_alphabetic) => true,
        [b'\\', b'$', ..] | [b'<', .., b'>'] | [b'[', .., b']'] | [b'{', _, .., b'}'] => true,
        [b'%', .., b'%'] | [b'@', .., b'@'] | [b'_', b'_', .., b'_'] => true,
        [b'*', hash @ ..] => hash.len() == MYSQL_HASH_DIGITS && HEX.has_all(hash),
        [b'$' | b'@' | b':' | b'%', name @ ..] => {
            let is_password =
                randomness::is_random(name) && name.iter().any(u8::is_ascii_lowercase) && !name.ends_with(b"password");
            DOTTED.has_all(name) && !is_password
        }
        _ => false,
    }
}

/// Whether `later` follows `earlier` in the alphabet or on the row of digits.
pub fn is_next_character(earlier: u8, later: u8) -> bool {
    earlier.to_ascii_lowercase().wrapping_add(1) == later.to_ascii_lowercase() || (earlier, later) == (b'9', b'0')
}

/// Whether `value` runs along the alphabet or the digits, as `abc123` and `a1b2c3` do, or is one piece repeated.
pub fn is_sequence(value: &[u8]) -> bool {
    const LONGEST_PIECE: usize = 16;
    const PERCENT_OF_NEIGHBOURS: usize = 40;
    const PERCENT_OF_ALTERNATES: usize = 60;
    let exceeds = |distance: usize, percent: usize| {
        let pairs = value.iter().zip(value.iter().skip(distance));
        pairs.filter(|&(&earlier, &later)| is_next_character(earlier, later)).count() * 100 > value.len() * percent
    };
    let repeats_after = |length: usize| value[length..] == value[..value.len() - length];
    (2..=LONGEST_PIECE.min(value.len() / 2)).any(repeats_after)
        || exceeds(1, PERCENT_OF_NEIGHBOURS)
        || exceeds(2, PERCENT_OF_ALTERNATES)
}

/// Whether `value` is the ciphertext of a Kubernetes SealedSecret.
fn is_sealed(value: &[u8]) -> bool {
    const LONGEST_KEY: usize = 200;
    value.len() > LONGEST_KEY && value.starts_with(b"Ag")
}

/// Whether `value` is what Stripe or PayPal hands to a buyer's browser for one payment.
fn is_for_one_payment(value: &[u8]) -> bool {
    const PAYPAL_LENGTH: usize = 20;
    let is_from_stripe = (value.starts_with(b"pi_") || value.starts_with(b"seti_")) && holds(value, &["_secret_"]);
    let is_from_paypal =
        value.starts_with(b"EC-") && value.len() == PAYPAL_LENGTH && !value.iter().any(u8::is_ascii_lowercase);
    is_from_stripe || is_from_paypal
}

/// Whether `value` is a public key of minisign or signify: `Ed`, an id of 8 bytes and a key of 32, in base64.
fn is_minisign_public_key(value: &[u8]) -> bool {
    const LENGTH: usize = 56;
    value.len() == LENGTH && decode_base64(value).is_some_and(|bytes| bytes.starts_with(b"Ed"))
}

/// Whether `value` is a salt and a hash in hex with `$` between them. Compose files write that sign twice.
fn is_salted_hash(value: &[u8]) -> bool {
    const SHORTEST_PART: usize = 16;
    let parts = || value.split(|&byte| byte == b'$').filter(|part| !part.is_empty());
    parts().count() == 2 && parts().all(|part| part.len() >= SHORTEST_PART && HEX.has_all(part))
}

/// Whether `value` is a path or a file name. Base64 has slashes too, so a path needs two more signs of being one.
fn is_location(value: &[u8]) -> bool {
    const EXTENSIONS: &str = "pem key json txt yml yaml crt jks p12 pub html js py png jpg com";
    let extension = value.rsplit(|&byte| byte == b'.').next().filter(|_| value.contains(&b'.'));
    let is_rooted = matches!(value, [b'/', ..] | [b'.' | b'~', b'/', ..] | [b'.', b'.', ..] | [_, b':', b'\\', ..]);
    let is_word = |part: &[u8]| part.len() >= 3 && part.iter().all(u8::is_ascii_lowercase);
    let folders = value.split(|&byte| byte == b'/').filter(|part| is_word(part)).count();
    let signs = folders + usize::from(is_rooted) + usize::from(extension.is_some_and(is_word));
    let is_path = value.contains(&b'/') && signs >= 2;
    PATH.has_all(value) && (is_path || extension.is_some_and(|extension| listed(EXTENSIONS, extension)))
}

/// Whether `value` has a word that marks it as made up, such as `fake` or `mock`.
fn says_it_is_made_up(value: &[u8]) -> bool {
    let mut parts = value.split(|byte| !byte.is_ascii_alphanumeric());
    parts.any(|part| listed("fake mock invalid foo foobar", part))
        || words(value).next().is_some_and(|first| listed("fake mock", first))
}
