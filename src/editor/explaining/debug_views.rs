//! The views, the overlays and the mistakes, by menu and by field.

use glam::DVec2;

use crate::edit::Table;
use crate::editor::Editor;
use crate::editor::fields::Field;
use crate::explain::{Line, lesson};
use crate::frame::{Look, Stroke, only_light};
use crate::param::{Choice, Value};
use crate::scene::debug_settings::{MISTAKES, ONLY_LIGHT, SPLIT, VIEW};
use crate::scene::mistake::Mistake;
use crate::text::{excerpt, rounded, tr, translate};

pub const SECTION: Choice = Choice::new("study", "Views and Mistakes");
/// How far beside the divider the pointer still takes it, in pixels.
const SLACK: f64 = 8.0;
/// The divider's handle stays in the picture, and off 0, which would take it away.
const LEAST_SPLIT: f64 = 0.01;

impl Editor {
    pub(in crate::editor) fn choose_view(&mut self, word: &str) {
        self.set_render_key(&VIEW, VIEW.choose(word));
    }

    pub(in crate::editor) fn step_view(&mut self, steps: isize) {
        let (views, word) = (VIEW.choices(), self.scene.render.word(&VIEW));
        let at = views.iter().position(|own| own.word == word).unwrap_or(0) + views.len();
        self.choose_view(views[at.wrapping_add_signed(steps) % views.len()].word);
    }

    pub(in crate::editor) fn toggle_mistake(&mut self, word: &str) {
        let old = self.scene.render.words(&MISTAKES);
        let added = (!old.contains(&word)).then_some(word);
        self.set_mistakes(old.iter().copied().filter(|own| *own != word).chain(added).collect());
    }

    /// The first one opens the split view, and the last takes it away.
    fn set_mistakes(&mut self, words: Vec<&str>) {
        let split = match (self.has_mistakes(), words.is_empty()) {
            (_, true) => None,
            (false, false) => Some(Value::Number(0.5)),
            (true, false) => self.scene.render.given(&SPLIT).cloned(),
        };
        self.command(tr!("Change {field}", field = translate(MISTAKES.label)), |scene| {
            let mistakes =
                (!words.is_empty()).then(|| MISTAKES.choose_several(words)).transpose()?;
            scene.set(Table::Render, &MISTAKES, mistakes)?;
            scene.set(Table::Render, &SPLIT, split)
        });
    }

    pub(in crate::editor) fn has_mistakes(&self) -> bool {
        !self.scene.render.words(&MISTAKES).is_empty()
    }

    /// As a share of the viewport's width.
    pub fn divider(&self) -> Option<f64> {
        Some(self.scene.render.number(&SPLIT)).filter(|split| *split > 0.0 && self.has_mistakes())
    }

    pub(in crate::editor) fn toggle_split(&mut self) {
        self.set_render_key(&SPLIT, Ok(Value::Number(self.divider().map_or(0.5, |_| 0.0))));
    }

    pub(in crate::editor) fn is_on_divider(&self, at: DVec2) -> bool {
        self.divider().is_some_and(|share| (share * self.viewport.x - at.x).abs() <= SLACK)
    }

    pub(in crate::editor) fn move_divider(&mut self, at: DVec2) {
        let share = (at.x / self.viewport.x).clamp(LEAST_SPLIT, 1.0 - LEAST_SPLIT);
        self.set_render_key(&SPLIT, Ok(Value::Number(rounded(share, 3))));
    }

    /// A knob with two arrowheads, above the crosshair.
    pub(in crate::editor) fn divider_strokes(&self, color: [f32; 3]) -> Vec<Stroke> {
        let Some(share) = self.divider() else { return Vec::new() };
        let middle = DVec2::new((share * self.viewport.x).round(), 84.0);
        let head = |way: f64| {
            let [from, to] = [2.0, 8.0].map(|far| middle + DVec2::X * far * way);
            Stroke { radii: [4.0, 0.0], ..Stroke::line(from, to, 0.0, [0.1; 3]) }
        };
        vec![Stroke::line(middle, middle, 11.0, color), head(-1.0), head(1.0)]
    }

    pub(super) fn shown_mistakes(&self) -> &[Mistake] {
        self.render_scene().map_or(&[], |render_scene| &render_scene.debug_settings.mistakes)
    }

    pub(super) fn lesson_lines(&self) -> Vec<Line> {
        let mistakes =
            Some(self.shown_mistakes()).filter(|own| *own != self.explaining.known_lessons);
        mistakes.into_iter().flatten().flat_map(|own| lesson(*own)).collect()
    }

    /// `list:word` for each entry that has a tick.
    pub fn ticked_words(&self) -> Vec<String> {
        let mistakes = self.scene.render.words(&MISTAKES);
        let mistakes = mistakes.iter().map(|word| format!("mistakes:{word}"));
        mistakes.chain([format!("views:{}", self.scene.render.word(&VIEW))]).collect()
    }

    /// How to read the view that is on.
    pub(in crate::editor) fn legend(&self) -> Option<String> {
        let view = VIEW.choices().iter().find(|own| own.word == self.scene.render.word(&VIEW))?;
        let name = translate(view.label);
        Some(match self.render_scene()?.debug_settings.look {
            Look::Normals => tr!("Normals in world space: red is +X, green +Y and blue +Z"),
            Look::Tangents => tr!("Where u grows, in world space: red is +X, green +Y and blue +Z"),
            Look::Depth => tr!("Depth: white at the near plane, and black at the far one"),
            Look::Faces => tr!("Front faces are blue, and back faces red"),
            Look::MipLevel => tr!(
                "Mip level: 0 blue, 1 cyan, 2 green, 3 yellow, 4 orange, 5 red, 6 and up magenta"
            ),
            Look::Map(_) => tr!(
                "{name}, as in its file. A surface without one is hatched · V: next view",
                name = name
            ),
            Look::Term(_) | Look::Checker => tr!("{name} · V: next view", name = name),
            Look::Shaded => return None,
        })
    }

    /// One mistake is a choice. Several, which the menu can switch on, add an entry of their own.
    pub(in crate::editor) fn describe_mistakes(&self, field: &mut Field) {
        let words = self.scene.render.words(&MISTAKES);
        let chosen: Vec<_> =
            Mistake::ALL.into_iter().filter(|own| words.contains(&own.word())).collect();
        field.texts =
            [tr!("None")].into_iter().chain(Mistake::ALL.map(|own| own.label().into())).collect();
        field.chosen = match chosen[..] {
            [] => 0,
            [only] => only as i32 + 1,
            _ => {
                field.texts.push(Vec::from_iter(chosen.iter().map(|own| own.label())).join(" + "));
                field.texts.len() as i32 - 1
            }
        };
    }

    pub(in crate::editor) fn choose_mistake(&mut self, index: usize) {
        if index <= Mistake::ALL.len() {
            self.set_mistakes(
                index.checked_sub(1).map(|at| Mistake::ALL[at].word()).into_iter().collect(),
            );
        }
    }

    /// The index and the name of each that shines, in the scene's order.
    fn light_choices(&self) -> Vec<(usize, &str)> {
        let Some(shown) = &self.shown else { return Vec::new() };
        let mut lights: Vec<_> = shown
            .render_scene
            .lights
            .iter()
            .map(|own| (own.index, own.name(&shown.scene)))
            .collect();
        lights.sort_unstable();
        lights
    }

    pub(in crate::editor) fn describe_only_light(&self, field: &mut Field) {
        let (choices, lights) =
            (self.light_choices(), self.render_scene().map_or(&[][..], |own| &own.lights));
        field.texts = [tr!("All lights")]
            .into_iter()
            .chain(choices.iter().map(|own| excerpt(own.1)))
            .collect();
        let chosen = only_light(&self.scene, lights).ok().flatten().map(|at| lights[at].index);
        field.chosen =
            choices.iter().position(|own| Some(own.0) == chosen).map_or(0, |at| at as i32 + 1);
    }

    /// By its name, unless another has the same or it has none of its own.
    pub(in crate::editor) fn choose_only_light(&mut self, index: usize) {
        let choices = self.light_choices();
        let value = index.checked_sub(1).and_then(|at| choices.get(at)).map(|(index, name)| {
            let is_named = self
                .scene
                .lights()
                .get(*index)
                .is_some_and(|own| own.settings.has(&crate::scene::NAME));
            match is_named && choices.iter().filter(|own| own.1 == *name).count() == 1 {
                true => Value::Text((*name).into()),
                false => Value::Number(*index as f64),
            }
        });
        self.set_render_key(&ONLY_LIGHT, Ok(value.unwrap_or(ONLY_LIGHT.default_value())));
    }
}
