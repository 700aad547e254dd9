//! Edits to an object's shape.

use super::assign;
use crate::param::{AnyParam, Value};
use crate::problem::Result;
use crate::scene::{Object, model};
use crate::shapes::{self, Shape};

impl Object {
    /// Sets or resets a key of the shape. Setting `type` on a model turns the model into a shape.
    pub(super) fn set_shape_key(&mut self, param: &AnyParam, value: Option<Value>) -> Result<()> {
        let shape = match (self.shape.take(), value) {
            (Some(shape), Some(kind)) if *param == shapes::TYPE => {
                let kind = shapes::TYPE.typed(&kind);
                if kind == shape.kind() { shape } else { shape.changed_to(kind) }
            }
            (Some(mut shape), value) => {
                for rival in shape.exclusive_with(param.key()) {
                    shape.settings.unset(rival);
                }
                assign(&mut shape.settings, param, value, |_| Ok(()))?;
                shape
            }
            (None, Some(kind)) if *param == shapes::TYPE => {
                model::PARAMS.iter().for_each(|key| self.settings.unset(key));
                self.material.unset(&model::FROM_FILE);
                self.parts.clear();
                self.nodes.clear();
                Shape::typical(shapes::TYPE.typed(&kind))
            }
            (None, _) => return Ok(()),
        };
        self.parts.retain(|name, _| shape.kind().parts.iter().any(|part| part.word == &**name));
        Ok(self.shape.insert(shape).check()?)
    }
}
