//! A parametric surface: x, y and z as formulas of u and v.

mod mistakes;
mod presets;
mod seams;
mod sheet;

use std::borrow::Cow;

pub use presets::SURFACE_PRESETS;

use super::builders::Plan;
use super::{Drawing, Planned, ShapeKind};
use crate::formula::Formulas;
use crate::mesh::Mesh;
use crate::param::{Choice, KeyProblem, Param, Settings, Value, params};
use crate::problem::Problem;
use crate::text::{grouped, number, tr};
use sheet::Sheet;

pub static SURFACE: ShapeKind = ShapeKind {
    name: Choice::new("surface", "Surface"),
    params: &params![X, Y, Z, U, V, SEGMENTS, RINGS],
    parts: &[],
    complete: |_| {},
    bends: None,
    plan,
    exact: None,
};

static X: Param<Cow<str>> = Param::formula("x", "x", "u")
    .help("A formula of u and v, with + - * / ^, pi, and functions such as sin, sqrt and exp.");
static Y: Param<Cow<str>> = Param::formula("y", "y", "0.2 * sin(pi * u) * cos(pi * v)")
    .help("A formula of u and v. Y is up.");
static Z: Param<Cow<str>> = Param::formula("z", "z", "-v").help("A formula of u and v.");
static U: Param<[Value; 2]> = Param::interval("u", "u", [-1.0, 1.0])
    .help("Where u starts and ends. Each may be a formula, such as 2*pi.");
static V: Param<[Value; 2]> = Param::interval("v", "v", [-1.0, 1.0])
    .help("Where v starts and ends. Each may be a formula, such as pi/2.");
static SEGMENTS: Param<u32> =
    Param::count("segments", "Segments", 64).help("The number of steps of u.");
static RINGS: Param<u32> = Param::count("rings", "Rings", 32).help("The number of steps of v.");

static COORDINATES: [&Param<Cow<str>>; 3] = [&X, &Y, &Z];

/// The limit on the vertices times the operations of the formulas, which is some seconds of work.
const MAX_OPERATIONS: u64 = 1_000_000_000;
/// A surface of up to this much work is built for its check, so that a field can refuse a formula that gives NaN.
const MAX_CHECKED_OPERATIONS: u64 = 500_000;

/// A surface whose formulas have been parsed.
pub struct Surface {
    /// The formulas of x, y and z.
    pub formulas: Formulas,
    /// The ends of u, and those of v.
    pub ranges: [[f64; 2]; 2],
    /// The steps of u, and those of v.
    pub steps: [u32; 2],
}

/// How the edges of a surface's grid meet.
#[derive(Default)]
pub struct Closure {
    /// For u and for v, whether the surface ends where it starts.
    pub wraps: [bool; 2],
    /// For u and for v, whether the surface starts in a pole, and whether it ends in one.
    pub poles: [[bool; 2]; 2],
    /// Whether the triangles wind clockwise, with the steps of u to the right and those of v upward.
    pub is_flipped: bool,
    /// Whether edges meet in a way that the other fields do not describe.
    pub is_irregular: bool,
}

/// Says which key a formula's error is in.
fn blamed<T>(param: &Param<T>) -> impl Fn(Problem) -> KeyProblem {
    move |Problem { cause, cure, .. }| {
        param.problem(tr!("In `{key}`: {cause}", key = param.key(), cause = cause), cure)
    }
}

fn range(settings: &Settings, param: &Param<[Value; 2]>) -> Result<[f64; 2], KeyProblem> {
    let [from, to] = settings.get(param).map(|end| match end {
        Value::Text(formula) => Formulas::constant(&formula).map_err(blamed(param)),
        number => Ok(number.numbers()[0]),
    });
    let ends = [from?, to?];
    let is_usable = ends[0] != ends[1] && (ends[1] - ends[0]).is_finite();
    is_usable.then_some(ends).ok_or_else(|| {
        let [from, to] = ends.map(number);
        param.problem(
            tr!("`{key}` runs from {from} to {to}.", key = param.key(), from = from, to = to),
            tr!("Give two different finite numbers."),
        )
    })
}

fn plan(settings: &Settings) -> Planned {
    Ok(Box::new(Surface::new(settings)?))
}

impl Surface {
    pub fn new(settings: &Settings) -> Result<Self, KeyProblem> {
        let mut formulas = Formulas::default();
        for param in COORDINATES {
            formulas.add(&settings.get(param)).map_err(blamed(param))?;
        }
        let ranges = [range(settings, &U)?, range(settings, &V)?];
        Ok(Self { formulas, ranges, steps: [settings.get(&SEGMENTS), settings.get(&RINGS)] })
    }

    fn operations(&self) -> u64 {
        let vertices: u64 = self.steps.iter().map(|steps| u64::from(*steps) + 1).product();
        vertices.saturating_mul(self.formulas.operation_count() as u64)
    }

    /// The mesh, and how its edges meet.
    pub fn tessellate(&self) -> Result<(Mesh, Closure), KeyProblem> {
        let whole = Sheet::sample(self, self.steps.map(|steps| [0, steps]))?;
        let tolerance = seams::Tolerance::of(&whole.positions);
        // The side that ∂/∂u × ∂/∂v points to changes where a surface passes through a pole.
        let pieces = seams::between_poles(&whole, tolerance);
        let mut sheets = match pieces[..] {
            [_] => vec![whole],
            _ => {
                pieces.iter().map(|steps| Sheet::sample(self, *steps)).collect::<Result<_, _>>()?
            }
        };
        let seams = seams::close(&mut sheets, tolerance);
        let mut closure = sheets[0].closure();
        let has_plain_edges =
            (0..2).all(|axis| closure.wraps[axis] || closure.poles[axis] == [true; 2]);
        closure.is_irregular = sheets.len() > 1 || seams.is_closed[0] && !has_plain_edges;

        let meshes = Vec::from_iter(sheets.into_iter().map(|sheet| sheet.into_mesh(self)));
        let mut volumes = vec![0.0; meshes.len()];
        for (index, mesh) in meshes.iter().enumerate().filter(|(index, _)| seams.is_closed[*index])
        {
            let volume = mesh.volume_from(tolerance.centre);
            volumes[seams.shell[index]] += if seams.is_reversed[index] { -volume } else { volume };
        }
        let mut whole = Mesh::default();
        for (index, mut mesh) in meshes.into_iter().enumerate() {
            let faces_backward = if seams.is_closed[index] {
                volumes[seams.shell[index]] < 0.0
            } else {
                self.is_mirrored()
            };
            if seams.is_reversed[index] != faces_backward {
                turn_over(&mut mesh);
                closure.is_flipped = true;
            }
            append(&mut whole, mesh);
        }
        if whole.triangles.is_empty() {
            return Err(X.problem(
                tr!("The surface has no area: all its points lie on a line or a curve."),
                tr!("Make the formulas depend on both u and v, and use enough steps."),
            ));
        }
        whole.end_part();
        whole.is_one_sided = seams.is_one_sided;
        Ok((whole, closure))
    }
}

/// Makes a mesh face the other way. Its image is mirrored too, so that it still reads from the front.
fn turn_over(mesh: &mut Mesh) {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    mesh.normals.iter_mut().for_each(|normal| *normal = 0.0 - *normal);
    mesh.uvs.iter_mut().for_each(|uv| uv.x = 1.0 - uv.x);
}

fn append(whole: &mut Mesh, mesh: Mesh) {
    let first = whole.positions.len() as u32;
    if first == 0 {
        *whole = mesh;
        return;
    }
    whole.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|at| first + at)));
    whole.positions.extend(mesh.positions);
    whole.normals.extend(mesh.normals);
    whole.uvs.extend(mesh.uvs);
}

impl Plan for Surface {
    fn triangles(&self) -> u64 {
        2 * u64::from(self.steps[0]) * u64::from(self.steps[1])
    }

    fn check(&self) -> Result<(), KeyProblem> {
        match self.operations() {
            ..=MAX_CHECKED_OPERATIONS => self.tessellate().map(drop),
            found if found > MAX_OPERATIONS => Err(SEGMENTS.problem(
                tr!(
                    "The formulas take {found} operations over all vertices, and the limit is {limit}.",
                    found = grouped(found),
                    limit = grouped(MAX_OPERATIONS)
                ),
                tr!("Lower `segments` and `rings`, or shorten the formulas."),
            )),
            _ => Ok(()),
        }
    }

    fn build(&self, _: &Drawing) -> Result<Mesh, KeyProblem> {
        self.tessellate().map(|(mesh, _)| mesh)
    }
}
