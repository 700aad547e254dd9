//! The rows of the scene list.

use crate::param::Settings;
use crate::scene::{Id, Scene, VISIBLE};

/// One object or light in the scene list.
#[derive(Clone, PartialEq)]
pub struct ListRow {
    pub id: Id,
    pub name: String,
    /// The type of the shape or light, or `model`.
    pub icon: &'static str,
    pub is_hidden: bool,
}

impl ListRow {
    /// A row for each object, and then for each light.
    pub fn all_of(scene: &Scene) -> Vec<Self> {
        let row = |id, name: &str, icon, settings: &Settings| Self {
            id,
            name: name.into(),
            icon,
            is_hidden: !settings.get(&VISIBLE),
        };
        let objects = scene.objects.iter().map(|object| {
            let icon = object.shape.as_ref().map_or("model", |shape| shape.kind().name.word);
            row(object.id, object.name(), icon, &object.settings)
        });
        let lights = (scene.lights().iter())
            .map(|light| row(light.id, light.name(), light.kind().word(), &light.settings));
        objects.chain(lights).collect()
    }
}
