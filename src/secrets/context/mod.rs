//! Finds secrets that have no known prefix, going by the text around them.
//!
//! Each finder starts from a cue that the search has met, such as the `key` of `api_key`, and reads only a limited
//! amount of text around it.

mod arguments;
mod assignment;
mod columns;
mod commands;
mod defaults;
mod fields;
mod guess;
mod headers;
mod hosts;
mod lists;
mod literal;
mod name;
mod named;
mod nearby;
mod outline;
mod password;
mod place;
mod purpose;
mod role;
mod tables;
#[cfg(test)]
mod tests;
mod throwaway;
mod unnamed;
mod url;
mod value;
mod vocabulary;

use std::ops::Range;

use super::Kind;
pub use arguments::{
    call_password, client_key, key_argument, login_argument, pgpass_password, sql_password, typed_password,
};
pub use columns::inserted_secrets;
pub use commands::{command_password, piped_password};
pub use headers::{authorization, session_cookie};
pub use hosts::names_real_server;
pub use lists::{LONGEST_LIST, listed_values};
pub use named::{is_documented_sample, named_value};
pub use nearby::after_chinese_label;
pub use place::Place;
pub use purpose::has_deployment_heading;
pub use tables::{secrets_in_csv, secrets_in_drawn_tables};
pub use throwaway::is_throwaway;
pub use unnamed::unnamed_key;
pub use url::{dsn_password, oracle_password, secret_in_url};

/// A secret that one of these finders has recognised.
pub struct Found {
    pub kind: Kind<'static>,
    pub span: Range<usize>,
    /// Whether the evidence is weak. Any other finder's result for the same text replaces a guess.
    pub is_guess: bool,
}

impl Found {
    pub fn new(kind: Kind<'static>, span: Range<usize>) -> Self {
        Self { kind, span, is_guess: false }
    }

    fn guessed(kind: Kind<'static>, span: Range<usize>) -> Self {
        Self { kind, span, is_guess: true }
    }
}
