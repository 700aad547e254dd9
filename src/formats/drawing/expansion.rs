//! Refuses an SVG that is too deep, or that its references to its own elements would blow up, before `usvg` tries.

use foldhash::HashMap;
use quick_xml::events::Event;
use simplecss::{AttributeOperator, PseudoClass, StyleSheet};
use usvg::roxmltree::{Document, Node, NodeId};

use crate::problem::{Problem, Result};
use crate::text::tr;

pub const MAX_MEBIBYTES: u64 = 8;
pub const MAX_DEPTH: u32 = 100;

pub fn unreadable(error: impl std::fmt::Display) -> Problem {
    Problem::new(
        tr!("The file is no readable SVG: {error}.", error = error),
        tr!("Save it again as a plain SVG."),
    )
}

fn too_deep() -> Problem {
    Problem::new(
        tr!("The SVG's elements are nested more than {limit} deep.", limit = MAX_DEPTH),
        tr!("Simplify the drawing."),
    )
}

pub fn href<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    element
        .attributes()
        .find(|attribute| attribute.name() == "href")
        .map(|attribute| attribute.value().trim())
}

/// Comes before `roxmltree`, which recurses into each element and would overflow its stack.
pub fn check_nesting(text: &str) -> Result<()> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0;
    while depth <= MAX_DEPTH {
        match reader.read_event().map_err(unreadable)? {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            // An entity may hold elements too.
            Event::DocType(entities)
                if entities.matches('<').count()
                    > entities.matches("<!").count() + MAX_DEPTH as usize =>
            {
                break;
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
    Err(too_deep())
}

/// An element, as the selectors of a style sheet see it.
struct Styled<'a, 'b>(Node<'a, 'b>);

impl simplecss::Element for Styled<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}

struct Sizes<'a, 'b> {
    by_id: HashMap<&'a str, Node<'a, 'b>>,
    styles: StyleSheet<'a>,
    known: HashMap<NodeId, u64>,
}

impl<'a, 'b> Sizes<'a, 'b> {
    /// The values of an element's attributes and style rules.
    fn values(&self, element: Node<'a, 'b>) -> impl Iterator<Item = &'a str> {
        let rules =
            self.styles.rules.iter().filter(move |rule| rule.selector.matches(&Styled(element)));
        let styled = rules.flat_map(|rule| &rule.declarations).map(|declaration| declaration.value);
        element.attributes().map(|attribute| attribute.value()).chain(styled)
    }

    fn masks_and_clip_paths(&self, element: Node<'a, 'b>) -> Vec<Node<'a, 'b>> {
        let inherits = self.values(element).any(|value| value.contains("inherit"));
        let owners = element.ancestors().take(if inherits { usize::MAX } else { 1 });
        let urls = owners
            .flat_map(|owner| self.values(owner))
            .flat_map(|value| value.split("url(").skip(1));
        let names = urls.filter_map(|rest| rest.split_once('#')?.1.split([')', '"', '\'']).next());
        let targets = names.filter_map(|name| self.by_id.get(name.trim()).copied());
        targets.filter(|target| matches!(target.tag_name().name(), "mask" | "clipPath")).collect()
    }

    /// The bytes of an element with all that it holds and refers to, or `None` if it is nested too deeply.
    fn of(&mut self, element: Node<'a, 'b>, depth: u32) -> Option<u64> {
        if let Some(known) = self.known.get(&element.id()) {
            return Some(*known);
        }
        // `usvg` breaks a loop of references.
        self.known.insert(element.id(), 0);
        let mut inner = self.masks_and_clip_paths(element);
        inner.extend(href(element).and_then(|target| self.by_id.get(target.strip_prefix('#')?)));
        let mut size =
            4 + element.attributes().map(|attribute| attribute.value().len() as u64).sum::<u64>();
        for inner in inner.into_iter().chain(element.children().filter(Node::is_element)) {
            size = size.saturating_add(self.of(inner, depth.checked_sub(1)?)?);
        }
        self.known.insert(element.id(), size);
        Some(size)
    }
}

pub fn check_expansion(document: &Document) -> Result<()> {
    let by_id =
        document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let mut styles = StyleSheet::new();
    let sheets = document.descendants().filter(|node| node.tag_name().name() == "style");
    sheets.filter_map(|node| node.text()).for_each(|text| styles.parse_more(text));
    styles.rules.retain(|rule| {
        rule.declarations.iter().any(|own| matches!(own.name, "mask" | "clip-path"))
    });
    let mut sizes = Sizes { by_id, styles, known: HashMap::default() };
    if sizes.of(document.root_element(), MAX_DEPTH).ok_or_else(too_deep)? > MAX_MEBIBYTES << 20 {
        let cause = tr!(
            "With its references written out, the SVG has more than {limit} MiB.",
            limit = MAX_MEBIBYTES
        );
        return Err(Problem::new(cause, tr!("Simplify the drawing.")));
    }
    Ok(())
}
