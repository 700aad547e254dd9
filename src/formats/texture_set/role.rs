//! What a map is for, and the material keys that put it to that use.

use std::cmp::Reverse;

use crate::param::{AnyParam, Choice, ImageParam, ImageSource, Param, ParamType, Settings, Value};
use crate::scene::material::ColorChannel::{Alpha, Blue, Green, Red};
use crate::scene::material::*;

/// What a texture is for, such as colour or roughness, and the material maps that it fills.
pub struct Role {
    pub name: Choice,
    pub maps: &'static [&'static ImageParam],
    /// The channel that each map reads. Empty for the default channels.
    channels: &'static [ColorChannel],
    /// Whether a normal map is DirectX's, or a roughness map holds gloss.
    is_inverted: bool,
}

const fn role(name: Choice, maps: &'static [&'static ImageParam]) -> Role {
    Role { name, maps, channels: &[], is_inverted: false }
}

pub static COLOR: Role = role(Choice::new("color", "Base colour"), &[&BASE_COLOR_MAP]);
pub static NORMAL: Role = role(Choice::new("normal", "Normal (OpenGL)"), &[&NORMAL_MAP]);
pub static NORMAL_DX: Role = Role {
    is_inverted: true,
    ..role(Choice::new("normal-dx", "Normal (DirectX)"), &[&NORMAL_MAP])
};
pub static ROUGH: Role = role(Choice::new("roughness", "Roughness"), &[&ROUGHNESS_MAP]);
pub static METAL: Role = role(Choice::new("metallic", "Metallic"), &[&METALLIC_MAP]);
pub static OCCLUSION: Role = role(Choice::new("occlusion", "Occlusion"), &[&OCCLUSION_MAP]);
pub static ORM: Role = role(
    Choice::new("packed", "Packed (AO, rough, metal)"),
    &[&OCCLUSION_MAP, &ROUGHNESS_MAP, &METALLIC_MAP],
);
pub static METAL_ROUGH: Role =
    role(Choice::new("metal-rough", "Packed (rough, metal)"), &[&ROUGHNESS_MAP, &METALLIC_MAP]);
pub static OCCLUSION_ROUGH: Role =
    role(Choice::new("ao-rough", "Packed (AO, rough)"), &[&OCCLUSION_MAP, &ROUGHNESS_MAP]);
pub static RMA: Role = Role {
    channels: &[Red, Green, Blue],
    ..role(
        Choice::new("rma", "Packed (rough, metal, AO)"),
        &[&ROUGHNESS_MAP, &METALLIC_MAP, &OCCLUSION_MAP],
    )
};
pub static MRA: Role = Role {
    channels: &[Red, Green, Blue],
    ..role(
        Choice::new("mra", "Packed (metal, rough, AO)"),
        &[&METALLIC_MAP, &ROUGHNESS_MAP, &OCCLUSION_MAP],
    )
};
pub static UNITY_MASK: Role = Role {
    channels: &[Red, Green, Alpha],
    is_inverted: true,
    ..role(
        Choice::new("mask", "Packed (metal, AO, gloss)"),
        &[&METALLIC_MAP, &OCCLUSION_MAP, &ROUGHNESS_MAP],
    )
};
pub static METAL_GLOSS: Role = Role {
    channels: &[Red, Alpha],
    is_inverted: true,
    ..role(Choice::new("metal-gloss", "Packed (metal, gloss)"), &[&METALLIC_MAP, &ROUGHNESS_MAP])
};
pub static GLOSS: Role =
    Role { is_inverted: true, ..role(Choice::new("gloss", "Gloss"), &[&ROUGHNESS_MAP]) };
pub static ALPHA_GLOSS: Role = Role {
    channels: &[Alpha],
    is_inverted: true,
    ..role(Choice::new("alpha-gloss", "Gloss in alpha"), &[&ROUGHNESS_MAP])
};
pub static EMISSION: Role = role(Choice::new("emission", "Emission"), &[&EMISSIVE_MAP]);
pub static TRANSPARENCY: Role = role(Choice::new("opacity", "Opacity"), &[&OPACITY_MAP]);

/// Every role, in the order in which the window offers them.
pub static ROLES: [&Role; 17] = [
    &COLOR,
    &NORMAL,
    &NORMAL_DX,
    &ROUGH,
    &GLOSS,
    &ALPHA_GLOSS,
    &METAL,
    &OCCLUSION,
    &EMISSION,
    &TRANSPARENCY,
    &ORM,
    &METAL_ROUGH,
    &OCCLUSION_ROUGH,
    &RMA,
    &MRA,
    &UNITY_MASK,
    &METAL_GLOSS,
];

impl PartialEq for Role {
    fn eq(&self, other: &Self) -> bool {
        self.name.word == other.name.word
    }
}

impl Role {
    /// The role's index in [`ROLES`].
    pub fn index(&self) -> usize {
        ROLES.iter().take_while(|role| **role != self).count()
    }

    /// The role that `image` has in a completed material.
    pub fn in_material(material: &Settings, image: &ImageSource) -> Option<&'static Self> {
        let holds = |map: &&ImageParam| {
            material.image(map) == Some(image)
                || **map == BASE_COLOR_MAP && material.image(&DIFFUSE_MAP) == Some(image)
        };
        // The role that explains the most maps, then the most keys, and then is the simplest.
        let fit = |role: &'static Self| {
            let held: Vec<_> = role.maps.iter().copied().filter(holds).collect();
            let keys: Vec<_> = held.iter().flat_map(|map| role.keys(map)).collect();
            let fits =
                !held.is_empty() && keys.iter().all(|(key, value)| material.value(key) == *value);
            let changed =
                keys.iter().filter(|(key, value)| Settings::default().value(key) != *value);
            fits.then(|| ((held.len(), changed.count(), Reverse(role.maps.len())), role))
        };
        ROLES.into_iter().filter_map(fit).min_by_key(|(fit, _)| Reverse(*fit)).map(|(_, role)| role)
    }

    /// Puts `image` in one of this role's maps.
    pub fn fill(&self, material: &mut Settings, map: &ImageParam, image: &ImageSource) {
        clear(material, map);
        material.set(map, Some(image.clone()));
        for (key, value) in self.keys(map) {
            material.set_value(key, value);
        }
    }

    /// The keys that say how this role's `map` is read.
    fn keys(&self, map: &ImageParam) -> impl Iterator<Item = (&'static AnyParam, Value)> + use<> {
        let channel = self.maps.iter().zip(self.channels).find(|(known, _)| **known == map);
        let channel = channel_of(map)
            .zip(channel)
            .map(|(key, (_, channel))| (key.erased(), channel.into_value()));
        channel.into_iter().chain(inversion(map).filter(|_| self.is_inverted))
    }
}

/// Gives `image` this role, or none, in place of the one that it has.
pub fn recast(material: &mut Settings, image: &ImageSource, role: Option<&Role>) {
    for map in MAPS {
        if material.image(map) == Some(image) {
            clear(material, map);
        }
    }
    if let Some(role) = role {
        role.maps.iter().for_each(|map| role.fill(material, map, image));
    }
}

/// The key and value that have `map` read the other way round.
fn inversion(map: &ImageParam) -> Option<(&'static AnyParam, Value)> {
    if *map == NORMAL_MAP {
        Some((&NORMAL_CONVENTION, NormalConvention::DirectX.into_value()))
    } else {
        (*map == ROUGHNESS_MAP).then(|| (ROUGHNESS_IS_GLOSS.erased(), Value::Switch(true)))
    }
}

/// Takes a map away, with the keys that say how it is read.
fn clear(material: &mut Settings, map: &ImageParam) {
    let stand_in = (*map == BASE_COLOR_MAP).then_some(DIFFUSE_MAP.erased());
    let keys = [channel_of(map).map(Param::erased), inversion(map).map(|(key, _)| key), stand_in];
    keys.into_iter().flatten().for_each(|key| material.unset(key));
    material.unset(map);
}
