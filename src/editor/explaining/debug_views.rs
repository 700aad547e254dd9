//! The debug views, the overlays and the mistakes, by menu and by field.

use glam::DVec2;

use crate::edit::Table;
use crate::editor::Editor;
use crate::editor::fields::Field;
use crate::explain::{Line, lesson};
use crate::frame::{Stroke, ViewMode, only_light};
use crate::param::{Choice, Choices, ParamType, Value};
use crate::scene::debug_settings::{MISTAKES, ONLY_LIGHT, SPLIT, VIEW};
use crate::scene::mistake::Mistake;
use crate::text::{excerpt, rounded, tr, translate};

pub const SECTION: Choice = Choice::new("study", "Views and Mistakes");
/// How far beside the divider the pointer still grabs it, in pixels.
const PICK_TOLERANCE: f64 = 8.0;
/// The divider's least distance from an edge, as a fraction of the width. It keeps the handle in
/// the picture, and the split off 0, which would remove it.
const MIN_SPLIT: f64 = 0.01;

impl Editor {
    pub(in crate::editor) fn choose_view(&mut self, word: &str) {
        self.set_render_key(&VIEW, VIEW.choose(word));
    }

    pub(in crate::editor) fn step_view(&mut self, steps: isize) {
        let views = VIEW.choices();
        let index = self.scene.render.get(&VIEW) as usize + views.len();
        self.choose_view(views[index.wrapping_add_signed(steps) % views.len()].word);
    }

    pub(in crate::editor) fn toggle_mistake(&mut self, word: &str) {
        let Some(toggled) = Mistake::from_word(word) else { return };
        let old = self.scene.render.get(&MISTAKES);
        let is_on = |mistake: &Mistake| old.contains(mistake) != (*mistake == toggled);
        self.set_mistakes(Mistake::ALL.into_iter().filter(is_on).collect());
    }

    /// Sets the active mistakes. Adding the first opens the split view, and removing the last
    /// closes it.
    fn set_mistakes(&mut self, mistakes: Vec<Mistake>) {
        let split = match (self.has_mistakes(), mistakes.is_empty()) {
            (_, true) => None,
            (false, false) => Some(Value::Number(0.5)),
            (true, false) => self.scene.render.given_value(&SPLIT).cloned(),
        };
        self.command(tr!("Change {field}", field = translate(MISTAKES.label)), |scene| {
            let mistakes = (!mistakes.is_empty()).then(|| mistakes.into_value());
            scene.set(Table::Render, &MISTAKES, mistakes)?;
            scene.set(Table::Render, &SPLIT, split)
        });
    }

    pub(in crate::editor) fn has_mistakes(&self) -> bool {
        !self.scene.render.get(&MISTAKES).is_empty()
    }

    /// The split view's divider as a fraction of the viewport's width, or `None` without a split
    /// view.
    pub fn divider(&self) -> Option<f64> {
        Some(self.scene.render.get(&SPLIT)).filter(|split| *split > 0.0 && self.has_mistakes())
    }

    pub(in crate::editor) fn toggle_split(&mut self) {
        self.set_render_key(&SPLIT, Ok(Value::Number(self.divider().map_or(0.5, |_| 0.0))));
    }

    pub(in crate::editor) fn is_on_divider(&self, at: DVec2) -> bool {
        self.divider()
            .is_some_and(|fraction| (fraction * self.viewport.x - at.x).abs() <= PICK_TOLERANCE)
    }

    pub(in crate::editor) fn move_divider(&mut self, at: DVec2) {
        let fraction = (at.x / self.viewport.x).clamp(MIN_SPLIT, 1.0 - MIN_SPLIT);
        self.set_render_key(&SPLIT, Ok(Value::Number(rounded(fraction, 3))));
    }

    /// The strokes of the divider's handle: a knob with two arrowheads, above the crosshair.
    pub(in crate::editor) fn divider_strokes(&self, color: [f32; 3]) -> Vec<Stroke> {
        let Some(fraction) = self.divider() else { return Vec::new() };
        let middle = DVec2::new((fraction * self.viewport.x).round(), 84.0);
        let head = |sign: f64| {
            let [from, to] = [2.0, 8.0].map(|distance| middle + DVec2::X * distance * sign);
            Stroke { radii: [4.0, 0.0], ..Stroke::line(from, to, 0.0, [0.1; 3]) }
        };
        vec![Stroke::line(middle, middle, 11.0, color), head(-1.0), head(1.0)]
    }

    pub(super) fn shown_mistakes(&self) -> &[Mistake] {
        self.render_scene().map_or(&[], |render_scene| &render_scene.debug_settings.mistakes)
    }

    pub(super) fn lesson_lines(&self) -> Vec<Line> {
        let mistakes =
            Some(self.shown_mistakes()).filter(|shown| *shown != self.explaining.dismissed_lessons);
        mistakes.into_iter().flatten().flat_map(|mistake| lesson(*mistake)).collect()
    }

    /// The ticked entries of the mistakes and views menus, each as `list:word`.
    pub fn ticked_words(&self) -> Vec<String> {
        let mistakes = self.scene.render.get(&MISTAKES);
        let mistakes = mistakes.iter().map(|mistake| format!("mistakes:{}", mistake.word()));
        mistakes.chain([format!("views:{}", self.scene.render.get(&VIEW).word())]).collect()
    }

    /// The status bar's legend for the active debug view.
    pub(in crate::editor) fn legend(&self) -> Option<String> {
        let name = translate(self.scene.render.get(&VIEW).choice().label);
        Some(match self.render_scene()?.debug_settings.view_mode {
            ViewMode::Normals => tr!("Normals in world space: red is +X, green +Y and blue +Z"),
            ViewMode::Tangents => {
                tr!("Where u grows, in world space: red is +X, green +Y and blue +Z")
            }
            ViewMode::Depth => tr!("Depth: white at the near plane, and black at the far one"),
            ViewMode::Faces => tr!("Front faces are blue, and back faces red"),
            ViewMode::MipLevel => tr!(
                "Mip level: 0 blue, 1 cyan, 2 green, 3 yellow, 4 orange, 5 red, 6 and up magenta"
            ),
            ViewMode::Map(_) => tr!(
                "{name}, as in its file. A surface without one is hatched · V: next view",
                name = name
            ),
            ViewMode::Term(_) | ViewMode::Checker => tr!("{name} · V: next view", name = name),
            ViewMode::Shaded => return None,
        })
    }

    /// Fills in the mistakes field. A single mistake is one of its choices. Several, which the menu
    /// can switch on, add a combined entry.
    pub(in crate::editor) fn describe_mistakes(&self, field: &mut Field) {
        let chosen = self.scene.render.get(&MISTAKES);
        field.texts = [tr!("None")]
            .into_iter()
            .chain(Mistake::ALL.map(|mistake| mistake.label().into()))
            .collect();
        field.chosen = match chosen[..] {
            [] => 0,
            [only] => only as i32 + 1,
            _ => {
                field
                    .texts
                    .push(Vec::from_iter(chosen.iter().map(|mistake| mistake.label())).join(" + "));
                field.texts.len() as i32 - 1
            }
        };
    }

    pub(in crate::editor) fn choose_mistake(&mut self, index: usize) {
        if index <= Mistake::ALL.len() {
            self.set_mistakes(
                index.checked_sub(1).map(|position| Mistake::ALL[position]).into_iter().collect(),
            );
        }
    }

    /// The index and name of each active light, in the scene's order.
    fn light_choices(&self) -> Vec<(usize, &str)> {
        let Some(shown) = &self.shown else { return Vec::new() };
        let mut lights: Vec<_> = shown
            .render_scene
            .lights
            .iter()
            .map(|light| (light.index, light.name(&shown.scene)))
            .collect();
        lights.sort_unstable();
        lights
    }

    pub(in crate::editor) fn describe_only_light(&self, field: &mut Field) {
        let choices = self.light_choices();
        let lights = self.render_scene().map_or(&[][..], |render_scene| &render_scene.lights);
        field.texts = [tr!("All lights")]
            .into_iter()
            .chain(choices.iter().map(|(_, name)| excerpt(name)))
            .collect();
        let chosen =
            only_light(&self.scene, lights).ok().flatten().map(|index| lights[index].index);
        field.chosen = choices
            .iter()
            .position(|(index, _)| Some(*index) == chosen)
            .map_or(0, |position| position as i32 + 1);
    }

    /// Isolates the chosen light. It is stored by name, or by index if its name is missing or
    /// shared.
    pub(in crate::editor) fn choose_only_light(&mut self, index: usize) {
        let choices = self.light_choices();
        let value =
            index.checked_sub(1).and_then(|position| choices.get(position)).map(|(index, name)| {
                let is_named = self
                    .scene
                    .lights()
                    .get(*index)
                    .is_some_and(|light| light.settings.has(&crate::scene::NAME));
                if is_named && choices.iter().filter(|(_, other)| other == name).count() == 1 {
                    Value::Text((*name).into())
                } else {
                    Value::Number(*index as f64)
                }
            });
        self.set_render_key(&ONLY_LIGHT, Ok(value.unwrap_or(ONLY_LIGHT.default_value())));
    }
}
