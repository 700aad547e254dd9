//! A frame as a program with mistakes would draw it.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DVec3};

use super::{Body, Frame, Group, Placement, Stage, Study, Surface};
use crate::color::ColorSpace;
use crate::scene::material::Sampling;
use crate::scene::mistake::Mistake;
use crate::scene::object::Transform;

/// With more instances than this, draw calls for each would take too long.
const MAX_SPLIT_INSTANCES: usize = 2000;

/// One way to make a mistake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    NormalsByModelMatrix,
    /// They stay as the mesh has them.
    NormalsUntouched,
    Unnormalized {
        is_unit_at_vertices: bool,
    },
    Gamma(Gamma),
    TexturesFlipped,
    ImageFlipped,
    /// Or else the front faces are culled, which turns the normals of the others round.
    Winding {
        is_reversed: bool,
    },
    /// Backward, each mesh's triangles come in the opposite order.
    NoDepthTest {
        is_backward: bool,
    },
    /// The factors of the model matrix, from the left.
    Order([Factor; 3]),
    GreenFlipped,
    Aspect(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamma {
    pub decodes_maps: bool,
    pub encodings: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Factor {
    Move,
    Turn,
    Scale,
}

impl Gamma {
    pub fn of(space: ColorSpace) -> Self {
        let is_srgb = space == ColorSpace::Srgb;
        Self { decodes_maps: is_srgb, encodings: is_srgb.into() }
    }
}

impl Flaw {
    /// The first is the one that a scene's `mistakes` shows.
    pub fn forms(mistake: Mistake, space: ColorSpace, aspect: f64) -> Vec<Self> {
        use Factor::*;
        let gamma = |(decodes_maps, encodings)| Self::Gamma(Gamma { decodes_maps, encodings });
        match mistake {
            Mistake::NormalMatrix => vec![Self::NormalsByModelMatrix, Self::NormalsUntouched],
            Mistake::UnnormalizedNormals => {
                [false, true].map(|own| Self::Unnormalized { is_unit_at_vertices: own }).into()
            }
            Mistake::Gamma if space == ColorSpace::Srgb => {
                [(false, 0), (true, 0), (false, 1), (true, 2)].map(gamma).into()
            }
            Mistake::Gamma => [(true, 1), (false, 1), (true, 0)].map(gamma).into(),
            Mistake::TextureFlipped => vec![Self::TexturesFlipped],
            Mistake::ImageFlipped => vec![Self::ImageFlipped],
            Mistake::Winding => [true, false].map(|own| Self::Winding { is_reversed: own }).into(),
            Mistake::NoDepthTest => {
                [false, true].map(|own| Self::NoDepthTest { is_backward: own }).into()
            }
            Mistake::TransformOrder => [
                [Scale, Turn, Move],
                [Turn, Move, Scale],
                [Move, Scale, Turn],
                [Turn, Scale, Move],
                [Scale, Move, Turn],
            ]
            .map(Self::Order)
            .into(),
            Mistake::NormalMapGreen => vec![Self::GreenFlipped],
            // A division of integers, the two sides swapped, and the size of another window.
            Mistake::AspectRatio => {
                [aspect.floor().max(1.0), 1.0, 4.0 / 3.0, 1.0 / aspect, 16.0 / 9.0]
                    .into_iter()
                    .filter(|wrong| (wrong / aspect).ln().abs() > 0.08)
                    .map(Self::Aspect)
                    .collect()
            }
        }
    }
}

impl Stage {
    pub fn has_flaw(&self, flaw: Flaw) -> bool {
        self.flaws.contains(&flaw)
    }

    pub fn gamma(&self) -> Gamma {
        let wrong = self.flaws.iter().find_map(|own| match own {
            Flaw::Gamma(gamma) => Some(*gamma),
            _ => None,
        });
        wrong.unwrap_or(Gamma::of(self.space))
    }

    pub fn tests_depth(&self) -> bool {
        !self.flaws.iter().any(|own| matches!(own, Flaw::NoDepthTest { .. }))
    }

    pub fn normalizes(&self) -> bool {
        !self.flaws.iter().any(|own| matches!(own, Flaw::Unnormalized { .. }))
    }

    /// What takes a normal into the world.
    pub fn normal_matrix(&self, axes: glam::DMat3) -> glam::DMat3 {
        match self.has_flaw(Flaw::NormalsByModelMatrix) {
            true => axes,
            false if self.has_flaw(Flaw::NormalsUntouched) => glam::DMat3::IDENTITY,
            false if self.normalizes() => crate::mesh::normal_matrix(axes),
            false => axes.try_inverse().unwrap_or(axes).transpose(),
        }
    }

    /// As a learner's loop would draw them: one object after the other.
    fn in_scene_order(&self, groups: &[Group], is_backward: bool) -> Vec<Group> {
        let ranks: HashMap<_, _> = self.order.iter().zip(0..).collect();
        let members = groups.iter().enumerate();
        let mut members: Vec<_> =
            members.flat_map(|(at, own)| own.members.iter().map(move |own| (at, *own))).collect();
        members.sort_by_key(|(_, (id, _))| ranks.get(id).copied().unwrap_or(0u32));
        // Instances are drawn material by material, which is another order if there are several.
        let can_split = members.len() <= MAX_SPLIT_INSTANCES;
        let runs = members.chunk_by(|a, b| {
            a.0 == b.0
                && a.1.1.mirrors() == b.1.1.mirrors()
                && !(can_split && groups[a.0].draws.len() > 1)
        });
        runs.map(|run| {
            let Group { solid, draws, parts, .. } = &groups[run[0].0];
            let mut draws = draws.clone();
            if is_backward {
                draws.reverse();
            }
            let members = run.iter().map(|(_, member)| *member).collect();
            Group { solid: solid.clone(), draws, parts: parts.clone(), members }
        })
        .collect()
    }
}

impl Frame {
    /// The finished picture, with no view, overlay or mistake.
    pub fn plain(&self) -> Self {
        let stage = self.stage.with_groups(self.stage.groups.clone());
        Self { stage: Arc::new(Stage { study: Study::default(), ..stage }), ..self.clone() }
    }

    /// The same with filled triangles.
    pub fn solid(&self) -> Self {
        let mut frame = self.plain();
        Arc::get_mut(&mut frame.stage).into_iter().for_each(|stage| stage.wireframe = false);
        frame
    }

    /// With the mistakes that the scene asks for, if it asks for any.
    pub fn mistaken(&self, aspect: f64) -> Option<Self> {
        let form = |own: &Mistake| Flaw::forms(*own, self.stage.space, aspect).first().copied();
        let flaws: Vec<_> = self.stage.study.mistakes.iter().filter_map(form).collect();
        (!flaws.is_empty()).then(|| self.with_flaws(&flaws))
    }

    /// As it is drawn at a share of the picture's width.
    pub fn side_at(&self, share: f64, aspect: f64) -> Self {
        self.mistaken(aspect)
            .filter(|_| share >= self.stage.study.split)
            .unwrap_or_else(|| self.clone())
    }

    /// What a flaw does to the data is done here, and the renderer does the rest.
    pub fn with_flaws(&self, flaws: &[Flaw]) -> Self {
        let mut stage = self.stage.with_groups(self.stage.groups.clone());
        stage.flaws = flaws.into();
        // A mistake acts on the normals of vertices, which flat shading does without.
        for group in stage.groups.iter_mut().filter(|_| !flaws.is_empty()) {
            group.solid = group.solid.with_vertex_normals().clone();
        }
        for flaw in flaws {
            let worn = stage.groups.iter_mut().flat_map(|own| &mut own.draws).map(|own| &mut own.0);
            let surfaces = worn.chain(&mut stage.study.checker);
            match *flaw {
                Flaw::TexturesFlipped => surfaces.for_each(flip_textures),
                Flaw::GreenFlipped => surfaces.for_each(|own| own.normal_is_directx ^= true),
                Flaw::Order(order) => {
                    let members = stage.groups.iter_mut().flat_map(|own| &mut own.members);
                    let bodies = stage.bodies.iter_mut().map(|Body { placement, .. }| placement);
                    (members.map(|own| &mut own.1).chain(bodies))
                        .for_each(|own| *own = reordered(own, order, self.time));
                }
                Flaw::NoDepthTest { is_backward } => {
                    stage.groups = stage.in_scene_order(&stage.groups, is_backward)
                }
                _ => {}
            }
        }
        Self { stage: Arc::new(stage), ..self.clone() }
    }
}

fn flip_textures(surface: &mut Surface) {
    let of_maps = surface.maps.iter_mut().flatten().map(|map| &mut map.sampling);
    for Sampling { uv_scale, uv_rotation, uv_offset, .. } in of_maps.chain([&mut surface.sampling])
    {
        (uv_scale.y, *uv_rotation, uv_offset.y) = (-uv_scale.y, -*uv_rotation, 1.0 - uv_offset.y);
    }
    // Slopes follow mirrored UVs, which a flipped image does not make them do.
    surface.normal_is_directx ^= true;
}

fn reordered(placement: &Placement, order: [Factor; 3], time: f64) -> Placement {
    let own = placement.object;
    let [left, middle, right] = order.map(|factor| match factor {
        Factor::Move => DAffine3::from_translation(own.position),
        Factor::Turn => DAffine3::from_quat(own.rotation_at(time)),
        Factor::Scale => DAffine3::from_scale(own.scale),
    });
    let (position, rotation, spin) = Default::default();
    Placement {
        object: Transform { position, rotation, scale: DVec3::ONE, spin },
        inner: left * middle * right * placement.inner,
    }
}
