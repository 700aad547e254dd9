//! The pixel probe: its position, its reading and its arrows. The render thread reads the pixel with each
//! frame.

use glam::{DVec2, DVec3, dvec2};

use super::gizmos::Screen;
use crate::edit::{KeyEdit, Table};
use crate::editor::document::Document;
use crate::explain::probe::Probe;
use crate::frame::{Stroke, VECTOR_COLORS, View};
use crate::problem::Result;
use crate::render::Reading;
use crate::scene::Id;
use crate::scene::object::PIN;
use crate::text::{significant, tr};

/// The length in pixels of an arrow that is perpendicular to the view direction.
const LENGTH: f64 = 90.0;
/// How many of the brightest lights get arrows. More would clutter the view.
const MAX_LIGHTS: usize = 3;

/// An arrow's colour, and its letter as a polyline with coordinates from about −1 to 1.
type Mark = ([f32; 3], &'static [[f64; 2]]);
const NORMAL: Mark = (
    VECTOR_COLORS[0],
    &[[-0.8, 1.0], [-0.8, -1.0], [-0.8, -0.5], [0.0, -1.0], [0.8, -0.6], [0.8, 1.0]],
);
const LIGHT: Mark = (VECTOR_COLORS[1], &[[-0.3, -1.8], [-0.3, 0.7], [0.4, 1.0]]);
const REFLECTION: Mark =
    (VECTOR_COLORS[2], &[[-0.5, 1.0], [-0.5, -1.0], [-0.5, -0.3], [0.1, -1.0], [0.8, -0.9]]);
const EYE: Mark = (VECTOR_COLORS[3], &[[-0.9, -1.0], [0.0, 1.0], [0.9, -1.0]]);

#[derive(Clone, Copy)]
enum Position {
    Crosshair,
    Clicked(DVec2),
    /// The pixel that shows this object's pin.
    Pinned(Id),
}

/// The probed pixel, and what the renderer last read there. By default the probe is closed.
#[derive(Default)]
pub struct PixelProbe {
    position: Option<Position>,
    reading: Option<Box<Reading>>,
}

impl PixelProbe {
    pub fn is_open(&self) -> bool {
        self.position.is_some()
    }

    /// Opens the probe at the crosshair, unless it is open.
    pub(super) fn open(&mut self) {
        self.position.get_or_insert(Position::Crosshair);
    }

    pub(super) fn move_to(&mut self, at: DVec2) {
        self.position = Some(Position::Clicked(at));
    }

    pub(super) fn return_to_crosshair(&mut self) {
        self.position = self.position.and(Some(Position::Crosshair));
    }

    /// The point of the scene that the clicked pixel showed.
    pub(super) fn clicked_point(&self) -> Option<DVec3> {
        let Some(Position::Clicked(_)) = self.position else { return None };
        self.reading.as_deref().and_then(seen_point)
    }

    /// The probed pixel in a viewport of this `size`.
    pub(super) fn position(&self, document: &Document, size: DVec2) -> Option<DVec2> {
        let at = match self.position? {
            Position::Crosshair => None,
            Position::Clicked(at) => Some(at),
            Position::Pinned(id) => pin_of(document, id)
                .and_then(|point| Screen::new(document.camera().live(), size).pixel(point)),
        };
        Some(at.map_or(size / 2.0, |at| at.clamp(DVec2::ZERO, size - 1.0)))
    }

    /// The object that the probe shows, with the point in that object's space.
    pub fn pinnable_point(&self, document: &Document) -> Option<(Id, DVec3)> {
        let probe = self
            .explanation(document)
            .filter(|_| !matches!(self.position, Some(Position::Pinned(_))))?;
        let element = &probe.reading.fragment.as_ref()?.element;
        let is_surface =
            !element.material.moves_vertices() && !element.mesh_asset.mesh.triangles.is_empty();
        Some((
            element.id,
            element
                .instance
                .inner
                .transform_point3(probe.spot.as_ref().filter(|_| is_surface)?.in_model),
        ))
    }

    /// Pins the probe to the point that it shows. Where it shows none, or is pinned, all pins are taken out.
    pub(super) fn toggle_pin(&mut self, document: &mut Document) -> Result<()> {
        if let Some((id, point)) = self.pinnable_point(document) {
            let point = point.map(|coordinate| significant(coordinate, 6));
            document.edit_values(tr!("Pin the Probe"), |scene| {
                scene.apply(KeyEdit::set(Table::Object(id), &PIN, point))
            })?;
            self.position = Some(Position::Pinned(id));
            return Ok(());
        }
        self.return_to_crosshair();
        let pinned = document.posed().objects.iter().filter(|object| object.settings.has(&PIN));
        let resets =
            Vec::from_iter(pinned.map(|object| KeyEdit::reset(Table::Object(object.id), &PIN)));
        document.edit_values(tr!("Unpin the Probe"), |scene| {
            resets.into_iter().try_for_each(|reset| scene.apply(reset))
        })
    }

    pub(super) fn set_reading(&mut self, reading: Option<Box<Reading>>) {
        self.reading = reading.filter(|_| self.is_open());
    }

    /// What the last reading means in the document's scene.
    pub fn explanation<'a>(&'a self, document: &'a Document) -> Option<Probe<'a>> {
        let built = document.built()?;
        Some(Probe::new(&built.scene, &built.render_scene, self.reading.as_ref()?))
    }

    /// The ring round the probed pixel, and the arrows of the normal, the lights and their reflections.
    pub(super) fn strokes(&self, document: &Document, size: DVec2) -> Vec<Stroke> {
        // A pin's arrows are part of the picture.
        let is_pinned =
            matches!(self.position, Some(Position::Pinned(id)) if pin_of(document, id).is_some());
        let Some(at) = self.position(document, size).filter(|_| !is_pinned) else {
            return Vec::new();
        };
        let ring = |step: u32| {
            at + 6.0 * DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 16.0)
        };
        let mut strokes: Vec<_> =
            (0..16).map(|step| Stroke::line(ring(step), ring(step + 1), 0.8, EYE.0)).collect();
        let probe = self.explanation(document);
        let Some((probe, spot)) =
            probe.as_ref().and_then(|probe| Some((probe, probe.spot.as_ref()?)))
        else {
            return strokes;
        };
        let element = probe.reading.fragment.as_ref().map(|fragment| &fragment.element);
        // A shader that moves its vertices may have turned the normal too.
        if element.is_some_and(|element| element.material.moves_vertices()) {
            return strokes;
        }
        // The view vector points at the camera, so the ring is its arrow, seen from the tip.
        strokes.extend(letter(EYE, at + dvec2(-13.0, 13.0)));
        let mut lights = probe.lights();
        let brightness = |terms: [DVec3; 3]| (terms[1] + terms[2]).element_sum();
        lights.sort_by(|a, b| {
            brightness(b.1.contributions).total_cmp(&brightness(a.1.contributions))
        });
        let mut arrows = Vec::from_iter(spot.normal.map(|normal| (normal, NORMAL)));
        for (_, read) in lights.into_iter().take(MAX_LIGHTS) {
            arrows.push((read.to_light, LIGHT));
            let mirror =
                spot.normal.filter(|_| read.brdf_terms.x > 0.0).and_then(DVec3::try_normalize);
            arrows.extend(mirror.map(|normal| ((-read.to_light).reflect(normal), REFLECTION)));
        }
        let screen = Screen { view: probe.reading.view, size };
        let length = LENGTH * screen.units_per_pixel(spot.in_world);
        for (direction, mark) in arrows {
            let tip = spot.in_world + direction * length;
            strokes.extend(screen.arrow(spot.in_world, tip, mark.0));
            let beyond =
                screen.pixel(tip).map(|tip| tip + (tip - at).normalize_or(DVec2::X) * 26.0);
            strokes.extend(beyond.into_iter().flat_map(|place| letter(mark, place)));
        }
        strokes
    }
}

/// Where an object's pin is in the world, if it has one.
fn pin_of(document: &Document, id: Id) -> Option<DVec3> {
    let point = document.posed().object(id)?.settings.given(&PIN)?;
    Some(document.scene().world_transform(Some(id), document.time()).matrix.transform_point3(point))
}

fn seen_point(reading: &Reading) -> Option<DVec3> {
    let fragment = reading.fragment.as_ref().filter(|x| !x.element.material.covers_screen())?;
    Some(reading.view.ray(View::point_of_pixel(reading.pixel, reading.size)).at(fragment.depth))
}

fn letter((color, points): Mark, middle: DVec2) -> impl Iterator<Item = Stroke> {
    let place = move |point: [f64; 2]| middle + 4.0 * DVec2::from(point);
    points.windows(2).map(move |ends| Stroke::line(place(ends[0]), place(ends[1]), 0.9, color))
}
