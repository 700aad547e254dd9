//! Changes to a material that take more than one key.

use super::assign;
use crate::formats::builtin;
use crate::param::{AnyParam, ImageSource, Settings, Value};
use crate::problem::Result;
use crate::scene::material::{self, MODEL, SHININESS, ShadingModel};
use crate::scene::{Id, Object, Scene, model, render};

impl Scene {
    /// Replaces the material of an object or one part. A metal, a glass or a coat shows little but
    /// reflections, so it also adds the studio environment to a scene that has none.
    pub fn replace_material(&mut self, id: Id, part: Option<&str>, material: Settings) {
        let complete = material::completed(material.clone());
        if (complete.get(&material::METALLIC) > 0.0 || material::has_layers(&complete))
            && !self.render.has(&render::ENVIRONMENT)
        {
            self.render.set(&render::ENVIRONMENT, Some(ImageSource::Builtin(builtin::STUDIO)));
            self.render.fall_back(&render::ENVIRONMENT_STRENGTH, builtin::STUDIO_BESIDE_LIGHTS);
        }
        if let Some(object) = self.object_mut(id) {
            object.replace_material(part, material);
        }
    }
}

impl Object {
    pub fn material_mut(&mut self, part: Option<&str>) -> &mut Settings {
        match part {
            Some(part) => self.parts.entry(part.into()).or_default(),
            None => &mut self.material,
        }
    }

    pub fn set_material_key(
        &mut self,
        part: Option<&str>,
        param: &AnyParam,
        value: Option<Value>,
    ) -> Result<()> {
        let before = self.clone();
        // Over a model's own material, it is not known here which keys are in use.
        let stands_alone = !self.starts_from_file(part);
        if stands_alone
            && material::keys_of_model(self.material_of(part).get(&MODEL)).contains(&param)
        {
            self.settle_on_model(part);
        }
        assign(self.material_mut(part), param, value, |_| Ok(()))?;
        if stands_alone && *param == MODEL {
            self.keep_highlights(&before);
        }
        self.parts.retain(|_, differences| !differences.is_empty());
        Ok(())
    }

    /// Writes out the values that were converted from the other shading model's keys, and drops
    /// those keys. They would otherwise bring the old look back at the next switch.
    pub(super) fn settle_on_model(&mut self, part: Option<&str>) {
        let before = self.clone();
        // A key that the whole object gains would hide the value that a part gets by conversion.
        let inheriting_parts =
            before.parts.keys().map(|part| Some(&**part)).filter(|_| part.is_none());
        for part in [part].into_iter().chain(inheriting_parts) {
            let complete = before.material_of(part);
            let model = complete.get(&MODEL);
            for other in material::keys_of_other_model(model) {
                self.material_mut(part).unset(other);
            }
            for key in material::keys_of_model(model) {
                if self.material_of(part).value(key) != complete.value(key) {
                    self.material_mut(part).set_value(key, complete.value(key));
                }
            }
        }
    }

    /// Keeps each specular highlight at the size that it had `before` the shading model changed.
    fn keep_highlights(&mut self, before: &Self) {
        let parts = Vec::from_iter(before.parts.keys().chain(self.parts.keys()).cloned());
        for part in [None].into_iter().chain(parts.iter().map(|part| Some(&**part))) {
            let [old, new] = [before, self].map(|object| object.material_of(part));
            // A custom shader gets the shininess as it stands.
            if [old.get(&MODEL), new.get(&MODEL)].contains(&ShadingModel::Custom) {
                continue;
            }
            let [from, to] =
                [&old, &new].map(|settings| material::blinn_exponent(settings.get(&MODEL), 1.0));
            let is_given = self.material.has(&SHININESS) || self.material_mut(part).has(&SHININESS);
            let follows_roughness = !is_given && (old.has(&SHININESS) || new.has(&SHININESS));
            let wanted = (old.get(&SHININESS) * from / to).min(SHININESS.max);
            if !follows_roughness && new.get(&SHININESS) != wanted {
                self.material_mut(part).unset(&SHININESS);
                if self.material_of(part).get(&SHININESS) != wanted {
                    self.material_mut(part).set(&SHININESS, wanted);
                }
            }
        }
    }

    /// Makes a part, or the whole object with its parts, look as `material` does alone.
    fn replace_material(&mut self, part: Option<&str>, mut material: Settings) {
        if self.file().is_some() {
            material.set(&model::FROM_FILE, false);
        }
        let Some(part) = part else {
            self.material = material;
            self.parts = Default::default();
            return;
        };
        let complete = material::completed(material.clone());
        self.parts.insert(part.into(), material);
        for param in material::PARAMS.iter().filter(|param| param.applies_to(&complete)) {
            if self.material_of(Some(part)).value(param) != complete.value(param) {
                self.material_mut(Some(part)).set_value(param, complete.value(param));
            }
        }
    }
}
