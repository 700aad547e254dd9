//! A camera that is inside a mesh and should not be, or outside a sky box.

use glam::{DMat4, DVec4};

use super::{MAX_DRAWS, blame, framing, moved, objects};
use crate::capture::analysis::{Analyses, Face, Projected, Surface};
use crate::capture::diagnosis::chain::{chain, product};
use crate::capture::diagnosis::clears::is_reversed;
use crate::capture::diagnosis::pictures::{TOLERANCE, share_of};
use crate::capture::diagnosis::projection::{Perspective, is_rigid};
use crate::capture::diagnosis::suspicion::Suspicion;
use crate::capture::frame::{Draw, Frame};
use crate::text::{brief, tr};

/// A mesh is concave if this share of its faces look towards its centre.
const MIN_CONCAVE: f64 = 0.05;

/// A sky box, at the far plane or without depths, that does not move with the camera.
pub fn sky_left_behind(analyses: &mut Analyses, draw: &Draw) -> Option<Suspicion> {
    let surface = analyses.surface(Some(draw).filter(|draw| draw.is_sky())?)?;
    let (projected, links) = (analyses.projected(draw)?, chain(analyses, draw));
    let is_backdrop = !draw.state.writes_depth && !draw.state.has(glow::BLEND)
        || projected.positions.iter().all(|position| position.z == position.w);
    let view =
        *links.iter().find(|link| is_rigid(link.matrix) && link.matrix.w_axis != DVec4::W)?;
    (is_backdrop && surface.is_closed && !surface.surrounds_eye(&projected)).then(|| {
        let cause = tr!(
            "The camera is outside the sky box, since `{name}` moves the box as well as turning it.",
            name = draw.uniform_name(view.index)
        );
        let advice = tr!("Give the sky the view's rotation alone: glm::mat4(glm::mat3(view)).");
        view.suspect(draw, "bad-matrix", cause, advice, DMat4 { w_axis: DVec4::W, ..view.matrix })
    })
}

/// Whether the picture owes anything to the objects other than `draw`.
fn lets_others_show(
    analyses: &mut Analyses,
    frame: &Frame,
    draw: &Draw,
    objects: &[&Draw],
) -> bool {
    let is_other = |other: &Draw| {
        other.index != draw.index
            && objects.binary_search_by_key(&other.index, |own| own.index).is_ok()
    };
    share_of(analyses.executor, frame, TOLERANCE, is_other) > 0.0
}

/// Whether a mesh is made to be seen from without, and is neither a room nor a sky: it is concave, its inside
/// is culled, and its normals point outward.
fn is_model(analyses: &mut Analyses, draw: &Draw, surface: &Surface) -> bool {
    let centre = surface.centre();
    let looks_inward =
        |face: &&Face| face.sign() * face.normal().dot(face.corners[0] - centre) < 0.0;
    surface.outwardness() > 0.0
        && draw.state.culls(false)
        && surface.faces.iter().filter(looks_inward).count() as f64
            > MIN_CONCAVE * surface.faces.len() as f64
        && analyses.normals(draw).is_none_or(|(_, normals)| surface.alignment(normals).0 > 0.7)
}

/// A sky box that writes its own depths, and so hides all objects.
pub fn sky_in_front(analyses: &mut Analyses, frame: &Frame, pass: &[&Draw]) -> Option<Suspicion> {
    let sky = pass.iter().find(|draw| {
        draw.is_sky()
            && draw.state.has(glow::DEPTH_TEST)
            && draw.state.writes_depth
            && !is_reversed(draw)
    })?;
    let projected = analyses.projected(sky)?;
    let is_near = projected.positions.iter().any(|position| position.z != position.w);
    let draws = objects(analyses, pass);
    let is_hiding = is_near
        && !draws.is_empty()
        && sky.target.size == frame.screen.size
        && analyses.surface(sky)?.surrounds_eye(&projected)
        && !lets_others_show(analyses, frame, sky, &draws);
    is_hiding.then_some(())?;
    let cause = tr!("The sky box is nearer than the objects, and hides them all.");
    let advice = tr!(
        "Write `gl_Position = position.xyww` for it, and call glDepthFunc(GL_LEQUAL). Or draw it first, with glDepthMask(GL_FALSE)."
    );
    Some(Suspicion::new("camera-inside", cause, advice).cured(sky, |draw| {
        let to_far_plane = DMat4::from_cols(DVec4::X, DVec4::Y, DVec4::ZERO, DVec4::Z + DVec4::W);
        draw.clip_transform = Some((to_far_plane, DVec4::ZERO));
        draw.state.depth_function = glow::LEQUAL;
    }))
}

/// A camera within a model or a small closed mesh that hides all else. In a room or a cockpit other things
/// show, and a sky is large.
pub fn camera_inside(analyses: &mut Analyses, frame: &Frame, pass: &[&Draw]) -> Option<Suspicion> {
    let draws = objects(analyses, pass);
    let candidates = draws.iter().take(MAX_DRAWS).filter(|draw| {
        draw.is_solid()
            && draw.state.writes_depth
            && draw.target.size == frame.screen.size
            && !draw.state.adds_colors()
    });
    let (draw, reach) = candidates.copied().find_map(|draw| {
        let [near, _] = Perspective::of(product(&chain(analyses, draw)))?.planes();
        let surface = analyses.surface(draw).filter(|surface| surface.is_nearly_closed)?;
        let projected = analyses.projected(draw)?;
        let reach = projected
            .positions
            .iter()
            .fold(0.0, |reach: f64, position| reach.max(position.w.abs()));
        let is_small = reach < 300.0 * near && reach < 3.0;
        (surface.surrounds_eye(&projected) && (is_small || is_model(analyses, draw, &surface)))
            .then_some((draw, reach))
    })?;
    let projected = Vec::from_iter(
        draws
            .iter()
            .take(MAX_DRAWS)
            .filter_map(|other| Some((other.index, analyses.projected(other)?))),
    );
    let is_within = |(index, other): &(usize, Projected)| {
        *index != draw.index
            && other.shows()
            && other.positions.iter().all(|position| (0.0..reach).contains(&position.w))
    };
    if projected.iter().any(is_within) || lets_others_show(analyses, frame, draw, &draws) {
        return None;
    }
    let positions = Vec::from_iter(projected.into_iter().flat_map(|(_, own)| own.positions));
    let cause = tr!(
        "The camera is inside the mesh of draw {index}, which reaches {reach} from it.",
        index = draw.index,
        reach = brief(reach)
    );
    let advice = tr!(
        "Move the camera back, as with a view matrix of glm::translate(glm::mat4(1.0f), glm::vec3(0, 0, -3))."
    );
    Some(moved(
        blame(
            analyses,
            draw,
            Suspicion::new("camera-inside", cause, advice).with_stand_in(),
            false,
        ),
        &draws,
        framing(&positions),
    ))
}
