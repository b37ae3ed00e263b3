//! Hides secrets in text that is shown to the user.
//!
//! The text beside a secret is often secret too: an AWS key's other half, or a password too plain for any detector.
//! So a line that holds a secret shows no other value, and the lines around it show nothing that looks like a key.

mod copies;
#[cfg(test)]
mod tests;
mod values;

use std::ops::Range;

use super::Secret;
use super::bytes::each_line;
pub(super) use copies::with_copies;
use values::Value;

/// This text replaces a secret, whatever its length.
pub const MASK: &str = "********";

/// A line is near a secret if no more than this many line breaks and bytes lie between them.
const NEAR_LINES: usize = 3;
const NEAR_BYTES: usize = 1000;
/// How much of a long line is read on each side of the part that is shown.
const CONTEXT: usize = 512;

/// What a text is made of, which decides whether a plain word is a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Writing {
    /// The text is a file or a program's output, where any word may be a password.
    Data,
    /// The text is a message or a note, which is useless if its plain words are hidden.
    Sentences,
}

/// The parts of a text that may not be shown: ascending, and apart from each other.
#[derive(Debug, Default)]
pub struct Hidden(Vec<Range<usize>>);

impl Hidden {
    /// Works out what to hide when all of `text` is shown. `secrets` is what `Scanner::secrets_to_hide` returned for it.
    pub fn in_text(text: &str, secrets: &[Secret<'_>], writing: Writing) -> Self {
        let lines = each_line(text.as_bytes(), 0..text.len());
        Self::merged(lines.flat_map(|line| hidden_in(text, line.clone(), line, secrets, writing)).collect())
    }

    /// Works out what to hide when only the part `shown` of `line` is shown. The cost does not grow with the line.
    pub fn in_excerpt(text: &str, line: Range<usize>, shown: Range<usize>, secrets: &[Secret<'_>]) -> Self {
        let start = text.floor_char_boundary(shown.start.saturating_sub(CONTEXT)).max(line.start);
        let end = text.floor_char_boundary(shown.end + CONTEXT).min(line.end);
        Self::merged(hidden_in(text, line, start..end, secrets, Writing::Data))
    }

    /// Hides all of `range`.
    pub fn whole(range: Range<usize>) -> Self {
        Self(Vec::from([range]))
    }

    fn merged(mut spans: Vec<Range<usize>>) -> Self {
        spans.sort_by_key(|span| span.start);
        let mut merged: Vec<Range<usize>> = Vec::new();
        for span in spans {
            match merged.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => merged.push(span),
            }
        }
        Self(merged)
    }

    fn overlapping(&self, range: &Range<usize>) -> &[Range<usize>] {
        let later = &self.0[self.0.partition_point(|span| span.end <= range.start)..];
        &later[..later.partition_point(|span| span.start < range.end)]
    }

    /// Returns `range`, grown so that neither of its ends cuts a hidden part in two.
    pub fn widened(&self, range: Range<usize>) -> Range<usize> {
        match self.overlapping(&range) {
            [] => range,
            spans => range.start.min(spans[0].start)..range.end.max(spans[spans.len() - 1].end),
        }
    }

    /// Returns `text[range]`, with [`MASK`] for each hidden part.
    pub fn show(&self, text: &str, range: Range<usize>) -> String {
        if range.is_empty() {
            return String::new();
        }
        let mut shown = String::new();
        let mut at = range.start;
        for span in self.overlapping(&range) {
            shown.push_str(&text[at..span.start.max(at)]);
            shown.push_str(MASK);
            at = span.end.min(range.end);
        }
        shown + &text[at..range.end]
    }

    /// Works like [`Self::show`] for all of `text`, but it keeps every line break, even those inside a secret.
    pub fn show_each_line(&self, text: &str) -> String {
        let show_line = |line: Range<usize>| {
            let end = line.start + text[line.clone()].trim_end_matches(['\r', '\n']).len();
            self.show(text, line.start..end) + &text[end..line.end]
        };
        each_line(text.as_bytes(), 0..text.len()).map(show_line).collect()
    }

    /// Returns `message`, with what it quotes from `text[range]` masked as it is there.
    pub fn mask_quotations(&self, message: &str, text: &str, range: Range<usize>) -> String {
        let mask = |quotation: &str| match text[range.clone()].find(quotation) {
            Some(at) => self.show(text, range.start + at..range.start + at + quotation.len()),
            None => quotation.to_owned(),
        };
        let mut message = message.to_owned();
        for quote in ["`", "\"", "'"] {
            let mut parts: Vec<String> = message.split(quote).map(str::to_owned).collect();
            // An apostrophe makes it unknown which parts are inside quotes, so all between two marks are tried.
            for index in 1..parts.len().saturating_sub(1) {
                parts[index] = mask(&parts[index]);
            }
            message = parts.join(quote);
        }
        message
    }
}

/// Returns what to hide in `part`, which is all or some of `line`.
fn hidden_in(
    text: &str,
    line: Range<usize>,
    part: Range<usize>,
    secrets: &[Secret<'_>],
    writing: Writing,
) -> Vec<Range<usize>> {
    let (earlier, later) = secrets.split_at(secrets.partition_point(|secret| secret.span.end <= line.start));
    let holds_secret = later.first().is_some_and(|secret| secret.span.start < line.end);
    let is_short = |gap: Range<usize>| gap.len() <= NEAR_BYTES && text[gap].matches('\n').count() <= NEAR_LINES;
    let last_character = line.start + text[line.clone()].trim_end().len();
    let is_near = holds_secret
        || earlier.last().is_some_and(|secret| is_short(secret.span.end..line.start))
        || later.first().is_some_and(|secret| is_short(last_character..secret.span.start));
    if !is_near {
        return Vec::new();
    }

    let later = &later[later.partition_point(|secret| secret.span.end <= part.start)..];
    let inside = later.iter().map(|secret| secret.span.clone()).take_while(|span| span.start < part.end);
    let mut hidden: Vec<_> = inside.collect();
    let mut bytes = text.as_bytes()[part.clone()].to_vec();
    for span in &hidden {
        bytes[span.start.saturating_sub(part.start)..span.end.min(part.end) - part.start].fill(values::SECRET);
    }
    let is_hidden = |value: &Value<'_>| match writing {
        _ if value.may_be_credential() => true,
        Writing::Data => holds_secret && !value.is_too_plain_to_hide(),
        Writing::Sentences => holds_secret && !value.is_word_of_sentence(),
    };
    let values = values::on_line(&bytes).into_iter().filter(is_hidden);
    hidden.extend(values.map(|value| part.start + value.span.start..part.start + value.span.end));
    hidden
}
