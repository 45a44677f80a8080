//! Benchmark scores as an SVG bar chart.

use nqueens::internal::BenchResult;
use svg::Document;
use svg::node::element::{Rectangle, Text};

use super::output::printable;

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 24.0;
const TOP: f64 = 72.0;
const ROW_HEIGHT: f64 = 50.0;
/// Leaves room for the score after the longest bar.
const LONGEST_BAR: f64 = 610.0;
/// About what fits the width.
const LABEL_CHARACTERS: usize = 100;

/// A white page. The `svg` crate escapes the text that is put on it.
pub fn page(width: f64, height: f64) -> Document {
    let page = Document::new().set("viewBox", (0, 0, width, height)).set("width", width).set("height", height);
    let paper = Rectangle::new().set("width", width).set("height", height).set("fill", "#fff");
    page.set("font-family", "Helvetica, Arial, sans-serif").add(paper)
}

pub fn text(content: &str, x: f64, y: f64, size: u32) -> Text {
    Text::new(printable(content)).set("x", x).set("y", y).set("font-size", size).set("fill", "#1f2933")
}

/// `results` come fastest first. Each label stands above its bar, where a long name has room.
pub fn draw(results: &[BenchResult], remarks: impl Fn(&BenchResult) -> String) -> String {
    let mut chart = page(WIDTH, TOP + ROW_HEIGHT * results.len() as f64 + MARGIN / 2.0)
        .add(text(&format!("N-Queens benchmark: {}", results[0].workload), MARGIN, 32.0, 18).set("font-weight", "bold"))
        .add(text("Millions of solutions a second; longer is faster", MARGIN, 52.0, 13).set("fill", "#616e7c"));
    for (result, row) in results.iter().zip(0..) {
        let top = TOP + ROW_HEIGHT * f64::from(row);
        let remarks = Some(remarks(result)).filter(|text| !text.is_empty()).map(|text| format!("; {text}"));
        let details = format!(" ({}{})", result.backend, remarks.unwrap_or_default());
        let room = LABEL_CHARACTERS.saturating_sub(details.chars().count()).max(LABEL_CHARACTERS / 3);
        let ellipsis = if result.device.chars().count() > room { "…" } else { "" };
        let name: String = result.device.chars().take(room).collect();
        let length = (LONGEST_BAR * result.score / results[0].score).round().max(1.0);
        let bar = Rectangle::new().set("x", MARGIN).set("y", top + 20.0).set("width", length).set("height", 18);
        chart = chart
            .add(text(&format!("{name}{ellipsis}{details}"), MARGIN, top + 14.0, 13))
            .add(bar.set("fill", "#2f6fb3"))
            .add(
                text(&format!("{:.2}", result.score), MARGIN + length + 8.0, top + 34.0, 13).set("font-weight", "bold"),
            );
    }
    format!("{chart}\n")
}
