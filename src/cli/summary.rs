//! The result of a count, as `count`, `merge` and `status` all print it.

use std::cell::RefCell;
use std::collections::btree_map::{self, BTreeMap};
use std::path::PathBuf;

use clap::ValueEnum;
use nqueens::{Ability, ChunkSums, Discrepancy, Error, NumberList, Plan, Published, Result, Summary};
use serde_json::{Value, json};

use super::by_unit;
use super::evidence::joined;
use super::output::duration;
use super::table::{Align, Table, csv_line};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Json,
    Csv,
    /// Only for `count --by-square`, whose help names it.
    #[value(hide = true)]
    Svg,
}

#[derive(clap::Args)]
pub struct SummaryOptions {
    /// How to print the results; JSON is one object a line
    #[arg(long, value_enum, default_value = "table")]
    pub format: Format,
    /// Print the sum of each finished color-split chunk, to compare with published ones
    #[arg(long)]
    pub by_chunk: bool,
    /// Print each finished unit, with its subtotal and who computed it
    #[arg(long, conflicts_with = "by_chunk")]
    pub by_unit: bool,
    /// More published chunk sums to compare with: the CSV of --by-chunk, or a result file of ColorSplit
    #[arg(long, value_name = "FILE")]
    sums: Option<PathBuf>,
    /// By size, so that a thousand shards read the file once.
    #[arg(skip)]
    read_sums: RefCell<BTreeMap<u32, ChunkSums>>,
}

impl SummaryOptions {
    /// What these options need of the method.
    pub fn ability(&self) -> Option<Ability> {
        (self.by_chunk || self.sums.is_some()).then_some(Ability::Chunks)
    }

    /// Whether the output is for people alone, and so may have more lines.
    pub fn is_prose(&self) -> bool {
        self.format == Format::Table && !self.by_chunk && !self.by_unit
    }

    /// The flag that asks for chunks.
    pub fn flag(&self) -> &str {
        if self.by_chunk { "--by-chunk" } else { "--sums" }
    }

    /// Refuses options that do not go with the plan, and reads the sums for it.
    pub fn check(&self, plan: &Plan) -> Result<()> {
        if self.format == Format::Svg {
            return Err(Error::input(
                "--format svg draws the heat map of count --by-square: use table, json or csv here",
            ));
        }
        if self.ability().is_some_and(|ability| !plan.method().can(ability)) {
            return Err(Error::input(format!(
                "{} is for color split, and this count is by {}",
                self.flag(),
                plan.method()
            )));
        }
        if let (Some(path), btree_map::Entry::Vacant(place)) = (&self.sums, self.read_sums.borrow_mut().entry(plan.n()))
        {
            place.insert(ChunkSums::read(path, plan.n())?);
        }
        Ok(())
    }

    /// For a summary whose plan has been checked. A sum that differs is left in the summary, to be printed first.
    pub fn compare_sums(&self, summary: &mut Summary) -> Result<()> {
        match self.read_sums.borrow().get(&summary.plan.n()).map_or(Ok(()), |sums| sums.compare(summary)) {
            Err(Error::Miscount(Discrepancy::Published { .. })) => Ok(()),
            compared => compared,
        }
    }
}

/// The JSON keys that every result has, in the order of the CSV columns.
pub fn result_keys(summary: &Summary) -> Value {
    let text = |count: Option<u128>| count.map(|count| count.to_string());
    json!({
        "n": summary.plan.n(),
        "method": summary.plan.method(),
        "complete": summary.total.is_some(),
        "total": text(summary.total),
        "unique": text(summary.unique),
        "subtotal": summary.subtotal.to_string(),
        "published": summary.published,
        "seconds": summary.elapsed.as_micros() as f64 / 1e6,
        "half_turn": text(summary.half_turn),
        "quarter_turn": text(summary.quarter_turn),
        "probes": summary.probes,
        "chunks_confirmed": summary.chunks_confirmed,
    })
}

/// Prints summaries one after another, so its columns are sized by the largest board to come.
pub struct Printer<'o> {
    options: &'o SummaryOptions,
    digits: usize,
    has_header: bool,
}

impl<'o> Printer<'o> {
    pub fn new(options: &'o SummaryOptions, largest: u32) -> Self {
        Self { options, digits: largest.saturating_sub(8).max(8) as usize, has_header: false }
    }

    /// The next lines to print. `extra` is an object with the command's own JSON keys.
    pub fn lines(&mut self, summary: &Summary, extra: Value) -> String {
        let parts = match self.options {
            SummaryOptions { format: Format::Json, .. } => None,
            SummaryOptions { by_chunk: true, .. } => Some(chunk_table(summary)),
            options => options.by_unit.then(|| by_unit::table(summary)),
        };
        let (header, body) = match (self.options.format, parts) {
            (Format::Json, _) => (String::new(), format!("{}\n", joined(self.object(summary), extra))),
            (Format::Csv, None) => {
                let Value::Object(keys) = result_keys(summary) else { unreachable!("an object") };
                let cell = |value: &Value| match value {
                    Value::Null => String::new(),
                    Value::String(text) => text.clone(),
                    other => other.to_string(),
                };
                (csv_line(&Vec::from_iter(keys.keys().cloned())), csv_line(&Vec::from_iter(keys.values().map(cell))))
            }
            (Format::Csv, Some(table)) => {
                let csv = table.csv();
                let (header, body) = csv.split_at(csv.find('\n').map_or(0, |end| end + 1));
                (header.to_owned(), body.to_owned())
            }
            (_, Some(table)) => (String::new(), table.text()),
            (_, None) => self.table_lines(summary),
        };
        if std::mem::replace(&mut self.has_header, true) { body } else { header + &body }
    }

    fn object(&self, summary: &Summary) -> Value {
        let mut object = result_keys(summary);
        if self.options.by_chunk {
            let chunk = |(chunk, sum): (&u32, &u128)| json!({ "chunk": chunk, "sum": sum.to_string() });
            object["chunks"] = summary.chunk_sums.iter().map(chunk).collect();
        }
        if self.options.by_unit && self.options.format == Format::Json {
            object["by_unit"] = by_unit::objects(summary);
            object["units_left"] = NumberList::from_iter(summary.units_left.iter().copied()).to_string().into();
        }
        object
    }

    fn table_lines(&self, summary: &Summary) -> (String, String) {
        let (n, width, time) = (summary.plan.n(), self.digits, duration(summary.elapsed.as_secs_f64()));
        let published =
            if summary.published == Published::Mismatch { "MISMATCH".into() } else { summary.published.to_string() };
        let Some(total) = summary.total else {
            let (subtotal, units) = (summary.subtotal, format!("{} of {}", summary.units_done, summary.units_wanted));
            let units_width = units.len();
            return (
                format!(" N  {:>width$}  {:>11}  {:<units_width$}  Published\n", "Subtotal", "Time", "Units"),
                format!("{n:>2}  {subtotal:>width$}  {time:>11}  {units}  {published}\n"),
            );
        };
        let unique = summary.unique.map_or("-".into(), |unique| unique.to_string());
        (
            format!(" N  {:>width$}  {:>width$}  {:>11}  Published\n", "Total", "Unique", "Time"),
            format!("{n:>2}  {total:>width$}  {unique:>width$}  {time:>11}  {published}\n"),
        )
    }
}

fn chunk_table(summary: &Summary) -> Table {
    let row = |(chunk, sum): (&u32, &u128)| vec![summary.plan.n().to_string(), chunk.to_string(), sum.to_string()];
    Table::new(
        &[("N", Align::Right), ("Chunk", Align::Right), ("Sum", Align::Right)],
        summary.chunk_sums.iter().map(row),
    )
}
