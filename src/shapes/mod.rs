//! The shapes. A new one is a file and a line in `KINDS`.

mod builders;
mod capsule;
mod cone;
mod cuboid;
mod cylinder;
mod disc;
pub mod drawing;
mod extrusion;
mod icosphere;
mod keys;
mod knot;
mod lathe;
mod plane;
mod polyhedron;
mod sphere;
mod surface;
#[cfg(test)]
mod tests;
mod text;
mod tolerance;
mod torus;

use glam::DVec2;

use crate::color::ColorSpace;
use crate::mesh::{Mesh, Size};
use crate::param::{
    AnyParam, Choice, Choices, Color, KeyProblem, Param, ParamType, Settings, ValueType, choices,
    params,
};
use crate::problem::Problem;
use crate::text::{grouped, tr};
use builders::Plan;
pub use cone::CONE;
pub use cuboid::BOX;
pub use drawing::{Drawing, DrawingSource};
pub use extrusion::{HOLES, OUTLINE, SVG};
pub use plane::PLANE;
pub use sphere::SPHERE;
pub use surface::{Closure, SURFACE, SURFACE_PRESETS, Surface};
pub use text::{FONT, WORDS, fit_text, guessed_half_extent};
use tolerance::{Bend, TOLERANCE};

pub static KINDS: [&ShapeKind; 15] = [
    &cuboid::BOX,
    &sphere::SPHERE,
    &cylinder::CYLINDER,
    &cone::CONE,
    &icosphere::ICOSPHERE,
    &capsule::CAPSULE,
    &torus::TORUS,
    &knot::KNOT,
    &polyhedron::POLYHEDRON,
    &lathe::LATHE,
    &plane::PLANE,
    &disc::DISC,
    &surface::SURFACE,
    &extrusion::EXTRUSION,
    &text::TEXT,
];

/// The most triangles that a shape may have.
const MAX_TRIANGLES: u64 = 40_000_000;

/// A plan, or the rule that the keys break.
type Planned = Result<Box<dyn Plan>, KeyProblem>;

/// The definition of one type of shape: its keys, its parts and how its mesh is built.
pub struct ShapeKind {
    pub name: Choice,
    params: &'static [&'static AnyParam],
    /// The named parts, in the order of `Mesh::parts`. A shape without named parts is one piece.
    pub parts: &'static [Choice],
    /// Fills in the defaults that depend on other keys. `bends`, `plan` and `exact` get the
    /// completed settings.
    complete: fn(&mut Settings),
    /// The curves whose step counts a tolerance chooses. `None` for a shape that is not round.
    bends: Option<fn(&Settings) -> Vec<Bend>>,
    plan: fn(&Settings) -> Planned,
    /// The size of the ideal solid, which the mesh approximates, if a formula gives it.
    exact: Option<fn(&Settings) -> Size>,
}

static NAMES: [Choice; KINDS.len()] = {
    let mut names = [KINDS[0].name; KINDS.len()];
    let mut index = 1;
    while index < names.len() {
        names[index] = KINDS[index].name;
        index += 1;
    }
    names
};

impl Choices for &'static ShapeKind {
    const VARIANTS: &'static [Self] = &KINDS;
    const CHOICES: &'static [Choice] = &NAMES;

    fn to_word(self) -> &'static str {
        self.name.word
    }
}

impl PartialEq for ShapeKind {
    fn eq(&self, other: &Self) -> bool {
        self.name.word == other.name.word
    }
}

pub static TYPE: Param<&ShapeKind> =
    Param::choice("type", "Type").help("The kind of shape.").required();
static NORMALS: Param<Normals> = Param::choice("normals", "Normals")
    .help("Smooth normals are the true surface's. Flat ones are each triangle's own.");
static UV_SCALE: Param<DVec2> = Param::pair("uv_scale", "UV tiling", 1.0)
    .range(-1e4, 1e4)
    .help("How many times an image repeats along u and v.");
static UV_OFFSET: Param<DVec2> = Param::pair("uv_offset", "UV offset", 0.0)
    .range(-1e4, 1e4)
    .step(0.002)
    .help("Is added to u and v, after the tiling.");
static BOTTOM_COLOR: Param<Color> = Param::color("bottom_color", "Bottom colour", [1.0; 3])
    .default_text("none")
    .help("The vertex colour at the lowest point. Vertex colours multiply the diffuse map.");
static TOP_COLOR: Param<Color> = Param::color("top_color", "Top colour", [1.0; 3])
    .default_text("none")
    .help("The vertex colour at the highest point. Vertex colours multiply the diffuse map.");

/// The keys that every shape has for its normals, UVs and colours.
pub static VERTEX_PARAMS: [&AnyParam; 5] =
    params![NORMALS, UV_SCALE, UV_OFFSET, BOTTOM_COLOR, TOP_COLOR];

choices! {
    /// How a shape's normals are made.
    enum Normals {
        Smooth => Choice::new("smooth", "Smooth"),
        Flat => Choice::new("flat", "Flat"),
    }
}

/// A parametric shape: its type and the values of its keys.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub settings: Settings,
}

impl Shape {
    /// A shape with default settings.
    pub fn new(kind: &'static ShapeKind) -> Self {
        Self { settings: Settings::default().with(&TYPE, kind) }
    }

    /// A new shape for the window. It differs from the default for a capsule, which would otherwise
    /// look like a sphere.
    pub fn typical(kind: &'static ShapeKind) -> Self {
        let mut shape = Self::new(kind);
        if *kind == capsule::CAPSULE {
            shape.settings.set(&keys::RADIUS, 0.5);
        }
        shape
    }

    /// A shape of another kind, with those of this shape's keys that suit it.
    pub fn changed_to(&self, kind: &'static ShapeKind) -> Self {
        let mut shape = Self::typical(kind);
        let old_params = self.params();
        for param in shape.params().into_iter().filter(|param| **param != TYPE) {
            let is_alike = old_params.iter().any(|old| old.is_like(param));
            if let Some(value) = self
                .settings
                .given_value(param)
                .filter(|value| is_alike && param.check(value).is_ok())
            {
                let mut tried = shape.clone();
                tried.settings.set_value(param, value.clone());
                shape = if tried.check().is_ok() { tried } else { shape };
            }
        }
        shape
    }

    pub fn kind(&self) -> &'static ShapeKind {
        self.settings.get(&TYPE)
    }

    /// The keys that define the shape's geometry: all but [`VERTEX_PARAMS`].
    pub fn geometry_params(&self) -> Vec<&'static AnyParam> {
        [
            &params![TYPE],
            self.kind().params,
            Vec::from_iter(self.kind().bends.map(|_| TOLERANCE.erased())).as_slice(),
        ]
        .concat()
    }

    pub fn params(&self) -> Vec<&'static AnyParam> {
        [self.geometry_params(), VERTEX_PARAMS.into()].concat()
    }

    fn with_defaults(&self) -> (Settings, Vec<Bend>) {
        let mut settings = self.settings.clone();
        (self.kind().complete)(&mut settings);
        let bends = self.kind().bends.map(|bends| bends(&settings)).unwrap_or_default();
        (settings, bends)
    }

    /// The settings with the defaults that depend on other keys.
    pub fn completed(&self) -> Settings {
        let (mut settings, bends) = self.with_defaults();
        tolerance::complete(&mut settings, &bends);
        settings
    }

    /// The keys that are mutually exclusive with `key`: a tolerance and the counts that it chooses, or
    /// an SVG and an outline.
    pub fn exclusive_with(&self, key: &str) -> Vec<&'static AnyParam> {
        if key == SVG.key() {
            return params![OUTLINE, HOLES].into();
        } else if key == OUTLINE.key() || key == HOLES.key() {
            return params![SVG].into();
        }
        let counts: Vec<_> =
            self.with_defaults().1.iter().map(|bend| bend.count.erased()).collect();
        if counts.iter().any(|count| count.key() == key) {
            vec![TOLERANCE.erased()]
        } else if key == TOLERANCE.key() {
            counts
        } else {
            Vec::new()
        }
    }

    fn plan(&self) -> Planned {
        (self.kind().plan)(&self.completed())
    }

    /// The number of triangles, or for a surface, an extrusion or a text an estimate.
    pub fn triangle_count(&self) -> u64 {
        self.plan().map_or(0, |plan| plan.triangles())
    }

    /// Whether each triangle has three vertices of its own, with the triangle's normal.
    pub fn is_flat_shaded(&self) -> bool {
        self.settings.get(&NORMALS) == Normals::Flat
    }

    /// A copy of the shape with its step counts lowered, as far as they can be, until it has at
    /// most `limit` triangles.
    pub fn coarsened(&self, limit: u64) -> Self {
        let mut shape = Self { settings: self.completed() };
        shape.settings.unset(&TOLERANCE);
        let bends = self.with_defaults().1;
        let mut counts: Vec<_> = bends.iter().map(|bend| (bend.count, bend.doubles)).collect();
        counts.extend(self.settings.has(&keys::STACKS).then_some((&keys::STACKS, false)));
        while shape.triangle_count() > limit {
            let Some((param, doubles)) =
                counts.iter().max_by_key(|(param, _)| shape.settings.get(param))
            else {
                break;
            };
            let count = shape.settings.get(param);
            let lower = if *doubles { count.saturating_sub(1) } else { count * 3 / 4 };
            let tried = Self { settings: shape.settings.clone().with(param, lower) };
            if lower == count || f64::from(lower) < param.min || tried.check().is_err() {
                break;
            }
            shape = tried;
        }
        shape
    }

    /// Whether the user gives the form, so that it may lie anywhere and only building it tells whether it can be.
    pub fn is_free_form(&self) -> bool {
        self.kind().exact.is_none()
    }

    pub fn may_cross_itself(&self) -> bool {
        *self.kind() == SURFACE
    }

    /// A warning if the keys that gave `mesh` look unintended.
    pub fn mistake(&self, mesh: &Mesh) -> Option<Problem> {
        let has_own_vertices = *self.kind() == SURFACE && !self.is_flat_shaded();
        has_own_vertices.then(|| Surface::new(&self.completed()).ok()?.mistake(mesh))?
    }

    pub fn exact_size(&self) -> Option<Size> {
        self.kind().exact.map(|exact| exact(&self.completed()))
    }

    pub fn check(&self) -> Result<(), KeyProblem> {
        let has_tolerance = self.settings.has(&TOLERANCE);
        if has_tolerance
            && let Some(count) =
                self.exclusive_with(TOLERANCE.key()).iter().find(|param| self.settings.has(param))
        {
            return Err(count.problem(
                tr!("`tolerance` chooses `{key}`, which is given as well.", key = count.key()),
                tr!("Leave one of them out."),
            ));
        }
        if self.settings.has(&SVG) && (self.settings.has(&OUTLINE) || self.settings.has(&HOLES)) {
            return Err(SVG.problem(
                tr!("`svg` takes the place of `outline` and `holes`, which are given as well."),
                tr!("Leave one of them out."),
            ));
        }
        let plan = self.plan()?;
        let largest = || {
            let counts = self
                .kind()
                .params
                .iter()
                .filter(|param| matches!(param.value_type, ValueType::Count(_)));
            counts
                .max_by_key(|param| u32::from_value(&self.settings.value(param)))
                .copied()
                .unwrap_or(&TYPE)
        };
        if plan.triangles() > MAX_TRIANGLES {
            let cause = tr!(
                "This shape has {found} triangles, and the limit is {limit}.",
                found = grouped(plan.triangles()),
                limit = grouped(MAX_TRIANGLES)
            );
            return Err(if has_tolerance {
                TOLERANCE.problem(cause, tr!("Raise `tolerance`."))
            } else {
                largest().problem(cause, tr!("Lower `{key}`.", key = largest().key()))
            });
        }
        plan.check()
    }

    /// What the shape needs from the disk, if anything.
    pub fn drawing_source(&self) -> Option<DrawingSource> {
        if *self.kind() != text::TEXT {
            return self.settings.get(&SVG).map(DrawingSource::Svg);
        }
        let text = self.completed().get(&WORDS)?;
        Some(DrawingSource::Text { text, font: self.settings.get(&FONT) })
    }

    /// The mesh of a shape that needs no drawing. It is empty if that cannot be built.
    pub fn mesh(&self, space: ColorSpace) -> Mesh {
        self.build(space, &Drawing::default()).unwrap_or_default()
    }

    /// Builds the mesh, with what [`Self::drawing_source`] gave. The shape must have passed [`Self::check`].
    pub fn build(&self, space: ColorSpace, drawing: &Drawing) -> Result<Mesh, KeyProblem> {
        let mut mesh = self.plan()?.build(drawing)?;
        let settings = &self.settings;
        if self.is_flat_shaded() {
            mesh = mesh.flattened();
        }
        if settings.has(&UV_SCALE) || settings.has(&UV_OFFSET) {
            let [scale, offset] =
                [&UV_SCALE, &UV_OFFSET].map(|param| settings.get(param).as_vec2());
            mesh.uvs.iter_mut().for_each(|uv| *uv = *uv * scale + offset);
        }
        if settings.has(&BOTTOM_COLOR) || settings.has(&TOP_COLOR) {
            let color = |param| settings.color(param, space).as_vec3();
            mesh.paint_gradient(color(&BOTTOM_COLOR), color(&TOP_COLOR));
        }
        Ok(mesh)
    }
}

fn too_fine() -> KeyProblem {
    TYPE.problem(
        tr!(
            "This shape has a detail so fine for its size that 32-bit floats would merge its vertices."
        ),
        tr!("Use fewer steps, or make its thinnest part thicker."),
    )
}
