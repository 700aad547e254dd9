//! One `.model` part of a 3MF package, as its XML has it. Lengths are converted to millimetres.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::PathBuf;

use glam::{DAffine3, DVec3, DVec4, Vec2};
use quick_xml::events::{BytesStart, Event};

use super::package::{attributes, invalid, part_name};
use crate::formats::model::{ModelReader, PARSING, cut_off};
use crate::problem::{Problem, Result};
use crate::scene::material::Wrap;
use crate::text::{excerpt, tr};

/// The extensions that are read, by a word of their namespaces.
const KNOWN_EXTENSIONS: [&str; 3] = ["/core/", "/material/", "/production/"];
/// The most materials of a mixture, and the most layers of a property. Each corner blends them all.
const MAX_INGREDIENTS: usize = 32;

/// The resources and the build of a part, by their IDs.
#[derive(Default)]
pub struct Part {
    pub objects: HashMap<u32, Object>,
    pub groups: HashMap<u32, Group>,
    pub textures: HashMap<u32, Texture>,
    pub build: Vec<Reference>,
}

/// A mesh, or a list of other objects.
#[derive(Default)]
pub struct Object {
    pub name: String,
    /// Whether it only helps to make the print, as a support or a slicer's modifier.
    pub is_aid: bool,
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The properties of the triangles. Those after the last have none.
    pub properties: Vec<Option<Properties>>,
    pub components: Vec<Reference>,
    default_property: Option<(u32, u32)>,
}

/// A property group, and an index into it for each corner of a triangle.
pub type Properties = (u32, [u32; 3]);

/// A build item or a component.
pub struct Reference {
    /// The part that has the object, if it is another.
    pub part: Option<PathBuf>,
    pub object: u32,
    pub transform: DAffine3,
}

/// A list of properties. Colours are sRGB, with alpha.
pub enum Group {
    Materials(Vec<(String, DVec4)>),
    Colors(Vec<DVec4>),
    TextureCoordinates {
        texture: u32,
        uvs: Vec<Vec2>,
    },
    /// Mixtures of some materials of a group.
    Composites {
        group: u32,
        indices: Vec<u32>,
        shares: Vec<Vec<f64>>,
    },
    /// Properties of several groups, laid over each other. Each group says whether it multiplies.
    Layers {
        groups: Vec<(u32, bool)>,
        indices: Vec<Vec<u32>>,
    },
}

pub struct Texture {
    pub part: PathBuf,
    pub wrap: [Wrap; 2],
    pub is_nearest: bool,
}

/// The attributes of an element, by their local names.
struct Element<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, Cow<'a, str>)>,
}

impl Element<'_> {
    fn text(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| *name == key).map(|(_, value)| value.trim())
    }

    fn wrong(&self, key: &str) -> Problem {
        let (element, value) = (self.name, excerpt(self.text(key).unwrap_or_default()));
        invalid(tr!(
            "`{key}` of a `{element}` is `{value}`",
            key = key,
            element = element,
            value = value
        ))
    }

    fn optional<T: std::str::FromStr>(&self, key: &str) -> Result<Option<T>> {
        self.text(key)
            .filter(|text| !text.is_empty())
            .map(|text| text.parse().map_err(|_| self.wrong(key)))
            .transpose()
    }

    fn get<T: std::str::FromStr>(&self, key: &str) -> Result<T> {
        self.optional(key)?.ok_or_else(|| self.wrong(key))
    }

    fn list<T: std::str::FromStr>(&self, key: &str) -> Result<Vec<T>> {
        let words = self.text(key).unwrap_or_default().split_whitespace();
        words.map(|word| word.parse().map_err(|_| self.wrong(key))).collect()
    }

    /// The IDs or indices of what one property mixes.
    fn ingredients(&self, key: &str) -> Result<Vec<u32>> {
        let list = self.list(key)?;
        if list.len() > MAX_INGREDIENTS {
            return Err(invalid(tr!(
                "`{key}` mixes {found} properties, and the limit is {limit}",
                key = key,
                found = list.len(),
                limit = MAX_INGREDIENTS
            )));
        }
        Ok(list)
    }

    fn color(&self, key: &str) -> Result<DVec4> {
        let digits = self
            .text(key)
            .and_then(|text| text.strip_prefix('#'))
            .filter(|digits| [6, 8].contains(&digits.len()));
        let number =
            digits.and_then(|digits| u32::from_str_radix(&format!("{digits:F<8}"), 16).ok());
        Ok(DVec4::from(number.ok_or_else(|| self.wrong(key))?.to_be_bytes().map(f64::from)) / 255.0)
    }
}

/// The state of reading a part.
#[derive(Default)]
struct Parser {
    part: Part,
    millimetres_per_unit: Option<f64>,
    object: Option<(u32, Object)>,
    group: Option<(u32, Group)>,
}

pub fn parse(xml: &str, reader: &mut ModelReader) -> Result<Part> {
    let mut events = quick_xml::Reader::from_str(xml);
    let mut parser = Parser::default();
    for count in 0usize.. {
        if count % 0x10000 == 0 {
            reader.task.report(PARSING, events.buffer_position() as usize, xml.len())?;
        }
        match events.read_event().map_err(invalid)? {
            Event::Start(tag) | Event::Empty(tag) => parser.start(&tag, reader)?,
            Event::End(tag) if tag.local_name().into_inner() == "model" => break,
            Event::End(tag) if tag.local_name().into_inner() == "object" => parser.end_resource(),
            Event::Eof => return Err(cut_off()),
            _ => {}
        }
    }
    parser.end_resource();
    Ok(parser.part)
}

impl Parser {
    fn end_resource(&mut self) {
        self.part.objects.extend(self.object.take());
        self.part.groups.extend(self.group.take());
    }

    fn start_group(&mut self, element: &Element, group: Group) -> Result<()> {
        self.end_resource();
        self.group = Some((element.get("id")?, group));
        Ok(())
    }

    fn start(&mut self, tag: &BytesStart, reader: &mut ModelReader) -> Result<()> {
        let element =
            &Element { name: tag.local_name().into_inner(), attributes: attributes(tag)? };
        let Some(unit) = self.millimetres_per_unit else {
            self.millimetres_per_unit = Some(read_model(element)?);
            return Ok(());
        };
        let reference = || -> Result<_> {
            let numbers: Vec<f64> = element.list("transform")?;
            let mut transform = match numbers.len() {
                0 => DAffine3::IDENTITY,
                12 => DAffine3::from_cols_slice(&numbers),
                _ => return Err(element.wrong("transform")),
            };
            transform.translation *= unit;
            Ok(Reference {
                part: element.text("path").map(part_name),
                object: element.get("objectid")?,
                transform,
            })
        };
        match (element.name, &mut self.object, &mut self.group) {
            ("vertex", Some((_, object)), _) => {
                object.vertices.push(
                    unit * DVec3::new(element.get("x")?, element.get("y")?, element.get("z")?),
                );
            }
            ("triangle", Some((_, object)), _) => object.add_triangle(element, reader)?,
            ("component", Some((_, object)), _) => object.components.push(reference()?),
            ("item", ..) => self.part.build.push(reference()?),
            ("object", ..) => {
                self.end_resource();
                let index = element.optional("pindex")?.unwrap_or(0);
                let object = Object {
                    name: element.text("name").unwrap_or_default().into(),
                    is_aid: matches!(
                        element.text("type"),
                        Some("other" | "support" | "solidsupport")
                    ),
                    default_property: element.optional("pid")?.map(|group| (group, index)),
                    ..Object::default()
                };
                self.object = Some((element.get("id")?, object));
            }
            ("base", _, Some((_, Group::Materials(list)))) => {
                list.push((
                    element.text("name").unwrap_or_default().into(),
                    element.color("displaycolor")?,
                ));
            }
            ("color", _, Some((_, Group::Colors(list)))) => list.push(element.color("color")?),
            ("tex2coord", _, Some((_, Group::TextureCoordinates { uvs, .. }))) => {
                uvs.push(Vec2::new(element.get("u")?, element.get("v")?))
            }
            ("composite", _, Some((_, Group::Composites { shares, .. }))) => {
                shares.push(element.list("values")?)
            }
            ("multi", _, Some((_, Group::Layers { indices, .. }))) => {
                indices.push(element.list("pindices")?)
            }
            _ => self.start_other_resource(element, reader)?,
        }
        Ok(())
    }

    fn start_other_resource(&mut self, element: &Element, reader: &mut ModelReader) -> Result<()> {
        match element.name {
            "basematerials" => self.start_group(element, Group::Materials(Vec::new()))?,
            "colorgroup" => self.start_group(element, Group::Colors(Vec::new()))?,
            "texture2dgroup" => self.start_group(
                element,
                Group::TextureCoordinates { texture: element.get("texid")?, uvs: Vec::new() },
            )?,
            "compositematerials" => {
                let group = Group::Composites {
                    group: element.get("matid")?,
                    indices: element.ingredients("matindices")?,
                    shares: Vec::new(),
                };
                self.start_group(element, group)?;
            }
            "multiproperties" => {
                let methods: Vec<String> = element.list("blendmethods")?;
                let multiplies = [false]
                    .into_iter()
                    .chain(methods.iter().map(|method| method == "multiply"))
                    .chain(std::iter::repeat(false));
                let groups = element.ingredients("pids")?.into_iter().zip(multiplies);
                let groups = Vec::from_iter(groups);
                let is_texture = |(id, _): &(u32, bool)| {
                    matches!(self.part.groups.get(id), Some(Group::TextureCoordinates { .. }))
                };
                if groups.len() > 1 && groups.iter().any(is_texture) {
                    reader.notes.leave_out(tr!("the layers over and under a texture"));
                }
                self.start_group(element, Group::Layers { groups, indices: Vec::new() })?;
            }
            "texture2d" => {
                let wrap = ["tilestyleu", "tilestylev"].map(|key| match element.text(key) {
                    Some("mirror") => Wrap::Mirror,
                    Some("clamp" | "none") => Wrap::Clamp,
                    _ => Wrap::Repeat,
                });
                let part = part_name(&element.get::<String>("path")?);
                self.part.textures.insert(
                    element.get("id")?,
                    Texture { part, wrap, is_nearest: element.text("filter") == Some("nearest") },
                );
            }
            "beamlattice" | "slicestack" | "booleanshape" | "displacementmesh" => {
                reader.notes.leave_out_word(element.name.as_bytes())
            }
            name if name.ends_with("displayproperties") => {
                reader.notes.leave_out_word(name.as_bytes())
            }
            _ => {}
        }
        Ok(())
    }
}

/// Checks the root element, and returns the millimetres of its unit.
fn read_model(element: &Element) -> Result<f64> {
    if element.name != "model" {
        return Err(invalid(tr!("a part does not start with `model`")));
    }
    for prefix in element.list::<String>("requiredextensions")? {
        let namespace = element.text(&prefix).unwrap_or(&prefix);
        if !KNOWN_EXTENSIONS.iter().any(|word| namespace.contains(word)) {
            return Err(Problem::new(
                tr!(
                    "The model needs the extension `{name}`, which is not read.",
                    name = excerpt(
                        namespace
                            .trim_start_matches("http://schemas.microsoft.com/3dmanufacturing/")
                    )
                ),
                tr!("Export it again without that extension."),
            ));
        }
    }
    Ok(match element.text("unit").unwrap_or("millimeter") {
        "micron" => 0.001,
        "millimeter" => 1.0,
        "centimeter" => 10.0,
        "inch" => 25.4,
        "foot" => 304.8,
        "meter" => 1000.0,
        _ => return Err(element.wrong("unit")),
    })
}

impl Object {
    fn add_triangle(&mut self, element: &Element, reader: &mut ModelReader) -> Result<()> {
        let mut properties = self.default_property.map(|(group, index)| (group, [index; 3]));
        if element.attributes.len() > 3 {
            let group = element.optional("pid")?.or(properties.map(|(group, _)| group));
            if let Some((group, first)) = group.zip(element.optional("p1")?) {
                let indices = [
                    first,
                    element.optional("p2")?.unwrap_or(first),
                    element.optional("p3")?.unwrap_or(first),
                ];
                properties = Some((group, indices));
            }
            if element.text("paint_color").or(element.text("mmu_segmentation")).is_some() {
                reader.notes.leave_out(tr!("the colours that a slicer has painted"));
            }
        }
        if properties.is_some() {
            self.properties.resize(self.triangles.len(), None);
            self.properties.push(properties);
        }
        self.triangles.push([element.get("v1")?, element.get("v2")?, element.get("v3")?]);
        Ok(())
    }
}
