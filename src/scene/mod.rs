//! The document: what a scene file says, checked, with nothing loaded or built yet.

pub mod camera;
pub mod debug_settings;
pub mod hierarchy;
mod interpolation;
pub mod light;
pub mod material;
pub mod mistake;
pub mod model;
mod naming;
pub mod object;
mod pose;
pub mod render;
mod table;
pub mod track;
mod transform;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

pub use camera::Camera;
pub use hierarchy::Hierarchy;
pub use light::Light;
pub use naming::{NameIndex, find_named};
pub use object::Object;
pub use table::Table;
pub use track::{Target, Track};
pub use transform::{Transform, WorldTransform};

use crate::param::{ItemRef, Param, Settings, Value};
use crate::problem::{Problem, Result};
use crate::text::{grouped, tr};

pub const MAX_OBJECTS: usize = 100_000;
pub const MAX_LIGHTS: usize = 64;
pub const MAX_SHADOWS: usize = 8;

pub static NAME: Param<Option<Arc<str>>> = Param::text("name", "Name")
    .default_text("the type's or the file's")
    .help("Shown in the scene list, and usable in a --set path.");

pub static VISIBLE: Param<bool> = Param::switch("visible", "Visible", true)
    .help("A hidden object is not drawn, and a hidden light gives no light. Both hold for their children too.");

/// The reader turns this key into [`Object::parent`] or [`Light::parent`], and the writer back.
pub static PARENT: Param<Option<ItemRef>> = Param::item("parent", "Parent")
    .help("The object that this one moves with. Its own transform is then relative to that.");

/// Names an object, a light or a track for as long as its document is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Id(u32);

/// The document that a scene file describes. It is cheap to clone: copies share the objects and
/// lights that they have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scene {
    /// The `[camera]` table. `None` frames the whole scene.
    pub camera: Option<Settings>,
    pub render: Settings,
    pub objects: Vec<Arc<Object>>,
    /// The lights. `None` gives the default lights, and an empty list darkness.
    pub lights: Option<Vec<Arc<Light>>>,
    /// The keyframes. No two tracks have one target.
    pub tracks: Vec<Arc<Track>>,
}

impl Id {
    pub fn unique() -> Self {
        use std::sync::atomic::{AtomicU32, Ordering};
        static NEXT: AtomicU32 = AtomicU32::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

impl Scene {
    pub fn lights(&self) -> &[Arc<Light>] {
        self.lights.as_deref().unwrap_or_default()
    }

    pub fn object(&self, id: Id) -> Option<&Object> {
        self.objects.iter().map(Arc::as_ref).find(|object| object.id == id)
    }

    /// The keys that an object or a light has for itself, such as its name.
    pub fn settings(&self, id: Id) -> Option<&Settings> {
        self.object(id).map(|object| &object.settings).or_else(|| Some(&self.light(id)?.settings))
    }

    /// Whether the object or light is itself hidden. See also [`Self::is_shown`].
    pub fn is_hidden(&self, id: Id) -> bool {
        self.settings(id).is_some_and(|settings| !settings.get(&VISIBLE))
    }

    pub fn name(&self, id: Id) -> &str {
        self.object(id).map(Object::name).or_else(|| self.light(id).map(Light::name)).unwrap_or("")
    }

    pub fn light(&self, id: Id) -> Option<&Light> {
        self.lights().iter().map(Arc::as_ref).find(|light| light.id == id)
    }

    pub fn track(&self, target: &Target) -> Option<&Track> {
        self.tracks.iter().map(Arc::as_ref).find(|track| track.target == *target)
    }

    /// The value that the scene sets for a key, leaving tracks aside.
    pub fn given(&self, Target { table, param }: &Target) -> Option<Value> {
        match table {
            None => self.camera.as_ref()?.given_value(param).cloned(),
            Some(Table::Render) => self.render.given_value(param).cloned(),
            Some(Table::Light(id)) => self.light(*id)?.settings.given_value(param).cloned(),
            Some(table) => self.object(table.owner()?)?.table(table)?.given_value(param).cloned(),
        }
    }

    /// Every file that a key names, also in hidden objects and in keys that have no effect.
    pub fn files(&self) -> HashSet<&Path> {
        let of_objects = self.objects.iter().flat_map(|object| {
            let shape = object.shape.iter().map(|shape| &shape.settings);
            shape.chain([&object.settings, &object.material]).chain(object.parts.values())
        });
        let entries = of_objects.chain([&self.render]).flat_map(Settings::entries);
        entries.filter_map(|(_, value)| value.path()).collect()
    }

    /// Fails if too many lights cast shadows. Hidden lights count too, so that showing one can
    /// never fail.
    pub fn check_shadow_count(&self) -> Result<()> {
        let found =
            self.lights().iter().filter(|light| light.settings.get(&light::SHADOWS)).count();
        if found <= MAX_SHADOWS {
            return Ok(());
        }
        Err(Problem::new(
            tr!(
                "That makes {found} lights with shadows, and the limit is {limit}.",
                found = found,
                limit = MAX_SHADOWS
            ),
            tr!("Switch `shadows` off on some lights."),
        ))
    }
}

pub fn check_object_count(found: usize) -> Result<()> {
    if found <= MAX_OBJECTS {
        return Ok(());
    }
    let (found, limit) = (grouped(found as u64), grouped(MAX_OBJECTS as u64));
    Err(Problem::new(
        tr!("That makes {found} objects, and the limit is {limit}.", found = found, limit = limit),
        tr!("Remove some objects."),
    ))
}

pub fn check_light_count(found: usize) -> Result<()> {
    if found <= MAX_LIGHTS {
        return Ok(());
    }
    let (found, limit) = (grouped(found as u64), MAX_LIGHTS);
    Err(Problem::new(
        tr!("That makes {found} lights, and the limit is {limit}.", found = found, limit = limit),
        tr!("Remove some lights."),
    ))
}
