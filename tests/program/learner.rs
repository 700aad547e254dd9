//! A learner's renderer on the CPU, with meshes of its own, which can make each classic mistake.
//! It knows only the manual.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DMat4, DVec2, DVec3, Vec3Swizzles, Vec4Swizzles, dvec2, dvec3};
use image::{Rgb, RgbImage};

use crate::support::{Dice, Folder};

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

#[derive(Clone)]
pub struct Thing {
    pub shape: &'static str,
    pub position: DVec3,
    pub rotation: DVec3,
    pub scale: DVec3,
    pub diffuse: DVec3,
    pub has_texture: bool,
    pub has_bumps: bool,
}

#[derive(Clone)]
pub struct World {
    pub things: Vec<Thing>,
    pub eye: DVec3,
    pub lamp: DVec3,
    pub is_srgb: bool,
}

pub struct Habits {
    pub size: (u32, u32),
    /// Samples along each side of a pixel.
    pub samples: u32,
    pub segments: u32,
    /// With the wrong order, the scale comes last too, and not only the rotation.
    pub scales_last: bool,
    /// Without culling, back faces are lit by the normals of their fronts.
    pub culls: bool,
    /// A seed that turns the image on each face of a box, and shuffles the box's triangles.
    pub cube: Option<u64>,
}

/// Position, normal, tangent, and the UV with a 0.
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
    Rgb(color.to_array().map(|own| (own * 255.0).round() as u8))
}

/// The same box from another list of vertices. The first face is the front, and stays upright.
fn rebuild_box(triangles: &mut [[Vertex; 3]], dice: &mut Dice) {
    for face in triangles.chunks_mut(2).skip(1) {
        let (swaps, mirrors) =
            (dice.pick(&[true, false]), dice.pick(&[DVec3::X, DVec3::Y, DVec3::ZERO]));
        for [.., uv] in face.as_flattened_mut() {
            *uv = (mirrors - if swaps { uv.yxz() } else { *uv }).abs();
        }
    }
    for at in 1..triangles.len() {
        triangles.swap(at, dice.between(0.0, at as f64 + 1.0) as usize);
    }
}

fn triangles(shape: &str, &Habits { segments, cube, .. }: &Habits) -> Vec<[Vertex; 3]> {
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
                rebuild_box(&mut triangles, &mut Dice(seed));
            }
        }
    }
    triangles
}

impl World {
    /// Every mistake changes it: each object is stretched, turned and off the origin, and two overlap.
    pub fn random(dice: &mut Dice) -> Self {
        let thing = |index: usize| {
            let shape = dice.pick(&["sphere", "box", "torus"][..if index == 2 { 3 } else { 2 }]);
            let mut scale = dice.vector(0.85, 1.25);
            scale[dice.pick(&[0, 1, 2])] *= dice.pick(&[0.55, 0.65, 1.4]);
            Thing {
                shape: if index == 1 { "sphere" } else { shape },
                position: [dvec3(-0.9, -0.4, 1.0), dvec3(0.1, 0.3, -1.2), dvec3(1.9, -0.3, 0.0)]
                    [index]
                    + dice.vector(-0.25, 0.25),
                rotation: dice.vector(-60.0, 60.0),
                scale,
                diffuse: dice.vector(0.45, 0.9),
                has_texture: index == 0,
                has_bumps: index == 0,
            }
        };
        Self {
            things: (0..3).map(thing).collect(),
            eye: dvec3(0.0, 0.8, 6.5) + dice.vector(-0.7, 0.7),
            lamp: dvec3(dice.pick(&[-3.0, 3.0]), 4.0, 5.0) + dice.vector(-1.0, 1.0),
            is_srgb: dice.pick(&[true, false]),
        }
    }

    /// One textured box that shows three faces.
    pub fn of_one_box(dice: &mut Dice) -> Self {
        let mut world = Self::random(dice);
        let rotation = dvec3(dice.between(15.0, 35.0), dice.pick(&[-35.0, 30.0]), 0.0);
        let (position, scale) = (DVec3::ZERO, DVec3::splat(1.6));
        let first = world.things[0].clone();
        world.things =
            vec![Thing { shape: "box", position, rotation, scale, has_bumps: false, ..first }];
        world
    }

    /// As `scene.toml`, with its images.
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
        for Thing { shape, position, rotation, scale, diffuse, has_texture, has_bumps } in
            &self.things
        {
            let size = [("box", ", size = 1.5"), ("torus", ", tube = 0.4")]
                .into_iter()
                .find(|own| own.0 == *shape);
            text += &format!(
                "[[object]]\nshape = {{ type = '{shape}'{} }}\nposition = {position}\nrotation = {rotation}\nscale = {scale}\n\
                 material = {{ model = 'phong', diffuse = {diffuse}, specular = 0.4, diffuse_map = '{}', normal_map = '{}' }}\n",
                size.map_or("", |own| own.1),
                if *has_texture { "tiles.png" } else { "" },
                if *has_bumps { "bumps.png" } else { "" },
            );
        }
        folder.write("scene.toml", text);
    }

    fn shade(
        &self,
        thing: &Thing,
        [position, normal, tangent, uv]: Vertex,
        makes: &dyn Fn(&str) -> bool,
    ) -> DVec3 {
        let is_srgb = self.is_srgb != makes("gamma");
        let uv = if makes("texture-flipped") { dvec2(uv.x, 1.0 - uv.y) } else { uv.xy() };
        let mut n = if makes("unnormalized-normals") { normal } else { normal.normalize() };
        if thing.has_bumps {
            let (bump, t) = (bumps(uv), tangent.normalize());
            let up = if makes("normal-map-green") { -bump.y } else { bump.y };
            n = (bump.x * t + up * n.cross(t) + bump.z * n).normalize();
        }
        let texel = if thing.has_texture { texture(uv) } else { DVec3::ONE };
        let texel =
            if is_srgb { texel.map(|own| ((own + 0.055) / 1.055).powf(2.4)) } else { texel };
        let (l, v) = ((self.lamp - position).normalize(), (self.eye - position).normalize());
        let shine = v.dot(2.0 * n.dot(l) * n - l).max(0.0).powi(32);
        let [ambient, diffuse, specular] = TERMS.map(|term| f64::from(!makes(term)));
        let matte = 0.15 * ambient + 0.8 * diffuse * n.dot(l).max(0.0);
        let light = (thing.diffuse * texel * matte + 0.4 * specular * shine).min(DVec3::ONE);
        if is_srgb { light.powf(1.0 / 2.2) } else { light }
    }

    pub fn draw(&self, habits: &Habits, mistakes: &[&str]) -> RgbImage {
        use glam::dcamera::rh::{proj::opengl::perspective, view::look_at_mat4};
        let makes = |name: &str| mistakes.contains(&name);
        let (width, height) = (habits.size.0 * habits.samples, habits.size.1 * habits.samples);
        let size = dvec2(width.into(), height.into());
        let aspect = if makes("aspect-ratio") { 1.0 } else { size.x / size.y };
        let camera = perspective(45f64.to_radians(), aspect, 0.1, 100.0)
            * look_at_mat4(self.eye, DVec3::ZERO, DVec3::Y);
        // The bottom row first, with 1 / w.
        let mut samples = vec![(0.0, BACKGROUND); (width * height) as usize];
        for thing in &self.things {
            let [x, y, z] = thing.rotation.to_array().map(f64::to_radians);
            let turn =
                DMat4::from_rotation_x(x) * DMat4::from_rotation_y(y) * DMat4::from_rotation_z(z);
            let (shift, scale) =
                (DMat4::from_translation(thing.position), DMat4::from_scale(thing.scale));
            let model = match makes("transform-order") {
                false => shift * turn * scale,
                true if habits.scales_last => scale * turn * shift,
                true => turn * shift * scale,
            };
            let axes = DMat3::from_mat4(model);
            let for_normals =
                if makes("normal-matrix") { axes } else { axes.inverse().transpose() };
            let for_normals = if makes("no matrix at all") { DMat3::IDENTITY } else { for_normals };
            for triangle in triangles(thing.shape, habits) {
                let corners = triangle.map(|[position, normal, tangent, uv]| {
                    [
                        model.transform_point3(position),
                        for_normals * normal,
                        (axes * tangent).normalize(),
                        uv,
                    ]
                });
                let clip = corners.map(|own| camera * own[0].extend(1.0));
                let [a, b, c] = clip.map(|own| (own.xy() / own.w + 1.0) / 2.0 * size);
                let area = (b - a).perp_dot(c - a);
                if area == 0.0 || habits.culls && (area > 0.0) == makes("winding") {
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
                    let weights = weights / DVec3::from(clip.map(|own| own.w));
                    let (nearness, sample) =
                        (weights.element_sum(), &mut samples[(y * width + x) as usize]);
                    if weights.min_element() >= 0.0
                        && (nearness > sample.0 || makes("no-depth-test"))
                    {
                        let blend = |part: usize| {
                            (0..3).map(|at| corners[at][part] * weights[at] / nearness).sum()
                        };
                        *sample = (nearness, self.shade(thing, [0, 1, 2, 3].map(blend), &makes));
                    }
                }
            }
        }
        RgbImage::from_fn(habits.size.0, habits.size.1, |x, y| {
            let (y, side) =
                (if makes("image-flipped") { y } else { habits.size.1 - 1 - y }, habits.samples);
            let each = (0..side * side).map(|at| {
                samples[((y * side + at / side) * width + x * side + at % side) as usize].1
            });
            bytes(each.sum::<DVec3>() / f64::from(side * side))
        })
    }
}
