//! See-through objects, which are drawn from the back.

use super::painter::{Call, Painter};
use super::{Pass, Role};
use crate::frame::{Alpha, Group, Placement};
use crate::gl::{Cull, State};
use crate::problem::Result;

pub fn draw(painter: &mut Painter, pass: &Pass) -> Result<()> {
    let (stage, camera) = (&pass.frame.stage, &pass.view.camera);
    let groups = stage.groups.iter().filter(|own| own.has_blended() && !stage.study.look.is_data());
    let objects = groups.flat_map(|group| group.members.iter().map(move |(_, own)| (group, own)));
    // Of two at one depth, the smaller is inside the other.
    let rank = |(group, own): (&Group, &Placement)| {
        let sphere = own.sphere(&group.solid.hull, pass.frame.time);
        (-camera.depth_of(sphere.centre), sphere.radius)
    };
    let mut ranked: Vec<_> = objects.map(|own| (rank(own), own)).collect();
    ranked.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let objects: Vec<_> = ranked.into_iter().map(|(_, own)| own).collect();

    let can_sort = !objects.is_empty() && stage.can_sort_blended();
    let is_sorted = |group: &Group| group.is_sorted(can_sort);
    let is_one_call = |group: &Group| {
        !is_sorted(group) && matches!(&group.draws[..], [(only, _)] if !pass.shows_back_faces(only))
    };
    for batch in objects.chunk_by(|a, b| {
        std::ptr::eq(a.0, b.0) && a.1.mirrors() == b.1.mirrors() && is_one_call(a.0)
    }) {
        let (group, places) = (batch[0].0, Vec::from_iter(batch.iter().map(|(_, own)| *own)));
        painter.load_places(&places, pass);
        draw_loaded(painter, pass, group, &places, is_sorted(group))?;
    }
    Ok(())
}

fn draw_loaded(
    painter: &mut Painter,
    pass: &Pass,
    Group { solid, draws, .. }: &Group,
    places: &[&Placement],
    is_sorted: bool,
) -> Result<()> {
    let axes = places[0].matrix(pass.frame.time).matrix3;
    let away = is_sorted.then(|| (axes.transpose() * pass.view.camera.front()).as_vec3());
    let culls: &[Cull] = match &draws[..] {
        // Culling does nothing to points and lines, which would be drawn twice.
        _ if solid.mesh.triangles.is_empty() => &[Cull::BackFaces],
        [(only, _)] if is_sorted && pass.shows_back_faces(only) => &[Cull::Nothing],
        _ => &[Cull::FrontFaces, Cull::BackFaces],
    };
    for &cull in culls {
        let state = State {
            depth_test: true,
            blend: true,
            cull,
            mirrored: places[0].mirrors(),
            wireframe: pass.frame.stage.wireframe,
            ..State::default()
        };
        for (surface, runs) in draws.iter().filter(|(own, _)| own.alpha == Alpha::Blend) {
            if cull == Cull::BackFaces || pass.shows_back_faces(surface) {
                painter.draw(
                    pass,
                    Call { solid, surface, runs, places, role: Role::Object, state, away },
                )?;
            }
        }
    }
    Ok(())
}
