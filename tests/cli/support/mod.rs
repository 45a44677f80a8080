//! Runs the binary in a scratch folder, and reads what it printed.

mod forgery;
#[cfg(unix)]
mod processes;

use std::path::PathBuf;
use std::process::Command;

pub use forgery::*;
#[cfg(unix)]
pub use processes::*;
use serde_json::Value;

/// Those that count boards of any size.
pub const ODD_BOARD_METHODS: [&str; 2] = ["carry-chain", "color-split"];
pub const ALL_METHODS: [&str; 3] = ["carry-chain", "color-split", "necklace"];

/// Whether GPU tests were switched off. If not, they fail when there is no adapter.
pub fn skips_gpu() -> bool {
    std::env::var_os("NQUEENS_SKIP_GPU_TESTS").is_some()
}

/// Ends a test there and then if they were.
macro_rules! needs_gpu {
    () => {
        if skips_gpu() {
            return;
        }
    };
}
pub(crate) use needs_gpu;

/// The devices to test on.
pub fn devices() -> &'static [&'static str] {
    if skips_gpu() { &["cpu"] } else { &["cpu", "gpu"] }
}

/// Repeats a run until it meets what only luck of timing brings about, so that no test passes without having met it.
#[track_caller]
pub fn eventually<T>(attempt: impl FnMut() -> Option<T>) -> T {
    std::iter::repeat_with(attempt).take(20).flatten().next().expect("it happened in none of twenty runs")
}

/// The published total and unique count.
pub fn published(n: usize) -> (&'static str, &'static str) {
    let fields: Vec<_> =
        include_str!("../../../assets/published-counts.csv").lines().nth(n).unwrap().split(',').collect();
    (fields[1], fields[2])
}

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nqueens"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> Printed {
        expect(self.command(arguments), "", code)
    }

    /// The one object that a command prints when it is asked for JSON.
    #[track_caller]
    pub fn json(&self, arguments: &str, code: i32) -> Value {
        self.run(&format!("{arguments} --format json"), code).object()
    }

    #[track_caller]
    pub fn run_with(&self, variables: &[(&str, &str)], arguments: &str, code: i32) -> Printed {
        let mut command = self.command(arguments);
        command.envs(variables.iter().copied());
        expect(command, "", code)
    }

    #[track_caller]
    pub fn with_fault(&self, fault: &str, arguments: &str, code: i32) -> Printed {
        self.run_with(&[("NQUEENS_FAULT", fault)], arguments, code)
    }
}

#[track_caller]
pub fn run(arguments: &str, code: i32) -> Printed {
    Scratch::new().run(arguments, code)
}

#[track_caller]
pub fn pipe(input: impl Into<Vec<u8>>, arguments: &str, code: i32) -> Printed {
    expect(Scratch::new().command(arguments), input, code)
}

/// With a byte-order mark and carriage returns, in UTF-8 and in UTF-16.
pub fn as_windows_saves(text: &str) -> [Vec<u8>; 2] {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [text.clone().into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
}

/// Runs a command with `input` on stdin, and asserts its exit code.
#[track_caller]
pub fn expect(command: Command, input: impl Into<Vec<u8>>, code: i32) -> Printed {
    let mut command = assert_cmd::Command::from_std(command);
    let output = command.write_stdin(input).assert().code(code).get_output().clone();
    let printed =
        Printed { out: String::from_utf8(output.stdout).unwrap(), err: String::from_utf8(output.stderr).unwrap() };
    assert!(!printed.err.contains("panicked"), "{}", printed.err);
    printed
}

pub struct Printed {
    pub out: String,
    pub err: String,
}

impl Printed {
    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn object(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    #[track_caller]
    pub fn complains(&self, text: &str) -> &Self {
        assert!(self.err.contains(text), "no '{text}' in: {}", self.err);
        self
    }
}

/// Asserts that an object of `count`, `merge` or `status` holds a whole board's published counts.
#[track_caller]
pub fn assert_published(object: &Value) {
    let (total, unique) = published(object["n"].as_u64().unwrap() as usize);
    let found = ["total", "subtotal", "unique", "published"].map(|key| object[key].as_str());
    assert_eq!(found, [total, total, unique, "match"].map(Some), "{object}");
    assert_eq!(object["complete"], true);
}
