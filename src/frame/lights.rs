//! Lights with their defaults filled in.

use glam::{DAffine3, DVec3, dvec3};

use crate::color::ColorSpace;
use crate::param::{Color, Settings};
use crate::scene::light::{self, Falloff, LightKind};
use crate::scene::{Camera, Hierarchy, Id, Light, Scene, VISIBLE};
use crate::text::translate;

/// A light with its defaults filled in and its colours converted, ready for shading.
#[derive(Clone, Copy, Debug)]
pub struct ResolvedLight {
    pub id: Id,
    /// The index among the scene's lights, or among the default ones.
    pub index: usize,
    pub kind: LightKind,
    /// Whether the light moves with the camera. If so, `position` and `direction` are in view
    /// space.
    pub follows_camera: bool,
    pub position: DVec3,
    /// The unit vector along which the light travels.
    pub direction: DVec3,
    /// The values of the light's `ambient`, `diffuse` and `specular` keys.
    pub term_colors: [DVec3; 3],
    /// Colour × intensity, which `ambient`, `diffuse` and `specular` include.
    pub energy: DVec3,
    pub ambient: DVec3,
    pub diffuse: DVec3,
    pub specular: DVec3,
    pub attenuation: DVec3,
    /// The distance at which a point or spot light ends, if it does.
    pub range: Option<f64>,
    /// The half-angle of a spot's fully lit cone, in radians.
    pub inner: f64,
    /// The half-angle at which a spot ends, in radians.
    pub outer: f64,
    /// Whether the light is a spot whose falloff between the two angles is squared.
    pub has_squared_cone: bool,
    pub casts_shadows: bool,
    /// The lamp's radius. For a directional light it is that at a distance of 1.
    pub radius: f64,
    pub softness: f64,
}

impl ResolvedLight {
    pub fn new(source: &Light, space: ColorSpace) -> Self {
        let settings = source.completed();
        let energy = settings.color(&light::COLOR, space) * settings.get(&light::INTENSITY);
        let follows_camera = settings.get(&light::FOLLOW_CAMERA);
        let (position, direction) = if follows_camera {
            (DVec3::ZERO, DVec3::NEG_Z)
        } else {
            (settings.get(&light::POSITION), settings.get(&light::DIRECTION))
        };
        let term_colors = [&light::AMBIENT, &light::DIFFUSE, &light::SPECULAR]
            .map(|param| settings.color(param, space));
        Self {
            id: source.id,
            index: 0,
            kind: source.kind(),
            follows_camera,
            position,
            direction: direction.normalize(),
            energy,
            term_colors,
            ambient: energy * term_colors[0],
            diffuse: energy * term_colors[1],
            specular: energy * term_colors[2],
            attenuation: settings.get(&light::ATTENUATION),
            range: Some(settings.get(&light::RANGE))
                .filter(|range| *range > 0.0 && source.uses(&light::RANGE)),
            has_squared_cone: source.uses(&light::FALLOFF)
                && settings.get(&light::FALLOFF) == Falloff::Squared,
            inner: settings.get(&light::INNER).to_radians(),
            outer: settings.get(&light::OUTER).to_radians(),
            casts_shadows: settings.get(&light::SHADOWS),
            radius: match source.kind() {
                LightKind::Directional => settings.get(&light::SIZE).to_radians().tan(),
                LightKind::Point | LightKind::Spot => settings.get(&light::SIZE),
            },
            softness: settings.get(&light::SOFTNESS),
        }
    }

    /// The visible lights, sorted by kind. Those with shadows come last. Each is in its parent's space.
    pub(super) fn all(scene: &Scene, hierarchy: &Hierarchy, space: ColorSpace) -> Vec<Self> {
        let resolve_visible = |light: &Light| {
            let parent = light.parent.and_then(|id| hierarchy.index_of(id));
            let is_shown = light.settings.get(&VISIBLE)
                && parent.is_none_or(|index| hierarchy.is_shown[index]);
            is_shown.then(|| Self::new(light, space))
        };
        let listed: Vec<_> = match &scene.lights {
            Some(lights) => lights.iter().map(|light| resolve_visible(light)).collect(),
            None => Self::defaults().into_iter().map(Some).collect(),
        };
        let numbered = listed.into_iter().enumerate();
        let mut lights: Vec<_> =
            numbered.filter_map(|(index, light)| Some(Self { index, ..light? })).collect();
        lights.sort_by_key(|light| (light.casts_shadows, light.kind));
        lights
    }

    pub fn name<'a>(&self, scene: &'a Scene) -> &'a str {
        match (scene.light(self.id), self.index) {
            (Some(light), _) => light.name(),
            (None, 0) => translate("Key light"),
            (None, 1) => translate("Fill light"),
            (None, _) => translate("Rim light"),
        }
    }

    /// The key, fill and rim lights, for a scene that has no `light` key.
    fn defaults() -> Vec<Self> {
        let rig = [
            (dvec3(0.55, -0.55, -0.62), 0.82),
            (dvec3(-0.85, 0.15, -0.4), 0.16),
            (dvec3(-0.45, -0.55, 0.7), 0.35),
        ];
        let resolve = |(direction, intensity): (DVec3, f64)| {
            let settings = Settings::default()
                .with(&light::INTENSITY, intensity)
                .with(&light::AMBIENT, Color::Rgb(DVec3::splat(0.06)))
                .with(&light::SPECULAR, Color::Rgb(DVec3::splat(0.6)));
            let light = Self::new(&Light::new(settings), ColorSpace::Raw);
            Self { follows_camera: true, direction: direction.normalize(), ..light }
        };
        rig.map(resolve).into()
    }

    /// Whether the light casts shadows that widen with distance.
    pub fn has_penumbra(&self) -> bool {
        self.casts_shadows && self.radius > 0.0
    }

    /// The light in the world, if it is given in its parent's space. A scale changes no distance of its own.
    pub fn under(self, world_from_parent: DAffine3) -> Self {
        if self.follows_camera {
            return self;
        }
        let direction =
            world_from_parent.transform_vector3(self.direction).normalize_or(self.direction);
        Self { position: world_from_parent.transform_point3(self.position), direction, ..self }
    }

    pub fn in_world(&self, camera: &Camera) -> Self {
        if !self.follows_camera {
            return *self;
        }
        let direction = camera.world_from_view() * self.direction;
        Self { position: camera.position, direction, follows_camera: false, ..*self }
    }
}
