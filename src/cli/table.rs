//! Tables as aligned text, CSV and Markdown. Whatever a cell holds stays text in each.

use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Padding, Style};

use super::output::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

pub struct Table {
    columns: Vec<(&'static str, Align)>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(columns: &[(&'static str, Align)], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let rows = rows.into_iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
        Self { columns: columns.to_vec(), rows }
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
        let mut table = Builder::from_iter([self.titles()].into_iter().chain(self.rows.clone())).build();
        table.with(Style::empty()).with(Padding::new(0, 2, 0, 0));
        for (column, _) in self.columns.iter().enumerate().filter(|(_, (_, align))| *align == Align::Right) {
            table.modify(Columns::one(column), Alignment::right());
        }
        table.to_string().lines().map(|line| line.trim_end().to_owned() + "\n").collect()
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
