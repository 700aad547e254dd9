//! Addresses in the wrong place: a container's for that of its elements, or any for an array's offset.

use super::investigation::Investigation;
use super::suspicion::Suspicion;
use crate::capture::frame::{Buffer, Draw};
use crate::text::tr;

/// No heap of a 64-bit program lies above this.
const MAX_ADDRESS: u64 = 1 << 48;
/// A lower number may be an index that is followed by a 0.
pub const MIN_ADDRESS: u64 = 1 << 20;
/// The most capacity that a vector of vertices is taken to keep in reserve.
const MAX_SPARE_BYTES: u64 = 1 << 30;

pub fn check(investigation: &mut Investigation) {
    let suspicions = Vec::from_iter(
        investigation
            .frame
            .own_draws()
            .filter_map(|draw| vector_object(draw).or_else(|| address_for_offset(draw))),
    );
    // Nothing that later checks could say of those draws would be true.
    suspicions.iter().for_each(|suspicion| investigation.leave_out_draws_of(suspicion));
    investigation.suspect(suspicions);
}

/// Whether a buffer starts as a `std::vector` of its size does: with two addresses that far apart, and the
/// end of its capacity.
fn holds_vector_object(buffer: &Buffer) -> bool {
    buffer.bytes.first_chunk::<24>().is_some_and(|bytes| {
        let [start, end, capacity]: [u64; 3] = bytemuck::pod_read_unaligned(bytes);
        (MIN_ADDRESS..MAX_ADDRESS).contains(&start)
            && start.is_multiple_of(8)
            && end.checked_sub(start) == Some(buffer.bytes.len() as u64)
            && capacity.checked_sub(end).is_some_and(|spare| spare < MAX_SPARE_BYTES)
    })
}

fn vector_object(draw: &Draw) -> Option<Suspicion> {
    let arrays =
        draw.inputs().filter(|(_, array)| array.is_enabled).map(|(_, array)| &array.buffer);
    let indices = draw.geometry.indices.iter().map(|indices| &indices.buffer);
    let buffer = arrays.chain(indices).flatten().find(|buffer| holds_vector_object(buffer))?;
    let cause = tr!(
        "Buffer {name} holds the addresses that a `std::vector` keeps, and not the vector's elements.",
        name = buffer.name
    );
    let advice = tr!(
        "Pass the address of the data itself, such as `vector.data()`, and no more than its size."
    );
    let suspicion = Suspicion::new("buffer-overrun", cause, advice).at(buffer.origin.as_ref());
    Some(suspicion.concerning([draw]).certain())
}

fn address_for_offset(draw: &Draw) -> Option<Suspicion> {
    let (name, array) = draw.inputs().find(|(_, array)| {
        let length = array.buffer.as_ref().map_or(0, |buffer| buffer.bytes.len());
        array.is_enabled && length > 0 && array.offset as u64 > MIN_ADDRESS.max(16 * length as u64)
    })?;
    let cause = tr!(
        "The offset of `{name}` is {offset}, which is an address in the program, and no place in its buffer.",
        name = name,
        offset = format!("{:#x}", array.offset)
    );
    let advice = tr!(
        "While a buffer is bound, the last argument of glVertexAttribPointer counts bytes, as in `(void*)(3 * sizeof(float))`."
    );
    let suspicion = Suspicion::new("attribute-layout", cause, advice).at(array.origin.as_ref());
    Some(suspicion.concerning([draw]).certain())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sprite_s_integer_corners_are_no_addresses() {
        let holds = |bytes: &[u8]| {
            holds_vector_object(&Buffer { bytes: bytes.into(), ..Buffer::default() })
        };
        assert!(!holds(bytemuck::cast_slice(&[64, 96, 96, 96, 96, 128, 64, 128])));
        let start = 0x5555_0000_1000_u64;
        assert!(holds(bytemuck::cast_slice(&[start, start + 32, start + 64, 0])));
    }
}
