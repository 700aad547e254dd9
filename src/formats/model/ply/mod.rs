//! PLY, as text or binary in either byte order.

mod body;
mod color;
mod columns;
mod content;
mod header;
mod packed;

use super::words::{Words, at_line, quoted};
use super::{ModelReader, damaged};
use crate::formats::unicode::without_bom;
use crate::problem::Result;
use crate::text::{grouped, tr};
use body::Body;
use content::Content;
use header::{Encoding, Header};

pub fn read(bytes: &[u8], reader: &mut ModelReader) -> Result<()> {
    let bytes = without_bom(bytes);
    let header = Header::read(&bytes)?;
    check_counts(&header, reader)?;
    let mut body = Body::new(header.body, header.encoding);
    let mut content = Content::default();
    let mut read = || {
        header.elements.iter().try_for_each(|element| content.read(element, &mut body, reader))?;
        // A few bytes of padding do no harm.
        let is_padding = Words(body.rest).next().is_none()
            && (header.encoding == Encoding::Text
                || body.rest.len() < 4
                || body.rest.iter().all(|byte| *byte == 0));
        if is_padding {
            Ok(())
        } else {
            Err(damaged(tr!("The file holds more data than its header counts.")))
        }
    };
    read().map_err(|problem| match header.encoding {
        Encoding::Text => at_line(problem, &bytes, body.rest),
        _ => problem,
    })?;
    if body.has_surplus {
        reader.notes.leave_out(tr!("values that the header does not name"));
    }
    for name in &header.textures {
        reader.task.check()?;
        reader.finder.list_image(reader.path(), name);
    }
    content.finish(&header.textures, reader)
}

fn check_counts(header: &Header, reader: &ModelReader) -> Result<()> {
    // The last number of a text needs no space after it.
    let mut remaining_bytes = header.body.len() + usize::from(header.encoding == Encoding::Text);
    for element in &header.elements {
        remaining_bytes = remaining_bytes.checked_sub(element.min_size(header.encoding)).ok_or_else(|| {
            damaged(tr!(
                "The header counts {count} of `{what}`, which the file's {found} bytes of data cannot hold. It is cut off, or the count is wrong.",
                count = grouped(element.count as u64),
                what = quoted(&element.name),
                found = grouped(header.body.len() as u64)
            ))
        })?;
        match &element.name[..] {
            b"vertex" => reader.reserve_mesh(element.count as u64, 0)?,
            b"face" => reader.reserve_mesh(0, element.count as u64)?,
            _ => {}
        }
    }
    Ok(())
}
