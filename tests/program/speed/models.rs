//! The models that are timed. They are written once, by none of the program's own code.

use std::f64::consts::{PI, TAU};
use std::fmt::Write;
use std::path::Path;

use bytemuck::cast_slice;
use glam::{DVec2, DVec3, Mat4, Quat, Vec2, Vec3};
use serde_json::{Value, json};

#[derive(Default)]
struct Model {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
    /// The translations of the model's nodes. Empty for a single node.
    places: Vec<[f32; 3]>,
    /// Whether a chain of joints up the Y axis bends the model, in a clip of two seconds.
    is_skinned: bool,
}

/// The path of a model, by a name such as `bumpy_2m.ply`.
pub fn model(name: &str) -> String {
    let path = super::tool(name);
    if !Path::new(&path).exists() {
        let (stem, extension) = name.split_once('.').unwrap();
        let model = Model::named(stem);
        let bytes = match extension {
            "stl" => model.stl(),
            "ply" => model.ply(),
            "obj" => model.obj(),
            "toml" => model.scene(),
            "fbx" => super::packing::fbx(&model.positions, &model.normals, &model.triangles),
            "draco.glb" => {
                super::packing::draco_glb(&model.positions, &model.normals, &model.triangles)
            }
            _ => model.glb(),
        };
        std::fs::write(super::tool("partial"), bytes).unwrap();
        std::fs::rename(super::tool("partial"), &path).unwrap();
    }
    path
}

/// The points of a lattice, one unit apart and centred on the origin.
fn lattice([wide, high, deep]: [u16; 3]) -> Vec<[f32; 3]> {
    let steps = |count: u16| (0..count).map(move |at| f32::from(at) - f32::from(count - 1) / 2.0);
    steps(wide)
        .flat_map(|x| steps(high).flat_map(move |y| steps(deep).map(move |z| [x, y, z])))
        .collect()
}

impl Model {
    fn named(stem: &str) -> Self {
        let bumps = |way: DVec3| 1.0 + 0.05 * (14.0 * way).map(f64::sin).element_product();
        let bare = |model: Self| Self { normals: Vec::new(), uvs: Vec::new(), ..model };
        match stem {
            "cube" => Self::cube(1.0),
            "sphere_tex" => Self::ball(60, 61, |_| 1.0),
            "bumpy_2m" => bare(Self::ball(1000, 1001, bumps)),
            "bumpy_20m" => bare(Self::ball(3200, 3126, bumps)),
            "bumpy_2m_normals" => Self::named("bumpy_2m").smoothed(),
            "bumpy_1m" => Self::ball(1000, 501, bumps).smoothed(),
            "skinned_100k" => Self { is_skinned: true, ..Self::ball(250, 201, bumps).smoothed() },
            "nodes_cube" => Self { places: lattice([25, 20, 20]), ..Self::cube(0.25) },
            "nodes_cube_100k" => Self { places: lattice([50, 50, 40]), ..Self::cube(0.25) },
            "nodes_sphere" => Self {
                places: lattice([25, 20, 20]),
                uvs: Vec::new(),
                ..Self::ball(32, 16, |_| 0.3)
            },
            _ => panic!("there is no model {stem}"),
        }
    }

    /// A UV sphere whose radius depends on the direction.
    fn ball(around: u32, down: u32, radius: impl Fn(DVec3) -> f64) -> Self {
        let mut model = Self::default();
        for (row, column) in
            (0..=down).flat_map(|row| (0..=around).map(move |column| (row, column)))
        {
            let uv =
                DVec2::new(f64::from(column) / f64::from(around), f64::from(row) / f64::from(down));
            let ((across, y), (x, z)) = ((PI * uv.y).sin_cos(), (TAU * uv.x).sin_cos());
            let (direction, index) =
                (DVec3::new(across * x, y, across * z), model.positions.len() as u32);
            model.positions.push((direction * radius(direction)).as_vec3());
            model.normals.push(direction.as_vec3());
            model.uvs.push(uv.as_vec2());
            if row < down && column < around {
                let below = index + around + 1;
                model.triangles.extend((row < down - 1).then_some([index, below, below + 1]));
                model.triangles.extend((row > 0).then_some([index, below + 1, index + 1]));
            }
        }
        model
    }

    fn cube(half: f32) -> Self {
        let mut model = Self::default();
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let (first, right) =
                (model.positions.len() as u32, Vec3::new(normal.z, normal.x, normal.y));
            let up = normal.cross(right);
            model.positions.extend(
                [-right - up, right - up, right + up, up - right]
                    .map(|corner| (normal + corner) * half),
            );
            model.normals.extend([normal; 4]);
            model
                .triangles
                .extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|at| first + at)));
        }
        model
    }

    fn corners(&self, triangle: &[u32; 3]) -> ([Vec3; 3], Vec3) {
        let [a, b, c] = triangle.map(|at| self.positions[at as usize]);
        ([a, b, c], (b - a).cross(c - a))
    }

    fn smoothed(self) -> Self {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            triangle.iter().for_each(|at| sums[*at as usize] += self.corners(triangle).1);
        }
        Self { normals: sums.iter().map(|sum| sum.normalize_or(Vec3::Y)).collect(), ..self }
    }

    fn stl(&self) -> Vec<u8> {
        let mut bytes = [&[b' '; 80][..], &(self.triangles.len() as u32).to_le_bytes()].concat();
        for ([a, b, c], face) in self.triangles.iter().map(|triangle| self.corners(triangle)) {
            bytes.extend(cast_slice(&[face.normalize_or_zero(), a, b, c]).iter().chain(&[0u8; 2]));
        }
        bytes
    }

    fn ply(&self) -> Vec<u8> {
        let mut bytes = Vec::from(format!(
            "ply\nformat binary_little_endian 1.0\nelement vertex {}\nproperty float x\nproperty float y\n\
             property float z\nelement face {}\nproperty list uchar int vertex_indices\nend_header\n",
            self.positions.len(),
            self.triangles.len()
        ));
        bytes.extend_from_slice(cast_slice(&self.positions));
        self.triangles
            .iter()
            .for_each(|triangle| bytes.extend([3u8].iter().chain(cast_slice(triangle))));
        bytes
    }

    fn obj(&self) -> Vec<u8> {
        let mut text = String::new();
        for Vec3 { x, y, z } in &self.positions {
            writeln!(text, "v {x:.6} {y:.6} {z:.6}").unwrap();
        }
        for [a, b, c] in &self.triangles {
            writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1).unwrap();
        }
        text.into()
    }

    /// A scene file with a separate box object for each node.
    fn scene(&self) -> Vec<u8> {
        let object =
            |place| format!("[[object]]\nshape.type = 'box'\nscale = 0.5\nposition = {place:?}\n");
        format!("version = 1\n{}", String::from_iter(self.places.iter().map(object))).into()
    }

    /// The joints, weights, inverse bind matrices, times and rotations, each with its words per element.
    fn rig(&self) -> [(Vec<u8>, usize); 5] {
        let along = self
            .positions
            .iter()
            .map(|position| ((position.y + 1.0) / BONE).clamp(0.0, f32::from(JOINTS) - 1.001));
        let joints = along.clone().flat_map(|at| [at as u8, at as u8 + 1, 0, 0]);
        let weights = Vec::from_iter(along.flat_map(|at| [1.0 - at.fract(), at.fract(), 0.0, 0.0]));
        let binds = Vec::from_iter((0..JOINTS).flat_map(|joint| {
            Mat4::from_translation(Vec3::Y * (1.0 - BONE * f32::from(joint))).to_cols_array()
        }));
        let rotations = [-0.03, 0.03, -0.03].map(|angle| Quat::from_rotation_z(angle).to_array());
        [
            (joints.collect(), 1),
            (cast_slice(&weights).into(), 4),
            (cast_slice(&binds).into(), 16),
            (cast_slice(&[0f32, 1.0, 2.0]).into(), 1),
            (cast_slice(&rotations).into(), 4),
        ]
    }

    /// The model as a GLB file. A model with UVs gets a checker texture of 1024 × 1024 texels.
    fn glb(&self) -> Vec<u8> {
        let (mut data, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
        let mut view = |bytes: &[u8]| {
            views.push(json!({ "buffer": 0, "byteOffset": data.len(), "byteLength": bytes.len() }));
            data.extend_from_slice(bytes);
            data.resize(data.len().next_multiple_of(4), 0);
            views.len() - 1
        };
        let mut accessor = |bytes: &[u8], width: usize| {
            let (kind, component) = match width {
                1 => ("SCALAR", 5125),
                16 => ("MAT4", 5126),
                _ => (["VEC2", "VEC3", "VEC4"][width - 2], 5126),
            };
            let (view, count) = (view(bytes), bytes.len() / 4 / width);
            accessors.push(json!({ "bufferView": view, "type": kind, "componentType": component, "count": count }));
            accessors.len() - 1
        };
        let lists = [
            ("POSITION", cast_slice(&self.positions), 3),
            ("NORMAL", cast_slice(&self.normals), 3),
            ("TEXCOORD_0", cast_slice(&self.uvs), 2),
        ];
        let given = lists.into_iter().filter(|(_, bytes, _)| !bytes.is_empty());
        let attributes =
            Value::from_iter(given.map(|(name, bytes, width)| (name, accessor(bytes, width))));
        let indices = accessor(cast_slice(&self.triangles), 1);
        let rig = self.is_skinned.then(|| self.rig().map(|(bytes, width)| accessor(&bytes, width)));
        let extreme =
            |pick: fn(Vec3, Vec3) -> Vec3| self.positions.iter().copied().reduce(pick).unwrap();
        accessors[0]["min"] = json!(extreme(Vec3::min).to_array());
        accessors[0]["max"] = json!(extreme(Vec3::max).to_array());
        let places = if self.places.is_empty() { &[[0.0; 3]] } else { &self.places[..] };
        let mut root = json!({
            "asset": { "version": "2.0" },
            "scene": 0,
            "scenes": [{ "nodes": Vec::from_iter(0..places.len()) }],
            "nodes": Vec::from_iter(places.iter().map(|place| json!({ "mesh": 0, "translation": place }))),
            "meshes": [{ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }],
            "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.5 } }],
            "accessors": accessors,
        });
        if let Some(accessors) = rig {
            add_skin(&mut root, accessors);
        }
        if !self.uvs.is_empty() {
            root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
                json!({ "index": 0 });
            root["textures"] = json!([{ "source": 0, "sampler": 0 }]);
            root["samplers"] = json!([{ "magFilter": 9729, "minFilter": 9987 }]);
            root["images"] = json!([{ "bufferView": view(&checker()), "mimeType": "image/png" }]);
        }
        (root["bufferViews"], root["buffers"]) =
            (views.into(), json!([{ "byteLength": data.len() }]));
        super::packing::glb(&root, &data)
    }
}

const JOINTS: u8 = 20;
const BONE: f32 = 2.0 / (JOINTS - 1) as f32;

fn add_skin(root: &mut Value, [joints, weights, binds, times, rotations]: [usize; 5]) {
    let accessors = &mut root["accessors"];
    (accessors[joints]["type"], accessors[joints]["componentType"]) = (json!("VEC4"), json!(5121));
    accessors[times]["componentType"] = json!(5126);
    (accessors[times]["min"], accessors[times]["max"]) = (json!([0]), json!([2]));
    let attributes = &mut root["meshes"][0]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (json!(joints), json!(weights));
    let joint = |node: u8| {
        let mut joint = json!({ "translation": [0, if node == 1 { -1.0 } else { BONE }, 0] });
        if node < JOINTS {
            joint["children"] = json!([node + 1]);
        }
        joint
    };
    root["nodes"] =
        [json!({ "mesh": 0, "skin": 0 })].into_iter().chain((1..=JOINTS).map(joint)).collect();
    root["scenes"][0]["nodes"] = json!([0, 1]);
    root["skins"] = json!([{ "joints": Vec::from_iter(1..=JOINTS), "inverseBindMatrices": binds }]);
    let channels = (1..=JOINTS)
        .map(|node| json!({ "sampler": 0, "target": { "node": node, "path": "rotation" } }));
    root["animations"] = json!([{ "samplers": [{ "input": times, "output": rotations }], "channels": Vec::from_iter(channels) }]);
}

fn checker() -> Vec<u8> {
    let color =
        |x: u32, y: u32| [[235; 3], [230, 120, 40]][((x / 64 + y / 64) % 2) as usize].into();
    let mut bytes = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_fn(1024, 1024, color)
        .write_to(&mut bytes, image::ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}
