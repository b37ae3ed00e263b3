//! Runs the finders over some lines of a text. A finder is a function that recognises one form of secret, and most
//! start from an anchor: a token's prefix, or a word such as `key`.
//!
//! Scanning a few lines gives the same secrets as scanning the whole text. A finder's answer depends only on the text
//! and on where its anchor is, the anchor lies a bounded way before the secret, and the secret lies within one line.
//! Private keys and blocks of base64 span lines, so their finders start from any of those lines. The exception is a key
//! in wrapped DER, which is found only from its first line.

use std::ops::Range;

use super::anchors::{self, AnchorKind, Cue};
use super::bytes::{each_line, whole_lines};
use super::claims::{self, Claim, Rank};
use super::context::{self, Found, LONGEST_LIST, Place};
use super::detectors::{GOOGLE_API_KEY, generic};
use super::waiver::Waivers;
use super::wrapped::{self, Contents};
use super::{CustomDetector, LowRisk, Secret, encoding, firebase, jwt, prefixed, private_key, utf16};

/// The furthest that an anchor lies before its secret, unless it heads a list or the rows of an `INSERT`.
const ANCHOR_REACH: usize = 320;
/// Base64 inside base64 is decoded, up to this many layers.
const MOST_LAYERS_OF_BASE64: usize = 2;

/// Returns the secrets of `text` that touch `regions`, in order.
pub fn secrets<'a>(custom: &'a [CustomDetector], path: &str, text: &str, regions: &[Range<usize>]) -> Vec<Secret<'a>> {
    let mut secrets = secrets_as_written(custom, path, text, regions);
    for run in utf16::runs(text.as_bytes(), regions) {
        let characters = utf16::characters(&text.as_bytes()[run.clone()]);
        let found = secrets_as_written(custom, path, &characters, std::slice::from_ref(&(0..characters.len())));
        let found = found.into_iter().map(|secret| Secret { span: utf16::span_in_text(&run, secret.span), ..secret });
        secrets.extend(found.filter(|secret| touches(regions, &secret.span)));
    }
    secrets.sort_by_key(|secret| secret.span.start);
    secrets.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    secrets
}

/// Works like [`secrets`], but it does not decode UTF-16.
fn secrets_as_written<'a>(
    custom: &'a [CustomDetector],
    path: &str,
    text: &str,
    regions: &[Range<usize>],
) -> Vec<Secret<'a>> {
    let custom: Vec<_> = custom.iter().filter(|detector| detector.applies_to(path, text)).collect();
    let search = Search { custom: &custom, place: &Place::new(path), text, depth: 0 };
    let mut secrets = search.secrets(regions);
    // A source file's inline tests, where the rules are laxer, are sought only once a secret has been found.
    if !secrets.is_empty()
        && let Some(tests_start) = search.place.start_of_inline_tests(text.as_bytes())
    {
        let as_tests = Search { place: &Place::of_inline_tests(path), ..search }.secrets(regions);
        secrets.retain(|secret| secret.span.start < tests_start);
        secrets.extend(as_tests.into_iter().filter(|secret| secret.span.start >= tests_start));
    }
    secrets
}

struct Search<'a, 't> {
    custom: &'t [&'a CustomDetector],
    place: &'t Place<'t>,
    text: &'t str,
    /// How many layers of base64 were decoded to get `text`.
    depth: usize,
}

impl<'a> Search<'a, '_> {
    fn secrets(&self, regions: &[Range<usize>]) -> Vec<Secret<'a>> {
        let text = self.text.as_bytes();
        let mut waivers = Waivers::new(text);
        let secret = |claim: Claim<'a>| {
            let low_risk = self.low_risk(&claim);
            let Claim { kind, span, rank, .. } = claim;
            let waived = if rank == Rank::PrivateKey {
                let armour = private_key::armour(text, &span);
                [armour.start, span.start, span.end - 1, armour.end].iter().any(|&at| waivers.cover(at))
            } else {
                waivers.cover(span.start)
            };
            Secret { kind, span, waived, low_risk }
        };
        self.claims(regions).into_iter().filter(|claim| touches(regions, &claim.span)).map(secret).collect()
    }

    fn low_risk(&self, Claim { kind, span, rank, .. }: &Claim<'_>) -> Option<LowRisk> {
        let text = self.text.as_bytes();
        if kind.id == GOOGLE_API_KEY {
            return firebase::is_client_key(self.place.path(), text, span).then_some(LowRisk::FirebaseClientKey);
        }
        // Encoded text has names and hosts of its own, which the text around it does not show.
        let is_encoded_text = match rank {
            Rank::Base64 => encoding::decode_base64(&text[span.clone()]).is_some_and(|it| str::from_utf8(&it).is_ok()),
            _ => *rank == Rank::Base64Block,
        };
        (!is_encoded_text && context::is_throwaway(self.place, text, *kind, span)).then_some(LowRisk::Throwaway)
    }

    fn claims(&self, regions: &[Range<usize>]) -> Vec<Claim<'a>> {
        let text = self.text.as_bytes();
        let mut claims = Vec::new();
        // These record how far the search for private keys and the decoding have got, so that no text is read twice.
        let mut keys_searched = 0;
        let mut decoded = 0;
        for lines in joined(text, regions) {
            let headers = private_key::search_start(text, lines.start, keys_searched)..lines.end;
            keys_searched = lines.end;
            let keys = private_key::find_all(text, headers);
            claims.extend(keys.map(|span| Claim::new(generic::PRIVATE_KEY, span, Rank::PrivateKey)));
            for run in wrapped::runs(text, lines.clone()) {
                let token = context::unnamed_key(self.place, text, run.clone());
                claims.extend(token.and_then(|found| self.in_context(found)));
                if self.depth < MOST_LAYERS_OF_BASE64 {
                    claims.extend(self.decode(run, &mut decoded));
                }
            }
            self.claim_within(lines, &mut claims);
        }
        claims::winners(claims)
    }

    /// Adds the claims that lie within one of `lines`.
    fn claim_within(&self, lines: Range<usize>, claims: &mut Vec<Claim<'a>>) {
        let text = self.text.as_bytes();
        for &detector in self.custom {
            let spans = detector.find_all(self.text, lines.clone());
            claims.extend(spans.into_iter().map(|span| Claim::new(detector.kind(), span, Rank::Custom)));
        }
        anchors::search(
            text,
            lines.start.saturating_sub(LONGEST_LIST + ANCHOR_REACH)..lines.end,
            |anchor_kind, anchor| {
                let is_on_lines =
                    |claim: &Claim| lines.contains(&claim.span.start) && self.text.get(claim.span.clone()).is_some();
                let listed = match anchor_kind {
                    AnchorKind::Cue(Cue::Keyword) => context::listed_values(self.place, text, anchor.clone()),
                    AnchorKind::Cue(Cue::Rows) => context::inserted_secrets(self.place, text, anchor.clone()),
                    _ => Vec::new(),
                };
                claims.extend(listed.into_iter().filter_map(|found| self.in_context(found)).filter(is_on_lines));
                let reach = anchor.start + ANCHOR_REACH;
                if reach >= lines.start {
                    let is_in_reach = |claim: &Claim| is_on_lines(claim) && claim.span.start <= reach;
                    claims.extend(self.run_finder(anchor_kind, anchor).filter(is_in_reach));
                }
            },
        );

        claims.extend(context::secrets_in_csv(self.place, text, lines.clone()).into_iter().map(Claim::from));
        claims.extend(context::secrets_in_drawn_tables(self.place, text, lines.clone()).into_iter().map(Claim::from));
        if self.place.is_pgpass() {
            let found = each_line(text, lines).filter_map(|line| context::pgpass_password(self.place, text, line));
            claims.extend(found.map(Claim::from));
        }
    }

    /// Runs the finder that belongs to the anchor at `anchor`.
    fn run_finder(&self, anchor_kind: AnchorKind, anchor: Range<usize>) -> Option<Claim<'a>> {
        let (place, text) = (self.place, self.text.as_bytes());
        let found = match anchor_kind {
            AnchorKind::Prefix(detector, shape) => {
                let span = prefixed::find(shape, text, anchor.clone())?;
                // Tests of a scanner or a logger are full of tokens that someone typed.
                if prefixed::is_typed_by_hand(&text[span.clone()]) && place.is_test_program() {
                    return None;
                }
                return Some(Claim { prefix_length: anchor.len(), ..Claim::new(detector.kind, span, Rank::Format) });
            }
            AnchorKind::Cue(Cue::Jwt) => {
                return Some(Claim::new(generic::JWT, jwt::find(text, anchor.start)?, Rank::Format));
            }
            AnchorKind::Cue(Cue::Keyword) => context::named_value(place, text, anchor),
            AnchorKind::Cue(Cue::ChineseLabel) => context::after_chinese_label(place, text, anchor),
            AnchorKind::Cue(Cue::Scheme) => context::authorization(place, text, anchor),
            AnchorKind::Cue(Cue::Url) => context::secret_in_url(place, text, anchor.end),
            AnchorKind::Cue(Cue::Dsn) => context::dsn_password(place, text, anchor.start),
            AnchorKind::Cue(Cue::Oracle) => context::oracle_password(place, text, anchor.end),
            AnchorKind::Cue(Cue::Cookie) => context::session_cookie(text, anchor.end + 1),
            AnchorKind::Cue(Cue::KeyField) => {
                private_key::private_field(text, anchor).map(|span| Found::new(generic::PRIVATE_KEY, span))
            }
            AnchorKind::Cue(Cue::KeyCall) => context::key_argument(place, text, anchor.end),
            AnchorKind::Cue(Cue::Command) => context::command_password(place, text, anchor.start),
            AnchorKind::Cue(Cue::PasswordCall) => context::call_password(place, text, anchor.end),
            AnchorKind::Cue(Cue::FormCall) => context::typed_password(place, text, anchor.end),
            AnchorKind::Cue(Cue::Sql) => context::sql_password(place, text, anchor.end),
            AnchorKind::Cue(Cue::Pipe) => context::piped_password(place, text, anchor.start),
            AnchorKind::Cue(Cue::Client) => context::client_key(place, text, anchor.end),
            AnchorKind::Cue(Cue::Login) => context::login_argument(place, text, anchor.end),
            AnchorKind::Cue(Cue::Rows) => None,
        };
        self.in_context(found?)
    }

    /// Turns `found` into a claim, unless it is only an example in documentation.
    fn in_context(&self, found: Found) -> Option<Claim<'a>> {
        let is_sample = context::is_documented_sample(self.place, self.text.as_bytes(), &found);
        (!is_sample).then(|| Claim::from(found))
    }

    /// Claims the base64 at `run` if it encodes a secret, as that kind of secret. `decoded` is how far decoding has
    /// got.
    fn decode(&self, run: Range<usize>, decoded: &mut usize) -> Option<Claim<'a>> {
        if run.start < *decoded {
            return None;
        }
        let (kind, span) = match wrapped::contents(self.text.as_bytes(), run.clone())? {
            Contents::PrivateKey(span) => (generic::PRIVATE_KEY, span),
            Contents::Text(text, span) => {
                *decoded = span.end;
                let inner = Search { text: &text, depth: self.depth + 1, ..*self };
                let claims = inner.claims(std::slice::from_ref(&(0..text.len())));
                (claims.iter().min_by_key(|claim| claim.rank)?.kind, span)
            }
        };
        let rank = if span == run { Rank::Base64 } else { Rank::Base64Block };
        Some(Claim::new(kind, span, rank))
    }
}

/// Widens `regions` to whole lines. Close ones are joined, since the search starts before each and would read text
/// twice.
fn joined(text: &[u8], regions: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut joined: Vec<Range<usize>> = Vec::new();
    for region in regions {
        let region = region.start.max(joined.last().map_or(0, |last| last.end))..region.end.min(text.len());
        if region.is_empty() {
            continue;
        }
        let lines = whole_lines(text, region);
        match joined.last_mut() {
            Some(last) if lines.start <= last.end + ANCHOR_REACH => last.end = lines.end,
            _ => joined.push(lines),
        }
    }
    joined
}

fn touches(regions: &[Range<usize>], span: &Range<usize>) -> bool {
    let later = &regions[regions.partition_point(|region| region.end <= span.start)..];
    later.iter().take_while(|region| region.start < span.end).any(|region| !region.is_empty())
}
