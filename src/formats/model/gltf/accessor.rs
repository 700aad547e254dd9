//! Reads an accessor in place, whether it is interleaved, quantized or sparse.

use glam::{DMat4, DVec4};

use super::buffers::too_long;
use super::data::Data;
use super::schema::{Sparse, SparseList, Whole};
use crate::formats::model::{damaged, out_of_range};
use crate::problem::{Problem, Result};
use crate::text::tr;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

/// A checked glTF accessor, which reads its items straight from the buffer.
pub struct Accessor<'a> {
    pub count: usize,
    /// How many numbers an item has.
    pub width: usize,
    component: Component,
    is_normalized: bool,
    /// The items' bytes. Empty if the items are all zeros.
    bytes: &'a [u8],
    stride: usize,
    /// The sparse items that override `bytes`, sorted by index.
    sparse: Vec<(usize, &'a [u8])>,
}

impl Component {
    fn of(code: Whole) -> Option<Self> {
        let codes = [
            (5120, Self::I8),
            (5121, Self::U8),
            (5122, Self::I16),
            (5123, Self::U16),
            (5125, Self::U32),
            (5126, Self::F32),
        ];
        codes.into_iter().find(|(known, _)| *known == code.0).map(|(_, component)| component)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1 in a normalized accessor.
    fn max_value(self) -> f64 {
        match self {
            Self::I8 => 127.0,
            Self::U8 => 255.0,
            Self::I16 => 32_767.0,
            Self::U16 => 65_535.0,
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }

    #[inline]
    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

fn wrong_type(index: Whole, purpose: &str) -> Problem {
    damaged(tr!(
        "`accessors[{index}]` has the wrong type for `{purpose}`.",
        index = index.0,
        purpose = purpose
    ))
}

impl<'a> Accessor<'a> {
    /// Opens an accessor, which must hold `least` items or more. `widths` are the item widths that
    /// suit its `purpose`.
    pub fn new(
        data: &'a Data,
        index: Whole,
        purpose: &str,
        widths: &[usize],
        least: usize,
    ) -> Result<Self> {
        let accessor = index.within(&data.root.accessors, "accessors")?;
        let width = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .into_iter()
            .find(|(name, width)| *name == accessor.r#type && widths.contains(width));
        let ((_, width), component) = width
            .zip(Component::of(accessor.component_type))
            .ok_or_else(|| wrong_type(index, purpose))?;
        let count = accessor.count.0;
        let size = width * component.size();
        if count < least {
            return Err(damaged(tr!(
                "`{purpose}` has {count} items, where {least} are needed.",
                purpose = purpose,
                count = count,
                least = least
            )));
        }
        let (mut bytes, mut stride) = (&[][..], size);
        if let Some(view) = accessor.buffer_view.filter(|_| count > 0) {
            (bytes, stride) = data
                .view(view)
                .map(|(bytes, stride)| (bytes, if stride == 0 { size } else { stride }))?;
            let length = (count - 1).saturating_mul(stride).saturating_add(size);
            let rest = bytes.get(accessor.byte_offset.0..).filter(|_| stride >= size);
            bytes = rest
                .and_then(|rest| rest.get(..length))
                .ok_or_else(|| too_long("accessors", index))?;
        } else if count > data.size().min(u32::MAX as usize) {
            return Err(too_long("accessors", index));
        }
        let sparse = accessor
            .sparse
            .as_ref()
            .map(|sparse| sparse_items(data, sparse, index, count, size))
            .transpose()?
            .unwrap_or_default();
        // Exporters forget the flag where only one reading makes sense.
        let is_normalized =
            accessor.normalized || purpose.starts_with("COLOR") || purpose.starts_with("WEIGHTS");
        Ok(Self { count, width, component, is_normalized, bytes, stride, sparse })
    }

    /// Reads an accessor of vertex indices, and checks that each is below `vertices`.
    pub fn indices(data: &Data, index: Whole, vertices: usize) -> Result<Vec<u32>> {
        let accessor =
            Accessor { is_normalized: false, ..Accessor::new(data, index, "indices", &[1], 0)? };
        if accessor.component == Component::F32 {
            return Err(wrong_type(index, "indices"));
        }
        data.charge(accessor.count)?;
        let is_packed = accessor.stride == accessor.component.size() && accessor.sparse.is_empty();
        let packed: Vec<u32> = match accessor.component {
            Component::U32 if is_packed => accessor
                .bytes
                .as_chunks()
                .0
                .iter()
                .map(|bytes| u32::from_le_bytes(*bytes))
                .collect(),
            Component::U16 if is_packed => accessor
                .bytes
                .as_chunks()
                .0
                .iter()
                .map(|bytes| u16::from_le_bytes(*bytes).into())
                .collect(),
            _ => Vec::new(),
        };
        if packed.iter().copied().max().is_some_and(|last| (last as usize) < vertices) {
            return Ok(packed);
        }
        let mut indices = Vec::with_capacity(accessor.count);
        for at in 0..accessor.count {
            match accessor.number(accessor.item(at), 0) {
                index if index >= 0.0 && index < vertices as f64 => indices.push(index as u32),
                index => return Err(out_of_range("POSITION", index, vertices)),
            }
        }
        Ok(indices)
    }

    #[inline]
    fn item(&self, index: usize) -> &[u8] {
        match self.sparse.binary_search_by_key(&index, |entry| entry.0) {
            Ok(found) => self.sparse[found].1,
            Err(_) => self.bytes.get(index * self.stride..).unwrap_or_default(),
        }
    }

    #[inline]
    fn number(&self, item: &[u8], at: usize) -> f64 {
        if item.is_empty() || at >= self.width {
            return 0.0;
        }
        let number = self.component.read(&item[at * self.component.size()..]);
        if self.is_normalized && self.component != Component::F32 {
            (number / self.component.max_value()).max(-1.0)
        } else {
            number
        }
    }

    /// An item as a vector, padded with zeros.
    #[inline]
    pub fn vector(&self, index: usize) -> DVec4 {
        let item = self.item(index);
        if let (Component::F32, 3, [x, y, z, ..]) = (self.component, self.width, item.as_chunks().0)
        {
            let number = |bytes: &[u8; 4]| f32::from_le_bytes(*bytes).into();
            return DVec4::new(number(x), number(y), number(z), 0.0);
        }
        [0, 1, 2, 3].map(|at| self.number(item, at)).into()
    }

    /// All numbers of all items.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        (0..self.count).flat_map(move |index| {
            let item = self.item(index);
            (0..self.width).map(move |at| self.number(item, at))
        })
    }

    /// The indices of the items, if only those of a sparse accessor can differ from zero.
    pub fn sparse_indices(&self) -> Option<impl Iterator<Item = usize>> {
        self.bytes.is_empty().then(|| self.sparse.iter().map(|(index, _)| *index))
    }

    pub fn matrix(&self, index: usize) -> DMat4 {
        DMat4::from_cols_array(&std::array::from_fn(|at| self.number(self.item(index), at)))
    }
}

/// The sorted sparse items of an accessor that has `count` items of `size` bytes.
fn sparse_items<'a>(
    data: &'a Data,
    sparse: &Sparse,
    index: Whole,
    count: usize,
    size: usize,
) -> Result<Vec<(usize, &'a [u8])>> {
    let component =
        Component::of(sparse.indices.component_type).ok_or_else(|| wrong_type(index, "sparse"))?;
    let items = |list: &SparseList, size: usize| {
        let rest = data.view(list.buffer_view)?.0.get(list.byte_offset.0..);
        let bytes = rest.and_then(|rest| rest.get(..sparse.count.0 * size));
        bytes.map(|bytes| bytes.chunks(size)).ok_or_else(|| too_long("accessors", index))
    };
    let (indices, values) =
        (items(&sparse.indices, component.size())?, items(&sparse.values, size)?);
    data.charge(sparse.count.0)?;
    let mut pairs: Vec<_> =
        indices.map(|bytes| component.read(bytes) as usize).zip(values).collect();
    pairs.sort_by_key(|pair| pair.0);
    match pairs.last() {
        Some((last, _)) if *last >= count => Err(out_of_range("sparse", last, count)),
        _ => Ok(pairs),
    }
}
