//! Shapes and their meshes.

use glam::DMat3;
use toml_edit::{Array, InlineTable, Value};

use super::Error;
use crate::color::ColorSpace;
use crate::formats::drawing;
use crate::formats::scene::read_shape;
use crate::mesh;

/// A shape, by the `type` and the keys that it has in a scene file.
///
/// ```
/// use shapelight::Shape;
///
/// let ring = Shape::new("torus").with("tube", 0.25).with("tolerance", 1e-4).mesh()?;
/// let exact = 2.0 * std::f64::consts::PI.powi(2) * 0.25 * 0.25;
/// assert!(ring.is_closed() && (ring.volume() - exact).abs() < 1e-3);
/// # Ok::<(), shapelight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shape(InlineTable);

/// The value of a key: a number, a word, a list of numbers or a list of points.
///
/// ```
/// use shapelight::Shape;
///
/// let brick = Shape::new("box").with("size", [4.0, 1.0, 2.0]).with("normals", "flat");
/// let vase = Shape::new("lathe").with("profile", [[0.5, 0.0], [1.0, 1.0], [0.3, 2.0]]);
/// assert_eq!(brick.mesh()?.volume(), 8.0);
/// assert!(vase.with("segments", 12).mesh()?.is_closed());
/// # Ok::<(), shapelight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Setting(Value);

/// Indexed triangles that wind counter-clockwise, seen from outside. +Y is up.
///
/// ```
/// let cube = shapelight::Shape::new("box").mesh()?;
/// let indices: &[u32] = cube.triangles().as_flattened();
/// assert_eq!((cube.positions().len(), indices.len()), (24, 36));
/// # Ok::<(), shapelight::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mesh(mesh::Mesh);

impl Shape {
    /// A shape with its defaults, such as `"sphere"`.
    pub fn new(kind: &str) -> Self {
        Self(InlineTable::new()).with("type", kind)
    }

    /// Sets a key. It is checked by [`Self::mesh`].
    #[must_use]
    pub fn with(mut self, key: &str, value: impl Into<Setting>) -> Self {
        self.0.insert(key, value.into().0);
        self
    }

    /// Builds the mesh.
    ///
    /// # Errors
    /// An unknown type or key, a value out of range, an impossible combination, or an SVG or a font
    /// that cannot be read.
    pub fn mesh(&self) -> Result<Mesh, Error> {
        let built =
            read_shape(&self.0).and_then(|shape| Ok(drawing::build(&shape, ColorSpace::Raw)?));
        built.map(|(mesh, _)| Mesh(mesh)).map_err(Error)
    }
}

impl Mesh {
    /// One for each vertex.
    pub fn positions(&self) -> &[[f32; 3]] {
        bytemuck::cast_slice(&self.0.positions)
    }

    /// Of unit length.
    pub fn normals(&self) -> &[[f32; 3]] {
        bytemuck::cast_slice(&self.0.normals)
    }

    /// `v` runs upward, as in OpenGL.
    pub fn uvs(&self) -> &[[f32; 2]] {
        bytemuck::cast_slice(&self.0.uvs)
    }

    /// Empty unless `bottom_color` or `top_color` is set.
    pub fn colors(&self) -> &[[f32; 3]] {
        bytemuck::cast_slice(&self.0.colors)
    }

    /// Works out unit vectors along `u`. `v` runs along `w` · normal × tangent, where `w` is the
    /// fourth number.
    pub fn tangents(&self) -> Vec<[f32; 4]> {
        self.0.tangents().into_iter().map(Into::into).collect()
    }

    /// The indices of each one's vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    /// Whether every edge has two faces, once vertices are welded by exact position.
    pub fn is_closed(&self) -> bool {
        self.0.is_closed()
    }

    /// The sum over the triangles.
    pub fn area(&self) -> f64 {
        self.0.size(DMat3::IDENTITY).area
    }

    /// What a closed mesh encloses.
    pub fn volume(&self) -> f64 {
        self.0.size(DMat3::IDENTITY).volume
    }
}

macro_rules! settings_from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Setting {
            fn from(number: $number) -> Self {
                Self(f64::from(number).into())
            }
        }
    )*};
}
settings_from_numbers!(f64, f32, i32, u32);

impl From<&str> for Setting {
    fn from(word: &str) -> Self {
        Self(word.into())
    }
}

impl<T: Into<Self>> From<Vec<T>> for Setting {
    fn from(items: Vec<T>) -> Self {
        Self(Array::from_iter(items.into_iter().map(|item| item.into().0)).into())
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Setting {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}
