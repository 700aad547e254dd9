//! Debug views and overlays: what a picture shows in place of its finished shading, and over it.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{Assets, ResolvedLight, ResolvedMaterial, TextureSlot};
use crate::color::ColorSpace;
use crate::glsl::VariableChoice;
use crate::param::{ImageSource, ItemRef, Settings};
use crate::problem::{Problem, Result};
use crate::scene::Id;
use crate::scene::debug_settings::*;
use crate::scene::material::ShadingModel;
use crate::scene::mistake::Mistake;
use crate::scene::object::PIN;
use crate::scene::{Scene, material};
use crate::text::{excerpt, number, suggest, tr};

const CHECKER: ImageSource = ImageSource::Builtin("checker");

/// The view mode: the finished shading, one lighting term, or a debug view of the surface data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ViewMode {
    #[default]
    Shaded,
    Term(Term),
    Checker,
    Normals,
    Tangents,
    Depth,
    Faces,
    MipLevel,
    Map(TextureSlot),
    /// A variable of custom fragment shaders.
    Variable,
}

/// One term of the lighting equation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Ambient,
    Diffuse,
    Specular,
}

/// Where light comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum LightSource {
    /// A light, by its index in [`super::RenderScene::lights`].
    Light(usize),
    Environment,
    /// Emission, which includes the colour of an unlit surface.
    Emission,
}

/// Restricts shading to one light source, one term, or both. A field that is `None` keeps all.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct LightFilter {
    pub source: Option<LightSource>,
    pub term: Option<Term>,
}

/// The resolved debug keys of `[render]`: view mode, light filter, overlays and mistakes.
#[derive(Clone, Default)]
pub struct DebugSettings {
    pub view_mode: ViewMode,
    pub light_filter: LightFilter,
    /// The variable that [`ViewMode::Variable`] shows.
    pub variable: Option<VariableChoice>,
    /// The material of every object under [`ViewMode::Checker`], and the backdrop of a UV layout
    /// without a map.
    pub checker: Option<ResolvedMaterial>,
    pub edges: bool,
    pub normal_arrows: bool,
    pub vertex_numbers: bool,
    pub uv_layout: bool,
    /// How many triangles of each mesh are drawn, if not all.
    pub triangles: Option<usize>,
    pub skeleton: bool,
    /// The objects whose names are written.
    pub names: Vec<(Id, Arc<str>)>,
    /// The pinned probes, each with its point in its object's space.
    pub pins: Vec<(Id, DVec3)>,
    pub mistakes: Vec<Mistake>,
    pub split: f64,
    pub captions: bool,
}

impl ViewMode {
    pub fn of(render: &Settings) -> Self {
        match render.get(&VIEW) {
            DebugView::Normals => Self::Normals,
            DebugView::Tangents => Self::Tangents,
            DebugView::UvChecker => Self::Checker,
            DebugView::Depth => Self::Depth,
            DebugView::Faces => Self::Faces,
            DebugView::MipLevel => Self::MipLevel,
            DebugView::ColorMap => Self::Map(TextureSlot::Color),
            DebugView::SpecularMap => Self::Map(TextureSlot::Specular),
            DebugView::EmissiveMap => Self::Map(TextureSlot::Emissive),
            DebugView::NormalMap => Self::Map(TextureSlot::Normal),
            DebugView::RoughnessMap => Self::Map(TextureSlot::Roughness),
            DebugView::MetallicMap => Self::Map(TextureSlot::Metallic),
            DebugView::OcclusionMap => Self::Map(TextureSlot::Occlusion),
            DebugView::OpacityMap => Self::Map(TextureSlot::Opacity),
            DebugView::Ambient => Self::Term(Term::Ambient),
            DebugView::Diffuse => Self::Term(Term::Diffuse),
            DebugView::Specular => Self::Term(Term::Specular),
            DebugView::Variable => Self::Variable,
            DebugView::Shaded => Self::Shaded,
        }
    }

    /// Whether the view shows surface data and no lighting. Every surface is opaque in such a view.
    pub fn is_data(self) -> bool {
        !matches!(self, Self::Shaded | Self::Term(_) | Self::Variable)
    }
}

impl Term {
    pub const ALL: [Self; 3] = [Self::Ambient, Self::Diffuse, Self::Specular];
}

impl LightFilter {
    pub fn keeps(self, source: LightSource) -> bool {
        self.source.is_none_or(|kept| kept == source)
            && (source != LightSource::Emission || self.term.is_none())
    }

    /// A mask of 1 or 0 for the ambient, diffuse and specular terms.
    pub fn terms(self) -> Vec3 {
        self.term.map_or(Vec3::ONE, |term| Vec3::AXES[term as usize])
    }
}

impl DebugSettings {
    pub(super) fn image(render: &Settings) -> Option<ImageSource> {
        (ViewMode::of(render) == ViewMode::Checker || render.get(&UV_LAYOUT)).then_some(CHECKER)
    }

    pub(super) fn new(
        scene: &Scene,
        only_light: Option<usize>,
        space: ColorSpace,
        assets: &Assets,
    ) -> Self {
        let render = &scene.render;
        let named = scene
            .objects
            .iter()
            .filter(|object| !object.is_group() || object.boolean().is_some())
            .take(if render.get(&NAMES) { MAX_NAMED } else { 0 });
        let pins = scene
            .objects
            .iter()
            .filter_map(|object| Some((object.id, object.settings.given(&PIN)?)));
        let view_mode = ViewMode::of(render);
        let checker = Self::image(render).map(|image| {
            let keys = Settings::default()
                .with(&material::MODEL, ShadingModel::Unlit)
                .with(&material::DIFFUSE_MAP, Some(image));
            ResolvedMaterial::new(&material::completed(keys), None, space, assets)
        });
        Self {
            view_mode,
            light_filter: LightFilter {
                source: only_light.map(LightSource::Light),
                term: if let ViewMode::Term(term) = view_mode { Some(term) } else { None },
            },
            variable: render
                .get(&VARIABLE)
                .filter(|_| view_mode == ViewMode::Variable)
                .map(|text| VariableChoice::parse(&text)),
            checker,
            edges: render.get(&EDGES),
            normal_arrows: render.get(&NORMAL_ARROWS),
            vertex_numbers: render.get(&VERTEX_NUMBERS),
            uv_layout: render.get(&UV_LAYOUT),
            triangles: render.given(&TRIANGLES).map(|count| count as usize),
            skeleton: render.get(&SKELETON),
            names: named.map(|object| (object.id, excerpt(object.name()).into())).collect(),
            pins: pins.take(MAX_NAMED).collect(),
            captions: render.get(&CAPTIONS),
            mistakes: render.get(&MISTAKES),
            split: render.get(&SPLIT),
        }
    }
}

/// The index in `lights` of the light that the `only_light` key names.
pub fn only_light(scene: &Scene, lights: &[ResolvedLight]) -> Result<Option<usize>> {
    let (name, index) = match scene.render.get(&ONLY_LIGHT) {
        Some(ItemRef::Name(name)) => (name.to_string(), None),
        Some(ItemRef::Index(index)) => (number(index), Some(index)),
        None => return Ok(None),
    };
    let is_named = |light: &ResolvedLight| match index {
        Some(index) => light.index as f64 == index,
        None => light.name(scene) == name,
    };
    lights.iter().position(is_named).map(Some).ok_or_else(|| {
        Problem::new(
            tr!("`only_light` is `{name}`, and no such light shines.", name = excerpt(&name)),
            match lights {
                [] => tr!("Add a light, or take the key out."),
                _ => suggest(&name, lights.iter().map(|light| light.name(scene))),
            },
        )
    })
}
