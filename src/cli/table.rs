//! Tables as aligned text, CSV and Markdown. Whatever a cell holds stays text in each.

use unicode_width::UnicodeWidthStr;

use super::output::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

/// A title, and how to get its cell from what a row is about.
pub type Column<T> = (&'static str, Align, fn(&T) -> String);

pub struct Table {
    columns: Vec<(&'static str, Align)>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(columns: &[(&'static str, Align)], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let rows = rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
        Self { columns: columns.to_vec(), rows }
    }

    pub fn of<T>(columns: &[Column<T>], rows: &[T]) -> Self {
        let titles = Vec::from_iter(columns.iter().map(|&(title, align, _)| (title, align)));
        Self::new(&titles, rows.iter().map(|row| columns.iter().map(|(.., cell)| cell(row)).collect()))
    }

    /// Adds a last column, unless no row has anything for it.
    pub fn with_optional_column<'c>(
        mut self,
        title: &'static str,
        cells: impl Iterator<Item = Option<&'c str>> + Clone,
    ) -> Self {
        if cells.clone().any(|cell| cell.is_some()) {
            self.columns.push((title, Align::Left));
            self.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(printable(cell.unwrap_or_default())));
        }
        self
    }

    fn titles(&self) -> Vec<String> {
        self.columns.iter().map(|&(title, _)| title.to_owned()).collect()
    }

    pub fn text(&self) -> String {
        let lines = [&[self.titles()][..], &self.rows].concat();
        let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or_default();
        let widths = Vec::from_iter((0..self.columns.len()).map(width));
        let padded = |(column, cell): (usize, &String)| {
            let gap = " ".repeat(widths[column] - cell.width());
            if self.columns[column].1 == Align::Left { format!("{cell}{gap}  ") } else { format!("{gap}{cell}  ") }
        };
        lines
            .iter()
            .map(|line| String::from_iter(line.iter().enumerate().map(padded)).trim_end().to_owned() + "\n")
            .collect()
    }

    /// Its header is the titles as keys: `Time left` becomes `time_left`.
    pub fn csv(&self) -> String {
        let keys: Vec<_> = self.titles().iter().map(|title| title.to_lowercase().replace(' ', "_")).collect();
        std::iter::once(&keys).chain(&self.rows).map(|row| csv_line(row)).collect()
    }

    pub fn markdown(&self) -> String {
        let rule = self.columns.iter().map(|&(_, align)| if align == Align::Left { "---" } else { "---:" }.to_owned());
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| markdown_text(cell)).collect());
        [self.titles(), rule.collect()]
            .into_iter()
            .chain(rows)
            .map(|cells| format!("| {} |\n", cells.join(" | ")))
            .collect()
    }
}

pub fn csv_line(cells: &[String]) -> String {
    // A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
    let as_text = |cell: &String| {
        let apostrophe = if cell.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        let text = format!("{apostrophe}{}", printable(cell));
        // In much of the world a spreadsheet also splits cells at a semicolon, which a CSV writer would leave bare.
        if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    };
    cells.iter().map(as_text).collect::<Vec<_>>().join(",") + "\n"
}

/// Escapes all that Markdown, HTML or GitHub's links, emoji and math could take for markup.
pub fn markdown_text(text: &str) -> String {
    let escape = |c: char| ["\\`*_[]<>|~&!#$@:".contains(c).then_some('\\'), Some(c)];
    printable(text).chars().flat_map(escape).flatten().collect::<String>().replace("www.", "www\\.")
}
