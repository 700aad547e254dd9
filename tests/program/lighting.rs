//! Rendered pixels against a ray caster that knows only the formulas in `docs/lighting.md`.

use std::f64::consts::PI;

use glam::{DMat3, DVec3, dvec3};
use image::{Rgb, RgbImage};

use crate::support::{Folder, is_near};

const SIDE: u32 = 96;
const EYE: DVec3 = dvec3(0.0, 0.0, 3.0);
const AMBIENT: DVec3 = dvec3(0.5, 0.4, 0.3);
const DIFFUSE: DVec3 = dvec3(0.7, 0.5, 0.3);
const SPECULAR: DVec3 = dvec3(0.3, 0.4, 0.5);
const EMISSIVE: DVec3 = dvec3(0.02, 0.0, 0.05);
const SHININESS: f64 = 12.0;
/// The uniform colours of the diffuse, specular and emissive maps.
const TEXELS: [[u8; 3]; 3] = [[230, 200, 250], [200, 130, 255], [255, 90, 160]];

#[derive(Clone, Copy)]
struct Light {
    kind: &'static str,
    position: DVec3,
    direction: DVec3,
    color: DVec3,
    intensity: f64,
    attenuation: DVec3,
    cone: (f64, f64),
    follows: bool,
    range: f64,
    falloff: &'static str,
}

const SUN: Light = Light {
    kind: "directional",
    position: dvec3(1.0, 1.5, 3.0),
    direction: dvec3(-2.0, -3.0, -6.0),
    color: dvec3(1.0, 0.9, 0.8),
    intensity: 0.7,
    attenuation: dvec3(0.8, 0.09, 0.032),
    cone: (6.0, 18.0),
    follows: false,
    range: 0.0,
    falloff: "linear",
};
const BULB: Light = Light { kind: "point", position: dvec3(-2.0, -1.0, 2.0), ..SUN };
const SPOT: Light = Light { kind: "spot", ..SUN };
const FLASHLIGHT: Light = Light { follows: true, ..SPOT };

#[derive(Clone)]
struct Case {
    model: &'static str,
    color: &'static str,
    has_maps: bool,
    metallic: f64,
    roughness: f64,
    scale: DVec3,
    lights: Vec<Light>,
}

fn case(model: &'static str, lights: &[Light]) -> Case {
    Case {
        model,
        color: "raw",
        has_maps: false,
        metallic: 0.0,
        roughness: 0.5,
        scale: DVec3::ONE,
        lights: lights.into(),
    }
}

/// The BRDF of glTF 2.0's Appendix B, in the form of its first sections: a mix of a metal and a
/// dielectric.
fn brdf(base: DVec3, metallic: f64, roughness: f64, [n, l, v]: [DVec3; 3]) -> DVec3 {
    let h = (l + v).normalize();
    let alpha = roughness * roughness;
    let distribution =
        alpha.powi(2) / (PI * (n.dot(h).powi(2) * (alpha.powi(2) - 1.0) + 1.0).powi(2));
    let smith = |w: DVec3| {
        2.0 * n.dot(w).abs()
            / (n.dot(w).abs() + (alpha.powi(2) + (1.0 - alpha.powi(2)) * n.dot(w).powi(2)).sqrt())
    };
    let specular = distribution * smith(l) * smith(v) / (4.0 * n.dot(l).abs() * n.dot(v).abs());
    let schlick = |f0: DVec3| f0 + (1.0 - f0) * (1.0 - v.dot(h).abs()).powi(5);
    let dielectric = (base / PI).lerp(DVec3::splat(specular), schlick(DVec3::splat(0.04)).x);
    dielectric.lerp(specular * schlick(base), metallic)
}

impl Case {
    fn text(&self) -> String {
        let Self { model, color, scale, metallic, roughness, .. } = self;
        let mut text = format!(
            "camera.position = {EYE}\nrender = {{ samples = 1, color = '{color}' }}\n[[object]]\n\
             shape = {{ type = 'sphere', segments = 400, rings = 200 }}\nscale = {scale}\n\
             rotation = [20, 30, 40]\n[object.material]\nmodel = '{model}'\nambient = {AMBIENT}\n\
             diffuse = {DIFFUSE}\nspecular = {SPECULAR}\nemissive = {EMISSIVE}\nshininess = {SHININESS}\n"
        );
        if self.model == "pbr" {
            text += &format!(
                "base_color = {DIFFUSE}\nmetallic = {metallic}\nroughness = {roughness}\n"
            );
        }
        if self.has_maps && self.model == "pbr" {
            text += "base_color_map = '0.png'\nmetallic_map = '1.png'\nmetallic_channel = 'r'\nroughness_map = '1.png'\n\
                     occlusion_map = '2.png'\nocclusion_channel = 'g'\nocclusion_strength = 0.5\nemissive_map = '2.png'\n";
        } else if self.has_maps {
            text += "diffuse_map = '0.png'\nspecular_map = '1.png'\nemissive_map = '2.png'\n";
        }
        for light in &self.lights {
            let Light { kind, position, direction, color, intensity, attenuation, .. } = light;
            let Light { cone, follows, range, falloff, .. } = light;
            text += &format!(
                "[[light]]\ntype = '{kind}'\nposition = {position}\ndirection = {direction}\n\
                 color = {color}\nintensity = {intensity}\nattenuation = {attenuation}\ninner = {}\n\
                 outer = {}\nfollow_camera = {follows}\nambient = 0.15\ndiffuse = 0.8\nspecular = 0.9\n\
                 range = {range}\nfalloff = '{falloff}'\n",
                cone.0, cone.1
            );
        }
        text
    }

    /// The point and normal of the ellipsoid under a pixel, unless that is near its rim.
    fn hit(&self, x: u32, y: u32) -> Option<(DVec3, DVec3)> {
        let across = |pixel: u32| {
            (2.0 * (f64::from(pixel) + 0.5) / f64::from(SIDE) - 1.0) * 22.5f64.to_radians().tan()
        };
        let ray = dvec3(across(x), -across(y), -1.0);
        let [rx, ry, rz] = [20f64, 30.0, 40.0].map(f64::to_radians);
        let model = DMat3::from_rotation_x(rx)
            * DMat3::from_rotation_y(ry)
            * DMat3::from_rotation_z(rz)
            * DMat3::from_diagonal(self.scale);
        let (from, along) = (model.inverse() * EYE, model.inverse() * ray);
        let (a, b, c) = (along.dot(along), from.dot(along), from.dot(from) - 1.0);
        let distance = (-b - (b * b - a * c).sqrt()) / a;
        let normal = (model.inverse().transpose() * (from + along * distance)).normalize();
        (normal.dot(-ray.normalize()) > 0.2).then_some((EYE + ray * distance, normal))
    }

    fn shade(&self, point: DVec3, n: DVec3) -> [u8; 3] {
        let is_srgb = self.color == "srgb";
        let decode =
            |c: f64| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        let encode =
            |c: f64| if c <= 0.0031308 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
        let [diffuse_map, specular_map, emissive_map] = [0, 1, 2].map(|map| {
            let texel = DVec3::from(TEXELS[map].map(f64::from)) / 255.0;
            match (self.has_maps, is_srgb && map != 1) {
                (false, _) => DVec3::ONE,
                (true, true) => texel.map(decode),
                (true, false) => texel,
            }
        });
        let v = (EYE - point).normalize();
        let share = |light: &Light| {
            let (position, direction) = if light.follows {
                (EYE, DVec3::NEG_Z)
            } else {
                (light.position, light.direction.normalize())
            };
            let d = position.distance(point);
            let (l, attenuation) = match light.kind {
                "directional" => (-direction, 1.0),
                _ => ((position - point) / d, 1.0 / light.attenuation.dot(dvec3(1.0, d, d * d))),
            };
            let (inner, outer) = (light.cone.0.to_radians().cos(), light.cone.1.to_radians().cos());
            let cone = match light.kind {
                "spot" => (((-l).dot(direction) - outer) / (inner - outer)).clamp(0.0, 1.0),
                _ => 1.0,
            };
            let alignment = match self.model {
                "phong" => v.dot(2.0 * n.dot(l) * n - l),
                _ => n.dot((l + v).normalize()),
            };
            let cone = if light.falloff == "squared" { cone * cone } else { cone };
            let has_range = light.range > 0.0 && light.kind != "directional";
            let window = if has_range { (1.0 - (d / light.range).powi(4)).max(0.0) } else { 1.0 };
            let energy = light.color * light.intensity * attenuation * window * cone;
            if self.model == "pbr" {
                let (base, data) = (DIFFUSE * diffuse_map, specular_map);
                let occlusion =
                    if self.has_maps { 0.5 + 0.5 * f64::from(TEXELS[2][1]) / 255.0 } else { 1.0 };
                let brdf = brdf(base, self.metallic * data.x, self.roughness * data.y, [n, l, v]);
                return energy * (PI * brdf * n.dot(l).max(0.0) + 0.15 * base * occlusion);
            }
            energy
                * (0.15 * AMBIENT * diffuse_map
                    + 0.8 * DIFFUSE * diffuse_map * n.dot(l).max(0.0)
                    + 0.9 * SPECULAR * specular_map * alignment.max(0.0).powf(SHININESS))
        };
        let linear = match self.model {
            "unlit" => DIFFUSE * diffuse_map,
            _ => self.lights.iter().map(share).sum::<DVec3>() + EMISSIVE * emissive_map,
        };
        let shown = if is_srgb { linear.map(encode) } else { linear };
        shown.to_array().map(|channel| (channel * 255.0).round() as u8)
    }

    /// Returns how many pixels are further than 2/255 from the formulas.
    fn misses(&self, flags: &[&str]) -> usize {
        let folder = Folder::new();
        for (index, texel) in TEXELS.iter().enumerate() {
            RgbImage::from_pixel(4, 4, Rgb(*texel))
                .save(folder.path(&format!("{index}.png")))
                .unwrap();
        }
        let picture = folder.render_text(&self.text(), &format!("{SIDE}x{SIDE}"), flags);
        let pairs: Vec<_> = (picture.enumerate_pixels())
            .filter_map(|(x, y, pixel)| {
                self.hit(x, y).map(|(point, n)| (pixel.0, self.shade(point, n)))
            })
            .collect();
        assert!(pairs.len() > 1500);
        pairs.iter().filter(|(found, expected)| !is_near(*found, *expected, 2)).count()
    }
}

#[test]
fn each_kind_of_light_follows_the_formulas() {
    for light in [SUN, BULB, SPOT, FLASHLIGHT] {
        for model in ["phong", "blinn", "pbr"] {
            assert_eq!(case(model, &[light]).misses(&[]), 0, "{model} under {}", light.kind);
        }
    }
}

#[test]
fn a_range_and_a_squared_falloff_change_their_own_light_alone() {
    let ending = |light: Light| Light { range: 2.9, falloff: "squared", ..light };
    for model in ["blinn", "pbr"] {
        let lights = [ending(SUN), ending(BULB), ending(SPOT), FLASHLIGHT];
        assert_eq!(case(model, &lights).misses(&[]), 0, "{model}");
    }
}

#[test]
fn maps_and_colour_spaces_follow_the_formulas() {
    for color in ["raw", "srgb"] {
        for model in ["blinn", "unlit", "pbr"] {
            let mixed = Case {
                color,
                has_maps: true,
                metallic: 0.8,
                roughness: 0.9,
                ..case(model, &[SPOT, SUN, BULB])
            };
            assert_eq!(mixed.misses(&[]), 0, "{model} in {color}");
        }
    }
}

#[test]
fn pbr_follows_the_gltf_brdf_from_smooth_to_rough() {
    for metallic in [0.0, 0.5, 1.0] {
        for roughness in [0.2, 0.6, 1.0] {
            let pbr = Case { color: "srgb", metallic, roughness, ..case("pbr", &[SUN, BULB]) };
            assert_eq!(pbr.misses(&[]), 0, "metallic {metallic}, roughness {roughness}");
        }
    }
}

#[test]
fn stretched_and_mirrored_objects_have_true_normals() {
    for scale in [dvec3(1.2, 0.5, 0.8), dvec3(-1.2, 0.5, 0.8)] {
        assert_eq!(Case { scale, ..case("blinn", &[SUN, BULB]) }.misses(&[]), 0, "{scale}");
    }
}

#[test]
fn sixty_four_lights_add_up() {
    let lights: Vec<_> = (0..64)
        .map(|index| Light {
            position: dvec3(f64::from(index % 8) - 3.5, f64::from(index / 8) - 3.5, 3.0),
            intensity: 0.03,
            ..[SUN, BULB, SPOT, FLASHLIGHT][index as usize % 4]
        })
        .collect();
    assert_eq!(case("phong", &lights).misses(&[]), 0);
}

#[test]
fn a_hard_spot_misses_only_pixels_on_its_edge() {
    assert!(case("blinn", &[Light { cone: (10.0, 10.0), ..SPOT }]).misses(&[]) <= 2);
}

#[test]
fn per_vertex_shading_matches_on_a_fine_mesh_and_not_on_a_coarse_one() {
    let lit = case("blinn", &[BULB]);
    let gouraud = "--set=object.0.material.shading=vertex";
    assert_eq!(lit.misses(&[gouraud]), 0);

    // A highlight in the middle of a face is lost, since no vertex sees it.
    let scene = "camera = {}\n[[object]]\nshape.type = 'box'\nmaterial = { diffuse = 0, specular = 1, shininess = 900 }\n\
                 [[light]]\ntype = 'point'\nfollow_camera = true";
    let centre = |flags: &[&str]| Folder::new().render_text(scene, "65x65", flags)[(32, 32)].0;
    assert_eq!((centre(&[]), centre(&[gouraud])), ([255; 3], [0; 3]));
}

#[test]
fn a_back_face_is_culled_or_lit_with_its_normal_flipped() {
    let scene = "camera.position = [0, 0, 0]\nrender = { color = 'raw', background = [0, 0, 1] }\n\
                 [[object]]\nshape.type = 'box'\nmaterial.specular = 0\n\
                 [[light]]\ntype = 'directional'\ndirection = [0, 0, -1]\nambient = 0";
    let centre = |flags: &[&str]| Folder::new().render_text(scene, "9x9", flags)[(4, 4)].0;
    assert_eq!(centre(&[]), [0, 0, 255]);
    assert_eq!(centre(&["--set=render.cull=false"]), [204; 3]);
    assert_eq!(
        centre(&["--set=render.cull=false", "--set=object.0.material.shading=vertex"]),
        [204; 3]
    );
}

#[test]
fn a_glossy_coarse_cone_has_no_black_pixel_at_its_tip() {
    let scene = "camera = { position = [0, 4, 0], pitch = -90 }\nrender = { samples = 1, background = 1 }\n\
                 [[object]]\nshape = { type = 'cone', segments = 8 }\n\
                 [[light]]\ntype = 'directional'\ndirection = [0, -1, 0]\nambient = 0";
    let picture = Folder::new().render_text(scene, "101x101", &[]);
    // The side's normal has y = 1/√5, which gives 0.8/√5 in linear, and 161 encoded.
    assert!(picture.pixels().all(|pixel| pixel[0] >= 159));
}
