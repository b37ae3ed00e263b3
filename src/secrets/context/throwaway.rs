//! Recognises throwaway secrets: values that were made for a test, a developer's machine or an example.
//!
//! They get a warning, not a refusal. People also paste real credentials into tests and examples, so the file's purpose
//! is never enough by itself. The value must also be of a sort that a project makes for itself, such as its cookie
//! signing key or the password of its local database. A token in a provider's format is never a throwaway. Neither is a
//! private key. A random token in a test is one only if the test shows that it stays on this machine.

use std::ops::Range;

use super::hosts::Surroundings;
use super::purpose::{self, Purpose};
use super::role::is_provider;
use super::vocabulary::could_be_service;
use super::{Place, outline, unnamed, value};
use crate::secrets::bytes::{DOTTED, last_bytes, line_before, listed, mentions, words};
use crate::secrets::detectors::generic;
use crate::secrets::{Kind, jwt, randomness};

/// A name with one of these words holds a key with which the application signs or encrypts its own data.
const OWN_KEY_WORDS: &str = "jwt session cookie signing encryption encrypt hmac csrf salt pepper nextauth django flask \
    rails rocket devise fernet";
/// A name that has only these words, such as `SECRET_KEY_BASE` or `APP_KEY`, holds such a key too.
const PLAIN_KEY_WORDS: &str = "secret key base app auth admin token config default dev test";
/// Servers that projects run in a container beside the application.
const LOCAL_SERVERS: &str = "db database datasource postgres postgresql pg pgpassword mysql mariadb mssql sa sqlserver \
    mongo mongodb redis rabbitmq amqp minio elastic elasticsearch opensearch clickhouse influxdb neo keycloak ldap \
    meili meilisearch typesense grafana pgadmin localstack";
/// A name with one of these words holds the login of an account elsewhere.
const OUTSIDE_ACCOUNTS: &str = "smtp mail email imap ftp sftp vpn wifi proxy registry docker nexus keystore store";
/// An address at one of these beside a password is someone's own account.
const WEBMAIL: &[&str] = &["@gmail.", "@outlook.", "@hotmail.", "@yahoo.", "@icloud.", "@qq.", "@163."];
/// Beside a secret, these fields show that a service issued it together with an id.
const ISSUED_IDS: &str = "app_id appid app-id access_key accesskey access-key access_key_id client_id clientid";
/// The parts of a word that mark it as the name of a credential.
const CREDENTIAL_STEMS: &[&str] = &["key", "secret", "token", "pass", "pwd", "auth", "salt", "cred", "cookie"];
const LOCAL_LINKS: &[&str] = &["http://localhost", "https://localhost", "http://127.0.0.1"];
/// A test of a password's rules names its values with these words, as in `veryStrongPassword`.
const TRIAL_PASSWORD_WORDS: &str = "new very strong long weak password";
/// How many bytes before a value are searched for its name.
const NAME_BYTES: usize = 100;

/// Whether the secret of this `kind` at `span` was most likely made for a test, for development or for an example.
pub fn is_throwaway(place: &Place, text: &[u8], kind: Kind<'_>, span: &Range<usize>) -> bool {
    let is_issued_token =
        !generic::ALL.contains(&kind) || (kind == generic::SECRET && unnamed::has_unknown_prefix(text, span));
    if is_issued_token || kind == generic::PRIVATE_KEY {
        return false;
    }
    let value = &text[span.clone()];
    if kind == generic::JWT && jwt::has_expired(value) {
        return true;
    }
    let purpose = Purpose::of_value(place, text, span);
    if purpose.is_none() && (kind != generic::SECRET || !place.is_in_comment(text, span.start)) {
        return false;
    }
    let line = line_before(text, span.start);
    let section = purpose::top_level_heading(text, span.start).unwrap_or_default();
    let heading = outline::heading(text, span.start).map_or(&[][..], |(_, heading)| heading);
    if [place.path().as_bytes(), section, heading, line].into_iter().any(purpose::mentions_deployment) {
        return false;
    }
    let name = name_before(text, span.start);
    let candidate = Candidate { name, heading, value, surroundings: Surroundings::of(text, span) };
    // In a comment, a generator leaves an unused key of the application's own, and a programmer quotes sample JSON
    // or a link to their own machine.
    let Some(purpose) = purpose else {
        return candidate.is_own_key() || candidate.is_field_of_sample(line) || is_in_local_link(line);
    };
    match kind {
        generic::JWT => {
            purpose == Purpose::Test && !jwt::names_real_issuer(value) && !candidate.is_for_outside_system()
        }
        generic::PASSWORD => candidate.is_local_password(purpose),
        generic::URL_PASSWORD => !candidate.surroundings.name_real_server() && !candidate.is_near_production(),
        // In a CI job, a signing key most likely signs releases.
        generic::SECRET if purpose == Purpose::Ci && mentions(name, &["signing"]) => false,
        // Some services mark the tokens that work only in their sandbox, as in `access-sandbox-…`.
        generic::SECRET if mentions(value, &["-sandbox-"]) => true,
        generic::SECRET => candidate.is_own_key() || candidate.is_sample_token(purpose),
        generic::AUTHORIZATION => candidate.is_sample_token(purpose),
        _ => false,
    }
}

/// Whether a value is the `token` of a link to this machine. `line` is the text before it on its line.
fn is_in_local_link(line: &[u8]) -> bool {
    let link = last_bytes(line, NAME_BYTES).rsplit(|&byte| byte == b' ').next().unwrap_or_default();
    link.ends_with(b"?token=") && mentions(link, LOCAL_LINKS)
}

/// Returns the last name before `at` that has a word such as `key` or `password`. It is empty if there is none.
fn name_before(text: &[u8], at: usize) -> &[u8] {
    let own_line = last_bytes(line_before(text, at), NAME_BYTES);
    // A long value may stand alone on the line below its name.
    let before = if words(own_line).next().is_some() { own_line } else { last_bytes(&text[..at], NAME_BYTES) };
    before.rsplit(|&byte| !DOTTED.has(byte)).find(|name| mentions(name, CREDENTIAL_STEMS)).unwrap_or_default()
}

/// A secret that may be a throwaway, with the text around it that decides.
struct Candidate<'t> {
    /// The name that the value is assigned to. It may be empty, and so may `heading`.
    name: &'t [u8],
    /// The name of the map or section that holds the value.
    heading: &'t [u8],
    value: &'t [u8],
    surroundings: Surroundings<'t>,
}

impl Candidate<'_> {
    fn is_labelled(&self, test: impl Fn(&[u8]) -> bool) -> bool {
        words(self.name).chain(words(self.heading)).any(test)
    }

    fn is_for_local_server(&self) -> bool {
        self.is_labelled(|word| listed(LOCAL_SERVERS, word))
    }

    /// Whether the name, the heading or a host nearby ties the value to a system outside the project.
    fn is_for_outside_system(&self) -> bool {
        let is_outside =
            |word: &[u8]| listed(OUTSIDE_ACCOUNTS, word) || is_provider(word) && !listed(LOCAL_SERVERS, word);
        self.is_labelled(is_outside) || self.surroundings.name_real_server() || self.surroundings.mention(WEBMAIL)
    }

    /// Whether the value is a key that the project generates for itself, or for a server in a local container.
    fn is_own_key(&self) -> bool {
        let has_word_of = |list: &str| words(self.name).any(|word| listed(list, word));
        if has_word_of("api client consumer webhook") {
            return false;
        }
        // `SESSION_SECRET` is the application's own, while `SESSION_TOKEN` is a login somewhere else.
        let is_key = has_word_of("secret key salt pepper");
        if self.is_for_local_server() {
            return is_key && !self.is_for_outside_system();
        }
        let is_plain_name = words(self.name).all(|word| listed(PLAIN_KEY_WORDS, word))
            && has_word_of("secret app admin")
            && !words(self.heading).any(|word| could_be_service(word) && !listed("env php", word))
            && !self.surroundings.have_name(ISSUED_IDS);
        let is_under_framework = listed("rails django flask", self.heading) && !has_word_of("access");
        let is_own = is_key && (has_word_of(OWN_KEY_WORDS) || is_under_framework)
            || is_plain_name
            || mentions(self.name, &["secret_key_base"]);
        is_own && !self.is_labelled(is_provider)
    }

    fn is_local_password(&self, purpose: Purpose) -> bool {
        const SHORTEST_GENERATED: usize = 12;
        let is_generated = randomness::is_random(self.value)
            || self.value.len() >= SHORTEST_GENERATED && !randomness::is_words(self.value);
        let suits_purpose = match purpose {
            Purpose::ApiReference => true,
            Purpose::Test if self.has_name_of_trial_password() || self.may_be_hashed_password() => true,
            Purpose::Test | Purpose::Documentation => {
                !is_generated || self.is_for_local_server() || self.surroundings.name_local_server()
            }
            Purpose::Example | Purpose::Development | Purpose::SeedData | Purpose::Ci => {
                !is_generated || self.is_for_local_server()
            }
        };
        // Made-up accounts have addresses at the project's real domain too, but seldom a generated password.
        let is_real_account = is_generated && self.surroundings.have_real_email();
        suits_purpose && !is_real_account && !self.is_for_outside_system() && !self.is_near_production()
    }

    fn has_name_of_trial_password(&self) -> bool {
        words(self.name).count() > 1 && words(self.name).all(|word| listed(TRIAL_PASSWORD_WORDS, word))
    }

    /// Whether the value has the form of a SHA-1 or a SHA-512, which is how old test data stores its users' passwords.
    /// Generated passwords more often have 32 or 64 digits.
    fn may_be_hashed_password(&self) -> bool {
        matches!(self.value.len(), 40 | 128) && value::is_digest(self.value)
    }

    fn is_near_production(&self) -> bool {
        self.surroundings.mention(&["production", "staging"])
    }

    /// Whether the value is a token for the project's own API, in that API's seed data, tests or documentation.
    fn is_sample_token(&self, purpose: Purpose) -> bool {
        let is_variable = !self.name.is_empty() && !self.name.iter().any(u8::is_ascii_lowercase);
        let suits_purpose = match purpose {
            Purpose::SeedData => !self.has_name_of_issued_key(),
            // Its sample requests name the API's real server as a matter of course.
            Purpose::ApiReference => return !is_variable && !self.is_labelled(is_provider),
            Purpose::Documentation | Purpose::Test if is_variable => false,
            Purpose::Documentation => !self.has_name_of_issued_key() || self.surroundings.name_local_server(),
            Purpose::Test if self.has_name_of_issued_key() || mentions(self.name, &["api"]) => false,
            Purpose::Test => self.surroundings.mention(LOCAL_LINKS),
            Purpose::Example | Purpose::Development | Purpose::Ci => false,
        };
        suits_purpose && !self.is_for_outside_system()
    }

    /// Whether the name is one that people give to the key of someone else's API, such as `api_key` or `TIDES_TOKEN`.
    fn has_name_of_issued_key(&self) -> bool {
        let last_part = self.name.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
        let is_service = |word: &[u8]| could_be_service(word) && !mentions(word, CREDENTIAL_STEMS);
        mentions(last_part, &["apikey", "api_key", "api-key", "client"]) || words(last_part).any(is_service)
    }

    /// Whether the value is that of a JSON field such as `"access_token"`. `line` is the text before it on its line.
    fn is_field_of_sample(&self, line: &[u8]) -> bool {
        let is_quoted_name = memchr::memmem::find(line, &[b"\"", self.name, b"\""].concat()).is_some();
        let is_response_token = self.name.ends_with(b"access_token");
        is_quoted_name && (is_response_token || !self.has_name_of_issued_key() && !self.is_for_outside_system())
    }
}
