//! Defines findings and verdicts. A finding is a fault that no waiver covers, with every secret in it masked.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::Result;
use bstr::{BString, ByteSlice};
use schemars::JsonSchema;
use serde::Serialize;

use crate::change::File;
use crate::config::Fingerprint;
use crate::git::Id;
use crate::rules::{Context, Fault, Fix, Place, Rule};
use crate::secrets::{Hidden, MASK, Secret, is_secret_file};
use crate::text::printable;

/// An excerpt shows this many bytes on each side of a fault, and at most twice as many of the fault itself. A minified
/// line can be megabytes long.
const EXCERPT_MARGIN: usize = 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// A part of the line that holds the fault, with secrets masked and control characters escaped.
#[derive(Debug, Clone)]
pub struct Excerpt {
    pub text: String,
    /// The bytes of `text` that are at fault.
    pub highlight: Range<usize>,
    /// Whether the start of the line was left out.
    pub starts_mid_line: bool,
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub detector: Option<String>,
    pub severity: Severity,
    pub path: Option<String>,
    pub line: Option<usize>,
    pub commit: Option<Id>,
    pub message: String,
    pub help: String,
    /// How to fix the finding. The paths in its steps are not masked, so print them only through `Console::safe`.
    pub fix: Fix,
    pub fingerprint: Fingerprint,
    pub excerpt: Option<Excerpt>,
    /// Whether the rule could not check the line, rather than finding a fault in it.
    pub(super) is_unchecked: bool,
    /// The path without masking, for looking the file up again.
    pub(super) raw_path: Option<BString>,
    /// A fingerprint without the path, so that it stays the same after a rename.
    pub(super) identity: Fingerprint,
}

impl Finding {
    pub(super) fn new(
        context: &Context<'_>,
        rule: &'static Rule,
        severity: Severity,
        fault: Fault,
        fingerprint: Fingerprint,
    ) -> Self {
        let mask = |text: &str| context.policy.scanner.mask(text).into_owned();
        Self {
            rule,
            severity,
            detector: fault.detector,
            path: fault.path.as_ref().map(|path| mask(&path.to_str_lossy())),
            line: None,
            commit: context.change.commit_id(),
            message: mask(&fault.message),
            help: mask(&fault.help),
            fix: Fix {
                steps: fault.fix.steps,
                alternatives: fault.fix.alternatives.iter().map(|text| mask(text)).collect(),
            },
            fingerprint,
            excerpt: None,
            is_unchecked: fault.is_unchecked,
            raw_path: fault.path,
            identity: Fingerprint::of(rule.id, b"", &fault.key),
        }
    }

    /// Sets the finding's line number and excerpt. `secrets` lists all secrets in the file and their copies.
    pub(super) fn locate(&mut self, file: &File<'_>, place: &Place, secrets: &[Secret<'_>]) -> Result<()> {
        let (line, span) = match place {
            Place::Whole => return Ok(()),
            Place::Span(span) => (file.line_at(span.start)?, span.clone()),
            Place::Line(number) => {
                let line = file.line(*number)?;
                let end = line.span().end;
                let after_indentation = end - line.text.trim_start().len();
                (line, after_indentation..end)
            }
        };
        self.line = Some(line.number);
        let Some(text) = file.text()? else { return Ok(()) };
        let within_line = |offset: usize| text.floor_char_boundary(offset.clamp(line.start, line.span().end));
        let fault = within_line(span.start)..within_line(span.end.min(span.start + 2 * EXCERPT_MARGIN));
        let shown = within_line(fault.start.saturating_sub(EXCERPT_MARGIN))..within_line(fault.end + EXCERPT_MARGIN);
        let is_secret_file = is_secret_file(&file.path);
        let hidden = if is_secret_file {
            Hidden::whole(line.span())
        } else {
            Hidden::in_excerpt(text, line.span(), shown.clone(), secrets)
        };
        let (fault, shown) = (hidden.widened(fault), hidden.widened(shown));
        // The message or the help may quote a value that is recognisable as a secret only from the text around it.
        for prose in [&mut self.message, &mut self.help] {
            *prose = hidden.mask_quotations(prose, text, shown.clone());
            let first_shown = secrets.partition_point(|secret| secret.span.end <= shown.start);
            for secret in secrets[first_shown..].iter().take_while(|secret| secret.span.start < shown.end) {
                *prose = prose.replace(&text[secret.span.clone()], MASK);
            }
        }
        if is_secret_file {
            return Ok(());
        }

        let render = |range: Range<usize>| printable(&hidden.show(text, range));
        let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" };
        let starts_mid_line = shown.start > line.start;
        let before = ellipsis(starts_mid_line).to_owned() + &render(shown.start..fault.start);
        let faulty = render(fault.clone());
        let after = render(fault.end..shown.end) + ellipsis(shown.end < line.span().end);
        let highlight = before.len()..before.len() + faulty.len();
        self.excerpt = Some(Excerpt { text: format!("{before}{faulty}{after}"), highlight, starts_mid_line });
        Ok(())
    }
}

/// The result of judging one or more changes.
#[derive(Debug, Clone, Default)]
pub struct Verdict {
    /// How many commits were judged.
    pub commits: usize,
    /// How many files were judged.
    pub files: usize,
    pub findings: Vec<Finding>,
    /// How many faults were waived, by rule id.
    pub waived: BTreeMap<&'static str, usize>,
    /// One masked note for each fault that is covered by a waiver which the change itself adds.
    pub new_waivers: BTreeSet<String>,
}

impl Verdict {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn refuses(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// Adds the counts and findings of `other` to this verdict.
    pub fn absorb(&mut self, other: Self) {
        self.commits += other.commits;
        self.files += other.files;
        self.findings.extend(other.findings);
        self.new_waivers.extend(other.new_waivers);
        for (rule, number) in other.waived {
            *self.waived.entry(rule).or_default() += number;
        }
    }
}
