//! A material in an MTL file, written so that Blender reads what Shapelight shows.

use std::io::{self, Write};

use glam::{Vec2, Vec3};

use crate::color::ColorSpace;
use crate::export::pictures::Picture;
use crate::export::write_numbers;
use crate::frame::{ResolvedMaterial, TextureSlot};
use crate::scene::material::{AlphaMode, Sampling, ShadingModel, Wrap, blinn_exponent};

/// The MTL keyword of each map. Blender reads `map_Bump` as a normal map and knows no `norm`, which
/// other programs need.
const MAPS: [(&str, TextureSlot); 8] = [
    ("map_Kd", TextureSlot::Color),
    ("map_Ks", TextureSlot::Specular),
    ("map_Ke", TextureSlot::Emissive),
    ("map_Pr", TextureSlot::Roughness),
    ("map_Pm", TextureSlot::Metallic),
    ("map_d", TextureSlot::Opacity),
    ("norm", TextureSlot::Normal),
    ("map_Bump", TextureSlot::Normal),
];

/// The `Ks` at which Blender's Principled BSDF reflects 4%, as our PBR material does.
const PBR_SPECULAR: f32 = 0.5;

/// The sampling whose transform is baked into the UVs: that of the material's first map, if it is
/// rotated. MTL cannot rotate a map.
pub fn baked_sampling(material: &ResolvedMaterial) -> Option<&Sampling> {
    material.samplings().next().filter(|first| first.uv_rotation != 0.0)
}

/// The factor that goes into a map's image, so that 1 is written in its place. Some programs
/// multiply a map by its factor, but Blender, Maya and 3ds Max show the map alone.
fn baked_factor(material: &ResolvedMaterial, slot: TextureSlot) -> Option<Vec3> {
    let factor = match slot {
        // The diffuse map multiplies the ambient colour too, which has to make up for it.
        TextureSlot::Color if ambient_over_diffuse(material).max_element() > 16.0 => return None,
        TextureSlot::Color => material.color,
        TextureSlot::Specular => material.specular,
        TextureSlot::Emissive => material.emissive,
        TextureSlot::Roughness => Vec3::splat(material.roughness),
        TextureSlot::Metallic => Vec3::splat(material.metallic),
        TextureSlot::Opacity => Vec3::splat(material.opacity),
        _ => return None,
    };
    (factor.max_element() <= 1.0 && Picture::of(material, slot).is_some()).then_some(factor)
}

fn ambient_over_diffuse(material: &ResolvedMaterial) -> Vec3 {
    Vec3::select(
        material.ambient.cmpeq(material.color),
        Vec3::ONE,
        material.ambient / material.color,
    )
}

/// Each map's statement up to its file name, with its image.
pub fn maps(material: &ResolvedMaterial, space: ColorSpace) -> Vec<(String, Picture)> {
    let map = |(keyword, slot): (&str, TextureSlot)| {
        let mut picture = Picture::of(material, slot)?;
        if let Some(factor) = baked_factor(material, slot) {
            picture = picture.multiplied(factor, slot.is_color() && space == ColorSpace::Srgb);
        }
        Some((format!("{keyword} {}", map_options(material, slot)), picture))
    };
    MAPS.into_iter().filter_map(map).collect()
}

/// Writes all statements but the maps.
pub fn write_factors(
    out: &mut dyn Write,
    material: &ResolvedMaterial,
    space: ColorSpace,
) -> io::Result<()> {
    writeln!(out, "illum {}", if material.model == ShadingModel::Unlit { 0 } else { 2 })?;
    let is_baked = |slot| baked_factor(material, slot).is_some();
    let number = |slot, factor: f32| if is_baked(slot) { 1.0 } else { factor };
    // Blender takes colours as linear, and a raw scene's are as shown.
    let linear = |color: Vec3| match space {
        ColorSpace::Srgb => color,
        ColorSpace::Raw => ColorSpace::Srgb.decode(color.as_dvec3()).as_vec3(),
    };
    let color = |slot, factor| if is_baked(slot) { Vec3::ONE } else { linear(factor) };
    let is_pbr = material.model == ShadingModel::Pbr;
    let ambient = if is_baked(TextureSlot::Color) {
        ambient_over_diffuse(material)
    } else {
        material.ambient
    };
    let specular = if is_pbr {
        Vec3::splat(PBR_SPECULAR)
    } else {
        color(TextureSlot::Specular, material.specular)
    };
    for (key, color) in [
        ("Ka ", linear(ambient)),
        ("Kd ", color(TextureSlot::Color, material.color)),
        ("Ks ", specular),
        ("Ke ", color(TextureSlot::Emissive, material.emissive)),
    ] {
        write_numbers(out, key, &color.to_array())?;
        writeln!(out)?;
    }
    writeln!(out, "Ns {}", blinn_exponent(material.model, material.shininess.into()) as f32)?;
    if is_pbr {
        writeln!(out, "Pr {}", number(TextureSlot::Roughness, material.roughness))?;
        writeln!(out, "Pm {}", number(TextureSlot::Metallic, material.metallic))?;
    } else if material.model != ShadingModel::Unlit {
        // From `Ns` alone, Blender would make a far rougher surface.
        writeln!(out, "Pr {}", material.roughness)?;
    }
    if material.alpha != AlphaMode::Opaque {
        writeln!(out, "d {}", number(TextureSlot::Opacity, material.opacity))?;
    }
    Ok(())
}

/// The options of a map's statement, each followed by a space.
fn map_options(material: &ResolvedMaterial, slot: TextureSlot) -> String {
    // The opacity may come from the colour map's alpha alone.
    let map = material.map(slot).or(material.map(TextureSlot::Color));
    let sampling = map.map_or(material.sampling, |map| map.sampling);
    let mut options = String::new();
    if sampling.wrap == [Wrap::Clamp; 2] {
        options += "-clamp on ";
    }
    let (scale, offset) = (sampling.uv_scale, sampling.uv_offset);
    if baked_sampling(material).is_none() && (scale, offset) != (Vec2::ONE, Vec2::ZERO) {
        options += &format!("-s {} {} 1 -o {} {} 0 ", scale.x, scale.y, offset.x, offset.y);
    }
    if slot == TextureSlot::Normal && material.normal_strength != 1.0 {
        options += &format!("-bm {} ", material.normal_strength);
    }
    options
}
