//! A frame as a program with mistakes would draw it.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DAffine3, DMat3};

use super::{
    DebugSettings, Frame, Grading, InstanceBatch, InstanceTransform, ObjectBounds, RenderScene,
    ResolvedMaterial,
};
use crate::color::ColorSpace;
use crate::scene::WorldTransform;
use crate::scene::material::Sampling;
use crate::scene::mistake::Mistake;

/// With more instances than this, a draw call for each would take too long.
const MAX_SPLIT_INSTANCES: usize = 2000;

/// One concrete form of a [`Mistake`], which a frame can be drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InjectedBug {
    NormalsByModelMatrix,
    /// Normals stay in object space.
    NormalsUntouched,
    Unnormalized {
        is_unit_at_vertices: bool,
    },
    Gamma(Gamma),
    TexturesFlipped,
    ImageFlipped,
    /// The winding is reversed, or else the front faces are culled, which flips the normals of the
    /// others.
    Winding {
        is_reversed: bool,
    },
    /// The depth test is off. With `is_backward`, each mesh's triangles come in the opposite order.
    NoDepthTest {
        is_backward: bool,
    },
    /// The factors of the model matrix, from the left.
    Order([Factor; 3]),
    GreenFlipped,
    Aspect(f64),
}

/// Whether colour maps are decoded from sRGB, and how many times the result is encoded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamma {
    pub decodes_maps: bool,
    pub encodings: u8,
}

/// One factor of a model matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Factor {
    Translation,
    Rotation,
    Scale,
}

impl Gamma {
    pub fn of(space: ColorSpace) -> Self {
        let is_srgb = space == ColorSpace::Srgb;
        Self { decodes_maps: is_srgb, encodings: is_srgb.into() }
    }
}

impl InjectedBug {
    /// All forms of a mistake. The first is the one that a scene's `mistakes` shows.
    pub fn forms(mistake: Mistake, space: ColorSpace, aspect: f64) -> Vec<Self> {
        use Factor::*;
        let gamma = |(decodes_maps, encodings)| Self::Gamma(Gamma { decodes_maps, encodings });
        match mistake {
            Mistake::NormalMatrix => vec![Self::NormalsByModelMatrix, Self::NormalsUntouched],
            Mistake::UnnormalizedNormals => [false, true]
                .map(|is_unit_at_vertices| Self::Unnormalized { is_unit_at_vertices })
                .into(),
            Mistake::Gamma if space == ColorSpace::Srgb => {
                [(false, 0), (true, 0), (false, 1), (true, 2)].map(gamma).into()
            }
            Mistake::Gamma => [(true, 1), (false, 1), (true, 0)].map(gamma).into(),
            Mistake::TextureFlipped => vec![Self::TexturesFlipped],
            Mistake::ImageFlipped => vec![Self::ImageFlipped],
            Mistake::Winding => {
                [true, false].map(|is_reversed| Self::Winding { is_reversed }).into()
            }
            Mistake::NoDepthTest => {
                [false, true].map(|is_backward| Self::NoDepthTest { is_backward }).into()
            }
            Mistake::TransformOrder => [
                [Scale, Rotation, Translation],
                [Rotation, Translation, Scale],
                [Translation, Scale, Rotation],
                [Rotation, Scale, Translation],
                [Scale, Translation, Rotation],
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

impl RenderScene {
    pub fn has_injected_bug(&self, injected_bug: InjectedBug) -> bool {
        self.injected_bugs.contains(&injected_bug)
    }

    pub fn gamma(&self) -> Gamma {
        let wrong = self.injected_bugs.iter().find_map(|bug| match bug {
            InjectedBug::Gamma(gamma) => Some(*gamma),
            _ => None,
        });
        wrong.unwrap_or(Gamma::of(self.space))
    }

    pub fn normalizes(&self) -> bool {
        !self.injected_bugs.iter().any(|bug| matches!(bug, InjectedBug::Unnormalized { .. }))
    }

    /// The function from a model matrix's linear part to its normal matrix, with any injected bug.
    pub fn normal_matrix_function(&self) -> fn(DMat3) -> DMat3 {
        if self.has_injected_bug(InjectedBug::NormalsByModelMatrix) {
            |axes| axes
        } else if self.has_injected_bug(InjectedBug::NormalsUntouched) {
            |_| DMat3::IDENTITY
        } else if self.normalizes() {
            crate::mesh::normal_matrix
        } else {
            |axes| axes.try_inverse().unwrap_or(axes).transpose()
        }
    }

    /// The matrix that takes normals to world space, with any injected bug.
    pub fn normal_matrix(&self, axes: DMat3) -> DMat3 {
        self.normal_matrix_function()(axes)
    }

    /// Regroups the batches as a learner's loop would draw them: one object after the other.
    fn in_scene_order(&self, batches: &[InstanceBatch], is_backward: bool) -> Vec<InstanceBatch> {
        let ranks: HashMap<_, _> = self.order.iter().zip(0..).collect();
        let instances = batches.iter().enumerate();
        let mut instances: Vec<_> = instances
            .flat_map(|(index, batch)| {
                batch.instances.iter().map(move |instance| (index, *instance))
            })
            .collect();
        instances.sort_by_key(|(_, (id, _))| ranks.get(id).copied().unwrap_or(0u32));
        // Instances are drawn material by material, which is another order if there are several.
        let can_split = instances.len() <= MAX_SPLIT_INSTANCES;
        let runs = instances.chunk_by(|a, b| {
            a.0 == b.0
                && a.1.1.mirrors() == b.1.1.mirrors()
                && !(can_split && batches[a.0].draws.len() > 1)
        });
        runs.map(|run| {
            let InstanceBatch { mesh_asset, draws, parts, .. } = &batches[run[0].0];
            let mut draws = draws.clone();
            if is_backward {
                draws.reverse();
            }
            let instances = run.iter().map(|(_, instance)| *instance).collect();
            InstanceBatch { mesh_asset: mesh_asset.clone(), draws, parts: parts.clone(), instances }
        })
        .collect()
    }
}

impl Frame {
    /// The finished picture, with no view, overlay or mistake.
    pub fn plain(&self) -> Self {
        let render_scene = self.render_scene.with_batches(self.render_scene.batches.clone());
        Self {
            render_scene: Arc::new(RenderScene {
                debug_settings: DebugSettings::default(),
                ..render_scene
            }),
            ..self.clone()
        }
    }

    /// The [`Self::plain`] picture with another exposure and tone map.
    pub fn plain_with_grading(&self, grading: Grading) -> Self {
        let mut frame = self.plain();
        if let Some(render_scene) = Arc::get_mut(&mut frame.render_scene) {
            render_scene.grading = grading;
        }
        frame
    }

    /// The [`Self::plain`] picture with filled triangles, even if the scene asks for a wireframe.
    pub fn without_wireframe(&self) -> Self {
        let mut frame = self.plain();
        if let Some(render_scene) = Arc::get_mut(&mut frame.render_scene) {
            render_scene.wireframe = false;
        }
        frame
    }

    /// The frame with the mistakes that the scene asks for, or `None` if it asks for none.
    pub fn mistaken(&self, aspect: f64) -> Option<Self> {
        let form = |mistake: &Mistake| {
            InjectedBug::forms(*mistake, self.render_scene.space, aspect).first().copied()
        };
        let injected_bugs: Vec<_> =
            self.render_scene.debug_settings.mistakes.iter().filter_map(form).collect();
        (!injected_bugs.is_empty()).then(|| self.with_injected_bugs(&injected_bugs))
    }

    /// The frame, with or without mistakes, that is drawn at `share` of the picture's width.
    pub fn side_at(&self, share: f64, aspect: f64) -> Self {
        self.mistaken(aspect)
            .filter(|_| share >= self.render_scene.debug_settings.split)
            .unwrap_or_else(|| self.clone())
    }

    /// The frame with these bugs. Their effect on the data is applied here, and
    /// `render::debug` rewrites the draw lists for the rest.
    pub fn with_injected_bugs(&self, injected_bugs: &[InjectedBug]) -> Self {
        let mut render_scene = self.render_scene.with_batches(self.render_scene.batches.clone());
        render_scene.injected_bugs = injected_bugs.into();
        // A mistake acts on the normals of vertices, which flat shading does without.
        for batch in render_scene.batches.iter_mut().filter(|_| !injected_bugs.is_empty()) {
            batch.mesh_asset = batch.mesh_asset.with_vertex_normals().clone();
        }
        for injected_bug in injected_bugs {
            let batch_materials = render_scene
                .batches
                .iter_mut()
                .flat_map(|batch| &mut batch.draws)
                .map(|(material, _)| material);
            let materials = batch_materials.chain(&mut render_scene.debug_settings.checker);
            match *injected_bug {
                InjectedBug::TexturesFlipped => materials.for_each(flip_textures),
                InjectedBug::GreenFlipped => {
                    materials.for_each(|material| material.normal_is_directx ^= true)
                }
                InjectedBug::Order(order) => {
                    let instances =
                        render_scene.batches.iter_mut().flat_map(|batch| &mut batch.instances);
                    let object_bounds = render_scene
                        .object_bounds
                        .iter_mut()
                        .map(|ObjectBounds { instance, .. }| instance);
                    (instances.map(|(_, instance)| instance).chain(object_bounds))
                        .for_each(|instance| *instance = reordered(instance, order));
                }
                InjectedBug::NoDepthTest { is_backward } => {
                    render_scene.batches =
                        render_scene.in_scene_order(&render_scene.batches, is_backward)
                }
                _ => {}
            }
        }
        Self { render_scene: Arc::new(render_scene), ..self.clone() }
    }
}

fn flip_textures(material: &mut ResolvedMaterial) {
    let map_samplings = material.maps.values_mut().map(|map| &mut map.sampling);
    for Sampling { uv_scale, uv_rotation, uv_offset, .. } in
        map_samplings.chain([&mut material.sampling])
    {
        (uv_scale.y, *uv_rotation, uv_offset.y) = (-uv_scale.y, -*uv_rotation, 1.0 - uv_offset.y);
    }
    // Slopes follow mirrored UVs, which a flipped image does not make them do.
    material.normal_is_directx ^= true;
}

fn reordered(instance: &InstanceTransform, order: [Factor; 3]) -> InstanceTransform {
    let object = instance.object;
    let [left, middle, right] = order.map(|factor| match factor {
        Factor::Translation => DAffine3::from_translation(object.matrix.translation),
        Factor::Rotation => DAffine3::from_quat(object.rotation()),
        Factor::Scale => DAffine3::from_scale(object.scale),
    });
    InstanceTransform {
        object: WorldTransform::IDENTITY,
        inner: left * middle * right * instance.inner,
        ..*instance
    }
}
