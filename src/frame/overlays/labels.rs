//! Text in the picture: the names of objects, and the captions of a split.

use glam::{DVec2, dvec2};

use crate::frame::{Frame, Screen};
use crate::text::tr;

/// A line of text over the picture. Lengths are in logical pixels from the top left.
pub struct Label {
    pub text: String,
    pub position: DVec2,
    /// The point of the text's box that lies at `position`, from (0, 0) at its top left to (1, 1).
    pub anchor: DVec2,
    pub height: f64,
    pub color: [f32; 3],
}

/// How much larger than in a small window the overlays of a lesson are, so that a slide can be read.
pub fn magnification(size: DVec2) -> f64 {
    (size.min_element() / 600.0).clamp(0.75, 12.0)
}

impl Label {
    pub fn centred(text: String, position: DVec2, color: [f32; 3], size: DVec2) -> Self {
        Self {
            text,
            position,
            anchor: DVec2::splat(0.5),
            height: 21.0 * magnification(size),
            color,
        }
    }

    /// The centre and the size of the text's box. The width is an estimate, since no font is at hand.
    fn area(&self) -> (DVec2, DVec2) {
        let width: f64 =
            self.text.chars().map(|letter| if letter.is_ascii() { 0.5 } else { 0.8 }).sum();
        let size = self.height * dvec2(width, 0.85);
        (self.position + (0.5 - self.anchor) * size, size)
    }
}

/// Moves each label up until it covers none of those before it.
pub fn separate(labels: &mut [Label]) {
    const MAX_SEPARATED: usize = 200;
    for index in 1..labels.len().min(MAX_SEPARATED) {
        let mut placed = Vec::from_iter(labels[..index].iter().map(Label::area));
        placed.sort_by(|(a, _), (b, _)| b.y.total_cmp(&a.y));
        for (other, other_size) in placed {
            let (centre, size) = labels[index].area();
            let reach = size.midpoint(other_size);
            if (centre - other).abs().cmplt(reach).all() {
                labels[index].position.y += other.y - reach.y - centre.y;
            }
        }
    }
}

pub fn names(frame: &Frame, screen: &Screen) -> impl Iterator<Item = Label> {
    let render_scene = &frame.render_scene;
    render_scene.debug_settings.names.iter().filter_map(move |(id, name)| {
        let bounds = render_scene.object_bounds.iter().find(|object| object.id == *id)?.in_world();
        let up = screen.view.camera.up();
        // The name of a wide ground stays on it.
        let top = bounds.centre
            + up * up
                .abs()
                .dot(bounds.half_extent)
                .min(bounds.radius)
                .min(2.0 * bounds.half_extent.y);
        let label = Label::centred(name.to_string(), screen.pixel(top)?, [1.0; 3], screen.size);
        Some(Label { anchor: dvec2(0.5, 1.1), ..label })
    })
}

pub fn captions(frame: &Frame, size: DVec2) -> Vec<Label> {
    let settings = &frame.render_scene.debug_settings;
    if !settings.captions || settings.mistakes.is_empty() {
        return Vec::new();
    }
    let mistakes =
        Vec::from_iter(settings.mistakes.iter().map(|mistake| mistake.label())).join(", ");
    let sides = [(tr!("Correct"), 0.0..settings.split), (mistakes, settings.split..1.0)];
    let caption = |(text, side): (String, std::ops::Range<f64>)| {
        let position = size * dvec2(side.start.midpoint(side.end), 0.92);
        (!side.is_empty()).then(|| Label::centred(text, position, [1.0; 3], size))
    };
    sides.into_iter().filter_map(caption).collect()
}
