//! Edits to `[render]` that the menus make too: debug views, overlays and mistakes.

use super::state::Document;
use crate::edit::Table;
use crate::frame::only_light;
use crate::param::{ItemRef, Param, ParamType, Value};
use crate::problem::Result;
use crate::scene::debug_settings::{DebugView, MISTAKES, ONLY_LIGHT, SPLIT, VARIABLE, VIEW};
use crate::scene::mistake::Mistake;
use crate::scene::{NAME, Scene};
use crate::text::{excerpt, tr, translate};

/// Where a split view begins, as a fraction of the width.
const MIDDLE: f64 = 0.5;

/// Sets a key as an undo step. The default value removes the key from the scene.
pub fn set<T: ParamType>(document: &mut Document, param: &Param<T>, value: T) -> Result<()> {
    let value = Some(value.into_value()).filter(|value| *value != param.default_value());
    let name = tr!("Change {field}", field = translate(param.label));
    document.edit_values(name, |scene| scene.set(Table::Render, param, value))
}

/// Goes forward or back through the debug views, and round at their ends.
pub fn step_view(document: &mut Document, steps: isize) -> Result<()> {
    let render = &document.scene().render;
    let current = render.get(&VIEW);
    let has_variable = render.has(&VARIABLE) || current == DebugView::Variable;
    let mut views = DebugView::ALL.to_vec();
    views.retain(|view| has_variable || *view != DebugView::Variable);
    let index = views.iter().position(|view| *view == current).unwrap_or(0) + views.len();
    set(document, &VIEW, views[index.wrapping_add_signed(steps) % views.len()])
}

/// Draws a variable of the custom shaders, given as `NAME:LINE`, or with `None` the shaded picture.
pub fn show_variable(document: &mut Document, variable: Option<&str>) -> Result<()> {
    let view = variable.map(|_| DebugView::Variable.into_value());
    document.edit_values(tr!("Change {field}", field = translate(VARIABLE.label)), |scene| {
        scene.set(Table::Render, &VIEW, view)?;
        scene.set(Table::Render, &VARIABLE, variable.and_then(Value::of_text))
    })
}

pub fn has_mistakes(scene: &Scene) -> bool {
    !scene.render.get(&MISTAKES).is_empty()
}

pub fn toggle_mistake(document: &mut Document, toggled: Mistake) -> Result<()> {
    let old = document.scene().render.get(&MISTAKES);
    let is_on = |mistake: &Mistake| old.contains(mistake) != (*mistake == toggled);
    set_mistakes(document, Mistake::ALL.into_iter().filter(is_on).collect())
}

/// Sets the active mistakes. Adding the first opens the split view, and removing the last closes it.
fn set_mistakes(document: &mut Document, mistakes: Vec<Mistake>) -> Result<()> {
    let scene = document.scene();
    let split = match (has_mistakes(scene), mistakes.is_empty()) {
        (_, true) => None,
        (false, false) => Some(MIDDLE),
        (true, false) => scene.render.given(&SPLIT),
    };
    document.edit_values(tr!("Change {field}", field = translate(MISTAKES.label)), |scene| {
        scene.set(
            Table::Render,
            &MISTAKES,
            (!mistakes.is_empty()).then(|| mistakes.into_value()),
        )?;
        scene.set(Table::Render, &SPLIT, split.map(f64::into_value))
    })
}

/// The labels of the mistakes field, and the index of the chosen one. Several mistakes at once,
/// which the menu can switch on, add a combined entry.
pub fn mistake_choices(scene: &Scene) -> (Vec<String>, usize) {
    let singles = Mistake::ALL.map(|mistake| mistake.label().into());
    let mut labels: Vec<String> = [tr!("None")].into_iter().chain(singles).collect();
    let chosen = match &scene.render.get(&MISTAKES)[..] {
        [] => 0,
        [only] => *only as usize + 1,
        several => {
            labels.push(Vec::from_iter(several.iter().map(|mistake| mistake.label())).join(" + "));
            labels.len() - 1
        }
    };
    (labels, chosen)
}

/// Sets the mistake at `index` of the [`mistake_choices`].
pub fn choose_mistake(document: &mut Document, index: usize) -> Result<()> {
    match index.checked_sub(1).map(|index| Mistake::ALL.get(index)) {
        None => set_mistakes(document, Vec::new()),
        Some(Some(mistake)) => set_mistakes(document, vec![*mistake]),
        Some(None) => Ok(()),
    }
}

/// The split view's divider as a fraction of the width, or `None` without a split view.
pub fn split(scene: &Scene) -> Option<f64> {
    Some(scene.render.get(&SPLIT)).filter(|split| *split > 0.0 && has_mistakes(scene))
}

pub fn toggle_split(document: &mut Document) -> Result<()> {
    set(document, &SPLIT, if split(document.scene()).is_some() { 0.0 } else { MIDDLE })
}

/// The index and name of each active light, in the scene's order.
fn active_lights(document: &Document) -> Vec<(usize, &str)> {
    let Some(built) = document.built() else { return Vec::new() };
    let lights = built.render_scene.lights.iter();
    let mut lights: Vec<_> = lights.map(|light| (light.index, light.name(&built.scene))).collect();
    lights.sort_unstable();
    lights
}

/// The labels of the field that isolates a light, and the index of the chosen one.
pub fn light_choices(document: &Document) -> (Vec<String>, usize) {
    let active = active_lights(document);
    let lights = document.render_scene().map_or(&[][..], |render_scene| &render_scene.lights);
    let chosen =
        only_light(document.scene(), lights).ok().flatten().map(|index| lights[index].index);
    let chosen = active.iter().position(|(index, _)| Some(*index) == chosen);
    let names = active.iter().map(|(_, name)| excerpt(name));
    ([tr!("All lights")].into_iter().chain(names).collect(), chosen.map_or(0, |index| index + 1))
}

/// Isolates the light at `index` of the [`light_choices`]. It is stored by name, or by index if its
/// name is missing or shared.
pub fn choose_only_light(document: &mut Document, index: usize) -> Result<()> {
    let active = active_lights(document);
    let chosen = index.checked_sub(1).and_then(|index| active.get(index)).map(|&(index, name)| {
        let light = document.scene().lights().get(index);
        let is_named = light.is_some_and(|light| light.settings.has(&NAME));
        if is_named && active.iter().filter(|(_, other)| *other == name).count() == 1 {
            ItemRef::Name(name.into())
        } else {
            ItemRef::Index(index as f64)
        }
    });
    set(document, &ONLY_LIGHT, chosen)
}
