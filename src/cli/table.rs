//! Tables as aligned text, CSV and Markdown. Whatever a cell holds stays text in each.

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

    fn titles(&self) -> Vec<String> {
        self.columns.iter().map(|&(title, _)| title.to_owned()).collect()
    }

    pub fn text(&self) -> String {
        let titles = self.titles();
        let lines = || std::iter::once(&titles).chain(&self.rows);
        let width = |column: usize| lines().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<usize> = (0..titles.len()).map(width).collect();
        let pad = |(column, cell): (usize, &String)| match (self.columns[column].1, widths[column]) {
            (Align::Left, width) => format!("{cell:<width$}"),
            (Align::Right, width) => format!("{cell:>width$}"),
        };
        lines()
            .map(|line| line.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n")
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
        format!("{apostrophe}{}", printable(cell))
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(cells.iter().map(as_text)).expect("writing to memory");
    String::from_utf8(writer.into_inner().expect("writing to memory")).expect("the cells were text")
}

/// Escapes all that Markdown, HTML or GitHub's links, emoji and math could take for markup.
pub fn markdown_text(text: &str) -> String {
    let escape = |c: char| ["\\`*_[]<>|~&!#$@:".contains(c).then_some('\\'), Some(c)];
    printable(text).chars().flat_map(escape).flatten().collect::<String>().replace("www.", "www\\.")
}
