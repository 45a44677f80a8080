//! Benchmark scores as an SVG chart: a bar for each result, and under it the score over time.

use nqueens::BenchResult;
use svg::Document;
use svg::node::element::{Group, Polyline, Rectangle, Text};

use super::output::{duration, printable};

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 24.0;
const TOP: f64 = 72.0;
const ROW_HEIGHT: f64 = 50.0;
const PLOT_HEIGHT: f64 = 60.0;
/// Room for the times under a plot.
const AXIS_HEIGHT: f64 = 28.0;
/// Leaves room for the score after the longest bar.
const LONGEST_BAR: f64 = 610.0;
/// About what fits the width.
const CAPTION_CHARACTERS: usize = 100;
const BLUE: &str = "#2f6fb3";
const GRAY: &str = "#616e7c";

/// A white page. The `svg` crate escapes the text that is put on it.
pub fn page(width: f64, height: f64) -> Document {
    let page = Document::new().set("viewBox", (0, 0, width, height)).set("width", width).set("height", height);
    let paper = Rectangle::new().set("width", width).set("height", height).set("fill", "#fff");
    page.set("font-family", "Helvetica, Arial, sans-serif").add(paper)
}

pub fn text(content: &str, x: f64, y: f64, size: u32) -> Text {
    Text::new(printable(content)).set("x", x).set("y", y).set("font-size", size).set("fill", "#1f2933")
}

/// `results` come fastest first. Each caption stands above its bar, where a long name has room.
pub fn draw(results: &[&BenchResult], remarks: impl Fn(&BenchResult) -> String) -> String {
    let (mut rows, mut top) = (Group::new(), TOP);
    for result in results {
        let length = (LONGEST_BAR * result.score / results[0].score).round().max(1.0);
        let bar = Rectangle::new().set("x", MARGIN).set("y", top + 20.0).set("width", length).set("height", 18);
        rows =
            rows.add(text(&caption(result, &remarks(result)), MARGIN, top + 14.0, 13)).add(bar.set("fill", BLUE)).add(
                text(&format!("{:.2}", result.score), MARGIN + length + 8.0, top + 34.0, 13).set("font-weight", "bold"),
            );
        top += ROW_HEIGHT;
        if let Some(plot) = timeline(result) {
            rows = rows.add(plot.set("transform", format!("translate({MARGIN} {})", top - 4.0)));
            top += PLOT_HEIGHT + AXIS_HEIGHT;
        }
    }
    let chart = page(WIDTH, top + MARGIN / 2.0)
        .add(text(&format!("N-Queens benchmark: {}", results[0].workload), MARGIN, 32.0, 18).set("font-weight", "bold"))
        .add(text("Millions of solutions a second; longer is faster", MARGIN, 52.0, 13).set("fill", GRAY));
    format!("{}\n", chart.add(rows))
}

fn caption(result: &BenchResult, remarks: &str) -> String {
    let details = format!(" ({}{}{remarks})", result.backend, if remarks.is_empty() { "" } else { "; " });
    let name = result.label.iter().chain([&result.device]).cloned().collect::<Vec<_>>().join(": ");
    let room = CAPTION_CHARACTERS.saturating_sub(details.chars().count()).max(CAPTION_CHARACTERS / 3);
    let ellipsis = if name.chars().count() > room { "…" } else { "" };
    format!("{}{ellipsis}{details}", name.chars().take(room).collect::<String>())
}

/// Its scale starts at 0, so that noise looks small and throttling looks as large as it is.
fn timeline(result: &BenchResult) -> Option<Group> {
    let end = result.timeline.iter().map(|moment| moment.seconds).fold(0.0, f64::max);
    let best = result.timeline.iter().map(|moment| moment.score).fold(0.0, f64::max);
    if result.timeline.len() < 2 || end <= 0.0 || best <= 0.0 {
        return None;
    }
    let (x, y) = (|seconds: f64| LONGEST_BAR * seconds / end, |score: f64| PLOT_HEIGHT * (1.0 - 0.9 * score / best));
    let points: Vec<_> = result.timeline.iter().map(|at| format!("{:.1},{:.1}", x(at.seconds), y(at.score))).collect();
    let line = Polyline::new().set("points", points.join(" ")).set("fill", "none").set("stroke", BLUE);
    let mark = |content: &str, x, y| text(content, x, y, 11).set("fill", GRAY);
    let plot = Group::new()
        .add(Rectangle::new().set("width", LONGEST_BAR).set("height", PLOT_HEIGHT).set("fill", "#f0f4f8"))
        .add(line.set("stroke-width", 2))
        .add(mark(&format!("{best:.2}"), LONGEST_BAR + 8.0, y(best) + 4.0))
        .add(mark("0", LONGEST_BAR + 8.0, PLOT_HEIGHT))
        .add(mark("Score over time", 0.0, PLOT_HEIGHT + 14.0))
        .add(mark(&duration(end), LONGEST_BAR, PLOT_HEIGHT + 14.0).set("text-anchor", "end"));
    Some(plot)
}
