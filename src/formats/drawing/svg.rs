//! The fills and strokes of an SVG file. `usvg` resolves its styles, units and shapes.

use std::path::Path;

use foldhash::HashMap;
use glam::{DAffine2, DVec2, dvec2};
use quick_xml::events::Event;
use usvg::roxmltree::{self, Document, NodeId, ParsingOptions};
use usvg::tiny_skia_path::{self, PathSegment, PathStroker, StrokeDash};
use usvg::{
    ClipPath, FillRule, Group, ImageHrefResolver, MaskType, Node, Options, Paint, Resolvers,
    Transform, Tree,
};

use crate::formats::{files, unicode};
use crate::problem::{Problem, Result};
use crate::shapes::drawing::{Curve, Drawing, Layer, MAX_POINTS, line, quadratic, too_many_points};
use crate::text::tr;

const MAX_MEBIBYTES: u64 = 8;
const MAX_DEPTH: u32 = 100;
/// The share of a stroke's width by which its edge may be off.
const STROKE_PRECISION: f32 = 1e-3;

/// Which paint leaves nothing to extrude.
#[derive(Clone, Copy, PartialEq)]
enum Blank {
    /// White, which is the paper's colour.
    White,
    /// A dark one, as in a mask.
    Dark,
    None,
}

/// The drawing, with warnings about what it leaves out.
pub fn read(path: &Path) -> Result<(Drawing, Vec<Problem>)> {
    let bytes = files::read_up_to(path, MAX_MEBIBYTES, tr!("Simplify the drawing."))?;
    let (drawing, warnings) =
        parse(&unicode::decode(&bytes).0).map_err(|problem| problem.at(path.display()))?;
    Ok((drawing, warnings.into_iter().map(|warning| warning.at(path.display())).collect()))
}

fn unreadable(error: impl std::fmt::Display) -> Problem {
    Problem::new(
        tr!("The file is no readable SVG: {error}.", error = error),
        tr!("Save it again as a plain SVG."),
    )
}

fn parse(text: &str) -> Result<(Drawing, Vec<Problem>)> {
    check_nesting(text)?;
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text.trim_start(), options).map_err(unreadable)?;
    check_expansion(&document)?;
    let options = Options {
        max_depth: MAX_DEPTH,
        // Markers within markers multiply beyond any limit.
        style_sheet: Some("* { marker: none !important }".into()),
        ..Options::default()
    };
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree =
        Tree::from_xmltree(&document, &options, &Resolvers { image_href }).map_err(unreadable)?;
    let painted = |blank| {
        let mut drawing = Drawing::default();
        let y_up = DAffine2::from_scale(dvec2(1.0, -1.0));
        Painter { curves: 0 }.add_group(tree.root(), y_up, blank, &mut drawing).map(|()| drawing)
    };
    let mut drawing = painted(Blank::White)?;
    // A white drawing is meant for a dark ground.
    if !has_ink(&drawing) {
        drawing = painted(Blank::None)?;
    }
    Ok((drawing, omissions(&document).into_iter().collect()))
}

fn has_ink(drawing: &Drawing) -> bool {
    drawing.layers.iter().any(|layer| match layer {
        Layer::Fill { erases, .. } => !erases,
        Layer::Clipped { content, .. } => has_ink(content),
    })
}

fn href<'a>(element: roxmltree::Node<'a, '_>) -> Option<&'a str> {
    element
        .attributes()
        .find(|attribute| attribute.name() == "href")
        .map(|attribute| attribute.value().trim())
}

fn omissions(document: &Document) -> Option<Problem> {
    let has = |name: &str| document.descendants().any(|node| node.tag_name().name() == name);
    let is_external = |node: roxmltree::Node| {
        node.tag_name().name() == "use" && href(node).is_some_and(|target| !target.starts_with('#'))
    };
    let kinds = [
        (has("text"), tr!("text")),
        (has("image"), tr!("images")),
        (has("marker"), tr!("markers")),
        (has("filter"), tr!("filters")),
        (document.descendants().any(is_external), tr!("references to other files")),
    ];
    let left_out =
        Vec::from_iter(kinds.into_iter().filter(|(is_there, _)| *is_there).map(|(_, name)| name));
    (!left_out.is_empty()).then(|| {
        Problem::new(
            tr!("The extrusion leaves out the SVG's {features}.", features = left_out.join(", ")),
            tr!("Turn its text and images into paths. In Inkscape, use Path > Object to Path."),
        )
    })
}

fn too_deep() -> Problem {
    Problem::new(
        tr!("The SVG's elements are nested more than {limit} deep.", limit = MAX_DEPTH),
        tr!("Simplify the drawing."),
    )
}

/// Refuses a file that would overflow the stack of `roxmltree`, which recurses into each element.
fn check_nesting(text: &str) -> Result<()> {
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

/// Refuses a file that its references to its own elements would blow up beyond the limit.
fn check_expansion(document: &Document) -> Result<()> {
    struct Sizes<'a, 'b> {
        by_id: HashMap<&'a str, roxmltree::Node<'a, 'b>>,
        known: HashMap<NodeId, u64>,
    }
    impl<'a, 'b> Sizes<'a, 'b> {
        /// The bytes of an element with all that it holds and refers to, or `None` if it is nested too deeply.
        fn of(&mut self, element: roxmltree::Node<'a, 'b>, depth: u32) -> Option<u64> {
            if let Some(known) = self.known.get(&element.id()) {
                return Some(*known);
            }
            // `usvg` breaks a loop of references.
            self.known.insert(element.id(), 0);
            let values = element.attributes().map(|attribute| attribute.value());
            // Gradients and patterns are not drawn, and are converted once.
            let urls = values.clone().flat_map(|value| value.split("url(#").skip(1));
            let names = urls.filter_map(|rest| rest.split(')').next());
            let masks = names
                .filter_map(|name| self.by_id.get(name))
                .filter(|target| matches!(target.tag_name().name(), "mask" | "clipPath"));
            let used = href(element).and_then(|target| self.by_id.get(target.strip_prefix('#')?));
            let children = element.children().filter(roxmltree::Node::is_element);
            let mut size = 4 + values.map(|value| value.len() as u64).sum::<u64>();
            for inner in Vec::from_iter(masks.chain(used).copied().chain(children)) {
                size = size.saturating_add(self.of(inner, depth.checked_sub(1)?)?);
            }
            self.known.insert(element.id(), size);
            Some(size)
        }
    }
    let by_id =
        document.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let cause =
        match (Sizes { by_id, known: HashMap::default() }).of(document.root_element(), MAX_DEPTH) {
            Some(size) if size <= MAX_MEBIBYTES << 20 => return Ok(()),
            Some(_) => tr!(
                "With its references written out, the SVG has more than {limit} MiB.",
                limit = MAX_MEBIBYTES
            ),
            None => return Err(too_deep()),
        };
    Err(Problem::new(cause, tr!("Simplify the drawing.")))
}

fn affine(Transform { sx, kx, ky, sy, tx, ty }: Transform) -> DAffine2 {
    DAffine2::from_cols_array(&[sx, ky, kx, sy, tx, ty].map(f64::from))
}

/// Turns `usvg`'s tree into layers, and counts their curves.
struct Painter {
    curves: usize,
}

impl Painter {
    fn add_group(
        &mut self,
        group: &Group,
        outer: DAffine2,
        blank: Blank,
        drawing: &mut Drawing,
    ) -> Result<()> {
        if group.opacity().get() == 0.0 {
            return Ok(());
        }
        let transform = outer * affine(group.transform());
        let mut content = Drawing::default();
        for child in group.children() {
            match child {
                Node::Group(inner) => self.add_group(inner, transform, blank, &mut content)?,
                Node::Path(path) if path.is_visible() => {
                    self.add_path(path, transform, blank, &mut content)?
                }
                _ => {}
            }
        }
        let mut clips = Vec::new();
        for clip_path in std::iter::successors(group.clip_path(), |clip| ClipPath::clip_path(clip))
        {
            clips.push((clip_path.root(), transform * affine(clip_path.transform()), Blank::None));
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            clips.push((
                mask.root(),
                transform,
                if mask.kind() == MaskType::Alpha { Blank::None } else { Blank::Dark },
            ));
        }
        for (root, transform, blank) in clips {
            let mut clip = Drawing::default();
            self.add_group(root, transform, blank, &mut clip)?;
            content = Drawing { layers: vec![Layer::Clipped { content, clip }] };
        }
        drawing.layers.extend(content.layers);
        Ok(())
    }

    fn add_path(
        &mut self,
        path: &usvg::Path,
        transform: DAffine2,
        blank: Blank,
        drawing: &mut Drawing,
    ) -> Result<()> {
        let erases = |paint: &Paint| match (paint, blank) {
            (Paint::Color(color), Blank::White) => {
                color.red.min(color.green).min(color.blue) >= 248
            }
            (Paint::Color(color), Blank::Dark) => color.red.max(color.green).max(color.blue) < 128,
            _ => false,
        };
        let mut layers = Vec::new();
        if let Some(fill) = path.fill().filter(|fill| fill.opacity().get() > 0.0) {
            let contours = self.contours(path.data(), transform)?;
            layers.push(Layer::Fill {
                contours,
                is_even_odd: fill.rule() == FillRule::EvenOdd,
                erases: erases(fill.paint()),
            });
        }
        if let Some(stroke) = path.stroke().filter(|stroke| stroke.opacity().get() > 0.0) {
            let style = stroke.to_tiny_skia();
            // The stroker keeps within a quarter of a unit, divided by this.
            let resolution = 0.25 / (STROKE_PRECISION * style.width);
            let dash = stroke
                .dasharray()
                .and_then(|lengths| StrokeDash::new(lengths.into(), stroke.dashoffset()));
            let dashed = dash
                .map(|dash| path.data().dash(&dash, resolution).ok_or_else(too_many_points))
                .transpose()?;
            let line = dashed.as_ref().unwrap_or(path.data());
            if line.len() > MAX_POINTS {
                return Err(too_many_points());
            }
            if let Some(outline) = PathStroker::new().stroke(line, &style, resolution) {
                let contours = self.contours(&outline, transform)?;
                layers.push(Layer::Fill {
                    contours,
                    is_even_odd: false,
                    erases: erases(stroke.paint()),
                });
            }
        }
        if path.paint_order() == usvg::PaintOrder::StrokeAndFill {
            layers.reverse();
        }
        drawing.layers.extend(layers);
        Ok(())
    }

    fn contours(
        &mut self,
        path: &tiny_skia_path::Path,
        transform: DAffine2,
    ) -> Result<Vec<Vec<Curve>>> {
        self.curves += path.len();
        if self.curves > MAX_POINTS {
            return Err(too_many_points());
        }
        let point = |point: tiny_skia_path::Point| {
            transform.transform_point2(dvec2(point.x.into(), point.y.into()))
        };
        let mut contours = Vec::<Vec<Curve>>::new();
        let mut pen = DVec2::ZERO;
        for segment in path.segments() {
            let curve = match segment {
                PathSegment::MoveTo(to) => {
                    contours.push(Vec::new());
                    pen = point(to);
                    continue;
                }
                PathSegment::LineTo(to) => line(pen, point(to)),
                PathSegment::QuadTo(control, to) => quadratic([pen, point(control), point(to)]),
                PathSegment::CubicTo(first, second, to) => {
                    [pen, point(first), point(second), point(to)]
                }
                PathSegment::Close => continue,
            };
            pen = curve[3];
            contours.last_mut().into_iter().for_each(|contour| contour.push(curve));
        }
        Ok(contours)
    }
}
