//! The rule `syntax`: a file that parsed still does, and has no key or declaration twice.

mod exempt;

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{cost, next_step, versions};
use crate::change::File;
use crate::config::Artifact;
use crate::rules::proportion::is_at_least_half;
use crate::rules::{Context, Fault, Place, Rule, file_kind};
use crate::syntax::{self, Cause, Language, Reading, Repeat, SyntaxError};

pub static RULE: Rule = Rule {
    id: "syntax",
    summary: "A file that no longer parses, or that newly has a key or a declaration twice.",
    manual: "It reads JSON, YAML, TOML, XML and about twenty programming languages. A file that was broken already \
             passes, and so does a template. An error that might be newer syntax gets a warning.\n\n\
             | Files | What is checked |\n\
             |---|---|\n\
             | JSON, JSON Lines, notebooks, YAML, TOML, XML, front matter | All of the syntax, and repeated keys |\n\
             | Python, JavaScript, TypeScript | All of the syntax, and repeated declarations, imports and keys |\n\
             | Vue, Svelte, HTML | Their scripts, and the end tags of containers such as `<div>` |\n\
             | Go, Rust, Java, Kotlin, Swift, C#, PHP, Dart, Ruby | Brackets and blocks, strings, comments, a `,` or \
             `;` missing at a line's end, and repeated declarations |\n\
             | C, C++, shell, Terraform, Gradle, CSS, SCSS, Less, Prisma, Protocol Buffers, Xcode projects | Brackets \
             or blocks, strings and comments |\n\n\
             An error is refused only if no version of the language could accept it. New test fixtures pass, and so \
             do new files in a dialect such as JSON with comments. A repeat passes if a comment for a linter allows \
             it, such as `eslint-disable no-dupe-keys`, `noqa: F811` or `@ts-expect-error`. No program is run.\n\n\
             Only changed files are parsed, at about 40 ms a megabyte of source code and 10 ms a megabyte of data. It \
             skips:\n\n\
             - Python, JavaScript, TypeScript and TOML over 1 MiB, JSON and XML over 16 MiB, and other files over 4 \
             MiB;\n\
             - files that nest too deep to parse quickly;\n\
             - new source files in a commit that adds more than 300 files, although `dwgit check --all` parses \
             those;\n\
             - in a range of 256 commits or more, files that parse at the end of the range or are no longer at that \
             path.\n\n\
             Fix the line that the refusal points at. To commit unfinished work, use `dwgit pause`.",
    lenient_in_wal_commit: true,
    check_file: Some(check),
    ..Rule::DEFAULT
};

/// At most this many repeats are reported for one file, since more usually have a single cause.
const MAX_REPEATS_SHOWN: usize = 5;

fn check(context: &Context<'_>, file: &File<'_>) -> Result<Vec<Fault>> {
    let Some(language) = Language::of_path(&file.path) else { return Ok(Vec::new()) };
    let is_valid = |text: &str| syntax::read(language, text) == Reading::Parses(Vec::new());
    if (!language.is_data() && cost::is_imported(context, file)?)
        || cost::is_fixed_later(context, file, RULE.id, is_valid)?
    {
        return Ok(Vec::new());
    }
    let Some(text) = versions::new_text(file)? else { return Ok(Vec::new()) };
    // `schema` parses an artifact's documents itself.
    if language.is_data() && context.policy.artifacts_where(&file.path, Artifact::holds_documents).next().is_some() {
        return Ok(Vec::new());
    }
    if file.old_text()?.is_some_and(|old| syntax::is_harmless_edit(language, old, text)) {
        return Ok(Vec::new());
    }
    let parsed_file = ParsedFile { context, file, language, text };
    match syntax::read(language, text) {
        Reading::Unread => Ok(Vec::new()),
        Reading::Parses(repeats) if repeats.is_empty() => Ok(Vec::new()),
        Reading::Parses(repeats) => parsed_file.new_repeats(repeats),
        Reading::Fails(error) => Ok(Vec::from_iter(parsed_file.new_error(&error)?)),
        Reading::TimedOut => {
            let help = "check it with the language's own tools";
            let fault =
                Fault::in_file(file.entry, "this file was not parsed, because it or another took over 3 seconds", help);
            Ok(vec![fault.keyed("time").only_warning()])
        }
    }
}

/// A file in which the parser found an error or a repeated name. The methods decide whether the change is to blame.
struct ParsedFile<'a> {
    context: &'a Context<'a>,
    file: &'a File<'a>,
    language: Language,
    text: &'a str,
}

impl ParsedFile<'_> {
    /// Parses the file's earlier versions.
    fn earlier_readings(&self) -> Result<Vec<Reading>> {
        let versions = versions::earlier(self.context, self.file)?;
        Ok(versions.iter().map(|version| syntax::read(self.language, &version.text)).collect())
    }

    /// Returns the fault for `error`, unless the file was broken before or is not meant to parse.
    fn new_error(&self, error: &SyntaxError) -> Result<Option<Fault>> {
        let Self { context, file, language, text } = *self;
        let cause =
            if error.cause == Cause::Dialect && exempt::has_no_dialects(file) { Cause::Damage } else { error.cause };
        let earlier = self.earlier_readings()?;
        let failed_as_badly = |reading: &Reading| match reading {
            Reading::Parses(_) => false,
            Reading::Fails(old) => old.cause >= error.cause,
            Reading::Unread | Reading::TimedOut => true,
        };
        if earlier.iter().any(failed_as_badly) || exempt::is_template(file, language, text, error.offset) {
            return Ok(None);
        }
        // `conflict-marker` names the cause better. Markers that were there while the file parsed are not the cause.
        let has_conflict =
            |text: &str| ["\n<<<<<<< ", "\n=======", "\n>>>>>>> "].iter().all(|marker| text.contains(marker));
        if has_conflict(text) && !file.earlier_blobs()?.iter().any(|old| has_conflict(&old.text)) {
            return Ok(None);
        }
        let is_test_input = exempt::is_test_input(file, language);
        let is_new = earlier.is_empty();
        if is_new && (is_test_input || cause == Cause::Dialect || self.has_failing_neighbours()?) {
            return Ok(None);
        }
        let title = language.name_in_messages();
        let message = match (cause, is_new) {
            (Cause::Unknown, _) => format!("this may not be valid {title}: {}", error.message),
            (_, true) => format!("this is not valid {title}: {}", error.message),
            (_, false) => format!("this is no longer valid {title}: {}", error.message),
        };
        let help = next_step::after("mend the syntax here or just above", context, file);
        let fault = Fault::in_file(file.entry, message, help).at(self.place(error.offset)).keyed("error");
        Ok(Some(Fault { advisory: cause != Cause::Damage || is_test_input, ..fault }))
    }

    /// Whether at least half of the similar files in this folder do not parse either, which suggests that they are not
    /// meant to.
    fn has_failing_neighbours(&self) -> Result<bool> {
        let neighbours = versions::neighbours(self.context, self.file)?;
        let fails = |text: &str| matches!(syntax::read(self.language, text), Reading::Fails(_));
        let failing = neighbours.iter().filter(|neighbour| fails(&neighbour.content.text)).count();
        Ok(failing > 0 && is_at_least_half(failing, neighbours.len()))
    }

    /// Returns a fault for each name that the change repeats.
    fn new_repeats(&self, mut repeats: Vec<Repeat>) -> Result<Vec<Fault>> {
        let Self { context, file, language, text } = *self;
        if exempt::is_test_input(file, language) || exempt::may_repeat_names(file, text) {
            return Ok(Vec::new());
        }
        // Bundles and minified code reuse names in ways that the lines do not show.
        if !language.is_data() && file_kind::is_generated(context, file, text)? {
            return Ok(Vec::new());
        }
        for reading in self.earlier_readings()? {
            match reading {
                Reading::Parses(old) => retain_newly_repeated(&mut repeats, &old),
                _ => self.retain_on_added_lines(&mut repeats)?,
            }
        }
        let meant = exempt::places_of_meant_repeats(text);
        repeats.retain(|repeat| !meant.iter().any(|place| place.contains(&repeat.offset)));
        let mut names = HashSet::new();
        repeats.retain(|repeat| names.insert(repeat.name.clone()));
        repeats.iter().take(MAX_REPEATS_SHOWN).map(|repeat| self.fault_of(repeat)).collect()
    }

    fn retain_on_added_lines(&self, repeats: &mut Vec<Repeat>) -> Result<()> {
        let added = self.file.added_lines()?;
        let is_added = |offset: usize| {
            let first_to_reach_it = added.partition_point(|line| line.span().end < offset);
            added.get(first_to_reach_it).is_some_and(|line| line.start <= offset)
        };
        repeats.retain(|repeat| is_added(repeat.offset) || is_added(repeat.first));
        Ok(())
    }

    fn fault_of(&self, repeat: &Repeat) -> Result<Fault> {
        let first = self.file.line_at(repeat.first)?.number;
        // The message leaves out the name, which the report's excerpt shows. A key may be a secret, and masking may
        // only recognise it together with the rest of its line.
        let message = if self.language.is_data() {
            format!("this key is already set on line {first}")
        } else {
            format!("this name is already defined on line {first}")
        };
        let help = next_step::after("keep one of the two, or join them", self.context, self.file);
        Ok(Fault::in_file(self.file.entry, message, help)
            .at(self.place(repeat.offset))
            .keyed(format!("repeat {}", repeat.name)))
    }

    /// Returns the character at `offset`, or the last one of the file.
    fn place(&self, offset: usize) -> Place {
        let start = self.text.floor_char_boundary(offset.min(self.text.trim_end().len().saturating_sub(1)));
        Place::Span(start..self.text.ceil_char_boundary(start + 1))
    }
}

/// Keeps the repeats of those names that `old` repeats less often.
fn retain_newly_repeated(repeats: &mut Vec<Repeat>, old: &[Repeat]) {
    let mut surplus: HashMap<String, isize> = HashMap::new();
    for repeat in repeats.iter() {
        *surplus.entry(repeat.name.clone()).or_default() += 1;
    }
    for repeat in old {
        *surplus.entry(repeat.name.clone()).or_default() -= 1;
    }
    repeats.retain(|repeat| surplus[&repeat.name] > 0);
}
