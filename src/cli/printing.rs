//! A command's result on standard output.

use std::io::{self, BufWriter, ErrorKind, Write};

use unicode_width::UnicodeWidthStr;

use crate::formats::writing;
use crate::problem::Result;

/// Writes to standard output. A pipe that its reader has closed, as `head` does, is not an error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(writing::unwritable("stdout".as_ref(), &error))
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

pub fn print_lines(lines: &[crate::explain::Line]) -> Result<()> {
    print(|out| out.write_all(crate::explain::as_text(lines).as_bytes()))
}

/// Writes one label and value on each line, with the label padded to `width` columns.
pub fn write_facts(
    out: &mut dyn Write,
    facts: Vec<(String, String)>,
    width: usize,
) -> io::Result<()> {
    facts.iter().try_for_each(|(label, value)| {
        writeln!(out, "  {label}{}{value}", " ".repeat(width.saturating_sub(label.width())))
    })
}
