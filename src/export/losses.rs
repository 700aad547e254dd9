//! What a scene has and a format cannot hold.

use std::collections::HashSet;

use glam::Vec3;

use super::{Export, Format};
use crate::formats::model::rig::Clip;
use crate::frame::{Grading, ResolvedMaterial, TextureSlot};
use crate::problem::Problem;
use crate::scene::light::LightKind;
use crate::scene::material::{AlphaMode, Filter, IOR, Sampling, ShadingModel, Wrap};
use crate::scene::{Camera, NAME, Track};
use crate::text::tr;

/// Whether a material's maps are rotated and do not all share one transform. An OBJ's UVs can take
/// only one.
fn has_conflicting_uv_rotations(material: &ResolvedMaterial) -> bool {
    let mut pairs = material.samplings().zip(material.samplings().skip(1));
    material.samplings().any(|sampling| sampling.uv_rotation != 0.0)
        && pairs.any(|(one, next)| !one.has_same_uv_transform(next))
}

impl Export<'_> {
    /// The warnings for a file that has been written.
    pub(super) fn losses(&self, format: Format) -> Vec<Problem> {
        let printing_problems =
            if format.is_for_printing() { self.printing_problems() } else { Vec::new() };
        self.lost_features(format)
            .filter(|_| !self.is_of_meshes_alone)
            .into_iter()
            .chain(printing_problems)
            .collect()
    }

    /// The tracks of what is exported.
    fn tracks(&self) -> impl Iterator<Item = &Track> {
        let ids = HashSet::<_>::from_iter(self.items.iter().map(|item| item.object.id));
        let is_exported = move |track: &&Track| {
            self.camera.is_some() || track.target.owner().is_some_and(|id| ids.contains(&id))
        };
        self.scene.tracks.iter().map(AsRef::as_ref).filter(is_exported)
    }

    /// The clips of the exported models.
    fn clips(&self) -> impl Iterator<Item = &Clip> {
        let objects = self.items.chunk_by(|a, b| a.object.id == b.object.id);
        let models = objects.filter_map(|items| self.render_scene.models.get(&items[0].object.id));
        models.flat_map(|loaded| &loaded.model.rig.clips)
    }

    fn has_motion_within_solid(&self) -> bool {
        let solids = self.items.iter().filter(|item| item.object.boolean().is_some());
        let solids = Vec::from_iter(solids.map(|item| item.object.id));
        let mut within = self.scene.subtrees(&solids);
        solids.iter().for_each(|id| _ = within.remove(id));
        let tracks = self.scene.tracks_by_object();
        self.scene.objects.iter().filter(|object| within.contains(&object.id)).any(|object| {
            object.transform().spins()
                || tracks.contains_key(&object.id)
                || self.render_scene.clips.contains_key(&object.id)
        })
    }

    fn has_moving_model_camera(&self) -> bool {
        self.render_scene.models.values().map(|loaded| &loaded.model).any(|model| {
            let carriers = HashSet::<_>::from_iter(
                model.cameras.iter().flat_map(|camera| model.rig.lineage(camera.node)),
            );
            let channels = model.rig.clips.iter().flat_map(|clip| &clip.channels);
            channels
                .filter_map(|channel| channel.property.moved_node())
                .any(|node| carriers.contains(&node))
        })
    }

    fn lost_features(&self, format: Format) -> Option<Problem> {
        let any_material = |test: fn(&ResolvedMaterial) -> bool| {
            self.items.iter().flat_map(|item| &item.batch.draws).any(|(material, _)| test(material))
        };
        let any_sampling = |test: fn(&Sampling) -> bool| {
            self.items
                .iter()
                .flat_map(|item| &item.batch.draws)
                .any(|(material, _)| material.samplings().any(test))
        };
        let any_item = |test: fn(&crate::frame::Item) -> bool| self.items.iter().any(test);
        let is_gltf = matches!(format, Format::Glb | Format::Gltf);
        let is_obj = format == Format::Obj;
        let is_3mf = format == Format::ThreeMf;
        let is_one_mesh = format.can_be_text();
        let has_materials = is_gltf || is_obj;
        let has_other_attenuation = self.lights.iter().any(|(_, light)| {
            light.kind != LightKind::Directional
                && light.attenuation.truncate() != glam::DVec2::ZERO
        });
        let has_linear_cone = self.lights.iter().any(|(_, light)| {
            light.kind == LightKind::Spot && !light.has_squared_cone && light.inner < light.outer
        });
        let features = [
            (
                is_one_mesh
                    && (self.items.len() > 1
                        || any_item(|item| {
                            item.object.shape.is_some() && item.object.settings.has(&NAME)
                        })),
                tr!("separate objects and their names"),
            ),
            (
                !has_materials
                    && !is_3mf
                    && any_item(|item| {
                        !item.object.material.is_empty()
                            || !item.object.parts.is_empty()
                            || item.batch.draws.iter().any(|(material, _)| material.name.is_some())
                    }),
                tr!("materials"),
            ),
            (!has_materials && any_material(ResolvedMaterial::has_maps), tr!("textures")),
            (format == Format::Stl, tr!("smooth normals and UVs")),
            (
                is_3mf
                    && any_material(|material| {
                        material.metallic > 0.0
                            || material.alpha != AlphaMode::Opaque
                            || material.emissive != Vec3::ZERO
                            || material.custom.is_some()
                            || material.layers().is_some()
                    }),
                tr!("materials beyond their colours"),
            ),
            (
                format == Format::Stl && any_item(|item| !item.mesh().colors.is_empty()),
                tr!("vertex colours"),
            ),
            (
                has_materials && any_material(|material| material.model == ShadingModel::Custom),
                tr!("custom shaders"),
            ),
            (
                has_materials && any_material(|material| material.per_vertex),
                tr!("shading per vertex"),
            ),
            (
                is_obj
                    && any_sampling(|sampling| {
                        matches!(sampling.filter, Filter::Nearest | Filter::Other(_))
                    }),
                tr!("the filters of maps"),
            ),
            (
                has_materials && any_sampling(|sampling| sampling.filter == Filter::Anisotropic),
                tr!("the anisotropic filter"),
            ),
            (is_obj && any_material(has_conflicting_uv_rotations), tr!("turned maps")),
            (
                is_obj
                    && any_sampling(|sampling| {
                        sampling.wrap[0] != sampling.wrap[1] || sampling.wrap[0] == Wrap::Mirror
                    }),
                tr!("mirrored or mixed wrapping"),
            ),
            (
                !is_gltf && any_item(|item| !item.mesh().second_uvs.is_empty()),
                tr!("a second set of UVs"),
            ),
            (
                !is_gltf
                    && format != Format::Ply
                    && any_item(|item| !item.mesh().alphas.is_empty()),
                tr!("the alpha of vertices"),
            ),
            (
                format.has_only_triangles() && any_item(|item| item.mesh().triangles.is_empty()),
                tr!("points and lines"),
            ),
            (
                format == Format::Ply
                    && any_item(|item| !item.mesh().points.is_empty())
                    && any_item(|item| item.mesh().points.is_empty()),
                tr!("points beside faces or lines"),
            ),
            (
                is_obj && any_material(|material| material.map(TextureSlot::Occlusion).is_some()),
                tr!("occlusion maps"),
            ),
            (
                is_obj && any_material(|material| material.layers().is_some()),
                tr!("clearcoat, sheen, glass and the other layers"),
            ),
            (
                is_gltf
                    && any_material(|material| {
                        material.layers().is_some_and(|layers| {
                            (f64::MIN_POSITIVE..1.0).contains(&layers.number(&IOR))
                        })
                    }),
                tr!("an index of refraction below 1"),
            ),
            (
                is_obj && any_material(|material| material.alpha == AlphaMode::Cutout),
                tr!("the alpha cut-off"),
            ),
            (
                is_obj && any_material(|material| material.double_sided),
                tr!("double-sided materials"),
            ),
            (
                has_materials
                    && any_material(|material| {
                        material.model == ShadingModel::Phong && material.specular != Vec3::ZERO
                    })
                    || is_gltf
                        && any_material(|material| {
                            material.model == ShadingModel::Blinn && material.specular != Vec3::ZERO
                        }),
                tr!("exact Phong highlights"),
            ),
            (
                is_gltf && any_material(|material| material.color.max_element() > 1.0),
                tr!("colours above 1"),
            ),
            (!is_gltf && !self.lights.is_empty(), tr!("lights")),
            (
                is_gltf && self.lights.iter().any(|(_, light)| light.ambient.max_element() > 0.0),
                tr!("ambient light"),
            ),
            (is_gltf && has_linear_cone, tr!("the linear falloff of spots")),
            (is_gltf && has_other_attenuation, tr!("attenuation other than the inverse square")),
            (
                is_gltf
                    && self.lights.iter().any(|(_, light)| {
                        light.kind == LightKind::Spot && light.outer.to_degrees() > 90.0
                    }),
                tr!("cones wider than 90°"),
            ),
            (is_gltf && self.lights.iter().any(|(_, light)| light.casts_shadows), tr!("shadows")),
            (
                self.camera.is_some() && self.render_scene.environment.is_some(),
                tr!("the environment"),
            ),
            (
                self.camera.is_some() && self.render_scene.has_ambient_occlusion,
                tr!("ambient occlusion"),
            ),
            (
                self.camera.is_some() && self.render_scene.grading != Grading::NONE,
                tr!("exposure and tone map"),
            ),
            (
                self.camera.is_some()
                    && self
                        .render_scene
                        .model_cameras(self.scene, self.render_scene.time)
                        .iter()
                        .any(|(_, camera)| Some(Camera::new(camera)) != self.camera),
                tr!("a model's other cameras"),
            ),
            (
                is_gltf && self.camera.is_some() && self.has_moving_model_camera(),
                tr!("the motion of a model's cameras"),
            ),
            (
                self.render_scene.models.values().any(|loaded| {
                    !loaded.model.other_materials.is_empty() || loaded.model.scenes.len() > 1
                }),
                tr!("a model's other scenes and variants"),
            ),
            (self.has_motion_within_solid(), tr!("motion within a combined group")),
            (!is_gltf && !format.is_for_printing() && self.has_own_camera, tr!("the camera")),
            (!is_gltf && any_item(|item| item.object.transform().spins()), tr!("spin")),
            (!is_gltf && self.tracks().next().is_some(), tr!("keyframes")),
            (!is_gltf && self.clips().next().is_some(), tr!("a model's clips")),
            (
                is_gltf && !self.tracks().all(super::gltf::holds_track),
                tr!("keyframes of anything but transforms"),
            ),
            (
                is_gltf
                    && self
                        .clips()
                        .flat_map(|clip| &clip.channels)
                        .any(|channel| channel.property.moved_node().is_none()),
                tr!("what clips do to materials, lights, lenses and visibility"),
            ),
        ];
        let lost: Vec<_> =
            features.into_iter().filter(|(is_lost, _)| *is_lost).map(|(_, name)| name).collect();
        (!lost.is_empty()).then(|| {
            Problem::new(
                tr!(
                    "The file is written, but its format cannot hold: {features}.",
                    features = lost.join(", ")
                ),
                tr!("Keep the scene as a .toml file too."),
            )
        })
    }
}
