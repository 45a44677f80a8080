//! Reads one line of text as a board, the way people write them.

pub const MOST_QUEENS: usize = 10_000_000;
/// After a `#`, these are broken cells and not comments.
const SPREADSHEET_ERRORS: [&str; 7] = ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];

#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    Blank,
    /// A title, a header or a summary, with no board in it.
    Prose,
    /// Columns from 0, and the number that the line counted from.
    Board {
        columns: Vec<u32>,
        base: u32,
    },
    /// Meant as a board, but not one, and why.
    Unreadable(String),
}

pub fn read(line: &str) -> Line {
    let (content, comment) = line.split_once('#').unwrap_or((line, ""));
    if let Some(error) = SPREADSHEET_ERRORS.iter().find(|&error| comment.starts_with(error)) {
        return Line::Unreadable(format!("'#{error}' is not a column number"));
    }
    // A byte-order mark can be inside a text that was joined from several files.
    let is_separator = |c: char| c.is_whitespace() || ",;[](){}\"'\u{feff}".contains(c);
    let tokens = || content.split(is_separator).filter(|token| !token.is_empty());
    let count = tokens().count();
    if count > MOST_QUEENS {
        return Line::Unreadable(format!("it has {count} entries, and the limit is {MOST_QUEENS} queens"));
    }
    // Spreadsheets and data frames write whole numbers as 3.0.
    let number = |token: &str| match token.split_once('.') {
        Some((whole, "0" | "00")) => whole.parse::<u32>().ok(),
        _ => token.parse().ok(),
    };
    match tokens().map(|token| number(token).ok_or(token)).collect::<Result<Vec<u32>, &str>>() {
        Ok(numbers) => match numbers[..] {
            [] => Line::Blank,
            // A size above the boards, or a count below them.
            [2..=u32::MAX] => Line::Prose,
            _ if content.trim_matches(is_separator).split([',', ';']).any(|cell| cell.chars().all(is_separator)) => {
                Line::Unreadable("it has an empty cell between its numbers".into())
            }
            _ => board(numbers),
        },
        Err(_) if is_prose(tokens()) && !are_chess_squares(tokens()) => Line::Prose,
        Err(token) => {
            Line::Unreadable(format!("'{}' is not a column number", token.chars().take(20).collect::<String>()))
        }
    }
}

/// A line that is mostly numbers is a board with a slip in it, which must not be skipped as a title.
fn is_prose<'t>(tokens: impl Iterator<Item = &'t str>) -> bool {
    let (mut words, mut numbers) = (0, 0);
    for token in tokens {
        if token.contains(char::is_alphabetic) {
            words += 1;
        } else if token.contains(|c: char| c.is_ascii_digit()) {
            numbers += 1;
        }
    }
    numbers <= words || words > 0 && numbers <= 2
}

/// A header such as `c0 c1 c2 c3` keeps to one letter, and a board in chess notation does not.
fn are_chess_squares<'t>(tokens: impl Iterator<Item = &'t str>) -> bool {
    let file = |token: &str| {
        let (file, rank) = token.split_at_checked(1)?;
        rank.parse::<u32>().ok().and(file.chars().next().filter(char::is_ascii_lowercase))
    };
    let files: Option<Vec<char>> = tokens.map(file).collect();
    files.is_some_and(|files| files.len() >= 4 && files.iter().any(|&file| file != files[0]))
}

/// A solution uses every column, so one that counts from 0 has a 0.
fn board(mut columns: Vec<u32>) -> Line {
    let (n, base) = (columns.len() as u32, u32::from(!columns.contains(&0)));
    if let Some(column) = columns.iter().find(|&&column| column - base >= n) {
        let last = n - 1 + base;
        return Line::Unreadable(format!("column {column} is off the board: {n} queens have columns {base} to {last}"));
    }
    columns.iter_mut().for_each(|column| *column -= base);
    Line::Board { columns, base }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_boards_as_people_write_them() {
        for line in [
            "1 3 0 2",
            "1\t3\t0\t2",
            "1 ,3 ,0 ,2 ,",
            "[1, 3, 0, 2],",
            "(1;3;0;2) # nice",
            "\"1\",\"3\",\"0\",\"2\"",
            "1.0 3.0 0.0 2.0",
        ] {
            assert_eq!(read(line), Line::Board { columns: vec![1, 3, 0, 2], base: 0 }, "{line}");
        }
        assert_eq!(read("2 4 1 3"), Line::Board { columns: vec![1, 3, 0, 2], base: 1 });
        assert_eq!(read("1"), Line::Board { columns: vec![0], base: 1 });
    }

    #[test]
    fn tells_titles_from_broken_boards() {
        for line in
            ["in total : 92", "N = 8", "Solutions for 8 x 8", "r0,r1,r2,r3", "92", "-----", "Saved 2026-01-02 10:30"]
        {
            assert_eq!(read(line), Line::Prose, "{line}");
        }
        for line in ["1 3 O 2", "1 3 0 2x", "1 3 -1 2", "1 3 0 4", "1.5 0", "1 3 0 99999999999", "No. 1: 1 3 0 2"] {
            assert!(matches!(read(line), Line::Unreadable(_)), "{line}");
        }
        for line in ["1,3,0,2,#REF!", "#N/A,#N/A", "1,3,,0,2", "\"1\";\"\";\"3\";\"0\";\"2\"", "b1 d2 a3 c4"] {
            assert!(matches!(read(line), Line::Unreadable(_)), "{line}");
        }
        assert_eq!([read(" # note"), read(";;;")], [Line::Blank, Line::Blank]);
    }
}
