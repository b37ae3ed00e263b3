//! Tells from a file's path, a section's heading or a value's own words that it is for tests, development or an
//! example.

use std::ops::Range;

use super::Place;
use crate::secrets::bytes::{byte_at, last_bytes, listed, mentions, words};

/// In a path, or beside a value, these words mean that it belongs to a deployed system.
const DEPLOYED: &str = "prod production prd live staging stage uat release deploy deployment publish";
/// These folders and extensions describe infrastructure, where `dev` and `test` name environments that are deployed.
const INFRASTRUCTURE: &str = "tf tfvars terraform pulumi helm overlays inventory inventories vars environments";
const TEST_TOOLS: &str = "cypress playwright factories stubs cassettes";
const API_REFERENCES: &str = "openapi swagger asyncapi apib raml apidoc apidocs";
const DOCUMENTATION: &str = "doc docs documentation readme contributing guide guides tutorial tutorials";
const EXAMPLES: &str = "example examples sample samples dummy";
/// At the end of a file's name, or just before its extension, these mark a template, as in `config.yml.dist`.
const TEMPLATES: &str = "template tmpl dist default defaults";
const DEVELOPMENT: &str = "dev development develop devcontainer ddev lando localhost sandbox postman";
const SEED_DATA: &str = "seed seeds seeder seeders";
/// How far back the heading of a top-level section is sought.
const LONGEST_SECTION: usize = 8 << 10;

/// What a file or a section is for, if it is not for a deployed system.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Purpose {
    Test,
    /// The reference of the project's own HTTP API, with sample requests.
    ApiReference,
    Documentation,
    /// An example, or a template that users copy and fill in.
    Example,
    /// Settings or saved requests for a developer's machine.
    Development,
    /// A script that fills a new database with sample records.
    SeedData,
    /// The configuration of a CI service, which has real tokens as well as values for its tests.
    Ci,
}

impl Purpose {
    pub fn of_file(place: &Place) -> Option<Self> {
        let file_name = place.file_name();
        let is_template = file_name.rsplit('.').take(2).any(|part| listed(TEMPLATES, part.as_bytes()));
        if place.has_word_of(DEPLOYED) {
            None
        } else if place.is_ci_configuration() {
            Some(Self::Ci)
        } else if place.has_word_of(API_REFERENCES) || place.path().contains("api-docs/") {
            Some(Self::ApiReference)
        } else if place.has_word_of(DOCUMENTATION) {
            Some(Self::Documentation)
        } else if place.has_word_of(EXAMPLES) || is_template && !place.is_program() {
            Some(Self::Example)
        } else if place.has_word_of(INFRASTRUCTURE) {
            None
        } else if place.is_test() || place.has_word_of(TEST_TOOLS) {
            Some(Self::Test)
        } else if place.has_word_of(SEED_DATA) {
            Some(Self::SeedData)
        } else if place.has_word_of(DEVELOPMENT) || file_name == "launchSettings.json" || file_name.ends_with(".http") {
            Some(Self::Development)
        } else {
            place.has_word_of("ci travis").then_some(Self::Ci)
        }
    }

    /// Returns the purpose of the value at `span`: that of its file, or else `Development` if the value or its section
    /// says so.
    pub fn of_value(place: &Place, text: &[u8], span: &Range<usize>) -> Option<Self> {
        place.purpose().or_else(|| {
            let is_local = is_in_local_section(text, span.start) || says_it_is_local(&text[span.clone()]);
            let is_deployed = || place.has_word_of(DEPLOYED) || place.has_word_of(INFRASTRUCTURE);
            (is_local && !is_deployed()).then_some(Self::Development)
        })
    }
}

/// Whether `at` is in a top-level section such as YAML's `development:` or Python's `class TestConfig(Config):`.
fn is_in_local_section(text: &[u8], at: usize) -> bool {
    let heading = top_level_heading(text, at).unwrap_or_default();
    let heading = heading.strip_prefix(b"class ").unwrap_or(heading);
    let name = heading.split(|&byte| byte == b'(').next().unwrap_or_default();
    !name.contains(&b' ') && words(name).any(|word| listed("dev development test testing", word))
}

/// Whether `value` has a part such as `insecure` or `dev-only`, or only respells "password", as `P@ssw0rd123` does.
fn says_it_is_local(value: &[u8]) -> bool {
    const RESPELLINGS: &str = "pass password p@ssword p@ssw0rd passw0rd pa$$word pa$$w0rd";
    let is_padding = |byte: &u8| b"1234!$@#.".contains(byte);
    let start = value.iter().position(|byte| !is_padding(byte)).unwrap_or(0);
    let end = value.iter().rposition(|byte| !is_padding(byte)).map_or(0, |last| last + 1);
    listed(RESPELLINGS, &value[start..end]) || mentions(value, &["insecure", "dev-only", "dev_only", "development"])
}

/// Whether `text` has a word such as `production` or `staging`.
pub fn mentions_deployment(text: &[u8]) -> bool {
    words(text).any(|word| listed(DEPLOYED, word))
}

/// Whether one of `lines` is a heading that names a deployment, such as `production:`, `[live]` or `"staging": {`. No
/// value under it is a throwaway.
pub fn has_deployment_heading(lines: &str) -> bool {
    let is_heading = |line: &&[u8]| match line {
        [.., b':'] | [b'[', .., b']'] => true,
        [label @ .., b'{' | b'['] => matches!(label.trim_ascii_end(), [.., b':' | b'='] | [.., b'=', b'>']),
        _ => false,
    };
    lines.lines().map(|line| line.as_bytes().trim_ascii()).filter(is_heading).any(mentions_deployment)
}

/// Returns the nearest unindented line at or above `at`, without its colon, if it ends with one.
pub fn top_level_heading(text: &[u8], at: usize) -> Option<&[u8]> {
    let before = last_bytes(&text[..at], LONGEST_SECTION);
    let first_line = (before.len() == at).then_some(0);
    let mut line_starts = memchr::memrchr_iter(b'\n', before).map(|newline| newline + 1).chain(first_line);
    let line = &before[line_starts.find(|&start| byte_at(before, start).is_ascii_alphabetic())?..];
    line[..memchr::memchr(b'\n', line)?].trim_ascii_end().strip_suffix(b":")
}
