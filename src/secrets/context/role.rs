//! Works out a name's role: what kind of credential, if any, a value with that name is.

use memchr::memmem;

use super::name::{Name, Noun};
use super::vocabulary::{
    ATTRIBUTES, HARMLESS_KEYS, HARMLESS_QUALIFIERS, NEUTRAL_SUFFIXES, SECRET_KEYS, SECRET_TOKENS, could_be_service,
    is_client_side,
};
use crate::secrets::bytes::{byte_at, ends_with_ignoring_case, last_bytes, line_before, listed, mentions, near, words};
use crate::secrets::detectors;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// A person may have chosen the value.
    Password,
    /// The value counts if it is a key, or a password too strong to be a label.
    Secret,
    /// The name often means something other than a credential, so the value must be unmistakably a key.
    Vague,
    /// The name is like a `Vague` one, but too weak to count in tests, manuals and lists of records.
    Occasional,
    /// The name is that of some key, but does not tell whether the key is secret.
    AnyKey,
    /// The value may hold a user and a password together.
    Login,
    /// The value is that of an HTTP `Authorization` header.
    Authorization,
    /// The value may be the words that recover a cryptocurrency wallet.
    SeedPhrase,
}

/// These names of providers are more often ordinary words.
const ALSO_COMMON_WORDS: &str = "box context cursor linear prefixed polar ghost steam zoom drone harness comet mercury \
    checkout square readme line matrix modal open prefix render segment socket trigger vault";
const AZURE_SERVICES: &[&str] = &["azure", "cosmos", "apim", "subscription", "servicebus"];
/// A function whose name starts with one of these does something with a secret, and its argument is not one.
const VERBS: &str = "get read load fetch find check verify validate hash parse decode is has generate";

pub fn is_provider(word: &[u8]) -> bool {
    detectors::is_provider(word) && !listed(ALSO_COMMON_WORDS, word)
}

impl Role {
    /// Returns the role of `name`, or `None` if its value is no credential.
    pub fn of(name: &Name<'_>) -> Option<Self> {
        if rules_out_credential(name) {
            return None;
        }
        let role = Self::of_noun(name)?;
        // Vault's AppRole calls its password a secret id.
        let is_approle = name.noun == Noun::Secret && mentions(name.whole(), &["vault_secret_id", "role_secret_id"]);
        let suffix = || words(name.suffix());
        if is_approle || suffix().all(|word| listed(NEUTRAL_SUFFIXES, word) || is_provider(word)) {
            return Some(role);
        }
        // Any other word after the noun may say what the secret is for: `API_KEY_WEATHER`.
        if !matches!(role, Self::Password | Self::Secret) || suffix().any(|word| listed(ATTRIBUTES, word)) {
            return None;
        }
        if name.is_upper_case() && name.suffix().starts_with(b"_") {
            return Some(Self::Vague);
        }
        suffix().next().is_some_and(could_be_service).then_some(Self::Occasional)
    }

    fn of_noun(name: &Name<'_>) -> Option<Self> {
        let is_qualified_by = |list: &str| listed(list, name.qualifier());
        Some(match name.noun {
            // The passcode in the link to a Zoom meeting is there to be shared.
            Noun::Password if is_in_link_to(name, "zoom.us/") => return None,
            // The signature in the link to an image opens only that image.
            Noun::Token | Noun::Signature if name.is_in_query() && is_in_link_to_image(name) => return None,
            // Every page with a form carries such a token, under names such as `csrfmiddlewaretoken`.
            Noun::Token if mentions(name.head(), &["csrf", "xsrf"]) => return None,
            // Go's tests print `--- PASS: TestName`.
            Noun::Pass if name.before().ends_with(b"--- ") => return None,
            // In `eof_action=pass:…` the word is the value of an option. In OpenSSL's `-passin=pass:…` it is a name.
            Noun::Pass if is_value_of_option(name) => return None,
            // A video encoder or a compiler makes several passes.
            Noun::Pass if is_qualified_by("first second last next render") => return None,
            // A test report has a colour for what passes.
            Noun::Pass if mentions(name.head(), &["color", "colour"]) => return None,
            Noun::Password => Self::Password,
            Noun::Pass if name.noun_is_separate_word() => Self::Password,
            Noun::Pass if is_joined_to(name, "db require store key ssh admin root user smtp mail") => Self::Password,
            Noun::Secret => Self::Secret,
            // Azure issues two keys for each service, and some services a token for each project.
            Noun::Key if is_qualified_by("primary") && mentions(name.head(), AZURE_SERVICES) => Self::Occasional,
            Noun::Token if is_qualified_by("project") && !is_public(name) => Self::Occasional,
            Noun::Key | Noun::Token if is_public(name) || is_qualified_by(HARMLESS_KEYS) => return None,
            Noun::Key => Self::of_key(name)?,
            Noun::Token => Self::of_token(name)?,
            Noun::Credential => Self::Vague,
            Noun::Auth if is_qualified_by("master") => Self::Password,
            Noun::Auth if is_qualified_by("bearer") => Self::Secret,
            Noun::Auth => Self::Login,
            Noun::Authorization => Self::Authorization,
            // ArcGIS names a public map by its `appid`.
            Noun::AppId if name.is_in_query() && !is_in_link_to(name, "arcgis.com/") => Self::Secret,
            Noun::Code if is_in_link_to(name, "azurewebsites.net/") => Self::Vague,
            Noun::Signature if name.is_in_query() => Self::Vague,
            // WordPress keeps secrets under names such as `AUTH_SALT`.
            Noun::Salt if is_qualified_by("auth in nonce secret") && name.is_upper_case() => Self::Secret,
            Noun::Mnemonic => Self::SeedPhrase,
            // Telegram calls an application's secret its `api_hash`.
            Noun::Hash if is_qualified_by("api") => Self::Occasional,
            Noun::Occasional if name.noun_is_separate_word() && !is_public(name) => Self::Occasional,
            _ => return None,
        })
    }

    fn of_key(name: &Name<'_>) -> Option<Self> {
        // Git's `signingkey` setting holds the id of a public key.
        if name.whole() == b"signingkey" {
            return None;
        }
        let is_joined_to_secret = is_joined_to(name, "api secret access private auth app");
        if name.is_in_query() || listed(SECRET_KEYS, name.qualifier()) || is_joined_to_secret {
            return Some(Self::Secret);
        }
        let is_vague = match name.head() {
            [] => is_in_credential_section(name),
            _ => name.noun_is_separate_word() && (name.is_upper_case() || is_provider(name.qualifier())),
        };
        Some(if is_vague { Self::Vague } else { Self::AnyKey })
    }

    fn of_token(name: &Name<'_>) -> Option<Self> {
        // Every visitor's browser is sent the token of Cloudflare's analytics.
        if name.head().is_empty() && name.before().ends_with(b"beacon='{\"") {
            return None;
        }
        // AWS makes a request idempotent by a `ClientToken`.
        if name.head().eq_ignore_ascii_case(b"client") {
            return Some(Self::Vague);
        }
        let is_variable = name.is_upper_case() && !name.head().is_empty();
        let is_secret = is_variable || listed(SECRET_TOKENS, name.qualifier()) || is_joined_to(name, "api access auth");
        Some(if is_secret { Self::Secret } else { Self::Vague })
    }
}

fn is_value_of_option(name: &Name<'_>) -> bool {
    const OPTION_BYTES: usize = 16;
    let option = last_bytes(name.before(), OPTION_BYTES);
    let is_bare = name.head().is_empty() && byte_at(name.text, name.span.end) == b':';
    is_bare && option.ends_with(b"=") && !mentions(option, &["pass", "pwd"])
}

/// Whether the noun follows one of `list` with no break, as in `dbpass`.
fn is_joined_to(name: &Name<'_>, list: &str) -> bool {
    !name.noun_is_separate_word() && list.split(' ').any(|word| ends_with_ignoring_case(name.head(), word))
}

/// Whether `name` calls its key public, as do the settings that bundlers send to every browser.
fn is_public(name: &Name<'_>) -> bool {
    mentions(name.head(), &["public", "publishable"]) && !listed("secret", name.qualifier())
}

fn is_in_link_to(name: &Name<'_>, host: &str) -> bool {
    name.is_in_query() && mentions(line_before(name.text, name.span.start), &[host])
}

/// Whether the link that has the parameter `name` leads to one particular image.
fn is_in_link_to_image(name: &Name<'_>) -> bool {
    const LONGEST_PART: usize = 320;
    const IMAGES: &[&str] = &[".png?", ".jpg?", ".jpeg?", ".gif?", ".webp?", ".svg?"];
    // A link that a program puts together may serve a whole map, and Azure's signature (`sv=`) a whole container.
    const SIGNS_OF_MORE: &[&str] = &["{", "}", "%d", "%s", "\"", "'", " ", "\n", "sv="];
    let before = last_bytes(name.before(), LONGEST_PART);
    let Some(scheme_end) = memmem::rfind(before, b"://") else { return false };
    let link = &before[scheme_end..];
    let rest_of_link = near(&name.text[name.span.end..], 0..0, LONGEST_PART);
    mentions(link, IMAGES) && !mentions(link, SIGNS_OF_MORE) && !mentions(rest_of_link, &["sv="])
}

/// Whether the name rules a credential out, whatever its noun is.
fn rules_out_credential(name: &Name<'_>) -> bool {
    let after = byte_at(name.text, name.span.end);
    // A quoted `AWS::AppSync::ApiKey` is the name of a type, so what is assigned to it is no key.
    let is_type = name.before().ends_with(b"::") && matches!(after, b'"' | b'\'');
    let field = name.head().rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let first_word = words(field).next().unwrap_or_default();
    let is_derived = listed("encrypted hashed search", first_word) && !name.is_upper_case();
    let is_function = after == b'(' && listed(VERBS, first_word);
    // Helm charts restart a pod by an annotation such as `checksum/secret`.
    let domain = name.before().strip_suffix(b"/").and_then(|before| words(last_bytes(before, 16)).last());
    let is_digest = domain.into_iter().chain([name.qualifier()]).any(|it| listed("checksum digest fingerprint", it));
    is_type
        || is_derived
        || is_function
        || listed("mock fake dummy invalid", first_word)
        || is_digest
        || listed(HARMLESS_QUALIFIERS, name.qualifier())
        || is_client_side(name.whole())
}

/// Whether a bare `key` is the first field under a heading such as `api:`, the first argument of a call such as
/// `login(`, or is given bytes.
fn is_in_credential_section(name: &Name<'_>) -> bool {
    const HEADING_BYTES: usize = 64;
    const VALUE_OPENING_BYTES: usize = 32;
    let before = last_bytes(name.before(), HEADING_BYTES);
    let (letters, marks) = before.split_at(before.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1));
    let heading = words(letters).last().unwrap_or_default();
    let is_informative = listed("api auth credentials license encryption jwt", heading) || is_provider(heading);
    let after = near(name.text, name.span.end..name.span.end + VALUE_OPENING_BYTES, 0);
    is_informative && marks.iter().any(|mark| b":]{(".contains(mark))
        || marks.contains(&b'(') && listed("login authenticate client", heading)
        || mentions(before, &["\"jwt", "jwt:"])
        || mentions(after, &["byte(\"", "getbytes(\""])
}
