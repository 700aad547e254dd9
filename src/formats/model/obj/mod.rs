//! Wavefront OBJ. One quick pass finds the statements that change the state and cuts the text into
//! chunks, whose vertices and then faces are read in parallel.

mod elements;
mod polypaint;
mod statement;
mod survey;
mod vertices;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::DVec3;
use rayon::prelude::*;

use super::draft::Draft;
use super::{ModelReader, PARSING, damaged, mtl};
use crate::formats::unicode::without_bom;
use crate::mesh::{Topology, Welder};
use crate::param::Color;
use crate::problem::{Problem, Result};
use crate::scene::material::DIFFUSE;
use crate::text::tr;
use elements::Elements;
use survey::{Chunk, Survey};
use vertices::Vertices;

pub fn read(bytes: &[u8], reader: &mut ModelReader) -> Result<()> {
    let text = without_bom(bytes);
    let survey = Survey::of(&text, reader)?;
    let task = reader.task;
    let space = reader.space;
    let done = AtomicUsize::new(0);
    let advance = |chunk: &Chunk| {
        task.report(PARSING, done.fetch_add(chunk.text.len(), Relaxed), 2 * text.len())
    };

    let read = |chunk| advance(chunk).and_then(|()| Vertices::read(chunk, &text));
    let mut vertices = Vertices::joined(in_order(survey.chunks.par_iter().map(read))?, space);
    let read = |chunk| advance(chunk).and_then(|()| Elements::read(chunk, &text, &vertices));
    let mut elements = Elements::joined(in_order(survey.chunks.par_iter().map(read))?);

    if vertices.has_alpha {
        reader.notes.leave_out(tr!("the alpha of vertices"));
    }
    if elements.has_short_elements {
        reader.notes.leave_out(tr!("faces and lines with too few corners"));
    }
    if elements.has_dangling {
        reader
            .notes
            .warn(damaged(tr!("Some faces name UVs or normals that the file does not have.")));
    }
    if elements.lists.iter().all(|list| list.positions.is_empty()) {
        let [positions, uvs, normals] = vertices.counts();
        if uvs > 0 || ![0, positions].contains(&normals) {
            return Err(damaged(tr!("The file is cut off: it ends before its faces.")));
        }
        reader.notes.warn(Problem::new(
            tr!("The file has no faces, so its vertices are shown as points."),
            tr!("If it is no point cloud, it is cut off."),
        ));
        elements.make_cloud(&vertices);
    }
    elements.pair_cloud_normals(&vertices);
    mtl::add_materials(&text, &survey.libraries, &survey.labels, reader)?;
    polypaint::apply(&survey.polypaint, &mut vertices, reader);
    if !vertices.colors.is_empty() {
        for material in &mut reader.model.materials {
            material.settings.fall_back(&DIFFUSE, Color::Rgb(DVec3::ONE));
        }
    }
    let mut lists: Vec<_> = Topology::ALL
        .into_iter()
        .zip(elements.lists)
        .filter(|(_, list)| !list.positions.is_empty())
        .collect();
    let last = lists.pop();
    for (topology, list) in lists {
        reader.add(draft(topology, list, vertices.clone(), &survey));
    }
    if let Some((topology, list)) = last {
        reader.add(draft(topology, list, vertices, &survey));
    }
    Ok(())
}

/// Collects parallel results. The error returned is the first in the file, whichever thread was
/// quickest.
fn in_order<T: Send>(results: impl IndexedParallelIterator<Item = Result<T>>) -> Result<Vec<T>> {
    results.collect::<Vec<_>>().into_iter().collect()
}

fn draft(topology: Topology, list: elements::List, vertices: Vertices, survey: &Survey) -> Draft {
    let states = list.states.iter().map(|state| survey.states[*state as usize]);
    let mut draft = Draft { topology, indices: list.positions, ..Draft::default() };
    if survey.labels.len() > 1 {
        draft.labels = states.clone().map(|state| state.label).collect();
    }
    if survey.has_smoothing {
        draft.groups = states.map(|state| state.smoothing).collect();
    }
    let Vertices { positions, colors, uvs, normals, .. } = vertices;
    if list.extras.is_empty() {
        (draft.positions, draft.vertices.colors) = (positions, colors);
        return draft;
    }
    let [has_uvs, has_normals] =
        [0, 1].map(|kind| list.extras.iter().any(|extra| extra[kind] != elements::NONE));
    let mut welder = Welder::with_capacity(positions.len());
    for (index, [uv, normal]) in draft.indices.iter_mut().zip(list.extras) {
        let position = *index as usize;
        *index = welder.number([*index, uv, normal], || {
            draft.positions.push(positions[position]);
            draft.vertices.colors.extend(colors.get(position));
            draft
                .vertices
                .uvs
                .extend(has_uvs.then(|| uvs.get(uv as usize).copied().unwrap_or_default()));
            draft.vertices.normals.extend(
                has_normals.then(|| normals.get(normal as usize).copied().unwrap_or_default()),
            );
        });
    }
    draft
}
