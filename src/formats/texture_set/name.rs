//! What a file's name says about its map.

use std::path::Path;

use super::role::*;

/// What a name leaves open, for the map's pixels to settle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    None,
    /// Whether a colour map's alpha is in use.
    ColorAlpha,
    /// Which map a letter means: `D` is diffuse or displacement, and `A` is albedo or alpha.
    ColorLetter,
    /// Whether a normal map is OpenGL's or DirectX's.
    Convention,
    /// Whether a metallic map has gloss in its alpha, as Unity's has.
    GlossInAlpha,
    /// Whether `M` is a metallic map or a mask.
    MetalLetter,
    /// Whether `O` is occlusion or opacity.
    OcclusionLetter,
    /// Whether a mask is Unity's packed map, Poliigon's opacity or something else.
    Mask,
}

/// How names end, in lower case and without separators. Where two files claim one map, the earlier
/// row gets it.
static ENDINGS: [(&Role, Doubt, &str); 24] = [
    (
        &COLOR,
        Doubt::ColorAlpha,
        "alphamasked albedotransparency albedoalpha albedoopacity basecoloralpha basecoloropacity \
         coloralpha coloropacity diffusealpha",
    ),
    (
        &COLOR,
        Doubt::None,
        "basecolor basecolour base albedo alb color colour col col1 col2 col3 coll1 coll2 diffuse diff bc",
    ),
    (&COLOR, Doubt::ColorLetter, "d b a c"),
    (&NORMAL, Doubt::None, "norgl nrmgl normalgl normalopengl normalogl nopengl"),
    (&NORMAL_DX, Doubt::None, "nordx nrmdx normaldx normaldirectx ndirectx"),
    (&NORMAL, Doubt::Convention, "normal normals normalbump norm nor nrm nrm16 nml n"),
    (&ROUGH, Doubt::None, "roughness rough r dpr dpra dprf"),
    (&METAL, Doubt::GlossInAlpha, "metallic metalness metal mt"),
    (&OCCLUSION, Doubt::None, "ambientocclusion mixedao occlusion occ ao"),
    (
        &ORM,
        Doubt::None,
        "arm orm aorm occlusionroughnessmetallic occlusionroughnessmetalness occlusionroughnessmetal \
         occlusionroughmetal aoroughnessmetallic occlusionrougnessmetalness",
    ),
    (
        &METAL_ROUGH,
        Doubt::None,
        "metallicroughness metalroughness metalrough roughnessmetallic roughmetal rm mr",
    ),
    (&OCCLUSION_ROUGH, Doubt::None, "ordp ord orh ors ort"),
    (&RMA, Doubt::None, "rma rmo rmao"),
    (&MRA, Doubt::None, "mra mro mrao"),
    (&UNITY_MASK, Doubt::None, "maskmap"),
    (
        &METAL_GLOSS,
        Doubt::None,
        "metallicsmoothness metalsmoothness metallicgloss metallicglossiness",
    ),
    (&GLOSS, Doubt::None, "glossiness gloss smoothness"),
    (&ALPHA_GLOSS, Doubt::None, "specularsmoothness specularglossiness specgloss"),
    (&EMISSION, Doubt::None, "emission emissive emit emissioncolor emissivecolor e"),
    (&TRANSPARENCY, Doubt::None, "opacity alpha opacitymask alphamask"),
    (&UNITY_MASK, Doubt::Mask, "mask"),
    (&METAL, Doubt::MetalLetter, "m"),
    (&OCCLUSION, Doubt::OcclusionLetter, "o"),
    (&GLOSS, Doubt::None, "g"),
];
/// Maps that no key takes, and previews. Some end like a role.
const UNUSED: &str = "roughao specularcolor specular spec reflection refl displacement disp disp16 \
    height bump bump16 cavity curvature thickness translucency transmission transmissioncolor fuzz \
    sss sheencolor sheenroughness subsurfacecolor scatteringcolor clearcoatnormal \
    clearcoatroughness bentnormal worldspacenormal worldspacenormals detailnormal detailmask id \
    preview preview1 thumb thumbnail h s t f";
/// The maps after which Poliigon names its workflow, as in `_COL_2K_METALNESS`.
const POLIIGON_MAPS: &str = "col nrm nrm16 normals ao gloss refl roughness metalness disp disp16 bump \
    bump16 alphamasked mask emission emissive sss transmission idmap";
/// Words that may follow the role, with or without a number.
const TRIMMINGS: &str = "map tex texture jpg png exr bit var lod udim raw srgb lin linear scene rec aces acescg utility";
/// The longest ending that has to be a whole word: `charm` is no `arm`.
const SHORT_ENDING: usize = 5;

/// One way to read a file's name.
#[derive(Clone)]
pub struct NameMeaning {
    /// The map's role. `None` for a map that no key takes.
    pub role: Option<&'static Role>,
    pub doubt: Doubt,
    /// The words before the role, which name the set.
    pub set: String,
    /// The priority of the claim. The lower rank wins a map.
    pub rank: (usize, usize),
    /// Whether the role is one letter in a name without Unreal's `T_`, as photos have too.
    pub is_bare_letter: bool,
}

/// A file's name without its sizes and trimmings.
pub struct Name {
    /// The words in lower case. Each is a run of letters and digits, split further where a capital
    /// starts.
    words: Vec<Vec<String>>,
    /// The name with the numbers and other trimmings at its end, spelled as [`NameMeaning::set`] is.
    untrimmed: String,
}

impl Name {
    pub fn of(path: &Path) -> Self {
        Self::new(&path.file_stem().unwrap_or_default().to_string_lossy())
    }

    pub fn new(stem: &str) -> Self {
        let mut words: Vec<_> = stem
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        if let [rest @ .., size, workflow] = &words[..]
            && is_size(size)
            && is_among(workflow, "metalness specular")
            && rest
                .iter()
                .rfind(|word| !is_trimming(word))
                .is_some_and(|map| is_among(map, POLIIGON_MAPS))
        {
            words.pop();
        }
        words.retain(|word| !is_size(word));
        let untrimmed = words.concat().to_lowercase();
        while words.pop_if(|word| is_trimming(word)).is_some() {}
        let mut words: Vec<_> = words.into_iter().map(humps).collect();
        if let Some(last) = words.last_mut().filter(|last| last.len() > 1) {
            last.pop_if(|hump| is_among(hump, "tex texture"));
        }
        Self { words, untrimmed }
    }

    /// Whether this name is the name of `set` and no more.
    pub fn is_bare_name_of(&self, set: &str) -> bool {
        !set.is_empty() && (self.untrimmed == set || self.joined() == set)
    }

    /// The whole name, spelled as [`NameMeaning::set`] is.
    pub fn joined(&self) -> String {
        self.words.concat().concat()
    }

    pub fn is_unreal(&self) -> bool {
        self.words.len() > 2 && is_among(&self.words[0].concat(), "t tx")
    }

    /// Every role that the name's end can mean, the most likely first.
    pub fn meanings(&self) -> Vec<NameMeaning> {
        let used = ENDINGS.iter().map(|(role, doubt, endings)| (Some(*role), *doubt, *endings));
        let joined = self.joined();
        let last = self.words.last().map(|word| word.concat()).unwrap_or_default();
        let mut meanings = Vec::new();
        for (row, (role, doubt, endings)) in used.chain([(None, Doubt::None, UNUSED)]).enumerate() {
            for (column, ending) in endings.split(' ').enumerate() {
                // Alternatives of equal worth keep the order of their files' names.
                let column = if doubt == Doubt::ColorLetter { column } else { 0 };
                // `NormalMap` is a plain `Normal`, but `MaskMap` has a row of its own.
                let with_map =
                    (ending.len() > 1 && doubt != Doubt::Mask).then(|| format!("{ending}map"));
                let mut spellings = [ending].into_iter().chain(with_map.as_deref());
                let Some(ending) =
                    spellings.find(|spelling| joined.ends_with(spelling) && self.ends_in(spelling))
                else {
                    continue;
                };
                let set = &joined[..joined.len() - ending.len()];
                // `Rusty_Metal_Roughness` is the roughness of a rusty metal, unless its set says otherwise.
                let is_unlikely = role == Some(&METAL_ROUGH) && !last.ends_with(ending);
                let is_bare_letter = ending.len() == 1 && !self.is_unreal();
                let meaning = NameMeaning {
                    role,
                    doubt,
                    set: set.into(),
                    rank: (row, column),
                    is_bare_letter,
                };
                meanings.push((is_unlikely, meaning));
            }
        }
        meanings.sort_by_key(|(is_unlikely, meaning)| (*is_unlikely, meaning.set.len()));
        meanings.into_iter().map(|(_, meaning)| meaning).collect()
    }

    /// The readings in which the last word names a variant of a colour map, as in `Bullet_Albedo_Silver`.
    pub fn variant_meanings(&self) -> Vec<NameMeaning> {
        let mut words = self.words.clone();
        if words.last_mut().and_then(Vec::pop).is_none_or(|word| is_among(&word, UNUSED)) {
            return Vec::new();
        }
        words.pop_if(|word| word.is_empty());
        let shorter = Self { words, untrimmed: String::new() };
        let length = shorter.joined().len();
        let mut meanings = shorter.meanings();
        meanings.retain(|meaning| {
            meaning.role == Some(&COLOR) && length - meaning.set.len() > SHORT_ENDING
        });
        meanings.iter_mut().for_each(|meaning| meaning.rank.0 += ENDINGS.len() + 1);
        meanings
    }

    /// Whether `ending` starts at a word boundary, or is too long to need one. The joined name must
    /// end in its letters.
    fn ends_in(&self, ending: &str) -> bool {
        let humps = self.words.concat();
        match ending.len() {
            1 => self.words.last().is_some_and(|word| word.concat() == ending),
            ..=SHORT_ENDING => (0..humps.len()).any(|start| humps[start..].concat() == ending),
            _ => true,
        }
    }

    /// The most likely reading that needs no other file to bear it out.
    fn sure_meaning(&self) -> Option<NameMeaning> {
        self.meanings().into_iter().next().filter(|meaning| !meaning.is_bare_letter)
    }

    /// The role that the name gives on its own.
    pub fn role(&self) -> Option<&'static Role> {
        self.sure_meaning().filter(|meaning| meaning.doubt != Doubt::Mask)?.role
    }
}

/// Whether the name marks a map of a texture set, with a role or without.
pub fn is_named_as_map(path: &Path) -> bool {
    Name::of(path).sure_meaning().is_some()
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether a word gives a resolution, such as `2k` or `HIRES`.
fn is_size(word: &str) -> bool {
    word.strip_suffix(['k', 'K']).is_some_and(|number| number.parse::<u8>().is_ok())
        || is_among(word, "hires")
}

/// Whether a word is a suffix without a role, such as `1001`, `16bit`, `VAR2` or `png`.
fn is_trimming(word: &str) -> bool {
    let letters = word.trim_matches(|letter: char| letter.is_ascii_digit());
    letters.is_empty() || is_among(letters, TRIMMINGS)
}

fn humps(word: &str) -> Vec<String> {
    let letters: Vec<_> = word.chars().collect();
    let humps = letters.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase()));
    humps.map(|hump| String::from_iter(hump).to_lowercase()).collect()
}
