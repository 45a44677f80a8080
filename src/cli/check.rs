//! `nqueens check`

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use encoding_rs_io::DecodeReaderBytesBuilder;
use nqueens::{Error, Flaw, Result, Square};

use super::board_text::{self, Line, MOST_QUEENS};
use super::{Exit, output};

/// Room for the most queens, each with its digits and a wide separator.
const LONGEST_LINE: u64 = 12 * MOST_QUEENS as u64;

#[derive(clap::Args)]
#[command(after_help = "\
A board is one line: each row's column, counted from 0 or from 1, for up to ten million queens.

Examples:
  echo '[0, 4, 7, 5, 2, 6, 1, 3]' | nqueens check
  nqueens list 8 | nqueens check")]
pub struct Args {
    /// The boards [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let path = args.file.as_ref().filter(|path| path.as_os_str() != "-");
    let name = path.map_or("standard input".into(), |path| path.display().to_string());
    let bad_input = |cause: &dyn std::fmt::Display| Error::Input(format!("{name}: {cause}"));
    let source: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path).map_err(|error| bad_input(&error))?),
        None => Box::new(io::stdin()),
    };
    let mut input = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source));
    let mut checker =
        Checker { out: BufWriter::new(io::stdout()), line: 0, has_boards: false, prose: None, verdict: Exit::Done };
    let mut bytes = Vec::new();
    while input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes).map_err(|error| bad_input(&error))? > 0 {
        if bytes.len() as u64 == LONGEST_LINE {
            return Err(bad_input(&format_args!(
                "line {} is too long: the limit is {MOST_QUEENS} queens",
                checker.line + 1
            )));
        }
        let text = String::from_utf8_lossy(&bytes);
        let written = text.trim_end_matches(['\r', '\n']).split('\r').try_for_each(|line| checker.take(line));
        // With no more input at hand, someone may be waiting for this answer before typing on.
        if let Err(error) = written.and_then(|()| if input.buffer().is_empty() { checker.out.flush() } else { Ok(()) })
        {
            return Ok(super::conclude(checker.verdict, Err(output::stdout_failed(error))));
        }
        bytes.clear();
    }
    if !checker.has_boards {
        return Err(bad_input(&"there is no board in it: write each on one line, such as 1 3 0 2"));
    }
    checker.skip_prose("a summary below");
    Ok(checker.verdict)
}

struct Checker {
    out: BufWriter<io::Stdout>,
    line: u64,
    has_boards: bool,
    /// Lines of text since the last board. Only what follows shows whether they may be skipped.
    prose: Option<RangeInclusive<u64>>,
    verdict: Exit,
}

impl Checker {
    fn take(&mut self, text: &str) -> io::Result<()> {
        self.line += 1;
        let line = self.line;
        match board_text::read(text) {
            Line::Blank => {}
            Line::Prose => self.prose = Some(self.prose.as_ref().map_or(line, |lines| *lines.start())..=line),
            Line::Unreadable(cause) => {
                self.start_board()?;
                self.refuse(&(line..=line), &cause)?;
            }
            Line::Board { columns, base } => {
                self.start_board()?;
                let place = |square: Square| format!("row {}, column {}", square.row + base, square.column + base);
                let flaw = nqueens::check(&columns).err().map(|flaw| match flaw {
                    Flaw::Attack(a, b) => format!("the queens at {} and {} attack each other", place(a), place(b)),
                    other => other.to_string(),
                });
                if flaw.is_some() {
                    self.verdict = self.verdict.max(Exit::Wrong);
                }
                writeln!(self.out, "line {line}: {}", flaw.as_deref().unwrap_or("valid"))?;
            }
        }
        Ok(())
    }

    fn start_board(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_boards, true) {
            self.skip_prose("a title above");
        }
        self.prose
            .take()
            .map_or(Ok(()), |lines| self.refuse(&lines, "text between boards; start it with # to make it a comment"))
    }

    fn skip_prose(&mut self, what: &str) {
        if let Some(lines) = self.prose.take() {
            output::note(format_args!("{}: skipped as {what} the boards", name_lines(&lines)));
        }
    }

    fn refuse(&mut self, lines: &RangeInclusive<u64>, cause: &str) -> io::Result<()> {
        self.verdict = Exit::BadInput;
        let flushed = self.out.flush();
        output::say("error", format_args!("{}: {}", name_lines(lines), output::printable(cause)));
        flushed
    }
}

fn name_lines(lines: &RangeInclusive<u64>) -> String {
    let (first, last) = (lines.start(), lines.end());
    if first == last { format!("line {first}") } else { format!("lines {first} to {last}") }
}
