//! `shapelight info`.

use std::ffi::OsString;
use std::io::{self, BufWriter, ErrorKind, Write};

use unicode_width::UnicodeWidthStr;

use super::options::{SceneOptions, TimeOption};
use crate::formats::files;
use crate::frame::Opened;
use crate::measure::Measures;
use crate::param::Value;
use crate::problem::{Plain, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure
    input: OsString,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    time: TimeOption,
    #[command(flatten)]
    scene: SceneOptions,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Opened { scene, stage, faults, .. } =
        super::opening::staged(&arguments.input, &arguments.scene.overrides)?;
    // An image changes no measure, but a placeholder for a model would.
    if let Some(((Value::File(_), _), fault)) = stage.faults.first().zip(faults.first()) {
        return Err(fault.clone());
    }
    faults.iter().for_each(|problem| problem.print("warning"));
    match print(&Measures::of(&stage.items(&scene, arguments.time.time, None)), arguments.json) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(files::unwritable("stdout".as_ref(), &error))
        }
        _ => Ok(()),
    }
}

fn print(measures: &Measures, as_json: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if as_json {
        serde_json::to_writer_pretty(&mut out, measures)?;
        writeln!(out)?;
        return out.flush();
    }
    let objects = measures.objects.iter().map(|own| (Some(&own.name), own.facts()));
    for (name, facts) in [(None, measures.facts())].into_iter().chain(objects) {
        name.map_or(Ok(()), |name| writeln!(out, "\n{}", Plain(name)))?;
        for (label, value) in facts {
            writeln!(out, "  {label}{}{value}", " ".repeat(11usize.saturating_sub(label.width())))?;
        }
    }
    out.flush()
}
