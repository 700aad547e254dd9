//! The dock's table of a mesh's vertices and triangles, and the slider that lays the triangles one by one.

use std::sync::Arc;

use super::document::Document;
use crate::edit::Table;
use crate::frame::{Mark, MeshAsset, MeshElement, Selected};
use crate::mesh::Mesh;
use crate::param::Value;
use crate::problem::Result;
use crate::scene::Id;
use crate::scene::debug_settings::TRIANGLES;
use crate::text::{brief, excerpt, grouped, rounded, tr, translate};

/// The most indices in one list of a remark.
const MAX_LISTED: usize = 8;

/// Something that the user does in the table.
pub enum MeshInput {
    /// Shows the triangles, or else the vertices.
    ShowTriangles(bool),
    Select(usize),
    /// Draws only so many triangles.
    Lay(usize),
}

/// The state of the table. It shows the first mesh of the selection, or else of the scene.
#[derive(Default)]
pub struct MeshTable {
    is_open: bool,
    shows_triangles: bool,
    /// Whether the slider has left some triangles out.
    has_laid: bool,
    subject: Option<Subject>,
    element: Option<MeshElement>,
    remark: String,
    /// A counter that rises whenever the rows change.
    revision: u32,
}

struct Subject {
    of: Selected,
    name: String,
    mesh_asset: Arc<MeshAsset>,
}

impl Subject {
    fn of(document: &Document) -> Option<Self> {
        let render_scene = document.render_scene()?;
        let scene = document.scene();
        // A child of a solid is not drawn, so the table has the solid.
        let solid_of = |id: &Id| {
            render_scene
                .solids
                .operands
                .iter()
                .find(|(_, batch)| batch.instances[0].0 == *id)
                .map(|(solid, _)| *solid)
        };
        let selected = document.selected().members();
        let first = render_scene.meshes_in(selected).next().map(|(_, id, _)| id);
        let of = match std::iter::successors(first, solid_of).last() {
            Some(drawn) if Some(drawn) == first => selected.clone(),
            Some(solid) => Selected::subtrees(scene, &[solid]),
            None => Selected::subtrees(scene, &[render_scene.meshes().next()?.1]),
        };
        let (mesh_asset, id, instance) = render_scene.meshes_in(&of).next()?;
        let node = instance
            .node()
            .and_then(|node| render_scene.models.get(&id)?.model.rig.nodes.get(node));
        let name = node.map_or_else(|| document.name_of(id), |node| excerpt(&node.name));
        Some(Self { name, mesh_asset: mesh_asset.clone(), of })
    }
}

impl MeshTable {
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn open(&mut self) {
        self.is_open = true;
    }

    pub fn shows_triangles(&self) -> bool {
        self.shows_triangles
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    fn mesh(&self) -> Option<&Mesh> {
        self.subject.as_ref().map(|subject| &subject.mesh_asset.mesh)
    }

    /// Follows a change of the document. The selected row stays while the same object has it.
    pub fn follow(&mut self, document: &Document) {
        let new = self.is_open.then(|| Subject::of(document)).flatten();
        let pair = self.subject.as_ref().zip(new.as_ref());
        let has_same_object = pair.is_some_and(|(old, new)| old.of == new.of);
        let has_same_mesh =
            pair.is_some_and(|(old, new)| Arc::ptr_eq(&old.mesh_asset, &new.mesh_asset));
        self.subject = new;
        if !(has_same_object && has_same_mesh) {
            self.revision = self.revision.wrapping_add(1);
            self.select(self.selected_row().filter(|_| has_same_object));
        }
    }

    pub fn handle(&mut self, input: MeshInput, document: &mut Document) -> Result<()> {
        match input {
            MeshInput::ShowTriangles(shows_triangles) => self.show(shows_triangles),
            MeshInput::Select(row) => self.select(Some(row)),
            MeshInput::Lay(count) => {
                let count = count.min(self.triangle_count());
                let value = (count < self.triangle_count()).then_some(Value::Number(count as f64));
                self.has_laid = value.is_some();
                let name = tr!("Change {field}", field = translate(TRIANGLES.label));
                document.edit_values(name, |scene| scene.set(Table::Render, &TRIANGLES, value))?;
                self.show(true);
                self.select(count.checked_sub(1));
            }
        }
        Ok(())
    }

    fn show(&mut self, shows_triangles: bool) {
        if std::mem::replace(&mut self.shows_triangles, shows_triangles) != shows_triangles {
            self.revision = self.revision.wrapping_add(1);
            self.select(None);
        }
    }

    fn select(&mut self, row: Option<usize>) {
        let element =
            if self.shows_triangles { MeshElement::Triangle } else { MeshElement::Vertex };
        self.element = row.filter(|row| *row < self.row_count()).map(element);
        self.remark = self
            .mesh()
            .zip(self.element)
            .map(|(mesh, element)| remark(mesh, element))
            .unwrap_or_default();
    }

    /// Closes the table, and takes back what its slider did.
    pub fn close(&mut self, document: &mut Document) -> Result<()> {
        if std::mem::take(&mut self.has_laid) {
            self.handle(MeshInput::Lay(usize::MAX), document)?;
        }
        self.is_open = false;
        Ok(())
    }

    /// What the picture marks.
    pub fn mark(&self) -> Option<Mark> {
        Some(Mark { of: self.subject.as_ref()?.of.clone(), element: self.element? })
    }

    pub fn selected_row(&self) -> Option<usize> {
        self.element.map(|(MeshElement::Vertex(row) | MeshElement::Triangle(row))| row)
    }

    pub fn triangle_count(&self) -> usize {
        self.mesh().map_or(0, |mesh| mesh.triangles.len())
    }

    /// How many of the triangles are drawn.
    pub fn laid_count(&self, document: &Document) -> usize {
        let given = document.posed().render.given(&TRIANGLES);
        given.map_or(usize::MAX, |count| count as usize).min(self.triangle_count())
    }

    pub fn row_count(&self) -> usize {
        if self.shows_triangles {
            self.triangle_count()
        } else {
            self.mesh().map_or(0, |mesh| mesh.positions.len())
        }
    }

    pub fn caption(&self) -> String {
        self.subject.as_ref().map_or_else(
            || tr!("The scene has no visible object."),
            |Subject { name, mesh_asset, .. }| {
                tr!(
                    "{name}: {vertices} vertices, {triangles} triangles",
                    name = name,
                    vertices = grouped(mesh_asset.mesh.positions.len() as u64),
                    triangles = grouped(self.triangle_count() as u64)
                )
            },
        )
    }

    /// What there is to say about the selected row.
    pub fn remark(&self) -> String {
        if self.element.is_some() {
            self.remark.clone()
        } else {
            tr!("Select a row to mark it in the picture and in the UV layout.")
        }
    }

    /// The headings of the columns.
    pub fn header(&self) -> Vec<String> {
        if self.shows_triangles {
            vec![tr!("Index"), tr!("Vertices"), tr!("Face normal"), tr!("Area")]
        } else {
            vec![tr!("Index"), tr!("Position"), tr!("Normal"), "UV".into()]
        }
    }

    /// The cells of a row, in the mesh's own space.
    pub fn row(&self, index: usize) -> Vec<String> {
        let Some(mesh) = self.mesh().filter(|_| index < self.row_count()) else {
            return Vec::new();
        };
        let size =
            self.subject.as_ref().map_or(1.0, |subject| subject.mesh_asset.bounding_box.radius);
        let decimals = (3.0 - size.log10().floor()).clamp(0.0, 9.0) as usize;
        let numbers = |numbers: &[f32], decimals: usize| {
            let text = |number: &f32| {
                format!("{:>6.decimals$}", rounded((*number).into(), decimals) + 0.0)
            };
            Vec::from_iter(numbers.iter().map(text)).join(" ")
        };
        let cells = if self.shows_triangles {
            let triangle = mesh.triangles[index];
            let [a, b, c] = mesh.exact_corners(triangle);
            [
                triangle.map(|vertex| format!("{vertex:>6}")).join(" "),
                numbers(mesh.face_normal(triangle).as_ref(), 3),
                brief((b - a).cross(c - a).length() / 2.0),
            ]
        } else {
            [
                numbers(mesh.positions[index].as_ref(), decimals),
                mesh.normals
                    .get(index)
                    .map(|normal| numbers(normal.as_ref(), 3))
                    .unwrap_or_default(),
                mesh.uvs.get(index).map(|uv| numbers(uv.as_ref(), 3)).unwrap_or_default(),
            ]
        };
        [index.to_string()].into_iter().chain(cells).collect()
    }
}

fn listed(indices: &[usize]) -> String {
    let shown = indices.iter().take(MAX_LISTED).map(usize::to_string);
    Vec::from_iter(shown.chain((indices.len() > MAX_LISTED).then(|| "…".into()))).join(", ")
}

fn remark(mesh: &Mesh, element: MeshElement) -> String {
    let vertex = match element {
        MeshElement::Vertex(vertex) => vertex,
        MeshElement::Triangle(index) => {
            let [a, b, c] = mesh.triangles[index];
            return tr!(
                "Triangle {index} runs from vertex {a} over {b} to {c}. Its front is the side from which that is counter-clockwise.",
                index = index,
                a = a,
                b = b,
                c = c
            );
        }
    };
    let uses = |index: &usize| mesh.triangles[*index].contains(&(vertex as u32));
    let triangles = Vec::from_iter((0..mesh.triangles.len()).filter(uses).take(MAX_LISTED + 1));
    let is_copy =
        |other: &usize| *other != vertex && mesh.positions[*other] == mesh.positions[vertex];
    let copies = Vec::from_iter((0..mesh.positions.len()).filter(is_copy).take(MAX_LISTED + 1));
    let has_other_normal = |other: &usize| {
        mesh.normals
            .get(*other)
            .is_some_and(|normal| !normal.abs_diff_eq(mesh.normals[vertex], 1e-3))
    };
    let reason = if copies.iter().any(has_other_normal) {
        tr!("A vertex has only one normal, so a hard edge or a tip needs a copy for each.")
    } else if copies.iter().any(|other| mesh.uv(*other) != mesh.uv(vertex)) {
        tr!("A vertex has only one UV, so a seam or a pole of the image needs a copy for each.")
    } else {
        String::new()
    };
    let sentences = [
        (!triangles.is_empty()).then(|| {
            tr!(
                "Vertex {index} is used by these triangles: {triangles}.",
                index = vertex,
                triangles = listed(&triangles)
            )
        }),
        (!copies.is_empty())
            .then(|| tr!("In the same place: {vertices}.", vertices = listed(&copies))),
        Some(reason),
    ];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ").trim_end().into()
}
