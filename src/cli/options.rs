//! The arguments that several commands share.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use nqueens::internal::{GpuSettings, InstructionSet, Selection, Settings, Size, Target, parse_range};
use nqueens::{Backend, Device, Error, Method, Result};

use super::output;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TableOrJson {
    Table,
    Json,
}

#[derive(Clone)]
pub struct Sizes(RangeInclusive<u32>);

impl Sizes {
    pub fn parse(text: &str) -> Result<Self> {
        let Some((first, last)) = parse_range(text) else {
            return Err(Error::Input("give a size from 1 to 32, such as 16, or a range, such as 5..17".into()));
        };
        if Size::new(first)? > Size::new(last)? {
            return Err(Error::Input(format!("the range runs backwards: write {last}..{first}")));
        }
        Ok(Self(first..=last))
    }

    pub fn iter(&self) -> impl Iterator<Item = Size> + use<> {
        self.0.clone().flat_map(Size::new)
    }

    pub fn largest(&self) -> u32 {
        *self.0.end()
    }
}

pub fn parse_size(text: &str) -> Result<Size> {
    Size::new(text.trim().parse().map_err(|_| Error::Input("give one size from 1 to 32, such as 16".into()))?)
}

/// A parser of whole numbers from 1 to `MOST`.
pub fn up_to<const MOST: u32>(text: &str) -> Result<u32, String> {
    let number = text.trim().parse().ok().filter(|number| (1..=MOST).contains(number));
    number.ok_or_else(|| format!("give a whole number from 1 to {MOST}"))
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0 and at most 86400")
}

#[derive(Args)]
pub struct MethodOption {
    /// How to count; color-split is much faster on large boards
    #[arg(long, default_value = "carry-chain")]
    #[arg(value_parser = PossibleValuesParser::new(Method::ALL.iter().map(|method| method.name())).try_map(|name| name.parse::<Method>()))]
    pub method: Method,
}

#[derive(Args)]
pub struct BackendOption {
    /// The graphics API: vulkan, metal or dx12 [default: WGPU_BACKEND, else the best one present]
    #[arg(long)]
    pub backend: Option<Backend>,
}

#[derive(Args)]
pub struct DeviceOptions {
    /// auto, gpu, cpu, reference, gpus, all, or an adapter's index, PCI address or part of its name
    #[arg(long = "device", value_name = "D", value_delimiter = ',', default_value = "auto")]
    pub devices: Vec<Device>,
    #[command(flatten)]
    api: BackendOption,
    /// CPU threads [default: one for each core]
    #[arg(long, value_name = "T", value_parser = up_to::<4096>)]
    threads: Option<u32>,
    /// Host memory that color split may use for each device, such as 8GB [default: 1.7GB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,

    /// Vector instructions of the CPU [default: the best that it has]
    #[arg(long, help_heading = EXPERT, value_parser = InstructionSet::ALL.iter().map(|set| set.name()).collect::<Vec<_>>())]
    simd: Option<String>,
    /// GPU lanes in a workgroup [default: adapts]
    #[arg(long, help_heading = EXPERT, value_name = "LANES", value_parser = up_to::<1024>)]
    workgroup_size: Option<u32>,
    /// GPU lanes in flight [default: adapts]
    #[arg(long, help_heading = EXPERT, value_parser = up_to::<{ 1 << 24 }>)]
    lanes: Option<u32>,
    /// Steps that a lane takes in one dispatch [default: adapts to about 30 ms]
    #[arg(long, help_heading = EXPERT, value_name = "STEPS", value_parser = up_to::<{ GpuSettings::MOST_STEPS }>)]
    step_budget: Option<u32>,
    /// Keep the bounds checks and loop counters that wgpu adds to shaders
    #[arg(long, help_heading = EXPERT)]
    shader_checks: bool,
}

const EXPERT: &str = "Expert options (none changes a count)";

impl DeviceOptions {
    pub fn settings(&self) -> Result<Settings> {
        let default = Settings::default();
        let instruction_set = match &self.simd {
            None => default.instruction_set,
            Some(name) => InstructionSet::available().find(|set| set.to_string() == *name).ok_or_else(|| {
                Error::Device(format!(
                    "this processor lacks {name}: leave --simd out, or give {}",
                    default.instruction_set
                ))
            })?,
        };
        let mut settings = default;
        settings.threads =
            self.threads.and_then(|threads| NonZeroUsize::new(threads as usize)).unwrap_or(settings.threads);
        settings.instruction_set = instruction_set;
        settings.memory = self.memory.map_or(settings.memory, |size| size.as_u64());
        settings.gpu.workgroup_size = self.workgroup_size;
        settings.gpu.lanes = self.lanes;
        settings.gpu.step_budget = self.step_budget;
        settings.gpu.shader_checks = self.shader_checks;
        Ok(settings)
    }

    pub fn select(&self, devices: &[Device]) -> Result<Selection> {
        Selection::new(devices, self.api.backend)
    }

    /// The devices named, with a note if `auto` had to settle for the CPU.
    pub fn targets(&self, is_quiet: bool) -> Result<Vec<Target>> {
        let selection = self.select(&self.devices)?;
        if selection.fell_back_to_cpu && !is_quiet {
            output::note("no hardware GPU was found, so this runs on the CPU");
        }
        Ok(selection.targets)
    }
}

/// For commands that work on one device.
pub fn only(targets: Vec<Target>, command: &str) -> Result<Target> {
    let [target] = targets.try_into().map_err(|_| Error::Input(format!("{command} takes one --device at a time")))?;
    Ok(target)
}
