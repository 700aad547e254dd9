//! Arrays that do not advance with the vertices or the instances that they have values for.

use crate::capture::diagnosis::attributes::{each_input, replacing};
use crate::capture::diagnosis::suspicion::Suspicion;
use crate::capture::frame::{Attribute, Draw};
use crate::text::tr;

/// Arrays that never advance, in a buffer that has a value for each vertex. A few values may be a palette.
pub fn missing_stride(draw: &Draw) -> Option<Suspicion> {
    let is_stuck =
        |array: &Attribute| array.is_enabled && array.divisor == Attribute::NEVER_ADVANCES;
    let count = Some(draw.geometry.vertex_end()).filter(|count| {
        *count > 4 || *count >= 3 && draw.inputs().all(|(_, array)| is_stuck(array))
    })?;
    let advancing = |array: &Attribute| {
        let length = array.buffer.as_ref().filter(|_| is_stuck(array))?.bytes.len();
        let right = Attribute { stride: length / count, divisor: 0, ..array.clone() };
        (length % count == 0 && right.stride >= right.bytes() && right.capacity() == count)
            .then_some(right)
    };
    let (name, first) = draw.inputs().find_map(|(name, array)| Some((name, advancing(array)?)))?;
    let cause = tr!(
        "The buffer of `{name}` is bound with a stride of 0, so every vertex reads its first value.",
        name = name
    );
    let advice = tr!(
        "Pass {stride} as the stride. Only for glVertexAttribPointer does 0 mean tightly packed.",
        stride = first.stride
    );
    let arrays = draw.geometry.attributes.iter().filter_map(advancing).collect();
    Some(
        Suspicion::new("attribute-layout", cause, advice)
            .at(first.origin.as_ref())
            .cured(draw, replacing(arrays)),
    )
}

/// Arrays with a value for each instance, which are read for each vertex.
pub fn missing_divisor(draw: &Draw) -> Option<Suspicion> {
    let instances = Some(draw.geometry.instances as usize)
        .filter(|count| *count > 1 && *count != draw.geometry.vertex_end())?;
    let inputs = each_input(draw).filter(|(_, array)| {
        let needed = instances + draw.geometry.base_instance.max(0) as usize;
        let fits = array.capacity() == needed
            || draw.geometry.base_instance > 0
                && (needed..draw.geometry.vertex_end()).contains(&array.capacity());
        array.is_enabled && array.divisor == 0 && fits
    });
    let (input, first) = inputs.clone().next()?;
    let cause = tr!(
        "`{name}` has a value for each of the {count} instances, but advances with each vertex.",
        name = input.name,
        count = instances
    );
    let advice =
        tr!("Call {call}.", call = format!("glVertexAttribDivisor({}, 1)", first.location));
    let arrays = inputs.map(|(_, array)| Attribute { divisor: 1, ..array.clone() }).collect();
    Some(
        Suspicion::new("attribute-layout", cause, advice)
            .at(first.origin.as_ref())
            .cured(draw, replacing(arrays)),
    )
}
