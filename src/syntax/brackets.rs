//! Checks that the brackets in source code pair up, and finds the one that is most likely wrong if they do not.

use super::{SyntaxError, first_word, starts_line};

pub const PAIRS: [[u8; 2]; 3] = [*b"{}", *b"()", *b"[]"];

/// Whether `bytes` has different numbers of the `opening` and the `closing` bracket.
pub fn is_uneven(bytes: &[u8], [opening, closing]: [u8; 2]) -> bool {
    memchr::memchr_iter(opening, bytes).count() != memchr::memchr_iter(closing, bytes).count()
}

#[derive(Clone, Copy)]
struct Bracket {
    offset: usize,
    /// The indentation of the statement that the bracket is in.
    indentation: usize,
}

/// Two matching brackets, of which the closing one starts a line and is indented differently from the opening one. When
/// a bracket is missing, the count only goes wrong at the end of the file, but such a pair shows where it is missing.
#[derive(Clone, Copy)]
struct Misaligned {
    opening: Bracket,
    closing: Bracket,
}

impl Misaligned {
    fn closes_too_deep(self) -> bool {
        self.closing.indentation > self.opening.indentation
    }
}

/// Checks that the brackets pair up in `code`, which is `text` without its comments and literals. Where a bracket
/// stands for a word of `text`, such as `end`, an error names that word.
pub fn check(code: &[u8], text: &str) -> Result<(), SyntaxError> {
    let token_at = |at: usize| {
        let rest = &text.as_bytes()[at..];
        String::from_utf8_lossy(&rest[..first_word(rest).len().max(1)])
    };
    let never_closed = |at: usize| SyntaxError::damage(at, format!("this `{}` is never closed", token_at(at)));
    let closes_nothing = |at: usize| SyntaxError::damage(at, format!("this `{}` closes nothing", token_at(at)));
    let error_for_pair = |pair: Misaligned| {
        if pair.closes_too_deep() { closes_nothing(pair.closing.offset) } else { never_closed(pair.opening.offset) }
    };
    let mut open: Vec<Bracket> = Vec::new();
    // This is the first misaligned pair that could explain an error further on.
    let mut suspect: Option<Misaligned> = None;
    let mut indentation = indentation_of(code);
    for (offset, &byte) in code.iter().enumerate() {
        match byte {
            b'\n' => indentation = indentation_of(&code[offset + 1..]),
            b'{' | b'(' | b'[' => open.push(Bracket { offset, indentation }),
            b'}' | b')' | b']' => {
                let Some(opening) = open.pop() else {
                    return Err(suspect
                        .filter(|pair| pair.closes_too_deep())
                        .map_or(closes_nothing(offset), error_for_pair));
                };
                let pair = Misaligned { opening, closing: Bracket { offset, indentation } };
                if !PAIRS.contains(&[code[opening.offset], byte]) {
                    let inner = suspect.filter(|inner| inner.opening.offset > opening.offset);
                    let closes_outer_bracket =
                        open.last().is_some_and(|outer| PAIRS.contains(&[code[outer.offset], byte]));
                    let error_here =
                        if closes_outer_bracket { never_closed(opening.offset) } else { closes_nothing(offset) };
                    return Err(inner.map_or(error_here, error_for_pair));
                }
                if byte == b'}' && starts_line(code, offset) {
                    if indentation != opening.indentation {
                        suspect = suspect.or(Some(pair));
                    } else {
                        // The enclosing block lines up, so a misaligned pair inside it was only a matter of style.
                        suspect = suspect.filter(|earlier| earlier.opening.offset < opening.offset);
                    }
                }
                if open.is_empty() {
                    suspect = suspect.filter(|pair| pair.closes_too_deep());
                }
                // In a signature that spans several lines, the `{` after the `)` counts as indented like the first
                // line.
                indentation = opening.indentation;
            }
            _ => {}
        }
    }
    match open.last() {
        None => Ok(()),
        Some(last) => {
            Err(suspect.filter(|pair| !pair.closes_too_deep()).map_or(never_closed(last.offset), error_for_pair))
        }
    }
}

pub fn indentation_of(line: &[u8]) -> usize {
    line.iter().take_while(|byte| b" \t".contains(byte)).count()
}

/// Counts the open brackets in code that is read a line at a time.
#[derive(Default)]
pub struct Depth {
    /// How many brackets are open at the end of the last line.
    pub open: usize,
    /// The fewest that were open at any point of that line.
    pub fewest_in_line: usize,
}

impl Depth {
    pub fn read(&mut self, line: &[u8]) {
        self.fewest_in_line = self.open;
        for &byte in line {
            self.open = self.open.saturating_add_signed(CHANGE_IN_DEPTH[usize::from(byte)].into());
            self.fewest_in_line = self.fewest_in_line.min(self.open);
        }
    }
}

/// Says for each byte whether it opens a bracket (1) or closes one (-1). Unlike a `match`, a table needs no branch.
static CHANGE_IN_DEPTH: [i8; 256] = {
    let mut table = [0; 256];
    (table[b'(' as usize], table[b'[' as usize], table[b'{' as usize]) = (1, 1, 1);
    (table[b')' as usize], table[b']' as usize], table[b'}' as usize]) = (-1, -1, -1);
    table
};
