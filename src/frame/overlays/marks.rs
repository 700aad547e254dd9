//! Marks single triangles and vertices: the newest while a mesh is laid, and the one chosen in the mesh table.

use glam::{DVec2, DVec3};

use super::{Label, Layout, Overlays, labels};
use crate::frame::{Frame, InstanceTransform, MeshAsset, MeshElement, Screen, Stroke};

const NEWEST: [f32; 3] = [1.0, 0.92, 0.45];
const CHOSEN: [f32; 3] = [0.3, 0.95, 1.0];
const OPEN: [f32; 3] = [1.0, 0.2, 0.2];
const HALO: [f32; 3] = [0.05; 3];
/// The most meshes whose newest triangle is marked.
const MAX_MARKED: usize = 20;
/// The radius of the winding arrow of a triangle that is too small to hold one, in pixels.
const LEAST_RADIUS: f64 = 9.0;

/// A vertex's index, and its place in the picture.
type Corner = (u32, DVec2);

/// The open edges of the children that a solid has refused.
pub fn open_edges(frame: &Frame, screen: &Screen) -> impl Iterator<Item = Stroke> {
    frame
        .render_scene
        .solids
        .open_edges
        .iter()
        .filter_map(|[from, to]| screen.line(*from, *to, 1.5, OPEN))
}

/// Adds the marks of a frame that has all its triangles.
pub fn add(frame: &Frame, screen: &Screen, overlays: &mut Overlays) {
    let render_scene = &frame.render_scene;
    let chosen = frame.gizmos.marked.as_ref().and_then(|mark| {
        let (mesh_asset, _, instance) = render_scene.meshes_in(&mark.of).next()?;
        Some((&**mesh_asset, instance, mark.element))
    });
    if let Some(count) = render_scene.debug_settings.triangles.filter(|count| *count > 0) {
        let element = MeshElement::Triangle(count - 1);
        let unfinished = render_scene
            .meshes()
            .filter(|(mesh_asset, ..)| count < mesh_asset.mesh.triangles.len());
        for (mesh_asset, _, instance) in unfinished.take(MAX_MARKED) {
            if !chosen
                .is_some_and(|(_, other, own)| std::ptr::eq(other, instance) && own == element)
            {
                add_one((mesh_asset, instance, element), NEWEST, screen, overlays);
            }
        }
    }
    chosen.into_iter().for_each(|chosen| add_one(chosen, CHOSEN, screen, overlays));
}

fn add_one(
    (mesh_asset, instance, element): (&MeshAsset, &InstanceTransform, MeshElement),
    color: [f32; 3],
    screen: &Screen,
    overlays: &mut Overlays,
) {
    let mesh = &mesh_asset.mesh;
    let vertices = match element {
        MeshElement::Vertex(index) => {
            Vec::from_iter((index < mesh.positions.len()).then_some(index as u32))
        }
        MeshElement::Triangle(index) => mesh.triangles.get(index).map_or(Vec::new(), Vec::from),
    };
    let in_world = |vertex: u32| -> DVec3 {
        instance.matrix().transform_point3(mesh.positions[vertex as usize].as_dvec3())
    };
    let in_view = vertices.iter().map(|vertex| Some((*vertex, screen.pixel(in_world(*vertex))?)));
    let in_layout = |layout: &Layout| {
        vertices
            .iter()
            .map(|vertex| Some((*vertex, layout.pixel(mesh_asset, *vertex, screen.size)?)))
            .collect()
    };
    let figures: [Option<Vec<Corner>>; 2] =
        [in_view.collect(), overlays.layout.as_ref().and_then(in_layout)];
    for corners in figures.into_iter().flatten().filter(|corners| !corners.is_empty()) {
        draw(&corners, color, screen.size, overlays);
    }
}

fn draw(corners: &[Corner], color: [f32; 3], size: DVec2, overlays: &mut Overlays) {
    let zoom = labels::magnification(size);
    let points = Vec::from_iter(corners.iter().map(|(_, point)| *point));
    let mut centre = points[0];
    let mut strokes =
        Vec::from_iter(points.iter().map(|point| Stroke::line(*point, *point, 3.0, color)));
    let mut clearance = 0.0;
    if let [a, b, c] = points[..] {
        strokes
            .extend([(a, b), (b, c), (c, a)].map(|(from, to)| Stroke::line(from, to, 1.0, color)));
        // The arrow runs round the inscribed circle, from the first corner past the second to the third.
        let sides = [b.distance(c), c.distance(a), a.distance(b)];
        let perimeter = sides.iter().sum::<f64>().max(1e-9);
        let area = (b - a).perp_dot(c - a);
        centre = a + ((b - a) * sides[1] + (c - a) * sides[2]) / perimeter;
        let radius = (0.6 * area.abs() / perimeter).clamp(LEAST_RADIUS * zoom, 40.0 * zoom);
        strokes.extend(winding_arrow(
            centre,
            (a - centre).normalize_or(DVec2::X) * radius,
            area.signum(),
            color,
        ));
        clearance = radius;
    }
    let halo = |stroke: &Stroke| Stroke {
        radii: stroke.radii.map(|radius| radius + 1.0),
        color: HALO,
        ..*stroke
    };
    overlays.strokes.extend(strokes.iter().map(halo));
    overlays.strokes.extend(strokes);
    for (vertex, point) in corners {
        let away = (point - centre).normalize_or(DVec2::NEG_Y);
        let position = centre + away * point.distance(centre).max(clearance) + away * 16.0 * zoom;
        let label = Label::centred(vertex.to_string(), position, color, size);
        overlays.labels.push(Label { height: 0.8 * label.height, ..label });
    }
}

/// Three quarters of a circle with a head, from `centre + start`, in the direction of `turn`.
fn winding_arrow(centre: DVec2, start: DVec2, turn: f64, color: [f32; 3]) -> Vec<Stroke> {
    const CHORDS: u32 = 16;
    let arm = |step: u32| {
        DVec2::from_angle(turn * 4.5 * f64::from(step) / f64::from(CHORDS)).rotate(start)
    };
    let mut strokes = Vec::from_iter(
        (0..CHORDS)
            .map(|step| Stroke::line(centre + arm(step), centre + arm(step + 1), 1.0, color)),
    );
    let (end, along) = (centre + arm(CHORDS), turn * arm(CHORDS + 1).perp().normalize_or_zero());
    strokes.push(Stroke { radii: [4.0, 0.0], ..Stroke::line(end, end + along * 10.0, 4.0, color) });
    strokes
}
