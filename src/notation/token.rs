//! Cuts text into cells. Of the gap between two cells, little matters but whether it is like the others.

/// Room for the most queens as pairs, and for all solutions of N = 15 in one bracket.
pub const MOST_TOKENS: usize = 4 * super::MOST_QUEENS as usize;
/// `@` is how our own drawings show a queen that was placed beforehand.
pub const QUEENS: [char; 6] = ['Q', 'q', '@', '♛', '♕', '👑'];

const BARS: [char; 4] = ['|', '│', '┃', '║'];
/// What stands where a column might, and is none: `-1`, `2.5`, `NaN`.
pub const SLIP: Cell = Cell::Mark(char::REPLACEMENT_CHARACTER);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Number(u32),
    /// A letter's place in the alphabet, and the number joined to it: the square `b1`, or the name `r0`.
    Lettered(u8, u32),
    /// A space stands for an empty cell, as in `| |Q|`.
    Mark(char),
}

impl Cell {
    pub fn number(self) -> Option<u32> {
        if let Self::Number(number) | Self::Lettered(_, number) = self { Some(number) } else { None }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Gap {
    /// A hash of its words and signs, or 0 if it has none.
    pub signs: u32,
    /// Its strongest separator: 0 for none, 1 for a space, and more for a comma or the like.
    pub separator: u8,
    pub has_word: bool,
    pub has_sign: bool,
    /// How its last bracket opens, if it does.
    pub opening: Option<Opening>,
}

/// As in `q(`, as in `q = [`, and anywhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Call,
    Value,

    Plain,
}

impl Gap {
    /// Equal for gaps that do the same job.
    pub fn kind(self) -> u32 {
        if self.signs > 0 { self.signs } else { self.separator.into() }
    }

    fn add(&mut self, sign: char) {
        self.signs = self.signs.wrapping_mul(0x0100_0193).wrapping_add(sign.into()) | 1 << 31;
    }
}

/// A cell, the gap before it, and the byte and the line of the text at which it starts.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub cell: Cell,
    pub gap: Gap,
    pub at: u32,
    pub line: u32,
}

/// Whether the text after a `#` is a spreadsheet's error, and so no comment.
pub fn is_broken_cell(text: &str) -> bool {
    ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"].iter().any(|error| text.starts_with(error))
}

pub fn start(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|c| !belongs(c)).unwrap_or(text.len())]
}

/// The cells, the gap after them, and whether there are words. Unless cut `as_marks`, punctuation is part of the gaps.
pub fn cut(text: &str, as_marks: bool) -> (Vec<Token>, Gap, bool) {
    let (mut tokens, mut gap, mut at, mut line, mut last, mut is_quoted) = (vec![], Gap::default(), 0, 0, '\n', false);
    let has_tabs_alone = text.contains('\t') && !text.contains([',', ';', '|', '│', '[', '(', '{']);
    let ends_cell = |c: char| matches!(c, ',' | ';') || c == '\t' && has_tabs_alone;

    while let Some(c) = text[at..].chars().next().filter(|_| tokens.len() < MOST_TOKENS) {
        // Most text is plain numbers with a space after each, which need none of the care below.
        let digits = text[at..].bytes().take(9).take_while(u8::is_ascii_digit);
        let (value, end) = digits.fold((0, at), |(value, end), digit| (10 * value + u32::from(digit - b'0'), end + 1));
        if end > at && matches!(text.as_bytes().get(end), None | Some(b' ' | b',' | b')' | b']')) {
            tokens.push(Token { cell: Cell::Number(value), gap: std::mem::take(&mut gap), at: at as u32, line });
            gap.separator = u8::from(text[end..].starts_with(' '));
            (at, last) = (end + usize::from(gap.separator), c);
            continue;
        }
        let (rest, before) = (&text[at..], text[..at].chars().next_back().unwrap_or(' '));
        let mut push = |cell, gap: &mut _| tokens.push(Token { cell, gap: std::mem::take(gap), at: at as u32, line });
        let (mut length, is_quote) = (c.len_utf8(), matches!(c, '"' | '\''));
        let closes_nothing = c == last && (BARS.contains(&c) || is_quote && is_quoted) || (last, c) == ('[', ']');
        if closes_nothing || ends_cell(c) && (last == c || last == '\n') {
            if as_marks { push(Cell::Mark(' '), &mut gap) } else { gap.add(' ') }
        }
        let is_negative = || rest[1..].starts_with(char::is_numeric) && " \t\n,;[(=".contains(before);
        // Even among numbers a mark is a cell if it stands in the place of one, as in `1, 3, ?, 2`.
        let is_cell = || as_marks || "?_".contains(c) || ends_cell(last) && gap.signs == 0;
        match c {
            _ if c.is_ascii_digit() || c.is_alphabetic() => length = word(rest, before, as_marks, &mut gap, push),
            _ if ends_cell(c) || BARS.contains(&c) => gap.separator = gap.separator.max(c.min('|') as u8),
            _ if c.is_whitespace() => gap.separator = gap.separator.max(1),
            _ if is_quote => (gap.separator, is_quoted) = (u8::MAX, !is_quoted),
            // A terminal's color, the style of an emoji, the start of a second file, and the strokes of a frame.
            '\x1b' => length = rest.bytes().take(24).position(|byte| byte == b'm').map_or(1, |end| end + 1),
            '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' | '─'..='╿' => {}
            '#' | '-' if c == '#' && is_broken_cell(&rest[1..]) || c == '-' && is_negative() => {
                length += start(&rest[1..], |c| c.is_ascii_digit()).len();
                push(SLIP, &mut gap);
            }
            _ if !"[({])}:=/\\<>".contains(c) && is_cell() => push(Cell::Mark(c), &mut gap),
            _ => {
                // That of a counter, `1)`, closes nothing.
                gap.add(if c == ')' && at < 8 && !text[..at].contains('(') { '.' } else { c });
                let opening = match (last, c) {
                    _ if before.is_alphanumeric() => Opening::Call,
                    (':' | '=', '[') => Opening::Value,
                    _ => Opening::Plain,
                };
                (gap.has_sign, gap.opening) = (true, matches!(c, '[' | '(').then_some(opening));
            }
        }
        last = if c.is_whitespace() && !ends_cell(c) { last } else { c };
        (at, line) = (at + length, line + u32::from(c == '\n'));
    }
    tokens.extend((as_marks && ends_cell(last)).then_some(Token { cell: Cell::Mark(' '), gap, at: at as u32, line }));
    let has_words = gap.has_word || last == ':' || tokens.iter().any(|token| token.gap.has_word);
    (tokens, gap, has_words)
}

/// Takes the number, letters or word that `text` starts with, and returns their length. A word goes into the gap.
fn word(text: &str, before: char, as_marks: bool, gap: &mut Gap, mut push: impl FnMut(Cell, &mut Gap)) -> usize {
    // As in `xQxx` and `0Q00`. Inside a word it looks only so far, or a long one would take quadratic time.
    let reach = text.get(..40).filter(|_| before.is_alphanumeric() || before == '_').unwrap_or(text);
    let marks = start(reach, |c| as_marks && "QqXxOo0_".contains(c));
    let is_whole = || marks.contains(char::is_alphabetic) && !text[marks.len()..].starts_with(char::is_alphanumeric);
    if marks.len() > 1 + usize::from(marks.ends_with('0')) && is_whole() {
        marks.chars().for_each(|mark| push(Cell::Mark(mark), gap));
        return marks.len();
    }
    let name = start(text, |c| c.is_alphabetic() || c == '_');
    let digits = start(&text[name.len()..], |c| c.is_ascii_digit());
    let (length, after) = (name.len() + digits.len(), &text[name.len() + digits.len()..]);
    let is_joined = after.starts_with(['.', ':', '/', '-']) && !".:/-+eE".contains(before);
    let joined = start(&text[name.len()..], |c| is_joined && (c.is_ascii_digit() || ".:/-eE+".contains(c)));
    let joined = joined.trim_end_matches(['.', ':', '/', '-', 'e', 'E', '+']);
    let letter = name.strip_prefix('Q').filter(|file| file.len() == 1 && !digits.is_empty()).unwrap_or(name);
    let is_among = |words: &str| words.split(' ').any(|word| name.eq_ignore_ascii_case(word));
    let is_name = after.starts_with(['(', '[']) || after.trim_start_matches([' ', '"', '\'']).starts_with([':', '=']);
    let number = |real: f64| if real == f64::from(real as u32) { Cell::Number(real as u32) } else { SLIP };
    let (cell, length) = match (letter.trim_end_matches('_').parse::<char>(), digits.parse(), joined.parse()) {
        // Just three joined numbers are a date, a time or a version.
        _ if is_joined && joined.split(&after[..1]).count() == 3 => (None, name.len() + joined.len()),
        (_, _, Ok(value)) if name.is_empty() => (Some(number(value)), joined.len()),
        (_, whole, _) if name.is_empty() => (Some(whole.map_or(SLIP, Cell::Number)), length),
        (Ok(file), Ok(rank), _) if letter.len() == 1 => (Some(Cell::Lettered(file as u8 % 32, rank)), length),
        (Ok(mark), ..) if digits.is_empty() && !is_name => (Some(Cell::Mark(mark)), mark.len_utf8()),
        _ if as_marks && is_among("true false") => (Some(Cell::Mark(['1', '0'][name.len() - 4])), name.len()),
        _ if is_among("nan na inf none null nil undefined true false") => (Some(SLIP), name.len()),
        _ => (None, if after.starts_with('(') { length } else { name.len() }),
    };
    // Names of one letter count as alike, for `P=2, R=4`.
    name.chars().filter(|_| name.len() > 1).chain(['a']).filter(|_| cell.is_none()).for_each(|letter| gap.add(letter));
    gap.has_word |= cell.is_none();
    cell.into_iter().for_each(|cell| push(cell, gap));
    length
}
