//! A learner's renderer on the CPU, with meshes of its own, which can make each classic mistake.
//! It knows only the manual.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DMat4, DVec2, DVec3, Vec3Swizzles, Vec4Swizzles, dvec2, dvec3};
use image::{Rgb, RgbImage};

use crate::support::{Folder, Rng};

pub const MISTAKES: [&str; 10] = [
    "normal-matrix",
    "unnormalized-normals",
    "gamma",
    "texture-flipped",
    "image-flipped",
    "winding",
    "no-depth-test",
    "transform-order",
    "normal-map-green",
    "aspect-ratio",
];
pub const TERMS: [&str; 3] = ["missing-ambient", "missing-diffuse", "missing-specular"];
pub const BACKGROUND: DVec3 = dvec3(0.2, 0.3, 0.3);

/// One shape of a [`World`], with its transform and its Phong material.
#[derive(Clone)]
pub struct Object {
    pub shape: &'static str,
    pub position: DVec3,
    pub rotation: DVec3,
    pub scale: DVec3,
    pub diffuse: DVec3,
    pub has_texture: bool,
    pub has_bumps: bool,
}

/// A scene that both the learner's renderer and Shapelight can draw: objects, a camera and a
/// point light.
#[derive(Clone)]
pub struct World {
    pub objects: Vec<Object>,
    pub eye: DVec3,
    pub lamp: DVec3,
    pub is_srgb: bool,
}

/// The choices in which one learner's renderer differs from another's.
pub struct RenderOptions {
    pub size: (u32, u32),
    /// The number of samples along each side of a pixel.
    pub samples: u32,
    pub segments: u32,
    /// Whether the wrong transform order applies the scale last too, and not only the rotation.
    pub scales_last: bool,
    /// Whether back faces are culled. If not, they are lit by the normals of their fronts.
    pub culls: bool,
    /// A seed that turns the image on each face of a box, and shuffles the box's triangles.
    pub cube: Option<u64>,
}

/// A vertex: its position, normal, tangent, and UV extended with a 0.
type Vertex = [DVec3; 4];

fn texture(uv: DVec2) -> DVec3 {
    let (column, row) = ((uv.x * 6.0).floor(), (uv.y * 5.0).floor());
    let shade = if (column + row) % 2.0 == 0.0 { 1.0 } else { 0.55 };
    dvec3(0.25 + 0.15 * row, 0.9 - 0.12 * row, 0.3 + 0.1 * column) * shade
}

fn bumps(uv: DVec2) -> DVec3 {
    dvec3(0.5 * (uv.x * 5.0 * TAU).sin(), 0.7 * (uv.y * 4.0 * TAU + 1.0).sin() + 0.1, 1.0)
        .normalize()
}

fn bytes(color: DVec3) -> Rgb<u8> {
    Rgb(color.to_array().map(|channel| (channel * 255.0).round() as u8))
}

/// Reorients a box's UVs and shuffles its triangles. The first face is the front, and stays
/// upright.
fn rebuild_box(triangles: &mut [[Vertex; 3]], rng: &mut Rng) {
    for face in triangles.chunks_mut(2).skip(1) {
        let (swaps, mirrors) =
            (rng.pick(&[true, false]), rng.pick(&[DVec3::X, DVec3::Y, DVec3::ZERO]));
        for [.., uv] in face.as_flattened_mut() {
            *uv = (mirrors - if swaps { uv.yxz() } else { *uv }).abs();
        }
    }
    for at in 1..triangles.len() {
        triangles.swap(at, rng.between(0.0, at as f64 + 1.0) as usize);
    }
}

fn triangles(
    shape: &str,
    &RenderOptions { segments, cube, .. }: &RenderOptions,
) -> Vec<[Vertex; 3]> {
    let mut triangles = Vec::new();
    let mut patch = |columns: u32, rows: u32, at: &dyn Fn(DVec2) -> [DVec3; 3]| {
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let [a, b, c, d] = [(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)].map(|(x, y)| {
                let uv = dvec2(f64::from(x) / f64::from(columns), f64::from(y) / f64::from(rows));
                let [position, normal, tangent] = at(uv);
                [position, normal, tangent, uv.extend(0.0)]
            });
            triangles.extend([[a, b, d], [b, c, d]]);
        }
    };
    let round = |u: f64| dvec3(-(u * TAU).sin(), 0.0, -(u * TAU).cos());
    match shape {
        "sphere" => patch(segments, segments / 2, &|uv| {
            let normal = round(uv.x) * (uv.y * PI).sin() - DVec3::Y * (uv.y * PI).cos();
            [normal, normal, round(uv.x + 0.25)]
        }),
        "torus" => patch(segments, segments / 2, &|uv| {
            let normal = round(uv.x) * (uv.y * TAU).cos() + DVec3::Y * (uv.y * TAU).sin();
            [round(uv.x) + 0.4 * normal, normal, round(uv.x + 0.25)]
        }),
        _ => {
            let [x, y, z] = DVec3::AXES;
            for (normal, right) in [(z, x), (-z, -x), (x, -z), (-x, z), (y, x), (-y, x)] {
                patch(1, 1, &|uv| {
                    let across = right * (uv.x - 0.5) + normal.cross(right) * (uv.y - 0.5);
                    [1.5 * (0.5 * normal + across), normal, right]
                });
            }
            if let Some(seed) = cube {
                rebuild_box(&mut triangles, &mut Rng(seed));
            }
        }
    }
    triangles
}

impl World {
    /// A world that every mistake changes: each object is stretched, rotated and off the origin,
    /// and two overlap.
    pub fn random(rng: &mut Rng) -> Self {
        let object = |index: usize| {
            let shape = rng.pick(&["sphere", "box", "torus"][..if index == 2 { 3 } else { 2 }]);
            let mut scale = rng.vector(0.85, 1.25);
            scale[rng.pick(&[0, 1, 2])] *= rng.pick(&[0.55, 0.65, 1.4]);
            Object {
                shape: if index == 1 { "sphere" } else { shape },
                position: [dvec3(-0.9, -0.4, 1.0), dvec3(0.1, 0.3, -1.2), dvec3(1.9, -0.3, 0.0)]
                    [index]
                    + rng.vector(-0.25, 0.25),
                rotation: rng.vector(-60.0, 60.0),
                scale,
                diffuse: rng.vector(0.45, 0.9),
                has_texture: index == 0,
                has_bumps: index == 0,
            }
        };
        Self {
            objects: (0..3).map(object).collect(),
            eye: dvec3(0.0, 0.8, 6.5) + rng.vector(-0.7, 0.7),
            lamp: dvec3(rng.pick(&[-3.0, 3.0]), 4.0, 5.0) + rng.vector(-1.0, 1.0),
            is_srgb: rng.pick(&[true, false]),
        }
    }

    /// A world of one textured box that shows three faces.
    pub fn of_one_box(rng: &mut Rng) -> Self {
        let mut world = Self::random(rng);
        let rotation = dvec3(rng.between(15.0, 35.0), rng.pick(&[-35.0, 30.0]), 0.0);
        let (position, scale) = (DVec3::ZERO, DVec3::splat(1.6));
        let first = world.objects[0].clone();
        world.objects =
            vec![Object { shape: "box", position, rotation, scale, has_bumps: false, ..first }];
        world
    }

    /// Writes the world as `scene.toml`, with its images.
    pub fn write(&self, folder: &Folder) {
        let uv = |x: u32, y: u32| dvec2(f64::from(x) + 0.5, 239.5 - f64::from(y)) / 240.0;
        RgbImage::from_fn(240, 240, |x, y| bytes(texture(uv(x, y))))
            .save(folder.path("tiles.png"))
            .unwrap();
        RgbImage::from_fn(240, 240, |x, y| bytes(bumps(uv(x, y)) / 2.0 + 0.5))
            .save(folder.path("bumps.png"))
            .unwrap();
        let mut text = format!(
            "version = 1\ncamera = {{ position = {}, target = [0, 0, 0] }}\n\
             render = {{ background = {BACKGROUND}, color = '{}' }}\n\
             light = [{{ type = 'point', position = {}, ambient = 0.15, diffuse = 0.8 }}]\n",
            self.eye,
            if self.is_srgb { "srgb" } else { "raw" },
            self.lamp
        );
        for Object { shape, position, rotation, scale, diffuse, has_texture, has_bumps } in
            &self.objects
        {
            let size = [("box", ", size = 1.5"), ("torus", ", tube = 0.4")]
                .into_iter()
                .find(|(name, _)| name == shape);
            text += &format!(
                "[[object]]\nshape = {{ type = '{shape}'{} }}\nposition = {position}\nrotation = {rotation}\nscale = {scale}\n\
                 material = {{ model = 'phong', diffuse = {diffuse}, specular = 0.4, diffuse_map = '{}', normal_map = '{}' }}\n",
                size.map_or("", |(_, keys)| keys),
                if *has_texture { "tiles.png" } else { "" },
                if *has_bumps { "bumps.png" } else { "" },
            );
        }
        folder.write("scene.toml", text);
    }

    fn shade(
        &self,
        object: &Object,
        [position, normal, tangent, uv]: Vertex,
        makes: &dyn Fn(&str) -> bool,
    ) -> DVec3 {
        let is_srgb = self.is_srgb != makes("gamma");
        let uv = if makes("texture-flipped") { dvec2(uv.x, 1.0 - uv.y) } else { uv.xy() };
        let mut n = if makes("unnormalized-normals") { normal } else { normal.normalize() };
        if object.has_bumps {
            let bump = bumps(uv);
            let t = tangent.normalize();
            let up = if makes("normal-map-green") { -bump.y } else { bump.y };
            n = (bump.x * t + up * n.cross(t) + bump.z * n).normalize();
        }
        let texel = if object.has_texture { texture(uv) } else { DVec3::ONE };
        let texel = if is_srgb {
            texel.map(|channel| ((channel + 0.055) / 1.055).powf(2.4))
        } else {
            texel
        };
        let (l, v) = ((self.lamp - position).normalize(), (self.eye - position).normalize());
        let highlight = v.dot(2.0 * n.dot(l) * n - l).max(0.0).powi(32);
        let [ambient, diffuse, specular] = TERMS.map(|term| f64::from(!makes(term)));
        let ambient_and_diffuse = 0.15 * ambient + 0.8 * diffuse * n.dot(l).max(0.0);
        let light = (object.diffuse * texel * ambient_and_diffuse + 0.4 * specular * highlight)
            .min(DVec3::ONE);
        if is_srgb { light.powf(1.0 / 2.2) } else { light }
    }

    pub fn draw(&self, options: &RenderOptions, mistakes: &[&str]) -> RgbImage {
        use glam::dcamera::rh::{proj::opengl::perspective, view::look_at_mat4};
        let makes = |name: &str| mistakes.contains(&name);
        let (width, height) = (options.size.0 * options.samples, options.size.1 * options.samples);
        let size = dvec2(width.into(), height.into());
        let aspect = if makes("aspect-ratio") { 1.0 } else { size.x / size.y };
        let view_projection = perspective(45f64.to_radians(), aspect, 0.1, 100.0)
            * look_at_mat4(self.eye, DVec3::ZERO, DVec3::Y);
        // Each sample holds 1 / w and a colour. The bottom row comes first.
        let mut samples = vec![(0.0, BACKGROUND); (width * height) as usize];
        for object in &self.objects {
            let [x, y, z] = object.rotation.to_array().map(f64::to_radians);
            let rotation =
                DMat4::from_rotation_x(x) * DMat4::from_rotation_y(y) * DMat4::from_rotation_z(z);
            let (translation, scale) =
                (DMat4::from_translation(object.position), DMat4::from_scale(object.scale));
            let model = if !makes("transform-order") {
                translation * rotation * scale
            } else if options.scales_last {
                scale * rotation * translation
            } else {
                rotation * translation * scale
            };
            let linear_part = DMat3::from_mat4(model);
            let normal_matrix = if makes("normal-matrix") {
                linear_part
            } else {
                linear_part.inverse().transpose()
            };
            let normal_matrix =
                if makes("no matrix at all") { DMat3::IDENTITY } else { normal_matrix };
            for triangle in triangles(object.shape, options) {
                let corners = triangle.map(|[position, normal, tangent, uv]| {
                    [
                        model.transform_point3(position),
                        normal_matrix * normal,
                        (linear_part * tangent).normalize(),
                        uv,
                    ]
                });
                let clip = corners.map(|vertex| view_projection * vertex[0].extend(1.0));
                let [a, b, c] = clip.map(|corner| (corner.xy() / corner.w + 1.0) / 2.0 * size);
                let area = (b - a).perp_dot(c - a);
                if area == 0.0 || options.culls && (area > 0.0) == makes("winding") {
                    continue;
                }
                let (low, high) =
                    (a.min(b).min(c).as_uvec2(), a.max(b).max(c).ceil().min(size).as_uvec2());
                for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                    let at = dvec2(x.into(), y.into()) + 0.5;
                    let weights = DVec3::from(
                        [(b, c), (c, a), (a, b)]
                            .map(|(from, to)| (from - at).perp_dot(to - at) / area),
                    );
                    let weights = weights / DVec3::from(clip.map(|corner| corner.w));
                    let inverse_w = weights.element_sum();
                    let sample = &mut samples[(y * width + x) as usize];
                    if weights.min_element() >= 0.0
                        && (inverse_w > sample.0 || makes("no-depth-test"))
                    {
                        let interpolate = |part: usize| {
                            (0..3).map(|at| corners[at][part] * weights[at] / inverse_w).sum()
                        };
                        *sample =
                            (inverse_w, self.shade(object, [0, 1, 2, 3].map(interpolate), &makes));
                    }
                }
            }
        }
        RgbImage::from_fn(options.size.0, options.size.1, |x, y| {
            let y = if makes("image-flipped") { y } else { options.size.1 - 1 - y };
            let side = options.samples;
            let each = (0..side * side).map(|at| {
                samples[((y * side + at / side) * width + x * side + at % side) as usize].1
            });
            bytes(each.sum::<DVec3>() / f64::from(side * side))
        })
    }
}
