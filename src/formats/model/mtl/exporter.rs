//! Which program wrote a material. Programs use the same MTL statements for different things, and
//! only their comments and habits tell them apart.

use memchr::memmem;

use super::library::Block;
use crate::formats::model::words::{Words, take_line};

/// The first line of the MTL files that we export, whose numbers are all read literally.
pub const MTL_MARK: &str = "# From Shapelight";
/// A line after [`MTL_MARK`], which says that the library's colours are not sRGB-encoded.
pub const LINEAR_MARK: &str = "# Colours are linear";

/// How many bytes at the start of a file are searched for a program's name.
const HEADING_BYTES: usize = 200;

/// The program that wrote an MTL material.
#[derive(Clone, Copy, PartialEq)]
pub enum Exporter {
    Shapelight {
        is_linear: bool,
    },
    /// Blender before 2.80, whose materials have a diffuse and a specular colour.
    BlenderInternal,
    /// Blender from 2.80 on, which writes the inputs of a Principled BSDF.
    BlenderPrincipled {
        /// The `Ns` of roughness 0.
        max_exponent: f64,
    },
    Maya,
    SketchUp,
    ThreeDsMax,
    Unknown,
}

impl Exporter {
    /// Detects which program wrote a material. `obj` is the text of the OBJ file that uses it.
    pub fn of(obj: &[u8], block: Block) -> Self {
        let mtl = &block.library.text[..];
        if mtl.starts_with(MTL_MARK.as_bytes()) {
            Self::Shapelight { is_linear: after(mtl, LINEAR_MARK).is_some() }
        } else if after(mtl, "# Blender MTL File").or(after(mtl, "# Blender3D MTL File")).is_some()
        {
            // The Python exporter names its version in the OBJ file alone.
            let version = after(obj, "# Blender v").or(after(obj, "# Blender3D v"));
            match version.unwrap_or_default() {
                [b'2', b'.', b'0'..=b'7', ..] | [b'2', b'0'..=b'7', ..] => Self::BlenderInternal,
                [b'3'..=b'9', ..] => Self::BlenderPrincipled { max_exponent: 1000.0 },
                _ => Self::BlenderPrincipled { max_exponent: 900.0 },
            }
        } else if after(mtl, "# Blender ").and(after(mtl, " MTL File")).is_some() {
            Self::BlenderPrincipled { max_exponent: 1000.0 }
        } else if after(mtl, "SketchUp").is_some() {
            Self::SketchUp
        } else if after(mtl, "3ds Max").is_some() {
            Self::ThreeDsMax
        } else if after(obj, "as units for non-parametric coordinates").is_some()
            && has_maya_statements(block)
        {
            Self::Maya
        } else {
            Self::Unknown
        }
    }

    /// Whether `Kd` and the other colours are linear light, and not sRGB-encoded.
    pub fn has_linear_colors(self) -> bool {
        matches!(
            self,
            Self::Shapelight { is_linear: true }
                | Self::BlenderInternal
                | Self::BlenderPrincipled { .. }
        )
    }

    /// Whether the program shows `map_Kd` in place of `Kd`, where the format multiplies the two.
    pub fn replaces_color_by_map(self) -> bool {
        !matches!(self, Self::Shapelight { .. } | Self::Unknown)
    }
}

/// What follows `words` in the heading of a file.
fn after<'a>(text: &'a [u8], words: &str) -> Option<&'a [u8]> {
    let heading = &text[..text.len().min(HEADING_BYTES)];
    Some(&heading[memmem::find(heading, words.as_bytes())? + words.len()..])
}

/// Whether a material has `Tf` and no `d` or `Tr`, as Maya writes it. Maya's libraries have no
/// heading, and people replace them.
fn has_maya_statements(Block { mut lines, .. }: Block) -> bool {
    let keywords =
        std::iter::from_fn(|| take_line(&mut lines)).filter_map(|line| Words(line).next());
    let keywords: Vec<_> = keywords.collect();
    let has = |keyword: &str| keywords.contains(&keyword.as_bytes());
    has("Tf") && !has("d") && !has("Tr")
}
