//! What an animation channel changes: a node's property, or the one that `KHR_animation_pointer` names.

use super::extensions::{EMISSIVE_STRENGTH, LIGHTS, POINTER, TEXTURE_TRANSFORM, VISIBILITY};
use super::layers::{LayerKey, layer_key};
use super::schema::{ChannelTarget, Pointer, Root, Whole};
use crate::formats::model::rig::{LightProperty, MaterialProperty, Property};
use crate::param::ImageParam;
use crate::problem::Result;
use crate::scene::material::*;

static MAP_KEYS: [(&str, &[&ImageParam]); 5] = [
    ("baseColorTexture", &[&BASE_COLOR_MAP]),
    ("metallicRoughnessTexture", &[&ROUGHNESS_MAP, &METALLIC_MAP]),
    ("emissiveTexture", &[&EMISSIVE_MAP]),
    ("normalTexture", &[&NORMAL_MAP]),
    ("occlusionTexture", &[&OCCLUSION_MAP]),
];

/// A channel's property and how many numbers that has, or `None` if it is not one that is drawn.
pub fn property(target: &ChannelTarget, root: &Root) -> Result<Option<(Property, usize)>> {
    if let Some(node) = target.node {
        return of_node(node, &[&target.path], root);
    }
    let pointer = target.extensions.get::<Pointer>(POINTER)?.unwrap_or_default().pointer;
    let steps = Vec::from_iter(pointer.split('/').skip(1));
    let (list, index, path) = match steps[..] {
        ["extensions", LIGHTS, list, index, ref path @ ..] | [list, index, ref path @ ..] => {
            (list, index, path)
        }
        _ => return Ok(None),
    };
    let Ok(index) = index.parse() else { return Ok(None) };
    let of_light = |property, width| Some((Property::Light(index, property), width));
    Ok(match (list, path) {
        ("nodes", _) => of_node(Whole(index), path, root)?,
        ("materials", _) => of_material(Whole(index), path, root)?
            .map(|(property, width)| (Property::Material(index, property), width)),
        ("cameras", ["perspective", "yfov"] | ["orthographic", "ymag"]) => {
            Some((Property::Lens(index), 1))
        }
        ("lights", ["color"]) => of_light(LightProperty::Color, 3),
        ("lights", ["intensity"]) => of_light(LightProperty::Intensity, 1),
        ("lights", ["range"]) => of_light(LightProperty::Range, 1),
        ("lights", ["spot", "innerConeAngle"]) => of_light(LightProperty::InnerAngle, 1),
        ("lights", ["spot", "outerConeAngle"]) => of_light(LightProperty::OuterAngle, 1),
        _ => None,
    })
}

fn of_node(index: Whole, path: &[&str], root: &Root) -> Result<Option<(Property, usize)>> {
    let node = index.within(&root.nodes, "nodes")?;
    Ok(match path {
        ["translation"] => Some((Property::Translation(index.0), 3)),
        ["rotation"] => Some((Property::Rotation(index.0), 4)),
        ["scale"] => Some((Property::Scale(index.0), 3)),
        ["extensions", VISIBILITY, "visible"] => Some((Property::Visibility(index.0), 1)),
        ["weights"] => {
            let mesh = node.mesh.map(|mesh| mesh.within(&root.meshes, "meshes")).transpose()?;
            let counts = mesh
                .iter()
                .flat_map(|mesh| &mesh.primitives)
                .map(|primitive| primitive.targets.len());
            counts.max().filter(|count| *count > 0).map(|count| (Property::Weights(index.0), count))
        }
        _ => None,
    })
}

fn of_material(
    index: Whole,
    path: &[&str],
    root: &Root,
) -> Result<Option<(MaterialProperty, usize)>> {
    use MaterialProperty::*;
    let material = index.within(&root.materials, "materials")?;
    let strength = material.extensions.get::<super::schema::EmissiveStrength>(EMISSIVE_STRENGTH)?;
    let strength = strength.and_then(|extension| extension.emissive_strength).unwrap_or(1.0);
    Ok(match path.strip_prefix(&["pbrMetallicRoughness"]).unwrap_or(path) {
        ["baseColorFactor"] => Some((BaseColor, 4)),
        ["metallicFactor"] => Some((Number(&METALLIC), 1)),
        ["roughnessFactor"] => Some((Number(&ROUGHNESS), 1)),
        ["alphaCutoff"] => Some((Number(&ALPHA_CUTOFF), 1)),
        ["normalTexture", "scale"] => Some((Number(&NORMAL_STRENGTH), 1)),
        ["occlusionTexture", "strength"] => Some((Number(&OCCLUSION_STRENGTH), 1)),
        ["emissiveFactor"] => Some((Emissive(strength), 3)),
        ["extensions", EMISSIVE_STRENGTH, "emissiveStrength"] => {
            Some((EmissiveStrength(material.emissive_factor.into()), 1))
        }
        [texture, "extensions", TEXTURE_TRANSFORM, key] => MAP_KEYS
            .iter()
            .find(|(name, _)| name == texture)
            .and_then(|(_, maps)| of_uvs(maps, key)),
        ["extensions", _, "clearcoatNormalTexture", "scale"] => {
            Some((Number(&CLEARCOAT_NORMAL_STRENGTH), 1))
        }
        ["extensions", extension, property, rest @ ..] => {
            match (layer_key(extension, property), rest) {
                (Some(LayerKey::Number(param)), []) => Some((Number(param), 1)),
                (Some(LayerKey::Angle(param)), []) => Some((Angle(param), 1)),
                (Some(LayerKey::Color(param)), []) => Some((Color(param), 3)),
                (Some(LayerKey::Map(maps)), ["extensions", TEXTURE_TRANSFORM, key]) => {
                    of_uvs(maps, key)
                }
                _ => None,
            }
        }
        _ => None,
    })
}

fn of_uvs(maps: &'static [&'static ImageParam], key: &str) -> Option<(MaterialProperty, usize)> {
    match key {
        "offset" => Some((MaterialProperty::UvOffset(maps), 2)),
        "rotation" => Some((MaterialProperty::UvRotation(maps), 1)),
        "scale" => Some((MaterialProperty::UvScale(maps), 2)),
        _ => None,
    }
}
