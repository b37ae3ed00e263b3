//! Reads a name, such as `dbPassword` or `X-Api-Key`, starting from its noun (`Password`, `Key`) and going outwards.

use std::ops::Range;

use crate::secrets::bytes::{ALNUM, DOTTED, byte_at, byte_before, listed, mentions, starts_word, words};

/// The word in a name that says what kind of value it holds, such as the `key` of `api_key`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Noun {
    Password,
    /// This is separate from `Password` because "pass" is also a verb, and the end of other words.
    Pass,
    Secret,
    Key,
    Token,
    Credential,
    Auth,
    Authorization,
    AppId,
    Signature,
    Salt,
    Mnemonic,
    Hash,
    Code,
    /// Hardhat's list of wallet keys.
    Accounts,
    /// A noun that only now and then names a credential, such as the `API` of `WEATHER_API`.
    Occasional,
}

impl Noun {
    fn of(lower_case: &[u8]) -> Option<Self> {
        Some(match lower_case {
            b"password" | b"passwd" | b"passphrase" | b"passcode" | b"pwd" | b"pw" | b"psk" => Self::Password,
            b"passwort" | b"senha" | b"contrasena" => Self::Password,
            b"pass" => Self::Pass,
            b"secret" | b"pepper" => Self::Secret,
            b"key" => Self::Key,
            b"token" => Self::Token,
            b"credential" | b"credentials" | b"creds" | b"pat" => Self::Credential,
            b"auth" => Self::Auth,
            b"authorization" => Self::Authorization,
            b"appid" => Self::AppId,
            b"sig" => Self::Signature,
            b"salt" => Self::Salt,
            b"mnemonic" | b"phrase" => Self::Mnemonic,
            b"hash" => Self::Hash,
            b"code" => Self::Code,
            b"accounts" => Self::Accounts,
            b"api" | b"bearer" | b"cookie" | b"license" | b"login" | b"sk" => Self::Occasional,
            _ => return None,
        })
    }

    fn of_plural(lower_case: &[u8]) -> Option<Self> {
        let noun = Self::of(lower_case.strip_suffix(b"s")?)?;
        matches!(noun, Self::Password | Self::Secret | Self::Key | Self::Token).then_some(noun)
    }
}

/// In prose a name has spaces, as in `API key: …`. These words belong to the name that follows them.
const SPACED_QUALIFIERS: &str = "api access secret private license signing encryption master auth refresh";
const LONGEST_NOUN: usize = "authorization".len();
const LONGEST_WORD: usize = 24;
/// How much of a name is read on each side of its noun.
const LONGEST_SIDE: usize = 64;

/// A name in a text, such as that of a variable, a field or a flag.
pub struct Name<'t> {
    /// The whole text that the name is in.
    pub text: &'t [u8],
    pub span: Range<usize>,
    pub noun: Noun,
    pub is_plural: bool,
    noun_span: Range<usize>,
}

impl<'t> Name<'t> {
    /// Returns the name around `keyword`, if the keyword starts a whole noun in it.
    pub fn around(text: &'t [u8], keyword: Range<usize>) -> Option<Self> {
        // The cues for the shortest nouns begin one byte early, as `_pw` and `tpw` do.
        let begins_early = matches!(text[keyword.clone()], [b'_' | b'.', ..] | [_, b'p', b'w']);
        let noun_start = keyword.start + usize::from(begins_early);
        // After its first letter a noun keeps to one case, and where that changes the next word starts.
        let is_capitals = byte_at(text, noun_start + 1).is_ascii_uppercase();
        let continues = |byte: &&u8| if is_capitals { byte.is_ascii_uppercase() } else { byte.is_ascii_lowercase() };
        let length = 1 + text[noun_start + 1..].iter().take(LONGEST_NOUN).take_while(continues).count();
        let noun_span = noun_start..noun_start + length;
        let mut buffer = [0; LONGEST_NOUN + 1];
        let lower_case = &mut buffer[..length];
        lower_case.copy_from_slice(&text[noun_span.clone()]);
        lower_case.make_ascii_lowercase();
        let singular = Noun::of(lower_case);
        let noun = singular.or_else(|| Noun::of_plural(lower_case))?;

        let end = DOTTED.run_end(text, noun_span.end, LONGEST_SIDE);
        // What follows a dot is a method or field of the named thing.
        let end = (noun_span.end..end).find(|&at| text[at] == b'.').unwrap_or(end);
        let span = DOTTED.run_start(text, noun_start, LONGEST_SIDE)..end;
        let mut name = Self { text, span, noun, is_plural: singular.is_none(), noun_span };
        if name.head().is_empty() && byte_at(text, end) == b':' && listed(SPACED_QUALIFIERS, name.word_before()) {
            name.span.start -= name.word_before().len() + " ".len();
        }
        Some(name)
    }

    pub fn whole(&self) -> &'t [u8] {
        &self.text[self.span.clone()]
    }

    /// Returns the part of the name before the noun: the `weather_api_` of `weather_api_key`.
    pub fn head(&self) -> &'t [u8] {
        &self.text[self.span.start..self.noun_span.start]
    }

    /// Returns the part of the name after the noun: the `_prod` of `api_key_prod`.
    pub fn suffix(&self) -> &'t [u8] {
        &self.text[self.noun_span.end..self.span.end]
    }

    /// Returns the last word before the noun: the `api` of `weather_api_key`.
    pub fn qualifier(&self) -> &'t [u8] {
        words(self.head()).last().unwrap_or_default()
    }

    /// Returns all the text before the name.
    pub fn before(&self) -> &'t [u8] {
        &self.text[..self.span.start]
    }

    /// Returns the word before the name, with one space between them as in a sentence. It is empty if there is none.
    pub fn word_before(&self) -> &'t [u8] {
        let Some(before) = self.before().strip_suffix(b" ") else { return &[] };
        &before[ALNUM.run_start(before, before.len(), LONGEST_WORD)..]
    }

    /// Whether the noun is a separate word, unlike in `apikey` and `monkey`.
    pub fn noun_is_separate_word(&self) -> bool {
        let at = self.noun_span.start;
        starts_word(self.text, at)
            || byte_before(self.text, at).is_ascii_lowercase() && self.text[at].is_ascii_uppercase()
    }

    pub fn is_upper_case(&self) -> bool {
        !self.whole().iter().any(u8::is_ascii_lowercase)
    }

    pub fn is_flag(&self) -> bool {
        self.whole().starts_with(b"-")
    }

    /// Whether the noun is all of a parameter's name in a URL. The `&` may be written `&amp;`.
    pub fn is_in_query(&self) -> bool {
        self.head().is_empty() && matches!(self.before(), [.., b'&' | b'?'] | [.., b'p', b';'])
    }

    /// Whether the name is like that of a setting (`DB_TOKEN`, `api_key`), and not of a field in a sample response.
    pub fn is_setting(&self) -> bool {
        self.is_upper_case() || mentions(self.whole(), &["api"])
    }
}
