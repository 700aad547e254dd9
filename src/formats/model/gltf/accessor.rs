//! Reads an accessor in place, whether it is interleaved, quantized or sparse.

use glam::{DMat4, DVec4};

use super::data::{Data, too_long};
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

pub struct Accessor<'a> {
    pub count: usize,
    /// How many numbers an item has.
    pub width: usize,
    component: Component,
    is_normalized: bool,
    /// Empty for all zeros.
    bytes: &'a [u8],
    stride: usize,
    /// The items that differ, by their rising indices.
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
        codes.into_iter().find(|own| own.0 == code.0).map(|own| own.1)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// What stands for 1 if it is normalized.
    fn most(self) -> f64 {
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
    fn read(self, own: &[u8]) -> f64 {
        match self {
            Self::I8 => (own[0] as i8).into(),
            Self::U8 => own[0].into(),
            Self::I16 => i16::from_le_bytes([own[0], own[1]]).into(),
            Self::U16 => u16::from_le_bytes([own[0], own[1]]).into(),
            Self::U32 => u32::from_le_bytes([own[0], own[1], own[2], own[3]]).into(),
            Self::F32 => f32::from_le_bytes([own[0], own[1], own[2], own[3]]).into(),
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
    /// `widths` are those that suit its `purpose`. It has to hold `least` items.
    pub fn new(
        data: &'a Data,
        index: Whole,
        purpose: &str,
        widths: &[usize],
        least: usize,
    ) -> Result<Self> {
        let own = index.within(&data.root.accessors, "accessors")?;
        let width = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)]
            .into_iter()
            .find(|(name, width)| *name == own.r#type && widths.contains(width));
        let ((_, width), component) = width
            .zip(Component::of(own.component_type))
            .ok_or_else(|| wrong_type(index, purpose))?;
        let (count, size) = (own.count.0, width * component.size());
        if count < least {
            return Err(damaged(tr!(
                "`{purpose}` has {count} items, where {least} are needed.",
                purpose = purpose,
                count = count,
                least = least
            )));
        }
        let (mut bytes, mut stride) = (&[][..], size);
        if let Some(view) = own.buffer_view.filter(|_| count > 0) {
            (bytes, stride) = data
                .view(view)
                .map(|(bytes, stride)| (bytes, if stride == 0 { size } else { stride }))?;
            let length = (count - 1).saturating_mul(stride).saturating_add(size);
            let rest = bytes.get(own.byte_offset.0..).filter(|_| stride >= size);
            bytes = rest
                .and_then(|rest| rest.get(..length))
                .ok_or_else(|| too_long("accessors", index))?;
        } else if count > data.size.min(u32::MAX as usize) {
            return Err(too_long("accessors", index));
        }
        let sparse = own
            .sparse
            .as_ref()
            .map(|sparse| differences(data, sparse, index, count, size))
            .transpose()?
            .unwrap_or_default();
        // Exporters forget the flag where only one reading makes sense.
        let is_normalized =
            own.normalized || purpose.starts_with("COLOR") || purpose.starts_with("WEIGHTS");
        Ok(Self { count, width, component, is_normalized, bytes, stride, sparse })
    }

    /// Each is checked against `vertices`.
    pub fn indices(data: &Data, index: Whole, vertices: usize) -> Result<Vec<u32>> {
        let own =
            Accessor { is_normalized: false, ..Accessor::new(data, index, "indices", &[1], 0)? };
        if own.component == Component::F32 {
            return Err(wrong_type(index, "indices"));
        }
        data.spend(own.count)?;
        let is_packed = own.stride == own.component.size() && own.sparse.is_empty();
        let packed: Vec<u32> = match own.component {
            Component::U32 if is_packed => {
                own.bytes.as_chunks().0.iter().map(|own| u32::from_le_bytes(*own)).collect()
            }
            Component::U16 if is_packed => {
                own.bytes.as_chunks().0.iter().map(|own| u16::from_le_bytes(*own).into()).collect()
            }
            _ => Vec::new(),
        };
        if packed.iter().copied().max().is_some_and(|last| (last as usize) < vertices) {
            return Ok(packed);
        }
        let mut indices = Vec::with_capacity(own.count);
        for at in 0..own.count {
            match own.number(own.item(at), 0) {
                index if index >= 0.0 && index < vertices as f64 => indices.push(index as u32),
                index => return Err(out_of_range("POSITION", index, vertices)),
            }
        }
        Ok(indices)
    }

    #[inline]
    fn item(&self, index: usize) -> &[u8] {
        match self.sparse.binary_search_by_key(&index, |own| own.0) {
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
            (number / self.component.most()).max(-1.0)
        } else {
            number
        }
    }

    /// Filled up with zeros.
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

    pub fn matrix(&self, index: usize) -> DMat4 {
        DMat4::from_cols_array(&std::array::from_fn(|at| self.number(self.item(index), at)))
    }
}

/// For an accessor of `count` items of `size` bytes.
fn differences<'a>(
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
    data.spend(sparse.count.0)?;
    let mut pairs: Vec<_> = indices.map(|own| component.read(own) as usize).zip(values).collect();
    pairs.sort_by_key(|own| own.0);
    match pairs.last() {
        Some((last, _)) if *last >= count => Err(out_of_range("sparse", last, count)),
        _ => Ok(pairs),
    }
}
